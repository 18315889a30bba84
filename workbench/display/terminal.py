"""Results as plain text."""

from ..core.result import Result
from ..language.signatures import SIGNATURES
from ..language.terms import Call, Family, Var
from ..language.text import described

_NAMES = {"vc": "VC dimension", "ldim": "Littlestone dimension"}


def printable(text: str) -> str:
    """Users' text cannot move the cursor or recolour the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def headline(result: Result) -> str:
    question = result.question
    if result.status not in ("exact", "bounded"):
        return result.status
    name, link = "", ""
    if isinstance(question, Call):
        at = question.option("at") if SIGNATURES[question.name].variable else None
        name = _NAMES.get(question.name) or (f"{question.name}({at})" if at else question.name)
        link = (
            " "
            if question.name in _NAMES
            else " = "
            if SIGNATURES[question.name].result == "number"
            else " exactly when "
        )
    if result.status == "exact":
        return f"{name}{link}{result.value_term}"
    return f"{name} between {result.lower_term} and {result.upper_term}".strip()


def reading(result: Result) -> str:
    question = result.question
    if isinstance(question, Call) and len(question.args) == 1 and isinstance(question.args[0], Family | Var):
        return described(question.args[0])
    return "" if question is None else str(question)


def plain(result: Result) -> str:
    shown = reading(result)
    lines = [f"{headline(result)}     {shown if len(shown) <= 300 else shown[:300] + ' ...'}".rstrip()]
    width = max((len(line.label) for line in result.explanation), default=0)
    for line in result.explanation:
        lines.append("  " * (line.depth + 1) + (f"{line.label:{width}}   " if line.label else "") + line.text)
    if result.status == "unknown":
        lines.append(f"  {result.reason}")
    lines += [f"  {note}" for note in result.notes]
    if result.rests_on:
        lines.append(f"  rests on: {', '.join(result.rests_on)}")
    return printable("\n".join(lines))
