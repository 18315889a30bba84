"""Score the claims of trial.toml.

    python benchmarks/trial.py [NUMBER ...] [--timeout SECONDS]

A closed form is compared with the expected one at seeded points that meet the question's `assuming=`.
The exit status is 1 if an answer is wrong.
"""

import argparse
import random
import re
import sys
import time
import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import sympy

import workbench as wb

VERDICTS = ("proved", "refuted")


def agrees(value: sympy.Expr, expected: str, question: str) -> bool:
    value = value.subs({symbol: sympy.Symbol(symbol.name) for symbol in value.free_symbols})
    names = {name: sympy.Symbol(name) for name in ("B", "L", "S")}
    truth = sympy.sympify(expected, names)
    conditions = question.partition("assuming=")[2][:-1] or "True"
    restricted = map(sympy.Symbol, re.findall(r"\b[A-Za-z]\b", conditions))
    symbols = sorted({*value.free_symbols, *truth.free_symbols, *restricted}, key=str)
    generator = random.Random(0)
    for _ in range(200):
        point = {symbol: _sample(symbol.name, generator) for symbol in symbols}
        allowed = all(_holds(condition, point) for condition in conditions.split(" and "))
        if allowed and not abs((value - truth).subs(point).evalf(30)) < 1e-20:
            return False
    return True


def _sample(name: str, generator: random.Random) -> sympy.Rational:
    if name in ("eps", "eta"):
        return sympy.Rational(generator.randint(1, 19), 20)
    if name in ("d", "m"):
        return sympy.Integer(generator.randint(1, 9))
    return sympy.Rational(generator.randint(-20, 40), 13)


def _holds(chain: str, point: dict[sympy.Symbol, sympy.Rational]) -> bool:
    """Whether `a < b < c`, or `a > b`, holds at the point."""
    sides = chain.split("<") if "<" in chain else chain.split(">")[::-1]
    names = {symbol.name: value for symbol, value in point.items()}
    values = [sympy.sympify(side, names) for side in sides]
    return all(low < high for low, high in pairwise(values))


def score(claim: dict[str, str], timeout: float) -> tuple[str, str]:
    try:
        result = wb.ask(claim["ask"], timeout=timeout)
    except wb.InputError as error:
        return "refused", str(error)
    if result.status in ("unknown", "bounded"):
        return "open", result.status
    if result.status == "exact" and claim["answer"] not in VERDICTS:
        right = agrees(sympy.sympify(result.value), claim["answer"], claim["ask"])
        return "right" if right else "WRONG", str(result.value)
    return "right" if result.status == claim["answer"] else "WRONG", result.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("numbers", type=int, nargs="*", help="the claims to ask, from 1; by default all")
    parser.add_argument("--timeout", type=float, default=30, help="seconds for one claim")
    options = parser.parse_args()
    claims = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["claim"]
    outcomes: Counter[str] = Counter()
    for number in options.numbers or range(1, len(claims) + 1):
        claim, start = claims[number - 1], time.perf_counter()
        outcome, answer = score(claim, options.timeout)
        outcomes[outcome] += 1
        print(
            f"{number:3} {outcome:7} {time.perf_counter() - start:5.1f} s  {claim['about']}: {answer}",
            flush=True,
        )
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    sys.exit("WRONG" in outcomes)


if __name__ == "__main__":
    main()
