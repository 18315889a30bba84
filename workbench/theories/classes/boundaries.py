"""Large shattered sets, with no witness for each labeling: points on a boundary that can cross each one."""

import contextlib
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence

from flint import fmpq, fmpq_mat

from workbench import clock
from workbench.checker.arithmetic.numbers import sign
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    REALS,
    TRUE,
    ZERO,
    Family,
    Term,
    Var,
    fresh,
    is_op,
    substitute,
    term_of,
)
from workbench.prover.citing import Citation, function
from workbench.prover.instances import with_identities
from workbench.prover.wording import in_words

from ..growth.counts import variables_named
from .equivalences import confirming, total
from .families import Point, family_of, point_term, point_values
from .flattening import flattened, powers_of
from .lifting import combination, echelon, pivot
from .membership import parameter_values
from .procedures.conditions import given_signs, leaves, sides_read
from .procedures.signs import at_point
from .shapes import bit_names, in_bits
from .subjects import as_list

_LARGEST_GRID = 300
_SMALL = [fmpq(number) for number in (0, 1, -1, 2, -2)]
_SPARSE_CONCEPTS, _SECANTS_FOR_A_PARAMETER = 24, 5


def _signed(formula: Term, values: Values) -> dict[Term, int]:
    """The sign of each term of a flat formula that does not vanish."""
    require(all(is_op(leaf, *COMPARISONS) for leaf in leaves(formula)), "a quantifier remains")
    signs = {term: sign(value(term, values)) for term in sides_read(formula)}
    return {term: side for term, side in signs.items() if side}


def _has_room(family: Family, concept: list[Term]) -> bool:
    """Whether the constraints hold wherever their terms that do not vanish keep their signs."""
    constraint = all_of(flattened(family).conditions)
    return given_signs(constraint, _signed(constraint, parameter_values(family, concept))) == TRUE


def _gradient(family: Family, point: Point, concept: Values) -> list[fmpq]:
    """In the real parameters, that of the one term that vanishes at the point and decides its label."""
    body, place = flattened(family).body, point_values(family, point)
    signs = _signed(body, {**place, **concept})
    require(len(vanishing := sides_read(body).keys() - signs.keys()) == 1, "it is on no boundary, or on two")
    labels = {given_signs(body, signs | dict.fromkeys(vanishing, side)) for side in (1, -1)}
    ring = Ring(there := at_point(vanishing.pop(), place))
    require(len(labels) == 2 and all(isinstance(atom, Var) for atom in ring.atoms), "it does not cross")
    at, polynomial = [concept[str(atom)] for atom in ring.atoms], ring.polynomial(there)
    slopes = {str(atom): polynomial.derivative(i)(*at) for i, atom in enumerate(ring.atoms)}
    return [slopes.get(name, fmpq(0)) * (over == REALS) for name, over in family.parameters]


def _concepts(family: Family) -> Iterator[list[Term]]:
    """Simple parameters with room on every side."""
    count = len(family.parameters)
    patterns = (
        [0] * count,
        [0] * (count - 1) + [1],
        [(-1) ** (i + 1) for i in range(count)],
        [(-1) ** i for i in range(count)],
        [-1] * (count // 2) + [1] * (count - count // 2),
        range(1, count + 1),
        [1] + [0] * (count - 1),
        [1] * count,
    )
    for concept in ([*map(term_of, pattern)] for pattern in patterns):
        with contextlib.suppress(Rejected):
            if _has_room(family, concept):
                yield concept


def _places(family: Family) -> Iterator[Point]:
    size, count = family.dimension, len(family.parameters)
    axes = [tuple(side * (i == axis) for i in range(size)) for side in (1, -1) for axis in range(size)]
    side = min(count + 1, int(_LARGEST_GRID ** (1 / size)) if size > 1 else count + 1)
    grid = itertools.islice(itertools.product(range(side), repeat=size), max(_LARGEST_GRID, count + 1))
    pairs = (tuple(int(i in pair) for i in range(size)) for pair in itertools.combinations(range(size), 2))
    for place in dict.fromkeys([(0,) * size, *axes, *sorted(grid, key=sum), *itertools.islice(pairs, count)]):
        yield tuple(map(term_of, place))


def _on_secants(family: Family, concept: list[Term]) -> Iterator[Point]:
    """A line through one rational point of a quadric meets it in another."""
    (term, *_), values = sides_read(flattened(family).body), parameter_values(family, concept)

    def at(place: Sequence[fmpq]) -> fmpq:
        require(
            type(found := value(term, {**values, **dict(zip(family.point_names, place, strict=True))}))
            is fmpq,
            "not rational",
        )
        return found

    small = sorted(
        itertools.islice(itertools.product(_SMALL, repeat=family.dimension), 4 * _LARGEST_GRID),
        key=lambda p: sum(map(abs, p)),
    )
    if start := next((place for place in small if not at(place)), None):
        yield tuple(map(literal, start))
        for way in small[: _SECANTS_FOR_A_PARAMETER * len(concept)]:
            ahead, behind = (at([p + side * v for p, v in zip(start, way, strict=True)]) for side in (1, -1))
            if ahead + behind:
                yield tuple(
                    literal(p + v * (behind - ahead) / (ahead + behind))
                    for p, v in zip(start, way, strict=True)
                )


def _sparse_concepts(family: Family) -> Iterator[list[Term]]:
    source = random.Random(0)
    for _ in range(_SPARSE_CONCEPTS):
        concept = [term_of(source.choice((0, 0, 1, 1, -1))) for _ in family.parameters]
        with contextlib.suppress(Rejected):
            if _has_room(family, concept):
                yield concept


def _independent(family: Family, concept: list[Term], places: Iterable[Point]) -> list[Point]:
    values, pulls = parameter_values(family, concept), dict[Point, list[fmpq]]()
    for place in places:
        clock.check()
        with contextlib.suppress(Rejected):
            pulls[place] = _gradient(family, place, values)
        if len(pulls) == len(concept) == fmpq_mat(list(pulls.values())).rank():
            break
    if not pulls:
        return []
    reduced, rank = fmpq_mat(list(pulls.values())).transpose().rref()
    return [list(pulls)[pivot(row)] for row in reduced.tolist()[:rank]]


def _directions(gradients: list[list[fmpq]], rates: Sequence[Term]) -> list[Term]:
    """A change of the parameters whose products with the gradients are these rates."""
    columns = [*map(pivot, echelon(gradients, len(gradients[0])))]
    require(len(columns) == len(gradients), "the gradients are not independent")
    rows = fmpq_mat([[row[column] for column in columns] for row in gradients]).inv().tolist()
    changes = {column: combination(row, rates) for column, row in zip(columns, rows, strict=True)}
    return [changes.get(column, ZERO) for column in range(len(gradients[0]))]


def boundary_citation(subject: Term, listed: Term, points: Sequence[Point], concept: list[Term]) -> Citation:
    plain = flattened(family := family_of(subject))
    values, (t, *u) = (
        parameter_values(family, concept),
        variables_named(fresh("u", family.names) + "_", len(concept) + 1),
    )
    y = variables_named("y", len(points))
    line = {
        name: start + t * change if over == REALS else start
        for (name, over), start, change in zip(family.parameters, concept, u, strict=True)
    }

    def along(term: Term) -> list[Term]:
        ring = Ring(moved := substitute(term, line))
        require(all(atom == t or t.name not in atom.free for atom in ring.atoms), "it is no polynomial")
        return powers_of(ring, ring.polynomial(moved), t)

    sides = [(term, side) for term, read in sides_read(plain.body).items() for side in sorted(read)]
    terms = [total(family, term if side > 0 else -term) for term, side in sides]
    room = [term if side > 0 else -term for term, side in _signed(all_of(plain.conditions), values).items()]
    series, bits = [[*along(term), ZERO, ZERO] for term in terms], bit_names(family, sides)
    place, change = family.point_names, [*map(str, u)]
    return Citation(
        "submersion",
        H=subject,
        n=len(points),
        m=len(terms),
        l=len(room),
        k=len(u),
        x=listed,
        sides=[side for _, side in sides],
        g=function((*family.parameter_names, *place), terms),
        B=function(bits.values(), in_bits(plain.body, bits)),
        q=function(family.parameter_names, room),
        c=function((t.name, *change), tuple(line.values())),
        D=function(map(str, y), _directions([_gradient(family, point, values) for point in points], y)),
        p=function(change, [*map(along, room)]),
        v=function(place, [each[0] for each in series]),
        slopes=function((*place, *change), [each[1] for each in series]),
        rest=function((*place, *change), [each[2:] for each in series]),
    )


def _step(subject: Term, listed: Term, family: Family, points: Sequence[Point], concept: list[Term]) -> Step:
    names = [point_term(point) for point in points]
    settings = in_words([f"{n} = {v}" for n, v in zip(family.parameter_names, concept, strict=True)])
    step = boundary_citation(subject, listed, points, concept).step(
        prover=with_identities(confirming(family))
    )
    return step.explained(
        f"{in_words(names)} lie on the boundary at {settings}, and small changes of the parameters move it "
        "across each of them independently",
        points=names,
    )


def largest_on_a_boundary(
    subject: Term, family: Family, fewest: int, most: float, is_curved: bool
) -> Step | None:
    """`shatters(subject, points)` for as many points as can be found, if they are at least `fewest`."""
    best: tuple[list[Point], list[Term]] = [], []
    for concept in (_sparse_concepts if is_curved else _concepts)(family):
        places = _on_secants(family, concept) if is_curved else _places(family)
        if len(points := _independent(family, concept, places)) > len(best[0]):
            best = points, concept
        if len(points) >= min(most, len(concept)):
            break
    return _step(subject, as_list(best[0]), family, *best) if len(best[0]) >= fewest else None


def on_a_boundary(subject: Term, listed: Term, family: Family, points: Sequence[Point]) -> Step | None:
    with contextlib.suppress(Rejected):
        for concept in _concepts(family):
            with contextlib.suppress(Rejected):
                return _step(subject, listed, family, points, concept)
    return None
