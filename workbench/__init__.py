"""Exact, certified answers in learning theory. Each query of the language is a function here."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from . import theories as theories  # it gives the checker its library
from .clock import Interrupted
from .queries.asking import verify_certificate
from .queries.functions import FUNCTIONS, ask
from .reading.errors import InputError
from .results.result import Result

# Printing, comparing and pickling a term take up to a dozen frames for each level that it may be nested.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 4000))

# Loaded on first use, to keep start-up short.
_LATE = {"check": "claims.runner", "classify": "queries.classification", "tabulate": "queries.tabulating"}
_LATE |= dict.fromkeys(
    ("Adversary", "Consistent", "Halving", "Learner", "SOA", "Unsettled", "play", "shift"), "queries.playing"
)

globals().update(FUNCTIONS)
__all__ = ["InputError", "Interrupted", "Result", "ask", "verify_certificate"]
__all__ += [*FUNCTIONS, *_LATE]

if TYPE_CHECKING:
    from .claims.runner import check as check
    from .queries.classification import classify as classify
    from .queries.declarations import *  # noqa: F403
    from .queries.playing import (
        SOA as SOA,
        Adversary as Adversary,
        Consistent as Consistent,
        Halving as Halving,
        Learner as Learner,
        Unsettled as Unsettled,
        play as play,
        shift as shift,
    )
    from .queries.tabulating import tabulate as tabulate
else:

    def __getattr__(name: str) -> Any:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_LATE[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
