"""Where the search starts for each theorem about losses."""

from loss_models import LINE, Envelopes, Metrics, Multiclass, NearZero, Plane
from loss_search import Trial

ENVELOPES, MULTICLASS, METRICS, PLANE = Envelopes(), Multiclass(), Metrics(), Plane()

HINGE, RAMP = "t -> max(0, 1 - t)", "t -> max(0, min(1, 1 - t))"
WELL = "t -> min(1 + max(0, 1 - t), abs(t + 1))"  # the wrong score -1 is best
STEP, FLAT = "t -> (1 if t <= 0 else 0)", "t -> max(0, -t)"
LOSSES = f"""{HINGE} | {RAMP} | {WELL} | {STEP} | {FLAT} | t -> (1 if t < 0 else 0) | t -> 1 | t -> -t
    | t -> (1 - t)^2 | t -> exp(-t) | t -> max(0, 1 - t, 1 - 2*t) | t -> max(0, min(1 - t, 1 - t/2))
    | t -> max(0, 1 - t) + 0/(t - 1) | t -> max(0, 1 + t) | t -> (0 if t == -1 else max(0, 1 - t))
    | t -> max(0, min(1 - t, 2))""".replace("\n", " ")
PROBLEM = f"L={HINGE}; G={HINGE}; B=oo; h=0; c=1/2; w=2; floor=0; mirrored=true; eps=1/2"
ROBUST = f"L={RAMP}; G={RAMP}; g=1/4; m=1; uniform=true; floor=0; mirrored=true; eps=3/4"
WITNESS = "side=1; central=false; eta=3/4; r=1; x=0; attained=true; outside=false"
SHIFTED = "L=t -> max(0, min(1, 3/2 - 2*t)); G=t -> max(0, min(1, 3/2 - 2*t))"


def line(*seeds, **pools):
    return Trial(LINE, seeds, pools, 1000)


def binary(first, *seeds, start=PROBLEM, **pools):
    usual = {"L": LOSSES, "G": LOSSES, "w": "-1 | 0 | 1/2 | 1 | 2 | 4"}
    return Trial(LINE, (f"{start}; {first}", *seeds), usual | pools, 800)


def robust(first, *seeds, **pools):
    return binary(first, *seeds, start=ROBUST, **pools)


def envelope(first, *seeds):
    curves = "x -> x | x -> x^2 | x -> min(2*x, 1) | x -> 1 | x -> x - 1 | x -> 0 | x -> 1 - x"
    pools = {"D": f"{curves} | x -> (x if x <= 1/2 else oo) | x -> x + 0/(x - 1/2)", "g": curves}
    start = "D=x -> x; g=x -> x; top=1; reach=1; capped=false; eps=1/2; height=1/2; rate=1"
    ends = {"top": "0 | 1/2 | 1", "reach": "0 | 1/4 | 1/2 | 3/4 | 1", "x": "0 | 1/4 | 1/2 | 1"}
    return Trial(ENVELOPES, (f"{start}; {first}", *seeds), pools | ends, 800)


CAPPED = "D=x -> (x if x <= 1/2 else oo); reach=1/2; capped=true"
LABELS = "for j in 0..len(f) - 1"
MARGIN = f"(f, y) -> max(0, 1 - f[y] + max(f[j] {LABELS} if j != y))"
BRIER = f"(f, y) -> sum((f[j] - (1 if j == y else -1))^2 {LABELS})"
LINEAR, RISING = "(f, y) -> -f[y]", "(f, y) -> max(0, 1 + f[y])"
BOX, SUM_ZERO = "f -> all(abs(x) <= 1 for x in f)", "f -> sum(x for x in f) == 0"
MAJORITY = "p -> max(q for q in p) > 1/2"
MULTICLASS_POOLS = {
    "L": f"""{MARGIN} | {BRIER} | {LINEAR} | {RISING} | (f, y) -> 0 | (f, y) -> max(0, 1 - f[0])
        | (f, y) -> (1 + 2*y)*max(0, 1 - f[y]) | (f, y) -> max(0, 1 - f[y]) + 0/(f[0] - 1)""".replace(
        "\n", " "
    ),
    "S": f"true | false | {BOX} | {SUM_ZERO} | f -> f[0] <= f[1] | f -> all(x == 0 for x in f)",
    "P": f"true | false | {MAJORITY} | p -> min(q for q in p) > 0 | p -> p[0] <= p[1] | p -> p[0] == 1/2",
    "K": "0 | 1 | 2 | 3",
}


def multiclass(first, *seeds, draws=100, **pools):
    start = f"K=2; L={MARGIN}; S=true; P=true; eps=1/2; alike=true; sorts=true"
    return Trial(MULTICLASS, (f"{start}; {first}", *seeds), MULTICLASS_POOLS | pools, draws)


def of_rates(formula):
    return f"(TP, FP, FN, TN, prior) -> {formula}"


F1, ACCURACY = of_rates("2*TP/(2*TP + FP + FN)"), of_rates("TP + TN")
OF_F1, OF_ACCURACY = "p -> [2, 0, 0, 1, 1, p]", "p -> [1, -1, 1 - p, 0, 0, 1]"
OTHERS = ("TP^2", "TP + FP", "FP + FN", "1", "TP/(TP + FP)", "1/(TP - 1/8)", "TP - FP")
METRIC_POOLS = {
    "M": " | ".join((F1, ACCURACY, *map(of_rates, OTHERS))),
    "L": f"""{HINGE} | {RAMP} | {FLAT} | {STEP} | t -> -t | t -> 1 | t -> max(0, 1 - t)/4 | t -> 1 - t^2
        | t -> max(0, 1 - t) + 0/(t - 1) | t -> max(0, 1 + t) | t -> 1/(1 + t^2) | t -> -t^2""".replace(
        "\n", " "
    ),
    "mass": "[] | [1] | [1/2, 1/2] | [1/4, 3/4] | [1, 0] | [1, 1] | [3/2, -1/2]",
}
SCORES = "[-1] | [0] | [1] | [1, 1] | [1, -1] | [-1, 1] | [0, 0] | [1, 0] | [0, -1] | [-1, -1]"
ONE_POINT = "mass=[1]; eta=[1/2]"
MIXED = f"M={ACCURACY}; F=[1, -1, 1/2, 0, 0, 1]"


def metric(first, *seeds, draws=200, **pools):
    start = f"M={F1}; L={HINGE}; mass=[1/2, 1/2]; eta=[1, 0]; p=1/2; F=[2, 0, 0, 1, 1, 1/2]"
    return Trial(METRICS, (f"{start}; {first}", *seeds), METRIC_POOLS | {"f": SCORES} | pools, draws)


BY_PRIOR = (
    f"{OF_F1} | {OF_ACCURACY} | p -> [1, 1, 0, 0, 0, 1] | p -> [-1, 1, p, 0, 0, 1] | p -> [1, -1, 0, 0, 0, 1]"
)
ENDS = "-oo | -1 | 0 | 1 | 2 | oo"  # the grid has points between any two
SQUARE = "t -> t^2"
CURVES = f"{SQUARE} | t -> abs(t) | t -> -abs(t) | t -> -t^2 | t -> t | t -> t^3 | {STEP} | {RAMP}"
CURVES += " | t -> t^2 + 0/(t - 1)"
GERMS = "g1=t -> (1 - t)^2; d1=t -> 2*t - 2; a=-1; g2=t -> (1 - t)^2; d2=t -> 2*t - 2; b=1"
PIECE = "[v -> {}, v -> {}, v -> {}, v -> {}]"
KINKED = "t -> max(0, 1 - t, 1 - 3*t)"
EVEN, TILTED, LEVEL = "[[-1, 1], [-1, 1]]", "[[-1, 1], [-3, 1]]", "[[0, 0], [0, 0]]"
ON_CHORD = "f=[0, 0]; j=1; i=0; u=[1/2, 1/2]; v=[1, 0]; w=[1, 0]; least_u=1; least_v=0; closed=true"

TRIALS = {
    "gibbs": line("k=2; c=[1, 2]; x=[0, 1]; a=[1, 1]", "k=1; c=[1]; x=[0]; a=[1]", "k=0; c=[]; x=[]; a=[]"),
    "log_sum_above_max": line("k=2; c=[1, 2]; x=[0, 1]", "k=1; c=[1]; x=[0]", "k=0; c=[]; x=[]"),
    "averages_between_extremes": line(
        "k=2; w=[[1, 2], [1]]; x=[[0, 1], [2]]; upper=true", "k=0; w=[]; x=[]", "k=1; w=[[]]; x=[[]]"
    ),
    "telescoping": line(
        "m=2; w=[1, 2]; f=[k -> 1, k -> k]; g=k -> k^2; a=1; b=3; relation=0",
        "relation=1; w=[2, 2]",
        "relation=-1; w=[0, 2]",
        "relation=1; w=[2, 2]; a=4; b=1",
        "a=1; b=0; g=k -> 1/(k - 1)",
    ),
    "congruent_by_multiples": line("m=3; a=7; q=1; b=4", "m=0; b=7"),
    "congruences_combine": line("m=3; k=2; a=[1, 2]; b=[4, -1]; n=2", "m=0; k=0; a=[]; b=[]"),
    "powers_cycle": line(
        "m=12; b=2; start=2; p=2; i=4; j=2; q=1", "i=0; q=-1", "i=2; j=0", "p=1; i=3", "i=3", "m=-3"
    ),
    "intermediate_value": line(
        "f=t -> t; a=-1; b=1; Q=true",
        *("a=1; b=-1; Q=false", "f=t -> (1 if t > 0 else -1); Q=false", "a=1/2; Q=false", "Q=false"),
    ),
    "jensen": line(
        f"g={SQUARE}; dg=t -> 2*t; ddg=t -> 2; low=-2; high=2; k=2; w=[1/2, 1/2]; x=[0, 1]",
        "g=t -> t^3; dg=t -> 3*t^2; ddg=t -> 6*t; low=0; x=[1/2, 1]",
        "w=[2, -1]",
    ),
    "sum_is_monotone": line("k=2; low=[0, 1]; high=[0, 2]", "k=0; low=[]; high=[]"),
    "weak_duality": line(
        "a=1; b=0; rest=0; strict=false; k=1; w=[1]; high=[1]; low=[0]", "a=-1; w=[-1]", "a=-1; rest=-2"
    ),
    "positive_coefficients": line(
        "a=1; b=0; first=[1]; others=[[0]]; rows=[[1]]",
        *("first=[]; others=[]; rows=[[]]", "a=-1; first=[-1]", "a=-1; others=[[-2]]", "a=-1; rows=[[-1]]"),
    ),
    "infimum_below_limit": line(
        "f=t -> exp(-t); P=t -> t >= 0; g=t -> exp(-t); a=0; b=oo; side=-1; v=0",
        f"f={STEP}; P=true; g=t -> 0; b=1; side=1",
        "f=t -> -t; g=t -> -t; v=-oo",
        a=ENDS,
        b=ENDS,
    ),
    "first_derivative_test": line(
        f"f={SQUARE}; a=-oo; b=oo; weight=t -> 2; rising=t -> t; bend=t -> 1; bottom=0; place=0; c=0",
        "a=1; bottom=1; place=-1; c=1",
        "f=t -> -t^2; weight=t -> -2",
        "f=t -> -t^2; rising=t -> -t; bend=t -> -1",
        "f=t -> -t^2; rising=t -> -t",
        "f=t -> t; a=0; b=1; weight=t -> 1; rising=t -> (0 if t == 1 else 1); bend=t -> 0; bottom=1; c=1",
        "f=t -> t; a=0; b=1; weight=t -> 1; rising=t -> (0 if t == 2 else 1); bend=t -> 0; bottom=2; c=2",
    ),
    "monotone_above_limit": line(
        "f=t -> exp(-t); a=0; b=oo; side=-1; weight=t -> exp(-t); v=0; c=0",
        "f=t -> exp(t); a=-oo; b=1; side=1; weight=t -> exp(t)",
        "f=t -> -exp(-t); weight=t -> -exp(-t)",
        "f=t -> -t*exp(-t); a=0; b=1; weight=t -> (1 - t)*exp(-t)",
        a=ENDS,
        b=ENDS,
    ),
    "affine_above_its_ends": line(
        "f=t -> 2*t; g=t -> t; a=0; b=1; first=0; last=1; k=1", "a=-1; first=-1", "f=t -> 0; k=-1; last=-1"
    ),
    "limit_of_derivative": line(
        "f=t -> abs(t); g=t -> t; d=t -> 1; x=0; far=1; side=1",
        "x=1; far=0; side=-1",
        x="-1 | 0 | 1 | 2",
        far="-1 | 0 | 1 | 2",
    ),
    "second_derivative_test": line(
        "f=t -> abs(t)^3; g=t -> t^3; d=t -> 3*t^2; bend=t -> 6*t; a=0; b=oo",
        *("f=t -> t^3; a=-1", "f=t -> t^3; a=-1; bend=t -> 1", "f=t -> t^3; a=-1; d=t -> 0; bend=t -> 0"),
        "f=t -> (-1 if t == 0 else t^3); g=t -> (-1 if t == 0 else t^3)",
    ),
    "convex_across_knot": line(
        "f=t -> abs(t); a=-oo; k=0; b=oo; left=-1; right=1",
        *("f=t -> -abs(t); left=1; right=-1", "f=t -> -abs(t); left=1; right=1", "f=t -> -abs(t); right=-1"),
        *("f=t -> t^3; left=0; right=0", "f=t -> -t^3; left=0; right=0"),
        f=CURVES,
    ),
    "convex_across_support": line(
        "f=t -> abs(t); a=-oo; near=-1; k=0; b=oo; s=0",
        "f=t -> -abs(t); s=-1",
        "f=t -> t^3; near=0",
        f=CURVES,
    ),
    "above_a_chord": line("f=t -> -t^2; x=0; y=1; z=2", f=CURVES),
    "concave_kink": line(
        "f=t -> -abs(t); k=0; left=1; right=-1",
        f"f={RAMP}; left=0",
        "f=t -> min(t^2, 1); k=1; left=2; right=0",
        f=CURVES,
    ),
    "convexity_needs_values": line("f=t -> 1/t; x=0", "f=t -> sqrt(t); x=-1", f=CURVES),
    "envelope_needs_values": envelope("D=x -> x + 0/(x - 1/2); x=1/2"),
    "envelope_at_tangent": envelope("", "D=x -> x^2; g=x -> x^2; height=1/4", CAPPED),
    "envelope_on_chord": envelope(
        "left=0; right=1; from_origin=true; to_top=true; last=1",
        "D=x -> min(2*x, 1); g=x -> min(2*x, 1)",
        f"{CAPPED}; right=1/2; to_top=false",
        "D=x -> x^2; g=x -> x^2; height=0; rate=0; right=1/2; left=1/2; from_origin=false; to_top=false",
        "D=x -> x^2; g=x -> x^2; height=1/4; eps=1/2; right=1/2; left=1/2; from_origin=false; to_top=false",
    ),
    "envelope_beyond_reach": envelope(f"{CAPPED}; floor=0; eps=3/4"),
    "excess_by_formula": envelope("level=1/2; v=1/2; above=true", "above=false", CAPPED),
    "excess_by_point": envelope("level=1/2; v=1/2; above=true", "above=false; level=1/4", CAPPED),
    "least_risk_is_infimum": binary("eta=1"),
    "queries_have_values": binary("", "eps=-1"),
    "robust_queries_have_values": robust("", "m=1/4; uniform=false"),
    "convexity_has_a_value": line(f"L={HINGE}", L=LOSSES),
    "multiclass_queries_have_values": multiclass("", "K=3"),
    "alike_by_generators": multiclass(
        "",
        "K=3",
        "K=3; L=(f, y) -> f[y + 1 if y < 2 else 0]",
        "S=f -> f[0] <= f[1]; L=(f, y) -> 0",
    ),
    "alike_distributions": multiclass("", f"K=3; P={MAJORITY}"),
    "threshold_of_ratio": metric(
        "U=1/2; A=true; low=[0, 0]; high=[1/2, 1/2]; v=1/4",
        f"{MIXED}; v=1/2",
        f"M={of_rates('1')}; F=[0, 0, 1, 0, 0, 1]; v=0",
        f"M={of_rates('TP/(2*TP)')}; F=[1, 0, 0, 2, 0, 0]; U=0; v=0",
        f"M={of_rates('TP/(2*TP + 1)')}; F=[1, 0, 0, 2, 0, 1]; v=0",
        f"M={of_rates('TP/(2*TP + 1)')}; F=[1, 0, 0, 2, 0, 1]; v=1",
        f"M={of_rates('1/0')}",
        f"M={of_rates('1/0')}; high=[0, 0]",
        p="1/2",
    ),
    "no_threshold": metric(
        f"M={of_rates('TP + FP')}; F=[1, 1, 0, 0, 0, 1]; U=1/2; A=true",
        f"M={of_rates('TP/(3*TP + FP)')}; F=[1, 0, 0, 3, 1, 0]",
        f"M={of_rates('TP/(2*TP + 1)')}; F=[1, 0, 0, 2, 0, 1]",
        MIXED,
        f"M={F1}; p=1",
    ),
    "risk_without_value": binary("L=t -> -t; eta=1; t=0; falls=true", "L=t -> 1/t; falls=false"),
    "robust_risk_without_value": robust("L=t -> 1/(t - 1); eta=1; t=1; falls=false"),
    "ratio_of_slopes": binary("left=-1; right=-1; ratio=1", f"L={FLAT}; right=0; ratio=0"),
    "flat_from_the_left": binary(f"L={RAMP}", "L=t -> t^2"),
    "jump_has_no_slope": line(
        f"L={STEP}; g=t -> 0; a=0; b=1; side=1; v=0", f"L={HINGE}; g={HINGE}; v=1", L=LOSSES
    ),
    "beaten_by_a_gap": line(f"f={HINGE}; a=-oo; b=0; B=oo; x=1; attained=true; gap=1", f=LOSSES),
    "delta_from_below": binary("v=1/2", "mirrored=false; c=1/4; w=1; eps=1/4; v=1/4"),
    "delta_from_above": binary(
        f"{WITNESS}; regret=1/2", "side=-1; eta=0; regret=1", f"L={WELL}; G={WELL}; x=-1"
    ),
    "delta_at_nearest_eta": binary("v=1/2", "mirrored=false; c=1/4; w=1; eps=1/4; v=1/4"),
    "delta_at_the_ends": binary("eps=0", "eps=1", "eps=3/4; w=1"),
    "delta_by_best_scores": line(
        f"L={HINGE}; B=oo; level=1; xs=[1]; rates=[1]; starts=[0]; ends=[0, 1]; eps=1/2; "
        f"pairs=[{EVEN}, {LEVEL}]",
        f"L={KINKED}; xs=[0, 1]; rates=[0, 2]; starts=[0, -1]; ends=[0, 1/2, 1]; "
        f"pairs=[{EVEN}, {TILTED}, {LEVEL}]",
        f"L={KINKED}; rates=[2]; starts=[-1]; ends=[1/2, 1]; pairs=[{TILTED}, {LEVEL}]; eps=1/4",
        f"L={KINKED}; xs=[0]; rates=[0]; ends=[0, 1/2]; pairs=[{EVEN}, {TILTED}]; eps=1",
        "L=t -> max(0, 1 + t); xs=[-1]; pairs=[[[1, 1], [1, 1]], [[0, 0], [0, 0]]]",
        "B=0; xs=[0]; rates=[0]; pairs=[[[0, 1], [0, 1]], [[0, 1], [0, 1]]]",
        "xs=[0]; rates=[0]; pairs=[[[0, 1], [0, 1]], [[0, 1], [0, 1]]]",
        *("rates=[2]", "xs=[0]; rates=[0]", "eps=2", "level=0; starts=[-1]"),
        L=LOSSES,
    ),
    "delta_is_convex": binary("", "eps=1"),
    "delta_near_zero": Trial(
        NearZero(),
        (
            f"L=t -> (1 - t)^2; B=oo; w=2; floor=0; rate=1; k=-2; bend=2; {GERMS}",
            "L=t -> t^2; k=0; g1=t -> t^2; d1=t -> 2*t; g2=t -> t^2; d2=t -> 2*t",
            "L=t -> (1 - t)^2*(1 if t < 2 else 0)*(1 if t > -2 else 0); rate=0",
        ),
        {"w": "-1 | 0 | 1 | 2 | 4"},
    ),
    "calibrated_by_regrets": binary("", "mirrored=false", "mirrored=false; h=1; c=3/4"),
    "wrong_score_is_best": binary(f"{WITNESS}; L={FLAT}; G={FLAT}", f"L={WELL}; G={WELL}; eta=1; x=-1"),
    "calibrated_by_slopes": binary("right=[-1, 1]; left=[-1, 1]", "mirrored=false"),
    "bartlett_jordan_mcauliffe": binary("k=-1"),
    "calibrated_by_mirror": binary(
        "k=-1; rate=1", "L=t -> max(1/2, min(1 - t, 3/2)) if abs(t) < 1 else 0; rate=0"
    ),
    "calibrated_by_monotonicity": binary("k=-1"),
    "change_of_margin": binary(
        f"u=t -> t; du=t -> 1; L2=t -> max(0, 1 - 2*t); G2=t -> max(0, 1 - 2*t); B2=oo; h2=0; "
        "v=t -> 2*t; dv=t -> 2; "
        f'outer={HINGE}; other={HINGE}; top=oo; bounded=false; x=1/2; asked="delta"',
        'B=1/2; B2=1/4; bounded=true; asked="min_risk"; x=1',
        'h=1; h2=1/2; asked="calibrated"',
        "u=t -> -t; du=t -> -1; L=t -> max(0, 1 + t); G=t -> max(0, 1 + t)",
        "v=t -> -t; dv=t -> -1; L2=t -> max(0, 1 + t); G2=t -> max(0, 1 + t)",
    ),
    "robust_delta_from_below": robust("v=0", "eps=1; v=1/2", "mirrored=false; eps=1; v=1/2"),
    "robust_delta_at_nearest_eta": robust(f"{SHIFTED}; v=1/2", "mirrored=false"),
    "robust_delta_from_above": robust(f"{WITNESS}; regret=1; eps=1/2", "central=true; side=-1; eta=1/4"),
    "robust_delta_at_the_ends": robust("eps=0", "eps=1", "eps=2; m=1/2"),
    "robustly_calibrated_by_regrets": robust(
        f"{SHIFTED}; sphere=true", "mirrored=false", "m=1/4; uniform=false"
    ),
    "robustly_wrong_score_is_best": robust(
        f"{WITNESS}; L={HINGE}; G={HINGE}; central=true; eta=1/2", SHIFTED
    ),
    "convex_is_not_robust": robust(f"L={HINGE}", "m=1/4; uniform=false"),
    "losses_above": multiclass(
        "g=[0, 0]; c=0", "K=3; g=[0, 0, 0]", "K=1; g=[0]; L=(f, y) -> 0", "L=(f, y) -> -y*f[0]"
    ),
    "ill_posed_argmax": multiclass(
        f"L={LINEAR}; top=1; p=[1, 0]; f=s -> [s, 0]; falls=true; y=1; start=0",
        "L=(f, y) -> 1/f[y]; f=[1, 0]; falls=false",
        "L=(f, y) -> 1/f[y]; f=[1, 0]; falls=false; S=f -> min(f[0], f[1]) > 0",
        "top=0",
        "P=false",
    ),
    "wrong_scores_are_optimal": multiclass(
        "K=3; p=[1/2, 1/4, 1/4]; j=1; f=[0, 0, 0]; lowest=1; rate=0",
        "K=2; L=(f, y) -> 0; p=[1, 0]; f=[0, 0]; lowest=0",
        "K=2; p=[1/2, 1/2]; f=[0, 0]",
        f="[0, 0] | [1, 0] | [0, 0, 0] | [1, 0, 0] | [0, 1, 0]",
        rate="0",
    ),
    "high_scores_cost_more": multiclass(f"L={RISING}; p=[3/4, 1/4]", "K=3; p=[1/2, 1/2, 0]"),
    "bounded_scores_attain": multiclass(
        f"L=(f, y) -> exp(-f[y]); S={BOX}; inside=false; reach=1", "S=true", f"L={BRIER}; S=true; inside=true"
    ),
    "optimal_scores_are_right": multiclass("rivals=[]", f"K=3; P={MAJORITY}; rivals=[[0, 0, 0]]"),
    "rivals_beat_wrong_scores": multiclass(
        "rivals=[[1, 0]]; finite=true; D=x -> x",
        "K=3; rivals=[[1, 0, 0], [0, 0, 0]]; D=x -> 0",
        f"S={BOX}; rivals=[[1, 0]]",
        finite="true | false | x -> x < 1/2",
    ),
    "regret_below_chord": multiclass(
        ON_CHORD, f"P={MAJORITY}; closed=false", draws=200, f="[0, 0] | [1, 0] | [0, 1]"
    ),
    "bending_by_pieces": Trial(
        PLANE,
        (
            "g=v -> max(0, v[0])^2; s=v -> 2*max(0, v[0]); a=2; b=0; "
            f"pieces=[{PIECE.format('v[0]', 'v[0]^2', '2*v[0]', 2)}, {PIECE.format('-v[0]', 0, 0, 0)}]",
            "pieces=[]; a=0",
        ),
        draws=100,
    ),
    "bending_of_sum": Trial(
        PLANE,
        (
            "g=v -> 1 + v[0]^2 + v[1]^2; a=4; b=0; each=2; still=1; k=2; "
            "parts=[v -> v[0]^2, v -> v[1]^2]; slopes=[v -> 2*v[0], v -> -2*v[1]]",
            "g=v -> 1; a=1; b=-1; k=0; parts=[]; slopes=[]",
            "each=0; a=0",
        ),
        draws=200,
    ),
    "descent_from_wrong_scores": multiclass(
        f"L={BRIER}; s=f -> [2*(f[0] - f[1]) - 4, 2*(f[0] - f[1]) + 4, 0]; a=4; b=0; rate=1",
        "L=(f, y) -> (f[1] - f[0] - (4*y - 2))^2; s=f -> [4*(f[0] - f[1] - 2), 4*(f[0] - f[1] + 2), 0]; a=8",
        "L=(f, y) -> 0; s=f -> [0, 0, 0]; rate=0",
        draws=60,
    ),
    "gain_beyond_tie": multiclass(
        "level=1; up=1; down=0; own=t -> 1 - t; other=t -> 1 + t; a=-1; b=1",
        f"K=3; P={MAJORITY}",
        "L=(f, y) -> 1; own=t -> 1; other=t -> 1; a=0; b=0",
        draws=150,
    ),
    "regret_of_a_tie": multiclass(
        f"L={BRIER}; best=p -> [2*p[0] - 1, 2*p[1] - 1]; H=p -> 8*p[0]*p[1]; dH=p -> 8*(p[1] - p[0]); "
        "c=p -> 4; D=x -> 2*x^2; dD=x -> 4*x",
        "D=x -> 2*x^2 + x; dD=x -> 4*x + 1",
    ),
    "calibrated_by_positive_delta": multiclass("D=x -> x", f"L={BRIER}; D=x -> 2*x^2"),
    "change_of_units": multiclass(
        f"L=(f, y) -> 2*max(0, 1 - f[y] + f[1 - y]); G={MARGIN}; T=true; Q=true; stretch=1; factor=2",
        "L=(f, y) -> max(0, 1 + f[y] - f[1 - y]); stretch=-1; factor=1",
        "L=(f, y) -> 0; factor=0",
        stretch="-1 | 0 | 1",
        T=MULTICLASS_POOLS["S"],
        Q=MULTICLASS_POOLS["P"],
    ),
    "common_shift": multiclass(
        "S=f -> f[1] == 0; T=true; shift=f -> f[1]", "S=true", T=MULTICLASS_POOLS["S"]
    ),
    "cross_ratio": metric(f"M={of_rates('TP^2')}; lines=[[1/2, 1/16, 1/16, 1/16, 0]]", "lines=[]"),
    "dinkelbach": metric(
        "h=[1, 0]; U=1",
        MIXED,
        "F=[-2, 0, 0, -1, -1, -1/2]; h=[0, 0]; U=0",
        "h=[0, 0]; U=0",
        "eta=[1, 1/2]; p=3/4; F=[2, 0, 0, 1, 1, 3/4]; h=[1, 1]; U=6/7",
        "mass=[1]; eta=[1/2]; h=[1]; U=2/3",
        draws=400,
    ),
    "surrogate_without_loss": metric("L=t -> 1/t"),
    "vanishing_denominator": metric(
        f"{ONE_POINT}; L=t -> -t^2; f=[0]; g=[1]",
        "L=t -> (0 if t == 0 else -2)",
        L="t -> -t^2 | t -> -abs(t) | t -> 1 | t -> (0 if t == 0 else -2)",
        g=SCORES,
    ),
    "regular_surrogate": metric(
        "low=0; high=oo", f"M={of_rates('TP/(1 - TP)')}; F=[1, 0, 0, -1, 0, 1]; L=t -> 1/2; high=1/2"
    ),
    "surrogate_upper_bound": metric("U=1; lows=[0, 0]", MIXED, f"{MIXED}; {ONE_POINT}; U=0; lows=[1]"),
    "surrogate_lower_bound": metric("U=1; f=[1, -1]"),
    "surrogate_limit": metric("U=1; rate=0; f=[1, -1]; highs=[0, 0]", MIXED, rate="0"),
    "maximisers_mislabel": metric(
        f"L={FLAT}; low=1; high=1; f=[0, 0]; h=[0, 0]; g=[1, 0]; lows=[[0, 0], [0, 0]]",
        "low=1/2",
        f"L={HINGE}; low=0",
    ),
    "mislabels_cost_utility": metric(
        "U=3/4; V=1; spare=1/4; f=[1, -1]; lows=[0, 0]; wrong=[1, 1/4]",
        f"{MIXED}; wrong=[1/2, 1/2]",
        f"L={FLAT}; wrong=[0, 0]",
    ),
    "miscalibrated_somewhere": metric(f"L={FLAT}", draws=60),
    "linear_metric": metric(f"M={ACCURACY}; F={OF_ACCURACY}", F=BY_PRIOR, draws=60),
    "sign_conditions": metric(
        f"F={OF_F1}",
        f"M={ACCURACY}; F={OF_ACCURACY}",
        f"M={of_rates(1)}; F=p -> [1, 0, 1, 1, 0, 1]",
        F=BY_PRIOR,
    ),
    "surrogate_below_metric": metric("", "L=t -> 1 - 2*t", draws=40),
    "concave_over_convex": metric(f"F={OF_F1}", f"M={ACCURACY}; F={OF_ACCURACY}", F=BY_PRIOR, draws=20),
    "surrogate_above_somewhere": metric(f"{ONE_POINT}; L={FLAT}; f=[0]; h=[0]"),
    "surrogate_dips_somewhere": metric(
        f"{ONE_POINT}; L=t -> 1/(1 + t^2); f=[-1]; g=[1]; w=1/2",
        "w=1/4",
        "L=t -> 1/(1 + 2*t^2)",
        "f=[1]; g=[-1]",
        g=SCORES,
        draws=30,
    ),
}
