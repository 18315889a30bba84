"""Random statements from the whole grammar, against mpmath on a dense grid."""

import itertools
import random

import mpmath as mp
import pytest
from scale import cases

from workbench import InputError, clock
from workbench.queries.answering import answer

NOISE = mp.mpf(10) ** -30


class NoValue(Exception):
    pass


class TooClose(Exception):
    """Rounding could decide the outcome."""


def sign(number):
    if 0 < abs(number) < NOISE or abs(number) > 10**20:
        raise TooClose
    return mp.sign(number)


def where(condition, compute):
    if not condition:
        raise NoValue
    return compute()


def floor(u):
    sign(u - mp.nint(u))
    return mp.floor(u)


def power(base, exponent):
    sign(base), sign(exponent), floor(exponent)
    if abs(exponent) > 200:
        raise TooClose
    defined = base > 0 or (exponent >= 0 if base == 0 else exponent == mp.floor(exponent))
    return where(defined, lambda: base**exponent)


UNARY = {
    "-({})": lambda u: -u,
    "abs({})": abs,
    "({})^2": lambda u: u**2,
    "({})^3": lambda u: u**3,
    "({})^(-1)": lambda u: power(u, -1),
    "({})^(3/2)": lambda u: power(u, mp.mpf(3) / 2),
    "sqrt({})": lambda u: where(sign(u) >= 0, lambda: mp.sqrt(u)),
    "log({})": lambda u: where(sign(u) > 0, lambda: mp.log(u)),
    "exp({})": lambda u: power(mp.e, u),
    "2^({})": lambda u: power(mp.mpf(2), u),
    "sin({})": mp.sin,
    "cos({})": mp.cos,
    "tanh({})": mp.tanh,
    "atan({})": mp.atan,
    "floor({})": floor,
    "sign({})": sign,
}
BINARY = {
    "({} + {})": lambda u, v: u + v,
    "({} - ({}))": lambda u, v: u - v,
    "({})*({})": lambda u, v: u * v,
    "({})/({})": lambda u, v: where(sign(v), lambda: u / v),
    "(({}) % ({}))": lambda u, v: where(sign(v), lambda: u - v * floor(u / v)),
    "({})^({})": power,
    "min({}, {})": min,
    "max({}, {})": max,
}
SIGNS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
GRIDS = {
    "R": [k / 8 for k in range(-24, 25)] + [-40, -7, 2**-10, -(2**-10), 7, 40],
    "Z": range(-9, 10),
    "N": range(14),
}


def number(rng, names, depth):
    """Its text, and its function."""
    if depth == 0 or rng.random() < 0.15:
        leaf = rng.choice([*names, *names, *names, "0", "1", "2", "3", "0.5"])
        return leaf, lambda point: mp.mpf(point.get(leaf, leaf))
    table = rng.choice([UNARY, BINARY])
    shape = rng.choice([*table, *list(table)[:3]])
    texts, parts = zip(*(number(rng, names, depth - 1) for _ in range(shape.count("{}"))), strict=True)
    return shape.format(*texts), lambda point: table[shape](*(part(point) for part in parts))


def comparison(rng, names, depth):
    (left, f), (right, g), op = number(rng, names, depth), number(rng, names, 1), rng.choice([*SIGNS])

    def holds(point):
        u, v = f(point), g(point)
        if not sign(u - v) and (u * 2**20) % 1:
            raise TooClose
        # A function that has flattened out can seem to reach its limit.
        if u == v and any(name in left + right for name in ("tanh", "exp", "^")):
            raise TooClose
        return sign(u - v) in SIGNS[op]

    return f"{left} {op} {right}", holds


def outcomes(names, domain, condition, body):
    grid = GRIDS[domain] if len(names) == 1 else GRIDS[domain][::3]
    for values in itertools.product(grid, repeat=len(names)):
        point = dict(zip(names, values, strict=True))
        try:
            yield not condition(point) or body(point), point
        except NoValue:
            yield None, point
        except TooClose:
            continue


def last_result(text, seconds):
    result = None
    try:
        with clock.limit(seconds):
            for result in answer(text, [text]):
                if result.status != "unknown":
                    break
    except (clock.OutOfTime, InputError):
        pass
    return result


@pytest.mark.parametrize("batch", range(cases(4)))
def test_nothing_is_proved_that_fails_on_the_grid(batch):
    for seed in range(25 * batch, 25 * batch + 25):
        rng = random.Random(seed)
        names, domain = rng.choice([["x"], ["x"], ["x", "y"]]), rng.choice("RRRZN")
        guard, condition = comparison(rng, names, 1) if rng.random() < 0.6 else ("true", lambda _: True)
        claim, body = comparison(rng, names, rng.choice([2, 2, 3]))
        with mp.workdps(60):
            found = list(outcomes(names, domain, condition, body))
        text = f"forall {', '.join(names)} in {domain} where {guard}: {claim}"
        failures = [point for outcome, point in found if not outcome]
        result = last_result(text, 0.5)
        if result is None:
            continue
        assert result.status != "proved" or not failures, (text, failures[0])
        point = result.witness.get("counterexample", {}) if result.status == "refuted" else {}
        if len(point) == len(names) and all(v.is_Rational and 2**20 % v.q == 0 for v in point.values()):
            exact = {name: mp.mpf(value.p) / value.q for name, value in point.items()}
            try:
                with mp.workdps(60):
                    assert condition(exact), text
                    assert not body(exact), text
            except TooClose:
                continue
