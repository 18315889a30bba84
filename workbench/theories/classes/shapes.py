"""Cite the theorem that bounds the dimension of a formula of some shape, at the form found for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple, cast

from flint import fmpq

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.operators import HOLDS_AT
from workbench.checker.statements import all_of, any_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, App, Family, Num, Term, Var, app, fresh, substitute
from workbench.prover.citing import Citation, Given, as_term, function

from .equivalences import confirming, total
from .families import family_of
from .lifting import Lift, coefficients, combination, echelon, lift_of, pivot
from .procedures.conditions import given_signs, junction, opposite, sides_read
from .spans import FREE_CONSTANT, Span
from .thresholds import axis_of, axis_term, direction, far_direction, guard_cases, most_runs

Side = tuple[Term, int]  # that a term is positive (1), or negative (-1)


def of_point(family: Family, value: Given) -> Term:
    return function(family.point_names, total(family, as_term(value)))


def of_concept(family: Family, value: Given) -> Term:
    return function(family.parameter_names, total(family, as_term(value)))


def has_side(term: Term, side: int) -> Term:
    return app(">" if side > 0 else "<", term, 0)


def bit_names(family: Family, sides: Sequence[Side]) -> dict[Side, str]:
    return {side: fresh(f"bit{position}", family.names) for position, side in enumerate(sides)}


def in_bits(formula: Term, bits: Mapping[Side, str]) -> Term:
    """A flat formula, in variables that are 1 where a term has a side and 0 where it has not."""
    match formula:
        case App("and" | "or" as op, parts):
            return junction(op, (in_bits(part, bits) for part in parts))
        case App(op, (term, _)) if (term, 1) in bits or (term, -1) in bits:
            at_zero = 0 in HOLDS_AT[op]
            asked = (Var(bits[term, side]) for side in (1, -1) if (side in HOLDS_AT[op]) != at_zero)
            return junction("and" if at_zero else "or", (app("==", bit, int(not at_zero)) for bit in asked))
    return formula


def in_basis(
    span: Span, fixed: Sequence[Term], sign: int
) -> tuple[list[Term], list[tuple[Term, Term]], Term]:
    """The function that each fixed coefficient multiplies; the other coefficients, each with its function;
    and the constant term, if that is free."""
    columns = dict(zip(span.features, zip(*span.table, strict=True), strict=True))
    columns = {feature: tuple(sign * entry for entry in column) for feature, column in columns.items()}
    constant = columns.pop(ONE) if span.guards else [fmpq(0)] * len(span.monomials)
    constant = [entry * (m != FREE_CONSTANT) for entry, m in zip(constant, span.monomials, strict=True)]
    tables = (coefficients(term, frozenset()) for term in fixed)
    vectors = [[table.get((m, ONE), fmpq(0)) for m in span.monomials] for table in tables]
    vectors += echelon(list(columns.values()), len(span.monomials))
    rows = echelon(list(zip(*vectors, *columns.values(), strict=True)), len(vectors) + len(columns))
    functions = {pivot(row): combination(row[len(vectors) :], list(columns)) for row in rows}
    return (
        [functions.pop(position, ZERO) for position in range(len(fixed))],
        [(combination(vectors[position], span.monomials), found) for position, found in functions.items()],
        combination(constant, span.monomials),
    )


def by_span(name: str, subject: Term, span: Span, *fixed: Term, **more: Given) -> Step:
    """Cite a theorem about combinations of functions, or its variant with a constant if the span has one.

    The coefficients in `fixed` get no function of their own.
    """
    family, sign = family_of(subject), span.sign
    _, products, constant = in_basis(span, fixed, sign)
    values: dict[str, Given] = {
        "k": len(products),
        "f": of_point(family, [feature for _, feature in products]),
        "w": of_concept(family, [weight for weight, _ in products]),
    }
    if span.guards:
        named = zip(("full", "allowed", "strict", "b"), (*span.guards, constant), strict=True)
        name, values = f"{name}_with_constant", values | {key: of_concept(family, v) for key, v in named}
    else:
        values["relation"] = span.relation
    return Citation(name, H=subject, **values, **more).step(prover=confirming(family, span.laws))


def by_dudley(subject: Term, span: Span, zero: Sequence[Term] = (), positive: Term | None = None) -> Step:
    """The coefficients in `zero` always vanish, and `positive` can be divided by."""
    if positive is None and not zero and len(span.functions()) > len(span.basis):
        positive = ONE
    family, fixed = family_of(subject), [*zero, *filter(None, [positive])]
    offset = in_basis(span, fixed, span.sign)[0][-1] if positive else ZERO
    scale = of_concept(family, positive or 1)
    return by_span("dudley", subject, span, *fixed, f0=of_point(family, offset), s=scale)


def by_radon(subject: Term, span: Span) -> Step:
    """The functions of the span are the coordinates and 1."""
    family = family_of(subject)
    columns = dict(zip(span.features, zip(*span.table, strict=True), strict=True))
    weights = {
        f: combination([span.sign * c for c in column], span.monomials) for f, column in columns.items()
    }
    axes = [*map(Var, family.point_names)]

    def indexed(names: Sequence[str], entries: Sequence[Term]) -> Term:
        """A function that reads its argument as a vector is worked out where it is applied."""
        own = {name: app("index", Var("v"), place) for place, name in enumerate(names)}
        return function(("v", "i"), app("index", substitute(app("list", *entries), own), Var("i") - 1))

    citation = Citation(
        "radon",
        H=subject,
        relation=span.relation,
        d=len(axes),
        f=indexed(family.point_names, axes),
        w=indexed(family.parameter_names, [total(family, weights[axis]) for axis in axes]),
        b=of_concept(family, weights[ONE]),
    )
    return citation.step(prover=confirming(family, span.laws))


def by_constancy(subject: Term, label: bool) -> Step:
    """Every concept gives every point this label."""
    values: dict[str, Given] = {"n": 1, "rows": [[int(not label)]], "spare": 0, "key": 0, "region": True}
    citation = Citation("forbidden_labelings", H=subject, **values)
    return citation.step(claim=citation.instance.parts[0])


def coefficient(lift: Lift, side: Side, column: int | None) -> Term:
    """What multiplies a feature in a term, or in its negative."""
    term, sign = side
    factors = [fmpq(0) if column is None else sign * row[column] for row in lift.matrices[term]]
    return combination(factors, lift.weights)


def runs_citation(subject: Term) -> Citation:
    """`few_runs`, which bounds both the dimension and the growth."""
    lift = lift_of(family := family_of(subject))
    (axis, degrees), read = axis_of(lift), sides_read(lift.body)
    sides = [(term, side) for term in filter(lift.varies, read) for side in sorted(read[term])]
    columns = {0: -1} | {degree: column for column, degree in degrees.items()}
    polynomials = [
        [coefficient(lift, side, columns.get(n)) for n in range(max(columns) + 1)] for side in sides
    ]
    for polynomial in polynomials:
        while polynomial[-1] == ZERO:
            polynomial.pop()
    cases = {
        all_of(_guard(term, sign, read[term]) for term, sign in signs.items()): sides_read(
            given_signs(lift.body, signs)
        )
        for signs in guard_cases(lift)
    }
    uses = ([case for case, left in cases.items() if side in left.get(term, ())] for term, side in sides)
    bits = bit_names(family, sides)
    return Citation(
        "few_runs",
        H=subject,
        m=len(sides),
        runs=list(most_runs(family)[1]),
        t=of_point(family, axis),
        c=of_concept(family, polynomials),
        used=of_concept(family, [TRUE if len(some) == len(cases) else any_of(some) for some in uses]),
        B=function([*family.parameter_names, *bits.values()], total(family, in_bits(lift.body, bits))),
    )


def _guard(term: Term, sign: int, read: set[int]) -> Term:
    """That a term has this sign, as far as the formula can tell."""
    return all_of(has_side(term, s) if s == sign else opposite(has_side(term, s)) for s in sorted(read))


def by_runs(subject: Term) -> Step:
    citation = runs_citation(subject)
    return citation.step(claim=citation.instance.parts[0], prover=confirming(family_of(subject)))


def _intersection(family: Family, complemented: bool) -> tuple[list[Side], dict[str, Given]]:
    """The side on which each inequality keeps its term, and the values that both theorems take."""
    lift, point = lift_of(family), set(family.point_names)
    fixed, allowed, sides, strict = [], [], list[Side](), list[bool]()
    for part in conjuncts(opposite(lift.body) if complemented else lift.body):
        if part.free.isdisjoint(point):
            allowed.append(part)
        elif part.free <= point:
            fixed.append(part)
        elif isinstance(part, App):
            kept = [(part.args[0], -side) for side in (1, -1) if side not in HOLDS_AT[part.op]]
            sides, strict = [*sides, *kept], [*strict, *[0 not in HOLDS_AT[part.op]] * len(kept)]
    guards = {"fixed": of_point(family, all_of(fixed)), "allowed": of_concept(family, all_of(allowed))}
    return sides, {"label": not complemented, "strict": strict, **guards}


def _thresholds(family: Family, sides: Sequence[Side]) -> list[tuple[Term, Term]]:
    """For each inequality, a function of the point and the threshold that it stays below."""
    lift, found = lift_of(family), []
    for term, side in sides:
        vector = tuple(-side * entry for entry in direction(lift, term))
        scale = -vector[pivot(vector)] / lift.matrices[term][-1][pivot(vector)]
        threshold = combination([scale * row[-1] for row in lift.matrices[term]], lift.weights)
        found.append((axis_term(lift, vector), threshold))
    return found


def _below(family: Family, pairs: Sequence[tuple[Term, Term]]) -> dict[str, Given]:
    axes = list(dict.fromkeys(axis for axis, _ in pairs))
    maps = {"f": of_point(family, axes), "c": of_concept(family, [threshold for _, threshold in pairs])}
    return {"k": len(axes), "m": len(pairs), "axis": [axes.index(axis) for axis, _ in pairs], **maps}


def by_extreme_points(subject: Term, complemented: bool) -> Step:
    sides, values = _intersection(family := family_of(subject), complemented)
    citation = Citation("extreme_points", H=subject, **_below(family, _thresholds(family, sides)), **values)
    return citation.step(prover=confirming(family))


def in_a_meet(family: Family, thresholds: Term, rest: Term, complemented: bool, bound: Step) -> Step:
    """Each concept, or its complement, is `thresholds and rest`. The step is about the rest."""
    sides, values = _intersection(part := replace(family, body=thresholds), False)
    citation = Citation(
        "thresholds_in_a_meet",
        H=family,
        label=not complemented,
        strict=values["strict"],
        d=bound.claim.children[1],
        P=function((*family.parameter_names, *family.point_names), rest),
        **_below(family, _thresholds(part, sides)),
    )
    return citation.step(bound, prover=confirming(family))


class Window(NamedTuple):
    """`low <= axis <= high`, or `<` at an end that is strict."""

    axis: Term
    low: Term
    high: Term
    strict: tuple[bool, bool]


def windows(family: Family, complemented: bool) -> dict[str, Given]:
    """The values for `windows_of_one_width`. Each function is scaled to the first one's width."""
    sides, values = _intersection(family, complemented)
    ends = list(zip(_thresholds(family, sides), cast(list[bool], values["strict"]), strict=True))
    ends.sort(key=lambda end: end[1])  # a strict end is taken as the upper one
    found = [
        Window(axis, -bottom, top, (is_low_strict, is_high_strict))
        for ((opposed, bottom), is_low_strict), ((axis, top), is_high_strict) in combinations(ends, 2)
        if cancelled(opposed + axis) == ZERO
    ]
    require(0 < 2 * len(found) == len(ends), "the thresholds do not come in pairs")
    width = cancelled(found[0].high - found[0].low)
    require(width != ZERO and len({each.strict for each in found}) == 1, "the windows differ in kind")
    scales = {each: cancelled((each.high - each.low) / width) for each in found}
    require(all(isinstance(s, Num) and s.value > 0 for s in scales.values()), "the widths are not tied")
    return values | {
        "k": len(found),
        "strict": list(found[0].strict),
        "f": of_point(family, [cancelled(each.axis / scale) for each, scale in scales.items()]),
        "c": of_concept(family, [cancelled(each.low / scale) for each, scale in scales.items()]),
        "width": of_concept(family, width),
    }


def by_windows(subject: Term, complemented: bool) -> Step:
    citation = Citation(
        "windows_of_one_width", H=subject, **windows(family := family_of(subject), complemented)
    )
    return citation.step(prover=confirming(family))


def by_half_spaces(subject: Term, complemented: bool) -> Step:
    """`convex_position` for at most two features, and `polyhedra` for three."""
    lift = lift_of(family := family_of(subject))
    (sides, values), space = _intersection(family, complemented), lift.feature_space()
    padding = 2 - len(space)
    columns = [*map(pivot, space), *[None] * padding, -1]
    values |= {
        "f": of_point(family, [combination(row, lift.features[:-1]) for row in space] + [ZERO] * padding),
        "w": of_concept(family, [[coefficient(lift, side, column) for column in columns] for side in sides]),
    }
    if is_plane := len(space) < 3:
        values["v"] = far_direction(family, complemented)
    citation = Citation("convex_position" if is_plane else "polyhedra", H=subject, k=len(sides), **values)
    return citation.step(prover=confirming(family))
