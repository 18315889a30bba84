"""A multiclass query written out in the scores f0, f1, ... and the probabilities p0, p1, ...."""

import collections
import functools
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undefined, require
from workbench.checker.evaluate import Values, holds, integer_of, literal, members, value
from workbench.checker.statements import all_of, conjuncts, universal_parts
from workbench.checker.terms import (
    LABELS,
    ONE,
    OO,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    E,
    Num,
    Term,
    Var,
    app,
    substitute,
    subterms,
)
from workbench.reading.conventions import closure
from workbench.reading.parser import form

from .scores import always, degree, exponents, summands, summed

MAX_CLASSES = 100
OPTIONS = frozenset(("classes", "subject_to", "scores", "assuming"))
EPS = Var("eps")
_UNROLLED = {"sum": "+", "min": "min", "max": "max", "forall": "and", "exists": "or"}
_COMMUTATIVE = ("+", "*", "min", "max", "==", "!=")


class Malformed(Rejected):
    """The formula is not one in the entries of a vector."""


def vector(letter: str, classes: int) -> list[Term]:
    return [Var(f"{letter}{k}") for k in range(classes)]


def _plain(term: Term) -> Term:
    """The same node in fewer operations, with the same domain."""
    match term:
        case _ if not term.free:
            return term
        case App("abs", (inner,)):
            return app("max", inner, -inner)
        case App("clip", (inner, low, high)):
            return app("min", app("max", inner, low), high)
        case App("max" | "min", (only,)) | App("log", (App("exp", (only,)),)):
            return only
        case App("^", (base, exponent)) if exponent == ONE:
            return base
        case App("^", (base, exponent)) if not base.free and holds(app(">", base, 0)):
            return app("exp", exponent if base == E else exponent * app("log", base))
        case App("log2", (inner,)):
            return _plain(app("log", inner)) / app("log", 2)
        case App("log", (App("/", (top, bottom)),)) if exponents(top) and exponents(bottom):
            return _plain(app("log", top)) - _plain(app("log", bottom))
    return term


@dataclass(frozen=True)
class _Writer:
    """Unrolls loops over the labels, and replaces `name[k]` by the k-th entry."""

    name: str
    entries: Sequence[Term]

    def written(self, term: Term, labels: Values) -> Term:
        match term:
            case Var(name):
                if name == self.name and name not in labels:
                    raise Malformed(f"{name} stands without an index")
                return literal(labels[name]) if name in labels else term
            case App("index", (Var(name), position)):
                if name != self.name or name in labels:
                    raise Malformed(f"{name} cannot be indexed here, only {self.name}")
                return self._entry(position, labels)
            case App("if", (condition, chosen, other)) if not (test := self.written(condition, labels)).free:
                return self.written(chosen if holds(test) else other, labels)
            case Binder(kind) if kind in _UNROLLED:
                parts = [self.written(term.body, inner) for inner in self._admitted(term, 0, labels)]
                if not parts and kind in ("min", "max"):
                    raise Malformed(f"{kind} has nothing to choose from in {term}")
                return _plain(app(_UNROLLED[kind], *parts))
            case App(op) if op != "root":
                return _plain(term.map(lambda child: self.written(child, labels)))
        require(not term.free, f"{str(term)[:80]} cannot be written out")
        return term

    def _entry(self, position: Term, labels: Values) -> Term:
        known = isinstance(position, Var) and position.name in labels
        index = position if known else self.written(position, labels)
        k = numbers.integer(value(index, labels)) if known or not index.free else None
        if k is None or not 0 <= k < len(self.entries):
            found = position if k is None else k
            raise Malformed(f"the index {found} is not one of the classes 0..{len(self.entries) - 1}")
        return self.entries[k]

    def _admitted(self, loop: Binder, done: int, labels: Values) -> Iterator[Values]:
        if done == len(loop.variables):
            yield from [labels] if all(holds(condition, labels) for condition in loop.conditions) else []
            return
        name, domain = loop.variables[done]
        for member in map(fmpq, range(len(self.entries))) if domain == LABELS else members(domain, labels):
            yield from self._admitted(loop, done + 1, {**labels, name: member})


def _shape(term: Term, renamed: Mapping[str, str], shapes: dict[Hashable, int], seen: dict[Term, int]) -> int:
    """A number that two terms share only if they agree up to the order of commutative operands."""
    if term not in seen:
        key: Hashable = renamed.get(term.name, term.name) if isinstance(term, Var) else term
        if isinstance(term, App) and term.free:
            parts = [_shape(arg, renamed, shapes, seen) for arg in term.args]
            # The order of `and` and `or` matters where one part guards another.
            commutes = term.op in _COMMUTATIVE or (term.op in ("and", "or") and defined(term) == TRUE)
            key = (term.op, *(sorted(parts) if commutes else parts))
        seen[term] = shapes.setdefault(key, len(shapes))
    return seen[term]


@dataclass(frozen=True)
class Problem:
    """`losses[y]` is the loss on the label y. Scores meet `constraints`, and probabilities `assumptions`."""

    losses: tuple[Term, ...]
    constraints: tuple[Term, ...]
    assumptions: tuple[Term, ...]

    @property
    def classes(self) -> int:
        return len(self.losses)

    @functools.cached_property
    def degree(self) -> int:
        """At most 1 if the losses are piecewise linear, and at most 2 if they are piecewise quadratic."""
        return max(map(degree, self.losses))

    @functools.cached_property
    def scores(self) -> list[Term]:
        return vector("f", self.classes)

    @functools.cached_property
    def probabilities(self) -> list[Term]:
        return vector("p", self.classes)

    @functools.cached_property
    def allowed(self) -> list[Term]:
        """The conditions on the probabilities."""
        p = self.probabilities
        return [*(app(">=", entry, 0) for entry in p), app("==", app("+", *p), 1), *self.assumptions]

    @functools.cached_property
    def symmetric(self) -> bool:
        """Whether renaming the classes changes nothing. A swap and a rotation generate all renamings."""
        shapes: dict[Hashable, int] = {}
        conditions = (*self.constraints, *self.assumptions)

        def outline(order: Sequence[int]) -> Any:
            names = {f"{letter}{k}": f"{letter}{image}" for letter in "fp" for k, image in enumerate(order)}
            shape = functools.partial(_shape, renamed=names, shapes=shapes, seen={})
            return dict(zip(order, map(shape, self.losses), strict=True)), collections.Counter(
                map(shape, conditions)
            )

        labels = list(range(self.classes))
        return outline(labels) == outline([1, 0, *labels[2:]]) == outline([*labels[1:], 0])

    @functools.cached_property
    def everywhere(self) -> "Problem":
        """The same problem on all distributions."""
        return Problem(self.losses, self.constraints, ()) if self.assumptions else self

    @property
    def distinct_losses(self) -> tuple[Term, ...]:
        """The others are these under a renaming of the classes."""
        return self.losses[: 1 if self.symmetric else None]

    def at(self, term: Term, scores: Sequence[Term] = (), probabilities: Sequence[Term] = ()) -> Term:
        given = {"f": scores, "p": probabilities}
        require(all(len(entries) in (0, self.classes) for entries in given.values()), "a vector is too short")
        return substitute(term, {f"{v}{k}": entry for v in given for k, entry in enumerate(given[v])})

    def risk(self, probabilities: Sequence[Term]) -> Term:
        pairs = zip(probabilities, self.losses, strict=True)
        return app("+", *(weight * loss for weight, loss in pairs if weight != ZERO))

    def predicts(self, label: int) -> list[Term]:
        """That no score is above this class's: a tie may go to it."""
        require(0 <= label < self.classes, "there is no such class")
        return [app(">=", self.scores[label], other) for other in self.scores if other != self.scores[label]]

    def monotone(self, reverse: bool = False) -> Term:
        """That of two classes, the one with the higher score has no greater loss; or no smaller one."""
        require(self.symmetric, "the classes are not treated alike")
        first, second = self.losses[1::-1] if reverse else self.losses[:2]
        gap = summed(summands(first - second))
        return always([*self.constraints, app(">=", self.scores[1], self.scores[0])], app(">=", gap, 0))

    def bounded_below(self, floor: Term) -> Iterator[Term]:
        """That every loss has a value, of at least `floor`, at all scores. Then no risk is undefined."""
        require(isinstance(floor, Num), "the lower bound must be a rational")
        for loss in self.distinct_losses:
            yield always(self.constraints, app(">=", loss, floor))


def _conditions(condition: Term | None, letter: str, classes: int) -> tuple[Term, ...]:
    if condition is None:
        return ()
    if isinstance(condition, Binder) and condition.kind == "->":
        require(condition.names == (letter,), f"the condition must be on {letter}[j] alone")
        condition = _Writer(letter, vector(letter, classes)).written(condition.body, {})
    return tuple(part for part in conjuncts(condition) if part != TRUE)


def is_multiclass(loss: Term) -> bool:
    return isinstance(loss, Binder) and loss.kind == "->" and len(loss.names) == 2


@functools.lru_cache(maxsize=16)
def written_out(call: Call) -> Problem:
    """The terms may hold the query's parameters."""
    loss, count = call.args[0], call.option("classes")
    if not (isinstance(loss, Binder) and is_multiclass(loss) and count is not None):
        raise Rejected("this rule is about a multiclass loss")
    require(OPTIONS.issuperset(dict(call.options)), "this rule does not know one of the options")
    require(
        not any(re.fullmatch(r"[fp]\d+", name) for name in call.free), "a parameter is named like a score"
    )
    require(OO not in subterms(loss), "the loss may be infinite")
    require(2 <= (classes := integer_of(count)) <= MAX_CLASSES, "the number of classes is out of range")
    writer = _Writer(loss.names[0], vector("f", classes))
    reach = call.option("scores") or OO
    box = [bound for f in writer.entries for bound in (app("<=", -reach, f), app("<=", f, reach))]
    try:
        return Problem(
            tuple(writer.written(loss.body, {loss.names[1]: fmpq(y)}) for y in range(classes)),
            (*_conditions(call.option("subject_to"), "f", classes), *(box if reach != OO else ())),
            _conditions(call.option("assuming"), "p", classes),
        )
    except Undefined as error:
        raise Malformed(f"the formula holds {error}") from None


def problem_of(query: Term, *names: str) -> Problem:
    if not (isinstance(query, Call) and query.name in names):
        raise Rejected(f"this rule is about {' or '.join(names)}")
    require(not (query := query.with_options(at=None, width=None)).free, "the loss has a parameter")
    return written_out(query)


def delta_parts(claim: Term) -> tuple[Problem, Term]:
    """The problem and the closed form, from the claim that gives delta for all eps in (0, 1)."""
    match universal_parts(claim)[2]:
        case App("==", (Call() as query, closed_form)) as body if query.option("at") == EPS:
            problem = problem_of(query, "delta")
            require(claim == closure(body, query), "the claim must be for all eps in (0, 1)")
            return problem, closed_form
    raise Rejected("this rule concludes a closed form for delta")


def in_unit_interval(term: Term) -> Term:
    return form("0 < x < 1", x=term)


def feasible(problem: Problem, scores: Sequence[Term], label: int | None = None) -> Term:
    """That the scores are finite and meet the constraints, and that they may predict `label`."""
    require(len(scores) == problem.classes, "there must be a score for each class")
    finite = [form("-oo < x < oo", x=score) for score in scores if not isinstance(score, Num)]
    predicts = problem.predicts(label) if label is not None else []
    return all_of([*finite, problem.at(all_of([*problem.constraints, *predicts]), scores)])


def delta_query(query: Term) -> Call:
    """delta(eps) for the same loss and scores, over all distributions."""
    if not isinstance(query, Call):
        raise Rejected("this is not a query")
    return Call("delta", query.args, query.options).with_options(at=EPS, assuming=None)
