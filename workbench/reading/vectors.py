"""Vectors and their functions, as terms about numbers. One piece of code serves every length."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..checker.evaluate import worked_out
from ..checker.operators import LOOPS
from ..checker.terms import LABELS, OO, Binder, Num, Term, Var, app, fresh, substitute, term_of
from .errors import InputError
from .indices import Ranges, integer, is_within
from .loops import MAX_TERMS, item_at

NO_VALUE = app("/", 1, 0)
POSITION = Var("#position")
_MOST_SUBSETS = 70


@dataclass(frozen=True)
class Vector:
    """Its coordinates count from `first`. If it has `positions`, its one entry is a term in POSITION."""

    entries: tuple[Term, ...]
    length: Term
    first: int = 1
    positions: Term | None = None

    @property
    def last(self) -> Term:
        return self.length if self.first else worked_out(self.length - 1)

    def map(self, change: Callable[[Term], Term]) -> "Vector":
        return replace(self, entries=tuple(map(change, self.entries)))

    def generic(self, index: Term) -> Term:
        return substitute(self.entries[0], {POSITION.name: index})

    def written_out(self) -> "Vector":
        """With an entry for each coordinate, if they are few."""
        if self.positions is None or (count := integer(self.length)) is None or count > MAX_TERMS:
            return self
        return listed([self.generic(term_of(self.first + k)) for k in range(count)], self.first)

    def at(self, index: Term, ranges: Ranges) -> Term:
        """The coordinate, which has no value if the index is out of range."""
        if self.positions == LABELS:
            return self.generic(index)
        if self.positions is not None:
            found = self.generic(index)
        elif isinstance(index, Num) or not self.entries:
            return dict(enumerate(self.entries, self.first)).get(integer(index), NO_VALUE)  # type: ignore[arg-type]
        else:
            found = item_at(self.entries, index, self.first)
        if is_within(index, self.first, self.last, ranges):
            return found
        test = worked_out(app("in", index, app("range", self.first, self.last)))
        return app("if", test, found, NO_VALUE)

    def joined(self, kind: str) -> Term:
        """The sum, prod, min, max, all or any of the entries."""
        if self.positions is None:
            return self.entries[0] if len(self.entries) == 1 else app(LOOPS[kind], *self.entries)
        taken = {part for name in self.entries[0].free for part in (name, *name.split("_"))}
        name = fresh("j" if self.positions == LABELS else "i", taken)
        return Binder(kind, ((name, self.positions),), (), self.generic(Var(name)))


def listed(entries: "list[Term] | tuple[Term, ...]", first: int) -> Vector:
    return Vector(tuple(entries), term_of(len(entries)), first)


def combined(join: Callable[..., Term], vectors: list[Vector], whole: Term) -> Vector:
    """Coordinate by coordinate. A list takes the numbering of a vector beside it."""
    if len(lengths := list(dict.fromkeys(vector.length for vector in vectors))) > 1:
        cause = f"{whole} joins vectors of the lengths {lengths[0]} and {lengths[1]}"
        raise InputError(cause, whole.place, "Give them one length.")
    if len({vector.positions for vector in vectors}) > 1:
        vectors = [vector.written_out() for vector in vectors]
        if any(vector.positions for vector in vectors):
            fix = "Write it with a loop over the coordinates."
            raise InputError(f"{whole} joins vectors that are numbered differently", whole.place, fix)
    rows = zip(*(vector.entries for vector in vectors), strict=True)
    first = max(vector.first for vector in vectors)
    return replace(vectors[0], entries=tuple(itertools.starmap(join, rows)), first=first)


def dot(left: Vector, right: Vector, whole: Term) -> Term:
    return combined(lambda a, b: a**2 if a == b else a * b, [left, right], whole).joined("sum")


def norm(vector: Vector, order: Term) -> Term:
    if order == term_of(2):
        return app("sqrt", dot(vector, vector, order))
    if order == -OO or (isinstance(order, Num) and order.value <= 0):
        fix = "To count, write sum(1 if x[i] != 0 else 0 for i in 1..d)."
        raise InputError(f"the order of a norm must be positive, not {order}", order.place, fix)
    sizes = vector.map(lambda entry: app("abs", entry))
    if order in (OO, term_of(1)):
        return sizes.joined("max" if order == OO else "sum")
    return sizes.map(lambda size: size**order).joined("sum") ** (1 / order)


def _exponentials(vector: Vector) -> Vector:
    return vector.map(lambda entry: app("exp", entry))


def logsumexp(vector: Vector) -> Term:
    return app("log", _exponentials(vector).joined("sum"))


def softmax(vector: Vector) -> Vector:
    total = _exponentials(vector).joined("sum")
    return _exponentials(vector).map(lambda entry: entry / total)


def argmax(vector: Vector) -> Term:
    """The first of a tie."""
    if (vector := vector.written_out()).positions:
        top = vector.joined("max")
        return vector.map(lambda entry: app("if", app("==", entry, top), POSITION, vector.last)).joined("min")
    found = vector.last
    for k, entry in reversed(list(enumerate(vector.entries[:-1]))):
        wins = app("and", *(app(">=", entry, later) for later in vector.entries[k + 1 :]))
        found = app("if", wins, vector.first + k, found)
    return found


def rising(vector: Vector) -> Vector:
    """The k-th smallest entry is the least that k entries do not exceed."""
    vector = vector.written_out()
    count, rank = len(vector.entries), Var("#rank")
    if vector.positions is None and math.comb(count, count // 2) <= _MOST_SUBSETS:
        return listed([_smallest(vector.entries, k + 1) for k in range(count)], vector.first)
    top, level = vector.joined("max"), Var("#level")
    below = vector.map(lambda entry: app("if", app("<=", entry, level), 1, 0)).joined("sum")
    candidate = app("if", app(">=" if vector.first else ">", below, rank), level, top)
    least = vector.map(lambda entry: substitute(candidate, {level.name: entry})).joined("min")
    ranks = [POSITION] if vector.positions else [term_of(vector.first + k) for k in range(count)]
    return replace(vector, entries=tuple(substitute(least, {rank.name: each}) for each in ranks))


def _smallest(entries: tuple[Term, ...], rank: int) -> Term:
    subsets = itertools.combinations(entries, rank)
    return listed([listed(subset, 0).joined("max") for subset in subsets], 0).joined("min")


FUNCTIONS: dict[str, Callable[[Vector], Term | Vector]] = {
    "logsumexp": logsumexp,
    "softmax": softmax,
    "argmax": argmax,
    "sorted": rising,
}
