"""Terms as LaTeX mathematics, for amsmath and amssymb. A user's names and strings stay text."""

from collections.abc import Sequence

from ..checker.terms import Term
from ..reading.greek import GREEK
from .typesetting import DEEPEST_STACK, Typesetter

_LETTERS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {GREEK["eps"]: r"\varepsilon"}
_SYMBOLS = {
    **{"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "in": r"\in", "%": r"\bmod"},
    **{"*": r" \cdot ", "juxtapose": r" \, ", "sum": r"\sum", "..": r"\ldots", ":": r" :"},
    **{"and": r"\land", "or": r"\lor", "not": r"\lnot", "implies": r"\implies", "iff": r"\iff"},
    **{"forall": r"\forall", "exists": r"\exists", "->": r"\mapsto", "^": r"\mathbin{\hat{}}"},
    **{"integral": r"\int", "prod": r"\prod", "to": r"\to", "~": r"\sim"},
    **{"pi": r"\pi", "e": r"\mathrm{e}", "oo": r"\infty"},
    **{name: rf"\mathbb{{{name}}}" for name in "RZNC"},
    **{word: rf"\text{{ {word} }}" for word in ("where", "for", "if", "else", "true", "false")},
}
_BRACKETS = {
    **{"{": r"\{", "}": r"\}", "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil "},
    **{"⟨": r"\langle ", "⟩": r"\rangle ", "‖": r"\|"},
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
    **{letter: rf"\ensuremath{{{command}}}" for letter, command in _LETTERS.items()},
}
_LONGEST_UNBROKEN, _LONGEST_FRACTION = 70, 28  # characters
# What pdflatex prints with no further package.
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœčőšűžł"


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    is_known = " " <= character <= "~" or character.lower() in _ACCENTED
    return character if is_known else f"(U+{ord(character):04X})"


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is, outside mathematics. What it cannot print is given by its code."""
    return "".join(map(_escaped, text))


class Latex(Typesetter):
    def symbol(self, plain: str) -> str:
        return _SYMBOLS.get(plain, plain)

    def letters(self, name: str) -> str:
        if name in _LETTERS:
            return _LETTERS[name]
        if name.isascii() and name.isalnum():
            return name if len(name) == 1 else rf"\mathit{{{name}}}"
        return rf"\textit{{{escaped(name)}}}"

    def words(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def function_name(self, name: str) -> str:
        return rf"\operatorname{{{escaped(name)}}}"

    def quoted(self, text: str) -> str:
        return rf"\texttt{{{escaped(text)}}}"

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        opening, closing = _BRACKETS.get(opening, opening), _BRACKETS.get(closing, closing)
        is_tall = any(tall in inside for tall in (r"\frac", r"\binom", r"\sum", r"\begin"))
        if is_tall and inside.count(r"\left") < DEEPEST_STACK:  # each is a group
            return rf"\mathopen{{}}\left{opening}{inside}\right{closing}"
        return opening + inside + closing

    def scripted(self, base: str, below: str = "", above: str = "") -> str:
        base = f"{{{base}}}" if base.endswith("}") and "_" in base and below else base
        return base + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")

    def stacked(self, top: str, bottom: str, bar: bool = True) -> str:
        return rf"\{'frac' if bar else 'binom'}{{{top}}}{{{bottom}}}"

    def radical(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def cases(self, rows: Sequence[tuple[str, str]]) -> str:
        return r"\begin{cases} " + r" \\ \relax ".join(" & ".join(row) for row in rows) + r" \end{cases}"


class Breakable(Latex):
    """For running text, where a long formula must break at the end of a line."""

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        if len(inside) < _LONGEST_UNBROKEN or r"\begin" in inside:
            return super().enclosed(opening, inside, closing)
        inside = inside.replace(", ", r",\allowbreak ")
        return rf"\bigl{_BRACKETS.get(opening, opening)}{inside}\bigr{_BRACKETS.get(closing, closing)}"

    def stacks(self, top: Term, bottom: Term) -> bool:
        return len(str(top)) + len(str(bottom)) < _LONGEST_FRACTION


def latex(term: Term) -> str:
    return Latex().show(term)
