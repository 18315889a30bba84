"""`workbench check`."""

import sys
from pathlib import Path

import click

from ..display.progress import StatusLine
from ..reading.errors import InputError
from .options import OUTPUT_FILE, allow_option, export_solver_steps, note, solver_options, timeout_option

_EXAMPLE = """\b
Example:
  echo '% workbench: claim vc({x: a <= x <= b}) == 2' > note.tex
  workbench check note.tex --html report.html
"""


@click.command("check", epilog=_EXAMPLE)
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@timeout_option(meaning="The time to allow each claim.")
@click.option(
    "--html", type=OUTPUT_FILE, metavar="FILE", help="Write a report: one page that needs no network."
)
@click.option("--figures/--no-figures", default=True, help="Whether the report has figures, which take time.")
@click.option(
    "--jobs", "-j", type=int, help="How many claims to check at once.  [default: one for each core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Check on the Dask cluster with this scheduler.")
@click.option(
    "--certificates", metavar="DIR", help="Save a certificate for each claim, and replay it next time."
)
@allow_option
@solver_options
def command(
    paths: tuple[str, ...],
    timeout: float,
    html: str | None,
    figures: bool,
    jobs: int | None,
    scheduler: str | None,
    certificates: str | None,
    allow: tuple[str, ...],
    cross_check: bool,
    smtlib: str | None,
) -> None:
    """Check the claims in Markdown and LaTeX files, and in folders of them. FILE:LINE names one claim.

    Exit 0 if all hold, 1 if one fails, and 2 if one cannot be read or there is none.
    """
    from ..claims.documents import documents, is_claim_file
    from ..claims.outcomes import Settings
    from ..claims.places import files_of
    from ..claims.runner import checked_claims, claims_in, pool_for
    from ..claims.saved import prepared
    from ..display.listing import claim_lines, summary
    from ..results.files import refuse_overlap, write_whole

    if html and is_claim_file(Path(html)):
        raise InputError(f"the report would replace the claim file {html}", fix="Write --html report.html.")
    files = documents(files_of(paths), allow)
    claims, outcomes = claims_in(files, paths, allow), []
    inputs = [path for file in files for path in file.inputs()]
    if html:
        from ..display.report import pictures

        inputs += [path for file in files for path in pictures(file)]
    refuse_overlap((html, smtlib), inputs)
    settings = Settings(timeout, cross_check, bool(smtlib), prepared(certificates), replays=not html)
    with pool_for(settings, jobs, scheduler) as pool, StatusLine() as status:
        for checked in checked_claims(claims, settings, pool, lambda done: status.count(done, len(claims))):
            outcomes.append(checked)
            status.print_above(claim_lines(checked))
    click.echo(f"\n{summary(outcomes, cross_check)}")
    if html:
        from ..display.illustrating import figures_for
        from ..display.report import report

        drawn = figures_for(outcomes, timeout, jobs) if figures else {}
        write_whole(
            html, report(files, outcomes, cross_check, drawn, allow).encode(errors="backslashreplace")
        )
        note(f"report written to {html}")
    if smtlib:
        steps = [step for checked in outcomes for step in checked.solver_steps]
        export_solver_steps(steps, smtlib, [*inputs, html] if html else inputs)
    verdicts = {checked.verdict for checked in outcomes}
    sys.exit(2 if "unreadable" in verdicts else 1 if "FAILED" in verdicts else 0)
