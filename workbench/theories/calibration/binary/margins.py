"""What a query about a binary loss means: its risk, its scores, and where a score is wrong."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeGuard

from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent, is_finite
from workbench.checker.terms import ONE, OO, ZERO, Binder, Call, Term, app, applied, term_of
from workbench.prover.contexts import Interval
from workbench.prover.curves.infima import Function, Probe
from workbench.prover.instances import Given
from workbench.reading.parser import form

# Where the condition holds, the probe beats each wrong score by the gap. A gap of 0 needs no probe.
Gap = tuple[Term, Term, Probe | None]
# Where the condition holds, the probe has at most this regret: (condition, regret, zone, eta, norm, probe).
Witness = tuple[Term, Term, int, Term, Term, Probe]

HALF = term_of(Fraction(1, 2))
PROBABILITIES = Interval(ZERO, ONE)
RISK_QUERIES = ("min_risk", "delta", "psi", "excess", "calibrated")
_OPTIONS = {"assuming", "at", "width", "negative", "scores", "cost", "threshold", "robust", "min_norm"}


def is_function(term: Term | None) -> TypeGuard[Binder]:
    return isinstance(term, Binder) and term.kind == "->"


def is_margin_query(call: Call) -> bool:
    if is_function(call.option("assuming")):
        return False
    losses = (call.args[0], call.option("negative") or call.args[0])
    return _OPTIONS.issuperset(name for name, _ in call.options) and all(
        is_function(loss) and len(loss.names) == 1 for loss in losses
    )


def point_of(call: Call) -> Term:
    if (point := call.option("at")) is None:
        raise Rejected("the query has no point")
    return point


def renamed(call: Call, name: str, at: Term | None) -> Call:
    """Another query about the same loss."""
    return replace(call, name=name).with_options(at=at)


@dataclass(frozen=True)
class Zone:
    """Scores that are wrong when eta lies on one side of the pivot.

    With `side` 1 they are those up to `edge`, and with -1 those from it. A `central` zone is only
    those between -edge and edge, which an adversary makes wrong for both labels.
    """

    side: int
    edge: Term
    central: bool = False

    def widened(self, scores: Interval) -> Interval:
        return Interval(scores.low, self.edge) if self.side > 0 else Interval(self.edge, scores.high)

    def within(self, scores: Interval) -> Interval:
        if not self.central:
            return self.widened(scores)
        return Interval(-self.edge, self.edge) if self.side > 0 else Interval(self.edge, -self.edge)


class Setting:
    """A loss with its target. Everything here presupposes `ranges`."""

    def __init__(self, call: Call) -> None:
        require(is_margin_query(call), "the query is not about a binary loss")
        self.call, self.loss = call, call.args[0]
        self.negative = call.option("negative") or self.loss
        self.cost, self.gamma, self.bound = map(call.option, ("cost", "robust", "scores"))
        self.min_norm = call.option("min_norm")
        self.threshold, self.pivot = call.option("threshold") or ZERO, self.cost or HALF
        given = {name for name, _ in call.options}
        require(all(map(is_finite, call.with_options(assuming=None).children)), "a part may be infinite")
        require(
            given.isdisjoint({"cost", "threshold", "scores"} if self.gamma else {"min_norm"}),
            "these options do not go together",
        )
        # Then (eta, score) and (1 - eta, -score) have the same risk and regret, so eta >= 1/2 is enough.
        self.symmetric = self.negative == self.loss and self.pivot == HALF and self.threshold == ZERO
        self.is_zero_one = self.symmetric and not self.gamma  # one margin loss, against the plain 0-1 loss

    @property
    def ranges(self) -> dict[str, Term]:
        """What each option must meet."""
        found = {}
        if self.cost:
            found["cost"] = form("0 < c < 1", c=self.cost)
        if self.bound:
            found["scores"] = app(">", self.bound, 0)
        if self.threshold != ZERO:
            inside = self.scores(ONE).interior.holds(self.threshold)
            found["threshold"] = inside if self.bound else app("==", self.threshold, self.threshold)
        if self.gamma:
            found["robust"] = form("0 <= g < 1", g=self.gamma)
            if self.min_norm:
                found["min_norm"] = form("g < m <= 1", g=self.gamma, m=self.min_norm)
        return found

    @property
    def norms(self) -> Interval:
        """The norms of points. They matter only to the robust target."""
        if self.gamma and not self.min_norm:
            return Interval(self.gamma, ONE, open_low=True)
        return Interval(self.min_norm or ONE, ONE)

    def at_each_norm(self, context: Sequent) -> tuple[Sequent, Term]:
        if self.norms.low == ONE:
            return context, ONE
        context, norm = context.declaring("r")
        return context.assuming(self.norms.holds(norm)), norm

    def scores(self, norm: Term) -> Interval:
        reach = norm if self.gamma else self.bound
        return Interval(-reach, reach) if reach else Interval()

    @property
    def reach(self) -> Term:
        """The greatest score of any point."""
        return ONE if self.gamma else self.bound or OO

    @property
    def losses(self) -> dict[str, Given]:
        """With the range of their scores, by the names that the theorems give them."""
        return {"L": self.loss, "G": self.negative, "B": self.reach}

    @property
    def values(self) -> dict[str, Given]:
        """The whole problem, likewise."""
        losses = self.losses | {"mirrored": self.symmetric}
        if self.gamma:
            return losses | {"g": self.gamma, "m": self.norms.low, "uniform": not self.norms.open_low}
        return losses | {"h": self.threshold, "c": self.pivot, "w": 1 if self.cost else 2}

    @property
    def sides(self) -> tuple[int, ...]:
        return (1,) if self.symmetric else (1, -1)

    @property
    def zones(self) -> list[Zone]:
        if not self.gamma:
            return [Zone(side, self.threshold) for side in self.sides]
        edges = {1: self.gamma, -1: -self.gamma}
        return [Zone(side, edges[side], central) for central in (False, True) for side in self.sides]

    @property
    def widest_zones(self) -> list[Zone]:
        """For each side, the zone with the greatest target regret."""
        return self.zones[-len(self.sides) :]

    def etas(self, zone: Zone) -> Interval:
        """Where the zone's target regret is positive."""
        if zone.side > 0:
            return Interval(self.pivot, ONE, open_low=not zone.central)
        return Interval(ZERO, self.pivot, open_high=not zone.central)

    def reaches(self, zone: Zone, eps: Term) -> Term:
        """That the zone has a target regret of at least eps at some eta."""
        return app("<=", eps, ONE if not self.cost else 1 - self.cost if zone.side > 0 else self.cost)

    def nearest_eta(self, zone: Zone, eps: Term) -> Term:
        """The eta nearest the pivot with a target regret of at least eps > 0, if the zone reaches that."""
        if zone.central:
            return app("max", eps, HALF) if zone.side > 0 else app("min", 1 - eps, HALF)
        signed = eps if zone.side > 0 else -eps
        return self.cost + signed if self.cost else (1 + signed) / 2

    def on_positive(self, score: Term) -> Term:
        return applied(self.loss, score)

    def on_negative(self, score: Term) -> Term:
        return applied(self.negative, -score)

    def risk(self, eta: Term) -> Function:
        return lambda score: eta * self.on_positive(score) + (1 - eta) * self.on_negative(score)

    def tilt(self, side: int) -> Function:
        """The slope of a score's risk as eta moves away from the pivot."""
        first, second = (self.on_positive, self.on_negative)[::side]
        return lambda score: first(score) - second(score)
