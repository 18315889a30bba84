"""When an inequality fails, look for the best value of one of its constants, and prove it with that."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.terms import FALSE, TRUE, App, Binder, Call, Num, Term, app, is_op, subterms
from workbench.reading.parser import form

from ..integers.counts import is_counted
from ..scheduler import ScheduledGoal
from ..sequences.loops import has_sequence
from .counterexamples import breaks, evident_failure, suspects
from .simplifying import simplified
from .witnesses import approximately, simplest_between

_SECONDS, _SECONDS_PER_PROBE = 2.5, 0.5
_MOST_CONSTANTS, _MOST_PROBES = 2, 10
_FACTORS = (Fraction(2), Fraction(1, 2), Fraction(8), Fraction(1, 8))
_NAMED = ("{}*e", "{}/e", "pi/{}", "{}/pi", "{}*log(2)", "{}/log(2)", "{}/sqrt(2)")
_ROUND = 4  # the greatest denominator that is not taken for an irrational constant's
_CLOSE = Fraction(1, 1000)
Change = Callable[[Term], Term]


def _constants(term: Term) -> Iterator[tuple[Fraction, Change]]:
    """The size of each factor, divisor or summand that is a number, and the term with another size."""
    if isinstance(term, Num) and abs(term.value) not in (0, 1):
        yield abs(term.value), lambda size: size if term.value > 0 else -size
    if isinstance(term, App) and term.op != "entry":
        for k, child in enumerate(term.args):
            for size, change in () if is_op(term, "^") and isinstance(child, Num) else _constants(child):
                yield size, functools.partial(_with_part, term, k, change)


def _with_part(term: Term, position: int, change: Change, size: Term) -> Term:
    return term.rebuilt((*term.children[:position], change(size), *term.children[position + 1 :]))


def _value(statement: Term, seconds: float) -> Term | None:
    goal = ScheduledGoal(statement, {})
    with clock.attempt(seconds):
        goal.decided()
    return goal.value


def _fails(statement: Term) -> bool:
    """True only where the checker's arithmetic has confirmed a counterexample."""
    if has_query(statement) or has_sequence(statement) or not isinstance(statement, Binder):
        require(value := _value(statement, _SECONDS_PER_PROBE), "each probe would take too long")
        return value == FALSE
    found = (values for values in suspects(statement, 40, 4, 2) if breaks(statement, values))
    return bool(evident_failure(statement) or next(found, None))


def _bracket(size: Fraction, fails: Callable[[Fraction], bool]) -> tuple[Fraction, Fraction] | None:
    """A simple value at which no failure turns up, and a near one at which one does."""
    if (good := next((size * factor for factor in _FACTORS if not fails(size * factor)), None)) is None:
        return None
    bad, misses = size, 0
    for _ in range(_MOST_PROBES):
        middle = simplest_between(*sorted((good, bad)))
        if misses > 1 or middle.denominator > 100 * good.denominator:
            break
        good, bad, misses = (good, middle, misses + 1) if fails(middle) else (middle, bad, 0)
    near = good * (1 + (_CLOSE if bad > good else -_CLOSE))
    return good, near if abs(near - good) < abs(bad - good) and fails(near) else bad


def _decimal(number: Fraction) -> str:
    return (
        f"{float(number):g}"
        if Fraction(f"{float(number):g}") == number and number.denominator >= 10
        else str(number)
    )


def _changed(size: Fraction, statement: Change) -> str | None:
    if not (found := _bracket(size, lambda other: _fails(statement(Num(other))))):
        return None
    low, high = sorted(found)
    named = (
        [form(text.format(k)) for k in (1, 2, 4) for text in _NAMED] if found[0].denominator > _ROUND else []
    )
    for good in (
        *(each for each in map(simplified, named) if low < approximately(each) < high),
        Num(found[0]),
    ):
        if _value(statement(good), _SECONDS) == TRUE:
            best = f"it is proved with {good} in place of {_decimal(size)}"
            return best if found[1] == size else f"{best}, and still fails with {_decimal(found[1])}"
    return None


def best_constant(refuted: Term) -> str | None:
    """A note on a constant with which the refuted statement is proved, if one is found soon."""
    with contextlib.suppress(Rejected), clock.attempt(min(_SECONDS, clock.remaining() / 2)):
        sequent = sequent_of(refuted)
        is_own = all(
            node.name in ("distributed", "has_mean") for node in subterms(refuted) if isinstance(node, Call)
        )
        if not (sequent.variables and is_own and is_op(sequent.body, "<", "<=", ">=", ">")):
            return None
        if is_counted(refuted) and not has_sequence(refuted):
            return None
        if is_op(sequent.body, "<", ">") and isinstance(sequent.body, App):
            weak = sequent.under(app(f"{sequent.body.op}=", *sequent.body.args))
            if not _fails(weak) and _value(weak, _SECONDS_PER_PROBE) == TRUE:
                return f"it is proved with {sequent.body.op}= in place of {sequent.body.op}"
        # The least round constant is the likeliest to be wrong.
        constants = sorted(_constants(sequent.body), key=lambda each: -each[0].denominator)
        for size, change in itertools.islice(constants, _MOST_CONSTANTS):
            if note := _changed(size, lambda other, change=change: sequent.under(change(other))):  # type: ignore[misc]
                return note
    return None
