"""The lemmas that ship with the package. Each is proved from those above it when a proof first needs it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.checker.errors import Undecided
from workbench.checker.steps import Step
from workbench.reading.conventions import read
from workbench.reading.parser import form

from .deduction import Resources, stated
from .matching import Case, Fact
from .proofs import by_induction, directly


@dataclass(frozen=True)
class Lemma:
    """A `bound` is applied to any term like its first; another lemma only relates the terms at hand."""

    text: str
    induction: str = ""
    using: Mapping[str, str] = field(default_factory=dict)  # the values for stated facts and earlier lemmas
    bound: bool = False


LEMMAS = {
    "sauer_pascal": Lemma(
        "forall (n, d) in N where n >= 1: sauer(n, d) == sauer(n - 1, d) + sauer(n - 1, d - 1)", "d"
    ),
    "sauer_of_nothing": Lemma(
        "forall (n, d) in N where n == 0: sauer(n, d) == 1", "d", {"binomial_signs": "[n, d]"}
    ),
    "sauer_positive": Lemma("forall (n, d) in N: sauer(n, d) >= 1", "d"),
    "sauer_last_term": Lemma("forall (n, d) in N: sauer(n, d) >= binomial(n, d)"),
    "larger_dimension": Lemma("forall (n, c, d) in N where c <= d: sauer(n, c) <= sauer(n, d)", "d"),
    "more_points": Lemma("forall (m, n, d) in N where m <= n: sauer(m, d) <= sauer(n, d)", "n"),
    "larger_sauer": Lemma(
        "forall (m, c, n, d) in N where m <= n, c <= d: sauer(m, c) <= sauer(n, d)",
        using={"larger_dimension": "[m, c, d]", "more_points": "[m, n, d]"},
    ),
    "all_labelings": Lemma(
        "forall (n, d) in N: sauer(n, d) == 2^n if n <= d else sauer(n, d) <= 2^n - 1", "n", bound=True
    ),
    "sauer_complement": Lemma(
        "forall (n, d) in N where d < n: sauer(n, d) + sauer(n, n - d - 1) == 2^n", "n", bound=True
    ),
    "sauer_polynomial": Lemma("forall (n, d) in N: sauer(n, d) <= (n + 1)^d", "n", bound=True),
    "power_gap": Lemma("forall (n, d) in N where d >= 1: (n + 1)^d >= n^d + 1", "d"),
    "sauer_power_plus_one": Lemma("forall (n, d) in N: sauer(n, d) <= n^d + 1", "n", bound=True),
    "sauer_power": Lemma("forall (n, d) in N where n >= 2, d >= 2: sauer(n, d) <= n^d", "n"),
    "sauer_weighted": Lemma(
        "forall (n in N, d in N, x in R) where 0 < x <= 1: x^d*sauer(n, d) <= (1 + x)^n", "n"
    ),
    "compound_interest": Lemma("forall (x, n) where x > -1, x != 0, n > 0: (1 + x)^n < exp(x*n)"),
    "sauer_exponential": Lemma(
        "forall (n, d) in N where n >= d >= 1: sauer(n, d) < (e*n/d)^d",
        using={"sauer_weighted": "[n, d, d/n]", "compound_interest": "[d/n, n]"},
        bound=True,
    ),
    "log_of_sauer": Lemma(
        "forall (n, d) in N where n >= d >= 1: log(sauer(n, d)) < d*log(e*n/d)",
        using={"sauer_exponential": "[n, d]"},
        bound=True,
    ),
    "log_of_sauer_polynomial": Lemma(
        "forall (n, d) in N: log(sauer(n, d)) <= d*log(n + 1)",
        using={"sauer_polynomial": "[n, d]"},
        bound=True,
    ),
    "bernoulli": Lemma("forall (x in R, n in N) where x >= -1: (1 + x)^n >= 1 + n*x", "n"),
    "absorption": Lemma(
        "forall (n in R, k in Z): k*binomial(n, k) == n*binomial(n - 1, k - 1)", using={"pascal": "[n, k]"}
    ),
    "binomial_column": Lemma(
        "forall (n in R, k in Z): (n - k)*binomial(n, k) == n*binomial(n - 1, k)", using={"pascal": "[n, k]"}
    ),
    "binomial_rising": Lemma(
        "forall (n, j, k) in N where j <= k, 2*k <= n + 1: binomial(n, j) <= binomial(n, k)", "k"
    ),
    "binomial_middle": Lemma(
        "forall (n, j, k) in N where n - 1 <= 2*k <= n + 1: binomial(n, j) <= binomial(n, k)",
        using={"binomial_rising": "[n, n - j, k]"},
    ),
    "binomial_all": Lemma(
        "forall (n, k) in N: binomial(n, k) <= 2^n",
        using={"sauer_last_term": "[n, k]", "all_labelings": "[n, k]"},
        bound=True,
    ),
    "binomial_falling": Lemma("forall (n, k) in N: binomial(n, k)*factorial(k) <= n^k", "k", bound=True),
    "binomial_exponential": Lemma(
        "forall (n, k) in N where n >= k >= 1: binomial(n, k) < (e*n/k)^k",
        using={"sauer_last_term": "[n, k]", "sauer_exponential": "[n, k]"},
        bound=True,
    ),
    "binomial_lower": Lemma(
        "forall (n, k) in N where n >= k >= 1: binomial(n, k) >= (n/k)^k", "k", bound=True
    ),
    "factorial_upper": Lemma("forall n in N: factorial(n) <= n^n", "n", bound=True),
    "factorial_near": Lemma(
        "forall n in N where n >= 1: factorial(n) <= e*n*(n/e)^n",
        "n",
        {"compound_interest": "[-1/(n + 1), n + 1]"},
        True,
    ),
    "factorial_lower": Lemma(
        "forall n in N where n >= 1: factorial(n) >= e*(n/e)^n", "n", {"compound_interest": "[1/n, n]"}, True
    ),
}


def _proof(name: str, earlier: Resources) -> Step:
    lemma, statement = LEMMAS[name], facts()[name].statement
    known = facts() | {fact.name: fact for fact in stated()}
    given = (Case(known[used], form(values).children) for used, values in lemma.using.items())
    earlier = earlier.also(*given)
    found = (
        by_induction(statement, lemma.induction, earlier) if lemma.induction else directly(statement, earlier)
    )
    if (step := next(filter(None, found), None)) is None:
        raise Undecided(f"the lemma {name} could not be proved")
    return step.as_routine()


@functools.cache
def facts() -> dict[str, Fact]:
    found: dict[str, Fact] = {}
    for name, lemma in LEMMAS.items():
        proof = functools.cache(functools.partial(_proof, name, _resources(found)))
        found[name] = Fact(f"the lemma `{lemma.text}`", read(form(lemma.text)), proof)
    return found


def _resources(known: Mapping[str, Fact]) -> Resources:
    laws, bounds = (
        tuple(f for name, f in known.items() if LEMMAS[name].bound == kind) for kind in (False, True)
    )
    return Resources((), laws, bounds)


def library() -> Resources:
    return _resources(facts())
