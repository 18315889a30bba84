"""Rules for erm: the least share of listed examples that a concept gets wrong."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...language.terms import Call, Family, Num, Term, app
from ..errors import Rejected, require
from ..evaluate import items, literal, value
from ..families import (
    Point,
    admissible,
    arguments_of,
    family_of,
    labeling,
    labelled,
    point_values,
    points_of,
    require_point,
    sides,
    unknowns,
)
from ..obligations import Need, unsatisfiable
from ..registry import rule
from ..waves import unwound

_CODES = ({"0": "0", "1": "1"}, {"-1": "0", "1": "1"}, {"false": "0", "true": "1"})


def labels_of(listed: Term) -> str:
    """The labels as 0s and 1s."""
    given = [str(literal(value(label))) for label in items(listed)]
    for code in _CODES:
        if code.keys() >= set(given):
            return "".join(map(code.__getitem__, given))
    raise Rejected(f"the labels must all be 0 or 1, or all be -1 or 1, not {', '.join(sorted(set(given))[:5])}")


def mistakes(predicted: str, labels: str) -> int:
    return (int(predicted, 2) ^ int(labels, 2)).bit_count()


def _sample(claim: Term, op: str) -> tuple[Term, Term, str, Fraction]:
    """The class, the points, the labels, and the number of mistakes that the claim speaks of."""
    query, risk = sides(claim, op)
    subject, points, listed = arguments_of(query, "erm")
    labels = labels_of(listed)
    if not (isinstance(risk, Num) and 0 < len(labels) == len(items(points))):
        raise Rejected("there must be examples, a label for each, and a rational risk")
    return subject, points, labels, risk.value * len(labels)


def _formula_points(subject: Term, listed: Term) -> list[Point]:
    for point in (points := points_of(listed)):
        require_point(subject, point)
    return points


def fitting(family: Family, points: Sequence[Point], labels: str, most: int) -> tuple[list, list[Term]]:
    """Unknown parameters, and the formulas that say that they make at most so many mistakes."""
    declared, parameters = unknowns(family.parameters, "p")
    right = (labelled(family, point, parameters, label) for point, label in zip(points, labels, strict=True))
    wrong = app("+", *(app("if", condition, 0, 1) for condition in right))
    return declared, [admissible(family, parameters), app("<=", wrong, most)]


@rule
def risk_attained(claim: Term, parameters: list[Term]) -> None:
    """erm <= r, by one concept; and erm == 0, if it makes no mistake."""
    subject, listed, labels, most = _sample(claim, "==" if claim == app("==", claim.children[0], 0) else "<=")
    family = family_of(subject)
    points = [point_values(family, point) for point in _formula_points(subject, listed)]
    require(mistakes(labeling(family, parameters, points), labels) <= most, "the concept does worse")


@rule
def risk_forced(claim: Term, parameters: list[Term]) -> Iterator[Need]:
    """erm >= r: no parameters make fewer mistakes. The given ones show that there is a concept at all."""
    subject, listed, labels, fewest = _sample(claim, ">=")
    family, points = family_of(subject), _formula_points(subject, listed)
    labeling(family, parameters, [])
    require(fewest.denominator == 1, "the risk is no share of the examples")
    if fewest > 0:
        yield unsatisfiable(*fitting(unwound(family)[0], points, labels, int(fewest) - 1))


@rule
def risk_of_best_labeling(claim: Term, samples: list[list[list[Term]]]) -> Iterator[Need]:
    """erm == r, from all the labelings that the class gives the points."""
    from ..finite.classes import completeness, system_of

    subject, points, labels, fewest = _sample(claim, "==")
    traces = Call("restrict", (subject, points))
    found = system_of(traces, samples).labelings(items(points))
    require(found and min(mistakes(each, labels) for each in found) == fewest, "the least risk is another")
    yield from completeness(traces, samples)
