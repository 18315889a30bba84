"""Formulas as MathML, which browsers typeset with no script and no network."""

import html
import re
from collections.abc import Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element

from ..checker.printer import Printed
from ..checker.terms import Term
from .typesetting import Typesetter

_OPERATORS = {
    **{"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "in": "∈", "*": "⋅", "sum": "∑", "..": "…", "->": "↦"},
    **{"and": "∧", "or": "∨", "not": "¬", "implies": "⟹", "iff": "⟺", "forall": "∀", "exists": "∃"},
    **{"<": "<", ">": ">", ":": ":", "!": "!", "%": "mod", "-": "−", "+": "+", ",": ",", "=": "="},
    **{"/": "/", "^": "^", "integral": "∫", "prod": "∏", "to": "→", "~": "∼"},
}
_CONSTANTS = {"pi": "π", "e": "e", "oo": "∞", "R": "ℝ", "Z": "ℤ", "N": "ℕ", "C": "ℂ"}
# The printer writes these four signs itself, between elements.
_BARE_SIGN = re.compile(r"(<(?:mi|mn|mo|mtext)\b[^>]*>[^<]*|<[^>]*>)|([-+,=])")
_LAYOUT = frozenset(
    {"display", "stretchy", "fence", "form", "width", "linethickness", "columnalign", "accent", "mathvariant"}
)


def _token(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{html.escape(text)}</{tag}>"


def _holding(tag: str, *parts: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{''.join(f'<mrow>{part}</mrow>' for part in parts)}</{tag}>"


class MathML(Typesetter):
    def symbol(self, plain: str) -> str:
        if plain in _OPERATORS:
            return _token("mo", _OPERATORS[plain], ' lspace="0.25em" rspace="0.4em"' * (plain == ":"))
        if plain in _CONSTANTS:
            return _token("mi", _CONSTANTS[plain], ' mathvariant="normal"' * (plain != "pi"))
        return '<mspace width="0.1em"></mspace>' if plain == "juxtapose" else self.words(f" {plain} ")

    def words(self, text: str) -> str:
        return _token("mtext", text.replace(" ", "\xa0"))

    def letters(self, name: str) -> str:
        return _token("mi", name)

    def function_name(self, name: str) -> str:
        return _token("mi", name, ' mathvariant="normal"')

    def quoted(self, text: str) -> str:
        return _token("mtext", f'"{text}"')

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        stretchy = "" if "<mfrac" in inside or "<mtable" in inside else ' stretchy="false"'
        return f"<mrow>{_token('mo', opening, stretchy)}{inside}{_token('mo', closing, stretchy)}</mrow>"

    def rational(self, value: Fraction) -> Printed:
        printed, level = super().rational(value)
        return _token("mn", printed) if value.denominator == 1 else printed, level

    def digits(self, written: str) -> str:
        return _token("mn", written)

    def node(self, term: Term) -> Printed:
        printed, level = super().node(term)
        return printed if printed.count("<") <= 2 and printed[0] == "<" else f"<mrow>{printed}</mrow>", level

    def scripted(self, base: str, below: str = "", above: str = "") -> str:
        if below and above:
            return _holding("munderover", base, below, above)
        return _holding("msub", base, below) if below else _holding("msup", base, above)

    def stacked(self, top: str, bottom: str, bar: bool = True) -> str:
        if bar:
            return _holding("mfrac", top, bottom)
        return self.enclosed("(", _holding("mfrac", top, bottom, attributes=' linethickness="0"'), ")")

    def radical(self, inside: str) -> str:
        return _holding("msqrt", inside)

    def cases(self, rows: Sequence[tuple[str, str]]) -> str:
        lines = ("<mtr>" + "".join(_holding("mtd", cell) for cell in row) + "</mtr>" for row in rows)
        return f"<mrow><mo>{{</mo><mtable>{''.join(lines)}</mtable></mrow>"


def math_element(printed: str, large: bool = False) -> str:
    """The `math` element around what `MathML` has printed."""
    body = _BARE_SIGN.sub(lambda found: found[1] or _token("mo", _OPERATORS[found[2]]), printed)
    return f'<math displaystyle="{str(large).lower()}">{body}</math>'


def mathml(term: Term, large: bool = False) -> str:
    return math_element(MathML().show(term), large)


def _serialised(element: Element) -> str:
    """Only layout survives: the converter passes on whatever a `\\href` or a `\\text` holds."""
    attributes = "".join(f' {key}="{html.escape(part)}"' for key, part in element.items() if key in _LAYOUT)
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_serialised, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


def from_latex(source: str, block: bool = False) -> str:
    """A formula of a chapter's prose. One that cannot be converted is shown as it was typed."""
    from latex2mathml.converter import convert_to_element

    try:
        return _serialised(convert_to_element(source, display="block" if block else "inline"))
    except Exception:  # the converter's errors share no narrower class
        return _token("code", source)
