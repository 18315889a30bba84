"""The limit of a formula with parameters, from the limits of its parts."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..checker.arithmetic.normal import is_plainly_positive
from ..checker.arithmetic.pieces import Knows, knows_nothing
from ..checker.definedness import defined
from ..checker.errors import Undecided, require
from ..checker.evaluate import holds
from ..checker.operators import TRANSCENDENTAL
from ..checker.sequents import Sequent
from ..checker.statements import conjuncts
from ..checker.steps import Step, checked
from ..checker.terms import (
    OO,
    App,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    applied,
    fresh,
    term_of,
)
from ..theories.analysis.procedures.covers import INFINITE
from ..theories.analysis.procedures.limits import leading_value
from .assembly import linked
from .instances import Given, Instantiation, Prover, function_of

_CONTINUOUS = ("+", "*", "neg", "min", "max", "abs", "sqrt", "^", *TRANSCENDENTAL)


@dataclass(frozen=True)
class _Limit:
    """A value, with the theorem that gives it from other limits; or with none, if an expansion does."""

    query: Call
    value: Term
    theorem: str = ""
    parts: Mapping[str, "_Limit"] = field(default_factory=dict)
    values: Mapping[str, Given] = field(default_factory=dict)

    def step(self, context: Sequent, near: Term, prove: Prover) -> Step:
        claim = context.under(app("==", self.query, self.value))
        if not self.theorem:
            return checked("limit_by_expansion", claim, {}, (), prove)
        values = dict(zip(("f", "c", "side"), self.query.args, strict=True)) | {"near": near}
        values |= {key: part.query.args[0] for key, part in self.parts.items()}
        premises = (part.step(context, near, prove).as_routine() for part in self.parts.values())
        return Instantiation(self.theorem, context, **values, **self.values).shown_by(prove, *premises)


@dataclass(frozen=True)
class _Approach:
    """A variable on its way to a point. Of the finite parameters, all that `knows` affirms is true."""

    name: str
    point: Term
    side: int
    knows: Knows

    def _is_known(self, condition: Term) -> bool:
        return self.knows(condition) if condition.free else holds(condition)

    def _sign(self, number: Term) -> int:
        if number in INFINITE or is_plainly_positive(number):
            return -1 if number == -OO else 1
        for sign, op in ((1, ">"), (-1, "<")):
            if self._is_known(app(op, number, 0)):
                return sign
        raise Undecided(f"the limit depends on the sign of {number}")

    def of(self, formula: Term, equal: Term | None = None) -> _Limit:
        """The limit of a formula, by the outermost operation of one that is `equal` to it nearby."""
        query, x = (
            Call("limit", (function_of(self.name, formula), self.point, term_of(self.side))),
            Var(self.name),
        )
        if not query.free:
            return _Limit(query, leading_value(formula, self.name, self.point, self.side))
        match equal or formula:
            case constant if self.name not in constant.free:
                return _Limit(query, constant, "limit_of_constant", values={"v": constant})
            case Var():
                return _Limit(query, self.point, "limit_of_variable")
            case App("/", (top, bottom)):
                return self.of(formula, top * bottom**-1)
            case App("^", (base, exponent)) if not isinstance(exponent, Num):
                return self.of(formula, app("exp", exponent * app("log", base)))
            case App("+" | "*" | "min" | "max" as op, (first, *rest)) if rest:
                return self._joined(query, op, self.of(first), self.of(app(op, *rest)))
            case App(op, (inner, *exponent)) if op in _CONTINUOUS:
                part, outer = self.of(inner), app(op, x, *exponent)
                if part.value not in INFINITE:
                    return self._by_continuity(query, outer, part, part)
                way = -self._sign(part.value)
                image = _Approach(self.name, part.value, way, self.knows).of(outer)
                values: dict[str, Given] = {"u": part.value, "way": way, "d": 0, "w": image.value}
                return _Limit(query, image.value, "limit_of_composition", {"g": part, "outer": image}, values)
        raise Undecided(f"no limit of {str(formula)[:80]} was found")

    def _by_continuity(self, query: Call, image: Term, g: _Limit, h: _Limit, other: str = "") -> _Limit:
        names = self.name, other or fresh("y", [self.name])
        outer, region = function_of(names, image), function_of(names, defined(image))
        value = applied(outer, g.value, h.value)
        require(all(map(self._is_known, conjuncts(defined(value)))), "the operation may have no value there")
        values = {"outer": outer, "P": region, "u": g.value, "v": h.value}
        return _Limit(query, value, "limit_by_continuity", {"g": g, "h": h}, values)

    def _joined(self, query: Call, op: str, first: _Limit, rest: _Limit) -> _Limit:
        if not (infinite := {part.value for part in (first, rest)}.intersection(INFINITE)):
            other = fresh("y", [self.name])
            return self._by_continuity(query, app(op, Var(self.name), Var(other)), first, rest, other)
        g, h = sorted((first, rest), key=lambda part: part.value in INFINITE)
        require(op == "*" or (op == "+" and len(infinite) == 1), "the parts compete")
        way = self._sign(g.value) if op == "*" else 1
        values: dict[str, Given] = {
            "u": g.value,
            "v": h.value,
            "w": (value := h.value if way > 0 else -h.value),
        }
        values |= {"way": way} if op == "*" else {"finite": False}
        return _Limit(
            query, value, "limit_of_product" if op == "*" else "limit_of_sum", {"g": g, "h": h}, values
        )


def limit_of(formula: Term, name: str, point: Term, side: int, knows: Knows = knows_nothing) -> Term:
    """The limit from above (side 1) or from below (-1), where all that `knows` affirms is true."""
    return _Approach(name, point, side, knows).of(formula).value


def shown_limit(claim: Term, near: Term, signs: Term, prove: Prover) -> Step:
    """`limit(f, c, side) == v`, where f has values from c to `near`, and the parameters have these signs."""
    sequent = Sequent.of(claim)
    match sequent.body:
        case App("==", (Call("limit", (Binder(body=formula) as f, point, Num(side))), stated)):
            found = _Approach(f.names[0], point, int(side), conjuncts(signs).__contains__).of(formula)
        case _:
            raise Undecided("this gives no limit a value")
    step = found.step(sequent, near, functools.cache(prove))
    return linked(sequent, sequent.body, prove, step, app("==", found.value, stated))
