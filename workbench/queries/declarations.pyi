# Written by `python -m workbench.queries.stub` from reading/signatures.py. Do not edit.
# ruff: noqa
# fmt: off
import os
import typing

from ..results.result import Result
from .functions import HypothesisClass

def shatters(H: object, points: object, *, timeout: float = 30.0) -> Result:
    """Whether the class gives the points every labeling.

    H: a class
    points: a list of points

    In the language: shatters({x: a <= x <= b}, [1, 2])
    """

def labelings(H: object, points: object, *, timeout: float = 30.0) -> Result:
    """How many labelings the class gives the points.

    H: a class
    points: a list of points

    In the language: labelings({x: a <= x <= b}, [1, 2, 3])
    """

def vc(H: object, *, timeout: float = 30.0) -> Result:
    """The VC dimension: the size of the largest shattered set.

    H: a class

    In the language: vc({x: a <= x <= b})
    """

def growth(H: object, n: object, *, timeout: float = 30.0) -> Result:
    """The most labelings of any n points.

    H: a class
    n: a number of points

    In the language: growth({x: a <= x <= b}, 5)
    """

def nip(H: object, *, timeout: float = 30.0) -> Result:
    """Whether the VC dimension is finite.

    H: a class

    In the language: nip({x: a <= x <= b})
    """

def pac_learnable(H: object, *, timeout: float = 30.0) -> Result:
    """Whether the class is PAC learnable: its VC dimension is finite.

    H: a class

    In the language: pac_learnable({x: a <= x <= b})
    """

def size(H: object, *, timeout: float = 30.0) -> Result:
    """The number of concepts in the class.

    H: a class

    In the language: size({x in 1..7: x < a where a in 1..8})
    """

def shattered_sets(H: object, *, timeout: float = 30.0) -> Result:
    """How many sets a finite class shatters, the empty one included.

    H: a class

    In the language: shattered_sets({x in 1..7: x < a where a in 1..8})
    """

def pdim(F: object, *, timeout: float = 30.0) -> Result:
    """The pseudo-dimension: the VC dimension of the subgraphs.

    F: a class of functions, or of sets

    In the language: pdim({x -> a*x + b})
    """

def natarajan(F: object, *, timeout: float = 30.0) -> Result:
    """The most points, with two labels each, that take every choice.

    F: a class of functions, or of sets

    In the language: natarajan(table("12", "32", "34", "54", "56", "16"))
    """

def graph_dim(F: object, *, timeout: float = 30.0) -> Result:
    """The most points, with a label each, that take every agreement.

    F: a class of functions, or of sets

    In the language: graph_dim(table("12", "32", "34", "54", "56", "16"))
    """

def ds_dim(F: object, *, timeout: float = 30.0) -> Result:
    """The DS dimension: the most points whose traces hold a pseudo-cube.

    F: a class of functions, or of sets

    In the language: ds_dim(table("12", "32", "34", "54", "56", "16"))
    """

def teaching(F: object, *, timeout: float = 30.0) -> Result:
    """The most examples that a concept needs to be told from the rest.

    F: a class of functions, or of sets

    In the language: teaching({x in 1..7: x < a where a in 1..8})
    """

def rtd(F: object, *, timeout: float = 30.0) -> Result:
    """The recursive teaching dimension: the easiest concepts go first.

    F: a class of functions, or of sets

    In the language: rtd({x in 1..7: x < a where a in 1..8})
    """

def star(F: object, *, timeout: float = 30.0) -> Result:
    """The most points at each of which, alone, a concept differs from one centre.

    F: a class of functions, or of sets

    In the language: star({x: x >= a})
    """

def fat(F: object, margin: object, *, timeout: float = 30.0) -> Result:
    """The fat-shattering dimension: the most points shattered with this margin around their levels.

    F: a class of functions, or of sets
    margin: a positive margin

    In the language: fat({x -> c where 0 <= c <= 1}, 1/2)
    """

def rademacher(F: object, points: object = None, *, timeout: float = 30.0) -> Result:
    """The empirical Rademacher complexity. A set has the values +1 and -1.

    F: a class of functions, or of sets
    points: a list of points; all those of a finite class by default

    In the language: rademacher({x: x >= a}, [1, 2, 3])
    """

def covering(F: object, r: object, *, timeout: float = 30.0) -> Result:
    """The fewest concepts that leave each within Hamming distance r of one.

    F: a class of functions, or of sets
    r: a Hamming distance

    In the language: covering({x in 1..7: x < a where a in 1..8}, 1)
    """

def packing(F: object, r: object, *, timeout: float = 30.0) -> Result:
    """The most concepts that are pairwise further apart than r.

    F: a class of functions, or of sets
    r: a Hamming distance

    In the language: packing({x in 1..7: x < a where a in 1..8}, 1)
    """

def vc_density(H: object, *, timeout: float = 30.0) -> Result:
    """The least r, as an infimum, with growth(H, n) = O(n^r).

    H: a class

    In the language: vc_density({x: a <= x <= b})
    """

def tree(H: object, depth: object, *, timeout: float = 30.0) -> Result:
    """Whether some mistake tree of this depth is shattered.

    H: a class
    depth: the number of points on each path

    In the language: tree({x: x >= a}, 3)
    """

def shatters_tree(H: object, nodes: object, *, timeout: float = 30.0) -> Result:
    """Whether this mistake tree is shattered.

    H: a class
    nodes: the points in level order, label-0 child first

    In the language: shatters_tree({x: x >= a}, [4, 6, 2])
    """

def ldim(H: object, *, timeout: float = 30.0) -> Result:
    """The Littlestone dimension: the depth of the deepest shattered tree.

    H: a class

    In the language: ldim({x in 1..7: x < a where a in 1..8})
    """

def ladder(H: object, length: object, *, timeout: float = 30.0) -> Result:
    """Whether there are points and concepts with point i in concept j exactly when i < j.

    H: a class
    length: the number of points, and of concepts

    In the language: ladder({x: x >= a}, 4)
    """

def stable(H: object, *, timeout: float = 30.0) -> Result:
    """Whether ladders have bounded length.

    H: a class

    In the language: stable({x: x >= a})
    """

def online_learnable(H: object, *, timeout: float = 30.0) -> Result:
    """Whether the Littlestone dimension is finite.

    H: a class

    In the language: online_learnable({x: x >= a})
    """

def mistakes(H: object, learner: typing.Literal['consistent', 'halving', 'soa'], *, rounds: object = None, timeout: float = 30.0) -> Result:
    """The most mistakes that an adversary can force on a learner.

    H: a class
    learner: a learner
    rounds: the number of rounds; unlimited by default

    In the language: mistakes({x in 1..7: x < a where a in 1..8}, "halving")
    """

def sauer(n: object, d: object, *, timeout: float = 30.0) -> Result:
    """The sum of binomial(n, i) for i in 0..d.

    n: a number of points
    d: a dimension

    In the language: sauer(n, 3)
    """

def sample_size(H: object, *, eps: object, delta: object, bound: typing.Literal['blumer', 'growth', 'finite', 'finite_agnostic'] | None = None, timeout: float = 30.0) -> Result:
    """The least sample size that a PAC bound asks for.

    H: a class, or its VC dimension
    eps: the error, in (0, 1)
    delta: the probability of failure, in (0, 1)
    bound: the theorem to use

    In the language: sample_size(3, eps=0.1, delta=0.05, bound="blumer")
    """

def deviation(H: object, *, n: object, delta: object, timeout: float = 30.0) -> Result:
    """A bound on the true minus the empirical risk of ERM.

    H: a class, or its VC dimension
    n: a number of points
    delta: the probability of failure, in (0, 1)

    In the language: deviation({x: a <= x <= b}, n=10000, delta=0.05)
    """

def erm(H: object, points: object, labels: object, *, timeout: float = 30.0) -> Result:
    """The least empirical risk, with a minimiser.

    H: a class
    points: a list of points
    labels: a label for each point

    In the language: erm({x: a <= x <= b}, [1, 2, 3], [1, 0, 1])
    """

def calibrated(L: object, *, assuming: object = None, negative: object = None, scores: object = None, cost: object = None, threshold: object = None, robust: object = None, min_norm: object = None, classes: object = None, subject_to: object = None, target: object = None, predict: object = None, dimension: object = None, top: object = None, metric: object = None, mass: object = None, eta: object = None, timeout: float = 30.0) -> Result:
    """Whether the loss is calibrated; with parameters, the condition on them.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    cost: the cost c of a false positive; a false negative costs 1 - c
    threshold: the score at which the decision changes
    robust: the length gamma of the adversary's perturbation
    min_norm: the least norm of a point, with robust=
    classes: the number of classes of a multiclass loss
    subject_to: a constraint on the scores f[j]
    target: the target loss: a row for each report, and a column for each label
    predict: the report, from 0, as a term in the scores; or any, for some rule
    dimension: the number of scores, if it is not that of the classes
    top: the target is the top-k error, and the report is the k highest scores
    metric: a metric in TP, FP, FN, TN and prior
    mass: the probability of each point, summing to 1
    eta: P(Y = 1) at each point

    In the language: calibrated(max(0, 1 - t))
    """

def delta(L: object, *, assuming: object = None, negative: object = None, scores: object = None, cost: object = None, threshold: object = None, robust: object = None, min_norm: object = None, classes: object = None, subject_to: object = None, target: object = None, predict: object = None, dimension: object = None, top: object = None, at: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The calibration function: the least surrogate regret at target regret eps.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    cost: the cost c of a false positive; a false negative costs 1 - c
    threshold: the score at which the decision changes
    robust: the length gamma of the adversary's perturbation
    min_norm: the least norm of a point, with robust=
    classes: the number of classes of a multiclass loss
    subject_to: a constraint on the scores f[j]
    target: the target loss: a row for each report, and a column for each label
    predict: the report, from 0, as a term in the scores; or any, for some rule
    dimension: the number of scores, if it is not that of the classes
    top: the target is the top-k error, and the report is the k highest scores
    at: give the value at one point
    width: the width of an enclosure, where no closed form is found

    In the language: delta(max(0, 1 - t))
    """

def psi(L: object, *, assuming: object = None, negative: object = None, scores: object = None, cost: object = None, threshold: object = None, robust: object = None, min_norm: object = None, classes: object = None, subject_to: object = None, target: object = None, predict: object = None, dimension: object = None, top: object = None, at: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The convex envelope of delta, which bounds excess risks.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    cost: the cost c of a false positive; a false negative costs 1 - c
    threshold: the score at which the decision changes
    robust: the length gamma of the adversary's perturbation
    min_norm: the least norm of a point, with robust=
    classes: the number of classes of a multiclass loss
    subject_to: a constraint on the scores f[j]
    target: the target loss: a row for each report, and a column for each label
    predict: the report, from 0, as a term in the scores; or any, for some rule
    dimension: the number of scores, if it is not that of the classes
    top: the target is the top-k error, and the report is the k highest scores
    at: give the value at one point
    width: the width of an enclosure, where no closed form is found

    In the language: psi(max(0, 1 - t))
    """

def excess(L: object, *, assuming: object = None, negative: object = None, scores: object = None, cost: object = None, threshold: object = None, robust: object = None, min_norm: object = None, classes: object = None, subject_to: object = None, target: object = None, predict: object = None, dimension: object = None, top: object = None, at: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The most target excess risk at surrogate excess risk eps.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    cost: the cost c of a false positive; a false negative costs 1 - c
    threshold: the score at which the decision changes
    robust: the length gamma of the adversary's perturbation
    min_norm: the least norm of a point, with robust=
    classes: the number of classes of a multiclass loss
    subject_to: a constraint on the scores f[j]
    target: the target loss: a row for each report, and a column for each label
    predict: the report, from 0, as a term in the scores; or any, for some rule
    dimension: the number of scores, if it is not that of the classes
    top: the target is the top-k error, and the report is the k highest scores
    at: give the value at one point
    width: the width of an enclosure, where no closed form is found

    In the language: excess(max(0, 1 - t))
    """

def min_risk(L: object, *, assuming: object = None, negative: object = None, scores: object = None, cost: object = None, threshold: object = None, robust: object = None, min_norm: object = None, classes: object = None, subject_to: object = None, at: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The infimum of the conditional risk at P(Y = 1) = eta.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    cost: the cost c of a false positive; a false negative costs 1 - c
    threshold: the score at which the decision changes
    robust: the length gamma of the adversary's perturbation
    min_norm: the least norm of a point, with robust=
    classes: the number of classes of a multiclass loss
    subject_to: a constraint on the scores f[j]
    at: give the value at one point
    width: the width of an enclosure, where no closed form is found

    In the language: min_risk(max(0, 1 - t))
    """

def convex(L: object, *, assuming: object = None, on: object = None, timeout: float = 30.0) -> Result:
    """Whether the loss is convex.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    on: the ends of an interval; all of R by default

    In the language: convex(max(0, 1 - t))
    """

def discrepancy(L: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """The right slope of the loss at 0 over its left slope.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]

    In the language: discrepancy(max(0, 1 - t))
    """

def minimiser(L: object, *, assuming: object = None, negative: object = None, scores: object = None, at: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The one score of least risk at P(Y = 1) = eta.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    at: give the value at one point
    width: the width of an enclosure, where no closed form is found

    In the language: minimiser(log(1 + exp(-t)))
    """

def link(L: object, *, assuming: object = None, negative: object = None, scores: object = None, at: object = None, timeout: float = 30.0) -> Result:
    """The one eta at which the score t has the least risk.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    at: give the value at one point

    In the language: link(log(1 + exp(-t)))
    """

def has_link(L: object, *, assuming: object = None, negative: object = None, scores: object = None, at: object = None, timeout: float = 30.0) -> Result:
    """Whether the score t has the least risk at exactly one eta.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    at: give the value at one point

    In the language: has_link(max(0, 1 - t))
    """

def regret(L: object, *, assuming: object = None, negative: object = None, scores: object = None, eta: object = None, t: object = None, width: object = None, timeout: float = 30.0) -> Result:
    """The risk of the score t at eta, less the least risk.

    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    scores: scores lie in [-B, B]
    eta: P(Y = 1)
    t: the score
    width: the width of an enclosure, where no closed form is found

    In the language: regret(max(0, 1 - t))
    """

def proper(L: object, *, assuming: object = None, negative: object = None, classes: object = None, timeout: float = 30.0) -> Result:
    """Whether no forecast has less risk than the true probabilities.

    L: a loss in the probability q of the true label, or in q[j] and y
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    classes: the number of classes of a loss in q[j]

    In the language: proper((1 - q)^2)
    """

def strictly_proper(L: object, *, assuming: object = None, negative: object = None, classes: object = None, timeout: float = 30.0) -> Result:
    """Whether every other forecast has more risk than the true probabilities.

    L: a loss in the probability q of the true label, or in q[j] and y
    assuming: a condition on the parameters, or on the probabilities p[j]
    negative: the loss on negative examples, if it differs
    classes: the number of classes of a loss in q[j]

    In the language: strictly_proper(-log(q))
    """

def linear_fractional(M: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """Whether the metric is a ratio of linear functions of TP and FP.

    M: a metric in TP, FP, FN, TN and prior
    assuming: a condition on the parameters, or on the probabilities p[j]

    In the language: linear_fractional(2*TP/(2*TP + FP + FN))
    """

def best_threshold(M: object, *, assuming: object = None, U: object = None, prior: object = None, timeout: float = 30.0) -> Result:
    """The threshold on eta of the best rule, in U (the best value) and prior.

    M: a metric in TP, FP, FN, TN and prior
    assuming: a condition on the parameters, or on the probabilities p[j]
    U: the best value of the metric
    prior: P(Y = 1)

    In the language: best_threshold(2*TP/(2*TP + FP + FN))
    """

def best_utility(M: object, *, mass: object, eta: object, timeout: float = 30.0) -> Result:
    """The best value of the metric on a finite distribution.

    M: a metric in TP, FP, FN, TN and prior
    mass: the probability of each point, summing to 1
    eta: P(Y = 1) at each point

    In the language: best_utility(2*TP/(2*TP + FP + FN), mass=[1/2, 1/2], eta=[1, 1/4])
    """

def surrogate_utility(M: object, L: object, *, mass: object, eta: object, timeout: float = 30.0) -> Result:
    """The supremum of the surrogate utility on a finite distribution.

    M: a metric in TP, FP, FN, TN and prior
    L: a loss
    mass: the probability of each point, summing to 1
    eta: P(Y = 1) at each point

    In the language: surrogate_utility(2*TP/(2*TP + FP + FN), max(0, 1 - t), mass=[1/2, 1/2], eta=[1, 1/4])
    """

def surrogate_signs(M: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """Whether the metric's coefficients have the signs that a surrogate utility needs.

    M: a metric in TP, FP, FN, TN and prior
    assuming: a condition on the parameters, or on the probabilities p[j]

    In the language: surrogate_signs(2*TP/(2*TP + FP + FN))
    """

def surrogate_below(M: object, L: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """Whether the surrogate utility never exceeds the metric.

    M: a metric in TP, FP, FN, TN and prior
    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]

    In the language: surrogate_below(2*TP/(2*TP + FP + FN), max(0, 1 - t))
    """

def surrogate_quasiconcave(M: object, L: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """Whether the surrogate utility is quasiconcave where its numerator is nonnegative.

    M: a metric in TP, FP, FN, TN and prior
    L: a loss
    assuming: a condition on the parameters, or on the probabilities p[j]

    In the language: surrogate_quasiconcave(2*TP/(2*TP + FP + FN), max(0, 1 - t))
    """

def series(f: object, start: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """The sum of f(k) over all whole k from the start on.

    f: a function, as in x -> x^2
    start: the first index
    assuming: a condition on the parameters

    In the language: series(k -> k/2^k, 1)
    """

def integral(f: object, a: object, b: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """The integral; an end may be infinite or singular.

    f: a function, as in x -> x^2
    a: the lower end
    b: the upper end
    assuming: a condition on the parameters

    In the language: integral(x -> exp(-x), 0, oo)
    """

def limit(f: object, c: object, *, side: typing.Literal['left', 'right'] | None = None, assuming: object = None, timeout: float = 30.0) -> Result:
    """The limit at a point, which may be infinite.

    f: a function, as in x -> x^2
    c: a point
    side: the side from which the point is approached
    assuming: a condition on the parameters

    In the language: limit(m -> (1 - 1/m)^m, oo)
    """

def derivative(f: object, c: object, *, assuming: object = None, timeout: float = 30.0) -> Result:
    """The derivative at a point.

    f: a function, as in x -> x^2
    c: a point
    assuming: a condition on the parameters

    In the language: derivative(t -> log(1 + exp(-t)), u)
    """

def concave(L: object, *, assuming: object = None, on: object = None, timeout: float = 30.0) -> Result:
    """Whether the function is concave.

    L: a loss
    assuming: a condition on the parameters
    on: the ends of an interval; all of R by default

    In the language: concave(-t^3, on=[0, 1])
    """

def table(*rows: str | os.PathLike[str]) -> HypothesisClass:
    """A finite class from its rows; the points count from 0.

    rows: a row of labels for each concept, as a word or a list

    In the language: table("011", "101")
    """

def load(path: str | os.PathLike[str], *, format: typing.Literal['table', 'sets', 'edges', 'adjacency'] | None = None, header: bool | None = None, closed: bool | None = None, directed: bool | None = None, labels: bool | None = None) -> HypothesisClass:
    """A finite class from a file.

    path: the path of a file
    format: how the file is laid out
    header: whether the first line is a header
    closed: whether a vertex lies in its own neighbourhood
    directed: whether to take out-neighbourhoods, or ignore directions
    labels: whether it is a table with any labels

    In the language: load("graph.txt", format="edges")
    """

def restrict(H: object, points: object) -> HypothesisClass:
    """The traces on these points.

    H: a class
    points: a list of points

    In the language: restrict({x: a <= x <= b}, [1, 2, 3])
    """

def packed(data: str | os.PathLike[str], *, labels: bool | None = None) -> HypothesisClass:
    """A finite class in compact form.

    data: an array, a sparse matrix or a graph, as Python sends it
    labels: whether it is a table with any labels

    In the language: packed("...")
    """

def dual(H: object) -> HypothesisClass:
    """Points and concepts swapped.

    H: a class

    In the language: dual({x: a <= x <= b})
    """

def complement(H: object) -> HypothesisClass:
    """Each concept complemented.

    H: a class

    In the language: complement({x: a <= x <= b})
    """

def union(G: object, H: object) -> HypothesisClass:
    """The concepts of either class.

    G: a class
    H: a class

    In the language: union({x: x >= a}, {x: a <= x <= b})
    """

def meet(G: object, H: object) -> HypothesisClass:
    """All intersections of a concept from each class.

    G: a class
    H: a class

    In the language: meet({x: x >= a}, {x: a <= x <= b})
    """

def join(G: object, H: object) -> HypothesisClass:
    """All unions of a concept from each class.

    G: a class
    H: a class

    In the language: join({x: x >= a}, {x: a <= x <= b})
    """

def halfspaces(d: object) -> HypothesisClass:
    """Closed half-spaces in R^d, with an offset.

    d: a dimension

    In the language: halfspaces(3)
    """

def balls(d: object) -> HypothesisClass:
    """Closed balls in R^d.

    d: a dimension

    In the language: balls(2)
    """

def boxes(d: object) -> HypothesisClass:
    """Closed axis-parallel boxes in R^d.

    d: a dimension

    In the language: boxes(2)
    """

def intervals(k: object) -> HypothesisClass:
    """Unions of k closed intervals.

    k: a number of intervals

    In the language: intervals(2)
    """

def polygons(k: object) -> HypothesisClass:
    """Intersections of k closed half-planes.

    k: a number of sides

    In the language: polygons(3)
    """

def on_vectors(H: object, base: object, d: object) -> HypothesisClass:
    """The class on the vectors of length d, which is how `x in R^d` is read.

    H: a class
    base: the set in which each coordinate lies
    d: a dimension

    In the language: on_vectors({x: x[1] >= a}, R, 2)
    """
