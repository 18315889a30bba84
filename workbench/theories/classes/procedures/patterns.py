"""Trees, ladders and shattered sets as one thing: points, and rows of labels that concepts must give them."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.checker.arithmetic.complex_numbers import has_nonreal_root
from workbench.checker.arithmetic.writing_out import written_out
from workbench.checker.definedness import truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import COMPLEX, App, Call, Declaration, Family, Term, Var, substitute, subterms

from .builders import resolved
from .families import Point, evaluable, family_of, points_of, realising, unknowns
from .periodicity import simplest, within_one_period

Shape = Literal["tree", "ladder", "set"]
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("tree", "shatters_tree", "ldim"), "tree"),
    **dict.fromkeys(("shatters", "vc"), "set"),
    "ladder": "ladder",
}
MAX_LEVELS = 16
MAX_RUNGS = 1 << MAX_LEVELS


@dataclass(frozen=True)
class Pattern:
    """`size` is a depth, a length or a number of points. A row is named by its labels."""

    subject: Term
    shape: Shape
    size: int
    given: Sequence[Point] | None = None

    @property
    def point_count(self) -> int:
        return (1 << self.size) - 1 if self.shape == "tree" else self.size

    def rows(self) -> Iterator[str]:
        if self.shape == "ladder":
            return ("1" * j + "0" * (self.size - j) for j in range(self.size))
        return map("".join, itertools.product("01", repeat=self.size))

    def positions(self, labels: str) -> Sequence[int]:
        """The points that a row, or the start of one, labels. Nodes are in level order, label 0 first."""
        require(len(labels) <= self.size and set(labels) <= {"0", "1"}, "these labels are no row")
        if self.shape == "ladder":
            require("01" not in labels and labels.count("1") < self.size, "these labels are no rung")
        if self.shape == "tree":
            return [int("1" + labels[:level], 2) - 1 for level in range(len(labels))]
        return range(len(labels))


def pattern_of(statement: Term) -> Pattern:
    """The pattern that exists exactly if the statement is true."""
    match statement:
        case Call("tree" | "ladder" as name, (subject, count), ()) | App(
            ">=", (Call("ldim" | "vc" as name, (subject,), ()), count)
        ):
            require((size := integer_of(count)) >= 0, "a size cannot be negative")
            return Pattern(subject, _SHAPES[name], size)
        case App("not", (App("<=", (Call("ldim" | "vc" as name, (subject,), ()), count)),)):
            require((size := integer_of(count) + 1) >= 0, "a size cannot be negative")
            return Pattern(subject, _SHAPES[name], size)
        case Call("shatters", (subject, listed), ()):
            return Pattern(subject, "set", len(points := points_of(listed)), points)
        case Call("shatters_tree", (subject, listed), ()):
            count_of_nodes = len(points := points_of(listed))
            require(count_of_nodes & (count_of_nodes + 1) == 0, "a tree has 2^d - 1 nodes")
            return Pattern(subject, "tree", count_of_nodes.bit_length(), points)
    raise Rejected("this rule is about a tree, a ladder or a shattered set")


def is_over_c(family: Family) -> bool:
    return COMPLEX in subterms(family) or has_nonreal_root(family)


@functools.lru_cache(maxsize=256)
def plain_family(subject: Term) -> Family:
    """The formula of a class, written out, and with no quantifier that can be eliminated."""
    family = family_of(subject)
    family = replace(family, body=written_out(family.body))
    return family if is_over_c(family) else evaluable(family)


def solvable(subject: Term) -> Family:
    """The class in the form in which its unknowns are put to a prover."""
    family = plain_family(subject)
    return family if is_over_c(family) else simplest(family)[0]


def never(declared: Sequence[Declaration], formulas: Sequence[Term]) -> Term:
    """That no values meet all the formulas, in which they are renamed v0, v1, ..."""
    names: dict[str, Term] = {name: Var(f"v{position}") for position, (name, _) in enumerate(declared)}
    variables = [(str(names[name]), substitute(domain, names)) for name, domain in declared]
    return forall(variables, (), negation(substitute(all_of(formulas), names)))


def excluded(pattern: Pattern, rows: Sequence[str]) -> tuple[Term, dict[int, Point]]:
    """That no points take all these rows; and the points that they label, in that statement's variables."""
    family, space = solvable(pattern.subject), truly(resolved(pattern.subject)[1])
    declared: list[Declaration] = []
    formulas: list[Term] = []
    points: dict[int, Point] = {}
    for position in sorted({position for labels in rows for position in pattern.positions(labels)}):
        variables, points[position] = unknowns(family.point, f"x{position}")
        declared += variables
        formulas.append(substitute(space, dict(zip(family.point_names, points[position], strict=True))))
    for index, labels in enumerate(rows):
        path = [points[position] for position in pattern.positions(labels)]
        variables, realised = realising(family, path, labels, f"p{index}")
        declared += variables
        formulas += realised
    statement = never(declared, [*formulas, *within_one_period(declared, formulas)])
    names = (Var(f"v{position}") for position in itertools.count())
    return statement, {position: tuple(itertools.islice(names, family.dimension)) for position in points}
