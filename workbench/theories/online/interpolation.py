"""Concepts of an equation through chosen points, by solving for one parameter at a time."""

import contextlib
from collections.abc import Iterator, Sequence

from flint import fmpq

from workbench.checker.arithmetic.polynomials import Polynomial, Ring, cancelled
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import Family, Num, Term, Var, is_op, substitute, subterms

from ..algebra.procedures.complex_field import coefficients
from ..classes.families import Point, point_values
from ..classes.membership import labeling

# Each link is an equation, the position of the parameter that it gives, and that parameter's value.
Chain = list[tuple[Polynomial, int, Term]]
_TRIALS = 4


class Interpolation:
    """It is far quicker than a solver, and takes constants such as pi or sin(1). A failure proves nothing."""

    def __init__(self, family: Family, points: Sequence[Point]) -> None:
        self.family = family
        self.values = {point: point_values(family, point) for point in points}
        equations = (node for node in subterms(family.body) if is_op(node, "==", "!="))
        gaps = [node.children[0] - node.children[1] for node in equations if node.free <= set(family.names)]
        at = {
            p: [substitute(g, dict(zip(family.point_names, p, strict=True))) for g in gaps]
            for p in self.values
        }
        self.ring = Ring(*(gap for gaps in at.values() for gap in gaps))
        self.equations = {point: [self.ring.fraction(gap)[0] for gap in at[point]] for point in at}
        self.unknowns = [i for i, atom in enumerate(self.ring.atoms) if isinstance(atom, Var)]
        # Which label the equations give, and whether it takes one of them or all.
        self.ways = [(label, every) for every in (False, True)[: min(2, len(gaps))] for label in "10"]
        self._chains: dict[tuple[tuple[Point, ...], bool], Chain] = {}

    def _link(self, equation: Polynomial, chain: Chain) -> Chain:
        for known, index, _ in chain:
            equation = equation.resultant(known, index) if equation.degrees()[index] > 0 else equation
        factors = [] if equation.is_constant() else [factor for factor, _ in equation.factor()[1]]
        for factor, index in (
            (f, i) for f in factors for i in reversed(self.unknowns) if f.degrees()[i] == 1
        ):
            parts = coefficients(factor, index)
            return [(factor, index, self.ring.term(-parts.get(0, 0 * factor)) / self.ring.term(parts[1]))]
        return []

    def _chain(self, chosen: tuple[Point, ...], every: bool) -> Chain:
        if chosen and (chosen, every) not in self._chains:
            chain = list(self._chain(chosen[:-1], every))
            for equation in self.equations[chosen[-1]]:
                chain += (link := self._link(equation, chain))
                if link and not every:
                    break
            self._chains[chosen, every] = chain
        return self._chains.get((chosen, every), [])

    def _solutions(self, chain: Chain) -> Iterator[list[Term]]:
        names = self.family.parameter_names
        for trial in range(_TRIALS):
            values = {name: fmpq(-trial - position * (trial // 2)) for position, name in enumerate(names)}
            try:
                for _, index, term in reversed(chain):
                    values[str(self.ring.atoms[index])] = value(term, values)
                terms = [literal(values[name]) for name in names]
                yield [term if isinstance(term, Num) else cancelled(term) for term in terms]
            except Rejected:
                continue

    def concept(self, points: Sequence[Point], labels: str) -> list[Term] | None:
        values = [self.values[point] for point in points]
        for way in self.ways:
            chosen = tuple(point for point, label in zip(points, labels, strict=True) if label == way[0])
            for concept in self._solutions(self._chain(chosen, way[1])):
                with contextlib.suppress(Rejected):
                    if labeling(self.family, concept, values) == labels:
                        self.ways.sort(key=way.__ne__)
                        return concept
        return None
