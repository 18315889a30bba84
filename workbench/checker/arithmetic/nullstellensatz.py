"""A formula over C as conditions on which polynomials vanish, and its refutation by cofactors.

The conditions can be met whenever the formula can. An undefined equation gets an arbitrary truth value,
which changes no formula that `definedness.truly` guards.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from ..errors import TooLarge, Undecided, require
from ..evaluate import holds, unrolled
from ..operators import QUANTIFIERS
from ..statements import all_of, any_of, implication, memberships, negation
from ..terms import COMPLEX, OO, App, Binder, Declaration, Num, Term, Var, app, is_op, substitute, subterms
from .pieces import replaced
from .polynomials import Polynomial, Ring

_MAX_CASES = 5000


class Literal(NamedTuple):
    position: int  # in `System.polynomials`
    vanishes: bool


class Junction(NamedTuple):
    every: bool  # all of the parts hold, or else one
    parts: tuple["Condition", ...]


Condition = bool | Literal | Junction
Signs = Mapping[int, bool]  # whether each polynomial vanishes
# A split names a polynomial, and is followed by the cases in which it vanishes and does not. A leaf lists
# multiples of vanishing polynomials, each with its cofactor, and the other polynomials whose
# product is the sum of those.
Refutation = list[tuple[int | None, list[tuple[int, Term]], list[int]]]


def junction(every: bool, parts: Iterable[Condition]) -> Condition:
    kept: dict[Condition, None] = {}
    for part in parts:
        if part is (not every):
            return part
        if part is not every:
            kept |= dict.fromkeys(
                part.parts if isinstance(part, Junction) and part.every == every else [part]
            )
    return Junction(every, tuple(kept)) if len(kept) > 1 else next(iter(kept), every)


def opposite(condition: Condition) -> Condition:
    match condition:
        case Literal(position, vanishes):
            return Literal(position, not vanishes)
        case Junction(every, parts):
            return Junction(not every, tuple(map(opposite, parts)))
    return not condition


def given(condition: Condition, signs: Signs) -> Condition:
    match condition:
        case Literal(position, vanishes) if position in signs:
            return signs[position] == vanishes
        case Junction(every, parts):
            return junction(every, (given(part, signs) for part in parts))
    return condition


def literals(condition: Condition) -> Iterator[Literal]:
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from literals(part)
    elif isinstance(condition, Literal):
        yield condition


def _spelled_out(formula: Term) -> Term:
    """Membership as equations, finite quantifiers as connectives, and each `if` outside its equation."""
    match formula:
        case App("in", (element, App("set", members))):
            return any_of(_spelled_out(app("==", element, member)) for member in members)
        case App("in", (element, App("C"))) if OO not in subterms(element):
            return app("true")
        case App("==" | "!=") if choice := next(_choices(formula), None):
            condition, *branches = choice.children
            return _spelled_out(app("if", condition, *(replaced(formula, choice, b) for b in branches)))
        case Binder("forall" | "exists") if all(
            is_op(d, "range", "set") and not d.free for _, d in formula.variables
        ):
            return _spelled_out(unrolled(formula))
        case App("and" | "or" | "not" | "implies" | "iff" | "if") | Binder("forall" | "exists"):
            return formula.map(_spelled_out)
    return formula


def _choices(term: Term) -> Iterator[Term]:
    for part in term.args if isinstance(term, App) else ():
        yield from [part] if is_op(part, "if") else _choices(part)


def _relation(atom: Term) -> Term | None:
    """A polynomial in an algebraic constant that is 0."""
    match atom:
        case App("root", (Binder() as function, _)):
            return substitute(function.body, {function.names[0]: atom})
        case App("sqrt", (Num() as square,)) if square.value >= 0:
            return atom**2 - square
    return None


class System:
    """`condition` speaks of `polynomials`, which are irreducible. `known` holds of the constants."""

    def __init__(self, variables: Sequence[Declaration], formula: Term) -> None:
        formula = _spelled_out(all_of([*memberships(variables), formula]))
        require(not any(is_op(node, "GF") for node in subterms(formula)), "this field is not C")
        self.ring = Ring(*(side for n in subterms(formula) if is_op(n, "==", "!=") for side in n.children))
        self.polynomials: list[Polynomial] = []
        self._positions: dict[str, int] = {}
        self.known: dict[int, bool] = {}
        constants = {atom: zero for atom in self.ring.atoms if (zero := _relation(atom)) is not None}
        for term in (*constants.values(), *(a - b for a, b in itertools.combinations(constants, 2))):
            self._zero(self.ring.polynomial(term))
        self.condition = self._formula(formula, True, exact=False)

    def _zero(self, polynomial: Polynomial) -> Condition:
        if polynomial.is_constant():
            return bool(polynomial.is_zero())
        return junction(
            False, [self._factor(f) for f in sorted((f for f, _ in polynomial.factor()[1]), key=str)]
        )

    def _factor(self, factor: Polynomial) -> Condition:
        factor = factor / factor.leading_coefficient()
        position = self._positions.setdefault(str(factor), len(self.polynomials))
        if position == len(self.polynomials):
            self.polynomials.append(factor)
            if not any(atom.free for atom, n in zip(self.ring.atoms, factor.degrees(), strict=True) if n):
                self.known[position] = holds(app("==", self.ring.term(factor), 0))
        return given(Literal(position, True), self.known)

    def _formula(self, term: Term, affirmed: bool, exact: bool) -> Condition:
        """Unless it must be `exact`, a part that is no equation is taken to hold."""
        match term:
            case App("not", (inner,)):
                return self._formula(inner, not affirmed, exact)
            case App("and" | "or" as op, args):
                return junction((op == "and") == affirmed, (self._formula(a, affirmed, exact) for a in args))
            case App("implies", (condition, conclusion)):
                return self._formula(App("or", (negation(condition), conclusion)), affirmed, exact)
            case App("iff", (left, right)):
                return self._formula(app("if", left, right, negation(right)), affirmed, exact)
            case App("if", (condition, chosen, other)):
                cases = (app("and", condition, chosen), app("and", negation(condition), other))
                return self._formula(app("or", *cases), affirmed, exact)
            case App("==" | "!=" as op, (left, right)):
                zero = self._zero(self.ring.fraction(left - right)[0])
                return zero if (op == "==") == affirmed else opposite(zero)
            case Binder(kind) if kind in QUANTIFIERS and all(d == COMPLEX for _, d in term.variables):
                guard, universal = all_of(term.conditions), kind == "forall"
                body = implication(guard, term.body) if universal else all_of([guard, term.body])
                found = self._formula(body, not universal, exact=True)
                for name in reversed(term.names):
                    found = self._eliminated(name, found)
                return opposite(found) if universal == affirmed else found
            case App() if not term.free:
                return holds(term) == affirmed
        if exact:
            raise Undecided(f"{str(term)[:80]} is no equation")
        return True

    def _eliminated(self, name: str, condition: Condition) -> Condition:
        """The condition for some complex value of the variable."""
        if any(name in atom.free and atom != Var(name) for atom in self.ring.atoms):
            raise Undecided(f"the formula is no polynomial in {name}")
        if Var(name) not in self.ring.atoms:
            return condition
        index, cases = self.ring.atoms.index(Var(name)), list[Condition]()
        pending: list[tuple[Condition, dict[int, bool]]] = [(condition, {})]
        while pending:
            rest, signs = pending.pop()
            if len(cases) > _MAX_CASES:
                raise TooLarge("a quantifier has too many cases")
            inside = (at for at, _ in literals(rest) if self.polynomials[at].degrees()[index])
            if (split := next(inside, None)) is not None:
                pending += [(given(rest, {split: zero}), signs | {split: zero}) for zero in (True, False)]
            elif rest is not False:
                zeros, others = ([self.polynomials[i] for i in signs if signs[i] == z] for z in (True, False))
                cases.append(junction(True, [rest, self._solvable(index, zeros, others)]))
        return junction(False, cases)

    def _solvable(self, index: int, zeros: list[Polynomial], others: list[Polynomial]) -> Condition:
        """Some value of one variable is a root of all the first polynomials and of none of the others."""
        if not zeros:
            return junction(True, (self._not_null(index, other) for other in others))
        first, *rest = sorted(zeros, key=lambda polynomial: polynomial.degrees()[index])
        if (degree := int(first.degrees()[index])) <= 0:
            zero = self._zero(first)
            return zero and junction(True, [zero, self._solvable(index, rest, others)])
        lead, variable = coefficients(first, index)[degree], self.ring.context.gen(index)
        if rest:
            full = self._solvable(index, [first, _remainder(rest[0], first, index), *rest[1:]], others)
        else:
            # Each root of a polynomial of degree d is a root of q exactly when it divides q^d.
            power = self.ring.context.constant(1)
            for other in others * degree:
                power = _remainder(power * other, first, index)
            full = self._not_null(index, power)
        flat = self._zero(lead)
        lower = flat and self._solvable(index, [first - lead * variable**degree, *rest], others)
        return junction(False, [junction(True, [opposite(flat), full]), junction(True, [flat, lower])])

    def _not_null(self, index: int, polynomial: Polynomial) -> Condition:
        return opposite(junction(True, map(self._zero, coefficients(polynomial, index).values())))

    def check(self, refutation: Refutation) -> None:
        pending: list[tuple[Condition, dict[int, bool]]] = [(self.condition, self.known)]
        for split, multiples, factors in refutation:
            require(pending, "the refutation has a node too many")
            rest, signs = pending.pop()
            if split is not None:
                require(0 <= split < len(self.polynomials), "there is no such polynomial")
                pending += [(given(rest, {split: zero}), signs | {split: zero}) for zero in (False, True)]
            elif rest is not False:
                require(all(signs.get(at) is True for at, _ in multiples), "a polynomial need not vanish")
                require(all(signs.get(at) is False for at in factors), "a polynomial may vanish")
                total = sum(
                    self.ring.polynomial(cofactor) * self.polynomials[at] for at, cofactor in multiples
                )
                require(total == math.prod(self.polynomials[at] for at in factors), "the identity fails")
        require(not pending, "a case is left out")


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
