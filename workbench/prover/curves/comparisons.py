"""The prover, with a first step that takes the choices out of a transcendental comparison."""

import contextlib
import functools
from collections.abc import Callable

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import sort_of
from workbench.checker.statements import conjuncts, denied
from workbench.checker.steps import Step, checked
from workbench.checker.terms import OO, TRUE, ZERO, App, Binder, Num, Term, app, is_op, subterms
from workbench.checker.unknowns import is_opaque

from ..assembly import linked
from ..calculus import by_calculus
from ..contexts import context_of
from ..explanations import counterexample_in
from ..reals.counterexample_search import Decide
from ..reals.linear import linear_attempt
from ..reals.roots import is_rational
from ..reals.search import Signs
from .branches import CHOICES, first_choice, guards
from .numeric import BITS, Point, at
from .parameter_cells import ParameterCells

_FEW_CASES = 24


class Refuted(Rejected):
    """A statement that a step needs is false at these values."""

    def __init__(self, statement: Term, values: dict[str, Term]) -> None:
        super().__init__(f"it is false that {str(statement)[:300]}")
        self.values = values


def _points(context: Sequent, statement: Term) -> list[Point]:
    """Samples of the context, on each side of each choice in a statement."""
    cells = ParameterCells(context)
    choices = [node for node in subterms(statement) if isinstance(node, App) and node.op in CHOICES]
    cells.add(*(guard for choice in choices for guard in guards(choice)))
    return [sample.point for sample in cells.samples() if not sample.extreme]


def _known_choice(term: Term, knows: Callable[[Term], bool]) -> tuple[Term, Term, Term] | None:
    """An innermost choice that no `if` guards, with a known condition and its value under that."""
    if not isinstance(term, App):
        return None
    for child in term.args if term.op != "if" else ():
        if found := _known_choice(child, knows):
            return found
    return next(((term, condition, value) for condition, value in pieces(term) if knows(condition)), None)


class Comparisons:
    """Call it with a statement. It raises `Refuted` at a counterexample."""

    def __init__(self, decide: Decide) -> None:
        self._decide = decide
        self._proved = functools.lru_cache(maxsize=1 << 11)(self._searched)

    def __call__(self, statement: Term) -> Step:
        return self._proved(statement)

    def _searched(self, statement: Term) -> Step:
        if step := by_calculus(statement, self):
            return step
        for way in (
            self._reflexive,
            self._finite,
            self._by_conjuncts,
            self._apart_from_knot,
            self._in_known_branches,
            self._as_identity,
        ):
            with contextlib.suppress(Rejected):
                return way(statement)
        return self._by_prover(statement)

    def _by_prover(self, statement: Term) -> Step:
        if (step := self._decide(statement)) is None:
            raise Undecided(f"no proof was found that {str(statement)[:300]}")
        if step.claim != statement:
            raise Refuted(statement, counterexample_in(step))
        return step

    def _reflexive(self, statement: Term) -> Step:
        body = context_of(statement)[1]
        require(is_op(body, "<=", "==", ">=") and body.children[0] == body.children[1], "the sides differ")
        return checked("identity", statement, {}, (), self)

    def _finite(self, statement: Term) -> Step:
        """That a term is real, or on the right side of an infinity, is only a matter of its domain."""
        context, body = context_of(statement)
        parts = conjuncts(body)
        require(
            all(is_op(part, "in") or OO in part.children or -OO in part.children for part in parts),
            "this is more",
        )
        require((domain := defined(body)) != TRUE and context.names, "the prover is quick on it")
        return self.by_algebra(context, body, domain)

    def _by_conjuncts(self, statement: Term) -> Step:
        """The domains of a function and of its slopes have most of their conditions in common."""
        context, body = context_of(statement)
        require(context.names and any(map(is_opaque, subterms(body))), "the prover is quick on it")
        match body:
            case App("!=", (App("^", (base, Num(2))), Num(0))):
                return self.by_algebra(context, body, app("!=", base, 0))
            case App("and", parts):
                facts = list(parts)
            case App("implies", (condition, conclusion)):
                with precision(BITS):
                    outcomes = {
                        bool(at(condition, point)) for point in _points(context, app("if", condition, 0, 0))
                    }
                require(len(outcomes) == 1, "the condition goes both ways")
                facts = [condition, conclusion] if outcomes.pop() else [denied(condition)]
            case _:
                raise Undecided("this has no parts")
        with contextlib.suppress(Rejected):
            if isinstance(step := linear_attempt(statement, _FEW_CASES), Step):
                return step
        return checked("consequence", statement, {"facts": facts}, (), self)

    def by_algebra(self, context: Sequent, body: Term, lemma: Term, *known: Step) -> Step:
        """The body, which follows from the lemma with no analysis."""
        given, step = context.assuming(lemma).under(body), None
        with contextlib.suppress(Rejected):
            step = linear_attempt(given, _FEW_CASES)
        step = step if isinstance(step, Step) else self._by_prover(given)
        if given == (claim := context.under(body)):
            return step
        return checked("cut", claim, {"lemmas": [lemma]}, [step, *known], self)

    def _value_of_choice(self, context: Sequent, choice: Term, condition: Term, value: Term) -> Step:
        equation = app("==", choice, value)
        with contextlib.suppress(Rejected):
            return checked("identity", context.under(equation), {"signs": (condition,)}, (), self)
        return self.by_algebra(context, equation, condition)

    def _apart_from_knot(self, statement: Term) -> Step:
        """Where an `if` changes its branch only at the end of a range, that point is a case of its own."""
        context, body = context_of(statement)
        choice = first_choice(body) if context.names and is_op(body, *COMPARISONS) else None
        if not (choice and choice.op == "if" and is_op(test := choice.args[0], "<", "<=", ">=", ">")):
            raise Undecided("there is no such choice")
        require(any(map(is_opaque, subterms(body))), "the prover splits algebraic cases by itself")
        knot = app("==", *test.children)
        with precision(BITS):
            outcomes = {(bool(at(knot, point)), bool(at(test, point))) for point in _points(context, body)}
        require(outcomes in ({(True, True), (False, False)}, {(True, False), (False, True)}), "it is no end")
        return checked("dichotomy", statement, {"test": knot}, (), self)

    def _in_known_branches(self, statement: Term) -> Step:
        context, body = context_of(statement)
        require(context.names and is_op(body, *COMPARISONS) and first_choice(body), "there is no choice")
        require(any(map(is_opaque, subterms(body))), "the prover splits algebraic cases by itself")
        rest, known = body, list[tuple[Term, Term, Term]]()
        with precision(BITS):
            points = _points(context, body)
            knows = functools.cache(lambda condition: all(at(condition, point) for point in points))
            while found := _known_choice(rest, knows):
                known.append(found)
                rest = replaced_in(rest, found[0], found[2])
            # A choice that goes both ways may still have one value, as at a knot.
            values = {
                choice: value
                for choice in subterms(rest)
                if sort_of(choice) == "number"
                for _, value in pieces(choice)
                if (choice, value) != body.children
                and all(at(choice - value, p).contains(0) and at(value, p).is_finite() for p in points)
            }
        require(known or values, "each choice goes both ways")
        equations = [*((choice, value) for choice, _, value in known), *values.items()]
        premises = [self._value_of_choice(context, *each).as_routine() for each in known]
        return checked("rewriting", statement, {"equations": equations}, premises, self)

    def _as_identity(self, statement: Term) -> Step:
        """The prover would first try cases and covers on a comparison whose sides touch everywhere."""
        context, body = context_of(statement)
        if not (isinstance(statement, Binder) and is_op(body, "<=", "==", ">=")):
            raise Undecided("this is no weak comparison")
        require(not first_choice(body) and not all(map(is_rational, body.children)), "the prover is quick")
        equation = app("==", *body.children)
        with precision(BITS):
            require(
                all(at(equation, sample.point) for sample in ParameterCells(context).samples()),
                "the sides differ",
            )
        signs = Signs(statement)
        with contextlib.suppress(Rejected):
            require(signs.laws.normal(body.children[0] - body.children[1]) == ZERO, "the normal forms differ")
            data = {"signs": tuple(signs.proved)}
            return checked("identity", statement, data, signs.proved.values(), self._by_prover)
        return linked(context, body, self._by_prover, self._by_prover(context.under(equation)).as_routine())
