"""Counts of labelings, as terms in the number of points n, and the steps that bound growth by them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of, literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Term, Var, app, is_op, substitute, term_of
from workbench.prover.citing import by_instance, chained
from workbench.prover.goals import Goal
from workbench.prover.proving import by, prove
from workbench.reading.conventions import closure
from workbench.reading.errors import InputError
from workbench.reading.parser import form

N = Var("n")
_SIZES = (1000, 1, 2, 3)  # at which counts are compared, in this order


def sauer_count(dimension: Term | int) -> Term:
    return form("2^n") if dimension == OO else form("sauer(n, d)", d=dimension)


def runs_count(runs: tuple[int, int]) -> Term:
    return form("sauer(n - 1, a) + sauer(n - 1, b)", a=runs[0] - 1, b=runs[1] - 1)


def cells_count(op: str, functions: Term | int, with_zero: bool, size: Term = N) -> Term:
    """Cover's count for the combinations of so many functions, with or without the zero combination."""
    holes = {"n": size, "m": cancelled(size - 1), "k": functions, "j": cancelled(term_of(functions) - 1)}
    proper = "sauer(n, j)" if op in ("==", "!=") else "2*sauer(m, j)"
    return form(f"2^n if n <= k else {proper} + 1" if with_zero else proper, **holes)


def count_at(count: Term, size: int) -> int:
    return integer_of(substitute(count, {"n": term_of(size)}))


@functools.lru_cache(maxsize=256)
def samples(count: Term) -> tuple[int, ...]:
    """They order counts, and tell which may be equal."""
    return tuple(count_at(count, size) for size in _SIZES)


@functools.lru_cache(maxsize=256)
def closed_form(count: Term) -> Term:
    """Each Sauer sum and polynomial in it, expanded by SymPy over one denominator."""
    if not count.free:
        return literal(value(count))
    if is_op(count, "if"):
        condition, *branches = count.children
        return app("if", condition, *map(closed_form, branches))
    if is_op(count, "^"):
        return count
    from workbench.backends.symbolic import as_polynomial

    return as_polynomial(count) or count


def size_asked(goal: Goal) -> Term:
    subject, size = goal.call.args
    require(not subject.free, "the class depends on a variable")
    if not size.free and integer_of(size) < 0:
        raise InputError(f"the number of points must be 0 or more, not {size}", size.place)
    return size


def specialised(general: Step, size: Term) -> Step:
    """A comparison of growth(H, n) with something, for all n, at one size."""
    sequent = Sequent.of(general.claim)
    body = substitute(sequent.body, {sequent.names[0]: size})
    claim = closure(body, body.children[0])
    return general if claim == general.claim else by_instance(claim, general, [size])


def in_closed_form(step: Step) -> Step:
    """A comparison of a growth function with a count, with the count worked out."""
    context = Sequent.of(step.claim)
    query, count = context.body.children
    if (simpler := closed_form(count)) == count:
        return step
    equation = context.under(app("==", count, simpler))
    is_expanded = count.free and not is_op(count, "if")
    equal = by("identity", equation) if is_expanded else prove(equation)
    step = chained(context.under(context.body.rebuilt((query, simpler))), step, equal.as_routine())
    return step.explained("", proposed_by="sympy") if count.free else step


@dataclass(frozen=True, eq=False)
class Recipe:
    """A bound on a growth function, the argument for it, and a way to prove it for all n."""

    count: Term
    why: str
    proof: Callable[[], Step]

    @functools.cached_property
    def general(self) -> Step:
        return self.proof()

    def step(self, size: Term) -> Step:
        return in_closed_form(specialised(self.general, size)).explained(self.why)


def growth_of(subject: Term, size: Term | int) -> Call:
    return Call("growth", (subject, term_of(size)))


def variables_named(letter: str, count: int) -> list[Var]:
    return [Var(f"{letter}{i + 1}") for i in range(count)]
