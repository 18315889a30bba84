"""Random small formulas, beside Python's own evaluation of the same text over a grid."""

import itertools
import math
import re
from fractions import Fraction

from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.arithmetic.polynomials import to_fmpq
from workbench.checker.evaluate import holds
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.classes.flattening import flattened

OPS = st.sampled_from(["<", "<=", ">", ">=", "<", "<=", ">", ">=", "==", "!="])
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
RENAMED = dict(zip("xyab", "uvqp", strict=True))
SHIFTS = st.integers(-1, 1)
FUNCTIONS = {"abs": abs, "min": min, "max": max, "sign": lambda u: (u > 0) - (u < 0), "floor": math.floor}


def atoms(lefts, rights):
    return st.tuples(st.sampled_from(lefts), OPS, st.sampled_from(rights), SHIFTS)


def formulas(leaves, size=3):
    return st.recursive(
        leaves, lambda part: st.tuples(st.sampled_from(["and", "or"]), part, part), max_leaves=size
    )


def written(formula, scale=1, dual=False):
    """With `dual`, the negation by De Morgan's laws, with the operands in the other order."""
    if len(formula) == 4:
        left, op, right, shift = formula
        return f"{scale}*({left}) {NEGATED[op] if dual else op} {scale}*({right} + ({shift}))"
    op, *parts = formula
    op = {"and": "or", "or": "and"}[op] if dual else op
    return f" {op} ".join(f"({written(part, scale, dual)})" for part in parts[:: -1 if dual else 1])


def labelings(text, points, concepts):
    member = eval(f"lambda x, y, a, b: {text}", dict(FUNCTIONS))
    return {tuple(member(*point, *concept) for point in points) for concept in concepts}


def ends(result):
    exact = result.status == "exact"
    assert exact or result.status == "bounded", result.reason
    return (result.value, result.value) if exact else (result.lower, result.upper)


def grid(reach, steps):
    # Quarters and halves are exact in floats.
    return [i / steps for i in range(-reach * steps, reach * steps + 1)]


THRESHOLDS = formulas(atoms(["x", "y", "x + y", "0"], ["a", "b", "-a"]))
# Each cell of these lines has a point whose coordinates are quarters.
DIAGONALS = formulas(atoms(["x", "y", "abs(x - a)", "max(x, b)"], ["a", "b"]))
CURVES = formulas(atoms(["a*x", "a*x + b*y", "(x - a)**2", "y*y", "min(x, a)"], ["b", "y", "a*b"]), size=2)
POINTS = st.lists(st.tuples(SHIFTS, SHIFTS), max_size=7)
PLANE = list(itertools.product(grid(7, 4), repeat=2))


@settings(max_examples=cases(50))
@given(st.one_of(THRESHOLDS, DIAGONALS), POINTS)
def test_labelings_are_those_of_a_grid_that_meets_every_cell(ask, formula, points):
    text = written(formula)
    result = ask(f"labelings({{(x, y): {text} where (a, b) in R}}, {points})")
    shown = {tuple(label == "1" for label in labels) for labels in result.shows["labelings"]}
    assert shown >= labelings(text, points, PLANE)
    assert result.value == len(shown)
    for labels, concept in result.shows["labelings"].items():
        assert labelings(text, points, [(concept["a"].value, concept["b"].value)]) == {
            tuple(b == "1" for b in labels)
        }


@settings(max_examples=cases(15))
@given(CURVES, POINTS.filter(lambda points: len(points) <= 4))
def test_labelings_of_curves_hold_those_of_a_grid(ask, formula, points):
    text = written(formula)
    result = ask(f"labelings({{(x, y): {text} where (a, b) in R}}, {points})")
    assert ends(result)[1] >= len(labelings(text, points, itertools.product(grid(3, 4), repeat=2)))


def most_labelings(text, size):
    """Over a few sets of grid points, and a grid of concepts."""
    points = list(itertools.product(grid(1, 2), repeat=2))
    table = labelings(text, points, itertools.product(grid(3, 4), repeat=2))
    sets = itertools.islice(
        itertools.combinations(range(len(points)), size), 0, None, max(1, 5 ** (size - 2))
    )
    return max(len({tuple(row[i] for i in chosen) for row in table}) for chosen in sets)


@settings(max_examples=cases(10))
@given(st.one_of(THRESHOLDS, DIAGONALS, CURVES))
def test_no_upper_bound_is_below_a_witness(ask, formula):
    family = f"{{(x, y): {(text := written(formula))} where (a, b) in R}}"
    counts = {size: most_labelings(text, size) for size in (1, 2, 3, 4)}
    dimension = max((size for size, count in counts.items() if count == 2**size), default=0)
    for question, least in ((f"vc({family})", dimension), (f"growth({family}, 3)", counts[3])):
        if (result := ask(question, seconds=0.5)).status != "unknown":
            assert ends(result)[1] >= least
    if (result := ask(f"growth({family}, n)", seconds=0.3)).status != "unknown":
        ceiling = result.value_term or result.upper_term
        for size, count in counts.items():
            assert holds(parse(f"({ceiling}) >= {count}"), {"n": to_fmpq(Fraction(size))})


@settings(max_examples=cases(15))
@given(THRESHOLDS, st.sampled_from([2, "0.5", 7]))
def test_the_dimension_survives_restatement(ask, formula, scale):
    renamed = re.sub(r"\b[xyab]\b", lambda name: RENAMED[name[0]], written(formula, scale, dual=True))
    plain, restated = (
        ask(text) for text in (f"vc({{(x, y): {written(formula)}}})", f"vc({{(v, u): not ({renamed})}})")
    )
    assert plain.status == restated.status == "exact"
    assert plain.value == restated.value


def terms(leaves):
    one = st.sampled_from(["abs({})", "sign({})", "-({})", "({})**2", "1/(1 + ({})**2)", "2*({})"])
    two = st.sampled_from(
        ["({}) + ({})", "({})*({})", "max({}, {})", "min({}, {})", "(({0}) if ({0}) < ({1}) else ({1}) - 1)"]
    )
    return st.recursive(
        leaves,
        lambda part: st.builds(str.format, one, part) | st.builds(str.format, two, part, part),
        max_leaves=4,
    )


TERMS = terms(st.sampled_from(["x", "a", "b", "1", "x - a", "x*b"]))
VALUES = [Fraction(i, 2) for i in (-3, -2, 0, 1, 2)]


@settings(max_examples=cases(80))
@given(formulas(st.tuples(TERMS, OPS, TERMS, SHIFTS), size=2), st.booleans())
def test_a_flat_formula_means_the_same(formula, thorough):
    text = written(formula)
    member = eval(f"lambda x, a, b: {text.replace('1/(', 'ONE/(')}", {**FUNCTIONS, "ONE": Fraction(1)})
    flat = flattened(read(parse(f"{{x: {text}}}")), thorough).body
    for values in itertools.product(VALUES, repeat=3):
        assert holds(flat, dict(zip("xab", map(to_fmpq, values), strict=True))) == member(*values)


@settings(max_examples=cases(30))
@given(OPS, st.sampled_from(["a", "x - a", "-1", "0"]), st.sampled_from(["x", "a", "1", "-2"]))
def test_square_roots_are_removed_exactly(op, slope, rest):
    flat = flattened(read(parse(f"{{x: ({slope})*sqrt((x + a)^2) {op} {rest}}}"))).body
    member = eval(f"lambda x, a: ({slope})*abs(x + a) {op} {rest}")
    for values in itertools.product(VALUES, repeat=2):
        assert holds(flat, dict(zip("xa", map(to_fmpq, values), strict=True))) == member(*values)


@settings(max_examples=cases(40))
@given(
    formulas(atoms(["u", "2*u", "a*u", "x*u", "x - u"], ["x", "a", "0"])),
    st.sampled_from(["R", "Z", "N", "-1..2"]),
    st.booleans(),
)
def test_linear_quantifiers_are_removed_exactly(formula, domain, universal):
    text = written(formula)
    flat = flattened(read(parse(f"{{x: {'forall' if universal else 'exists'} u in {domain}: {text}}}"))).body
    member = eval(f"lambda x, a, u: {text}")
    over = {"R": grid(6, 4), "Z": range(-6, 7), "N": range(7), "-1..2": range(-1, 3)}[domain]
    for values in itertools.product((-1, 0, 1), repeat=2):
        expected = (all if universal else any)(member(*values, u) for u in over)
        assert holds(flat, dict(zip("xa", map(to_fmpq, map(Fraction, values)), strict=True))) == expected
