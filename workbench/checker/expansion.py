"""Write out a theory's text at given values, so that no function, list or class is a variable any more.

A function is applied, a loop over a given list is unrolled, and a variable over `R^3`, `points(H)` or
`concepts(H)` becomes as many numbers. Given values are copied and never looked into, but for a function
that is applied to a vector. The result has the same value, and has none in the same places; what cannot
be written out is refused.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .arithmetic.polynomials import whole
from .arithmetic.signs import is_complex
from .definedness import defined
from .errors import MAX_ITEMS, Rejected, TooLarge, Undecided, require
from .evaluate import flattened, folded_app, integer_of, listed, literal, members, short_circuit
from .operators import COMPARISONS, LOOPS, NUMBER_SETS, QUANTIFIERS
from .sequents import Block, Indexed, is_finite, is_finite_real, renamed, widened
from .sorts import Domains, has_query, is_query, sort_of
from .statements import all_of, forall, negation, quantified
from .terms import (
    FALSE,
    NATURALS,
    OO,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Scope,
    Term,
    Text,
    Var,
    app,
    family,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from .theory import Definition, library

_QUANTIFIED = {"all": "forall", "any": "exists"}
_PLAIN = (*NUMBER_SETS, "range", "set")
_OF_A_CLASS = ("points", "concepts", "parameters")
_INDICES = "#indices"
_INFINITIES = frozenset((OO, -OO))


@dataclass(frozen=True)
class Expansion:
    """`values` are those of the text's variables. `scope` holds each variable that a value may mention."""

    scope: Domains
    values: Mapping[str, Term] = field(default_factory=dict)

    def given(self, values: Mapping[str, Term], block: Block | None = None) -> Expansion:
        return Expansion({**self.scope, **dict(block.variables if block else ())}, {**self.values, **values})

    def __call__(self, term: Term) -> Term:
        match term:
            case Var(name):
                return self.values.get(name, term)
            case App("root") if not term.free:
                return term
            case App("labels") if _INDICES in self.values:
                return self.values[_INDICES]
            case App("and" | "or" as op, args):
                return short_circuit(op, map(self, args))
            case App("implies", (condition, conclusion)):
                known = self(condition)
                return TRUE if known == FALSE else folded_app("implies", known, self(conclusion))
            case App("if", (condition, chosen, other)):
                if (known := self(condition)) in (TRUE, FALSE):
                    return self(chosen if known == TRUE else other)
                return app("if", known, self(chosen), self(other))
            case App(op, args):
                return self._operation(op, [self(arg) for arg in args])
            case Call():
                call = term.rebuilt(map(self, term.children))
                short = any(each.abbreviation for each in library().definitions(term.name))
                return self.unfolded(call) if short and isinstance(call, Call) else call
            case Family():
                point, concept, body = self._indexed(term)
                require(not point.conditions, "a class with constrained points has no formula of its own")
                found = family(point.variables, concept.variables, concept.conditions, body)
                return replace(found, kind=term.kind)
            case Binder():
                return self._binder(term)
        return term

    def _operation(self, op: str, args: list[Term]) -> Term:
        match op, args:
            case "apply", [function, *arguments]:
                return self.applied(function, arguments)
            case "len", [App("#vector", (_, length))]:
                return length
            case "index", [App("#vector", (terms, _)) as vector, Var(name)]:
                require(self.scope[name] == self._indices(vector), "the index may be out of range")
                return app("entry", terms, Var(name))
            case "len", [vector]:
                return term_of(len(listed(vector)))
            case "index", [vector, position]:
                index, parts = _integer(position), listed(vector)
                require(0 <= index < len(parts), f"the index {index} is not in 0..{len(parts) - 1}")
                return parts[index]
            case "in", [element, domain]:
                return self.membership(element, domain)
            case "is_class", [subject]:
                return literal(sort_of(subject, self.scope) in ("class", "list"))
            case "undefined", [inner] if not has_query(inner):
                return folded_app("not", defined(inner))
            case "==" | "!=", [App("tuple" | "list") as left, right]:
                ones, others = flattened([left]), flattened([right])
                require(len(ones) == len(others), "the two sides have different lengths")
                equal = short_circuit(
                    "and", (folded_app("==", *pair) for pair in zip(ones, others, strict=True))
                )
                return equal if op == "==" else folded_app("not", equal)
            case _, [_, _] if op in COMPARISONS and not _INFINITIES.isdisjoint(args):
                finite = (isinstance(a, Var) and is_op(self.scope[a.name], "R", "Z", "N") for a in args)
                return folded_app(op, *(ZERO if known else a for a, known in zip(args, finite, strict=True)))
        return folded_app(op, *args)

    def applied(self, function: Term, arguments: Sequence[Term]) -> Term:
        """`H(h, x)` says that the point x lies in the concept h. What is no function is a constant one."""
        if sort_of(function) in ("class", "valued"):
            point, concept, body = self.indexed(function)
            require(len(arguments) == 2, "a class takes a concept and a point")
            if sort_of(body) != "truth":
                is_nonreal = is_complex(function) or self._may_be_complex(function)
                require(is_finite_real(body) and not is_nonreal, "a label may not be real")
            return substitute(body, concept.matched(arguments[0]) | point.matched(arguments[1]))
        if not (isinstance(function, Binder) and function.kind == "->"):
            return function
        if not _takes_vector(function):
            return substitute(function.body, Block(function.variables).matched(app("tuple", *arguments)))
        require(len(arguments) == len(function.names), "the function takes another number of arguments")
        indices = self._indices(arguments[0])  # for a loop with no range of its own
        values = dict(zip(function.names, arguments, strict=True))
        return Expansion(self.scope, values | {_INDICES: indices})(function.body)

    def _indices(self, vector: Term) -> Term:
        return app("range", 0, folded_app("+", self._operation("len", [vector]), term_of(-1)))

    def _definition(self, call: Call) -> tuple[Expansion, Term]:
        def fits(definition: Definition) -> bool:
            required = {name for name, default in definition.options if default is None}
            known = dict(definition.options).keys()
            return len(definition.parameters) == len(call.args) and required <= given.keys() <= known

        given = dict(call.options)
        fitting = list(filter(fits, library().definitions(call.name)))
        if len(fitting) != 1:
            raise Undecided(f"{call.name} has no definition with these arguments")
        inner = Expansion(self.scope, dict(zip(fitting[0].parameters, call.args, strict=True)) | given)
        for name, default in fitting[0].options:
            inner = inner.given({name: inner(default)} if default and name not in given else {})
        return inner, fitting[0].body

    def unfolded(self, call: Call) -> Term:
        inner, body = self._definition(call)
        return inner(body)

    def indexed(self, subject: Term) -> Indexed:
        """The points, the concepts and the formula of a class that is typed as one, or defined as one."""
        if isinstance(subject, Family):
            return Indexed(Block(subject.point), Block(subject.parameters, subject.conditions), subject.body)
        if not isinstance(subject, Call):
            raise Undecided("the class is not given by a formula")
        if not subject.free and (self.scope or self.values):  # it is the same in every scope
            return _closed_class(subject)
        inner, body = self._definition(subject)
        return inner._indexed(body) if isinstance(body, Family) else self.indexed(inner(body))

    def _indexed(self, text: Family) -> Indexed:
        inner, point = self._declared(text.point, ())
        inner, concept = inner._declared(text.parameters, text.conditions)
        if any(is_op(inner(Var(name)), "#vector") for name in text.point_names):
            raise Undecided("a point of an open length would have many names")
        if not point.variables:  # a space of no dimensions has one point
            point = Block(((fresh("x", inner.scope), app("set", 0)),), point.conditions)
        require(not any(part.free & set(point.names) for part in concept.terms), "a constraint has the point")
        return Indexed(point, concept, inner(text.body))

    def _may_be_complex(self, term: Term) -> bool:
        return bool(term.free) and any(map(is_complex, self.scope.values()))

    def _block(self, domain: App) -> Block:
        """The variables behind `points(H)`, `concepts(H)`, or `parameters(H)`, which meet no constraint.

        `points(G, H)` asks that the two classes have the same points.
        """
        first, *others = map(self.indexed, domain.args)
        if domain.op != "points":
            return (
                first.concept
                if domain.op == "concepts"
                else widened(first.concept, self._may_be_complex(domain))
            )
        mine = renamed(first.point, self.scope)
        for other in others:
            require(other.point.at(mine.value) == mine.at(mine.value), "the classes have different points")
        return first.point

    def declare(self, name: str, domain: Term) -> tuple[Block, Term]:
        """New variables for any member of a domain, and that member in terms of them."""
        match domain:
            case App("^", (App("R"), Var() as length)) if self.scope[length.name] == NATURALS:
                # A sequence, of which so many terms are read.
                block = Block(((fresh(name, self.scope), REALS),))
                return block, app("#vector", block.value, length)
            case App("^", (base, length)):
                block, parts = Block(), list[Term]()
                for position in range(_length(length)):
                    more, part = self.given({}, block).declare(f"{name}{position + 1}", base)
                    block, parts = block + more, [*parts, part]
                return block, app("list", *parts)
            case App(op) if op in _OF_A_CLASS:
                block = renamed(self._block(domain), self.scope)
            case Family(parameters=()):
                block = renamed(Block(domain.point, (*domain.conditions, domain.body)), self.scope)
            case App(op, args) if op in _PLAIN or (op == "classes" and args):
                block = Block(((fresh(name, self.scope), domain),))
            case _:
                raise Undecided(f"a variable over {str(domain)[:80]} cannot be written out")
        return block, block.value

    def _declared(
        self, variables: Sequence[tuple[str, Term]], conditions: Sequence[Term]
    ) -> tuple[Expansion, Block]:
        inner, block = self, Block()
        for name, domain in variables:
            more, member = inner.declare(name, inner(domain))
            inner, block = inner.given({name: member}, more), block + more
        return inner, block + Block((), tuple(map(inner, conditions)))

    def membership(self, element: Term, domain: Term) -> Term:
        """That the element lies in the domain. One of another shape is refused."""
        sort = sort_of(element, self.scope)
        match domain:
            case App("^", (base, length)):
                require(len(listed(element)) == _length(length), "a list has the wrong length")
                return self.membership(element, app("lists", base))
            case App("lists", (base,)):
                return short_circuit("and", (self.membership(part, base) for part in listed(element)))
            case App("functions", (*sources, target)):
                return self._maps_into(element, [], sources, target)
            case App("functions"):  # real where they have a value
                is_function = isinstance(element, Binder) and element.kind == "->"
                is_real = is_function and is_finite_real(element.children[-1])
                require(is_real and not self._may_be_complex(element), "a real function is needed")
                return TRUE
            case App("classes" | "valued" as op, ()) if sort in ("class", "list", op):
                is_real = is_finite(element) and not (is_complex(element) or self._may_be_complex(element))
                require(sort != "valued" or is_real, "a label may be no real number")
                with contextlib.suppress(Undecided):
                    point, concept, body = self.indexed(element)
                    return defined(Binder("forall", *(point + concept), body))
                return defined(element)
            case App("class_or", (other,)):
                return self.membership(element, app("classes") if sort in ("class", "list") else other)
            case App("booleans") if sort == "truth":
                settled = app("or", element, negation(element)) if has_query(element) else TRUE
                return all_of([defined(element), settled])
            case App("extended", (App("functions", ()),)):  # a query is real or infinite where it has a value
                is_query_of = isinstance(element, Binder) and element.kind == "->" and is_query(element.body)
                require(is_query_of and sort_of(element.children[-1]) == "number", "a query is needed")
                return TRUE
            case App("extended") if is_op(element, "if"):
                condition, *branches = element.children
                return app("if", condition, *(self.membership(branch, domain) for branch in branches))
            case App("extended", (base,)):
                return TRUE if element in (OO, -OO) else self.membership(element, base)
            case App(op) if op in _OF_A_CLASS:
                return self._within(self._block(domain), element)
            case Family(parameters=()):
                return self._within(Block(domain.point, (*domain.conditions, domain.body)), element)
            case App("set", words) if sort == "text" and all(isinstance(word, Text) for word in words):
                return literal(element in words)
            case App(op) if op in _PLAIN and sort == "number":
                declared = isinstance(element, Var) and self.scope.get(element.name) == domain
                return TRUE if declared and not domain.free else folded_app("in", element, domain)
        raise Rejected(f"{str(element)[:80]} is no member of {str(domain)[:80]}")

    def _maps_into(self, function: Term, given: list[Term], sources: Sequence[Term], target: Term) -> Term:
        """That a function has a value in the target, for all its further arguments."""
        if not sources:
            return self.membership(self.applied(function, given), target)
        first, *rest = sources
        if is_op(first, "range") and not first.free:  # it may be an index
            cases = (self._maps_into(function, [*given, each], rest, target) for each in _members(first))
            return short_circuit("and", cases)
        block, argument = self.declare("t", first)
        return forall(*block, self.given({}, block)._maps_into(function, [*given, argument], rest, target))

    def _within(self, block: Block, element: Term) -> Term:
        domains, conditions = block.at(element)
        pairs = zip(block.matched(element).values(), domains, strict=True)
        return short_circuit("and", (*itertools.starmap(self.membership, pairs), *conditions))

    def _assignments(self, variables: Sequence[tuple[str, Term]]) -> Iterator[Expansion]:
        if not variables:
            yield self
            return
        for member in _members(self(variables[0][1])):
            yield from self.given({variables[0][0]: member})._assignments(variables[1:])

    def _binder(self, text: Scope) -> Term:
        # In a function of a vector, the variable of a quantifier may be an index.
        is_loop = text.kind not in QUANTIFIERS or (_INDICES in self.values and defined(text) == TRUE)
        if text.kind in LOOPS and is_loop and not self._has_open_range(text):
            return self._unrolled(text)
        kind = _QUANTIFIED.get(text.kind, text.kind)
        require(kind != "list", "the length of a list must be given")
        inner, block = self._declared(text.variables, text.conditions)
        body = inner(text.body)
        if kind in QUANTIFIERS:
            return quantified(kind, *block, body)
        if kind == "sum" and block.conditions and _INDICES in self.values:
            return Binder(kind, block.variables, (), app("if", all_of(block.conditions), body, ZERO))
        if kind == "->":
            require(not any(is_op(inner(Var(name)), "#vector") for name in text.names), "a length is open")
            return Binder(kind, block.variables, (), body) if block.variables else body
        require(block.variables, "there is no variable to range over")
        return Binder(kind, *block, body)

    def _has_open_range(self, loop: Scope) -> bool:
        domain = self(loop.variables[0][1])
        return is_op(domain, *NUMBER_SETS, *_OF_A_CLASS) or (is_op(domain, "range") and bool(domain.free))

    def _unrolled(self, loop: Scope) -> Term:
        parts = []
        for count, inner in enumerate(self._assignments(loop.variables)):
            if count >= MAX_ITEMS:
                raise TooLarge(f"this loop is past the limit of {MAX_ITEMS:,} items")
            if (wanted := short_circuit("and", map(inner, loop.conditions))) == FALSE:
                continue
            part = inner(loop.body)
            if wanted != TRUE:
                require(loop.kind in ("sum", "prod", "all", "any"), "the loop's condition must be settled")
                guarded = {"all": app("implies", wanted, part), "any": app("and", wanted, part)}
                part = guarded.get(loop.kind, app("if", wanted, part, app(LOOPS[loop.kind])))
            parts.append(part)
        require(parts or loop.kind not in ("min", "max"), "there is nothing to choose from")
        op = LOOPS[loop.kind]
        return short_circuit(op, parts) if op in ("and", "or") else folded_app(op, *parts)


@functools.lru_cache(maxsize=1 << 8)
def _closed_class(subject: Call) -> Indexed:
    return Expansion({}).indexed(subject)


def _integer(term: Term) -> int:
    return integer_of(term) if (known := whole(term)) is None else known


@functools.lru_cache(maxsize=1 << 10)
def _takes_vector(function: Binder) -> bool:
    vectors = (node.children[0] for node in subterms(function.body) if is_op(node, "index"))
    return not set(vectors).isdisjoint(map(Var, function.names))


def _length(count: Term) -> int:
    require(0 <= (length := _integer(count)) <= MAX_ITEMS, "a length is out of range")
    return length


def _members(domain: Term) -> Iterable[Term]:
    match domain:
        case App("^", (base, length)):
            return (app("list", *row) for row in itertools.product(_members(base), repeat=_length(length)))
        case App("range" | "set"):
            return map(literal, members(domain))
    return listed(domain)
