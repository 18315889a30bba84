"""Prove that two formulas say the same, where one was made from the other."""

import contextlib
from collections.abc import Callable
from functools import partial

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.arithmetic.signs import is_complex
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import unrolled
from workbench.checker.kleene import truth
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ONE, App, Binder, Term, app, is_op, subterms
from workbench.checker.unknowns import is_opaque
from workbench.prover.citing import Citation
from workbench.prover.instances import Prover
from workbench.prover.proving import by, prove

from ..classes.equivalences import confirming
from ..classes.families import family_of
from ..classes.fields import is_over_c
from ..finite.domains import settings
from .solving import attempt

_MOST_CASES = 64

Equations = list[tuple[Term, Term]]
Rewrite = Callable[[Term], Term | None]  # what may take the place of a subterm


def _by_decision(statement: Term) -> Step:
    with contextlib.suppress(Rejected):
        if not any(map(is_opaque, subterms(statement))) and isinstance(step := attempt(statement), Step):
            return step
    return prove(statement)


def evident(statement: Term, otherwise: Prover = prove) -> Step:
    """With no algebra, if the statement follows from its own conditions or says `A iff A`."""
    sequent = Sequent.of(statement)
    is_reflexive = is_op(sequent.body, "iff") and len(set(sequent.body.children)) == 1
    if sequent.variables and is_reflexive and not is_complex(statement):
        return checked("parts", statement, {}, (), lambda part: evident(part, otherwise))
    if sequent.variables and truth(sequent.body, set(conjuncts(*sequent.conditions))):
        return checked("consequence", statement, {"facts": []}, (), otherwise)
    return otherwise(statement)


def by_decision_procedure(statement: Term) -> Step:
    """By the decision procedures that the searches use, where the general prover would not try them first."""
    return evident(statement, _by_decision)


def _cases(node: Term) -> Term | None:
    """A quantifier over a few given values, as a connective."""
    match node:
        case Binder("forall" | "exists") if 0 < (settings(node.variables) or 0) <= _MOST_CASES:
            return unrolled(node)
    return None


def confirming_plain(subject: Term, otherwise: Prover = evident) -> Prover:
    """A prover that can also compare a class with its formula once the quantifiers in that are eliminated."""
    family = family_of(subject)
    if is_over_c(family) or not has_quantifier(family):
        return otherwise
    confirm = confirming(family)

    def prover(statement: Term) -> Step:
        body = Sequent.of(statement).body
        is_listed = is_op(body, "iff") and _cases(body.children[0]) == body.children[1]
        return by("finite_cases", statement) if is_listed else confirm(statement)

    return partial(by_rewriting, rewrite=_cases, prover=prover)


def simplified(term: Term, rewrite: Rewrite) -> tuple[Term, Equations]:
    """The term once nothing more can be rewritten, innermost parts first; and the equations used."""
    equations: Equations = []
    kept: set[Term] = set()
    while node := next((node for node in reversed([*subterms(term)]) if node not in kept), None):
        new = rewrite(node)
        if new is None or (changed := replaced_in(term, node, new)) == term:
            kept.add(node)
        else:
            term = changed
            equations.append((node, new))
    return term, equations


def by_rewriting(statement: Term, rewrite: Rewrite, prover: Prover) -> Step:
    """`prover` shows each equation, and the statement that is left."""
    if not (equations := simplified(Sequent.of(statement).body, rewrite)[1]):
        return prover(statement)
    return checked("rewriting", statement, {"equations": equations}, (), prover)


def _law_of_remainders(sequent: Sequent) -> Citation:
    def with_floor(node: Term) -> Term | None:
        if not is_op(node, "%"):
            return None
        return node.children[0] - node.children[1] * app("floor", app("/", *node.children))

    match sequent.body:
        case App("==", (App("%", (a, m)), App("%", (b, _)))):
            k = cancelled(simplified((a - b) / m, with_floor)[0])
            return Citation("shifted_remainder", sequent, a=a, b=b, m=m, k=k)
        case App("iff", (App("==" | "!=", (App("%", (a, m)), _)), App(_, (App("%", (q, _)), _)))):
            return Citation("divisibility", sequent, a=a, m=m, q=q)
        case App("iff", (App("in", (q, App("Z"))), _)):
            return Citation("divisibility", sequent, a=q, m=ONE, q=q)
    raise Rejected("no law of remainders has this form")


def by_remainders(statement: Term) -> Step:
    """By a law of remainders if one fits, and else by the prover."""

    def by_law(rest: Term) -> Step:
        with contextlib.suppress(Rejected):
            return _law_of_remainders(Sequent.of(rest)).step(claim=rest, prover=prove)
        return prove(rest)

    return evident(statement, by_law)
