"""Changes of the unit or the origin of the scores, under which a multiclass query keeps its answer."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.checker.answers import equation
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.sequents import is_finite
from workbench.checker.sorts import sort_of
from workbench.checker.statements import all_of, any_of, negation
from workbench.checker.terms import FALSE, REALS, TRUE, Binder, Call, Term, Var, app, substitute
from workbench.reading.conventions import closure

from ...analysis.procedures.verdicts import answer_in
from .multiclass import EPS, OPTIONS, problem_of, written_out
from .scores import always

# Where it holds; numbers for the parameters; the unit of the scores and that of the loss; the answer there.
Case = tuple[Term, dict[str, Term], Term, Term, Term]


def instance_at(query: Call, values: dict[str, Term]) -> Call:
    """The query with numbers for its parameters, and without the assumptions on them."""
    assumed = query.option("assuming")
    kept = assumed if isinstance(assumed, Binder) and assumed.kind == "->" else None
    require(not (kept and kept.free), "an assumption on the probabilities has a parameter")
    instance = substitute(query.with_options(assuming=kept), values)
    if not isinstance(instance, Call) or instance.with_options(at=None).free or "eps" in values:
        raise Rejected("each parameter needs a number")
    return instance


@procedure
def rescaled(claim: Term, name: str, cases: list[Case]) -> Iterator[Need]:
    """In other units of the scores and of the loss, calibration is unchanged and delta is in the new unit."""
    require(name in ("calibrated", "delta"), "this rule is about calibrated or delta")
    answer = answer_in(claim, name, *OPTIONS, "at")
    query = answer.query
    general = written_out(query.with_options(at=None, assuming=None))
    require(
        query.option("at") in (None, EPS) and "eps" not in query.with_options(at=None).free, "eps is taken"
    )
    scores = [(str(score), REALS) for score in general.scores]
    yield answer.always(any_of(region for region, *_ in cases))
    for region, values, stretch, factor, result in cases:
        require(all(holds(app("in", number, REALS)) for number in values.values()), "a parameter is infinite")
        require(
            all(is_finite(hint) and hint.free <= values.keys() for hint in (region, stretch, factor)),
            "bad units",
        )
        require(values and values.keys() <= query.free, "there is no such parameter")
        instance = instance_at(query, values)
        special, stretched = (
            written_out(instance.with_options(at=None)),
            [stretch * f for f in general.scores],
        )
        require(special.classes == general.classes, "the number of classes differs")
        if sort_of(query) == "truth":
            require(result in (TRUE, FALSE), "the instance must be settled")
            yield instance if result == TRUE else negation(instance)
            yield answer.always(answer.value if result == TRUE else negation(answer.value), (), [region])
        else:
            yield closure(equation(instance, result), instance)
            yield answer.always(app("==", answer.value, factor * result), (), [region])
        yield answer.always(all_of(app(">", unit, 0) for unit in (stretch, factor)), (), [region])
        allowed = all_of(special.constraints)
        yield answer.always(
            app("iff", general.at(all_of(general.constraints), stretched), allowed), scores, [region]
        )
        count = 1 if general.symmetric and special.symmetric else None
        for loss, scaled in zip(general.losses[:count], special.losses, strict=False):
            yield answer.always(
                app("==", general.at(loss, stretched), factor * scaled), scores, [region, allowed]
            )


@procedure
def shifted(claim: Term, name: str, shift: Term) -> Iterator[Need]:
    """A constraint changes nothing if the loss ignores a common shift, and some shift always meets it."""
    answer = answer_in(claim, name, *OPTIONS, "at")
    problem, free = (
        problem_of(answer.query, "calibrated", "delta"),
        answer.query.with_options(subject_to=None, scores=None),
    )
    require(is_finite(shift) and shift.free <= app("tuple", *problem.scores).free, "the shift must be in f")
    yield always([], problem.at(all_of(problem.constraints), [score - shift for score in problem.scores]))
    for loss in replace(problem, constraints=(), assumptions=()).distinct_losses:
        yield always([], app("==", problem.at(loss, [score + Var("s") for score in problem.scores]), loss))
    if answer.variables or sort_of(free) != "truth":
        yield closure(equation(free, answer.value), free)
    else:
        require(answer.value in (TRUE, FALSE), "the query must be settled")
        yield free if answer.value == TRUE else negation(free)
