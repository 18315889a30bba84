"""Compare a class that has a size with another: one of a fixed size, or one with wider domains."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from workbench import clock
from workbench.checker.errors import require
from workbench.checker.sequents import Block, Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import INTEGERS, OO, ZERO, Call, Term, Var, app, family, is_op
from workbench.prover.citing import weakened
from workbench.prover.goals import Goal
from workbench.reading.coordinate_names import coordinate

from .families import Bound, SizedClass, chosen, sums_in

_SECONDS_AT_A_SMALL_SIZE = 1.5
_SMALL_SIZES = (1, 2, 3)
_FARTHEST_INDEX = 64


def about(query: Call, subject: Term) -> Call:
    return replace(query, args=(subject, *query.args[1:]))


def embedded(
    query: Call, inner: SizedClass, outer: SizedClass, point: tuple[Term, ...], concept: tuple[Term, ...]
) -> Step:
    """The query is no greater of the inner class, whose members are these of the outer."""
    return inner.cited(
        about(query, inner.subject),
        "<=",
        about(query, outer.subject),
        "embedded_class",
        G=inner.subject,
        H=outer.subject,
        f=inner.of_point(point),
        w=inner.of_concept(concept),
        idle=False,
        n=query.args[1] if query.args[1:] else 0,
    )


def included(query: Call, inner: SizedClass, outer: SizedClass) -> Step:
    """`embedded`, where the two classes have the same variables."""
    return embedded(
        query, inner, outer, tuple(map(Var, inner.point.names)), tuple(map(Var, inner.concept.names))
    )


def _entries(sized: SizedClass, small: Block, name: str) -> dict[int, Term]:
    """The variables of a written-out class that stand for the terms of a sequence."""
    places = range(-_FARTHEST_INDEX, _FARTHEST_INDEX + 1)
    return {place: Var(each) for place in places if (each := coordinate(name, place)) in small.names}


def into_sequences(query: Call, small: SizedClass, sized: SizedClass, repeats: bool = False) -> Step:
    """Each list is continued by zeros, or by repeating its last term."""

    def continued(block: Block, written: Block) -> tuple[Term, ...]:
        terms: dict[str, Term] = {name: Var(name) for name in block.names if name in written.names}
        for name in (name for name in block.names if name in sized.vectors):
            entries = _entries(sized, written, name)
            terms[name] = chosen(sized.index, entries, [ZERO, *entries.values()][-1] if repeats else ZERO)
        return sized.member(block, terms)

    return embedded(
        query, small, sized, continued(sized.point, small.point), continued(sized.concept, small.concept)
    )


def out_of_sequences(query: Call, sized: SizedClass, small: SizedClass) -> Step:
    def read(written: Block) -> tuple[Term, ...]:
        entries = {
            each: app("entry", Var(name), place)
            for name in sized.vectors
            for place, each in _entries(sized, written, name).items()
        }
        return tuple(entries.get(Var(name), Var(name)) for name in written.names)

    return embedded(query, sized, small, read(small.point), read(small.concept))


def worked_on(goal: Goal, enough: Callable[[], bool]) -> None:
    end = clock.work() + _SECONDS_AT_A_SMALL_SIZE
    for _ in goal.pursue(lambda: enough() or clock.work() > end):
        pass


def known_end(part: Goal, op: str) -> tuple[Term, Step] | None:
    """The best bound of this kind on a goal."""
    bodies = ((Sequent.of(step.claim).body, step) for step in part.facts)
    return next(((body.children[1], step) for body, step in bodies if is_op(body, op, "==")), None)


def _copy_inside(query: Call, later: SizedClass, small: SizedClass, repeats: bool, known: Step) -> Step:
    links = into_sequences(query, small, later, repeats), weakened(known, later.context)
    step = later.chain(query, ">=", known.claim.children[1], *links)
    return step.explained(f"it holds a copy of the smaller class `{small.subject}`")


def _reaches(part: Goal, target: Term) -> bool:
    return (known := known_end(part, ">=")) is not None and known[0] == target


def by_padding(query: Call, sized: SizedClass, goal: Goal, target: Term) -> Iterator[Bound]:
    """The class of a small size lies inside those of all greater sizes."""
    require(not target.free and not query.args[1:], "the bound grows with the size")
    has_sum = bool(sums_in(sized.body))
    for size in _SMALL_SIZES:
        later = sized.starting(size)
        small = SizedClass.of(sized.written_out(sized.at(size)), later.context)
        worked_on(part := goal.about(about(query, small.subject)), partial(_reaches, part, target))
        if known := known_end(part, ">="):
            for repeats in (not has_sum, has_sum) if sized.vectors else (False,):
                yield Bound(known[0], partial(_copy_inside, query, later, small, repeats, known[1]), size)


def by_widening(query: Call, sized: SizedClass, goal: Goal) -> Iterator[Bound]:
    """With all the integers in place of 1..n, a class may have no size left."""
    point, concept = (
        Block(
            tuple((name, over if not over.free else INTEGERS) for name, over in block.variables),
            tuple(c for c in block.conditions if c.free.isdisjoint(sized.sizes)),
        )
        for block in (sized.point, sized.concept)
    )
    wide = family(point.variables, concept.variables, concept.conditions, sized.body)
    require(not wide.free and not sized.vectors, "the size stands in the formula")
    part = goal.about(about(query, wide))
    worked_on(part, lambda: False)
    if (known := known_end(part, "<=")) and known[0] != OO:

        def proof() -> Step:
            links = (
                included(query, sized, SizedClass.of(wide, sized.context)),
                weakened(known[1], sized.context),
            )
            return sized.chain(query, "<=", known[0], *links).explained(f"it lies within `{wide}`")

        yield Bound(known[0], proof)
