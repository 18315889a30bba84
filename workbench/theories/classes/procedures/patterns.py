"""Shattered sets, trees and ladders as one pattern: points, rows of labels, and a concept for each row.

The procedures read the definitions in theory.md at sizes that could not be written out. Each may be given a
`form`, another constraint and formula for the class, and then needs to be shown that they say the same.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.signs import is_complex
from workbench.checker.definedness import classes_defined, defined, truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, belongs, flattened, holds, integer_of, listed, literal, value
from workbench.checker.expansion import Expansion
from workbench.checker.registry import Need, procedure, tolerating
from workbench.checker.sequents import Block, Indexed, is_finite, renamed, sides, universal
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import TRUE, App, Binder, Call, Term, Var, app, is_op, substitute, subterms

from .signs import labeler

Point = tuple[Term, ...]
Form = tuple[Term, Term]
Shape = Literal["tree", "ladder", "set"]
_SHAPES: dict[str, Shape] = {"tree": "tree", "ldim": "tree", "vc": "set", "ladder": "ladder"}
EITHER = "*"  # in a row, where any label will do


@dataclass(frozen=True)
class Pattern:
    """`size` is a depth, a length or a number of points. A row is a word of 0s and 1s."""

    subject: Term
    shape: Shape
    size: int
    given: Sequence[Point] | None = None

    @property
    def point_count(self) -> int:
        return 2**self.size - 1 if self.shape == "tree" else self.size

    def rows(self) -> Iterator[str]:
        if self.shape == "ladder":
            return ("1" * j + "0" * (self.size - j) for j in range(self.size))
        return map("".join, itertools.product("01", repeat=self.size))

    def positions(self, row: str) -> Sequence[int]:
        """The points that a row, or the start of one, labels. Nodes are in level order."""
        letters = "01" + EITHER * (self.shape == "set")
        require(len(row) <= self.size and set(row) <= set(letters), "these labels are no row")
        require(self.shape != "ladder" or ("01" not in row and row.count("1") < self.size), "it is no rung")
        if self.shape != "tree":
            return range(len(row))
        nodes = itertools.accumulate(row, lambda at, label: 2 * at + 1 + int(label), initial=0)
        return list(nodes)[:-1]


def at_listed(query: Term) -> Pattern:
    """The labelings of the points that a query lists."""
    points = [in_radicals(flattened([point])) for point in listed(query.children[1])]
    return Pattern(query.children[0], "set", len(points), points)


def in_radicals(point: Sequence[Term]) -> Point:
    """The same point, with such coordinates as cos(pi/6) in a form that a solver reads."""
    waves = (any(is_op(node, "sin", "cos", "tan") for node in subterms(part)) for part in point)
    return tuple(normal(literal(value(p))) if wavy else p for p, wavy in zip(point, waves, strict=True))


def pattern_of(statement: Term) -> Pattern:
    """The pattern that exists exactly if a statement is true."""
    match statement:
        case Call("tree" | "ladder" as name, (subject, count), ()) | App(
            ">=", (Call("ldim" | "vc" as name, (subject,), ()), count)
        ):
            require((size := integer_of(count)) >= 0, "a size cannot be negative")
            return Pattern(subject, _SHAPES[name], size)
        case App("not", (App("<=", (Call("ldim" | "vc") as dimension, count)),)):
            return pattern_of(app(">=", dimension, count + 1))
        case Call("shatters", (_, _), ()):
            return at_listed(statement)
        case Call("shatters_tree", (_, _), ()):
            nodes = at_listed(statement)
            require(nodes.size & (nodes.size + 1) == 0, "a tree has 2^d - 1 nodes")
            return replace(nodes, shape="tree", size=nodes.size.bit_length())
    raise Rejected("this is not about a tree, a ladder or a shattered set")


@functools.lru_cache(maxsize=256)
def formula(subject: Term, form: Form | None = None) -> Indexed:
    """The points, the concepts and the formula of a class, by its definition or in the given form."""
    point, concept, body = Expansion({}).indexed(subject)
    if form is None:
        return Indexed(point, concept, body)
    require(form[0].free <= set(concept.names), "a constraint is about the parameters")
    return Indexed(point, Block(concept.variables, form[:1]), form[1])


def _throughout(subject: Term, condition: Term, statement: Term) -> Term:
    point, concept, body = formula(subject)
    return forall(*(point + concept + Block((), (condition, defined(body)))), statement)


def is_formula(subject: Term, condition: Term, other: Term) -> Term:
    """That another formula agrees with that of the class where this has a value, under the condition."""
    body = formula(subject).body
    return _throughout(subject, condition, TRUE if other == body else app("iff", body, other))


def over_reals(subject: Term) -> Indexed:
    """The formula of a class, which must be over the real numbers."""
    point, concept, body = formula(subject)
    whole = universal(Binder("forall", *(point + concept), body))
    require(not is_complex(whole) and all(is_finite(over) for _, over in whole.variables), "it is not real")
    return formula(subject)


def growth_bound(claim: Term) -> tuple[Term, int, int]:
    """H, n and c, of the claim `growth(H, n) <= c`."""
    match sides(claim, "<="):
        case Call("growth", (subject, size), ()), bound if integer_of(size) >= 0:
            return subject, integer_of(size), integer_of(bound)
    raise Rejected("this is about a bound on a growth function")


def values_in(block: Block, member: Sequence[Term]) -> Values:
    """A point or a concept by the names of its coordinates, once it is seen to be one."""
    require(len(block.variables) == len(member), "the number of coordinates is wrong")
    values: dict[str, object] = {}
    for (name, domain), term in zip(block.variables, member, strict=True):
        if not belongs(number := value(term), domain, values):
            raise Rejected(f"{name} = {term} is not in {domain}")
        values[name] = number
    require(all(holds(condition, values) for condition in block.conditions), "a constraint fails")
    return values


def labelled(family: Indexed, concept: Sequence[Term], point: Sequence[Term], label: str) -> Term:
    """The statement that the concept gives the point this label."""
    names = (*family.point.names, *family.concept.names)
    inside = substitute(truly(family.body), dict(zip(names, (*point, *concept), strict=True)))
    return inside if label == "1" else negation(inside)


def witnessed(
    pattern: Pattern, family: Indexed, points: Sequence[Sequence[Term]], concepts: dict[str, list[Term]]
) -> Iterator[Term]:
    """Check that each concept gives its row. What stands under a quantifier is left to be proved."""
    require(len(points) == pattern.point_count, "a point is missing")
    places = [values_in(family.point, point) for point in points]
    is_plain = not has_quantifier(all_of([*family.concept.conditions, family.body]))
    in_bulk = labeler(family.body, places) if is_plain and pattern.shape == "set" else None
    for row, concept in concepts.items():
        positions = pattern.positions(row)
        require(len(row) == pattern.size and EITHER not in row, "a row must have all its labels")
        values = values_in(family.concept if is_plain else Block(family.concept.variables), concept)
        if not is_plain:
            yield all_of(family.concept.at(app("list", *concept))[1])
            yield from (
                labelled(family, concept, points[at], b) for at, b in zip(positions, row, strict=True)
            )
            continue
        labels = ("01"[holds(family.body, {**values, **places[at]})] for at in positions)
        if (in_bulk(values) if in_bulk else "".join(labels)) != row:
            raise Rejected(f"the concept for {row[:100]} gives other labels")


@procedure
@tolerating(nonreal=True)
def realised_rows(
    claim: Term,
    concepts: dict[str, list[Term]],
    points: list[list[Term]] | None = None,
    form: Form | None = None,
) -> Iterator[Need]:
    """A pattern exists, or `labelings >= n`: by a concept for each row, and points unless they are listed."""
    match claim:
        case App(">=", (Call("labelings") as query, count)):
            pattern, enough = at_listed(query), len(concepts) >= integer_of(count)
        case _:
            pattern = pattern_of(claim)
            require(pattern.size <= len(concepts), "a row is missing")
            enough = all(row in concepts for row in pattern.rows())
    require(enough, "a row is missing")
    chosen = points or [] if pattern.given is None else pattern.given
    yield from witnessed(pattern, formula(pattern.subject, form), chosen, concepts)
    yield from well_posed(claim, pattern, form)


def never(block: Block, *more: Term) -> Term:
    return forall(block.variables, (), negation(all_of([*map(truly, block.conditions), *more])))


def impossible(pattern: Pattern, family: Indexed, rows: Sequence[str]) -> tuple[Term, dict[int, Point]]:
    """That no concepts give all these rows; and the points that they label, in the statement's variables."""
    block, points, labels = Block(), dict(enumerate(pattern.given or ())), list[Term]()
    for position in sorted({at for row in rows for at in pattern.positions(row)}.difference(points)):
        block += (point := renamed(family.point, block.names))
        points[position] = tuple(map(Var, point.names))
    for row in rows:
        block += (concept := renamed(family.concept, block.names))
        pairs = zip(pattern.positions(row), row, strict=True)
        labels += [
            labelled(family, [*map(Var, concept.names)], points[at], b) for at, b in pairs if b != EITHER
        ]
    return never(block, *labels), points


def well_posed(claim: Term, pattern: Pattern, form: Form | None) -> Iterator[Term]:
    """The form must have a value too: `1/0 > 0 or true` is equivalent to `true`, and never `truly` holds."""
    point, concept, body = formula(subject := pattern.subject)
    for given in pattern.given or ():
        values_in(point, given)
    yield classes_defined(claim)
    if form and form[0] != (constraint := all_of(concept.conditions)):
        needed = app("iff", constraint, form[0]), defined(form[0])
        yield from (forall(concept.variables, (), statement) for statement in needed)
    if form and form[1] != body:
        yield from (is_formula(subject, TRUE, form[1]), _throughout(subject, TRUE, defined(form[1])))


@procedure
@tolerating(nonreal=True)
def impossible_rows(claim: Term, rows: list[str], form: Form | None = None) -> Iterator[Need]:
    """A pattern does not exist, since some of its rows already cannot."""
    pattern = pattern_of(negation(claim))
    yield impossible(pattern, formula(pattern.subject, form), rows)[0]
    yield from well_posed(claim, pattern, form)
