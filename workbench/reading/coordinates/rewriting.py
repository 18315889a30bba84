"""One pass through a text, which gives each part its value: a term about numbers, or a vector of such."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from ...checker.evaluate import worked_out
from ...checker.operators import LOOPS, QUANTIFIERS
from ...checker.sorts import sort_of
from ...checker.terms import (
    FALSE,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Scope,
    Term,
    Var,
    app,
    is_op,
    subterms,
    term_of,
)
from .. import indices, vectors
from ..calculus import ENDLESS
from ..coordinate_names import coordinate
from ..errors import InputError
from ..indices import integer
from ..loops import MAX_TERMS, instances, joined
from ..mentions import spaces, with_indices
from ..named import OF_VECTORS
from ..signatures import SIGNATURES, arguments_of
from ..vectors import NO_VALUE, Vector, combined, listed
from .lengths import MOST_SYMBOLS, too_long
from .losses import in_loss
from .names import Names

Value = Term | Vector
_AS_A_NUMBER = "Write x[1] for a coordinate, dot(w, x) for an inner product, and norm(x) for a length."
_USUAL_MATRICES = (*"ABHMPQSUVWX", "Sigma", "Lambda")


class Rewriter(Names):
    def term(self, typed: Term) -> Term:
        """Where no vector can stand."""
        if isinstance(found := self.value(typed), Term):
            return found
        if is_op(typed, "list", "tuple") or (isinstance(typed, Binder) and typed.kind == "list"):
            return self.whole(typed)
        raise InputError(
            f"{str(typed)[:80]} is a vector, where a number is needed", typed.place, _AS_A_NUMBER
        )

    def whole(self, typed: Term) -> Term:
        """Where a vector may stand as a point or a list."""
        if isinstance(found := self.value(typed), Term):
            return found
        if (found := found.written_out()).positions:
            raise InputError(
                f"{typed} has no fixed length, so it cannot stand here", typed.place, _AS_A_NUMBER
            )
        return app("tuple" if found.first else "list", *found.entries, place=typed.place)

    def value(self, typed: Term) -> Value:
        self.known.steps -= 1
        if self.known.steps < 0:
            raise too_long(typed)
        match typed:
            case Var():
                return self._name(typed)
            case App("index", (whole, index)):
                return self._indexed(whole, worked_out(self.term(index)), typed)
            case App("entry", (Var() as whole, index)):
                return self._indexed(whole, worked_out(self.term(index)), typed)
            case App("list" | "tuple" | "set"):
                return typed.map(self.whole)
            case App("+" | "neg" | "if" | "/" | "*" | "cdot"):
                return self._arithmetic(typed)
            case App("^", (App("norm", (inner, *order)), power)) if {power, *order} == {term_of(2)}:
                return self._function(App("dot", (inner, inner), place=typed.place))
            case App(op) if op in OF_VECTORS or (op in ("min", "max") and len(typed.args) == 1):
                return self._function(typed)
            case App("==" | "!="):
                return self._equation(typed)
            case App("in", (element, App("^", (base, length)))):
                return self._membership(element, base, self._length(length))
            case Call():
                return self._call(typed)
            case Scope():
                return self._scope(typed)
        return typed.map(self.term)

    def _vector(self, typed: Term) -> Value:
        """The value, where a list or a point is a vector too."""
        if isinstance(typed, Binder) and typed.kind == "list" and (cases := self._instances(typed)):
            typed = joined(typed, cases) or typed
        found = self.value(typed)
        if isinstance(found, App) and found.op in ("list", "tuple"):
            return listed(found.args, int(found.op == "tuple"))
        return found

    def _needed(self, parts: Sequence[Term], length: Term | None = None) -> list[Vector] | None:
        """Vectors of one length; None until that is learned."""
        found = [self._vector(part) for part in parts]
        return self._all_vectors(parts, found, length)

    def _all_vectors(
        self, parts: Sequence[Term], found: Sequence[Value], length: Term | None = None
    ) -> list[Vector] | None:
        known = [each for each in found if isinstance(each, Vector)]
        length = known[0].length if known else length
        for part in (part for part, each in zip(parts, found, strict=True) if isinstance(each, Term)):
            names = self._undeclared(part)
            for name in names:
                if length is None:
                    self.known.unmeasured[self.key(name.name)] = name
                else:
                    self.known.lengths[self.key(name.name)] = length
            fix = f"Declare each vector, as in x in R^{length or 'd'}. {_AS_A_NUMBER}"
            self.known.complain(f"{str(part)[:80]} is a number, where a vector is needed", part, fix)
        if any(is_op(entry, "list", "tuple") for vector in known for entry in vector.entries):
            raise InputError("a matrix can only be indexed", parts[0].place, "Write M[i][j].")
        return known if len(known) == len(found) else None

    def _name(self, typed: Var) -> Value:
        if indexed := self._subscripted(typed):
            return self.value(indexed)
        if vector := self._declared_vector(typed.name):
            return vector
        if self.key(typed.name) in self.known.sequences:
            cause = f"{typed.name} is a sequence in one place, and a number in another"
            self.known.complain(cause, typed, "Rename one of them.")
        stem, _, letter = typed.name.rpartition("_")
        is_unexplained = len(letter) == 1 and letter.isalpha() and typed.name not in self.domains
        if is_unexplained and (self.key(stem) in self.known.sequences or self._declared_vector(stem)):
            fix = f"For an index, give {letter} its range. For a number of its own, use another name."
            self.known.complain(f"{typed} could be a term of {stem}, or a variable", typed, fix)
        return typed

    def _indexed(self, whole: Term, index: Term, typed: Term) -> Value:
        if self.known.size(index) > MOST_SYMBOLS // MAX_TERMS:  # each case repeats it
            raise too_long(typed)
        stem, path = whole, [index]
        while is_op(stem, "index"):
            stem, path = stem.children[0], [worked_out(self.term(stem.children[1])), *path]
        if isinstance(stem, Var) and not self._declared_vector(stem.name):
            return self._term_of_sequence(stem, path)
        if is_op(stem, "list") and all(each.free and each.free <= self.labels for each in path):
            table = self.whole(stem)  # the labels are known only when the loss is applied
            for each in path:
                table = app("index", table, each, place=typed.place)
            return table
        if not isinstance(vector := self._vector(whole), Vector):
            self._all_vectors([whole], [vector])
            return ZERO
        rows = vector.entries
        if any(is_op(row, "list", "tuple") for row in rows) and (index.free or integer(index) is None):
            if len({(row.op, len(row.args)) if isinstance(row, App) else None for row in rows}) > 1:
                raise InputError(
                    "the rows of this list differ in length", whole.place, "Give them one length."
                )
            columns = zip(*(row.children for row in rows), strict=True)
            return rows[0].rebuilt(replace(vector, entries=each).at(index, self.ranges) for each in columns)
        is_guarded = index in self.guards and self.guards[index] == vector.positions
        found = vector.generic(index) if is_guarded else vector.at(index, self.ranges)
        if NO_VALUE in (found, *found.children[2:]):
            self.known.notes.append(f"{typed} has a value only for an index in {vector.first}..{vector.last}")
        return found if found.place is not None else found.at(typed.place)

    def _arithmetic(self, typed: App) -> Value:
        parts = list(typed.args)
        if typed.op == "if" and (test := worked_out(self.term(parts[0]))) in (TRUE, FALSE):
            return self.value(parts[1 if test == TRUE else 2])
        if typed.op == "*" and (transposed := self._with_transposes(typed)):
            return self.value(transposed)
        guards = {test.children[0]: test.children[1]} if typed.op == "if" and is_op(test, "in") else {}
        guarded = replace(self, guards={**self.guards, **guards}) if guards else self
        found = [(guarded if k == 1 else self)._vector(part) for k, part in enumerate(parts)]
        numbers = [each for each in found if isinstance(each, Term)]
        if len(numbers) == len(found):
            return app("*" if typed.op == "cdot" else typed.op, *numbers, place=typed.place)
        if typed.op in ("+", "neg", "if"):
            fixed = numbers[: typed.op == "if"]
            summands = self._all_vectors(parts[len(fixed) :], found[len(fixed) :])
            return combined(lambda *row: app(typed.op, *fixed, *row), summands, typed) if summands else ZERO
        others = [part for part, each in zip(parts, found, strict=True) if isinstance(each, Term)]
        if typed.op == "cdot" and all(map(self._undeclared, others)):
            return self._function(App("dot", typed.args, place=typed.place))
        if len(numbers) < len(found) - 1 or (typed.op == "/" and isinstance(found[1], Vector)):
            fix = "For the inner product, write dot(u, v). Otherwise use a loop over the coordinates u[i]."
            raise InputError(f"{typed} could be an inner or a coordinatewise operation", typed.place, fix)
        for other in (part.children[-1] if is_op(part, "dot") else part for part in others):
            if typed.op != "/" and str(other) in _USUAL_MATRICES and str(other) not in self.domains:
                fix = f"For a number, write forall {other}. For a matrix, write each row as a vector."
                raise InputError(f"{other} could be a matrix or a number", other.place, fix)
        vector = next(each for each in found if isinstance(each, Vector))
        op = "/" if typed.op == "/" else "*"
        return vector.map(lambda entry: app(op, *(entry if each is vector else each for each in found)))  # type: ignore[arg-type]

    def _with_transposes(self, product: App) -> Term | None:
        for k, (left, right) in enumerate(itertools.pairwise(product.args)):
            if is_op(left, "^") and left.children[1] == Var("T") and "T" not in self.domains:
                pair = left.children[0], right
                if any(isinstance(self.value(each), Vector) for each in pair):
                    inner = App("dot", pair, place=left.place)
                    return product.rebuilt((*product.args[:k], inner, *product.args[k + 2 :]))
        return None

    def _function(self, typed: App) -> Value:
        op, (first, *rest) = typed.op, typed.args
        if op in LOOPS and isinstance(found := self._vector(first), Term):
            if op in ("min", "max"):
                return typed.rebuilt([found])
            self.known.complain(f"{op} needs a `for`", typed, f"Write {op}(TERM for i in 0..n).")
            return ZERO
        if not (given := self._needed(typed.args if op == "dot" else [first])):
            return ZERO
        if not given[0].entries:
            raise InputError(f"{op} needs a vector with a coordinate", typed.place)
        if sum(self.known.size(entry) for vector in given for entry in vector.entries) > MOST_SYMBOLS:
            raise too_long(typed)
        if op == "dot":
            return vectors.dot(given[0], given[1], typed).at(typed.place)
        if op == "norm":
            return vectors.norm(given[0], worked_out(self.term(rest[0])) if rest else term_of(2)).at(
                typed.place
            )
        return given[0].joined(op) if op in LOOPS else vectors.FUNCTIONS[op](given[0])

    def _equation(self, typed: App) -> Term:
        found = [self._vector(side) for side in typed.args]
        if not (vector := next((each for each in found if isinstance(each, Vector)), None)):
            return app(typed.op, *found, place=typed.place)  # type: ignore[arg-type]
        for node in subterms(typed) if self.subject else ():
            if is_op(node, "*") and (names := [n for part in node.children for n in self._undeclared(part)]):
                fix = f"Write dot(u, v) for an inner product, or declare: where {names[0]} in R."
                self.known.complain(f"{names[0]} could be a number or a vector", names[0], fix)
        zero = vector.map(lambda _: ZERO)
        found = [zero if side == ZERO else each for side, each in zip(typed.args, found, strict=True)]
        if not (sides := self._all_vectors(typed.args, found)):
            return TRUE
        each = combined(lambda left, right: app(typed.op, left, right), sides, typed)
        return each.joined("all" if typed.op == "==" else "any")

    def _membership(self, element: Term, base: Term, length: Term) -> Term:
        if is_op(element, "tuple") and all(self._undeclared(part) for part in element.children):
            return app("and", *(self._membership(part, base, length) for part in element.children))
        if not (given := self._needed([element], length)):
            return TRUE
        if given[0].length != length:
            raise InputError(f"{element} has {given[0].length} coordinates, not {length}", element.place)
        return given[0].map(lambda entry: app("in", entry, self.term(base))).joined("all")

    def _call(self, call: Call) -> Term:
        if call.name == "on_vectors" and isinstance(family := call.args[0], Family):
            point = (family.names[0], app("^", *call.args[1:]))
            return self.term(replace(family, variables=(point, *family.variables[1:])))
        if call.name in ENDLESS.values() and isinstance(summand := call.args[0], Binder):
            call = replace(call, args=(with_indices(summand, frozenset(summand.names)), *call.args[1:]))
        formulas = list(arguments_of(call, "class", "class or number")) if call.name in SIGNATURES else []
        inner = in_loss(self, call)

        def argument(typed: Term) -> Term:
            if typed in formulas and (sort_of(typed) == "truth" or is_op(typed, "sign")):
                found = replace(self, subject=typed).term(typed)
                if any((typed, name) in self.known.unbounded for name in "xyz"):
                    fix = f"Declare the point, as in {{x in R^d: {typed}}}."
                    self.known.complain("the point has no length", typed, fix)
                return found
            return inner.whole(typed)

        return call.map(argument)

    def _length(self, typed: Term) -> Term:
        length = worked_out(self.term(typed))
        if not length.free and (integer(length) or 0) < 1:
            raise InputError(f"a vector cannot have {length} coordinates", typed.place, "Write 1 or more.")
        self.known.sizes |= dict.fromkeys(sorted(length.free.difference(self.domains)))
        return length

    def _instances(self, loop: Binder) -> list[tuple[Term, Term]] | None:
        return instances(with_indices(loop, frozenset(loop.names)))  # type: ignore[arg-type]

    def _unrolled(self, loop: Binder) -> Term | None:
        """A short loop whose variable picks coordinates; any short `prod`, `all` or `any`."""
        picked = (
            node.children[1].free
            for node in subterms(with_indices(loop, frozenset(loop.names)))
            if is_op(node, "index", "entry") and not (self.over_labels and node.children[0].free == {"f"})
        )
        lengths = (domain.free for node in subterms(loop) for domain in spaces(node))
        needed = frozenset().union(*picked, *lengths).intersection(loop.names)
        if loop.kind not in LOOPS or not (needed or loop.kind in ("prod", "all", "any")):
            return None
        if loop.kind in QUANTIFIERS and not any(is_op(node, "index", "entry") for node in subterms(loop)):
            return None
        cases = self._instances(loop)
        return None if cases is None else joined(loop, cases)

    def _domain(self, scope: Scope, name: str, typed: Term) -> Term:
        if not is_op(typed, "^"):
            return typed.map(self.whole if is_op(typed, "set") else self.term)
        base, length = typed.children[0].map(self.term), self._length(typed.children[1])
        uses = (node for node in subterms(scope) if is_op(node, "index", "entry", *OF_VECTORS))
        is_number = length == term_of(1) and coordinate(name, 1) not in scope.free
        if is_number and not any(name in node.free for node in uses):
            return base
        return app("^", base, length, place=typed.place)

    def _scope(self, scope: Scope) -> Value:
        for name in sorted(scope.free.intersection(self.domains)) if scope.kind in LOOPS else ():
            if (index := name.partition("_")[2]) in scope.names:
                fix = f"Leave it undeclared, and write conditions as all(... for {index} in 1..n)."
                raise InputError(f"{name} is declared, so it would not change with {index}", scope.place, fix)
        if isinstance(scope, Binder) and (unrolled := self._unrolled(scope)):
            return self.value(unrolled)
        inner = replace(self, subject=scope) if isinstance(scope, Family) else self
        for name, domain in scope.variables:
            inner = inner._declare(scope, name, inner._domain(scope, name, domain))
        conditions = []
        for condition in scope.conditions:
            conditions.append(inner.term(condition))
            inner = replace(inner, ranges=indices.narrowed(inner.ranges, conditions[-1]))
        body = inner.whole(scope.body) if scope.kind == "list" else inner.term(scope.body)
        groups = [inner._variables(scope, name, domain) for name, domain in scope.variables]
        result = replace(scope, variables=sum(groups, ()), conditions=tuple(conditions), body=body)
        if scope.kind == "least" and len(result.variables) > 1:
            raise InputError("`least` takes one number", scope.place, "Write least(m in N: ...).")
        if not isinstance(result, Family):
            return result
        point = sum(groups[: result.dimension], ())
        if len(point) > 1 and any(is_op(domain, "^") for _, domain in point):
            fix = "Write one vector, as in x in R^(d + 1)."
            raise InputError("a point of any length must be a single vector", scope.place, fix)
        result = replace(result, variables=result.variables + inner._over_field(scope), dimension=len(point))
        return self._with_domains(result)
