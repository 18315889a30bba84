"""Membership in a class that is given by a formula, for given numbers and for unknowns."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.checker.definedness import truly
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import Values, holds, literal, members
from workbench.checker.sequents import Block
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of, negation
from workbench.checker.terms import Declaration, Family, Term, Var, app, is_op, substitute

from .families import Point
from .flattening import flattened
from .procedures.patterns import values_in

_MAX_CASES = 64


@functools.lru_cache(maxsize=256)
def evaluable(family: Family) -> Family:
    """The family, with its quantifiers eliminated where that can be done."""
    if has_quantifier(family):
        with contextlib.suppress(Undecided):
            return flattened(family)
    return family


def parameter_values(family: Family, parameters: Sequence[Term]) -> Values:
    """The parameters by name, once they are seen to meet their domains and constraints."""
    return values_in(Block(family.parameters, evaluable(family).conditions), parameters)


def labeling(family: Family, parameters: Sequence[Term], points: Sequence[Values]) -> str:
    """The labels, as 0s and 1s, that one concept gives the points."""
    chosen, body = parameter_values(family, parameters), evaluable(family).body
    return "".join("1" if holds(body, {**chosen, **point}) else "0" for point in points)


def finite_cases(family: Family) -> list[tuple[dict[str, Term], Family]]:
    """The class as a union of classes, one for each value of those parameters that have few."""
    cases: list[dict[str, Term]] = [{}]
    for name, domain in family.parameters:
        if is_op(domain, "range", "set") and not domain.free:
            short = is_op(domain, "set") or holds(
                app("<", domain.children[1] - domain.children[0], _MAX_CASES)
            )
            if short and len(cases) * len(values := members(domain)) <= _MAX_CASES:
                cases = [case | {name: literal(member)} for case in cases for member in values]
    return [(case, specialised(family, case)) for case in cases]


def specialised(family: Family, values: Mapping[str, Term]) -> Family:
    """The class with these parameters fixed at closed values."""
    variables = tuple(
        (name, substitute(over, values)) for name, over in family.variables if name not in values
    )
    conditions = tuple(substitute(condition, values) for condition in family.conditions)
    return replace(family, variables=variables, conditions=conditions, body=substitute(family.body, values))


def unknowns(variables: Sequence[Declaration], tag: str) -> tuple[list[Declaration], Point]:
    """A copy of the variables, under names that no user can type."""
    renamed: dict[str, Term] = {name: Var(f"{name}#{tag}") for name, _ in variables}
    declared = [(f"{name}#{tag}", substitute(domain, renamed)) for name, domain in variables]
    return declared, tuple(renamed.values())


def member(family: Family, point: Sequence[Term], parameters: Sequence[Term]) -> Term:
    """The point lies in the concept: the formula is defined there, and true."""
    return substitute(truly(family.body), dict(zip(family.names, (*point, *parameters), strict=True)))


def labelled(family: Family, point: Sequence[Term], parameters: Sequence[Term], label: str) -> Term:
    inside = member(family, point, parameters)
    return inside if label == "1" else negation(inside)


def admissible(family: Family, parameters: Sequence[Term]) -> Term:
    """The parameters meet the constraints. Their domains come with `unknowns`."""
    values = dict(zip(family.parameter_names, parameters, strict=True))
    return substitute(truly(all_of(family.conditions)), values)


def inside(variables: Sequence[Declaration], values: Sequence[Term]) -> Term:
    """That the values lie in their domains."""
    require(len(variables) == len(values), "the number of coordinates is wrong")
    chosen = dict(zip((name for name, _ in variables), values, strict=True))
    return all_of(app("in", chosen[name], substitute(domain, chosen)) for name, domain in variables)


def is_concept(family: Family, parameters: Sequence[Term]) -> Term:
    return all_of([inside(family.parameters, parameters), admissible(family, parameters)])


def realising(
    family: Family, points: Sequence[Point], labels: str, tag: str
) -> tuple[list[Declaration], list[Term]]:
    """Unknown parameters, and the formulas that say that they give the points these labels."""
    require(len(labels) == len(points) and set(labels) <= {"0", "1"}, "the labels do not fit the points")
    declared, parameters = unknowns(family.parameters, tag)
    formulas = [labelled(family, p, parameters, label) for p, label in zip(points, labels, strict=True)]
    return declared, [admissible(family, parameters), *formulas]
