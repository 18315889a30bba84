"""A query with any target and rule, written out in scores f0, f1, ... and probabilities p0, p1, ...."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench import clock
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import folded_app, integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of, universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    OO,
    REALS,
    ZERO,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import CLOSED, Citation, Given
from workbench.prover.reals.decision_procedures import solver_verdict
from workbench.prover.reals.linear_forms import term_of_form
from workbench.prover.reals.search import opaque_parts
from workbench.prover.wording import in_brackets

from ..calibration.citing import problem_parts, taken_by
from ..calibration.multiclass.inequalities import prove_hypothesis
from ..calibration.multiclass.problems import Problem, Vector, written_out
from ..calibration.multiclass.questions import origin_of
from ..calibration.procedures.stationarity import always, degree

_FLOORS = (ZERO, term_of(-(10**9)))


def _by_solver(statement: Term) -> Step | None:
    """The cases of a rule in exponentials are for the solver, which the prover would try last."""
    _, conditions, body = universal_parts(statement)
    has_cases = is_op(body, "or") or any(is_op(node, "if") for node in subterms(all_of(conditions)))
    if has_cases and opaque_parts(statement):
        with contextlib.suppress(Rejected), clock.attempt(2):
            return found if isinstance(found := solver_verdict(statement), Step) else None
    return None


@dataclass(frozen=True)
class TargetProblem(Problem):
    """The K, m, S, L, M, regions and P of the theory's theorems. `rule` is None if any rule may serve."""

    count: int
    target: Term
    rule: Term | None
    parameters: Sequent = CLOSED
    is_binary: bool = False
    is_ranking: bool = False
    proved: dict[Term, Step] = field(default_factory=dict, compare=False)

    @property
    def dimension(self) -> int:
        return self.count

    @property
    def symmetric(self) -> bool:
        return False

    @functools.cached_property
    def degree(self) -> int:
        return degree(app("+", *self.losses), frozenset(self.parameters.names))

    @property
    def reports(self) -> range:
        return range(len(self.target.children))

    @functools.cached_property
    def regions(self) -> list[Term]:
        """For each report, the condition under which the scores make it outright."""
        return [written_out(region, "f", self.count) for region in (self.rule.children if self.rule else ())]

    @functools.cached_property
    def gaps(self) -> list[dict[int, Vector]]:
        """For each report and each other one, how much more the first costs on each label."""
        rows = [row.children for row in self.target.children]
        return [
            {
                other: [folded_app("+", a, -b) for a, b in zip(row, rows[other], strict=True)]
                for other in self.reports
                if rows[other] != row
            }
            for row in rows
        ]

    def mean(self, costs: Sequence[Term]) -> Term:
        return term_of_form(dict(zip(self.probabilities, costs, strict=True)))

    @functools.cached_property
    def wrong(self) -> list[Term]:
        """For each report, that another is better at p."""
        return [any_of(app(">", self.mean(gap), 0) for gap in gaps.values()) for gaps in self.gaps]

    @functools.cached_property
    def has_one_best(self) -> Term:
        return any_of(all_of(app("<", self.mean(gap), 0) for gap in gaps.values()) for gaps in self.gaps)

    def at(self, term: Term, scores: Sequence[Term] = (), probabilities: Sequence[Term] = ()) -> Term:
        """With the arithmetic done that is plain."""
        return Expansion(dict.fromkeys(term.free, REALS), self.point(probabilities, scores))(term)

    def fixing(self, values: Mapping[str, Term]) -> "TargetProblem":
        """The problem at these values of its parameters."""
        names = ("loss", "on_scores", "on_probabilities", "target", *(["rule"] if self.rule else []))
        changed = {name: substitute(getattr(self, name), values) for name in names}
        return replace(self, parameters=CLOSED, **changed)  # type: ignore[arg-type]

    def prove(self, statement: Term) -> Step:
        """Every theorem asks that the problem is posed, so each hypothesis is proved once."""
        if statement not in self.proved:
            self.proved[statement] = (_by_solver(statement) or prove_hypothesis(statement)).as_routine()
        return self.proved[statement]

    @functools.cached_property
    def floor(self) -> Term | None:
        """A proved lower bound on the losses."""
        for height in _FLOORS:
            with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 4):
                for loss in self.losses:
                    self.prove(always(self.constraints, app(">=", loss, height), self.parameters))
                return height
        return None

    def require_floor(self) -> Term:
        if self.floor is None:
            raise Undecided("no lower bound on the loss was found")
        return self.floor

    def citation(self, name: str, context: Sequent = CLOSED, /, **values: Given) -> Citation:
        own: dict[str, Given] = {**self.values, "m": self.count, "M": self.target, "regions": self.rule or []}
        if taken_by(name, {"floor": ZERO}):
            some = [ZERO] * self.count if self.parameters.names else origin_of(self)
            own |= {"floor": self.require_floor(), "some": some}
        return Citation(name, context, **taken_by(name, own) | values)

    def cite(self, cited: Citation, *premises: Step, claim: Term | None = None) -> Step:
        return cited.step(*premises, claim=claim, prover=self.prove)

    def as_typed(self, term: Term) -> Term:
        if not self.is_binary:
            return super().as_typed(term)
        return self.at(term, [Var("t")], [1 - Var("eta"), Var("eta")])

    def of_distribution(self, probabilities: Sequence[Term]) -> str:
        return f"eta = {probabilities[1]}" if self.is_binary else f"p = {in_brackets(probabilities)}"

    def of_scores(self, scores: Sequence[Term]) -> str:
        return f"the score {scores[0]}" if self.count == 1 else f"the scores {in_brackets(scores)}"

    def of_report(self, report: int) -> str:
        if not self.is_ranking:
            return f"the report {report}"
        chosen = (str(y) for y, cost in enumerate(self.target.children[report].children) if cost == ZERO)
        return f"the classes {{{', '.join(chosen)}}}"


def target_problem(query: Call, parameters: Sequent = CLOSED) -> TargetProblem:
    """Also of a multiclass query with the default target and rule."""
    if OO in subterms(query.args[0]):
        raise Undecided("the loss may be infinite")
    if (classes := query.option("classes")) and classes.free:
        raise Undecided("with a target or a rule of its own, classes= must be a number")
    parts = problem_parts(query.with_options(dimension=query.option("dimension") or classes))
    labels, count, on_scores, loss, target, *rule, assumed = parts
    return TargetProblem(
        *(integer_of(labels), loss, on_scores, assumed, integer_of(count), target),
        rule=rule[0] if rule else None,
        parameters=parameters,
        is_binary=not classes,
        is_ranking=bool(query.option("top")),
    )
