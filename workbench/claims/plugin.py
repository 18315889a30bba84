"""The pytest plugin. Every run of pytest loads it, so it imports and collects nothing unless asked."""

from pathlib import Path

import pytest

from ..clock import DEFAULT_TIMEOUT


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("workbench", "claims in learning theory")
    collect = "collect each claim in Markdown and LaTeX files as a test"
    group.addoption("--workbench", action="store_true", help=collect)
    group.addoption(
        "--workbench-timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="the time allowed for one claim",
    )
    group.addoption("--workbench-cross-check", action="store_true", help="put each solver step to cvc5")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not parent.config.getoption("workbench"):
        return None
    from .collected import ClaimFile
    from .documents import is_claim_file

    return ClaimFile.from_parent(parent, path=file_path) if is_claim_file(file_path) else None
