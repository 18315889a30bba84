"""What to say of a word that the language does not know."""

from collections.abc import Iterable

from .named import FORMULAS, SYNONYMS

VECTORS = "Declare a vector, as in {x in R^2: dot(w, x) + b >= 0}. Its coordinates are x[1] and x[2]."
# Functions from elsewhere. Some are a letter away from one of ours, and mean something else.
_FORMULAS = {
    **FORMULAS,
    **dict.fromkeys(("choose", "comb", "binom", "ncr"), "binomial(n, k)"),
    **dict.fromkeys(("log10", "log_10"), "log(x)/log(10)"),
    **{"log_2": "log2(x)", "lg": "log2(x) or log(x)/log(10)", "expm1": "exp(x) - 1"},
    **{"exp2": "2^x", "pow": "x^y", "cbrt": "x^(1/3)", "mod": "x % m"},
    **{"cot": "cos(x)/sin(x)", "sec": "1/cos(x)", "csc": "1/sin(x)", "sinc": "sin(x)/x"},
    **{"coth": "cosh(x)/sinh(x)", "sech": "1/cosh(x)", "csch": "1/sinh(x)", "ceiling": "ceil(x)"},
    **{name: f"{plain}(x)" for name, plain in SYNONYMS.items() if name != "choose"},
    **{"logit": "log(x/(1 - x))", "expit": "1/(1 + exp(-x))", "vcdim": "vc(H)"},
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
    if name in ("E", "P"):
        return f"Name the distribution, as in {name}(... for X in Normal(0, 1)). {product}"
    if name == "inner":
        return VECTORS
    if name.startswith("log") and (base := name[3:].lstrip("_")).isdigit():
        return f"Write log(x)/log({base})."
    if len(name) <= 2 and name.lower() not in known:
        return product
    is_other = name in _OTHER_FUNCTIONS or name[-1].isdigit()
    return suggestion(name, () if is_other else known) or f"Type its formula. {product}"
