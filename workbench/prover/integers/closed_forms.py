"""Proposals for the closed form of a sum, with its special cases. Each is proved before it is given."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.terms import (
    INTEGERS,
    ONE,
    ZERO,
    App,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    term_of,
)
from workbench.checker.unknowns import canonical, summation

from ..reals.zeros import zeros
from .counts import has_sum
from .deduction import linearly
from .hypergeometric import factored, factors_of, products_of, rising
from .matching import offset, simple
from .telescopes import Sum, as_sauer, indefinite, later_terms, recurrence, unlike_parts

_FIRST_VALUES = 4
_LONGEST_SUPPORT = 12
_SECONDS_FOR_SYMPY = 1.0
Proposer = Callable[[Sum, Sequent], Term]


def size(term: Term) -> int:
    return len(str(term))


def _at_the_edges(term: Term) -> Term:
    """Binomials such as binomial(n + 1, n), written out."""
    match term := term.map(_at_the_edges):
        case App("binomial", (top, bottom)) if (rest := whole(simple(top - bottom))) is not None:
            return app("binomial", top, rest)
    return term


def tidied(term: Term) -> Term:
    """The shortest of a few ways to write the term."""
    term = _at_the_edges(canonical(term))
    try:
        parts = [product.absorbed(term.free).term for product in products_of(term, term.free)]
    except Rejected:
        return factored(term)
    apart = app("+", *sorted(parts, key=lambda part: str(part).startswith("-")))
    return min(apart, factored(apart), key=size)


def _running_product(factor: Term, name: str) -> Term:
    """P with P(n + 1)/P(n) = factor, for a factor that is at most linear in n."""
    n = Var(name)
    offset = simple(substitute(factor, {name: ZERO}))
    slope = simple((factor - offset) / n)
    require(name not in slope.free, "the factor is not linear")
    if slope == ZERO:
        return factor**n
    start, whole_part = simple(offset / slope), app("factorial", n)
    if isinstance(start, Num) and start.value.denominator == 1:
        return slope**n * whole_part * rising(n, int(start.value) - 1)
    if isinstance(start, Num) and start.value.denominator == 2:
        half = n - Fraction(1, 2)
        return (slope / 4) ** n * whole_part * app("binomial", 2 * n, n) * rising(half, start.value // 1)
    if str(start).startswith("-"):
        return (-slope) ** n * whole_part * app("binomial", -start, n)
    return slope**n * whole_part * app("binomial", n + start - 1, n)


def _solution(step: Term, name: str) -> Term:
    """H with H(n + 1)/H(n) = step."""
    product = app("*", *(_running_product(factor, name) ** power for factor, power in factors_of(step)))
    (found,) = products_of(product, frozenset({name}))
    exponentials = {atom: power for atom, power in found.powers.items() if is_op(atom, "^")}
    base = factored(app("*", *(atom.children[0] ** power for atom, power in exponentials.items())))
    others = {atom: power for atom, power in found.powers.items() if atom not in exponentials}
    return replace(found, powers=others).term * base ** Var(name)


def _by_recurrence(total: Sum, name: str) -> Term:
    if (relation := recurrence(total, name)) is None:
        raise Rejected("the sum meets no recurrence of the first order")
    (now, _), (then, _) = relation.sums
    n, general = Var(name), _solution(simple(-now / then), name)
    forcing = tidied(relation.increase / then + app("+", *later_terms(total, name)))
    for start in map(term_of, range(_FIRST_VALUES)):
        with contextlib.suppress(Rejected):
            first, scale, lead = (simple(substitute(t, {name: start})) for t in (total.term, general, then))
            require(holds(canonical(substitute(total.in_order, {name: start}))), "the range runs backward")
            require(not has_sum(first) and ZERO not in (first if forcing == ZERO else ONE, lead), "too early")
            j = fresh("j", total.term.free)
            gain = substitute(forcing / substitute(general, {name: n + 1}), {name: Var(j)})
            gains = _by_partial_sums(Sum(j, start, n - 1, simple(gain)))
            return tidied(general * (first / scale + gains))
    raise Rejected("the recurrence has no solution in closed form")


def _by_partial_sums(total: Sum) -> Term:
    if (found := indefinite(total)) is None:
        raise Rejected("the partial sums have no closed form")
    return found.increase / found.sums[0][0]


def _last_of_support(total: Sum) -> int | None:
    """An index past which a factor such as binomial(2, k) makes every term 0."""
    tops = (
        f.children[0]
        for f, power in factors_of(total.summand)
        if power > 0 and is_op(f, "binomial") and f.children[1] == Var(total.index)
    )
    return min(
        (top for top in map(whole, tops) if top is not None and 0 <= top <= _LONGEST_SUPPORT), default=None
    )


def by_sympy(total: Sum, context: Sequent) -> Term:
    require(_last_of_support(total) is None, "SymPy ignores where the terms vanish")
    from workbench.backends.calculus import summation as sympy_summation

    with clock.attempt(_SECONDS_FOR_SYMPY):
        return tidied(sympy_summation(total.term, context.variables))
    raise Rejected("SymPy takes too long")


def by_telescoping(total: Sum, context: Sequent) -> Term:
    """For the sums that SymPy leaves open or gets wrong: it has no algorithm of Zeilberger."""
    if (last := _last_of_support(total)) is not None and not total.first.free:
        return simple(replace(total, last=term_of(last)).term)
    with contextlib.suppress(Rejected):
        return tidied(_by_partial_sums(total))
    for name, domain in context.variables:
        with contextlib.suppress(Rejected):
            if is_op(domain, "N", "Z"):
                return _by_recurrence(total, name)
    found = as_sauer(total)
    if found and linearly(context.concluding(found.needs[0]).statement):
        return tidied(found.increase)
    partly = f", but if {found.needs[0]} it is {tidied(found.increase)}" if found else ""
    raise Rejected(f"no closed form was found for {total.term}{partly}")


def _special_values(total: Sum, general: Term, context: Sequent) -> Iterator[tuple[str, Term]]:
    """Where the general form has a pole, or differs from the first few sums."""
    for factor, power in factors_of(general):
        if power < 0 and factor.free:
            yield from ((max(factor.free), root) for root in zeros(factor, max(factor.free)))
    for name in (name for name in context.names if name in total.last.free):
        last = _last_of_support(total)
        for value in map(term_of, range(_FIRST_VALUES + (last or 0))):
            with contextlib.suppress(Rejected):
                gap = simple(substitute(total.term - general, {name: value}))
                if (isinstance(gap, Num) or last is not None) and gap != ZERO:
                    yield name, value


def _closed_sum(total: Sum, context: Sequent, proposer: Proposer) -> Term:
    def never(condition: Term) -> bool:
        return bool(linearly(context.concluding(app("not", condition)).statement))

    inside = Sequent(
        (*context.variables, (total.index, INTEGERS)),
        (*context.conditions, app("in", Var(total.index), app("range", total.first, total.last))),
        context.body,
    )
    total = replace(total, summand=closed(total.summand, inside, proposer))
    if _last_of_support(total) is None and not indefinite(total) and (parts := unlike_parts(total)):
        return app("+", *(_closed_sum(part, context, proposer) for part in parts))
    backward, result = app("not", total.in_order), proposer(total, context)
    context, may_run_backward = context.assuming(total.in_order), not never(backward)
    for name, value in reversed(dict.fromkeys(_special_values(total, result, context))):
        if not never(special := app("==", Var(name), value)):
            there = closed(substitute(total.term, {name: value}), context.fixing(name, value), proposer)
            result = app("if", special, there, result)
    shift = offset(total.last)
    empty = app("<", simple(total.last - shift), simple(total.first - shift))
    return app("if", empty, ZERO, result) if may_run_backward else result


def closed(term: Term, context: Sequent, proposer: Proposer = by_telescoping) -> Term:
    """The term without its sums. It raises `Rejected` if one has no closed form that can be found."""
    if isinstance(term, App) or not has_sum(term):
        return term.map(lambda part: closed(part, context, proposer)) if isinstance(term, App) else term
    if not summation(plain := canonical(term)):
        require(plain != term, f"no closed form was found for {term}")
        return tidied(closed(plain, context, proposer))
    return _closed_sum(indexed_anew(Sum.of(plain), context), context, proposer)


def indexed_anew(total: Sum, context: Sequent) -> Sum:
    index = fresh(total.index, context.names)
    return replace(total, index=index, summand=total.at(Var(index)))
