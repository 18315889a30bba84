"""Points in a plane, known only by the orientation of each triple or by which triples are collinear.

Every real configuration has such a description, so only `unsat` carries over. For points i < j < k < l in
general position, from left to right, the orientations of ijk, ijl, ikl, jkl change sign at most once (Felsner
and Weil, Sweeps, arrangements and signotopes, 2001, recalled). No half-plane separates their Radon partition.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from workbench.checker.arithmetic.polynomials import Polynomial, Ring
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.operators import COMPARISONS, HOLDS_AT
from workbench.checker.registry import Need, Unsatisfiable, procedure
from workbench.checker.smtlib import commands
from workbench.checker.terms import TRUE, ZERO, App, Family, Term, Var, is_op

from .conditions import leaves, sides_read
from .families import dimension_bound

Literal = tuple[tuple[int, ...], bool]  # a triple of points, or a single point that lies in a cut
Clause = list[Literal]
_MOST_POINTS = 24  # the clauses grow as the fourth power


def _orientations(size: int) -> Iterator[Clause]:
    for four in itertools.combinations(range(size), 4):
        triples = list(itertools.combinations(four, 3))
        for signs in itertools.product((False, True), repeat=4):
            otherwise: Clause = [(triple, not sign) for triple, sign in zip(triples, signs, strict=True)]
            if sum(left != right for left, right in itertools.pairwise(signs)) > 1:
                yield otherwise
                continue
            # The affine dependency has the coefficients +[jkl], -[ikl], +[ijl], -[ijk].
            radon = [sign == (position % 2 == 0) for position, sign in enumerate(reversed(signs))]
            for side in (False, True):
                yield [*otherwise, *(((i,), part == side) for i, part in zip(four, radon, strict=True))]


def _incidences(size: int) -> Iterator[Clause]:
    for four in itertools.combinations(range(size), 4):
        for first, second, third in itertools.permutations(itertools.combinations(four, 3), 3):
            yield [(first, False), (second, False), (third, True)]
    for triple in itertools.combinations(range(size), 3):
        yield [(triple, True), *(((i,), True) for i in triple)]
        for last in triple:
            yield [(triple, False), *(((i,), i != last) for i in triple)]


def _slopes(leaf: Term, point: Sequence[str]) -> list[Polynomial]:
    """The coefficients of the coordinates, other than 0, in a comparison of an affine term with 0."""
    require(is_op(leaf, *COMPARISONS) and leaf.children[1] == ZERO, "that is no comparison with 0")
    ring = Ring(leaf.children[0], *map(Var, point))
    require(all(isinstance(atom, Var) for atom in ring.atoms), "a term is no polynomial")
    axes = [ring.atoms.index(Var(name)) for name in point]
    slopes = [ring.polynomial(leaf.children[0]).derivative(axis) for axis in axes]
    require(
        all(slope.derivative(axis).is_zero() for slope in slopes for axis in axes), "a term is not affine"
    )
    return [slope for slope in slopes if not slope.is_zero()]


def _joined(op: str, parts: Sequence[str]) -> str:
    return f"({op} {' '.join(parts)})" if len(parts) > 1 else parts[0]


class OrderTypes:
    """A cut is the set on which a term is positive, or negative; with `lines`, on which it is not 0.

    Half-planes, unlike lines, cut the same sets from slightly moved points, so those are in general position.
    """

    def __init__(self, family: Family, size: int) -> None:
        self.body, self.size = family.body, size
        require(family.dimension <= 2 and size >= 0 and defined(family) == TRUE, "it is no class in a plane")
        require(size <= _MOST_POINTS, "there are too many points")
        slopes = {leaf: _slopes(leaf, family.point_names) for leaf in leaves(self.body)}
        self.varying = {leaf.children[0] for leaf, some in slopes.items() if some}
        # With a fixed slope, a term never vanishes everywhere.
        self.lines = all(
            is_op(leaf, "==", "!=") and any(slope.is_constant() for slope in some)
            for leaf, some in slopes.items()
            if some
        )
        self.cuts = [
            (term, side)
            for term, sides in sides_read(self.body).items()
            for side in sorted({1} if self.lines and term in self.varying else sides)
        ]
        clauses = list((_incidences if self.lines else _orientations)(size))
        self.cut_clauses = [clause for clause in clauses if len(clause[-1][0]) == 1]
        self.axioms = [clause for clause in clauses if len(clause[-1][0]) > 1]

    def _inside(self, formula: Term, names: dict[tuple[Term, int], list[str]], point: int) -> str:
        match formula:
            case App("and" | "or" as op, parts):
                return _joined(op, [self._inside(part, names, point) for part in parts])
            case App(op, (term, _)):
                signs = HOLDS_AT[op]
                asked = [
                    side for side in (1, -1) if (side in signs) != (0 in signs) and (term, side) in names
                ]
                either = _joined("or", [names[term, side][point] for side in asked])
                return f"(not {either})" if 0 in signs else either
        return str(formula)

    def start(self) -> str:
        """SMT-LIB for the points alone."""
        triples = [name_of(triple) for triple in itertools.combinations(range(self.size), 3)]
        return _script(triples, [_clause(clause, []) for clause in self.axioms])

    def taking(self, labels: str) -> str:
        """More SMT-LIB, which says that the points take this labeling."""
        require(len(labels) == self.size and set(labels) <= {"0", "1"}, "the labels do not fit the points")
        names, facts = {}, []
        for position, (term, side) in enumerate(self.cuts):
            varies = term in self.varying
            names[term, side] = cut = [f"c{labels}_{position}_{i * varies}" for i in range(self.size)]
            facts += [_clause(clause, cut) for clause in self.cut_clauses if varies]
            if side == 1 and (term, -1) in names:
                facts += [f"(not (and {a} {b}))" for a, b in zip(cut, names[term, -1], strict=True)]
        for point, label in enumerate(labels):
            inside = self._inside(self.body, names, point)
            facts.append(inside if label == "1" else f"(not {inside})")
        return _script(dict.fromkeys(name for cut in names.values() for name in cut), facts)

    def impossibility(self, labelings: Sequence[str]) -> Unsatisfiable:
        return Unsatisfiable("\n".join([self.start(), *map(self.taking, dict.fromkeys(labelings))]), "QF_FD")


def _script(constants: Iterable[str], facts: Iterable[str]) -> str:
    return commands(dict.fromkeys(constants, "Bool"), facts)


def name_of(triple: tuple[int, ...]) -> str:
    return "t" + "_".join(map(str, triple))


def _clause(clause: Clause, cut: Sequence[str]) -> str:
    names = ((name_of(key) if len(key) > 1 else cut[key[0]], sign) for key, sign in clause)
    return _joined("or", [name if sign else f"(not {name})" for name, sign in names])


@procedure
def order_types(claim: Term, labelings: list[str]) -> Iterator[Need]:
    """`vc(H) <= d`, for a flat formula in half-planes or lines: no d + 1 points take these labelings."""
    family, dimension = dimension_bound(claim)
    yield OrderTypes(family, dimension + 1).impossibility(labelings)
