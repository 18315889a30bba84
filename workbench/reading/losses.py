"""How losses and metrics are read: which names they bind, and the standing range of eps and eta."""

from collections.abc import Iterator

from ..checker.sorts import Domains
from ..checker.statements import conjuncts
from ..checker.terms import Binder, Call, Scope, Term, Var, app, is_op, substitute, subterms
from .calculus import function_of, parameter_ranges
from .errors import InputError
from .parser import form
from .shapes import SCORE
from .signatures import SIGNATURES
from .targets import may_pass_one

CONFUSION = ("TP", "FP", "FN", "TN", "prior")
_RANGES = {
    "cost": "0 < x < 1",
    "scores": "x > 0",
    "robust": "0 < x < 1",
    "min_norm": "gamma < x <= 1",
    "classes": "x >= 2",
}


def _indexes(term: Term, name: str) -> bool:
    return any(is_op(node, "index") and node.children[0] == Var(name) for node in subterms(term))


def _in_margin(loss: Term, score: str) -> Term | None:
    """The loss with t for the product of y and the score, unless either also stands apart."""
    margin = Var("#")

    def merged(term: Term) -> Term:
        if isinstance(term, Scope) and not {"y", score}.isdisjoint(term.names):
            return term
        factors = list((term := term.map(merged)).children)
        if not (is_op(term, "*") and Var("y") in factors and Var(score) in factors):
            return term
        factors.remove(Var("y"))
        factors[factors.index(Var(score))] = margin
        return app("*", *factors, place=term.place)

    result = merged(loss)
    return substitute(result, {"#": Var("t")}) if result.free.isdisjoint(("y", "t", score)) else None


def with_indexed_scores(loss: Term) -> Term:
    """`f_y`, and `f_j` under a loop over j, are scores."""

    def indexed(term: Term, scores: frozenset[str]) -> Term:
        if isinstance(term, Var) and term.name in scores:
            return app("index", Var("f"), Var(term.name[2:]), place=term.place)
        if isinstance(term, Scope):
            scores = scores.union(f"f_{name}" for name in term.names) & term.free
        return term.map(lambda child: indexed(child, scores))

    return indexed(loss, frozenset({"f_y"}))


def read_loss(loss: Term, call: Call, bound: Domains) -> Term:
    """A margin loss becomes `t -> ...`, and a multiclass loss `(f, y) -> ...`."""
    if not any(name.startswith("f_") for name in bound):
        loss = with_indexed_scores(loss)
    if _indexes(loss, "f"):
        return function_of(("f", "y"), loss)
    if stray := next((name for name in sorted(loss.free.difference(bound)) if _indexes(loss, name)), None):
        raise InputError(
            f"{stray} cannot be indexed in a loss", loss.place, "Call the scores f[j], and the label y."
        )
    if "y" in loss.free and "y" not in bound and not call.option("negative"):
        loss = _in_margin(loss, SCORE if SCORE in loss.free else "t") or loss
    names = sorted(loss.free.difference(bound))
    if "t" in loss.free or len(names) <= 1 or (isinstance(loss, Binder) and loss.kind == "->"):
        return function_of(("t" if "t" in loss.free or not names else names[0],), loss)
    fix = f"Call the margin t, or name it first: {names[-1]} -> {loss}."
    raise InputError(f"any of {', '.join(names)} could be the margin", loss.place, fix)


def read_metric(metric: Term, bound: Domains) -> Term:
    return function_of(CONFUSION, metric)


def _ranges_over_eta(call: Call) -> bool:
    """Whether the query is about all distributions of a binary label, and has no parameter called eta."""
    is_binary = not (call.option("classes") or call.option("metric"))
    is_taken = "eta" in call.with_options(assuming=None).free
    return call.name in ("calibrated", "delta", "psi", "excess") and is_binary and not is_taken


def read_condition(condition: Term, call: Call, bound: Domains) -> Term:
    """A condition on the scores f[j], the probabilities p[j] or eta binds that name."""
    vectors = tuple(name for name in "fp" if _indexes(condition, name))
    if vectors and call.name in ("minimiser", "link", "has_link", "regret", "proper", "strictly_proper"):
        raise InputError(
            f"in {call.name}, assuming= is a condition on numbers, with no {vectors[0]}[j]", condition.place
        )
    if not vectors and "eta" in condition.free.difference(bound) and _ranges_over_eta(call):
        vectors = ("eta",)
    return function_of(vectors, condition) if vectors else condition


def _standing_ranges(call: Call) -> Iterator[Term]:
    for option, name in (("at", SIGNATURES[call.name].variable), ("prior", "prior"), ("U", "U")):
        if call.option(option) == Var(name) != Var("t"):
            yield form("x > 0" if may_pass_one(call) else "0 < x < 1", x=Var(name))
    if call.name == "regret" and call.option("eta") == Var("eta"):
        yield form("0 < x < 1", x=Var("eta"))
    if call.name == "regret" and call.option("t") == Var("t") and (reach := call.option("scores")):
        yield form("-b <= x <= b", x=Var("t"), b=reach)
    for option, condition in _RANGES.items():
        if isinstance(variable := call.option(option), Var):
            yield form(condition, x=variable, gamma=call.option("robust") or 0)


def standing_conditions(term: Term) -> list[Term]:
    """What a term's queries assume: each bare variable lies in its option's range, and `assuming=` holds."""
    conditions: list[Term] = []
    for call in (node for node in subterms(term) if isinstance(node, Call)):
        conditions += (*_standing_ranges(call), *parameter_ranges(call))
        if isinstance(assumed := call.option("assuming"), Binder) and assumed.kind == "->":
            parts = conjuncts(assumed.body)  # those that mention no probability are about parameters
            conditions += [part for part in parts if part.free and part.free.isdisjoint(assumed.names)]
        elif assumed:
            conditions.append(assumed)
        if call.name == "link" and call.option("at") == Var("t"):
            conditions.append(Call("has_link", call.args, call.options))
    return list(dict.fromkeys(conditions))
