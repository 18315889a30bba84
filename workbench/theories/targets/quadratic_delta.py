"""delta of a squared loss, whose regret is the squared distance from the scores to a mean.

For each report, each cell of its region and each better report, that is a quadratic program in eps. Its
solution and its multipliers are piecewise linear in eps, and delta is the least of the values.
"""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from workbench.backends import smt
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    OO,
    REALS,
    TRUE,
    ZERO,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.assembly import by_covering, linked
from workbench.prover.citing import Citation, Given, function, weakened
from workbench.prover.contexts import split_at_infinity
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.linear_forms import form_of, linear_solution, times
from workbench.prover.reals.roots import roots
from workbench.prover.reals.simplex import minimum
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.tangents import slack
from workbench.prover.wording import in_brackets

from ..calibration.multiclass.cells import cell_at, row_of, values_of
from ..calibration.multiclass.inequalities import prove_hypothesis
from ..calibration.multiclass.linear_delta import equal_by_bounds
from ..calibration.multiclass.problems import EPS
from ..calibration.procedures.stationarity import KINKS
from .problems import TargetProblem
from .questions import problem_for
from .rooms import Cell, cells_of

_IN_EPS = Sequent((("eps", REALS),))


@dataclass(frozen=True)
class _Piece:
    """From `start` to `end`, a program has this solution and these multipliers, as terms in eps."""

    start: Term
    end: Term
    point: Mapping[str, Term]
    multipliers: Mapping[Term, Term]  # for each wall
    regret: Term
    report: int
    cell: Cell

    @property
    def holds(self) -> Term:
        return all_of([app(">=", EPS, self.start), app("<=", EPS, self.end)])


def _squares(form: Term, names: Sequence[str]) -> list[tuple[Term, Term]]:
    """Positive weights and linear terms, whose weighted squares add up to a convex quadratic, less a rest."""
    found = []
    for name in names:
        if (weight := normal(derivative(derivative(form, name), name) / 2)) != ZERO:
            require(not weight.free and holds(app(">", weight, 0)), "the regret is no squared distance")
            found.append((weight, line := normal(derivative(form, name) / (2 * weight))))
            form = normal(form - weight * line**2)
    return found


class _Programs:
    """They are in the scores and all probabilities but the last, and are rational in the scores' units."""

    def __init__(self, problem: TargetProblem) -> None:
        self.problem, (*others, _) = problem, problem.probabilities
        self.names, self.p = list(map(str, (*others, *problem.scores))), [*others, 1 - app("+", *others)]
        scores, risk = self.names[len(others) :], problem.risk(self.p)
        self.squares = _squares(risk, scores)
        best = linear_solution((line for _, line in self.squares), scores, ZERO)
        self.rival, self.units = [best[name] for name in scores], dict[str, Term]()
        for name in scores:
            slopes = (
                normal(problem.at(derivative(loss, name), [ZERO] * len(scores))) for loss in problem.losses
            )
            self.units[name] = times(next((x for x in slopes if not isinstance(x, Num)), ONE), Var(name))

    def regret(self, point: Mapping[str, Term] | None = None) -> Term:
        """Or, given a point, how far the regret lies above its tangent there."""
        lines = ((w, line - substitute(line, point) if point else line) for w, line in self.squares)
        return app("+", *(weight * line**2 for weight, line in lines))

    def walls(self, report: int, other: int, cell: Cell) -> list[Term]:
        problem = self.problem
        require(
            all(is_op(part, "<=", ">=") for part in problem.assumptions), "an assumption is no closed wall"
        )
        gap = problem.mean(problem.gaps[report][other])
        walls = (*problem.probabilities, *map(slack, problem.assumptions), *cell.walls, gap - EPS)
        return list(dict.fromkeys(normal(problem.at(wall, (), self.p)) for wall in walls))

    def _rational(self, term: Term) -> tuple[Term, Term]:
        """A positive unit, and the term in that and in those of the scores."""
        scaled = normal(substitute(term, self.units))
        slopes = (normal(derivative(scaled, name)) for name in sorted(scaled.free))
        unit = next(
            (x if holds(app(">", x, 0)) else -x for x in slopes if not x.free and not isinstance(x, Num)), ONE
        )
        return unit, normal(scaled / unit)

    def pieces(self, report: int, other: int, cell: Cell) -> Iterator[_Piece]:
        units, walls = zip(*map(self._rational, given := self.walls(report, other, cell)), strict=True)
        regret = normal(substitute(self.regret(), self.units))
        weights = [Var(f"w{k}") for k in range(len(walls))]
        pulled = regret - app("+", *(weight * wall for weight, wall in zip(weights, walls, strict=True)))
        conditions = [app("==", normal(derivative(pulled, name)), 0) for name in self.names]
        for pair in zip(weights, walls, strict=True):
            conditions += [*(app(">=", x, 0) for x in pair), app("or", *(app("<=", x, 0) for x in pair))]
        unknowns = [*map(Var, self.names), *weights]
        solver = smt.Solver([(str(x), REALS) for x in (EPS, *unknowns)], [*conditions, app(">", EPS, 0)])
        while model := solver.model():
            rows = [*map(row_of, cell_at(all_of(conditions), values_of(model))), ({EPS: 1}, 0, ">=")]
            low, high = (minimum({EPS: side}, rows) for side in (1, -1))
            if low is None or high is None:
                raise Undecided("a linear program has no optimum")
            start, end = low.point[EPS], high.point[EPS]
            solver.add(app("or", app("<", EPS, to_term(start)), app(">", EPS, to_term(end))))
            share = (EPS - to_term(start)) / to_term(end - start) if start < end else ZERO
            ends = ((low.point.get(x, fmpq(0)), high.point.get(x, fmpq(0))) for x in unknowns)
            line = dict(
                zip(map(str, unknowns), (to_term(a) + to_term(b - a) * share for a, b in ends), strict=True)
            )
            point = {name: normal(substitute(self.units.get(name, Var(name)), line)) for name in self.names}
            sizes = (normal(line[str(weight)] / unit) for weight, unit in zip(weights, units, strict=True))
            multipliers = {wall: size for wall, size in zip(given, sizes, strict=True) if size != ZERO}
            yield _Piece(
                to_term(start),
                to_term(end),
                point,
                multipliers,
                normal(substitute(regret, line)),
                report,
                cell,
            )


def _envelope(pieces: Sequence[_Piece]) -> list[tuple[Term, _Piece]]:
    """The lowest piece up to each of some places, from the one before."""
    cuts = {end for piece in pieces for end in (piece.start, piece.end)}
    for first, second in itertools.combinations({piece.regret for piece in pieces}, 2):
        cuts.update(root for root in roots(first - second, "eps") if as_float(root) > 0)
    found: list[tuple[Term, _Piece]] = []
    places = {round(as_float(cut), 12): cut for cut in sorted(cuts, key=lambda cut: -len(str(cut)))}
    for start, end in itertools.pairwise(sorted(places)):
        middle = {"eps": Num(Fraction((start + end) / 2))}
        if over := [piece for piece in pieces if holds(substitute(piece.holds, middle))]:
            lowest = min(over, key=lambda piece: (value(substitute(piece.regret, middle)), -value(piece.end)))
            found = [*(found[:-1] if found and found[-1][1] is lowest else found), (places[end], lowest)]
    return found


def _formula(envelope: Sequence[tuple[Term, _Piece]], context: Sequent) -> Term:
    parts = [
        (list(group)[-1][0], regret) for regret, group in itertools.groupby(envelope, lambda x: x[1].regret)
    ]
    require(parts, "no report is ever wrong")
    formula = simplified(parts[-1][1])
    for end, regret in reversed(parts[:-1]):
        formula = app("if", app("<=", EPS, end), simplified(regret), formula)
    is_whole = app("<", EPS, 1) in conjuncts(*context.conditions) and holds(app(">=", parts[-1][0], 1))
    return formula if is_whole else app("if", app("<=", EPS, parts[-1][0]), formula, OO)


class _Proof:
    def __init__(self, problem: TargetProblem, context: Sequent) -> None:
        self.problem, self.context = problem, context
        self.programs, self.cells = _Programs(problem), cells_of(problem)
        cases = ((r, i, cell) for r in problem.reports for cell in self.cells[r] for i in problem.gaps[r])
        self.pieces = {
            frozenset(self.programs.walls(*case)): list(self.programs.pieces(*case)) for case in cases
        }
        self.envelope = _envelope([piece for pieces in self.pieces.values() for piece in pieces])
        self.formula = _formula(self.envelope, context)
        self.finite, self.height = split_at_infinity(self.formula)

    def _by_duality(self, claim: Term, squares: Term, weights: Mapping[Term, Term]) -> Step:
        """Its sides differ by these squares and by multiples of walls, all in its own last variables."""
        context = Sequent.of(claim)
        own = dict(zip(reversed(self.programs.names), map(Var, reversed(context.names[1:])), strict=False))
        (a, b), highs = context.body.children, [substitute(wall, own) for wall in weights]
        values: dict[str, Given] = {
            "k": len(highs),
            "w": [*weights.values()],
            "high": highs,
            "low": [0] * len(highs),
        }
        cited = Citation(
            "weak_duality", context, a=a, b=b, rest=substitute(squares, own), strict=False, **values
        )
        return cited.step(prover=prove_hypothesis)

    def _shown(self, need: Term) -> Step:
        """A bound on the regret holds by the pieces of the program that has its conditions as walls."""
        sequent, names = Sequent.of(need), self.programs.names
        if len(sequent.names) != len(names) + 1 or not is_op(sequent.body, ">="):
            return self.problem.prove(need)
        mine = dict(zip(sequent.names[1:], map(Var, names), strict=True))
        walls = (normal(substitute(slack(part), mine)) for part in sequent.conditions if part.free - {"eps"})

        def on_piece(piece: _Piece, context: Sequent) -> Step:
            known = self.problem.prove(
                self.context.assuming(piece.holds).under(app(">=", piece.regret, self.height))
            )
            claim = context.under(app(">=", sequent.body.children[0], piece.regret))
            dual = self._by_duality(claim, self.programs.regret(piece.point), piece.multipliers)
            return linked(context, sequent.body, prove, dual, weakened(known, context))

        ways = [
            (piece.holds, functools.partial(on_piece, piece))
            for piece in self.pieces.get(frozenset(walls), ())
        ]
        return by_covering(sequent.concluding(FALSE), sequent.body, ways, prove) if ways else prove(need)

    def _upper_bound(self, piece: _Piece) -> Step:
        problem, programs = self.problem, self.programs
        p, f, best = (
            [normal(substitute(x, piece.point)) for x in v]
            for v in (programs.p, problem.scores, programs.rival)
        )
        cited = problem.citation(
            "delta_below_regret",
            _IN_EPS.assuming(app(">", EPS, 0), piece.holds),
            p=p,
            r=piece.report,
            f=f,
            d=[inner - score for inner, score in zip(piece.cell.inner, f, strict=True)],
            lowest=normal(problem.at(problem.risk(p), best)),
            eps=EPS,
            bound=piece.regret,
        )
        optimal = self._by_duality(cited.instance.hypotheses[-1], problem.at(programs.regret(), (), p), {})
        return problem.cite(cited, optimal, claim=cited.instance.parts[1])

    def step(self, query: Term) -> Step:
        problem, atoms = self.problem, (*self.problem.scores, ONE)
        rows = [
            [[[form_of(wall).get(atom, ZERO) for atom in atoms] for wall in cell.walls] for cell in cells]
            for cells in self.cells
        ]
        rival = function(self.programs.names[: -problem.dimension], self.programs.rival)
        values: dict[str, Given] = {"eps": EPS, "finite": self.finite, "bound": self.height}
        cited = problem.citation("rival_beats_each_cell", self.context, cells=rows, rival=rival, **values)
        lower = cited.step(claim=cited.instance.parts[0], prover=self._shown)
        bounds = [self._upper_bound(piece) for _, piece in self.envelope]
        bounds += [cited.step(*lower.premises, claim=cited.instance.parts[1])] if self.finite != TRUE else []
        table = [
            [end, simplified(piece.regret), problem.of_report(piece.report)]
            + [
                in_brackets(simplified(substitute(x, piece.point)) for x in v)
                for v in (self.programs.p, problem.scores)
            ]
            for end, piece in self.envelope
        ]
        return equal_by_bounds(self.context.under(app("==", query, self.formula)), lower, bounds).explained(
            "the regret is a squared distance from the scores to the optimal ones, and is least here",
            table={"columns": ["eps up to", "delta", "wrong report", "p", "scores"], "rows": table},
        )


def delta(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(goal.call.option("at") == EPS and not problem.parameters.names, "this gives the whole function")
    has_kink = any(is_op(node, *KINKS) for loss in problem.losses for node in subterms(loss))
    require(problem.degree == 2 and not has_kink and not problem.constraints, "the loss is not a square")
    problem.require_floor()
    yield None
    context = Sequent.of(goal.equals(ONE))
    yield _Proof(problem, Sequent(context.variables, context.conditions)).step(goal.term)
