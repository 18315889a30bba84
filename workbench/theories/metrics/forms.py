"""Whether a metric is linear-fractional."""

import contextlib
import functools
from collections.abc import Iterator
from fractions import Fraction

from flint.utils.flint_exceptions import DomainError

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import Sequent, universal
from workbench.checker.statements import all_of, any_of, denied
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import FALSE, TRUE, ZERO, Call, Term, Var, app, is_op, substitute, term_of
from workbench.prover.citing import by_cases, by_definition, cite, concluded
from workbench.prover.contexts import ranges_of
from workbench.prover.curves.branches import formula_at
from workbench.prover.curves.numeric import at
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.losses import read_metric

from .coefficients import FP, PRIOR, TP, Coefficients, by_algebra, coefficients, typical_values
from .procedures.presuppositions import metric_at
from .questions import answered
from .utilities import exact

Line = tuple[Term, Term, Term, Term, Term]  # a prior, a first TP and FP, and the step in each
Case = dict[str, Term]  # a value for a parameter

_LINES_WITH_PARAMETERS = 4
# A prior, and the number of parts into which the ranges of TP and FP are cut.
_GRIDS = [(Fraction(*prior), parts) for parts in (5, 50) for prior in ((1, 2), (1, 3), (9, 10), (1, 10))]
_GRIDS += [(Fraction(count, 10**4), 5000) for count in (1, 9999)]


def _distortion(metric: Term, line: Line) -> Term:
    """Zero if the metric keeps the cross-ratio, 4/3, of four evenly spaced confusion matrices."""
    prior, tp, fp, tp_step, fp_step = line
    m0, m1, m2, m3 = (metric_at(metric, prior, tp + k * tp_step, fp + k * fp_step) for k in range(4))
    return 3 * (m0 - m2) * (m1 - m3) - 4 * (m1 - m2) * (m0 - m3)


def _lines() -> Iterator[Line]:
    """Short lines through the middle of the confusion matrices, then long ones that come near their edges."""
    for prior, parts in _GRIDS:
        last, stride, across, up = parts - 1, (parts - 2) // 3, prior / parts, (1 - prior) / parts
        starts = ((1, 1), (1, 1), (1, last), (1, 1), (1, last), (last, 1))
        for (tp, fp), (right, above) in zip(
            starts, ((1, 0), (0, 1), (1, -1), (1, 1), (1, 0), (0, 1)), strict=True
        ):
            steps = term_of(stride * right * across), term_of(stride * above * up)
            yield term_of(prior), term_of(tp * across), term_of(fp * up), *steps


def _special_values(distortions: list[Term]) -> list[Case]:
    """Where the distortions all vanish, as far as their common linear factors tell."""
    ring = Ring(*distortions)
    common = functools.reduce(lambda a, b: a.gcd(b), (ring.fraction(term)[0] for term in distortions))
    cases = []
    for factor, _ in common.factor()[1]:
        for position, atom in enumerate(ring.atoms):
            slope = factor.derivative(position)
            if isinstance(atom, Var) and slope.is_constant() and not slope.is_zero():
                cases.append({atom.name: ring.term(ring.generators[atom] - factor / slope)})
                break
    return cases


def _by_coefficients(context: Sequent, metric: Term, found: Coefficients) -> Step:
    """That the metric is linear-fractional throughout the context, by the definition."""

    def by_witness(statement: Term) -> Step:
        merged = parts_of(universal(statement))[0] if context.variables else universal(statement)
        # Where a coefficient has no value, neither has the metric.
        values = [
            part if defined(part) == TRUE else app("if", defined(part), part, 0)
            for part in found.at(Var(merged.names[-1]))
        ]
        step = checked("example", merged, {"values": values}, (), by_algebra)
        return derive("parts", statement, step) if context.variables else step

    return by_definition(
        context.under(Call("is_linear_fractional", (metric,))), "is_linear_fractional", by_witness
    )


def _by_its_coefficients(goal: Goal, found: Coefficients) -> Step:
    step = _by_coefficients(ranges_of(goal.term), goal.call.args[0], found)
    return answered(goal, TRUE, step.as_routine()).explained(
        "with FN = prior - TP and TN = 1 - prior - FP, it is (a0*TP + b0*FP + c0)/(a1*TP + b1*FP + c1)",
        table=found.table,
        proposed_by="sympy",
    )


def _refuted(goal: Goal, metric: Term) -> Findings:
    for line in _lines():
        if succeeds(holds, app("!=", _distortion(metric, line), 0)):
            prior, tp, fp, tp_step, fp_step = line
            points = [(exact(tp + k * tp_step), exact(fp + k * fp_step)) for k in range(4)]
            rows = [[*point, simplified(exact(metric_at(metric, prior, *point)))] for point in points]
            yield answered(goal, FALSE, cite("cross_ratio", M=metric, lines=[list(line)])).explained(
                "a linear-fractional function takes four evenly spaced points on a line to values with the "
                f"cross-ratio 4/3, and at prior = {prior} this metric does not",
                table={"columns": ["TP", "FP", "metric"], "rows": rows},
            )


def _condition(goal: Goal, metric: Term) -> Findings:
    distortions = {line: normal(_distortion(metric, line)) for line in _lines()}
    lines = [line for line in distortions if distortions[line] != ZERO][:_LINES_WITH_PARAMETERS]
    special = _special_values([distortions[line] for line in lines]) if lines else []
    cases = {
        all_of(app("==", Var(name), given) for name, given in case.items()): coefficients(
            substitute(metric, case)
        )
        for case in special
        if succeeds(coefficients, substitute(metric, case))
    }
    condition = any_of(cases)
    claim = app("iff", Call("is_linear_fractional", (metric,)), condition)

    def shown(context: Sequent, tests: list[Term]) -> Step:
        if not tests:
            step = cite("cross_ratio", context, M=metric, lines=[list(line) for line in lines])
            return concluded(context.under(claim), step)
        inside = context.assuming(tests[0])
        here = concluded(inside.under(claim), _by_coefficients(inside, metric, cases[tests[0]]).as_routine())
        return by_cases(
            context.under(claim), tests[0], here, shown(context.assuming(denied(tests[0])), tests[1:])
        )

    yield answered(goal, condition, shown(ranges_of(goal.term), list(cases))).explained(
        "for all other values of the parameters, the metric changes the cross-ratio of four points on a line"
    )


def _without_kinks(metric: Term) -> Term:
    """The metric as it is near a typical confusion matrix, with roots of squares taken."""
    body = metric_at(metric, PRIOR, TP, FP)
    point = {name: at(given, {}) for name, given in typical_values(body).items()}

    def rooted(term: Term) -> Term:
        term = term.map(rooted)
        if not is_op(term, "sqrt"):
            return term
        ring = Ring(inner := term.children[0])
        with contextlib.suppress(DomainError):
            top, bottom = (ring.term(part.sqrt()) for part in ring.fraction(inner))
            return formula_at(app("abs", top / bottom), point)
        return term

    return read_metric(rooted(formula_at(body, point)), {})


def linear_fractional(goal: Goal) -> Findings:
    metric = goal.call.args[0]
    with contextlib.suppress(Rejected):
        yield _by_its_coefficients(goal, coefficients(metric))
    with contextlib.suppress(Rejected):
        yield from (_condition if metric.free else _refuted)(goal, metric)
    with contextlib.suppress(Rejected):
        yield _by_its_coefficients(goal, coefficients(_without_kinks(metric)))
    yield "the metric neither reduces to a ratio of linear functions, nor was shown to differ from them all"
