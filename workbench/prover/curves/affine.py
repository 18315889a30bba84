"""An inequality that is affine in a variable need only be tried at the ends of that variable's range."""

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Term, Var, is_op, substitute, subterms
from workbench.checker.unknowns import is_opaque

from ..assembly import specialised
from ..contexts import without_variable
from ..instances import Instantiation, Prover, function_of, with_identities
from ..reals.roots import is_rational
from .unimodality import inequality_parts, range_of


def _at_ends(statement: Term, name: str, low: Term, high: Term, prove: Prover) -> Step:
    context, function, bound = inequality_parts(statement)
    others, difference = without_variable(context, name), normal(function - bound)
    slope = normal(derivative(difference, name))
    first, last = (cancelled(substitute(difference, {name: end})) for end in (low, high))
    require(name not in slope.free, "the difference is not affine")
    require(normal(difference - first - slope * (Var(name) - low)) == ZERO, "the difference is not affine")
    values = {"f": function_of(name, function), "g": function_of(name, bound), "a": low, "b": high}
    theorem = Instantiation("affine_above_its_ends", others, first=first, last=last, k=slope, **values)
    step = theorem.shown_by(with_identities(prove), claim=theorem.instance.parts[0])
    return specialised(step, context, prove, **{Sequent.of(step.claim).names[-1]: Var(name)})


def at_both_ends(statement: Term, prove: Prover) -> Step:
    """`forall ..., t: function >= bound`, where a variable before the last enters linearly."""
    context, function, bound = inequality_parts(statement)
    curved = (node for node in subterms(function - bound) if not is_op(node, "+", "*", "neg", "/"))
    excluded = frozenset().union(*(node.free for node in curved if node.children))
    # The conditions on the variable are dropped, so they must not tie it to another.
    excluded = excluded.union(*(part.free for part in conjuncts(*context.conditions) if len(part.free) > 1))
    is_transcendental = any(map(is_opaque, subterms(function)))
    for name in reversed(context.names[:-1]):
        if name in excluded or name not in function.free:
            continue
        interval = range_of(context, name)
        if len([end for end in interval.finite_ends if is_transcendental or is_rational(end)]) == 2:
            return _at_ends(statement, name, interval.low, interval.high, prove)
    raise Undecided("no parameter enters linearly")
