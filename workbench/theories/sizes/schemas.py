"""Shattered sets as schemas: points in terms of their index, and parameters in terms of the labels."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import folded_app, integer_of
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.checker.unknowns import summed
from workbench.prover.citing import function

from .families import (
    SINGLE,
    Bound,
    SizedClass,
    Stretch,
    Terms,
    listed_ends,
    listed_members,
    sums_in,
    total_length,
)
from .templates import SLOPES, UNITS, Sample, Unknowns, filled, grounded, is_member, label_at

_MOST_STRETCHES = 4
_MOST_SINGLES = 3
_FAR = 9  # a size at which numbers that only happen to fit the first few do not


class Style(NamedTuple):
    """How the parameters shrink as the size grows, and the sizes at which that is tried."""

    scale: Term = ONE
    sizes: tuple[int, ...] = (1, 2, _FAR)
    is_local: bool = True  # whether a sequence reads only the signs at its own index
    is_fine: bool = False  # whether each term of a sequence has a correction that falls as 1/d


@dataclass(frozen=True)
class Layout:
    """Some points for each index, and a few single ones. Each stretch has a sequence of signs."""

    sized: SizedClass
    stretches: tuple[Stretch, ...]

    @classmethod
    def of(cls, sized: SizedClass, count: Term) -> "Layout":
        first, last = main = sized.stretch
        for times in range(1, _MOST_STRETCHES + 1):
            rest = whole(cancelled(count - times * main.length))
            if rest is not None and -1 <= rest <= _MOST_SINGLES and main.length.free:
                shortened = Stretch(first, cancelled(last + min(rest, 0)))
                return cls(sized, (*[main] * (times - 1), shortened, *[SINGLE] * rest))
        raise Undecided(f"{count} points make no rows")

    @property
    def signs(self) -> list[Var]:
        return [self.sized.variable(name) for name in "stuvpqz"[: len(self.stretches)]]

    @property
    def j(self) -> Var:
        return self.sized.variable("j")

    @property
    def rows(self) -> int:
        return sum(each != SINGLE for each in self.stretches)

    def _vectors(self) -> Iterator[list[Term]]:
        """Each row changes coordinate j of one background. A single point changes the first, or none."""
        sized = self.sized
        listed = listed_members(sized.vectors[sized.point.names[0]].base)
        values = listed[:3] or list(map(term_of, (0, 1, -1, 2)))
        for background in values[:2]:
            others = [value for value in values if value != background]
            for peaks in itertools.combinations(others, self.rows):
                rows, singles = (
                    [
                        app("if", app("==", sized.index, place), peak, background)
                        for peak in others
                        if (peak in peaks) == is_row
                    ]
                    for place, is_row in ((self.j, True), (sized.stretch.first, False))
                )
                chosen = itertools.combinations((background, *singles), len(self.stretches) - self.rows)
                yield from ([*rows, *more] for more in chosen)

    def point_templates(self, scale: Term) -> Iterator[tuple[list[Terms], Unknowns]]:
        (name, *others), rows = self.sized.point.names, self.rows
        if name in self.sized.vectors:
            for terms in self._vectors():
                unknowns = Unknowns()
                places = (term if scale == ONE or term == ZERO else term / scale for term in terms)
                yield (
                    [{name: place} | {other: unknowns.new() for other in others} for place in places],
                    unknowns,
                )
            return
        if not others and rows == len(self.stretches):
            yield [{name: cancelled(rows * self.j - back)} for back in reversed(range(rows))], Unknowns()
        unknowns = Unknowns()
        steps = {each: unknowns.new(SLOPES) * self.j for each in self.sized.point.names}
        yield (
            [
                {each: unknowns.new() + (ZERO if over == SINGLE else step) for each, step in steps.items()}
                for over in self.stretches
            ],
            unknowns,
        )

    def concept_template(self, unknowns: Unknowns, style: Style, has_background: bool) -> Terms:
        """Every parameter reads the signs of the single points, and a sequence those at its index too."""
        sized, found = self.sized, dict[str, Term]()
        i, length, on_vectors = sized.index, sized.stretch.length, sized.point.names[0] in sized.vectors
        places = (ONE if each == SINGLE else i for each in self.stretches)
        tests = [
            app(">", app("entry", sign, place), 0) for sign, place in zip(self.signs, places, strict=True)
        ]
        shared, last = tests[self.rows :], self.stretches[self.rows - 1]
        for name in (name for name in sized.concept.names if name in sized.vectors):
            own = tests[: self.rows] if style.is_local else tests
            term = (
                unknowns.table(own, UNITS) if on_vectors else unknowns.new(SLOPES) * i + unknowns.table(own)
            )
            term = term * (1 + unknowns.table(shared) / length) if style.is_fine else term
            if last != sized.stretch:
                term = app(
                    "if", app("<=", i, last.last), term, unknowns.table(tests[: self.rows - 1] + shared)
                )
            found[name] = term if style.scale == ONE else term / style.scale
        # A number may have to make up for the totals that every point meets alike.
        totals = [summed(i.name, *sized.stretch, term) for term in found.values()]
        extras = totals * has_background + [total / length for total in totals] * _is_centred(sized)
        extras += [length] * _has_squares(sized)
        for name in (name for name in sized.concept.names if name not in sized.vectors):
            term = app("+", *(unknowns.new() * extra for extra in extras), unknowns.table(shared))
            term = app("sqrt", term) if Var(name) ** 2 in subterms(sized.body) else term
            levels = (
                unknowns.new(UNITS) * each
                for each in _levels(sized.body)
                if style.scale != ONE or not isinstance(each, Num)
            )
            found[name] = app("+", term if style.scale == ONE else term / style.scale, *levels)
        return found

    def claim(self, points: Sequence[Terms], concept: Terms) -> Term:
        """That the first two points of each stretch follow their signs."""
        sized, j = self.sized, self.j
        chosen, claims = sized.member(sized.concept, concept), []
        for stretch, sign, terms in zip(self.stretches, self.signs, points, strict=True):
            point = sized.member(sized.point, terms)
            follows = app("iff", label_at(sized, chosen, point), app(">", app("entry", sign, j), 0))
            body = all_of([is_member(sized.point, point), follows])
            claims.append(
                Binder("forall", ((j.name, stretch.domain),), (app("<=", j, stretch.first + 1),), body)
            )
        return all_of([is_member(sized.concept, chosen), *claims])

    def samples(self, size: int) -> Iterator[Sample]:
        """In each stretch, all the signs after the first agree."""
        sizes, groups = self.sized.at(size), dict[str, tuple[Var, bool]]()
        for sign, stretch in zip(self.signs, self.stretches, strict=True):
            first, last = (integer_of(substitute(end, sizes)) for end in stretch)
            groups |= {f"{sign}#{place}": (sign, place == first) for place in range(first, last + 1)}
        kinds = list(dict.fromkeys(groups.values()))
        for labels in itertools.product((ZERO, ONE), repeat=len(kinds)):
            yield sizes | {name: labels[kinds.index(kind)] for name, kind in groups.items()}

    def _in_words(self, point: Terms) -> str:
        match list(point.values()):
            case [Num(0)] if point.keys() <= self.sized.vectors.keys():
                return "the origin"
            case [App("if", (App("==", (_, place)), Num(1 | -1) as peak, Num(0)))]:
                return f"the unit vector `{'-' * (peak != ONE)}e_{place}`"
        return self.sized.described(point)

    def bound(self, query: Call, points: Sequence[Terms], concept: Terms) -> Bound:
        sized, j, count = self.sized, self.j, total_length(self.stretches)
        rows = (
            f"{self._in_words(point)}{f' for `{j} in {each.domain}`' * (each != SINGLE)}, "
            f"with the sign {sign}[{1 if each == SINGLE else j}]"
            for each, sign, point in zip(self.stretches, self.signs, points, strict=True)
        )
        why = (
            f"it shatters {count} points: {'; '.join(rows)}. "
            f"The concept with {sized.described(concept)} holds just those whose sign is positive"
        )
        return sized.bound(
            query,
            ">=",
            count,
            why,
            "shattering_schema",
            H=sized.subject,
            ends=listed_ends(self.stretches),
            k=count,
            q=len(sized.point.names),
            x=function(j.name, [list(sized.member(sized.point, point)) for point in points]),
            w=function(map(str, self.signs), sized.member(sized.concept, concept)),
        )


def _has_squares(sized: SizedClass) -> bool:
    powers = (node for total in sums_in(sized.body) for node in subterms(total) if is_op(node, "^"))
    return any(power.free & {*sized.concept.names} for power in powers)


def _is_centred(sized: SizedClass) -> bool:
    return any(sums_in(total.body) for total in sums_in(sized.body))


def _levels(formula: Term) -> list[Term]:
    """The constants that the formula compares with."""
    sides = (side for node in subterms(formula) if is_op(node, *COMPARISONS) for side in node.children)
    terms = (term for side in sides for term in (side.children if is_op(side, "+") else [side]))
    return [term for term in dict.fromkeys(terms) if not term.free and term != ZERO]


def by_shattering_schema(query: Call, sized: SizedClass, count: Term) -> Iterator[Bound]:
    layout, length = Layout.of(sized, count), sized.stretch.length
    root, styles = app("sqrt", length), [Style(), *[Style(is_local=False)] * (SINGLE in layout.stretches)]
    if any(map(sums_in, sized.concept.conditions)):
        bounded = next(part for part in sized.concept.conditions if sums_in(part))
        radius = next(iter(_levels(bounded)), ONE)
        radius = (
            radius if any(is_op(side, "sqrt") for side in bounded.children) else folded_app("sqrt", radius)
        )
        styles = [Style(folded_app("/", root, radius), (1, 4)), Style(length), Style()]
    elif (
        _has_squares(sized)
        and {*sized.concept.names} <= sized.vectors.keys()
        and layout.stretches[-1] == SINGLE
    ):
        styles = [Style(root, (1, 4, _FAR), is_fine=True) if _levels(sized.body) else Style(is_fine=True)]
    for style in styles:
        templates = layout.point_templates(style.scale if style.is_fine else ONE)
        for points, unknowns in itertools.islice(
            templates, 1 if style.is_local and not styles[-1].is_local else None
        ):
            place = points[0][sized.point.names[0]]
            has_background = bool(sums_in(sized.body)) and is_op(place, "if") and place.children[2] != ZERO
            concept = layout.concept_template(unknowns, style, has_background)
            claim = layout.claim(points, concept)
            samples = itertools.chain(*map(layout.samples, style.sizes))
            for model in unknowns.fits(grounded(claim, sample) for sample in samples):
                *places, parameters = (
                    {name: filled(term, model) for name, term in terms.items()}
                    for terms in (*points, concept)
                )
                yield layout.bound(query, places, parameters)
