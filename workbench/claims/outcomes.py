"""One claim, checked."""

import collections
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ..checker.theory import Theorem
from ..prover.goals import Hints, Link
from ..queries.asking import put
from ..queries.solver_steps import CrossCheck, SolverStep, cross_checked, solver_steps
from ..reading.errors import InputError
from ..results.files import fingerprints
from ..results.result import Result
from . import saved
from .chapters import Claim, Use

Verdict = Literal["proved", "refuted", "shown", "assumed", "FAILED", "unreadable"]

_EXPECTED = {
    **{"claim": ("proved",), "false": ("refuted",), "assume": ("proved", "unknown")},
    "show": ("proved", "refuted", "exact", "bounded"),
}
_VERDICTS: dict[str, Verdict] = {"claim": "proved", "false": "refuted", "show": "shown", "assume": "assumed"}
_SECONDS_TO_DOUBT = 2.0


@dataclass(frozen=True)
class Settings:
    """`timeout` is the seconds for one claim, and for cvc5 on one step."""

    timeout: float
    cross_check: bool = False
    keep_solver_steps: bool = False
    certificates: str | None = None  # the folder in which they are kept
    replays: bool = True  # a replayed answer has no argument in words, and no witness to draw


@dataclass(frozen=True, repr=False)
class Checked:
    """A claim with its result, or with the `problem` that kept it from being asked."""

    claim: Claim
    result: Result | None = None
    problem: str | None = None
    solver_steps: tuple[SolverStep, ...] = ()
    cross_check: CrossCheck | None = None
    is_replayed: bool = False

    @property
    def holds(self) -> bool:
        """A `claim` is proved, a `false` is refuted, or a `show` has an answer; and cvc5 does not object."""
        if self.result is None or (self.cross_check and self.cross_check.contradicted):
            return False
        return self.result.status in _EXPECTED[self.claim.entry.kind]

    @property
    def verdict(self) -> Verdict:
        if not self.holds:
            return "unreadable" if self.result is None else "FAILED"
        return _VERDICTS[self.claim.entry.kind]

    def account(self) -> str:
        """Why a claim that fails does so, for people."""
        if self.result is None:
            return self.problem or ""
        if self.cross_check and self.cross_check.contradicted:
            return f"{self.result}\n{self.cross_check}"
        return f"{self.result}" + "\nit should have been refuted" * (self.claim.entry.kind == "false")

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return f"<{self.claim.entry.place}: {self.verdict} {self.claim.entry.text!r}>"


def unsettled(claim: Claim, reason: str) -> Checked:
    return Checked(claim, Result(claim.source, "unknown", reason=reason))


def _with_solver_steps(checked: Checked, settings: Settings) -> Checked:
    if checked.result is None or "solver" not in checked.result.rests_on:
        return checked
    steps = tuple(solver_steps(checked.result.steps, settings.timeout))
    opinion = cross_checked(steps, settings.timeout) if settings.cross_check else None
    return replace(checked, solver_steps=steps, cross_check=opinion)


def _with_inputs(result: Result, claim: Claim, lemmas: Mapping[str, Checked]) -> Result:
    """The steps may also load the files of the lemmas, and of the values that these are given."""
    files: dict[str, str] = {}
    for use in claim.uses:
        if use.place and (lemma := lemmas[use.place].result) is not None:
            files |= lemma.files
        for value in use.values.values():
            files |= fingerprints(value)
    files |= result.files
    return replace(result, files=files, inputs=(os.path.realpath(claim.entry.path), *files))


def _doubted(claim: Claim, settings: Settings) -> Checked:
    """An assumption fails if it is soon found to be false, or to have no value."""
    try:
        found = (
            put(claim.source, timeout=min(settings.timeout, _SECONDS_TO_DOUBT), hints=Hints())
            if claim.source
            else None
        )
    except InputError as error:
        return Checked(claim, problem=str(error))
    if found is not None and found.status in ("refuted", "undefined"):
        return Checked(claim, found)
    source = f"; source: {claim.entry.source}" * bool(claim.entry.source)
    files = {} if found is None else found.files
    return Checked(
        claim, Result(claim.source, "unknown", reason=f"it is assumed, not proved{source}", files=files)
    )


def _hints(claim: Claim, lemmas: Mapping[str, Checked]) -> Hints:
    links = (Link(each.text, each.body, _used(each.uses, each.induction, lemmas)) for each in claim.links)
    return replace(_used(claim.uses, claim.entry.induction, lemmas), calc=tuple(links))


def _used(uses: Iterable[Use], induction: str | None, lemmas: Mapping[str, Checked]) -> Hints:
    using, citing, assumed = [], [], list[Theorem]()
    for use in uses:
        lemma = lemmas.get(use.place)
        if lemma is None or lemma.result is None:
            citing.append((use.name, use.values))
        elif lemma.claim.assumed:
            citing.append((lemma.claim.assumed.name, use.values))
            assumed.append(lemma.claim.assumed)
        else:
            using.append((lemma.result.steps[0], use.values))
            assumed += lemma.result.assumed
    return Hints(induction, tuple(using), tuple(citing), tuple(dict.fromkeys(assumed)))


def _answered(claim: Claim, lemmas: Mapping[str, Checked], settings: Settings) -> Checked:
    """By its saved certificate if that makes it hold, and else by a search, whose certificate is saved."""
    hints, path = (
        _hints(claim, lemmas),
        settings.certificates and saved.path_for(claim, settings.certificates),
    )

    def completed(result: Result) -> Result:
        return replace(_with_inputs(result, claim, lemmas), assumed=hints.assumed)

    earlier = saved.replayed(claim, path, hints, settings.timeout) if path and settings.replays else None
    if earlier is not None and (checked := Checked(claim, completed(earlier), is_replayed=True)).holds:
        return checked
    wants_verdict = claim.entry.kind != "show" or hints != Hints()
    result = completed(put(claim.source, timeout=settings.timeout, hints=hints if wants_verdict else None))
    if path and Checked(claim, result).holds:
        result.save_certificate(path)
    return Checked(claim, result)


def check_claim(claim: Claim, lemmas: Mapping[str, Checked], settings: Settings) -> Checked:
    """`lemmas` holds, by place, the claims that this one uses."""
    if claim.problem:
        return Checked(claim, problem=claim.problem)
    if claim.entry.kind == "assume":
        return _doubted(claim, settings)
    if failed := [use.name for use in claim.uses if use.place and not lemmas[use.place].holds]:
        return unsettled(claim, f"it uses {failed[0]}, which is not proved")
    try:
        checked = _answered(claim, lemmas, settings)
        if settings.cross_check or settings.keep_solver_steps:
            checked = _with_solver_steps(checked, settings)
    except InputError as error:
        return Checked(claim, problem=str(error))
    return checked


def bases(outcomes: Iterable[Checked]) -> dict[str, int]:
    """How many of the claims that hold rest on each kind of step, and how many on no solver or search."""
    kinds = [
        each.result.rests_on
        for each in outcomes
        if each.holds and each.result is not None and each.result.steps
    ]
    counts = collections.Counter(kind for used in kinds for kind in used)
    return {
        "the checker alone": kinds.count(("checker",)),
        "the checker and cited theorems only": sum(
            all(kind == "checker" or kind.startswith("theorem:") for kind in used) for used in kinds
        ),
        "solver": counts.pop("solver", 0),
        "search": counts.pop("search", 0),
        **{kind: count for kind, count in sorted(counts.items()) if kind != "checker"},
    }
