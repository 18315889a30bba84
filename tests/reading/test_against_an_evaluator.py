"""A random formula is read with the value that its writer gave it, or refused. A careful one is read."""

import math
import operator
import random

import numpy as np
import pytest
import written_formulas as written
from mpmath import mp, mpf
from scale import cases

from workbench.checker.terms import App, Binder, Call, Num, Var
from workbench.reading.doubts import read_typed
from workbench.reading.errors import InputError
from workbench.reading.parser import parse

VECTORS = {"u": np.array([0.7, -1.3, 0.4]), "v": np.array([-0.2, 0.9, 1.6])}
NAMES = {
    **written.FREE,
    **{"d": 3, "b": written.term_of_sequence},
    **{f"b_{k}": written.term_of_sequence(k) for k in range(5)},
    **{name: lambda k, given=given: mpf(given[int(k) - 1]) for name, given in VECTORS.items()},
    **{f"{name}_{k}": mpf(each) for name, given in VECTORS.items() for k, each in enumerate(given, 1)},
}
OPERATIONS = {
    **{name: getattr(mp, name) for name in ("sin", "cos", "tanh", "log", "exp", "sqrt", "factorial")},
    **{"neg": operator.neg, "/": operator.truediv, "^": operator.pow, "abs": abs, "e": lambda: mp.e},
    **{"not": operator.not_, "iff": operator.eq, "implies": operator.le, "entry": operator.call},
    **{"floor": written.floor, "ceil": lambda a: -written.floor(-a), "log2": lambda a: mp.log(a, 2)},
    **{"%": lambda a, m: a - m * written.floor(a / m), "in": lambda a, members: a in members},
    **{"range": lambda low, high: [mpf(k) for k in range(int(low), int(high) + 1)]},
    **{
        "R": lambda: written.REAL_LINE,
        "Z": lambda: written.REAL_LINE[1::2],
        "true": lambda: True,
        "false": bool,
    },
    **{"integral": written.integral, "derivative": written.derivative, "limit": written.limit},
}
JOINS = {
    **{"+": mp.fsum, "sum": mp.fsum, "*": mp.fprod, "prod": mp.fprod, "min": min, "max": max, "sup": max},
    **{"and": all, "forall": all, "or": any, "exists": any, "set": list},
}


def value_of(term, names):
    match term:
        case Num(number):
            return mpf(number.numerator) / number.denominator
        case Var(name):
            return names[name]
        case App("if", (test, chosen, other)):
            return value_of(chosen if value_of(test, names) else other, names)
        case Binder("->", ((name, _),)):
            return lambda given: value_of(term.body, names | {name: given})
        case Binder(kind, variables):
            cases = [names]
            for name, domain in variables:
                cases = [each | {name: member} for each in cases for member in value_of(domain, each)]
            kept = (each for each in cases if all(value_of(test, each) for test in term.conditions))
            return JOINS[kind]([value_of(term.body, each) for each in kept])
    op, parts = (
        term.name if isinstance(term, Call) else term.op,
        [value_of(part, names) for part in term.args],
    )
    if op in ("<", "<=", "==", "!=", ">=", ">"):
        return written.compare(op, *parts)
    return JOINS[op](parts) if op in JOINS else OPERATIONS[op](*parts)


def a_number(writer):
    formula = writer.number(writer.chance.randint(1, 4))
    return formula.text, lambda: formula.value(written.FREE), lambda reading: reading


def a_statement(writer):
    depth = writer.chance.randint(1, 3)
    formula = writer.quantified(depth, "", True) if writer.chance.random() < 0.3 else writer.statement(depth)
    return formula.text, lambda: formula.value(written.FREE), lambda reading: reading


def a_function_of_vectors(writer):
    def left_side(reading):
        return left_side(reading.body) if isinstance(reading, Binder) else reading.children[0]

    length = writer.chance.choice("3d")
    formula = writer.of_vectors(writer.chance.randint(0, 2), length)
    latex, plain = [r"\forall u, v \in \mathbb{R}^#1: #2 > 0"], ["forall u, v in R^#1: #2 > 0"]
    text = writer.fill(latex, plain, length, formula.text)
    return text, lambda: formula.value(written.FREE | VECTORS), left_side


@pytest.mark.parametrize("is_latex", [True, False], ids=["latex", "plain"])
@pytest.mark.parametrize("write", [a_number, a_statement, a_function_of_vectors])
def test_a_formula_is_read_as_it_was_meant(write, is_latex):
    compared, refused, seed = 0, 0, 0
    while compared < cases(40):
        seed += 1
        writer = written.Writer(random.Random(seed), is_latex, is_careful=seed % 5 == 0)
        text, meant, part_of = write(writer)
        try:
            with mp.workdps(40):
                expected = meant()
        except ArithmeticError:
            continue
        try:
            reading = read_typed(parse(f"${text}$" if is_latex else text))
        except InputError as error:
            assert not writer.is_careful, f"{text}\n{error}"
            refused += 1
            continue
        with mp.workdps(40):
            found = value_of(part_of(reading), NAMES)
        assert math.isclose(found, expected, rel_tol=1e-7, abs_tol=1e-7), f"{text}\n{reading}"
        compared += 1
    print(f"{compared} compared, {refused} refused")
    assert refused < compared / 2
