"""Intersections and unions with a part for each index: bounds from what one part can do."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.backends import smt
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Undecided, require
from workbench.checker.rules.logic import replaced_in
from workbench.checker.statements import all_of, conjuncts, denied, implication, negation
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.citing import Given, function
from workbench.prover.wording import plural
from workbench.reading.coordinate_names import coordinate

from .families import SINGLE, Bound, SizedClass, Stretch, chosen, listed_members, loop_of
from .spans import separated

_TRIAL_SIZE = 10
_MOST_PER_PART = 4
_MOST_LETTERS = 4


@dataclass(frozen=True)
class Meet:
    """The points with this label are those that meet the formula `part` at each index of the stretch."""

    sized: SizedClass
    label: bool
    stretch: Stretch
    part: Term

    @property
    def values(self) -> dict[str, Given]:
        part = self.sized.of_both(self.part, self.sized.index)
        return {"H": self.sized.subject, "label": self.label, **self.stretch._asdict(), "P": part}

    @property
    def words(self) -> str:
        part = self.part if self.label else denied(self.part)
        if self.stretch == SINGLE:
            return f"a concept has the one part `{part}`"
        whole, indices = (
            "intersection" if self.label else "union",
            f"{self.sized.index} in {self.stretch.domain}",
        )
        return f"each concept is the {whole} of the parts `{part}` for `{indices}`"

    @property
    def verbs(self) -> tuple[str, str]:
        """What a part does to the points that it settles."""
        return ("leaves out", "left out") if self.label else ("holds", "held")

    @functools.cached_property
    def small(self) -> Family:
        """The first part at one size, which is tried before anything is proved."""
        sizes = self.sized.at(_TRIAL_SIZE)
        return self.sized.written_out(
            sizes, substitute(self.part, {self.sized.index.name: self.stretch.first})
        )

    def can_label(self, rows: Sequence[Sequence[bool]], is_ordered: bool = False) -> bool:
        """Whether some parts give some points these rows of labels."""
        small = self.small
        used = {*small.body.free, *all_of(small.conditions).free}
        points = [{name: Var(f"{name}#{k}") for name in small.point_names} for k in range(len(rows[0]))]
        concepts = [{name: Var(f"{name}#{k}") for name in small.parameter_names} for k in range(len(rows))]
        variables = [
            (str(copy[name]), over)
            for copy in (*points, *concepts)
            for name, over in small.variables
            if name in copy and name in used | {small.names[0]}
        ]
        formulas = [substitute(all_of(small.conditions), concept) for concept in concepts]
        for row, concept in zip(rows, concepts, strict=True):
            formulas += (
                substitute(small.body if label else negation(small.body), concept | point)
                for label, point in zip(row, points, strict=True)
            )
        formulas += (
            app("<", one[small.names[0]], other[small.names[0]])
            for one, other in itertools.pairwise(points * is_ordered)
        )
        return smt.model(variables, formulas) is not None


def _conjuncts(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        inward = denied(part.children[0]) if is_op(part, "not") else part
        yield from _conjuncts(inward) if inward != part else [part]


@functools.lru_cache(maxsize=64)
def meets_of(sized: SizedClass) -> list[Meet]:
    found = []
    for label in (True, False):
        stretches, parts = set(), []
        for part in _conjuncts(sized.body if label else negation(sized.body)):
            if isinstance(part, Binder) and part.kind == "forall" and (loop := loop_of(part)):
                stretches.add(loop[1])
                part = substitute(implication(all_of(part.conditions), part.body), {loop[0]: sized.index})
            parts.append(part)
        if len(stretches) <= 1 and not any(
            isinstance(node, Binder) for part in parts for node in subterms(part)
        ):
            found.append(Meet(sized, label, next(iter(stretches), SINGLE), all_of(parts)))
    return found


def _bound(query: Call, meet: Meet, end: Term, why: str, name: str, /, **values: Given) -> Bound:
    return meet.sized.bound(query, "<=", end, f"{meet.words}. {why}", name, **meet.values, **values)


def by_points_cut_off(query: Call, sized: SizedClass) -> Iterator[Bound]:
    for meet in meets_of(sized):
        for most, more in ((1, 0), (1, 1), *((most, 0) for most in range(2, _MOST_PER_PART + 1))):
            if not meet.can_label([[a != b for b in range(most + 1 + more)] for a in range(most + 1)]):
                total = cancelled(most * meet.stretch.length)
                why = (
                    f"Each point of a shattered set is {meet.verbs[1]} alone by some part, and each "
                    f"{sized.index} serves at most {plural(most, 'point')}{f' of {most + 2} or more' * more}"
                )
                yield _bound(
                    query,
                    meet,
                    app("max", total, most + more) if more else total,
                    why,
                    "points_cut_off",
                    m=most,
                    r=more,
                )
                break


def by_runs(query: Call, sized: SizedClass) -> Iterator[Bound]:
    require(
        len(sized.point.names) == 1 and sized.point.names[0] not in sized.vectors, "the points are no numbers"
    )
    for meet in meets_of(sized):
        for gap, most in sorted(
            itertools.product((0, 1) if query.name == "vc" else (0,), range(1, _MOST_PER_PART + 1)),
            key=lambda pair: (pair[0] + 1) * pair[1],
        ):
            if not meet.can_label(
                [[a % (gap + 1) != 0 for a in range((gap + 1) * most + 1)]], is_ordered=True
            ):
                end, count = (
                    cancelled((gap + 1) * most * meet.stretch.length),
                    cancelled(most * meet.stretch.length + 1),
                )
                what = f"the {count} in odd places cannot" if gap else "they cannot all"
                why = (
                    f"A part {meet.verbs[0]} at most {plural(most, 'run' if gap else 'point')}, "
                    f"so of {cancelled(end + 1)} points, {what} be {meet.verbs[1]}{' alone' * gap}"
                )
                yield _bound(
                    query,
                    meet,
                    end,
                    why,
                    "runs_left_out",
                    m=most,
                    gap=gap,
                    key=sized.of_point(sized.point.value),
                )
                break


def by_polygons(query: Call, sized: SizedClass) -> Iterator[Bound]:
    for meet in meets_of(sized):
        if not (isinstance(side := meet.part, App) and side.op in ("<", "<=", ">=", ">")):
            continue
        weights = {ONE: ZERO}
        for product in separated(
            app("+", side.args[0], -side.args[1]) * (1 if ">" in side.op else -1), sized
        ):
            weights[product.feature] = cancelled(weights.get(product.feature, ZERO) + product.coefficient)
        constant, features = weights.pop(ONE), list(weights)
        if len(features) != 2 or sized.index.name in app("list", *features).free:
            continue
        normal = list(weights.values())
        direction = next(
            ([ZERO, normal[1]] if place else [normal[0], ZERO] for place in (1, 0) if not normal[place].free),
            [ZERO, ZERO],
        )
        end = cancelled(2 * meet.stretch.length + int(direction == [ZERO, ZERO]))
        why = "Shattered points are in convex position, where leaving out every other one takes a side each"
        yield _bound(
            query,
            meet,
            end,
            why,
            "sides_of_polygon",
            strict="=" not in side.op,
            v=direction,
            f=sized.of_point(features),
            w=sized.of_concept([*normal, constant], sized.index),
        )


def by_product_sets(query: Call, sized: SizedClass) -> Iterator[Bound]:
    """The exact size, where part i looks only at coordinate i, and has parameters of its own."""
    space, i = sized.vectors.get(name := sized.point.names[0]), sized.index
    letters, letter = listed_members(space.base) if space else [], app("entry", Var(name), i)
    if not (space and letters):
        raise Undecided("the points are not words in a few letters")
    require(
        len(letters) <= _MOST_LETTERS and {*sized.concept.names} <= sized.vectors.keys(),
        "the parts share parameters",
    )
    for meet in (meet for meet in meets_of(sized) if meet.stretch == space.stretch):
        small, rows = meet.small, {}
        allows = [substitute(small.body, {coordinate(name, 1): each}) for each in letters]
        for row in itertools.product((0, 1), repeat=len(letters)):
            labels = (each if bit else negation(each) for bit, each in zip(row, allows, strict=True))
            if (model := smt.model(small.parameters, [*small.conditions, *labels])) is not None:
                rows[row] = {own: model.get(coordinate(own, 1), ZERO) for own in sized.concept.names}
        empty = rows.pop((0,) * len(letters), None)
        t, value = sized.variable("t"), sized.variable("y")

        def picked(options: Sequence[Term], t: Var = t) -> Term:
            return chosen(app("entry", t, i), dict(enumerate(options[:-1])), options[-1])

        values: dict[str, Given] = dict(
            H=sized.subject,
            label=meet.label,
            **meet.stretch._asdict(),
            values=letters,
            rows=list(map(list, rows)),
            letter=sized.of_point(letter, i),
            Q=sized.of_concept(replaced_in(meet.part, letter, value), i, value),
            x=function(t.name, sized.member(sized.point, {name: picked(letters)})),
            w=function(
                t.name,
                sized.member(
                    sized.concept,
                    {own: picked([each[own] for each in rows.values()]) for own in sized.concept.names},
                ),
            ),
            empty=[] if empty is None else [sized.member(sized.concept, empty)],
        )
        power = app("^", len(rows), meet.stretch.length)
        end = power if empty is None else power + 1
        sets = ", ".join(str(app("set", *itertools.compress(letters, row))) for row in rows)
        why = (
            f"{meet.words}. A part {'allows' if meet.label else 'leaves out'} one of the sets {sets}, "
            f"and different choices give different concepts{', as does the empty set' * (empty is not None)}"
        )
        yield sized.bound(query, "==", end, why, "product_sets", **values)
