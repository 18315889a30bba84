"""A statement about all the classes on k points, as a circuit with an input for each possible concept."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, TooLarge, Undecided, require
from workbench.checker.evaluate import Value, assignments, integer_of, items, literal
from workbench.checker.sorts import has_query, is_query, sort_of
from workbench.checker.statements import all_of, implication, quantified
from workbench.checker.terms import (
    QUANTIFIERS,
    App,
    Binder,
    Call,
    Scope,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from .circuits import OFF, ON, Circuit, Count, Wire, at_least
from .classes import is_explicit, system_of
from .formulas import attempted, operands_of
from .names import named, natural_of
from .unknowns import UnknownClass

Outcomes = dict[Value, Wire]  # exactly one of these wires is on; None stands for no value

MAX_POINTS = 12
_MOST_UNROLLED = 300
_MOST_KNOWN_CELLS = 1 << 12
_ALWAYS = ("nip", "stable", "pac_learnable", "online_learnable")
# Relabelling a point in every class at once changes none of the first, and permuting points none of either.
_BLIND_TO_LABELS = (
    *_ALWAYS,
    "vc",
    "ldim",
    "size",
    "growth",
    "shattered_sets",
    "tree",
    "mistakes",
    "complement",
    "union",
)
_BLIND_TO_ORDER = (*_BLIND_TO_LABELS, "ladder", "dual", "meet", "join")


@dataclass(frozen=True)
class OverClasses:
    """`forall` or `exists` over classes on so many points each. Other variables have moved into the body."""

    is_universal: bool
    points: tuple[tuple[str, int], ...]
    body: Term

    def instance(self, concepts: Sequence[Sequence[int]]) -> tuple[dict[str, Term], Term]:
        """The classes with these concepts, each given as the mask of its points; and the body for them."""
        tables: dict[str, Term] = {}
        for (name, size), masks in zip(self.points, concepts, strict=True):
            require(
                masks and all(0 <= mask < 1 << size for mask in masks), f"{name} is not in classes({size})"
            )
            rows = ("".join(str(mask >> point & 1) for point in range(size)) for mask in masks)
            tables[name] = Call("table", tuple(map(Text, rows)))
        return tables, substitute(self.body, tables)


def _continues(outer: Binder, inner: Binder) -> bool:
    """Whether the two are as one quantifier over classes."""
    has_class = any(is_op(domain, "classes") for _, domain in inner.variables)
    return has_class and inner.kind == outer.kind and set(inner.names).isdisjoint(outer.names)


def over_classes(statement: Term) -> OverClasses:
    if not (isinstance(statement, Binder) and statement.kind in QUANTIFIERS):
        raise Rejected("this is not a quantified statement")
    points = tuple((name, integer_of(*d.children)) for name, d in statement.variables if is_op(d, "classes"))
    require(points and all(size >= 0 for _, size in points), "no variable ranges over classes")
    others = [(name, domain) for name, domain in statement.variables if not is_op(domain, "classes")]
    inner = statement.body
    if not others and isinstance(inner, Binder) and _continues(statement, inner):
        variables, conditions = statement.variables + inner.variables, statement.conditions + inner.conditions
        return over_classes(Binder(inner.kind, variables, conditions, inner.body))
    body = quantified(statement.kind, others, statement.conditions, inner)
    return OverClasses(statement.kind == "forall", points, body)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else term.map(lambda child: _replaced(child, old, new))


def _unrolled(binder: Binder) -> Term:
    cases: Iterable[Term]
    if any(is_op(domain, "classes") for _, domain in binder.variables):
        inner = over_classes(binder)
        if sum(1 << min(size, MAX_POINTS) for _, size in inner.points) > 8:
            raise TooLarge("an inner quantifier over classes may have at most 3 points")
        every = [
            [
                masks
                for count in range(1 << size)
                for masks in itertools.combinations(range(1 << size), count + 1)
            ]
            for _, size in inner.points
        ]
        cases = (inner.instance(concepts)[1] for concepts in itertools.product(*every))
    else:
        guard, body = all_of(binder.conditions), binder.body
        if binder.kind in QUANTIFIERS:
            body = implication(guard, body) if binder.kind == "forall" else all_of([guard, body])
        elif binder.conditions:
            require(binder.kind == "sum", f"{binder.kind} with a condition has no circuit")
            body = app("if", guard, body, 0)
        chosen = assignments(binder.variables, {})
        cases = (substitute(body, {name: literal(v) for name, v in values.items()}) for values in chosen)
    parts = list(itertools.islice(cases, _MOST_UNROLLED + 1))
    op = {"forall": "and", "exists": "or", "sum": "+", "min": "min", "max": "max"}.get(binder.kind)
    if op is None or len(parts) > _MOST_UNROLLED or (not parts and op == binder.kind):
        raise Undecided(f"this {binder.kind} has no circuit")
    return app(op, *parts)


def _what_it_sees(node: Term) -> str | None:
    """The name of a query or builder; or a name that is neither, for what may single out a point."""
    if isinstance(node, Call):
        return node.name
    return "points" if sort_of(node) in ("class", "list") or is_op(node, "classes") else None


class Encoding:
    """The statement for the classes whose concepts lie within the first `active` points.

    `exception` is on for the nonempty classes that fail a `forall`, or that do not plainly fail an `exists`.
    """

    def __init__(self, statement: OverClasses, active: int) -> None:
        if max(size for _, size in statement.points) > 1 << MAX_POINTS or active > MAX_POINTS:
            raise TooLarge(f"classes on more than {MAX_POINTS} points have no circuit")
        self.statement = statement
        self.widths = [1 << min(size, active) for _, size in statement.points]
        self.circuit = circuit = Circuit(sum(self.widths))
        inputs = iter(range(2, 2 * circuit.inputs + 1, 2))
        self.classes = {
            name: UnknownClass.on(circuit, range(size), zip(range(width), inputs, strict=False))
            for (name, size), width in zip(statement.points, self.widths, strict=True)
        }
        self._built: dict[Term, UnknownClass] = {}
        self.known: dict[Term, Outcomes] = {}
        for node in subterms(statement.body):
            if isinstance(node, Scope) and not self.classes.keys().isdisjoint(node.names):
                raise Undecided("an inner variable has the name of a class")
        usual = self._outcomes(statement.body).get(statement.is_universal, OFF)
        nonempty = (unknown.has_tree(unknown.everything, 0) for unknown in self.classes.values())
        self.exception = circuit.all_of((*nonempty, usual ^ 1))

    def concepts(self, inputs: Iterable[int]) -> list[list[int]]:
        """The masks of each class's concepts, when just these inputs, counted from 0, are on."""
        ends = itertools.pairwise([0, *itertools.accumulate(self.widths)])
        chosen = sorted(inputs)
        return [[index - start for index in chosen if start <= index < stop] for start, stop in ends]

    def within_bounds(self) -> Wire:
        """On for every class: 2^dimension <= size, by counting, and size <= sauer(k, vc), by Sauer-Shelah."""
        wires = []
        for (name, points), query in itertools.product(self.statement.points, ("vc", "ldim")):
            sizes, dimensions = (self.known.get(Call(part, (Var(name),)), {}) for part in ("size", query))
            for (size, has_size), (dimension, has_dimension) in itertools.product(
                sizes.items(), dimensions.items()
            ):
                too_few = numbers.power(fmpq(2), dimension) > max(size, fmpq(1))
                if too_few or (query == "vc" and size > numbers.sauer(fmpq(points), dimension)):
                    wires.append(self.circuit.all_of((has_size, has_dimension)) ^ 1)
        return self.circuit.all_of(wires)

    def symmetries(self) -> list[tuple[int, ...]]:
        """Permutations of the inputs that do not change the exception."""
        size, width = self.statement.points[0][1], self.widths[0]
        names = set(map(_what_it_sees, subterms(self.statement.body))) - {None}
        if any(other != size for _, other in self.statement.points) or width != 1 << size:
            return []
        moves = []
        for i, j in itertools.combinations(range(size), 2) if names.issubset(_BLIND_TO_ORDER) else ():
            moves.append([mask ^ ((mask >> i ^ mask >> j) & 1) * (1 << i | 1 << j) for mask in range(width)])
        for i in range(size) if names.issubset(_BLIND_TO_LABELS) else ():
            moves.append([mask ^ 1 << i for mask in range(width)])
        starts = range(0, self.circuit.inputs, width)
        return [tuple(start + mask for start in starts for mask in move) for move in moves]

    def _class(self, term: Term) -> UnknownClass:
        if term not in self._built:
            self._built[term] = self._build(term)
        return self._built[term]

    def _build(self, term: Term) -> UnknownClass:
        match term:
            case Var(name) if name in self.classes:
                return self.classes[name]
            case _ if not term.free and is_explicit(term):
                # Circuits are cached by their statement, and a file can change.
                require(not any(isinstance(n, Call) and n.name == "load" for n in subterms(term)), "a file")
                system = system_of(term)
                require(
                    len(system) * len(system.points) <= _MOST_KNOWN_CELLS and not system.aliases, "too large"
                )
                masks = (sum(1 << point for point in system.concepts[i].tolist()) for i in range(len(system)))
                return UnknownClass.on(self.circuit, system.points, ((mask, ON) for mask in masks))
            case Call("dual", (inner,)):
                return self._class(inner).dual()
            case Call("complement", (inner,)):
                return self._class(inner).complement()
            case Call("restrict", (inner, points)):
                return self._class(inner).restrict([named(point) for point in items(points)])
            case Call("union" | "meet" | "join" as operation, (left, right)):
                return self._class(left).combined(operation, self._class(right))
        raise Undecided(f"{str(term)[:80]} has no circuit")

    def _number(self, count: Count, least: int = 0) -> Outcomes:
        exact = (self.circuit.all_of((wire, at_least(count, i + 1) ^ 1)) for i, wire in enumerate(count))
        return {fmpq(number): wire for number, wire in enumerate(exact, least) if wire != OFF}

    def _query(self, call: Call) -> Outcomes:
        unknown, circuit = self._class(call.args[0]), self.circuit
        rows, last = unknown.everything, call.args[-1]
        match call.name:
            case "size":
                return self._number(unknown.size(rows))
            case "vc":
                return self._number([ON, *map(circuit.any_of, unknown.shattered())], -1)
            case "ldim":
                return self._number(unknown.ldim_plus_one(rows), -1)
            case "shattered_sets":
                return self._number(circuit.count(itertools.chain.from_iterable(unknown.shattered())))
            case "growth":
                return self._number(unknown.growth(natural_of(last)))
            case "labelings":
                return self._outcomes(Call("size", (Call("restrict", call.args),)))
            case "shatters":
                return self._outcomes(app("==", Call("labelings", call.args), 1 << len(items(last))))
            case "mistakes" if isinstance(last, Text):
                rounds = math.inf if (horizon := call.option("rounds")) is None else natural_of(horizon)
                return self._number(
                    [unknown.errs(rows, last.value, m, rounds) for m in range(len(unknown.rows) + 1)]
                )
            case "tree":
                wire = unknown.has_tree(rows, natural_of(last))
            case "shatters_tree" if not len(nodes := items(last)) & len(nodes) + 1:
                wire = unknown.follows([named(node) for node in nodes])
            case "ladder":
                wire = unknown.has_ladder(natural_of(last), [], rows)
            case name if name in _ALWAYS:
                wire = ON
            case _:
                raise Undecided(f"{call.name} has no circuit")
        return {True: wire, False: wire ^ 1}

    def _mixed(self, cases: Iterable[tuple[Sequence[Wire], Value | None]]) -> Outcomes:
        """The outcome is the value of the one case whose wires are all on."""
        ways: dict[Value | None, list[Wire]] = {}
        for wires, outcome in cases:
            ways.setdefault(outcome, []).append(self.circuit.all_of(wires))
        return {outcome: wire for outcome, each in ways.items() if (wire := self.circuit.any_of(each)) != OFF}

    def _applied(self, operation: Term, names: Sequence[str], operands: Sequence[Term]) -> Outcomes:
        cases = itertools.product(*(self._outcomes(operand).items() for operand in operands))
        return self._mixed(
            ([wire for _, wire in case], attempted(operation, names, (value for value, _ in case)))
            for case in cases
        )

    def _inner_queries(self, term: Term) -> Iterator[Term]:
        """The queries inside the term that no variable of its own bears on."""
        for child in term.children:
            if is_query(child) and isinstance(child, Call) and child.free <= self.classes.keys():
                yield child
            else:
                yield from self._inner_queries(child)

    def _outcomes(self, term: Term) -> Outcomes:
        if term not in self.known:
            self.known[term] = self._evaluate(term)
        return self.known[term]

    def _evaluate(self, term: Term) -> Outcomes:
        if not has_query(term) and not any(is_op(node, "classes") for node in subterms(term)):
            return {attempted(term, (), ()): ON}
        if parts := operands_of(term):
            return self._applied(*parts)
        if isinstance(term, App | Binder | Call) and (query := next(self._inner_queries(term), None)):
            if is_op(term, "undefined") or None in (values := self._outcomes(query)):
                raise Undecided(f"{query} may have no value")
            return self._mixed(
                ((wire, inner_wire), outcome)
                for value, wire in values.items()
                if wire != OFF
                for outcome, inner_wire in self._outcomes(_replaced(term, query, literal(value))).items()
            )
        if isinstance(term, Binder):
            return self._outcomes(_unrolled(term))
        if isinstance(term, Call):
            return self._query(term)
        raise Undecided(f"{str(term)[:80]} has no circuit")


@functools.lru_cache(maxsize=4)
def encoded(statement: OverClasses, active: int) -> Encoding:
    return Encoding(statement, active)
