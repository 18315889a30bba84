"""Series, integrals, limits, optima and expectations, as they are typed and as they are printed."""

from typing import Any, cast

from ..checker.printer import Level, Printed, Printer
from ..checker.statements import conjuncts
from ..checker.terms import ONE, OO, TRUE, ZERO, App, Binder, Call, Term, Text, Var, app, is_op
from ..reading.calculus import ENDLESS, LAWS

_LOOPS = {name: kind for kind, name in ENDLESS.items()}


def as_loop(term: Term) -> Term:
    """A call on a function as the loop that it was read from, or a reading with the name that is typed."""
    match term:
        case Call(name, (Binder("->", ((x, _),), _, body), *rest)):
            if name in _LOOPS or name == "integral":
                return Binder(_LOOPS.get(name, name), ((x, app("range", *(*rest, OO)[:2])),), (), body)
            if name in LAWS:
                is_event = is_op(body, "if") and body.children[1:] == (ONE, ZERO)
                kind, body = ("P", body.children[0]) if is_event else ("E", body)
                return Binder(kind, ((x, app(LAWS[name], *rest)),), (), body)
            if name in ("convex_on", "concave_on"):
                on = None if rest == [-OO, OO] else app("list", *rest)
                return Call(name.removesuffix("_on"), term.args[:1], term.options).with_options(on=on)
    return term


def _minimised(call: Call) -> tuple[str, list[Term], Term]:
    f, where = call.args
    conditions = [part for part in conjuncts(where.children[-1]) if part != TRUE]
    return f.names[0] if isinstance(f, Binder) else "", conditions, f.children[-1]


class AsTyped(Printer):
    """The spelling that users type, which is read as the same term."""

    def node(self, term: Term) -> Printed:
        match term := as_loop(term):
            case Call("given", (inner,), ((_, assumed),)) if isinstance(inner, Call | Binder):
                return f"{self.show(inner)[:-1]}, assuming={self.show(assumed)})", Level.ATOM
            case Call("two_sided_limit", args):
                term = Call("limit", args)
            case Call("limit", (f, point, side)):
                named = None if point in (OO, -OO) else Text("right" if side == ONE else "left")
                term = Call("limit", (f, point)).with_options(side=named)
            case Call("minimum_point"):
                x, conditions, body = _minimised(term)
                return f"argmin({x}{self.where((), conditions)}: {self.show(body)})", Level.ATOM
        return super().node(term)


def typeset(printer: Any, term: Term) -> Printed | None:
    """By a `Typesetter`. None, for a term of no such kind."""

    def operator(sign: str, below: str, above: str, body: Term, after: str = "") -> Printed:
        return (
            f"{printer.scripted(sign, below, above)} {printer.show(body, Level.PRODUCT)}{after}",
            Level.RANGE,
        )

    def limit(x: str, point: Term, side: Term | None, body: Term) -> Printed:
        target = printer.show(point)
        if side and point not in (OO, -OO):
            target = printer.scripted(
                printer.show(point, Level.ATOM), above=printer.symbol("+" if side == ONE else "-")
            )
        return operator(
            printer.function_name("lim"), f"{printer.name(x)} {printer.symbol('to')} {target}", "", body
        )

    def optimum(name: str, x: str, conditions: list[Term], body: Term) -> Printed:
        return operator(printer.function_name(name), printer.listed(conditions or [Var(x)]), "", body)

    match as_loop(term):
        case Binder("integral", ((x, App(_, (low, high))),), _, body):
            measure = f"{printer.symbol('juxtapose')}{printer.words('d')}{printer.name(x)}"
            return operator(printer.symbol("integral"), printer.show(low), printer.show(high), body, measure)
        case Binder("sum" | "prod" as kind, ((k, App("range", (low, high))),), (), body) if high == OO:
            start = printer.name(k) + printer.symbol("==") + printer.show(low)
            return operator(printer.symbol(kind), start, printer.show(high), body)
        case Binder("E" | "P" as kind, ((x, law),), _, body):
            head = printer.scripted(
                printer.function_name(kind), f"{printer.name(x)} {printer.symbol('~')} {printer.show(law)}"
            )
            return head + printer.enclosed("[", printer.show(body), "]"), Level.ATOM
        case Binder("inf" | "sup" as kind, ((x, domain),), conditions, body):
            member = [] if is_op(domain, "R") and conditions else [app("in", Var(x), domain)]
            return optimum(kind, x, [*member, *conditions], body)
        case Call("minimum_point") as call:
            return optimum("argmin", *_minimised(call))
        case Call("limit" | "two_sided_limit", (Binder("->", ((x, _),), _, body), point, *side)):
            return limit(x, point, side[0] if side else None, body)
        case Call("given", (inner,)):  # the condition stands with the statement's quantifier
            return cast(Printed, printer.node(inner))
        case Call("convex" | "concave") as call if call != term:
            return cast(Printed, printer.node(call))
    return None
