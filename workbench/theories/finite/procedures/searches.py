"""Witnesses in a set system: what one shows, and the searches for them, which a method and its step share."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures

import numpy as np

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.terms import OO, Call, Term, Text

from ..threads import deep_recursion, spared_numba, thread_count, wait_for
from . import kernels
from .systems import Flags, Indices, SetSystem, dense, distinct, within_limit

Kernel = Callable[..., int]
Outcome = tuple[int, list[int] | None]  # how many were found, and a witness if they reach the goal

_ALL = 1 << 62


def natural_of(term: Term) -> int:
    require((count := integer_of(term)) >= 0, f"{term} is negative")
    return count


def rounds_of(query: Call) -> float:
    return math.inf if (rounds := query.option("rounds") or OO) == OO else natural_of(rounds)


def mistaken(system: SetSystem, learner: str, points: Sequence[Term], labels: list[int]) -> Iterator[bool]:
    """Whether the learner errs on each example, if the adversary settles each free choice and tie."""
    require(len(labels) == len(points), "the labels do not fit the points")
    survivors, holders = np.ones(len(system), bool), dense(system.traces(points)).T
    for inside, label in zip(holders, labels, strict=True):
        survivors, wrong = survivors & (inside == label), survivors & (inside != label)
        require(survivors.any(), "no concept agrees with the examples")
        yield bool(wrong.sum() >= (survivors.sum() if learner == "halving" else 1))


def depth_of(system: SetSystem, nodes: Sequence[Term]) -> int:
    """That of the tree, if it is shattered; or else -1."""
    return len(nodes).bit_length() if len(np.unique(system.leaves(nodes))) > len(nodes) else -1


def attained(system: SetSystem, query: Call, points: list[Term], labels: list[list[int]]) -> int:
    """The lower bound that the points show, or for `mistakes` the labelled examples."""
    require(all(system.position(p) < len(system.points) for p in points), "a point is not one of the class")
    match query.name, query.args[-1]:
        case "vc", _:
            return len(points) if len(system.labelings(points)) == 1 << len(points) else -1
        case "ldim", _:
            return depth_of(system, points)
        case "tree", depth:
            return depth_of(system, points) >= natural_of(depth)
        case "growth", size if len(points) <= natural_of(size):
            return len(system.labelings(points))
        case "ladder", length if len(points) == natural_of(length):
            rungs = {("1" * rung).ljust(len(points), "0") for rung in range(len(points))}
            return rungs <= system.labelings(points).keys()
        case "mistakes", Text("consistent" | "halving" as learner) if len(points) <= rounds_of(query):
            return sum(mistaken(system, learner, points, labels[0] if labels else []))
    raise Rejected(f"these points are no witness for {query.name}")


@functools.lru_cache(maxsize=4)
def _arranged(system: SetSystem, twins: bool) -> tuple[Indices, Indices, list[tuple]]:
    """The points, those that split most evenly first; how many concepts hold each; and a kernel's lists."""
    points = np.arange(len(system.points)) if twins else distinct(system.holders[:-1])[0]
    sizes = np.diff(system.holders.indptr).astype(np.int64)
    points = points[np.argsort(abs(2 * sizes[points] - len(system)), kind="stable")]
    both = system.holders[points].T.tocsr(), system.holders[points]
    return points, sizes[points], [(np.int64(m.indptr), np.int64(m.indices), m.shape[1]) for m in both]


@functools.lru_cache(maxsize=64)
def _search(kernel: Kernel, system: SetSystem, room: int, sides: tuple[int, int], goal: int = 1) -> Outcome:
    """Its roots are the points that leave at least so many concepts without them, and with them."""
    points, sizes, matrices = _arranged(system, goal == _ALL)
    roots = np.flatnonzero((sides[0] <= len(system) - sizes) & (sides[1] <= sizes))
    if not len(roots) or (room == 1 and kernel is not kernels.traces):
        return len(roots), points[roots[:1]].tolist() or None

    def work(code: Kernel, stop: Indices, batch: Indices) -> tuple[int, Indices]:
        lists = ((starts, entries, np.zeros(width, np.int64)) for starts, entries, width in matrices)
        with np.errstate(over="ignore"):
            return code(stop, found := np.zeros(room, np.int64), batch, *lists, goal), found

    def run(code: Kernel, parts: int) -> Outcome:
        """Batches are read in turn: no witness depends on the threads, and none is read once they stop."""
        stop, pool, total = np.zeros(1, np.int64), futures.ThreadPoolExecutor(thread_count()), 0
        try:
            batches = [pool.submit(work, code, stop, batch) for batch in np.array_split(roots, parts)]
            for done, batch in enumerate(batches):
                wait_for(batch, f"searching: part {done + 1} of {parts}")
                if (total := total + batch.result()[0]) >= goal:
                    return total, points[batch.result()[1]].tolist()
            return total, None
        finally:
            stop[0] = 1
            pool.shutdown(wait=False, cancel_futures=True)

    with spared_numba(kernel, len(system) * len(points)) as is_tiny:
        if is_tiny:
            return run(kernel, 1)
    with clock.paused():
        from .compiling import compiled

        code = compiled(kernel)
    return run(code, min(len(roots) // 2 + 1, 32))


def bounds_on_count(system: SetSystem) -> Iterator[tuple[int, int]]:
    """On the number of shattered sets, as one size after another is counted. d points take 2^d concepts."""
    counted, sizes = 0, range(len(system).bit_length())
    for size in sizes:
        yield counted, counted + sum(math.comb(len(system.points), each) for each in sizes[size:])
        if not (number := _search(kernels.sets, system, size, (1 << size - 1,) * 2, _ALL)[0] if size else 1):
            break
        counted += number
    yield counted, counted


def _has_rank(table: Flags, wanted: int) -> bool:
    """Examples that each rule out a concept are independent columns of the differences, over GF(2)."""
    basis: dict[int, int] = {}
    for vector in map(int.from_bytes, np.packbits((table ^ table[:1]).T, axis=1)):
        while vector and len(basis) < wanted:
            vector ^= basis.setdefault(vector.bit_length(), vector)
    return len(basis) >= wanted


class Game:
    """The adversary against Consistent or Halving. A position is the table of the surviving concepts."""

    def __init__(self, system: SetSystem, learner: str) -> None:
        self.is_halving, self.start = learner == "halving", dense(system.concepts)
        self._known: dict[tuple[bytes, tuple[int, ...], int, float], bool] = {}

    def _wins_after(self, table: Flags, move: int, mistakes: int, rounds: float) -> bool:
        rest = table[table[:, move // 2] == move % 2]
        rest = rest.compress((rest != rest[:1]).any(axis=0), axis=1)
        rounds = math.inf if rounds > rest.shape[1] else rounds - 1
        if (key := (np.packbits(rest).tobytes(), rest.shape, mistakes, rounds)) not in self._known:
            self._known[key] = not mistakes or self.winning_move(rest, mistakes, rounds) is not None
        return self._known[key]

    def winning_move(self, table: Flags, mistakes: int, rounds: float) -> tuple[int, int] | None:
        """A column and a label with which the adversary forces so many mistakes, one or more."""
        clock.check()
        if mistakes > rounds or not _has_rank(table, mistakes):
            return None
        held, need = table.sum(axis=0), 1 << mistakes - 1 if self.is_halving else mistakes
        sizes, hopeful = np.stack((len(table) - held, held), axis=1).ravel(), False
        errs = (2 * sizes <= len(table)) | (not self.is_halving)
        moves = np.lexsort((-sizes, ~errs))
        for move in (moves := moves[(need <= sizes[moves]) & (sizes[moves] < len(table))].tolist()):
            # The next mistake could as well be this example first, followed by those that led up to it.
            if errs[move] or (not hopeful and len(table) - sizes[move] >= need):
                if (enough := self._wins_after(table, move, mistakes - 1, rounds)) and errs[move]:
                    return divmod(move, 2)
                hopeful |= enough
        for move in moves if hopeful else ():
            if not errs[move] and sizes[move] >= 2 * need and self._wins_after(table, move, mistakes, rounds):
                return divmod(move, 2)
        return None


game_of = functools.lru_cache(maxsize=1)(Game)


def witness(system: SetSystem, query: Call, value: int) -> Sequence[int] | None:
    """Points with which a query reaches a value, or is true; None if there are none.

    Of a tree they are all levels but the last, and of a game the first move.
    """
    match query.name, query.args[-1]:
        case "vc" | "ldim" | "tree" as name, last:
            size = natural_of(last) if name == "tree" else value
            if not 0 < size < len(system).bit_length():  # each labeling takes a concept
                return [] if size < len(system).bit_length() else None
            kernel, room = (kernels.sets, size) if name == "vc" else (kernels.trees, 1 << size - 1)
            return _search(kernel, system, room, (1 << size - 1,) * 2)[1]
        case "ladder", last:
            if not 0 < (length := natural_of(last)) <= len(system):
                return None if length else []
            return _search(kernels.ladders, system, length, (1, length - 1))[1]
        case "growth", last:
            size = min(natural_of(last), len(system.points))
            if not 1 < value <= min(len(system), 1 << size):
                return [] if value <= min(len(system), 1) else None
            within_limit(4 * size * len(system))  # the search holds so much when it is deepest
            return _search(kernels.traces, system, size, (1, 1), value)[1]
        case "mistakes", Text("consistent" | "halving" as learner) if value > 0:
            with deep_recursion(2 * min((game := game_of(system, learner)).start.shape)):
                return game.winning_move(game.start, value, rounds_of(query))
    raise Rejected(f"no search settles {query.name}")
