"""A variable on its way to a point, from one side."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.operators import COMPARISONS, HOLDS_AT
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
    Call,
    Term,
    app,
    is_op,
    subterms,
    term_of,
)
from workbench.prover.citing import function
from workbench.prover.curves.branches import first_choice, guards
from workbench.prover.curves.numeric import sign as sign_of_ball
from workbench.prover.curves.parameter_cells import Sample
from workbench.prover.reals.roots import roots
from workbench.prover.reals.witnesses import approximately

from .cases import INFINITIES, borders_of, holds, number, samples, sign_of, tidied, typical
from .factors import Factors
from .plans import planned

_NARROWINGS = (1, 16, 2**20)
_MOST_DERIVATIVES = 4


def limit(context: Sequent, name: str, formula: Term, point: Term, side: int) -> Term:
    """The limit from above (side 1) or from below."""
    if name not in formula.free:
        return tidied(formula, context)
    return planned(context, Call("limit", (function(name, formula), point, term_of(side)))).value


class Approach:
    """A variable on its way to a point."""

    def __init__(self, context: Sequent, name: str, point: Term, side: int) -> None:
        self.context, self.name, self.point, self.side = context, name, point, side

    def limit(self, formula: Term) -> Term:
        return limit(self.context, self.name, formula, self.point, self.side)

    def probe(self, term: Term, sample: Sample) -> arb:
        """The term's value very near the point."""
        step = arb(2) ** (24 if self.point in INFINITIES else -24) / arb.pi()
        place = (
            -self.side * step if self.point in INFINITIES else number(self.point, sample) + self.side * step
        )
        return number(term, sample, **{self.name: place.mid()})

    def sign(self, formula: Term) -> int:
        """The sign that the formula has in the end."""
        turns = 1
        for _ in range(_MOST_DERIVATIVES):
            if (sign := sign_of(self.context, self.limit(formula))) or normal(formula) == ZERO:
                return sign * turns
            if is_op(formula, "*", "/", "exp", "neg", "sqrt", "^"):
                return turns * Factors.of(formula, self.name).sign(self.sign)
            if self.point in INFINITIES or formula.free == {self.name}:
                return turns * sign_of_ball(self.probe(formula, typical(self.context)))
            formula, turns = derivative(formula, self.name), turns * self.side
        raise Undecided("the sign near the point was not found")

    def holds(self, condition: Term) -> bool:
        match condition:
            case App(op, (left, right)) if op in COMPARISONS:
                return self.sign(left - right) in HOLDS_AT[op]
            case App("and" | "or" as op, parts):
                return (all if op == "and" else any)(map(self.holds, parts))
            case App("not", (inner,)):
                return not self.holds(inner)
            case App("if", (test, chosen, other)):
                return self.holds(chosen if self.holds(test) else other)
        return holds(self.context, condition)

    def exponentials(self, formula: Term) -> list[Term]:
        powers = (node for node in dict.fromkeys(subterms(formula)) if is_op(node, "^"))
        return [each for each in powers if self.name in each.children[1].free - each.children[0].free]

    def resolved(self, formula: Term) -> tuple[Term, list[Term]]:
        """The smooth formula near the point, and the terms whose signs chose it."""
        chosen: list[Term] = []
        for power in (each for each in self.exponentials(formula) if each.children[0] == ZERO):
            require(self.sign(power.children[1]) > 0, "a power of 0 has no value")
            formula, chosen = replaced(formula, power, ZERO), [*chosen, power.children[1]]
        for node in dict.fromkeys(subterms(formula)):
            if is_op(node, "binomial") and whole(node.children[1]) is not None and self.name in node.free:
                formula = replaced(formula, node, normal(node))
            elif is_op(node, "floor", "ceil") and not (u := self.limit(inner := node.children[0])).free:
                require(u not in INFINITIES, "there are infinitely many steps")
                step = tidied(node.rebuilt([u + Fraction(self.sign(inner - u), 2**64)]), self.context)
                formula, chosen = (
                    replaced(formula, node, step),
                    [*chosen, *(inner - step - i for i in (-1, 0, 1))],
                )
        while choice := first_choice(formula):
            branch = next(value for condition, value in pieces(choice) if self.holds(condition))
            formula, chosen = replaced(formula, choice, branch), [*chosen, *guards(choice)]
        return formula, chosen

    def _distances(self, border: Term) -> Iterator[Term]:
        for root in roots(border, self.name):
            distance = -self.side * root if self.point in INFINITIES else self.side * (root - self.point)
            distance = tidied(distance, self.context)
            balls = [number(distance, each) for each in samples(self.context, distance.free, distance)]
            if all(map(arb.is_finite, balls)) and any(ball > 0 for ball in balls):
                if self.point in INFINITIES or all(ball > 0 for ball in balls):
                    yield distance
                elif not holds(self.context, app("==", distance, 0)):
                    yield app("abs", distance)

    def neighbours(self, *terms: Term, borders: tuple[Term, ...] = ()) -> list[Term]:
        """Numbers before which no term loses its value and no border is crossed, the furthest first."""
        every = dict.fromkeys((*borders, *(b for term in terms for b in borders_of(defined(term)))))
        distances = dict.fromkeys(d for b in every if self.name in b.free for d in self._distances(b))
        is_far = self.point in INFINITIES
        fixed = (max if is_far else min)((ONE, *(d for d in distances if not d.free)), key=approximately)
        varying = [distance for distance in distances if distance.free]
        reach = app("max" if is_far else "min", fixed, *varying) if varying else fixed
        ends = (-self.side * n * reach if is_far else self.point + self.side * reach / n for n in _NARROWINGS)
        return [end if varying else tidied(end, self.context) for end in ends]

    def nearby(
        self, proof: Callable[[Term], Step], *terms: Term, borders: tuple[Term, ...] = ()
    ) -> Callable[[], Step]:
        """A proof that takes a neighbour, with the first that serves."""
        *first, last = self.neighbours(*terms, borders=borders)

        def step() -> Step:
            for near in first:
                with contextlib.suppress(Rejected):
                    return proof(near)
            return proof(last)

        return functools.cache(step)
