"""An inequality that holds cell by cell: by interval arithmetic, and at the ends by expansions."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.errors import Rejected
from workbench.checker.sequents import gap
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, ZERO, Num, Term, Var, app, is_op, term_of
from workbench.prover.reals.tidying import shortest
from workbench.prover.wording import in_words, plural
from workbench.theories.analysis.procedures.covers import INFINITE, Cell, Problem
from workbench.theories.analysis.procedures.expansions import MAX_LENGTH, Germ, Scale, ball
from workbench.theories.analysis.procedures.regions import BITS, TAYLOR_ORDER, Box, hull

_DIGITS = 3


def _order(scale: Scale, distance: Term, is_small: bool) -> Term:
    """An order of growth in the distance from an end, which is small or large."""
    factors = []
    for key, value in sorted(scale, key=str):
        power = numbers.as_term(value)
        if not isinstance(key, int):
            factors.append(app("exp", shortest(power * _order(key, distance, is_small))))
            continue
        base = distance if key == 1 or not is_small else 1 / distance
        for _ in range(key - 1):
            base = app("log", base)
        power = shortest(-power) if is_small and key == 1 else power
        is_even = isinstance(power, Num) and power.value % 2 == 0
        base = -base if is_even and is_op(base, "neg") else base
        factors.append(base if power == ONE else base**power)
    return app("*", *factors) if factors else ONE


def _leading_term(problem: Problem, end: Term, far: Term, length: int, is_low: bool) -> str:
    x = Var(problem.names[0])
    if end in INFINITE or end == ZERO:
        distance = x if end == OO or (end == ZERO and is_low) else -x
    else:
        distance = x - end if is_low else end - x
    with contextlib.suppress(Rejected), precision(BITS):
        germ = Germ(x.name, end, far, min(length + 2, MAX_LENGTH), problem.integers)
        for scale, size in germ.expansion(gap(problem.body)[0])[:1]:
            order = _order(scale, distance, end not in INFINITE)
            if type(size) is not fmpq:
                about = ball(size).mid().str(_DIGITS, radius=False)
                return f"about {about}" + f" times {order}" * (order != ONE)
            top = term_of(int(size.p)) if order == ONE else order if size.p == 1 else int(size.p) * order
            return str(top if size.q == 1 else top / int(size.q))
    return "a positive term"


def _cells(problem: Problem, step: Step) -> Iterator[tuple[str, int, Cell]]:
    waiting = [step.data["cell"]]
    for kind, number, point in step.data["nodes"]:
        if kind == "cut":
            waiting += reversed(problem.halves(waiting.pop(), number, point))
        else:
            yield kind, number, waiting.pop()


def _stretch(x: str, low: Term, high: Term) -> str:
    if low == high:
        return f"at {x} = {low}"
    if low in INFINITE:
        return f"for every {x}" if high in INFINITE else f"for {x} <= {high}"
    return f"for {x} >= {low}" if high in INFINITE else f"for {low} <= {x} <= {high}"


def _is_plain(problem: Problem, cell: Cell) -> bool:
    with contextlib.suppress(Rejected), precision(BITS):
        sides = zip(problem.names, cell, strict=True)
        box = Box({name: hull(*map(enclose, ends)) for name, ends in sides if set(ends).isdisjoint(INFINITE)})
        return bool(problem.verdict(box))
    return False


def _method(problem: Problem, cells: Sequence[Cell]) -> str:
    if all(_is_plain(problem, cell) for cell in cells):
        return "interval arithmetic"
    degree = 0 if problem.names[1:] else TAYLOR_ORDER - 1
    return f"Taylor's theorem of degree {degree} at the midpoint, with intervals for the remainder,"


def by_cells(step: Step, named: str) -> list[str]:
    problem = Problem.of(step.claim)
    cells, x = list(_cells(problem, step)), problem.names[0]
    if problem.names[1:]:
        sides = zip(problem.names, step.data["cell"], strict=True)
        box = " and ".join(_stretch(name, *ends) for name, ends in sides)
        method = _method(problem, [cell for *_, cell in cells])
        return [f"{method} confirms {named} on {plural(len(cells), 'cell')}, {box}"]
    lines = []
    for is_box, group in itertools.groupby(cells, lambda cell: cell[0] == "box"):
        if is_box:
            ends = [cell[0] for _, _, cell in group]
            method = _method(problem, [(side,) for side in ends])
            cuts = f" on each piece, cut at {in_words([low for low, _ in ends[1:]], 16)}" * bool(ends[1:])
            lines.append(f"{_stretch(x, ends[0][0], ends[-1][1])}, {method} confirms it{cuts}")
            continue
        for kind, length, (side,) in group:
            end, far = side if kind == "low" else side[::-1]
            lead = _leading_term(problem, end, far, length, kind == "low")
            how = f"with each function expanded at {end} to {plural(length, 'term')} and a remainder"
            lines.append(f"{_stretch(x, *side)}, {how}, {lead} dominates")
    return [f"{named} holds: the gap between the sides has the right sign on each stretch of {x}", *lines]
