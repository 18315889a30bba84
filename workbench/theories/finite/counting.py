"""Upper bounds that follow from the number of concepts, or from how evenly a point can split them."""

import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from workbench.checker.errors import Rejected
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, app
from workbench.prover.citing import Citation, Given, chained, cite, concluded
from workbench.prover.proving import prove

from .tabulation import Tabulated


class Counted(NamedTuple):
    """The `bound` that a theorem gives at these values, and a `sharp` one that a search confirms at once."""

    theorem: str
    values: Mapping[str, Given]
    bound: int
    sharp: int
    why: str


def _by_theorem(query: Call, table: Tabulated, counted: Counted) -> Step:
    size = table.checked(app("==", Call("size", (table.subject,)), len(table.system)))

    def shown(needed: Term) -> Step:
        return concluded(needed, size.as_routine()) if has_query(needed) else prove(needed)

    citation = Citation(counted.theorem, H=table.subject, **counted.values)
    claim = app("<=", query, counted.bound)
    if query.name != "mistakes" or query.options:
        return citation.step(claim=claim, prover=shown)
    unlimited = cite("unlimited_rounds", H=table.subject, learner=query.args[1])
    return chained(claim, unlimited.as_routine(), citation.step(prover=shown).as_routine())


def first_upper_bound(query: Call, table: Tabulated, counted: Counted) -> Step:
    with contextlib.suppress(Rejected):
        if counted.bound <= counted.sharp:
            return _by_theorem(query, table, counted).explained(counted.why)
    try:
        return table.checked(app("<=", query, counted.sharp)).explained(counted.why)
    except Rejected:  # the table is too large for the search
        return _by_theorem(query, table, counted).explained(f"there are {len(table.system):,} concepts")
