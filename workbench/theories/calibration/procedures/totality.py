"""The queries that plainly have a value."""

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.definedness import defined
from workbench.checker.terms import ONE, TRUE, App, Binder, Call, Term, Var, app
from workbench.reading.signatures import SIGNATURES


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


def is_plainly_total(call: Call) -> bool:
    """Only a loss or a metric leaves a query with no value, and seldom a loss that is defined and bounded."""
    kind = SIGNATURES[call.name].arguments[0].kind
    if kind != "loss" or call.name == "discrepancy" or call.option("metric"):
        return kind.startswith("class")
    losses = [_without_loops(loss.children[-1]) for loss in (call.args[0], call.option("negative")) if loss]
    return all(defined(loss) == TRUE and _is_bounded_below(loss) for loss in losses)
