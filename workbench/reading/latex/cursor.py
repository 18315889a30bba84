"""The state of a translation: the tokens ahead, and what is known of the names so far."""

import contextlib
from collections.abc import Collection, Iterator

from ..errors import InputError
from .lexing import Token
from .symbols import CLOSERS

_DEEPEST = 50
SUMMAND, FACTOR, ARGUMENT = range(3)  # a divisor is an argument too


class Cursor:
    def __init__(self, source: str, tokens: list[Token], defined: Collection[str]) -> None:
        self.source, self.tokens, self.defined = source, tokens, defined
        self.position = self.depth = 0
        self.opened: list[str] = [""]  # the brackets, and the other places in which a term ends early
        self.indices: list[str] = []  # the variables of the sums and the like around this place
        self.uses: list[str] = []  # each name so far, unless one of those binds it
        self.role = SUMMAND  # of the term that is being read, within the nearest brackets

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.position += token.kind != "end"
        return token

    def skip(self, *signs: str) -> bool:
        found = self.peek().sign in signs
        self.position += found
        return found

    def skip_script(self, *signs: str) -> bool:
        """Pass a script, with its `_` or `^`, if it is just these signs."""
        for wanted in ([*signs], [signs[0], "{", *signs[1:], "}"]):
            if [self.peek(k).text for k in range(len(wanted))] == wanted:
                self.position += len(wanted)
                return True
        return False

    def past_group(self, ahead: int = 0) -> int:
        """How far ahead the token is that follows this bracket and its partner, or this one token."""
        depth = 0
        while (token := self.peek(ahead)).kind != "end":
            depth += (token.sign in CLOSERS) - (token.sign in CLOSERS.values())
            ahead += 1
            if depth <= 0:
                break
        return ahead

    def level(self, ahead: int = 0) -> Iterator[Token]:
        """The tokens up to a closing bracket, less those within further brackets."""
        while (token := self.peek(ahead)).kind != "end" and token.sign not in CLOSERS.values():
            yield token
            ahead = self.past_group(ahead)

    def typed(self, start: int) -> str:
        """The source from this place up to the next token."""
        return self.source[start : self.peek().place].strip()[:80]

    def unexpected(self, fix: str = "A term is missing before it.") -> InputError:
        token = self.peek()
        if token.kind == "end":
            return InputError("the formula ends too early", token.place, "Finish it.")
        fix = {
            "...": r"Write \sum or \prod, with the range.",
            "±": "Ask about each sign.",
            ".": "Ask one formula at a time.",
        }.get(token.sign, fix)
        shown = self.source[token.place : self.peek(1).place].strip() or token.text
        return InputError(f"`{shown[:30]}` is not expected here", token.place, fix)

    def close(self, opener: Token) -> None:
        if self.skip(CLOSERS.get(opener.text, opener.text)):
            return
        if self.peek().kind == "end" or self.peek().sign in CLOSERS.values():
            shown = opener.text[0] if opener.text[0] in "|‖" else opener.text
            raise InputError(f"this `{shown}` is never closed", opener.place, "Match the brackets.")
        raise self.unexpected("Check the operator before it.")

    @contextlib.contextmanager
    def inside(self, opener: str | None = None) -> Iterator[None]:
        if self.depth >= 2 * _DEEPEST:
            raise InputError(f"LaTeX is nested past the limit of {_DEEPEST}", self.peek().place)
        self.depth += 1
        outer, self.role = self.role, self.role if opener is None else SUMMAND
        self.opened.append(self.opened[-1] if opener is None else opener)
        yield
        self.opened.pop()
        self.role = outer
        self.depth -= 1

    @contextlib.contextmanager
    def playing(self, role: int) -> Iterator[None]:
        outer, self.role = self.role, max(role, self.role)
        yield
        self.role = outer
