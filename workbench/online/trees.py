"""Mistake trees for formulas."""

from collections.abc import Sequence
from fractions import Fraction

from ..backends import smt
from ..checker.evaluate import integer_of
from ..checker.families import Point, family_of, point_term, tree_paths
from ..checker.rules.trees import unknown_tree
from ..checker.waves import unwound
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..definable.labelings import as_list, given_points, witness
from ..language.errors import InputError
from ..language.terms import ZERO, Call, Term, negation, substitute, term_of
from ..verify import derive

MAX_DEPTH = 16


def _tree_step(subject: Term, listed: Term) -> Step:
    family, query = family_of(subject), Call("shatters_tree", (subject, listed))
    nodes, leaves = given_points(family, listed), []
    if len(nodes) & (len(nodes) + 1):
        raise InputError(f"a tree has 1, 3, 7, 15, ... nodes, not {len(nodes)}", listed.place)
    for labels, path in tree_paths(len(nodes).bit_length()):
        if (parameters := witness(family, [nodes[i] for i in path], labels)) is None:
            step = derive("missing_path", negation(query), labels=labels)
            return step.explained(f"no concept gives {as_list([nodes[i] for i in path])} the labels {labels}")
        leaves.append(parameters)
    named = [dict(zip(family.parameter_names, leaf, strict=True)) for leaf in leaves]
    shown = {"nodes": [point_term(node) for node in nodes], "leaves": named}
    return derive("all_paths", query, leaves=leaves).explained(
        f"each of the {len(leaves)} paths has a concept", tree=shown
    )


def given_tree(goal: Goal) -> Findings:
    yield _tree_step(*goal.call.args)


def _depth(goal: Goal) -> int:
    depth = integer_of(goal.call.args[1])
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"the depth must lie in 0..{MAX_DEPTH}", goal.call.args[1].place)
    return depth


def _try(goal: Goal, nodes: Sequence[Point]) -> Step | None:
    step = _tree_step(goal.call.args[0], listed := as_list(nodes))
    return derive("shattered_tree", goal.term, step, nodes=listed) if step.rule == "all_paths" else None


def by_bisection(goal: Goal) -> Findings:
    """Binary search along the first axis, in either direction."""
    family, depth = family_of(goal.call.args[0]), _depth(goal)
    places = [Fraction((2 * i + 1) << depth - level - 1) for level in range(depth) for i in range(1 << level)]
    for direction in (-1, 1) if all(str(domain) in "RZ" for _, domain in family.point) else ():
        yield _try(goal, [(term_of(direction * place), *[ZERO] * (family.dimension - 1)) for place in places])


def by_shattered_set(goal: Goal) -> Findings:
    """The same point throughout each level."""
    family, depth = family_of(goal.call.args[0]), _depth(goal)
    if [str(domain) for _, domain in family.point] == ["R"]:
        yield _try(goal, [(term_of(4**level),) for level in range(depth) for _ in range(1 << level)])


def by_solver(goal: Goal) -> Findings:
    yield None
    declared, formulas, nodes = unknown_tree(unwound(family_of(goal.call.args[0]))[0], _depth(goal))
    if (found := smt.model(declared, formulas)) is None:
        yield derive("no_tree", negation(goal.term)).explained(
            "Z3 shows that no choice of points is shattered"
        )
    else:
        yield _try(goal, [tuple(substitute(part, found) for part in node) for node in nodes])
