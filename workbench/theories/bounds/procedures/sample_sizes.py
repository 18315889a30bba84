"""Rules for sample_size and deviation. A number in place of a class is a VC dimension."""

from collections.abc import Generator, Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.sorts import has_query, sort_of
from workbench.checker.statements import all_of, forall, universal_parts
from workbench.checker.terms import FALSE, OO, ZERO, App, Call, Term, Text, app, term_of
from workbench.reading.parser import form

from .pac import DEFAULT, RANGES, bound_of, folded, formula_at, log_twice, most_labelings

# (n/d)^d <= sauer(n, d) <= (e*n/d)^d for whole n >= d >= 1. proved in proofs/sauer-shelah.md
SAUER_ESTIMATES = Cited("sauer_estimates")
Fact = Term | None  # a bound on a class's measure, as proved; None for a number


def _parts(claim: Term) -> tuple[str, Call, Term]:
    match universal_parts(claim)[2]:
        case App("==" | "<=" | ">=" as op, (query, result)):
            return op, bound_of(query)[0], result
    raise Rejected("this rule concludes a value or a bound")


def _within(claim: Term, body: Term) -> Term:
    """The body for all values that the claim gives its variables."""
    variables, conditions, _ = universal_parts(claim)
    kept = [declared for declared in variables if declared[0] in body.free]
    return forall(kept, (c for c in conditions if kept and c.free <= body.free), body)


def _valid(claim: Term, call: Call) -> Iterator[Need]:
    subject = call.args[0]
    ranges = [form(RANGES[name], u=given) for name, given in call.options if name in RANGES]
    if sort_of(subject) == "number" and subject != OO:
        ranges.append(form("d in N", d=subject))
    yield _within(claim, all_of(ranges))
    yield defined(forall(*universal_parts(claim)[:2], FALSE))
    yield bound_of(call)[1].theorem


def _measured(claim: Term, query: Call, op: str, fact: Fact) -> Generator[Need, None, Term]:
    """What a fact about a class says of this query, in the direction `op`."""
    match fact and universal_parts(fact)[2]:
        case App(stated, (_, measure)) if stated in (op, "==") and not has_query(measure):
            require(measure.free <= query.free, "the measure has a variable of its own")
            yield _within(claim, app(stated, query, measure))
            return measure
    raise Rejected("the fact does not bound the measure in that direction")


def _log_growth(claim: Term, size: Term, fact: Fact, estimate: bool) -> Generator[Need, None, Term]:
    """log(2*S) at this size, or a bound on it in the direction of the claim."""
    op, call, _ = _parts(claim)
    subject = call.args[0]
    if sort_of(subject) != "number":
        growth = yield from _measured(claim, Call("growth", (subject, size)), op, fact)
        if growth.free:
            yield _within(claim, app(">=", growth, 1))
        return log_twice(growth)
    if not estimate:
        return log_twice(most_labelings(size, subject))
    require(op != "==", "an estimate gives no value")
    require(integer_of(size) >= 2 and integer_of(subject) >= 1, "the estimates need n >= 2 and d >= 1")
    yield SAUER_ESTIMATES
    return estimated_log_growth(op, size, subject)


def estimated_log_growth(op: str, size: Term, dimension: Term) -> Term:
    """sauer(n, d) rises with d until d = n, so a smaller d gives a lower bound."""
    n, d = integer_of(size), integer_of(dimension)
    if op == "<=":
        return form("log(2) + d*(1 + log(n/d))", d=min(d, n), n=n)
    return form("log(2) + d*log(n/d)", d=min(d, n // 2), n=n)


@procedure
def pac_formula(claim: Term, fact: Fact = None, estimate: bool = False) -> Iterator[Need]:
    """A bound that is an explicit formula in the measure of the class."""
    op, call, result = _parts(claim)
    subject, name = call.args[0], bound_of(call)[1].measure
    if size := call.option("n"):
        measure = yield from _log_growth(claim, size, fact, estimate)
    elif sort_of(subject) == "number":
        require(name == "vc", "a number is a VC dimension")
        measure = subject
    else:
        require(name != "growth", "this bound is no explicit formula")
        measure = yield from _measured(claim, Call(name, (subject,)), op, fact)
    require(result == formula_at(call, measure), "the formula gives something else")
    yield from _valid(claim, call)


def at_infinite_dimension(call: Call) -> Term:
    size = call.option("n")
    return formula_at(call, folded(size + 1) * app("log", 2)) if size else OO


@procedure
def infinite_dimension(claim: Term) -> Iterator[Need]:
    """The growth function is then 2^n, the class is infinite, and no sample size meets any of the bounds."""
    _, call, result = _parts(claim)
    subject = call.args[0]
    require(result == at_infinite_dimension(call), "the formula gives something else")
    yield app("==", subject if sort_of(subject) == "number" else Call("vc", (subject,)), OO)
    yield from _valid(claim, call)


def _by_growth(claim: Term, op: str) -> tuple[Call, int]:
    query, size = sides(claim, op)
    call, bound = bound_of(query)
    require(call.name == "sample_size" and bound.measure == "growth", "this rule is about the growth bound")
    return call, integer_of(size)


@procedure
def enough_examples(claim: Term, fact: Fact = None, estimate: bool = False) -> Iterator[Need]:
    """sample_size <= n: the growth function at n asks for no more than n."""
    call, size = _by_growth(claim, "<=")
    measure = yield from _log_growth(claim, term_of(size), fact, estimate)
    require(size >= 1 and integer_of(formula_at(call, measure)) <= size, "the bound asks for more")
    yield from _valid(claim, call)


def least_conceivable(call: Call) -> int:
    """What the growth bound asks of a class with one concept."""
    return integer_of(formula_at(call, log_twice(ZERO)))


@procedure
def too_few_examples(claim: Term, stages: list[tuple[int, Fact]], estimate: bool = False) -> Iterator[Need]:
    """sample_size >= n. Growth never falls: if m examples are needed, so are as many as S(m) asks for."""
    call, size = _by_growth(claim, ">=")
    needed = least_conceivable(call)
    for reached, fact in stages:
        require(1 <= reached <= needed, "that many examples are not yet known to be needed")
        measure = yield from _log_growth(claim, term_of(reached), fact, estimate)
        needed = max(needed, integer_of(formula_at(call, measure)))
    require(size <= needed, "fewer examples may do")
    yield from _valid(claim, call)


@procedure
def default_bound(claim: Term, beside: list[Term]) -> Iterator[Need]:
    """With no `bound=`, the value is that of the default. The other rows of its table are proved with it."""
    variables, conditions, body = universal_parts(claim)
    match body:
        case App("==" | "<=" | ">=" as op, (Call("sample_size") as call, result)) if not call.option("bound"):
            yield forall(variables, conditions, app(op, call.with_options(bound=Text(DEFAULT)), result))
            yield from beside
        case _:
            raise Rejected("this rule is about sample_size(...) with no bound")
