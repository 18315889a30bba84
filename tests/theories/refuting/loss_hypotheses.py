"""Instances that miss one hypothesis, where the search finds none alone; and why some have none."""

from dataclasses import replace

import loss_trials
from loss_models import LINE
from loss_search import Trial
from loss_trials import BOX, BRIER, FLAT, HINGE, MARGIN, RAMP, SHIFTED, of_rates


def both(loss):
    return f"L=t -> {loss}; G=t -> {loss}"


def bent(left, right, side=None):
    """A loss with another formula on one side of 0, and perhaps the germ of that."""
    germs = {
        None: "",
        "1 - 2*t + 3*t^2": "d{0}=t -> 6*t - 2",
        "1 - 4*t + t^2": "d{0}=t -> 2*t - 4",
        "1 - t + t^2": "d{0}=t -> 2*t - 1",
    }
    formula = {None: None, 1: left, 2: right}[side]
    germ = f"g{side}=t -> {formula}; {germs[formula].format(side)}" if side else ""
    return f"B=1; L=t -> ({left} if t < 0 else {right}); {germ}"


PARABOLA, STEEPER = "(1 - t)^2", "1 - 2*t + 3*t^2"
TANGENT = "D=x -> x^2; g=x -> x^2; right=1/2; to_top=false"
BINARY_MARGIN = "max(0, 1 - f[y] + f[1 - y])"
CONSTANT = "L=(f, y) -> 1; own=t -> 1; other=t -> 1"

NEAR_MISSES = {
    "infimum_below_limit": ["f=t -> 1; g=t -> 0; b=0; side=1"],
    "first_derivative_test": ["f=t -> (-1 if t == 1 else t^2); a=0; b=1"],
    "convex_across_support": ["f=t -> max(-t, min(t, 1))", "f=t -> max(t, min(-t, 1))"],
    "envelope_on_chord": [
        f"{TANGENT}; left=1/2; from_origin=false; eps=3/4",
        f"{TANGENT}; eps=1/4; height=0",
        f"{TANGENT}; height=0; rate=0",
    ],
    "excess_by_point": ["top=-1; eps=0; v=0", "D=x -> x + 0/(x - 1/2); v=0"],
    "beaten_by_a_gap": [f"f={HINGE} + 0/(t - 2)"],
    "delta_from_above": [f"L={RAMP}; G={RAMP}; eta=3/2; eps=2; regret=2"],
    "delta_at_nearest_eta": [both("(0 if t == -1 or t == 2 else 8 if t == 1 else 1)")],
    "delta_at_the_ends": ["c=3/4; eps=5/4", "c=1/4; eps=5/4"],
    "delta_near_zero": [
        *(f"L=t -> ((1 - t)^2 if abs(t) < 2 else 0 if t > 0 else 1); rate={rate}" for rate in (-1, 1)),
        "L=t -> (1 + t)^2; k=2; g1=t -> (1 + t)^2; d1=t -> 2*t + 2; g2=t -> (1 + t)^2; d2=t -> 2*t + 2",
        *(bent(STEEPER, PARABOLA), bent(STEEPER, PARABOLA, 1), bent("1 - 4*t + t^2", PARABOLA, 1)),
        *(bent(PARABOLA, STEEPER), bent(PARABOLA, STEEPER, 2), bent(PARABOLA, "1 - t + t^2", 2)),
    ],
    "wrong_score_is_best": [f"L={HINGE}; G={HINGE}; eta=1/2"],
    "calibrated_by_slopes": [both("(0 if t == -2 else max(0, 1 - t))")],
    "robust_delta_at_nearest_eta": [both("(0 if t == -1/2 or t == 1 else 8 if t == 1/2 else 1)")],
    "robust_delta_from_above": ["eta=3/2; eps=2; regret=2"],
    "robustly_wrong_score_is_best": [f"{SHIFTED}; central=false; eta=1/4; x=-1"],
    "wrong_scores_are_optimal": [
        "K=2; L=(f, y) -> -y*f[0]; p=[1, 0]; f=[0, 0]; lowest=0",
        "p=[1, 0, 0]",
        "p=[1, 0, 0]; lowest=0",
    ],
    "high_scores_cost_more": [f"L={MARGIN} + 10*y; S={BOX}", "p=[1/2, 1/2]; P=p -> p[0] == 1/2"],
    "bounded_scores_attain": [
        "L=(f, y) -> exp(-f[1]); S=f -> abs(f[0]) <= 1",
        "L=(f, y) -> exp(f[1 - y] - f[y]); S=f -> f[0] + f[1] == 0; inside=true",
    ],
    "optimal_scores_are_right": ["S=false"],
    "rivals_beat_wrong_scores": [
        "S=false; rivals=[]",
        f"L=(f, y) -> ({BINARY_MARGIN} if f[1] >= f[0] else 0)",
    ],
    "regret_below_chord": [
        "L=(f, y) -> -y*f[0]; u=[1, 0]; least_u=0",
        "S=f -> f[0] != f[1]",
        "P=p -> p[0]*p[1] > 0; w=[1/2, 1/2]",
    ],
    "descent_from_wrong_scores": [
        "S=f -> f[0] == f[1]",
        "L=(f, y) -> 0; s=f -> [0, 0, 0]",
        "L=(f, y) -> (1 - y)*(f[0] - f[1] - 1)^2; s=f -> [4*(f[0] - f[1] - 1), 0, 0]; a=8",
    ],
    "gain_beyond_tie": [
        "L=(f, y) -> 1",
        "L=(f, y) -> 1 + f[1 - y] - f[y]",
        f"{CONSTANT}; b=0",
        f"{CONSTANT}; a=0; b=-1; P=p -> p[0]*p[1] > 0",
        f"L=(f, y) -> (0 if abs(f[0] - f[1]) > 1 else {BINARY_MARGIN})",
        f"L=(f, y) -> (0 if f[0] - f[1] > 1 else {BINARY_MARGIN})",
    ],
    "regret_of_a_tie": ["D=x -> 2*x^2 + 1", "S=f -> f[0] + f[1] == 0 and abs(f[0]) < 1"],
    "change_of_units": ["eps=-1", f"L=(f, y) -> 2*(1 - y)*{BINARY_MARGIN}"],
    "common_shift": [
        "L=(f, y) -> f[1 - y] - f[y]",
        f"L={BRIER}",
        f"L=(f, y) -> ({BINARY_MARGIN} if y == 0 else max(0, 1 + f[0]))",
    ],
    "dinkelbach": ["mass=[1, 1]; eta=[1/2, 0]; U=2/3", "h=[0, 0]; U=0; F=[0, 0, 0, 0, 0, 1]"],
    "regular_surrogate": ["L=t -> -1", "L=t -> -1; low=-1"],
    "maximisers_mislabel": [
        f"L={HINGE}; f=[1, -1]",
        f"L={HINGE}; f=[1, -1]; h=[1, 0]",
        f"L={HINGE}; low=0; high=0",
    ],
    "mislabels_cost_utility": [
        f"L={FLAT}; lows=[1, 1]; spare=-7/4; wrong=[0, 0]",
        f"L={FLAT}; U=2; spare=-1; wrong=[0, 0]",
    ],
    "concave_over_convex": ["L=t -> t^2 - 3/2", "L=t -> 1/(1 + t^2)", f"M={of_rates('FP + FN')}"],
    "surrogate_dips_somewhere": ["L=t -> t^2; F=[-2, 0, 2, 0, 0, 1]"],
}

# For a theorem, the start of a hypothesis as it is printed, and why no instance shows that it is needed.
MIRROR = "it is the mirror image of the hypothesis before it, which is shown needed"
UNATTAINED = "the wrong scores of a grid always have a best one"
NOT_FOUND = "the proof uses it, but no small instance is known that misses it alone"
NOT_SHOWN_NEEDED = {
    "convex_across_knot": {"a < k < b": "with k outside, one piece covers the interval"},
    "convex_across_support": {"a < k < b": "with k outside, one piece covers the interval"},
    "envelope_at_tangent": {"eps < top": "it follows from in_reach"},
    "envelope_beyond_reach": {"forall t": "a function on a grid always has a floor"},
    "ratio_of_slopes": {"left != 0": "the next hypothesis divides by it"},
    "delta_from_above": {"w > 0": "the target regret is w*side*(eta - c) for either sign"},
    "robust_delta_from_below": {"mirrored or (forall (eta, r) where 0 <= eta <= 1/2": MIRROR},
    "robust_delta_at_nearest_eta": {"mirrored or is_separated": MIRROR},
    "robustly_calibrated_by_regrets": {
        "not uniform": "finitely many positive regrets have a positive least one",
        "mirrored or (forall (eta, r) where 0 <= eta <= 1/2": MIRROR,
    },
    "robustly_wrong_score_is_best": {"0 <= eta <= 1": NOT_FOUND},
    "bounded_scores_attain": {"closed_and_continuous": "bounded scores on a grid always have a best one"},
    "optimal_scores_are_right": {"attains_least": UNATTAINED},
    "rivals_beat_wrong_scores": {"attains_least": UNATTAINED},
    "regret_below_chord": {
        "u[i] - u[j]": NOT_FOUND,
        "0 < eps": "delta is 0 at 0, and the grid has no lower eps",
    },
    "gain_beyond_tie": {
        "own(0)": "by symmetry it follows from other(0) == level",
        "other(0)": "by symmetry it follows from own(0) == level",
    },
    "regret_of_a_tie": {
        "losses_bounded_below": NOT_FOUND,
        "treats_alike": NOT_FOUND,
        "favours_top": NOT_FOUND,
        "continuous": "it concerns the edge of the simplex, and the grid is exact only for two classes",
    },
    "mislabels_cost_utility": dict.fromkeys(("least_denominator", "greatest_surplus", "F[5]"), NOT_FOUND),
    "miscalibrated_somewhere": {"0 < prior_of": NOT_FOUND},
    "powers_cycle": {
        "m != 0": "the third hypothesis divides by it",
        "p > 0": "at p = 0 the exponents are equal",
    },
    "sauer_sum": {"d >= 0": "both sides are 0 below it"},
}
TRIALS = {
    name: replace(
        loss_trials.TRIALS.get(name, Trial(LINE)),
        near_misses=NEAR_MISSES.get(name, ()),
        idle=NOT_SHOWN_NEEDED.get(name, {}),
    )
    for name in (*loss_trials.TRIALS, *NEAR_MISSES, *NOT_SHOWN_NEEDED)
}
