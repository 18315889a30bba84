"""Each theorem about a binary loss applies where it should, and is refused where one hypothesis fails."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.steps import rests_on
from workbench.checker.terms import ONE, OO, TRUE, ZERO, app
from workbench.prover.citing import cite
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.calibration.binary import envelopes, links, near_zero, regret_bounds, verdicts
from workbench.theories.calibration.binary.closed_forms import closed_form, psi_by_delta
from workbench.theories.calibration.binary.least_risk import least_risk_compared
from workbench.theories.calibration.binary.problems import NoValue, Problem
from workbench.theories.calibration.binary.undefined import without_value

HINGE = "max(0, 1 - t)"
WELL = f"min(1 + {HINGE}, abs(t + 3))"  # the wrong score -3 is best
BUMP = f"min(1/2 + {HINGE}, 1/2 + abs(t + 3))"


def term(text):
    return read(parse(text))


def problem(text):
    return Problem.about(term(text))


def below(query, value, gap, rival, nearest=True):
    asked = problem(query)
    gaps = [[(TRUE, term(gap), rival and (term(rival), None))]] * 4
    zones = asked.setting.widest_zones if nearest else asked.setting.zones
    return regret_bounds.delta_at_least(asked, asked.context, term(value), gaps[: len(zones)], nearest)


def witness(regret, eta, score, zone=0, norm="1", when="true"):
    return term(when), term(regret), zone, term(eta), term(norm), (term(score), None)


def above(query, value, *parts, **options):
    asked = problem(query)
    return regret_bounds.delta_at_most(asked, asked.context, term(value), [witness(value, *parts, **options)])


def refuted(query, *parts, **options):
    return verdicts.refuted_by(problem(query), [witness("0", *parts, **options)])


def by_gap(query, gap, rival):
    asked = problem(query)
    return verdicts._with_gaps(asked, [[(TRUE, term(gap), (term(rival), None))]] * len(asked.setting.zones))


def verdict(way):
    return lambda query: way(problem(query))


def at_an_end(query, value):
    asked = problem(query)
    return regret_bounds.delta_at_an_end(asked, term(value), asked.context)


def least(query, value, probe):
    asked = problem(query)
    return least_risk_compared(asked, "==", term(value), probe, term(value), asked.context)


def psi_is_delta(query):
    asked = problem(query)
    return psi_by_delta(asked, closed_form(asked.asking("delta", asked.at)))


def no_value(query, eta, probe):
    return without_value(problem(query), NoValue({}, term(eta), probe))


def excess(query, op, value):
    asked = problem(query)
    return envelopes.excess_against(asked, op, term(value), closed_form(asked.as_function("psi")))


def excess_at(query, op, value):
    asked = problem(query)
    return envelopes.excess_by_point(asked, op, term(value), closed_form(asked.asking("psi", term(value))))


def on_line(query, theorem, height, rate, **chord):
    asked = problem(query)
    law, body = closed_form(asked.as_function("delta")), app("==", asked.call, term(height))
    values = {name: term(text) for name, text in {"height": height, "rate": rate, **chord}.items()}
    return envelopes._by_law(theorem, asked, law, asked.context, body, capped=False, eps=asked.at, **values)


def chord(query, height, rate, last):
    ends = {"left": "0", "right": "1", "last": last, "from_origin": "true", "to_top": "true"}
    return on_line(query, "envelope_on_chord", height, rate, **ends)


def relinked(query, link, outer):
    asked, link, outers = problem(query), term(link), [term(outer)] * 2
    simpler = Problem(asked.context, links._relinked(asked.call, link, outers))
    return links._carried_back(asked, simpler, link, outers, closed_form(simpler))


def tending(formula):
    return OO, (ZERO, OO, term(formula), TRUE)


RAMP, KINKED, ROBUST = "clip(1 - t, 0, 1)", "max(0, min(1 - t, 1 - t/2))", "robust=1/5, min_norm=1"
CASES = [
    (
        below,
        (f"delta({HINGE})", "eps", "eps", "1"),
        [
            (f"delta({HINGE})", "2*eps", "eps", "1"),
            (f"delta({HINGE})", "2*eps", "2*eps", "1"),
            (f"delta({HINGE})", "eps", "eps", None),
            (f"delta({BUMP}, at=1/5)", "1/10", "1/10", "1"),
            (f"delta({HINGE}, scores=1/2)", "eps", "eps", "1"),
            (f"delta({HINGE}, cost=1/4)", "eps", "eps", "1"),
            (f"delta({HINGE}, negative={HINGE}/2)", "eps", "eps", "1"),
            (f"delta({HINGE}, {ROBUST})", "eps", "eps", "1"),
        ],
    ),
    (
        below,
        (f"delta({HINGE})", "eps", "eps", "1", False),
        [
            (f"delta({HINGE}, at=0)", "1/2", "1/2", "1", False),
            (f"delta({HINGE} + 0/t)", "eps", "eps", "1", False),
            ("delta(1 - t)", "eps", "eps", "1", False),
            (f"delta({HINGE}, {ROBUST})", "eps/9", "eps/9", "1", False),
        ],
    ),
    (
        above,
        (f"delta({HINGE})", "eps", "(1 + eps)/2", "0"),
        [
            (f"delta({HINGE})", "0", "(1 + eps)/2", "1"),
            (f"delta({HINGE})", "eps/2", "(2 + eps)/4", "0"),
            (f"delta({WELL})", "-1/2", "1", "-3"),
            (f"delta({HINGE}, cost=1/4)", "9", "1/4 + eps", "0"),
            (f"delta({HINGE}, at=2)", "9", "3/2", "0"),
            (f"delta({HINGE}, {ROBUST})", "0", "1/2", "0"),
        ],
    ),
    (
        refuted,
        (f"calibrated({WELL})", "1", "-3"),
        [
            (f"calibrated({HINGE})", "1/2", "0"),
            (f"calibrated({WELL}, scores=2)", "1", "-3"),
            (f"calibrated({RAMP}, robust=1/5)", "1/2", "1"),
        ],
    ),
    (
        by_gap,
        (f"calibrated({HINGE})", "2*eta - 1", "1"),
        [("calibrated(max(0, -t))", "0", "1"), (f"calibrated({HINGE}, {ROBUST})", "(2*eta - 1)/2", "1")],
    ),
    (
        verdict(verdicts.by_slope),
        (f"calibrated({HINGE})",),
        [(f"calibrated({HINGE}, cost=1/3)",), (f"calibrated({WELL})",)],
    ),
    (verdict(verdicts.by_mirror), (f"calibrated({HINGE})",), [(f"calibrated({WELL})",)]),
    (
        verdict(verdicts.by_monotonicity),
        ("calibrated(exp(-t))",),
        [("calibrated(exp(-t^3))",), ("calibrated(exp(-t) + t^2)",)],
    ),
    (
        verdict(verdicts.by_derivative_test),
        (f"calibrated({HINGE})",),
        [("calibrated(max(0, 1 - t, 1 - 2*t))",), ("calibrated(t^2)",), (f"calibrated({WELL})",)],
    ),
    (
        verdict(verdicts.by_convexity_against_adversary),
        (f"calibrated({HINGE}, robust=1/5)",),
        [(f"calibrated({RAMP}, robust=1/5)",), (f"calibrated({HINGE}, robust=1)",)],
    ),
    (verdict(near_zero.leading_term), ("delta(exp(-t))",), [("delta(min(exp(-t), 1/2 + (t + 3)^2/1e3))",)]),
    (at_an_end, (f"delta({HINGE}, at=0)", "0"), [(f"delta({HINGE})", "0"), (f"delta({HINGE}, at=1)", "oo")]),
    (
        least,
        ("min_risk(exp(-t), at=1)", "0", tending("exp(-t) + 0*exp(t)")),
        [(f"min_risk({HINGE}, at=2)", "-2", (ONE, None)), ("min_risk(1 + t^2, at=1)", "0", tending("0"))],
    ),
    (psi_is_delta, (f"psi({HINGE})",), [(f"psi({KINKED})",)]),
    (
        no_value,
        ("calibrated(-t)", "1", tending("-t")),
        [
            ("calibrated(t^2)", "1", (ZERO, None)),
            ("calibrated(-t)", "1/2", tending("-t")),
            ("delta(1/(t - 3), scores=1)", "1", (term("3"), None)),
        ],
    ),
    (
        excess,
        (f"excess({HINGE}/2)", "==", "min(1, 2*eps)"),
        [(f"excess({HINGE}/2)", ">=", "2*eps"), (f"excess({HINGE}/2)", "<=", "eps")],
    ),
    (excess_at, (f"excess({HINGE}, at=1/2)", "<=", "2/3"), [(f"excess({HINGE}, at=1/2)", ">=", "2/3")]),
    (
        on_line,
        ("psi((1 - t)^2)", "envelope_at_tangent", "eps^2", "2*eps"),
        [
            ("psi((1 - t)^2)", "envelope_at_tangent", "0", "0"),
            (f"psi({KINKED})", "envelope_at_tangent", "3*eps/2", "3/2"),
        ],
    ),
    (chord, (f"psi({KINKED})", "eps", "1", "1"), [(f"psi({KINKED})", "eps/2", "1/2", "1/2")]),
    (
        relinked,
        ("calibrated(exp(-t^3))", "t -> t^3", "u -> exp(-u)"),
        [
            ("calibrated(exp(-t^2))", "t -> t^2", "u -> exp(-u)"),
            ("calibrated(exp(t))", "t -> -t", "u -> exp(-u)"),
            ("calibrated(exp(t^3))", "t -> t^3", "u -> exp(-u)"),
        ],
    ),
]


@pytest.mark.parametrize(("way", "sound", "near_misses"), CASES)
def test_a_near_miss_is_refused(way, sound, near_misses):
    kinds = rests_on([way(*sound)])
    assert any(kind.startswith("theorem:") for kind in kinds)
    of_analysis = {"procedure:limit_by_expansion", "procedure:cover"}
    assert not any(kind.startswith("procedure:") for kind in set(kinds) - of_analysis)
    for miss in near_misses:
        with pytest.raises(Rejected):
            way(*miss)


VALLEY = {"f": "t -> t^2", "a": "-oo", "b": "oo", "weight": "t -> 2", "rising": "t -> t", "bend": "t -> 1"}
FALLING = {
    "f": "t -> exp(-t)",
    "a": "0",
    "b": "oo",
    "side": "-1",
    "weight": "t -> exp(-t)",
    "v": "0",
    "c": "0",
}
GERM = {"f": "t -> abs(t)", "g": "t -> t", "d": "t -> 1", "x": "0", "far": "1", "side": "1"}
BOWL = {"f": "t -> abs(t)^3", "g": "t -> t^3", "d": "t -> 3*t^2", "bend": "t -> 6*t", "a": "0", "b": "oo"}
LINE = {"f": "t -> 2*t", "g": "t -> t", "a": "0", "b": "1", "first": "0", "last": "1", "k": "1"}


@pytest.mark.parametrize(
    ("theorem", "values", "changes"),
    [
        (
            "first_derivative_test",
            VALLEY | {"bottom": "0", "place": "0", "c": "0"},
            [
                {"c": "1"},
                {"bottom": "1", "c": "1"},
                {"bottom": "1", "c": "1", "place": "-1"},
                {"f": "t -> -t^2", "weight": "t -> -2"},
                {"f": "t -> -t^2", "rising": "t -> -t", "bend": "t -> -1"},
                {"f": "t -> t^2 - (1 if t == 1 else 0)"},
            ],
        ),
        ("monotone_above_limit", FALLING, [{"c": "1/2"}, {"v": "1/2", "c": "1/2"}, {"side": "1"}]),
        ("limit_of_derivative", GERM, [{"side": "-1", "far": "-1"}, {"far": "0"}, {"d": "t -> 2"}]),
        ("second_derivative_test", BOWL, [{"a": "-1"}, {"f": "t -> t^3", "a": "-1"}]),
        ("affine_above_its_ends", LINE, [{"a": "-1", "first": "-1"}, {"a": "-1"}, {"f": "t -> t^2"}]),
        (
            "above_a_chord",
            {"f": "t -> -t^2", "x": "0", "y": "1", "z": "2"},
            [{"f": "t -> t^2", "y": "3"}, {"f": "t -> sqrt(t)"}],
        ),
    ],
)
def test_a_theorem_of_analysis_needs_each_hypothesis(theorem, values, changes):
    def cited(given):
        return cite(theorem, Sequent(), **{name: term(text) for name, text in given.items()})

    assert f"theorem:{theorem}" in rests_on([cited(values)])
    for change in changes:
        with pytest.raises(Rejected):
            cited(values | change)


def test_a_query_with_an_unknown_option_has_no_definition():
    with pytest.raises(Rejected):
        unfolded(term(f"delta({HINGE}, robust=1/5, min_norm=1, cost=1/3)"), "delta")
