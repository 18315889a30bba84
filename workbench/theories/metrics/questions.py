"""Take in a question about a metric, or refuse it with its cause."""

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, Undefined
from workbench.checker.evaluate import items, literal, value
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import Binder, Call, Term
from workbench.prover.citing import by_definition, concluded
from workbench.prover.goals import Goal
from workbench.reading.errors import InputError
from workbench.reading.losses import CONFUSION

MAX_POINTS = 10_000


def _probabilities(name: str, listed: Term) -> list[numbers.Number]:
    entries = items(listed)
    if len(entries) > MAX_POINTS:
        raise InputError(f"{name} is past the limit of {MAX_POINTS:,} points", listed.place)
    found = []
    for entry in entries:
        try:
            found.append(number := value(entry) if sort_of(entry) == "number" else fmpq(-1))
        except Undefined as error:
            raise InputError(f"{name} holds {error}", entry.place) from None
        if numbers.sign(number) < 0 or numbers.compare(number, fmpq(1)) > 0:
            raise InputError(f"each entry of {name} must be a number from 0 to 1, not {entry}", entry.place)
    return found


def _check_distribution(mass: Term, eta: Term) -> str:
    masses, etas = _probabilities("mass", mass), _probabilities("eta", eta)
    if len(masses) != len(etas):
        cause = f"mass has {len(masses)} entries and eta has {len(etas)}"
        raise InputError(cause, eta.place, "Give each point a mass and an eta.")
    if numbers.compare(total := numbers.OPERATIONS["+"](fmpq(0), *masses), fmpq(1)):
        raise InputError(f"mass must sum to 1, not {literal(total)}", mass.place, "Write thirds as 1/3.")
    return "" if all(isinstance(x, fmpq) for x in (*masses, *etas)) else "mass and eta must be rational"


def refuse_misspelt(metric: Term) -> None:
    """Any other name is a parameter, so `sqrt(tp*tn)` would be a constant, and linear-fractional."""
    if isinstance(metric, Binder) and metric.free:
        rates, fix = CONFUSION[:4], "Write the metric in TP, FP, FN, TN and prior."
        if misspelt := [name for name in sorted(metric.free) if name.upper() in rates]:
            raise InputError(
                f"{misspelt[0]} would be a parameter, not {misspelt[0].upper()}", metric.place, fix
            )
        if metric.body.free.isdisjoint(metric.names[:4]):
            raise InputError(f"{metric.body} does not depend on the classifier", metric.place, fix)


def obstacle(call: Call, metric: Term | None = None, loss: Term | None = None) -> str:
    """Why a question about a distribution or a surrogate cannot be worked on, if it cannot."""
    mass, eta = call.option("mass"), call.option("eta")
    if (mass is None) != (eta is None):
        raise InputError(
            "mass= and eta= go together", call.place, "Give both, or neither for all distributions."
        )
    if loss is not None and isinstance(loss, Binder) and len(loss.names) > 1:
        raise InputError("a metric needs a binary loss, in the margin t", loss.place)
    if mass and eta and not mass.free and not eta.free and (problem := _check_distribution(mass, eta)):
        return problem
    if metric is not None:
        from .coefficients import coefficients  # it loads SymPy

        try:
            coefficients(metric)
        except Rejected:
            return "a surrogate utility needs a linear-fractional metric, and this one was not shown to be"
    return ""


def parameters_in(call: Call) -> str:
    return f"{call.name} needs a number in place of {', '.join(sorted(call.free))}" if call.free else ""


def answered(goal: Goal, verdict: Term, step: Step) -> Step:
    """That the goal has this truth value, from the step that says so of its definition."""

    def show(statement: Term) -> Step:
        return step if step.claim == statement else concluded(statement, step)

    return by_definition(goal.equals(verdict), goal.call.name, show)
