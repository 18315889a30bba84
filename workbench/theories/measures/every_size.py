"""Measures with a free size: on vectors, levelling off, of a star on all points, a path, or a code."""

import itertools
from dataclasses import replace

from workbench.checker.errors import Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    Call,
    Family,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    term_of,
)
from workbench.prover.citing import Citation, function
from workbench.prover.contexts import ranges_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..classes.families import indexed
from ..sizes.closed_forms import with_small_sizes
from .outer_functions import by_inner_class
from .patterns import forbidden_step, found_step, rows_of, searched, tidied
from .reductions import attempted, cited, met, relayed
from .stars import star_of
from .tabulation import is_listable

_SMALL_SIZES = 5


def _row_of_points(subject: Term) -> tuple[Var, Term, Term]:
    """The point, the first of its values and their number, where it ranges over whole numbers in a row."""
    (name, domain), *others = indexed(subject).point.variables
    require(not others and is_op(domain, "range"), "the points are no row")
    first, last = domain.children
    return Var(name), first, tidied(last - first + 1)


def by_sequences(goal: Goal) -> Findings:
    """`pdim` and `graph_dim` on vectors: at most that on sequences, and at least that of the signs."""
    subject = goal.call.args[0]
    if not (isinstance(subject, Call) and subject.name == "on_vectors" and sort_of(subject) == "valued"):
        return
    yield from goal.after(by_inner_class)
    formula, *space = subject.args
    wide = Call(goal.call.name, (formula,))
    law = cited(goal, app("<=", goal.term, wide), "on_fewer_points", F=formula, G=subject)
    yield from relayed(goal, "<=", wide, "only the first coordinates matter", law)
    if goal.call.name == "pdim" and isinstance(formula, Family):
        sets = subject.rebuilt((replace(formula, kind="class", body=app(">=", formula.body, 0)), *space))
        law = cited(goal, app(">=", goal.term, narrow := Call("vc", (sets,))), "signs", F=subject, H=sets)
        yield from relayed(
            goal, ">=", narrow, "points that the signs shatter are shattered at the level 0", law
        )


def _levelled(goal: Goal, later: Sequent, most: int, small: Call) -> Step:
    """The pattern of a small size serves all later ones, and no size has a larger one."""
    if (pattern := searched(small, most, [])) is None:
        raise Undecided("the small size has no such pattern")
    lower = found_step(goal.call, pattern, later)
    upper = forbidden_step(goal.call, most + 1, range(len(rows_of(goal.call, most + 1))), later)
    return by("parts", later.concluding(app("==", goal.term, most)).statement, lower, upper)


def by_small_sizes(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    require(len(goal.term.free) == 1 and subject.free and isinstance(subject, Family), "it has no one size")
    require(goal.call.name == "star" or sort_of(subject) == "valued", "it is the VC dimension")
    size, small = Var(*subject.free), []
    for n in range(1, _SMALL_SIZES + 1):
        yield from (part := goal.about(substitute(goal.term, {size.name: term_of(n)}))).pursue()
        require(isinstance(part.value, Num), f"the size {n} is not settled")
        small.append(part)
    if (most := small[-1].lower) == small[-2].lower:
        start = [part.lower for part in small].index(most) + 1
        later = ranges_of(goal.term).assuming(*[app(">=", size, start)] * (start > 1))
        general = _levelled(goal, later, int(most), small[start - 1].call)
        yield (yield from with_small_sizes(goal, size, start, general, [term_of(int(most))]))
    elif goal.call.name == "star":
        x, first, count = _row_of_points(subject)
        bound = cited(
            goal,
            app("<=", goal.term, count),
            "few_points",
            F=subject,
            n=count,
            place=function(x.name, x - first + 1),
        )
        yield bound.explained(f"the class has {count} points")
        for step in star_of(goal, count, first):
            yield step
            yield from met(goal)


def _on_path(goal: Goal, shift: int, missing: int, skipped: int) -> Step:
    subject, radius = goal.call.args
    y, first, count = _row_of_points(subject)
    j, steps = Var(fresh("j", subject.free)), tidied(count - missing)
    place = function(y.name, y - first - skipped + 1)
    f, x = (function(j.name, tidied(first + j + offset)) for offset in (shift, skipped - 1))
    citation = Citation("paths", ranges_of(goal.term), H=subject, m=steps, r=radius, f=f, x=x, place=place)
    step = citation.step(claim=citation.instance.parts[goal.call.name == "packing"])
    width = tidied((2 if goal.call.name == "covering" else 1) * radius + 1)
    how = "a ball holds" if goal.call.name == "covering" else "a packing takes one of each"
    return step.explained(f"the {tidied(steps + 1)} concepts form a path, and {how} {width} in a row")


def by_path(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    require(goal.term.free or not is_listable(subject), "a table is searched directly")
    require(_row_of_points(subject) and len(indexed(subject).concept.names) == 1, "it has several parameters")
    for missing, shift in itertools.product((0, 1), (0, -1)):
        for skipped in range(missing + 1):
            yield attempted(_on_path, goal, shift, missing, skipped)


def by_code(goal: Goal) -> Findings:
    """The parities of a vector's coordinates."""
    subject = goal.call.args[0]
    require(sort_of(subject) == "class" and isinstance(subject, Call), "it is no class of sets of vectors")
    require(subject.children[1:2] == (app("range", 0, 1),), "the vectors are not of bits")
    law = app("==", goal.term, dimension := Call("vc", (subject,)))
    for offset in (-1, 0):
        values = {"H": subject, "n": subject.children[2], "u": function("x", Var("x")), "b": term_of(offset)}
        if step := attempted(cited, goal, law, "binary_codes", **values):
            why = "the concepts form a linear code, so each takes one equation for each dimension"
            yield from relayed(goal, "==", dimension, why, step)
            return
