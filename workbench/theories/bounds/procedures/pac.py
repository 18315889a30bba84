"""The PAC bounds, as formulas in eps, delta and one measure of a class. Each grows with that measure."""

from dataclasses import dataclass

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import folded, literal, value
from workbench.checker.obligations import Cited
from workbench.checker.terms import OO, Call, Term, Text, app
from workbench.checker.unknowns import canonical
from workbench.reading.parser import form


@dataclass(frozen=True)
class Bound:
    """`formula` is in `c`: the VC dimension, the size of the class, or log(2*S) for the growth function S."""

    measure: str
    formula: str
    shown: str
    assumes: str
    author: str
    theorem: Cited


def _bound(
    name: str, measure: str, formula: str, shown: str, assumes: str, promise: str, source: str
) -> Bound:
    return Bound(measure, formula, shown, assumes, source, Cited(name))


_CONSISTENT = "if some concept makes no error, each consistent one has error at most eps, provided that"
_EXCESS = "the risk of ERM is within eps of the best in the class, provided that"
_TEXTBOOK = "Shalev-Shwartz and Ben-David 2014"
_GIRAUD = "Giraud 2013"

SAMPLE_SIZES = {
    "blumer": _bound(
        "blumer",
        "vc",
        "ceil(max(4/eps*log2(2/delta), 8*c/eps*log2(13/eps)))",
        "n >= max(4/eps*log2(2/delta), 8*d/eps*log2(13/eps))",
        "realisable; VC dimension d",
        _CONSISTENT,
        "Blumer et al. 1989",
    ),
    "growth": _bound(
        "erm_excess_risk",
        "growth",
        "ceil((4*sqrt(2*c) + sqrt(2*log(1/delta)))^2/eps^2)",
        "4*sqrt(2*log(2*S)/n) + sqrt(2*log(1/delta)/n) <= eps",
        "agnostic; growth S at n",
        _EXCESS,
        _GIRAUD,
    ),
    "finite": _bound(
        "finite_realisable",
        "size",
        "ceil(log(max(1, c)/delta)/eps)",
        "n >= log(M/delta)/eps",
        "realisable; M concepts",
        _CONSISTENT,
        f"{_TEXTBOOK}, Cor. 2.3",
    ),
    "finite_agnostic": _bound(
        "finite_agnostic",
        "size",
        "ceil(2*log(2*max(1, c)/delta)/eps^2)",
        "n >= 2*log(2*M/delta)/eps^2",
        "agnostic; M concepts",
        _EXCESS,
        f"{_TEXTBOOK}, Cor. 4.6",
    ),
}
DEFAULT = "growth"  # it assumes the least
DEVIATION = _bound(
    "erm_deviation",
    "growth",
    "2*sqrt(2*c/n) + sqrt(log(1/delta)/(2*n))",
    "2*sqrt(2*log(2*S)/n) + sqrt(log(1/delta)/(2*n))",
    "agnostic; growth S at n",
    "the true risk of ERM exceeds its empirical risk by at most",
    _GIRAUD,
)
RANGES = {"eps": "0 < u < 1", "delta": "0 < u < 1", "n": "u in N and u >= 1"}


def bound_of(query: Term) -> tuple[Call, Bound]:
    match query:
        case Call("deviation"):
            return query, DEVIATION
        case Call("sample_size") if isinstance(word := query.option("bound"), Text):
            return query, SAMPLE_SIZES[word.value]
    raise Rejected("this rule is about deviation(...), or sample_size(...) with a bound")


def formula_at(query: Term, measure: Term) -> Term:
    call, bound = bound_of(query)
    if measure == OO:
        return OO
    return folded(form(bound.formula, c=measure, **{n: given for n, given in call.options if n in RANGES}))


def most_labelings(size: Term, dimension: Term) -> Term:
    """The largest growth function of a class with this VC dimension."""
    total = app("sauer", size, dimension)
    return canonical(total) if total.free else literal(value(total))


def log_twice(growth: Term) -> Term:
    return app("log", 2 * (growth if growth.free else app("max", 1, growth)))
