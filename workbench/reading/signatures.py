"""The table of queries and class builders. The language, Python and the command line all read it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..checker.terms import Call, Term
from ..checker.theory import Sort

Kind = Literal[
    "class",
    "class or number",
    "points",
    "number",
    "count",
    "numbers",
    "word",
    "flag",
    "loss",
    "forecast loss",
    "metric",
    "rule",
    "condition",
    "domain",
    "function",
    "predicate",
    "index",
]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    help: str
    words: tuple[str, ...] = ()  # the values that a word may take; any, if empty
    required: bool = False  # of an option
    implicit: bool = False  # an option that, left out, is a variable of the same name
    optional: bool = False  # of a last argument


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
    is_reading: bool = False  # the reader makes it from another spelling, so Python has no function for it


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
ON = Parameter("on", "numbers", "the ends of an interval; all of R by default")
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
REPORTS = (
    Parameter("target", "numbers", "the target loss: a row for each report, and a column for each label"),
    Parameter("predict", "rule", "the report, from 0, as a term in the scores; or any, for some rule"),
    Parameter("dimension", "count", "the number of scores, if it is not that of the classes"),
    Parameter("top", "count", "the target is the top-k error, and the report is the k highest scores"),
)
AT = (
    Parameter("at", "number", "give the value at one point"),
    Parameter("width", "number", "the width of an enclosure, where no closed form is found"),
)

_LINE, _FINITE, _RAY = "{x: a <= x <= b}", "{x in 1..7: x < a where a in 1..8}", "{x: x >= a}"
_HINGE, _F1 = "max(0, 1 - t)", "2*TP/(2*TP + FP + FN)"
_DISTRIBUTION = (replace(MASS, required=True), replace(ETA, required=True))


def _of_class(name: str, result: Sort, summary: str, example: str = _LINE) -> Signature:
    return Signature(name, (H,), result, summary, f"{name}({example})")


def _of_loss(name: str, variable: str, summary: str) -> Signature:
    options = (*TARGET, *(REPORTS if variable == "eps" else ()), *AT)
    return Signature(name, (L,), "number", summary, f"{name}({_HINGE})", options, variable)


DIMENSIONS = (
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
    _of_class("vc", "number", "The VC dimension: the size of the largest shattered set."),
    Signature("growth", (H, N), "number", "The most labelings of any n points.", f"growth({_LINE}, 5)"),
    _of_class("nip", "truth", "Whether the VC dimension is finite."),
    _of_class("pac_learnable", "truth", "Whether the class is PAC learnable: its VC dimension is finite."),
    _of_class("size", "number", "The number of concepts in the class.", _FINITE),
    _of_class(
        "shattered_sets", "number", "How many sets a finite class shatters, the empty one included.", _FINITE
    ),
)
ONLINE = (
    Signature(
        "tree",
        (H, Parameter("depth", "count", "the number of points on each path")),
        "truth",
        "Whether some mistake tree of this depth is shattered.",
        f"tree({_RAY}, 3)",
    ),
    Signature(
        "shatters_tree",
        (H, Parameter("nodes", "points", "the points in level order, label-0 child first")),
        "truth",
        "Whether this mistake tree is shattered.",
        f"shatters_tree({_RAY}, [4, 6, 2])",
    ),
    _of_class(
        "ldim", "number", "The Littlestone dimension: the depth of the deepest shattered tree.", _FINITE
    ),
    Signature(
        "ladder",
        (H, Parameter("length", "count", "the number of points, and of concepts")),
        "truth",
        "Whether there are points and concepts with point i in concept j exactly when i < j.",
        f"ladder({_RAY}, 4)",
    ),
    _of_class("stable", "truth", "Whether ladders have bounded length.", _RAY),
    _of_class("online_learnable", "truth", "Whether the Littlestone dimension is finite.", _RAY),
    Signature(
        "mistakes",
        (H, Parameter("learner", "word", "a learner", ("consistent", "halving", "soa"))),
        "number",
        "The most mistakes that an adversary can force on a learner.",
        f'mistakes({_FINITE}, "halving")',
        (Parameter("rounds", "count", "the number of rounds; unlimited by default"),),
    ),
)
BOUNDS = (
    Signature("sauer", (N, D), "number", "The sum of binomial(n, i) for i in 0..d.", "sauer(n, 3)"),
    Signature(
        "sample_size",
        (Parameter("H", "class or number", "a class, or its VC dimension"),),
        "number",
        "The least sample size that a PAC bound asks for.",
        'sample_size(3, eps=0.1, delta=0.05, bound="blumer")',
        (
            Parameter("eps", "number", "the error, in (0, 1)", required=True),
            CONFIDENCE,
            Parameter(
                "bound", "word", "the theorem to use", ("blumer", "growth", "finite", "finite_agnostic")
            ),
        ),
    ),
    Signature(
        "deviation",
        (Parameter("H", "class or number", "a class, or its VC dimension"),),
        "number",
        "A bound on the true minus the empirical risk of ERM.",
        f"deviation({_LINE}, n=10000, delta=0.05)",
        (replace(N, required=True), CONFIDENCE),
    ),
    Signature(
        "erm",
        (H, POINTS, Parameter("labels", "numbers", "a label for each point")),
        "number",
        "The least empirical risk, with a minimiser.",
        f"erm({_LINE}, [1, 2, 3], [1, 0, 1])",
    ),
)
LOSSES: tuple[Signature, ...] = (
    Signature(
        "calibrated",
        (L,),
        "truth",
        "Whether the loss is calibrated; with parameters, the condition on them.",
        f"calibrated({_HINGE})",
        (*TARGET, *REPORTS, replace(M, name="metric"), MASS, ETA),
    ),
    _of_loss("delta", "eps", "The calibration function: the least surrogate regret at target regret eps."),
    _of_loss("psi", "eps", "The convex envelope of delta, which bounds excess risks."),
    _of_loss("excess", "eps", "The most target excess risk at surrogate excess risk eps."),
    _of_loss("min_risk", "eta", "The infimum of the conditional risk at P(Y = 1) = eta."),
    Signature("convex", (L,), "truth", "Whether the loss is convex.", f"convex({_HINGE})", (ASSUMING, ON)),
    Signature(
        "discrepancy",
        (L,),
        "number",
        "The right slope of the loss at 0 over its left slope.",
        f"discrepancy({_HINGE})",
        (ASSUMING,),
    ),
)
_OF_MARGINS, _LOGISTIC = (ASSUMING, NEGATIVE, SCORES), "log(1 + exp(-t))"
_ETA_AND_SCORE = (
    Parameter("eta", "number", "P(Y = 1)", implicit=True),
    Parameter("t", "number", "the score", implicit=True),
)
_FORECAST = Parameter("L", "forecast loss", "a loss in the probability q of the true label, or in q[j] and y")
_OF_FORECASTS = (
    ASSUMING,
    replace(NEGATIVE, kind="forecast loss"),
    Parameter("classes", "count", "the number of classes of a loss in q[j]"),
)
LOSSES += (
    Signature(
        "minimiser",
        (L,),
        "number",
        "The one score of least risk at P(Y = 1) = eta.",
        f"minimiser({_LOGISTIC})",
        (*_OF_MARGINS, *AT),
        "eta",
    ),
    Signature(
        "link",
        (L,),
        "number",
        "The one eta at which the score t has the least risk.",
        f"link({_LOGISTIC})",
        (*_OF_MARGINS, AT[0]),
        "t",
    ),
    Signature(
        "has_link",
        (L,),
        "truth",
        "Whether the score t has the least risk at exactly one eta.",
        f"has_link({_HINGE})",
        (*_OF_MARGINS, AT[0]),
        "t",
    ),
    Signature(
        "regret",
        (L,),
        "number",
        "The risk of the score t at eta, less the least risk.",
        f"regret({_HINGE})",
        (*_OF_MARGINS, *_ETA_AND_SCORE, AT[1]),
    ),
    Signature(
        "proper",
        (_FORECAST,),
        "truth",
        "Whether no forecast has less risk than the true probabilities.",
        "proper((1 - q)^2)",
        _OF_FORECASTS,
    ),
    Signature(
        "strictly_proper",
        (_FORECAST,),
        "truth",
        "Whether every other forecast has more risk than the true probabilities.",
        "strictly_proper(-log(q))",
        _OF_FORECASTS,
    ),
)
METRICS = (
    Signature(
        "linear_fractional",
        (M,),
        "truth",
        "Whether the metric is a ratio of linear functions of TP and FP.",
        f"linear_fractional({_F1})",
        (ASSUMING,),
    ),
    Signature(
        "best_threshold",
        (M,),
        "number",
        "The threshold on eta of the best rule, in U (the best value) and prior.",
        f"best_threshold({_F1})",
        (
            ASSUMING,
            Parameter("U", "number", "the best value of the metric", implicit=True),
            Parameter("prior", "number", "P(Y = 1)", implicit=True),
        ),
    ),
    Signature(
        "best_utility",
        (M,),
        "number",
        "The best value of the metric on a finite distribution.",
        f"best_utility({_F1}, mass=[1/2, 1/2], eta=[1, 1/4])",
        _DISTRIBUTION,
    ),
    Signature(
        "surrogate_utility",
        (M, L),
        "number",
        "The supremum of the surrogate utility on a finite distribution.",
        f"surrogate_utility({_F1}, {_HINGE}, mass=[1/2, 1/2], eta=[1, 1/4])",
        _DISTRIBUTION,
    ),
    Signature(
        "surrogate_signs",
        (M,),
        "truth",
        "Whether the metric's coefficients have the signs that a surrogate utility needs.",
        f"surrogate_signs({_F1})",
        (ASSUMING,),
    ),
    Signature(
        "surrogate_below",
        (M, L),
        "truth",
        "Whether the surrogate utility never exceeds the metric.",
        f"surrogate_below({_F1}, {_HINGE})",
        (ASSUMING,),
    ),
    Signature(
        "surrogate_quasiconcave",
        (M, L),
        "truth",
        "Whether the surrogate utility is quasiconcave where its numerator is nonnegative.",
        f"surrogate_quasiconcave({_F1}, {_HINGE})",
        (ASSUMING,),
    ),
)
FUNCTION = Parameter("f", "function", "a function, as in x -> x^2")
START = Parameter("start", "index", "the first index")
POINT = Parameter("c", "number", "a point")
ENDS = (Parameter("a", "number", "the lower end"), Parameter("b", "number", "the upper end"))
GIVEN = Parameter("assuming", "condition", "a condition on the parameters")
SIDE = Parameter("side", "word", "the side from which the point is approached", ("left", "right"))


def _of_function(name: str, rest: tuple[Parameter, ...], summary: str, example: str) -> Signature:
    options = (SIDE, GIVEN) if name == "limit" else (GIVEN,)
    return Signature(name, (FUNCTION, *rest), "number", summary, f"{name}({example})", options)


CALCULUS = (
    _of_function("series", (START,), "The sum of f(k) over all whole k from the start on.", "k -> k/2^k, 1"),
    _of_function(
        "integral", ENDS, "The integral; an end may be infinite or singular.", "x -> exp(-x), 0, oo"
    ),
    _of_function("limit", (POINT,), "The limit at a point, which may be infinite.", "m -> (1 - 1/m)^m, oo"),
    _of_function("derivative", (POINT,), "The derivative at a point.", "t -> log(1 + exp(-t)), u"),
    Signature(
        "concave", (L,), "truth", "Whether the function is concave.", "concave(-t^3, on=[0, 1])", (GIVEN, ON)
    ),
)
F = Parameter("F", "class", "a class of functions, or of sets")
RADIUS = Parameter("r", "number", "a Hamming distance")
_HEXAGON, _AFFINE = 'table("12", "32", "34", "54", "56", "16")', "{x -> a*x + b}"
MEASURES = (
    *(
        Signature(name, (F,), "number", summary, f"{name}({example})")
        for name, summary, example in (
            ("pdim", "The pseudo-dimension: the VC dimension of the subgraphs.", _AFFINE),
            ("natarajan", "The most points, with two labels each, that take every choice.", _HEXAGON),
            ("graph_dim", "The most points, with a label each, that take every agreement.", _HEXAGON),
            ("ds_dim", "The DS dimension: the most points whose traces hold a pseudo-cube.", _HEXAGON),
            ("teaching", "The most examples that a concept needs to be told from the rest.", _FINITE),
            ("rtd", "The recursive teaching dimension: the easiest concepts go first.", _FINITE),
            ("star", "The most points at each of which, alone, a concept differs from one centre.", _RAY),
        )
    ),
    Signature(
        "fat",
        (F, Parameter("margin", "number", "a positive margin")),
        "number",
        "The fat-shattering dimension: the most points shattered with this margin around their levels.",
        "fat({x -> c where 0 <= c <= 1}, 1/2)",
    ),
    Signature(
        "rademacher",
        (F, replace(POINTS, help="a list of points; all those of a finite class by default", optional=True)),
        "number",
        "The empirical Rademacher complexity. A set has the values +1 and -1.",
        f"rademacher({_RAY}, [1, 2, 3])",
    ),
    Signature(
        "covering",
        (F, RADIUS),
        "number",
        "The fewest concepts that leave each within Hamming distance r of one.",
        f"covering({_FINITE}, 1)",
    ),
    Signature(
        "packing",
        (F, RADIUS),
        "number",
        "The most concepts that are pairwise further apart than r.",
        f"packing({_FINITE}, 1)",
    ),
    _of_class("vc_density", "number", "The least r, as an infimum, with growth(H, n) = O(n^r)."),
)
QUERIES = (*DIMENSIONS, *MEASURES, *ONLINE, *BOUNDS, *LOSSES, *METRICS, *CALCULUS)


@dataclass(frozen=True)
class Distribution:
    mean: str  # the query for the expectation of a function
    parameters: tuple[Parameter, ...]
    allowed: str
    example: str


_CHANCE = Parameter("p", "number", "the probability of a success")
_CENTRE = Parameter("m", "number", "the mean")
DISTRIBUTIONS = {
    "Bernoulli": Distribution("bernoulli_mean", (_CHANCE,), "0 <= p <= 1", "1/2"),
    "Binomial": Distribution("binomial_mean", (N, _CHANCE), "0 <= p <= 1", "4, 1/2"),
    "Poisson": Distribution("poisson_mean", (_CENTRE,), "m > 0", "1"),
    "Uniform": Distribution("uniform_mean", ENDS, "a < b", "0, 1"),
    "Normal": Distribution(
        "normal_mean", (_CENTRE, Parameter("s", "number", "the deviation")), "s > 0", "0, 1"
    ),
}


def _reading(name: str, arguments: tuple[Parameter, ...], example: str, result: Sort = "number") -> Signature:
    options = (GIVEN,) if result == "truth" else (replace(GIVEN, required=True),) if name == "given" else ()
    return Signature(name, arguments, result, "", f"{name}({example})", options, is_reading=True)


_RANDOM = Parameter("X", "number", "a distribution")
READINGS = (
    Signature("distributed", (_RANDOM, *ENDS), "truth", "", "distributed(X, 0, 1)", is_reading=True),
    Signature(
        "has_mean", (_RANDOM, FUNCTION, _CENTRE), "truth", "", "has_mean(X, x -> x, m)", is_reading=True
    ),
    _reading("given", (Parameter("value", "number", "a number"),), "x, assuming=x > 0"),
    _reading("infinite_product", (FUNCTION, START), "k -> 1 - 1/k^2, 2"),
    _reading("two_sided_limit", (FUNCTION, POINT), "x -> sin(x)/x, 0"),
    _reading("minimum_point", (FUNCTION, Parameter("P", "predicate", "a set")), "x -> x, x -> x >= 0"),
    *(_reading(name, (FUNCTION, *ENDS), "t -> t, 0, 1", "truth") for name in ("convex_on", "concave_on")),
    *(
        _reading(law.mean, (FUNCTION, *law.parameters), f"X -> X, {law.example}")
        for law in DISTRIBUTIONS.values()
    ),
)

LABELLED = Parameter("labels", "flag", "whether it is a table with any labels")
BUILDERS = (
    Signature(
        "table",
        (Parameter("rows", "word", "a row of labels for each concept, as a word or a list"),),
        "class",
        "A finite class from its rows; the points count from 0.",
        'table("011", "101")',
        variadic=True,
    ),
    Signature(
        "load",
        (Parameter("path", "word", "the path of a file"),),
        "class",
        "A finite class from a file.",
        'load("graph.txt", format="edges")',
        (
            Parameter("format", "word", "how the file is laid out", ("table", "sets", "edges", "adjacency")),
            Parameter("header", "flag", "whether the first line is a header"),
            Parameter("closed", "flag", "whether a vertex lies in its own neighbourhood"),
            Parameter("directed", "flag", "whether to take out-neighbourhoods, or ignore directions"),
            LABELLED,
        ),
    ),
    Signature(
        "restrict", (H, POINTS), "class", "The traces on these points.", f"restrict({_LINE}, [1, 2, 3])"
    ),
    Signature(
        "packed",
        (Parameter("data", "word", "an array, a sparse matrix or a graph, as Python sends it"),),
        "class",
        "A finite class in compact form.",
        'packed("...")',
        (LABELLED,),
    ),
    _of_class("dual", "class", "Points and concepts swapped."),
    _of_class("complement", "class", "Each concept complemented."),
    Signature("union", (G, H), "class", "The concepts of either class.", f"union({_RAY}, {_LINE})"),
    Signature(
        "meet", (G, H), "class", "All intersections of a concept from each class.", f"meet({_RAY}, {_LINE})"
    ),
    Signature("join", (G, H), "class", "All unions of a concept from each class.", f"join({_RAY}, {_LINE})"),
    Signature("halfspaces", (D,), "class", "Closed half-spaces in R^d, with an offset.", "halfspaces(3)"),
    Signature("balls", (D,), "class", "Closed balls in R^d.", "balls(2)"),
    Signature("boxes", (D,), "class", "Closed axis-parallel boxes in R^d.", "boxes(2)"),
    Signature(
        "intervals",
        (Parameter("k", "count", "a number of intervals"),),
        "class",
        "Unions of k closed intervals.",
        "intervals(2)",
    ),
    Signature(
        "polygons",
        (Parameter("k", "count", "a number of sides"),),
        "class",
        "Intersections of k closed half-planes.",
        "polygons(3)",
    ),
    Signature(
        "on_vectors",
        (H, Parameter("base", "domain", "the set in which each coordinate lies"), D),
        "class",
        "The class on the vectors of length d, which is how `x in R^d` is read.",
        "on_vectors({x: x[1] >= a}, R, 2)",
    ),
)

SIGNATURES = {signature.name: signature for signature in (*QUERIES, *BUILDERS, *READINGS)}
COUNTS = (  # each is whole or infinite
    *("vc", "ldim", "size", "growth", "labelings", "pdim", "fat", "natarajan", "graph_dim", "ds_dim"),
    *("teaching", "rtd", "star", "covering", "packing", "shattered_sets", "mistakes"),
)


def arguments_of(call: Call, *kinds: Kind) -> Iterator[Term]:
    """The arguments and options of these kinds that the call gives."""
    signature = SIGNATURES[call.name]
    given = dict(zip((each.name for each in signature.arguments), call.args, strict=False))
    given |= dict(call.options)
    for each in (*signature.arguments, *signature.options):
        if each.kind in kinds and each.name in given:
            yield given[each.name]
