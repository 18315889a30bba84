"""A measure from another query: by its definition, or by a theorem that compares the two."""

import contextlib
from collections.abc import Callable, Iterator

from workbench import clock
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step, derive
from workbench.checker.terms import App, Call, Term, app
from workbench.prover.citing import Citation, Given, chained, weakened
from workbench.prover.contexts import ranges_of
from workbench.prover.goals import Findings, Goal, T
from workbench.prover.proving import by

from .tabulation import is_listable, refuse_bad_scale

_SECONDS = 3.0
_COMPARED = {
    "natarajan": (("<=", "pdim"), ("<=", "ds_dim")),
    "ds_dim": ((">=", "natarajan"), ("<=", "graph_dim")),
    "fat": (("<=", "pdim"),),
    "star": ((">=", "vc"),),
    "rtd": (("<=", "teaching"),),
    "teaching": ((">=", "rtd"),),
}
_NAMES = {
    **{"pdim": "pseudo-dimension", "natarajan": "Natarajan dimension", "graph_dim": "graph dimension"},
    **{"ds_dim": "DS dimension", "vc": "VC dimension", "teaching": "teaching dimension"},
    "rtd": "recursive teaching dimension",
}


def cited(goal: Goal, body: Term, theorem: str, /, **values: Given) -> Step:
    """A part of a theorem's conclusion, for all the goal's sizes."""
    context = ranges_of(goal.term)
    return Citation(theorem, context, **values).step(claim=context.concluding(body).statement)


def attempted(work: Callable[..., T], /, *arguments: object, **options: object) -> T | None:
    """What it gives, unless it is refused or takes long."""
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        return work(*arguments, **options)
    return None


def comparison(step: Step) -> App:
    body = Sequent.of(step.claim).body
    assert isinstance(body, App)
    return body


def met(goal: Goal) -> Findings:
    """With a free size, two bounds that meet are not yet a value."""
    ends = [comparison(fact).args[1] for fact in goal.facts]
    if goal.term.free and len(ends) == 2 and same(*ends):
        yield by("parts", goal.equals(ends[0]), *goal.facts)


def news(other: Goal) -> Iterator[Step | None]:
    """Each fact about another goal, as it is found."""
    seen: set[Step] = set()
    turns = other.pursue()
    while True:
        yield from (fact for fact in other.facts if fact not in seen)
        seen.update(other.facts)
        if next(turns, True):
            return
        yield None


def relayed(goal: Goal, op: str, query: Term, why: str, *law: Step) -> Findings:
    """Bounds from those on another query. `law` is a chain of steps that shows `goal.term op query`."""
    context, links = ranges_of(goal.term), [step.as_routine() for step in law]
    for fact in news(goal.about(query)):
        if fact is None or {op, (found := comparison(fact)).op} == {"<=", ">="}:
            yield None
            continue
        fact = fact if fact.claim == context.concluding(found).statement else weakened(fact, context)
        body = app(found.op if op == "==" else op, goal.term, found.args[1])
        step = chained(context.concluding(body).statement, *links, fact)
        yield step.explained(why)
        yield from met(goal)


def by_two_labels(goal: Goal) -> Findings:
    subject, dimension = goal.call.args[0], Call("vc", goal.call.args[:1])
    require(sort_of(subject) != "valued", "the class has other labels")
    refuse_bad_scale(goal.call)
    law = app("==", goal.term, dimension)
    if goal.call.name != "fat":
        why = "with two labels it is the VC dimension"
        yield from relayed(goal, "==", dimension, why, cited(goal, law, "two_labels", H=subject))
        return
    citation = Citation("fat_of_sets", ranges_of(goal.term), H=subject, g=goal.call.args[1])
    is_narrow = holds(app("<=", 2 * goal.call.args[1], 1))
    why = f"the labels 0 and 1 are {'far enough' if is_narrow else 'not far enough'} apart for this margin"
    yield from relayed(goal, "==", comparison(step := citation.step()).args[1], why, step)


def by_derived_class(goal: Goal) -> Findings:
    """`pdim` and `graph_dim` as the VC dimensions that they are, and `size` as that of the graphs."""
    name, subject = goal.call.name, goal.call.args[0]
    require(sort_of(subject) == "valued" and not is_listable(subject), "a table is searched directly")
    if name == "size":
        law = Citation("size_of_graphs", ranges_of(goal.term), F=subject).step()
        yield from relayed(goal, "==", comparison(law).args[1], "a function is known by its graph", law)
        return
    context, derived = ranges_of(goal.term), unfolded(goal.term, name)
    why = (
        f"it is the VC dimension of the {'subgraphs' if name == 'pdim' else 'graphs'}, {derived.children[0]}"
    )
    for fact in news(goal.about(derived)):
        if fact:
            claim = context.concluding(
                comparison(fact).rebuilt((goal.term, comparison(fact).args[1]))
            ).statement
            yield derive("definition", claim, fact, name=name, other=fact.claim).explained(why)
        yield None


def by_telling_labels(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    require(sort_of(subject) == "valued" and not is_listable(subject), "it is no formula for functions")
    if step := attempted(Citation("telling_labels", ranges_of(goal.term), F=subject, usual=0).step):
        yield step.explained("any label but 0 gives the function away")


def _compared(goal: Goal, op: str, name: str) -> Findings:
    subject = goal.call.args[0]
    query = Call(name, (subject,))
    theorem = {"fat": "wider_margins", "star": "star_number"}.get(goal.call.name, "multiclass_dimensions")
    theorem = "recursive_teaching" if name in ("rtd", "teaching") else theorem
    values = {"H" if name == "vc" else "F": subject} | dict.fromkeys(
        "gh" * len(goal.call.args[1:]), goal.call.args[-1]
    )
    why = f"it is at {'most' if op == '<=' else 'least'} the {_NAMES[name]}"
    yield from relayed(goal, op, query, why, cited(goal, app(op, goal.term, query), theorem, **values))


def by_comparison(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    is_table = is_listable(subject)
    require(not is_table or goal.call.name == "natarajan", "a table is searched directly")
    is_valued = sort_of(subject) == "valued"
    require(is_valued != (goal.call.name == "star") or goal.call.name in ("teaching", "rtd"), "it is known")
    yield from [None] * 6
    running = [
        _compared(goal, op, name)
        for op, name in _COMPARED[goal.call.name]
        if not is_table or name == "ds_dim"
    ]
    while running:
        for each in list(running):
            try:
                yield next(each)
            except StopIteration:
                running.remove(each)
