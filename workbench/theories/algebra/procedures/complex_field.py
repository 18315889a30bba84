"""A statement over C as conditions on which polynomials vanish, and two ways to refute those.

An undefined equation gets an arbitrary truth value, which changes no formula that `truly` guards.
"""

import itertools
import math
from collections.abc import Iterator

from flint import fmpq

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, to_term
from workbench.checker.arithmetic.signs import misplaced_nonreal
from workbench.checker.definedness import defined, truly
from workbench.checker.errors import TooLarge, Undecided, require
from workbench.checker.evaluate import has_given_domains, holds, literal, unrolled, value
from workbench.checker.operators import QUANTIFIERS
from workbench.checker.registry import Need, procedure, require_plain, tolerating, unsatisfiable
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, any_of, forall, form, memberships, negation, universal_parts
from workbench.checker.terms import (
    COMPLEX,
    FALSE,
    ONE,
    OO,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Num,
    Term,
    Var,
    app,
    applied,
    is_op,
    subterms,
)

from ...classes.procedures.conditions import both, either, given_signs, junction, opposite, sides_read
from ...classes.procedures.signs import linear_form

_MAX_CASES = 5000

Signs = dict[Term, int]  # 0 for a polynomial that vanishes, and 1 for one that does not
# A split names a polynomial, and is followed by the cases in which it vanishes and does not. A leaf lists
# vanishing polynomials, each with its cofactor, and the other polynomials whose product is the sum of those.
Refutation = list[tuple[Term | None, list[tuple[Term, Term]], list[Term]]]


def written_out(term: Term) -> Term:
    """The term with each sum over a given range, and each given exponent, worked out."""
    match term:
        case Binder("sum") if not any(part.free for part in term.children[:-1]):
            return written_out(unrolled(term))
        case App("^", (base, exponent)) if base.free and not exponent.free:
            return written_out(base) ** literal(value(exponent))
    return term.map(written_out)


def _spelled_out(formula: Term) -> Term:
    """Membership as equations, finite quantifiers as connectives, and each `if` outside its equation."""
    match formula:
        case App("in", (element, App("set", members))):
            return any_of(_spelled_out(app("==", element, member)) for member in members)
        case App("in", (element, App("C"))) if OO not in subterms(element):
            return TRUE
        case App("==" | "!=") if choice := next(_choices(formula), None):
            condition, *branches = choice.children
            return _spelled_out(app("if", condition, *(replaced(formula, choice, b) for b in branches)))
        case Binder("forall" | "exists") if has_given_domains(formula):
            return _spelled_out(unrolled(formula))
        case App("implies", (condition, conclusion)):
            return _spelled_out(app("or", negation(condition), conclusion))
        case App("iff", (left, right)):
            return _spelled_out(app("if", left, right, negation(right)))
        case App("if", (condition, chosen, other)):
            return _spelled_out(form("(c and a) or (not c and b)", c=condition, a=chosen, b=other))
        case App("and" | "or" | "not") | Binder("forall" | "exists"):
            return formula.map(_spelled_out)
    return formula


def _choices(term: Term) -> Iterator[Term]:
    for part in term.args if isinstance(term, App) else ():
        yield from [part] if is_op(part, "if") else _choices(part)


def _relation(atom: Term) -> Term | None:
    """A polynomial in an algebraic constant that is 0."""
    match atom:
        case App("root", (Binder() as function, _)):
            return applied(function, atom)
        case App("sqrt", (Num() as square,)) if square.value >= 0:
            return atom**2 - square
    return None


class Failure:
    """A flat `condition` on irreducible `polynomials`, which can be met if the claim fails."""

    def __init__(self, claim: Term) -> None:
        require_plain(claim)
        variables, conditions, body = universal_parts(written_out(claim))
        require(not has_query(claim), "a query is no polynomial")
        require(all(defined(domain) == TRUE for _, domain in variables), "a domain may be undefined")
        # `defined` takes it that a square under a root or a logarithm is not negative.
        require(not misplaced_nonreal(claim), "a real function has a non-real argument")
        fails = negation(truly(forall((), conditions, body)))
        nodes = list(subterms(formula := _spelled_out(all_of([*memberships(variables), fails]))))
        require(not any(is_op(node, "GF") for node in nodes), "this field is not C")
        self.ring = Ring(*(side for node in nodes if is_op(node, "==", "!=") for side in node.children))
        self.polynomials: dict[Term, Polynomial] = {}
        self.known: Signs = {}  # of the constants
        constants = {atom: zero for atom in self.ring.atoms if (zero := _relation(atom)) is not None}
        for term in (*constants.values(), *(a - b for a, b in itertools.combinations(constants, 2))):
            self._zero(self.ring.polynomial(term))
        self.condition = self._formula(formula, True, exact=False)

    def _zero(self, polynomial: Polynomial) -> Term:
        if polynomial.is_constant():
            return literal(polynomial.is_zero())
        return either(*map(self._factor, sorted((f for f, _ in polynomial.factor()[1]), key=str)))

    def _factor(self, factor: Polynomial) -> Term:
        term = self.ring.term(monic := factor / factor.leading_coefficient())
        self.polynomials[term] = monic
        if not term.free:
            self.known[term] = int(holds(app("!=", term, 0)))
        return given_signs(app("==", term, 0), self.known)

    def _formula(self, term: Term, affirmed: bool, exact: bool) -> Term:
        """Unless it must be `exact`, a part that is no equation is taken to hold."""
        match term:
            case App("not", (inner,)):
                return self._formula(inner, not affirmed, exact)
            case App("and" | "or" as op, args):
                parts = (self._formula(arg, affirmed, exact) for arg in args)
                return junction("and" if (op == "and") == affirmed else "or", parts)
            case App("==" | "!=" as op, (left, right)):
                zero = self._zero(self.ring.fraction(left - right)[0])
                return zero if (op == "==") == affirmed else opposite(zero)
            case Binder(kind) if kind in QUANTIFIERS and all(d == COMPLEX for _, d in term.variables):
                sought = term.body if kind == "exists" else negation(term.body)
                found = self._formula(all_of([*term.conditions, sought]), True, exact=True)
                for name in reversed(term.names):
                    found = self._eliminated(Var(name), found)
                return found if (kind == "exists") == affirmed else opposite(found)
            case App() if not term.free:
                return literal(holds(term) == affirmed)
        if exact:
            raise Undecided(f"{str(term)[:80]} is no equation")
        return TRUE

    def _eliminated(self, variable: Var, condition: Term) -> Term:
        """The condition for some complex value of the variable."""
        if any(variable.name in atom.free and atom != variable for atom in self.ring.atoms):
            raise Undecided(f"the formula is no polynomial in {variable}")
        cases, pending = list[Term](), [(condition, Signs())]
        while pending:
            rest, signs = pending.pop()
            if len(cases) > _MAX_CASES:
                raise TooLarge("a quantifier has too many cases")
            if split := next((term for term in sides_read(rest) if variable.name in term.free), None):
                pending += [(given_signs(rest, {split: sign}), signs | {split: sign}) for sign in (0, 1)]
            elif rest == FALSE or not signs:
                cases.append(rest)
            else:
                zeros, others = ([self.polynomials[t] for t in signs if signs[t] == s] for s in (0, 1))
                cases.append(both(rest, self._solvable(self.ring.atoms.index(variable), zeros, others)))
        return either(*cases)

    def _solvable(self, index: int, zeros: list[Polynomial], others: list[Polynomial]) -> Term:
        """Some value of one variable is a root of all the first polynomials and of none of the others."""
        if not zeros:
            return both(*(self._not_null(index, other) for other in others))
        first, *rest = sorted(zeros, key=lambda polynomial: polynomial.degrees()[index])
        if (degree := int(first.degrees()[index])) <= 0:
            zero = self._zero(first)
            return FALSE if zero == FALSE else both(zero, self._solvable(index, rest, others))
        lead, variable = coefficients(first, index)[degree], self.ring.context.gen(index)
        if rest:
            full = self._solvable(index, [first, _remainder(rest[0], first, index), *rest[1:]], others)
        else:
            # Each root of a polynomial of degree d is a root of q exactly when it divides q^d.
            power = self.ring.context.constant(1)
            for other in others * degree:
                power = _remainder(power * other, first, index)
            full = self._not_null(index, power)
        if (flat := self._zero(lead)) == FALSE:
            return full
        lower = self._solvable(index, [first - lead * variable**degree, *rest], others)
        return either(both(opposite(flat), full), both(flat, lower))

    def _not_null(self, index: int, polynomial: Polynomial) -> Term:
        return opposite(both(*map(self._zero, coefficients(polynomial, index).values())))


def coefficients(polynomial: Polynomial, index: int) -> dict[int, Polynomial]:
    """The nonzero coefficient of each power of one variable."""
    parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for exponents, number in polynomial.terms():
        parts.setdefault(int(exponents[index]), {})[(*exponents[:index], 0, *exponents[index + 1 :])] = number
    return {degree: polynomial.context().from_dict(terms) for degree, terms in parts.items()}


def _remainder(top: Polynomial, bottom: Polynomial, index: int) -> Polynomial:
    """The remainder in one variable, times a power of the divisor's leading coefficient."""
    degree, variable = int(bottom.degrees()[index]), bottom.context().gen(index)
    lead = coefficients(bottom, index)[degree]
    while (high := int(top.degrees()[index])) >= degree:
        top = lead * top - coefficients(top, index)[high] * variable ** (high - degree) * bottom
    return top


@procedure
@tolerating(anything=True)
def nullstellensatz(claim: Term, refutation: Refutation) -> None:
    """In each case in which the claim fails, a combination of zeros is a product of nonzero numbers."""
    polynomial, pending = (failure := Failure(claim)).ring.polynomial, [(failure.condition, failure.known)]
    for split, multiples, factors in refutation:
        require(pending, "the refutation has a node too many")
        rest, signs = pending.pop()
        if split is not None:
            require(split in failure.polynomials, "there is no such polynomial")
            pending += [(given_signs(rest, {split: sign}), signs | {split: sign}) for sign in (1, 0)]
        elif rest != FALSE:
            require(all(signs.get(zero) == 0 for zero, _ in multiples), "a polynomial need not vanish")
            require(all(signs.get(factor) == 1 for factor in factors), "a polynomial may vanish")
            total = sum(polynomial(cofactor) * failure.polynomials[zero] for zero, cofactor in multiples)
            require(total == math.prod(map(polynomial, factors)), "the identity fails")
    require(not pending, "a case is left out")


@procedure
@tolerating(anything=True)
def linear_over_c(claim: Term) -> Iterator[Need]:
    """The claim cannot fail even with a real unknown for each monomial.

    For all but finitely many t, the map Re + t*Im keeps each linear equation and inequation.
    """
    names: dict[Term, Term] = {ONE: ONE}

    def linear(formula: Term) -> Term:
        if not is_op(formula, "==", "!="):
            return formula.map(linear)
        weights = linear_form(formula.children[0]).items()
        parts = (to_term(number) * names.setdefault(each, Var(f"m{len(names)}")) for each, number in weights)
        return formula.rebuilt((app("+", *parts), ZERO))

    formula = linear(Failure(claim).condition)
    yield unsatisfiable([(name, REALS) for name in sorted(formula.free)], [formula])
