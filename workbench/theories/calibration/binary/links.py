"""Find a change of margin, such as u = t^3, u = erf(t) or u = t/r, under which a loss becomes simpler."""

from collections.abc import Callable

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.errors import require
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    OO,
    REALS,
    ZERO,
    App,
    Binder,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.explanations import told
from workbench.prover.reals.roots import canonical
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.parser import form

from ...analysis.procedures.contexts import context_of
from ..procedures.links import is_link, relinked, with_query
from .lemmas import by, shown
from .numeric import at
from .printing import printed
from .problems import Problem

# From the new margin back to the link's argument.
_INVERSES = {"sinh": "asinh(s)", "asinh": "sinh(s)", "atan": "tan(pi/2*tanh(s))"}


def _without_erfc(term: Term) -> Term:
    term = term.map(_without_erfc)
    return 1 - app("erf", *term.children) if is_op(term, "erfc") else term


def _link_in(node: Term, score: Var) -> tuple[Term, bool] | None:
    """The link of which the node is a value or its opposite, and which of the two."""
    if not (is_link(node) and node.free == {score.name}):
        return None
    scale = canonical(node.children[0] / score)
    if scale.free:
        return None
    rising = bool(at(scale, {}) > 0)
    return node.rebuilt((canonical((scale if rising else -scale) * score), *node.children[1:])), rising


def _scale_in(node: Term, problem: Problem) -> tuple[Term, bool] | None:
    """Like `_link_in`, for the score times a parameter's term that has one sign."""
    score = problem.score
    if not (is_op(node, "*", "/") and score in node.children and len(node.free) > 1):
        return None
    if score.name in canonical(node / score).free:
        return None
    scale = substitute(node, {score.name: ONE})
    return (node, True) if succeeds(shown, problem.context.states(app(">", scale, 0))) else None


def _score_before(link: Binder, score: Term, problem: Problem) -> Term | None:
    """The score in the user's margin, if the language can write it."""
    if score in (ZERO, OO, -OO):
        return score
    match applied(link, ONE):
        case App("^", (scale, degree)) if is_link(link.body):
            root = printed(app("abs", score), problem.context) ** (1 / degree)
            inner = app("sign", score) * root if score.free else root if at(score, {}) > 0 else -root
        case App(op, (scale,)) if is_link(link.body):
            if op not in _INVERSES:
                return None
            inner = form(_INVERSES[op], s=score)
        case scale:
            inner = score
    return printed(inner if scale == ONE else inner / scale, problem.context)


def through_link(problem: Problem, solve: Callable[[Problem], Step]) -> Step:
    """Solve the problem in another margin, and carry the step back."""
    score, setting = problem.score, problem.setting
    value = Var(fresh("u", (*problem.context.names, score.name)))
    links, outers = set(), []
    for loss in (setting.on_positive(score), setting.on_negative(-score)):
        loss = _without_erfc(loss)
        for node in dict.fromkeys(subterms(loss)):
            if found := _link_in(node, score) or _scale_in(node, problem):
                links.add(found[0])
                loss = replaced(loss, node, value if found[1] else -value)
        require(len(links) == 1 and score.name not in loss.free, "the margin enters through no one link")
        outers.append(Binder("->", ((value.name, REALS),), (), loss))
    link = Binder("->", ((score.name, REALS),), (), links.pop())
    simpler = relinked(problem.call, link, list(outers))
    step = solve(Problem(problem.context, simpler))
    claim = problem.context.states(with_query(context_of(step.claim)[1], problem.call))
    why = f"the margin enters only through {link.body}, so in another margin the loss is {simpler.args[0]}"
    shows = next((dict(part.shows) for _, part in told([step]) if "score" in part.shows), {})
    if shows:
        shows["score"] = _score_before(link, shows["score"], problem)
    return by("change_of_margin", claim, step, link=link, outers=outers).explained(why, **shows)
