"""Teaching in a formula: by samples that are terms in the parameters, and by the rivals of a concept."""

import itertools

from workbench.backends import smt
from workbench.checker.definedness import truly
from workbench.checker.errors import require
from workbench.checker.evaluate import folded_app, holds
from workbench.checker.sequents import Block, Indexed, renamed
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import NATURALS, REALS, Call, Term, Var, app, is_op, substitute, term_of
from workbench.prover.citing import cite, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_words, plural

from ..classes.families import indexed, point_term
from ..classes.procedures.patterns import values_in
from ..classes.subjects import next_size
from .limits import by_limits, members
from .patterns import label
from .reductions import attempted, cited, relayed
from .tabulation import require_formula

_MOST_EXAMPLES, _MOST_COORDINATES = 8, 2


def _differ(formula: Indexed, one: Term, other: Term, point: Term) -> Term:
    return app("!=", label(formula, one, point), label(formula, other, point))


def _near(concept: Block, domain: Term) -> list[Term]:
    """Members of the domain at or beside each parameter, and a few small ones."""
    whole = (
        app("ceil", Var(name)) if over == REALS != domain else Var(name) for name, over in concept.variables
    )
    near = [folded_app("+", each, term_of(c)) for each in whole for c in (0, -1, 1)]
    if is_op(domain, "range"):
        near = [app("clip", each, *domain.children) for each in near]
    return [*(app("max", each, 0) if domain == NATURALS else each for each in near), *map(term_of, range(3))]


def _by_terms(subject: Term) -> Step:
    """The fewest points, near the parameters, that tell apart every pair that the solver has come up with."""
    import numpy as np

    from .hitting_sets import searched

    formula = indexed(subject)
    require(len(formula.point.names) <= _MOST_COORDINATES, "there are too many points to choose from")
    choices = (_near(formula.concept, domain) for _, domain in formula.point.variables)
    points = list(map(point_term, itertools.product(*choices)))
    rival = renamed(formula.concept, (*formula.concept.names, *formula.point.names))
    block, told, sample, size = formula.concept + rival + formula.point, list[list[bool]](), list[Term](), 0
    differ = [_differ(formula, formula.concept.value, rival.value, x) for x in (*points, formula.point.value)]
    chosen: list[int] | None = []
    while model := smt.model(
        block.variables,
        map(truly, (*block.conditions, differ[-1], *(app("not", differ[x]) for x in chosen or ()))),
    ):
        inside = (
            succeeds(values_in, formula.point, [*formula.point.matched(substitute(x, model)).values()])
            for x in points
        )
        told.append(
            [
                is_point and succeeds(holds, substitute(d, model))
                for is_point, d in zip(inside, differ, strict=False)
            ]
        )
        while (chosen := searched(np.array(told), size, False).columns) is None:
            require((size := size + 1) <= _MOST_EXAMPLES, "no such sample teaches")
        sample = [points[x] for x in sorted(chosen)]
    x = function(formula.concept.names, app("list", *sample))
    step = cite("samples_by_formulas", F=subject, k=len(sample), x=x)
    return step.explained(
        f"each concept is the only one with its labels at {in_words(sample)}"
        if sample
        else "there is just one concept"
    )


def _by_rivals(subject: Term, concept: tuple[Term, ...]) -> Step:
    """Concepts one step away, which differ from this one at different points."""
    formula, rivals, points = indexed(subject), list[Term](), list[Term]()
    own, x = point_term(concept), formula.point.value

    def where(*rivals: Term) -> dict[str, Term] | None:
        needed = (*formula.point.conditions, *(_differ(formula, own, rival, x) for rival in rivals))
        return smt.model(formula.point.variables, [truly(all_of(needed))])

    for place, step in itertools.product(range(len(concept)), (-1, 1)):
        moved = (*concept[:place], folded_app("+", concept[place], term_of(step)), *concept[place + 1 :])
        is_new = succeeds(values_in, formula.concept, moved) and not any(
            where(point_term(moved), g) for g in rivals
        )
        if is_new and (model := where(point_term(moved))):
            rivals, points = [*rivals, point_term(moved)], [*points, substitute(x, model)]
    why = f"no point tells the concept with {formula.concept.value} = {own} from two of {in_words(rivals)}"
    return cite("disjoint_rivals", F=subject, f=own, g=rivals, x=points).explained(why)


def by_examples(goal: Goal) -> Findings:
    require_formula(goal)
    subject = goal.call.args[0]
    if goal.call.name == "rtd":
        least = app("min", Call("size", (subject,)) - 1, 1)
        law = cited(goal, app(">=", goal.term, least), "recursive_teaching", F=subject)
        yield from relayed(goal, ">=", least, "two concepts take an example to tell apart", law)
        return
    formula = indexed(subject)
    spread = tuple(term_of(3 * place + 2) for place in range(len(formula.concept.names)))
    yield attempted(_by_terms, subject)
    for concept in (spread, *members(formula.concept)):
        yield attempted(_by_rivals, subject, concept)
    yield from goal.after(by_limits)
    for point in members(formula.point)[:1]:
        while (count := next_size(goal)) <= _MOST_EXAMPLES:
            if count and (step := attempted(cite, "teaching_sets", F=subject, k=count - 1)):
                yield step.explained(
                    f"for each concept, a solver finds {plural(count - 1, 'example')} that no other fits"
                )
            require(
                step := attempted(cite, "hard_concept", F=subject, k=max(0, count - 1), p=point), "it is open"
            )
            yield step and step.explained(
                f"a solver finds a concept that {plural(count - 1, 'example')} cannot teach"
            )
