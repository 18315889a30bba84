"""Upper bounds on the trees and ladders of a combination of equations."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import Literal

from workbench import clock
from workbench.checker.arithmetic.signs import is_complex
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import integer_of
from workbench.checker.sequents import Sequent
from workbench.checker.statements import any_of, conjuncts, forall, negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import TRUE, App, Family, Term, app, is_op, subterms
from workbench.prover.citing import CLOSED, Citation, cite, function
from workbench.prover.instances import Prover
from workbench.prover.proving import prove
from workbench.prover.reals.complex_field import attempt_over_c
from workbench.prover.wording import in_words

from ..classes.fields import is_over_c, plain_family
from .embeddings import Embedding
from .equivalences import by_remainders, by_rewriting, confirming_plain, evident
from .linear_equations import Combination, ZeroSet, combined_dimension, modular_zero_set, zero_set

_SECONDS = 3.0


def _by_factors(statement: Term) -> Step:
    """Factoring shows at once that equations say the same, where a solver for real numbers may be slow."""
    body = Sequent.of(statement).body
    is_plain = defined(body) == TRUE and not any(is_op(node, "<", "<=", ">=", ">") for node in subterms(body))
    if is_op(body, "iff") and is_plain and not is_complex(statement):
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
            if isinstance(step := attempt_over_c(statement), Step):
                return step
    return prove(statement)


def _prover(subject: Term) -> Prover:
    return partial(evident, otherwise=confirming_plain(subject, _by_factors))


def _never_null(family: Family, zeros: ZeroSet) -> list[Step]:
    """The step, if there is one, that shows that no concept has only zeros for its coefficients."""
    some = any_of(negation(app("==", coefficient, 0)) for coefficient in zeros.coefficients)
    if not (zeros.has_constant or zeros.modulus):
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
            return [prove(forall(family.parameters, family.conditions, some)).as_routine()]
    return []


def _prove_congruent(statement: Term) -> Step:
    """Two congruences say the same if their polynomials differ only in spelling."""
    match Sequent.of(statement).body:
        case App("iff", (App(_, (App("%") as mine, _)), theirs)):
            other = next(node for node in subterms(theirs) if is_op(node, "%"))
            return by_rewriting(statement, {other: mine}.get, by_remainders)
    return evident(statement)


def _cited(subject: Term, family: Family, zeros: ZeroSet, about: Literal["ldim", "ladder"]) -> Step:
    never_null = _never_null(family, zeros)
    citation = Citation(
        "zero_sets",
        H=subject,
        p=zeros.modulus,
        is_complex=is_over_c(family),
        k=len(zeros.coefficients),
        m=len(zeros.features),
        w=function(family.parameter_names, [*zeros.coefficients]),
        f=function(family.point_names, [list(row) for row in zeros.features]),
        is_inside=not zeros.is_complement,
        is_nonzero=zeros.has_constant or bool(never_null),
    )
    prover = _prove_congruent if zeros.modulus else _prover(subject)
    return citation.step(*never_null, claim=citation.instance.parts[about == "ladder"], prover=prover)


def _by_agreement(statement: Term) -> Step:
    """Two concepts that agree on each part of a formula agree on the whole."""
    sequent = Sequent.of(statement)
    agreed = [part.children for part in conjuncts(*sequent.conditions) if is_op(part, "iff")]
    if not (agreed and is_op(sequent.body, "iff")):
        return evident(statement)
    equations = sorted(agreed, key=lambda pair: -len([*subterms(pair[0])]))
    return checked("rewriting", statement, {"equations": equations}, (), evident)


def _part_by_part(found: Combination, prover: Prover, statement: Term) -> Step:
    """Each group of equations is compared with its form alone, so that cases do not multiply."""
    present = set(subterms(Sequent.of(statement).body))
    equations = [
        (old, new)
        for old, new in found.spellings.items()
        if old in present and new in present and old not in subterms(new) and defined(old) == TRUE
    ]
    if not equations:
        return prover(statement)
    equations.sort(key=lambda pair: -len([*subterms(pair[0])]))
    return checked("rewriting", statement, {"equations": equations}, (), prover)


def _combined(subject: Term, found: Combination, bounds: list[Step]) -> Step:
    family, twin = found.family, replace(found.family, body=found.body)
    dimensions = [integer_of(bound.claim.children[1]) for bound in bounds]
    citation = Citation(
        "tree_covers",
        H=twin,
        m=len(found.parts),
        j=len(found.facts),
        P=function((*family.parameter_names, *family.point_names), [*found.parts]),
        Q=function(family.parameter_names, found.facts),
        d=dimensions,
        n=combined_dimension(dimensions, len(found.facts)) + 1,
    )
    known = citation.step(*bounds, prover=_by_agreement)
    return Embedding(subject, twin, prover=partial(_part_by_part, found, _prover(subject))).upper_bound(known)


def equation_bound(subject: Term) -> Step:
    """`ldim <= d`, if the formula is a combination of equations as it stands."""
    found = Combination(family := plain_family(subject))
    if [*found.parts] == [found.body]:
        bounds = [step := _cited(subject, family, found.parts[found.body], "ldim")]
    else:
        bounds = [_cited(replace(family, body=part), family, z, "ldim") for part, z in found.parts.items()]
        step = _combined(subject, found, bounds)
    ranks = [integer_of(bound.claim.children[1]) for bound in bounds]
    if not found.parts:
        return step.explained(f"the parameters matter only through {len(found.facts)} yes-or-no facts")
    if len(found.parts) + len(found.facts) > 1:
        sizes = ", ".join(map(str, ranks))
        return step.explained(f"a Boolean combination of zero sets, of dimensions at most {sizes}, is stable")
    return _explained(step, *found.parts.values())


def _explained(step: Step, zeros: ZeroSet) -> Step:
    count, field = len(zeros.coefficients), f" over GF({zeros.modulus})" if zeros.modulus else ""
    never = ", which never all vanish" if integer_of(step.claim.children[1]) < count else ""
    label = "negative" if zeros.is_complement else "positive"
    return step.explained(
        f"the formula is a linear equation{field} in the {count} coefficients "
        f"({in_words(zeros.coefficients)}){never}, and each {label} label in a tree lowers their dimension"
    )


def congruence_bound(subject: Term) -> Step:
    """`ldim <= d`, for one equation in a finite field."""
    zeros = modular_zero_set(family := plain_family(subject))
    return _explained(_cited(subject, family, zeros, "ldim"), zeros)


def no_ladder_in_span(subject: Term, length: Term) -> Step:
    """`not ladder`, for zero sets or their complements."""
    zeros = zero_set(family := plain_family(subject), family.body)
    if zeros is None or integer_of(length) <= len(zeros.coefficients):
        raise Undecided("the class is no zero set in so small a space")
    step = _cited(subject, family, zeros, "ladder")
    if (shortest := step.claim.children[0].children[1]) != length:
        step = cite("short_ladders", CLOSED, step, H=subject, j=shortest, k=length)
    count = len(zeros.coefficients)
    return step.explained(f"each rung is a new linear equation in the coefficients, and {count} are too few")
