"""A loss of two classes that reads its scores only through a margin is a binary loss in that margin."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    OO,
    REALS,
    TRUE,
    ZERO,
    Call,
    Term,
    Var,
    app,
    fresh,
    term_of,
)
from workbench.prover.citing import function
from workbench.prover.curves.numeric import BITS, at, order
from workbench.prover.curves.parameter_cells import ParameterCells
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.instances import Given, as_term
from workbench.reading.targets import ANY, has_target

from ..calibration.binary.margins import HALF, is_function
from ..calibration.binary.problems import Problem
from ..calibration.citing import problem_parts
from .lines import Line
from .restatements import carried_over

_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS = 0.3, 40
_TRIAL_MARGINS = (-3, -0.7, -0.2, 0.1, 0.6, 2)


class _Margin(NamedTuple):
    """A linear form of the scores, and the scores at which it is 1."""

    form: tuple[Term, ...]
    unit: tuple[Term, ...]

    def scores(self, margin: Term) -> Term:
        return app("list", *(printed(entry * margin) for entry in self.unit))

    def of(self, scores: Term) -> Term:
        return printed(app("+", *(w * f for w, f in zip(self.form, scores.children, strict=True))))


_MARGINS = {
    1: [_Margin((ONE,), (ONE,))],
    2: [
        _Margin((-ONE, ONE), (ZERO, ONE)),
        _Margin((-HALF, HALF), (-ONE, ONE)),
        _Margin((-ONE, ONE), (-ONE, ZERO)),
    ],
}


class _TwoClasses:
    def __init__(self, call: Call) -> None:
        self.call, self.context = call, Problem.about(call).context
        parts = problem_parts(call)
        if has_target(call):
            _, count, self.allowed, self.loss, self.target, self.regions, self.assumed = parts
        else:
            count, self.loss, self.allowed, self.assumed = parts
        self.count, self.t = integer_of(count), Var(fresh("t", call.free))
        self.expand = Expansion(dict.fromkeys((*call.free, self.t.name, "eta", "#0", "#1"), REALS))
        with precision(BITS):
            self.point = min(ParameterCells(self.context).samples(), key=lambda s: not s.is_generic).point

    def _seem_equal(self, one: Term, other: Term) -> bool:
        with precision(BITS):
            points = ({**self.point, self.t.name: arb(t)} for t in _TRIAL_MARGINS)
            return not any(order(at(one, point), at(other, point)) for point in points)

    def _at(self, part: Term, scores: Term, *more: Term) -> Term:
        return self.expand.applied(part, [scores, *more])

    def margins(self) -> Iterator[_Margin]:
        """Those whose scores are allowed, and on which alone the loss seems to depend."""
        for margin in _MARGINS.get(self.count, ()):
            near, own = margin.scores(term_of(1) / 1000), margin.scores(self.t)
            moved = own.map(lambda score: score + 1)
            with precision(BITS):
                is_allowed = at(self._at(self.allowed, near), self.point)
            is_bounded = self.call.option("scores") and self.count == 2
            if is_allowed and not (is_bounded and ZERO in margin.unit and not self.call.option("subject_to")):
                is_fixed = self.count == 1 or self.call.option("subject_to")
                if is_fixed or self._seem_equal(*(self._at(self.loss, f, ONE) for f in (own, moved))):
                    yield margin

    def in_margin(self, margin: _Margin) -> Call:
        """The same question of a binary loss."""
        call, t, inside = self.call, self.t, self.context.declaring("t")[0]
        own, other = (
            printed(self._at(self.loss, margin.scores(score), label), inside)
            for score, label in ((t, ONE), (-t, ZERO))
        )
        options: dict[str, Term | None] = dict.fromkeys(("classes", "dimension", "subject_to", "top"))
        options["negative"] = None if self._seem_equal(own, other) else function(t.name, other)
        if rule := call.option("predict"):
            options["predict"] = function(t.name, self._at(rule, margin.scores(t)))
        if is_function(assumed := call.option("assuming")):
            options["assuming"] = function("eta", self._at(assumed, app("list", 1 - Var("eta"), Var("eta"))))
        if has_target(call) or is_function(assumed):
            options["target"] = self.target if has_target(call) else as_term([[0, 1], [1, 0]])
        return Call(call.name, (function(t.name, own),), call.options).with_options(**options)

    def equation(self, margin: _Margin, other: Call) -> Step:
        call = self.call
        plain = other.with_options(target=None, predict=None, assuming=None)
        problem = Problem(self.context, plain)
        values: dict[str, Given] = {"S": self.allowed, "F": self.loss, "Q": self.assumed}
        values |= {"w": list(margin.form), "scores": function(self.t.name, margin.scores(self.t))}
        values |= {"P": other.option("assuming") or TRUE, "plain": not has_target(other)}
        if has_target(call):
            top = self.expand(Call("regret_ceiling", (self.target,)))
            values |= {"m": self.count, "M": self.target, "own": self.regions, "top": top}
            values["regions"] = Line(self.context, other).regions
        theorem = "scores_with_a_margin" if has_target(call) else "two_classes_have_a_margin"
        return problem.citing(
            theorem, app("iff" if sort_of(call) == "truth" else "==", call, other), **values
        )


def by_margin(goal: Goal) -> Findings:
    call = goal.call
    is_multiclass = is_function(loss := call.args[0]) and len(loss.names) == 2
    require(
        call.option("classes") and is_multiclass and call.option("predict") != ANY,
        "there is one score already",
    )
    require(not call.option("top") and "eta" not in call.free, "the question has no binary form")
    yield from pause(_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS)
    classes = _TwoClasses(call)
    for margin in classes.margins():
        with contextlib.suppress(Rejected):
            equal = classes.equation(margin, other := classes.in_margin(margin))
            yield from (binary := goal.about(other)).pursue()
            name = margin.of(app("list", *(app("index", Var("f"), j) for j in range(classes.count))))
            why = f"in the margin {classes.t} = {name}, this is the binary loss {other.args[0].children[-1]}"
            for fact in binary.facts:
                shows = next((dict(part.shows) for _, part in told([fact]) if part.shows.get("score")), {})
                if shows:
                    eta, score = shows.pop("eta"), shows.pop("score")
                    shows |= {"probabilities": [printed(1 - eta), eta]}
                    shows |= {} if score in (OO, -OO) else {"scores": list(margin.scores(score).children)}
                yield carried_over(classes.context, equal, fact).explained(why, **shows)
            return
