"""Bytes as text."""

import math

from .errors import InputError

# In order of preference: almost any bytes are valid cp1252. UTF-16 and UTF-32 need their byte-order mark.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


def decoded(content: bytes) -> str:
    """The text, without a byte-order mark."""
    from charset_normalizer import from_bytes

    # Mathematics looks like noise to the library, so no reading is dropped for its looks.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if best is None or "\0" in (text := str(best)):
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252", fix="Save the file as UTF-8.")
    return text
