"""least(m in N: ...), with a proof that nothing smaller will do."""

import contextlib
from collections.abc import Generator, Iterator

from workbench import clock
from workbench.backends import smt
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import folded, holds, literal, unrolled, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.induction import none_below, search_of
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.statements import forall, negation
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import REALS, Binder, Term, Var, app, fresh, is_op, subterms, term_of
from workbench.theories.analysis.procedures.covers import Cell, Node, Problem
from workbench.theories.analysis.procedures.regions import BITS

from ..goals import Findings, Goal
from ..proving import by
from ..reals.witnesses import succeeds
from ..reals.zeros import zeros
from ..wording import in_words
from .deduction import linearly
from .induction import first_case
from .lemmas import library
from .proofs import minor

_FURTHEST = 1 << 4096
_RANGES_IN_A_TURN = 200
_MOST_RANGES = 200_000


def _failing(search: Binder) -> Sequent:
    failure = forall(search.variables, search.conditions, negation(search.body))
    return sequent_of(forall([(name, REALS) for name in sorted(search.free)], (), failure))


def _minor(need: Term) -> Step:
    return minor(need, library())


def _concluded(goal: Goal, result: Term, *premises: Step) -> Step:
    step = checked("least_value", goal.equals(result), {}, premises, _minor)
    return step.explained(f"it holds at {search_of(goal.term).names[0]} = {result}, and at nothing smaller")


def _bits(*ends: int) -> int:
    return max(BITS, 64 + 2 * max(map(abs, ends)).bit_length())


def _cell(first: int, following: int) -> Cell:
    return ((term_of(first), term_of(following - 1)),)


def _first_success(failing: Sequent, start: int) -> Generator[None, None, list[int]]:
    """Cuts from the start to the first success, between which it fails throughout."""
    cuts, stride, problem = [start], 1, Problem.of(failing.statement)
    for count in range(1, _MOST_RANGES):
        with precision(_bits(cuts[-1], cuts[-1] + stride)):
            fails_throughout = succeeds(problem.on_cell, _cell(cuts[-1], cuts[-1] + stride))
        if fails_throughout:
            cuts.append(cuts[-1] + stride)
            stride *= 2
        elif stride == 1:
            return cuts
        else:
            stride = max(1, stride // 4)
        if cuts[-1] > _FURTHEST:
            break
        if count % _RANGES_IN_A_TURN == 0:
            yield None
    raise Undecided(f"it fails for every {failing.names[0]} below {str(cuts[-1])[:40]}")


def _by_ranges(claim: Term, cuts: list[int]) -> Step:
    box: Node = ("box", 0, None)
    nodes = [node for cut in cuts[1:-1] for node in (("cut", 0, term_of(cut - 1)), box)]
    data = {"cell": _cell(cuts[0], cuts[-1]), "nodes": [*nodes, box], "bits": _bits(*cuts)}
    return checked("cover", claim, data, (), _minor)


def _listed(search: Binder, first: int, end: int, *failures: Step) -> Step:
    """Nothing below the end will do, as it fails at each value from the first."""
    (name,) = search.names
    few = Binder("forall", ((name, app("range", first, end - 1)),), search.conditions, negation(search.body))
    cases = [derive("consequence", unrolled(few), *failures, facts=[step.claim for step in failures])]
    data = {"general": few, "values": [Var(name)]}
    return checked(
        "instance", none_below(search, term_of(end)), data, [derive("finite_cases", few, *cases)], _minor
    )


def _covered(search: Binder, cuts: list[int]) -> Step:
    if len(cuts) == 1:
        return _listed(search, cuts[0], cuts[0]).as_routine()
    step = _by_ranges(none_below(search, term_of(cuts[-1])), cuts)
    return step.explained(
        f"below that, interval arithmetic refutes it on each range, cut at {in_words(cuts)}"
    )


def _success(search: Binder, at: int) -> Step:
    """By intervals too, since a power such as (1 - 1e-6)^m can be too long to write out."""
    there = forall(search.variables, [app("==", Var(search.names[0]), at)], search.body)
    general = _by_ranges(there, [at, at + 1])
    case = instance_of(search, [term_of(at)])[1]
    return by("instance", case, general, general=there, values=[term_of(at)]).as_routine()


def by_listing(goal: Goal) -> Findings:
    require(is_op(search_of(goal.term).variables[0][1], "set"), "the domain is no set")
    yield derive("evaluation", goal.equals(literal(value(goal.term))))


def by_ranges(goal: Goal) -> Findings:
    """Go up through the whole numbers, in strides as long as interval arithmetic allows."""
    search = search_of(goal.term)
    failing, (name,) = _failing(search), search.names
    require(not search.free and not has_query(failing.statement), "the search depends on something else")
    require(is_op(failing.variables[0][1], "N", "Z"), "the variable is not whole")
    try:
        cuts = yield from _first_success(failing, first_case(failing, name))
    except Undecided as failure:
        yield str(failure)
    else:
        yield _concluded(goal, term_of(cuts[-1]), _covered(search, cuts), _success(search, cuts[-1]))


def one_by_one(goal: Goal) -> Findings:
    """Where the statement holds a query, ask it at each value in turn."""
    search = search_of(goal.term)
    failing, (name,) = _failing(search), search.names
    require(not search.free and has_query(search.body), "there is no query to ask")
    require(is_op(failing.variables[0][1], "N", "Z"), "the variable is not whole")
    cuts, failures = [first_case(failing, name)], []
    while True:
        allowed, case = failing.at({name: term_of(cuts[-1])})
        if holds(allowed):
            if (step := (yield from goal.decide(case))) is None:
                yield f"it could not be settled at {name} = {cuts[-1]}"
                return
            if step.claim != case:
                break
            failures.append(step.as_routine())
        elif linearly(failing.concluding(app("<", Var(name), cuts[-1])).statement):
            yield f"it fails for every {name}, so there is no least one"
            return
        cuts.append(cuts[-1] + 1)
        yield None
    success = yield from goal.decide(instance_of(search, [result := term_of(cuts[-1])])[1])
    yield _concluded(goal, result, _listed(search, cuts[0], cuts[-1], *failures), *filter(None, [success]))


def _thresholds(search: Binder) -> Iterator[Term]:
    """Where one of the comparisons begins to hold."""
    name, domain = search.variables[0]
    for comparison in (part for part in subterms(search) if is_op(part, *COMPARISONS)):
        others = [side for side in comparison.children if side != Var(name)]
        solved = len(others) == 1 and name not in others[0].free
        for root in others if solved else zeros(comparison.children[0] - comparison.children[1], name):
            if is_op(domain, "R"):
                yield root
                continue
            yield (whole := app("floor", root) + 1 if is_op(comparison, "<", ">") else app("ceil", root))
            with contextlib.suppress(Rejected):
                yield app("max", first_case(_failing(search), name), whole)


def _by_solver(search: Binder) -> Iterator[Term]:
    domain, point = search.variables[0][1], Var(fresh("least", search.names))
    formulas = [*instance_of(search, [point]), none_below(search, point)]
    found = None
    with clock.attempt(clock.remaining() / 4):
        found = smt.model([(point.name, domain)], formulas)
    if found:
        yield found[point.name]


def by_proposal(goal: Goal) -> Findings:
    """With parameters, or over the reals."""
    search = search_of(goal.term)
    require(not has_query(search.body), "the queries come first")
    require(search.free or is_op(search.variables[0][1], "R", "Z"), "a search through ranges is surer")
    for proposals in (_thresholds, _by_solver):
        with contextlib.suppress(Rejected):
            for result in proposals(search):
                with contextlib.suppress(Rejected):
                    yield _concluded(goal, folded(result))
    yield "no least value was found; there may be none, as for x > 0 over R, or n < 0 over Z"
