"""The worst case of Consistent and Halving on a finite class."""

from workbench.checker.steps import Step
from workbench.checker.terms import OO, Term
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import plural

from .climbing import Climb, climb
from .procedures.finite_classes import game_of, mistaken
from .tabulation import count_in, tabulated

Examples = list[tuple[int, int]]


def worst_case(goal: Goal) -> Findings:
    if (horizon := goal.call.option("rounds") or OO) != OO:
        count_in(horizon, "the number of rounds")
    learner, rounds = game_of(goal.call)
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches.games import costly_examples

    system = table.system

    def spelled(examples: Examples) -> tuple[list[Term], str]:
        return system.point_terms(point for point, _ in examples), "".join(
            str(label) for _, label in examples
        )

    def played(claim: Term, examples: Examples) -> Step:
        points, labels = spelled(examples)
        errors = mistaken(system, learner, points, labels)
        rows = [
            [turn, point, label ^ errs, label, "mistake" * errs]
            for turn, (point, (_, label), errs) in enumerate(zip(points, examples, errors, strict=True), 1)
        ]
        shown = {"columns": ["round", "point", "prediction", "label", ""], "rows": rows}
        why = f"the adversary, who settles free choices and ties, forces {plural(sum(errors), 'mistake')}"
        step = table.step("finite_witness", claim, points=points, labels=labels)
        return step.explained(why, **({"table": shown} if rows else {}))

    if learner == "halving":
        cost = f"halves the concepts, of which the first leaves at most {system.most_even_split:,}"
    else:
        cost = f"rules out at least one of the {len(system):,} concepts"
    plan: Climb[Examples] = Climb(
        lambda mistakes: costly_examples(system, learner, mistakes, rounds),
        lambda examples, _: sum(mistaken(system, learner, *spelled(examples))),
        played,
        f"each mistake takes a round and a new point, and {cost}",
        lambda mistakes: f"an exhaustive search finds no examples that force {plural(mistakes, 'mistake')}",
    )
    yield from climb(goal, table, plan, [], 0)
