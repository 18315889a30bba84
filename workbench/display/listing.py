"""What `workbench check` prints: a line for each claim, and a summary."""

import collections
import functools
import operator
import textwrap
from collections.abc import Iterator, Sequence

import click

from ..claims.outcomes import Checked, bases
from ..prover.wording import plural
from ..queries.solver_steps import CrossCheck
from .phrases import headline, shortened
from .terminal import printable

_MOST_PLACES = 10


def claim_lines(checked: Checked) -> str:
    entry = checked.claim.entry
    said = shortened(
        f"{entry.name}: {entry.text}" if entry.name and entry.kind not in ("let", "define") else entry.text
    )
    if not checked.holds:
        said += f"\n{textwrap.indent(checked.account(), '    ')}"
    elif entry.kind == "show" and checked.result is not None:
        said += f"  =>  {shortened(headline(checked.result))}"
    if checked.holds and checked.cross_check and checked.cross_check.undecided:
        said += f"  (cvc5 leaves {len(checked.cross_check.undecided)} undecided)"
    if checked.holds and entry.kind == "claim" and checked.result is not None:
        # A proved claim has notes only on its files, and where its own hint did not go through.
        said += "".join(f"\n    note: {note}" for note in checked.result.notes)
    verdict = click.style(
        f"{checked.verdict:7}", fg="green" if checked.holds else "red", bold=not checked.holds
    )
    return f"{printable(entry.place)}: {verdict} {printable(said)}"


def tally(outcomes: Sequence[Checked]) -> str:
    counts = collections.Counter[str](checked.verdict for checked in outcomes)
    order = ("FAILED", "unreadable", "proved", "refuted", "shown", "assumed")
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in order if counts[verdict])
    return f"{len(outcomes)} claim{'s' * (len(outcomes) > 1)}: {parts}"


def cross_checks(outcomes: Sequence[Checked]) -> CrossCheck:
    return functools.reduce(operator.or_, (each.cross_check or CrossCheck() for each in outcomes))


def _trust(outcomes: Sequence[Checked], holding: int) -> Iterator[str]:
    counts = bases(outcomes)
    yield (
        f"Of the {holding} that hold{'s' * (holding == 1)}, this many rest on the checker alone: "
        f"{counts['the checker alone']}; on the solver: {counts['solver']}; on a search: {counts['search']}"
    )
    theorems, procedures = (
        sum(kind.startswith(start) for kind in counts) for start in ("theorem:", "procedure:")
    )
    if theorems or procedures:
        yield f"Together they rest on {plural(theorems, 'theorem')} and {plural(procedures, 'procedure')}"
    assumed = (each.claim.assumed.name for each in outcomes if each.claim.assumed)
    if own := [
        f"{name} ({count})" for name in dict.fromkeys(assumed) if (count := counts.get(f"theorem:{name}"))
    ]:
        yield f"Some rest on your own assumptions: {', '.join(own)}"
    if replayed := sum(each.is_replayed for each in outcomes):
        yield f"{plural(replayed, 'certificate')} replayed"


def summary(outcomes: Sequence[Checked], cross_check: bool) -> str:
    holding = sum(checked.holds and checked.verdict != "assumed" for checked in outcomes)
    lines = list(_trust(outcomes, holding)) if holding else []
    if cross_check:
        lines.append(str(cross_checks(outcomes)))
    if places := [checked.claim.entry.place for checked in outcomes if not checked.holds]:
        lines.append(f"See {', '.join(places[:_MOST_PLACES])}{', ...' * (len(places) > _MOST_PLACES)}")
    return printable("\n".join((*lines, tally(outcomes))))
