"""Each stated fact, and each shipped lemma, against an evaluator that shares nothing with the checker."""

import math
import operator
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.steps import rests_on
from workbench.checker.terms import Num, Var
from workbench.prover.integers.deduction import stated
from workbench.prover.integers.lemmas import LEMMAS, facts

STATEMENTS = {fact.name: fact.statement for fact in stated()}
STATEMENTS |= {name: fact.statement for name, fact in facts().items()}
SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
WHOLE = st.one_of(st.integers(0, 4), st.integers(0, 60))
DOMAINS = {
    "N": WHOLE,
    "Z": st.one_of(st.integers(-2, 4), st.integers(-30, 60)),
    "R": st.one_of(
        st.integers(-2, 4), st.fractions(0, 1, max_denominator=50), st.fractions(-9, 30, max_denominator=9)
    ),
}


def ball(number):
    return number if isinstance(number, arb) else arb(fmpq(number.numerator, number.denominator))


def exact_or_ball(operation):
    return lambda *parts: operation(
        *(parts if all(isinstance(p, Fraction) for p in parts) else map(ball, parts))
    )


def power(base, exponent):
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base ** int(exponent)
    if isinstance(base, Fraction) and base == 0 and exponent > 0:
        return base
    assert ball(base) > 0
    return ball(base) ** ball(exponent)


def binomial(top, bottom):
    assert bottom.denominator == 1
    return math.prod((top - i) / (i + 1) for i in range(int(bottom))) * Fraction(bottom >= 0)


def sauer(size, dimension):
    return Fraction(sum(math.comb(int(size), i) for i in range(int(dimension) + 1)))


FUNCTIONS = {
    "+": exact_or_ball(lambda *parts: sum(parts)),
    "*": exact_or_ball(lambda *parts: math.prod(parts)),
    "/": exact_or_ball(operator.truediv),
    "neg": operator.neg,
    "^": power,
    "binomial": binomial,
    "sauer": sauer,
    "factorial": lambda n: Fraction(math.factorial(int(n))),
    "exp": lambda u: ball(u).exp(),
    "log": lambda u: ball(u).log(),
    "sqrt": lambda u: ball(u).sqrt(),
    "e": arb.const_e,
    "pi": arb.pi,
    "iff": operator.eq,
}


def evaluated(term, point):
    """Balls that overlap at this precision count as equal."""
    if isinstance(term, Num | Var):
        return term.value if isinstance(term, Num) else point[term.name]
    parts = (evaluated(part, point) for part in term.args)
    match term.op:
        case "and" | "or":
            return (all if term.op == "and" else any)(parts)
        case "implies":
            return not next(parts) or next(parts)
        case "if":
            return evaluated(term.args[1 if next(parts) else 2], point)
        case "in":
            return (number := next(parts)).denominator == 1 and (term.args[1].op == "Z" or number >= 0)
        case op if op in SIGNS:
            gap = exact_or_ball(operator.sub)(*parts)
            assert ball(gap).is_finite()
            return int(gap > 0) - int(gap < 0) in SIGNS[op]
    return FUNCTIONS[term.op](*parts)


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_in_ball_arithmetic(name, monkeypatch):
    monkeypatch.setattr(ctx, "prec", 400)
    statement, admitted = STATEMENTS[name], []

    @settings(max_examples=cases(60))
    @given(st.fixed_dictionaries({n: DOMAINS[over.op].map(Fraction) for n, over in statement.variables}))
    def holds(point):
        if all(evaluated(condition, point) for condition in statement.conditions):
            admitted.append(point)
            assert evaluated(statement.body, point)

    holds()
    assert admitted


@pytest.mark.parametrize("name", LEMMAS)
def test_each_lemma_is_proved_from_the_elementary_facts(name):
    step = facts()[name].step()
    assert step.claim == facts()[name].statement
    assert set(rests_on([step])) <= {
        "checker",
        "solver",
        *(f"theorem:{g}" for g in STATEMENTS if g != "stirling"),
    }
