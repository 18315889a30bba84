"""Shattered sets with no witness for each labeling: the hypotheses of `submersion`, computed in bulk."""

from collections.abc import Iterator

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.numbers import sign
from workbench.checker.arithmetic.polynomials import Ring, atoms
from workbench.checker.errors import require
from workbench.checker.evaluate import Values, value
from workbench.checker.registry import Cited, Need, procedure
from workbench.checker.sequents import Indexed
from workbench.checker.statements import all_of
from workbench.checker.terms import FALSE, REALS, TRUE, Term, Var, is_op

from .conditions import given_signs, sides_read, sign_conditions
from .patterns import Form, formula, pattern_of, values_in, well_posed
from .signs import at_point


def _nearby(conditions: Term, values: Values) -> Term:
    """What is left of the conditions where each term that does not vanish keeps its sign."""
    signs = {term: sign(value(term, values)) for term in sides_read(conditions)}
    return given_signs(conditions, {term: side for term, side in signs.items() if side})


def has_room(family: Indexed, concept: Values) -> bool:
    """Whether each term is continuous in the real parameters, and these are free to move a little."""
    constraint, names = sign_conditions(all_of(family.concept.conditions)), family.concept.names
    parts = (
        atom
        for t in (*sides_read(constraint), *sides_read(sign_conditions(family.body)))
        for atom in atoms(t)
    )
    is_rational = all(isinstance(atom, Var) or atom.free.isdisjoint(names) for atom in parts)
    are_free = all(
        is_op(over, "R", "Z", "N", "range", "set") and not over.free for _, over in family.concept.variables
    )
    return is_rational and are_free and _nearby(constraint, concept) == TRUE


def gradient(family: Indexed, point: Values, concept: Values) -> list[fmpq] | None:
    """In the real parameters, that of a term which vanishes and whose sign decides the point's label."""
    body = _nearby(sign_conditions(family.body), {**point, **concept})
    for term in sides_read(body):
        if {given_signs(body, {term: side}) for side in (1, -1)} == {TRUE, FALSE}:
            ring = Ring(there := at_point(term, point))
            at, polynomial = [value(atom, concept) for atom in ring.atoms], ring.polynomial(there)
            if all(type(number) is fmpq for number in at):
                slopes = {atom: polynomial.derivative(i)(*at) for i, atom in enumerate(ring.atoms)}
                return [slopes.get(Var(n), fmpq(0)) for n, over in family.concept.variables if over == REALS]
    return None


@procedure
def independent_gradients(claim: Term, concept: list[Term], form: Form | None = None) -> Iterator[Need]:
    """`shatters(H, points)`: they lie on one concept's boundary, which moves across each independently."""
    pattern = pattern_of(claim)
    require(pattern.shape == "set" and pattern.given, "this is about listed points")
    family = formula(pattern.subject, form)
    require(has_room(family, values := values_in(family.concept, concept)), "the parameters have no room")
    gradients = [gradient(family, values_in(family.point, point), values) for point in pattern.given or ()]
    require(
        all(gradients) and fmpq_mat([*filter(None, gradients)]).rank() == pattern.size,
        "they are not independent",
    )
    yield from well_posed(claim, pattern, form)
    yield Cited("submersion")
