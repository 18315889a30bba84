"""The formula of a class as a solver takes it, over any field."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from workbench.checker.arithmetic.balls import has_nonreal_root
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import COMPLEX, Declaration, Family, Term, Var, substitute, subterms

from ..algebra.procedures.complex_field import written_out
from .families import family_of
from .membership import evaluable


def is_over_c(family: Family) -> bool:
    return COMPLEX in subterms(family) or has_nonreal_root(family)


@functools.lru_cache(maxsize=256)
def plain_family(subject: Term) -> Family:
    """The formula of a class, written out, and with no quantifier that can be eliminated."""
    family = family_of(subject)
    family = replace(family, body=written_out(family.body))
    return family if is_over_c(family) else evaluable(family)


def never(declared: Sequence[Declaration], formulas: Sequence[Term]) -> Term:
    """That no values meet all the formulas, in which they are renamed v0, v1, ..."""
    names: dict[str, Term] = {name: Var(f"v{position}") for position, (name, _) in enumerate(declared)}
    variables = [(str(names[name]), substitute(domain, names)) for name, domain in declared]
    return forall(variables, (), negation(substitute(all_of(formulas), names)))
