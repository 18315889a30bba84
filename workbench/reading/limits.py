"""Limits on input, beside those of the checker. docs/language.md states them."""

from contextvars import ContextVar

from ..checker.errors import MAX_NESTING

MAX_CHARACTERS = 1_000_000
MAX_FILE_BYTES = 64_000_000
MAX_SECONDS = 1_000_000
nesting_limit = ContextVar("nesting_limit", default=MAX_NESTING)  # for the text that is being parsed
