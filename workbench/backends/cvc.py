"""The door to cvc5, which gives a second opinion on what Z3 has called unsatisfiable."""

from collections.abc import Iterator
from typing import Any, Literal

import cvc5

from .. import clock

Opinion = Literal["unsat", "sat", "unknown"]


def _outcome(commands: str) -> Any:
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", str(max(1, int(1000 * clock.remaining()))))
    if commands.startswith("(set-logic QF_NIRA)"):
        # By default these get no complete procedure for their real part.
        solver.setOption("nl-cov", "true")
        solver.setOption("nl-ext", "light")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "obligation")
    while not (command := parser.nextCommand()).isNull():
        # A command that fails says so only in its reply.
        if (reply := command.invoke(solver, symbols)).startswith("(error"):
            raise RuntimeError(reply)
    return solver.checkSat()


def opinion(commands: str) -> Iterator[Opinion]:
    """The worker's job: cvc5's answer to SMT-LIB commands that set a logic and assert."""
    try:
        outcome = _outcome(commands)
    except RuntimeError:  # what cvc5 does not support, it neither confirms nor contradicts
        yield "unknown"
    else:
        yield "unsat" if outcome.isUnsat() else "sat" if outcome.isSat() else "unknown"
