"""What the checker is told of mathematics: definitions, theorems and procedures, each by its name."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, Protocol

from .errors import require
from .terms import Call, Term

Sort = Literal["truth", "number", "class", "text", "list", "tuple", "set", "domain", "function", "valued"]


@dataclass(frozen=True)
class Theorem:
    """A closed statement that is assumed, and where to find its proof."""

    name: str
    statement: Term
    source: str = ""


@dataclass(frozen=True)
class Definition:
    """`name(*parameters, **options)` means `body`. An option with no default must be given.

    An `abbreviation` is written out wherever a theory uses it; any other is unfolded by a step.
    """

    name: str
    parameters: tuple[str, ...]
    options: tuple[tuple[str, Term | None], ...]
    body: Term
    abbreviation: bool = False


class Library(Protocol):
    """Each method raises `Rejected` for a name that it does not know."""

    def sort(self, name: str) -> Sort: ...

    def is_count(self, name: str) -> bool:
        """Whether every value of the query is whole or infinite."""

    def theorem(self, name: str) -> Theorem: ...

    def theorems_of(self, theory: str) -> Sequence[str]: ...

    def definitions(self, name: str) -> Sequence[Definition]:
        """One for each set of options that the name takes, or none."""

    def checkpoint(self) -> None:
        """It may raise, to end a check that has run out of time."""

    def load_procedures(self) -> None: ...

    def closure(self, statement: Term, question: Term | None = None) -> Term:
        """The statement for all values of the question's free variables, each over its standing range."""

    def standing(self, call: Call) -> Sequence[Term]:
        """What a query assumes of its free variables, beyond their ranges."""

    def presupposed(self, call: Call, generic: bool) -> Term:
        """What a query needs of its arguments, beyond that their parts have values."""

    def is_total(self, call: Call) -> bool:
        """Whether a query plainly has a value wherever its arguments do."""


_installed: list[Library] = []
_assumed: ContextVar[tuple[Theorem, ...]] = ContextVar("assumed", default=())


def install(given: Library) -> None:
    require(not _installed, "there is a library already")
    _installed.append(given)


def library() -> Library:
    return _installed[0]


@contextlib.contextmanager
def assuming(theorems: Iterable[Theorem]) -> Iterator[None]:
    """Let steps cite a user's own assumptions too."""
    token = _assumed.set(tuple(theorems))
    try:
        yield
    finally:
        _assumed.reset(token)


def theorem(name: str) -> Theorem:
    return next((own for own in _assumed.get() if own.name == name), None) or library().theorem(name)
