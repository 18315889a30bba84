"""What binds a variable: sums, products, extremes, integrals, limits and derivatives. And cases."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import InputError
from .lexing import Token
from .pieces import Piece, Set
from .statements import Head, Row, in_a_row, refuse_shared_bounds, split
from .symbols import CLOSERS, CONNECTIVES, RELATIONS

if TYPE_CHECKING:
    from .terms import Translator

EXTREMES = ("min", "max", "inf", "sup", "argmin", "argmax")
_INDICES = "ijklmn"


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


def _operand(text: Translator, operator: Token, names: list[str], is_derivative: bool = False) -> str:
    """The product that follows. An extreme or a limit also takes later terms that use its variable."""
    if not text.starts_factor() and text.peek().sign not in ("+", "-"):
        raise InputError("a term is missing after this operator", operator.place, "Write it after the range.")
    takes_terms = operator.text not in "∑∏" and not is_derivative
    with _binding(text, names), text.inside():
        text.last_factor = start = len(text.uses)
        body = str(text.product(in_operator=True))
        is_used = not set(names).isdisjoint(text.uses[start:])
        if operator.text != "∑" and is_used and set(names).isdisjoint(text.uses[text.last_factor :]):
            fix = "Put brackets around the operator with its term, or around the term."
            raise InputError("the last factor could be inside this operator or outside", operator.place, fix)
        while takes_terms and text.peek().sign in ("+", "-") and _is_ahead(text, names):
            body += f" {text.take().text} {text.product(in_operator=True)}"
    text.left_open += names
    return body


def _loops(
    text: Translator, operator: Token, below: Row, above: Piece | None
) -> tuple[list[str], str] | None:
    """The variables and their `for`, if the scripts give whole numbers."""
    *others, last = split(below, ",") or [[]]
    if not all(len(other) == 1 for other in others):
        return None
    names = [other[0] for other in others]
    is_sum = operator.text in "∑∏"
    match [piece.sign or piece for piece in last], above:
        case [Piece() as name, "==", Piece() as low], Piece():
            return _over([*names, name], f"{low}..{above}")
        case [Piece() as name, "in", Set(test=None) as over], None if is_sum or over.text not in (
            "R",
            "Z",
            "N",
        ):
            return _over(
                [*names, name],
                "0..oo" if over.domain() == "N" else "-oo..oo" if over.domain() == "Z" else over.domain(),
            )
        case [
            Piece() as low,
            "<" | "<=" as left,
            Piece() as name,
            "<" | "<=" as right,
            Piece() as high,
        ], None if is_sum or _is_index(text, name):
            if not is_sum and name.plain not in _subscripts(text):
                fix = rf"For whole numbers write _{{{name} = a}}^{{b}}; for reals, _{{{name} \in [a, b]}}."
                raise InputError(f"{name} could be a whole or a real number here", operator.place, fix)
            first = _whole(low, "floor") + " + 1" if left == "<" else _whole(low, "ceil")
            final = _whole(high, "ceil") + " - 1" if right == "<" else _whole(high, "floor")
            return _over([*names, name], f"{first}..{final}")
        case [Piece() as name, ">=" | ">" as sign, Piece(kind="number") as low], None if is_sum:
            return _over([*names, name], f"{low}{' + 1' * (sign == '>')}..oo")
        case [Piece(names=(index,)) as name, *rest], None if not names and (is_sum or _is_index(text, name)):
            if not rest or rest[0] in ("!=", "<", ">", "<=", ">="):
                return [index], f"for {in_a_row(last)}"
    return None


def _whole(end: Piece, rounding: str) -> str:
    return f"{rounding}({end})" if any(sign in str(end) for sign in ("/", ".", "sqrt", "log")) else str(end)


def _subscripts(text: Translator) -> set[str]:
    triples = zip(text.tokens, text.tokens[1:], text.tokens[2:], strict=False)
    return {index.text for base, sign, index in triples if sign.sign == "_" and base.kind == "name"}


def _is_index(text: Translator, name: Piece) -> bool:
    return name.plain in (*_INDICES, *_subscripts(text))


def _over(variables: list[Piece], domain: str) -> tuple[list[str], str] | None:
    if not all(each.kind == "name" for each in variables):
        return None
    return [each.plain for each in variables], " ".join(f"for {each} in {domain}" for each in variables)


def looped(text: Translator, operator: Token) -> Piece:
    """A sum, a product or an extreme, after its sign."""
    start, outer = len(text.uses), set(text.counts)
    below, above = _scripts(text)
    kind = {"∑": "sum", "∏": "prod", "inf": "min", "sup": "max"}.get(operator.text, operator.text)
    used = text.uses[start:]
    if not kind.startswith("arg") and (loops := _loops(text, operator, below, above)):
        text.uses[start:] = [name for name in used if name not in loops[0]]
        text.counts |= (
            set()
            if any(sign in text.typed(operator.place) for sign in ("floor", "ceil"))
            else {*text.uses[start:]}
        )
        found = Piece(f"{kind}({_operand(text, operator, loops[0])} {loops[1]})", operator.place)
        text.counts -= set(loops[0]) - outer
        return found
    head = Head(()).read([Piece(",", 0, "sign") if piece.sign == ":" else piece for piece in below])
    if (
        operator.text in "∑∏"
        or above
        or not head.domains
        or (kind.startswith("arg") and _is_index(text, below[0]))
    ):
        fix = r"Write its range, as in \sum_{i=1}^{n}, \max_{1 \le i \le n} or \inf_{x > 0}."
        raise InputError("this operator has no range that is read", operator.place, fix)
    text.uses[start:] = [name for name in used if name not in head.domains]
    body = _operand(text, operator, list(head.domains))
    kind = {"min": "inf", "max": "sup"}.get(kind, kind)
    return Piece(f"{kind}({head.declared(())}: {body})", operator.place)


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
    if (
        text.opened[-1] != "∫"
        and any(token.text == "d" for token in text.level())
        and text.is_juxtaposed()
        and text.peek().kind == "name"
    ):
        raise InputError(
            "this integral has two differentials", text.peek().place, "Put brackets around its term."
        )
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
    side = f', side="{"right" if right else "left"}"' if (right or left) and "oo" not in point.plain else ""
    return Piece(
        f"limit({name.text} -> {_operand(text, operator, [name.text])}, {point}{side})", operator.place
    )


def derivative(text: Translator, fraction: Token) -> Piece | None:
    """After `\\frac`. One that looks like any other derivative is refused."""
    ahead = [text.peek(k).text for k in range(14)]
    if ahead[:5] == ["{", "d", "}", "{", "d"] and text.peek(5).kind == "name" and ahead[6] == "}":
        text.position += 7
        body = _operand(text, fraction, [ahead[5]], is_derivative=True)
        text.left_open.pop()
        return Piece(f"derivative({ahead[5]} -> {body}, {ahead[5]})", fraction.place)
    divisor = next((k for k in range(10) if ahead[k : k + 3] == ["}", "{", "d"]), None)
    if ahead[:2] == ["{", "d"] and divisor and text.peek(divisor + 3).kind == "name":
        fix = r"Write \frac{d}{dx} before a term in x, or d \cdot x for a product."
        raise InputError("this could be a derivative or a fraction", fraction.place, fix)
    return None


def mean(text: Translator, operator: Token) -> Piece:
    """`\\mathbb{E}[T]` and `\\mathbb{P}(C)`, perhaps over `X \\sim` a named distribution."""
    below, above = _scripts(text)
    is_law = len(below) == 3 and below[0].kind == "name" and below[1].sign == "∼"
    if above or (below and not is_law) or text.peek().sign not in ("(", "[", r"\{"):
        fix = r"Write \mathbb{E}[...], or \mathbb{E}_{X \sim \mathrm{Normal}(0, 1)}[...]."
        raise InputError("this mean or probability is not read", operator.place, fix)
    law = f" for {below[0]} in {below[2]}" if below else ""
    return Piece(f"{operator.text}({text.statement(text.group())}{law})", operator.place)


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
