"""Limits on input. docs/language.md states them."""

from contextvars import ContextVar

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 100
MAX_DIGITS = 100_000
MAX_BITS = MAX_DIGITS * 3322 // 1000
MAX_ITEMS = 1_000_000
MAX_FILE_BYTES = 64_000_000
MAX_SECONDS = 1_000_000
# Printing adds brackets, as in a^(b^c), and a proof builds on the terms of its question.
MAX_CERTIFICATE_NESTING = 4 * MAX_NESTING

nesting_limit = ContextVar("nesting_limit", default=MAX_NESTING)  # for the text that is being parsed
