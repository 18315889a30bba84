"""The one traversal behind the text and LaTeX printers: where brackets are needed."""

import itertools
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from .operators import COMPARISONS
from .terms import (
    LABELS,
    REALS,
    App,
    Binder,
    Call,
    Declaration,
    Family,
    Num,
    Term,
    Text,
    Var,
    is_negative,
    is_op,
)


class Level(IntEnum):
    """How tightly a printed term holds together."""

    BINDER = 0
    IMPLIES = 1
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    RANGE = 6
    SUM = 7
    REMAINDER = 8
    PRODUCT = 9
    POWER = 10
    ATOM = 11


Printed = tuple[str, Level]


def digits(number: int) -> str:
    # str() refuses integers of more than 4,300 digits.
    return str(Decimal(number))


def _is_long_chain(term: Term, op: str) -> bool:
    """Brackets that only guide the eye would take such a term past the limit on their nesting."""
    return is_op(term, op) and term.depth > 10


class Printer:
    """Prints the language itself. A subclass changes the spelling of symbols and of a few shapes."""

    def symbol(self, plain: str) -> str:
        return plain

    def name(self, name: str) -> str:
        return name

    def function_name(self, name: str) -> str:
        return name

    def quoted(self, text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        return opening + inside + closing

    def rational(self, value: Fraction) -> Printed:
        if value.denominator == 1:
            return digits(value.numerator), Level.ATOM
        return f"{digits(value.numerator)}/{digits(value.denominator)}", Level.PRODUCT

    def function(self, name: str, args: Sequence[Term]) -> Printed:
        return self.function_name(name) + self.enclosed("(", self.listed(args), ")"), Level.ATOM

    def show(self, term: Term, at_least: Level = Level.BINDER) -> str:
        printed, level = self.node(term)
        return printed if level >= at_least else self.enclosed("(", printed, ")")

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(self.show(term) for term in terms)

    def joined(self, op: str, terms: Iterable[Term], level: Level) -> str:
        return f" {self.symbol(op)} ".join(self.show(term, level) for term in terms)

    def node(self, term: Term) -> Printed:
        match term:
            case Num() | App() if is_negative(term):
                return "-" + self.show(-term, Level.PRODUCT), Level.PRODUCT
            case Num(value):
                return self.rational(value)
            case Var(name):
                return self.name(name), Level.ATOM
            case Text(value):
                return self.quoted(value), Level.ATOM
            case App(op, args):
                return self.application(op, args)
            case Call(name, args, options):
                named = (f"{self.function_name(key)}={self.show(value)}" for key, value in options)
                inside = ", ".join((*map(self.show, args), *named))
                return self.function_name(name) + self.enclosed("(", inside, ")"), Level.ATOM
            case Family():
                return self.family(term), Level.ATOM
            case Binder():
                return self.binder(term)
        raise TypeError(f"cannot print a {type(term).__name__}")

    def application(self, op: str, args: tuple[Term, ...]) -> Printed:
        match op, args:
            case "+", (first, *rest):
                signed = (
                    f" - {self.show(-t, Level.REMAINDER)}"
                    if is_negative(t)
                    else f" + {self.show(t, Level.SUM)}"
                    for t in rest
                )
                return self.show(first, Level.SUM) + "".join(signed), Level.SUM
            case "*" | "/", (first, *rest):
                factors = (self.show(first, Level.PRODUCT), *(self.show(t, Level.POWER) for t in rest))
                return self.symbol(op).join(factors), Level.PRODUCT
            case "%", (top, bottom):
                left = self.show(top, Level.REMAINDER if _is_long_chain(top, op) else Level.PRODUCT)
                right = self.show(bottom, Level.POWER)
                return f"{left} {self.symbol('%')} {right}", Level.REMAINDER
            case "^", (base, exponent):
                raised = self.show(exponent, Level.POWER if _is_long_chain(exponent, op) else Level.ATOM)
                lower = (
                    f"({base})" if isinstance(base, Var) and base.bracketed else self.show(base, Level.ATOM)
                )
                return f"{lower}^{raised}", Level.POWER
            case "range", _:
                return self.symbol("..").join(self.show(arg, Level.SUM) for arg in args), Level.RANGE
            case "not", (inner,):
                needs = Level.ATOM if is_op(inner, *COMPARISONS) else Level.NOT
                return f"{self.symbol('not')} {self.show(inner, needs)}", Level.NOT
            case "and", _:
                return self.conjunction(args)
            case "or", _:
                return self.joined(op, args, Level.AND), Level.OR
            case "implies" | "iff", (first, last) if _is_long_chain(last, op):
                return f"{self.show(first, Level.OR)} {self.symbol(op)} {self.show(last)}", Level.IMPLIES
            case "implies" | "iff", _:
                return self.joined(op, args, Level.OR), Level.IMPLIES
            case "if", (condition, chosen, other):
                start = self.joined(op, (chosen, condition), Level.IMPLIES)
                return f"{start} {self.symbol('else')} {self.show(other)}", Level.BINDER
            case "index" | "entry", (vector, position):
                return f"{self.show(vector, Level.ATOM)}[{self.show(position)}]", Level.ATOM
            case "tuple" | "list" | "set", _:
                opening, closing = {"tuple": ("(", ")"), "list": ("[", "]"), "set": ("{", "}")}[op]
                return self.enclosed(opening, self.listed(args), closing), Level.ATOM
            case _, ():
                return self.symbol(op), Level.ATOM
            case _ if op in (*COMPARISONS, "in"):
                return self.joined(op, args, Level.RANGE), Level.COMPARISON
            case "classes", (points, labels):
                inside = f"{self.show(points)}, {self.function_name('labels')}={self.show(labels)}"
                return self.function_name(op) + self.enclosed("(", inside, ")"), Level.ATOM
            case "root", (Binder(body=polynomial), position):
                return self.function(op, (polynomial, position))
            case "apply", (Var(name), *arguments):
                return self.function(name, arguments)
        return self.function(op, args)

    def conjunction(self, parts: Sequence[Term]) -> Printed:
        printed, level = self.show(parts[0], Level.NOT), Level.NOT
        for last, part in itertools.pairwise(parts):
            match last, part:
                case App(before, (_, shared)), App(op, (left, right)) if (
                    shared == left and before[0] == op[0] and op[0] in "<>"
                ):
                    printed += f" {self.symbol(op)} {self.show(right, Level.RANGE)}"
                case _:
                    printed, level = f"{printed} {self.symbol('and')} {self.show(part, Level.NOT)}", Level.AND
        return printed, level

    def declared(self, variables: Sequence[Declaration], bare_reals: bool = False) -> list[str]:
        groups = []
        # `(u, v) in R^2` would name two numbers.
        for (domain, _), group in itertools.groupby(variables, lambda v: (v[1], is_op(v[1], "^") and v[0])):
            names = [self.name(name) for name, _ in group]
            head = names[0] if len(names) == 1 else self.enclosed("(", ", ".join(names), ")")
            bare = bare_reals and all(over == REALS for _, over in variables)
            groups.append(head if bare else f"{head} {self.symbol('in')} {self.show(domain, Level.RANGE)}")
        return groups

    def where(self, declarations: Sequence[str], conditions: Sequence[Term]) -> str:
        parts = [*declarations, *(self.show(condition, Level.IMPLIES) for condition in conditions)]
        return f" {self.symbol('where')} {', '.join(parts)}" if parts else ""

    def family(self, term: Family) -> str:
        head = ", ".join(self.declared(term.point, bare_reals=True))
        where = self.where(self.declared(term.parameters), term.conditions)
        mark = f" {self.symbol('->')}" if term.kind == "valued" else self.symbol(":")
        return self.enclosed("{", f"{head}{mark} {self.show(term.body)}{where}", "}")

    def binder(self, term: Binder) -> Printed:
        head, body = ", ".join(self.declared(term.variables, bare_reals=True)), self.show(term.body)
        if term.kind == "->":
            return f"{head} {self.symbol('->')} {body}", Level.BINDER
        if term.kind in ("forall", "exists", "least", "inf", "sup"):
            inside = f"{head}{self.where((), term.conditions)}{self.symbol(':')} {body}"
            if term.kind not in ("forall", "exists"):
                return self.function_name(term.kind) + self.enclosed("(", inside, ")"), Level.ATOM
            return f"{self.symbol(term.kind)} {inside}", Level.BINDER
        pending = list(term.conditions)
        for position, (name, domain) in enumerate(term.variables):
            loop = self.name(name) if domain == LABELS else self.declared([(name, domain)])[0]
            if domain == LABELS and pending and pending[0].children[:1] == (Var(name),):
                loop = self.show(pending.pop(0)) if is_op(pending[0], *COMPARISONS) else loop
            body += f" {self.symbol('for')} {loop}"
            if pending and position == len(term.variables) - 1:
                body += f" {self.symbol('if')} {self.joined('and', pending, Level.AND)}"
        if term.kind == "list":
            return self.enclosed("[", body, "]"), Level.ATOM
        return self.function_name(term.kind) + self.enclosed("(", body, ")"), Level.ATOM
