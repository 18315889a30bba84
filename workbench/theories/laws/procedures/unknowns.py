"""Statements about all classes. The classes of one statement share their points."""

from collections.abc import Hashable, Iterable, Iterator

from workbench.checker.definedness import Integers, defined, parts_read
from workbench.checker.equivalence import normal_key
from workbench.checker.errors import require
from workbench.checker.operators import COMPARISONS, CONNECTIVES
from workbench.checker.registry import Need, procedure
from workbench.checker.sequents import Sequent, is_finite
from workbench.checker.statements import all_of, conjuncts, form, implication
from workbench.checker.terms import FALSE, ONE, OO, TRUE, ZERO, App, Binder, Call, Num, Term, app, is_op
from workbench.checker.theory import library

CLASSES = app("classes")
# An operation with an argument of oo is oo, if each other argument meets this: the first, and the later ones.
_UNBOUNDED = {"*": ("u > 0", "u > 0"), "^": ("u > 1", "u > 0"), "/": ("false", "u > 0")}
_UNBOUNDED |= dict.fromkeys(("+", "exp", "log", "log2", "sqrt", "floor", "ceil"), ("true", "true"))
_RANGES = {"tree": "u in N", "ladder": "u in N", "covering": "u >= 0", "packing": "u >= 0"}  # to have a value


def prenex(statement: Term) -> Sequent:
    """With nested universal quantifiers and implications merged."""
    if (outer := Sequent.of(statement)).body == statement:
        return outer
    inner = prenex(outer.body)
    require(set(inner.names).isdisjoint(outer.names), "a variable is declared twice")
    conditions = (*conjuncts(*outer.conditions), *inner.conditions)
    return Sequent(outer.variables + inner.variables, conditions, inner.body)


def _all_zero(signs: Iterable[Term]) -> Term:
    return all_of(app("==", sign, 0) for sign in signs if sign != ZERO)


class Unknowns:
    """A number becomes a sign and a real. It is that real at the sign 0, oo at 1, -oo at -1, or else open."""

    def __init__(self, context: Sequent) -> None:
        self.classes = {n: d for n, d in context.variables if is_op(d, "classes") and len(d.children) < 2}
        self.context = Sequent(tuple(each for each in context.variables if each[0] not in self.classes))
        self.known: dict[Hashable, Term] = {}

    def unknown(self, key: Hashable, domain: str) -> Term:
        if key not in self.known:
            self.context, self.known[key] = self.context.declaring(f"u{len(self.known)}", form(domain))
        return self.known[key]

    def points(self, subject: Term) -> Hashable:
        """Equal for classes that have the same points. It refuses a term that may be no class."""
        match subject:
            case Call("dual", (inner,)):
                return inner, self.points(inner)
            case Call("complement" | "union" | "meet" | "join", parts):
                require(len(shared := {*map(self.points, parts)}) == 1, "the classes may have other points")
                return shared.pop()
        require(str(subject) in self.classes, f"{str(subject)[:60]} may be no class")
        return self.classes[str(subject)]

    def number(self, term: Term) -> tuple[Term, Term]:
        match term:
            case _ if is_finite(term) or term == OO:
                return (ONE, ZERO) if term == OO else (ZERO, term)
            case Call(name, (subject, *_)) if self.points(subject) and library().is_total(term):
                key, domain = normal_key(term), "Z" if library().is_count(name) else "R"
                return self.unknown((key, "sign"), "range(-1, 1)"), self.unknown(key, domain)
            case App("if", (test, chosen, other)):
                known, (s, u), (t, v) = self.truth(test), self.number(chosen), self.number(other)
                return app("if", known, s, t), app("if", known, u, v)
            case App("min" | "max" as end, (one, *rest)) if rest:
                other = app(end, *rest) if rest[1:] else rest[0]
                return self.number(app("if", app("<=" if end == "min" else ">=", one, other), one, other))
        is_sum = isinstance(term, Binder) and len(term.children) == 2 and is_finite(term.body)
        require(isinstance(term, App) or is_sum, f"{str(term)[:60]} is no number that can be an unknown")
        signs, reals = zip(*map(self.number, term.children), strict=True)
        real, op = term.rebuilt(reals), term.op if isinstance(term, App) else ""
        if op == "neg" or (op == "+" and len(signs) - signs.count(ZERO) == 1):
            return term.rebuilt(sign for sign in signs if sign != ZERO or op == "neg"), real
        if op == "sauer":
            valued = form("0 if s == 0 and 0 <= t <= 1 else 2", s=signs[0], t=signs[1])
            return valued, form("2^n if t == 1 else real", t=signs[1], n=reals[0], real=real)
        first, later = _UNBOUNDED.get(op, ("false", "false"))
        rising = (
            form(f"s == 1 or s == 0 and {later if i else first}", s=sign, u=u)
            for i, (sign, u) in enumerate(zip(signs, reals, strict=True))
        )
        is_known = op in _UNBOUNDED and (op != "/" or signs[1] == ZERO)
        return app("if", _all_zero(signs), 0, app("if", all_of(rising), 1, 2) if is_known else 2), real

    def truth(self, term: Term) -> Term:
        """A comparison with an open side is an unknown of its own, so that nothing follows from it."""
        match term:
            case _ if is_finite(term):
                return term
            case Call("same_points", (one, other)) if self.points(one) == self.points(other):
                return TRUE
            case Call(name, (subject, *_)) if name in ("subclass", "same_points") or library().is_total(term):
                self.points(subject)
                return app(">", self.unknown(normal_key(term), "R"), 0)
            case App(op) if op in (*CONNECTIVES, "if"):
                return term.map(self.truth)
        require(is_op(term, *COMPARISONS, "in"), f"{str(term)[:60]} is no plain statement")
        (s, u), (t, v) = map(self.number, term.children)
        infinite = FALSE if is_op(term, "in") else term.rebuilt((s, t))
        if open_signs := [form("-1 <= s <= 1", s=sign) for sign in (s, t) if sign.children]:
            infinite = app("if", all_of(open_signs), infinite, app(">", self.unknown(object(), "R"), 0))
        return app("if", _all_zero((s, t)), term.rebuilt((u, v)), infinite)


def _valued(term: Term, integers: Integers = frozenset()) -> Term:
    """That no comparison meets `oo - oo` or the like where it is read, since `or` could pass over one."""
    if isinstance(term, Call) and term.name in _RANGES and not isinstance(term.args[1], Num):
        return all_of([_valued(inside := form(_RANGES[term.name], u=term.args[1]), integers), inside])
    sides = term.children if is_op(term, *COMPARISONS, "in") else ()
    sums = (side for side in sides if isinstance(side, App) and not is_finite(side) and side != OO)
    return all_of([*parts_read(term, integers, _valued), *(app("<=", side, OO) for side in sums)])


def with_values(claim: Sequent) -> list[Term]:
    """The conditions and the body of a statement that says the same, and that it has a value."""
    conditions = (implication(_valued(condition), condition) for condition in claim.conditions)
    return [*conditions, all_of([_valued(implication(all_of(claim.conditions), claim.body)), claim.body])]


def about_numbers(claim: Term, facts: list[Term]) -> Term:
    unknowns, assumed = Unknowns(sequent := prenex(claim)), []
    for fact in map(prenex, facts):
        require(set(fact.variables) <= set(sequent.variables), "a fact has a variable of its own")
        assumed.append(app("if", all_of(fact.conditions), fact.body, TRUE) if fact.conditions else fact.body)
    *conditions, body = map(unknowns.truth, (*assumed, *with_values(sequent)))
    return unknowns.context.assuming(*conditions).under(body)


@procedure
def queries_as_unknowns(claim: Term, facts: list[Term]) -> Iterator[Need]:
    """The facts imply the claim about all classes, whatever values in the extended reals its queries take."""
    yield from (*facts, defined(claim), about_numbers(claim, facts))
