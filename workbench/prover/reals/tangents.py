"""Inequalities in many variables by convexity: each curved term gives way to a tangent.

The variables are split into `scores`, in which the gap between the sides is convex by its shape, and
parameters, which may stand in factors and in the points of contact.
"""

import collections
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from workbench.checker.arithmetic.normal import Laws, is_plainly_positive
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent, gap
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
    Binder,
    E,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
)

from ..instances import Given, Instantiation, Prover
from .linear_forms import Form, add_to, form_of, is_affine, linear_solution, term_of_form, times
from .search import Signs, opaque_parts

# For a curved term, the values of its arguments where its tangent touches; or None, to leave it alone.
Contacts = Callable[[Term, Sequence[Term]], Sequence[Term] | None]
_TANGENTS = {"exp": "exp_above_tangents", "log": "log_below_tangents", "sqrt": "sqrt_below_tangents"}


def plain(term: Term) -> Term:
    """The term with exp and log for other powers and logarithms, and with logarithms of products split."""
    if not (term.free and isinstance(term, App)):
        return term
    match term := term.map(plain):
        case App("^", (base, exponent)) if not base.free and is_plainly_positive(base):
            return app("exp", exponent if base == E else exponent * app("log", base))
        case App("log2", (inner,)):
            return _logarithm(inner) / app("log", 2)
        case App("log", (inner,)):
            return _logarithm(inner)
    return term


def _logarithm(term: Term) -> Term:
    match term:
        case App("exp", (inner,)):
            return inner
        case App("/", (top, bottom)):
            return _logarithm(top) - _logarithm(bottom)
    return app("log", term)


def exponentials(atom: Term, scores: Set[str]) -> tuple[list[Term], list[Term]] | None:
    """The factors c and the exponents x, if the atom is log(c1*exp(x1) + c2*exp(x2) + ...)."""
    form = form_of(atom.children[0], scores) if is_op(atom, "log") else {}
    if not form or not all(part == ONE or is_op(part, "exp") for part in form):
        return None
    if any(isinstance(factor, Num) and factor.value < 0 for factor in form.values()):
        return None
    return list(form.values()), [ZERO if part == ONE else part.children[0] for part in form]


def arguments(atom: Term, scores: Set[str]) -> tuple[int, Sequence[Term]]:
    """1 for a convex function and -1 for a concave one, with the terms that it is applied to; else 0."""
    if found := exponentials(atom, scores):
        return 1, found[1]
    match atom:
        case App("exp" | "max", args):
            return 1, args
        case App("abs", (inner,)):
            return 1, (inner, -inner)
        case App("log" | "sqrt" | "min", args):
            return -1, args
        case App("^", (base, Num(power))) if power > 1:
            return 1, (base,)
    return 0, ()


def is_kink(atom: Term) -> bool:
    return is_op(atom, "max", "min", "abs")


def slack(condition: Term) -> Term:
    """A term that the condition makes 0, if it is an equation, and else not negative."""
    match condition:
        case App(">=" | ">" | "==", (high, low)) | App("<=" | "<", (low, high)):
            return high - low
    raise Undecided(f"{str(condition)[:80]} is not a comparison")


@dataclass
class Combination:
    """A proof that takes multiples of known inequalities from a gap, until what is left is easy."""

    statement: Binder
    scores: Set[str]
    prover: Prover
    left: Form = field(default_factory=dict)
    _taken: list[tuple[Term, Term, Term]] = field(default_factory=list)
    _steps: dict[Term, Step] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.context, self.signs = Sequent.of(self.statement), Signs(self.statement)
        self._laws = Laws(lambda fact: fact.free.isdisjoint(self.scores) and self.signs(fact))
        self.left = form_of(plain(gap(self.statement.body)[0]), self.scores)

    def normal(self, term: Term) -> Term:
        return term if isinstance(term, Num) else self._laws.normal(term)

    def take(self, weight: Term, high: Term, low: Term, step: Step | None = None) -> None:
        """Take away a multiple of high - low, where neither it nor the weight is negative."""
        self._taken.append((weight, high, low))
        self._steps |= {self.context.under(app(">=", high, low)): step} if step else {}

    def _cited(self, name: str, **values: Given) -> tuple[Term, Term, Step]:
        step = Instantiation(name, self.context, **values).shown_by(self.prover)
        high, low = Sequent.of(step.claim).body.children
        return high, low, step.as_routine()

    def _take_averages(self, rows: Sequence[tuple[list[Term], Sequence[Term]]], upper: bool) -> None:
        """For all maxima, or all minima, at once: the weights of the pieces, and the pieces."""
        w, x = zip(*rows, strict=True)
        cited = self._cited(
            "averages_between_extremes", k=len(rows), w=list(w), x=list(map(list, x)), upper=upper
        )
        self.take(ONE, *cited)

    def _tangent(self, atom: Term, at: Sequence[Term], inner: Sequence[Term]) -> tuple[Term, Term, Step]:
        if found := exponentials(atom, self.scores):
            values: dict[str, Given] = {"k": len(inner), "c": found[0], "x": inner}
            return self._cited("gibbs", **values, a=at) if at else self._cited("log_sum_above_max", **values)
        if is_op(atom, "abs"):
            bound = term_of_form(dict(zip(inner, at, strict=True)))
            return atom, bound, self.prover(self.context.under(app(">=", atom, bound))).as_routine()
        if is_op(atom, "^"):
            return self._cited("power_above_tangents", x=inner[0], a=at[0], r=atom.children[1])
        name = next(name for op, name in _TANGENTS.items() if is_op(atom, op))
        return self._cited(name, x=inner[0], a=at[0])

    def straighten(self, contacts: Contacts) -> None:
        """Put tangents for curved terms, from the outside in. That of a kink is an average of its pieces."""
        seen: set[Term] = set()
        averages = collections.defaultdict[bool, list[tuple[list[Term], Sequence[Term]]]](list)
        while waiting := [atom for atom in self.left if atom.children and atom not in seen]:
            depth = max(atom.depth for atom in waiting)
            for atom in (atom for atom in waiting if atom.depth == depth):
                seen.add(atom)
                side, inner = arguments(atom, self.scores)
                weight = self.normal(self.left[atom] if side > 0 else -self.left[atom])
                if weight == ZERO:
                    del self.left[atom]
                    continue
                bends_up = side and not (isinstance(weight, Num) and weight.value < 0)
                if not bends_up or (at := contacts(atom, inner)) is None:
                    continue
                if is_op(atom, "max", "min"):
                    averages[side > 0].append(([times(weight, share) for share in at], inner))
                    bound = app("+", *map(times, at, inner))
                else:
                    high, low, step = self._tangent(atom, at, inner)
                    self.take(weight, high, low, step)
                    bound = low if side > 0 else high
                add_to(self.left, bound, self.scores, self.left.pop(atom))
        for upper, rows in averages.items():
            self._take_averages(rows, upper)

    def balance(self, point: Mapping[str, Term]) -> None:
        """Take away Lagrange's multiples of the linear conditions that bind at a point."""
        binding: list[tuple[Term, Form, Var]] = []
        for condition in conjuncts(*self.statement.conditions):
            if condition.free and condition.free <= point.keys() and is_op(condition, "<=", ">=", "=="):
                room = slack(condition)
                if is_affine(form_of(room)) and self.normal(substitute(room, point)) == ZERO:
                    binding.append((condition, form_of(room), Var(f"#{len(binding)}")))
        slopes = (
            app(
                "+",
                -self.normal(self.left.get(f, ZERO)),
                *(m * room[f] for _, room, m in binding if f in room),
            )
            for f in map(Var, point)
        )
        found = linear_solution(slopes, (m.name for *_, m in binding), ZERO) if binding else {}
        for condition, _, unknown in binding:
            room, size = slack(condition), found[unknown.name]
            add_to(self.left, room, self.scores, -size)
            if is_op(condition, "=="):
                claim = self.context.under(app(">=", size * room, 0))  # whatever the multiplier's sign
                step = checked("rewriting", claim, {"equations": [(room, ZERO)]}, (), self.prover)
                self.take(ONE, size * room, ZERO, step)
            else:
                self.take(size, room, ZERO)

    def _shown(self, need: Term) -> Step:
        if need in self._steps:
            return self._steps[need]
        if not is_op(Sequent.of(need).body, "==") or not isinstance(need, Binder):
            return self.prover(need)
        if not self.scores >= set(self.statement.names):
            self.normal(slack(need.body))  # to learn which signs of the parameters matter
        signs = self.signs.proved
        return checked("identity", need, {"signs": tuple(signs)}, signs.values(), self.prover)

    def concluded(self) -> Step:
        require(self._taken, "nothing is curved")
        rest = term_of_form({atom: self.normal(factor) for atom, factor in self.left.items()})
        body = self.statement.body
        a, b = body.children if is_op(body, ">=", ">") else body.children[::-1]
        weights, highs, lows = map(list, zip(*self._taken, strict=True))
        values: dict[str, Given] = {"a": a, "b": b, "rest": rest, "strict": is_op(body, "<", ">")}
        cited = Instantiation(
            "weak_duality", self.context, **values, k=len(weights), w=weights, high=highs, low=lows
        )
        sign = self.context.under(app(">" if values["strict"] else ">=", rest, 0))
        self._steps[sign] = self.prover(sign).as_routine()  # first, as it is the likeliest to fail
        return cited.shown_by(self._shown, claim=self.statement)


def by_supporting_plane(
    statement: Binder, point: Mapping[str, Term], shares: Mapping[Term, Sequence[Term]], prover: Prover
) -> Step:
    """By the tangents at a point. A kink gives way to the average of its pieces with these shares, if any."""
    proof = Combination(statement, point.keys(), prover)
    averages = {plain(kink): weights for kink, weights in shares.items()}

    def contacts(atom: Term, inner: Sequence[Term]) -> Sequence[Term] | None:
        if not is_kink(atom):
            return [proof.normal(substitute(part, point)) for part in inner]
        if atom in averages or not opaque_parts(atom):
            return averages.get(atom)
        chosen = [holds(substitute(app("==", part, atom), point)) for part in inner].index(True)
        return [ONE if k == chosen else ZERO for k in range(len(inner))]

    proof.straighten(contacts)
    slopes = (proof.normal(factor) for atom, factor in proof.left.items() if atom != ONE)
    if is_affine(proof.left) and not all(isinstance(slope, Num) for slope in slopes):
        proof.balance(point)
    return proof.concluded()


def by_greatest_exponent(statement: Binder, prover: Prover) -> Step:
    """The logarithm of a sum of exponentials is at least the greatest exponent."""
    proof = Combination(statement, statement.body.free, prover)
    proof.straighten(lambda atom, _: () if exponentials(atom, proof.scores) else None)
    return proof.concluded().explained("the logarithm of a sum of exponentials is above each exponent")
