"""Judge by meaning: find equations that say the same as a formula, if there are any."""

import contextlib
from collections.abc import Generator
from dataclasses import replace

from workbench import clock
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.definedness import is_whole, truly
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import COMPARISONS, CONNECTIVES
from workbench.checker.statements import all_of, any_of, conjuncts, forall, negation
from workbench.checker.steps import Step
from workbench.checker.terms import Family, Term, app, is_op

from ..classes.rewrites import leaves_of
from .embeddings import Embedding
from .equations import gaps
from .equivalences import by_decision_procedure
from .linear_equations import mixes
from .solving import attempt

_MOST_CELLS = 24
_SECONDS = 3.0


def _worth(part: Term) -> int:
    """Cells are largest if inequations go first, and then strict signs."""
    if is_op(part, "not"):
        return 0 if is_op(negation(part), "==") else 2
    return 3 if is_op(part, "==") else 1


def _as_one_equation(family: Family, body: Term) -> Term:
    """An equation that only counts for some parameters is the equation 1 == 0 for the others."""
    guards = [part for part in conjuncts(body) if part.free.isdisjoint(family.point_names)]
    rest = all_of(part for part in conjuncts(body) if part not in guards)
    if not (guards and is_op(rest, "==")):
        return body
    counts = app("if", all_of(guards), 1, 0)
    return app("==", counts * (rest.children[0] - rest.children[1]), 1 - counts)


class _CellLearner:
    """Learn the formula as a union of cells, in each of which some factors vanish and others do not."""

    def __init__(self, family: Family) -> None:
        self.family, self.factors = family, list[Term]()
        self.tests = [atom for atom in leaves_of(family.body) if not self._mixes(atom)]
        self.integers = frozenset(name for name, over in family.variables if is_op(over, "Z", "N", "range"))
        for atom in (
            atom for atom in leaves_of(family.body) if is_op(atom, *COMPARISONS) and self._mixes(atom)
        ):
            sides = (side for side in atom.children if side.free and not self._mixes(side))
            self.tests += [app(op, side, 0) for side in sides for op in (">", "<")]
        for gap in filter(self._mixes, gaps(family.body)):
            ring = Ring(gap)
            for factor in (
                ring.term(factor) for part in ring.fraction(gap) for factor, _ in part.factor()[1]
            ):
                if not self._mixes(factor):
                    self.tests += [app(op, factor, 0) for op in (">", "<") if factor.free]
                elif not any(map(self._mixes, Ring(factor).atoms)) and factor not in self.factors:
                    self.factors.append(factor)

    def _mixes(self, term: Term) -> bool:
        return mixes(term, self.family)

    def _example(self, *formulas: Term) -> dict[str, Term] | None:
        statement = forall(
            self.family.variables, self.family.conditions, negation(all_of(map(truly, formulas)))
        )
        with clock.attempt(_SECONDS):
            return None if isinstance(found := attempt(statement), Step) else found
        raise Undecided("the solver took too long")

    def _cell(self, wanted: Term, example: dict[str, Term]) -> Term:
        values = {name: value(example[name]) for name in self.family.names}
        whole = [app("==", f, literal(value(f, values))) for f in self.factors if is_whole(f, self.integers)]
        for equation in whole:
            if self._example(equation, negation(wanted)) is None:
                return equation
        tests = [truly(test) for test in (*self.tests, *(app("==", factor, 0) for factor in self.factors))]
        cell = [test if holds(test, values) else negation(test) for test in dict.fromkeys(tests)]
        if self._example(*cell, negation(wanted)) is not None:
            cell += whole
            require(self._example(*cell, negation(wanted)) is None, "equations do not decide the formula")
        for part in sorted(cell, key=_worth):
            if self._example(*(rest := [other for other in cell if other != part]), negation(wanted)) is None:
                cell = rest
        return all_of(cell)

    def union(self, wanted: Term) -> Generator[None, None, Term]:
        cells: list[Term] = []
        while (example := self._example(wanted, negation(any_of(cells)))) is not None:
            require(len(cells) < _MOST_CELLS, "there are too many cells")
            require((cell := self._cell(wanted, example)) not in cells, "no cell was found")
            cells.append(cell)
            yield None
        for cell in [cell for cell in cells if is_op(cell, "and")]:
            if (
                self._example(cell, negation(any_of(rest := [other for other in cells if other != cell])))
                is None
            ):
                cells = rest
        return any_of(cells)


def _tight(family: Family, formula: Term) -> Term:
    """A last guess, as for `cos(x - a) >= 1`: an inequality holds only as an equation, or fails only so."""
    if is_op(formula, *CONNECTIVES):
        return formula.map(lambda part: _tight(family, part))
    if is_op(formula, "<=", ">=", "<", ">") and mixes(formula, family):
        return app("==" if is_op(formula, "<=", ">=") else "!=", *formula.children)
    return formula


def as_equations(family: Family) -> Generator[None, None, Family]:
    """What seem the same concepts, by a formula in which only equations join the point to the parameters."""
    require(any(is_op(atom, *COMPARISONS, "in") for atom in leaves_of(family.body)), "there is no comparison")
    learner, found = _CellLearner(family), []
    for affirmed in (True, False):
        with contextlib.suppress(Rejected):
            body = yield from learner.union(family.body if affirmed else negation(family.body))
            body = _as_one_equation(family, body)
            found.append(replace(family, body=body if affirmed else negation(body)))
            if not any(is_op(node, "not") for node in (body, *body.children)):
                break
    return min(
        found, key=lambda twin: len(str(twin)), default=replace(family, body=_tight(family, family.body))
    )


def through(twin: Family, subject: Term, step: Step) -> Step:
    """What the step says of the twin, said of the subject."""
    with clock.attempt(_SECONDS):
        found = Embedding(subject, twin, prover=by_decision_procedure).upper_bound(step)
        return found.explained(f"the formula says the same as {twin.body}")
    raise Undecided("the formulas may differ")
