"""Text to terms, by the grammar alone. conventions.py then applies the conventions of the board."""

import functools
import itertools
import re
import threading
from collections.abc import Callable, Collection, Sequence
from contextvars import ContextVar
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken, v_args
from lark.lexer import Lexer

from ..checker import statements as forms
from ..checker.errors import MAX_DIGITS, MAX_NESTING
from ..checker.operators import CONSTANTS
from ..checker.sorts import sort_of
from ..checker.terms import (
    ONE,
    App,
    Binder,
    Declaration,
    Num,
    Operand,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)
from . import calculus, shapes
from .constants import refuse_complement_of_pi
from .counts import with_domains
from .errors import InputError
from .latex import is_latex
from .limits import MAX_CHARACTERS, nesting_limit
from .named import FORMULAS
from .tokens import tokens

_RATIONAL = re.compile(r"-?[0-9]{1,1000}(/[1-9][0-9]{0,1000})?")
_VECTORS = re.compile(r"\b(dot|norm)\b|[‖∥⟨]|[RZNCℝℤℕℂ})]\s*[\^²³⁴-⁹ⁿᵈᵏᵐ]")
_PARSING = threading.Lock()  # the builder has state


def _number(text: str, place: int | None) -> Num:
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS + 1:
        raise InputError(f"this number is past the limit of {MAX_DIGITS:,} digits", place)
    return Num(Fraction(Decimal(text)), place=place)


def _shallow(term: Term) -> Term:
    if term.depth > 2 * nesting_limit.get():
        raise InputError(f"operations are nested past the limit of {2 * nesting_limit.get()}", term.place)
    return term


def _joined(op: str, left: Term, right: Term) -> Term:
    """`app`, without going through a long chain again for each new link."""
    if op not in ("+", "*", "and", "or") or not is_op(left, op) or is_op(right, op):
        return app(op, left, right, place=left.place)
    chain = App(op, (*left.children, right), place=left.place)
    vars(chain)["depth"] = max(left.depth, right.depth + 1)
    return chain


def _inner_product(left: Term, right: Term) -> Term:
    """A transpose belongs to the last factor before it."""
    if is_op(left, "neg", "*", "cdot"):
        return left.rebuilt((*left.children[:-1], _inner_product(left.children[-1], right)))
    return app("dot", left, right, place=left.place)


class Dialect:
    """What a user's text makes of the shapes that the grammar leaves open. A theory's text allows more."""

    binders: tuple[str, ...] = calculus.BINDERS  # the names that bind variables as `least` does
    aggregates: tuple[str, ...] = ("sum", "min", "max", "all", "any", *calculus.AGGREGATES)

    names: Collection[str] = ()  # what a claim file has defined, which in LaTeX are words
    functions: Collection[str] = ()

    def domain(self, term: Term, element: Term, in_loop: bool) -> Term:
        return term if in_loop and is_op(term, "list") else shapes.domain(term, element)

    def declarations(self, head: Sequence[Term]) -> tuple[Declaration, ...]:
        return shapes.declarations(head)

    def index(self, whole: Term, position: Term) -> Term:
        if whole == ONE and sort_of(position) == "truth":
            return app("if", position, 1, 0, place=whole.place)
        if is_op(whole, "e", "pi"):
            whole = Var(str(whole), place=whole.place)
        if not whole.children and not isinstance(whole, Var):
            cause = "only a name, a vector or a list can be indexed"
            raise InputError(cause, position.place, "Check the operator before `[`.")
        return app("index", whole, position, place=whole.place)

    def call(self, name: str, arguments: Sequence[Term | shapes.Option], place: int | None) -> Term:
        called = shapes.call(name, arguments, place)
        return forms.form(FORMULAS[name], t=called.children[0]).at(place) if name in FORMULAS else called

    def optimum(self, binder: Term) -> Term:
        return calculus.optimiser(binder)

    def looped(
        self, kind: str, body: Term, loops: Sequence[tuple[Term, Term | None]], place: int | None
    ) -> Term:
        return calculus.aggregated(shapes.looped(kind, body, loops, place))


TYPED = Dialect()
_dialect = ContextVar("dialect", default=TYPED)


@v_args(inline=True)
class _Builder(Transformer[Token, Term]):
    """Builds terms while the parser runs. Brackets matter until their operator is reached."""

    def __init__(self) -> None:
        super().__init__()
        # The terms whose text ends in a bare divisor or exponent, by identity.
        self.open_ended: dict[int, Term] = {}
        self.has_vectors = False  # otherwise a raised dot is a plain product

    def _built(self, term: Term, open_ended: bool) -> Term:
        if open_ended:
            self.open_ended[id(term)] = term
        return _shallow(term)

    def number(self, token: Token) -> Term:
        return _number(token, token.start_pos)

    def name(self, token: Token) -> Term:
        if token in CONSTANTS:
            return App(str(token), (), place=token.start_pos)
        return Var(str(token), place=token.start_pos)

    def string(self, token: Token) -> Term:
        inside = token[1:-1]
        return Text(inside.replace('""', '"') if token[0] == '"' else inside, place=token.start_pos)

    def index(self, whole: Term, _: Token, position: Term) -> Term:
        return _dialect.get().index(whole, position)

    def bracketed(self, _: Token, term: Term) -> Term:
        self.open_ended.pop(id(term), None)
        return replace(term, bracketed=True) if isinstance(term, Var) else term

    def infix(self, left: Term, operator: Token, right: Term) -> Term:
        op = {"": "*", "..": "range"}.get(operator, str(operator))
        if operator.type == "JUXTAPOSE" and id(left) in self.open_ended:
            raise InputError(
                "a product without `*` after a division or a power is ambiguous",
                operator.start_pos,
                "Use brackets or `*`: 1/(2*x) or 1/2*x; e^(2*x) or e^2*x.",
            )
        if op == "⊤":
            return _shallow(_inner_product(left, right))
        if op == "·" and not (self.has_vectors and left.free and right.free):
            op = "*"
        if op in ("*", "and", "or") and is_op(left, op) and len(left.children) >= 100 * MAX_NESTING:
            raise InputError(
                f"`{op}` is repeated past the limit of {100 * MAX_NESTING:,}", operator.start_pos
            )
        op = "cdot" if op == "·" else op
        open_ended = op in ("/", "%", "^") or (op in ("*", "cdot") and id(right) in self.open_ended)
        return self._built(_joined(op, left, right), open_ended)

    def postfix(self, term: Term, sign: Token) -> Term:
        if sign == "!":
            return _shallow(app("factorial", term, place=term.place))
        inside = term.children[0] if is_op(term, "list") and len(term.children) == 1 else term
        return _shallow(app("max", 0, inside, place=term.place))

    def superscript(self, base: Term, exponent: Term) -> Term:
        return _shallow(app("^", base, exponent, place=base.place))

    def raised_call(self, name: Token, exponent: Token, bracket: Token, arguments: list[Any]) -> Term:
        return self.superscript(self.call(name, bracket, arguments), self.number(exponent))

    def signed(self, sign: Token, term: Term) -> Term:
        signed = app("neg", term, place=sign.start_pos) if sign == "-" else term
        return self._built(signed, id(term) in self.open_ended)

    def total(self, first: Term, *rest: Any) -> Term:
        signed = (self.signed(sign, term) for sign, term in zip(rest[::2], rest[1::2], strict=True))
        return app("+", first, *signed, place=first.place)

    def chain(self, *parts: Any) -> Term:
        pairs = zip(parts[1::2], itertools.pairwise(parts[::2]), strict=True)
        links = (app(str(op), left, right, place=op.start_pos) for op, (left, right) in pairs)
        return app("and", *links, place=parts[0].place)

    def membership(self, element: Term, token: Token, domain: Term) -> Term:
        return app("in", element, _dialect.get().domain(domain, element, False), place=token.start_pos)

    def running_over(self, element: Term, token: Token, domain: Term) -> Term:
        return app("in", element, _dialect.get().domain(domain, element, True), place=token.start_pos)

    def non_membership(self, element: Term, negation: Token, token: Token, domain: Term) -> Term:
        return self.logical_not(negation, self.membership(element, token, domain))

    def logical_not(self, token: Token, term: Term) -> Term:
        return _shallow(app("not", term, place=token.start_pos))

    def equivalences(self, *parts: Any) -> Term:
        fix = "To say that three statements are equivalent, write (A iff B) and (B iff C)."
        raise InputError("these could form a chain, or be nested", parts[3].start_pos, fix)

    def conditional(self, chosen: Term, condition: Term, other: Term) -> Term:
        return _shallow(app("if", condition, chosen, other, place=chosen.place))

    def quantifier(self, token: Token, head: list[Term], conditions: list[Term], body: Term) -> Term:
        binder = Binder(
            str(token), _dialect.get().declarations(head), tuple(conditions), body, place=token.start_pos
        )
        return _shallow(with_domains(shapes.scoped(binder)))

    def least(
        self, token: Token, _: Token, head: list[Term], conditions: list[Term], body: Term, options: Any
    ) -> Term:
        if token == "least" and len(shapes.declarations(head)) != 1:
            raise InputError("`least` takes one variable", token.start_pos, "Write least(m in N: ...).")
        return calculus.assuming(
            _dialect.get().optimum(self.quantifier(token, head, conditions, body)), options
        )

    def function(self, head: Term, body: Term) -> Term:
        return _shallow(shapes.scoped(Binder("->", shapes.declarations([head]), (), body, place=head.place)))

    def braces(self, token: Token, head: list[Term], body: Term, conditions: list[Term]) -> Term:
        return shapes.braces(head, body, conditions).at(token.start_pos)

    def valued_braces(self, token: Token, head: list[Term], body: Term, conditions: list[Term]) -> Term:
        return replace(shapes.braces(head, body, conditions), kind="valued", place=token.start_pos)

    def call(self, name: Token, _: Token, arguments: list[Any] | None) -> Term:
        return _shallow(_dialect.get().call(str(name), arguments or [], name.start_pos))

    def aggregate(self, name: Token, _: Token, body: Term, loops: list[Any], options: Any) -> Term:
        if name not in _dialect.get().aggregates:
            raise InputError(
                f"{name}(...) takes no `for`",
                name.start_pos,
                f"Only {', '.join(_dialect.get().aggregates)} and lists do.",
            )
        return calculus.assuming(_dialect.get().looped(str(name), body, loops, name.start_pos), options)

    def comprehension(self, token: Token, body: Term, loops: list[Any]) -> Term:
        return _dialect.get().looped("list", body, loops, token.start_pos)

    def option(self, name: Token, value: Term) -> Any:
        return (Var(str(name), place=name.start_pos), value)

    def loop(self, head: Term, condition: Term | None) -> Any:
        return (head, condition)

    def where(self, conditions: list[Term] | None) -> Any:
        return conditions or []

    def items(self, *parts: Any) -> Any:
        return [*parts]

    arguments = loops = options = items

    def tuple(self, token: Token, first: Term, rest: Any) -> Term:
        return app("tuple", first, *rest, place=token.start_pos)

    def set(self, token: Token, elements: Any) -> Term:
        return app("set", *(elements or ()), place=token.start_pos)

    def list(self, token: Token, elements: Any) -> Term:
        return app("list", *(elements or ()), place=token.start_pos)


class _Tokens(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, source: str) -> Any:  # type: ignore[override]
        binders = _dialect.get().binders
        if not any(name in source for name in binders):
            return tokens(source)
        found = list(tokens(source))
        return (
            t.update("LEAST") if t.type == "NAME" and t in binders and _has_colon(found[i + 1 :]) else t
            for i, t in enumerate(found)
        )


def _has_colon(ahead: Sequence[Token]) -> bool:
    """Whether a bracket opens here that holds a colon of its own."""
    depth = 0
    for token in ahead:
        depth += (token.type in ("LROUND", "LSQUARE", "LCURLY")) - token.type.startswith(
            ("_RR", "_RS", "_RC")
        )
        if depth <= 0 or (depth == 1 and token.type == "_COLON"):
            return depth == 1
    return False


@functools.cache
def _parser() -> tuple[Lark, _Builder]:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    builder = _Builder()
    return Lark(grammar, parser="lalr", lexer=_Tokens, transformer=builder), builder


def _unexpected(error: UnexpectedToken, source: str) -> InputError:
    token, last = error.token, (error.token_history or [Token("", "")])[-1]
    if token.type == "$END":
        cause = "the text ends too early" if source.strip() else "there is nothing to read"
        return InputError(cause, len(source), "Finish the expression.")
    fix = "A term is missing before it." if "NUMBER" in error.expected else "Check the operator before it."
    if token.type == "_WHERE":
        fix = "`where` stands only inside a class's braces, or before a quantifier's colon."
    elif token.type in ("NAME", "NUMBER") and "TIMES" in error.expected and not last:
        fix = "Write `*` for a product, and brackets around a function's argument."
    return InputError(f"`{token or source[token.start_pos]}` is not expected here", token.start_pos, fix)


def parse(
    source: str, *, limit: int = MAX_CHARACTERS, nesting: int = MAX_NESTING, dialect: Dialect = TYPED
) -> Term:
    """The term that the text spells. It is never run as Python."""
    if len(source) > limit:
        raise InputError(f"the text is past the limit of {limit:,} characters", fix="Put data in a file.")
    if _RATIONAL.fullmatch(source):
        return Num(Fraction(source))
    token, spoken = nesting_limit.set(nesting), _dialect.set(dialect)
    try:
        with _PARSING:
            return _from_latex(source, dialect) if is_latex(source) else _parsed(source)
    finally:
        nesting_limit.reset(token)
        _dialect.reset(spoken)


def _from_latex(source: str, dialect: Dialect) -> Term:
    from .latex.regions import translated

    def placed(term: Term, original: Callable[[int], int]) -> Term:
        term = term.map(lambda child: placed(child, original))
        return term if term.place is None else term.at(original(term.place))

    try:
        plain, original = translated(source, dialect.names, dialect.functions)
    except InputError as error:
        raise error.within(source) from None
    try:
        refuse_complement_of_pi(term := _parsed(plain))
        return placed(term, original)
    except InputError as error:
        place = None if error.place is None else original(error.place)
        raise InputError(error.cause, place, error.fix, source) from None


def _parsed(source: str) -> Term:
    parser, builder = _parser()
    builder.has_vectors = bool(_VECTORS.search(source))
    try:
        term: Any = parser.parse(source)
        return _shallow(term)
    except UnexpectedToken as error:
        raise _unexpected(error, source).within(source) from None
    except InputError as error:
        raise error.within(source) from None
    finally:
        builder.open_ended.clear()


def unplaced(term: Term) -> Term:
    """The term without places, for use beside another text."""
    return term.map(unplaced).at(None)


@functools.cache
def _template(source: str) -> Term:
    return unplaced(parse(source))


def form(source: str, **holes: Operand) -> Term:
    """Our own text with its free variables filled: `form("forall t: L >= m", ...)` captures nothing."""
    return substitute(_template(source), {name: term_of(value) for name, value in holes.items()})
