"""What can be proved of the sums in a statement."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import denied
from workbench.checker.steps import Step
from workbench.checker.terms import INTEGERS, ONE, ZERO, App, Binder, Term, Var, app, fresh, is_op
from workbench.checker.unknowns import summation

from ..assembly import specialised
from ..instances import CLOSED, Given, Instantiation, Prover, function_of
from .closed_forms import closed, indexed_anew
from .counts import has_sum
from .deduction import linearly
from .matching import Case, bridged, simple, unknowns
from .telescopes import Sum, Telescope, as_sauer, indefinite, recurrence, unlike_parts

_TAIL_STARTS = (2, 8, 32)


def _context(sequent: Sequent) -> Sequent:
    return replace(sequent, conditions=tuple(part for part in sequent.conditions if not has_sum(part)))


def _sums(*terms: Term) -> list[Term]:
    return [term for term in unknowns(*terms) if summation(term)]


def _summand(total: Sum) -> Term:
    return function_of(total.index, total.summand)


def _over_range(name: str, over: Sum, context: Sequent, prover: Prover, **values: Given) -> Step:
    """A theorem about sums. It would write a given range out, so there its end is a variable at first."""
    if over.first.free or over.last.free:
        return Instantiation(name, context, a=over.first, b=over.last, **values).shown_by(prover)
    wider, end = context.declaring("b", INTEGERS)
    theorem = Instantiation(name, wider.assuming(app("==", end, over.last)), a=over.first, b=end, **values)
    narrower = context if context.names else CLOSED
    return specialised(theorem.shown_by(prover), narrower, prover, **{end.name: over.last})


def _telescoped(telescope: Telescope, context: Sequent, prover: Prover, op: str = "==") -> Step:
    weights, totals = [weight for weight, _ in telescope.sums], [Sum.of(total) for _, total in telescope.sums]
    return _over_range(
        "telescoping",
        totals[0],
        context.assuming(totals[0].in_order, *telescope.needs),
        prover,
        m=len(totals),
        w=weights,
        f=list(map(_summand, totals)),
        g=function_of(telescope.index, telescope.partial),
        relation=("<=", "==", ">=").index(op) - 1,
    )


def _with_closed_summand(total: Sum, context: Sequent) -> Telescope | None:
    inside = replace(context, variables=(*context.variables, (total.index, INTEGERS)))
    inside = inside.assuming(app("in", Var(total.index), app("range", total.first, total.last)))
    plain = replace(total, summand=simple(closed(total.summand, inside)))
    found = indefinite(plain) or as_sauer(plain)
    return found and replace(found, sums=((found.sums[0][0], total.term),))


def evaluations(sequent: Sequent, prover: Prover) -> Iterator[Case]:
    """The value of each sum whose partial sums have a closed form."""
    context = _context(sequent)
    for term in _sums(sequent.body, *sequent.conditions):
        with contextlib.suppress(Rejected):
            if found := _with_closed_summand(indexed_anew(Sum.of(term), context), context):
                why = f"the terms of {term} are the differences of {found.partial}"
                weight = found.sums[0][0]
                yield Case.itself(
                    _telescoped(found, context, prover).explained(
                        why + f", over {weight}" * bool(weight.free)
                    )
                )


def separations(sequent: Sequent, prover: Prover, inductive_prover: Prover) -> Iterator[Case]:
    """Each sum of unlike terms as the total of its unlike_parts, and the closed form of each of those."""
    context = _context(sequent)
    for term in _sums(sequent.body):
        if parts := unlike_parts(total := indexed_anew(Sum.of(term), context)):
            forms = [closed(part.term, context) for part in parts]
            weighted = ((ONE, total.term), *((-ONE, part.term) for part in parts))
            yield Case.itself(_telescoped(Telescope(weighted, total.index, ZERO), context, prover))
            for part, form in zip(parts, forms, strict=True):
                equation = app("==", part.term, form)
                yield Case.itself(inductive_prover(context.concluding(equation).statement), f"`{equation}`")


def recurrences(sequent: Sequent, name: str, prover: Prover) -> Iterator[Case]:
    """For each sum whose terms depend on the variable, its relation to the next one."""
    context = _context(sequent)
    for term in _sums(sequent.body):
        with contextlib.suppress(Rejected):
            if found := recurrence(indexed_anew(Sum.of(term), context), name):
                (now, _), (then, _) = found.sums
                why = f"weighted by {now} at {name} and by {then} at {name} + 1, the terms telescope"
                yield Case.itself(_telescoped(found, context, prover).explained(f"{why} (Zeilberger)"))


def definitions(sequent: Sequent, given: tuple[Case, ...], prover: Prover) -> Iterator[Case]:
    """Each sum, as the one before it and its last term."""
    context = _context(sequent)
    own = _sums(sequent.body, *sequent.conditions, *(case.conclusion for case in given))
    for total in bridged(own):
        with contextlib.suppress(Rejected):
            over = Sum.of(total)
            values: dict[str, Given] = {"kind": 0, "f": _summand(over)}
            is_empty = app("<", over.last, over.first)
            if not linearly(context.concluding(denied(is_empty)).statement):
                yield Case.itself(_over_range("no_terms", over, context.assuming(is_empty), prover, **values))
            values["m"] = over.last - 1
            inside = context.assuming(denied(is_empty))
            yield Case.itself(_over_range("last_of_the_terms", over, inside, prover, **values))


def with_tails(sequent: Sequent) -> Iterator[Binder]:
    """`sum <= constant` with a multiple of the last term added, from some point on, to stand for the tail."""
    if not (is_op(sequent.body, "<", "<=", ">", ">=") and len(sequent.variables) == 1):
        return
    small, large = sequent.body.children[:: 1 if is_op(sequent.body, "<", "<=") else -1]
    if summation(small) and not large.free:
        total = Sum.of(small)
        for start, multiple in itertools.product(_TAIL_STARTS, (ONE, total.last, 2 * total.last)):
            tail = app("if", app(">=", total.last, start), multiple * total.at(total.last), 0)
            body = app("<" if is_op(sequent.body, "<", ">") else "<=", small + tail, large)
            yield Binder("forall", sequent.variables, sequent.conditions, body)


def term_by_term(sequent: Sequent, prover: Prover) -> Case:
    """A comparison of sums over one range, if it holds of each term with an equal share of the rest."""
    if not (isinstance(sequent.body, App) and sequent.body.op in ("==", "<=", ">=")):
        raise Rejected("this is no comparison")
    gap = simple(sequent.body.children[0] - sequent.body.children[1])
    totals = _sums(gap)
    require(totals and len({Sum.of(total).in_order for total in totals}) == 1, "the ranges differ")

    def with_sums(values: dict[Term, Term], term: Term = gap) -> Term:
        return values.get(term, ZERO) if term in totals else term.map(functools.partial(with_sums, values))

    rest = with_sums({})
    weights = [cancelled(with_sums({total: ONE}) - rest) for total in totals]
    over, index = Sum.of(totals[0]), fresh("k", sequent.names)
    count = over.last - over.first + 1
    share = cancelled(-rest / count)
    needs = (app(">=", count, 1),) if rest.free or share != ZERO else ()
    telescope = Telescope(tuple(zip(weights, totals, strict=True)), index, share * Var(index), needs)
    step = _telescoped(telescope, _context(sequent), prover, sequent.body.op)
    return Case.itself(step.explained("the comparison holds term by term"))
