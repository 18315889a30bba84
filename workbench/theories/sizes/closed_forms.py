"""Methods for a count of a class with a size: bounds for all large sizes, and the small sizes one by one."""

import contextlib
import itertools
from collections.abc import Generator, Sequence
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded_app, holds
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.statements import denied
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    OO,
    App,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import body_of, linked, specialised
from workbench.prover.citing import by_cases, concluded
from workbench.prover.contexts import ranges_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.loops import MAX_TERMS

from ..classes.families import NAMED
from .bounds import Bounds
from .embeddings import about, included, into_sequences, out_of_sequences
from .families import Bound, SizedClass, chosen, shown
from .methods import is_large
from .named_families import over_sequences
from .plain_forms import plain_class

_LATEST_START = 4


def equal(context: Sequent, at_most: Step, at_least: Step) -> Step:
    """`a == b`, from `a <= b` and `a >= b`."""
    return checked("parts", context.under(app("==", *body_of(at_most).children)), {}, [at_most, at_least])


def _folded(term: Term) -> Term:
    return folded_app(term.op, *map(_folded, term.args)) if isinstance(term, App) else term


def _as_instance(goal: Goal, length: Term, size: Var) -> Findings:
    """A length that is too great to write out is one case of the closed form."""

    def freed(term: Term) -> Term:
        is_sized = is_op(term, "range") or (isinstance(term, Call) and term.name in ("on_vectors", *NAMED))
        ends_there = is_sized and term.children[-1] == length
        return term.rebuilt((*map(freed, term.children[:-1]), size)) if ends_there else term.map(freed)

    yield from (general := goal.about(freed(goal.term))).pursue()
    for fact in general.facts:
        step = specialised(fact, context := ranges_of(goal.term), shown, **{size.name: length})
        query, end = body_of(step).children
        tidy = _folded(end)
        yield linked(context, body_of(step).rebuilt((query, tidy)), shown, step, app("==", end, tidy))


def by_large_size(goal: Goal) -> Findings:
    """A large named family is settled far sooner for every size than by points of its own."""
    if is_large(subject := goal.call.args[0]):
        yield from filter(None, _as_instance(goal, subject.children[0], Var("d")))


def by_writing_out(goal: Goal) -> Findings:
    """Once its size is a number, a class of sequences is a class like any other."""
    query = goal.call
    require(
        not query.args[0].free and any(is_op(node, "entry") for node in subterms(query)), "it is written out"
    )
    sized = SizedClass.of(query.args[0], context := ranges_of(goal.term))
    if (whole(sized.stretch.length) or 0) > MAX_TERMS:
        yield from _as_instance(goal, sized.stretch.last, sized.variable("d"))
        return
    small = SizedClass.of(sized.written_out({}), context)
    require(not small.vectors, "it cannot be written out")
    bridge = equal(
        context, out_of_sequences(query, sized, small), into_sequences(query, small, sized)
    ).as_routine()
    part, seen = goal.about(about(query, small.subject)), set[Step]()
    part.wanted += goal.wanted
    for _ in itertools.chain(part.pursue(), [None]):
        for fact in (fact for fact in part.facts if fact not in seen):
            seen.add(fact)
            yield linked(
                context, body_of(fact).rebuilt((query, body_of(fact).children[1])), shown, bridge, fact
            )
        yield None


def _reversed(need: Term) -> Step:
    """`A iff B`, where `B iff A` has just been proved."""
    if not is_op(body := Sequent.of(need).body, "iff"):
        return shown(need)
    return checked("rewriting", need, {"equations": [body.children[::-1]]}, (), shown)


def plain_twin(query: Call, context: Sequent) -> tuple[SizedClass, list[Step]]:
    """The class as the methods can read it, and equations that lead from the query to that of the twin."""
    links = over_sequences(query, context)
    subject = (body_of(links[0]).children[1] if links else query).children[0]
    typed = SizedClass.of(subject, context)
    if (plain := SizedClass.of(plain_class(subject), context)) != typed:
        with contextlib.suppress(Rejected):
            same = equal(
                context,
                included(query, typed, plain),
                included(query, replace(plain, prover=_reversed), typed),
            )
            return plain, [*links, same.as_routine().explained(f"the formula says that `{plain.body}`")]
    return typed, links


def at_value(context: Sequent, name: str, value: Term, step: Step) -> Step:
    """The context's body where its conditions force the variable to this value, from a step for that case."""
    fixed = specialised(step, context, shown)
    return checked("rewriting", context.statement, {"equations": [(Var(name), value)]}, [fixed], shown)


def _in_one_formula(size: Var, small: Sequence[Term], general: Sequence[Term]) -> Term:
    """A closed form that has these values from the size 1 on, and is the general one after them."""
    rising = [app("min", cancelled(size + small[0] - 1), general[0])] if small and small[0] != OO else []
    for formula in (*general, *rising):
        values = (*small, *(substitute(general[0], {size.name: term_of(len(small) + k)}) for k in (1, 2, 50)))
        places = (*range(1, len(small) + 3), len(small) + 50)
        if all(
            succeeds(holds, app("==", substitute(formula, {size.name: term_of(k)}), value))
            for k, value in zip(places, values, strict=True)
        ):
            return formula
    return chosen(size, dict(enumerate(small, 1)), general[0])


def _same(context: Sequent, query: Term, end: Term, step: Step) -> Step:
    """The step's equation with another spelling of its value."""
    return linked(context, app("==", query, end), shown, step, app("==", body_of(step).children[1], end))


def with_small_sizes(
    goal: Goal, size: Var, start: int, general: Step, ends: Sequence[Term]
) -> Generator[None, None, Step]:
    query, context, small = goal.call, ranges_of(goal.term), []
    for value in range(1, start):
        yield from (part := goal.about(substitute(query, {size.name: term_of(value)}))).pursue()
        require(part.value is not None, f"the size {value} is not settled")
        small.append(part.facts[0].explained(f"at {size} = {value} it is {part.value}"))
    formula = _in_one_formula(size, [body_of(step).children[1] for step in small], ends)
    claim, tests = (
        context.concluding(app("==", query, formula)),
        [app(">=", size, value) for value in range(2, start + 1)],
    )
    step = _same(
        context.assuming(*tests), query, formula, specialised(general, context.assuming(*tests), shown)
    )
    for value in range(start - 1, 0, -1):
        wider, there = claim.assuming(*tests[: value - 1]), {size.name: term_of(value)}
        narrow = wider.assuming(denied(tests[value - 1]))
        known = _same(
            narrow,
            substitute(query, there),
            substitute(formula, there),
            specialised(small[value - 1], narrow, shown),
        )
        step = by_cases(
            wider.statement, tests[value - 1], step, at_value(narrow, size.name, term_of(value), known)
        )
    return step


def by_bounds_for_all_sizes(goal: Goal) -> Findings:
    query, context = goal.call, ranges_of(goal.term)
    require(query.args[0].free & whole_names(context.variables), "the class has no size")
    sized, links = plain_twin(query, context)
    bounds, twin = Bounds(sized, goal), about(query, sized.subject)

    def carried(op: str, found: Bound, start: int) -> Step:
        later = sized.starting(start).context
        return linked(
            later,
            app(op, query, found.end),
            shown,
            *(specialised(step, later, shown) for step in (*links, found.proof())),
        )

    if (upper := bounds.upper(twin)) and is_op(body_of(upper.proof()), "=="):
        yield carried("==", upper, 1)
    lower = bounds.lower(twin, upper.end if upper else OO)
    if lower and lower.end == OO:
        upper = lower
    if upper and lower and sized.compare(upper.end, lower.end) == 0:
        for start in range(lower.start, _LATEST_START + 1 if len(sized.sizes) == 1 else 2):
            later = sized.starting(start).context
            try:
                at_least = linked(
                    later,
                    app(">=", query, upper.end),
                    shown,
                    carried(">=", lower, start),
                    app(">=", lower.end, upper.end),
                )
            except Rejected:
                continue
            if upper.end == OO:
                exact = concluded(later.under(app("==", query, OO)), at_least)
            else:
                exact = equal(later, carried("<=", upper, start), at_least)
            yield (
                yield from with_small_sizes(goal, Var(sized.sizes[0]), start, exact, [upper.end, lower.end])
            )
    if upper and upper.end != OO:
        yield carried("<=", upper, 1)
    if lower and lower.start == 1:
        yield carried(">=", lower, 1)
    yield "no bounds were found that meet for every size; a number for the size may settle it"
