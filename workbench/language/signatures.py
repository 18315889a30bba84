"""The table of queries and class builders. The language, Python and the command line all read it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    *("class", "class or number", "points", "number", "count", "numbers", "word", "flag"),
    *("loss", "metric", "condition"),
]
Sort = Literal["truth", "number", "class", "text", "list", "tuple", "set", "domain", "function"]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    help: str
    words: tuple[str, ...] = ()  # the values that a word may take; any, if empty
    required: bool = False  # of an option


@dataclass(frozen=True)
class Signature:
    """`result` is the sort of the answer. A query that is a function of `variable` takes `at=`."""

    name: str
    arguments: tuple[Parameter, ...]
    result: Sort
    summary: str
    example: str
    options: tuple[Parameter, ...] = ()
    variable: str = ""
    variadic: bool = False


H = Parameter("H", "class", "a class")
G = Parameter("G", "class", "a class")
L = Parameter("L", "loss", "a loss")
M = Parameter("M", "metric", "a metric in TP, FP, FN, TN and prior")
POINTS = Parameter("points", "points", "a list of points")
D = Parameter("d", "count", "a dimension")
N = Parameter("n", "count", "a number of points")
CONFIDENCE = Parameter("delta", "number", "the probability of failure, in (0, 1)", required=True)
MASS = Parameter("mass", "numbers", "the probability of each point, summing to 1")
ETA = Parameter("eta", "numbers", "P(Y = 1) at each point")
ASSUMING = Parameter("assuming", "condition", "a condition on the parameters, or on the probabilities p[j]")
NEGATIVE = Parameter("negative", "loss", "the loss on negative examples, if it differs")
SCORES = Parameter("scores", "number", "scores lie in [-B, B]")
TARGET = (
    ASSUMING,
    NEGATIVE,
    SCORES,
    Parameter("cost", "number", "the cost c of a false positive; a false negative costs 1 - c"),
    Parameter("threshold", "number", "the score at which the decision changes"),
    Parameter("robust", "number", "the length gamma of the adversary's perturbation"),
    Parameter("min_norm", "number", "the least norm of a point, with robust="),
    Parameter("classes", "count", "the number of classes of a multiclass loss"),
    Parameter("subject_to", "condition", "a constraint on the scores f[j]"),
)
AT = (
    Parameter("at", "number", "give the value at one point"),
    Parameter("width", "number", "the width of an enclosure, where no closed form is found"),
)

_LINE, _FINITE = "{x: a <= x <= b}", "{x in 1..7: x < a where a in 1..8}"
_HINGE, _F1 = "max(0, 1 - t)", "2*TP/(2*TP + FP + FN)"

QUERIES = (
    Signature(
        "shatters",
        (H, POINTS),
        "truth",
        "Whether the class gives the points every labeling.",
        f"shatters({_LINE}, [1, 2])",
    ),
    Signature(
        "labelings",
        (H, POINTS),
        "number",
        "How many labelings the class gives the points.",
        f"labelings({_LINE}, [1, 2, 3])",
    ),
    Signature("vc", (H,), "number", "The VC dimension: the size of the largest shattered set.", f"vc({_LINE})"),
    Signature(
        "tree",
        (H, Parameter("depth", "count", "the number of points on each path")),
        "truth",
        "Whether some mistake tree of this depth is shattered.",
        "tree({x: x >= a}, 3)",
    ),
    Signature(
        "shatters_tree",
        (H, Parameter("nodes", "points", "the points in level order, label-0 child first")),
        "truth",
        "Whether this mistake tree is shattered.",
        "shatters_tree({x: x >= a}, [4, 6, 2])",
    ),
    Signature("sauer", (N, D), "number", "The sum of binomial(n, i) for i in 0..d.", "sauer(n, 3)"),
    Signature(
        "calibrated",
        (L,),
        "truth",
        "Whether the loss is calibrated.",
        f"calibrated({_HINGE})",
    ),
    Signature(
        "delta",
        (L,),
        "number",
        "The calibration function: the least surrogate regret at target regret eps.",
        f"delta({_HINGE})",
        variable="eps",
    ),
)

BUILDERS: tuple[Signature, ...] = ()

SIGNATURES = {signature.name: signature for signature in (*QUERIES, *BUILDERS)}
