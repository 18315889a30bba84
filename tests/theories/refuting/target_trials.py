"""Where the search starts for each theorem about targets and rules."""

import itertools

from loss_interpreter import FAR
from loss_models import APPLY, Line, simplex, steps
from loss_search import Trial


class Targets(Line):
    """One or two scores. Kinks and thresholds lie on the grid."""

    def grid(self, name, length, values):
        if length is None:
            small = {
                "d": (2**-6,),
                "u": (2**-8, 0.5),
                "s": (0, 1, FAR),
                "t": (-1, 0.5),
                "eps": (0.25, 0.5, 1),
            }
            return small.get(name, steps(0, 1, 4))
        if name == "p":
            return self.distributions(length)
        if name == "g" and isinstance(values.get("d"), float):  # the scores near f
            return list(itertools.product(*((x - 2**-8, x, x + 2**-8) for x in values["f"])))
        axis = (-FAR, *steps(-2, 2, 4), FAR) if length == 1 else (-FAR, -1, 0, 1, FAR)
        return list(itertools.product(steps(0, 1, 8) if name == "q" else axis, repeat=length))

    def distributions(self, size):
        return simplex(size, 8)

    def of_piecewise_quadratic(self, K, L, S):
        """A grid shows only that S is closed."""
        outside = (f for f in self.grid("f", 1, {}) if not APPLY(S, f))
        return not any(APPLY(S, (x + shift,)) for (x,) in outside for shift in (1e-4, -1e-4))

    def of_some_rule_works(self, K, m, S, L, M, P):
        """On a finite set of scores, each may make a report of its own."""
        self.regrets(K, m, S, L, M, lambda f, r: True, P)  # it raises if ill posed
        alone = (lambda g, r, f=f: g == f for f in self.grid("f", m, {}) if APPLY(S, f))
        tables = (self.regrets(K, m, S, L, M, makes, P) for makes in alone)
        return all(
            not gaps.size or not ((gaps > 1e-7) & (lost <= 1e-7)).any(axis=1).all() for gaps, lost in tables
        )

    def of_continuous(self, f, P):
        return super().of_continuous(f, P, self.grid("f", 1, {}))


def margin(formula):
    return f"(f, y) -> {formula.replace('T', '((2*y - 1)*f[0])')}"


def threshold(place):
    return f"[(f -> f[0] < {place}), (f -> f[0] >= {place})]"


HINGE, SQUARE, FLAT = margin("max(0, 1 - T)"), margin("(1 - T)^2"), margin("max(0, -T)")
HOLED, FALLING = f"{HINGE} + 0/(f[0] - 2)", margin("-T")
GAPPED = "regions=[(f -> f[0] <= 0), (f -> 0 <= f[0] <= 1)]"
POSED = f"K=2; m=1; S=true; L={HINGE}; M=[[0, 1], [1, 0]]; regions={threshold(0)}; P=true; some=[0]; floor=0"
ROOMS = "rooms=[(f -> -f[0]), (f -> f[0])]; rivals=[[-1], [1]]"
POOLS = {
    "K": "2",
    "m": "1",
    "L": f"{HINGE} | {SQUARE} | {FLAT} | {HOLED} | {FALLING} | {margin('max(0, 1 - T, 1 - 3*T)')}",
    "S": "true | false | f -> abs(f[0]) <= 1 | f -> f[0] <= 0",
    "M": "[[0, 1], [1, 0]] | [[2, 1], [3, 0]] | [[1, 0], [0, 1]] | [[0, 0], [0, 0]]",
    "regions": f"{threshold(0)} | {threshold(1)} | {threshold('-1/2')} | [true, false] | [false, false]",
    "P": "true | false | p -> p[1] >= 3/4 | p -> p[1] <= 1/2",
    "eps": "-1 | 0 | 1/4 | 1/2 | 1",
}
WRONG = f"L={FLAT}; p=[1/4, 3/4]; r=0; f=[0]; d=[-1]; lowest=0"
MISSED = f"L={HINGE}; lowest=1/2"
CELLS = "cells=[[[[-1, 0]]], [[[1, 0]]]]; rival=q -> [1 - 2*q[0]]"
SLOPES = "s=f -> [2 + 2*f[0], 2*f[0] - 2]; c=f -> [2, 2]; room=f -> -f[0]"

# For each theorem: an instance, and then instances that each miss one hypothesis.
INSTANCES = {
    "argmax_is_a_rule": (
        "L=(f, y) -> max(0, 1 - f[y] + f[1 - y]); some=[0, 0]",
        "K=1; some=[0]; L=(f, y) -> 0",
        "L=(f, y) -> -f[y]",
    ),
    "ill_posed_target": (
        f"L={FALLING}; top=1; eps=1/2; p=[0, 1]; f=s -> [s]; falls=true; y=0; start=0",
        *("P=false", "top=0", f"L={HINGE}", f"L={HOLED}; falls=false; f=s -> [2]"),
    ),
    "optimal_scores_misreport": (
        WRONG,
        *(
            GAPPED,
            "P=false",
            "M=[[0, 0], [0, 0]]",
            "S=f -> abs(f[0]) >= 1; some=[1]",
            f"{MISSED}; f=[1]; d=[0]",
        ),
        *(MISSED, f"{MISSED}; lowest=1"),
    ),
    "no_common_report": (
        f"L={FLAT}; f=[0]; ps=[[1/4, 3/4], [3/4, 1/4]]; lows=[0, 0]",
        *(
            f"L={margin('abs(T) - 3*T/2')}",
            "S=f -> abs(f[0]) >= 1; some=[1]",
            "P=p -> p[1] >= 3/4",
            f"L={HINGE}",
        ),
        f"L={HINGE}; f=[1]; ps=[[1/4, 3/4]]; lows=[1/2]",
    ),
    "one_rule_works": ("", f"L={FLAT}"),
    "optimal_scores_report_well": (ROOMS, GAPPED, f"regions={threshold(1)}", f"L={FLAT}"),
    "rivals_beat_each_report": (
        f"{ROOMS}; eps=1/2; finite=true; bound=1/2",
        *(GAPPED, f"regions={threshold(1)}", "eps=-1; bound=-1", "S=f -> abs(f[0]) <= 1/2", "bound=1"),
    ),
    "delta_below_chord": (
        "f=[0]; d=[-1]; j=0; i=1; u=[1/2, 1/2]; v=[0, 1]; w=[0, 1]; least_u=1; least_v=0; closed=true",
        *(GAPPED, "S=f -> abs(f[0]) >= 1; some=[1]", "f=[1]; d=[0]", "least_u=2", "least_v=1"),
        "P=p -> p[0]*p[1] > 0; w=[1/2, 1/2]",
        "P=p -> p[1] == 1",
    ),
    "wrong_scores_are_ruled_out": (
        f"{ROOMS}; gaps=[[-1, 1], [1, -1]]; used=[[0], [1]]",
        *(GAPPED, f"L={FLAT}", f"regions={threshold(1)}"),
        f"regions={threshold(1)}; rooms=[(f -> (0 if f[0] < 1 else -1)), (f -> f[0])]",
    ),
    "descent_rules_out": (
        f"L={SQUARE}; gap=[-1, 1]; d=[1]; {SLOPES}; rate=1; a=2; b=0",
        f"L={FALLING}; s=f -> [1, -1]; c=f -> [0, 0]; room=f -> 0; floor=0",
        "L=(f, y) -> 0; s=f -> [0, 0]; c=f -> [0, 0]; rate=0",
        *("S=f -> f[0] <= 0", f"L={FLAT}", "room=f -> 0"),
    ),
    "rival_beats_each_cell": (
        f"L={SQUARE}; {CELLS}; eps=1/2; finite=true; bound=1/4",
        *(GAPPED, "eps=-1; bound=-9", "S=f -> f[0] == 0", f"regions={threshold(1)}", "bound=1"),
    ),
    "delta_below_regret": (
        f"{MISSED}; p=[1/4, 3/4]; r=0; f=[0]; d=[-1]; eps=1/2; bound=1/2",
        *(GAPPED, "P=false", "eps=-1", "eps=1", "S=f -> abs(f[0]) >= 1; some=[1]", "f=[1]; d=[0]; bound=0"),
        *("bound=0", "lowest=1; bound=0"),
    ),
}
IDLE = {
    "descent_rules_out": {"all(forall f in R^m: c(f)[y] <=": "no grid shows a gain that tends to 0"},
    "delta_below_chord": {
        "excess_over(M, u, j, i) <=": "in the other order, the bound is that at u",
        "0 < eps": "delta is 0 at 0, and the grid has no lower eps",
    },
}
MODEL = Targets()
TWO_SCORES = POOLS | {"L": "(f, y) -> 0 | (f, y) -> (1 - f[y])^2", "S": "true"}
TRIALS = {
    name: Trial(
        MODEL,
        (f"{POSED}; {first}", *others),
        TWO_SCORES if "argmax" in name else POOLS,
        25,
        idle=IDLE.get(name, {}),
    )
    for name, (first, *others) in INSTANCES.items()
}
