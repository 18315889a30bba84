"""Inequalities that hold at each point, and so between sums or between expectations.

A candidate touches a summand at a few points, as its tangent or its chord does. Samples weed out false ones.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence

from workbench import clock
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.arithmetic.polynomials import atoms, cancelled
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import gap
from workbench.checker.statements import conjuncts
from workbench.checker.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from ..reals.linear_forms import determinant, term_of_form
from ..reals.zeros import ends_of, zeros
from .averages import Average, Weights, complexity
from .problems import Fact

_MOST_NODES = 5

Node = tuple[Term, int]  # where a candidate meets the summand, and how many derivatives agree, from the 0th


class Majorants:
    def __init__(self, average: Average, laws: Sequence[Fact] = ()) -> None:
        self.laws = laws
        self.average, self.problem, self.contact = average, average.problem, average.contact

    def _gaps(self, comparison: Term) -> Iterator[Term]:
        """The difference of the sides; and that of their logarithms, if one is an exponential."""
        sides = comparison.children
        yield sides[0] - sides[1]
        for law in (self.problem.naming.plain(law.body) for law in self.laws):
            if is_op(law, "==") and is_op(law.children[1], "exp"):
                sides = tuple(replaced(side, *law.children) for side in sides)
        if any(is_op(atom, "exp") for side in sides if not is_op(side, "+") for atom in atoms(side)):
            with contextlib.suppress(Rejected):
                yield normal(app("log", sides[0]) - app("log", sides[1]))

    @functools.cached_property
    def _units(self) -> dict[Term, Term]:
        """The totals whose values are given, and the mass. A constant is a multiple of each."""
        stated = (self.problem.naming.plain(c) for c in self.problem.conditions if is_op(c, "=="))
        pairs = (pair for equation in stated for pair in itertools.permutations(equation.children))
        given = {total: value for total, value in pairs if total in self.average.integrands and value != ZERO}
        return given | {ONE: self.average.mass}

    def _planes(self, lead: Term) -> Iterator[Weights]:
        slopes = {total: cancelled(derivative(lead, str(total))) for total in self.average.integrands}
        require(any(slope != ZERO for slope in slopes.values()), "it has no total")
        rest = cancelled(lead - app("+", *(slope * total for total, slope in slopes.items())))
        for unit, size in self._units.items() if rest != ZERO else [(ONE, ONE)]:
            yield slopes | {unit: cancelled(slopes.get(unit, ZERO) + rest / size)}

    def tangent_planes(self) -> Iterator[Fact]:
        """The claim, or a condition on the totals, made linear in them where they stand."""
        stated = self.problem.naming.plain(app("list", self.problem.sequent.body, *self.problem.conditions))
        for comparison in (node for node in subterms(stated) if is_op(node, *COMPARISONS)):
            ops = (">=", ">") if is_op(comparison, "<", ">") else (">=",)
            for lead in self._gaps(comparison):
                with contextlib.suppress(Rejected):
                    for weights in self._planes(lead):
                        yield from [self.average.fact(weights, "==")] if is_op(comparison, "==", "!=") else ()
                        yield from self._either_way(weights, ops=ops)

    def _either_way(
        self, weights: Weights, *guards: Term, contact: Term | None = None, ops: Sequence[str] = (">=",)
    ) -> Iterator[Fact]:
        for op, signed in itertools.product(ops, (weights, {t: cancelled(-c) for t, c in weights.items()})):
            yield self.average.fact(signed, op, *guards, contact=contact)

    def vanishing(self) -> Iterator[Fact]:
        """Where one total is 0 because all its terms are, another may be so too."""
        for one, other in itertools.permutations(self.average.integrands, 2):
            yield self.average.fact({other: ONE}, "==", app("==", one, 0), told=False)

    def _landmarks(self, name: str, lead: Term, others: Mapping[str, Term]) -> tuple[list[Term], list[Term]]:
        """Where a candidate may meet the summand: at an end or a jump; and where it may be tangent."""
        stated = (substitute(self.problem.naming.plain(c), others) for c in conjuncts(*self.average.support))
        bounds = [bound for c in stated for bound in _branches(c)]
        ends = [end.point for end in ends_of(bounds, name)]
        ends += [
            z for c in bounds if is_op(c, *COMPARISONS) for z in zeros(c.children[0] - c.children[1], name)
        ]
        tests = (t for node in subterms(lead) if is_op(node, "if") for t in subterms(node.children[0]))
        gaps = (t.children[0] - t.children[1] for t in tests if is_op(t, *COMPARISONS))
        jumps = [zero for each in gaps for branch in _branches(each) for zero in zeros(branch, name)]
        kinks = [z for node in subterms(lead) if is_op(node, "abs") for z in zeros(node.children[0], name)]
        nodes = (node for node in dict.fromkeys(map(cancelled, (*jumps, *ends))) if name not in node.free)
        return list(nodes)[:_MOST_NODES], list(dict.fromkeys((*kinks, ZERO, ONE)))

    @functools.cached_property
    def _claimed(self) -> Weights:
        """The combination of several totals that the claim is about, if it is linear in them."""
        with contextlib.suppress(Rejected):
            function, _ = gap(self.problem.naming.plain(self.problem.sequent.body))
            slopes = {total: cancelled(derivative(function, str(total))) for total in self.average.integrands}
            slopes = {total: slope for total, slope in slopes.items() if slope != ZERO}
            if len(slopes) > 1 and all(
                slope.free.isdisjoint(map(str, self.average.integrands)) for slope in slopes.values()
            ):
                return slopes
        return {}

    def _choices(self, size: int) -> Iterator[tuple[Weights, dict[Term, Term]]]:
        """What is to be bounded, and the simpler integrands by which."""
        functions = {ONE: ONE} | dict(
            sorted(self.average.integrands.items(), key=lambda pair: complexity(pair[1]))
        )
        for basis in (
            itertools.combinations((t for t in functions if t not in self._claimed), size)
            if self._claimed
            else ()
        ):
            yield self._claimed, {total: functions[total] for total in basis}

        def rank(chosen: tuple[Term, ...]) -> tuple[bool, int]:
            return not self.average.dependent.isdisjoint(chosen), -len(str(functions[chosen[-1]]))

        for *others, lead in sorted(itertools.combinations(functions, size + 1), key=rank):
            yield {lead: ONE}, {total: functions[total] for total in others}

    def _slices(
        self, lead: Weights, basis: Mapping[Term, Term]
    ) -> Iterator[tuple[str, Term, dict[Term, Term], dict[str, Term]]]:
        """Along one coordinate, with the others at 1."""
        function = term_of_form({self.average.integrands[total]: factor for total, factor in lead.items()})
        for name in (name for name in self.average.coordinates if name in function.free):
            others = {other: ONE for other in self.average.coordinates if other != name}
            yield (
                name,
                substitute(function, others),
                {t: substitute(f, others) for t, f in basis.items()},
                others,
            )

    def interpolants(self) -> Iterator[Fact]:
        """Combinations of a few integrands that meet another at as many points. A tangent counts twice."""
        for size in (2, 1, 3):
            for lead, whole in self._choices(size):
                for name, function, basis, others in self._slices(lead, whole):
                    meeting, touching = self._landmarks(name, function, others)
                    for nodes in _patterns(size, meeting, touching, self.contact):
                        clock.check()
                        with contextlib.suppress(Rejected):
                            yield from self._through(lead, function, basis, name, nodes)

    def _contacts(self, functions: Mapping[Term, Term], name: str, nodes: Sequence[Node]) -> list[Term]:
        """The best point is that of the distribution on the nodes which has the same totals."""
        totals = [self.average.mass if total == ONE else total for total in functions]
        smooth = [_branches(f)[0] for f in functions.values()]
        aligned = determinant([*(_at(smooth, name, node, 0) for node, _ in nodes), totals])
        return [z for z in zeros(aligned, self.contact.name) if any(z.free & t.free for t in totals)][:2]

    def _through(
        self, lead: Weights, function: Term, basis: Mapping[Term, Term], name: str, nodes: Sequence[Node]
    ) -> Iterator[Fact]:
        contacts: Sequence[Term | None] = [None]
        guards: list[Term] = [TRUE]
        if (self.contact, 2) in nodes:
            contacts = self._contacts(basis, name, nodes)
            # Where that divides by 0, the bounded total can stand in for one of the others.
            for kept in (
                basis
                if len(basis) == 2 and len(lead) == 1 and not any(map(pieces, subterms(function)))
                else ()
            ):
                contacts = [
                    *contacts,
                    *self._contacts({kept: basis[kept], next(iter(lead)): function}, name, nodes),
                ]
            sides = (ZERO, *(node for node, order in nodes if order == 1))
            guards += [app(op, self.contact, side) for side in dict.fromkeys(sides) for op in "><"]
        for branches in itertools.product(_branches(function)[:2], repeat=len(nodes)):
            weights = {**lead, **_interpolant(branches, basis, name, nodes)}
            for contact, guard in itertools.product(contacts, guards):
                yield from self._either_way(weights, guard, contact=contact)

    def tangents_with_a_kink(self) -> Iterator[Fact]:
        """For Pinsker's inequality and its kin: a summand lies above its tangent by at least u^2/w.

        Here u is an integrand with a kink at the tangent's point, and w matches the ratio to first order.
        """
        kinked = {total: f for total, f in self.average.integrands.items() if is_op(f, "abs")}
        for (own, u), (lead, whole) in itertools.product(kinked.items(), self._choices(2)):
            for name, function, basis, others in (
                self._slices(lead, whole) if own not in (*lead, *whole) else ()
            ):
                for point in zeros(inner := substitute(u.children[0], others), name):
                    with contextlib.suppress(Rejected):
                        second, third = (_at([function], name, point, order)[0] for order in (2, 3))
                        ratio = (
                            2
                            * derivative(inner, name) ** 2
                            / second
                            * (1 - third / (3 * second) * (Var(name) - point))
                        )
                        tangent, w = (
                            _interpolant([each], basis, name, [(point, 2)]) for each in (function, ratio)
                        )
                        r, total = (
                            self.contact,
                            cancelled(
                                -term_of_form({self.average.mass if t == ONE else t: c for t, c in w.items()})
                            ),
                        )
                        weights = {**lead, own: -2 * r} | {
                            t: cancelled(tangent[t] - r**2 * w[t]) for t in basis
                        }
                        yield self.average.fact(weights, ">=", app(">=", r, 0), contact=own / total)

    def candidates(self) -> Iterator[Fact]:
        for source in (self.tangent_planes, self.tangents_with_a_kink, self.interpolants, self.vanishing):
            with contextlib.suppress(Rejected):
                yield from source()


def _interpolant(
    branches: Sequence[Term], basis: Mapping[Term, Term], name: str, nodes: Sequence[Node]
) -> Weights:
    """The multiples of the basis which cancel a function at the nodes. It has a formula for each node."""
    smooth = [_branches(f)[0] for f in basis.values()]
    rows = [
        _at([*smooth, f], name, node, k)
        for f, (node, order) in zip(branches, nodes, strict=True)
        for k in range(order)
    ]
    require(
        (scale := cancelled(determinant([row[:-1] for row in rows]))) != ZERO,
        "the points do not determine it",
    )
    return {
        total: _tidy(-determinant([[*row[:k], row[-1], *row[k + 1 : -1]] for row in rows]) / scale)
        for k, total in enumerate(basis)
    }


def _tidy(term: Term) -> Term:
    return min(cancelled(term), normal(term), key=lambda each: len(str(each)))


def _branches(term: Term) -> list[Term]:
    """The term with each choice made in each way, the first ways first."""
    piece = next((node for node in subterms(term) if pieces(node)), None)
    if piece is None:
        return [term]
    found = (each for _, value in pieces(piece) for each in _branches(replaced(term, piece, value)))
    require(replaced(term, piece, ZERO) != term, "the choice stands inside a loop")
    return list(dict.fromkeys(itertools.islice(found, 4)))


def _at(functions: Sequence[Term], name: str, node: Term, order: int) -> list[Term]:
    """The values of the derivatives of this order."""
    if order:
        return _at([derivative(f, name) for f in functions], name, node, order - 1)
    return [substitute(f, {name: node}) for f in functions]


def _patterns(
    size: int, meeting: Sequence[Term], touching: Sequence[Term], free: Term
) -> Iterator[list[Node]]:
    """A parabola that touches at a free point is sharp, but leaves a hard statement, so it comes late."""
    for tangent in {1: (), 2: (free, *touching), 3: (*touching, free)}[size]:
        yield from [[(tangent, 3)]] * (size == 3 and tangent != free)
        for others in itertools.combinations((node for node in meeting if node != tangent), size - 2):
            yield [(tangent, 2), *((node, 1) for node in others)]
    for chosen in itertools.combinations(dict.fromkeys((*meeting, *touching)), size):
        yield [(node, 1) for node in chosen]
