"""Refute a statement about all classes, or show that some class exists, by a table or a simple formula."""

import contextlib
import itertools
from collections.abc import Generator, Iterator, Mapping

from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import denied, forall, negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, NATURALS, Binder, Call, Term, Text, app, substitute
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import known_values
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import parse

from ..finite.procedures.all_classes import at_classes
from .instances import queries_in
from .procedures.unknowns import CLASSES, prenex
from .turns import in_stretches

Classes = Mapping[str, Term]
# Each line has the same points, so that any two of it can be combined.
_FORMULAS = (
    ("{x: x >= a}", "{x: x == a}", "{x: x <= a}", "{x: x != a}", "{x: a <= x <= b}", "{x: sin(a*x) >= 0}"),
    ("{x: x == a or x == b}", "{x: a <= x <= b or c <= x <= d}", "{x: x >= a where a in {0}}"),
    ("{(x, y): a*x + b*y + c >= 0}", "{(x, y): y == a*x + b}"),
)
_MOST_POINTS = {1: 4, 2: 3}  # for a search through all classes, by the number of variables
_MOST_COUNTED = 5
_TURNS = (40, 400)


def _table(rows: list[list[bool]]) -> Term:
    return Call("table", tuple(Text("".join(str(int(label)) for label in row)) for row in rows))


def _tables() -> Iterator[Term]:
    """The classes that are extreme for some measure, in growing sizes, and their duals."""
    for size in (1, 2, 3, 4, 5, 6, 8):
        cube = [list(row) for row in itertools.product((False, True), repeat=size)]
        yield _table(cube)
        yield _table([list(column) for column in zip(*cube, strict=True)])
        for most in range(1, min(size, 4)):
            yield _table([row for row in cube if sum(row) <= most])
        yield _table([[point < end for point in range(2 * size)] for end in range(2 * size + 1)])


def _candidates(names: list[str]) -> Iterator[Classes]:
    lines = [[read(parse(f"vc({text})")).children[0] for text in line] for line in _FORMULAS]
    tables = list(dict.fromkeys(_tables()))
    widths = {len(str(table.children[0])) for table in tables}
    lines += [[table for table in tables if len(str(table.children[0])) == width] for width in sorted(widths)]
    for line in lines:
        yield from (
            dict(zip(names, chosen, strict=True)) for chosen in itertools.product(line, repeat=len(names))
        )


def _with_few_points(claim: Sequent, points: int) -> Term:
    """The claim about the classes on so many points, and about small counts."""
    small = {CLASSES: app("classes", points), NATURALS: app("range", 0, _MOST_COUNTED)}
    classes = [(name, small[over]) for name, over in claim.variables if over == CLASSES]
    others = [(name, small.get(over, over)) for name, over in claim.variables if over != CLASSES]
    return forall(classes, (), forall(others, claim.conditions, claim.body))


def _among_all(goal: Goal, universal: Term, sizes: range) -> Findings:
    from ..finite.conjectures import exception_among

    for points in sizes:
        with contextlib.suppress(Rejected, InputError):
            if tables := exception_among(_with_few_points(prenex(universal), points)):
                yield (yield from _tried(goal, universal, tables, None))
        yield None


def _values(goal: Goal, universal: Term, classes: Classes, step: Step) -> str:
    numbers: Classes = next(
        (each.shows["counterexample"] for _, each in told([step]) if "counterexample" in each.shows), {}
    )
    values = {**numbers, **classes}
    queries = queries_in(prenex(universal).body)
    return known_values({query: goal.about(substitute(query, values)) for query in queries})


def _tried(
    goal: Goal, universal: Term, classes: Classes, turns: int | None
) -> Generator[None, None, Step | None]:
    for condition in prenex(universal).conditions:  # the body's queries may be far harder
        if condition.free <= classes.keys():
            yield from itertools.islice((given := goal.about(substitute(condition, classes))).pursue(), turns)
            if given.value == FALSE:
                return None
    instance = goal.about(at_classes(universal, dict(classes)))
    yield from itertools.islice(instance.pursue(), turns)
    if not instance.facts or instance.facts[0].claim != negation(instance.term):
        return None
    (step,), is_refuted = instance.facts, universal == goal.term
    claim = negation(goal.term) if is_refuted else goal.term
    shown = ", ".join(f"{name} = {each}" for name, each in classes.items())
    values = _values(goal, universal, classes, step)
    why = f"it {'fails' if is_refuted else 'holds'} at {shown}{', where ' * bool(values)}{values}"
    found = by("holds_of_these_classes", claim, step, classes=dict(classes))
    return found.explained(why, **{"counterexample" if is_refuted else "example": classes})


@in_stretches
def by_examples(goal: Goal) -> Findings:
    is_existential = isinstance(goal.term, Binder) and goal.term.kind == "exists"
    claim = prenex(universal := denied(goal.term) if is_existential else goal.term)
    require(
        names := [name for name, over in claim.variables if over == CLASSES], "no class is free to choose"
    )
    most = _MOST_POINTS.get(len(names), 2)
    yield from _among_all(goal, universal, range(1, most + 1))
    for turns in _TURNS:
        for classes in _candidates(names):
            with contextlib.suppress(Rejected, InputError):
                yield (yield from _tried(goal, universal, classes, turns))
    yield from _among_all(goal, universal, range(most + 1, most + 3))
    yield "no counterexample was found among small tables and simple formulas"
