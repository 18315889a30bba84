"""The dimensions and the star number of a table of labels."""

from collections.abc import Sequence
from typing import Any

from workbench import clock
from workbench.checker.errors import TooLarge
from workbench.checker.evaluate import folded
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from ..finite.climbing import Climb, climb
from .tabulation import Listed, listed

_MOST_CENTRES, _GREEDY_WORK = 64, 1 << 21
_SOUGHT = {
    "pdim": "that are shattered at any levels",
    "fat": "that are shattered with this margin",
    "natarajan": "with two labels each that take every choice",
    "graph_dim": "with a label each that take every pattern of agreement",
    "ds_dim": "whose traces hold a pseudo-cube",
    "star": "that form a star",
}


def _shattered(found: Listed, splits: Sequence[Any], cells: Sequence[int]) -> Step:
    name, columns = found.query.name, found.table.columns
    positions, shows = [split[0] for split in splits], dict[str, object]()
    if name == "natarajan":
        pairs = ", ".join(f"{found.label(a)} or {found.label(b)}" for _, a, b in splits)
        how = f"every choice of the labels {pairs}"
    elif name == "graph_dim":
        how = f"every pattern of agreement with the labels {in_words([found.label(a) for _, a in splits])}"
    else:
        ends = [(found.label(a), found.label(columns[x][columns[x] >= b].min())) for x, a, b in splits]
        levels = [high if name == "pdim" else folded((low + high) / 2) for low, high in ends]
        shows["levels"] = levels
        how = f"all {len(cells)} labelings at the level{'s' * (len(splits) > 1)} {in_words(levels)}"
    why = f"at {in_words(found.points(positions))}, the functions give {how}"
    rows = [(cell & -cell).bit_length() - 1 for cell in cells]
    return found.step(">=", len(splits), splits).explained(why, **found.shown(rows, positions), **shows)


def _with_neighbours(found: Listed, positions: Sequence[int]) -> Step:
    from .procedures.tables import centres

    is_star = found.query.name == "star"
    rows, where = centres(found.table, positions, is_star), in_words(found.points(positions))
    why = f"on {where}, each of {len(rows)} traces has at each point a neighbour that differs only there"
    if is_star:
        differ = found.table.columns[[*positions]] != found.table.columns[[*positions]][:, rows[:1]]
        rows = [rows[0], *(differ & (differ.sum(axis=0) == 1)).argmax(axis=1).tolist()]
        why = f"for each of {where}, a concept differs from {found.in_words(rows[0])} there and at no other"
    return found.step(">=", len(positions), [positions]).explained(why, **found.shown(rows, positions))


def _greedy_star(found: Listed) -> list[int]:
    """A large star is out of the search's reach, but often there for the taking."""
    from .procedures.tables import mask

    columns, stars = found.table.columns, list[list[int]]()
    count = min(_MOST_CENTRES, 1 + _GREEDY_WORK // max(1, len(columns)) ** 2)
    for centre in {*range(0, len(found.table), 1 + len(found.table) // count), len(found.table) - 1}:
        differing = [(x, mask(column != column[centre])) for x, column in enumerate(columns)]
        for order in (differing, differing[::-1]):
            clock.check()
            agreeing, alone = (1 << len(found.table)) - 1, dict[int, int]()  # the rows that differ just there
            for x, rows in order:
                if agreeing & rows and all(own & ~rows for own in alone.values()):
                    alone = {y: own & ~rows for y, own in alone.items()} | {x: agreeing & rows}
                    agreeing &= ~rows
            stars.append(sorted(alone))
    return max(stars, key=len)


def of_table(goal: Goal) -> Findings:
    name = goal.call.name
    if name != "star" and sort_of(goal.call.args[0]) != "valued":
        return  # it is the VC dimension
    found = yield from listed(goal)
    from ..finite.searching import shattered_set
    from .procedures.tables import as_sets, witnesses

    def search(size: int) -> tuple[Sequence[Any], Sequence[int]] | None:
        system = as_sets(found.table, found.query)
        among = [system.points[x] for x in shattered_set(system, size) or ()] if system else []
        return next(witnesses(found.table, found.query, size, among), None)

    def lower_step(witness: tuple[Sequence[Any], Sequence[int]], _: int) -> Step:
        return (
            _with_neighbours(found, witness[0]) if name in ("star", "ds_dim") else _shattered(found, *witness)
        )

    plan = Climb(
        search,
        lambda _, size: size,
        lower_step,
        lambda bound: found.refuted(bound, f"{plural(bound + 1, 'point')} {_SOUGHT[name]}"),
    )
    width, count = len(found.table.points), len(found.table)
    most = min(width, count - 1 if name == "star" else count.bit_length() - 1)
    needed = (
        f"{most + 1} would take {most + 2 if name == 'star' else 2 << most} concepts, of {len(found.table):,}"
    )
    yield found.step("<=", most).explained(
        f"the class has {plural(width, 'point')}" if most == width else needed
    )
    try:
        yield found.step(">=", 0).explained("there is a concept")
        if name == "star" and (chosen := _greedy_star(found)):
            yield _with_neighbours(found, chosen)
        yield from climb(goal, plan)
    except TooLarge as limit:
        yield str(limit)
