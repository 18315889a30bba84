"""The sentences for a step that a decision procedure took, read from its data when somebody asks."""

import functools

from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import subterms
from workbench.checker.unknowns import is_opaque
from workbench.prover.explanations import OUTLINES
from workbench.prover.wording import in_words

from .covers import by_cells
from .instances import about_reals, by_induction, by_instances
from .multipliers import by_multipliers
from .terms import is_readable, tidy

_LONGEST_CLAIM, _LONGEST_LINE = 140, 500  # characters


def _by_solver(step: Step, _: str) -> list[str]:
    sequent = Sequent.of(step.claim)
    if not is_readable(sequent.body):
        return ["it is left to Z3 that the conditions pick the case in which the value is as claimed"]
    given = f" wherever {all_of(conjuncts(*sequent.conditions))}" if sequent.conditions else ""
    opaque = [*dict.fromkeys(term for term in subterms(step.claim) if is_opaque(term))]
    known = f"; of {in_words(opaque)} it is told only their ranges, order and tangent bounds"
    return [f"it is left to Z3 that {tidy(sequent.body)}{given}{known * bool(opaque)}"]


_OUTLINED = {"farkas": by_multipliers, "cover": by_cells, "solver": _by_solver}


def _filled_in(step: Step, is_named: bool) -> list[str]:
    """A method may have put words of its own before the outline, which then name the claim."""
    body, outline = str(tidy(Sequent.of(step.claim).body)), OUTLINES[step.rule]
    is_named |= not step.why.startswith(outline) or len(body) > _LONGEST_CLAIM
    said = _OUTLINED[step.rule](step, "it" if is_named else body)
    if max(map(len, said), default=0) > _LONGEST_LINE:
        return [step.why]
    return [*(step.why.replace(outline, first) for first in said[:1]), *said[1:]]


@functools.lru_cache(maxsize=256)
def narrated(step: Step, is_named: bool) -> list[str]:
    """A sentence, and the lines that stand under it. `is_named` says that the reader knows what it claims."""
    if step.rule in OUTLINES and OUTLINES[step.rule] in step.why:
        return _filled_in(step, is_named)
    if step.rule == "identity" and step.why:
        body = Sequent.of(step.claim).body
        named = "the two sides" if is_named or not is_readable(body) else f"the sides of {body}"
        return [step.why.replace("both sides have the same normal form", f"{named} simplify to the same")]
    if step.rule == "induction" and step.why:
        return by_induction(step)
    if step.rule == "from_instances" and step.why:
        return by_instances(step)
    if step.rule == "instance":
        return [*filter(None, [step.why]), *about_reals(step, narrated)]
    return [step.why] * bool(step.why)
