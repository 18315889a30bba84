"""Lower bounds on the growth of a span, for every n: points in general position attain the count of cells."""

import contextlib
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq

from workbench.checker.arithmetic.polynomials import cancelled, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.wording import in_words

from ..classes.cells import point_weights
from ..classes.inverses import inverse, rescaled
from ..classes.labelings import witness
from ..classes.procedures.conditions import leaves
from ..classes.procedures.families import admissible
from ..classes.procedures.lifting import combination, echelon, lift_of, pivot
from .counts import Recipe
from .procedures.attained_growth import position_count, surround_zero, variables_named

_TRIALS = 300


@dataclass(frozen=True)
class _Combination:
    """`offset + w1*basis1 + ... op 0` in x1, x2, ..., and the parameters that should give it."""

    op: str
    basis: list[Term]
    offset: Term
    parameters: list[Term]


def _combinations(family: Family) -> Iterator[_Combination]:
    """With all weights free; then with one of them fixed, which a constraint may call for."""
    lift = lift_of(family)
    varying = [leaf for leaf in dict.fromkeys(leaves(lift.body)) if lift.varies(leaf.children[0])]
    if len(varying) != 1 or not isinstance(condition := varying[0], App):
        raise Rejected("the formula is not a single comparison")
    lift = lift_of(replace(family, conditions=(), body=condition))
    matrix, used = lift.matrices[condition.args[0]], point_weights(lift)
    renamed = dict(zip(family.point_names, variables_named("x", family.dimension), strict=True))
    features = [substitute(feature, renamed) for feature in lift.features]
    for fixed in [{}, *({i: fmpq(side)} for i in used for side in (1, -1))]:
        free = [i for i in used if i not in fixed]
        offset = [
            entry + sum(c * matrix[i][j] for i, c in fixed.items()) for j, entry in enumerate(matrix[-1])
        ]
        # An offset that the free weights can cancel is no offset.
        solved = echelon(list(zip(*(matrix[i] for i in free), offset, strict=True)), len(free) + 1)
        shifts = {pivot(row): row[-1] for row in solved}
        affine = len(free) in shifts
        wishes: list[tuple[Term, Term]] = [(lift.weights[i], to_term(c)) for i, c in fixed.items()]
        for position, (i, w) in enumerate(zip(free, variables_named("#w", len(free)), strict=True)):
            wishes.append((lift.weights[i], w if affine else w - to_term(shifts.get(position, fmpq(0)))))
        public = dict(
            zip((f"#w{i + 1}" for i in range(len(free))), variables_named("w", len(free)), strict=True)
        )
        parameters = [substitute(term, public) for term in inverse(family.parameter_names, wishes)]
        basis = [combination(matrix[i], features) for i in free]
        yield _Combination(condition.op, basis, combination(offset, features) if affine else ZERO, parameters)


def _drawn(source: random.Random, count: int, dimension: int, reach: int) -> list[list[Term]]:
    axes = [source.sample(range(-reach, reach + 1), count) for _ in range(dimension)]
    return [[*map(term_of, point)] for point in zip(*axes, strict=True)]


def _surrounding(basis: list[Term], dimension: int) -> list[list[Term]] | None:
    source, size = random.Random(0), len(basis) + 1
    corners = [[term_of(int(i == axis)) for i in range(dimension)] for axis in range(dimension)]
    drawn = (_drawn(source, size, dimension, size) for _ in range(_TRIALS))
    sets = itertools.chain([[*corners, [-ONE] * dimension]], drawn)
    return next((points for points in sets if surround_zero(basis, points)), None)


def _constant_near(family: Family, centre: list[Fraction]) -> tuple[list[Term], list[Term]]:
    """Concepts that leave out, and that hold, some points all around the centre."""
    steps = [(axis, Fraction(side, 4)) for axis in range(len(centre)) for side in (1, -1)]
    around = [centre, *([c + step * (i == axis) for i, c in enumerate(centre)] for axis, step in steps)]
    points = [tuple(map(term_of, point)) for point in around]
    outside, inside = (witness(family, points, label * len(points)) for label in "01")
    if outside is None or inside is None:
        raise Rejected("no concept is constant there")
    return outside, inside


def _all_concepts(family: Family, found: _Combination, data: dict[str, object], why: str) -> Iterator[Recipe]:
    size, affine, equation = len(found.basis), found.offset != ZERO, found.op in ("==", "!=")
    data = {**data, "op": found.op, "basis": found.basis, "offset": found.offset}
    yield Recipe(position_count(found.op, size, affine, equation), "growth_of_whole_span", data, why)
    if not (affine or equation) and (points := _surrounding(found.basis, family.dimension)):
        why += "; if they surround 0, only the zero combination gives them all one label"
        yield Recipe(
            position_count(found.op, size, False, True),
            "growth_of_whole_span",
            {**data, "surrounding": points},
            why,
        )


def _most_concepts(
    family: Family, found: _Combination, data: dict[str, object], why: str
) -> Iterator[Recipe]:
    require(found.op not in ("==", "!="), "the cells of an equation have no interior")
    basis, offset = found.basis, found.offset
    if found.op in ("<", "<="):
        basis, offset = [cancelled(-function) for function in basis], cancelled(-offset)
    moving = [app("!=", w, 0) for w, f in zip(variables_named("w", len(basis)), basis, strict=True) if f.free]
    for parameters in rescaled(family, found.parameters) if offset == ZERO else [found.parameters]:
        roots = [
            app(">", t.children[0], 0) for term in parameters for t in subterms(term) if is_op(t, "sqrt")
        ]
        region = all_of(
            [TRUE if offset.free else any_of(moving), *(roots or [admissible(family, parameters)])]
        )
        hints = {"basis": basis, "offset": offset, "parameters": parameters, "region": region}
        for centre in ([Fraction(start)] * family.dimension for start in (0, 1, 5)):
            with contextlib.suppress(Rejected):
                hints |= {"centre": [*map(term_of, centre)], "constant": _constant_near(family, centre)}
                count = position_count(">", len(basis), offset != ZERO, with_zero=False)
                yield Recipe(count, "growth_of_most_of_span", {**data, **hints}, why)


def in_general_position(family: Family) -> Iterator[Recipe]:
    names = dict(
        zip((f"x{i + 1}" for i in range(family.dimension)), map(Var, family.point_names), strict=True)
    )
    for found in _combinations(family):
        size = len(found.basis) + (found.offset != ZERO)
        data = {
            "probes": _drawn(random.Random(size), size, family.dimension, 3 * size),
            "parameters": found.parameters,
        }
        functions = in_words([substitute(f, names) for f in (*found.basis, found.offset)[:size]])
        why = f"{functions} are independent, so points in general position make each cell a labeling"
        for recipes in (_all_concepts, _most_concepts):
            with contextlib.suppress(Rejected):
                yield from recipes(family, found, data, why)
