"""Methods for statements and numbers with sums, binomials, factorials and whole powers.

Every statement passes through here, so the provers are imported only once one applies.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.statements import forall, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import Binder, Term, is_op, subterms

from ..goals import Findings, Goal
from ..reals.witnesses import listed
from .counts import has_sum, is_counted, is_discrete

_DRAWS = 8
_HEAD_START = 4  # turns for the prover of real inequalities, whose proofs often need no solver


def _affirmed(term: Term) -> Term:
    return negation(term) if is_op(term, "not") else term


def _universal(term: Term, applies: Callable[[Term], bool] = is_discrete) -> Term:
    """The statement itself; for `exists`, that nothing does."""
    statement = _affirmed(term)
    if isinstance(statement, Binder) and statement.kind == "exists":
        statement = forall(statement.variables, statement.conditions, negation(statement.body))
    require(not has_query(statement) and applies(statement), "nothing here is counted")
    return statement


def _as_asked(step: Step | None, asked: Term) -> Step | None:
    return derive("duality", negation(asked), step) if step and step.claim != asked else step


def by_residues(goal: Goal) -> Findings:
    statement = _universal(goal.term, lambda term: any(is_op(node, "%", "in") for node in subterms(term)))
    from .residues import by_period

    yield _as_asked(by_period(statement), _affirmed(goal.term))


def by_lemmas(goal: Goal) -> Findings:
    """From the stated facts and the shipped lemmas, and by induction."""
    asked, statement = _affirmed(goal.term), _universal(goal.term)
    yield from [None] * (0 if is_counted(statement) else _HEAD_START)
    from .lemmas import library
    from .proofs import attempts

    for step in attempts(statement, library()):
        yield _as_asked(step, asked)


def _as_example(existential: Term, failure: Step) -> Step:
    found = derive("example", existential, *failure.premises, **failure.data)
    point = failure.shows["counterexample"]
    return found.explained(f"it holds at {listed(point)}", example=point)


def by_grid(goal: Goal) -> Findings:
    """Look for a counterexample, or for an example."""
    asked, statement = _affirmed(goal.term), _universal(goal.term)
    if is_counted(statement) and isinstance(statement, Binder):
        from .grids import refutations

        for step in refutations(statement):
            yield _as_example(asked, step) if step and statement != asked else step


def closed_form(goal: Goal) -> Findings:
    require(has_sum(goal.term) and not has_query(goal.term), "there is no sum")
    from ..reals.counterexamples import quick_refutation
    from ..reals.simplifying import simplified
    from .closed_forms import by_sympy, by_telescoping, closed, size, tidied
    from .lemmas import library
    from .proofs import attempts

    def proofs_of(claim: Term) -> Iterator[Step | None]:
        with contextlib.suppress(Rejected):
            yield from attempts(claim, library())

    context, forms = sequent_of(goal.equals(goal.term)), dict[Term, str]()
    note = "no closed form was found"
    for proposer, name in ((by_sympy, "sympy"), (by_telescoping, "telescoping")):
        try:
            form = closed(goal.term, context, proposer)
        except Rejected as failure:
            note = f"{failure}; a statement about the sum may still be proved"
            continue
        with contextlib.suppress(Rejected):
            form = min(form, tidied(form), simplified(form), key=size)
        claim = goal.equals(form)
        if form not in forms and not (isinstance(claim, Binder) and quick_refutation(claim, _DRAWS)):
            forms[form] = name
    # Each proof takes its turn, so that a form that is hard to confirm holds up no other.
    proofs = {forms[form]: proofs_of(goal.equals(form)) for form in sorted(forms, key=size)}
    for steps in itertools.zip_longest(*proofs.values()):
        for name, step in zip(proofs, steps, strict=True):
            yield step and step.explained(step.why, proposed_by=name)
    yield f"the sum seems to be {next(iter(forms))}, but that could not be proved" if forms else note
