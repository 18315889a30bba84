"""Calibration of a smooth symmetric loss: wrong scores can always be improved by a fixed amount."""

import collections
import contextlib
import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    Binder,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import Citation, function, weakened
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.reals.linear_forms import form_of, is_affine, term_of_form, times
from workbench.prover.reals.tangents import plain, slack

from ..procedures.stationarity import KINKS, closed_pieces
from .inequalities import prove_hypothesis, slope_along
from .problems import Problem, vector
from .questions import lower_bound_for, problem_for, verdict

_BETTER, _WORSE = vector("f", 2)
_PAIR = {"f0", "f1"}
_LUMP = Var("lump")
_RATE = term_of(Fraction(1, 10**6))
_CURVATURE = 10**6
_GROUPS = 2  # the summands in f0 and f1 alone, and the rest
_MOST_BRANCHES = 16
_MOST_EXPANDED = 8


def along(term: Term, letter: str = "f") -> Term:
    """The slope as entry 0 of a vector rises and entry 1 falls."""
    return slope_along(term, {f"{letter}0": ONE, f"{letter}1": -ONE})


def _branches(term: Term) -> list[tuple[list[Term], Term]]:
    """Closed regions, each with the smooth term that holds on it."""
    kink = next((node for node in subterms(term) if is_op(node, *KINKS) and node.free & _PAIR), None)
    if kink is None:
        return [([], term)]
    found: list[tuple[list[Term], Term]] = []
    for region, piece in closed_pieces(kink):
        found += [([region, *more], smooth) for more, smooth in _branches(replaced(term, kink, piece))]
        require(len(found) <= _MOST_BRANCHES, "there are too many kinks")
    return found


@functools.lru_cache(maxsize=1 << 8)
def _slope(term: Term) -> Term:
    *others, (_, last) = _branches(term)
    slope = along(last)
    for region, smooth in others:
        slope = app("if", all_of(region), along(smooth), slope)
    return slope


def _of_pair(term: Term) -> Term:
    return function(("v1", "v2"), substitute(term, {"f0": Var("v1"), "f1": Var("v2")}))


@dataclass(frozen=True)
class _Summand:
    """One that depends on f0 or f1. Its `kind` has new variables for the `others`, so that kinds are few.

    The exponentials of many other scores act as one positive number, which spares a long expansion.
    """

    kind: Term
    others: tuple[tuple[str, Term], ...]

    @staticmethod
    def of(term: Term, most_expanded: int) -> "_Summand":
        lumps = []
        for total in (node for node in subterms(term) if is_op(node, "+")):
            idle = [part for part in total.children if is_op(part, "exp") and part.free.isdisjoint(_PAIR)]
            if len(idle) > most_expanded:
                term = replaced(term, total, app("+", *(p for p in total.children if p not in idle), _LUMP))
                lumps.append((_LUMP.name, app("+", *idle)))
                break
        names = sorted(term.free - _PAIR - {_LUMP.name})
        renamed = dict(zip(names, vector("g", len(names)), strict=True))
        return _Summand(substitute(term, renamed), (*((str(g), Var(f)) for f, g in renamed.items()), *lumps))

    @property
    def context(self) -> Sequent:
        positive = [app(">", _LUMP, 0)] if _LUMP.name in self.kind.free else []
        return Sequent(tuple((name, REALS) for name, _ in self.others), tuple(positive))

    @property
    def term(self) -> Term:
        return substitute(self.kind, dict(self.others))

    @property
    def slope(self) -> Term:
        return substitute(_slope(self.kind), dict(self.others))


class _Proof:
    """The hypotheses of `descent_from_wrong_scores`. Each statement about a kind of summand is tried once."""

    def __init__(self, problem: Problem, most_expanded: int) -> None:
        self.problem, self._steps = problem, dict[Term, Step | None]()
        forms = [form_of(plain(loss)) for loss in problem.losses[:3]]
        self.moving = [
            [_Summand.of(times(c, atom), most_expanded) for atom, c in f.items() if atom.free & _PAIR]
            for f in forms
        ]
        self.still = [{atom: c for atom, c in f.items() if not atom.free & _PAIR} for f in forms]

    def lemma(self, statement: Term) -> Step:
        if statement not in self._steps:
            self._steps[statement] = None
            with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 6):
                self._steps[statement] = prove_hypothesis(statement).as_routine()
        if (step := self._steps[statement]) is None:
            raise Undecided(f"no proof was found that {str(statement)[:200]}")
        return step

    def _instance(self, step: Step, context: Sequent, values: Iterable[Term]) -> Step:
        if not isinstance(general := step.claim, Binder):
            return weakened(step, context)
        allowed, body = instance_of(general, values := list(values))
        facts = [fact for fact in conjuncts(allowed) if fact not in context.conditions]
        shown = by(
            "consequence", context.under(allowed), *(self.lemma(context.under(f)) for f in facts), facts=facts
        )
        return derive("instance", context.under(body), step, shown, general=general, values=values)

    def _bending_of_kind(self, summand: _Summand, growth: int) -> Step:
        pieces = []
        for region, smooth in _branches(summand.kind):
            room = app("min", *map(slack, region)) if region[1:] else app("+", *map(slack, region))
            pieces.append([_of_pair(part) for part in (room, smooth, along(smooth), along(along(smooth)))])
        g, s = _of_pair(summand.kind), _of_pair(_slope(summand.kind))
        cited = Citation(
            "bending_by_pieces", summand.context, g=g, s=s, a=_CURVATURE, b=growth, pieces=pieces
        )
        return cited.step(prover=self.lemma)

    def bending(self, growth: int) -> tuple[Term, list[Step]]:
        """A number a, and that the second derivative of each loss is at most a + growth*loss."""
        context = Sequent(self.problem.context.variables[2:])
        offset = app("max", 0, *(-still.get(ONE, ZERO) for still in self.still))
        bound, kinds, steps = _CURVATURE * (offset + max(map(len, self.moving))), dict[Term, Step](), []
        for loss, moving, still in zip(self.problem.losses, self.moving, self.still, strict=False):
            for summand in moving:
                kinds[summand.kind] = kinds.get(summand.kind) or self._bending_of_kind(summand, growth)
            premises = [
                self._instance(kinds[each.kind], context, dict(each.others).values()) for each in moving
            ]
            cited = Citation(
                "bending_of_sum",
                context,
                g=_of_pair(loss),
                a=bound,
                b=growth,
                each=_CURVATURE,
                still=term_of_form(still),
                k=len(moving),
                parts=[_of_pair(each.term) for each in moving],
                slopes=[_of_pair(each.slope) for each in moving],
            )
            steps.append(cited.step(*premises, prover=self.lemma))
        return bound, steps

    def falling(self, summands: Sequence[_Summand], steep: int | None, level: list[Term]) -> Step:
        """With f1 on top, each group of summands in the same other scores falls, and maybe one steeply."""
        groups = collections.defaultdict[tuple[tuple[str, Term], ...], list[_Summand]](list)
        for summand in summands:
            groups[summand.others].append(summand)
        require(steep is None or steep < len(groups), "there is no such group")
        context, lemmas = self.problem.context.assuming(*self.problem.predicts(1)), []
        on_pair = [constraint for constraint in self.problem.constraints if constraint.free <= _PAIR]
        for position, (others, group) in enumerate(groups.items()):
            below = [_BETTER, *level, *(Var(name) for name, _ in others if name != _LUMP.name)]
            own = group[0].context
            general = Sequent((*context.variables[:2], *own.variables), own.conditions)
            general = general.assuming(*(app(">=", _WORSE, other) for other in below), *on_pair)
            falls = app(
                "<=", app("+", *(_slope(each.kind) for each in group)), -_RATE if position == steep else 0
            )
            lemmas.append((self.lemma(general.under(falls)), (_BETTER, _WORSE, *dict(others).values())))
        premises = [self._instance(step, context, values) for step, values in lemmas]
        sides = [Sequent.of(step.claim).body.children for step in premises]
        low, high = ([pair[side] for pair in sides] for side in (0, 1))
        return Citation("sum_is_monotone", context, k=len(sides), low=low, high=high).step(*premises)

    def _descent(self) -> list[Step]:
        first, second, *third = self.moving
        levels: list[list[Term]] = [[ZERO], []] if self.problem.constraints else [[]]
        for level, steep in itertools.product(levels, range(_GROUPS)):
            with contextlib.suppress(Rejected):
                falls = [
                    self.falling(summands, None, level) for summands in (*third, first + second) if summands
                ]
                return [*falls, self.falling(first, steep, level)]
        raise Undecided("the move may not lower the risk")

    def concluded(self, bounded: Step) -> Step:
        outermost = [atom for moving in self.moving for each in moving for atom in form_of(each.kind)]
        is_steep = any(is_op(atom, "exp") for atom in outermost)
        for growth in (_CURVATURE, 0) if is_steep else (0, _CURVATURE):
            with contextlib.suppress(Rejected):
                bound, bends = self.bending(growth)
                break
        else:
            raise Undecided("the loss has a kink, or its curvature is not bounded")
        slopes = [app("+", *(summand.slope for summand in moving)) for moving in self.moving]
        s = function(map(str, self.problem.scores), [*slopes, ZERO][:3])
        cited = self.problem.citation("descent_from_wrong_scores", s=s, a=bound, b=growth, rate=_RATE)
        return cited.step(bounded, *bends, *self._descent(), prover=prove_hypothesis)


def calibrated(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(problem.degree > 1 and problem.everywhere.symmetric, "the loss is not curved and symmetric")
    for room in map(slack, problem.constraints):
        require(
            is_affine(form_of(room)) and cancelled(along(room)) == ZERO, "a constraint may block the move"
        )
    bounded, lumped = lower_bound_for(goal), _Proof(problem, 1)
    try:
        step = lumped.concluded(bounded)
    except Rejected:
        expanded = _Proof(problem, _MOST_EXPANDED)
        require(expanded.moving != lumped.moving, "no descent was found")
        step = expanded.concluded(bounded)
    yield verdict(goal, step).explained(
        "if class j has a top score and p[i] > p[j], moving score from j to i lowers the risk "
        "at a rate proportional to p[i] - p[j], so wrong scores are not even nearly stationary"
    )
