"""Cite the theorems about regrets, from the rivals and the witnesses that a search has found."""

import functools
from collections.abc import Callable, Iterable, Sequence

from workbench.checker.arithmetic.polynomials import atoms
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import holds
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Binder, Call, Term, Var, app, is_op, subterms
from workbench.prover.assembly import body_of, by_covering, cited, linked, specialised
from workbench.prover.contexts import context_of, without_variable
from workbench.prover.curves.infima import Probe, probed
from workbench.prover.instances import Given, Prover

from .infinite_values import in_both_ranges
from .lemmas import by, knowing, reaching, shown
from .margins import Gap, Witness, Zone
from .problems import Problem
from .wording import gaps_in_words, regrets_in_words


def reached(risk: Binder, probe: Probe) -> dict[str, Given]:
    return {"x": probed(risk, probe) if probe[1] else probe[0], "attained": not probe[1]}


def beaten(regret: Term, body: Term, gap: Gap, context: Sequent) -> Step:
    """`regret > 0`, `regret >= v`, or `v <= 0 or regret >= v`, from one rival."""
    _, size, rival = gap
    function, low, high, reach = regret.children
    *idle, wanted = body.children if is_op(body, "or") else (body,)
    if rival is None or not isinstance(function, Binder):
        if not idle:
            raise Undecided("no rival gains anything")
        return by("consequence", context.under(body), facts=idle)
    values = {"f": function, "a": low, "b": high, "B": reach, "gap": size}
    gained = cited(
        "beaten_by_a_gap",
        context,
        app(">=", regret, size),
        reaching(rival),
        **values,
        **reached(function, rival),
    )
    step = linked(context, wanted, shown, gained, wanted.rebuilt((size, wanted.children[1])))
    return by("consequence", context.under(body), step, facts=[wanted]) if idle else step


def _by_gaps(need: Term, gaps: Sequence[Gap], problem: Problem) -> Step:
    context, body = context_of(need)
    norm = Var(context.names[-1]) if len(context.names) == len(problem.context.names) + 2 else None
    if norm and problem.setting.norms.low == ONE:
        step = _by_gaps(
            without_variable(context, norm.name).under(replaced_in(body, norm, ONE)), gaps, problem
        )
        return by("rewriting", need, specialised(step, context, shown), equations=[(norm, ONE)])
    regret = next(node for node in subterms(body) if isinstance(node, Call))
    cases = [(gap[0], functools.partial(beaten, regret, body, gap)) for gap in gaps or [(TRUE, ZERO, None)]]
    return by_covering(context, body, cases, shown)


def with_gaps(problem: Problem, gaps: Iterable[Sequence[Gap]], *facts: Step) -> Prover:
    """The prover for a theorem that asks about the regret in each zone, in order."""
    zones, known = iter(gaps), knowing(*problem.floors, *facts)

    def show(need: Term) -> Step:
        is_regret = any(isinstance(node, Call) and node.name == "wrong_regret" for node in subterms(need))
        return _by_gaps(need, next(zones), problem) if is_regret else known(need)

    return show


def separation(problem: Problem) -> list[Step]:
    """As eta leaves the pivot, the risk of a wrong score grows at least as fast as that of any other."""
    setting = problem.setting
    is_odd, losses = setting.is_zero_one, (setting.loss, setting.negative, setting.reach)
    edges = dict.fromkeys(zone.edge for zone in setting.widest_zones)
    return [step for edge in edges for step in problem.steps_for("is_separated", *losses, edge, is_odd)]


def _is_out_of_reach(zone: Zone, problem: Problem) -> bool:
    reaches = problem.setting.reaches(zone, problem.at)
    return not (reaches.free or holds(reaches))


def delta_at_least(
    problem: Problem, context: Sequent, value: Term, gaps: list[list[Gap]], nearest: bool
) -> Step:
    """`gaps` has the cases of each zone; or of each widest zone, at its `nearest` eta."""
    theorem, facts, why = "delta_from_below", [], gaps_in_words(problem, gaps, nearest)
    if nearest:
        theorem, facts = "delta_at_nearest_eta", separation(problem)
        zones = zip(problem.setting.widest_zones, gaps, strict=True)
        gaps = [cases for zone, cases in zones if not _is_out_of_reach(zone, problem)]
    body = app(">=", problem.call, value)
    return problem.citing(theorem, body, with_gaps(problem, gaps, *facts), context, v=value).explained(why)


def witnessed(problem: Problem, theorem: str, body: Term, witness: Witness, context: Sequent) -> Step:
    _, regret, index, eta, norm, probe = witness
    zone = problem.setting.zones[index]
    # Only right scores can give the best wrong one a positive regret. The sign of a transcendental
    # regret is hard to show, and follows if all the scores are rivals.
    outside = all(isinstance(atom, Var) for atom in atoms(regret))
    values = reached(problem.risk(eta), probe) | {
        "side": zone.side,
        "central": zone.central,
        "outside": outside,
    }
    prover = reaching(probe, knowing(*problem.floors))
    return problem.citing(theorem, body, prover, context, regret=regret, eta=eta, r=norm, **values)


def delta_at_most(problem: Problem, context: Sequent, value: Term, witnesses: Sequence[Witness]) -> Step:
    body = app("<=", problem.call, value)

    def in_case(witness: Witness, case: Sequent) -> Step:
        step = witnessed(problem, "delta_from_above", app("<=", problem.call, witness[1]), witness, case)
        return linked(case, body, shown, step, app("<=", body_of(step).children[1], value))

    ways = [(each[0], functools.partial(in_case, each)) for each in witnesses]
    return by_covering(context, body, ways, shown).explained(regrets_in_words(problem, witnesses))


def delta_at_an_end(problem: Problem, value: Term, context: Sequent) -> Step:
    """delta is 0 at 0, and `oo` beyond the largest target regret."""
    return problem.citing("delta_at_the_ends", app("==", problem.call, value), None, context)


def delta_compared(problem: Problem, op: str, value: Term, finite: Callable[[Sequent, Term], Step]) -> Step:
    """`delta op value`, from a way to prove that where the value is finite."""
    infinite = functools.partial(delta_at_an_end, problem, OO)
    return in_both_ranges(problem.context, app(op, problem.call, value), finite, infinite)
