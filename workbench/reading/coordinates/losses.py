"""The vectors of a multiclass loss, which are numbered by its labels."""

from dataclasses import replace
from typing import TypeVar

from ...checker.evaluate import worked_out
from ...checker.terms import (
    Binder,
    Call,
    Var,
    app,
    subterms,
)
from .. import indices
from ..mentions import taken_for_vectors
from ..signatures import SIGNATURES, arguments_of
from .names import Names

Context = TypeVar("Context", bound=Names)
_OVER_LABELS = "fpq"  # the scores, the probabilities and the forecast of a multiclass loss


def in_loss(outer: Context, call: Call) -> Context:
    """Scores and probabilities keep their `index`, since the labels are known only later."""
    if call.name not in SIGNATURES or not any(arguments_of(call, "loss", "forecast loss")):
        return outer
    functions = [part for part in call.children if isinstance(part, Binder) and part.kind == "->"]
    inside = [node for part in call.children for node in subterms(part)]
    wholes = {whole for node in inside for whole in taken_for_vectors(node)}
    classes = call.option("classes")
    if not (classes or Var("f") in wholes or any(Var(each.names[0]) in wholes for each in functions)):
        return outer
    count = worked_out(classes or Var("K"))
    scores = worked_out(call.option("dimension") or count)
    own = [each.names[0] for each in functions if Var(each.names[0]) in wholes]
    subscripted = {node.name[0] for node in inside if isinstance(node, Var) and node.name[1:2] == "_"}
    named = {str(whole) for whole in wholes} | subscripted | {"f"} & call.free
    lengths = {
        name: count if name in "pq" else scores
        for name in (*(name for name in _OVER_LABELS if name in named), *own)
        if name == "f" or name in own or name not in outer.domains
    }
    labels = {"y", *(each.names[1] for each in functions if len(each.names) == 2)}
    ranges = outer.ranges
    for label in labels:
        ranges = indices.declared(ranges, label, app("range", 0, worked_out(count - 1)))
    return replace(outer, over_labels=lengths or {"#": count}, labels=frozenset(labels), ranges=ranges)
