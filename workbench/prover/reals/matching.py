"""Apply one of the usual lemmas where a statement holds all its logarithms or exponentials."""

import contextlib
import itertools
from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent, sequent_of, under
from workbench.checker.steps import Step, checked
from workbench.checker.terms import Binder, Term, Var, is_op, subterms

from ..assembly import specialised
from ..instances import Prover
from ..lemmas import OF_NUMBERS, statement_of
from . import decision_procedures, rewriting
from .counterexamples import Fails, evident_failure
from .search import Budget, Search, Signs, opaque_parts

_MOST_VALUES = 8
_MOST_MATCHES = 6


def _curved(formula: Term, signs: Signs) -> frozenset[Term]:
    gaps = (node.children[0] - node.children[1] for node in subterms(formula) if is_op(node, *COMPARISONS))
    return frozenset(part for each in gaps for part in opaque_parts(signs.laws.normal(each)) if part.free)


def _matches(statement: Binder) -> Iterator[tuple[str, dict[str, Term], Term]]:
    """Each lemma, with values for its variables and what it then says."""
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
                    yield name, given, body


def by_usual_lemma(statement: Binder, prove: Prover) -> Step | None:
    """What is left must be algebra, with each logarithm or exponential as an unknown."""
    require(len(statement.names) > 1 and opaque_parts(statement), "no lemma is needed")
    tactics = (decision_procedures.by_multipliers, rewriting.by_normal_form, decision_procedures.by_solver)
    for name, values, body in itertools.islice(_matches(statement), _MOST_MATCHES):
        with contextlib.suppress(Rejected, Fails):
            if rest := Search(tactics).run(under(statement, statement.body, body), Budget(solver_seconds=1)):
                lemma = specialised(
                    prove(statement_of(name)), Sequent.of(statement), prove, **values
                ).as_routine()
                step = checked("cut", statement, {"lemmas": [body]}, [lemma, rest.as_routine()])
                return step.explained(f"by the lemma {name}, {body}; the rest is algebra")
    return None
