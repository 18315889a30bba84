"""A binary question with a target or a condition on eta, and the spans of scores that make each report."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent, is_finite
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    subterms,
    term_of,
)
from workbench.prover.assembly import specialised
from workbench.prover.citing import by_definition
from workbench.prover.contexts import Interval, narrowed
from workbench.prover.curves.curves import Curve, Piece
from workbench.prover.curves.numeric import BITS, Point, at
from workbench.prover.curves.parameter_cells import Mark, ParameterCells, Sample, in_order, middle
from workbench.prover.curves.printing import printed
from workbench.prover.goals import pause
from workbench.prover.instances import Given, Prover, as_term
from workbench.reading.targets import ANY, has_target, restricts_eta

from ..calibration.binary.lemmas import knowing, shown
from ..calibration.binary.margins import PROBABILITIES, is_function
from ..calibration.binary.problems import ROUGH_FLOORS, NoValue, Problem
from ..calibration.citing import by_theorem, problem_parts, verdict_of
from ..calibration.procedures.stationarity import degree

_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS = 3.0, 200


@dataclass(frozen=True)
class Span:
    """The `index`-th interval of scores that are near to making a report. The `example` makes it."""

    report: int
    index: int
    scores: Interval
    example: Term

    def end(self, side: int) -> Term:
        return self.scores.high if side > 0 else self.scores.low

    @property
    def ends(self) -> dict[str, Given]:
        """By the names that the theorems give them."""
        return {"a": self.scores.low, "b": self.scores.high}

    @property
    def position(self) -> dict[str, Given]:
        return {"r": self.report, "i": self.index}


def is_of_one_score(call: Call) -> bool:
    losses = (call.args[0], call.option("negative") or call.args[0])
    is_binary = all(is_function(loss) and len(loss.names) == 1 for loss in losses)
    return is_binary and has_target(call) and call.option("predict") != ANY


def _inside(piece: Piece) -> Term:
    low, high = (end.term if end.value.is_finite() else None for end in (piece.low, piece.high))
    return middle(low, high) if low and high else low + 1 if low else high - 1 if high else ZERO


class Line:
    """`problem` is the plain question about the same losses. It knows their risks, and their floor."""

    def __init__(self, context: Sequent, call: Call) -> None:
        require(is_finite(app("list", *call.children)), "a part may be infinite")
        self.call, self.context = call, context
        plain = call.with_options(target=None, predict=None, assuming=None, cost=None, threshold=None)
        self.problem = Problem(context, plain)
        self.setting, self.score = self.problem.setting, self.problem.score
        self.scores, self.eta = self.setting.scores(ONE), Var(fresh("eta", context.names))
        self.target, self.regions = problem_parts(call)[4:6]
        # A condition is solved for these parameters, or else for one of the loss.
        self.solved_for = self.regions.free
        self.condition = call.option("assuming") or TRUE
        self.allowed = applied(self.condition, self.eta) if restricts_eta(call) else TRUE
        self.parameters = narrowed(context, verdict_of(call).free)
        self.etas = Curve(app("if", self.allowed, ONE, ZERO), self.eta.name, PROBABILITIES)

    def cells(self, context: Sequent, last: list[str]) -> ParameterCells:
        solved = [name for name in context.names if name in self.solved_for and name not in last]
        cells = self.problem.cells_of(context, [*solved, *last])
        tests = (node for node in subterms(self.allowed) if is_op(node, *COMPARISONS))
        cells.add(*(test.children[0] - test.children[1] for test in tests if test.free <= set(context.names)))
        return cells

    def wait_if_linear(self) -> Iterator[None]:
        """Piecewise-linear problems have a decision procedure, which goes first."""
        if degree(self.setting.tilt(1)(self.score)) <= 1:
            yield from pause(_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS)

    def named(self, report: int) -> str:
        is_sign = not self.call.option("predict") and len(self.regions.children) == 2
        return f"predict {2 * report - 1:+}" if is_sign else f"make the report {report}"

    def shortfalls(self, report: int, eta: Term) -> list[Term]:
        """By how much each other report beats this one."""
        rows = [row.children for row in self.target.children]
        own = rows.pop(report)
        return [printed((1 - eta) * (own[0] - row[0]) + eta * (own[1] - row[1])) for row in rows]

    def regret(self, report: int, eta: Term) -> Term:
        return app("max", ZERO, *self.shortfalls(report, eta))

    @functools.cached_property
    def _sample(self) -> Sample:
        """The rule and the allowed eta are taken to have the same shape at all values of the parameters."""
        samples = ParameterCells(self.parameters).samples()
        require(samples, "no values of the parameters were found")
        return min(samples, key=lambda sample: (sample.extreme, len(sample.pinned)))

    def _stretches(self, region: Term) -> Iterator[tuple[Term, Term, Term]]:
        """The pieces and the single scores on which a region holds, from left to right."""
        holds, point = app("if", applied(region, self.score), ONE, ZERO), self._sample.point
        layout = Curve(holds, self.score.name, self.scores).layout(point)
        found = [(p.inside, (p.low.term, p.high.term, _inside(p))) for p in layout.pieces]
        found += [(mark.value, (mark.term,) * 3) for mark, _ in layout.knots]
        for place, stretch in sorted(found, key=lambda each: each[0].mid()):
            if at(holds, {**point, self.score.name: place}) > 0:
                yield tuple(map(printed, stretch))  # type: ignore[misc]

    @functools.cached_property
    def spans(self) -> list[Span]:
        found = []
        with precision(BITS):
            for report, region in enumerate(self.regions.children):
                stretches = list(self._stretches(region))
                ends = {end for low, high, _ in stretches if low != high for end in (low, high)}
                kept = (each for each in stretches if each[0] != each[1] or each[0] not in ends)
                found += [Span(report, i, Interval(low, high), x) for i, (low, high, x) in enumerate(kept)]
        return found

    @functools.cached_property
    def edges(self) -> list[Term]:
        """The scores at which the report changes."""
        ends = (end for span in self.spans for end in span.scores.finite_ends)
        return [end for end in dict.fromkeys(ends) if end not in map(printed, self.scores.finite_ends)]

    def allowed_stretches(self, point: Point) -> list[tuple[Mark, Mark]]:
        """The open intervals and the single values of eta that are allowed."""
        layout = self.etas.layout(point)
        found = [(piece.inside, piece.low, piece.high) for piece in layout.pieces]
        found += [(mark.value, mark, mark) for mark, _ in layout.knots]
        return [(low, high) for eta, low, high in found if at(self.allowed, {**point, self.eta.name: eta})]

    def _floors(self) -> Iterator[tuple[Term, Term, Term, list[Step]]]:
        """A range of eta and a floor of the risk there, with any steps that show it."""
        with contextlib.suppress(NoValue, Undecided):
            yield ZERO, ONE, self.problem.floor, self.problem.floors
        with precision(BITS):
            ends = in_order(end for pair in self.allowed_stretches(self._sample.point) for end in pair)
        for floor in (0, *ROUGH_FLOORS) if self.allowed != TRUE and ends else ():
            yield printed(ends[0].term), printed(ends[-1].term), term_of(floor), []

    @functools.cached_property
    def _cut(self) -> tuple[dict[str, Given], Step]:
        rows = [
            [[*(s.end(k) for k in (-1, 1)), s.example] for s in self.spans if s.report == report]
            for report in range(len(self.regions.children))
        ]
        values = self.setting.losses | {"M": self.target, "regions": self.regions}
        values |= {"P": self.condition, "spans": rows}
        for low, high, floor, known in self._floors():
            values |= {"low": low, "high": high, "floor": floor}
            claim = self.parameters.under(Call("cuts_the_line", tuple(map(as_term, values.values()))))
            with contextlib.suppress(Rejected):
                return values, by_definition(claim, "cuts_the_line", by_parts(knowing(*known))).as_routine()
        raise Undecided("it could not be shown that the risk is bounded below, or where the rule changes")

    def separation(self, edge: Term) -> list[Step]:
        """That the risks of the scores below an edge grow with eta at least as fast as those above it."""
        return Problem(self.context, self.problem.call.with_options(threshold=edge)).steps_for(
            "is_separated", self.setting.loss, self.setting.negative, self.setting.reach, edge, False
        )

    def require_cut(self) -> None:
        _ = self._cut

    def citing(
        self, theorem: str, context: Sequent, body: Term, prover: Prover = shown, /, **given: Given
    ) -> Step:
        """A statement about the query, by a theorem whose first variables are those of `cuts_the_line`."""
        values, cut = self._cut

        def show(need: Term) -> Step:
            if isinstance(fact := Sequent.of(need).body, Call) and fact.name == "cuts_the_line":
                return specialised(cut, context, shown)
            return prover(need)

        return by_theorem(theorem, context, body, show, **values, **given, eps=self.call.option("at") or ZERO)


def by_parts(prover: Prover) -> Prover:
    """The prover, for a conjunction whose parts have quantifiers of their own."""

    def show(need: Term) -> Step:
        body = Sequent.of(need).body
        if is_op(body, "and") or (isinstance(body, Binder) and body.kind == "forall" and body is not need):
            return checked("parts", need, {}, (), show)
        return prover(need)

    return show
