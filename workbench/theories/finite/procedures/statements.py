"""A statement about all the classes on k points, as a circuit with an input for each possible concept."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from flint import fmpq

from workbench.checker.errors import TooLarge, Undecided, require
from workbench.checker.evaluate import Value, items, literal, unrolled
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sorts import has_query, is_query, sort_of
from workbench.checker.statements import all_of
from workbench.checker.terms import Binder, Call, Scope, Term, Text, Var, app, is_op, subterms
from workbench.reading.label_tables import LabelTable
from workbench.reading.valued_classes import TAKE_FUNCTIONS

from ...measures.procedures.tables import listed
from .all_classes import OverClasses, is_over_classes, over_classes
from .circuits import OFF, ON, Circuit, Count, Symmetries, UnknownClass, Wire, at_least, measured
from .classes import COMBINATIONS, attempted, listing, mentions, operands_of
from .searches import natural_of, rounds_of
from .systems import SetSystem, sparse

Outcomes = dict[Value | None, Wire]  # exactly one of these wires is on; None stands for no value

MAX_POINTS = 12
_MOST_UNROLLED = 300
_MOST_KNOWN_CELLS = 1 << 12
_FINITE = ("nip", "stable", "pac_learnable", "online_learnable")
_COUNTS = ("vc", "ldim", "size", "growth", "shattered_sets", "mistakes")
# Permuting the points of every class at once changes none of these, nor relabelling a point any of `_BLIND`.
_SEE_LABELS = {"ladder", "dual", "meet", "join"}
_BLIND = {*_FINITE, *_COUNTS, *TAKE_FUNCTIONS, "tree", "complement", "union"}


def _unrolled(loop: Binder) -> Term:
    if not is_over_classes(loop):
        if loop.kind == "sum" and loop.conditions:
            loop = replace(loop, conditions=(), body=app("if", all_of(loop.conditions), loop.body, 0))
        return unrolled(loop, _MOST_UNROLLED)
    inner = over_classes(loop)
    if inner.labels or sum(1 << min(size, MAX_POINTS) for _, size in inner.points) > 8:
        raise TooLarge("an inner quantifier over classes may have at most 3 points")
    concept_lists = [[concept for concept in range(8) if mask >> concept & 1] for mask in range(1 << 8)]
    chosen = itertools.product(*(concept_lists[1 : 1 << (1 << size)] for _, size in inner.points))
    return app("and" if inner.is_universal else "or", *(inner.instance(each)[1] for each in chosen))


class Encoding:
    """The statement for the classes whose concepts lie within the first `active` points.

    `exception` is on for the nonempty classes that fail a `forall`, or that do not plainly fail an `exists`.
    """

    def __init__(self, statement: OverClasses, active: int) -> None:
        self.statement, self.labels = statement, dict(statement.labels)
        self.widths = [self.labels.get(n, 2) ** min(k, active, MAX_POINTS + 1) for n, k in statement.points]
        if max(*self.widths, *(size for _, size in statement.points)) > 1 << MAX_POINTS:
            raise TooLarge(f"classes of more than {1 << MAX_POINTS:,} concepts have no circuit")
        self.circuit = circuit = Circuit(sum(self.widths))
        self.classes, inputs = dict[str, UnknownClass](), itertools.count(2, 2)
        for (name, size), width in zip(statement.points, self.widths, strict=True):
            concepts, points = np.nonzero(np.arange(width)[:, None] >> np.arange(MAX_POINTS) & 1)
            size = MAX_POINTS if name in self.labels else size  # rows of functions need only differ
            table = SetSystem.of(range(size), sparse(concepts, points, (width, size)))
            self.classes[name] = UnknownClass(circuit, table, list(itertools.islice(inputs, width)))
        self._class, self.outcomes = functools.cache(self._build), functools.cache(self._evaluate)
        usual = self.outcomes(statement.body).get(statement.is_universal, OFF)
        nonempty = (unknown.has_tree(unknown.everything, 0) for unknown in self.classes.values())
        self.exception = circuit.all_of((*nonempty, usual ^ 1))

    def told(self, fact: Term) -> Wire:
        """What a statement about all values of some of the variables says of these classes."""
        is_universal, points, body, labels = over_classes(fact)
        require(is_universal and {*points} <= {*self.statement.points}, "a fact is about other classes")
        require(not (labels or self.labels), "a fact is about sets")
        return self.outcomes(body).get(False, OFF) ^ 1

    def symmetries(self) -> Symmetries:
        """Permutations of the inputs that do not change the exception."""
        size, width, nodes = self.statement.points[0][1], self.widths[0], list(subterms(self.statement.body))
        # A class that is written out, a list of points or an inner class may single out a point.
        written = (node for node in nodes if not isinstance(node, Call))
        has_points = any(sort_of(node) in ("class", "list") or is_op(node, "classes") for node in written)
        names = {node.name for node in nodes if isinstance(node, Call)}.difference(_BLIND)
        is_special = has_points or self.labels or names - _SEE_LABELS
        if is_special or any(1 << k != width for _, k in self.statement.points):
            return ()
        masks, pairs = np.arange(width), itertools.combinations(range(size), 2)
        moves: list = [masks ^ ((masks >> i ^ masks >> j) & 1) * (1 << i | 1 << j) for i, j in pairs]
        moves += [masks ^ (1 << i) for i in range(size) if not names]
        starts = range(0, self.circuit.inputs, width)
        return tuple(tuple(start + mask for start in starts for mask in move.tolist()) for move in moves)

    def _build(self, term: Term) -> UnknownClass:
        match term:
            case Var(name) if name in self.classes and name not in self.labels:
                return self.classes[name]
            case _ if not term.free:
                require(not mentions(term, "load"), "circuits are remembered, and a file can change")
                table = listing(term, is_whole=True)[0]
                require(len(table) * len(table.points) <= _MOST_KNOWN_CELLS, "too large")
                return UnknownClass(self.circuit, table, [ON] * len(table.rows))
            case Call("dual" | "complement" | "restrict" | "union" | "meet" | "join" as name, (first, *more)):
                return self._class(first).built(term, self._class(more[0] if name in COMBINATIONS else first))
        raise Undecided(f"{str(term)[:80]} has no circuit")

    def _number(self, count: Count, least: int = 0, scale: int = 1) -> Outcomes:
        exact = (self.circuit.all_of((wire, at_least(count, i + 1) ^ 1)) for i, wire in enumerate(count))
        return {fmpq(number, scale): wire for number, wire in enumerate(exact, least) if wire != OFF}

    def _measure(self, call: Call, name: str) -> Outcomes:
        unknown = self.classes[name] if name in self.labels else self._class(call.args[0])
        if call.name == "size":
            return self._number(unknown.size(unknown.everything))
        if base := self.labels.get(name):
            require(call.name in TAKE_FUNCTIONS - {"rademacher"}, f"{call.name} has no circuit with labels")
            rows, points = range(len(unknown.has_row)), range(dict(self.statement.points)[name])
            codes = np.array([[h // base**x % base for x in points] for h in rows], np.int64)
        table = LabelTable.of(points, rows, range(base), codes) if base else listed(unknown.named)
        require(table, "the class is empty")
        return self._number(*measured(self.circuit, table, unknown.has_row, call))

    def _query(self, call: Call) -> Outcomes:
        if call.name in TAKE_FUNCTIONS or str(call.args[0]) in self.labels:
            return self._measure(call, str(call.args[0]))
        unknown = self._class(Call("restrict", call.args) if call.name == "labelings" else call.args[0])
        rows, last = unknown.everything, call.args[-1]
        match call.name:
            case "size" | "labelings":
                return self._number(unknown.size(rows))
            case "vc":
                return self._number([ON, *map(self.circuit.any_of, unknown.shattered())], -1)
            case "ldim":
                return self._number(unknown.ldim_plus_one(rows), -1)
            case "shattered_sets":
                return self._number(self.circuit.count(itertools.chain(*unknown.shattered())))
            case "growth":
                return self._number(unknown.growth(natural_of(last)))
            case "shatters":
                return self.outcomes(app("==", Call("labelings", call.args), 1 << len(items(last))))
            case "mistakes" if isinstance(last, Text):
                counts = range(len(unknown.has_row) + 1)
                return self._number([unknown.errs(rows, last.value, m, rounds_of(call)) for m in counts])
            case "tree":
                wire = unknown.has_tree(rows, natural_of(last))
            case "shatters_tree":
                leaves = unknown.named.leaves(nodes := items(last))
                wire = self.circuit.all_of(unknown.merged(unknown.has_row, leaves, len(nodes) + 1))
            case "ladder":
                wire = unknown.has_ladder(natural_of(last), [], rows)
            case _:
                require(call.name in _FINITE, f"{call.name} has no circuit")
                wire = ON
        return {True: wire, False: wire ^ 1}

    def _mixed(self, cases: Iterable[tuple[Sequence[Wire], Value | None]]) -> Outcomes:
        """The outcome is the value of the one case whose wires are all on."""
        ways: dict[Value | None, list[Wire]] = {}
        for wires, outcome in cases:
            ways.setdefault(outcome, []).append(self.circuit.all_of(wires))
        return {outcome: wire for outcome, each in ways.items() if (wire := self.circuit.any_of(each)) != OFF}

    def _inner_queries(self, term: Term) -> Iterator[Term]:
        """The queries inside the term that no variable of its own bears on."""
        require(not isinstance(term, Scope) or self.classes.keys().isdisjoint(term.names), "a name is reused")
        for child in term.children:
            is_own = is_query(child) and isinstance(child, Call) and child.free <= self.classes.keys()
            yield from [child] if is_own else self._inner_queries(child)

    def _evaluate(self, term: Term) -> Outcomes:
        if not has_query(term) and not any(is_op(node, "classes") for node in subterms(term)):
            return {attempted(term, (), ()): ON}
        if parts := operands_of(term):
            cases = itertools.product(*(self.outcomes(operand).items() for operand in parts[2]))
            return self._mixed(([w for _, w in c], attempted(*parts[:2], (v for v, _ in c))) for c in cases)
        if query := next(self._inner_queries(term), None):
            values = self.outcomes(query)
            require(None not in values and not is_op(term, "undefined"), f"{query} may have no value")
            given = ((w, replaced_in(term, query, literal(v))) for v, w in values.items() if w != OFF)
            return self._mixed(((w, u), v) for w, case in given for v, u in self.outcomes(case).items())
        if isinstance(term, Binder) and term.kind != "list":
            return self.outcomes(_unrolled(term))
        if isinstance(term, Call):
            return self._query(term)
        raise Undecided(f"{str(term)[:80]} has no circuit")


encoded = functools.lru_cache(maxsize=4)(Encoding)
