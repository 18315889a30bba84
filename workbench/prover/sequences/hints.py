"""`using` and `by induction` below a claim about sequences."""

from collections.abc import Iterator, Mapping, Sequence

from workbench.checker.errors import Rejected
from workbench.checker.rules.induction import hypotheses
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.steps import Step
from workbench.checker.terms import INTEGERS, Term, Var, app, subterms
from workbench.reading.errors import InputError

from ..proving import Effort, decide
from .deciding import attempts, inductively
from .deduction import Deduction
from .loops import loop_of
from .sums import supply

Use = tuple[Step, Mapping[str, Term]]


def _case(deduction: Deduction, context: Sequent, lemma: Step, values: list[Term]) -> Step:
    instances = [(lemma.claim, values)]
    (implication,) = hypotheses(context, instances)
    body = implication.children[1]
    used = deduction.by("instance", context.assuming(implication).under(body), general=implication, values=[])
    return deduction.by("assumed_instances", context.under(body), lemma, used, instances=instances)


def _used(deduction: Deduction, context: Sequent, lemma: Step, given: Mapping[str, Term]) -> Step:
    """A value such as `x[t]` applies the lemma at each t of the claim's loop over t."""
    names = sequent_of(lemma.claim).names
    if unknown := sorted(given.keys() - set(names)):
        fix = f"Its variables are {', '.join(names)}."
        raise InputError(f"`using` gives a value to {unknown[0]}, but `{lemma.claim}` has none", fix=fix)
    values = [given.get(name, Var(name)) for name in names]
    strays = sorted(frozenset().union(*(value.free for value in values)).difference(context.names))
    if not strays:
        return _case(deduction, context, lemma, values)
    loops = (loop for loop in map(loop_of, subterms(context.statement)) if loop and [loop.name] == strays)
    if not (loop := next(loops, None)):
        fix = "Give each variable of the lemma a value, in the claim's variables or the index of a loop."
        raise InputError(f"`using` needs {strays[-1]}, but the claim has no such variable", fix=fix)
    inside = app("in", Var(loop.name), app("range", loop.first, loop.last))
    each = _case(
        deduction,
        Sequent((*context.variables, (loop.name, INTEGERS)), (*context.conditions, inside)),
        lemma,
        values,
    )
    everywhere = loop._replace(kind="forall", body=Sequent.of(each.claim).body).term
    return deduction.by("assumed_instances", context.under(everywhere), each, instances=[])


def by_hints(statement: Term, uses: Sequence[Use], induction: str | None) -> Iterator[Step | str]:
    context, deduction, lemmas = sequent_of(statement), Deduction(decide, supply), list[Step]()
    for lemma, given in uses:
        try:
            lemmas.append(_used(deduction, context, lemma, given).as_routine())
        except Rejected as failure:
            yield f"`{lemma.claim}` does not apply: {failure}"
            return
    bodies = [Sequent.of(lemma.claim).body for lemma in lemmas]
    helped = context.assuming(*bodies).statement
    try:
        found = (
            inductively(helped, induction, decide)
            if induction
            else next(filter(None, attempts(helped, Effort.THOROUGH, decide)), None)
        )
    except Rejected:
        yield f"the induction on {induction} could not be carried out"
        return
    if found and found.claim == helped:
        step = deduction.by("cut", context.statement, *lemmas, found, lemmas=bodies)
        step = deduction.by("assumed_instances", statement, step, instances=[])
        yield step.explained(f"it follows once {' and '.join(map(str, bodies))} is known") if bodies else step
    else:
        yield "the claim could not be deduced from the lemmas that it uses"
