"""How the loss of a probability forecast is read."""

from ..checker.sorts import Domains, sort_of
from ..checker.terms import Call, Term, Var, is_op, subterms
from .calculus import function_of
from .errors import InputError


def _variables(loss: Term, call: Call, bound: Domains) -> tuple[str, ...]:
    indexed = {node.children[0] for node in subterms(loss) if is_op(node, "index", "entry")}
    stray = sorted(part.name for part in indexed if isinstance(part, Var) and part != Var("q"))
    if stray or (Var("q") in indexed) != bool(call.option("classes")):
        fix = "Write a binary loss in q alone, and any other in q[j] and y, with classes=."
        cause = f"{stray[0]} cannot be indexed" if stray else "q[j] and classes= go together"
        raise InputError(f"in {call.name}, {cause}", loss.place, fix)
    if Var("q") in indexed:
        return "q", "y"
    names = loss.free.difference(bound)
    if "y" in names:
        fix = "For -y*log(q) - (1 - y)*log(1 - q), write -log(q); negative= gives the other label its own."
        raise InputError("q is the probability of the true label, so the loss has no y", loss.place, fix)
    if "q" not in loss.free and names not in (set(), {"p"}):
        fix = f"Call it q, or name it first: {min(names)} -> {loss}. Of a margin loss, ask link(...)."
        raise InputError(f"{call.name} takes a loss in the probability q of the true label", loss.place, fix)
    return ("p" if names == {"p"} and "q" not in loss.free else "q",)


def read_forecast_loss(loss: Term, call: Call, bound: Domains) -> Term:
    """It becomes `q -> ...`, or with classes `(q, y) -> ...`."""
    if call.option("classes") and (negative := call.option("negative")):
        raise InputError("negative= is for binary losses, and takes no classes=", negative.place)
    assumed, own = call.option("assuming"), call.with_options(assuming=None).free - {"q"}
    if assumed and (sort_of(assumed) == "function" or assumed.free.intersection(("eta", "q")) - own):
        cause = (
            f"{call.name} asks about all probabilities and forecasts, so assuming= is for parameters alone"
        )
        raise InputError(cause, assumed.place)
    if sort_of(loss) == "function":
        return function_of("qy" if call.option("classes") else "q", loss)
    return function_of(_variables(loss, call, bound), loss)
