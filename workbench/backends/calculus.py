"""SymPy's antiderivatives, sums, partial fractions and zeros. They are only proposals."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator

import sympy
from sympy.integrals.rationaltools import ratint

from .. import clock
from ..checker.errors import Rejected, Undecided
from ..checker.terms import Declaration, Term, is_op
from .symbolic import Expression, from_sympy, heeding_the_clock, to_sympy

Holds = Callable[[Term], bool]


@contextlib.contextmanager
def _proposing(seconds: float = 2.0) -> Iterator[None]:
    """SymPy fails in many ways, and may never return."""
    try:
        with clock.attempt(seconds), heeding_the_clock():
            yield
            return
    except (  # not any error, since `holds` raises its own to ask for cases
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        NotImplementedError,
        RecursionError,
        TypeError,
        ValueError,
        sympy.polys.polyerrors.BasePolynomialError,
    ) as error:
        raise Undecided(f"SymPy gave up: {error}") from None
    raise Undecided("SymPy takes too long")


def _symbols(term: Term, positive: frozenset[str]) -> dict[str, Expression]:
    return {name: sympy.Symbol(name, real=True, positive=name in positive or None) for name in term.free}


def _of_exponential(factor: Expression, exponent: Expression, x: Expression, holds: Holds) -> Expression:
    """Of a polynomial times the exponential of a quadratic, by parts."""
    rest, slope = sympy.Poly(factor, x), sympy.Poly(exponent, x).diff()
    if slope.degree() > 1:
        raise Undecided("the exponent is no quadratic")
    while not slope.is_zero and holds(from_sympy(sympy.Eq(slope.LC(), 0))):
        slope -= slope.LC() * x ** slope.degree()
    if slope.is_zero:
        return rest.integrate().as_expr() * sympy.exp(exponent.subs(x, 0))
    found = sympy.S.Zero
    while rest.degree() >= slope.degree():
        part = sympy.cancel(rest.LC() / slope.LC()) * x ** (rest.degree() - slope.degree())
        found, rest = (
            found + part,
            sympy.Poly(sympy.cancel(rest.as_expr() - part.diff(x) - part * slope.as_expr()), x),
        )
    if rest.is_zero:
        return found * sympy.exp(exponent)
    if not holds(from_sympy(sympy.Lt(slope.LC(), 0))):
        raise Undecided("the exponential of a rising quadratic has no antiderivative in the language")
    centre, scale = sympy.cancel(-slope.TC() / slope.LC()), sympy.sqrt(sympy.factor(-slope.LC() / 2))
    weight = (
        rest.as_expr()
        * sympy.exp(sympy.factor(exponent.subs(x, centre)))
        * sympy.sqrt(sympy.pi)
        / (2 * scale)
    )
    return found * sympy.exp(exponent) + weight * sympy.erf(scale * (x - centre))


def _of_exponentials(integrand: Expression, x: Expression, holds: Holds) -> Expression:
    grouped: dict[Expression, Expression] = {}
    expanded = sympy.expand(integrand.rewrite([sympy.sinh, sympy.cosh], sympy.exp), power_exp=False)
    for addend in sympy.Add.make_args(expanded):
        factor, exponent = sympy.S.One, sympy.S.Zero
        for part in sympy.Mul.make_args(sympy.factor_terms(addend)):
            base, power = part.as_base_exp()
            if power.has(x) and not base.has(x):
                exponent += power * sympy.log(base)
            else:
                factor *= part
        if not (factor.is_polynomial(x) and exponent.is_polynomial(x)):
            raise Undecided("this is no polynomial times an exponential")
        grouped[sympy.expand(exponent)] = grouped.get(sympy.expand(exponent), 0) + factor
    return sympy.Add(*(_of_exponential(factor, exponent, x, holds) for exponent, factor in grouped.items()))


def _of_powers(integrand: Expression, x: Expression, holds: Holds) -> Expression:
    """Of a sum of powers of linear terms."""
    found = []
    for addend in sympy.Add.make_args(sympy.expand_mul(integrand, deep=False)):
        weight, rest = sympy.powsimp(addend).as_independent(x)
        base, power = rest.as_base_exp() if rest.has(x) else (x, sympy.S.Zero)
        if power.has(x) or (slope := base.diff(x)).has(x) or holds(from_sympy(sympy.Eq(slope, 0))):
            raise Undecided("this is no power of a linear term")
        is_reciprocal = holds(from_sympy(sympy.Eq(power, -1)))
        found.append(
            weight / slope * (sympy.log(base) if is_reciprocal else base ** (power + 1) / (power + 1))
        )
    return sympy.Add(*found)


def _by_logarithm(integrand: Expression, x: Expression, holds: Holds) -> Expression:
    """With a logarithm of x, or the square root of one, as the new variable."""
    (logarithm,) = (each for each in integrand.atoms(sympy.log) if each.has(x))
    scale, power = logarithm.args[0].as_coeff_exponent(x)
    if scale.has(x):
        raise Undecided("the logarithm is of no power")
    radicands = [p.base for p in integrand.atoms(sympy.Pow) if p.base.has(logarithm) and not p.exp.is_Integer]
    u = sympy.Dummy(positive=True)
    inner = radicands[0] if radicands else logarithm
    value = ((u**2 if radicands else u) - inner.subs(logarithm, 0)) / inner.coeff(logarithm)
    point = sympy.exp(value / power) / scale ** (1 / power)
    changed = sympy.powdenest(integrand.subs(logarithm, value).subs(x, point), force=True) * point.diff(u)
    found = _of_exponentials(sympy.powsimp(changed), u, holds)
    return found.subs(u, sympy.sqrt(inner) if radicands else inner)


def _by_tangent(integrand: Expression, x: Expression, _: Holds) -> Expression:
    """Of a quotient of polynomials in sin(x) and cos(x), with tan(x) or tan(x/2) as the new variable."""
    u, expanded = sympy.Dummy(real=True), sympy.expand_trig(integrand)
    if sympy.denom(sympy.together(expanded)).has(sympy.sin(x), sympy.cos(x)):
        root = sympy.sqrt(1 + u**2)
        for turn, sine, cosine in ((1, u / root, 1 / root), (2, 2 * u / (1 + u**2), (1 - u**2) / (1 + u**2))):
            changed = expanded.subs({sympy.sin(x): sine, sympy.cos(x): cosine}) * turn / (1 + u**2)
            if not changed.has(x) and changed.is_rational_function(u):
                return ratint(sympy.cancel(changed), u, real=True).subs(u, sympy.tan(x / turn))
    raise Undecided("this is no quotient of waves")


def _chosen(expression: Expression, x: Expression, holds: Holds) -> Expression:
    def branch(*cases: Expression) -> Expression:
        return next(case.expr for case in cases if not case.cond.has(x) and holds(from_sympy(case.cond)))

    # Such floors only make an antiderivative continuous, and the interval is cut where it jumps.
    return expression.replace(sympy.Piecewise, branch).replace(sympy.floor, lambda _: sympy.S.Zero)


def antiderivatives(
    term: Term, name: str, positive: frozenset[str], holds: Holds, easy: bool
) -> Iterator[Term]:
    """The `easy` ones, or else SymPy's own. `holds` says whether a condition on the parameters does."""
    symbols = _symbols(term, positive)
    x, integrand = symbols.get(name, sympy.Symbol(name)), to_sympy(term, symbols)
    ways = (
        [
            functools.partial(way, integrand, x, holds)
            for way in (_of_exponentials, _of_powers, _by_logarithm, _by_tangent)
        ]
        if easy
        else [
            functools.partial(sympy.integrate, integrand, x, meijerg=False, manual=manual)
            for manual in (False, True)
        ]
    )
    for way in ways:
        with contextlib.suppress(Rejected, StopIteration):
            with _proposing():
                found = _chosen(way(), x, holds)
            yield from_sympy(found)


def simple_addends(term: Term, name: str) -> list[Term]:
    """Partial fractions, and the logarithms of irreducible factors."""
    x = sympy.Symbol(name, positive=True)
    with _proposing():
        whole = to_sympy(term, {name: x}).replace(
            sympy.log, lambda u: sympy.expand_log(sympy.log(sympy.factor(u)), force=True)
        )
        whole = (
            sympy.apart(whole, x) if whole.is_rational_function(x) else sympy.expand_mul(whole, deep=False)
        )
        parts = (
            sympy.apart(part, x) if part.is_rational_function(x) else part
            for part in sympy.Add.make_args(whole)
        )
        found = [each for part in parts for each in sympy.Add.make_args(part) if each != 0]
    return list(map(from_sympy, found))


def zeros_between(term: Term, name: str, low: Term, high: Term) -> list[Term]:
    with _proposing():
        found = sympy.solveset(
            to_sympy(term), sympy.Symbol(name), sympy.Interval(to_sympy(low), to_sympy(high))
        )
    if not (found.is_empty or isinstance(found, sympy.FiniteSet)):
        raise Undecided("the zeros could not be listed")
    return list(map(from_sympy, found))


def _generic(expression: Expression) -> Expression:
    """The case that holds almost everywhere, or else the one that is no sum any more."""

    def chosen(*cases: Expression) -> Expression:
        usable = (case.expr for case in cases if not (case.expr.has(sympy.Sum) or case.cond.is_Equality))
        return next(usable, cases[-1].expr)

    return expression.replace(sympy.Piecewise, chosen)


def summation(total: Term, variables: tuple[Declaration, ...]) -> Term:
    """It raises `Undecided` if SymPy finds none that the language can write."""
    counts = {
        name: sympy.Symbol(name, integer=True, positive=True)
        for name, over in variables
        if is_op(over, "N", "Z")
    }
    with _proposing(math.inf):
        found = _generic(to_sympy(total, counts).doit())
        found = sympy.combsimp(found).replace(sympy.gamma, lambda u: sympy.factorial(u - 1))
    if found.has(sympy.Sum):
        raise Undecided("SymPy found no closed form")
    return from_sympy(found)
