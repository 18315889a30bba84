"""Sums over one range, or expectations under one distribution: what holds pointwise holds of them."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from flint import arb

from workbench import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    Declaration,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from ..assembly import specialised
from ..reals.linear_forms import linear_solution, term_of_form
from ..reals.sampling import Point, Sampler, slack
from ..reals.search import opaque_parts
from ..reals.zeros import ends_of
from .problems import Fact, Problem

RELATIONS = ("==", ">=", ">")  # in the order in which the theorems number them
_SAMPLES = 80

Weights = Mapping[Term, Term]  # the factor of each total; that of ONE multiplies the mass


@dataclass
class Average:
    """Sums over one range, or expectations under one distribution. Its terms are about real numbers."""

    problem: Problem
    integrands: dict[Term, Term]  # for each total
    mass: Term
    point: tuple[Declaration, ...]  # the variables that an integrand has besides the entries
    support: list[Term]  # what is known of the point
    is_occupied: Term  # that there is a point
    cite: Callable[[Sequent, Weights, int], Step]
    how: str

    def __post_init__(self) -> None:
        self.contact = self.problem.naming.new("r")
        self.dependent: set[Term] = set()  # the totals that `identities` has written in terms of others
        terms, names = self.problem.naming.terms, self.problem.sequent.names
        outside = (*names, *(name for name, term in terms.items() if term.free <= set(names)))
        inside = frozenset().union(*(f.free for f in self.integrands.values()))
        named = self.problem.naming.terms.items() if self.point else ()
        outside += tuple(name for name, term in named if term.free.isdisjoint(dict(self.point)))
        self.coordinates = sorted(inside.difference(outside, *(total.free for total in self.integrands)))

    def _combined(self, weights: Weights, one: Term, others: Mapping[Term, Term]) -> Term:
        """As the theorems write it."""
        parts = (folded_app("*", factor, others[total]) for total, factor in weights.items() if total != ONE)
        return folded_app("+", folded_app("*", weights.get(ONE, ZERO), one), folded_app("+", *parts))

    @functools.cached_property
    def _samples(self) -> list[tuple[Point, dict[str, arb]]]:
        simple = map(self.problem.truly, self.problem.conditions)
        used = all_of(app(">=", term, self.contact) for pair in self.integrands.items() for term in pair)
        body = all_of([used, app(">=", self.mass, 0), self.problem.sequent.body])
        stated = (
            *simple,
            *self.support,
            *(defined(f, self.problem.integers) for f in self.integrands.values()),
        )
        sampler = Sampler(self.problem.real(stated, body, *self.point, (self.contact.name, REALS)))
        points = itertools.islice(filter(None, (sampler.point(1) for _ in range(5 * _SAMPLES))), _SAMPLES)
        with precision(128):
            return [(point, {name: arb(number) for name, number in point.items()}) for point in points]

    def seems_true(self, pointwise: Term) -> bool:
        clock.check()
        with precision(128):
            for point, balls in self._samples:
                with contextlib.suppress(Rejected):
                    if slack(pointwise, point, balls) < 0:
                        return False
        return True

    def fact(
        self, weights: Weights, op: str, *guards: Term, contact: Term | None = None, told: bool = True
    ) -> Fact:
        """`contact` is the value that the variable of that name takes, once the points are summed over."""
        problem, concrete = self.problem, self.problem.naming.concrete
        weights = {total: factor for total, factor in weights.items() if factor != ZERO}
        needs = (defined(factor, problem.integers) for factor in weights.values())
        guard = all_of([*guards, *needs, self.is_occupied if op == ">" else TRUE])
        pointwise = app(op, self._combined(weights, ONE, self.integrands), 0)
        averaged = app(op, self._combined(weights, self.mass, {total: total for total in weights}), 0)
        at = {} if contact is None else {self.contact.name: concrete(contact)}
        outer = [
            *(defined(value, problem.integers) for value in at.values()),
            substitute(concrete(guard), at),
        ]

        def proof() -> Step:
            variables = (*problem.sequent.variables, *((name, REALS) for name in at))
            context = Sequent(variables, problem.sequent.conditions).assuming(concrete(guard))
            step = self.cite(context, weights, RELATIONS.index(op))
            return specialised(step, problem.sequent.assuming(*outer), problem.deduction.show, **at)

        return problem.guarded(
            outer,
            substitute(concrete(averaged), at),
            proof,
            why=functools.partial(self._told, weights, op, contact) if told else None,
            is_plausible=functools.cache(lambda: self.seems_true(app("implies", guard, pointwise))),
        )

    def _told(self, weights: Weights, op: str, contact: Term | None) -> str:
        signed = {self.integrands.get(total, ONE): factor for total, factor in weights.items()}
        left = {f: factor for f, factor in signed.items() if not str(factor).startswith("-")}
        right = {f: cancelled(-factor) for f, factor in signed.items() if f not in left}
        shown = self.problem.naming.shown
        text = f"{self.how} {shown(app(op, term_of_form(left), term_of_form(right)))}"
        if contact is not None and str(self.contact) in text:
            return f"{text}, a tangent bound with {self.contact} = {shown(contact)}"
        return text

    def signs(self) -> Iterator[Fact]:
        for total, f in self.integrands.items():
            for op, side in itertools.product((">=", ">"), (ONE, -ONE)):
                yield self.fact({total: side}, op, told=False)
            if is_op(f, "if"):
                yield self.fact({ONE: ONE, total: -ONE}, ">=", told=False)

    def ranges(self, least_ends: int = 1) -> Iterator[Fact]:
        """A mean, under any weights, lies between the ends of its coordinate, if that has so many."""
        for name in self.coordinates:
            ends = [
                e
                for e in ends_of(conjuncts(*self.support), name)
                if e.point.free.isdisjoint((*self.coordinates, *map(str, self.integrands)))
            ]
            pairs = itertools.product(self.integrands.items(), ({ONE: ONE} | self.integrands).items())
            for (total, f), (unit, weight) in pairs if len({e.is_lower for e in ends}) >= least_ends else ():
                if cancelled(f - weight * Var(name)) == ZERO and (
                    unit == ONE or (weight != Var(name) and self.seems_true(app(">=", weight, 0)))
                ):
                    for end in ends:
                        side = ONE if end.is_lower else -ONE
                        yield self.fact({total: side, unit: cancelled(-side * end.point)}, ">=", told=False)

    def identities(self) -> Iterator[Fact]:
        """The linear relations between the integrands."""
        forms: dict[Term, dict[Term, Term]] = {ONE: {ONE: ONE}}
        for total, f in sorted(self.integrands.items(), key=lambda pair: complexity(pair[1])):
            with contextlib.suppress(Rejected):
                own, unknowns = self.monomials(f), {other: Var(f"#{k}") for k, other in enumerate(forms)}
                equations = [
                    app(
                        "+",
                        own.get(m, ZERO),
                        *(unknowns[other] * form[m] for other, form in forms.items() if m in form),
                    )
                    for m in dict.fromkeys(itertools.chain(own, *forms.values()))
                ]
                found = linear_solution(equations, (each.name for each in unknowns.values()), ZERO)
                if all(cancelled(substitute(equation, found)) == ZERO for equation in equations):
                    self.dependent.add(total)
                    yield self.fact(
                        {total: ONE} | {other: found[v.name] for other, v in unknowns.items()}, "=="
                    )
                else:
                    forms[total] = own

    def monomials(self, integrand: Term) -> dict[Term, Term]:
        """The factor of each product of what varies from point to point."""
        ring = Ring(integrand := normal(integrand))
        top, bottom = ring.fraction(integrand)
        for atom, generator in ring.generators.items():  # a term with two values meets a quadratic equation
            if is_op(atom, "if") and all(isinstance(b, Num) for b in atom.children[1:]):
                top %= math.prod(generator - ring.polynomial(branch) for branch in atom.children[1:])
        divisor, found = ring.term(bottom), dict[Term, Term]()
        is_steady = divisor.free.isdisjoint(self.coordinates)
        for coefficient, powers in ring.monomials(top):
            varying = {atom: n for atom, n in powers.items() if not atom.free.isdisjoint(self.coordinates)}
            factor = monomial(coefficient, {atom: n for atom, n in powers.items() if atom not in varying})
            part = monomial(coefficient / coefficient, varying)
            part, factor = (part, factor / divisor) if is_steady else (cancelled(part / divisor), factor)
            found[part] = cancelled(found.get(part, ZERO) + factor)
        return found


def complexity(term: Term) -> tuple[bool, int, int, int]:
    curved = [node for node in subterms(term) if node in opaque_parts(term) or is_op(node, "sqrt", "/")]
    powers = (node.children[1] for node in subterms(term) if is_op(node, "^"))
    degree = sum(int(2 * abs(power.value)) for power in powers if isinstance(power, Num))
    return any(is_op(node, "if") for node in subterms(term)), len(curved), degree, len(str(term))
