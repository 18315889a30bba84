"""Terms as LaTeX mathematics, for amsmath and amssymb. A user's names and strings stay text."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from .printer import Level, Printed, Printer, digits
from .terms import App, Num, Term

_GREEK = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "zeta",
    "eta",
    "theta",
    "iota",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "xi",
    "rho",
    "sigma",
    "tau",
    "upsilon",
    "phi",
    "chi",
    "psi",
    "omega",
    "Gamma",
    "Delta",
    "Theta",
    "Lambda",
    "Xi",
    "Pi",
    "Sigma",
    "Phi",
    "Psi",
    "Omega",
]
_LETTERS = {name: f"\\{name}" for name in _GREEK} | {"eps": r"\varepsilon"}
for _name in _GREEK:
    _case = "CAPITAL" if _name[0].isupper() else "SMALL"
    _LETTERS[unicodedata.lookup(f"GREEK {_case} LETTER {_name.upper().replace('MBD', 'MD')}")] = f"\\{_name}"
_SYMBOLS = {
    **{"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "in": r"\in", "*": r" \cdot ", "%": r"\bmod"},
    **{"and": r"\land", "or": r"\lor", "not": r"\lnot", "implies": r"\implies", "iff": r"\iff"},
    **{"forall": r"\forall", "exists": r"\exists", "->": r"\mapsto", "..": r" \ldots ", ":": r" \colon"},
    **{"pi": r"\pi", "e": r"\mathrm{e}", "oo": r"\infty"},
    **{name: rf"\mathbb{{{name}}}" for name in "RZNC"},
    **{word: rf"\text{{ {word} }}" for word in ("where", "for", "if", "else", "true", "false")},
}
_FENCES = {
    "abs": (r"\lvert ", r"\rvert "),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is, outside mathematics."""
    return "".join(_ESCAPES.get(character, character) for character in text)


class _Latex(Printer):
    def symbol(self, plain: str) -> str:
        return _SYMBOLS.get(plain, plain)

    def name(self, name: str) -> str:
        if numbered := re.fullmatch(r"(.*?\D)(\d+)", name):
            return f"{self.name(numbered[1])}_{{{numbered[2]}}}"
        return _LETTERS.get(name, name if len(name) <= 1 and name != "_" else rf"\mathit{{{escaped(name)}}}")

    def function_name(self, name: str) -> str:
        return rf"\operatorname{{{escaped(name)}}}"

    def quoted(self, text: str) -> str:
        return rf"\texttt{{{escaped(text)}}}"

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        escape = "\\" if opening == "{" else ""
        return rf"\left{escape}{opening}{inside}\right{escape}{closing}"

    def rational(self, value: Fraction) -> Printed:
        if value.denominator == 1:
            return super().rational(value)
        return rf"\frac{{{digits(value.numerator)}}}{{{digits(value.denominator)}}}", Level.POWER

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return rf"\frac{{{self.show(top)}}}{{{self.show(bottom)}}}", Level.POWER

    def power(self, base: Term, exponent: Term) -> Printed:
        return f"{self.show(base, Level.ATOM)}^{{{self.show(exponent)}}}", Level.POWER

    def product(self, factors: Sequence[Term]) -> Printed:
        printed = self.show(factors[0], Level.PRODUCT)
        for factor in factors[1:]:
            shown = self.show(factor, Level.POWER)
            needs_dot = isinstance(factor, Num) or shown[0].isdigit() or shown.startswith(r"\frac")
            printed += (self.symbol("*") if needs_dot else r" \, ") + shown
        return printed, Level.PRODUCT

    def function(self, name: str, args: Sequence[Term]) -> Printed:
        if name in _FENCES:
            return self.enclosed(_FENCES[name][0], self.listed(args), _FENCES[name][1]), Level.ATOM
        if name in ("sqrt", "binomial"):
            command = r"\sqrt" if name == "sqrt" else r"\binom"
            return command + "".join(f"{{{self.show(arg)}}}" for arg in args), Level.ATOM
        return super().function(name, args)

    def index(self, vector: Term, position: Term) -> Printed:
        return f"{{{self.show(vector)}}}_{{{self.show(position)}}}", Level.ATOM

    def conditional(self, condition: Term, chosen: Term, other: Term) -> Printed:
        rows = [rf"{self.show(chosen)} & \text{{if }} {self.show(condition)}"]
        while isinstance(other, App) and other.op == "if":
            condition, chosen, other = other.args
            rows.append(rf"{self.show(chosen)} & \text{{if }} {self.show(condition)}")
        rows.append(rf"{self.show(other)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ {} ".join(rows) + r" \end{cases}", Level.BINDER


def latex(term: Term) -> str:
    return _Latex().show(term)
