"""Find a change of margin, such as u = t^3, u = erf(t) or u = t/r, under which a loss becomes simpler."""

import functools
from collections.abc import Callable

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.rules.logic import replaced_in
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    OO,
    PI,
    ZERO,
    App,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.assembly import body_of, linked
from workbench.prover.citing import unfolding
from workbench.prover.curves.numeric import at
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import told
from workbench.prover.instances import Given, function_of
from workbench.prover.reals.roots import canonical
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.parser import form

from .lemmas import by, shown
from .problems import Problem, Solution
from .wording import stationarity

# For a link with a bounded range: another link s -> u onto that range, its inverse, and the range's end.
_BOUNDED = {"erf": ("tanh(s)", "atanh(u)", ONE), "atan": ("pi/2*tanh(s)", "atanh(2*u/pi)", PI / 2)}
_INVERSES = {"sinh": "asinh", "asinh": "sinh", "atan": "tan"}


def is_link(term: Term) -> bool:
    """Whether the term is an odd, increasing function of its first argument."""
    match term:
        case App("^", (_, Num(exponent))):
            return exponent > 1 and exponent % 2 == 1
    return is_op(term, *_BOUNDED, "sinh", "asinh")


def _new_link(link: Binder) -> tuple[str, str, Term]:
    return _BOUNDED.get(link.body.op if isinstance(link.body, App) else "", ("s", "u", OO))


def _relinked(call: Call, link: Binder, outers: list[Binder]) -> Call:
    """The query for the losses `outer(link(t))`, in a margin that makes the link elementary."""
    forward, backward, _ = _new_link(link)
    margin = fresh("t", call.free)
    losses = [function_of(margin, applied(outer, form(forward, s=Var(margin)))) for outer in outers]
    moved = {
        option: form(backward, u=applied(link, value))
        for option in ("scores", "threshold")
        if (value := call.option(option))
    }
    negative = losses[1] if losses[1] != losses[0] else None
    return Call(call.name, (losses[0],), call.options).with_options(negative=negative, **moved)


def _has_value(problem: Problem, step: Step) -> Step:
    """That the query equals itself, from the step that gives its value."""
    context, query, fact = problem.context, problem.call, body_of(step)
    if is_op(fact, "=="):
        return linked(context, app("==", query, query), shown, step, step)
    claim = context.under(app("iff", query, query))
    if is_op(fact, "iff"):
        return by("rewriting", claim, step, equations=[(query, fact.children[1])])
    return by("consequence", claim, step, facts=[fact])


def _carried_back(problem: Problem, simpler: Problem, link: Binder, outers: list[Binder], step: Step) -> Step:
    (forward, _, top), name, new = _new_link(link), problem.score.name, simpler.setting
    values: dict[str, Given] = {"L2": new.loss, "G2": new.negative, "B2": new.reach, "h2": new.threshold}
    for letter, formula in (("u", link.body), ("v", form(forward, s=problem.score))):
        values |= {
            letter: function_of(name, formula),
            f"d{letter}": function_of(name, derivative(formula, name)),
        }
    values |= {"outer": outers[0], "other": outers[1], "top": top, "bounded": bool(new.bound)}
    equation = app("iff" if problem.call.name == "calibrated" else "==", problem.call, simpler.call)
    known = unfolding(_has_value(simpler, step), problem.call.name).as_routine()
    values |= {"x": problem.call.option("at") or ZERO, "asked": problem.call.name}
    equal = problem.citing("change_of_margin", equation, shown, None, known, **values)
    claim = problem.context.under(replaced_in(body_of(step), simpler.call, problem.call))
    return by("rewriting", claim, equal, step, equations=[(problem.call, simpler.call)])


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
    return (node, True) if succeeds(shown, problem.context.under(app(">", scale, 0))) else None


def _score_before(link: Binder, problem: Problem, score: Term) -> Term | str:
    """The score in the user's margin; in words, if the language cannot write it."""
    if score in (ZERO, OO, -OO):
        return score
    value = printed(
        form(_new_link(link)[0].replace("tanh(s)", "((exp(2*s) - 1)/(exp(2*s) + 1))"), s=score),
        problem.context,
    )
    match applied(link, ONE):
        case App("^", (scale, degree)) if is_link(link.body):
            root = printed(app("abs", value), problem.context) ** (1 / degree)
            inner = app("sign", value) * root if value.free else root if at(value, {}) > 0 else -root
        case App(op, (scale,)) if is_link(link.body):
            if op not in _INVERSES:
                return f"at which {link.body} = {value}"
            inner = app(_INVERSES[op], value)
        case scale:
            inner = value
    return printed(inner if scale == ONE else inner / scale, problem.context)


def through_link(problem: Problem, solve: Callable[[Problem], Solution]) -> Solution:
    """Solve the problem in another margin, and carry the step back."""
    score, setting = problem.score, problem.setting
    require(not setting.gamma, "norms do not survive a change of margin")
    value = Var(fresh("u", (*problem.context.names, score.name)))
    links, outers = set(), []
    for loss in (setting.on_positive(score), setting.on_negative(-score)):
        loss = _without_erfc(loss)
        for node in dict.fromkeys(subterms(loss)):
            if found := _link_in(node, score) or _scale_in(node, problem):
                links.add(found[0])
                loss = replaced(loss, node, value if found[1] else -value)
        require(len(links) == 1 and score.name not in loss.free, "the margin enters through no one link")
        outers.append(function_of(value.name, loss))
    link = function_of(score.name, links.pop())
    as_typed = functools.partial(_score_before, link, problem)
    solved = solve(
        simpler := Problem(problem.context, _relinked(problem.call, link, outers), as_typed=as_typed)
    )
    parts = (
        f"the margin enters only through {link.body}, which rises",
        stationarity(problem) * (problem.call.name != "calibrated"),
    )
    why = "; ".join(filter(None, parts))
    shows = next((dict(part.shows) for _, part in told([solved.step]) if "score" in part.shows), {})
    step = _carried_back(problem, simpler, link, outers, solved.step)
    return solved._replace(step=step.explained(why, **shows), relinked=True)
