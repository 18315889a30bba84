"""The queries that plainly have a value."""

import contextlib

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.definedness import defined, settled
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import integer_of, items
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import is_finite_real
from workbench.checker.sorts import sort_of
from workbench.checker.statements import form
from workbench.checker.terms import ONE, OO, REALS, TRUE, ZERO, App, Binder, Call, Term, Var, app, substitute
from workbench.reading.signatures import SIGNATURES

from .multiclass import vector, written_out


def _without_loops(term: Term) -> Term:
    """Each loop over all labels, or all but one, as one of its terms: there are always two labels."""
    match term:
        case Binder("sum" | "min" | "max", ((name, App("labels")),), conditions, body):
            if not conditions or conditions == (app("!=", Var(name), Var("y")),) * (name != "y"):
                return _without_loops(body)
    return term.map(_without_loops)


def _is_bounded_below(term: Term) -> bool:
    match term:
        case App("+" | "min", args) | App("if", (_, *args)):
            return all(map(_is_bounded_below, args))
        case App("log" | "log2", (App("+", args),)) if ONE in args:
            return all(is_plainly_positive(arg, True) for arg in args)
    return not term.free or is_plainly_positive(term, True)


def _allows_zero_scores(constraint: Term, classes: Term) -> bool:
    try:
        condition = written_out(constraint, "f", count := integer_of(classes))
    except Rejected:
        return False
    at_zero = substitute(condition, {str(score): ZERO for score in vector("f", count)})
    return defined(condition) == TRUE and settled(at_zero) == TRUE


def _is_out_of_range(call: Call) -> bool:
    """Whether the numbers among its options leave the query no value."""
    given = {"scores": OO, "threshold": ZERO} | dict(call.options)
    ranges = ["at >= 0", "0 < cost < 1", "0 <= robust < 1", "robust < min_norm <= 1", "classes >= 2"]
    ranges += ["at <= 1"] * (call.name == "min_risk")
    ranges += ["scores >= 0" if "classes" in given else "-scores < threshold < scores"]
    conditions = (substitute(form(text), given) for text in ranges if form(text).free <= given.keys())
    return any(not condition.free and settled(condition) != TRUE for condition in conditions)


def _takes_any_points(call: Call) -> bool:
    """Whether it asks for the labelings of real points, of a formula that has all those of their length."""
    with contextlib.suppress(Rejected):
        point = Expansion(dict.fromkeys(call.free, TRUE)).indexed(call.args[0]).point
        given = [number for each in items(call.args[1]) for number in point.matched(each).values()]
        is_whole_space = point.terms == (REALS,) * len(point.names)
        return call.name in ("shatters", "labelings") and is_whole_space and all(map(is_finite_real, given))
    return False


def is_plainly_total(call: Call) -> bool:
    """A loss that is defined and bounded seldom leaves a query with no value, and a class alone never."""
    kind = SIGNATURES[call.name].arguments[0].kind
    if kind != "loss" or call.name in ("discrepancy", "minimiser", "link", "regret") or call.option("metric"):
        # A listed point may be none of the class's, and a rate may be out of range.
        return (
            kind == "class"
            and call.name != "rademacher"
            and ("list" not in map(sort_of, call.args[1:]) or _takes_any_points(call))
        )
    if call.option("target") or call.option("dimension"):  # the rule may give no report
        return False
    constraint, classes = call.option("subject_to"), call.option("classes")
    if _is_out_of_range(call) or (constraint and classes and not _allows_zero_scores(constraint, classes)):
        return False
    losses = [_without_loops(loss.children[-1]) for loss in (call.args[0], call.option("negative")) if loss]
    return all(defined(loss) == TRUE and _is_bounded_below(loss) for loss in losses)
