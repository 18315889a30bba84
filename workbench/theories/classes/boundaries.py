"""Large shattered sets, with no witness for each labeling: points on a boundary that can cross each one."""

import contextlib
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence

from flint import fmpq, fmpq_mat

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Family, Term, term_of
from workbench.prover.wording import in_words

from .families import Point, point_term, point_values
from .flattening import flattened
from .lifting import pivot
from .membership import parameter_values
from .plain_forms import forms_to_evaluate
from .procedures.boundaries import gradient, has_room
from .procedures.conditions import sides_read
from .procedures.patterns import formula
from .rows import in_some_form
from .subjects import as_list

_LARGEST_GRID = 300
_SMALL = [fmpq(number) for number in (0, 1, -1, 2, -2)]
_SPARSE_CONCEPTS, _SECANTS_FOR_A_PARAMETER = 24, 5


def _concepts(family: Family) -> Iterator[list[Term]]:
    """Simple parameters with room on every side."""
    plain = formula(flattened(family))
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
            if has_room(plain, parameter_values(family, concept)):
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
    source, plain = random.Random(0), formula(flattened(family))
    for _ in range(_SPARSE_CONCEPTS):
        concept = [term_of(source.choice((0, 0, 1, 1, -1))) for _ in family.parameters]
        with contextlib.suppress(Rejected):
            if has_room(plain, parameter_values(family, concept)):
                yield concept


def _independent(family: Family, concept: list[Term], places: Iterable[Point]) -> list[Point]:
    values, pulls = parameter_values(family, concept), dict[Point, list[fmpq]]()
    for place in places:
        clock.check()
        with contextlib.suppress(Rejected):
            if pull := gradient(formula(flattened(family)), point_values(family, place), values):
                pulls[place] = pull
        if len(pulls) == len(concept) == fmpq_mat(list(pulls.values())).rank():
            break
    if not pulls:
        return []
    reduced, rank = fmpq_mat(list(pulls.values())).transpose().rref()
    return [list(pulls)[pivot(row)] for row in reduced.tolist()[:rank]]


def _step(subject: Term, listed: Term, family: Family, points: Sequence[Point], concept: list[Term]) -> Step:
    names = [point_term(point) for point in points]
    settings = in_words([f"{n} = {v}" for n, v in zip(family.parameter_names, concept, strict=True)])
    claim, forms = Call("shatters", (subject, listed)), forms_to_evaluate(subject, in_bulk=False)
    return in_some_form("independent_gradients", claim, forms, concept=concept).explained(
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
