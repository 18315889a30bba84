"""A class of functions as a function of one variable, applied to a simpler class."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import folded, holds
from workbench.checker.rules.logic import replaced_in
from workbench.checker.steps import Step
from workbench.checker.terms import (
    REALS,
    Binder,
    Call,
    Family,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds

from .reductions import attempted, cited, relayed
from .tabulation import is_listable, refuse_bad_scale

_ARGUMENTS = (0, 1, -1, 2, -2, 10, -10, 1000, -1000)


@dataclass(frozen=True)
class _Composed:
    """The class is `outer`, a term in `variable`, of the `inner` class."""

    variable: str
    outer: Term
    formula: Family
    inner: Term

    def at(self, argument: Term | int) -> Term:
        return substitute(self.outer, {self.variable: term_of(argument)})

    @property
    def values(self) -> dict[str, Term]:
        return {"G": self.inner, "phi": function(self.variable, self.outer)}

    @property
    def in_words(self) -> str:
        return f"{self.variable} -> {self.outer}"


def _decompositions(subject: Term) -> Iterator[_Composed]:
    """With the smallest term that holds all the variables inside, and then with its negative."""
    formula = subject.args[0] if isinstance(subject, Call) and subject.name == "on_vectors" else subject
    if not (isinstance(formula, Family) and formula.kind == "valued"):
        return
    t = Var(fresh("t", {*formula.names, *formula.free}))
    holding = (part for part in subterms(formula.body) if part.free == formula.body.free)
    core = min(
        (u for u in holding if replaced_in(formula.body, u, t).free <= {t.name}), key=lambda u: u.depth
    )
    for sign in (1, -1):
        inner = replace(formula, body=core if sign > 0 else -core)
        outer = replaced_in(formula.body, core, t if sign > 0 else -t)
        yield _Composed(
            t.name,
            outer,
            inner,
            inner if formula is subject else subject.rebuilt((inner, *subject.children[1:])),
        )


def _mix(formula: Family) -> Term:
    """The parameters that lie the part c of the way from one concept to another."""
    sequences = {node.children[0] for node in subterms(formula) if is_op(node, "entry")}
    taken, parts = {*formula.names, *formula.free}, []
    ones, others = ([fresh(f"{name}{side}", taken) for name in formula.parameter_names] for side in "fh")
    c, i = Var(fresh("c", taken)), Var(fresh("i", taken))
    for name, *ends in zip(formula.parameter_names, map(Var, ones), map(Var, others), strict=True):
        one, other = (app("entry", end, i) for end in ends) if Var(name) in sequences else ends
        between = one + c * (other - one)
        parts.append(
            app("sequence", Binder("->", ((i.name, REALS),), (), between))
            if Var(name) in sequences
            else between
        )
    return function([*ones, *others, c.name], app("tuple", *parts))


def _interpolated(goal: Goal, found: _Composed) -> list[Step]:
    """The chain from the query down to the pseudo-dimension of an affine inner class."""
    subject, name, dimension = goal.call.args[0], goal.call.name, Call("pdim", (found.inner,))
    gap = 2 * goal.call.args[1] if name == "fat" else term_of(0)
    scaled = [*map(term_of, _ARGUMENTS), folded(gap)]
    pairs = itertools.permutations(scaled, 2)
    apart = (
        (s, t)
        for s, t in pairs
        if succeeds(holds, app(">=" if name == "fat" else ">", found.at(t) - found.at(s), gap))
    )
    if (ends := next(apart, None)) is None:
        raise Undecided("the outer function takes no two values far enough apart")
    s, t = ends
    values = {"F": subject, "s": s, "t": t, "mix": _mix(found.formula), **found.values}
    if name == "fat":
        wide = Call("fat", (subject, margin := folded((found.at(t) - found.at(s)) / 2)))
        narrower = cited(
            goal, app(">=", goal.term, wide), "wider_margins", F=subject, g=goal.call.args[1], h=margin
        )
        return [narrower, cited(goal, app(">=", wide, dimension), "interpolation", **values)]
    route = {"pdim": ("pdim",), "natarajan": (), "ds_dim": ("ds_dim",), "graph_dim": ("graph_dim", "ds_dim")}[
        name
    ]
    queries = [Call(each, (subject,)) for each in (*route, "natarajan")]
    links = [
        cited(goal, app(">=", *pair), "multiclass_dimensions", F=subject)
        for pair in itertools.pairwise(queries)
    ]
    return [*links, cited(goal, app(">=", queries[-1], dimension), "interpolation", **values)]


def by_inner_class(goal: Goal) -> Findings:
    subject, name = goal.call.args[0], goal.call.name
    require(not is_listable(subject), "a table is searched directly")
    refuse_bad_scale(goal.call)
    require(both := list(_decompositions(subject)), "the class has no formula")
    is_plain, dimension = both[0].inner == subject, Call("pdim", (both[0].inner,))
    for strict, found in itertools.product((True, False), () if is_plain or name == "fat" else both):
        op, query = "==" if strict else "<=", Call(name, (found.inner,))
        values = {"F": subject, "D": function(found.variable, defined(found.outer)), **found.values}
        body = app(op, goal.term, query)
        if (strict or name == "pdim") and (
            law := attempted(cited, goal, body, "rising_outer_function", strict=strict, **values)
        ):
            why = f"the outer function {found.in_words} {'increases' if strict else 'never falls'}"
            yield from relayed(goal, op, query, f"{why}, which leaves {found.inner}", law)
            break
    if name == "natarajan" and not is_plain:
        body, values = app("<=", goal.term, dimension), {"F": subject, **both[0].values}
        if law := attempted(cited, goal, body, "labels_on_intervals", **values):
            why = f"each label is taken on an interval of {both[0].formula.body}, so a level parts any two"
            yield from relayed(goal, "<=", dimension, why, law)
    is_space = (
        all(over == REALS for _, over in both[0].formula.parameters)
        and both[0].formula.parameters
        and not (is_plain and name == "pdim")
    )
    if is_space and (chain := attempted(_interpolated, goal, both[0])):
        why = (
            f"the functions {both[0].formula.body} form an affine space, so shattered points take any values"
        )
        yield from relayed(goal, ">=", dimension, why, *chain)


def by_affine_space(goal: Goal) -> Findings:
    """`teaching`, `rtd` and `star`, where the parameters enter linearly."""
    subject = goal.call.args[0]
    found = next(_decompositions(subject), None)
    if not found or is_listable(subject) or not found.formula.parameters:
        return
    dimension, zero = Call("pdim", (subject,)), (0,) * len(found.formula.parameters)
    values = {"F": subject, "f": zero, "mix": _mix(found.formula)}
    if law := attempted(cited, goal, app("==", goal.term, dimension), "affine_spaces", **values):
        yield from relayed(
            goal, "==", dimension, "the functions form an affine space, so it is the dimension of that", law
        )
