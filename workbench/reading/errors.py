"""The one error that bad input raises."""

from typing import Self

_CONTEXT = 40


class InputError(ValueError):
    """Input that cannot be read, with the `cause`, the `place` in the `source` text, and a `fix`."""

    def __init__(self, cause: str, place: int | None = None, fix: str = "", source: str = "") -> None:
        super().__init__(cause, place, fix, source)
        self.cause, self.place, self.fix, self.source = cause, place, fix, source

    def within(self, source: str) -> Self:
        """The same error, quoting the text that its place refers to."""
        return self if self.source else type(self)(self.cause, self.place, self.fix, source)

    def __str__(self) -> str:
        lines = [self.cause]
        if self.source and self.place is not None and self.place <= len(self.source):
            start = max(0, self.place - _CONTEXT)
            excerpt = self.source[start : self.place + _CONTEXT]
            lead = "..." if start else ""
            lines[0] += f" (column {self.place + 1})"
            lines.append("  " + lead + "".join(c if c.isprintable() else " " for c in excerpt))
            lines.append("  " + " " * (len(lead) + self.place - start) + "^")
        if self.fix:
            lines.append(self.fix)
        return "\n".join(lines)
