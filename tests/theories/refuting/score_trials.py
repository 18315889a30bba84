"""Where the search starts for each theorem about one score, forecasts and symmetric losses."""

from dataclasses import replace

from loss_search import Trial
from score_models import Forecasts, OneScore, Scores, Softmax, Sphere

ONE_SCORE, FORECASTS, SCORES, SOFTMAX, SPHERE = OneScore(), Forecasts(), Scores(), Softmax(), Sphere()

HINGE, SQUARE, RAMP = "t -> max(0, 1 - t)", "t -> (1 - t)^2", "t -> max(0, min(1, 1 - t))"
WELL = "t -> min(1 + max(0, 1 - t), abs(t + 1))"
LOSSES = f"{HINGE} | {SQUARE} | {RAMP} | {WELL} | t -> 1 | t -> -t | t -> (1 + t)^2"
LOSSES += " | t -> (1 - t)^2 + 0/(t - 1)"
LINK = "weight=t -> 4; u=t -> (1 + t)/2; du=t -> 1/2"
REJECT, ZERO_ONE = "[[0, 1], [1, 0], [1/4, 1/4]]", "[[0, 1], [1, 0]]"
CUT = f"""M={REJECT}; regions=[t -> t < -1/2, t -> t > 1/2, t -> abs(t) <= 1/2];
    P=true; low=0; high=1; floor=0;
    spans=[[[-oo, -1/2, -1]], [[1/2, oo, 1]], [[-1/2, 1/2, 0]]]""".replace("\n", " ")
WIDE = "regions=[t -> t < -1, t -> t > 1, t -> abs(t) <= 1];"
WIDE += "spans=[[[-oo, -1, -2]], [[1, oo, 2]], [[-1, 1, 0]]]"
ETAS = "true | eta -> abs(2*eta - 1) >= 1/2 | eta -> eta <= 1/2 | eta -> 1/4 <= eta <= 3/4 | eta -> eta == 1"
STEPS = (
    "[] | [[1, -2, 2]] | [[-1, -2, 2]] | [[1, -2, 2], [-1, -2, 2]] | [[1, -1, 1], [-1, -1, 1]] | [[1, 1, 1]]"
)


def both(loss):
    return f"L={loss}; G={loss}"


def one_score(first, *seeds, draws=50, **pools):
    usual = {"L": LOSSES, "G": LOSSES, "B": "1 | 2 | oo", "P": ETAS, "steps": STEPS}
    usual["M"] = (
        f"{REJECT} | [[0, 1], [1, 0], [1/2, 1/2]] | [[0, 1], [1, 0], [1/8, 1/8]] | [[1, 0], [0, 1], [1, 1]]"
    )
    return Trial(ONE_SCORE, (f"{both(SQUARE)}; B=oo; {CUT}; {first}", *seeds), usual | pools, draws)


def forecasts(first, *seeds, **pools):
    losses = "[q -> (1 - q[0])^2, q -> (1 - q[1])^2]"
    others = "[q -> 1 - q[0], q -> 1 - q[1]] | [q -> 0, q -> 0] | [q -> -(1 - q[0])^2, q -> -(1 - q[1])^2]"
    return Trial(
        FORECASTS,
        (f"K=2; L={losses}; strict=true; {first}", *seeds),
        {"L": f"{losses} | {others}"} | pools,
        80,
    )


def classes(model, first, *seeds, draws=30, **pools):
    start = "K=2; P=true; A=true; floor=0; k=1; width=0; eps=1/2"
    return Trial(model, (f"{start}; {first}", *seeds), {"K": "1 | 2 | 3", "k": "-1 | 1"} | pools, draws)


LABELS = "for j in 0..len(f) - 1"
SHARE = f"exp(f[y])/sum(exp(f[j]) {LABELS})"
ENTROPY = f"L=(f, y) -> -log({SHARE}); g=t -> -log(t); dg=t -> -1/t; ddg=t -> 1/t^2"
ABSOLUTE = f"L=(f, y) -> 1 - {SHARE}; g=t -> 1 - t; dg=t -> -1; ddg=t -> 0"
RISING = f"L=(f, y) -> {SHARE}; g=t -> t; dg=t -> 1; ddg=t -> 0"
KL = "((1 + {0})*log(1 + {0}) + (1 - {0})*log(1 - {0}))/2"
MARGIN = "w=[-1, 1]; scores=t -> [0, t]; S=true; Q=true; F=(f, y) -> (1 - f[y] + f[1 - y])^2; eps=1/2; top=1"
SLOPES = "[(q, v) -> {0}2*(q[0] - 1)*v[0], (q, v) -> {0}2*q[0]*v[0]]"
SUM_ZERO = f"f -> sum(f[j] {LABELS}) == 0"
PARABOLA, LEVEL = "[[t -> 1 + t^2, t -> 2*t, t -> 2]]", "[[t -> 1, t -> 0, t -> 0]]"
GAPS = "-1 | 0 | 1/16 | 1/8 | 1/4 | 1/2 | 1"

STARTS = {
    "best_scores_need_values": one_score("L=t -> 1/t; x=1/2; s=0", "L=t -> (1 - t)^2 + 0/(t - 1); s=1"),
    "only_best_score": one_score("eta=3/4; m=1/2", f"{both(HINGE)}; m=1", f"{both(HINGE)}; eta=1/2; m=1"),
    "two_best_scores": one_score(f"{both(HINGE)}; eta=1/2; a=-1; b=1", "eta=3/4; a=1"),
    "no_best_score": one_score(
        f"{both('t -> -t')}; eta=3/4; v=-oo", "eta=1", "eta=0", f"{both(SQUARE)}; v=3/4"
    ),
    "minimiser_by_link": one_score(
        f"{LINK}; eta=3/4; low=1/2; high=1/2; from_end=false; to_end=false",
        "B=1/4; low=1/4; high=1/4; to_end=true",
        "low=0; high=1",
    ),
    "convex_minimiser": one_score(
        f"eta=1/2; m=0; left={PARABOLA}; right={PARABOLA}; fars=[-1, 1]; kinks=[false, false]",
        "B=1",
        "B=0; left=[]; right=[]",
        f"{both(HINGE)}; left={LEVEL}; right={LEVEL}",
        draws=20,
    ),
    "atan_of_tan": one_score("x=1"),
    "best_at_one_eta": one_score(
        "t=0; v=1/2; steps=[[1, -2, 2], [-1, -2, 2]]",
        "t=1/2; v=3/4; steps=[[1, -1, 3], [-1, -1, 3]]",
        f"{both(HINGE)}; steps=[[1, -1, 1], [-1, -1, 1]]",
        f"{both(HINGE)}; t=1; steps=[]",
    ),
    "best_at_no_eta": one_score("t=2; steps=[[-1, 2, 6]]; rival=0", "steps=[]; rival=1", "t=0; steps=[]"),
    "best_at_two_etas": one_score(f"{both(HINGE)}; t=1; a=1/2; b=1", f"{both(SQUARE)}; t=0; b=1/2"),
    "proper_by_slopes": forecasts(
        f"d={SLOPES.format('')}",
        "L=[q -> 0, q -> 0]; d=[(q, v) -> 0, (q, v) -> 0]; strict=false",
        f"L=[q -> -(1 - q[0])^2, q -> -(1 - q[1])^2]; d={SLOPES.format('-')}",
        "L=[q -> 1 - q[0], q -> 1 - q[1]]; d=[(q, v) -> -v[0], (q, v) -> v[0]]",
        K="2",
    ),
    "truth_is_not_stationary": forecasts(
        "L=[q -> 1 - q[0], q -> 1 - q[1]]; p=[3/4]; v=[1]; d=[-1, 1]",
        "p=[1/4]",
        "L=[q -> (1 - q[0])^2, q -> (1 - q[1])^2]; d=[-1/2, 3/2]",
        K="2",
    ),
    "calibrated_by_spans": one_score("", WIDE, "P=eta -> eta <= 1/2"),
    "span_is_best": one_score(f"{WIDE}; eta=1; r=2; i=0", "eta=7/8", "eta=0", CUT),
    "delta_by_spans": one_score("eps=1/4; v=1/4", "v=0", "eps=3/4; v=1"),
    "delta_beyond_spans": one_score("eps=2", "eps=3/4; P=eta -> 1/4 <= eta <= 3/4", "eps=1"),
    "delta_below_span": one_score(
        "eps=1/4; v=1/4; eta=1; far=1; r=2; i=0", "eta=1/2; far=1/2; r=0", far="1/2 | 1", eta="0 | 1/2 | 1"
    ),
    "near_the_least": one_score(
        f"f={SQUARE}; a=-oo; b=0; x=0; attained=true; v=1", "x=1; attained=false", f=LOSSES
    ),
    "beaten_further_out": one_score(
        "a=-oo; b=0; side=1; edge=0; near=3/4; x=1/2; attained=true; gap=1/4",
        "a=0; b=oo; side=-1; near=1/4; x=-1/2",
        f"{both('t -> (1 + t)^2')}; near=1/4",
    ),
    "convex_slopes_guide": one_score("B=1", both(HINGE), f"{both(WELL)}; B=2", draws=12, B="1 | 2"),
    "linked_slopes_guide": one_score(
        f"B=1; {LINK}", "B=1/2", "B=2", f"{both('t -> -(1 - t)^2')}; weight=t -> -4", draws=12, B="1 | 2"
    ),
    "step_off_a_span": one_score(
        "B=1; a=-1; b=0; eta=3/4; edge=0; step=[1, -2, 2]",
        "a=0; b=1; eta=1/4; step=[-1, -2, 2]",
        draws=50,
        B="1",
        L=SQUARE,
        G=SQUARE,
    ),
    "no_step_off_a_span": one_score(
        "B=2; regions=[t -> t < -1, t -> t > 1, t -> abs(t) <= 1];"
        "spans=[[[-2, -1, -2]], [[1, 2, 2]], [[-1, 1, 0]]];"
        "eta=7/8; r=2; i=0; left=[[-1, -4, 0]]; right=[[1, 0, 4]]",
        "eta=1",
        "eta=0",
        "P=eta -> 1/4 <= eta <= 3/4",
        draws=30,
        B="2",
        L=SQUARE,
        G=SQUARE,
    ),
    "best_at_both": one_score(
        f"{both(HINGE)}; a=5/8; b=7/8; lows=[3/4, 1/4]; x=1; attained=true",
        "x=1/2; attained=false",
        "a=1/8; b=3/8; lows=[1/4, 3/4]; x=-1",
        f"{both(SQUARE)}; lows=[15/16, 7/16]; x=1/2",
    ),
    "threshold_is_a_rule": one_score(
        f"h=0; c=1/2; M={ZERO_ONE}",
        "h=-1/2; c=1/4; M=[[0, 3], [1, 0]]",
        M=f"{ZERO_ONE} | [[0, 3], [1, 0]] | [[1, 0], [0, 1]]",
        P="true | false",
    ),
    "calibrated_on_fewer": one_score(
        f"h=0; c=1/2; M={ZERO_ONE}", M=f"{ZERO_ONE} | [[0, 3], [1, 0]] | [[1, 0], [0, 1]]"
    ),
    "scores_with_a_margin": one_score(
        f"{MARGIN}; m=2; own=[f -> f[1] - f[0] < -1/2, f -> f[1] - f[0] > 1/2, f -> abs(f[1] - f[0]) <= 1/2]",
        "eps=1/4",
        "eps=3/4",
        both(HINGE),
        draws=8,
        m="2",
        top="1",
    ),
    "two_classes_have_a_margin": one_score(
        f"{MARGIN}; plain=true", "plain=false", "eps=1/4", both(HINGE), draws=8
    ),
    "calibrated_on_softmax": classes(
        SOFTMAX, f"{ENTROPY}; h=t -> 0; dh=t -> 0", ABSOLUTE, f"{ABSOLUTE}; K=3", RISING
    ),
    "calibrated_score_by_score": classes(
        SCORES,
        f"L=(f, y) -> sum((f[j] - (1 if j == y else 0))^2 {LABELS}); S=true; centred=false; low=-oo; gap=1;"
        "g=t -> 1 - 2*t; g1=t -> 1 - 2*t; dg=t -> -2; h=t -> t^2; h1=t -> t^2; dh=t -> 2*t",
        f"L=(f, y) -> sum(max(0, 1 + f[j]) {LABELS} if j != y); S={SUM_ZERO}; centred=true; low=-1;"
        "g=t -> -max(0, 1 + t); g1=t -> -1 - t; dg=t -> -1; h=t -> max(0, 1 + t); h1=t -> 1 + t; dh=t -> 1",
        "floor=-1",
        f"L=(f, y) -> sum((f[j] + (1 if j == y else 0))^2 {LABELS}); g=t -> 1 + 2*t;"
        "g1=t -> 1 + 2*t; dg=t -> 2",
        K="1 | 2",
    ),
    "calibrated_pair_by_pair": classes(
        SCORES,
        f"L=(f, y) -> sum(exp(f[j] - f[y]) {LABELS} if j != y); g=t -> exp(-t); dg=t -> -exp(-t);"
        "ddg=t -> exp(-t)",
        "floor=-1",
        "floor=-2",
        f"L=(f, y) -> sum(exp(f[y] - f[j]) {LABELS} if j != y); g=t -> exp(t); dg=t -> exp(t);"
        "ddg=t -> exp(t)",
        K="1 | 2",
    ),
    "more_classes_fail_too": classes(
        SCORES,
        f"K=4; n=3; L=(f, y) -> max(0, 1 - f[y] + max(f[j] {LABELS} if j != y));"
        "F=(a, s) -> max(0, 1 - a + s);"
        "other=(a, b) -> b; by_max=true; gap=1",
        "K=3",
        f"K=3; n=2; L=(f, y) -> sum(max(0, f[j] - f[y]) {LABELS} if j != y); F=(a, s) -> s;"
        "other=(a, b) -> max(0, b - a); by_max=false",
        "K=2; n=2",
        K="2 | 3",
        n="2 | 3",
        draws=10,
    ),
    "rival_within_a_pair": classes(
        SOFTMAX,
        f"{ENTROPY}; x=3/4; start=0; v=1/8",
        "K=3",
        f"{ABSOLUTE}; K=3; x=3/4; start=1/4; v=1/32",
        "v=1/4",
        v=GAPS,
    ),
    "only_two_classes": classes(
        SOFTMAX, f"{ENTROPY}; x=3/4; slope=0; v=1/4", "K=3", f"{ABSOLUTE}; slope=-1/2; v=1", "v=1/16", v=GAPS
    ),
    "rise_of_the_least_risk": classes(
        SOFTMAX,
        f"{ENTROPY}; best=[p -> p[0]/(p[0] + p[1]), p -> p[1]/(p[0] + p[1])];"
        "H=p -> -p[0]*log(p[0]/(p[0] + p[1])) - p[1]*log(p[1]/(p[0] + p[1])); D=x -> x^2/2; dD=x -> x",
        "D=x -> 0; dD=x -> 0",
        "D=x -> x/4; dD=x -> 1/4",
        "D=x -> x; dD=x -> 1",
        K="2",
    ),
    "psi_for_every_count": classes(
        SOFTMAX,
        f"{ABSOLUTE}; D=x -> x/2; rate=1/2",
        "eps=1/4",
        "eps=3/4",
        "D=x -> x; rate=1",
        K="2",
        eps="1/2",
        draws=4,
    ),
    "softmax_fills_the_simplex": classes(
        SOFTMAX,
        f"{ABSOLUTE}; G=(f, y) -> 1 - f[y];"
        f"S=f -> min(f[j] {LABELS}) >= 0 and sum(f[j] {LABELS}) == 1; plain=true;"
        f"M={ZERO_ONE}; rank=0; top=1",
        "plain=false",
        "plain=false; rank=1; M=[[1, 0], [0, 1]]",
        "G=(f, y) -> 2 - 2*f[y]",
        K="2",
        top="1",
        draws=4,
    ),
    "calibrated_on_a_surface": classes(
        SPHERE,
        "L=(f, y) -> -f[y]; S=f -> f[0]^2 + f[1]^2 == 1; c=f -> f[0]^2 + f[1]^2 - 1;"
        "dc=[f -> 2*f[0], f -> 2*f[1]];"
        "dL=[[f -> -1, f -> 0], [f -> 0, f -> -1]]; reach=1; solid=false",
        "S=f -> f[0]^2 + f[1]^2 <= 1; solid=true",
        "reach=2",
        "L=(f, y) -> f[y]; dL=[[f -> 1, f -> 0], [f -> 0, f -> 1]]",
        K="2",
        draws=10,
    ),
}

# Instances that miss one hypothesis, where a short walk finds none; and why some have none.
NARROW_RULE = "regions=[t -> t < -1/2, t -> t > 1/2, t -> abs(t) <= 1/2]"
WIDE_RULE, WIDE_SPANS = WIDE.split(";")
HOLED, CAPPED = "t -> (1 - t)^2 + 0/(t - {})", both("t -> (0 if abs(t) > 1 else (1 - t)^2)")
TURNED = f"{both('t -> -(1 + t)^2')}; B=1; u=t -> (1 - t)/2"
NARROW_STEPS = f"""{NARROW_RULE}; spans=[[[-2, -1/2, -1]], [[1/2, 2, 1]], [[-1/2, 1/2, 0]]];
    left=[[-1, -3, 1]]; right=[[1, -1, 3]]"""
AT_ONE, MIDDLE = "[[t -> (1 - t)^2, t -> 2*t - 2, t -> 2]]", "P=eta -> 1/4 <= eta <= 3/4"
FREE, DEAR = "t -> (0 if t < -1 else (1 - t)^2)", "t -> (8 if t > 1 else (1 - t)^2)"
SQUARES = f"sum(max(0, 3 + f[j] - f[y])^2 {LABELS} if j != y)"  # calibrated for three classes
BY_COUNT = f"K=3; n=2; L=(f, y) -> (0 if len(f) == 2 else {SQUARES}); by_max=false; gap=3"
PEAKED, ORIGIN = "t -> t^2 + (0 if t == 0 else 9)", "S=f -> f[0] == 0 and f[1] == 0"
NEAR_MISSES = {
    "best_scores_need_values": [f"L={HOLED.format(2)}; B=1; s=2"],
    "only_best_score": [
        *("L=t -> 1/t; B=0; m=0", f"{both(HINGE)}; B=2; eta=-1/2; m=-2", f"{both('t -> -t')}; B=1; m=2")
    ],
    "minimiser_by_link": [
        *(f"L={HOLED.format(1)}; B=1", f"G={HOLED.format(1)}; B=1", "G=t -> 2*(1 - t)^2", "low=1; high=1"),
        "B=1; u=t -> (0 if t == 1 else (1 + t)/2); low=1; high=1; to_end=true",
        f"{both('t -> -(1 - t)^2')}; B=1; weight=t -> -4",
        *(f"{TURNED}; low=-1/2; high=-1/2; du=t -> {slope}" for slope in ("1/2", "-1/2")),
        *("B=1; eta=2; low=1; high=1; to_end=true", "B=1/4; high=1/4; to_end=true"),
        "B=1/4; eta=1/4; low=-1/4; high=-1/2; from_end=true",
    ],
    "convex_minimiser": [
        *(f"G={HOLED.format(2)}", "B=0; eta=-1; left=[]; right=[]"),
        f"eta=1; m=1; B=1/2; left={AT_ONE}; right={AT_ONE}; fars=[0, 2]",
        "eta=1/4; right=[[t -> 1 + t + t^2, t -> 1 + 2*t, t -> 2]]",
    ],
    "best_at_one_eta": [f"L={RAMP}; t=1/2; steps=[[1, -1, 3], [-1, -1, 3]]; v=3/4"],
    "best_at_no_eta": [f"L={HOLED.format(1)}"],
    "proper_by_slopes": ["K=1; L=[q -> 0]; d=[(q, v) -> 0]; strict=false"],
    "truth_is_not_stationary": [
        "L=[q -> 1 - q[0] + 0/(q[0] - 1/4), q -> 1 - q[1]]",
        "L=[q -> ((1 - q[0])^2 if q[0] < 3/2 else q[0]), q -> (1 - q[1])^2]; p=[2]; d=[1, 4]",
    ],
    "calibrated_by_spans": [WIDE_RULE],
    "span_is_best": [NARROW_RULE, f"{MIDDLE}; eta=7/8"],
    "delta_by_spans": ["eps=-1; v=0"],
    "delta_beyond_spans": ["eps=-1; P=false"],
    "delta_below_span": [f"{WIDE_SPANS}; v=0", "v=0"],
    "near_the_least": [f"f={HOLED.format('-2')}; B=1; a=-2", f"f={HOLED.format(2)}; B=1; a=0; b=2"],
    "beaten_further_out": [
        *(f"L={FREE}; G={DEAR}; B=1; a=-2", "a=1; b=1", "x=0; attained=false; gap=1"),
        f"L={DEAR}; G={FREE}; B=1; a=0; b=2; side=-1; near=1/4; x=-1/2",
    ],
    "convex_slopes_guide": [f"L={HOLED.format(1)}", f"G={HOLED.format(1)}"],
    "linked_slopes_guide": [
        *(f"L={HOLED.format(1)}", f"G={HOLED.format(1)}", f"L={RAMP}", f"G={RAMP}; B=2"),
        *(TURNED, f"{TURNED}; du=t -> -1/2"),
    ],
    "step_off_a_span": [
        *("L=t -> (0 if t == -1 else (1 - t)^2)", "G=t -> (1 - t)^2 + 40*max(0, t)^3; eta=2"),
        *(f"{CAPPED}; a=-2", f"{CAPPED}; a=0; b=2; eta=1/4; step=[-1, -2, 2]"),
        *("eta=1/4; step=[1, -2, -2]", "eta=1/4"),
    ],
    "no_step_off_a_span": [
        *(NARROW_RULE, f"{MIDDLE}; eta=3/4", NARROW_STEPS, f"{NARROW_STEPS}; eta=1/8"),
        "L=t -> (0 if t == 2 else (1 - t)^2); G=t -> (0 if t == -2 else (1 - t)^2); P=eta -> eta == 7/8",
    ],
    "best_at_both": [
        f"{both('t -> max(1 - t, (1 - t)/8)')}",
        f"{both(SQUARE)}; lows=[1, 1]; x=1/2",
        f"{both(SQUARE)}; lows=[15/16, 7/16]; x=0; attained=false",
    ],
    "scores_with_a_margin": [
        *("eps=-1", WIDE_RULE),
        "regions=[t -> t < 0, t -> false, t -> false]; own=[f -> f[1] < f[0], f -> false, f -> false]",
    ],
    "two_classes_have_a_margin": [
        "w=[0, 1]; F=(f, y) -> (1 - (2*y - 1)*f[1])^2",
        "w=[1, -1]; scores=t -> [t, 0]; F=(f, y) -> (1 + f[y] - f[1 - y])^2",
        *("eps=-1", "P=eta -> eta == 1; Q=p -> p[1] == 1"),
    ],
    "calibrated_on_softmax": [
        f"{ABSOLUTE}; L=(f, y) -> 1 - {SHARE} + (0 if f[0] == f[1] else 2); h=t -> (0 if t == 1/2 else 1)"
    ],
    "calibrated_score_by_score": [
        f"L=(f, y) -> sum((f[j] + (1 if j == y else 0))^2 {LABELS}); g=t -> 1 + 2*t",
        f"L=(f, y) -> 1 - 2*f[y] + sum(x^2 + (0 if x == 0 else 9) for x in f); h={PEAKED}; h1={PEAKED}",
        "L=(f, y) -> exp(-f[y]); g=t -> exp(-t); g1=t -> exp(-t); dg=t -> -exp(-t);"
        "h=t -> 0; h1=t -> 0; dh=t -> 0",
    ],
    "more_classes_fail_too": [
        *(f"{BY_COUNT}; F=(a, s) -> {F}; other=(a, b) -> max(0, 3 + b - a)^2" for F in "s0"),
        f"{BY_COUNT}; F=(a, s) -> (s + 200 if s < -120 else 0); other=(a, b) -> max(0, 3 + b - a)^2 - 100",
    ],
    "rival_within_a_pair": ["eps=-1; v=-1", "start=1; v=1", f"{ABSOLUTE}; x=2; start=1/4; v=3/8"],
    "only_two_classes": [
        "eps=-1; x=1/2; slope=2; v=9",
        "x=1/2; v=0",
        f"{ABSOLUTE}; x=-1; slope=-1/2; v=-1/4",
    ],
    "rise_of_the_least_risk": ["H=p -> 8*p[0]*p[1]; D=x -> x; dD=x -> 1"],
    "psi_for_every_count": ["eps=2"],
    "softmax_fills_the_simplex": [
        *("K=1; M=[[0]]", "plain=false; M=[[0, 1]]", "S=f -> f[0] == f[1]"),
        f"k=-1; L=(f, y) -> 1 - exp(-f[y])/sum(exp(-f[j]) {LABELS})",
    ],
    "calibrated_on_a_surface": [
        *("S=false; c=f -> 1; dc=[f -> 0, f -> 0]", "L=(f, y) -> -f[y] + (0 if f[0] == f[1] else 9)", ORIGIN),
        "L=(f, y) -> f[y]; dL=[[f -> 1, f -> 0], [f -> 0, f -> 1]]; P=p -> p[1] > p[0]",
        "L=(f, y) -> exp(-f[y]); dL=[[f -> -exp(-f[0]), f -> 0], [f -> 0, f -> -exp(-f[1])]];"
        "S=true; c=f -> -1; dc=[f -> 0, f -> 0]; solid=true",
        f"{ORIGIN}; c=f -> f[0]^2 + f[1]^2; dc=[f -> 1, f -> 1]",
    ],
}
NO_FAR_SCORES = "it concerns scores that run off, and these grids have none"
ANY_TOP = "both sides are read from one function, whatever the top"
IDLE = {
    "calibrated_on_softmax": dict.fromkeys(("never_below(t ->", "never_below(h"), NO_FAR_SCORES),
    "calibrated_score_by_score": dict.fromkeys(("never_below(t ->", "never_below(h"), NO_FAR_SCORES),
    "calibrated_pair_by_pair": dict.fromkeys(
        ("has_slope", "never_below(ddg", "never_below(g"), NO_FAR_SCORES
    ),
    "more_classes_fail_too": {
        "n >= 2": "below it the next hypothesis has no value",
        "forall (a, s, u)": "the proof uses it, but no small instance is known that misses it alone",
    },
    "rival_within_a_pair": {
        "A": "with no distribution delta is infinite",
        "0 <= start": "a lower one asks more",
    },
    "rise_of_the_least_risk": dict.fromkeys(("has_slope", "never_below"), "the rise of H itself never falls"),
    "psi_for_every_count": {"is_under": "the grid has too few distributions for a delta that is not convex"},
    "softmax_fills_the_simplex": {
        "all(continuous": "within its tolerance, the softmax of the grid reaches the edge",
        "top > 0": ANY_TOP,
    },
    "best_at_one_eta": {"is_total": "is_best reads both losses at every score"},
    "truth_is_not_stationary": {"K >= 2": "with one label no forecast moves, so the last hypothesis fails"},
    "beaten_further_out": {
        "-B <= edge <= B": "with the edge outside, the span is empty or there is no rival"
    },
    "step_off_a_span": {
        "-B < edge < B": "at an end of the scores the span is that one score, and the step gains"
    },
    "scores_with_a_margin": {"top > 0": ANY_TOP},
}
TRIALS = {
    name: replace(trial, near_misses=NEAR_MISSES.get(name, ()), idle=IDLE.get(name, {}))
    for name, trial in STARTS.items()
}
