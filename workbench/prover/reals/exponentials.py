"""Inequalities between rational functions of exponentials, by the signs of their coefficients."""

import collections
import contextlib
from collections.abc import Iterator

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, monomial
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent, gap
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Binder, Num, Term, Var, app, is_op, substitute, subterms

from ..instances import Instantiation, Prover, with_identities
from .linear_forms import form_of, is_affine, term_of_form

_MOST_ORDERS = 2


def _orders(statement: Binder) -> Iterator[tuple[str, Term]]:
    """Each variable that a condition puts above a term in the others."""
    for condition in conjuncts(*statement.conditions):
        if is_op(condition, ">=", "<="):
            high, low = condition.children[:: 1 if is_op(condition, ">=") else -1]
            if isinstance(high, Var) and high.name in statement.body.free - low.free:
                yield high.name, low
            elif low == ZERO and is_affine(form := form_of(high)):
                rising = (atom for atom in form if atom.free & statement.body.free and form[atom] == ONE)
                yield from (
                    (str(x), term_of_form({y: -c for y, c in form.items() if y != x})) for x in rising
                )


def _products(ring: Ring, polynomial: Polynomial, factors: dict[Term, Term]) -> list[list[Term]]:
    """Each monomial as its coefficient and its factors. Atoms such as log(2) count as parts of the first."""
    sizes = collections.defaultdict[tuple[Term, ...], list[Term]](list)
    for size, powers in ring.monomials(polynomial):
        varying = tuple(factors[atom] for atom, n in powers.items() if atom.free for _ in range(n))
        sizes[varying].append(monomial(size, {atom: n for atom, n in powers.items() if not atom.free}))
    return [[app("+", *parts), *varying] for varying, parts in sizes.items()]


def _by_signs(statement: Binder, order: tuple[str, Term] | None, prover: Prover) -> Step:
    """Given an order x >= y, exp(x - y) is written as 1 plus a number that is not negative."""
    name, start = order or ("#", ZERO)
    difference = normal(substitute(gap(statement.body)[0], {name: start + Var(name)}))
    ring, factors, shifted = Ring(difference), dict[Term, Term](), set[Term]()
    for atom in (atom for atom in ring.atoms if atom.free):
        require(is_op(atom, "exp") or isinstance(atom, Var), "a factor may be negative")
        factors[atom] = substitute(atom, {name: Var(name) - start})
        exponent = form_of(atom.children[0]) if atom.children else {}
        if list(exponent) == [Var(name)] and holds(app(">", exponent[Var(name)], 0)):
            factors[atom] -= 1
            shifted.add(atom)
    generators = [generator + int(atom in shifted) for atom, generator in ring.generators.items()]
    top, bottom = (
        _products(ring, part.compose(*generators) if shifted else part, factors)
        for part in ring.fraction(difference)
    )
    if holds(app("<", bottom[0][0], 0)):
        top, bottom = ([[-size, *rest] for size, *rest in rows] for rows in (top, bottom))
    sizes = {row[0] for row in (*top, *bottom)}
    require(all(c.value > 0 if isinstance(c, Num) else holds(app(">=", c, 0)) for c in sizes), "signs differ")
    vanishing = {factors[atom] for atom in shifted}
    first, *others = sorted(bottom, key=lambda row: not vanishing.isdisjoint(row))
    a, b = statement.body.children[:: 1 if is_op(statement.body, ">=") else -1]
    cited = Instantiation(
        "positive_coefficients", Sequent.of(statement), a=a, b=b, first=first, others=others, rows=top
    )
    return cited.shown_by(with_identities(prover), claim=statement)


def by_coefficients(statement: Binder, prover: Prover) -> Step:
    require(is_op(statement.body, "<=", ">="), "this is no weak inequality")
    powers = (node for node in subterms(statement.body) if is_op(node, "exp", "^"))
    require(any(node.children[-1].free for node in powers), "there is no exponential")
    for order in (*list(_orders(statement))[:_MOST_ORDERS], None):
        with contextlib.suppress(Rejected):
            return _by_signs(statement, order, prover).explained(
                "the gap is a quotient of two polynomials in exponentials, with positive coefficients"
            )
    raise Undecided("the coefficients differ in sign")
