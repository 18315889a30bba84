"""Rules that show a VC dimension infinite. Each looks at a slice: a point that moves with `x`, and
parameters that move with `u`."""

from collections.abc import Callable, Iterator, Sequence

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, holds, value
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import (
    COMPARISONS,
    FALSE,
    NATURALS,
    ONE,
    OO,
    PI,
    REALS,
    TRUE,
    App,
    Family,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)
from workbench.reading.parser import form

from .conditions import junction
from .families import arguments_of, family_of, inside, is_concept
from .flattening import flat, require_real
from .periodicity import period_of

# Let a periodic predicate P be true on one interval and false on another. The sets {h: P(u*h)} shatter any
# number of values h > 0 from an unbounded set, if u ranges over an interval; and from a set that comes
# arbitrarily close to 0, if u ranges over the large integers. by nested intervals, on values that are far
# apart; for the sine, Vapnik, The Nature of Statistical Learning Theory (1995) (recalled)
NESTED_INTERVALS = Cited("periodic")
# For distinct primes, any remainders are those of some integer, which may be as large as is wished. the
# Chinese remainder theorem, with the infinitude of the primes
CHINESE_REMAINDERS = Cited("chinese_remainders")
X, U, V, J = map(Var, "xuvj")


def _infinite(claim: Term) -> Family:
    query, number = sides(claim, ">=")
    require(number == OO, "this rule concludes an infinite dimension")
    require_real(family := family_of(arguments_of(query, "vc")[0]))
    return family


def sliced(family: Family, point: Sequence[Term], parameters: Sequence[Term]) -> Term:
    require(
        all(t.free <= {"x"} for t in point) and all(t.free <= {"u"} for t in parameters), "a stray variable"
    )
    require(len(point) == family.dimension, "the number of coordinates is wrong")
    return substitute(family.body, dict(zip(family.names, (*point, *parameters), strict=True)))


def _expanded(term: Term) -> Term:
    if not isinstance(term, App):
        return term
    term = term.map(_expanded)
    if is_op(term, "%") and (modulus := term.children[1]).free:
        term = term.children[0] - modulus * app("floor", cancelled(term.children[0] / modulus))
    return cancelled(term) if is_op(term, "+", "*", "/", "neg", "^") else term


def _reduced(body: Term, sample: Values, rewrite: Callable[[Term], Term]) -> tuple[Term, list[Term]]:
    """The slice with each term in both x and u rewritten; and the conditions on one of them that this
    assumes, because they hold at the sample."""
    assumed: list[Term] = []

    def walk(formula: Term) -> Term:
        if isinstance(formula, App) and formula.op in ("and", "or"):
            return junction(formula.op, map(walk, formula.args))
        if len(formula.free) < 2:
            assumed.append(formula if (truth := holds(formula, sample)) else negation(formula))
            return TRUE if truth else FALSE
        require(is_op(formula, *COMPARISONS), "a quantifier remains")
        return formula.rebuilt((rewrite(formula.children[0]), formula.children[1]))

    return walk(flat(body, frozenset("x"), frozenset("u"))), assumed


def predicate_of(body: Term, frequency: Term, place: Term, first: int, low: Term) -> tuple[Term, list[Term]]:
    """The slice as a formula in v = u*frequency(x), where both are positive; and what that assumes."""

    def rewrite(term: Term) -> Term:
        for scale in (ONE, U, 1 / U):
            if (result := _expanded(substitute(scale * term, {"u": V / frequency}))).free <= {"v"}:
                return result
        raise Rejected("the formula is no predicate of that product")

    return _reduced(body, {"x": value(substitute(place, {"j": term_of(first)})), "u": value(low)}, rewrite)


@procedure
def periodic_predicate(
    claim: Term,
    point: list[Term],
    parameters: list[Term],
    frequency: Term,
    place: Term,
    first: int,
    low: Term,
    high: Term | None,
    windows: tuple[tuple[Term, Term], tuple[Term, Term]],
) -> Iterator[Need]:
    """vc(H) >= oo: membership is P(u*frequency(x)), for a periodic P with a window for each label.

    x is `place` at j = first, first + 1, ... With `high`, u ranges over [low, high] and the frequency is at
    least j. Without, u ranges over the integers from `low` and the frequency is at most 1/j.
    """
    family = _infinite(claim)
    require(frequency.free <= {"x"} and place.free <= {"j"} and first >= 1, "the slice is malformed")
    for start, end in ((low, high or low + 1), *windows):
        require(
            isinstance(start, Num) and holds(form("0 < a < b < oo", a=start, b=end)), "an interval is empty"
        )
    predicate, assumed = predicate_of(sliced(family, point, parameters), frequency, place, first, low)
    period_of(predicate, "v")
    yield defined(family)
    growing = form("0 < h <= 1/j" if high is None else "h >= j", h=frequency)
    of_point = all_of(
        [inside(family.point, point), growing, *(part for part in assumed if "u" not in part.free)]
    )
    yield forall([("j", NATURALS)], [app(">=", J, first)], substitute(of_point, {"x": place}))
    of_parameters = [is_concept(family, parameters)]
    of_parameters += [part for part in assumed if "u" in part.free]
    ends = [app(">=", U, low), *([] if high is None else [app("<=", U, high)])]
    yield forall([("u", NATURALS if high is None else REALS)], ends, all_of(of_parameters))
    for (start, end), expected in zip(windows, (negation(predicate), predicate), strict=True):
        yield forall([("v", REALS)], [form("a <= v <= b", a=start, b=end)], expected)
    yield NESTED_INTERVALS


def remainder_in(body: Term, dividend: Term, divisor: str, first: int) -> tuple[Term, list[Term]]:
    """The slice as a formula in the divisor and v = dividend % divisor; and what that assumes."""
    other = {"x": U, "u": X}[divisor]
    shifts = (whole(cancelled(dividend - other)), whole(cancelled(dividend + other)))
    require(shifts != (None, None), "the dividend must pass through all the integers")

    def without_quotient(term: Term) -> Term:
        if is_op(term, "floor") and whole(cancelled(term.children[0] - dividend / Var(divisor))) is not None:
            return term.children[0] - V / Var(divisor)
        term = term.map(without_quotient) if isinstance(term, App) else term
        if is_op(term, "%", "sin", "cos") and other.name in _expanded(term).free:
            angle, *modulus = term.children
            periods = (dividend - V) / Var(divisor)  # a whole number
            return term.rebuilt((angle - (modulus[0] if modulus else 2 * PI) * periods, *modulus))
        return term

    def rewrite(term: Term) -> Term:
        result = _expanded(without_quotient(_expanded(term)))
        require(result.free <= {"v", divisor}, "the dividend stands outside the remainder")
        return result

    return _reduced(body, dict.fromkeys("xu", value(term_of(first))), rewrite)


@procedure
def remainder_predicate(
    claim: Term,
    point: list[Term],
    parameters: list[Term],
    dividend: Term,
    divisor: str,
    first: int,
    remainders: tuple[Term, Term],
) -> Iterator[Need]:
    """vc(H) >= oo: for each divisor from `first` on, the two remainders give the labels 0 and 1."""
    family = _infinite(claim)
    require(
        first >= 1 and divisor in ("x", "u") and all(r.free <= {divisor} for r in remainders),
        "the slice is malformed",
    )
    predicate, assumed = remainder_in(sliced(family, point, parameters), dividend, divisor, first)
    allowed = all_of([inside(family.point, point), is_concept(family, parameters), *assumed])
    yield defined(family)
    yield forall([("x", NATURALS), ("u", NATURALS)], [app(">=", X, first), app(">=", U, first)], allowed)
    for remainder, expected in zip(remainders, (negation(predicate), predicate), strict=True):
        possible = form("r in N and r < m", r=remainder, m=Var(divisor))
        body = all_of([possible, substitute(expected, {"v": remainder})])
        yield forall([(divisor, NATURALS)], [app(">=", Var(divisor), first)], body)
    yield CHINESE_REMAINDERS
