"""The general facts about functions by which a formula and its flat form say the same."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.statements import conjuncts, forall
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, REALS, TRUE, ZERO, App, Term, Var, app, is_op, substitute, subterms
from workbench.checker.unknowns import facts_about, is_opaque
from workbench.prover.citing import Citation
from workbench.prover.proving import by, prove
from workbench.reading.parser import form

Fact = tuple[Step, list[Term]]  # a universal statement, and the values at which it is wanted
_INVERSES = ("log", "log2", "asinh", "atanh", "atan")
_RANGES = {
    "exp": "forall u: exp(u) > 0",
    "cosh": "forall u: cosh(u) >= 1",
    "tanh": "forall u: -1 < tanh(u) < 1",
    "atan": "forall u: -pi < 2*atan(u) < pi",
}
_ROOT = """forall (u, v, w) where w >= 0:
    (u + v*sqrt(w) > 0 iff (u > 0 and (v >= 0 or u^2 > v^2*w)) or (v > 0 and u^2 < v^2*w))
    and (u + v*sqrt(w) < 0 iff (u < 0 and (v <= 0 or u^2 > v^2*w)) or (v < 0 and u^2 < v^2*w))"""
_SHIFTS = {
    "floor": "forall (u in R, v in R, k in Z) where u == v + k: floor(u) == floor(v) + k",
    "ceil": "forall (u in R, v in R, k in Z) where u == v + k: ceil(u) == ceil(v) + k",
    "%": "forall (u in R, v in R, k in Z) where u == v + k*m: u % m == v % m",
}
_proved = functools.lru_cache(maxsize=256)(prove)


@functools.cache
def _inverse_laws(function: str) -> list[Step]:
    citation, named = Citation("inverse_functions"), (function, *["cos"] * (function == "atan"))
    parts = (part for part in citation.instance.parts if any(is_op(node, *named) for node in subterms(part)))
    return [citation.step(claim=part) for part in parts]


def _everywhere(statement: Term) -> tuple[Term, list[Term]]:
    """That the statement holds wherever it has a value; and its own variables."""
    names = sorted(statement.free) or ["x"]
    general = forall([(name, REALS) for name in names], conjuncts(defined(statement)), statement)
    return general, [Var(name) if statement.free else ZERO for name in names]


@functools.lru_cache(maxsize=256)
def facts_for(law: Term) -> list[Fact]:
    """Those behind a law that the flattening has noted."""
    match law:
        case App("list", values):
            facts = [(_proved(form(_ROOT)), list(values))]
            with contextlib.suppress(Rejected):
                general, own = _everywhere(app(">=", values[-1], 0))
                facts.append((_proved(general), own))
            return facts
        case App("<", (App(function, (inner,)), level)):
            pair = [level, inner] if function in _INVERSES else [inner, level]
            return [(fact, pair) for fact in _inverse_laws(function)]
    general, own = _everywhere(law)
    try:
        return [(by("identity", general), own)]
    except Rejected:
        return [(prove(general), own)]


def ranges(*terms: Term) -> Iterator[Fact]:
    """Bounds on the transcendental parts of the terms."""
    for node in dict.fromkeys(node for term in terms for node in subterms(term) if is_opaque(node)):
        if not node.free and (known := facts_about(node, frozenset())) != TRUE:
            general, own = _everywhere(known)
            yield _proved(general), own
        elif isinstance(node, App) and node.op in _RANGES:
            yield _proved(form(_RANGES[node.op])), [node.args[0]]


def shifts(formulas: Iterable[Term], moved: Mapping[str, Term]) -> list[Fact]:
    """What becomes of each remainder and rounding, when variables move by whole periods."""
    facts: list[Fact] = []

    @functools.cache
    def after(term: Term) -> Term:
        """The term at the moved variables, with its remainders and roundings still at the old ones."""
        if not (isinstance(term, App) and term.op in _SHIFTS):
            return term.map(after) if isinstance(term, App) else substitute(term, moved)
        inner, modulus = term.args[0], term.args[1] if term.op == "%" else ONE
        if (turns := cancelled((after(inner) - inner) / modulus)) != ZERO or after(inner) != inner:
            facts.append(
                (_proved(form(_SHIFTS[term.op], m=modulus)), [substitute(inner, moved), inner, turns])
            )
        return term if term.op == "%" else term + turns

    after(app("list", *formulas))
    return facts
