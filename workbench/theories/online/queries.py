"""The queries of this subject as terms, and small steps that pass a bound from one to another."""

from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, app
from workbench.prover.citing import Citation, chained, cite
from workbench.prover.proving import by


def ldim(subject: Term) -> Call:
    return Call("ldim", (subject,))


def size(subject: Term) -> Call:
    return Call("size", (subject,))


def rewritten(claim: Term, equation: Step, *premises: Step) -> Step:
    """The claim, from itself with the left side of an `==` or an `iff` replaced by the right."""
    return by("rewriting", claim, equation, *premises, equations=[Sequent.of(equation.claim).body.children])


def least_value(query: Call) -> Step:
    """`ldim >= -1`, or `size >= 0`."""
    return Citation("least_ldim", H=query.args[0]).step(claim=app(">=", query, -(query.name == "ldim")))


def by_set_is_tree(claim: Term, *bound: Step) -> Step:
    """`vc <= d` from the same bound on ldim, or `ldim >= d` from that on vc; or `vc <= ldim` itself."""
    return chained(claim, cite("set_is_tree", H=claim.children[0].children[0]), *bound)
