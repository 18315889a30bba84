"""`workbench compare-f1`."""

import importlib.util
import itertools
from pathlib import Path

import click

from ..display.terminal import printable
from ..reading.errors import InputError


@click.command("compare-f1", epilog="\b\nExample:\n  workbench compare-f1 --splits 2")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--splits", type=click.IntRange(2), default=10, show_default=True, help="Random 80/20 splits.")
@click.option(
    "--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="The first split's seed."
)
def command(folder: Path | None, splits: int, seed: int) -> None:
    """Compare the test F1 of U-GD, U-BFGS and baselines on a folder of LIBSVM files.

    With no folder, it uses the breast cancer data that scikit-learn ships.
    """
    if importlib.util.find_spec("sklearn") is None:
        raise InputError(
            "this command needs scikit-learn", fix='In a clone, run: pip install ".[experiments]"'
        )
    from ..display.progress import StatusLine
    from ..experiments.comparison import compared, data_sets, methods

    sets, names, done = data_sets(folder), list(methods(seed)), itertools.count(1)
    click.echo(f"| Set | {' | '.join(names)} |\n|{'---|' * (len(names) + 1)}")
    with StatusLine() as status:

        def advance() -> None:
            status.count(next(done), splits * len(sets), "splits")

        for name, (X, y) in sets.items():
            found = compared(X, y, range(seed, seed + splits), advance)
            cells = (f"{mean:.3f} ± {error:.3f}" for mean, error in found.values())
            status.print_above(printable(f"| {name} | {' | '.join(cells)} |"))
