"""The door to Z3. It sees only the SMT-LIB that the encoder writes."""

from concurrent.futures import ThreadPoolExecutor, wait

import z3

from .errors import GaveUp
from .theory import library

_POLL_SECONDS = 0.005
# The commands that were last found unsatisfiable: a search's final query is often its rule's obligation.
_last_unsatisfiable: list[frozenset[str]] = []


class Session:
    """Commands that grow between checks."""

    def __init__(self, logic: str, script: str = "") -> None:
        context = z3.Context()  # in a shared one, models would depend on earlier questions
        if logic == "QF_NRA":
            self.z3 = z3.Tactic("qfnra-nlsat", ctx=context).solver()
        elif logic == "QF_FD":
            self.z3 = z3.SolverFor(logic, ctx=context)
        else:
            self.z3 = z3.SimpleSolver(ctx=context) if logic == "QF_LRA" else z3.Solver(ctx=context)
        self.z3.set("ctrl_c", False)  # or it would take Ctrl-C, and answer `unknown`
        self._commands: set[str] = set()
        self.add(script)

    def add(self, script: str) -> None:
        self._commands.update(script.splitlines())
        self.z3.from_string(script)

    def is_satisfiable(self, *assumptions: object) -> bool:
        """It raises `GaveUp` or `OutOfTime` where Z3 says neither."""
        library().checkpoint()
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(self.z3.check, *assumptions)
            try:
                while not wait([running], _POLL_SECONDS).done:
                    library().checkpoint()
            finally:
                while not running.done():
                    self.z3.interrupt()
                    wait([running], 0.01)
        if running.result() == z3.unknown:
            raise GaveUp(f"Z3 gave up: {self.z3.reason_unknown()}")
        if running.result() == z3.unsat and self._commands and not assumptions:
            _last_unsatisfiable[:] = [frozenset(self._commands)]
        return bool(running.result() == z3.sat)


def is_unsatisfiable(script: str, logic: str) -> bool:
    return (
        frozenset(script.splitlines()) in _last_unsatisfiable or not Session(logic, script).is_satisfiable()
    )
