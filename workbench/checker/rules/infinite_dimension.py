"""Rules that show a VC dimension infinite. Each looks at a slice: a point that moves with `x`, and
parameters that move with `u`."""

from collections.abc import Iterator, Sequence

from ...language.parser import form
from ...language.terms import (
    COMPARISONS,
    FALSE,
    NATURALS,
    ONE,
    OO,
    REALS,
    TRUE,
    App,
    Family,
    Num,
    Term,
    Var,
    all_of,
    app,
    forall,
    is_op,
    negation,
    substitute,
    subterms,
    term_of,
)
from ..conditions import junction
from ..definedness import defined
from ..errors import Rejected, require
from ..evaluate import holds, value
from ..families import arguments_of, family_of, inside, is_concept, sides
from ..flattening import flat, require_real
from ..obligations import Need, Theorem
from ..polynomials import cancelled
from ..registry import rule
from ..waves import period_of

NESTED_INTERVALS = Theorem(
    "periodic",
    "Let a periodic predicate P be true on one interval and false on another. The sets {h: P(u*h)} shatter "
    "any number of values h > 0 from an unbounded set, if u ranges over an interval; and from a set that "
    "comes arbitrarily close to 0, if u ranges over the large integers.",
    "by nested intervals, on values that are far apart; for the sine, Vapnik, The Nature of Statistical "
    "Learning Theory (1995) (recalled)",
)
CHINESE_REMAINDERS = Theorem(
    "chinese-remainders",
    "For distinct primes, any remainders are those of some integer, which may be as large as is wished.",
    "the Chinese remainder theorem, with the infinitude of the primes",
)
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
    term = term.map(_expanded)
    if is_op(term, "%") and (modulus := term.children[1]).free:
        term = term.children[0] - modulus * app("floor", cancelled(term.children[0] / modulus))
    return cancelled(term) if is_op(term, "+", "*", "/", "neg", "^") else term


def predicate_of(body: Term, frequency: Term, place: Term, first: int, low: Term) -> tuple[Term, list[Term]]:
    """The slice as a formula in v = u*frequency(x), where both are positive; and the conditions on x alone or
    u alone under which it is that. Those hold at the first x and the least u."""
    assumed: list[Term] = []
    sample = {"x": value(substitute(place, {"j": term_of(first)})), "u": value(low)}

    def walk(formula: Term) -> Term:
        if isinstance(formula, App) and formula.op in ("and", "or"):
            return junction(formula.op, map(walk, formula.args))
        if len(formula.free) < 2:
            assumed.append(formula if (truth := holds(formula, sample)) else negation(formula))
            return TRUE if truth else FALSE
        require(is_op(formula, *COMPARISONS), "a quantifier remains")
        for scale in (ONE, U, 1 / U):
            if (term := _expanded(substitute(scale * formula.children[0], {"u": V / frequency}))).free <= {
                "v"
            }:
                return formula.rebuilt((term, formula.children[1]))
        raise Rejected("the formula is no predicate of that product")

    return walk(flat(body, frozenset("x"), frozenset("u"))), assumed


@rule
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
    """vc(H) >= oo: membership is P(u*frequency(x)), for P periodic, false on one window and true on the other.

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


def remainder_in(body: Term) -> tuple[Term, str]:
    """The slice with `v` for its one remainder, of `x` or `u` by the other; and the name of the divisor."""
    for node in subterms(body):
        match node:
            case App("%", (top, Var(divisor))):
                other = U if divisor == "x" else X
                shifts = (cancelled(top - other), cancelled(top + other))
                if any(isinstance(shift, Num) and shift.value.denominator == 1 for shift in shifts):
                    result = _with_v(body, node)
                    require(result.free <= {"v", divisor}, "the dividend stands outside the remainder")
                    return result, divisor
    raise Rejected("the formula has no remainder of the point by a parameter, or the reverse")


def _with_v(term: Term, remainder: Term) -> Term:
    return (
        V
        if term == remainder
        else term.map(lambda t: _with_v(t, remainder))
        if isinstance(term, App)
        else term
    )


@rule
def remainder_predicate(
    claim: Term, point: list[Term], parameters: list[Term], first: int, remainders: tuple[Term, Term]
) -> Iterator[Need]:
    """vc(H) >= oo: for each divisor from `first` on, one remainder gives the label 0 and another the label 1."""
    family = _infinite(claim)
    predicate, divisor = remainder_in(sliced(family, point, parameters))
    require(
        first >= 1 and all(remainder.free <= {divisor} for remainder in remainders), "the slice is malformed"
    )
    allowed = all_of([inside(family.point, point), is_concept(family, parameters)])
    yield defined(family)
    yield forall([("x", NATURALS), ("u", NATURALS)], [app(">=", X, first), app(">=", U, first)], allowed)
    for remainder, expected in zip(remainders, (negation(predicate), predicate), strict=True):
        possible = form("r in N and r < m", r=remainder, m=Var(divisor))
        body = all_of([possible, substitute(expected, {"v": remainder})])
        yield forall([(divisor, NATURALS)], [app(">=", Var(divisor), first)], body)
    yield CHINESE_REMAINDERS
