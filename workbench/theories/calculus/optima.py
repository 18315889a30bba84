"""Infima, suprema and minimisers. The function is cut into monotone pieces, and the best end wins."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    NATURALS,
    ONE,
    OO,
    PI,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.assembly import by_covering, linked, specialised
from workbench.prover.citing import Citation, Given, function
from workbench.prover.contexts import Interval
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.unimodality import is_irrational
from workbench.prover.reals.roots import factors

from .cases import INFINITIES, Split, borders_of, holds, number, samples, sign_of, tidied, typical
from .limits import limit
from .pieces import Piece, cuts, singularities, smooth_pieces
from .plans import NoValue, Plan, by, cited, opened, shown, thoroughly


@dataclass(frozen=True)
class Spot:
    """A point of the set, or else the end of a piece that is approached from `side`."""

    place: Term
    value: Term
    piece: Piece | None = None
    side: int = 0


class Objective:
    """A formula on the set where a condition holds. `way` is 1 to minimise it, and -1 to maximise it."""

    def __init__(self, context: Sequent, f: Term, where: Term, domain: Term, way: int) -> None:
        self.context, self.f, self.where, self.domain, self.way = context, f, where, domain, way
        self.name, self.formula = opened(f, context)
        require(is_op(domain, "R", "Z", "N") and not has_query(where), "the variable must be real or whole")
        self.stated = applied(where, Var(self.name))
        self.condition = all_of([self.stated, app(">=", Var(self.name), 0) if domain == NATURALS else TRUE])

    def at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.name: place})

    def allows(self, place: Term) -> bool:
        return place not in INFINITIES and holds(self.context, self.at(self.condition, place))

    @functools.cached_property
    def marks(self) -> list[Term]:
        borders = borders_of(self.condition)
        return cuts(self.context, self.name, [*borders, *singularities(*borders)], -OO, OO)

    def _window(self, low: Term, high: Term) -> Piece:
        """The optimum of a wave is sought in its first periods."""
        if self.formula.free == {self.name} and any(
            is_op(node, "sin", "cos") for node in subterms(self.formula)
        ):
            low = low if low != -OO else -2 * PI if high == OO else high - 4 * PI
            high = high if high != OO else low + 4 * PI
        return Piece(tidied(low, self.context), tidied(high, self.context), self.formula)

    @functools.cached_property
    def pieces(self) -> list[tuple[Piece, int]]:
        """Each with the sign of its slope."""
        found = []
        for whole in (self._window(low, high) for low, high in pairwise(self.marks)):
            for smooth in smooth_pieces(self.context, self.name, whole) if self.allows(whole.middle) else ():
                slope = derivative(smooth.formula, self.name)
                turns = cuts(self.context, self.name, [slope, *singularities(slope)], smooth.low, smooth.high)
                for piece in (Piece(low, high, smooth.formula) for low, high in pairwise(turns)):
                    found.append((piece, sign_of(self.context, self.at(slope, piece.middle))))
        return found

    def _point(self, place: Term) -> Spot:
        formula = self.at(self.formula, place)
        while choice := first_choice(formula):
            formula = replaced(
                formula, choice, next(v for test, v in pieces(choice) if holds(self.context, test))
            )
        return Spot(place, tidied(formula, self.context))

    def _spots(self) -> Iterator[Spot]:
        yield from (self._point(mark) for mark in self.marks if self.allows(mark) and self.domain == REALS)
        for piece, slope in self.pieces:
            side = slope * self.way or 1
            end = piece.end(side)
            if self.domain != REALS and end not in INFINITIES:
                nearest = tidied(app("floor", end), self.context)
                yield from (
                    self._point(tidied(nearest + i, self.context))
                    for i in (-1, 0, 1)
                    if self.allows(nearest + i)
                )
                continue
            inner = [
                tidied(piece.middle, self.context),
                tidied(Piece(piece.middle, piece.high, ZERO).middle, self.context),
            ]
            yield from map(self._point, inner if not slope and self.domain == REALS else ())
            if self.allows(end):
                yield self._point(end)
            yield Spot(end, limit(self.context, self.name, piece.formula, end, side), piece, side)

    @functools.cached_property
    def best(self) -> list[Spot]:
        """The spots that tie for the optimum, the points first."""
        spots = sorted(dict.fromkeys(self._spots()), key=lambda spot: spot.piece is not None)
        splits, op = [], "<=" if self.way > 0 else ">="
        for value in dict.fromkeys(spot.value for spot in spots):
            try:
                if holds(
                    self.context,
                    all_of(app(op, value, other.value) for other in spots if other.value != value),
                ):
                    return [spot for spot in spots if self._ties(spot.value, value)]
            except Split as split:
                splits.append(split)
        if splits:
            raise splits[0]
        return []

    def _ties(self, one: Term, other: Term) -> bool:
        equation = app("==", one, other)
        return one == other or all(
            number(equation, each) for each in samples(self.context, equation.free, *borders_of(equation))
        )

    def inside(self, *more: Term) -> Sequent:
        return self.context.declaring(self.name, self.domain)[0].assuming(self.stated, *more)

    def _factor(self, slope: Term, valley: Piece, turn: Term) -> Term:
        """A monotone factor of the slope, which vanishes where the function turns."""
        sample = typical(self.context)
        sides = [Piece(valley.low, turn, ZERO), Piece(turn, valley.high, ZERO)]
        for factor in (slope, *(f * sign for f in factors(slope)[0] for sign in (1, -1))):
            bend = derivative(factor, self.name)
            places = (turn, *(side.middle for side in sides))
            if number(self.at(factor, turn), sample).contains(0) and all(
                number(self.at(bend, x), sample) * self.way > 0 for x in places
            ):
                with contextlib.suppress(Split):
                    if not cuts(self.context, self.name, [bend], valley.low, valley.high)[2:]:
                        return factor
        raise Undecided("no factor of the slope is monotone")

    def _stretches(self, strict: bool) -> Iterator[tuple[Piece, Citation]]:
        """Intervals, each with a theorem that bounds the function there."""
        waiting = list(self.pieces)
        while waiting:
            piece, trend = waiting.pop(0)
            slope, turn = derivative(piece.formula, self.name), piece.high
            values: dict[str, Given] = {
                "f": function(self.name, piece.formula),
                "a": piece.low,
                "way": self.way,
                "strict": strict,
            }
            if (
                waiting
                and (-trend, waiting[0][1]) == (self.way, self.way)
                and waiting[0][0][::2] == (turn, piece.formula)
            ):
                with contextlib.suppress(Rejected):
                    require(self.allows(turn), "the turn is left out")
                    factor = self._factor(slope, valley := piece._replace(high=waiting[0][0].high), turn)
                    formulas = {
                        "weight": ONE if factor == slope else normal(slope / factor),
                        "factor": factor,
                        "bend": derivative(factor, self.name),
                    }
                    values |= {key: function(self.name, formula) for key, formula in formulas.items()}
                    values |= {"b": valley.high, "x": turn, "v": self._point(turn).value}
                    values["strict"] = strict and values["v"] == self.best[0].value
                    waiting.pop(0)
                    yield valley, Citation("stationary_optimum", self.context, **values)
                    continue
            side = trend * self.way or 1
            values |= {
                "d": function(self.name, slope),
                "b": piece.high,
                "side": side,
                "strict": strict and bool(trend),
            }
            v = limit(self.context, self.name, piece.formula, piece.end(side), side)
            yield piece, Citation("monotone_from_limit", self.context, **values, v=v)

    def _on_piece(self, piece: Piece, theorem: Citation, body: Term, inside: Sequent) -> Step:
        general = theorem.step(claim=theorem.instance.parts[0], prover=shown)
        step = specialised(general, inside, shown, **{Sequent.of(general.claim).names[-1]: Var(self.name)})
        known = Sequent.of(step.claim).body
        op = (">" if self.way > 0 else "<") + "=" * (is_op(known, "<", ">") or is_op(body, "<=", ">="))
        return linked(
            inside,
            body,
            shown,
            app("==", self.formula, piece.formula),
            step,
            app(op, known.children[1], body.children[1]),
        )

    def _at_knot(self, knot: Term, body: Term, inside: Sequent) -> Step:
        return by("rewriting", inside.under(body), equations=[(Var(self.name), knot)])

    def _piece_by_piece(self, inside: Sequent, body: Term, without: Term | None) -> Step:
        x, stretches = Var(self.name), list(self._stretches(is_op(body, "<", ">")))
        knots = dict.fromkeys(end for piece, _ in stretches for end in piece[:2])
        ways = [
            (Interval(*piece[:2]).interior.holds(x), functools.partial(self._on_piece, piece, theorem, body))
            for piece, theorem in stretches
        ]
        ways += [
            (app("==", x, knot), functools.partial(self._at_knot, knot, body))
            for knot in knots | dict.fromkeys(self.marks)
            if self.allows(knot) and knot != without
        ]
        return by_covering(inside, body, ways, shown)

    def bound(self, value: Term, strict: bool = False, without: Term | None = None) -> Step:
        """That no point of the set, but perhaps one, does better than the value."""
        inside = self.inside(app("!=", Var(self.name), without) if without else TRUE)
        body = app((">" if self.way > 0 else "<") + "=" * (not strict), self.formula, value)
        if (
            value not in INFINITIES
            and self.domain == REALS
            and any(map(is_irrational, subterms(app("list", body, *(p.low for p, _ in self.pieces)))))
        ):
            with contextlib.suppress(Rejected):
                return self._piece_by_piece(inside, body, without)
        return thoroughly(inside.under(body))

    def reached(self, optimum: Term, spot: Spot) -> Step:
        """That the optimum is at least as good as the spot."""
        claim = self.context.under(app("<=" if self.way > 0 else ">=", optimum, spot.value))
        if spot.piece is None:
            return by("extremum", claim, values=[spot.place])
        far = spot.piece.end(-spot.side)
        values: dict[str, Given] = {
            "f": self.f,
            "P": self.where,
            "way": self.way,
            "over": str(self.domain),
            "v": spot.value,
        }
        values |= {"g": function(self.name, spot.piece.formula), "c": spot.place, "side": spot.side}
        return cited(
            self.context,
            "optimum_beyond_limit",
            values | {"near": spot.piece.middle if far in INFINITIES else far},
        )

    def told(self, spot: Spot) -> str:
        trends = ", ".join(
            f"{('is constant', 'rises', 'falls')[slope]} between {p.low} and {p.high}"
            for p, slope in self.pieces
        )
        where = f"is {'least' if self.way > 0 else 'greatest'} at {self.name} = {spot.place}"
        where = where if spot.piece is None else f"tends to {spot.value} at {spot.place}"
        return f"the function {trends}, and {where}"


def objective(context: Sequent, query: Binder) -> Objective:
    require(len(query.variables) == 1, "an optimum over several variables is not supported; nest them")
    (name, domain), way = query.variables[0], 1 if query.kind == "inf" else -1
    return Objective(
        context, function(name, query.body), function(name, all_of(query.conditions)), domain, way
    )


def unbeaten(context: Sequent, query: Binder, bound: Step) -> Step:
    """That the optimum is no better than a bound on its function."""
    body = Sequent.of(bound.claim).body
    return by("extremum", context.under(body.rebuilt((query, body.children[1]))), bound)


def of_optimum(context: Sequent, query: Binder) -> Plan:
    target = objective(context, query)
    worst = OO if target.way > 0 else -OO
    spot = target.best[0] if target.best else None
    value = spot.value if spot else worst

    def proof() -> Step:
        bounds = [unbeaten(context, query, target.bound(value))]
        if spot:
            bounds.append(target.reached(query, spot))
        return equal_by_bounds(context, app("==", query, value), bounds)

    return Plan(value, target.told(spot) if spot else "the set is empty", functools.cache(proof))


def equal_by_bounds(context: Sequent, equation: Term, bounds: list[Step]) -> Step:
    if bounds[1:]:
        return by("parts", context.under(equation), *bounds)
    return by("consequence", context.under(equation), *bounds, facts=[Sequent.of(bounds[0].claim).body])


def of_minimum_point(context: Sequent, query: Call) -> Plan:
    f, where = query.args
    name = where.names[0]  # type: ignore[attr-defined]
    stated = conjuncts(where.children[-1])
    domain = next(
        (part.children[1] for part in stated if is_op(part, "in") and part.children[0] == Var(name)), REALS
    )
    plain = function(name, all_of(part for part in stated if part != app("in", Var(name), domain)))
    target = Objective(context, f, plain, domain, 1)
    require(target.best, "the set is empty")
    first, values = target.best[0], {"f": f, "P": where, "v": target.best[0].value}
    points = list(dict.fromkeys(spot.place for spot in target.best if spot.piece is None))
    points = [
        p for i, p in enumerate(points) if all(holds(context, app("!=", p, other)) for other in points[:i])
    ]

    def proof(theorem: str, bound: Step, *known: Step, **more: Given) -> Step:
        def show(needed: Term) -> Step:
            sequent = Sequent.of(needed)
            if len(sequent.variables) > len(context.variables) and is_op(sequent.body, ">", ">="):
                return specialised(
                    bound,
                    Sequent(sequent.variables, sequent.conditions),
                    shown,
                    **{target.name: Var(sequent.names[-1])},
                )
            return shown(needed)

        return Citation(theorem, context, **values, **more).step(*known, prover=show)

    if len(points) == 1:
        strictly = functools.cache(
            lambda: proof("strict_minimum", target.bound(first.value, True, first.place), x=first.place)
        )
        return Plan(first.place, target.told(first), strictly)
    if points:
        why = f"the function is least both at {points[0]} and at {points[1]}"
        raise NoValue(
            query, why, lambda: proof("two_minima", target.bound(first.value), x=points[0], y=points[1])
        )
    require(domain == REALS, "the least value over whole numbers is not attained")
    infimum = Binder(
        "inf",
        ((target.name, REALS),),
        tuple(c for c in conjuncts(target.stated) if c != TRUE),
        target.formula,
    )
    why = f"{target.told(first)} without reaching that"
    raise NoValue(
        query,
        why,
        lambda: proof("no_minimum", target.bound(first.value, True), target.reached(infimum, first)),
    )
