"""A plan is the value of a query throughout a context, with a way to prove it.

Plans are found by numerical and symbolic guesses, and proved only when an answer needs them. A hypothesis
that gives another query a value is shown by that query's plan.
"""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field

from workbench import clock
from workbench.checker.definedness import truly
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import folded
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, conjuncts, memberships
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    App,
    Binder,
    Call,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    subterms,
)
from workbench.prover.assembly import body_of, linked, specialised, without_assumptions
from workbench.prover.calculus import by_calculus
from workbench.prover.citing import Citation, Given
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.comparisons import Comparisons
from workbench.prover.curves.unimodality import is_irrational
from workbench.prover.integers.counts import is_counted, is_discrete
from workbench.prover.proving import Effort, decide

from .cases import Split, borders_of, number, samples, without_units
from .methods import kind_of

_DEEPEST = 24
_PLANNERS = {
    "limit": ".limits:of_limit",
    "derivative": ".limits:of_derivative",
    "integral": ".integrals:of_integral",
    "series": ".series:of_series",
    "infinite_product": ".series:of_infinite_product",
    **dict.fromkeys(("inf", "sup"), ".optima:of_optimum"),
    "minimum_point": ".optima:of_minimum_point",
    **dict.fromkeys(("convex_on", "concave_on"), ".convexity:of_convexity"),
    "binomial_mean": "..probability.binomials:of_binomial_mean",
}
plainly = Comparisons(decide)
thoroughly = Comparisons(lambda statement: decide(statement, Effort.THOROUGH))


@dataclass(frozen=True)
class Plan:
    """`proof` concludes, throughout the context, that the query equals the value."""

    value: Term
    why: str
    proof: Callable[[], Step]


class NoValue(Rejected):
    """The query has none. `proof` concludes that, if the context has no variables."""

    def __init__(self, query: Term, why: str, proof: Callable[[], Step]) -> None:
        super().__init__(why)
        self.query, self.why, self.proof = query, why, proof


def opened(function: Term, context: Sequent) -> tuple[str, Term]:
    """A name for the function's variable that the context does not use, and the formula in it."""
    if not isinstance(function, Binder) or has_query(function):
        raise Undecided("a query inside a function is not supported")
    name = fresh(function.names[0], context.names)
    return name, without_units(folded(applied(function, Var(name))))


@dataclass
class _Descent:
    """The search under one outermost query. A failure for lack of depth holds for that search alone."""

    room: int = _DEEPEST
    cuts: int = 0  # how often a plan was refused for lack of room
    cramped: dict[tuple[Sequent, Term], int] = field(default_factory=dict)  # the room that each failure had


class _OutOfDepth(Undecided):
    """It is raised through the cache, which then keeps nothing."""


_descent = ContextVar[_Descent | None]("descent", default=None)


@functools.lru_cache(maxsize=1 << 12)
def _outcome(context: Sequent, query: Term) -> Plan | Rejected | Split:
    is_nested = kind_of(query) in ("inf", "sup") and any(map(has_query, query.children))
    path = ".nesting:of_optimum" if is_nested else _PLANNERS.get(kind_of(query), ".compounds:of_term")
    module, planner = path.split(":")
    descent = _descent.get() or _Descent()
    room, cuts = descent.room, descent.cuts
    # Trying again only with twice the room keeps a search that goes in circles short.
    if room <= 2 * descent.cramped.get((context, query), 0):
        descent.cuts += 1
        raise _OutOfDepth("no closed form was found")
    token, descent.room = _descent.set(descent), room - 1
    try:
        found: Plan = getattr(importlib.import_module(module, __package__), planner)(context, query)
        return found
    except (Rejected, Split) as failure:
        if isinstance(failure, Split) or (isinstance(failure, NoValue) and failure.query == query):
            return failure
        if descent.cuts > cuts and room < _DEEPEST:
            descent.cramped[context, query] = room
            raise _OutOfDepth(str(failure)) from None
        return Undecided(str(failure)) if isinstance(failure, NoValue) else failure
    finally:
        descent.room = room
        _descent.reset(token)


def planned(context: Sequent, query: Term) -> Plan:
    """It raises `Split` if cases are needed, `NoValue` if there is none, and `Rejected` if none is found."""
    clock.check()
    if isinstance(found := _outcome(context, query), Plan):
        return found
    raise found.with_traceback(None)


def first_of(query: Term, ways: Iterator[Callable[[], Plan]]) -> Plan:
    for way in ways:
        try:
            return way()
        except Rejected as failure:
            if isinstance(failure, NoValue) and failure.query == query:
                raise
    raise Undecided("no closed form was found")


def lack_of_value(context: Sequent, query: Term) -> NoValue | None:
    try:
        planned(context, query)
    except Rejected as failure:
        return failure if isinstance(failure, NoValue) else None
    return None


@functools.lru_cache(maxsize=1 << 12)
def shown(statement: Term) -> Step:
    """The step for a hypothesis. It raises `Rejected` if there is none."""
    sequent = Sequent.of(statement)
    context = Sequent(sequent.variables, sequent.conditions)
    match sequent.body:
        case App("==", (Call(name) as query, value)) if name != "derivative":
            return with_value(context, planned(context, query).proof(), value)
        case App("undefined", (query,)) if lack := lack_of_value(context, query):
            return lack.proof()
        case App("==", (Call("derivative"), _)) | Call("continuous"):
            return by_calculus(statement, shown) or plainly(statement)
    if not has_query(statement) and isinstance(statement, Binder) and is_discrete(statement):
        from workbench.prover.integers import lemmas, proofs, shifts

        with contextlib.suppress(Rejected):
            return shifts.by_shifting(statement, shown)
        if is_counted(statement) or (is_op(sequent.body, "==") and not first_choice(sequent.body)):
            return proofs.minor(statement, lemmas.library())
    if isinstance(statement, Binder) and any(map(is_irrational, subterms(all_of(sequent.conditions)))):
        with contextlib.suppress(Rejected):
            return _without_awkward_conditions(sequent, context)
    return plainly(statement)


def _without_awkward_conditions(sequent: Sequent, context: Sequent) -> Step:
    """The prover would show anew, for each trifle, that conditions with roots and logarithms have values."""
    given, parts = conjuncts(*sequent.conditions), conjuncts(sequent.body)
    facts = [part for part in parts if part not in (*given, *memberships(sequent.variables))]
    if facts and len(parts) == 1:
        wider = Sequent(
            context.variables, tuple(c for c in given if not any(map(is_irrational, subterms(c))))
        )
        points = samples(wider, sequent.body.free, *borders_of(sequent.body))
        require(all(number(truly(sequent.body), each) for each in points), "the conditions are needed")
        return specialised(shown(wider.under(sequent.body)), context, shown)
    return by("consequence", sequent.statement, facts=facts)


def with_value(context: Sequent, step: Step, value: Term) -> Step:
    """From a comparison of a query with a term, the same with an equal or a weaker one."""
    body = body_of(step) if context.variables else step.claim
    if not isinstance(body, App) or same(body.args[1], value):
        return step
    link = app(body.op, body.args[1], value)
    return linked(context, app(body.op, body.args[0], value), shown, step.as_routine(), link)


def cited(
    context: Sequent, name: str, values: Mapping[str, Given], *premises: Step, about: Term | None = None
) -> Step:
    """What a theorem concludes, or the part of that which starts with the term that it is `about`."""
    theorem = Citation(name, context, **values)
    parts = (part for part in theorem.instance.parts if about in Sequent.of(part).body.children[:1])
    step = theorem.step(*premises, claim=next(parts) if about else None, prover=shown)
    return without_assumptions(step, context, shown) if about else step


def by_theorem(context: Sequent, name: str, value: Term, why: str, /, **values: Given) -> Plan:
    return Plan(value, why, functools.cache(lambda: with_value(context, cited(context, name, values), value)))


def by(rule: str, claim: Term, /, *premises: Step, **data: object) -> Step:
    return checked(rule, claim, data, premises, shown)
