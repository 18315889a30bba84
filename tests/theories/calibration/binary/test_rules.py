"""A rule that is handed a false claim, with the hints that would best deceive it, refuses."""

import pytest

from workbench.checker.errors import Rejected
from workbench.reading.conventions import closure, read
from workbench.reading.parser import parse
from workbench.theories.analysis.procedures.contexts import context_of
from workbench.theories.calibration.binary.closed_forms import closed_form
from workbench.theories.calibration.binary.lemmas import by
from workbench.theories.calibration.binary.problems import Problem
from workbench.theories.calibration.binary.verdicts import refuted_by
from workbench.theories.calibration.procedures.links import relinked
from workbench.theories.calibration.procedures.loss_shapes import leading_term_claim

HINGE = "max(0, 1 - t)"


def terms(data):
    if isinstance(data, list | tuple):
        return type(data)(map(terms, data))
    return read(parse(data)) if isinstance(data, str) else data


def step(rule, claim, *premises, name=None, **data):
    hints = {key: terms(value) for key, value in data.items()} | ({"name": name} if name else {})
    return by(rule, closure(terms(claim)), *premises, **hints)


def gap(size, score):
    return {"floor": "0", "gaps": [[("true", size, (score, None))]]}


def witness(regret, eta, score, zone=0, norm="1", when="true"):
    return {"floor": "0", "witnesses": [(when, regret, zone, eta, norm, (score, None))]}


def valley(bottom, rising="2*t", weight="1", ends=("-oo", "oo")):
    return {"name": "t", "ends": ends, "bottom": bottom, "weight": weight, "rising": rising, "signs": "true"}


GERMS = ("-1", "1 - t"), ("1", "1 - t")
WELL = f"0 if t == -3 else 1 + {HINGE}"
BUMP = "0 if t == -3 else 1/2 if t == 1 else 1 if t == -1 else 5"

ACCEPTED = [
    ("delta_at_nearest_eta", f"delta({HINGE}) >= eps", gap("eps", "1")),
    ("delta_at_least", f"delta({HINGE}) >= eps", gap("eps", "1")),
    ("delta_at_most", f"delta({HINGE}) <= eps", witness("eps", "(1 + eps)/2", "0")),
    ("not_calibrated", f"not calibrated({WELL})", witness("0", "1", "-3")),
    ("calibrated_by_gaps", f"calibrated({HINGE})", gap("2*eta - 1", "1")),
    (
        "calibrated_by_slope",
        f"calibrated({HINGE})",
        {"floor": "0", "germs": [(("1", "1 - t"), ("1", "1 + t"))]},
    ),
    ("calibrated_by_mirror", f"calibrated({HINGE})", {"floor": "0", "rate": "1", "germs": GERMS}),
    ("calibrated_by_monotonicity", f"calibrated({HINGE})", {"floor": "0", "germs": GERMS, "smooth": False}),
    ("valley", "t^2 >= 0", valley("0")),
]
REFUSED = [
    ("delta_at_nearest_eta", f"delta({HINGE}) >= 2*eps", gap("eps", "1")),
    ("delta_at_nearest_eta", f"delta({BUMP}, at=1/5) >= 1/10", gap("1/10", "1")),
    ("delta_at_nearest_eta", f"delta({HINGE}, scores=1/2) >= eps", gap("eps", "1")),
    ("delta_at_nearest_eta", f"delta({HINGE}, cost=1/4) >= eps", gap("eps", "1")),
    (
        "delta_at_nearest_eta",
        f"delta({HINGE}, robust=1/5) >= 0",
        {"floor": "0", "gaps": [[("true", "0", None)]]},
    ),
    ("delta_at_least", f"delta({HINGE}) >= eps", {"floor": "0", "gaps": [[("true", "eps", None)]]}),
    ("delta_at_least", f"delta({HINGE}) >= oo", gap("eps", "1")),
    ("delta_at_least", f"delta({HINGE}, at=0) >= 0", gap("0", "1")),
    ("delta_at_least", f"delta({HINGE}, classes=3) >= eps", gap("eps", "1")),
    ("delta_at_least", f"delta({HINGE}, assuming=p[0] > 1/2) >= eps", gap("eps", "1")),
    ("delta_at_least", f"delta({HINGE} + 0/t) >= eps", gap("eps", "1")),
    ("delta_at_least", "delta(1 - t) >= eps", gap("eps", "1") | {"floor": "-oo"}),
    ("delta_at_least", f"delta({HINGE}) >= eps", gap("eps", "t")),
    ("delta_at_most", f"delta({HINGE}) <= 0", witness("0", "(1 + eps)/2", "1")),
    ("delta_at_most", f"delta({HINGE}) <= eps/2", witness("eps/2", "(2 + eps)/4", "0")),
    ("delta_at_most", f"delta({HINGE}) <= 1/2", witness("1/2", "(1 + eps)/2", "0", when="eps < 1/2")),
    ("delta_at_most", f"delta({WELL}) <= -1/2", witness("-1/2", "1", "-3")),
    ("delta_at_zero", f"delta({HINGE}) == 0", {"floor": "0"}),
    ("not_calibrated", f"not calibrated({HINGE})", witness("0", "1/2", "0")),
    ("not_calibrated", f"not calibrated({WELL}, scores=2)", witness("0", "1", "-3")),
    (
        "not_calibrated",
        f"not calibrated({HINGE}, robust=1/5, min_norm=1)",
        witness("0", "1", "1/5", norm="1/5"),
    ),
    ("calibrated_by_gaps", "calibrated(max(0, -t))", gap("0", "1")),
    ("calibrated_by_gaps", f"calibrated({HINGE}, metric=TP)", gap("2*eta - 1", "1")),
    (
        "calibrated_by_slope",
        f"calibrated({WELL})",
        {"floor": "0", "germs": [(("1", "2 - t"), ("1", "2 + t"))]},
    ),
    ("calibrated_by_mirror", f"calibrated({WELL})", {"floor": "0", "rate": "0", "germs": GERMS}),
    ("derivative_test", f"calibrated(0 if t == -3 else {HINGE})", {"floor": "0", "germs": GERMS}),
    *(
        (
            "calibrated_by_monotonicity",
            f"calibrated({loss}{options})",
            {"floor": "0", "germs": (("-1/2", near), ("1/2", near)), "smooth": smooth},
        )
        for loss, options, near in [
            (WELL, "", "2 - t"),
            ("(1 - t)^2*(3 + t)^2", "", "(1 - t)^2*(3 + t)^2"),
            ("1", "", "1"),
            ("exp(-t)", ", cost=1/3", "exp(-t)"),
        ]
        for smooth in (True, False)
    ),
    ("delta_at_most", f"delta({HINGE}, cost=1/4) <= 9", witness("9", "1/4 + eps", "0")),
    ("delta_at_most", f"delta({HINGE}, at=2) <= 9", witness("9", "(1 + 2)/2", "0")),
    ("convex_is_not_robust", f"not calibrated({HINGE})", {}),
    ("convex_by_pieces", "convex(min(0, t))", {"layouts": [("true", ["0"], ["t", "0"], [None])]}),
    ("convex_by_pieces", "convex(min(0, t))", {"layouts": [("true", ["0"], ["t", "0"], ["0"])]}),
    ("convex_by_pieces", "convex(1 if t < 0 else 0)", {"layouts": [("true", ["0"], ["1", "0"], [None])]}),
    ("not_convex", "not convex(t^2)", {"bulges": [("true", ["0", "2", "1"], None)]}),
    ("slope_ratio", "discrepancy(1 - t if t != 0 else 0) == 1", {"cases": [("true", GERMS)]}),
    ("least_risk", f"min_risk({HINGE}, at=2) == -2", {"cases": [("true", "-2", ("1", None))]}),
    ("least_risk", "min_risk(1 + t^2) == 0", {"cases": [("true", "0", ("oo", ("0", "oo", "0", "true")))]}),
    (
        "loss_has_no_value",
        "undefined(calibrated(-t, scores=1))",
        {"values": [], "eta": "1", "probe": ("oo", ("0", "oo", "-t", "true"))},
    ),
    ("loss_has_no_value", "undefined(calibrated(t^2))", {"values": [], "eta": "1", "probe": ("0", None)}),
    (
        "loss_has_no_value",
        f"undefined(calibrated({HINGE}))",
        {"values": [], "eta": "1", "probe": ("1/0", None)},
    ),
    (
        "loss_has_no_value",
        "exists m: undefined(calibrated(max(0, m - t)))",
        {"values": ["1/0"], "eta": "1", "probe": ("0", None)},
    ),
    ("psi_at_an_end", f"psi({HINGE}, at=1/2) == 1/2", {}),
    ("delta_is_convex", "psi(max(0, min(1 - t, 1 - t/2))) >= 0", {}),
    ("change_of_margin", "calibrated(exp(-t^2))", {"link": "t -> t^2", "outers": ["u -> exp(-u)"] * 2}),
    ("valley", "t^2 >= 1", valley("1")),
    ("valley", "forall t where 1/t > 0: t^2 >= 0", valley("0")),
    ("valley", "-t^2 >= 0", valley("0", weight="-1")),
    ("valley", "-t^2 >= 0", valley("0", rising="-2*t")),
    ("valley", "t^2 >= 1", valley("1", ends=("1", "oo"))),
    ("valley", "forall t where t >= 0: exp(-t) >= 1/2", valley("oo", "-1", "exp(-t)", ("0", "oo"))),
    (
        "bounded_at_both_ends",
        "forall x where 0 <= x <= 1: x^2 - x >= 0",
        {"name": "x", "low": "0", "high": "1"},
    ),
    ("bounded_by_pieces", "t >= 0", {"pieces": [("t > 0", "t")]}),
    ("known_branches", "abs(t) <= t", {"facts": ["t >= 0"], "values": []}),
    ("known_branches", "abs(t) <= t", {"facts": [], "values": [("abs(t)", "t")]}),
]


@pytest.mark.parametrize(("rule", "claim", "data"), ACCEPTED)
def test_true_claims_are_accepted(rule, claim, data):
    assert step(rule, claim, **data).rule == rule


@pytest.mark.parametrize(("rule", "claim", "data"), REFUSED)
def test_unfounded_claims_are_refused(rule, claim, data):
    with pytest.raises(Rejected):
        step(rule, claim, **data)


@pytest.mark.parametrize(("options", "right", "wrong"), [("", "1", "4"), (", cost=1/2", "4", "1")])
def test_the_leading_term_is_in_the_unit_of_the_target_regret(options, right, wrong):
    query, germs = terms(f"delta((1 - t)^2{options})"), terms((("-1", "(1 - t)^2"), ("1", "(1 - t)^2")))

    def leading(coefficient):
        data = {"query": query, "coefficient": coefficient, "floor": terms("0"), "rate": terms("1")}
        return by("leading_term", leading_term_claim(query, coefficient), germs=germs, **data)

    assert leading(terms(right))
    with pytest.raises(Rejected):
        leading(terms(wrong))


def test_a_change_of_margin_captures_no_variable():
    claim, link = terms("forall t: not calibrated(s -> max(0, 1 - s))"), terms("s -> s^3")
    outers = [terms("u -> max(0, 1 - t)")] * 2
    simpler = Problem(context_of(claim)[0], relinked(claim.body.children[0], link, outers))
    constant = refuted_by(simpler, terms([("true", "0", 0, "1", "1", ("0", None))]))
    with pytest.raises(Rejected):
        by("change_of_margin", claim, constant, link=link, outers=outers)


@pytest.mark.parametrize("link", ["t -> -t", "t -> t + 1", "t -> abs(t)", "t -> t^2", "t -> t*t/t"])
def test_a_link_is_odd_and_increasing(link):
    known, link, outer = law("calibrated(exp(-t))"), terms(link), terms("u -> exp(-u)")
    claim = terms(f"calibrated(exp(-({link.body})))")
    with pytest.raises(Rejected, match=r"it is false|no proof was found"):
        by("change_of_margin", claim, known, link=link, outers=[outer] * 2)


@pytest.mark.parametrize(
    "part", ["x < 1", "x == 1", "1 <= x", "1/x == 1/x", "1/x^2 >= 0", "x^2 > 0", "2 < 1"]
)
def test_what_may_fail_is_not_evident(part):
    context = context_of(terms("forall x where x <= 1: true"))[0]
    assert context.is_evident(terms("1 >= x")) and not context.is_evident(terms(part))


def law(question):
    return closed_form(Problem.about(terms(question)))


@pytest.mark.parametrize(
    ("loss", "value", "support"),
    [
        ("max(0, min(1 - t, 1 - t/2))", "3*eps/2", ("true", "3*eps/2", "3/2", None)),
        ("max(0, min(1 - t, 1 - t/2))", "eps/2", ("true", "eps/2", "1/2", ("0", "1", "1/2"))),
        ("max(0, min(1 - t, 1 - t/2))", "eps/2", ("true", "eps/2", "1/2", None)),
        (f"2*{HINGE}", "eps", ("true", "eps", "1", ("0", "1", "1"))),
    ],
)
def test_psi_must_be_the_envelope_of_its_own_delta(loss, value, support):
    known = law("delta(max(0, min(1 - t, 1 - t/2)))")
    with pytest.raises(Rejected):
        step("convex_envelope", f"psi({loss}) == {value}", known, law=known.claim, supports=[support])


@pytest.mark.parametrize("comparison", ["== 2*eps", "<= eps", ">= min(1, 3*eps)"])
def test_excess_must_invert_psi(comparison):
    known = law(f"psi({HINGE}/2)")
    with pytest.raises(Rejected):
        step("excess_by_psi", f"excess({HINGE}/2) {comparison}", known, law=known.claim)
