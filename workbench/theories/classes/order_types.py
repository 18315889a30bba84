"""Lazy labelings of points in a plane that are known only by their triples, as in the theorem `order_types`.

The search has clauses of its own, since a SAT solver takes those far sooner than the theorem's text.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from workbench.backends import smt
from workbench.checker.errors import require
from workbench.checker.operators import HOLDS_AT
from workbench.checker.smtlib import commands, joined
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, App, Family, Term, Var, app, is_op
from workbench.prover.citing import Citation, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import in_words

from .arrangements import Choice, combined
from .cegis import ascending, is_linear, is_open, patiently
from .equivalences import confirming
from .lifting import lift_of, pivot
from .procedures.conditions import as_labels, leaves, sides_read
from .realiser import every_labeling
from .shapes import bit_names, coefficient, has_side, in_bits, of_concept, of_point
from .subjects import formula_of
from .thresholds import plane_of

Literal = tuple[tuple[int, ...], bool]  # a triple of points, or a single point that lies in a cut
Clause = list[Literal]
_MOST_POINTS, _ROUNDS_IN_A_TURN = 10, 12
_MOST_HALF_PLANES, _MOST_ENTANGLED = 6, 3


def _orientations(size: int) -> Iterator[Clause]:
    if size > 2:  # or else reflect the points
        yield [((0, 1, 2), True)]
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


class OrderTypes:
    """A cut is the set on which a term is positive, or negative; with `lines`, on which it is not 0."""

    def __init__(self, family: Family, size: int) -> None:
        self.family, self.size, lift = family, size, lift_of(family)
        self.body, self.varying = lift.body, {*filter(lift.varies, sides_read(lift.body))}
        # With a fixed slope, a term never vanishes everywhere.
        self.lines = all(
            is_op(leaf, "==", "!=") and any(s != ZERO and not s.free for s in self._line(term, 1)[:2])
            for leaf in leaves(self.body)
            if (term := leaf.children[0]) in self.varying
        )
        self.cuts = [
            (term, side)
            for term, sides in sides_read(self.body).items()
            for side in sorted({1} if self.lines and term in self.varying else sides)
        ]
        clauses = list((_incidences if self.lines else _orientations)(size))
        self.cut_clauses = [clause for clause in clauses if len(clause[-1][0]) == 1]
        self.axioms = [clause for clause in clauses if len(clause[-1][0]) > 1]

    def _line(self, term: Term, side: int) -> list[Term]:
        lift = lift_of(self.family)
        return [coefficient(lift, (term, side), column) for column in (*map(pivot, lift.feature_space()), -1)]

    def _inside(self, formula: Term, names: dict[tuple[Term, int], list[str]], point: int) -> str:
        match formula:
            case App("and" | "or" as op, parts):
                return joined(op, [self._inside(part, names, point) for part in parts], "")
            case App(op, (term, _)):
                signs = HOLDS_AT[op]
                asked = [
                    side for side in (1, -1) if (side in signs) != (0 in signs) and (term, side) in names
                ]
                either = joined("or", [names[term, side][point] for side in asked], "false")
                return f"(not {either})" if 0 in signs else either
        return str(formula)

    def start(self) -> str:
        """SMT-LIB for the points alone."""
        triples = [name_of(triple) for triple in itertools.combinations(range(self.size), 3)]
        return _script(triples, [_clause(clause, []) for clause in self.axioms])

    def taking(self, labels: str) -> str:
        """More SMT-LIB, which says that the points take this labeling."""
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

    def labelings(self, triples: set[str]) -> set[str]:
        """The labelings of the points that a model describes."""
        everywhere = (1 << self.size) - 1
        barred = []
        for clause in self.cut_clauses:
            if all((name_of(key) in triples) != sign for key, sign in clause if len(key) > 1):
                bits = [(1 << key[0], sign) for key, sign in clause if len(key) == 1]
                barred.append((sum(bit for bit, _ in bits), sum(bit for bit, sign in bits if not sign)))
        cuts = [cut for cut in range(everywhere + 1) if all(cut & among != part for among, part in barred)]
        choices = []
        for term in dict.fromkeys(term for term, _ in self.cuts):
            masks = cuts if term in self.varying else [0, everywhere]
            options = itertools.product(
                masks if (term, 1) in self.cuts else [0], masks if (term, -1) in self.cuts else [0]
            )
            choices.append(
                Choice(
                    frozenset([term]), [({term: signs}, None) for signs in options if not signs[0] & signs[1]]
                )
            )
        return {as_labels(mask, self.size) for mask in combined(self.body, choices, everywhere)}

    def step(self, subject: Term, labelings: Sequence[str]) -> Step:
        """`vc(subject) < size`, since no type takes these labelings."""
        family, cuts = self.family, [cut for cut in self.cuts if cut[0] in self.varying]
        guards = [cut for cut in self.cuts if cut not in cuts]
        bits = bit_names(family, [*cuts, *guards])
        other_sides = {(term, -side): bits[term, side] for term, side in cuts if self.lines}
        both_sides = (
            Var(bits[term, 1]) + Var(bits[term, -1]) for term, side in bits if side < 0 and (term, 1) in bits
        )
        citation = Citation(
            "order_types",
            H=subject,
            lines=self.lines,
            n=self.size,
            m=len(cuts),
            g=len(guards),
            rows=[[*map(int, labels)] for labels in labelings],
            f=of_point(family, plane_of(lift_of(family))),
            w=of_concept(family, [self._line(*cut) for cut in cuts]),
            guards=of_concept(family, [has_side(*guard) for guard in guards]),
            B=function(bits.values(), in_bits(self.body, bits | other_sides)),
            fit=function(bits.values(), all_of(app("<=", total, 1) for total in both_sides)),
        )
        return citation.step(by("solver", citation.instance.hypotheses[-1]), prover=confirming(family))


def _script(constants: Iterable[str], facts: Iterable[str]) -> str:
    return commands(dict.fromkeys(constants, "Bool"), facts)


def name_of(triple: tuple[int, ...]) -> str:
    return "t" + "_".join(map(str, triple))


def _clause(clause: Clause, cut: Sequence[str]) -> str:
    names = ((name_of(key) if len(key) > 1 else cut[key[0]], sign) for key, sign in clause)
    return joined("or", [name if sign else f"(not {name})" for name, sign in names], "false")


def _at_one_size(goal: Goal, family: Family, size: int) -> Findings:
    types, labelings = OrderTypes(family, size), list[str]()
    solver = smt.Propositions(types.start())
    while (triples := (yield from patiently(solver.model, math.inf, is_open(goal, size)))) is not None:
        taken = types.labelings(triples)
        if (labels := next((labels for labels in every_labeling(size) if labels not in taken), None)) is None:
            return
        labelings.append(labels)
        solver.add(types.taking(labels))
        if len(labelings) % _ROUNDS_IN_A_TURN == 0:
            yield None
    known = "whichever of them are collinear" if types.lines else "whatever the orientations of their triples"
    yield types.step(goal.call.args[0], labelings).explained(
        f"no {size} points in the plane, {known}, take all of {in_words(labelings)} (Z3)"
    )


def by_order_types(goal: Goal) -> Findings:
    lift = lift_of(family := formula_of(goal))
    require(len(lift.feature_space()) == 2 and not is_linear(family, relax=True), "there are no half-planes")
    terms = [leaf.children[0] for leaf in leaves(lift.body) if lift.varies(leaf.children[0])]
    most = _MOST_ENTANGLED if len({*terms}) < len(terms) else _MOST_HALF_PLANES
    require(len({*terms}) <= most, "there are too many half-planes")
    yield from ascending(goal, _MOST_POINTS, partial(_at_one_size, goal, family))
