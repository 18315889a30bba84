"""A multiclass query written out in the scores f0, f1, ... and the probabilities p0, p1, ...."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import integer_of, literal, value
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import Sequent, is_finite
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    OO,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import CLOSED, Citation, Given
from workbench.reading.parser import form

from ..citing import problem_parts, taken_by
from ..procedures.stationarity import Stationarity, at_vectors, degree
from .inequalities import prove_hypothesis
from .symmetry import is_symmetric

MAX_CLASSES = 100
OPTIONS = ("classes", "subject_to", "scores", "assuming")
EPS, S = Var("eps"), Var("s")
Vector = list[Term]


def vector(letter: str, count: int) -> Vector:
    return [Var(f"{letter}{k}") for k in range(count)]


def written_out(function: Term, letter: str, count: int, *more: Term) -> Term:
    """A function at the vector of this letter, such as (f0, f1, ...), and at more arguments."""
    first = app("list", *vector(letter, count))
    require(first.free.isdisjoint(function.free) and is_finite(function), "a name is taken, or oo occurs")
    return at_vectors(function, first, *more)


@dataclass(frozen=True)
class Problem:
    """The K, L, S and P of the theory's theorems."""

    classes: int
    loss: Term
    on_scores: Term
    on_probabilities: Term

    @property
    def values(self) -> dict[str, Given]:
        return {"K": self.classes, "L": self.loss, "S": self.on_scores, "P": self.on_probabilities}

    def citation(self, name: str, context: Sequent = CLOSED, /, **values: Given) -> Citation:
        """A theorem, with what it takes of the problem's parts."""
        return Citation(name, context, **taken_by(name, self.values) | values)

    def bounded_below(self, context: Sequent, scores: Vector, floor: Given) -> Step:
        """That these scores are allowed, and that the losses have a floor."""
        cited = self.citation("losses_above", context, alike=self.everywhere.symmetric, g=scores, c=floor)
        return cited.step(prover=prove_hypothesis).as_routine()

    @property
    def dimension(self) -> int:
        """The number of scores."""
        return self.classes

    @functools.cached_property
    def losses(self) -> tuple[Term, ...]:
        return tuple(written_out(self.loss, "f", self.dimension, term_of(y)) for y in range(self.classes))

    @functools.cached_property
    def constraints(self) -> tuple[Term, ...]:
        return tuple(
            part for part in conjuncts(written_out(self.on_scores, "f", self.dimension)) if part != TRUE
        )

    @functools.cached_property
    def assumptions(self) -> tuple[Term, ...]:
        assumed = written_out(self.on_probabilities, "p", self.classes)
        return tuple(part for part in conjuncts(assumed) if part != TRUE)

    @functools.cached_property
    def degree(self) -> int:
        """At most 1 if the losses are piecewise linear, and at most 2 if they are piecewise quadratic."""
        return max(map(degree, self.losses))

    @functools.cached_property
    def scores(self) -> Vector:
        return vector("f", self.dimension)

    @functools.cached_property
    def probabilities(self) -> Vector:
        return vector("p", self.classes)

    @functools.cached_property
    def allowed(self) -> list[Term]:
        """The conditions on the probabilities."""
        p = self.probabilities
        return [*(app(">=", entry, 0) for entry in p), app("==", app("+", *p), 1), *self.assumptions]

    @functools.cached_property
    def context(self) -> Sequent:
        """All scores that meet the constraints."""
        return Sequent(tuple((str(score), REALS) for score in self.scores)).assuming(*self.constraints)

    @functools.cached_property
    def stationarity(self) -> Stationarity:
        return Stationarity(zip(self.probabilities, self.losses, strict=True), self.constraints)

    @functools.cached_property
    def symmetric(self) -> bool:
        """Whether renaming the classes changes nothing."""
        return is_symmetric(self.losses, (*(self.constraints or [TRUE]), *(self.assumptions or [TRUE])))

    @functools.cached_property
    def everywhere(self) -> "Problem":
        """The same problem on all distributions."""
        return replace(self, on_probabilities=TRUE) if self.assumptions else self

    @property
    def distinct_losses(self) -> tuple[Term, ...]:
        """The others are these under a renaming of the classes."""
        return self.losses[: 1 if self.symmetric else None]

    def point(self, probabilities: Sequence[Term] = (), scores: Sequence[Term] = ()) -> dict[str, Term]:
        given = {"p": probabilities, "f": scores}
        return {f"{letter}{k}": entry for letter in given for k, entry in enumerate(given[letter])}

    def at(self, term: Term, scores: Sequence[Term] = (), probabilities: Sequence[Term] = ()) -> Term:
        return substitute(term, self.point(probabilities, scores))

    def as_typed(self, term: Term) -> Term:
        """With f[0] for f0, and so on."""
        scores, chances = (
            [app("index", Var(letter), k) for k in range(count)]
            for letter, count in (("f", self.dimension), ("p", self.classes))
        )
        return self.at(term, scores, chances)

    def risk(self, probabilities: Sequence[Term]) -> Term:
        pairs = zip(probabilities, self.losses, strict=True)
        return app("+", *(weight * loss for weight, loss in pairs if weight != ZERO))

    def risk_at(self, probabilities: Sequence[Term], scores: Sequence[Term]) -> Term:
        return literal(value(self.risk(probabilities), {f"f{k}": value(s) for k, s in enumerate(scores)}))

    def risk_is_above(self, probabilities: Sequence[Term], bound: Term) -> Term:
        """That no scores have a smaller risk, spelled as the theorems spell it."""
        losses = vector("f", self.classes)
        values = dict(
            zip(map(str, (*self.probabilities, *losses)), (*probabilities, *self.losses), strict=True)
        )
        total = app("+", *(p * f for p, f in zip(self.probabilities, losses, strict=True)))
        return self.context.under(app(">=", Expansion(dict(self.context.variables), values)(total), bound))

    def predicts(self, label: int) -> list[Term]:
        """That no score is above this class's: a tie may go to it."""
        return [app(">=", self.scores[label], other) for other in self.scores if other != self.scores[label]]

    def feasible(self, scores: Sequence[Term]) -> Term:
        """That the scores are finite and meet the constraints."""
        finite = [form("-oo < x < oo", x=score) for score in scores if not isinstance(score, Num)]
        return all_of([*finite, self.at(all_of(self.constraints), scores)])


def is_multiclass(loss: Term) -> bool:
    return isinstance(loss, Binder) and loss.kind == "->" and len(loss.names) == 2


@functools.lru_cache(maxsize=16)
def problem_of(query: Call) -> Problem:
    """Its terms may hold the query's parameters."""
    count = query.option("classes")
    if count is None or not is_multiclass(query.args[0]):
        raise Rejected("the question is not about a multiclass loss")
    if OO in subterms(query.args[0]):
        raise Undecided("the loss may be infinite")
    return Problem(integer_of(count), *problem_parts(query)[1:])


def in_unit_interval(term: Term) -> Term:
    return form("0 < x < 1", x=term)
