"""Every pattern of signs that linear forms take, each with a place that has it, from which a witness comes.

The closure of each face of a central arrangement holds a ray. So the patterns are those of the rays, each
combined with every pattern of the forms that vanish on it.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpz_mat

from workbench import clock
from workbench.checker.errors import TooLarge
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import ONE, Term, app, is_op

from .procedures.cells import linked
from .procedures.conditions import Signs, as_labels, given_signs, sides_read, where_true
from .procedures.signs import LinearForm, Vector, integral

# Far along the first ray, then less far along the next; and last, a sign for each of some independent forms.
Place = tuple[tuple[Vector, ...], tuple[Vector, ...], tuple[int, ...]]
_BETWEEN_CHECKS = 256
_COMBINATIONS_FOR_A_LABELING = 300
_MOST_COMBINATIONS = 5_000_000
_TOP_BIT = bytes(b"01"[byte >> 7] for byte in range(256))
Masks = dict[int, tuple[Any, ...]]
Forms = Mapping[Term, Sequence[LinearForm]]


def _direction(row: Sequence[int]) -> Vector:
    common = math.gcd(*row) * (1 if next(filter(None, row)) > 0 else -1)
    return tuple(entry // common for entry in row)


def leading_columns(rows: Sequence[Vector]) -> list[int]:
    reduced, _, rank = fmpz_mat(rows).rref()
    return [next(i for i, entry in enumerate(row) if entry) for row in reduced.tolist()[:rank]]


class SignTable:
    """The signs of many linear forms at once: each column is one long integer, with a lane for each row."""

    def __init__(self, rows: Sequence[Vector]) -> None:
        self.rows = rows
        self._height = max((sum(map(abs, row)) for row in rows), default=0)
        self._packed: dict[int, tuple[int, list[int]]] = {}

    def signs(self, vector: Sequence[int]) -> Signs:
        """Bit i is about row i. There must be a row."""
        largest = self._height * max(map(abs, vector), default=0)
        lane = 4 * (largest.bit_length() // 32 + 1)  # bytes, with a bit to spare
        if lane not in self._packed:
            columns = [[(1 << 8 * lane - 1) - 1] * len(self.rows), *zip(*self.rows, strict=True)]
            bias, *packed = (sum(entry << 8 * lane * i for i, entry in enumerate(c)) for c in columns)
            self._packed[lane] = bias, packed
        bias, packed = self._packed[lane]
        total, size = sum(map(int.__mul__, packed, vector)), lane * len(self.rows)
        return (
            int((bias + total).to_bytes(size)[::lane].translate(_TOP_BIT), 2),
            int((bias - total).to_bytes(size)[::lane].translate(_TOP_BIT), 2),
        )


class Arrangement:
    """Among the `wanted` bits, a pattern has i if row i is positive, and `len(rows) + i` if negative."""

    def __init__(self, rows: Sequence[Vector], wanted: int) -> None:
        self.table, self.wanted, self.size = SignTable(rows), wanted, len(rows)
        self.planes: dict[Vector, Signs] = {}
        for index, row in enumerate(rows):
            if any(row):
                along, against = self.planes.get(direction := _direction(row), (0, 0))
                bit, positive = 1 << index, next(filter(None, row)) > 0
                self.planes[direction] = (along | bit, against) if positive else (along, against | bit)
        self._masks = {direction: along | against for direction, (along, against) in self.planes.items()}
        self._outcomes = {direction: self._by_side(*signs) for direction, signs in self.planes.items()}
        self._known: dict[tuple[Vector, ...], dict[int, Place]] = {}

    def _pattern(self, positive: int, negative: int) -> int:
        return (positive | negative << self.size) & self.wanted

    def _by_side(self, along: int, against: int) -> dict[int, int]:
        return {0: 0, self._pattern(against, along): -1, self._pattern(along, against): 1}

    def _independent(self, planes: tuple[Vector, ...]) -> dict[int, Place]:
        found: dict[int, tuple[int, ...]] = {0: ()}
        for plane in planes:
            clock.check()
            found = {
                p | q: (*sides, side)
                for p, sides in found.items()
                for q, side in self._outcomes[plane].items()
            }
        return {pattern: ((), planes, sides) for pattern, sides in found.items()}

    def _rays(
        self, planes: tuple[Vector, ...], columns: list[int]
    ) -> Iterator[tuple[Vector, tuple[Vector, ...]]]:
        """One ray on each line of the arrangement, with independent planes that meet in it."""
        seen, rank = set(), len(columns)
        short = {plane: [plane[column] for column in columns] for plane in planes}
        for chosen in itertools.combinations(planes, rank - 1):
            clock.check()
            kernel, nullity = fmpz_mat(
                rank - 1, rank, [e for plane in chosen for e in short[plane]]
            ).nullspace()
            if nullity == 1:
                ray = [0] * len(planes[0])
                for position, column in enumerate(columns):
                    ray[column] = int(kernel[position, 0])
                if (line := _direction(ray)) not in seen:
                    seen.add(line)
                    yield line, chosen

    def patterns(self, planes: tuple[Vector, ...] | None = None) -> dict[int, Place]:
        """The patterns of the rows in these planes, each with a place that has it."""
        planes = tuple(self.planes) if planes is None else planes
        if planes in self._known:
            return self._known[planes]
        columns = leading_columns(planes) if planes else []
        if len(columns) == len(planes):
            return self._independent(planes)
        found: dict[int, Place] = {}
        active = sum(self._masks[plane] for plane in planes)
        for ray, chosen in self._rays(planes, columns):
            positive, negative = (mask & active for mask in self.table.signs(ray))
            zero = active ^ positive ^ negative
            if zero == sum(self._masks[plane] for plane in chosen):
                near = self._independent(chosen)
            else:
                near = self.patterns(tuple(plane for plane in planes if self._masks[plane] & zero))
            back = tuple(-entry for entry in ray)
            for far, end in (
                (self._pattern(positive, negative), ray),
                (self._pattern(negative, positive), back),
            ):
                for pattern, place in near.items():
                    if far | pattern not in found:
                        found[far | pattern] = ((end, *place[0]), *place[1:])
        found.setdefault(0, ((), (), ()))
        self._known[planes] = found
        return found


@dataclass(frozen=True)
class Choice:
    """Signs that some terms can take together, each with what brings them about."""

    terms: frozenset[Term]
    options: Sequence[tuple[Mapping[Term, Signs], Any]]


@functools.lru_cache(maxsize=1024)
def _independent_parts(formula: Term, choices: tuple[frozenset[Term], ...]) -> tuple[list[int], list[Term]]:
    """The choices that the formula reads, and its operands, grouped so that no two groups share a choice."""

    def read_by(part: Term) -> set[int]:
        return {index for index, terms in enumerate(choices) if not terms.isdisjoint(sides_read(part))}

    op = "or" if is_op(formula, "or") else "and"
    groups = linked([(read_by(part), [part]) for part in (formula.children if is_op(formula, op) else ())])
    return sorted(read_by(formula)), [app(op, *parts) for _, parts in groups]


def _is_guard(choice: Choice, everywhere: int) -> bool:
    return all(
        mask in (0, everywhere) for signs, _ in choice.options for pair in signs.values() for mask in pair
    )


def _by_guard(formula: Term, guard: Choice, choices: Sequence[Choice], everywhere: int, most: float) -> Masks:
    """Once signs that are the same at all points are fixed, the rest may fall into independent parts."""
    found: Masks = {}
    for signs, cause in guard.options:
        case = given_signs(
            formula, {term: bool(above) - bool(below) for term, (above, below) in signs.items()}
        )
        for mask, causes in combined(case, choices, everywhere, most).items():
            found.setdefault(mask, (cause, *causes))
    return found


def combined(formula: Term, choices: Sequence[Choice], everywhere: int, most: float = math.inf) -> Masks:
    """Each mask of the formula under independent choices, with an option from each choice that it reads.

    Choices that the formula entangles are tried in all combinations, if there are at `most` so many.
    """
    read, parts = _independent_parts(formula, tuple(choice.terms for choice in choices))
    found: Masks = {}
    if len(parts) < 2:
        guards = (choices[index] for index in read if len(read) > 1 and _is_guard(choices[index], everywhere))
        if guard := next(guards, None):
            return _by_guard(formula, guard, choices, everywhere, most)
        if len(read) > 1 and math.prod(len(choices[index].options) for index in read) > most:
            raise TooLarge("the conditions have too many combinations")
        for count, options in enumerate(itertools.product(*(choices[index].options for index in read))):
            if count % _BETWEEN_CHECKS == 0:
                clock.check()
            signs = {term: masks for option, _ in options for term, masks in option.items()}
            if (mask := where_true(formula, signs, everywhere)) not in found:
                found[mask] = tuple(cause for _, cause in options)
        return found
    meet = is_op(formula, "and")
    found = combined(parts[0], choices, everywhere, most)
    for part in parts[1:]:
        before, found = found, {}
        for mask, causes in combined(part, choices, everywhere, most).items():
            clock.check()
            for other, earlier in before.items():
                if (result := mask & other if meet else mask | other) not in found:
                    found[result] = (*earlier, *causes)
    return found


class Block:
    """The terms that share weights, and the arrangement that the points make of them."""

    def __init__(self, body: Term, condition: Term, forms: Forms, terms: list[Term]) -> None:
        self.terms, self.count = list(dict.fromkeys(terms)), len(forms[terms[0]])
        self.condition = all_of(part for part in conjuncts(condition) if set(sides_read(part)) <= set(terms))
        own = [form for term in self.terms for form in forms[term]]
        self.weights = [*dict.fromkeys(weight for form in own for weight in form if weight != ONE), ONE]
        sides = sides_read(app("and", body, condition))
        asked = [sides[term] for term in self.terms for _ in range(self.count)]
        self.is_affine = any(ONE in form for form in own)
        if self.is_affine:  # the weight 1 becomes a last coordinate, which must be positive
            own, asked = [*own, {ONE: fmpq(1)}], [*asked, {1}]
        bits = [side in wanted for side in (1, -1) for wanted in asked]
        rows = [integral([form.get(weight, fmpq(0)) for weight in self.weights]) for form in own]
        self.arrangement = Arrangement(rows, sum(bit << i for i, bit in enumerate(bits)))

    def choice(self) -> Choice:
        everywhere, size, options = (1 << self.count) - 1, self.arrangement.size, []
        for pattern, place in self.arrangement.patterns().items():
            own = {term: pattern >> i * self.count for i, term in enumerate(self.terms)}
            signs = {term: (bits & everywhere, bits >> size & everywhere) for term, bits in own.items()}
            if (not self.is_affine or pattern >> size - 1 & 1) and where_true(
                self.condition, signs, everywhere
            ):
                options.append((signs, (self, place, pattern)))
        return Choice(frozenset(self.terms), options)


def blocks_of(body: Term, condition: Term, forms: Forms) -> list[Block]:
    """`forms` has each term of the body and of the condition on the weights, at each of the points."""
    together = [*([term] for term in sides_read(body)), *(list(sides_read(c)) for c in conjuncts(condition))]
    weights = {term: {weight for form in forms[term] for weight in form} - {ONE} for term in forms}
    groups = [(set(terms).union(*(weights[term] for term in terms)), terms) for terms in together if terms]
    return [Block(body, condition, forms, terms) for _, terms in linked(groups)]


def labelings(
    body: Term, blocks: Sequence[Block], count: int
) -> dict[str, tuple[tuple[Block, Place, int], ...]]:
    """The labelings of `count` points by the weights that the blocks allow, with a place in each block."""
    choices = [block.choice() for block in blocks]
    if not all(choice.options for choice in choices):
        return {}
    most = min(_COMBINATIONS_FOR_A_LABELING << count, _MOST_COMBINATIONS)
    found = combined(body, choices, (1 << count) - 1, most)
    # A block that the formula does not read may be anywhere; a later place overrides this one.
    anywhere = tuple(choice.options[0][1] for choice in choices)
    return {as_labels(mask, count): (*anywhere, *causes) for mask, causes in found.items()}
