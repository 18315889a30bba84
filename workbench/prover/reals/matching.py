"""Apply one of the usual lemmas where a statement holds all its logarithms or exponentials."""

import contextlib
import itertools
from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent, sequent_of, under
from workbench.checker.steps import Step, checked
from workbench.checker.terms import App, Binder, Term, Var, is_op, subterms

from ..assembly import specialised
from ..instances import Prover
from ..lemmas import OF_NUMBERS, statement_of
from . import decision_procedures, rewriting
from .counterexamples import Fails, evident_failure
from .search import Budget, Search, Signs, opaque_parts
from .zeros import linear_part

_MOST_VALUES = 8
_MOST_MATCHES = 6


def _curved(formula: Term, signs: Signs) -> frozenset[Term]:
    gaps = (node.children[0] - node.children[1] for node in subterms(formula) if is_op(node, *COMPARISONS))
    return frozenset(part for each in gaps for part in opaque_parts(signs.laws.normal(each)) if part.free)


def _matches(statement: Binder) -> Iterator[tuple[str, dict[str, Term]]]:
    """Each lemma, with values for its variables."""
    signs = Signs(
        under(
            Binder("forall", statement.variables, (), statement.body),
            statement.body,
            *(c for c in statement.conditions if not opaque_parts(c)),
        )
    )
    present = frozenset().union(*(_curved(part, signs) for part in (*statement.conditions, statement.body)))
    inner = [
        part.children[0]
        for part in opaque_parts(statement)
        if is_op(part, "exp", "log", "cosh") and part.free
    ]
    shifted = (cancelled(each) for argument in inner for each in (argument, -argument, argument - 1))
    variables = [Var(name) for name in statement.names if any(name in part.free for part in present)]
    values = list(dict.fromkeys((*variables, *shifted)))[:_MOST_VALUES]
    for name in OF_NUMBERS:
        lemma = sequent_of(statement_of(name))
        for chosen in itertools.permutations(values, len(lemma.names)):
            allowed, body = lemma.at(given := dict(zip(lemma.names, chosen, strict=True)))
            with contextlib.suppress(Rejected):
                if (
                    evident_failure(under(signs.statement, allowed)) is None
                    and _curved(body, signs) <= present
                ):
                    yield name, given


def _by_lemma(statement: Binder, name: str, values: dict[str, Term], prove: Prover) -> Step:
    """What is left must be algebra, with each logarithm or exponential as an unknown."""
    tactics = (decision_procedures.by_multipliers, rewriting.by_normal_form, decision_procedures.by_solver)
    body, rest = sequent_of(statement_of(name)).at(values)[1], None
    with contextlib.suppress(Fails):
        rest = Search(tactics).run(under(statement, statement.body, body), Budget(solver_seconds=1))
    if rest is None:
        raise Undecided("the lemma does not suffice")
    lemma = specialised(prove(statement_of(name)), Sequent.of(statement), prove, **values)
    step = checked("cut", statement, {"lemmas": [body]}, [lemma.as_routine(), rest.as_routine()])
    return step.explained(f"by the lemma {name}, {body}; the rest is algebra")


def by_usual_lemma(statement: Binder, prove: Prover) -> Step | None:
    require(len(statement.names) > 1 and opaque_parts(statement), "no lemma is needed")
    for name, values in itertools.islice(_matches(statement), _MOST_MATCHES):
        with contextlib.suppress(Rejected):
            return _by_lemma(statement, name, values, prove)
    return None


def by_two_point_law(statement: Binder, prove: Prover) -> Step | None:
    """A mean of two exponentials below a third is Hoeffding's lemma, wherever the two points lie."""
    require(is_op(statement.body, "<=", ">="), "this is no weak inequality")
    low, high = statement.body.children[:: 1 if is_op(statement.body, "<=") else -1]
    match [atom for atom in Ring(low).atoms if atom.children]:
        case [App("exp", (first,)), App("exp", (second,)) as atom] if is_op(high, "exp"):
            if (weight := linear_part(low, atom)) and weight.free:
                return _by_lemma(
                    statement, "hoeffding_lemma", {"p": weight, "s": cancelled(second - first)}, prove
                )
    return None
