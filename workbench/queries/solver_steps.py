"""What a derivation took Z3's word for: exported as SMT-LIB, or put to cvc5."""

import hashlib
import importlib.util
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..backends import worker
from ..checker.steps import Step, in_order
from ..reading.errors import InputError
from ..reading.reach import only
from ..results.files import refuse_overlap, write_whole
from .asking import seconds_allowed

# Z3's finite-domain engine is no logic of SMT-LIB.
_STANDARD_LOGICS = {"QF_FD": "ALL"}


@dataclass(frozen=True)
class SolverStep:
    """SMT-LIB `commands` that must have no model, for `rule` to accept `claim`."""

    rule: str
    claim: str
    commands: str

    @property
    def file_name(self) -> str:
        return f"{self.rule}-{hashlib.sha256(self.commands.encode()).hexdigest()[:12]}.smt2"

    def __str__(self) -> str:
        claim = ascii(self.claim[:1000])[1:-1]  # on one line, so that it stays a comment
        return f"; {self.rule}: {claim}\n(set-info :status unsat)\n{self.commands}\n(check-sat)\n"


@dataclass(frozen=True)
class CrossCheck:
    """The solver steps that cvc5 confirms, those that it contradicts, and those that it leaves open."""

    confirmed: frozenset[SolverStep] = frozenset()
    contradicted: frozenset[SolverStep] = frozenset()
    undecided: frozenset[SolverStep] = frozenset()

    def __or__(self, other: "CrossCheck") -> "CrossCheck":
        return CrossCheck(
            self.confirmed | other.confirmed,
            self.contradicted | other.contradicted,
            self.undecided | other.undecided,
        )

    def counts(self) -> dict[str, int]:
        return {name: len(steps) for name, steps in vars(self).items()}

    def __str__(self) -> str:
        if not (total := sum(self.counts().values())):
            return "cvc5 has no solver step to check"
        lines = [
            f"cvc5 confirms {len(self.confirmed)} of {total} solver step{'s' * (total > 1)}, "
            f"contradicts {len(self.contradicted) or 'none'}, "
            f"and leaves {len(self.undecided) or 'none'} undecided"
        ]
        lines += sorted(f"cvc5 CONTRADICTS {step.rule}: {step.claim[:300]}" for step in self.contradicted)
        return "\n".join(lines)


def _needed_by(steps: Iterable[Any]) -> list[SolverStep]:
    from ..checker.registry import Unsatisfiable, needs

    found = (
        SolverStep(step.rule, str(step.claim), f"(set-logic {logic})\n{need.script}")
        for step in steps
        for need in needs(step.rule, step.claim, step.data)
        if isinstance(need, Unsatisfiable) and (logic := _STANDARD_LOGICS.get(need.logic, need.logic))
    )
    return list(dict.fromkeys(found))


def regenerate(source: Sequence[Step] | str, places: Mapping[str, str]) -> Iterator[list[SolverStep]]:
    """The worker's job: the rules build their obligations again, for conclusions or a certificate."""
    if isinstance(source, str):
        from ..results import certificates
        from .verification import replayed

        with only(places):
            found = regenerate(replayed(certificates.load(source)), places)
            yield from found
    else:
        yield _needed_by(step for step in in_order(source) if "solver" in step.kinds)


def _run(job: str, timeout: float, *arguments: Any) -> Any:
    return worker.run(job, arguments, seconds_allowed(timeout)).value


def solver_steps(
    source: Sequence[Step] | str, timeout: float, places: Mapping[str, str] | None = None
) -> list[SolverStep]:
    """The solver steps behind conclusions, or in the certificate at a path, whose data lie at `places`."""
    if (found := _run(f"{__name__}:regenerate", timeout, source, places or {})) is None:
        raise InputError("the solver steps could not be built again in time", fix="Raise --timeout.")
    return list(found)


def require_cvc5() -> None:
    if importlib.util.find_spec("cvc5") is None:
        raise InputError("a cross-check needs cvc5", fix="Install the cvc5 extra, or: pip install cvc5")


def cross_checked(steps: Iterable[SolverStep], timeout: float) -> CrossCheck:
    """Give cvc5 `timeout` seconds for each step."""
    opinions = {step: _run("workbench.backends.cvc:opinion", timeout, step.commands) for step in steps}

    def called(*words: str | None) -> frozenset[SolverStep]:
        return frozenset(step for step, opinion in opinions.items() if opinion in words)

    return CrossCheck(called("unsat"), called("sat"), called("unknown", None))


def export(steps: Iterable[SolverStep], folder: str | os.PathLike[str], kept: Iterable[str] = ()) -> int:
    """Write a file for each step, named by its rule and its content, but none over `kept`. Count them."""
    files = {Path(folder, step.file_name): step for step in steps}
    refuse_overlap(files, kept)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    for path, step in files.items():
        write_whole(path, str(step).encode())
    return len(files)
