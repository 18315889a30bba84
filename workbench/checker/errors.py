"""The limits of the checker, and why it did not accept a step. No error says that a claim is false."""

MAX_NESTING = 100
MAX_DIGITS = 100_000
MAX_BITS = MAX_DIGITS * 3322 // 1000
MAX_ITEMS = 1_000_000
# Printing adds brackets, as in a^(b^c), and a proof builds on the terms of its question.
MAX_CERTIFICATE_NESTING = 4 * MAX_NESTING


class Rejected(Exception):
    """The step does not establish its claim."""


class Undecided(Rejected):
    """The checker's arithmetic does not reach this term."""


class TooLarge(Undecided):
    """A number or an expansion would pass a limit."""


class GaveUp(Undecided):
    """A search ended with no outcome, so the step is neither accepted nor shown to be wrong."""


class Undefined(Rejected):
    """The term has no value here; the message says which operation fails."""


def require(condition: object, message: str) -> None:
    """The checker's `assert`, which `python -O` does not remove."""
    if not condition:
        raise Rejected(message)
