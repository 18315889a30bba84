"""What is said of a result, whatever the medium."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeGuard

from ..checker.printer import Level, Printed, Printer
from ..checker.sorts import sort_of
from ..checker.terms import (
    Binder,
    Call,
    Family,
    Num,
    Scope,
    Term,
    Text,
    Var,
    app,
    fresh,
    is_op,
    subterms,
)
from ..reading.describing import described
from ..reading.latex import is_latex
from ..reading.signatures import FUNCTION, SIGNATURES
from ..results.result import Result
from ..results.vectors import gathered_in
from .spelling import CLAUSES, decimal

Names = Sequence[tuple[str, Term]]

NAMES = {
    **{"vc": "VC dimension", "ldim": "Littlestone dimension", "pdim": "pseudo-dimension"},
    **{"natarajan": "Natarajan dimension", "graph_dim": "graph dimension", "ds_dim": "DS dimension"},
    **{"teaching": "teaching dimension", "rtd": "recursive teaching dimension", "star": "star number"},
    "vc_density": "VC density",
}
_LETTERS = {"class": "H", "class or number": "H", "loss": "L", "forecast loss": "L", "metric": "M"}
_STANDARD_ARGUMENTS = ("TP", "f", "p", "q")  # the first of a metric, a multiclass loss, a condition and so on
_SIGNIFICANT_DIGITS = 10


def shortened(text: str, most: int = 300) -> str:
    return text if len(text) <= most else f"{text[:most]} ..."


def approximation(term: Term | None) -> str:
    """Decimals for a number whose size is not plain to see."""
    if term is None or term.free or not (term.children or isinstance(term, Num) or is_op(term, "e", "pi")):
        return ""
    if isinstance(term, Num) and term.value.denominator < 1000:
        return ""
    from ..checker.arithmetic.balls import enclose, precision
    from ..checker.errors import Rejected

    with contextlib.suppress(Rejected), precision(256):
        if (ball := enclose(term)).is_finite() and ball.rel_accuracy_bits() > 4 * _SIGNIFICANT_DIGITS:
            return str(ball.str(_SIGNIFICANT_DIGITS, radius=False))
    return ""


def _exact_decimal(term: Term | None) -> str:
    return decimal(term.value) if isinstance(term, Num) else ""


def _end(term: Term | None) -> str:
    return _exact_decimal(term) or str(term)


def _quantity(question: Term | None) -> str:
    if not isinstance(question, Call):
        return ""
    if SIGNATURES[question.name].is_reading:
        return question.name.removesuffix("_on") if sort_of(question) == "truth" else ""
    at = question.args[1] if question.name == "growth" else question.option("at")
    return NAMES.get(question.name) or (question.name if at is None else f"{question.name}({at})")


def headline(result: Result) -> str:
    """The answer in a few words."""
    question, name = result.question, _quantity(result.question)
    if result.status == "bounded":
        return f"{name} between {_end(result.lower_term)} and {_end(result.upper_term)}".strip()
    if result.status != "exact":
        return result.status
    if isinstance(question, Call) and SIGNATURES[question.name].result == "truth":
        return f"{name} exactly when {result.value_term}"
    return f"{name}{' ' if name in NAMES.values() else ' = '}{result.value_term}".removeprefix(" = ")


def decimals(result: Result) -> str:
    if result.status != "bounded":
        return approximation(result.value_term)
    terms = (result.lower_term, result.upper_term)
    ends = ["" if _exact_decimal(term) else approximation(term) for term in terms]
    shown = dict.fromkeys(end or _end(term) for end, term in zip(ends, terms, strict=True))
    return " to ".join(shown) if any(ends) else ""


def _without_data(term: Term) -> Term:
    """An array or a graph from Python is a long word that tells a reader nothing."""
    if isinstance(term, Call) and term.name == "on_vectors" and isinstance(family := term.args[0], Family):
        point = (family.names[0], app("^", *term.args[1:]))  # as it is typed
        return replace(family, variables=(point, *family.variables[1:]))
    is_data = isinstance(term, Call) and term.name == "packed"
    return Call("packed", (Text("..."),)) if is_data else term.map(_without_data)


def _without_conventions(term: Term) -> Term:
    from ..reading.targets import implied_options

    if isinstance(term, Call) and SIGNATURES[term.name].arguments[:1] == (FUNCTION,):
        return term  # its functions keep their variables
    term = term.map(_without_conventions)
    if isinstance(term, Binder) and term.kind == "->" and term.names[0] in _STANDARD_ARGUMENTS:
        return term.body
    if not isinstance(term, Call):
        return term
    signature = SIGNATURES[term.name]
    implied = {"at": signature.variable} | {
        each.name: each.name for each in signature.options if each.implicit
    }
    term = term.with_options(**dict.fromkeys(implied_options(term)))
    return term.with_options(**{key: None for key, name in implied.items() if term.option(key) == Var(name)})


def as_typed(term: Term) -> Term:
    """The term less what reading always adds, such as `at=eps`."""
    return _without_conventions(_without_data(term))


def _as_closed(result: Result, question: Term) -> Term:
    """A statement with the range that the reader gave each free variable."""
    if not question.free or sort_of(question) != "truth" or result.status in ("exact", "bounded"):
        return question
    from ..reading.conventions import closure

    return closure(question)


def closed_statements(result: Result) -> list[Term]:
    """What a value with variables asserts, with the range of each."""
    if result.question is None or not result.question.free or result.status not in ("exact", "bounded"):
        return []
    return [as_typed(step.claim) for step in result.steps if not step.routine]


def _less_headline(result: Result, question: Term) -> Term:
    if isinstance(question, Call) and question.name in NAMES and result.status in ("exact", "bounded"):
        return question.args[0]
    return question


def reading(result: Result) -> str:
    """How the input was read, less what the headline says."""
    from .calculus import AsTyped

    if result.question is None:
        return ""
    term = _less_headline(result, as_typed(_as_closed(result, result.question)))
    return described(term) if isinstance(term, Family) else AsTyped().show(term)


class _WithDots(Printer):
    def function(self, name: str, args: Sequence[Term]) -> Printed:
        if name == "cdot":
            return "·".join(self.show(arg, Level.POWER) for arg in args), Level.PRODUCT
        return super().function(name, args)


def echo(result: Result) -> str:
    """The reading in the user's own notation, if that is LaTeX or has vectors."""
    is_typeset = is_latex(result.query)
    if result.question is None or not (is_typeset or result.as_written):
        return ""
    from .latex import latex

    shown = _less_headline(result, as_typed(result.as_written or _as_closed(result, result.question)))
    return f"${latex(shown)}$" if is_typeset else _WithDots().show(shown)


def remarks(result: Result) -> list[str]:
    """What follows the explanation: why there is no answer, or none that is better."""
    unsaid = result.reason and all(
        line.text != gathered_in(result.reason, result.vectors) for line in result.explanation
    )
    return [*([result.reason] if unsaid and result.reason else []), *result.notes]


@dataclass(frozen=True)
class Statement:
    """What a result asserts, with letters for its classes and losses. An open question asserts nothing."""

    definitions: dict[str, Term]
    assertions: list[Term]
    setting: tuple[tuple[str, Term], ...] = ()  # the options that all its losses share


def statement(result: Result, as_asked: bool = False, names: Names = ()) -> Statement:
    """`as_asked` suits a display that says "refuted" or "undefined" beside it. `names` are the user's own."""
    claims = [step.claim for step in result.steps if not step.routine]
    if not claims or (as_asked and result.status not in ("exact", "bounded")):
        claims = [] if result.question is None else [_as_closed(result, result.question)]
    said = _lettered([*map(_without_data, claims)], result.question, names)
    queries = (node for claim in said.assertions for node in subterms(claim) if _is_about_a_loss(node))
    settings = {tuple(pair for pair in query.options if pair[0] in CLAUSES) for query in queries}
    if len(settings) != 1:
        return said
    return Statement(said.definitions, list(map(_without_setting, said.assertions)), settings.pop())


def _is_about_a_loss(term: Term) -> TypeGuard[Call]:
    return isinstance(term, Call) and any("loss" in each.kind for each in SIGNATURES[term.name].arguments[:1])


def _without_setting(term: Term) -> Term:
    if _is_about_a_loss(term):
        return term.with_options(**dict.fromkeys(CLAUSES))
    return term.map(_without_setting)


def _lettered(claims: list[Term], question: Term | None, names: Names) -> Statement:
    nodes = [node for claim in claims for node in subterms(claim)]
    taken = {name for node in nodes for name in (node.names if isinstance(node, Scope) else node.free)}
    parameters = question.free if question else frozenset()
    letters: dict[Term, str] = {}

    own_classes: dict[Term, str] = {
        meaning: name for name, meaning in names if isinstance(meaning, Family) and not meaning.free
    }

    def abbreviated(term: Term) -> Term:
        if term in own_classes:
            return Var(letters.setdefault(term, fresh(own_classes[term], taken)))
        if not isinstance(term, Call) or SIGNATURES[term.name].result == "class":
            return term.map(abbreviated)
        children = list(term.children)
        for position, parameter in enumerate(SIGNATURES[term.name].arguments[: len(term.args)]):
            given = children[position]
            is_long = isinstance(given, Family | Binder) or is_op(given, "list")
            if parameter.kind in _LETTERS and is_long and given.free <= parameters:
                spellings = (given, given.body) if isinstance(given, Binder) else (given,)
                own = (name for name, meaning in names if meaning in spellings)
                letter = fresh(next(own, _LETTERS[parameter.kind]), {*taken, *letters.values()})
                children[position] = Var(letters.setdefault(given, letter))
        return term.rebuilt(map(abbreviated, children))

    assertions = [abbreviated(claim) for claim in claims]
    return Statement({letter: meaning for meaning, letter in letters.items()}, assertions)
