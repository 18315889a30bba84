"""The rule that rewrites a binary loss in another margin, in which its minimiser has a closed form."""

from collections.abc import Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.terms import ONE, REALS, App, Binder, Call, Num, Term, Var, app, applied, fresh, is_op
from workbench.reading.parser import form

from ...analysis.procedures.contexts import context_of
from .margin_losses import RISK_QUERIES
from .margins import Setting, is_function

# For a link with a bounded range: an odd increasing function s -> u onto that range, and its inverse.
_BOUNDED = {"erf": ("tanh(s)", "atanh(u)"), "atan": ("pi/2*tanh(s)", "atanh(2*u/pi)")}


def is_link(term: Term) -> bool:
    """Whether the term is an odd, increasing, continuous function of its first argument."""
    match term:
        case App("^", (_, Num(exponent))):
            return exponent > 1 and exponent % 2 == 1
    return is_op(term, *_BOUNDED, "sinh", "asinh")


def _function_body(function: Term) -> Term:
    if not (is_function(function) and len(function.names) == 1):
        raise Rejected("a function of one variable is needed")
    return function.body


def relinked(call: Call, link: Term, outers: list[Term]) -> Call:
    """The query for the losses `outer(link(t))`, in a margin that makes the link elementary."""
    body = _function_body(link)
    require(len(outers) == 2 and all(map(_function_body, outers)), "each label needs its loss")
    forward, backward = _BOUNDED.get(body.op if isinstance(body, App) else "", ("s", "u"))
    margin = fresh("t", call.free.union(*(outer.free for outer in outers)))
    losses = [Binder("->", ((margin, REALS),), (), applied(o, form(forward, s=Var(margin)))) for o in outers]
    moved = {
        option: form(backward, u=applied(link, value))
        for option in ("scores", "threshold")
        if (value := call.option(option))
    }
    negative = losses[1] if losses[1] != losses[0] else None
    return Call(call.name, (losses[0],), call.options).with_options(negative=negative, **moved)


def with_query(body: Term, query: Call) -> Term:
    """`query`, `not query` or `query op value`, in the shape of a body about another query."""
    return query if isinstance(body, Call) else body.rebuilt((query, *body.children[1:]))


@procedure
def change_of_margin(claim: Term, link: Term, outers: list[Term]) -> Iterator[Need]:
    """An odd increasing bijection of the scores changes no risk and no decision."""
    context, body = context_of(claim)
    call = body.children[0] if is_op(body, "not", "==", ">=", "<=", "iff") else body
    if not (isinstance(call, Call) and call.name in RISK_QUERIES):
        raise Rejected("this rule is about a query of the risk")
    setting, simpler = Setting(call), relinked(call, link, outers)
    require(not setting.gamma, "norms do not survive a change of margin")
    (parameters := setting.parameters(context)).admits(link, *outers)
    inner, score = parameters.declaring("t")
    # Any other link must itself be a positive multiple of the score.
    multiple = link.map(lambda part: part.children[0] if is_link(part) else part)
    scale = applied(multiple, ONE)
    yield inner.needs(app(">", scale, 0), app("==", applied(multiple, score), scale * score))
    for loss, outer in zip((setting.loss, setting.negative), outers, strict=True):
        if (own := applied(loss, score)) != (composed := applied(outer, applied(link, score))):
            yield inner.states(app("==", own, composed))
    yield context.states(with_query(body, simpler))
