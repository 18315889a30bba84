"""Letters that are constants to some and variables to others: pi, e and i. Binding one settles it."""

from collections.abc import Iterator

from ..checker.operators import COMPARISONS
from ..checker.statements import conjuncts
from ..checker.terms import COMPLEX, ONE, PI, Call, E, Scope, Term, Var, is_op, subterms
from .counts import counts_in
from .errors import InputError
from .signatures import arguments_of


def _in_doubt(constant: Term, variable: str) -> InputError:
    fix = f"For a variable, {variable}. For the constant, write {'exp(1)' if constant == E else 'acos(-1)'}."
    return InputError(f"{constant} could be the constant or a variable", constant.place, fix)


def _hypotheses(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each one that a node makes, with what it is made for."""
    if is_op(term, "implies"):
        yield term.children[0], term.children[1]
    elif isinstance(term, Scope):
        yield from ((condition, term.body) for condition in term.conditions)
    elif isinstance(term, Call) and (assumed := term.option("assuming")):
        yield assumed, term.with_options(assuming=None)


def refuse_constants_as_variables(typed: Term) -> None:
    """Nobody assumes that a constant lies in a range, and in a metric pi is the prior."""
    for node in subterms(typed):
        for hypothesis, rest in _hypotheses(node):
            closed = (test for test in conjuncts(hypothesis) if not test.free)
            for side in (s for test in closed if is_op(test, "in", *COMPARISONS) for s in test.children):
                if side in (PI, E) and side in subterms(rest):
                    raise _in_doubt(side, "bind it with forall")
        for metric in arguments_of(node, "metric") if isinstance(node, Call) else ():
            for constant in (part for part in subterms(metric) if part == PI):
                raise _in_doubt(constant, "write prior")


def refuse_complement_of_pi(typed: Term) -> None:
    """In print, `1 - pi` is the complement of a probability."""
    for node in subterms(typed):
        if is_op(node, "+") and node.children[:2] == (ONE, -PI):
            raise _in_doubt(node.children[1].children[0], "bind it, or use another letter")


def _needs_unit(term: Term, unit: Var) -> bool:
    is_exponential = is_op(term, "exp") or (is_op(term, "^") and term.children[0] == E)
    is_definition = is_op(term, "==") and {*term.children} == {unit**2, -ONE}
    return (is_exponential and unit.name in term.free) or is_definition or term == COMPLEX


def refuse_imaginary_unit(question: Term) -> None:
    """A free i is real, which is not meant in `exp(i*x)`, in `i^2 == -1`, or beside C."""
    for name in sorted(question.free.intersection("iI") - counts_in(question)):
        for node in (node for node in subterms(question) if _needs_unit(node, Var(name))):
            fix = f"For a variable, write forall {name}. For the unit, write root(x^2 + 1, 1)."
            raise InputError(f"{name} could be the imaginary unit or a variable", node.place, fix)
