"""Standard streams whose failure stops no work, so that `| head` loses no report and no exit status."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class _Outlet(io.FileIO):
    failure: OSError | None = None

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            self.failure = error
            return len(content)


@contextlib.contextmanager
def lasting_streams() -> Iterator[None]:
    """A reader that has left is no error. Any other failure, such as a full disk, is told at the end."""
    outlets = []
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8", "backslashreplace"))
        elif stream is getattr(sys, f"__{name}__") and not stream.isatty():
            stream.flush()
            outlets.append(outlet := _Outlet(stream.fileno(), "w", closefd=False))
            buffer = io.BufferedWriter(outlet)
            setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", None, True))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    finally:
        sys.stdout.flush()
        for outlet in outlets:
            if outlet.failure and outlet.failure.errno not in _READER_LEFT:
                print(f"error: cannot write the output: {outlet.failure.strerror}", file=sys.stderr)
                sys.exit(2)
