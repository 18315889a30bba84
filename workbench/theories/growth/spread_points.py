"""Lower bounds on the growth of a span, for every n: points in general position attain the count of cells."""

import contextlib
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.polynomials import cancelled, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Call,
    Family,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import Citation, Given, function
from workbench.prover.proving import by
from workbench.prover.wording import in_words

from ..classes.cells import point_weights
from ..classes.inverses import inverse, rescaled
from ..classes.labelings import witness
from ..classes.lifting import combination, echelon, lift_of, pivot
from ..classes.membership import admissible
from ..classes.procedures.conditions import leaves
from .analytic import by_analytic_basis
from .counts import Recipe, cells_count, sauer_count, variables_named
from .witnesses import asks_for_a_concept, by_concept, in_parts

_TRIALS = 300


@dataclass(frozen=True)
class _Combination:
    """`offset + w1*basis1 + ... op 0` in x1, x2, ..., and the parameters that should give it."""

    op: str
    basis: list[Term]
    offset: Term
    parameters: list[Term]
    dimension: int

    @property
    def functions(self) -> list[Term]:
        return [*self.basis, *[self.offset] * (self.offset != ZERO)]

    @property
    def as_function(self) -> Term:
        return function((x.name for x in variables_named("x", self.dimension)), self.functions)

    def upward(self) -> "_Combination":
        """The same concepts, with no `<` or `<=`."""
        if self.op not in ("<", "<="):
            return self
        basis, offset = [cancelled(-f) for f in self.basis], cancelled(-self.offset)
        return replace(self, op=self.op.replace("<", ">"), basis=basis, offset=offset)

    def count(self, with_zero: bool) -> Term:
        size = len(self.basis)
        return sauer_count(size) if self.offset != ZERO else cells_count(self.op, size, with_zero)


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
        fixed_part = combination(offset, features) if affine else ZERO
        yield _Combination(condition.op, basis, fixed_part, parameters, family.dimension)


def _drawn(source: random.Random, count: int, dimension: int, reach: int) -> list[list[Term]]:
    axes = [source.sample(range(-reach, reach + 1), count) for _ in range(dimension)]
    return [[*map(term_of, point)] for point in zip(*axes, strict=True)]


def _surround_zero(found: _Combination, points: list[list[Term]]) -> bool:
    """Whether the values of the basis at the points are the corners of a simplex with 0 inside."""
    rows = [[*map(value, applied(found.as_function, *point).children)] for point in points]
    if len(rows) != len(found.basis) + 1 or any(type(entry) is not fmpq for row in rows for entry in row):
        return False
    minors = [(-1) ** i * fmpq_mat(rows[:i] + rows[i + 1 :]).det() for i in range(len(rows))]
    return all(minor * minors[0] > 0 for minor in minors)


def _surrounding(found: _Combination) -> list[list[Term]] | None:
    source, size, dimension = random.Random(0), len(found.basis) + 1, found.dimension
    corners = [[term_of(int(i == axis)) for i in range(dimension)] for axis in range(dimension)]
    drawn = (_drawn(source, size, dimension, size) for _ in range(_TRIALS))
    sets = itertools.chain([[*corners, [-ONE] * dimension]], drawn)
    return next((points for points in sets if _surround_zero(found, points)), None)


def _constant_near(family: Family, centre: list[Fraction]) -> tuple[list[Term], list[Term]]:
    """Concepts that leave out, and that hold, some points all around the centre."""
    steps = [(axis, Fraction(side, 4)) for axis in range(len(centre)) for side in (1, -1)]
    around = [centre, *([c + step * (i == axis) for i, c in enumerate(centre)] for axis, step in steps)]
    points = [tuple(map(term_of, point)) for point in around]
    outside, inside = (witness(family, points, label * len(points)) for label in "01")
    if outside is None or inside is None:
        raise Rejected("no concept is constant there")
    return outside, inside


def _attained(name: str, subject: Term, found: _Combination, region: Term | None, **values: Given) -> Step:
    """Cite a theorem that asks for a concept for some weights, which must lie in the region."""
    size, dimension = len(found.functions), found.dimension
    citation = Citation(
        name, H=subject, d=dimension, k=len(found.basis), m=size, f=found.as_function, **values
    )
    premises = []
    for statement in citation.instance.hypotheses:
        if isinstance(statement, Call):
            premises.append(by_analytic_basis(statement))
        elif asks_for_a_concept(statement):
            sequent = Sequent.of(statement)
            weights = sequent.variables[: len(found.basis)]
            names = {f"w{i + 1}": Var(weight) for i, (weight, _) in enumerate(weights)}
            general = Sequent(weights).assuming(substitute(region or TRUE, names)).under(sequent.body)
            step = by_concept(general, [substitute(part, names) for part in found.parameters])
            if general != statement:
                step = by("instance", statement, step, general=general, values=list(names.values()))
            premises.append(step)
    return citation.step(*premises, prover=in_parts)


def _all_concepts(subject: Term, family: Family, found: _Combination, why: str) -> Iterator[Recipe]:
    equation = found.op in ("==", "!=")
    cited = partial(_attained, "cover_attained", subject, found, None, relation=found.op)
    yield Recipe(found.count(with_zero=equation), why, partial(cited, around=[]))
    if not (found.offset != ZERO or equation) and (points := _surrounding(found)):
        why += "; if they surround 0, only the zero combination gives them all one label"
        yield Recipe(found.count(with_zero=True), why, partial(cited, around=points))


def _most_concepts(subject: Term, family: Family, found: _Combination, why: str) -> Iterator[Recipe]:
    require(found.op not in ("==", "!="), "the cells of an equation have no interior")
    basis, offset = found.basis, found.offset
    moving = [app("!=", w, 0) for w, f in zip(variables_named("w", len(basis)), basis, strict=True) if f.free]
    for parameters in rescaled(family, found.parameters) if offset == ZERO else [found.parameters]:
        roots = [
            app(">", t.children[0], 0) for term in parameters for t in subterms(term) if is_op(t, "sqrt")
        ]
        region = all_of(
            [TRUE if offset.free else any_of(moving), *(roots or [admissible(family, parameters)])]
        )
        cited = partial(
            _attained, "cover_attained_by_cuts", subject, replace(found, parameters=parameters), region
        )
        for corner in ([Fraction(start)] * family.dimension for start in (0, 1, 5)):
            with contextlib.suppress(Rejected):
                constant = [*map(tuple, _constant_near(family, corner))]
                proof = partial(cited, corner=corner, side=Fraction(1, 100), constant=constant)
                yield Recipe(found.count(with_zero=False), why, proof)


def in_general_position(subject: Term, family: Family) -> Iterator[Recipe]:
    for found in _combinations(family):
        functions = in_words(applied(found.as_function, *map(Var, family.point_names)).children)
        why = f"{functions} are independent, so points in general position make each cell a labeling"
        for recipes in (_all_concepts, _most_concepts):
            with contextlib.suppress(Rejected):
                yield from recipes(subject, family, found.upward(), why)
