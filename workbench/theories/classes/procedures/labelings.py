"""Rules for the labelings that a formula gives to listed points.

A pattern is a labeling in which `*` stands for either label.
"""

import functools
from collections.abc import Collection, Iterator, Sequence

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.numbers import sign
from workbench.checker.arithmetic.polynomials import Ring, whole
from workbench.checker.definedness import classes_defined
from workbench.checker.errors import require
from workbench.checker.evaluate import Values, value
from workbench.checker.inequalities.abstraction import abstracted
from workbench.checker.obligations import Cited, Need, Search, unsatisfiable
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, any_of, forall, negation
from workbench.checker.terms import FALSE, REALS, TRUE, Call, Declaration, Family, Term, Var, app, term_of

from .conditions import given_signs, sides_read
from .families import (
    Point,
    admissible,
    arguments_of,
    family_of,
    finite_cases,
    in_radicals,
    labelled,
    member,
    parameter_values,
    point_values,
    points_of,
    require_point,
    unknowns,
)
from .flattening import flattened, require_real
from .labeler import Labeler, rational_features
from .periodicity import simplest, within_one_period

# A smooth map whose derivative at p has full rank takes every value near its value at p. the inverse
# function theorem (recalled)
SUBMERSION = Cited("submersion")
Witnesses = list[list[Term]]


def _listed(query: Term, name: str) -> tuple[Family, list[Point]]:
    subject, listed = arguments_of(query, name)
    family, points = family_of(subject), points_of(listed)
    require_real(family)
    for point in points:
        require_point(subject, point)
    return family, [in_radicals(point) for point in points]


def _realised(
    query: Term, name: str, witnesses: Witnesses, stated: list[str] | None
) -> tuple[set[str], Term]:
    """The labelings of the witnesses, and what must be proved for that. Labels are `stated` only where a
    quantifier keeps the checker from computing them."""
    family, points = _listed(query, name)
    if stated is None:
        return set(map(Labeler(family, points), witnesses)), classes_defined(query)
    facts: list[Term] = []
    for parameters, labels in zip(witnesses, stated, strict=True):
        require(set(labels) <= {"0", "1"}, "a label is neither 0 nor 1")
        parameter_values(Family(family.kind, family.variables, (), TRUE, family.dimension), parameters)
        facts.append(admissible(family, parameters))
        facts += [labelled(family, p, parameters, label) for p, label in zip(points, labels, strict=True)]
    return set(stated), all_of([classes_defined(query), *facts])


def unrealised(family: Family, points: Sequence[Point], pattern: str) -> Term:
    """The statement that no concept gives the points this pattern, if the formula is defined at them."""
    require(len(pattern) == len(points) and set(pattern) <= set("01*"), "the labels do not fit the points")
    plain = simplest(family)[0]
    parameters = [Var(name) for name in plain.parameter_names]
    for point in points:
        point_values(family, point)
    labels = [labelled(plain, p, parameters, b) for p, b in zip(points, pattern, strict=True) if b != "*"]
    formulas = [admissible(plain, parameters), *labels]
    return forall(plain.parameters, within_one_period(plain.parameters, formulas), negation(all_of(formulas)))


def dead_ends(found: Collection[str], count: int) -> Iterator[str]:
    """The shortest beginnings that none of the labelings has. Every other labeling starts with one."""
    beginnings = {labels[:length] for labels in found for length in range(count + 1)}
    longer = (start + label for start in sorted(beginnings) if len(start) < count for label in "01")
    yield from (start.ljust(count, "*") for start in (longer if found else [""]) if start not in beginnings)


def covers(pattern: str, other: str) -> bool:
    return all(wanted in ("*", label) for wanted, label in zip(pattern, other, strict=True))


def switched(family: Family, points: Sequence[Point]) -> tuple[list[Declaration], list[Term], list[str]]:
    """Unknown parameters, with a switch for each point that is positive exactly if the point is inside."""
    plain = simplest(family)[0]
    declared, parameters = unknowns(plain.parameters, "p")
    formulas = [admissible(plain, parameters), *(member(plain, point, parameters) for point in points)]
    switches = [f"#{index}" for index in range(len(points))]
    links = [
        app("iff", app(">", Var(name), 0), inside)
        for name, inside in zip(switches, formulas[1:], strict=True)
    ]
    everything = all_of([formulas[0], *within_one_period(declared, formulas), *links])
    return *abstracted([*declared, *((name, REALS) for name in switches)], everything), switches


@functools.cache
def _switch(name: str, label: str) -> Term:
    return app("<=" if label == "1" else ">", Var(name), 0)


def other_than(labels: str, switches: Sequence[str]) -> Term:
    return any_of(_switch(name, label) for name, label in zip(switches, labels, strict=True))


@procedure
@tolerating(nonreal=True)
def all_labelings(claim: Term, witnesses: Witnesses, stated: list[str] | None = None) -> Iterator[Need]:
    """shatters(H, points), by parameters for each labeling."""
    found, needed = _realised(claim, "shatters", witnesses, stated)
    require(len(found) == 1 << len(points_of(claim.children[1])), "a labeling is missing")
    yield needed


def pull(family: Family, point: Values, concept: Values) -> list[fmpq] | None:
    """The gradient, in the real parameters, of a term that vanishes and whose sign decides the label."""
    body, values = flattened(family).body, {**point, **concept}
    signs = {term: sign(value(term, values)) for term in sides_read(body)}
    body = given_signs(body, {term: s for term, s in signs.items() if s})
    for term in sides_read(body):
        if {given_signs(body, {term: side}) for side in (1, -1)} == {TRUE, FALSE}:
            ring = Ring(term)
            at, polynomial = [value(atom, values) for atom in ring.atoms], ring.polynomial(term)
            if all(type(number) is fmpq for number in at):
                slopes = {
                    atom: polynomial.derivative(i)(*at)
                    for i, atom in enumerate(ring.atoms)
                    if atom.free - point.keys()
                }
                return [slopes.get(Var(name), fmpq(0)) for name, over in family.parameters if over == REALS]
    return None


def require_polynomial(family: Family) -> None:
    """Each term of the flat formula is continuous in the parameters, and their domains are independent."""
    plain, names = flattened(family), set(family.parameter_names)
    terms = sides_read(all_of([plain.body, *plain.conditions]))
    continuous = all(isinstance(atom, Var) or atom.free.isdisjoint(names) for atom in Ring(*terms).atoms)
    require(continuous and not any(over.free for _, over in family.parameters), "it is no polynomial")


def is_interior(family: Family, concept: Values) -> bool:
    condition = all_of(flattened(family).conditions)
    signs = {term: sign(value(term, concept)) for term in sides_read(condition)}
    return given_signs(condition, {term: s for term, s in signs.items() if s}) == TRUE


@procedure
@tolerating(nonreal=True)
def movable_boundary(claim: Term, concept: list[Term]) -> Iterator[Need]:
    """shatters(H, points): they lie on one concept's boundary, which moves across each independently."""
    family, points = _listed(claim, "shatters")
    require_polynomial(family)
    values = parameter_values(family, concept)
    require(is_interior(family, values), "the constraints leave the parameters no room")
    gradients = [pull(family, point_values(family, point), values) for point in points]
    require(points and all(gradients), "a point is not on the boundary")
    require(fmpq_mat(gradients).rank() == len(points), "the boundary cannot cross the points independently")
    yield classes_defined(claim)
    yield SUBMERSION


@procedure
@tolerating(nonreal=True)
def missing_labeling(claim: Term, labels: str) -> Iterator[Need]:
    """not shatters(H, points): no concept gives this pattern."""
    query = sides(claim, "not")[0]
    yield unrealised(*_listed(query, "shatters"), labels)
    yield classes_defined(query)


@procedure
def too_many_points(claim: Term) -> Iterator[Need]:
    """not shatters(H, points): they are more than the dimension."""
    query = sides(claim, "not")[0]
    yield app("<", Call("vc", query.children[:1]), len(_listed(query, "shatters")[1]))


def _counted(
    claim: Term, op: str, witnesses: Witnesses, stated: list[str] | None
) -> tuple[Family, list[Point], set[str], Term]:
    query, count = sides(claim, op)
    found, needed = _realised(query, "labelings", witnesses, stated)
    require(len(found) == whole(count), "the witnesses give another number of labelings")
    return *_listed(query, "labelings"), found, needed


@procedure
@tolerating(nonreal=True)
def some_labelings(claim: Term, witnesses: Witnesses, stated: list[str] | None = None) -> Iterator[Need]:
    """labelings(H, points) >= count."""
    yield _counted(claim, ">=", witnesses, stated)[3]


@procedure
def labelings_within_growth(claim: Term) -> Iterator[Need]:
    """labelings(H, points) <= count, which no points of that number pass."""
    query, count = sides(claim, "<=")
    yield app("<=", Call("growth", (query.children[0], term_of(len(_listed(query, "labelings")[1])))), count)


@procedure
@tolerating(nonreal=True)
def labelings_by_exclusion(
    claim: Term, witnesses: Witnesses, excluded: list[str], stated: list[str] | None = None
) -> Iterator[Need]:
    """labelings(H, points) == count: every labeling with no witness has a pattern that no concept gives."""
    family, points, found, needed = _counted(claim, "==", witnesses, stated)
    yield needed
    yield from (unrealised(family, points, pattern) for pattern in excluded)
    for start in dead_ends(found, len(points)):
        require(any(covers(pattern, start) for pattern in excluded), f"nothing excludes {start}")


@procedure
@tolerating(nonreal=True)
def labelings_by_growth(claim: Term, witnesses: Witnesses) -> Iterator[Need]:
    """labelings(H, points) == count: the witnesses give as many as any points of that number can have."""
    yield _counted(claim, "==", witnesses, None)[3]
    yield app("<=", *claim.children)


@procedure
@tolerating(nonreal=True)
def labelings_by_cells(claim: Term, witnesses: Witnesses, excluded: list[str]) -> Iterator[Need]:
    """labelings(H, points) == count: no cell in the space of the weights gives another."""
    family, points, found, needed = _counted(claim, "==", witnesses, None)
    yield needed
    yield from (unrealised(family, points, labels) for labels in excluded)
    values = [point_values(family, point) for point in points]
    for _, case in finite_cases(family):
        from workbench.theories.classes.procedures import arrangements

        yield Search(
            arrangements.only, (case, rational_features(case, values), frozenset(found.union(excluded)))
        )


@procedure
@tolerating(nonreal=True)
def labelings_by_solver(claim: Term, witnesses: Witnesses) -> Iterator[Need]:
    """labelings(H, points) == count: no concept differs from all the witnesses."""
    family, points, found, needed = _counted(claim, "==", witnesses, None)
    yield needed
    declared, formulas, switches = switched(family, points)
    yield unsatisfiable(declared, [*formulas, *(other_than(labels, switches) for labels in sorted(found))])
