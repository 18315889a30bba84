"""Why the checker did not accept a step. None of these says that a claim is false."""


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
