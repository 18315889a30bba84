"""What is settled before any search: limits, contradictory assumptions, and terms with no value."""

import contextlib
import math

from .. import clock
from ..checker.arithmetic.signs import misplaced_nonreal
from ..checker.definedness import defined
from ..checker.errors import MAX_ITEMS, Rejected, TooLarge, Undefined
from ..checker.evaluate import integer_of, value
from ..checker.operators import QUANTIFIERS
from ..checker.sorts import has_query, is_query, sort_of
from ..checker.statements import all_of, conjuncts, exists, form, negation, universal_parts
from ..checker.steps import Step, derive
from ..checker.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Term,
    app,
    applied,
    is_op,
    substitute,
    subterms,
)
from ..prover.explanations import told
from ..prover.proving import decide
from ..reading.errors import InputError
from ..reading.signatures import arguments_of
from ..theories.finite.tabulation import refuse_malformed

_SECONDS = 2.0


def _refuse_huge(node: Term) -> None:
    with contextlib.suppress(Rejected):
        if is_op(node, "^", "factorial", "binomial", "sauer") and not node.free:
            try:
                value(node)
            except TooLarge as error:
                raise InputError(str(error), node.place, "Compare logarithms instead.") from None
        if isinstance(node, Binder) and node.kind == "list":
            ranges = (over.children for _, over in node.variables if is_op(over, "range") and not over.free)
            if math.prod(max(0, integer_of(high - low + 1)) for low, high in ranges) > MAX_ITEMS:
                raise InputError(f"this list is past the limit of {MAX_ITEMS:,} items", node.place)


def refuse_bad_parts(question: Term) -> None:
    """A root that should be real, a huge number or list, and a misspelt metric."""
    if root := misplaced_nonreal(question):
        cause = f"`{root.op}` needs a real number or an order, but this root is not real"
        raise InputError(cause, root.place, "Real roots come first, counted from 0.")
    for node in subterms(question):
        _refuse_huge(node)
        for metric in arguments_of(node, "metric") if isinstance(node, Call) else ():
            from ..theories.metrics.questions import refuse_misspelt

            refuse_misspelt(metric)


def refuse_malformed_classes(question: Term) -> None:
    """A statement that holds of every class never opens its own, so that is done here."""
    if not is_query(question):
        for node in subterms(question):
            if isinstance(node, Call) and is_query(node) and sort_of(node.args[0]) in ("class", "list"):
                refuse_malformed(node.args[0])


def refuse_contradictions(statement: Term) -> None:
    """A statement about nothing would be true, and is never what was meant."""
    if is_op(statement, "not", "and", "or", "implies", "iff"):
        for part in statement.children:
            refuse_contradictions(part)
    if not (isinstance(statement, Binder) and statement.kind in QUANTIFIERS):
        return
    if statement.conditions or any(is_op(domain, "range", "set") for _, domain in statement.variables):
        possible = exists(statement.variables, (), all_of(statement.conditions))
        with clock.attempt(min(_SECONDS, clock.remaining() / 4)):
            if not has_query(possible) and (step := decide(possible)) and step.claim != possible:
                cause = f"the assumptions contradict each other: nothing meets them ({possible})"
                raise InputError(cause, statement.place, "Correct or drop one of them.")


def _closed_up(condition: Term) -> Term:
    """A weaker condition, which overlooks single points such as a pole."""
    match condition:
        case App("and" | "or"):
            return condition.map(_closed_up)
        case App("implies", (guard, needed)):
            return app("implies", guard, _closed_up(needed))
        case App("<" | ">" as op, args):
            return app(f"{op}=", *args)
    return condition if is_op(condition, "<=", ">=") else TRUE


def _merged(scope: Binder) -> Binder:
    if not (isinstance(inner := scope.body, Binder) and set(inner.names).isdisjoint(scope.names)):
        return scope
    variables, conditions = (*scope.variables, *inner.variables), (*scope.conditions, *inner.conditions)
    return _merged(Binder(scope.kind, variables, conditions, inner.body))


def refuse_stray_means(statement: Term) -> None:
    """Only distributions with the stated means count, so a term with no value would narrow their range."""
    for scope in (node for node in subterms(statement) if isinstance(node, Binder) and not node.free):
        place, scope = scope.place, _merged(scope)
        calls = [each for each in scope.conditions if isinstance(each, Call)]
        if not (law := next((call for call in calls if call.name == "distributed"), None)):
            continue
        means = {str(call.args[2]): call.args[1] for call in calls if call.name == "has_mean"}
        stated = [each for each in scope.conditions if not has_query(each)]
        if any(is_op(means[name].children[-1], "if") for each in stated for name in each.free & means.keys()):
            continue  # a condition on a probability may narrow it on purpose
        x, low, high = law.args
        inside = [
            *(each for each in stated if each.free.isdisjoint(means)),
            form("a < x < b", a=low, x=x, b=high),
        ]
        for f in means.values():
            needed = _closed_up(defined(integrand := applied(f, x)))
            needed = all_of(each for each in conjuncts(needed) if each.free.isdisjoint(means))
            gap = exists((each for each in scope.variables if each[0] not in means), inside, negation(needed))
            with clock.attempt(min(_SECONDS, clock.remaining() / 4)):
                if needed != TRUE and (step := decide(gap)) and step.claim == gap:
                    term = integrand.children[0] if integrand.children[1:] == (ONE, ZERO) else integrand
                    cause = f"{term} has a value only where {defined(integrand)}, not from {low} to {high}"
                    raise InputError(cause, place, f"Narrow the range of {x}.")


def undefinedness(statement: Term) -> Step | None:
    """`undefined(statement)`, if a point is found soon at which some operation in it has no value."""
    condition = defined(statement)
    if condition != TRUE and not has_query(condition):
        with clock.attempt(min(_SECONDS, clock.remaining() / 4)):
            if (step := decide(condition)) and step.claim == negation(condition):
                return explained_undefinedness(statement, step)
    return None


def _is_idle(refutation: Step) -> bool:
    """Whether a `forall` fails at a point that its body never mentions, and that so explains nothing."""
    variables, _, body = universal_parts(negation(refutation.claim))
    return body.free.isdisjoint(dict(variables))


def explained_undefinedness(statement: Term, failure: Step) -> Step:
    """`undefined(statement)`, from the step that shows that `defined(statement)` fails."""
    failing = [step for _, step in told([failure]) if "counterexample" in step.shows]
    failing.sort(key=_is_idle)
    point = failing[0].shows["counterexample"] if failing else {}
    variables, conditions, body = universal_parts(statement)
    why = f"it has no value: {failing[0].why if failing else f'{negation(failure.claim)} is false'}"
    with contextlib.suppress(Rejected):
        try:
            value(substitute(all_of([*conditions, body]), {n: point[n] for n, _ in variables if n in point}))
        except Undefined as error:
            why = f"it holds {error}" + "".join(
                f"{', ' if i else ' at '}{n} = {v}" for i, (n, v) in enumerate(point.items())
            )
    step = derive("undefined_term", app("undefined", statement), failure.as_routine())
    return step.explained(why, **({"undefined_at": point} if point else {}))
