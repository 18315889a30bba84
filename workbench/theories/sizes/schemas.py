"""Lower bounds by witness schemas: points in terms of their index, and parameters in terms of the labels."""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import integer_of, literal, members
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import function

from .families import SINGLE, Bound, SizedClass, Stretch, listed_ends, total_length
from .templates import Sample, Unknowns, filled, grounded, is_member, label_at

_MOST_STRETCHES = 4
_MOST_SINGLES = 3
_MOST_LABELINGS = 16
_FAR = 9  # a size at which numbers that only happen to fit the first few do not
Terms = dict[str, Term]  # one for each variable of a point or a concept


def _stretches(sized: SizedClass, count: Term) -> list[Stretch]:
    """So many points, as some for each index and a few more."""
    first, last = main = sized.stretch
    for times in range(1, _MOST_STRETCHES + 1):
        rest = whole(cancelled(count - times * main.length))
        if rest is not None and -1 <= rest <= _MOST_SINGLES and main.length.free:
            return [*[main] * (times - 1), Stretch(first, cancelled(last + min(rest, 0))), *[SINGLE] * rest]
    raise Undecided(f"{count} points make no rows")


def _vectors(sized: SizedClass, stretches: Sequence[Stretch], j: Var) -> Iterator[list[Term]]:
    """Each stretch changes coordinate j of one background. A single point changes the first, or none."""
    base, i = sized.vectors[sized.point.names[0]].base, sized.index
    is_listed = is_op(base, "set", "range") and not base.free
    values = (
        list(itertools.islice(map(literal, members(base)), 3))
        if is_listed
        else list(map(term_of, (0, 1, -1, 2)))
    )
    count, (first, last) = sum(each != SINGLE for each in stretches), sized.stretch
    for background in values[:2]:
        others = [value for value in values if value != background]
        for peaks in itertools.combinations(others, count):
            rows = [app("if", app("==", i, j), peak, background) for peak in peaks]
            singles = [
                background,
                *(app("if", app("==", i, first), peak, background) for peak in others if peak not in peaks),
            ]
            for chosen in itertools.combinations(singles, len(stretches) - count):
                yield [*rows, *chosen]
    if count == 1 and not is_listed:  # for a class that ignores the sum of the coordinates
        yield [app("if", app("==", i, j), 1, app("if", app("==", i, last), -1, 0)), ZERO][: len(stretches)]


def _point_templates(
    sized: SizedClass, stretches: Sequence[Stretch], j: Var
) -> Iterator[tuple[list[Terms], Unknowns]]:
    name, *others = sized.point.names
    if name in sized.vectors:
        for terms in (terms for terms in _vectors(sized, stretches, j) if len(terms) == len(stretches)):
            unknowns = Unknowns()
            yield [{name: term} | {other: unknowns.new() for other in others} for term in terms], unknowns
        return
    count = sum(each != SINGLE for each in stretches)
    if not others and count == len(stretches):
        yield [{name: cancelled(count * j - (count - 1 - place))} for place in range(count)], Unknowns()
    unknowns = Unknowns()
    slopes = {each: unknowns.new(app("set", 0, 1, 2, 3, 4)) for each in sized.point.names}
    yield (
        [
            {
                each: unknowns.new() + (ZERO if stretch == SINGLE else slope * j)
                for each, slope in slopes.items()
            }
            for stretch in stretches
        ],
        unknowns,
    )


def _is_squared(term: Term, name: str) -> bool:
    return any(node == Var(name) ** 2 for node in subterms(term))


def _concept_template(
    sized: SizedClass, stretches: Sequence[Stretch], signs: Sequence[Var], unknowns: Unknowns, scale: Term
) -> Terms:
    """Every parameter reads the labels of the single points, and a sequence those at its index too."""
    i, length = sized.index, sized.stretch.length
    tests = [
        app(">", app("entry", sign, ONE if each == SINGLE else i), 0)
        for sign, each in zip(signs, stretches, strict=True)
    ]
    shared = [test for test, each in zip(tests, stretches, strict=True) if each == SINGLE]
    sums = [node for node in subterms(sized.body) if isinstance(node, Binder) and node.kind == "sum"]
    grows = any(
        is_op(node, "^") and node.free & {*sized.concept.names} for total in sums for node in subterms(total)
    )
    found = {}
    for name in sized.concept.names:
        if name in sized.vectors:
            term = unknowns.table(tests, is_unit=sized.point.names[0] in sized.vectors)
            for each in (each for each in stretches if each not in (SINGLE, sized.stretch)):
                term = app(
                    "if",
                    app("<=", i, each.last),
                    term,
                    unknowns.table(tests[: stretches.index(each)] + shared),
                )
            term = (
                term
                if sized.point.names[0] in sized.vectors
                else unknowns.new(app("set", 0, 1, 2, 3, 4, -1, -2)) * i + term
            )
        else:
            term = unknowns.new() * length + unknowns.table(shared) if grows else unknowns.table(shared)
            term = app("sqrt", term) if _is_squared(sized.body, name) else term
        found[name] = term if scale == ONE else term / scale
    return found


def _labelings(
    sized: SizedClass, stretches: Sequence[Stretch], signs: Sequence[Var], size: int
) -> Iterator[Sample]:
    sizes, chance = sized.at(size), random.Random(size)
    ends = [[integer_of(substitute(end, sizes)) for end in each] for each in stretches]
    names = [
        f"{sign}#{place}"
        for sign, (first, last) in zip(signs, ends, strict=True)
        for place in range(first, last + 1)
    ]
    everything = range(2 ** len(names))
    if size >= _FAR:  # in each stretch, all but the first label agree
        groups = dict.fromkeys(
            name if name.endswith(f"#{first}") else sign
            for sign, (first, _) in zip(signs, ends, strict=True)
            for name in names
            if name.startswith(f"{sign}#")
        )
        for row in itertools.product((ZERO, ONE), repeat=len(groups)):
            labels = dict(zip(map(str, groups), row, strict=True))
            yield sizes | {name: labels.get(name) or labels[name.partition("#")[0]] for name in names}
        return
    for bits in (
        everything
        if len(everything) <= _MOST_LABELINGS
        else (0, everything[-1], *chance.sample(everything, _MOST_LABELINGS // 2))
    ):
        yield sizes | {name: term_of(bits >> place & 1) for place, name in enumerate(names)}


def _explanation(
    sized: SizedClass,
    stretches: Sequence[Stretch],
    signs: Sequence[Var],
    points: Sequence[Terms],
    concept: Terms,
    j: Var,
) -> str:
    rows = (
        f"{sized.described(point)}"
        + (
            f" with the sign {sign}[1]"
            if each == SINGLE
            else f" for {j} in {each.domain}, with the signs {sign}[{j}]"
        )
        for each, sign, point in zip(stretches, signs, points, strict=True)
    )
    return (
        f"it shatters {total_length(stretches)} points: {'; '.join(rows)}. "
        f"The concept with {sized.described(concept)} holds just those whose sign is positive"
    )


def _shattering(
    query: Call,
    sized: SizedClass,
    stretches: Sequence[Stretch],
    signs: Sequence[Var],
    points: Sequence[Terms],
    concept: Terms,
    j: Var,
) -> Step:
    count = total_length(stretches)
    return sized.cited(
        query,
        ">=",
        count,
        "shattering_schema",
        H=sized.subject,
        ends=listed_ends(stretches),
        k=count,
        q=len(sized.point.names),
        x=function(j.name, [list(sized.member(sized.point, point)) for point in points]),
        w=function(map(str, signs), sized.member(sized.concept, concept)),
    ).explained(_explanation(sized, stretches, signs, points, concept, j))


def by_shattering_schema(query: Call, sized: SizedClass, count: Term) -> Iterator[Bound]:
    stretches, j = _stretches(sized, count), sized.variable("j")
    signs = [sized.variable(name) for name in "stuvpqz"[: len(stretches)]]
    has_norm = any(
        isinstance(node, Binder) and node.kind == "sum"
        for part in sized.concept.conditions
        for node in subterms(part)
    )
    length = sized.stretch.length
    scales = [(app("sqrt", length), (1, 4)), (length, (1, 2, _FAR))] * has_norm + [(ONE, (1, 2, _FAR))]
    for scale, sizes in scales:
        for points, unknowns in _point_templates(sized, stretches, j):
            concept = _concept_template(sized, stretches, signs, unknowns, scale)
            chosen, claims = sized.member(sized.concept, concept), []
            for stretch, sign, point in zip(
                stretches, signs, (sized.member(sized.point, each) for each in points), strict=True
            ):
                follows = app("iff", label_at(sized, chosen, point), app(">", app("entry", sign, j), 0))
                claims.append(
                    Binder(
                        "forall",
                        ((j.name, stretch.domain),),
                        (app("<=", j, stretch.first + 1),),
                        all_of([is_member(sized.point, point), follows]),
                    )
                )
            claim = all_of([is_member(sized.concept, chosen), *claims])
            samples = (sample for size in sizes for sample in _labelings(sized, stretches, signs, size))
            for model in unknowns.fits(grounded(claim, sample) for sample in samples):
                *places, parameters = (
                    {name: filled(term, model) for name, term in terms.items()}
                    for terms in (*points, concept)
                )
                yield Bound(
                    total_length(stretches),
                    functools.partial(_shattering, query, sized, stretches, signs, places, parameters, j),
                )
