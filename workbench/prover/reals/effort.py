"""The efforts that the prover can make."""

import enum

MOST_FOR_SOLVER = 3  # variables, past which the solver gets only a moment before algebra is tried


class Effort(enum.IntEnum):
    """How hard to try before giving up."""

    QUICK = 0  # algebra and a few points, in milliseconds, with no solver
    ROUTINE = 1  # also covers, the solver, and two derivatives
    THOROUGH = 2  # all that a user's own statement gets
