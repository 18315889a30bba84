"""What to say of a word that the language does not know."""

from collections.abc import Iterable

VECTORS = "Declare a vector, as in {x in R^2: dot(w, x) + b >= 0}. Its coordinates are x[1] and x[2]."
# Functions from elsewhere. Some are a letter away from one of ours, and mean something else.
_FORMULAS = {
    **dict.fromkeys(("comb", "binom", "ncr"), "binomial(n, k)"),
    **{"lg": "log2(x) or log10(x)", "exp2": "2^x", "pow": "x^y", "cbrt": "x^(1/3)", "mod": "x % m"},
    **{"sinc": "sin(x)/x", "ceiling": "ceil(x)", "expit": "sigmoid(x)", "vcdim": "vc(H)"},
}
_OTHER_FUNCTIONS = ("acot", "acoth", "asec", "acsc", "erfi", "erfcx", "pdim", "rdim", "factorial2")


def is_typo(word: str, name: str) -> bool:
    """Whether, case aside, at most one letter is changed, added or dropped, or two neighbours swapped."""
    word, name = word.casefold(), name.casefold()
    start = next((i for i, (a, b) in enumerate(zip(word, name, strict=False)) if a != b), None)
    if start is None:
        return abs(len(word) - len(name)) <= 1
    word, name = word[start:], name[start:]
    return word[1:] in (name, name[1:]) or word == name[1:] or word == name[1::-1] + name[2:]


def suggestion(word: str, known: Iterable[str]) -> str:
    close = sorted((name for name in known if is_typo(word, name)), key=lambda name: name != word.lower())
    return f"Did you mean {close[0]}?" if close else ""


def function_hint(name: str, known: Iterable[str]) -> str:
    product = f"For a product, write {name}*(...)."
    if formula := _FORMULAS.get(name.lower()):
        return f"Write {formula}."
    if name == "inner":
        return VECTORS
    if name.startswith("log") and (base := name[3:].lstrip("_")).isdigit():
        return f"Write log(x)/log({base})."
    if len(name) <= 2 and name.lower() not in known:
        return product
    is_other = name in _OTHER_FUNCTIONS or name[-1].isdigit()
    return suggestion(name, () if is_other else known) or f"Type its formula. {product}"
