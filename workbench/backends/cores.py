"""Which of many optional formulas Z3 needs for a contradiction. It only guides a search."""

from collections.abc import Iterable, Sequence

import z3

from ..checker.errors import Undecided
from ..checker.solver import Session
from ..checker.terms import Declaration, Term
from .smt import GrowingScript


def _core(script: str, count: int, engine: str, effort: int) -> list[int] | None:
    solver = (session := Session(engine)).z3
    solver.set("unsat_core", True, "rlimit", effort)
    solver.from_string(script)
    for position in range(count):
        solver.assert_and_track(z3.Bool(f"b{position}", solver.ctx), f"t{position}")
    if session.is_satisfiable():
        return None
    return sorted(int(switch.decl().name()[1:]) for switch in solver.unsat_core())


def unsatisfiable_core(
    variables: Iterable[Declaration], required: Iterable[Term], optional: Sequence[Term], effort: int
) -> list[int] | None:
    """Positions of optional formulas that contradict the required ones, or None if all can be met.

    `effort` is in Z3's own units of work, which repeat from run to run. Past it, this raises `Undecided`.
    """
    script = GrowingScript(variables, required)
    lines = [script.news()]
    for position, formula in enumerate(optional):
        script.add(formula)
        *definitions, assertion = script.news().split("\n")
        switched = f"(assert (=> b{position} {assertion.removeprefix('(assert ')})"
        lines += [*definitions, f"(declare-const b{position} Bool)", switched]
    text = "\n".join(lines)
    try:
        return _core(text, len(optional), "QF_NRA", effort)  # nlsat, which also branches on integers
    except Undecided:
        return _core(text, len(optional), "QF_LRA", effort)  # the engine that reasons linearly first
