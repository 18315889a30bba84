"""A Python function as text of the language. It is called once, with symbols for its arguments."""

import inspect
import itertools
import re
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any

from ..checker.errors import Undecided
from ..checker.operators import CONSTANTS, FUNCTIONS
from ..checker.sorts import sort_of
from ..checker.terms import Num, Term, Var, app, fresh, is_op, substitute, subterms
from ..reading.errors import InputError
from ..reading.limits import MAX_CHARACTERS
from ..reading.losses import CONFUSION
from ..reading.signatures import Kind
from .tracers import LABEL, Trace, Tracer, as_number, term_for

Function = Callable[..., Any]
_COORDINATE = re.compile(r"[xyz]|x_?[0-9]+")
_RATES = {name.lower(): name for name in CONFUSION}
_RESERVED = {*CONSTANTS, *FUNCTIONS, "sum", "forall", "exists", "implies", "iff", "where", "least", "ln"} - {
    "gamma"
}


def _parameters(function: Function) -> tuple[list[str], list[str]]:
    """The positional and the keyword-only parameters. One with a default keeps it."""
    try:
        listed = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return list("tu"[: getattr(function, "nin", 1)]), []
    needed = [each for each in listed if each.default is each.empty and each.kind != each.VAR_KEYWORD]
    if not needed or any(each.kind == each.VAR_POSITIONAL for each in needed):
        raise InputError(
            "the function must name its arguments", fix="Write lambda t: ..., with no default for t."
        )
    named = [each.name for each in needed if each.kind == each.KEYWORD_ONLY]
    return [each.name for each in needed if each.name not in named], named


class _Call:
    """`names` are what the parameters are called in the language."""

    def __init__(self, function: Function, trace: Trace) -> None:
        self.function, self.trace = function, trace
        self.positional, self.named = _parameters(function)
        given = (*self.positional, *self.named)
        self.names = {name: fresh(f"{name}_", given) if name in _RESERVED else name for name in given}

    def result(self, over_labels: Collection[str] = ()) -> Any:
        def tracer(parameter: str) -> Tracer:
            symbol = Var(self.names[parameter])
            return Tracer(app("index", symbol, LABEL) if parameter in over_labels else symbol, self.trace)

        try:
            found = self.function(
                *map(tracer, self.positional), **{name: tracer(name) for name in self.named}
            )
        except Exception as error:
            fix = "Write it with operators and NumPy's functions, or type its formula as text."
            raise self.trace.refusal or InputError(
                f"the function cannot be traced: {error}", fix=fix
            ) from error
        if self.trace.refusal:
            raise self.trace.refusal
        return found


def _term(result: Any) -> Term:
    try:
        term = term_for(result)
    except Undecided as error:
        raise InputError(str(error)) from None
    if next(itertools.islice(subterms(term), MAX_CHARACTERS, None), None):
        raise InputError(f"written out, the function is past the limit of {MAX_CHARACTERS:,} symbols")
    if LABEL.name in term.free:
        raise InputError("the function returns a vector", fix="Take f[y], or np.sum or np.max of it.")
    return term


def _point(call: _Call) -> list[str]:
    """The parameters before a `*`; else the first, with the further coordinates that follow it."""
    if call.named:
        return call.positional
    point = list(itertools.takewhile(_COORDINATE.fullmatch, call.positional)) or call.positional[:1]
    if point == call.positional or ("x" in point and any(len(name) > 1 for name in point)):
        fix = "Put the parameters after a star, as in lambda x, *, a, b: ..."
        raise InputError(f"which of {', '.join(call.positional)} are the point is not clear", fix=fix)
    return point


def _declared(name: str, body: Term) -> str:
    """A coordinate, or a vector of the length that its indices show, or of any length."""
    indices = [
        node.children[1] for node in subterms(body) if is_op(node, "index") and name in node.children[0].free
    ]
    is_whole = any(is_op(node, "dot", "norm") and name in node.free for node in subterms(body))
    if not is_whole and not indices:
        return f"{name} in R"
    lists = {
        len(part.children)
        for node in subterms(body)
        if is_op(node, "dot")
        for part in node.children
        if is_op(part, "list")
    }
    if is_whole and not indices:
        return f"{name} in R^{lists.pop() if len(lists) == 1 else fresh('d', body.free)}"
    if is_whole or not all(isinstance(index, Num) for index in indices):
        raise InputError(f"the length of {name} is not clear", fix="Type the class, as in {x in R^3: ...}.")
    return f"{name} in R^{max(index.value for index in indices if isinstance(index, Num))}"


def _class(function: Function) -> str:
    call = _Call(function, Trace())
    result, parameters = call.result(), set(call.names.values())
    if inspect.isfunction(result):  # it has made one concept from the parameters
        call = _Call(result, call.trace)
        if not parameters.isdisjoint(call.names.values()):
            raise InputError("the point has the name of a parameter", fix="Rename one of them.")
        result, point = call.result(), call.positional
    else:
        point = _point(call)
    body = _term(result)
    head = ", ".join(_declared(call.names[name], body) for name in point)
    arrow = ":" if sort_of(body) == "truth" or is_op(body, "sign") else " ->"
    return f"{{{head}{arrow} {body}}}"


def _loss(call: _Call, is_multiclass: bool, kind: Kind) -> str:
    score, *others = [name for name in call.positional if name not in ("y", "label")] or call.positional
    labels = [name for name in call.positional if name != score and name in ("y", "label")]
    labels = labels or (others[:1] if is_multiclass else [])
    wanted = (
        "q" if kind == "forecast loss" else "f" if is_multiclass else "t" if labels else call.names[score]
    )
    renamed = {score: wanted} | dict.fromkeys(labels, "y")
    taken = {*renamed.values(), *call.names.values()}
    call.names = {
        old: fresh(new, taken) if new in renamed.values() else new for old, new in call.names.items()
    } | renamed
    body = as_number(_term(call.result([score] if is_multiclass else [])))
    is_conventional = wanted in ("t", "f", "p", "q") and (wanted in body.free or not body.free)
    return str(body) if is_conventional and (wanted != "f" or is_multiclass) else f"{wanted} -> {body}"


def _metric(call: _Call) -> str:
    if not (rates := {name: _RATES[name.lower()] for name in call.names if name.lower() in _RATES}):
        fix = "Its arguments are tp, fp, fn, tn or prior, as in lambda tp, fp, fn: 2*tp/(2*tp + fp + fn)."
        raise InputError("the function takes none of the rates of a confusion matrix", fix=fix)
    return str(substitute(_term(call.result()), {name: Var(rate) for name, rate in rates.items()}))


def traced(function: Function, kind: Kind | None = None, options: Mapping[str, Any] | None = None) -> str:
    """`options` are those of the query, and say whether a loss has a score for each class."""
    if kind in ("class", "class or number"):
        return _class(function)
    counts = [count for name in ("dimension", "classes") if (count := (options or {}).get(name)) is not None]
    call = _Call(function, Trace(int(counts[0]) if counts and isinstance(counts[0], Integral) else None))
    if kind in ("loss", "forecast loss"):
        return _loss(call, bool(counts), kind)
    if kind == "metric":
        return _metric(call)
    body = _term(call.result(call.names.keys() & {"f", "p"} if counts else ()))
    return f"{call.names[call.positional[0]]} -> {body}" if kind in ("function", "predicate") else str(body)
