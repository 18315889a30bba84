"""Options that several commands share."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ..clock import DEFAULT_TIMEOUT
from ..display.terminal import printable

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..checker.steps import Step
    from ..queries.solver_steps import CrossCheck, SolverStep


class _OutputFile(click.Path):
    """A missing folder is reported before the work, and not after it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not os.path.isdir(folder := os.path.dirname(value) or "."):
            self.fail(f"there is no folder {printable(folder)}", param, ctx)
        return super().convert(value, param, ctx)


OUTPUT_FILE = _OutputFile(dir_okay=False, readable=False)


def timeout_option(default: float = DEFAULT_TIMEOUT, meaning: str = "") -> Callable[[Any], Any]:
    return click.option(
        "--timeout",
        type=float,
        default=default,
        metavar="SECONDS",
        show_default=True,
        help=meaning or "The time to allow.",
    )


allow_option = click.option(
    "--allow",
    multiple=True,
    type=click.Path(exists=True, readable=False),
    help="Read data under this path too, and not only under the file's folder and the working folder.",
)


def _with_cvc5(_context: click.Context, _option: click.Parameter, is_wanted: bool) -> bool:
    if is_wanted:
        from ..queries.solver_steps import require_cvc5

        require_cvc5()
    return is_wanted


def solver_options(command: Any) -> Any:
    """`--cross-check` and `--smtlib`."""
    command = click.option(
        "--cross-check",
        is_flag=True,
        callback=_with_cvc5,
        help="Put each solver step to cvc5. A disagreement is a failure.",
    )(command)
    folder = click.Path(file_okay=False)
    return click.option("--smtlib", type=folder, metavar="DIR", help="Export the solver steps.")(command)


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def export_solver_steps(steps: "Sequence[SolverStep]", folder: str, kept: "Sequence[str]") -> None:
    from ..queries.solver_steps import export

    count = export(steps, folder, kept)
    note(f"{count} solver step{'s' * (count != 1)} written to {folder}")


def second_look(
    source: "Sequence[Step] | str",
    timeout: float,
    cross_check: bool,
    smtlib: str | None,
    kept: "Sequence[str]" = (),
    allow: "Sequence[str]" = (),
) -> "CrossCheck | None":
    """Act on the solver options, for conclusions or the certificate at a path. No export replaces `kept`."""
    if not (cross_check or smtlib):
        return None
    from ..queries.solver_steps import cross_checked, solver_steps

    places: dict[str, str] = {}
    if isinstance(source, str):
        from ..results import certificates

        places = certificates.data_files(certificates.load(source)["files"], source, allow)
        kept = (source, *places.values())
    steps = solver_steps(source, timeout, places)
    if smtlib:
        export_solver_steps(steps, smtlib, kept)
    return cross_checked(steps, timeout) if cross_check else None
