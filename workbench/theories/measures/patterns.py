"""`fat`, `natarajan` and `star` of a formula: a pattern is found, or some of its rows are forbidden."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench import clock
from workbench.backends import smt
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded, literal
from workbench.checker.sequents import Block, Indexed, Sequent, renamed
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    PI,
    REALS,
    Call,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import CLOSED, Citation, function
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.wording import in_words, plural
from workbench.reading.points import term_for

from ..classes.families import indexed
from ..classes.subjects import next_size
from .reductions import attempted
from .tabulation import refuse_bad_scale, require_formula

_FIRST_SECONDS = 1.0
_MOST_POINTS = 12
_MOST_BLIND_POINTS = 3  # where no solver can say which rows matter
_GRID = tuple(map(Fraction, (0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 4, 0.25, -0.25, 5, -4, 6, 7, 8)))
_GRID_POINTS, _GRID_CONCEPTS = 30, 700


@dataclass(frozen=True)
class Pattern:
    """Points, two numbers for each, and a concept for each row, as `pattern_found` takes them."""

    x: Sequence[Term]
    a: Sequence[Term]
    b: Sequence[Term]
    f: Sequence[Term]


def _arguments(query: Call) -> dict[str, Term | str]:
    return {"F": query.args[0], "kind": query.name, "g": query.args[1] if query.name == "fat" else ONE}


def rows_of(query: Call, size: int) -> list[list[int]]:
    if query.name == "star":
        return [[int(k == i + 1) for i in range(size)] for k in range(size + 1)]
    return [[k >> i & 1 for i in range(size)] for k in range(1 << size)]


def found_step(query: Call, pattern: Pattern, context: Sequent = CLOSED) -> Step:
    x, a, b, f = pattern.x, pattern.a, pattern.b, pattern.f
    step = Citation("pattern_found", context, n=len(x), x=x, a=a, b=b, f=f, **_arguments(query)).step()
    levels = [folded((s + t) / 2) for s, t in zip(a, b, strict=True)]
    why = {
        "fat": f"the functions give every labeling around the levels {in_words(levels)}",
        "natarajan": "the functions give every choice of "
        + ", ".join(f"{s} or {t}" for s, t in zip(a, b, strict=True)),
        "star": "some concept differs from a centre at each alone",
    }[query.name]
    formula, shows = indexed(query.args[0]), {"levels": levels} if query.name == "fat" else {}
    rows = [[formula.concept.matched(h), *(folded(label(formula, h, at)) for at in x)] for h in f]
    if not x:
        return step.explained("there is a concept")
    return step.explained(
        f"at {in_words(x)}, {why}", table={"columns": ["concept", *x], "rows": rows}, **shows
    )


def forbidden_step(query: Call, size: int, rows: Sequence[int], context: Sequent = CLOSED) -> Step:
    names = indexed(query.args[0]).point.names
    key = function(names, Var(names[0]))
    step = Citation(
        "pattern_forbidden", context, n=size, rows=list(rows), key=key, **_arguments(query)
    ).step()
    words = ["".join(map(str, rows_of(query, size)[k])) for k in rows]
    how = {
        "fat": "with this margin",
        "natarajan": "as choices of two labels",
        "star": "as differences from a centre",
    }
    why = f"no {plural(size, 'point')} in order take {in_words(words)} {how[query.name]}"
    return step.explained(why if size else "there is no concept")


def label(formula: Indexed, concept: Term, point: Term) -> Term:
    body = substitute(formula.body, formula.concept.matched(concept) | formula.point.matched(point))
    return app("if", body, 1, 0) if sort_of(body) == "truth" else body


def tidied(term: Term) -> Term:
    """Polynomials, or tuples and lists of them, with their numbers worked out."""
    return term.map(tidied) if is_op(term, "tuple", "list") else cancelled(term)


def _solved(query: Call, block: Block, frame: Pattern, rows: Sequence[Sequence[int]]) -> Pattern | None:
    """Values for the variables of the frame, and a concept for each of the rows."""
    formula, concepts = indexed(query.args[0]), []
    sides = {"fat": ("<=", ">="), "natarajan": ("==", "=="), "star": ("==", "!=")}[query.name]
    for row in rows:
        block += (concept := renamed(formula.concept, block.names))
        places = zip(frame.x, frame.a, frame.b, row, strict=True)
        block += Block(
            (), tuple(app(sides[y], label(formula, concept.value, x), ends[y]) for x, *ends, y in places)
        )
        concepts.append(concept.value)
    if (model := smt.model(block.variables, map(truly, block.conditions))) is None:
        return None
    return Pattern(
        *([folded(substitute(t, model)) for t in part] for part in (frame.x, frame.a, frame.b, concepts))
    )


def _frame(query: Call, size: int) -> tuple[Block, Pattern]:
    block, x, a, b = Block(), list[Term](), list[Term](), list[Term]()
    for _ in range(size):
        block += (point := renamed(indexed(query.args[0]).point, block.names))
        block += (ends := renamed(Block((("low", REALS), ("high", REALS))), block.names))
        low, other = map(Var, ends.names)
        high = low + 2 * query.args[1] if query.name == "fat" else low if query.name == "star" else other
        firsts = [each.children[0] if is_op(each, "tuple") else each for each in (*x[-1:], point.value)]
        block += Block(
            (), (*[app("<=", *firsts)] * bool(x), *[app("<", low, high)] * (query.name == "natarajan"))
        )
        x, a, b = [*x, point.value], [*a, low], [*b, high]
    return block, Pattern(x, a, b, ())


def searched(query: Call, size: int, hard: list[int]) -> Pattern | None:
    """Place the points for the rows that have been `hard` so far, and add any row that they then miss."""
    rows, (block, frame) = rows_of(query, size), _frame(query, size)
    while placed := _solved(query, block, frame, [rows[k] for k in hard]):
        concepts = dict(zip(hard, placed.f, strict=True))
        for k in sorted(set(range(len(rows))) - set(hard), key=lambda k: -(k ^ k >> 1).bit_count()):
            if not (alone := _solved(query, Block(), placed, [rows[k]])):
                hard.append(k)
                break
            concepts[k] = alone.f[0]
        else:
            return replace(placed, f=[concepts[k] for k in range(len(rows))])
    return None


def _settled(query: Call, size: int, hard: list[int]) -> Step:
    pattern = searched(query, size, hard)
    return found_step(query, pattern) if pattern else forbidden_step(query, size, sorted(hard))


def _require_pattern(goal: Goal) -> None:
    refuse_bad_scale(goal.call)
    require_formula(goal)
    require(goal.call.name == "star" or sort_of(goal.call.args[0]) == "valued", "it is the VC dimension")


def by_solver(goal: Goal) -> Findings:
    _require_pattern(goal)
    yield from pause(0.3, 200)  # a reduction teaches more
    seconds, hard = _FIRST_SECONDS, dict[int, list[int]]()
    while (size := next_size(goal)) <= _MOST_POINTS:
        step = None
        try:
            with clock.attempt(seconds):
                step = _settled(goal.call, size, hard.setdefault(size, []))
        except Rejected:
            if goal.call.name != "star":
                yield from goal.after(by_grid)
            yield from pause(2, 1000)
            for size in range(next_size(goal), _MOST_BLIND_POINTS + 1):
                yield attempted(forbidden_step, goal.call, size, range(len(rows_of(goal.call, size))))
            return
        seconds *= 1 if step else 2
        yield from [step] if step else [None] * 20


def _sampled(variables: Sequence[tuple[str, Term]], most: int, unit: Term) -> tuple[tuple[str, Term], ...]:
    count = max(2, int(most ** (1 / max(1, len(variables)))))
    grids: dict[str, Sequence[Fraction | int]] = {
        "R": _GRID,
        "Z": [n for n in _GRID if n.denominator == 1],
        "N": range(len(_GRID)),
    }

    def few(domain: Term) -> Term:
        values = [folded(n * unit) if domain == REALS else term_of(n) for n in grids.get(str(domain), ())]
        return app("set", *values[:count]) if values else domain

    return tuple((name, few(domain)) for name, domain in variables)


def by_grid(goal: Goal) -> Findings:
    """Search the table of a few points and concepts, for a formula that no solver reads."""
    _require_pattern(goal)
    from .procedures.tables import listed, witnesses

    formula, table = goal.call.args[0], None
    require(isinstance(formula, Family), "it has no formula")
    assert isinstance(formula, Family)
    yield from [None] * 10
    unit = PI / 2 if any(is_op(node, "sin", "cos") for node in subterms(formula)) else ONE
    points = _sampled(formula.point, _GRID_POINTS if unit == ONE else 5, ONE)
    parameters = _sampled(formula.parameters, _GRID_CONCEPTS if unit == ONE else 25, unit)
    table = attempted(listed, replace(formula, variables=(*points, *parameters)))
    while table and (found := attempted(next, witnesses(table, goal.call, next_size(goal)), None)):
        splits, cells = found[0][::-1], found[1]
        a = [literal(table.labels[low]) for _, low, _ in splits]
        b = [literal(table.labels[high]) for *_, high in splits]
        b = [folded(low + 2 * goal.call.args[1]) for low in a] if goal.call.name == "fat" else b
        concepts = [term_for(table.concepts[(cell & -cell).bit_length() - 1]) for cell in cells]
        yield found_step(goal.call, Pattern([term_for(table.points[x]) for x, *_ in splits], a, b, concepts))
