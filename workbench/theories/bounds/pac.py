"""The PAC bounds of theory.md: the measure of a class that each reads, and how it is shown."""

from dataclasses import dataclass

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.sorts import sort_of
from workbench.checker.statements import universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import OO, App, Call, Term, Text, app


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


def is_number(call: Call) -> bool:
    return sort_of(call.args[0]) == "number"


def comparison(step: Step) -> tuple[str, Term]:
    body = universal_parts(step.claim)[2]
    return body.op if isinstance(body, App) else "", body.children[1]


def explained(call: Call, step: Step, measure: str) -> Step:
    bound, (op, result) = bound_of(call), comparison(step)
    why = f"{'the least n with ' * (call.name == 'sample_size')}{bound.shown}, where {measure}"
    if result == OO:
        why = f"the bound is vacuous: {measure}, so no sample size meets {bound.shown}"
    elif call.name == "deviation" and op != "<=" and not result.free and holds(app(">=", result, 1)):
        why += "; the bound is vacuous, since it is not below 1 and no risk is above 1"
    return step.explained(f"{why} ({bound.assumes}; {bound.author})")


def measure_in_words(fact: Step | None, call: Call) -> str:
    if fact is None:
        return f"d = {call.args[0]}" + " and S = sauer(n, d)" * (bound_of(call).measure == "growth")
    op, measure = comparison(fact)
    letter = {"vc": "d", "size": "M", "growth": "S"}[bound_of(call).measure]
    return f"{letter} {op.replace('==', '=')} {str(measure) if len(str(measure)) < 80 else 'a large number'}"
