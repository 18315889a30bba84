"""Identities between powers and factorials whose arguments differ by whole numbers, with no search."""

from collections.abc import Iterator

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.definedness import is_whole
from workbench.checker.errors import require
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ZERO, Binder, Term, is_op, subterms, term_of

from ..instances import Instantiation, Prover
from ..reals.search import Signs

_LONGEST_SHIFT = 12


def _lowerings(body: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    """The laws that bring a power or a factorial nearer to a lower one of its kind."""
    atoms = [t for t in dict.fromkeys(subterms(body)) if is_op(t, "^", "factorial") and t.children[-1].free]
    for high in atoms:
        if is_op(high, "^") and not is_op(base := high.children[0], "^") and not is_plainly_positive(base):
            half = cancelled(high.children[1] / 2)
            if high.children[1] == 2 * half and is_whole(half, half.free):
                yield "power_of_power", {"x": base, "a": term_of(2), "b": half}
        for low in (low for low in atoms if low.children[:-1] == high.children[:-1]):
            if 0 < (whole(cancelled(high.children[-1] - low.children[-1])) or 0) <= _LONGEST_SHIFT:
                if is_op(high, "factorial"):
                    yield "factorial_step", {"n": high.children[0]}
                elif not is_plainly_positive(high.children[0]):
                    yield "power_of_sum", {"x": high.children[0], "a": high.children[1], "b": low.children[1]}


def by_shifting(statement: Binder, prove: Prover) -> Step:
    """It raises `Rejected` unless the sides have one normal form once all arguments are the lowest."""
    require(is_op(statement.body, "=="), "this is no equation")
    context, body = Sequent(statement.variables, statement.conditions), statement.body
    laws, equations = [], []
    while law := next(_lowerings(body), None):
        laws.append(Instantiation(law[0], context, **law[1]))
        sides = Sequent.of(laws[-1].instance.conclusion).body.children
        equations.append(sides[::-1] if law[0] == "power_of_power" else sides)
        require(body != (body := replaced_in(body, *equations[-1])), "the law is written otherwise")
    lowered = Binder("forall", context.variables, context.conditions, body)
    signs = Signs(lowered)
    require(signs.laws.normal(body.children[0] - body.children[1]) == ZERO, "the normal forms differ")
    step = checked("identity", lowered, {"signs": tuple(signs.proved)}, signs.proved.values(), prove)
    if not laws:
        return step
    steps = [law.shown_by(prove) for law in laws]
    return checked("rewriting", statement, {"equations": equations}, [*steps, step], prove)
