"""The search for a proof about whole numbers: from facts, by cases, term by term, or by induction."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace

from workbench import clock
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import atoms
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import App, Binder, Term, Var, app, is_op, substitute, subterms
from workbench.checker.unknowns import canonical

from ..assembly import as_stated
from ..proving import decide, prove
from ..reals.counterexamples import quick_refutation
from . import sums
from .counts import has_sum, is_counted, is_discrete
from .deduction import Resources, deduced, deductions, left_open, linearly
from .induction import Plan, plans, whole_variables
from .matching import Case, cases_about, unknowns
from .residues import by_period

Attempts = Iterator[Step | None]  # None for each attempt that fails, so that a caller can take turns
_SECONDS_FOR_ANALYSIS = 3.0
_DRAWS = 4
_LIKELIEST_ATTEMPTS = 5
_BREADTH_OF_A_STEP, _BREADTH_WITH_SUMS = 4, 2


def proved(statement: Term, resources: Resources, inductive: bool = True) -> Step:
    """It raises `Rejected` if no proof is found."""
    if step := next(filter(None, attempts(statement, resources, inductive)), None):
        return step
    raise Undecided(f"no proof was found that {str(statement)[:300]}")


def _helper(resources: Resources) -> sums.Prover:
    return functools.partial(minor, resources=Resources((), resources.laws, resources.bounds))


@functools.lru_cache(maxsize=1 << 8)
def minor(statement: Term, resources: Resources) -> Step:
    """A step for a need of a rule, without induction. It raises `Rejected` if there is none."""
    if not is_discrete(statement):
        return prove(statement)
    if step := linearly(statement):
        return step
    require(not (isinstance(statement, Binder) and quick_refutation(statement, _DRAWS)), "it is false")
    return proved(statement, resources, inductive=False)


def _with_definitions(statement: Term, resources: Resources) -> Step | None:
    found = sums.definitions(sequent_of(statement), resources.given, _helper(resources))
    return deduced(statement, replace(resources, breadth=_BREADTH_WITH_SUMS).also(*found))


def loophole(statement: Term, resources: Resources) -> dict[str, Term] | None:
    found = sums.definitions(sequent_of(statement), resources.given, _helper(resources))
    return left_open(statement, resources.also(*found))


def by_analysis(statement: Term) -> Step | None:
    with clock.attempt(_SECONDS_FOR_ANALYSIS):
        if (step := decide(statement)) and step.claim == statement:
            return step
    return None


def directly(statement: Term, resources: Resources) -> Attempts:
    sequent = sequent_of(statement)
    if step := by_period(statement):
        yield step
    if has_sum(statement):
        if values := tuple(sums.evaluations(sequent, _helper(resources))):
            resources = resources.also(*values)
            yield from deductions(statement, resources)
        yield _with_definitions(statement, resources)
    else:
        yield from deductions(statement, resources)
    if not is_discrete(statement) and unknowns(sequent.body):
        yield by_analysis(statement)


def _through_bounds(statement: Term, resources: Resources) -> Attempts:
    """Put a lemma's bound in place of the one count, and prove the real inequality that is left."""
    sequent = sequent_of(statement)
    for case in (case for fact in resources.bounds for case in cases_about(fact, unknowns(sequent.body))):
        if is_op(bound := canonical(case.conclusion), "<", "<=", ">="):
            real = sequent.concluding(replaced(canonical(sequent.body), *bound.children)).statement
            if not is_counted(real) and linearly(sequent.concluding(case.allowed).statement):
                step = by_analysis(real)
                yield step and deduced(statement, resources.also(case, Case.itself(step)))


def _under_roots(statement: Term, resources: Resources) -> Attempts:
    """Where the sides differ in one square root, compare what stands under it."""
    sequent = sequent_of(statement)
    if not (isinstance(body := sequent.body, App) and body.op in ("<", "<=", ">=", ">")):
        return
    left, right = ({atom for atom in atoms(side) if is_op(atom, "sqrt")} for side in body.args)
    if len(left - right) == len(right - left) == 1:
        inner = sequent.concluding(
            app(body.op, *(root.children[0] for root in (*left - right, *right - left)))
        )
        if isinstance(inner.statement, Binder) and not quick_refutation(inner.statement, _DRAWS):
            for step in attempts(inner.statement, resources, inductive=False):
                yield step and deduced(statement, resources.also(Case.itself(step, f"`{inner.body}`")))


def _addend_by_addend(statement: Term, resources: Resources) -> Step | None:
    """A sum of unlike terms is the total of their sums, each of which has a closed form."""
    with contextlib.suppress(Rejected):
        if found := tuple(
            sums.separations(sequent_of(statement), _helper(resources), lambda part: proved(part, resources))
        ):
            return _with_definitions(statement, resources.also(*found))
    return None


def _term_by_term(statement: Term, resources: Resources) -> Step | None:
    with contextlib.suppress(Rejected):
        comparison = sums.term_by_term(sequent_of(statement), _helper(resources))
        return _with_definitions(statement, resources.also(comparison))
    return None


def _fixed(resources: Resources, name: str, *values: Term) -> Resources:
    """The given cases, at other values of one of the goal's variables."""
    given = (
        Case(case.fact, tuple(substitute(term, {name: value}) for term in case.values))
        for value in values
        for case in resources.given
    )
    return replace(resources, given=tuple(dict.fromkeys(given)))


def _at_value(sequent: Sequent, name: str, value: Term, resources: Resources) -> Step:
    """Where the variable has the value, from the statement with the value in its place."""
    fixed, there = sequent.fixing(name, value), sequent.assuming(app("==", Var(name), value))
    general, prover = proved(fixed.statement, _fixed(resources, name, value)), _helper(resources)
    data = {"general": general.claim, "values": list(map(Var, fixed.names))}
    case = checked("instance", there.under(fixed.body), data, [general], prover)
    return checked("rewriting", there.statement, {"equations": [(Var(name), value)]}, [case], prover)


def _by_special_value(statement: Term, resources: Resources) -> Step | None:
    """Where the statement itself sets a value apart, as in `... if x == 1 else ...`, so does the proof."""
    sequent = sequent_of(statement)
    for node in subterms(sequent.body):
        match node:
            case App("if", (App("==", (Var(name), value)), _, _)) if name in set(sequent.names) - value.free:
                others = sequent.assuming(app("!=", Var(name), value))
                if others != sequent and value.free <= set(sequent.names):
                    halves = _at_value(sequent, name, value, resources), proved(others.statement, resources)
                    step = derive("dichotomy", sequent.statement, *halves, test=node.children[0])
                    return as_stated(statement, step).explained(f"the case {name} = {value} is taken apart")
    return None


def step_of(plan: Plan, resources: Resources) -> Step | None:
    n = Var(plan.name)
    relations = sums.recurrences(plan.sequent, plan.name, _helper(resources))
    resources = replace(_fixed(resources, plan.name, n, n + 1), breadth=_BREADTH_OF_A_STEP).also(*relations)
    statement = plan.step.statement
    return next(filter(None, directly(statement, resources)), None)


def base_of(plan: Plan, value: Term, resources: Resources) -> Step:
    return proved(plan.sequent.fixing(plan.name, value).statement, _fixed(resources, plan.name, value))


def concluded(statement: Term, plan: Plan, bases: list[Step], step: Step) -> Step:
    name, first, last = plan.name, plan.first, plan.last
    data = {"name": name, "first": first, "last": last, "earlier": plan.earlier}
    told = step.explained(f"from {name} to {name} + 1, {step.why}")
    done = checked("induction", statement, data, [*map(Step.as_routine, bases), told], _helper(Resources()))
    start = f"{name} = {first}" if first == last else f"{name} = {first}, ..., {last}"
    return done.explained(f"by induction on {name}: it holds for {start}")


def by_induction(statement: Term, name: str, resources: Resources) -> Attempts:
    found = functools.cache(functools.partial(step_of, resources=resources))
    shortest, *longer = plans(sequent_of(statement), name)
    for plan in (shortest, *longer):
        if plan is not shortest and not found(longer[-1]):
            return
        if step := found(plan):
            yield concluded(statement, plan, [base_of(plan, value, resources) for value in plan.bases], step)
        yield None


def _by_strengthening(statement: Term, resources: Resources) -> Attempts:
    """A bound on a series gives an induction no room, unless the tail is first added to the sum."""
    sequent = sequent_of(statement)
    for stronger in sums.with_tails(sequent):
        if not quick_refutation(stronger, 0):
            with contextlib.suppress(Rejected):
                for step in by_induction(stronger, sequent.names[0], resources):
                    yield step and deduced(statement, resources.also(Case.itself(step, f"`{stronger}`")))


def attempts(statement: Term, resources: Resources, inductive: bool = True) -> Attempts:
    sequent = sequent_of(statement)
    if not sequent.variables:
        with contextlib.suppress(Undecided):
            yield derive("evaluation", statement) if holds(statement) else None
            return
    if has_sum(statement):
        with contextlib.suppress(Rejected):
            yield _by_special_value(statement, resources)
    if inductive and is_counted(statement):
        yield from _under_roots(statement, resources)
    direct = directly(statement, resources)
    yield from itertools.islice(direct, _LIKELIEST_ATTEMPTS)
    if inductive and is_counted(statement):
        yield from _through_bounds(statement, resources)
    yield from direct
    if has_sum(statement):
        yield _term_by_term(statement, resources)
    if inductive and has_sum(statement):
        yield _addend_by_addend(statement, resources)
    for name in whole_variables(sequent) if inductive else ():
        with contextlib.suppress(Rejected):
            yield from by_induction(statement, name, resources)
    if inductive and has_sum(statement):
        yield from _by_strengthening(statement, resources)
