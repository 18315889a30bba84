"""Number sets, intervals, listed sets and classes in braces."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ...checker.operators import NUMBER_SETS
from ..errors import InputError
from .lexing import Token
from .pieces import Piece, Set, unmarked
from .statements import Head, Row, in_a_row, refuse_shared_bounds, split

if TYPE_CHECKING:
    from .terms import Translator


def domain(text: Translator) -> Set:
    """What follows `\\in`."""
    found = _powered(text)
    while (sign := text.peek()).sign in ("∪", "∖"):
        text.take()
        found = _combined(found, _powered(text), sign)
    return found


def _combined(left: Set, right: Set, sign: Token) -> Set:
    if left.length or right.length:
        raise InputError(
            "sets of vectors cannot be combined", sign.place, r"Write a condition, as in x \ne 0."
        )

    def test(member: str) -> str:
        one, other = (each.holds(Piece(member, sign.place)) for each in (left, right))
        if sign.sign == "∪":
            return f"({one} or {other})"
        return f"({one} and not {other})" if left.test else f"not {other}"

    return Set("R" if sign.sign == "∪" else left.text, left.place, "set", test=test)


def _powered(text: Translator) -> Set:
    found = _plain(text)
    if text.skip("^"):
        found = replace(found, length=str(text.script()))
        if r"\times" in text.typed(found.place):
            raise InputError("matrices are not read", found.place, "Name each row as a vector.")
    return _signed(text, found) if found.text in ("R", "Z", "N") and not found.test else found


def _signed(text: Translator, numbers: Set) -> Set:
    """`\\mathbb{R}_{>0}` and its like."""
    if text.skip_script("_", "+", "+") or text.skip_script("_", ">", "0"):
        return replace(numbers, test=lambda member: f"{member} > 0")
    if text.skip_script("_", ">=", "0") or (numbers.text == "N" and text.skip_script("_", "0")):
        return replace(numbers, test=lambda member: f"{member} >= 0")
    is_raised = text.skip_script("^", "+") or (numbers.text == "N" and text.skip_script("^", "*"))
    if is_raised or text.skip_script("_", "+") or text.skip_script("_", ">=", "1"):
        if numbers.text == "N" or (numbers.text == "Z" and (is_raised or "1" in text.typed(numbers.place))):
            return replace(numbers, test=lambda member: f"{member} >= 1")
        fix = rf"Write \mathbb{{{numbers.text}}}_{{>0}} or \mathbb{{{numbers.text}}}_{{\ge 0}}."
        raise InputError(f"{numbers.text} with a plus sign could hold 0, or not", numbers.place, fix)
    return numbers


def _plain(text: Translator) -> Set:
    token = text.peek()
    if token.kind == "set" or (
        token.text in NUMBER_SETS and token.font != "script" and text.peek(1).sign != ".."
    ):
        text.take()
        if token.text == "F" and text.skip("_"):
            return Set(f"GF({text.script()})", token.place, "set")
        return _signed(text, Set(token.text, token.place, "set"))
    if token.text == "classes" and text.peek(1).sign != "(":
        return Set(text.take().text, token.place, "set")
    if token.sign in ("(", "["):
        return _interval(text)
    if token.sign in (r"\{", "{"):
        return Set(str(braces(text, text.take())), token.place, "set")
    first = text.sum()
    if text.skip(".."):
        return Set(f"({first}..{text.sum()})", token.place, "set")
    if first.kind == "name":
        fix = r"Use \mathbb{R}, \mathbb{Z}, \mathbb{N}, an interval such as [0, 1], or \{1, \dots, n\}."
        raise InputError(f"the set {text.typed(token.place)} has no definition", token.place, fix)
    return Set(str(first), token.place, "set")


def _interval(text: Translator) -> Set:
    opener = text.take()
    with text.inside(opener.text):
        low = text.sum()
        if opener.sign == "[" and text.skip("]"):
            return Set(f"(1..{low})", opener.place, "set")
        if not text.skip(","):
            raise text.unexpected("Write an interval as [a, b].")
        high = text.sum()
    closer = text.peek()
    if not text.skip(")", "]"):
        text.close(opener)
    below = "" if low.plain == "-oo" else f"{low} <{'=' * (opener.sign == '[')} "
    above = "" if high.plain in ("oo", "+oo") else f" <{'=' * (closer.sign == ']')} {high}"
    test = (lambda member: f"{below}{member}{above}") if below or above else None
    return Set("R", opener.place, "set", test=test)


def dotted(items: list[Row]) -> str | None:
    """`1, 2, \\dots, n` as a range."""
    if not any(item[0].sign == "..." for item in items):
        return None
    match items:
        case [*starts, [Piece("...")], [last]] if starts and all(len(each) == 1 for each in starts):
            numbers = [int(each[0].plain) for each in starts if re.fullmatch("-?[0-9]{1,9}", each[0].plain)]
            first, is_counted = (
                starts[0][0],
                numbers and numbers == [numbers[0] + k for k in range(len(starts))],
            )
            may_fall = last.plain in ("0", "1") and not first.plain.startswith(("-", "0", last.plain))
            if (is_counted or not starts[1:]) and not may_fall and not re.search(r"[_\[]", first.plain):
                return f"({first}..{last})"
    raise InputError("the dots do not stand for a range", items[0][0].place, r"Write \{1, \dots, n\}.")


def with_ranges(row: list[Piece]) -> list[Piece]:
    """`i = 1, \\dots, n` is a membership."""
    for dots in reversed([k for k, piece in enumerate(row[:-2]) if piece.sign == "..."]):
        equals = next((k for k in reversed(range(dots)) if row[k].sign not in ("", ",")), 0)
        if equals and row[equals].sign == "==" and (listed := dotted(split(row[equals + 1 : dots + 3], ","))):
            row[equals : dots + 3] = (
                Piece("in", row[equals].place, "sign"),
                Set(listed, row[dots].place, "set"),
            )
    return row


def braces(text: Translator, opener: Token) -> Piece:
    if text.peek().sign == "±" and text.peek(1).kind == "number":
        size = text.peek(1).text
        text.position += 2
        text.close(opener)
        return Piece(f"{{-{size}, {size}}}", opener.place)
    start = len(text.uses)
    with text.inside("head"):
        head = text.row(":", "mid", "|")
    if not text.skip(":", "mid", "|"):
        text.close(opener)
        if len(mapping := split(head, "->")) == 2:
            return Piece(_functions(text, mapping[0], mapping[1], []), opener.place)
        listed = dotted(split(head, ","))
        return Piece(listed or f"{{{in_a_row(head)}}}", opener.place)
    point = set(text.uses[start:])
    with text.inside(opener.text):
        row = text.row()
    text.close(opener)
    if len(mapping := split(head, "->", "→")) == 2:
        return Piece(_functions(text, mapping[0], mapping[1], row), opener.place)
    formula, *constraints = split(row, "where") or [[]]
    clauses = (
        [formula] if any(piece.sign in ("forall", "exists") for piece in formula) else split(formula, ",")
    )
    refuse_shared_bounds(clauses)
    for clause in clauses if clauses[1:] else ():
        words = re.findall(r"[^\W\d_]+", unmarked(in_a_row(clause)))
        if len(clause) == 1 or {name.partition("_")[0] for name in point}.isdisjoint(words):
            fix = r"Join it to the formula with \land, or constrain the parameters after \text{ where }."
            raise InputError("this could belong to the formula or constrain the class", clause[0].place, fix)
    body = " and ".join(f"({text.statement(clause)})" for clause in clauses)
    return Piece(
        f"{{{_point(head)}: {body}{_where([p for part in constraints for p in part])}}}", opener.place
    )


def _point(head: Row) -> str:
    if restricted := next((piece for piece in head if isinstance(piece, Set) and piece.test), None):
        fix = r"Let the point lie in \mathbb{R}, and join its bounds to the formula with \land."
        raise InputError("a point cannot be confined to an interval", restricted.place, fix)
    return in_a_row(head)


def _where(row: Row) -> str:
    head = Head(()).read(row)
    stated = (
        {name for piece in row for name in piece.names} if all(p.names or p.sign == "," for p in row) else ()
    )
    declared = (f"{name} in {over or 'R'}" for name, over in head.domains.items() if over or name in stated)
    parts = [*declared, *head.conditions]
    return f" where {', '.join(parts)}" if parts else ""


def _functions(text: Translator, point: Row, value: Row, constraints: Row) -> str:
    """`\\{x \\mapsto T : w \\in ...\\}`. A sign or an indicator makes a class of sets."""
    head, body = _point(point), in_a_row(value)
    lengths = {unmarked(piece.length) for piece in constraints if isinstance(piece, Set) and piece.length}
    if len(point) == len(lengths) == 1 and point[0].kind == "name" and re.search(r"dot\(|norm\(|·", body):
        head += f" in R^({lengths.pop()})"
    indicator = re.fullmatch(r"[\0\d]*\0001\[(.*)\]", body, re.DOTALL)
    takes_signs = re.search("rademacher|fat", text.source)  # to those, a set has the values 1 and -1
    if indicator and "\0001[" not in indicator[1] and not takes_signs:
        return f"{{{head}: {indicator[1]}{_where(constraints)}}}"
    arrow = ":" if unmarked(body).startswith(("sign(", "sgn(")) else " ->"
    return f"{{{head}{arrow} {body}{_where(constraints)}}}"
