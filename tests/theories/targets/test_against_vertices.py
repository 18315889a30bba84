"""Random piecewise-linear losses, targets and rules, against an exact oracle and with the labels renamed."""

import math
from dataclasses import replace
from fractions import Fraction

from hypothesis import given, settings, strategies as st
from scale import cases
from theories.targets.vertex_oracle import Problem

from workbench.checker.evaluate import value
from workbench.checker.terms import OO, substitute, term_of

SMALL = st.integers(-2, 2)
AFFINE = st.tuples(SMALL, SMALL, SMALL)


def tuples(items, least, most):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


@st.composite
def arbitrary_problems(draw):
    labels, reports = draw(st.sampled_from((3, 2))), draw(st.integers(2, 4))
    report = st.integers(0, reports - 1)
    return Problem(
        draw(tuples(tuples(tuples(AFFINE, 1, 2), 1, 2), labels, labels)),
        draw(tuples(tuples(st.integers(0, 3), labels, labels), reports, reports)),
        draw(tuples(st.tuples(AFFINE, st.booleans(), report), 1, 3)),
        draw(report),
    )


@st.composite
def nearly_calibrated_problems(draw):
    """A weighted distance from a score to the label, and its target, with one entry perhaps changed."""
    over, under, tilt = draw(st.integers(1, 2)), draw(st.integers(1, 2)), draw(st.integers(0, 1))
    losses = tuple((((over, 0, -2 * over * y), (-under, tilt, 2 * under * y)),) for y in range(3))
    target = [[max(over * (k - y), under * (y - k)) for y in range(3)] for k in range(3)]
    target[draw(st.integers(0, 2))][draw(st.integers(0, 2))] += draw(st.sampled_from((0, 0, 0, 1)))
    tests = tuple(
        ((-1, 0, cut), draw(st.booleans()), k) for k, cut in enumerate((1, draw(st.integers(2, 4))))
    )
    problem = Problem(losses, tuple(map(tuple, target)), tests, 2)
    return replace(problem, losses=tuple((*loss, ((0, 0, 6),)) for loss in losses)) if tilt else problem


PROBLEMS = st.one_of(nearly_calibrated_problems(), arbitrary_problems())


def examples(count):
    return settings(max_examples=cases(count))


@examples(4)
@given(PROBLEMS, st.randoms())
def test_a_verdict_is_right_under_any_names_for_the_labels(ask, problem, random):
    order = random.sample(range(len(problem.losses)), len(problem.losses))
    arguments, rule = problem.renamed(order).text()
    verdicts = [ask(f"calibrated({arguments}, predict={each})").status for each in (rule, "any")]
    assert verdicts == [
        ("refuted", "proved")[x] for x in (problem.is_calibrated(), problem.some_rule_works())
    ]


@examples(3)
@given(PROBLEMS, st.randoms())
def test_delta_is_right_under_any_names_for_the_labels(ask, problem, random):
    order = random.sample(range(len(problem.losses)), len(problem.losses))
    result = ask("delta({}, predict={})".format(*problem.renamed(order).text()))
    assert result.status == "exact", result.reason
    has_long_range = str(result.steps[0].claim.conditions[0]) == "eps > 0"
    for eps in (Fraction(1, 7), Fraction(1, 2), *(Fraction(1), Fraction(7, 4))[: 2 * has_long_range]):
        found = value(substitute(result.value_term, {"eps": term_of(eps)}))
        assert (math.inf if found == OO else Fraction(str(found))) == problem.delta(eps)
