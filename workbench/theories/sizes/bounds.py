"""The best bounds on a query of a class with a free size. Each count lends its bounds to the others."""

import functools
import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, ZERO, App, Call, Num, Term, app, is_op, subterms
from workbench.checker.unknowns import is_symbolic_power
from workbench.prover.goals import Goal
from workbench.reading.parser import form

from ..growth.counts import closed_form
from . import counting, curves, embeddings, parts, rows, schemas, span_bounds
from .families import Bound, SizedClass

Source = Callable[[], Iterable[Bound]]
_MOST_FAILURES = 6
_COUNTED = {
    "vc": (
        *(span_bounds.by_counting_features, parts.by_points_cut_off, parts.by_runs, parts.by_polygons),
        counting.by_kinds_of_points,
    ),
    "ldim": (span_bounds.by_counting_features, parts.by_runs),
    "size": (parts.by_product_sets, counting.by_parameters),
    "growth": (span_bounds.by_counting_features,),
}


def _found(sources: Iterable[Source]) -> Iterator[Bound]:
    """Each remembers its proof."""
    for source in sources:
        try:
            yield from (bound._replace(proof=functools.cache(bound.proof)) for bound in source())
        except Rejected:
            logging.getLogger(__name__).debug("a source of bounds ends", exc_info=True)


def _is_proved(bound: Bound) -> bool:
    try:
        return bool(bound.proof())
    except Rejected:
        logging.getLogger(__name__).debug("the bound %s is not proved", bound.end, exc_info=True)
        return False


def _logarithm(count: Term) -> Term:
    """Its whole part, to the base 2."""
    match count:
        case App("^", (Num(2), exponent)) | App("+", (App("^", (Num(2), exponent)), Num(1))):
            return exponent
    return form("floor(log2(c))", c=count)


class Bounds:
    """All the queries about one class."""

    def __init__(self, sized: SizedClass, goal: Goal) -> None:
        self.sized, self.goal = sized, goal
        self.counts, self.upper = functools.cache(self._counts), functools.cache(self._upper)
        self.lower = functools.cache(self._lower)

    def query(self, name: str, *more: Term) -> Call:
        return Call(name, (self.sized.subject, *more))

    def _sorted(self, bounds: Iterable[Bound], sign: int) -> list[Bound]:
        order = functools.cmp_to_key(self.sized.compare)
        return sorted(bounds, key=lambda bound: order(bound.end), reverse=sign < 0)

    def _counts(self, query: Call) -> list[Bound]:
        """Upper bounds, the least first. Counting is quick and proving is not, so none is proved yet."""
        counted = (partial(source, query, self.sized) for source in _COUNTED[query.name])
        wider = partial(embeddings.by_widening, query, self.sized, self.goal)
        return self._sorted(_found((*counted, partial(self._upper_by_others, query), wider)), 1)

    def _upper(self, query: Call) -> Bound | None:
        return next(filter(_is_proved, self.counts(query)), None)

    def _upper_by_others(self, query: Call) -> Iterator[Bound]:
        sized, subject = self.sized, self.sized.subject

        def cited(end: Term, why: str, name: str, other: Call, known: Bound, **values: Term) -> Step:
            premise = sized.chain(other, "<=", known.end, known.proof())
            return sized.cited(query, "<=", end, name, premise, H=subject, **values).explained(why)

        if query.args[1:] == (ZERO,):
            yield sized.bound(
                query, "<=", ONE, "no points have one labeling", "few_labelings", H=subject, n=0, c=1
            )
        elif query.name == "growth":
            for known in self.counts(other := self.query("vc")):
                end, why = app("sauer", n := query.args[1], known.end), "by the Sauer-Shelah lemma"
                end = end if known.end.free else closed_form(end)
                yield Bound(end, partial(cited, end, why, "sauer_shelah", other, known, d=known.end, n=n))
        elif query.name == "size":
            count, link = counting.as_growth(query, sized)
            for known in self.counts(self.query("growth", count)):
                yield sized.through(query, "<=", link, known, f"there are only {count} kinds of points")
        elif query.name == "ldim" or sized.point.names[0] in sized.vectors:
            why = "m shattered points, or a shattered tree of depth m, take 2^m concepts"
            for known in self.counts(other := self.query("size")):
                end = _logarithm(known.end)
                yield Bound(
                    end, partial(cited, end, why, "logarithm_of_size", other, known, c=known.end, d=end)
                )

    def _lower(self, query: Call, target: Term) -> Bound | None:
        """The first that reaches the target, or else the best of those that were seen."""
        short, failures = [], itertools.count(1)
        for bound in _found(self._lower_sources(query, target)):
            if self.sized.compare(bound.end, target) < 0:
                short.append(bound)
            elif _is_proved(bound):
                return bound
            elif next(failures) >= _MOST_FAILURES:
                break
        fewer = (*(() if target == OO else [cancelled(target - 1)]), self.sized.stretch.length)
        for count in (
            count for count in fewer if query.name == "vc" and self.sized.compare(count, target) < 0
        ):
            short += itertools.islice(
                _found([partial(schemas.by_shattering_schema, query, self.sized, count)]), 2
            )
        if not short and target.free:
            short += itertools.islice(
                _found([partial(embeddings.by_padding, query, self.sized, self.goal, OO)]), 2
            )
        return next(filter(_is_proved, self._sorted(short, -1)), None)

    def _lower_sources(self, query: Call, target: Term) -> Iterator[Source]:
        sized = self.sized
        yield partial(embeddings.by_padding, query, sized, self.goal, target)
        is_algebraic = not any(
            is_op(node, "sin", "cos", "exp") or is_symbolic_power(node) for node in subterms(sized.body)
        )
        if query.name == "vc" and is_algebraic:
            yield partial(
                schemas.by_shattering_schema,
                query,
                sized,
                target.children[0] if is_op(target, "max") else target,
            )
            yield partial(self._by_binary_digits, query, target)
        if query.name in ("vc", "growth") and query.args[1:] != (ZERO,):
            yield partial(curves.by_exponential_sums, query, sized)
            dimension = self.upper(self.query("vc"))
            yield partial(rows.by_runs_attained, query, sized, dimension.end if dimension else OO)
        if query.name == "size":
            yield partial(self._by_growth, query)
            yield partial(rows.by_telling_apart, query, sized, target)
        if query.name == "ldim" and not sized.vectors and (size := self.upper(self.query("size"))):
            yield partial(rows.by_chain, query, sized, size.end)
        if query.name != "vc":
            yield partial(self._by_shattered_set, query)

    def _tight(self, query: Call) -> Bound:
        """The best lower bound on another query."""
        found = (most := self.upper(query)) and self.lower(query, most.end)
        require(found, f"nothing is known of {query.name}")
        assert found
        return found

    def _by_binary_digits(self, query: Call, target: Term) -> Iterator[Bound]:
        require(is_op(target, "floor"), "the bound is no logarithm")
        subject, count = self.sized.subject, target.children[0].children[0]
        dual = SizedClass.of(Call("dual", (subject,)), self.sized.context)
        why = f"the points label {count} concepts in every way, such as by each binary digit of their numbers"

        def proof(known: Bound) -> Step:
            return self.sized.cited(
                query, ">=", target, "binary_digits", known.proof(), H=subject, c=count
            ).explained(why)

        for known in schemas.by_shattering_schema(Call("vc", (dual.subject,)), dual, count):
            yield Bound(target, partial(proof, known))

    def _within_size(self, growth: Call, known: Bound, why: str) -> Bound:
        size, later = self.query("size"), self.sized.starting(known.start)
        link = partial(
            later.cited, growth, "<=", size, "growth_within_size", H=later.subject, n=growth.args[1]
        )
        return later.through(size, ">=", link, known, why)

    def _by_growth(self, query: Call) -> Iterator[Bound]:
        growth = self.query("growth", counting.as_growth(query, self.sized)[0])
        yield self._within_size(growth, self._tight(growth), "")

    def _by_shattered_set(self, query: Call) -> Iterator[Bound]:
        known = self._tight(dimension := self.query("vc"))
        later, subject = self.sized.starting(known.start), self.sized.subject
        if query.name == "ldim":
            link = partial(later.cited, dimension, "<=", query, "set_is_tree", H=subject)
            yield later.through(query, ">=", link, known, "a shattered set is a shattered tree")
            return
        growth = query if query.name == "growth" else self.query("growth", known.end)
        end, n = (
            app("^", 2, app("min", growth.args[1], known.end) if growth == query else known.end),
            growth.args[1],
        )
        why = "shattered points take every labeling"
        proof = partial(
            later.cited,
            growth,
            ">=",
            end,
            "growth_of_shattered_set",
            known.proof(),
            H=subject,
            d=known.end,
            n=n,
        )
        found = Bound(end, lambda: proof().explained(why), known.start)
        yield found if growth == query else self._within_size(growth, found, "")
