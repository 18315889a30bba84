"""`by induction on n` and `using name(x = ...)`: check the user's own proof, and say where it fails."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import integer_of
from workbench.checker.rules.induction import hypotheses
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query, sort_of
from workbench.checker.steps import Step, derive, in_order
from workbench.checker.terms import Binder, Term, Var, is_op, term_of
from workbench.reading.errors import InputError

from ..citing import cite
from ..goals import Findings, Goal, to_the_end
from ..hinted_theorems import by_theorems, is_about_numbers
from ..lemmas import USUAL, statement_of
from ..proving import Effort, decide, prove
from ..reals.counterexamples import fails_at, quick_refutation
from ..reals.witnesses import listed, succeeds
from ..sequences.loops import has_sequence
from .deduction import Resources, instances_of, linearly
from .induction import first_case, plans
from .lemmas import library
from .matching import Case, Fact
from .proofs import attempts, base_of, by_analysis, by_induction, loophole

_SECONDS_TO_DIAGNOSE = 2.0


def _names(names: tuple[str, ...]) -> str:
    return f"Its variables are {', '.join(names)}." if names else "It has no variables."


def _use(resources: Resources, sequent: Sequent, lemma: Step, values: Mapping[str, Term]) -> Resources:
    """A variable with no value keeps its name if it can. The lemma is then also applied wherever it fits."""
    fact = Fact.proved(lemma.as_routine(), f"`{lemma.claim}`")
    names = fact.sequent.names
    for name, given in values.items():
        if name not in names:
            raise InputError(
                f"`using` gives a value to {name}, but `{lemma.claim}` has none", fix=_names(names)
            )
        if strays := sorted(given.free - set(sequent.names)):
            raise InputError(
                f"`using` mentions {strays[0]}, but the claim does not", fix=_names(sequent.names)
            )
    if values.keys() != set(names):
        resources = replace(resources, bounds=(*resources.bounds, fact))
    if set(names) <= {*values, *sequent.names}:
        resources = resources.also(Case(fact, tuple(values.get(name, Var(name)) for name in names)))
    return resources


def _refuse_bad_induction(sequent: Sequent, name: str) -> None:
    if name not in sequent.names:
        raise InputError(f"the claim has no variable {name} for an induction", fix=_names(sequent.names))
    if not is_op(dict(sequent.variables)[name], "N", "Z"):
        raise InputError(
            f"an induction needs a whole number, but {name} is real", fix=f"Write forall {name} in N."
        )


def _assumed(statement: Term, cases: tuple[Case, ...], thorough: bool) -> Step | None:
    """The lemmas' cases join the assumptions, and the prover of real inequalities does the rest."""
    sequent, instances = sequent_of(statement), instances_of(cases)
    helped = sequent.assuming(*hypotheses(sequent, instances)).statement
    if cases and (step := by_analysis(helped) if thorough else linearly(helped)):
        lemmas = (case.fact.step() for case in cases)
        done = derive("assumed_instances", statement, step.as_routine(), *lemmas, instances=instances)
        return done.explained(
            f"it follows once {' and '.join(str(case.conclusion) for case in cases)} is known"
        )
    return None


def _proofs(statement: Term, name: str | None, own: Resources) -> Iterator[Step | None]:
    """With the user's lemmas alone, and only then with those that ship with the package."""
    shipped = replace(own, laws=library().laws, bounds=(*own.bounds, *library().bounds))
    if not name:
        yield _assumed(statement, own.given, thorough=False)
    for resources in (own, shipped):
        with contextlib.suppress(Rejected):
            yield from (
                by_induction(statement, name, resources) if name else attempts(statement, resources, False)
            )
    if not name:
        yield _assumed(statement, own.given, thorough=True)


def _counterexample(statement: Term) -> Mapping[str, Term] | None:
    with clock.attempt(_SECONDS_TO_DIAGNOSE):
        step = decide(statement)
        return step.shows.get("counterexample") if step and step.claim != statement else None
    return None


def _earliest(statement: Binder, name: str, first: int, point: Mapping[str, Term]) -> dict[str, Term]:
    """A counterexample in the base case, or one whose case before is none."""
    passes, fails = first - 1, integer_of(point[name])
    trial = first
    while fails - passes > 1:
        if succeeds(fails_at, statement, {**point, name: term_of(trial)}):
            fails = trial
        else:
            passes = trial
        trial = (passes + fails) // 2
    return {**point, name: term_of(fails)}


def _misuses(sequent: Sequent, cases: tuple[Case, ...]) -> Iterator[str]:
    for case in cases:
        if point := _counterexample(sequent.concluding(case.allowed).statement):
            where = f"with {listed(case.assignment)}: its conditions fail at {listed(point)}"
            yield f"{case.fact.name} does not always apply {where}"


def _remarks(proof: Step, sequent: Sequent, cases: tuple[Case, ...]) -> Iterator[str]:
    """What a referee should know of a proof that went through."""
    used = {step.claim for step in in_order([proof])}
    yield from (f"{case.fact.name} was not needed" for case in cases if case.fact.statement not in used)
    yield from _misuses(sequent, tuple(case for case in cases if case.fact.statement in used))


def _refuted(statement: Term, name: str | None, point: Mapping[str, Term]) -> Iterator[str]:
    sequent = sequent_of(statement)
    if name and isinstance(flat := sequent.statement, Binder):
        point = _earliest(flat, name, first := first_case(sequent, name), point)
        at, case = integer_of(point[name]), sequent.at(point)[1]
        part = f"the base case {name} = {at}" if at == first else f"the step from {name} = {at - 1} to {at}"
        yield f"{part} fails: at {listed(point)}, {str(case)[:200]} is false"


def _gap(statement: Term, name: str | None, resources: Resources) -> str:
    part, failing = "the claim could not be deduced from the lemmas that it uses", statement
    if name:
        plan = next(plans(sequent_of(statement), name))
        try:
            base_of(plan, term_of(plan.first), resources)
        except Rejected:
            return f"the base case {name} = {plan.first} could not be proved"
        part, failing = f"the step from {name} to {name} + 1 could not be proved", plan.step.statement
    point = loophole(failing, resources)
    return f"{part}: what it assumes leaves open {listed(point)}, where it would fail" if point else part


def by_hints(goal: Goal) -> Findings:
    """All in one turn, since any other method could settle the claim and leave the proof unchecked."""
    if sort_of(statement := goal.term) != "truth":
        raise InputError("`by induction` and `using` belong below a statement, and this is a number")
    if shipped := [(name, values) for name, values in goal.hints.citing if name in USUAL]:
        using = (
            *goal.hints.using,
            *((prove(statement_of(name), Effort.THOROUGH).as_routine(), values) for name, values in shipped),
        )
        goal.hints = replace(
            goal.hints, using=using, citing=tuple(c for c in goal.hints.citing if c not in shipped)
        )
    if not all(is_about_numbers(name) for name, _ in goal.hints.citing) or (
        goal.hints.citing and has_query(statement)
    ):
        yield to_the_end(by_theorems(goal))
        return
    sequent, name, own = sequent_of(statement), goal.hints.induction, Resources()
    if name:
        _refuse_bad_induction(sequent, name)
    uses = (*goal.hints.using, *((cite(each), values) for each, values in goal.hints.citing))
    if any(map(has_sequence, (statement, *(lemma.claim for lemma, _ in uses)))) and not has_query(statement):
        from ..sequences import hints

        yield from hints.by_hints(statement, uses, name)
        return
    for lemma, values in uses:
        own = _use(own, sequent, lemma, values)
    if has_query(statement) or any(has_query(lemma.claim) for lemma, _ in goal.hints.using):
        yield "the hints were not used: they apply to statements about numbers, and a query stands here"
        return
    flat = sequent.statement
    found = quick_refutation(flat) if isinstance(flat, Binder) else None
    point = found.shows["counterexample"] if found else None
    if not point:
        with clock.attempt(clock.remaining() / 2):
            found = next(filter(None, _proofs(statement, name, own)), None)
        if found:
            yield found.explained("; ".join((found.why, *_remarks(found, sequent, own.given))))
            return
        point = _counterexample(flat)
    try:
        notes = [
            *_misuses(sequent, own.given),
            *(_refuted(statement, name, point) if point else [_gap(statement, name, own)]),
        ]
    except Rejected as failure:
        notes = [str(failure)]
    if notes:
        yield "; ".join(notes)
