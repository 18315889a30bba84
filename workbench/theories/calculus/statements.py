"""Statements that hold series, integrals, limits, optima or expectations."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from flint import arb

from workbench import clock
from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded
from workbench.checker.operators import MIRRORED
from workbench.checker.rewriting import rewritten
from workbench.checker.rules.logic import replaced_in
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    FALSE,
    OO,
    TRUE,
    App,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import body_of, linked
from workbench.prover.citing import Citation, Given, function, weakened
from workbench.prover.goals import Findings, Goal, pause, to_the_end

from .answers import Unsettled, evaluated, without_value
from .cases import Split, holds, number, typical
from .compounds import Resolution
from .gamma import is_classical, lowered
from .integrals import Integrand
from .limits import limit
from .methods import applies, kind_of
from .nesting import occurrences, values_of
from .pieces import Piece
from .plans import by, cited, opened, planned, shown, thoroughly

_SOON, _LONGEST_SUM = 20, 20_000
_SECONDS_FOR_INDUCTION, _MOST_TURNS = 2.0, 2000


def _no_value(goal: Goal, suspect: Sequent) -> Step | None:

    sequent = Sequent.of(goal.term)
    context = Sequent(sequent.variables, sequent.conditions)
    for query, known in occurrences(sequent.body, context):
        with contextlib.suppress(Rejected):
            if known == context and (lack := without_value(context, query, suspect)):
                return derive("undefined_query", goal.undefined(), lack, query=query)
    return None


def by_opposites(goal: Goal) -> Findings:
    """Two queries whose values are `oo` and `-oo` have no sum."""
    sums = (node for node in subterms(goal.term) if is_op(node, "+") and not node.free)
    require(any(sum(map(applies, total.children)) > 1 for total in sums), "no two queries are added")
    found = Resolution(Sequent(), goal.term)
    if defined(found.term) == FALSE or FALSE in defined(found.term).children:
        yield found.lack(goal.undefined()).explained("it holds oo - oo")


def by_values(goal: Goal) -> Findings:
    """Put in the place of each query with variables its value under the statement's conditions."""
    found = [(query, known) for query, known in occurrences(goal.term, Sequent()) if query.free]
    require(found, "no query of calculus has a variable")

    facts = {}
    try:
        with clock.attempt(clock.remaining() / 3):
            facts = values_of(iter(found))
    except Unsettled as failure:
        yield _no_value(goal, failure.context) or str(failure)
    if facts:
        # With no turn given away, since other methods would seek the values again without the conditions.
        step = to_the_end(goal.decide(simpler := rewritten(goal.term, facts)))
        if step:
            claim = goal.equals(TRUE if step.claim == simpler else FALSE)
            yield derive("substitution", claim, *facts.values(), step, facts=list(facts))


def flattened(statement: Term) -> tuple[Sequent, Callable[[Step], Step]]:
    """The statement under one quantifier, and the way back from a proof of that."""
    if kind_of(statement) == "forall" and isinstance(statement, Binder):
        if (kind_of(statement.body) == "forall" or is_op(statement.body, "implies")) and (
            inner := parts_of(statement)
        ):
            sequent, back = flattened(inner[0])
            return sequent, lambda step: derive("parts", statement, back(step).as_routine()).explained(
                step.why
            )
        return Sequent.of(statement), lambda step: step
    return Sequent((), (), statement), lambda step: step


def compared(sequent: Sequent) -> Iterator[tuple[Sequent, Term, int, Term]]:
    """The context, each side of an inequality, 1 if that is the larger and -1 if not, and the other side."""
    if isinstance(body := sequent.body, App) and body.op in ("<", "<=", ">=", ">"):
        for op, (side, other) in ((body.op, body.args), (MIRRORED[body.op], body.args[::-1])):
            if not has_query(other):
                yield Sequent(sequent.variables, sequent.conditions), side, 1 if op[0] == ">" else -1, other


def through(context: Sequent, body: Term, bound: Step) -> Step:
    """An inequality, from a bound on one of its sides that is at least as good."""

    known = body_of(bound)
    is_first = same(body.children[0], known.children[0])
    op = str(getattr(body, "op", ""))
    link = app(op if is_first else MIRRORED[op], known.children[1], body.children[is_first])
    links = [bound.as_routine(), thoroughly(context.under(link)).as_routine()]
    return linked(context, body, shown, *links[:: 1 if is_first else -1]).explained(bound.why)


def by_gamma(goal: Goal) -> Findings:
    """Write gamma out where it has a classical value, and by its lowest argument elsewhere."""
    atoms = [node for node in dict.fromkeys(subterms(goal.term)) if is_op(node, "gamma")]
    require(atoms and not has_query(goal.term), "there is no gamma")

    sequent, back = flattened(goal.term)
    context, body, laws = Sequent(sequent.variables, sequent.conditions), sequent.body, []
    for atom in atoms:
        with contextlib.suppress(Rejected, Split):
            gap = max(whole(cancelled(atom.children[0] - other.children[0])) or 0 for other in atoms)
            require(gap or is_classical(atom, context), "it is the lowest")
            laws.append(
                planned(context, atom).proof() if is_classical(atom, context) else lowered(context, atom, gap)
            )
            body = replaced_in(body, *body_of(laws[-1]).children)
    require(laws, "no law of gamma applies")
    step = to_the_end(goal.decide(simpler := context.under(body)))
    if step and (step.claim == simpler or not context.variables):
        claim = sequent.statement if step.claim == simpler else goal.equals(FALSE)
        proof = by("rewriting", claim, *laws, step, equations=[body_of(law).children for law in laws])
        yield back(proof.explained("by gamma(x + 1) = x*gamma(x), and the values at 1 and 1/2"))


def _bounds(context: Sequent, query: Call, way: int, other: Term) -> Iterator[Callable[[], Step]]:
    """Compare with the bound's own rate of change in an end, or a series with its integral."""

    f, *ends = query.args
    name, formula = opened(f, context)

    def by_slope(end: Var, sign: int) -> Step:
        change = substitute(sign * other, {end.name: Var(name)})
        values: dict[str, Given] = {"f": f, "way": way}
        if query.name == "series":
            v = limit(context, name, change, OO, -1)
            values |= {"G": function(name, change), "m": end, "v": v, "w": v + other, "finite": True}
            return cited(context, "telescoping_series", values).explained(
                f"compare each term with the fall of {other}"
            )
        h = function(name, derivative(change, name))
        values |= {
            "g": f,
            "h": h,
            "a": ends[0],
            "b": ends[1],
            "v": planned(context, query.rebuilt((h, *ends))).value,
        }
        return cited(context, "integral_comparison", values).explained(
            f"compare the integrand with the slope of {other}"
        )

    def by_integral() -> Step:
        integrand = Integrand(context, name, Piece(ends[0], OO, formula))
        found = integrand.antiderivative(False)
        values = {
            "F": function(name, found),
            "d": function(name, derivative(formula, name)),
            "v": integrand.limit(found, -1),
        }
        test = Citation("integral_test", context, f=f, m=ends[0], **values)

        step = test.step(claim=test.instance.parts[way < 0], prover=shown)
        return step.explained(f"the terms fall, so compare them with their integral, {found}")

    for end, sign in zip(ends, (-1, 1), strict=False):
        if isinstance(end, Var) and end.name in other.free - f.free:
            yield functools.partial(by_slope, end, sign)
    if query.name == "series":
        yield by_integral


def by_comparison(goal: Goal) -> Findings:
    sequent, back = flattened(goal.term)
    for context, query, way, other in compared(sequent):
        if isinstance(query, Call) and query.name in ("integral", "series") and query.free:
            for bound in _bounds(context, query, way, other):
                step = None
                with contextlib.suppress(Rejected, Split), clock.attempt(clock.remaining() / 4):
                    step = back(through(context, sequent.body, bound()))
                yield step


def by_first_failure(goal: Goal) -> Findings:
    """Follow partial sums in floats, far beyond where exact arithmetic would look."""
    import numpy as np

    from workbench.prover.reals.arrays import on_arrays

    sequent = Sequent.of(goal.term)
    require(len(sequent.names) == 1 and is_op(sequent.variables[0][1], "N", "Z"), "there is no one count")
    name, body, counts = sequent.names[0], sequent.body, np.arange(_LONGEST_SUM, dtype=float)
    for _, total, way, other in compared(sequent):
        match total:
            case Binder("sum", ((index, App("range", (Num(start), Var()))),), (), term) if term.free == {
                index
            }:
                terms = np.where(counts >= int(start), on_arrays(term, {index: counts}), 0)
                with np.errstate(all="ignore"):  # both sides may overflow
                    gap = way * (on_arrays(other, {name: counts}) - np.cumsum(terms))
                failing = np.flatnonzero(
                    (gap > 1e-11) & on_arrays(all_of(sequent.conditions), {name: counts})
                )
                if start >= 0 and len(failing) and failing[0] > _SOON:
                    point = {name: term_of(int(failing[0]))}
                    fails = derive("evaluation", negation(substitute(body, point)))
                    step = by("example", negation(goal.term), fails, values=list(point.values()))
                    yield step.explained(f"it first fails at {name} = {point[name]}", counterexample=point)


def by_whole_series(goal: Goal) -> Findings:
    """Bound every partial sum by the series or, if the other side grows with it, their gap by a series."""
    sequent, back = flattened(goal.term)
    for context, total, way, other in compared(sequent):
        match total:
            case Binder("sum", ((name, App("range", (start, last))),), (), term) if last.free:
                require(
                    last.free.isdisjoint((term.free - {name}) | start.free), "the terms vary with the end"
                )
                values: dict[str, Given] = {"f": function(name, term), "start": start, "n": last, "way": way}
                if last.free.isdisjoint(other.free):
                    known = _series_bound(goal, context, Call("series", (function(name, term), start)), way)
                    step = cited(
                        context, "partial_sum_below_series", values | {"v": body_of(known).children[1]}, known
                    )
                    why = f"the terms have one sign, and {body_of(known)}"
                else:
                    require(
                        isinstance(last, Var) and other.free == last.free and term.free == {name},
                        "no constant",
                    )
                    bound = function(str(last), other)
                    gaps = function(name, term - applied(bound, Var(name)) + applied(bound, Var(name) - 1))
                    sample, count = typical(context), arb(2 * _SOON)
                    is_adverse = number(way * applied(gaps, Var(name)), sample, **{name: count}) < 0
                    require(is_adverse and _always(context, app(">=", last, start)), "induction does better")
                    yield from pause(_SECONDS_FOR_INDUCTION, _MOST_TURNS)
                    known = _series_bound(goal, context, Call("series", (gaps, folded(start + 1))), way)
                    v = body_of(known).children[1]
                    gap = substitute(term, {name: start}) - applied(bound, start) + v
                    step = cited(
                        context,
                        "partial_sum_beside_bound",
                        values | {"B": bound, "g": gaps, "v": v, "gap": gap},
                        known,
                    )
                    why = (
                        "the gap between the sides is monotone, and its limit is a series with the right sign"
                    )
                yield back(through(context, sequent.body, step.explained(why)))


def _always(context: Sequent, condition: Term) -> bool:
    with contextlib.suppress(Split):
        return holds(context, condition)
    return False


def _series_bound(goal: Goal, context: Sequent, series: Call, way: int) -> Step:
    if series.free:
        known = evaluated(context, series)
    else:
        for _ in (total := goal.about(series)).pursue():
            continue
        require(len(total.facts) == 2 or total.value, "nothing is known of the series")
        known = weakened(total.facts[-(way < 0)], context)
    claim = context.under(app(">=" if way > 0 else "<=", series, body_of(known).children[1]))
    return by("chain", claim, known, links=[body_of(known)])
