"""Symmetry and the conditions for a minimum, against brute force, and on shapes that must be refused."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scale import cases

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.terms import TRUE, Call, Var, app, term_of
from workbench.prover.citing import function
from workbench.prover.reals.arrays import on_arrays
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.calibration.multiclass.inequalities import prove_hypothesis
from workbench.theories.calibration.multiclass.problems import problem_of
from workbench.theories.calibration.multiclass.questions import model_of
from workbench.theories.calibration.procedures.stationarity import always

CS = "max(0, 1 - f[y] + max(f[j] for j != y))"
PARTS = (
    CS,
    f"min(1, {CS})",
    "abs(f[y] - 1)",
    "-abs(f[y])",
    "clip(f[y], -1, 1)",
    "(1 - f[y] if f[y] < 1 else 0)",
    "(f[y] if f[y] < 0 else f[y])",
    "-max(f[j] for j)",
    "max(0, f[y])^2",
    "(f[y] - 1)^2/2",
    "-max(0, 1 - f[y])^2/4",
    "f[0]",
    "y*f[y]",
)


def problem(arguments):
    return problem_of(read(parse(f"calibrated({arguments})")))


def claim(name, found, *more):
    return Call(name, (term_of(found.classes), found.loss, found.on_scores, *more), ())


def random_loss(rng):
    return " + ".join(f"{rng.randint(1, 3)}*({part})" for part in rng.sample(PARTS, 2))


def losses_at(found, points):
    values = {f"f{k}": points[:, k] for k in range(found.classes)}
    return np.stack([on_arrays(loss, values) for loss in found.losses], axis=1)


@pytest.mark.parametrize("seed", range(cases(16)))
def test_symmetry_agrees_with_renaming_the_classes(seed):
    found = problem(f"{random_loss(random.Random(seed))}, classes=3")
    points = np.random.default_rng(seed).normal(size=(50, 3))
    orders = map(list, itertools.permutations(range(3)))
    alike = all(np.allclose(losses_at(found, points)[:, o], losses_at(found, points[:, o])) for o in orders)
    try:
        assert prove_hypothesis(claim("treats_alike", found, TRUE)) and alike
    except Rejected:
        assert not alike


@pytest.mark.parametrize(
    "options",
    ["subject_to=f[0] >= 0", "assuming=p[0] > p[1]", "subject_to=max(1/f[j] for j) > 0"],
)
def test_conditions_must_be_symmetric_and_have_values(options):
    found = problem(f"{CS}, classes=3, {options}")
    with pytest.raises(Rejected):
        prove_hypothesis(claim("treats_alike", found, found.on_probabilities))


@pytest.mark.parametrize("seed", range(cases(16)))
def test_every_minimum_meets_the_stationarity_conditions(seed):
    """Minima are found on a grid, and kept if a much finer one around them has nothing lower."""
    rng = random.Random(seed)
    tied = rng.choice(("", ", subject_to=f[0] >= f[1]", ", subject_to=f[0] + f[1] == 0"))
    found, p = problem(f"{random_loss(rng)}, classes=2, scores=2{tied}"), Fraction(rng.randint(0, 4), 4)
    wanted = function(["a", "b", "c", "d", "r"], app("==", Var("r"), Var("r") + 0))
    conditions = needs("stationarity", claim("at_minima", found, wanted), {})[-1].conditions

    def risks(points):
        allowed = on_arrays(app("and", *found.constraints), {"f0": points[:, 0], "f1": points[:, 1]})
        return np.where(allowed, losses_at(found, points) @ [float(p), float(1 - p)], np.inf)

    grid = np.array(list(itertools.product(np.arange(-16, 17) / 8, repeat=2)))
    for best in grid[risks(grid) <= risks(grid).min()][::9]:
        if risks(best + grid / 1024).min() >= risks(grid).min() - 1e-12:
            given = {"p0": p, "f0": Fraction(best[0]), "f1": Fraction(best[1])}
            assert model_of([*conditions, *(app("==", Var(name), x) for name, x in given.items())])


@pytest.mark.parametrize("seed", range(cases(8)))
def test_the_height_of_stationary_scores_is_their_risk(seed):
    rng = random.Random(seed)
    found = problem(f"{' + '.join(rng.sample(PARTS[:8], 2))}, classes=2, scores=2")
    wanted = function(["a", "b", "c", "d", "r"], app("<=", Var("r"), 0))
    need = needs("stationarity", claim("at_minima", found, wanted), {})[-1]
    p = [term_of(Fraction(share, 5)) for share in (2, 3)]
    fixed = [*need.conditions, app("==", Var("p0"), p[0])]
    assert model_of(fixed) and not model_of([*fixed, app("!=", need.body.children[0], found.risk(p))])


@pytest.mark.parametrize(
    ("name", "arguments", "accepted"),
    [
        ("piecewise_quadratic", f"{CS}^2", True),
        ("piecewise_quadratic", f"{CS}^3", False),
        ("piecewise_quadratic", "max(0, 1 - f[y]^2)", False),
        ("piecewise_quadratic", "exp(-f[y])", False),
        ("piecewise_quadratic", "f[y]/0", False),
        ("closed_and_continuous", "exp(-f[y])", True),
        ("closed_and_continuous", "(1 if f[y] <= 0 else 0)", False),
        ("closed_and_continuous", "floor(f[y])", False),
        ("closed_and_continuous", "1/f[y]", False),
        ("closed_and_continuous", "f[y], subject_to=f[0] > 0", False),
        ("closed_and_continuous", "f[y], subject_to=(1 if f[0] <= 0 else 0) <= 0", False),
        ("piecewise_quadratic", "f[y], subject_to=f[0]*f[1] >= 1", False),
    ],
)
def test_shapes(name, arguments, accepted):
    statement = claim(name, problem(f"{arguments}, classes=2"))
    if accepted:
        assert prove_hypothesis(statement).claim == statement
    else:
        with pytest.raises(Rejected):
            prove_hypothesis(statement)


@pytest.mark.parametrize(
    ("loss", "accepted"),
    [
        ("a^3*abs(t - 1/(1 + a^2))", True),
        ("abs(t)/a", False),
        ("abs(t)^(a^2 + 1)", False),
        ("(a if t < 0 else 1)", False),
    ],
)
def test_a_parameter_is_a_constant_of_any_value(loss, accepted):
    shape = Call("piecewise_quadratic", (term_of(2), function(["t", "y"], parse(loss)), TRUE))
    statement = always([], shape.with_options(dimension=term_of(1)))
    assert succeeds(prove_hypothesis, statement) == accepted
