"""The PAC bounds of theory.md: the measure of a class that each reads, and how it is shown."""

from dataclasses import dataclass

from workbench.checker.errors import Rejected
from workbench.checker.terms import Call, Term, Text


@dataclass(frozen=True)
class Bound:
    measure: str  # the query
    shown: str
    assumes: str
    author: str


_TEXTBOOK = "Shalev-Shwartz and Ben-David 2014"
SAMPLE_SIZES = {
    "blumer": Bound(
        "vc",
        "n >= max(4/eps*log2(2/delta), 8*d/eps*log2(13/eps))",
        "realisable; VC dimension d",
        "Blumer et al. 1989",
    ),
    "growth": Bound(
        "growth",
        "4*sqrt(2*log(2*S)/n) + sqrt(2*log(1/delta)/n) <= eps",
        "agnostic; growth S at n",
        "Giraud 2013",
    ),
    "finite": Bound("size", "n >= log(M/delta)/eps", "realisable; M concepts", f"{_TEXTBOOK}, Cor. 2.3"),
    "finite_agnostic": Bound(
        "size", "n >= 2*log(2*M/delta)/eps^2", "agnostic; M concepts", f"{_TEXTBOOK}, Cor. 4.6"
    ),
}
DEFAULT = "growth"  # it assumes the least
DEVIATION = Bound(
    "growth", "2*sqrt(2*log(2*S)/n) + sqrt(log(1/delta)/(2*n))", "agnostic; growth S at n", "Giraud 2013"
)


def bound_of(query: Term) -> Bound:
    match query:
        case Call("deviation"):
            return DEVIATION
        case Call("sample_size") if isinstance(word := query.option("bound"), Text):
            return SAMPLE_SIZES[word.value]
    raise Rejected("this is neither deviation(...), nor sample_size(...) with a bound")
