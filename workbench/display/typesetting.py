"""How terms look in print: fractions, scripts, cases and Greek letters. LaTeX and MathML spell these."""

import abc
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from ..checker.operators import COMPARISONS
from ..checker.printer import Level, Printed, Printer, digits
from ..checker.terms import (
    LABELS,
    REALS,
    App,
    Binder,
    Call,
    Declaration,
    Num,
    Term,
    Var,
    is_negative,
    is_op,
    subterms,
    term_of,
)
from ..reading.greek import GREEK
from ..reading.signatures import SIGNATURES
from .calculus import typeset
from .spelling import CLAUSES, decimal

# TeX nests 255 groups, and a browser 512 elements. The outer levels of a deeper term are set on one line.
DEEPEST_STACK = 30
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_QUERY_NAMES = {
    **{"vc": "VCdim", "ldim": "Ldim", "pdim": "Pdim", "natarajan": "Ndim", "graph_dim": "Gdim"},
    **{"ds_dim": "DSdim", "teaching": "TD", "rtd": "RTD", "vc_density": "VCdensity"},
}
# What a query asserts, and what its negation does. Numbers stand for its arguments.
_PHRASES = {
    "shatters": ("0 shatters 1", "0 does not shatter 1"),
    "shatters_tree": ("0 shatters the tree 1", "0 does not shatter the tree 1"),
    "tree": ("0 shatters a tree of depth 1", "0 shatters no tree of depth 1"),
    "ladder": ("0 has a ladder of length 1", "0 has no ladder of length 1"),
    **{
        name: (f"0 is {quality}", f"0 is not {quality}")
        for name, quality in {
            "nip": "NIP",
            "stable": "stable",
            "pac_learnable": "PAC learnable",
            "online_learnable": "online learnable",
            "calibrated": "calibrated",
            "convex": "convex",
            "concave": "concave",
            "linear_fractional": "linear-fractional",
        }.items()
    },
}


def _body(option: str, given: Term) -> Term:
    """Reading makes a condition on p[j] or f[j] a function of that vector, which goes without saying."""
    is_function = isinstance(given, Binder) and given.kind == "->"
    return given.children[-1] if is_function and option in ("assuming", "subject_to", "metric") else given


def _is_deep(*parts: Term) -> bool:
    return any(part.depth > DEEPEST_STACK for part in parts)


class Typesetter(Printer, abc.ABC):
    @abc.abstractmethod
    def letters(self, name: str) -> str:
        """A variable's name, in which Greek letters stand as themselves."""

    @abc.abstractmethod
    def words(self, text: str) -> str:
        """Our own text, with its spaces."""

    @abc.abstractmethod
    def scripted(self, base: str, below: str = "", above: str = "") -> str: ...

    @abc.abstractmethod
    def stacked(self, top: str, bottom: str, bar: bool = True) -> str:
        """A fraction or, without the bar, a binomial coefficient."""

    @abc.abstractmethod
    def radical(self, inside: str) -> str: ...

    @abc.abstractmethod
    def cases(self, rows: Sequence[tuple[str, str]]) -> str: ...

    def digits(self, written: str) -> str:
        return written

    def name(self, name: str) -> str:
        if parts := re.fullmatch(r"([^\W\d_]+)_?(\d+)|([^\W\d_]+)_(\w)", name):
            stem, index = filter(None, parts.groups())
            below = self.show(Num(Fraction(index))) if re.fullmatch(r"0|[1-9][0-9]{0,8}", index) else None
            return self.scripted(self.name(stem), below or self.letters(index))
        return self.letters(GREEK.get(name, name))

    def _word(self, name: str) -> str:
        """The name of a query or an option."""
        return self.name(name) if name in GREEK or len(name) == 1 else self.function_name(name)

    def _options(self, query: Call) -> list[str]:
        given = ((key, value) for key, value in query.options if key != "at" and value != Var(key))
        return [self._word(key) + self.symbol("==") + self.show(_body(key, value)) for key, value in given]

    def clauses(self, options: Sequence[tuple[str, Term]]) -> Iterator[str]:
        """The options of a loss, in words."""
        for key, (before, after) in CLAUSES.items():
            if (given := dict(options).get(key)) is not None and given != Var(key):
                yield self.words(before) + self.show(_body(key, given)) + self.words(after) * bool(after)

    def in_words(self, claim: Term, wrap: Callable[[str], str]) -> tuple[str, Term]:
        """The quantifiers that open a statement, with `wrap` around each formula in them; and the rest."""
        is_denied = is_op(claim, "not") and isinstance(claim.children[0], Binder)
        body = claim.children[0] if is_denied else claim
        variables, conditions = list[Declaration](), list[Term]()
        while isinstance(body, Binder) and body.kind == "forall":
            variables += body.variables
            conditions += body.conditions
            body = body.body
        if not variables:
            return "", claim
        sequences = {node.children[0] for node in subterms(claim) if is_op(node, "entry")}
        numbers = self.declared([each for each in variables if Var(each[0]) not in sequences])
        listed = [Var(name) for name, _ in variables if Var(name) in sequences]
        names = [*[f"sequences {wrap(self.listed(listed))}"] * bool(listed), *map(wrap, numbers)]
        given = " and ".join(wrap(self.show(each)) for each in conditions)
        opening = f"for all {' and '.join(names)}{' with ' * bool(given)}{given},"
        return "it is false that " * is_denied + opening, body

    def _phrase(self, query: Call, wording: str) -> Printed:
        parts = filter(None, re.split("([01])", wording))
        said = "".join(
            self.show(query.args[int(p)], Level.ATOM) if p.isdigit() else self.words(p) for p in parts
        )
        said += "".join(self.words(" ") + clause for clause in self.clauses(query.options))
        options = ", ".join(self._options(query.with_options(**dict.fromkeys(CLAUSES))))
        return said + (
            self.words(" ") + self.enclosed("(", options, ")") if options else ""
        ), Level.COMPARISON

    def node(self, term: Term) -> Printed:
        if isinstance(term, Call | Binder) and not _is_deep(term) and (printed := typeset(self, term)):
            return printed
        match term:
            case Call(name, args) if at := SIGNATURES[name].variable and term.option("at"):
                head = self.scripted(self._word(name), self.listed(args))
                return head + self.enclosed(
                    "(", ", ".join((self.show(at), *self._options(term))), ")"
                ), Level.ATOM
            case Call("fat", (subject, margin)):
                head = self.scripted(self.function_name("fat"), self.show(margin))
                return head + self.enclosed("(", self.show(subject), ")"), Level.ATOM
            case Call(name) if name in _PHRASES:
                return self._phrase(term, _PHRASES[name][0])
            case App("not", (Call(name) as query,)) if name in _PHRASES:
                return self._phrase(query, _PHRASES[name][1])
            case Call(name, args):
                inside = ", ".join((*map(self.show, args), *self._options(term)))
                return self._word(_QUERY_NAMES.get(name, name)) + self.enclosed("(", inside, ")"), Level.ATOM
            case App("range", (Num(first), Num(last)) as ends) if last == first + 1:
                return self.enclosed("{", self.listed(ends), "}"), Level.ATOM
            case App("range", ends):
                inside = f", {self.symbol('..')}, ".join(map(self.show, ends))
                return self.enclosed("{", inside, "}"), Level.ATOM
            case Binder("sum", ((index, App("range", (low, high))),), (), body) if not _is_deep(low, high):
                start = self.name(index) + self.symbol("==") + self.show(low)
                sign = self.scripted(self.symbol("sum"), start, self.show(high))
                return f"{sign} {self.show(body, Level.PRODUCT)}", Level.RANGE
            case Binder("sum" | "prod" | "min" | "max") if not _is_deep(term):
                return self._large_operator(term)
        return super().node(term)

    def _large_operator(self, loop: Binder) -> Printed:
        """With its variables and conditions below it. A condition such as `j != y` names its own variable."""
        named = {test.children[0] for test in loop.conditions if is_op(test, *COMPARISONS)}
        ranges = (
            self.name(name) if domain == LABELS else self.declared([(name, domain)])[0]
            for name, domain in loop.variables
            if domain != LABELS or Var(name) not in named
        )
        sign = self.symbol(loop.kind) if loop.kind in ("sum", "prod") else self.function_name(loop.kind)
        below = ", ".join((*ranges, *(self.show(test, Level.AND) for test in loop.conditions)))
        return f"{self.scripted(sign, below)} {self.show(loop.body, Level.PRODUCT)}", Level.RANGE

    def application(self, op: str, args: tuple[Term, ...]) -> Printed:
        if op == "apply" and isinstance(args[0], Var):
            return self.name(args[0].name) + self.enclosed("(", self.listed(args[1:]), ")"), Level.ATOM
        match op:
            case "*":
                return self.product(args)
            case "/":
                return self.quotient(*args)
            case "^":
                return self.power(*args)
            case "if":
                return self.conditional(*args)
            case "index" | "entry":
                return self.index(*args)
        return super().application(op, args)

    def declared(self, variables: Sequence[Declaration], bare_reals: bool = False) -> list[str]:
        if bare_reals and all(domain == REALS for _, domain in variables):
            return super().declared(variables, bare_reals)
        return [
            f"{self.listed(Var(name) for name, _ in group)} {self.symbol('in')} {self.show(domain)}"
            for domain, group in itertools.groupby(variables, key=lambda declaration: declaration[1])
        ]

    def rational(self, value: Fraction) -> Printed:
        if value.denominator == 1:
            return super().rational(value)
        if value.numerator == 1 and re.fullmatch("10{5,}", bottom := digits(value.denominator)):
            return self.power(term_of(10), term_of(1 - len(bottom)))
        if written := decimal(value, least_denominator=100) * (value.denominator % 5 == 0):
            return self.digits(written), Level.ATOM
        return self.quotient(Num(Fraction(value.numerator)), Num(Fraction(value.denominator)))

    def stacks(self, top: Term, bottom: Term) -> bool:
        """Whether a fraction has a bar, and not a slash."""
        return not _is_deep(top, bottom)

    def quotient(self, top: Term, bottom: Term) -> Printed:
        if not self.stacks(top, bottom):
            parts = self.show(top, Level.PRODUCT), self.show(bottom, Level.POWER)
            return self.symbol("/").join(parts), Level.PRODUCT
        return self.stacked(self.show(top), self.show(bottom)), Level.POWER

    def power(self, base: Term, exponent: Term) -> Printed:
        if _is_deep(base, exponent):
            return self.symbol("^").join(
                self.show(part, Level.ATOM) for part in (base, exponent)
            ), Level.POWER
        return self.scripted(self.show(base, Level.ATOM), above=self.show(exponent)), Level.POWER

    def index(self, vector: Term, position: Term) -> Printed:
        if _is_deep(position):
            return self.show(vector) + self.enclosed("[", self.show(position), "]"), Level.ATOM
        return self.scripted(self.show(vector), self.show(position)), Level.ATOM

    def product(self, factors: Sequence[Term]) -> Printed:
        # A fraction with a slash needs brackets before another factor.
        sign, lead = ("-", -factors[0]) if is_negative(factors[0]) else ("", factors[0])
        printed = sign + self.show(
            lead, Level.POWER if is_op(lead, "/") or not lead.children else Level.PRODUCT
        )
        for factor in factors[1:]:
            first = factor.children[0] if is_op(factor, "^", "factorial") else factor
            needs_dot = isinstance(first, Num) or is_op(factor, "/")
            printed += self.symbol("*" if needs_dot else "juxtapose") + self.show(factor, Level.POWER)
        return printed, Level.PRODUCT

    def function(self, name: str, args: Sequence[Term]) -> Printed:
        if name in _FENCES:
            return self.enclosed(_FENCES[name][0], self.listed(args), _FENCES[name][1]), Level.ATOM
        if name == "dot":
            return self.enclosed("⟨", self.listed(args), "⟩"), Level.ATOM
        if name == "cdot":
            return self.joined("*", args, Level.POWER), Level.PRODUCT
        if name == "norm":
            bars = self.enclosed("‖", self.show(args[0]), "‖")
            return (self.scripted(bars, self.show(args[1])), Level.POWER) if args[1:] else (bars, Level.ATOM)
        if name == "sqrt" and not _is_deep(*args):
            return self.radical(self.listed(args)), Level.ATOM
        if name == "binomial" and not _is_deep(*args):
            return self.stacked(self.show(args[0]), self.show(args[1]), bar=False), Level.ATOM
        if name == "factorial":
            return self.show(args[0], Level.ATOM) + self.symbol("!"), Level.POWER
        if name == "log2":
            head = self.scripted(self.function_name("log"), self.show(Num(Fraction(2))))
            return head + self.enclosed("(", self.listed(args), ")"), Level.ATOM
        return super().function(name, args)

    def conditional(self, condition: Term, chosen: Term, other: Term) -> Printed:
        branches, last = [(chosen, condition)], other
        while is_op(last, "if"):
            test, value, last = last.children
            branches.append((value, test))
        if _is_deep(last, *itertools.chain(*branches)):
            return super().application("if", (condition, chosen, other))
        rows = [(self.show(value), self.words("if ") + self.show(test)) for value, test in branches]
        return self.cases([*rows, (self.show(last), self.words("otherwise"))]), Level.RANGE

    def definition(self, name: str, meaning: Term) -> str:
        """`H = {...}`, or `L(t) = ...` for a function."""
        head = self.name(name)
        if isinstance(meaning, Binder) and meaning.kind == "->":
            head += self.enclosed("(", self.listed(map(Var, meaning.names)), ")")
            meaning = meaning.body
        return f"{head} {self.symbol('==')} {self.show(meaning)}"
