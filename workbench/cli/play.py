"""`workbench play`: the online game, round by round."""

import math
from typing import Any

import click

from ..display.terminal import printable
from .options import note, timeout_option

_UNSETTLED = 3


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_shown, value), key=lambda text: (len(text), text)))}}}"
    return printable(str(value))


class _Person:
    def predict(self, point: Any) -> int:
        return int(click.prompt(f"your label for {_shown(point)}", type=click.Choice(["0", "1"])))

    def update(self, point: Any, label: int) -> None:
        """The round is printed, and a person needs no more."""


@click.command("play", epilog='\b\nExample:\n  workbench play "{x in 1..7: x < a where a in 1..8}" halving')
@click.argument("h")
@click.argument("learner", required=False)
@click.option("--learner", "named", metavar="NAME", help="consistent, halving, soa (the default) or human.")
@click.option(
    "--rounds", type=click.IntRange(0), help="By default, until one concept is left; 10 if H is infinite."
)
@timeout_option(meaning="The time to allow for each move.")
def command(h: str, learner: str | None, named: str | None, rounds: int | None, timeout: float) -> None:
    """Play a learner against the adversary, round by round.

    LEARNER is consistent, halving, soa (the default), or human, which lets you predict.
    """
    from ..queries.playing import Game, Unsettled

    if learner and named:
        raise click.UsageError("name the learner once")
    name = (learner or named or "soa").lower()
    try:
        game = Game(h, _Person() if name == "human" else name, rounds, timeout)
        for number, played in enumerate(game, 1):
            left = "" if played.concepts == math.inf else f"; {played.concepts:,} left"
            verdict = "a mistake" if played.is_mistake else "right"
            click.echo(
                f"round {number}: at {_shown(played.point)} the prediction is {played.prediction} "
                f"and the label is {played.label}: {verdict}{left}"
            )
        concept = ", ".join(f"{parameter} = {_shown(value)}" for parameter, value in game.concept.items())
    except Unsettled as reason:
        note(f"the game cannot go on: {reason}")
        raise SystemExit(_UNSETTLED) from None
    mistakes, count = game.mistakes, len(game.rounds)
    click.echo(f"{mistakes} mistake{'s' * (mistakes != 1)} in {count} round{'s' * (count != 1)}")
    if concept:
        click.echo(f"every label agrees with {concept}")
