"""`workbench play`: the online game, round by round."""

import math
from typing import TYPE_CHECKING, Any

import click

from ..display.terminal import printable
from .options import note, timeout_option

if TYPE_CHECKING:
    from ..queries.playing import Game, Round

_UNSETTLED = 3
_MOST_SHOWN = 8


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_shown, value), key=lambda text: (len(text), text)))}}}"
    return printable(str(value))


def _settings(concept: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {_shown(value)}" for name, value in concept.items())


def _vote(played: "Round", learner: str) -> str:
    said = [f"{played.votes[0]:,} for 0 and {played.votes[1]:,} for 1"] if played.votes else []
    if played.scores and learner == "soa":
        zero, one = ("oo" if score == math.inf else score for score in played.scores)
        said.append(f"a 0 leaves the Littlestone dimension {zero}, and a 1 leaves {one}")
    if played.scores and played.scores[0] == played.scores[1]:
        said.append(
            f"{'both labels are consistent' if learner == 'consistent' else 'a tie'}, so the adversary picks"
        )
    return "; ".join(said)


def _version_space(game: "Game", count: float) -> str:
    concepts = [_settings(concept).removeprefix("concept = ") for concept in game.version_space(_MOST_SHOWN)]
    more = ["..."] * (len(concepts) < count)
    return "; ".join([*concepts, *more])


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
    from ..prover.wording import plural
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
            if vote := _vote(played, name):
                click.echo(f"  vote: {vote}")
            click.echo(f"  version space: {_version_space(game, played.concepts)}")
        concept = _settings(game.concept)
    except Unsettled as reason:
        note(f"the game cannot go on: {reason}")
        raise SystemExit(_UNSETTLED) from None
    click.echo(f"{plural(game.mistakes, 'mistake')} in {plural(len(game.rounds), 'round')}")
    if concept:
        click.echo(f"every label agrees with {concept}")
