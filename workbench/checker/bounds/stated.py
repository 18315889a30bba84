"""The stated facts about powers, logarithms, binomials and factorials. All else is proved from them."""

import functools

from ...language.parser import form
from ...language.reading import read
from ...language.terms import Term
from ..obligations import Theorem

_POWERS = {
    "power_values": "forall (x, a): (a == 0 or x == 1 implies x^a == 1) and (a == 1 implies x^a == x)"
    " and (x == 0 and a > 0 implies x^a == 0) and (x > 0 implies x^a > 0)",
    "power_sizes": "forall (x, a) where x > 0, a >= 0: (x^a >= 1 if x >= 1 else x^a <= 1)"
    " and (a >= 1 implies (x^a >= x if x >= 1 else x^a <= x))",
    "power_of_sum": "forall (x, a, b) where x > 0 or (b in N and a - b in N)"
    " or (x != 0 and a in Z and b in Z): x^a == x^b*x^(a - b)",
    "power_of_power": "forall (x, a, b) where x > 0 or (a in N and b in N): (x^a)^b == x^(a*b)",
    "power_of_product": "forall (x, y, a) where (x > 0 and y > 0) or a in N: x^a*y^a == (x*y)^a",
    "larger_base": "forall (x, y, a) where x >= 0, y >= 0, a > 0: (x^a <= y^a) == (x <= y)",
    "larger_exponent": "forall (x, a, b) where x > 0, x != 1: (x^a <= x^b) == (a <= b if x > 1 else b <= a)",
    "exp_tangent": "forall a where a != 0: e^a > 1 + a",
}
_LOGARITHMS = {
    "log_of_power": "forall (x, a) where x > 0: a*log(x) == log(x^a)",
    "log_of_product": "forall (x, y) where x > 0, y > 0: log(x) + log(y) == log(x*y)",
    "larger_log": "forall (x, y) where x > 0, y > 0: (log(x) <= log(y)) == (x <= y)",
    "log_values": "forall x where x > 0: 1 - 1/x <= log(x) <= x - 1",
    "log_tangent": "forall (x, y) where x > 0, y > 0: log(x) - log(y) <= x/y - 1",
}
_BINOMIALS = {
    "factorial_values": "forall n in N: factorial(n) >= 1 and (n <= 1 implies factorial(n) == 1)",
    "factorial_step": "forall n in N where n >= 1: factorial(n) == n*factorial(n - 1)",
    "larger_factorial": "forall (m, n) in N where m <= n: factorial(m) <= factorial(n)",
    "binomial_values": "forall (n in R, k in Z): (k < 0 implies binomial(n, k) == 0)"
    " and (k == 0 implies binomial(n, k) == 1) and (k == 1 implies binomial(n, k) == n)",
    "binomial_signs": "forall (n in N, k in Z): (binomial(n, k) >= 1 if 0 <= k <= n else binomial(n, k) == 0)"
    " and (k == n implies binomial(n, k) == 1)",
    "pascal": "forall (n in R, k in Z): binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1)",
    "binomial_step": "forall (n in R, k in Z): k*binomial(n, k) == (n - k + 1)*binomial(n, k - 1)",
    "symmetry": "forall (n in Z, m in Z, k in Z, j in Z) where n == m, k == j or (n >= 0 and k + j == n):"
    " binomial(n, k) == binomial(m, j)",
    "binomial_factorials": "forall (n, k) in N where k <= n:"
    " binomial(n, k)*factorial(k)*factorial(n - k) == factorial(n)",
    "sauer_sum": "forall (n in N, d in Z) where d >= 0: sauer(n, d) == sauer(n, d - 1) + binomial(n, d)",
    "same_sauer": "forall (n in N, d in Z, m in N, c in Z) where n == m, d == c: sauer(n, d) == sauer(m, c)",
    "sauer_values": "forall (n in N, d in Z) where d <= 0: sauer(n, d) == (1 if d == 0 else 0)",
}
_STIRLING = {
    "stirling": "forall n in N where n >= 1: factorial(n) > sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n + 1))"
    " and factorial(n) < sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n))",
}
_GROUPS = {"powers": _POWERS, "logarithms": _LOGARITHMS, "binomials": _BINOMIALS, "stirling": _STIRLING}
_SOURCE = "the definitions, and the elementary laws that follow from them (recalled)"
_SOURCES = {"stirling": "Robbins, A remark on Stirling's formula (1955) (recalled)"}


@functools.cache
def stated_facts() -> dict[str, tuple[Term, Theorem]]:
    """Each fact by name, with the theorem under which an answer lists it."""
    theorems = {
        group: Theorem(group, "; ".join(facts.values()), _SOURCES.get(group, _SOURCE))
        for group, facts in _GROUPS.items()
    }
    return {
        name: (read(form(text)), theorems[group])
        for group, facts in _GROUPS.items()
        for name, text in facts.items()
    }
