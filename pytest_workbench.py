"""The pytest plugin. Every run of pytest loads it, even in a project with a `workbench` of its own.

So it stands outside the package, and imports none of it unless asked.
"""

import importlib.util
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("workbench", "claims in learning theory")
    collect = "collect each claim in Markdown and LaTeX files as a test"
    group.addoption("--workbench", action="store_true", help=collect)
    group.addoption(
        "--workbench-timeout", type=float, metavar="SECONDS", help="the time allowed for one claim"
    )
    group.addoption("--workbench-cross-check", action="store_true", help="put each solver step to cvc5")
    allow = "let claim files load what lies under this path too"
    group.addoption("--workbench-allow", action="append", default=[], metavar="PATH", help=allow)


def pytest_sessionstart(session: pytest.Session) -> None:
    options = session.config.option
    if not options.workbench:
        return
    found = importlib.util.find_spec("workbench")
    if found and found.origin and not (Path(found.origin).parent / "claims/collected.py").exists():
        raise pytest.UsageError(
            f"--workbench cannot run here: {found.origin} hides the workbench. Run `workbench check` instead."
        )
    from workbench.clock import DEFAULT_TIMEOUT

    if options.workbench_timeout is None:
        options.workbench_timeout = DEFAULT_TIMEOUT


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not parent.config.getoption("workbench"):
        return None
    from workbench.claims.collected import ClaimFile
    from workbench.claims.documents import is_claim_file

    return ClaimFile.from_parent(parent, path=file_path) if is_claim_file(file_path) else None
