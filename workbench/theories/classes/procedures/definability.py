"""Bounds that follow from the syntax of a formula: from its size as polynomials, or from its functions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import classes_defined
from workbench.checker.errors import require
from workbench.checker.operators import COMPARISONS, CONNECTIVES, QUANTIFIERS
from workbench.checker.registry import Need, procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import forall
from workbench.checker.terms import OO, REALS, App, Binder, Call, E, Num, Term, Var, app, is_op

from .patterns import growth_bound, over_reals

_MAX_QUANTIFIERS = 8
_TAME = (
    *(*CONNECTIVES, *COMPARISONS, "if", "set"),
    *("+", "*", "/", "neg", "abs", "min", "max", "clip", "sign", "sqrt", "exp", "log", "log2"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "asin", "acos", "atan", "erf", "erfc"),
)


@dataclass
class Polynomials:
    """At a fixed point, the signs of `count` polynomials of at most this degree decide a formula.

    Their variables are the `unknowns`, each a function of the parameters alone, and those of the quantifiers.
    """

    point: frozenset[str]
    count: int = 0
    degree: int = 1
    quantifiers: int = 0
    unknowns: set[Term] = field(default_factory=set)
    _seen: set[tuple[tuple[Term, ...], tuple[Binder, ...]]] = field(default_factory=set)

    def read(self, test: Term, scopes: tuple[Binder, ...] = ()) -> "Polynomials":
        if isinstance(test, Binder) and test.kind in QUANTIFIERS:
            require(all(over == REALS for _, over in test.variables), "a quantifier is not over the reals")
            self.quantifiers += len(test.variables)
            for part in (*test.conditions, test.body):
                self.read(part, (*scopes, test))
        elif not is_op(test, *COMPARISONS):
            require(is_op(test, *CONNECTIVES, "if", "true", "false"), "the formula is not semialgebraic")
            for part in test.children:
                self.read(part, scopes)
        elif (test.children, scopes) not in self._seen:
            self._seen.add((test.children, scopes))
            pieces = self._pieces(app("+", *test.children), scopes)[0]
            self.count += pieces
        return self

    def _pieces(self, term: Term, scopes: tuple[Binder, ...]) -> tuple[int, int]:
        """The term is one of so many polynomials of at most this degree. It counts the tests that choose."""
        bound = {name for scope in scopes for name in scope.names}
        if term.free <= self.point - bound:
            return 1, 0
        exponent = whole(term.children[1]) or 0 if is_op(term, "^") else 0
        if not (is_op(term, "+", "*", "neg") or exponent > 0) and term.free.isdisjoint(self.point | bound):
            self.unknowns.add(term)
            return 1, 1
        if not isinstance(term, App):
            require(isinstance(term, Var), "the formula is not piecewise polynomial")
            return 1, 1
        if is_choice := term.op == "if":
            self.read(term.args[0], scopes)
        counts, degrees = zip(*(self._pieces(arg, scopes) for arg in term.args[is_choice:]), strict=True)
        degree = sum(degrees) if term.op == "*" else max(degrees) * max(1, exponent)
        self.degree = max(self.degree, degree)
        if term.op in ("+", "*", "neg") or exponent > 0 or (term.op == "/" and degrees[1] == 0):
            return math.prod(counts), degree
        if term.op in ("abs", "sign"):
            self.count += counts[0]
            return 2 * counts[0] if term.op == "abs" else 3, degree
        require(term.op in ("min", "max", "clip", "if"), "the formula is not piecewise polynomial")
        self.count += 0 if is_choice else math.comb(sum(counts), 2)
        return sum(counts), degree

    def labelings(self, size: int) -> int:
        """A bound on the number of labelings of so many points.

        Collins (1975, recalled): m polynomials of degree d give way to m^2*(d + 1)^3 of degree 2*d^2, in one
        variable fewer, whose signs fix the order of their roots over a connected set. Warren (1968), in the
        form of Basu, Pollack and Roy (2005, recalled): the sign conditions have at most so many components.
        """
        require(self.quantifiers <= _MAX_QUANTIFIERS, "there are too many quantifiers")
        count, degree, unknowns = self.count, self.degree, len(self.unknowns)
        for _ in range(self.quantifiers):
            count, degree = count**2 * (degree + 1) ** 3, 2 * degree**2
        scale = degree * (2 * degree - 1) ** (unknowns - 1) if unknowns else 1
        return scale * sum(math.comb(size * count, j) << 2 * j for j in range(unknowns + 1))


@procedure
def warren(claim: Term, form: Term) -> Iterator[Need]:
    """`growth(H, n) <= c`: the formula is equivalent to a form whose polynomials have few sign patterns."""
    subject, size, bound = growth_bound(claim)
    point, concept, body = over_reals(subject)
    require(Polynomials(frozenset(point.names)).read(form).labelings(size) <= bound, "the count is larger")
    yield forall(*(point + concept), app("iff", body, form))


def _is_tame(term: Term, point: frozenset[str], parameters: frozenset[str]) -> bool:
    """A function of the point alone, or of the parameters alone, may be anything: it is one more variable."""
    if term.free <= point or term.free <= parameters or not term.children:
        return True
    match term:
        case Binder(kind) if kind in QUANTIFIERS:
            fits = all(
                over == REALS or is_op(over, "set") or (is_op(over, "range") and not over.free)
                for _, over in term.variables
            )
            point, parameters = point.difference(term.names), parameters.difference(term.names)
        case App("^", (base, exponent)):
            fits = not exponent.free or base == E or (isinstance(base, Num) and base.value > 0)
        case _:
            fits = is_op(term, *_TAME)
    return fits and all(_is_tame(child, point, parameters) for child in term.children)


@procedure
def o_minimality(claim: Term) -> Iterator[Need]:
    """`vc(H) < oo`: the point meets the parameters in no periodic function and under no integer quantifier.

    The real field with exp, atan and erf is o-minimal (Wilkie 1996; Speissegger 1999), so each family that it
    defines has finite dimension (Laskowski 1992). All three are recalled.
    """
    query, end = sides(claim, "<")
    require(isinstance(query, Call) and query.name == "vc" and end == OO, "this is about a finite dimension")
    point, concept, body = over_reals(query.children[0])
    require(_is_tame(body, frozenset(point.names), frozenset(concept.names)), "it may define the integers")
    yield classes_defined(claim)
