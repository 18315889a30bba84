"""What is known of the sums, products and extremes in a statement."""

import contextlib
import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence

from flint import fmpq

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial, whole
from workbench.checker.definedness import defined
from workbench.checker.equivalence import normal_key, same
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import INTEGERS, ONE, TRUE, ZERO, App, Term, Var, app, is_op, subterms, term_of

from ..instances import Given, Instantiation, function_of
from ..reals.zeros import linear_in
from .averages import Average, Weights
from .loops import KINDS, Loop, in_sight, is_aggregate, loop_of
from .majorants import Majorants
from .problems import Fact, Problem, Supply, is_plain

_MOST_LOOPS = 14


def _everywhere(loop: Loop, body: Term) -> Term:
    return loop._replace(kind="forall", body=body).term


def _count(problem: Problem, loop: Loop) -> Term:
    return loop.length if problem.follows(app(">=", loop.length, 0)) else app("max", 0, loop.length)


def _same_sum(problem: Problem, loop: Loop, body: Term) -> Fact:
    """With a summand that is equal throughout the range."""
    other = loop._replace(body=body)
    return problem.cite("sums_differ_at_one_index", g=other.function, j=loop.first - 1, d=0, **loop.values)


def _average(problem: Problem, sums: Sequence[Loop], loops: Sequence[Loop]) -> Average:
    """Of the sums over one range. Each term of a loop over that range is bounded by the loop, if any."""
    naming, model = problem.naming, sums[0]
    index = naming.new(model.name)
    inside = model.covers(index)
    cases = (
        case
        for c in problem.sequent.conditions
        for case in problem.cases(c, [index], inside, more=[(index.name, INTEGERS)])
    )
    support = [inside, *(body for _, body in cases if is_plain(body))]
    integrands = {naming.plain(loop.term): naming.plain(loop.at(index)) for loop in sums}
    count = _count(problem, model)

    def cite(context: Sequent, weights: Weights, relation: int) -> Step:
        used = [loop for total in weights for loop in sums if naming.plain(loop.term) == total]
        factors = [naming.concrete(factor) for total, factor in weights.items() if total != ONE]
        values: dict[str, Given] = {
            "a": model.first,
            "b": model.last,
            "f": [loop.function for loop in used],
            "c": factors,
        }
        constant = naming.concrete(weights.get(ONE, ZERO))
        theorem = Instantiation(
            "termwise", context, count=count, k=len(used), c0=constant, relation=relation, **values
        )
        return theorem.shown_by(problem.deduction.show)

    def average(*bounds: Term) -> Average:
        is_occupied = TRUE if problem.follows(app(">=", model.length, 1)) else app(">=", model.length, 1)
        known = [naming.plain(each) for each in (*support, *bounds)]
        return Average(
            problem,
            integrands,
            count,
            ((index.name, INTEGERS),),
            known,
            is_occupied,
            cite,
            "add up",
        )

    plain = average()
    bounds = [app("<=", f, total) for total, f in integrands.items() if plain.seems_true(app(">=", f, 0))]
    for loop in loops:
        if loop.kind in ("max", "min") and (loop.first, loop.last) == (model.first, model.last):
            bounds.append(app("<=" if loop.kind == "max" else ">=", loop.at(index), loop.term))
    return average(*bounds) if bounds else plain


def _at_one_index(problem: Problem, loop: Loop) -> Iterator[Fact]:
    """A summand with a test such as `i == j` differs from a simpler one at one index."""
    for choice in (node for node in subterms(loop.body) if is_op(node, "if")):
        test, *branches = choice.children
        if same(test, loop.covers(Var(loop.name))):  # it can fail only outside the range
            yield _same_sum(problem, loop, replaced(loop.body, choice, branches[0]))
            return
        line = linear_in(test.children[0] - test.children[1], loop.name) if is_op(test, "==", "!=") else None
        if line and (body := replaced(loop.body, choice, branches[is_op(test, "==")])) != loop.body:
            with contextlib.suppress(Rejected):
                body = ZERO if cancelled(body) == ZERO else body
            index, other = line[1], loop._replace(body=body)
            gap = replaced(loop.body, choice, branches[is_op(test, "!=")]) - body
            gap = loop._replace(body=gap).at(index)
            gap = gap if problem.follows(loop.covers(index)) else app("if", loop.covers(index), gap, 0)
            yield problem.cite("sums_differ_at_one_index", g=other.function, j=index, d=gap, **loop.values)
            return


def _separated(inner: Loop, outer: str) -> Term:
    """An inner sum as multiples of sums that do not depend on the outer index."""
    ring, parts = Ring(inner.body), []
    top, bottom = ring.fraction(inner.body)
    require(inner.name not in ring.term(bottom).free, "the index stands below the line")
    for coefficient, powers in ring.monomials(top):
        own = {atom: n for atom, n in powers.items() if inner.name in atom.free}
        total = inner._replace(body=monomial(fmpq(1), own)).term if own else app("max", 0, inner.length)
        require(outer not in total.free, "the indices cannot be separated")
        parts.append(
            monomial(coefficient, {atom: n for atom, n in powers.items() if atom not in own}) * total
        )
    return folded_app("/", app("+", *parts), ring.term(bottom))


def _of_double_sum(problem: Problem, loop: Loop) -> Iterator[Fact]:
    for inner in filter(None, map(loop_of, in_sight([loop.body]))):
        if inner.kind == "sum" and loop.name in inner.body.free and inner.name != loop.name:
            with contextlib.suppress(Rejected):
                plain = _separated(inner, loop.name)
                plain = replaced(plain, app("max", 0, inner.length), _count(problem, inner))
                yield _same_sum(problem, loop, replaced(loop.body, inner.term, plain))
                return


def _of_recurrence(problem: Problem, assumed: Term) -> Iterator[Fact]:
    """Where each term is given by the one before, the steps of a sequence and of its square telescope."""
    loop = loop_of(assumed)
    for equation in conjuncts(loop.body) if loop and loop.kind == "forall" else ():
        match equation:
            case App("==", (App("entry", (sequence, index)), following)) if loop:
                before = app("entry", sequence, cancelled(index - 1))
                for power in (1, 2) if before in subterms(following) else ():
                    later, earlier = (folded_app("^", each, term_of(power)) for each in (following, before))
                    f, g = (function_of(loop.name, each) for each in (later - earlier, earlier))
                    in_order = app("<=", loop.first, loop.last + 1)
                    yield problem.cite(
                        "telescoping", in_order, m=1, w=[1], f=[f], g=g, a=loop.first, b=loop.last, relation=0
                    )


def _short(problem: Problem, loop: Loop) -> Iterator[Fact]:
    """A loop whose length is known to be small is written out."""
    kind = KINDS.index(loop.kind)
    if kind < 2 and problem.follows(app("<=", loop.length, 0)):
        yield problem.cite("no_terms", kind=kind, **loop.values)
    elif any(problem.follows(app("==", loop.length, size)) for size in (1, 2, 3)[kind > 1 :]):
        yield problem.cite("last_of_the_terms", kind=kind, m=cancelled(loop.last - 1), **loop.values)


def _related(problem: Problem, loop: Loop, other: Loop) -> Iterator[Fact]:
    """Two loops with the same terms, of which the second is a first or a last part of the first."""
    if loop.kind != other.kind or not same(loop.term, other._replace(first=loop.first, last=loop.last).term):
        return
    kind, lag = KINDS.index(loop.kind), whole(cancelled(loop.last - other.last))
    if loop.first == other.first and lag == 0:
        if str(loop.last) > str(other.last):
            yield problem.cite("same_terms", kind=kind, m=other.last, **loop.values)
    elif loop.first == other.first and lag == 1:
        reached = app("<=", loop.first, loop.last if kind < 2 else other.last)
        guard = TRUE if problem.follows(reached) else reached
        yield problem.cite("last_of_the_terms", guard, kind=kind, m=other.last, **loop.values)
    elif kind == 0 and (loop.first == other.first or loop.last == other.last):
        cut = other.last if loop.first == other.first else cancelled(other.first - 1)
        after = cancelled(cut + 1) if loop.first == other.first else other.first
        if problem.follows(all_of([app("<=", loop.first, after), app("<=", cut, loop.last)])):
            yield problem.cite("sum_splits", m=cut, c=after, **loop.values)


def _lengthened(problem: Problem, loop: Loop, others: Iterable[Loop]) -> Iterator[Fact]:
    """A sum whose next term would be 0 is compared with those that have one term more."""
    for other in others:
        is_next = (loop.kind, loop.first) == ("sum", other.first) and whole(
            cancelled(other.last - loop.last)
        ) == 1
        if is_next and cancelled(loop.at(other.last)) == ZERO and problem.follows(other.covers(other.last)):
            yield problem.cite(
                "last_of_the_terms", kind=0, m=loop.last, **loop._replace(last=other.last).values
            )
            return


def _of_product(problem: Problem, loop: Loop) -> Iterator[Fact]:
    """Logarithms are no help in an induction, where the same product stands with two lengths."""
    others = filter(None, map(loop_of, in_sight((problem.sequent.body, *problem.conditions))))
    is_related = any(
        each.last != loop.last and same(each._replace(last=loop.last).term, loop.term) for each in others
    )

    def always(body: Term) -> bool:
        return problem.deduction.can_show(problem.sequent.under(_everywhere(loop, body)))

    if not is_related and always(app(">", loop.body, 0)):
        yield problem.cite("product_as_sum", **loop.values)
    elif always(app(">=", loop.body, 0)):
        yield problem.cite("product_is_not_negative", **loop.values)
        if always(app("<=", loop.body, 1)):
            for index in (cancelled(loop.first - 1), *problem.indices([problem.sequent.body])):
                yield problem.cite("factor_above_product", j=index, **loop.values)


def _laws(problem: Problem) -> tuple[list[Loop], list[Fact]]:
    """A law may bring in further loops, which have laws of their own."""
    loops: dict[Hashable, Loop] = {}
    waiting = [problem.sequent.body, *problem.conditions]
    assumed = problem.sequent.conditions if any(map(is_aggregate, in_sight(waiting[:1]))) else ()
    laws = [fact for condition in assumed for fact in _of_recurrence(problem, condition)]
    waiting += (fact.body for fact in laws)
    for term in in_sight(waiting):  # the list grows as it is read
        if (loop := loop_of(term)) and normal_key(term) not in loops and len(loops) < _MOST_LOOPS:
            found = [*_short(problem, loop)]
            found += _at_one_index(problem, loop) if loop.kind == "sum" and not found else ()
            found += _of_double_sum(problem, loop) if loop.kind == "sum" and not found else ()
            found += _of_product(problem, loop) if loop.kind == "prod" and not found else ()
            for other in loops.values():
                found += (*_related(problem, loop, other), *_related(problem, other, loop))
            found += _lengthened(problem, loop, loops.values()) if not found else ()
            loops[normal_key(term)] = loop
            laws += found
            waiting += (fact.body for fact in found)
            waiting += (inner for inner in in_sight([loop.body]) if loop.name not in inner.free)
    return list(loops.values()), laws


def _term_bounds(
    problem: Problem, loops: Sequence[Loop], averages: Sequence[Average], seen: Sequence[Term]
) -> Iterator[Fact]:
    """A term in sight is at most a maximum, and at most a sum of terms that are not negative."""
    for loop, index in itertools.product(loops, problem.indices(seen)):
        if problem.follows(loop.covers(index)):
            total = problem.naming.plain(loop.term)
            if loop.kind in ("max", "min"):
                yield problem.cite(
                    "extreme_bounds_terms", kind=KINDS.index(loop.kind), j=index, **loop.values
                )
            elif any(
                total in a.integrands and a.seems_true(app(">=", a.integrands[total], 0)) for a in averages
            ):
                yield problem.cite("term_below_sum", j=index, **loop.values)


def _with_monomials(problem: Problem, sums: list[Loop], average: Average) -> list[Loop]:
    """The sum of (u + v)^2 is known through that of u*v."""
    index, model, more = Var(average.point[0][0]), sums[0], list[Loop]()
    for f in average.integrands.values():
        with contextlib.suppress(Rejected):
            if (
                (defined(f) == TRUE or problem.follows(defined(f)))
                and len(parts := average.monomials(f)) > 1
                and any(len(part.free) > 1 for part in parts)
            ):
                found = (problem.naming.concrete(part) for part in parts if part != ONE)
                more += (model._replace(name=index.name, body=part) for part in found if _is_polynomial(part))
    known = {problem.naming.plain(loop.term): loop for loop in (*more, *sums)}
    forms = {cancelled(loop.at(index)): loop for loop in known.values() if loop not in sums}
    return [
        *sums,
        *(loop for form, loop in forms.items() if all(cancelled(s.at(index)) != form for s in sums)),
    ]


def _is_polynomial(term: Term) -> bool:
    return (
        is_op(term, "entry")
        or not term.children
        or (is_op(term, "*", "^") and all(map(_is_polynomial, term.children)))
    )


def supply(problem: Problem) -> Supply:
    loops, laws = _laws(problem)
    ranges: dict[tuple[Term, Term], list[Loop]] = {}
    for loop in loops:
        if loop.kind == "sum" and not problem.follows(app("<=", loop.length, 0)):
            ranges.setdefault((loop.first, loop.last), []).append(loop)
    averages = []
    for sums in ranges.values():
        average = _average(problem, sums, loops)
        longer = _with_monomials(problem, sums, average)
        averages.append(average if longer == sums else _average(problem, longer, loops))
    laws += (fact for average in averages for fact in (*average.identities(), *average.ranges(2)))
    seen = (problem.sequent.body, *problem.conditions, *(law.body for law in laws))
    laws += _term_bounds(problem, [loop for loop in loops if loop.kind in ("max", "min")], averages, seen)
    bounds = _term_bounds(problem, [loop for loop in loops if loop.kind == "sum"], averages, seen)
    empty = (
        problem.cite("no_terms", app("<", loop.last, loop.first), kind=KINDS.index(loop.kind), **loop.values)
        for loop in loops
        if loop.kind in ("sum", "prod")
    )
    signs = (fact for average in averages for fact in average.signs())
    return Supply(
        laws,
        itertools.chain(
            signs, bounds, empty, *(Majorants(average, laws).candidates() for average in averages)
        ),
    )
