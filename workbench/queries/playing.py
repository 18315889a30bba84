"""Learners, the adversary and their game, for Python objects. They run in the caller's process."""

import contextlib
import itertools
import math
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, ClassVar, Protocol

from .. import clock
from ..checker.answers import for_all_values
from ..checker.errors import Rejected
from ..checker.terms import App, Num, Term, Text
from ..prover.goals import Goal, to_the_end
from ..prover.scheduler import ScheduledGoal
from ..reading.conventions import read
from ..reading.doubts import read_typed
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..reading.parser import parse
from ..reading.points import term_for
from ..theories.finite.procedures.systems import SetSystem
from ..theories.finite.shifting import shifted
from ..theories.finite.tabulation import tabulated
from ..theories.online.finite_spaces import FiniteSpace
from ..theories.online.game import LEARNERS, Opponent, TreeAdversary, VersionSpace, predictions, scores
from . import validation
from .arguments import class_expression, point_expression
from .asking import seconds_allowed

_ENDLESS_ROUNDS = 10  # of a game that need never end


class Unsettled(RuntimeError):
    """A move could not be worked out, for lack of time or of a method."""


@contextlib.contextmanager
def _heeding_ctrl_c() -> Iterator[None]:
    """Z3's finalisers swallow a KeyboardInterrupt, and ctypes turns it into another error."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = threading.Event()

    def interrupt(*_: object) -> None:
        pressed.set()
        raise clock.Interrupted

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed.is_set():
            raise clock.Interrupted from None


@contextlib.contextmanager
def _move(timeout: float) -> Iterator[None]:
    try:
        with _heeding_ctrl_c(), clock.deadline(seconds_allowed(timeout)):
            yield
    except clock.OutOfTime:
        raise Unsettled(
            f"a move took more than {timeout:g} s; allow more with --timeout or timeout="
        ) from None
    except Rejected as refusal:
        raise Unsettled(str(refusal)) from None


def _goal(H: Any) -> Goal:
    text = class_expression(H)
    for piece in text.pieces:
        parse(piece)
    try:
        question = read_typed(parse(source := f"ldim({text.source})", limit=MAX_FILE_BYTES))
    except InputError as error:
        raise error.within(source) from None
    if question.free:
        raise InputError(f"the class depends on {min(question.free)}", fix="Give it a value.")
    if failure := validation.undefinedness(for_all_values(question)):
        raise InputError(f"the class is undefined: {failure.why}")
    return ScheduledGoal(question, {})


def _system(goal: Goal) -> SetSystem | None:
    try:
        return to_the_end(tabulated(goal, goal.call.args[0])).system
    except Rejected:
        return None


def _space(H: Any, timeout: float) -> VersionSpace:
    with _move(timeout):
        if (system := _system(goal := _goal(H))) is not None:
            return FiniteSpace(goal.call.args[0], system)
        from ..theories.online.formula_spaces import FormulaSpace

        return FormulaSpace(goal, goal.call.args[0])


def _term(point: Any) -> Term:
    return read(parse(point_expression(point).source))


def _python(term: Term) -> Any:
    """An int, a Fraction, a str, a tuple, a frozenset, or else a SymPy number."""
    match term:
        case Num(number):
            return int(number) if number.denominator == 1 else Fraction(number)
        case Text(name):
            return name
        case App("tuple" | "set" as kind, parts):
            return (tuple if kind == "tuple" else frozenset)(map(_python, parts))
    from ..backends.symbolic import to_sympy

    return to_sympy(term)


def _label(given: Any, what: str) -> int:
    if not any(given is not None and given == label for label in (0, 1, -1)):
        raise InputError(
            f"{what} must be 1 or 0, not {given!r:.60}", fix="True and False, or 1 and -1, also do."
        )
    return int(given == 1)


class Learner(Protocol):
    """What `play` needs of a learner of your own."""

    def predict(self, point: Any) -> int: ...

    def update(self, point: Any, label: int) -> None: ...


class _Learner:
    _name: ClassVar[str]

    def __init__(self, H: Any, *, timeout: float = clock.DEFAULT_TIMEOUT) -> None:
        self._timeout, self._space = timeout, _space(H, timeout)

    def predict(self, point: Any) -> int:
        """1 or 0; a tie gives 0."""
        with _move(self._timeout):
            return predictions(*scores(self._name, self._space, _term(point)))[0]

    def update(self, point: Any, label: int) -> None:
        """Keep the concepts that give the point this label. If none does, nothing changes and it raises."""
        with _move(self._timeout):
            space = self._space.given(term := _term(point), _label(label, "a label"))
            if space.is_empty():
                raise InputError(f"no concept agrees with the label {label} at {term} and those before it")
            self._space = space


class Consistent(_Learner):
    """Predicts with a concept that agrees with every label so far: at most size(H) - 1 mistakes."""

    _name = "consistent"


class Halving(_Learner):
    """Predicts with the majority of the concepts that agree so far: at most log2(size(H)) mistakes.

    >>> learner = Halving([{1}, {1, 2}, {1, 3}, set()])
    >>> learner.predict(1)
    1
    >>> learner.update(1, 0)
    >>> learner.predict(1)
    0
    """

    _name = "halving"


class SOA(_Learner):
    """Predicts the label that leaves the larger Littlestone dimension: at most ldim(H) mistakes."""

    _name = "soa"


class Adversary:
    """Forces min(T, ldim(H)) mistakes in T rounds on any learner, with labels that some concept gives."""

    def __init__(self, H: Any, *, timeout: float = clock.DEFAULT_TIMEOUT) -> None:
        self._timeout, self._opponent = timeout, TreeAdversary(_space(H, timeout))

    def ask(self, rounds: int = _ENDLESS_ROUNDS) -> Any:
        """The next point, when so many rounds are left; None once every label is determined."""
        with _move(self._timeout):
            point = self._opponent.ask(rounds)
        return None if point is None else _python(point)

    def answer(self, point: Any, prediction: int) -> int:
        """The label of the point: the opposite of the prediction, if any concept allows that."""
        with _move(self._timeout):
            return self._opponent.answer(_term(point), (_label(prediction, "a prediction"),))[1]


@dataclass(frozen=True)
class Round:
    """`concepts` is how many agree with the labels after this round; it may be infinite.

    `votes` is how many gave the point a 0, and a 1, before the round. A named learner compared the `scores`.
    """

    point: Any
    prediction: int
    label: int
    concepts: float
    votes: tuple[float, float] | None = None  # if the concepts can be counted
    scores: tuple[float, float] | None = None

    @property
    def is_mistake(self) -> bool:
        return self.prediction != self.label


class Game:
    """A game under way or over. Iterating over it plays the remaining rounds."""

    def __init__(self, H: Any, learner: str | Learner, rounds: int | None, timeout: float) -> None:
        if isinstance(learner, str):
            is_valid = (learner := learner.lower()) in LEARNERS
        else:
            is_valid = not isinstance(learner, type) and all(
                hasattr(learner, m) for m in ("predict", "update")
            )
        if not is_valid:
            fix = f"Name one of {', '.join(LEARNERS)}, or give an object with `predict` and `update`."
            raise InputError(f"{learner!r:.60} is not a learner", fix=fix)
        is_count = isinstance(rounds, Real) and not isinstance(rounds, bool) and rounds % 1 == 0
        if rounds is not None and not (is_count and rounds >= 0):
            raise InputError(f"rounds must be a whole number, 0 or more, not {rounds!r}")
        space = _space(H, timeout)
        endless = math.inf if isinstance(space, FiniteSpace) else _ENDLESS_ROUNDS
        self._learner, self._timeout, self._horizon = learner, timeout, endless if rounds is None else rounds
        self._opponent = self._strongest(space)
        self.rounds: list[Round] = []

    def _strongest(self, space: VersionSpace) -> Opponent:
        opponent: Opponent = TreeAdversary(space)
        if isinstance(space, FiniteSpace) and self._learner in ("consistent", "halving"):
            with _move(self._timeout):
                for mistakes in itertools.count(1):
                    if not (worse := space.worst_adversary(str(self._learner), self._horizon, mistakes)):
                        break
                    opponent = worse
        return opponent

    def __iter__(self) -> Iterator[Round]:
        learner, opponent = self._learner, self._opponent
        while (left := self._horizon - len(self.rounds)) > 0:
            with _move(self._timeout):
                if (point := opponent.ask(int(min(left, sys.maxsize)))) is None:
                    return
                votes = (
                    scores("halving", opponent.space, point)
                    if isinstance(opponent.space, FiniteSpace)
                    else None
                )
                compared = scores(learner, opponent.space, point) if isinstance(learner, str) else None
                options = predictions(*compared) if compared else ()
            if not isinstance(learner, str):
                options = (_label(learner.predict(_python(point)), "a prediction"),)
            with _move(self._timeout):
                prediction, label = opponent.answer(point, options)
                self.rounds.append(
                    Round(_python(point), prediction, label, opponent.space.size(), votes, compared)
                )
            if not isinstance(learner, str):
                learner.update(_python(point), label)
            yield self.rounds[-1]

    @property
    def mistakes(self) -> int:
        return sum(played.is_mistake for played in self.rounds)

    @property
    def concept(self) -> dict[str, Any]:
        """A concept that gives every label so far, by its parameters or its points."""
        return next(iter(self.version_space(1)), {})

    def version_space(self, most: int = 8) -> list[dict[str, Any]]:
        """Up to so many concepts that give every label so far; just one, if they cannot be listed."""
        with _move(self._timeout):
            found = self._opponent.space.concepts(most)
            return [{name: _python(term) for name, term in concept.items()} for concept in found]

    def __repr__(self) -> str:
        return f"<{self.mistakes} mistake(s) in {len(self.rounds)} round(s)>"


def play(
    H: Any,
    learner: str | Learner = "soa",
    *,
    rounds: int | None = None,
    timeout: float = clock.DEFAULT_TIMEOUT,
) -> Game:
    """Play a learner against the adversary, with `timeout` seconds for each move.

    Against a learner that is named, the adversary settles ties, and on a finite class it forces the worst
    case. By default the game ends when one concept is left, or after ten rounds on an infinite class.

    >>> play("{x in 1..7: x < a where a in 1..8}", "halving").mistakes
    3
    """
    game = None
    try:
        for _ in (game := Game(H, learner, rounds, timeout)):
            pass
    except KeyboardInterrupt:
        raise clock.Interrupted(game) from None
    return game


def shift(H: Any, *, timeout: float = clock.DEFAULT_TIMEOUT) -> list[frozenset[Any]]:
    """Shift a finite class down: one shattered set for each concept, the largest first.

    With more than sauer(n, d) concepts on n points, the first has more than d points.

    >>> sorted(shift([{1}, {2}, {1, 2, 3}, {3}, {2, 3}])[0])
    [2, 3]
    """
    with _move(timeout):
        if (system := _system(_goal(H))) is None:
            raise InputError(
                "only a finite class that can be listed can be shifted", fix="Restrict it to some points."
            )
        points = [_python(term_for(name)) for name in system.points]
        sets = sorted(shifted(system), key=len, reverse=True)
    return [frozenset(points[position] for position in positions) for positions in sets]
