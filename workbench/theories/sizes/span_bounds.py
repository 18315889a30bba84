"""Bounds for every size, by counting the features of a linear span."""

import itertools
from collections.abc import Iterator, Sequence

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Call,
    Var,
    app,
    substitute,
)
from workbench.prover.citing import Given

from ..classes.upper_bounds import radon_words
from ..growth.counts import cells_count
from .families import SINGLE, Bound, SizedClass, Stretch, listed_ends, total_length
from .spans import Product, Span, feature_at, span_of


def _values(sized: SizedClass, span: Span, products: Sequence[Product]) -> dict[str, Given]:
    return {
        "H": sized.subject,
        "ends": listed_ends(each.stretch for each in products),
        "k": total_length(each.stretch for each in products),
        "w": [sized.of_concept(each.coefficient, sized.index) for each in products],
        "f": [sized.of_point(each.feature, sized.index) for each in products],
        "g": sized.of_both(span.value),
    }


def features_in_words(products: Sequence[Product], sized: SizedClass) -> str:
    ranges = (
        "" if each.stretch == SINGLE else f" for `{sized.index} in {each.stretch.domain}`"
        for each in products
    )
    *others, last = (f"`{each.feature}`{over}" for each, over in zip(products, ranges, strict=True))
    return " and ".join((", ".join(others), last)) if others else last


def _of_zero_sets(query: Call, sized: SizedClass, span: Span) -> Iterator[Bound]:
    require((span.full, span.allowed) == (FALSE, TRUE), "the equation is guarded")
    products = [*span.products, *[Product(SINGLE, ONE, span.offset)] * (span.offset != ZERO)]
    count = total_length(each.stretch for each in products)
    why = f"the formula is a linear equation in the {count} features {features_in_words(products, sized)}"
    for is_nonzero in (True, False) if span.offset != ZERO or sized.concept.conditions else (False,):
        yield sized.bound(
            query,
            "<=",
            cancelled(count - int(is_nonzero)),
            why + ", whose coefficients never all vanish" * is_nonzero,
            "span_of_zero_sets",
            p=span.modulus,
            is_inside=span.relation == "==",
            is_nonzero=is_nonzero,
            **_values(sized, span, products),
        )


def _of_half_spaces(query: Call, sized: SizedClass, span: Span) -> Iterator[Bound]:
    """The features are the coordinates and 1."""
    coordinates = app("entry", Var(sized.point.names[0]), sized.index)
    products = {each.feature: each for each in span.products}
    if len(span.products) == 2 and products.keys() == {coordinates, ONE} and span.offset == ZERO:
        (stretch, weight, _), constant = products[coordinates], products[ONE]
        if stretch.first == ONE and constant.stretch == SINGLE:
            values = {
                "f": sized.of_point(coordinates, sized.index),
                "w": sized.of_concept(weight, sized.index),
            }
            values |= {"H": sized.subject, "d": stretch.last, "b": sized.of_concept(constant.coefficient)}
            end, why = cancelled(stretch.last + 1), radon_words(stretch.last)
            yield sized.bound(query, "<=", end, why, "radon", relation=span.relation, **values)


def by_counting_features(query: Call, sized: SizedClass) -> Iterator[Bound]:
    """Upper bounds, by Dudley's theorem and Cover's."""
    span = span_of(sized)
    if (is_equation := span.relation in ("==", "!=")) and query.name != "growth":
        yield from _of_zero_sets(query, sized, span)
        return
    require(not span.modulus and query.args[1:] != (ZERO,), "no theorem counts these labelings")
    products, count = span.products, total_length(each.stretch for each in span.products)
    require(products, "the formula has no parameter")
    is_plain, n = (span.full, span.allowed) == (FALSE, TRUE), query.args[1] if query.args[1:] else ONE
    offset = f", beside the fixed term `{span.offset}`" * (span.offset != ZERO)
    reason = (
        f"the formula is a combination of the {count} features {features_in_words(products, sized)}{offset}"
    )
    if query.name == "vc" and is_plain:
        yield from _of_half_spaces(query, sized, span)
        for signed, sign in itertools.product(products, (1, -1)):
            if (
                signed.stretch == SINGLE
                and any(part.free & signed.coefficient.free for part in sized.concept.terms)
                and span.offset == ZERO
            ):
                why = f"{reason}, and the coefficient of `{signed.feature}` keeps its sign (Dudley)"
                yield sized.bound(
                    query,
                    "<=",
                    cancelled(count - 1),
                    why,
                    "span_with_offset",
                    relation=span.relation,
                    s=sized.of_concept(sign * signed.coefficient),
                    f0=sized.of_point(sign * signed.feature),
                    **_values(sized, span, [each for each in products if each != signed]),
                )
        yield sized.bound(
            query,
            "<=",
            count,
            f"{reason} (Dudley)",
            "span_with_offset",
            relation=span.relation,
            s=1,
            f0=sized.of_point(span.offset),
            **_values(sized, span, products),
        )
    if query.name == "growth" and is_plain and span.offset == ZERO:
        end = cells_count(span.relation, count, True, n)
        why = f"{reason}; Cover's count of cells leaves out only the zero combination"
        yield sized.bound(
            query,
            "<=",
            end,
            why,
            "span_through_zero",
            relation=span.relation,
            n=n,
            **_values(sized, span, products),
        )
    if query.name == "vc" or (query.name == "growth" and span.offset == ZERO and not is_equation):
        # The constant may be the first of a stretch of features, as x^0 is.
        rest, constant = [], ZERO
        for each in products:
            (first, last), at_first = each.stretch, {sized.index.name: each.stretch.first}
            if feature_at(each, sized, first) == ONE and constant == ZERO:
                constant = substitute(each.coefficient, at_first)
                rest += [each._replace(stretch=Stretch(cancelled(first + 1), last))] * (
                    each.stretch != SINGLE
                )
            else:
                rest.append(each)
        others = total_length(each.stretch for each in rest)
        end = cancelled(others + 1) if query.name == "vc" else cells_count(">", others + 1, False, n)
        yield sized.bound(
            query,
            "<=",
            end,
            f"{reason} ({'Dudley' if query.name == 'vc' else 'Cover'})",
            "span_with_constant",
            relation=span.relation,
            n=n,
            c=sized.of_concept(constant),
            f0=sized.of_point(span.offset),
            has_offset=span.offset != ZERO,
            full=sized.of_concept(span.full),
            allowed=sized.of_concept(span.allowed),
            **_values(sized, span, rest),
        )
