"""Tail bounds for every number of trials, on a binomial variable or on a sum of binomial coefficients."""

import contextlib
import functools
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from workbench import clock
from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined, is_whole
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent, sequent_of, whole_names
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, denied, form, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    App,
    Binder,
    Call,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import specialised
from workbench.prover.citing import Citation, Given, function
from workbench.prover.curves.branches import first_choice
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.reals.arrays import on_arrays
from workbench.prover.reals.witnesses import listed
from workbench.prover.reals.zeros import linear_in

from ..calculus.answers import evaluated, fixed_in, specialised_by
from ..calculus.cases import Split, holds, sign_of, tidied
from ..calculus.factors import Factors
from ..calculus.methods import kind_of
from ..calculus.plans import by, cited, opened, shown, thoroughly
from ..calculus.statements import compared, flattened, through
from .binomials import by_moments

_DRAWS = 6000
_MOST_TRIALS = 256
_MOST_TESTS = 3
_MOST_TURNS = 2000
_HEAD_START = 2.0  # seconds for the lemmas about sums, which settle the usual bounds at once
Points = dict[str, np.ndarray]
Attempt = tuple[Term, Callable[[], Step]]  # a bound, and its proof


class Tilt(NamedTuple):
    """A bound on log(1 - p + p*exp(s)), and the best s under it for the threshold n*q."""

    name: str
    s: str
    bound: str
    lemma_for: str = ""  # the s for which the bound is a lemma
    suits_poisson: bool = False


_TILTS = (
    Tilt("Hoeffding's lemma", "4*(q - p)", "p*s + s^2/8", "true"),
    Tilt("the generating function itself", "log(q*(1 - p)/(p*(1 - q)))", "log((1 - p)/(1 - q))"),
    Tilt("the generating function of a Poisson variable", "log(q/p)", "p*(exp(s) - 1)", "true", True),
    Tilt("a quadratic bound on the generating function", "q/p - 1", "p*(s + s^2/2)", "s <= 0", True),
    Tilt("the trivial bound", "0", "0", "", True),
)


@functools.cache
def _lemma(tilt: Tilt) -> Step:
    context = Sequent((("p", REALS), ("s", REALS))).assuming(form("0 <= p <= 1"), form(tilt.lemma_for))
    return thoroughly(context.under(form(f"log(1 - p + p*exp(s)) <= {tilt.bound}")))


def _draws(sequent: Sequent) -> Points:
    """Seeded points that meet the conditions. They are dyadic, so that floats hit thresholds exactly."""
    chance, points = np.random.default_rng(0), {}
    for name, domain in sequent.variables:
        if domain == REALS:
            grain = 2.0 ** chance.integers(1, 7, _DRAWS)
            points[name] = (
                np.round(chance.random(_DRAWS) * grain)
                / grain
                * chance.choice([1, 1, 1, 1, 1, 4, 32, -1, -4], _DRAWS)
            )
        else:
            points[name] = np.floor(_MOST_TRIALS ** chance.random(_DRAWS) ** 2) - chance.integers(
                0, 2, _DRAWS
            )
    kept = on_arrays(all_of(sequent.conditions), points).astype(bool)
    return {name: values[kept] for name, values in points.items()}


def _mean(query: Term, points: Points) -> np.ndarray:
    from scipy.stats import binom

    f, n, p = query.children
    trials, chances = (on_arrays(part, points)[:, None] for part in (n, p))
    require(np.nanmax(trials, initial=0) <= 4 * _MOST_TRIALS, "the trials are too many")
    name, k = fresh("k", points), np.arange(np.nanmax(trials, initial=0) + 1)
    columns = {key: values[:, None] for key, values in points.items()}
    heights = on_arrays(applied(f, Var(name)), {name: k} | columns)
    with np.errstate(all="ignore"):
        return np.where(k <= trials, binom.pmf(k, trials, chances) * heights, 0).sum(axis=1)


def _refuted(goal: Goal, statement: Term, point: dict[str, Term]) -> Generator[None, None, Step | None]:
    """`not statement`, from values for the variables of its leading quantifiers."""
    if not (isinstance(statement, Binder) and statement.kind == "forall"):
        step = yield from goal.decide(statement)
        return step if step and step.claim != statement else None
    values = [point[name] for name in statement.names]
    inner = yield from _refuted(goal, instance_of(statement, values)[1], point)
    return inner and by("example", negation(statement), inner, values=values)


def by_counterexample(goal: Goal) -> Findings:
    sequent = sequent_of(goal.term)
    means = [node for node in subterms(sequent.body) if kind_of(node) == "binomial_mean"]
    require(
        means and sequent.variables and is_op(sequent.body, "<", "<=", ">=", ">"),
        "this is no bound on a mean",
    )
    points, body = _draws(sequent), sequent.body
    heights = {f"#{i}": _mean(mean, points) for i, mean in enumerate(means)}
    for name, mean in zip(heights, means, strict=True):
        body = replaced(body, mean, Var(name))
    small, large = (
        on_arrays(side, points | heights) for side in body.children[:: 1 if is_op(body, "<", "<=") else -1]
    )
    failing = np.flatnonzero(small > large + 1e-9 * np.maximum(np.abs(large), 1e-200))
    found = [{name: Fraction(values[i]) for name, values in points.items()} for i in failing]
    for numbers in sorted(
        found, key=lambda each: sum(abs(v.numerator) + v.denominator for v in each.values())
    )[:3]:
        point = {name: term_of(value) for name, value in numbers.items()}
        if step := (yield from _refuted(goal, goal.term, point)):
            yield step.explained(f"it fails at {listed(point)}", counterexample=point)


def _thresholds(context: Sequent, test: Term, name: str) -> Iterator[tuple[Term, int]]:
    """Half-lines that cover the event, each as its end and its direction."""
    if is_op(test, "or"):
        yield from (each for part in test.children for each in _thresholds(context, part, name))
    elif choice := first_choice(test):
        yield from (
            each
            for _, value in pieces(choice)
            for each in _thresholds(context, replaced(test, choice, value), name)
        )
    elif is_op(test, "<", "<=", ">=", ">", "==") and (
        line := linear_in(test.children[0] - test.children[1], name)
    ):
        yield (
            line[1],
            0 if is_op(test, "==") else sign_of(context, line[0]) * (1 if is_op(test, ">=", ">") else -1),
        )
    else:
        raise Undecided("the event is no tail")


class _Tail:
    """A bound on a side of an inequality, by way of the mean of a binomial or a Poisson variable."""

    def __init__(self, context: Sequent, side: Term, way: int) -> None:
        self.context, self.way, self.factor, self.link = context, way, ONE, dict[str, Given]()
        if isinstance(side, Call):
            self.mean = side
            self.name, self.formula = opened(side.args[0], context)
            self.inner, self.ends = self.formula, []
            if is_op(self.formula, "if") and self.formula.children[1:] == (ONE, ZERO):
                event = self.formula.children[0]
                self.ends = list(_thresholds(context, event if way < 0 else denied(event), self.name))
        else:
            require(way < 0, "only upper bounds on sums are sought")
            self._of_sum(side)
        self.is_poisson = self.mean.name == "poisson_mean"
        self.n, self.p = (self.mean.args[1], ONE) if self.is_poisson else self.mean.args[1:]

    def _of_sum(self, side: Term) -> None:
        total = next(
            (node for node in subterms(side) if kind_of(node) == "sum" or is_op(node, "sauer", "binomial")),
            ZERO,
        )
        self.name, scale = (
            (k := Var(fresh("k", self.context.names))).name,
            cancelled(replaced(side, total, ONE)),
        )
        match total:
            case Binder("sum", ((index, App("range", (low, high))),), (), body):
                term = substitute(body, {index: k})
            case App(op, (n, high)):
                low, term = ZERO if op == "sauer" else high, app("binomial", n, k)
            case _:
                raise Undecided("this is no binomial sum")
        product = Factors.of(term, self.name)
        coefficients, rest = product.split(
            lambda base, power: is_op(base, "binomial") and power == ONE and base.children[1] == k
        )
        require(
            len(coefficients.powers) == 1 and cancelled(side - scale * total) == ZERO,
            "this is no binomial sum",
        )
        n, others = coefficients.term.children[0], Factors(ONE, rest.powers).term
        powers = Factors.of(term, self.name).exponent
        logarithms = (node.children[0] for node in subterms(powers) if is_op(node, "log"))
        inside = self.context.assuming(
            *(app(">", base, 0) for base in logarithms if self.name not in base.free)
        )
        odds = tidied(app("exp", cancelled(substitute(powers, {self.name: k + 1}) - powers)), inside)
        require(self.name not in odds.free, "the weights are not geometric")
        p = tidied(odds / (1 + odds), inside)
        c = tidied(rest.constant * app("exp", substitute(powers, {self.name: ZERO})) / (1 - p) ** n, inside)
        self.formula = app("if", form("low <= k <= high", low=low, k=k, high=high), others, 0)
        self.mean, self.factor = Call("binomial_mean", (function(self.name, self.formula), n, p)), scale * c
        self.link = {
            "total": side,
            "scale": scale,
            "w": function(self.name, term),
            "f": function(self.name, others),
        }
        self.link |= {"n": n, "p": p, "low": low, "high": high, "c": c}
        self.inner = others
        self.ends = (
            []
            if others != ONE
            else [(low, 0)]
            if low == high
            else [(high, -1)]
            if low == ZERO
            else [(low, 1)]
        )

    def _exponent(self, tilt: Tilt, end: Term, direction: int) -> tuple[Term, Term]:
        n, p = self.n, self.p
        q = cancelled(end / n)
        s = form(tilt.s, p=p, q=q)
        s = cancelled(s) if not is_op(s, "log") else app("log", cancelled(s.children[0]))
        require(
            holds(self.context, all_of([defined(q), defined(s), form(tilt.lemma_for or "true", s=s)])),
            "it has no value",
        )
        require(
            not direction or holds(self.context, app(">=", direction * (q - p), 0)), "the tail holds the mean"
        )
        return s, form(tilt.bound, p=p, q=q, s=s)

    def _chernoff(self, tilt: Tilt) -> Attempt:
        require(self.ends and (tilt.suits_poisson or not self.is_poisson), "there is no tail")
        s, bounds = zip(*(self._exponent(tilt, *end) for end in self.ends), strict=True)
        values: dict[str, Given] = dict(zip("fm" if self.is_poisson else "fnp", self.mean.args, strict=True))
        values |= {
            "d": len(s),
            "s": list(s),
            "a": [a for a, _ in self.ends],
            "L": list(bounds),
            "way": self.way,
        }
        theorem = Citation(
            "poisson_chernoff" if self.is_poisson else "chernoff_method", self.context, **values
        )

        def proof() -> Step:
            general = [_lemma(tilt)] if tilt.lemma_for and not self.is_poisson else []
            lemmas = [
                specialised(lemma, self.context, shown, p=self.p, s=each) for lemma in general for each in s
            ]
            why = f"by Chernoff's method, with the exponent s = {' and '.join(map(str, s))} and {tilt.name}"
            why += f", log(1 - p + p*exp(s)) <= {tilt.bound}" * bool(general)
            return theorem.step(*lemmas, prover=shown).explained(why)

        return Sequent.of(theorem.instance.conclusion).body.children[1], proof

    def _union(self) -> Attempt:
        require(
            self.way < 0 and not self.is_poisson and [way for _, way in self.ends] == [1], "no upper tail"
        )
        require(
            is_whole(j := self.ends[0][0], whole_names(self.context.variables)), "it may start between counts"
        )
        theorem = Citation(
            "factorial_moment", self.context, f=self.mean.args[0], n=self.n, p=self.p, j=j, way=-1
        )
        why = f"by a union bound over the sets of {j} trials"
        return Sequent.of(theorem.instance.conclusion).body.children[1], lambda: theorem.step(
            prover=shown
        ).explained(why)

    def _quadratic(self) -> Attempt:
        """Chebyshev's inequality for a tail, and the root of the second moment for an absolute value."""
        require(self.way < 0 and not self.is_poisson, "no moments are at hand")
        n, p, k = self.n, self.p, Var(self.name)
        if self.ends:
            majorant = (k - n * p) ** 2 / cancelled(self.ends[0][0] - n * p) ** 2
        else:
            inner = self.inner
            require(is_op(inner, "abs"), "the function is no absolute value")
            square = inner.children[0] ** 2
            size = app(
                "sqrt",
                by_moments(
                    self.context, Call(self.mean.name, (function(self.name, square), n, p)), square, self.name
                ).value,
            )
            majorant = (square / size + size) / 2
        require(holds(self.context, defined(majorant)), "the majorant has no value")
        plan = by_moments(self.context, self.mean, majorant, self.name, -1)
        why = f"the function is at most {majorant}, whose mean is {plan.value}"
        return plan.value, lambda: plan.proof().explained(why)

    def bounds(self, other: Term) -> Iterator[Step]:
        """Those that seem to be at most the other side. It raises `Split` if one may serve in some case."""
        points, split = _draws(self.context), None
        ways: list[Callable[[], Attempt]] = [functools.partial(self._chernoff, tilt) for tilt in _TILTS]
        for way in (*ways, self._union, self._quadratic):
            try:
                v, proof = way()
                small, large = on_arrays(self.factor * v, points), on_arrays(other, points)
                slack = 1e-9 * np.abs(large) + 1e-300
                require(not (self.way * (large - small) > slack).any(), "the bound is too weak")
                step = proof()
                yield (
                    cited(self.context, "sum_as_binomial_mean", self.link | {"v": v}, step).explained(
                        step.why
                    )
                    if self.link
                    else step
                )
            except Split as needed:
                split = split or needed
            except Rejected:
                continue
        if split:
            raise split


def _bounded(context: Sequent, body: Term, side: Term, way: int, other: Term, depth: int = 0) -> Step:
    try:
        for bound in _Tail(context, side, way).bounds(other):
            with contextlib.suppress(Rejected):
                return through(context, body, bound)
    except Split as split:
        require(depth < _MOST_TESTS, "there are too many cases")
        half = functools.partial(_in_case, body=body, side=side, way=way, other=other, depth=depth + 1)
        steps = {test: half(context.assuming(test)) for test in (split.test, denied(split.test))}
        why = "; ".join(f"if {test}, {step.why}" for test, step in steps.items() if step.why)
        return by(
            "dichotomy", context.under(body), *map(Step.as_routine, steps.values()), test=split.test
        ).explained(why)
    raise Undecided("no tail bound is as good")


def _in_case(context: Sequent, body: Term, side: Term, way: int, other: Term, depth: int) -> Step:
    if not (fixed := fixed_in(context)):
        return _bounded(context, body, side, way, other, depth)
    special = functools.partial(specialised_by, fixed=fixed)
    if has_query(side):
        known = evaluated(context, special(side))
        step = through(context, special(body), known)
    else:
        step = thoroughly(context.under(special(body)))
    return by("rewriting", context.under(body), step, equations=list(fixed))


def by_chernoff(goal: Goal) -> Findings:
    sequent, back = flattened(goal.term)
    for context, side, way, other in compared(sequent):
        is_tail = kind_of(side) in ("binomial_mean", "poisson_mean") and is_op(
            side.children[0].children[-1], "if", "abs"
        )
        is_sum = not has_query(side) and any(is_op(node, "exp", "^", "sqrt") for node in subterms(other))
        if context.variables and (is_tail or is_sum):
            is_likely = any(is_op(node, "exp", "sqrt") for node in subterms(other))
            yield from pause(_HEAD_START / (5 if is_likely else 1), _MOST_TURNS) if is_sum else ()
            step = None
            with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 2):
                step = back(_bounded(context, sequent.body, side, way, other))
            yield step
