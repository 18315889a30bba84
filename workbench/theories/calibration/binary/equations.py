"""Solve for the kinks and the stationary points of a risk, and for the inverse of psi."""

import contextlib
import functools

from workbench import clock
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Rejected
from workbench.checker.steps import Step
from workbench.checker.terms import App, Term, is_op, subterms
from workbench.prover.reals.roots import canonical, factors, roots
from workbench.prover.reals.simplifying import size

_SECONDS = 0.5
_LARGEST = 60


def _suits_sympy(factor: Term, name: str) -> bool:
    """It takes seconds over odd powers and mixed functions, and writes cubics' real roots with `I`."""
    varying = [node for node in subterms(factor) if name in node.free]
    powers = {whole(node.children[1]) for node in varying if is_op(node, "^")}
    functions = {node for node in varying if node.children and not is_op(node, "+", "*", "/", "neg", "^")}
    is_angle = any(is_op(node, "atan") for node in functions)  # it expands the tangent of a sum
    return powers <= {2} and len(functions) <= 1 and size(factor) <= _LARGEST and not is_angle


def _tidied(root: Term) -> Term:
    """A logarithm stays whole, as its normal form would hide the sign of its argument."""
    return root.map(_tidied) if any(is_op(node, "log") for node in subterms(root)) else canonical(root)


@functools.lru_cache(maxsize=1 << 12)
def _by_sympy(factor: Term, name: str) -> tuple[Term, ...]:
    from workbench.backends.symbolic import solutions

    with contextlib.suppress(Rejected, NotImplementedError), clock.attempt(_SECONDS):
        found = tuple(_tidied(each[name]) for each in solutions([factor], [name]))
        # It splits the logarithm of a surd in a way that takes seconds to confirm.
        used = {node.op for root in found for node in subterms(root) if isinstance(node, App)}
        return () if {"log", "sqrt"} <= used else found
    return ()


class Equations:
    """SymPy solves each factor. The prover's own solver takes those on which it is slow, or finds nothing."""

    def __init__(self) -> None:
        self._proposed: set[Term] = set()
        self.roots = functools.cache(self._roots)

    def _roots(self, term: Term, name: str) -> tuple[Term, ...]:
        parts = [factor for factor in factors(term)[0] if name in factor.free]
        if not all(_suits_sympy(factor, name) for factor in parts):
            return roots(term, name)
        found: list[Term] = []
        for factor in parts:
            self._proposed.update(proposed := _by_sympy(factor, name))
            found += proposed or roots(factor, name)
        return tuple(dict.fromkeys(found))

    def credited(self, step: Step, *places: Term) -> Step:
        """The step for a closed form that is built on these places."""
        return step if self._proposed.isdisjoint(places) else step.explained(step.why, proposed_by="sympy")
