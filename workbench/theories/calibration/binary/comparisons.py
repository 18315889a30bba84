"""The prover, with a first step that takes the choices out of a transcendental comparison."""

import contextlib
import functools

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.pieces import pieces, resolved
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.inequalities.abstraction import is_opaque
from workbench.checker.steps import Step, checked
from workbench.checker.terms import COMPARISONS, ZERO, App, Binder, Term, app, is_op, subterms
from workbench.prover.explanations import told
from workbench.prover.proving import decide
from workbench.prover.reals.roots import is_rational
from workbench.prover.reals.search import Signs

from ...analysis.procedures.contexts import context_of
from .branches import CHOICES, first_choice, guards
from .numeric import BITS, at
from .parameter_cells import Survey


class Refuted(Rejected):
    """A statement that a rule asks for is false at these values."""

    def __init__(self, statement: Term, values: dict[str, Term]) -> None:
        super().__init__(f"it is false that {str(statement)[:300]}")
        self.values = values


def counterexample_in(step: Step) -> dict[str, Term]:
    return next(
        (part.shows["counterexample"] for _, part in told([step]) if "counterexample" in part.shows), {}
    )


def _in_known_branches(statement: Term) -> Step:
    context, body = context_of(statement)
    require(context.names and is_op(body, *COMPARISONS) and first_choice(body), "there is no choice to make")
    require(any(map(is_opaque, subterms(body))), "the prover splits algebraic cases by itself")
    facts: dict[Term, None] = {}
    with precision(BITS):
        survey = Survey(context)
        choices = [node for node in subterms(body) if isinstance(node, App) and node.op in CHOICES]
        survey.add(*(guard for choice in choices for guard in guards(choice)))
        points = [sample.point for sample in survey.samples() if not sample.extreme]

        def knows(condition: Term) -> bool:
            if all(at(condition, point) for point in points):
                facts[condition] = None
            return condition in facts

        rest = resolved(body, knows)
        # A choice that goes both ways may still have one value, as at a knot.
        values = {
            choice: value
            for choice in subterms(rest)
            for _, value in pieces(choice)
            if (choice, value) != body.children
            and all(
                at(choice - value, point).contains(0) and at(value, point).is_finite() for point in points
            )
        }
    require(rest != body or values, "each choice goes both ways")
    return checked(
        "known_branches", statement, {"facts": list(facts), "values": list(values.items())}, (), plainly
    )


def _as_identity(statement: Term) -> Step:
    """The prover would first try cases and covers on a comparison whose sides touch everywhere."""
    context, body = context_of(statement)
    if not (isinstance(statement, Binder) and is_op(body, "<=", "==", ">=")):
        raise Undecided("this is no weak comparison")
    require(not first_choice(body) and not all(map(is_rational, body.children)), "the prover is quick on it")
    with precision(BITS):
        points = [sample.point for sample in Survey(context).samples()]
        require(all(at(app("==", *body.children), point) for point in points), "the sides differ")
    signs = Signs(statement)
    with contextlib.suppress(Rejected):
        require(signs.laws.normal(body.children[0] - body.children[1]) == ZERO, "the normal forms differ")
        return checked(
            "identity", statement, {"signs": tuple(signs.proved)}, signs.proved.values(), _by_prover
        )
    return checked("sides_are_equal", statement, {}, (), _by_prover)


def _by_prover(statement: Term) -> Step:
    if (step := decide(statement)) is None:
        raise Undecided(f"no proof was found that {str(statement)[:300]}")
    if step.claim != statement:
        raise Refuted(statement, counterexample_in(step))
    return step


@functools.lru_cache(maxsize=1 << 11)
def plainly(statement: Term) -> Step:
    for way in (_in_known_branches, _as_identity):
        with contextlib.suppress(Rejected):
            return way(statement)
    return _by_prover(statement)
