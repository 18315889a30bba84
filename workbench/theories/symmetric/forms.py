"""The shape of a symmetric loss: its functions of one softmax, of one score, or of one difference."""

import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import cited
from workbench.prover.citing import function
from workbench.prover.contexts import Interval
from workbench.prover.curves.numeric import BITS, at, order
from workbench.prover.curves.parameter_cells import ParameterCells
from workbench.prover.curves.printing import printed
from workbench.prover.instances import Given, Instantiation, Prover
from workbench.prover.proving import prove
from workbench.prover.reals.linear_forms import form_of, term_of_form
from workbench.reading.targets import has_target

from ..calibration.binary.lemmas import shown
from ..calibration.binary.margins import PROBABILITIES
from ..calibration.binary.problems import ROUGH_FLOORS, Problem
from ..calibration.citing import taken_by
from ..calibration.multiclass.inequalities import prove_hypothesis
from ..calibration.procedures.stationarity import degree

_TRIAL_CLASSES = 3
_SCORES = tuple(Var(f"#{j}") for j in range(_TRIAL_CLASSES))
_TRIALS = ((0.3, -0.9, 1.7), (-1.6, 0.45, 0.2), (2.4, 0.1, -3.1))


class Parts(NamedTuple):
    """A loss is `own` at the true class, plus `each` at every class."""

    own: Term
    each: Term


def with_shares(term: Term) -> Term:
    """With a score for each entry of the softmax."""
    match term:
        case App("/", (App("exp", (exponent,)), Binder("sum", _, (), App("exp")))):
            scores = [node for node in subterms(exponent) if is_op(node, "index")]
            if len(scores) == 1:
                return scores[0]
    return term.map(with_shares)


class Loss:
    """The loss of a query. Its shape is guessed from three classes, and the theorems confirm it."""

    def __init__(self, call: Call) -> None:
        require(not has_target(call) and not call.option("scores"), "the question has other options")
        self.call, self.classes = call, dict(call.options)["classes"]
        self.context = Problem.about(call).context
        self.t = self.context.declaring("t")[1]
        self.assumed = call.option("assuming") or TRUE
        expand = Expansion(dict.fromkeys((*call.free, *map(str, _SCORES)), REALS))
        self.first = expand.applied(call.args[0], [app("list", *_SCORES), ZERO])
        with precision(BITS):
            samples = ParameterCells(self.context).samples()
        require(samples, "no values of the parameters were found")
        self.point = dict(min(samples, key=lambda sample: not sample.is_generic).point)
        self.point |= dict.fromkeys(self.classes.free, arb(_TRIAL_CLASSES))

    def seems(self, formula: Term) -> bool:
        """Whether this formula in the trial scores is the loss of the first label."""
        with precision(BITS):
            points = [
                self.point | dict(zip(map(str, _SCORES), map(arb, trial), strict=True)) for trial in _TRIALS
            ]
            return all(
                at(formula, p).is_finite() and not order(at(formula, p), at(self.first, p)) for p in points
            )

    def at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.t.name: place})

    def written(self, term: Term, interval: Interval) -> Term:
        return printed(term, self.context.declaring("t")[0].assuming(interval.interior.holds(self.t)))

    def _on(self, *scores: Term) -> Term:
        return substitute(self.first, dict(zip(map(str, _SCORES), scores, strict=True)))

    def _split(self, term: Term, interval: Interval) -> Parts:
        """By its summands in the first score, and in the second."""
        form, (first, second, _) = form_of(term, {*map(str, _SCORES)}), map(str, _SCORES)
        each = term_of_form({atom: size for atom, size in form.items() if second in atom.free})
        own = term_of_form({atom: size for atom, size in form.items() if atom == ONE or first in atom.free})
        own, each = substitute(own, {first: self.t}), substitute(each, {second: self.t})
        require((own.free | each.free).isdisjoint(map(str, _SCORES)), "a summand has several scores")
        return Parts(self.written(own - each, interval), self.written(each, interval))

    def _is(self, parts: Parts, places: list[Term]) -> bool:
        return self.seems(app("+", self.at(parts.own, places[0]), *(self.at(parts.each, x) for x in places)))

    @functools.cached_property
    def sharpness(self) -> Term:
        """The factor of the scores inside the softmax."""
        for node in subterms(self.first):
            if (
                is_op(node, "exp")
                and _SCORES[1].name in node.free
                and degree(node.children[0], self.call.free) <= 1
            ):
                return printed(derivative(node.children[0], _SCORES[1].name), self.context)
        raise Undecided("the loss has no softmax")

    def _softmax_forms(self) -> Iterator[Parts]:
        k, t = self.sharpness, self.t
        rest = app("log", (1 - t) / (_TRIAL_CLASSES - 1)) / k
        yield Parts(self.written(self._on(app("log", t) / k, rest, rest), PROBABILITIES), ZERO)
        totals = (
            n for n in subterms(self.first) if is_op(n, "+") and all(is_op(x, "exp") for x in n.children)
        )
        plain = functools.reduce(lambda term, total: replaced(term, total, ONE), totals, self.first)
        shares = substitute(plain, {f.name: app("log", f) / k for f in _SCORES})
        yield self._split(shares, PROBABILITIES)

    def of_softmax(self) -> Parts:
        weights = [app("exp", self.sharpness * score) for score in _SCORES]
        for parts in self._softmax_forms():
            if self._is(parts, [weight / app("+", *weights) for weight in weights]):
                return parts
        raise Undecided("the loss is no sum of functions of the softmax")

    def of_scores(self) -> Parts:
        parts = self._split(self.first, Interval())
        require(self._is(parts, list(_SCORES)), "the loss is no sum of functions of the scores")
        return parts

    def of_differences(self) -> Term:
        half = self.written(self._on(self.t, ZERO, ZERO) / (_TRIAL_CLASSES - 1), Interval())
        terms = (self.at(half, _SCORES[0] - other) for other in _SCORES[1:])
        require(self.seems(app("+", *terms)), "the loss is no sum over pairs")
        return half

    def functions(self, **formulas: Term) -> dict[str, Given]:
        """Each formula, and under the names that the theorems use its first two derivatives."""
        found = dict(formulas)
        for name, formula in formulas.items():
            with contextlib.suppress(Rejected):
                found[f"d{name[0]}"] = slope = derivative(formula, self.t.name)
                found[f"dd{name[0]}"] = derivative(slope, self.t.name)
        return {name: function(self.t.name, formula) for name, formula in found.items()}

    def floor(self, interval: Interval, *formulas: Term) -> Term:
        inside = self.context.declaring("t")[0].assuming(interval.interior.holds(self.t))
        sizes = (app("abs", Var(name)) for name in sorted(self.call.args[0].free - self.classes.free))
        for floor in (ZERO, *map(term_of, ROUGH_FLOORS[::2]), ROUGH_FLOORS[0] * app("+", ONE, *sizes)):
            with contextlib.suppress(Rejected):
                for formula in formulas:
                    shown(inside.under(app(">=", formula, floor)))
                return floor
        raise Undecided("no lower bound on the loss was found")

    def instance(self, name: str, context: Sequent, **given: Given) -> Instantiation:
        """The theorem takes what it needs of the given values, and of the parts of this query."""
        known: dict[str, Given] = {"K": self.classes, "L": self.call.args[0], "P": self.assumed}
        return Instantiation(name, context, **taken_by(name, known | {"A": self.assumed} | given))

    def citing(
        self, name: str, context: Sequent, body: Term, prover: Prover | None = None, /, **given: Given
    ) -> Step:
        return cited(
            name, context, body, prover or hypothesis, **self.instance(name, context, **given).values
        )


@functools.lru_cache(maxsize=1 << 8)
def hypothesis(need: Term) -> Step:
    """Those about vectors go to the general prover, and those about one variable to the ways for curves."""
    if any(isinstance(node, Binder) and node.kind != "->" for node in subterms(Sequent.of(need).body)):
        return prove(need)
    return prove_hypothesis(need) if is_op(Sequent.of(need).body, "==") else shown(need)
