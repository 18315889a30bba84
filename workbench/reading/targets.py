"""How the target and the prediction rule of a loss are read, and which of their options go together."""

import contextlib
import math
from collections.abc import Iterator

from ..checker.errors import Rejected
from ..checker.evaluate import holds, integer_of
from ..checker.expansion import Expansion
from ..checker.sorts import Domains, sort_of
from ..checker.terms import ONE, REALS, Binder, Call, Term, Text, Var, app, is_op, substitute
from .calculus import function_of
from .errors import InputError
from .parser import form
from .shapes import SCORE

ANY = Text("any")
MAX_REPORTS = 256
MAX_SCORES = 100
_MAX_RANKED = 12
_OPTIONS = ("target", "predict", "dimension", "top")
_MATRIX = "Write a row for each report and a column for each label, as in [[0, 1], [1, 0], [1/4, 1/4]]."
_ROBUST = app("list", app("list", 0, 1), app("list", 1, 0), app("list", 1, 1))
_CLASHES = {
    ("top", "target"): "top= is a target of its own",
    ("predict", "threshold"): "threshold= is a rule of its own",
    **{(name, "robust"): "the robust target has its own reports" for name in _OPTIONS},
    **{(name, "metric"): "a metric is a target of its own" for name in _OPTIONS},
}


def has_target(call: Call) -> bool:
    """Of a call that has been read: whether it names its own target, rule or number of scores."""
    return bool(call.option("target") or call.option("dimension")) and not call.option("robust")


def restricts_eta(call: Call) -> bool:
    """Whether `assuming=` is a function, and of no vector."""
    assumed = call.option("assuming")
    return isinstance(assumed, Binder) and assumed.kind == "->" and assumed.names not in (("p",), ("f",))


def read_rule(rule: Term, call: Call, bound: Domains) -> Term:
    """A rule becomes a function of the scores f, or of the margin of a binary loss."""
    if rule == ANY or (rule == Var("any") and "any" not in bound):
        return ANY.at(rule.place)
    if sort_of(rule) == "function" or not (free := rule.free.difference(bound)):
        return rule
    loss = call.args[0]
    if "y" in free:
        raise InputError("predict= sees the scores, and not the label y", rule.place)
    if call.option("classes") or "f" in loss.free:
        name, fix = "f", "Write it in the scores f[j], as in argmax(f)."
    else:
        rule = substitute(rule, {SCORE: Var("t")})
        own = loss.names if isinstance(loss, Binder) and loss.kind == "->" else loss.free.difference(bound)
        name = min(own) if len(own) == 1 and rule.free.issuperset(own) else "t"
        fix = "Write it in the score t, as in (1 if t > 0 else 0)."
    if name not in rule.free or name in bound:
        raise InputError(f"predict= does not mention the score{'s' * (name == 'f')} {name}", rule.place, fix)
    return function_of([name], rule)


def _whole(term: Term | None) -> int | None:
    with contextlib.suppress(Rejected):
        return integer_of(term) if term and not term.free else None
    return None


def _matrix(target: Term, labels: int | None, bound: Domains) -> Term:
    """With its loops written out, unless their lengths are sizes."""
    try:
        rows = Expansion(dict.fromkeys(target.free, REALS) | dict(bound))(target)
    except Rejected as error:
        if labels is None:
            return target
        raise InputError(f"target= cannot be written out: {error}", target.place, _MATRIX) from None
    if not (rows.children and all(is_op(row, "list", "tuple") for row in rows.children)):
        raise InputError("target= must be a matrix", target.place, _MATRIX)
    if len(rows.children) > MAX_REPORTS:
        raise InputError(f"target= is past the limit of {MAX_REPORTS} reports", target.place)
    for report, row in enumerate(rows.children):
        if labels not in (None, len(row.children)):
            cause = f"row {report} of target= has {len(row.children)} entries, but there are {labels} labels"
            raise InputError(cause, target.place, _MATRIX)
        for entry in row.children:
            if sort_of(entry) != "number" or not (entry.free or _is_real(entry)):
                raise InputError(f"target= holds {entry}, which is no real number", target.place)
        if stray := sorted(row.free.difference(bound).intersection(("t", "f", "y", "p", "eta"))):
            fix = "Give each loop a range, as in [[abs(y - k) for y in 0..2] for k in 0..2]."
            raise InputError(f"target= is a matrix of constants, but holds {stray[0]}", target.place, fix)
    return app("list", *(app("list", *row.children) for row in rows.children), place=target.place)


def _is_real(number: Term) -> bool:
    with contextlib.suppress(Rejected):
        return holds(app("in", number, REALS))
    return False


def _cost_matrix(cost: Term | None) -> Term:
    missed, false_alarm = (1 - cost, cost) if cost else (ONE, ONE)
    return app("list", app("list", 0, missed), app("list", false_alarm, 0))


def _binary(call: Call, bound: Domains) -> Call:
    given = dict(call.options)
    fix = "Write the loss in the scores f[j] and the label y, and give classes=."
    for name in sorted(given.keys() & {"top", "dimension", "subject_to"}):
        raise InputError(f"{name}= is for multiclass losses", given[name].place, fix)
    if sort_of(assumed := given.get("assuming", ONE)) == "function" and not restricts_eta(call):
        raise InputError("for a binary loss, the probability of the label +1 is eta", assumed.place)
    if (cost := given.get("cost")) and not cost.free and not holds(form("0 < c < 1", c=cost)):
        raise InputError(f"cost= must lie strictly between 0 and 1, not {cost}", cost.place)
    implied = _matrix(_cost_matrix(given.get("cost")), 2, bound)
    target = _matrix(given.get("target", implied), 2, bound)
    if "cost" in given and target != implied:
        raise InputError("cost= is a target of its own", given["cost"].place, "Drop cost= or target=.")
    if "predict" not in given and len(target.children) < 2:
        raise InputError("the sign of the score names two reports, but target= has one row", target.place)
    return call.with_options(target=target)


def _check_top(call: Call, labels: int | None, scores: Term) -> None:
    top, rule = dict(call.options)["top"], call.option("predict")
    if rule not in (None, ANY):
        fix = "Drop predict=, or give the reports as the rows of target=."
        raise InputError("with top=, the report is the highest scores", top.place, fix)
    if not rule and scores != call.option("classes"):
        raise InputError("top= needs one score for each class", scores.place, "Drop dimension=.")
    if labels and not top.free:
        if not 1 <= (size := _whole(top) or 0) < labels:
            raise InputError(f"top= must be a whole number from 1 to {labels - 1}, not {top}", top.place)
        if math.comb(labels, size) > MAX_REPORTS or labels > _MAX_RANKED:
            cause = f"top= is for at most {_MAX_RANKED} classes, and {MAX_REPORTS} sets of them"
            raise InputError(cause, top.place)


def _multiclass(call: Call, classes: Term, bound: Domains) -> Call:
    labels, scores = _whole(classes), call.option("dimension") or classes
    for name in ("negative", "cost", "threshold", "min_norm", "mass", "eta"):
        if given := call.option(name):
            raise InputError(f"{name}= is for binary losses, and this loss is multiclass", given.place)
    if restricts_eta(call) or not (isinstance(loss := call.args[0], Binder) and len(loss.names) == 2):
        fix = "Write the loss in the scores f[j] and the label y, and a condition in p[j]."
        raise InputError("classes= needs a multiclass loss", call.place, fix)
    if call.option("dimension") and not scores.free and not 1 <= (_whole(scores) or 0) <= MAX_SCORES:
        cause = f"dimension= must be a whole number from 1 to {MAX_SCORES}, not {scores}"
        raise InputError(cause, scores.place)
    target = (given := call.option("target")) and _matrix(given, labels, bound)
    reports = len(target.children) if target and is_op(target, "list") else labels
    if call.option("top"):
        _check_top(call, labels, scores)
    elif not call.option("predict") and reports and (count := _whole(scores)) and not 1 < count <= reports:
        cause = f"the default rule, argmax(f), does not fit {count} score(s) and {reports} report(s)"
        raise InputError(cause, call.place, "Give predict=, a term in the scores f[j].")
    return call.with_options(target=target, dimension=scores)


def with_target(call: Call, bound: Domains) -> Call:
    """A call whose parts have been read, with the option that selects the general definition."""
    given = dict(call.options)
    is_of_loss = call.name in ("calibrated", "delta", "psi", "excess")
    if not is_of_loss or (given.keys().isdisjoint(_OPTIONS) and not restricts_eta(call)):
        return call
    if "robust" in given and restricts_eta(call):
        clashes = given.keys() & {*_OPTIONS, "classes"} - {"target"}
        if clashes or given.get("target", _ROBUST) != _ROBUST:
            raise InputError(
                "the robust target has its own reports", call.place, "Drop robust=, or the other target."
            )
        return call.with_options(target=_ROBUST)
    for (name, other), cause in _CLASHES.items():
        if name in given and other in given:
            raise InputError(cause, given[other].place, f"Drop {name}= or {other}=.")
    if given.get("predict") == ANY and call.name != "calibrated":
        fix = "Ask calibrated(..., predict=any), which shows a rule, and give that."
        raise InputError(f"{call.name} depends on the rule, so predict=any has no meaning", call.place, fix)
    if "classes" in given:
        return _multiclass(call, given["classes"], bound)
    if isinstance(loss := call.args[0], Binder) and len(loss.names) == 2:
        cause = "a multiclass loss needs classes=, the number of classes"
        raise InputError(cause, call.place, "Add classes=3.")
    return _binary(call, bound)


def implied_options(call: Call) -> Iterator[str]:
    """Those that reading would add again."""
    if classes := call.option("classes"):
        if call.option("dimension") == classes and any(map(call.option, ("target", "predict", "top"))):
            yield "dimension"
    elif call.option("robust"):
        yield "target"
    elif call.option("predict") or restricts_eta(call):
        with contextlib.suppress(InputError):
            if call.option("target") == _matrix(_cost_matrix(call.option("cost")), 2, {}):
                yield "target"


def may_pass_one(call: Call) -> bool:
    """Whether a target regret may be more than 1, so that eps ranges over all positive numbers."""
    if not (target := call.option("target")) or call.option("cost"):
        return False
    if target.free or not is_op(target, "list"):
        return True
    columns = zip(*(row.children for row in target.children), strict=False)
    return not all(holds(app("<=", app("max", *column) - app("min", *column), 1)) for column in columns)
