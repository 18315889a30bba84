"""delta of a convex function of the true label's softmax. Two classes bound it from above."""

import contextlib
import functools
from collections.abc import Iterator

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import integer_of
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, REALS, ZERO, Num, Term, Var, app
from workbench.prover.citing import function
from workbench.prover.curves.numeric import BITS, Point
from workbench.prover.curves.parameter_cells import vanishes
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.instances import CLOSED, Given
from workbench.prover.reals.infima import least_point
from workbench.prover.reals.roots import roots

from ..calibration.binary.enclosures import decimal, width_of
from ..calibration.binary.envelopes import law_at
from ..calibration.binary.estimates import number
from ..calibration.binary.lemmas import equal_by_bounds, shown
from ..calibration.binary.margins import HALF, PROBABILITIES, is_function, renamed
from ..calibration.binary.problems import Problem
from .forms import Loss, hypothesis

_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS = 0.3, 30


class _Delta:
    def __init__(self, loss: Loss) -> None:
        self.loss, self.eps = loss, dict(loss.call.options)["at"]
        self.own, each = loss.of_softmax()
        require(each == ZERO and not is_function(loss.assumed), "the other classes count too")
        self.slope = derivative(self.own, loss.t.name)
        self.values = loss.functions(g=self.own) | {
            "k": loss.sharpness,
            "floor": loss.floor(PROBABILITIES, self.own),
        }
        self.values |= {"width": loss.call.option("width") or ZERO, "eps": self.eps}
        self.least = ZERO if loss.classes.free else printed(1 / loss.classes)

    def risk(self, share: Term, x: Term) -> Term:
        """Of two classes that share so much of the softmax."""
        at_share = functools.partial(self.loss.at, self.own)
        return (1 + self.eps) / 2 * at_share(share * x) + (1 - self.eps) / 2 * at_share(share * (1 - x))

    def gain(self, share: Term, x: Term) -> Term:
        return self.loss.at(self.own, share / 2) - self.risk(share, x)

    def stationarity(self, x: Term) -> Term:
        return (1 + self.eps) / 2 * self.loss.at(self.slope, x) - (1 - self.eps) / 2 * self.loss.at(
            self.slope, 1 - x
        )

    def _inside(self, test: Term, point: Point) -> Term:
        """A formula for the softmax in (0, 1) at which the test vanishes."""
        name = self.loss.t.name
        with precision(BITS):
            for root in roots(test, name):
                if (mark := vanishes(test, name, root, point)) and 0 < mark.value < 1:
                    return root
        raise Undecided("the best softmax has no closed form")

    def best(self) -> Term:
        return printed(self._inside(self.stationarity(self.loss.t), self.loss.point), self.loss.context)

    def at_most(self, x: Term, slope: Term, value: Term) -> Step:
        loss = self.loss
        step = loss.citing(
            "only_two_classes",
            loss.context,
            app("<=", loss.call, value),
            **self.values,
            x=x,
            slope=slope,
            v=value,
        )
        return step.explained(
            f"at p = ((1 + eps)/2, (1 - eps)/2, 0, ...) a tie is wrong; the best softmax starts with {x}"
        )

    def by_pairs(self, x: Term, value: Term) -> Step:
        loss, body = self.loss, app(">=", self.loss.call, value)
        step = loss.citing(
            "rival_within_a_pair", loss.context, body, **self.values, x=x, start=self.least, v=value
        )
        return step.explained(
            "dividing anew the softmax of a wrong top class and a likeliest one gains at least that"
        )

    def by_least_risk(self, value: Term) -> Step:
        """Where the best softmax is in proportion to a power of the probabilities."""
        loss, (name,) = self.loss, self.eps.free
        p = [Var(f"p{j}") for j in range(integer_of(loss.classes))]
        positive = Sequent(tuple((x.name, REALS) for x in p), tuple(app(">", x, 0) for x in p))
        exponent = printed(-self.slope / (loss.t * derivative(self.slope, loss.t.name)), None)
        exponent = loss.written(exponent, PROBABILITIES)
        require(not exponent.free, "the slope is no power")
        weights = [x**exponent for x in p]
        best = [weight / app("+", *weights) for weight in weights]
        least = printed(app("+", *(x * loss.at(self.own, b) for x, b in zip(p, best, strict=True))), positive)
        values: dict[str, Given] = {
            "best": [function(positive.names, b) for b in best],
            "H": function(positive.names, least),
        }
        values |= {"D": function(name, value), "dD": function(name, derivative(value, name))}
        theorem = loss.instance("rise_of_the_least_risk", CLOSED, **self.values, **values)
        step = theorem.shown_by(hypothesis)
        return step.explained(
            f"the least risk is {least}, and a tie costs least when two classes have all the probability"
        )

    def closed_form(self) -> Iterator[Step]:
        loss, x = self.loss, self.best()
        value = printed(self.gain(ONE, x), loss.context)
        upper = self.at_most(x, ZERO, value)
        try:
            lower = self.by_pairs(x, value)
        except Rejected:
            require(loss.context.names == ("eps",) == (str(self.eps),), "the least risk needs numbers")
            lower = self.by_least_risk(value)
        yield equal_by_bounds(loss.context, app("==", loss.call, value), lower, upper)

    def enclosure(self) -> Iterator[Step]:
        loss, t = self.loss, self.loss.t
        width = width_of(Problem(CLOSED, loss.call))
        x = least_point(self.risk(ONE, t), t.name, HALF, 1 - Num(width), width**2 / 10**6)
        high = number(self.gain(ONE, x) + app("abs", self.stationarity(x)))
        yield self.at_most(x, self.stationarity(x), decimal(high, width, up=True))
        share = least_point(self.gain(t, x), t.name, self.least, ONE, width / 32)
        yield self.by_pairs(x, decimal(number(self.gain(share, x)), width, up=False))


def delta(goal: Goal) -> Findings:
    require(not goal.call.option("subject_to"), "the scores are constrained")
    if not goal.call.with_options(at=None).free:
        yield from pause(_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS)
    found = _Delta(Loss(goal.call))
    with contextlib.suppress(Rejected):
        yield from found.closed_form()
    if not goal.call.free:
        yield None
        yield from found.enclosure()


def psi(goal: Goal) -> Findings:
    """For a number of classes, the envelope of any delta is found elsewhere."""
    call, eps = goal.call, Var("eps")
    require(dict(call.options)["classes"].free and call.option("at") == eps, "the number of classes is given")
    loss = Loss(call)
    yield from (source := goal.about(renamed(call, "delta", eps))).pursue()
    if (value := source.value) is not None:

        def show(need: Term) -> Step:
            inner = Sequent.of(need)
            return law_at(source.facts[0], inner, Var(inner.names[-1])) if has_query(need) else shown(need)

        values = {"D": function(eps.name, value), "eps": eps, "rate": derivative(value, eps.name)}
        step = loss.citing("psi_for_every_count", loss.context, app("==", call, value), show, **values)
        yield step.explained("delta lies above its tangent, so psi is delta")
