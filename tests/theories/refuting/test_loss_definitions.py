"""The definitions about losses and real functions, and a few facts that no search reaches."""

import itertools
import math

import pytest
from calculus_models import NEAR
from loss_interpreter import NO_VALUE
from loss_models import LINE, Line
from loss_search import value_of, values_of
from loss_trials import ACCURACY, HINGE, LOSSES, METRICS, TRIALS
from scipy.integrate import quad

from workbench.checker.theory import library
from workbench.reading.errors import InputError
from workbench.reading.schemas import read_schema


class ByDefinition(Line):
    of_calibration_function = of_is_calibrated = None


@pytest.mark.parametrize("loss", LOSSES.split("|"))
def test_the_oracles_of_calibration_agree_with_its_definition(loss):
    def answer(model, name, **options):
        try:
            return model.query(name, value_of(LINE, loss.strip()), **options)
        except NO_VALUE:
            return None

    for options in ({"at": 0.5}, {"at": 0.25, "cost": 0.25, "scores": 2, "threshold": 0.5}):
        assert answer(ByDefinition(), "delta", **options) == pytest.approx(answer(LINE, "delta", **options))
    assert answer(ByDefinition(), "calibrated") == answer(LINE, "calibrated")


def test_a_limit_needs_values_only_near_its_point():
    for bound in ("upper_limit", "lower_limit"):
        assert math.isfinite(LINE.query(bound, lambda t: math.sqrt(t - 0.5), 1, -1))


def test_the_empty_list_is_no_distribution():
    assert METRICS.query("is_labelled_distribution", (), ()) is False
    values = values_of(METRICS, f"L={HINGE}; M={ACCURACY}")
    assert METRICS.query("calibrated", values["L"], metric=values["M"]) is True


def test_a_change_of_margin_asks_that_the_query_has_a_value():
    search = TRIALS["change_of_margin"].search("change_of_margin")
    falling = "L=t -> -t; G=t -> -t; outer=t -> -t; other=t -> -t; L2=t -> -2*t; G2=t -> -2*t"
    search.visit(search.seeds[0] | values_of(LINE, falling))
    assert search.needed and not search.sound


def test_the_dirichlet_integral_by_its_arches():
    oscillating = library().theorem("dirichlet_integral").statement
    integrand = NEAR(oscillating.children[0].children[0], {})
    arches = [quad(integrand, k * math.pi, (k + 1) * math.pi)[0] for k in range(40)]
    sums = list(itertools.accumulate(arches))
    for _ in range(30):  # Euler's averages of an alternating series
        sums = [(a + b) / 2 for a, b in itertools.pairwise(sums)]
    assert math.isclose(sums[-1], NEAR(oscillating.children[1], {}), rel_tol=1e-9)


def test_no_definition_takes_the_place_of_a_function():
    with pytest.raises(InputError, match="name of a definition"):
        read_schema("forall wave in functions: wave(0) == 0", {"wave"})
