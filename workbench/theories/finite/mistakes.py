"""The worst case of Consistent and Halving on a finite class."""

from workbench.checker.steps import Step
from workbench.checker.terms import OO, Term, Text, app, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import plural

from .climbing import Climb, climb, searched
from .counting import Counted, first_upper_bound
from .tabulation import count_in, tabulated

Examples = list[tuple[int, int]]


def worst_case(goal: Goal) -> Findings:
    if (horizon := goal.call.option("rounds") or OO) != OO:
        count_in(horizon, "the number of rounds")
    word = goal.call.args[1]
    if not isinstance(word, Text) or (learner := word.value) == "soa":
        return
    table = yield from tabulated(goal, goal.call.args[0])
    from .games import costly_examples
    from .procedures.searches import mistaken, rounds_of
    from .witnesses import most_even_split, point_terms

    system, rounds = table.system, rounds_of(goal.call)

    def spelled(examples: Examples) -> tuple[list[Term], list[int]]:
        return point_terms(system, (point for point, _ in examples)), [label for _, label in examples]

    def played(examples: Examples, count: int) -> Step:
        points, labels = spelled(examples)
        errors = list(mistaken(system, learner, points, labels))
        rows = [
            [turn, point, label ^ errs, label, "mistake" * errs]
            for turn, (point, (_, label), errs) in enumerate(zip(points, examples, errors, strict=True), 1)
        ]
        shown = {"columns": ["round", "point", "prediction", "label", ""], "rows": rows}
        why = f"the adversary, who settles free choices and ties, forces {plural(sum(errors), 'mistake')}"
        step = table.checked(app(">=", goal.term, count), points, [labels])
        return step.explained(why, **({"table": shown} if rows else {}))

    if learner == "halving":
        bound, split = max(0, len(system).bit_length() - 1), most_even_split(system)
        most, cost = split.bit_length(), f"halves the concepts, of which the first leaves at most {split:,}"
    else:
        bound = most = max(0, len(system) - 1)
        cost = f"rules out at least one of the {len(system):,} concepts"
    values = {"learner": word, "T": horizon, "m": term_of(bound)}
    sharp = int(min(most, len(system.points), rounds))
    why = f"each mistake takes a round and a new point, and {cost}"
    yield first_upper_bound(goal.call, table, Counted("counted_mistakes", values, bound, sharp, why))
    yield played([], 0)

    def search(mistakes: int) -> Examples | None:
        return costly_examples(system, learner, mistakes, rounds)

    def worth(examples: Examples, _: int) -> int:
        return sum(mistaken(system, learner, *spelled(examples)))

    refute = searched(goal, table, search, lambda count: f"examples that force {plural(count, 'mistake')}")
    yield from climb(goal, Climb(search, worth, played, refute))
