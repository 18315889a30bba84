"""The converse of Dudley's theorem: along a curve, the features are independent exponentials and waves."""

import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import atoms, cancelled, with_atoms
from workbench.checker.errors import Undecided, require
from workbench.checker.rules.restatements import read_off
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    App,
    Call,
    E,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.checker.unknowns import summed
from workbench.prover.citing import function

from ..growth.counts import cells_count
from .families import SINGLE, Bound, SizedClass, Vector, listed_ends, total_length
from .span_bounds import features_in_words
from .spans import Product, Span, separated, span_of


def _wave(feature: Term, u: Var) -> list[Term]:
    """The rate r and the frequency t of `exp(r*u)*cos(t*u)`, and 1 if it has a sine instead."""
    match feature:
        case Num(1):
            return [ZERO, ZERO, ZERO]
        case App("*", factors):
            return [
                cancelled(app("+", *column))
                for column in zip(*(_wave(each, u) for each in factors), strict=True)
            ]
        case App("^", (base, exponent)) if (
            u.name not in exponent.free and (shape := _wave(base, u))[1] == ZERO
        ):
            return [cancelled(shape[0] * exponent), ZERO, ZERO]
        case App("^", (base, exponent)) if u.name not in base.free:
            return _wave(app("exp", exponent if base == E else exponent * app("log", base)), u)
        case App("exp" | "cos" | "sin" as name, (inner,)) if (
            u.name not in (rate := cancelled(inner / u)).free
        ):
            return [rate, ZERO, ZERO] if name == "exp" else [ZERO, rate, ONE if name == "sin" else ZERO]
    raise Undecided(f"{feature} is no exponential and no wave")


def _parameters(sized: SizedClass, products: Sequence[Product], names: Sequence[str]) -> dict[str, Term]:
    """Parameters that give the products the coefficients with these names, each by one of its own."""
    found = {}
    for product, name in zip(products, names, strict=True):
        others = {each for other in products if other != product for each in other.coefficient.free}
        for atom in atoms(product.coefficient):
            own = str(atom.children[0] if is_op(atom, "entry") else atom)
            slope = cancelled(
                _with_atom(product.coefficient, atom, ONE, sized)
                - _with_atom(product.coefficient, atom, ZERO, sized)
            )
            if own in sized.concept.names and own not in others and isinstance(slope, Num) and slope != ZERO:
                wanted = app("entry", Var(name), ONE if product.stretch == SINGLE else sized.index)
                found[own] = cancelled((wanted - _with_atom(product.coefficient, atom, ZERO, sized)) / slope)
                break
        else:
            raise Undecided("a coefficient is not free")
    return found


def _with_atom(term: Term, atom: Term, value: Term, sized: SizedClass) -> Term:
    """With this value for the atom, and 0 for the other parameters."""
    if term == atom:
        return value
    is_parameter = str(term.children[0] if is_op(term, "entry") else term) in sized.concept.names
    return ZERO if is_parameter else term.map(lambda child: _with_atom(child, atom, value, sized))


def _curves(sized: SizedClass, u: Var) -> Iterator[dict[str, Term]]:
    (name, *others), i = sized.point.names, sized.index
    require(not others, "the point has several coordinates")
    if name in sized.vectors:
        yield from ({name: app("exp", rate * u)} for rate in (i, i + sized.stretch.last))
    else:
        yield from ({name: place} for place in (u, app("exp", u)))


def _features(sized: SizedClass, products: Sequence[Product], curve: Mapping[str, Term]) -> list[Term]:
    along = {
        name: app("sequence", function(sized.index.name, term)) if name in sized.vectors else term
        for name, term in curve.items()
    }
    return [read_off(substitute(each.feature, along)) for each in products]


def _count(span: Span, n: Term, count: Term, is_mirrored: bool) -> Term:
    if span.offset != ZERO:
        return app("sauer", n, cancelled(count - 1))
    return cells_count(span.relation, count, is_mirrored or span.relation in ("==", "!="), n)


def by_exponential_sums(query: Call, sized: SizedClass) -> Iterator[Bound]:
    """A parameter that a constraint names is also tried at 1 and -1, which makes its term the fixed one."""
    span, named = span_of(sized), set(subterms(app("list", *sized.concept.conditions)))
    for product, sign in itertools.product(span.products, (ONE, -ONE)):
        pinned = next(atoms(product.coefficient))
        if product.stretch == SINGLE and span.offset == ZERO and pinned in named:
            rest = tuple(each for each in span.products if each != product)
            offset = with_atoms(product.coefficient, {pinned: sign}) * product.feature
            yield from _along_curves(
                query, sized, replace(span, offset=offset, products=rest), {pinned: sign}
            )
    yield from _along_curves(query, sized, span, {})


def _along_curves(query: Call, sized: SizedClass, span: Span, pinned: Mapping[Term, Term]) -> Iterator[Bound]:
    u, i, fixed = sized.variable("u"), sized.index, list(separated(span.offset, sized))
    base = sized.vectors.get(sized.point.names[0], Vector(SINGLE, sized.point.variables[0][1])).base
    require(base == REALS and not span.modulus and len(fixed) <= 1, "no curve fits")
    products, n = [*fixed, *span.products], query.args[1] if query.args[1:] else ONE
    names = [sized.variable(f"a{k}").name for k in range(len(products))]
    count, concept = (
        total_length(each.stretch for each in products),
        _parameters(sized, span.products, names[len(fixed) :]),
    )
    for atom, sign in pinned.items():
        name, *place = atom.children or (atom,)
        concept[str(name)] = (
            app("if", app("==", i, *place), sign, concept.get(str(name), ZERO)) if place else sign
        )
    zeros = dict.fromkeys(names, app("sequence", function(i.name, ZERO)))
    for curve in _curves(sized, u):
        features, mirror = _features(sized, products, curve), {name: -term for name, term in curve.items()}
        totals = map(operator.add, features, _features(sized, products, mirror))
        is_mirrored = (
            query.name == "growth" and not fixed and all(cancelled(total) == ZERO for total in totals)
        )
        try:
            shapes = [_wave(feature, u) for feature in features]
        except Undecided:
            continue
        end = cancelled(count - len(fixed)) if query.name == "vc" else _count(span, n, count, is_mirrored)
        terms = (app("entry", Var(name), i) * feature for name, feature in zip(names, features, strict=True))
        total = app(
            "+",
            *(
                substitute(term, {i.name: ONE})
                if each.stretch == SINGLE
                else summed(i.name, *each.stretch, term)
                for each, term in zip(products, terms, strict=True)
            ),
        )
        along = [each._replace(feature=feature) for each, feature in zip(products, features, strict=True)]
        why = (
            f"along the curve {sized.described(curve)} the features are {features_in_words(along, sized)}. "
            f"These {count} functions are independent, so points on the curve can be put in general position"
        )
        yield sized.bound(
            query,
            ">=",
            end,
            why,
            "exponential_sums",
            H=sized.subject,
            ends=listed_ends(each.stretch for each in products),
            k=count,
            n=n,
            lead=fixed[0].coefficient if fixed else 0,
            relation=span.relation,
            is_mirrored=is_mirrored,
            shapes=function(i.name, shapes),
            f=[function((u.name, i.name), each) for each in features],
            x=function(u.name, sized.member(sized.point, curve)),
            y=function(u.name, sized.member(sized.point, mirror if is_mirrored else curve)),
            w=function(names, sized.member(sized.concept, concept)),
            g=function((*names, u.name), total),
            z=tuple(substitute(each, zeros) for each in sized.member(sized.concept, concept)),
            label=span.relation in (">=", "=="),
        )
