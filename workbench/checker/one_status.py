"""What must have a value beside a derivation, so that no question is both settled and `undefined`."""

import functools

from ..language.signatures import SIGNATURES
from ..language.sorts import is_query, sort_of
from ..language.statements import all_of, implication, negation
from ..language.terms import (
    ONE,
    OO,
    QUANTIFIERS,
    TRUE,
    App,
    Binder,
    Call,
    Family,
    Term,
    Var,
    app,
)
from .arithmetic.normal import is_plainly_positive
from .definedness import Integers, defined, metric_defined, metrics_of, over_scope, parts_read


def metrics_defined(term: Term, integers: Integers = frozenset(), *, generic: bool) -> Term:
    """No rule asks whether a metric has a value. Its form is a matter of algebra, and so always generic."""
    parts = list(parts_read(term, integers, functools.partial(metrics_defined, generic=generic)))
    if isinstance(term, Call):
        is_generic = generic or term.name == "linear_fractional"
        parts += (metric_defined(metric, is_generic) for metric in metrics_of(term))
    return all_of(parts)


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


def _is_plainly_total(call: Call) -> bool:
    """Only a loss or a metric leaves a query with no value, and seldom a loss that is defined and bounded."""
    kind = SIGNATURES[call.name].arguments[0].kind
    if kind != "loss" or call.name == "discrepancy" or call.option("metric"):
        return kind.startswith("class")
    losses = [_without_loops(loss.children[-1]) for loss in (call.args[0], call.option("negative")) if loss]
    return all(defined(loss) == TRUE and _is_bounded_below(loss) for loss in losses)


def _queries_defined(term: Term, integers: Integers) -> Term:
    parts = list(parts_read(term, integers, _queries_defined))
    if isinstance(term, Call) and is_query(term) and not _is_plainly_total(term):
        parts.append(app("iff", term, term) if sort_of(term) == "truth" else app("<=", term, OO))
    return all_of(parts)


def _valued(term: Term, integers: Integers) -> Term:
    return all_of([defined(term, integers), _queries_defined(term, integers)])


def passed_over(term: Term, outcome: bool | None, integers: Integers = frozenset()) -> Term:
    """That a term has a value wherever it is read, as far as a derivation of its outcome leaves that open.

    The rules never give a comparison with no value an outcome. But they settle `A or B` by B alone, and
    `exists` by one point. An outcome of None stands for either one, or for any number.
    """
    match term:
        case App("not", (inner,)):
            return passed_over(inner, None if outcome is None else not outcome, integers)
        case App("implies", (condition, conclusion)):
            return passed_over(App("or", (negation(condition), conclusion)), outcome, integers)
        case App("and" | "or" as op, args) if outcome == (op == "and"):
            return all_of(passed_over(arg, outcome, integers) for arg in args)
        case App("and" | "or" as op, (*first, last)):
            before = all_of(map(negation, first) if op == "or" else first)
            rest = passed_over(last, outcome, integers)
            return all_of([_valued(before, integers), implication(before, rest)])
        case Binder(kind) if kind in QUANTIFIERS and outcome != (kind == "forall"):
            return _valued(term, integers)
        case Binder(kind, _, _, body):

            def of_part(part: Term, known: Integers) -> Term:
                is_body = part is body and kind != "least" and part not in term.children[:-1]
                return passed_over(part, outcome, known) if is_body else _valued(part, known)

            return all_of(over_scope(term, integers, of_part))
        case Family():
            return TRUE  # an answer asserts `classes_defined` apart
    return all_of(parts_read(term, integers, lambda part, known: passed_over(part, None, known)))
