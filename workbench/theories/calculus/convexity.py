"""Convexity on an interval: by the second derivative of each piece, and the slopes where two meet."""

import functools
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain

from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, REALS, TRUE, Binder, Call, Term, Var, app, applied, term_of
from workbench.prover.assembly import body_of
from workbench.prover.citing import Given, by_definition, function
from workbench.prover.contexts import Interval
from workbench.prover.explanations import counterexample_in
from workbench.prover.proving import Effort, decide

from .cases import INFINITIES, holds, number, tidied, typical
from .pieces import Piece, smooth_pieces
from .plans import NoValue, Plan, by, cited, opened, planned, thoroughly

_HALVINGS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)


class _Graph:
    """The function whose convexity is in question: for `concave`, the negative of the one given."""

    def __init__(self, context: Sequent, query: Call) -> None:
        self.context, self.query = context, query
        self.meaning = unfolded(query, query.name, dict(context.variables))
        self.f, self.a, self.b = self.meaning.children
        self.name, self.formula = opened(self.f, context)
        self.sign = 1 if query.name == "convex_on" else -1

    def on(self, interval: Interval, body: Term) -> Term:
        inside, t = self.context.declaring(self.name)
        return inside.assuming(interval.holds(t)).under(body)

    def _verdict(self, value: Term, why: str, proof: Callable[[Term], Step]) -> Plan:
        claim = self.context.under(self.query if value == TRUE else negation(self.query))
        return Plan(value, why, functools.cache(lambda: by_definition(claim, self.query.name, proof)))

    def require_values(self) -> None:
        claim = self.on(Interval(self.a, self.b), defined(self.formula))
        if (step := decide(claim)) and step.claim != claim:

            def proof(lack: Term) -> Step:
                return by_definition(lack, "convex_between", functools.partial(by, "undefined_term"))

            why = f"the function has no value at {counterexample_in(step).get(self.name)}"
            raise NoValue(
                self.query, why, lambda: by_definition(app("undefined", self.query), self.query.name, proof)
            )

    def _derivatives(self, piece: Piece) -> dict[str, Term]:
        slope = derivative(piece.formula, self.name)
        formulas = {"g": piece.formula, "d": slope, "bend": derivative(slope, self.name)}
        return {key: function(self.name, formula) for key, formula in formulas.items()}

    def _triples(self, centre: Term) -> Iterator[list[Term]]:
        """Three points ever nearer a centre. The lopsided ones straddle a jump."""
        for share in (Fraction(1, 2**halvings) for halvings in _HALVINGS):
            for offsets in ((-share, 0, share), (-share, -(share**2) / 2, 0), (0, share**2 / 2, share)):
                yield [folded(centre + offset) for offset in offsets]

    def above_a_chord(self, centre: Term) -> Plan | None:
        sample = typical(self.context)
        for x, y, z in self._triples(centre):
            left, middle, right = (applied(self.f, each) for each in (x, y, z))
            test = app(
                "and",
                app("<=", self.a, x),
                app("<=", z, self.b),
                app(">", (z - x) * middle, (z - y) * left + (y - x) * right),
            )
            if number(test, sample):
                where = "above" if self.sign > 0 else "below"
                why = f"at {y} the function lies {where} its chord from {x} to {z}"
                example = functools.partial(by, "example", values=[x, y, z])
                return self._verdict(
                    FALSE, why, functools.partial(by_definition, name="convex_between", show=example)
                )
        return None

    def fault(self, piece: Piece) -> Plan | None:
        """A reason that the piece is not convex."""
        values, span = self._derivatives(piece), Interval(piece.low, piece.high).interior
        bend = applied(values["bend"], Var(self.name))
        if not self.context.variables:
            step = decide(self.on(span, app(">=", bend, 0)), Effort.THOROUGH)
            return (
                self.above_a_chord(place)
                if step
                and (place := counterexample_in(step).get(self.name))
                and step.claim != self.on(span, app(">=", bend, 0))
                else None
            )
        where = span.holds(Var(self.name))
        try:
            lowest = planned(
                self.context, Binder("inf", ((self.name, REALS),), () if where == TRUE else (where,), bend)
            )
        except Rejected:
            return None
        if holds(self.context, app(">=", lowest.value, 0)):
            return None

        def proof(_: Term) -> Step:
            bound = by(
                "chain",
                self.context.under(app("<=", *body_of(lowest.proof()).children)),
                lowest.proof(),
                links=[body_of(lowest.proof())],
            )
            ends: dict[str, Given] = {
                "f": self.f,
                "a": self.a,
                "b": self.b,
                "p": piece.low,
                "q": piece.high,
                "v": lowest.value,
            }
            return cited(self.context, "bends_downward", ends | values, bound)

        return self._verdict(
            FALSE, f"the second derivative comes near {tidied(self.sign * lowest.value, self.context)}", proof
        )

    def _joined(self, pieces: list[Piece], _: Term) -> Step:
        steps = []
        for piece in pieces:
            values = self._derivatives(piece)
            bends = thoroughly(
                self.on(
                    Interval(piece.low, piece.high).interior,
                    app(">=", applied(values["bend"], Var(self.name)), 0),
                )
            )
            steps.append(
                cited(
                    self.context,
                    "second_derivative_test",
                    {"f": self.f, "a": piece.low, "b": piece.high, **values},
                    bends.as_routine(),
                )
            )
        joined = steps[0]
        for piece, step in zip(pieces[1:], steps[1:], strict=True):
            left, right = (
                planned(self.context, Call("one_sided_derivative", (self.f, piece.low, term_of(side)))).value
                for side in (-1, 1)
            )
            values = {"f": self.f, "a": self.a, "k": piece.low, "b": piece.high, "left": left, "right": right}
            joined = cited(self.context, "convex_across_knot", values, joined, step)
        return joined

    def plan(self) -> Plan:
        self.require_values()
        require(holds(self.context, app("<", self.a, self.b)), "the interval has fewer than two points")
        pieces = list(smooth_pieces(self.context, self.name, Piece(self.a, self.b, self.formula)))
        knots = [end for end in (self.a, *(piece.high for piece in pieces)) if end not in INFINITIES]
        faults = chain(
            map(self.above_a_chord, () if self.context.variables else knots), map(self.fault, pieces)
        )
        if found := next(filter(None, faults), None):
            return found
        why = f"the second derivative is never {'negative' if self.sign > 0 else 'positive'}"
        why += f", and the slope never {'drops' if self.sign > 0 else 'rises'} where two pieces meet" * (
            len(pieces) > 1
        )
        return self._verdict(TRUE, why, functools.partial(self._joined, pieces))


def of_convexity(context: Sequent, query: Call) -> Plan:
    return _Graph(context, query).plan()
