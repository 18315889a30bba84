"""What a method is given, and what it yields."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from .. import clock
from ..checker.steps import Step
from ..checker.terms import Call, Term
from ..checker.theory import Theorem

T = TypeVar("T")


@dataclass(frozen=True)
class Hints:
    """What a claim file says of a claim's proof: `by induction on n`, `using name(x = ...)`, and `calc`."""

    induction: str | None = None
    using: tuple[tuple[Step, Mapping[str, Term]], ...] = ()
    citing: tuple[tuple[str, Mapping[str, Term]], ...] = ()  # theorems, by name
    assumed: tuple[Theorem, ...] = ()  # the user's own, which those may be
    calc: tuple["Link", ...] = ()


@dataclass(frozen=True)
class Link:
    """One comparison of a `calc` chain, in the claim's variables."""

    text: str
    body: Term
    hints: Hints


class Goal(Protocol):
    """One query, statement or number, with what has been proved of it so far."""

    term: Term
    hints: Hints
    lower: Any  # proved bounds on a closed query, as the checker's numbers
    upper: Any
    wanted: list[Term]  # closed terms that the query is compared with; a bound past one may end the work
    value: Term | None  # once settled: a closed form, or TRUE or FALSE

    @property
    def call(self) -> Call: ...

    @property
    def facts(self) -> list[Step]:
        """The best steps so far: the exact value, or else the bounds."""

    def about(self, term: Term) -> "Goal":
        """The goal for another term that has been read. Its work is shared throughout one question."""

    def pursue(self, enough: Callable[[], bool] = ...) -> Iterator[None]:
        """Run this goal's methods until it is settled, they end, or `enough()`. Use with `yield from`."""

    def after(self, method: "Method") -> Iterator[None]:
        """Give up turns until another of this goal's methods has ended. Use with `yield from`."""

    def cached(self, compute: Callable[["Goal"], T]) -> T:
        """What the function gives for this goal, computed once for all its methods."""

    def decide(self, statement: Term) -> Generator[None, None, Step | None]:
        """A step for a closed statement, queries allowed, or for its negation. Use with `yield from`."""

    def equals(self, value: Term) -> Term:
        """The claim that this goal has this value, for all values of its free variables."""

    def undefined(self) -> Term:
        """The claim that this goal has no value, for some values of its free variables."""


def to_the_end(work: Generator[object, None, T]) -> T:
    """What a generator returns, with no turn given to anything else."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        found: T = end.value
        return found


def pause(seconds: float, most_turns: int) -> Iterator[None]:
    """Give up a turn, and then more until the other methods have worked so long. Use with `yield from`."""
    end = clock.work() + seconds
    for _ in range(most_turns):
        yield None
        if clock.work() >= end:
            return


# A method yields steps about its goal, notes on why it cannot settle it, and None to give others a turn.
# It raises `Rejected` if it does not apply, and `InputError` for bad input.
Findings = Iterator[Step | str | None]
Method = Callable[[Goal], Findings]
