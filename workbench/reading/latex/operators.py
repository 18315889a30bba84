"""What binds a variable: sums, products, extremes, integrals, limits and derivatives. And cases."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..counts import UNSTATED
from ..errors import InputError
from .cursor import ARGUMENT, FACTOR
from .lexing import Token
from .pieces import Piece, Set, unmarked
from .statements import Head, Row, refuse_shared_bounds, split
from .symbols import CLOSERS, CONNECTIVES, RELATIONS

if TYPE_CHECKING:
    from .terms import Translator

EXTREMES = ("min", "max", "inf", "sup", "argmin", "argmax")
_ENDLESS = {"N": "0..oo", "Z": "-oo..oo"}


def _scripts(text: Translator) -> tuple[Row, Piece | None]:
    below: Row = []
    above = None
    for _ in "_^":
        if above is None and text.skip("^"):
            above = text.script()
        elif not below and text.skip("_"):
            below = text.group() if text.peek().sign == "{" else [text.script()]
    return below, above


def _is_ahead(text: Translator, names: list[str]) -> bool:
    """Whether a later term of this sum uses one of the names, and nothing there binds it anew."""
    depth = 0
    for token in (text.tokens[k] for k in range(text.position, len(text.tokens))):
        depth += (token.sign in CLOSERS) - (token.sign in CLOSERS.values())
        ends = not depth and token.sign in (*RELATIONS, *CONNECTIVES, ",", ":", "forall", "for", "&")
        if depth < 0 or ends or token.text in (*EXTREMES, "lim", "∑", "∏", "∫"):
            return False
        if token.kind == "name" and token.text in names:
            return True
    return False


def binds_again(text: Translator, ahead: int) -> bool:
    """Whether an operator starts here that has the variable of one that is still open."""
    if text.peek(ahead).text not in (*EXTREMES, "∑", "∏") or text.peek(ahead + 1).sign != "_":
        return False
    script = (text.peek(k) for k in range(ahead + 2, text.past_group(ahead + 2)))
    return next((token.text for token in script if token.kind == "name"), "") in text.indices


@contextlib.contextmanager
def _binding(text: Translator, names: list[str]) -> Iterator[None]:
    start = len(text.uses)
    text.indices += names
    text.looped.update(names)
    yield
    del text.indices[len(text.indices) - len(names) :]
    text.uses[start:] = [name for name in text.uses[start:] if name not in names]


def _operand(text: Translator, operator: Token, names: list[str]) -> str:
    """The product that follows. An extreme or a limit also takes later terms that use its variable."""
    if not text.starts_factor() and text.peek().sign not in ("+", "-"):
        raise InputError("a term is missing after this operator", operator.place, "Write it after the range.")
    last = text.position + text.past_group() - 1
    is_in_braces = (text.peek().sign, text.tokens[last].sign) == (r"\{", r"\}")
    if is_in_braces and not any(each.sign in (",", ":", "mid") for each in text.level(1)):
        for k, bracket in ((text.position, "("), (last, ")")):
            text.tokens[k] = replace(text.tokens[k], text=bracket)
    role = text.role
    inner_role = FACTOR if operator.text in "∑∏" else min(role, FACTOR)
    with _binding(text, names), text.inside(text.opened[-1]), text.playing(inner_role):
        text.last_factor = start = len(text.uses)
        terms = [str(text.product(in_operator=True))]
        is_used = not set(names).isdisjoint(text.uses[start:])
        is_linear = operator.text == "∑" and role != ARGUMENT
        if not is_linear and is_used and set(names).isdisjoint(text.uses[text.last_factor :]):
            raise _reach_in_doubt("the last factor", operator)
        takes_terms = operator.text in (*EXTREMES, "lim")
        while takes_terms and text.peek().sign in ("+", "-") and _is_ahead(text, names):
            terms.append(f"{text.take().text} {text.product(in_operator=True)}")
    if text.peek().sign in ("+", "-") and (operator.text.startswith("arg") or (terms[1:] and role)):
        raise _reach_in_doubt("the last term", operator)
    text.left_open += names
    return " ".join(terms)


def _reach_in_doubt(part: str, operator: Token) -> InputError:
    fix = "Put brackets around the operator with its term, or around the term."
    return InputError(f"{part} could be inside this operator or outside", operator.place, fix)


def refuse_script(text: Translator, function: Token, argument: str) -> None:
    """`\\log(1 + x)^2` and `\\mathbb{E}(X - m)^2` are printed with either meaning."""
    is_atom = re.fullmatch(r"[\w.]+", unmarked(argument))
    if text.peek().sign == "!" or (text.peek().sign in ("^", "_") and not is_atom):
        fix = "Put further brackets around the function with its argument, or around all of the argument."
        raise InputError(f"this could be inside {function.text} or outside", text.peek().place, fix)


def _head(below: Row, above: Piece | None) -> Head | None:
    """`_{i=1}^n` is a membership."""
    row = [Piece(",", piece.place, "sign") if piece.sign == ":" else piece for piece in below]
    if above:
        k = next((k for k, piece in enumerate(row[:-1]) if piece.sign == "=="), 0)
        if not k or row[k + 1].sign:
            return None
        row[k : k + 2] = (
            Piece("in", row[k].place, "sign"),
            Set(f"({row[k + 1]}..{above})", above.place, "set"),
        )
    return Head((), binder="operator").read(row)


def looped(text: Translator, operator: Token) -> Piece:
    """A sum, a product or an extreme, after its sign."""
    start, is_sum = len(text.uses), operator.text in "∑∏"
    below, above = _scripts(text)
    head = _head(below, above)
    domains = [unmarked(over) for over in head.domains.values()] if head else []
    if not (head and domains) or (is_sum and any(over.startswith(("R", "C")) for over in domains)):
        fix = r"Write its range, as in \sum_{i=1}^{n}, \max_{1 \le i \le n} or \inf_{x > 0}."
        raise InputError("this operator has no range that is read", operator.place, fix)
    text.uses[start:] = [name for name in text.uses[start:] if name not in head.domains]
    start, body = text.position, _operand(text, operator, list(head.domains))
    used = {token.text for token in text.tokens[start : text.position]}
    match [piece.sign or piece.plain for piece in below]:
        case [first, "<" | "<=" | ">" | ">=", second] if below[2].names and used & {first, second} == {
            second
        }:
            raise InputError("either name could be the variable", operator.place, f"Name {second} first.")
    kind = {"∑": "sum", "∏": "prod", "inf": "min", "sup": "max"}.get(operator.text, operator.text)
    if is_sum or (kind in ("min", "max") and all(over.startswith(("(", "{")) for over in domains)):
        loops = (
            f"for {name} in {_ENDLESS.get(unmarked(over), over or UNSTATED)}"
            for name, over in head.domains.items()
        )
        test = f" if {' and '.join(head.conditions)}" * bool(head.conditions)
        return Piece(f"{kind}({body} {' '.join(loops)}{test})", operator.place)
    kind = {"min": "inf", "max": "sup"}.get(kind, kind)
    return Piece(f"{kind}({head.declared()}: {body})", operator.place)


def differential(text: Translator) -> bool:
    return (text.peek().text, text.peek(1).kind) == ("d", "name")


def integral(text: Translator, operator: Token) -> Piece:
    below, above = _scripts(text)
    if len(below) != 1 or (above is None and below[0].plain != "R"):
        raise InputError("the integral needs both its ends", operator.place, r"Write \int_a^b ... \, dx.")
    start = len(text.uses)
    if [text.peek(k).text for k in (0, 1, 2, 4)] == ["frac", "{", "d", "}"] and text.peek(3).kind == "name":
        first, end = text.position + 2, text.position + text.past_group(5)  # the differential stands above
        text.tokens[first:end] = [
            Token("number", "1", text.peek(2).place),
            *text.tokens[first + 2 : end],
            *text.tokens[first : first + 2],
        ]
    with text.inside("∫"):
        body = "1" if differential(text) else str(text.sum())
    if not differential(text):
        raise InputError("the integral has no differential", operator.place, r"End it with \, dx.")
    text.take()
    variable = text.take().text
    if text.peek().sign == "^" or (text.is_juxtaposed() and text.peek().sign not in ("∫", "∑", "∏")):
        fix = r"End the integral with one differential, as in \, dx, and put \cdot before a factor."
        raise InputError("this could belong to the integral, or not", text.peek().place, fix)
    text.uses[start:] = [name for name in text.uses[start:] if name != variable]
    ends = f"{below[0]}..{above}" if above else "-oo..oo"
    return Piece(f"integral({body} for {variable} in {ends})", operator.place)


def limit(text: Translator, operator: Token) -> Piece:
    opener, name, arrow = text.peek(1), text.peek(2), text.peek(3)
    if (text.peek().sign, opener.sign, name.kind) != ("_", "{", "name") or arrow.sign not in ("→", "↓", "↑"):
        raise InputError("the limit names no variable", operator.place, r"Write \lim_{x \to 0}.")
    text.position += 4
    with text.inside("limit"):
        point = text.sum()
    right = arrow.sign == "↓" or text.skip_script("^", "+")
    left = arrow.sign == "↑" or (not right and text.skip_script("^", "-"))
    text.close(opener)
    side = (
        f', side="{"right" if right else "left"}"'
        if (right or left) and point.plain.lstrip("+-") != "oo"
        else ""
    )
    return Piece(
        f"limit({name.text} -> {_operand(text, operator, [name.text])}, {point}{side})", operator.place
    )


def derivative(text: Translator, fraction: Token) -> Piece | None:
    """After `\\frac`."""
    ahead = [text.peek(k).text for k in range(7)]
    if "".join(ahead[:5]) not in ("{d}{d", "{∂}{∂") or text.peek(5).kind != "name" or ahead[6] != "}":
        return None
    text.position += 7
    after = text.peek(text.past_group())
    if text.peek().sign in ("(", "[") and (
        after.kind in ("name", "word") or after.sign in (*"(·*/√", "frac")
    ):
        raise _reach_in_doubt("the last factor", fraction)
    body = _operand(text, fraction, [ahead[5]])
    text.left_open.pop()
    return Piece(f"derivative({ahead[5]} -> {body}, {ahead[5]})", fraction.place)


def _averaged(text: Translator, operator: Token) -> str:
    """What stands in brackets, or one factor."""
    if (opener := text.peek().sign) not in ("(", "[", r"\{"):
        inside = str(text.factor())
        if text.peek().sign in ("·", "*", "/") or (text.is_juxtaposed() and text.peek().text != "E"):
            raise _reach_in_doubt("the last factor", operator)
        return inside
    inside = text.statement(text.group())
    if operator.text != "P" and (opener == "(" or re.search("[-+]", inside)):
        refuse_script(text, operator, inside)
    return inside


def mean(text: Translator, operator: Token) -> Piece:
    """`\\mathbb{E}[T]` and `\\mathbb{P}(C)`, perhaps over `X \\sim` a named distribution."""
    if [text.peek(k).text for k in (0, 1, 3, 4, 5)] == ["_", "{", "∼", "N", "("]:
        text.tokens[text.position + 4] = replace(text.peek(4), kind="word")
    start, (below, above) = len(text.uses), _scripts(text)
    is_law = len(below) == 3 and below[0].kind == "name" and below[1].sign == "∼"
    if above or (below and not is_law) or not text.starts_factor():
        fix = r"Write \mathbb{E}[...], or \mathbb{E}_{X \sim \mathcal{N}(0, 1)}[...]."
        raise InputError("this mean or probability is not read", operator.place, fix)
    inside = _averaged(text, operator)
    if not below:
        return Piece(f"{operator.text}({inside})", operator.place)
    text.uses[start:] = [name for name in text.uses[start:] if name != below[0].plain]
    text.random.append(below[0])
    return Piece(f"{operator.text}({inside} for {below[0]} in {below[2]})", operator.place)


def cases(text: Translator, opener: Token) -> Piece:
    parts: list[str] = []
    while not text.skip("endcases"):
        with text.inside("cases"):
            value = [piece for piece in text.row("&", "\\\\", "if", "for", "else") if piece.sign != ","]
            text.skip("&")
            text.skip(",")
            is_last = text.skip("else")
            text.skip("if", "for")
            clauses = split(text.row("\\\\"), ",", ".")
        if len(value) != 1 or is_last == bool(clauses) or parts[-1:] == ["true"] or text.peek().kind == "end":
            fix = r"Write each row as TERM & CONDITION, and the last perhaps as TERM & \text{otherwise}."
            raise InputError("this row of cases is not read", value[0].place if value else opener.place, fix)
        refuse_shared_bounds(clauses)
        parts += [str(value[0]), " and ".join(f"({text.statement(each)})" for each in clauses) or "true"]
        text.skip("\\\\")
    return Piece(f"cases({', '.join(parts)})", opener.place)
