"""The usual lemmas of the field. The prover proves each when a claim names it, or a statement matches it."""

import functools

from ..checker.terms import Term
from ..reading.conventions import closure, read
from ..reading.parser import form

_KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
_COINS = "forall (p, q) where 0 < p < 1, 0 < q < 1"
_LAWS = (
    "forall n in N where all(p[i] > 0 and q[i] > 0 for i in 1..n), "
    "sum(p[i] for i in 1..n) == 1, sum(q[i] for i in 1..n) == 1"
)
OF_NUMBERS = {
    "pinsker_binary": f"{_COINS}: {_KL} >= 2*(p - q)^2",
    "kl_above_ratio": f"{_COINS}: {_KL} >= (p - q)^2/(2*max(p, q))",
    "kl_below_chi_square": f"{_COINS}: {_KL} <= (p - q)^2/(q*(1 - q))",
    "hoeffding_lemma": "forall (p, s) where 0 <= p <= 1: 1 - p + p*exp(s) <= exp(p*s + s^2/8)",
    "cosh_below_gaussian": "forall x: cosh(x) <= exp(x^2/2)",
    "bennett_lemma": "forall (x, s) where x <= 1, s >= 0: exp(s*x) <= 1 + s*x + x^2*(exp(s) - 1 - s)",
    "bennett_above_bernstein": "forall x where x >= 0: (1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)",
    "exp_below_quadratic": "forall x where x <= 1: exp(x) <= 1 + x + x^2",
    "exp_below_taylor": "forall x where x >= 0: exp(-x) <= 1 - x + x^2/2",
    "log_above_quadratic": "forall x where x >= -1/2: log(1 + x) >= x - x^2",
}
OF_SEQUENCES = {
    "cauchy_schwarz": "forall n in N: "
    "sum(a[i]*b[i] for i in 1..n)^2 <= sum(a[i]^2 for i in 1..n)*sum(b[i]^2 for i in 1..n)",
    "am_gm": "forall n in N where n >= 1, all(a[i] > 0 for i in 1..n): "
    "prod(a[i] for i in 1..n)^(1/n) <= sum(a[i] for i in 1..n)/n",
    "kl_not_negative": f"{_LAWS}: sum(p[i]*log(p[i]/q[i]) for i in 1..n) >= 0",
    "log_sum": "forall n in N where n >= 1, all(a[i] > 0 and b[i] > 0 for i in 1..n): "
    "sum(a[i]*log(a[i]/b[i]) for i in 1..n) "
    ">= sum(a[i] for i in 1..n)*log(sum(a[i] for i in 1..n)/sum(b[i] for i in 1..n))",
    "self_confident_sum": "forall T in N where all(a[t] > 0 for t in 1..T): "
    "sum(a[t]/sqrt(sum(a[s] for s in 1..t)) for t in 1..T) <= 2*sqrt(sum(a[t] for t in 1..T))",
}
USUAL = OF_NUMBERS | OF_SEQUENCES


@functools.cache
def statement_of(name: str) -> Term:
    return closure(read(form(USUAL[name])))
