"""A normal form under the laws of exp, log and powers.

Wherever a term is defined, its normal form is defined and has the same value. The converse fails,
so a rule that uses it must establish separately that the term is defined.
"""

import functools
import math
from fractions import Fraction

from flint import fmpq, fmpz

from ..errors import TooLarge, Undecided, Undefined
from ..operators import record
from ..statements import form
from ..terms import ONE, PI, ZERO, App, Binder, Num, Term, app, is_op, substitute, term_of
from .balls import enclose, precision
from .pieces import Knows, knows_nothing, pieces
from .polynomials import Ring, cancelled, monomial, to_term, whole
from .reduction import MAX_EXPANDED, SINES, as_unit, of_inverse, reduced, sine_and_cosine, unit


def is_plainly_positive(term: Term, or_zero: bool = False) -> bool:
    """Whether the shape of a term, or a ball around it, shows that it is positive wherever it is defined."""
    match term:
        case Num(value):
            return value > 0 or (or_zero and value == 0)
        case App("exp" | "pi" | "e"):
            return True
        case App("max", args) if any(
            is_plainly_positive(a, or_zero) or (or_zero and -a in args) for a in args
        ):
            return True
        case App("*" | "/" | "min", args) if all(is_plainly_positive(arg, or_zero) for arg in args):
            return True
        case App("+", args) if all(is_plainly_positive(arg, True) for arg in args):
            if or_zero or any(map(is_plainly_positive, args)):
                return True
        case App("^", (_, Num(exponent))) if or_zero and exponent % 2 != 1:
            return True
        case App("sqrt" | "abs") if or_zero:
            return True
        case App("^" | "sqrt" | "abs", (base, *_)) if is_plainly_positive(base, or_zero):
            return True
    try:
        with precision(128):
            return not term.free and bool(enclose(term) > 0)
    except Undecided:
        return False


def factored(term: Term) -> tuple[fmpq, list[tuple[Term, int]]]:
    """A rational and irreducible factors, each with its exponent, whose product is the term."""
    content, factors = _factored(term)
    return content, list(factors)


@functools.lru_cache(maxsize=1 << 10)
def _factored(term: Term) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
    ring = Ring(term)
    (above, tops), (below, bottoms) = (part.factor() for part in ring.fraction(term))
    exponents = [(factor, int(n)) for factor, n in tops] + [(factor, -int(n)) for factor, n in bottoms]
    return above / below, tuple((ring.term(factor), n) for factor, n in exponents)


def primes(number: fmpq) -> list[tuple[Term, int]]:
    """Factors, each with its exponent, whose product is abs(number). A large one may be no prime."""
    parts = ((1, abs(number.p)), (-1, number.q))
    return [(Num(Fraction(int(p))), s * int(n)) for s, part in parts for p, n in fmpz(part).factor_smooth(16)]


def _falling(top: Term, count: int) -> Term:
    if count > MAX_EXPANDED:
        raise TooLarge("the binomial is too long to expand")
    return app("*", *(top - i for i in range(count))) / math.factorial(count) if count >= 0 else ZERO


class Laws:
    """`normal` gives the normal form of a number, at points where all that `knows` affirms is true."""

    def __init__(self, knows: Knows = knows_nothing) -> None:
        self.knows = knows
        self._rewritten = functools.lru_cache(maxsize=1 << 14)(self._rewrite)
        self.normal = functools.lru_cache(maxsize=1 << 14)(lambda term: reduced(self._rewritten(term)))

    def _is(self, op: str, term: Term) -> bool:
        """Whether `term op 0`, for `>` or `>=`."""
        return is_plainly_positive(term, op == ">=") or bool(term.free and self.knows(app(op, term, 0)))

    def _size(self, factor: Term) -> Term | None:
        """abs(factor) without the abs, if its sign is known."""
        candidates = factor, cancelled(-factor)
        plain = next((each for each in candidates if is_plainly_positive(each, True)), None)
        return plain or next((each for each in candidates if self._is(">=", each)), None)

    def _rewrite(self, term: Term) -> Term:
        match term:
            case App("+" | "*" | "/" | "neg"):
                return term.map(self._rewritten)
            case App("^", (base, exponent)):
                return self._power(base, self.normal(exponent))
            case App("sqrt", (inner,)):
                return self._radical(self.normal(inner), Fraction(1, 2))
            case App("e"):
                return app("exp", 1)
            case App(op, (inner,)) if record(op).definition:
                return self._rewritten(form(record(op).definition, u=inner))
            case App("exp", (inner,)):
                return self._exponential(self.normal(inner))
            case App("log", (inner,)):
                return self._logarithm(self.normal(inner), self.knows is not knows_nothing)
            case App("abs", (inner,)):
                content, factors = factored(self.normal(inner))
                sizes = ((self._size(factor) or app("abs", factor)) ** n for factor, n in factors)
                return app("*", to_term(abs(content)), *sizes)
            case App("sin" | "cos" as op, (inner,)):
                if (simpler := of_inverse(op, angle := self.normal(inner))) is not None:
                    return self._rewritten(simpler)
                return sine_and_cosine(angle)[op == "cos"]
            case App("atan" | "asin" | "erf" as op, (inner,)):
                return self._odd(op, self.normal(inner))
            case App("binomial", (top, bottom)) if (count := whole(self.normal(bottom))) is not None:
                return self._rewritten(_falling(top, count))
            case App("sauer", (size, dimension)) if (count := whole(self.normal(dimension))) is not None:
                return self._rewritten(app("+", *(_falling(size, i) for i in range(count, -1, -1))))
            case App("floor" | "ceil" as op, (inner,)) if isinstance(number := self.normal(inner), Num):
                return Num(Fraction((math.floor if op == "floor" else math.ceil)(number.value)))
            case App("factorial", (inner,)) if (count := whole(self.normal(inner))) is not None:
                return (
                    term_of(math.factorial(count)) if 0 <= count <= MAX_EXPANDED else app("factorial", count)
                )
            case Binder("sum", ((name, App("range", (Num(low), Num(high)))),), (), body) if (
                high - low < MAX_EXPANDED
            ):
                indices = range(math.ceil(low), math.floor(high) + 1)
                return self._rewritten(app("+", *(substitute(body, {name: term_of(i)}) for i in indices)))
            case App("floor" | "ceil" | "binomial" | "sauer" | "factorial" | "gamma" | "%" | "entry"):
                return term.map(self.normal)
            case App("min" | "max" | "sign" | "clip" | "if"):
                return self._piece(term)
        return term

    def _piece(self, term: App) -> Term:
        for condition, value in pieces(term):
            if self.knows(condition):
                return self._rewritten(value)
        if term.op not in ("min", "max"):
            return term if term.op == "if" else term.map(self.normal)
        args = sorted(set(map(self.normal, term.args)), key=str)
        if len(values := [arg.value for arg in args if isinstance(arg, Num)]) == len(args):
            return Num(min(values) if term.op == "min" else max(values))
        return app(term.op, *args) if len(args) > 1 else args[0]

    def _odd(self, op: str, argument: Term) -> Term:
        if argument == ZERO:
            return ZERO
        if Ring(argument).fraction(argument)[0].leading_coefficient() < 0:
            return -self._odd(op, cancelled(-argument))
        for half_turns in list(SINES)[1 : 4 + (op == "asin")] if op != "erf" and not argument.free else ():
            if self.normal(app(op[1:], half_turns * PI) - argument) == ZERO:
                return half_turns * PI
        return app(op, argument)

    def _power(self, base: Term, exponent: Term) -> Term:
        if whole(exponent) is not None:
            return self._rewritten(base) ** exponent
        base = self.normal(base)
        if isinstance(exponent, Num):
            return self._radical(base, exponent.value)
        if self._is(">", base):
            return self._exponential(self.normal(exponent * app("log", base)))
        return base**exponent

    def _radical(self, base: Term, ratio: Fraction) -> Term:
        """base^ratio for a base that is at least 0, as a product over those factors that may leave it."""
        content, factors = factored(base)
        if not content:
            return ZERO
        sizes = [self._size(factor) or (None if n % 2 else app("abs", factor)) for factor, n in factors]
        outside, inside = primes(content), [ONE if content > 0 else -ONE]
        for (factor, n), size in zip(factors, sizes, strict=True):
            # What stays inside must be nonnegative by itself, so a factor that leaves it must not vanish.
            if size is not None and (None not in sizes or n < 0 or self._is(">", size)):
                outside.append((size, n))
                inside.append(ONE if size == factor or n % 2 == 0 else -ONE)
            else:
                inside.append(factor**n)
        parts = [self._root(size, n * ratio) for size, n in outside]
        if None in sizes:
            parts.append(unit(("root", cancelled(app("*", *inside))), ratio.denominator) ** ratio.numerator)
        return app("*", *parts)

    def _root(self, size: Term, ratio: Fraction) -> Term:
        """A power of an irreducible factor that is at least 0."""
        if is_op(size, "exp"):
            return self._exponential(cancelled(size.children[0] * ratio))
        if described := as_unit(size):
            return self._power(described[0][1], Num(ratio / described[1]))
        if abs(ratio.numerator) > MAX_EXPANDED:
            return size**ratio
        return unit(("root", size), ratio.denominator) ** ratio.numerator

    def _exponential(self, exponent: Term) -> Term:
        ring = Ring(exponent)
        top, bottom = ring.fraction(exponent)
        factors = []
        for part, divisor in zip(divmod(top, bottom), (ONE, ring.term(bottom)), strict=True):
            for coefficient, powers in ring.monomials(part):
                summand = monomial(fmpq(1), powers)
                summand = summand if divisor == ONE else cancelled(summand / divisor)
                if is_op(summand, "log"):
                    factors.append(self._power(summand.children[0], to_term(coefficient)))
                elif abs(coefficient.p) > MAX_EXPANDED:
                    whole_part = app("exp", cancelled(summand * to_term(abs(coefficient))))
                    factors.append(whole_part if coefficient > 0 else 1 / whole_part)
                else:
                    factors.append(unit(("exp", summand), int(coefficient.q)) ** int(coefficient.p))
        return app("*", *factors)

    def _logarithm(self, argument: Term, is_positive: bool = False) -> Term:
        """log |argument|, as a sum over its irreducible factors, none of which can vanish."""
        content, factors = factored(argument)
        if not content:
            raise Undefined("the logarithm of 0")
        sizes = {factor: self._size(factor) for factor, _ in factors}
        odd = [factor for factor, n in factors if n % 2]
        if is_positive and len(unknown := [factor for factor in odd if sizes[factor] is None]) == 1:
            negatives = (content < 0) + sum(sizes[factor] not in (None, factor) for factor in odd)
            sizes[unknown[0]] = cancelled(-unknown[0]) if negatives % 2 else unknown[0]
        parts = (n * self._logarithm_of_factor(f, sizes[f] or app("abs", f)) for f, n in factors)
        return app("+", *(n * app("log", prime) for prime, n in primes(content)), *parts)

    def _logarithm_of_factor(self, factor: Term, size: Term) -> Term:
        match factor:
            case App("exp", (inner,)):
                return inner
            case App("abs", (inner,)):
                return self._logarithm(inner)
            case App("sqrt", (inner,)):
                return self._logarithm(inner) / 2
            case App("^", (base, Num() as exponent)):
                return self._logarithm(base) * exponent
        return app("log", size)


normal = Laws().normal
