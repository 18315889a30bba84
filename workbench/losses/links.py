"""Find a change of margin, such as u = t^3 or u = erf(t), under which a loss becomes elementary."""

from collections.abc import Callable

from ..analysis.roots import canonical
from ..checker.contexts import context_of
from ..checker.errors import require
from ..checker.pieces import replaced
from ..checker.rules.links import is_link, relinked, with_query
from ..core.steps import Step
from ..language.terms import REALS, Binder, Term, Var, app, fresh, is_op, subterms
from .lemmas import by
from .numeric import at
from .problems import Problem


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


def through_link(problem: Problem, solve: Callable[[Problem], Step]) -> Step:
    """Solve the problem in another margin, and carry the step back."""
    score, setting = problem.score, problem.setting
    value = Var(fresh("u", (*problem.context.names, score.name)))
    links, outers = set(), []
    for loss in (setting.on_positive(score), setting.on_negative(-score)):
        loss = _without_erfc(loss)
        for node in dict.fromkeys(subterms(loss)):
            if found := _link_in(node, score):
                links.add(found[0])
                loss = replaced(loss, node, value if found[1] else -value)
        require(len(links) == 1 and score.name not in loss.free, "the margin enters through no one link")
        outers.append(Binder("->", ((value.name, REALS),), (), loss))
    link = Binder("->", ((score.name, REALS),), (), links.pop())
    simpler = relinked(problem.call, link, list(outers))
    step = solve(Problem(problem.context, simpler))
    claim = problem.context.states(with_query(context_of(step.claim)[1], problem.call))
    why = f"the margin enters only through {link.body}, so in another margin the loss is {simpler.args[0]}"
    return by("change_of_margin", claim, step, link=link, outers=outers).explained(why)
