"""The figures of a report, drawn side by side in worker processes."""

from collections.abc import Hashable, Sequence

from ..backends import worker
from ..claims.outcomes import Checked
from ..claims.pools import local_pool
from ..results.result import Result
from .figures import theme
from .progress import StatusLine

_SECONDS_TO_ASK, _SECONDS_TO_DRAW = 10.0, 60.0


def _svg(result: Result, timeout: float) -> bytes | None:
    seconds = min(timeout, _SECONDS_TO_ASK)
    job = worker.run("workbench.display.figures:as_svg", (result, seconds), seconds + _SECONDS_TO_DRAW)
    svg: bytes | None = job.value
    return svg


def figures_for(outcomes: Sequence[Checked], timeout: float, jobs: int | None) -> dict[int, bytes]:
    """An SVG, by position, for the first claim on each theme in each file."""
    firsts: dict[Hashable, tuple[int, Result]] = {}
    for position, checked in enumerate(outcomes):
        if (result := checked.result) is not None and result.status != "unknown" and (key := theme(result)):
            firsts.setdefault((checked.claim.entry.path, key), (position, result))
    figures = {}
    with local_pool(jobs) as pool, StatusLine() as status:
        drawing = {
            position: pool.executor.submit(_svg, result, timeout) for position, result in firsts.values()
        }
        for done, (position, future) in enumerate(drawing.items()):
            status.count(done, len(drawing), "figures")
            # A figure that breaks must not cost the report.
            if not future.exception() and (svg := future.result()):
                figures[position] = svg
    return figures
