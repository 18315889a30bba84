"""From a query about a loss to the problem that it defines, and to the theorems about that."""

from collections.abc import Mapping

from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import REALS, Call, Term, subterms
from workbench.checker.theory import theorem
from workbench.prover.assembly import cited
from workbench.prover.citing import by_definition
from workbench.prover.instances import Given, Prover
from workbench.reading.signatures import SIGNATURES


def verdict_of(query: Call) -> Call:
    """Whether the same loss is calibrated."""
    return Call("calibrated", query.args, query.options).with_options(at=None, width=None)


def problem_parts(query: Call) -> tuple[Term, ...]:
    """The arguments of the call that defines that."""
    return unfolded(verdict_of(query), "calibrated", dict.fromkeys(query.free, REALS)).children


def taken_by(name: str, known: Mapping[str, Given]) -> dict[str, Given]:
    """Those of the values for which a theorem has a variable."""
    return {key: known[key] for key, _ in universal_parts(theorem(name).statement)[0] if key in known}


def by_theorem(
    name: str, context: Sequent, body: Term, prover: Prover, /, *premises: Step, **known: Given
) -> Step:
    """A statement about queries, from their definitions and a theorem, which takes what it needs."""

    def unfolding(claim: Term, queries: list[str]) -> Step:
        if queries:
            return by_definition(claim, queries[0], lambda other: unfolding(other, queries[1:]))
        return cited(name, context, Sequent.of(claim).body, prover, *premises, **taken_by(name, known))

    calls = (node.name for node in subterms(body) if isinstance(node, Call) and node.name in SIGNATURES)
    return unfolding(context.under(body), list(dict.fromkeys(calls)))
