"""The dimensions and the star number of a table of labels."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.evaluate import folded
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from .tabulation import Listed, listed

_QUICK_SECONDS = 0.5
_SOUGHT = {
    "pdim": "that are shattered at any levels",
    "fat": "that are shattered with this margin",
    "natarajan": "with two labels each that take every choice",
    "graph_dim": "with a label each that take every pattern of agreement",
    "ds_dim": "whose traces hold a pseudo-cube",
    "star": "that form a star",
}


def close_in(goal: Goal, search: Callable[[int], Step | None], refute: Callable[[int], Step]) -> Findings:
    """Raise a lower bound by witnesses until the search for a better one fails.

    `refute(n)` proves the upper bound n, or raises `Rejected`. It goes first, since it is the longest search
    and need then run only once. The higher a bound, the sooner it is proved.
    """

    def upper(bound: int) -> Step | None:
        try:
            return refute(bound)
        except (TooLarge, Undecided):
            raise
        except Rejected:
            return None

    while goal.lower < goal.upper:
        low, found = int(goal.lower), None
        with clock.attempt(_QUICK_SECONDS):
            found = upper(low) or search(low + 1)
        while not found and (middle := (low + int(goal.upper) + 1) // 2) < goal.upper:
            looser = None
            with clock.attempt(_QUICK_SECONDS):
                looser = upper(middle)
            if not looser:
                break
            yield looser
        yield found or upper(low) or search(low + 1)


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
    from .procedures.tables import centres

    chosen: list[int] = []
    with clock.attempt(_QUICK_SECONDS):
        if centres(found.table, everywhere := range(len(found.table.points)), True):
            return list(everywhere)
        for x in everywhere:
            chosen += [x] * bool(centres(found.table, [*chosen, x], True))
    return chosen


def of_table(goal: Goal) -> Findings:
    name = goal.call.name
    if name != "star" and sort_of(goal.call.args[0]) != "valued":
        return  # it is the VC dimension
    found = yield from listed(goal)
    from .procedures.tables import witnesses

    def search(size: int) -> Step | None:
        for chosen, cells in witnesses(found.table, found.query, size):
            has_neighbours = name in ("star", "ds_dim")
            return _with_neighbours(found, chosen) if has_neighbours else _shattered(found, chosen, cells)
        return None

    def refute(bound: int) -> Step:
        why = f"an exhaustive search finds no {plural(bound + 1, 'point')} {_SOUGHT[name]}"
        return found.step("<=", bound).explained(why)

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
        yield from close_in(goal, search, refute)
    except TooLarge as limit:
        yield str(limit)
