import itertools
import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest
from scale import cases

import workbench as wb
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import substitute, term_of
from workbench.prover.goals import Hints
from workbench.prover.integers.lemmas import library
from workbench.prover.integers.proofs import attempts
from workbench.prover.integers.residues import by_period
from workbench.reading.conventions import read
from workbench.reading.parser import parse


@pytest.mark.parametrize(
    "text",
    [
        "forall (m, k) in N where m >= k, k >= 1: sum(binomial(m, i) for i in 0..k) <= (3*m/k)^k",
        "forall p in N: forall q in 1..p: sauer(2*p, q) <= e^q*(2*p)^q/q^q",
        "forall (m, k) in N: sauer(m, k) <= (m + 2)^(k + 1)",
        "forall (m, k) in N where m >= 2*k: sauer(m, k) <= (k + 1)*binomial(m, k)",
        "forall (n in N, x in R, y in R): sum(binomial(n, k)*x^k*y^(n - k) for k in 0..n) == (x + y)^n",
        "forall n in N where n >= 1: sum(1/k for k in 1..n) <= 1 + log(n)",
        "forall n in N: sum(1/k^2 for k in 1..n) <= 1.65",
        "forall (n, k) in N: binomial(2*n, k) <= binomial(2*n, n)",
        "forall (m, k) in N where m >= 1: sqrt(log(sauer(m, k))/m) <= sqrt(k*log(m + 1)/m)",
        "forall n in N: sum(binomial(n, k)*(k + 2^k) for k in 0..n) >= 3^n",
        "forall n in N where n >= 1: (2^(2*n - 1) + 3^(2*n - 1)) % 5 == 0",
        "forall n in Z: n*(n + 1)*(2*n + 1)/6 in Z",
        "not exists (n, d) in N: sauer(n, d) > 2^n",
    ],
)
def test_true_statements_are_proved_and_replay(text, ask, replays):
    result = ask(text)
    assert result.status == "proved"
    assert replays(result)


@pytest.mark.parametrize("constant", ["2", "2.7"])
def test_a_constant_below_e_fails_far_out(constant, ask):
    found = ask(f"forall (m, k) in N where m >= k >= 1: sauer(m, k) <= ({constant}*m/k)^k").witness
    m, k = (int(found["counterexample"][name]) for name in "mk")
    assert sum(math.comb(m, i) for i in range(k + 1)) > (Fraction(constant) * m / k) ** k


SUMMANDS = [
    ("{a}*k^2 + {b}*k", lambda k, n, a, b: a * k**2 + b * k),
    ("(k + {a})*({b})^k", lambda k, n, a, b: (k + a) * Fraction(b) ** k),
    ("1/((k + 4)*(k + 5))", lambda k, n, a, b: Fraction(1, (k + 4) * (k + 5))),
    ("({b})^k*binomial(n, k)", lambda k, n, a, b: b**k * math.comb(n, k)),
    ("(k + {a})*binomial(n, k)", lambda k, n, a, b: (k + a) * math.comb(n, k)),
    ("binomial(k + {a}, {a})*(n - k)", lambda k, n, a, b: math.comb(k + a, a) * (n - k)),
]


@pytest.mark.parametrize("seed", range(cases(len(SUMMANDS))))
def test_closed_forms_agree_with_adding_up(seed, ask):
    chance = random.Random(seed)
    text, summand = SUMMANDS[seed % len(SUMMANDS)]
    a, b = chance.randint(1, 3), chance.choice([-2, -1, 2, 3])
    first, shift = chance.randint(0, 2), chance.randint(-1, 1)
    result = ask(f"sum({text.format(a=a, b=b)} for k in {first}..n + {shift})")
    assert result.status == "exact"
    assert "sum" not in str(result.value_term)
    for n in range(9):
        found = literal(value(substitute(result.value_term, {"n": term_of(n)})))
        assert found == term_of(sum(summand(k, n, a, b) for k in range(first, n + shift + 1)))


@pytest.mark.parametrize(
    ("text", "point", "expected"),
    [
        ("sum(x^k for k in 0..n)", {"x": 1, "n": 4}, 5),
        ("sum((-1)^k*binomial(n, k) for k in 0..n)", {"n": 0}, 1),
        ("sum(k for k in a..b)", {"a": 5, "b": 1}, 0),
        ("sum(i*j for i in 1..n for j in 1..i)", {"n": 2}, 7),
        ("sum(k for k in 1..10^9)", {}, 10**9 * (10**9 + 1) // 2),
    ],
)
def test_closed_forms_at_their_edges(text, point, expected, ask):
    form = ask(text).value_term
    assert "sum" not in str(form)
    assert value(substitute(form, {name: term_of(at) for name, at in point.items()})) == expected


@pytest.mark.parametrize("seed", range(cases(4)))
def test_an_induction_never_proves_a_claim_with_one_bad_case(seed, ask):
    bad = random.Random(seed).choice([0, 1, 7, 40])
    claim = f"sum(2*k + 1 for k in 0..n) == (n + 1)^2 + (1 if n == {bad} else 0)"
    result = ask(f"forall n in N: {claim}", Hints("n"))
    assert result.status == "refuted"
    assert (f"the step from n = {bad - 1} to {bad}" if bad else "the base case n = 0") in result.notes[0]


@pytest.mark.parametrize("seed", range(cases(30)))
def test_remainders_agree_with_counting_up(seed):
    chance = random.Random(seed)
    modulus, base, factor, degree, first = (
        chance.randint(*ends) for ends in [(2, 24), (-6, 9)] + [(0, 3)] * 3
    )
    remainder = chance.randrange(modulus)
    text = f"forall n in N where n >= {first}: (({base})^n + {factor}*n^{degree}) % {modulus} != {remainder}"
    expected = all((base**n + factor * n**degree) % modulus != remainder for n in range(first, 700))
    assert bool(by_period(read(parse(text)))) == expected


def test_a_linear_deduction_needs_no_solver(ask, replays):
    result = ask("forall (m, k) in N: sauer(m, k) <= 2^m")
    assert result.status == "proved"
    assert "solver" not in result.rests_on
    assert replays(result)


def test_a_true_claim_whose_step_fails_says_so(ask):
    result = ask("forall n in N: sum(1/k^2 for k in 1..n) <= 2", Hints("n"))
    assert result.status == "proved"
    assert "the step from n to n + 1 could not be proved" in result.notes[0]


def test_a_lemma_outside_its_conditions_proves_nothing(ask):
    lemma = ask("forall x where x >= 1: x <= x^2").steps[0]
    result = ask("forall y where y > 0: y <= y^2", Hints(using=((lemma, {"x": parse("y")}),)))
    assert result.status == "refuted"
    assert "its conditions fail at y = " in result.notes[0]


def test_a_proof_by_a_lemma_holds_that_lemma(ask, replays):
    lemma = ask("forall x: 1 + x <= exp(x)").steps[0]
    result = ask("forall p: 1 - p <= exp(-p)", Hints(using=((lemma, {"x": parse("-p")}),)))
    assert lemma.claim in [premise.claim for premise in result.steps[0].premises]
    assert replays(result)


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("y", None, "y is real"),
        ("m", None, "no variable m"),
        (None, {"z": "y"}, "to z"),
        (None, {"x": "w"}, "mentions w"),
    ],
)
def test_a_hint_that_does_not_fit_is_bad_input(name, values, cause, ask):
    lemma = ask("forall x: x <= x + 1").steps[0]
    using = ((lemma, {key: parse(text) for key, text in values.items()}),) if values else ()
    with pytest.raises(wb.InputError, match=cause):
        ask("forall y: y <= y + 2", Hints(name, using))


def sauer(n, d):
    return sum(math.comb(n, i) for i in range(d + 1))


COUNTS = {
    "sauer(n, d)": sauer,
    "sauer(n + 1, d - 1)": lambda n, d: sauer(n + 1, d - 1),
    "sum(binomial(n, i) for i in 1..d)": lambda n, d: sauer(n, d) - 1,
    "binomial(n + 1, d)": lambda n, d: math.comb(n + 1, d),
    "n^d": lambda n, d: n**d,
    "(n + 1)^d": lambda n, d: (n + 1) ** d,
    "2^(n - 1)": lambda n, d: Fraction(2) ** (n - 1),
    "factorial(d)": lambda n, d: math.factorial(d),
    "sum(i for i in d..n)": lambda n, d: sum(range(d, n + 1)),
}


@pytest.mark.parametrize("seed", range(cases(4)))
def test_a_statement_that_fails_only_at_its_edges_is_not_proved(seed):
    """The search for a proof is run by itself, so that no counterexample can come to its rescue."""
    chance, grid = random.Random(seed), list(itertools.product(range(9), repeat=2))
    failures = []
    while not 0 < len(failures) < 12:
        left, right = chance.sample(sorted(COUNTS), 2)
        slack, least = chance.randint(-1, 1), chance.randint(0, 2)
        failures = [
            (n, d) for n, d in grid if n >= least and COUNTS[left](n, d) > COUNTS[right](n, d) + slack
        ]
    statement = parse(f"forall (n, d) in N where n >= {least}: {left} <= {right} + {slack}")
    assert not any(attempts(statement, replace(library(), breadth=2)))


@pytest.mark.parametrize(
    ("text", "has_period"),
    [
        ("forall a in Z: forall b in Z: a*b*(a^2 - b^2)/6 in Z", True),
        ("forall n in Z: n^2 % 2 == 1 implies (n^2 + 0*n^1) % -8 == -7", True),
        ("forall n in Z: (n % 2 == 0 or n % 6 != 2) and n % 2 < 2", True),
        ("forall n in N where n >= 2: 2^n % 4 == 0", True),
        ("forall x: (x^2 + x) % 2 == 0", False),
        ("forall n in N: n % 2 + n < 3", False),
        ("forall n in N: (n/2) % 2 < 1", False),
        ("forall n in N where n > 5: n % 2 == 0", False),
        ("forall n in N where 1/n > 0: n % 1 == 0", False),
        ("forall n in N: 6^n % 10 == 6", False),
        ("forall n in N: 2^(n*(n - 1)/2) % 3 == 1", False),
        ("forall n in N: 4^(5 - n) % 3 == 1", False),
        ("forall n in Z: 4^n % 3 == 1", False),
    ],
)
def test_a_period_proves_only_what_repeats(text, has_period):
    assert bool(by_period(read(parse(text)))) == has_period
