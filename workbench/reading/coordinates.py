"""Write vectors, sequences and indexed lists as numbers, before anything else is read.

A vector of a few coordinates becomes the variables x_1, x_2 and so on, and so does a sequence whose indices
are bounded. Any other is read by `entry`. What a name stands for may show only after its first use, so the
text is gone through again until nothing more is learned.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..checker.operators import LOOPS, QUANTIFIERS
from ..checker.sorts import is_query, sort_of
from ..checker.statements import conjuncts, forall
from ..checker.terms import (
    COMPLEX,
    FALSE,
    LABELS,
    NATURALS,
    OO,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Declaration,
    Family,
    Num,
    Scope,
    Term,
    Var,
    app,
    fresh,
    is_op,
    subterms,
    term_of,
)
from . import indices, vectors
from .calculus import ENDLESS
from .coordinate_names import coordinate
from .errors import InputError
from .indices import folded, integer
from .loops import MAX_TERMS, instances, item_at, joined
from .mentions import has_coordinates, spaces, taken_for_vectors, with_indices
from .named import OF_VECTORS
from .signatures import SIGNATURES, arguments_of
from .sizes import base_of
from .vectors import NO_VALUE, POSITION, Vector, combined, listed

Key = tuple[Term | None, str]  # a name, with the scope or the class that it belongs to
Value = Term | Vector
_OVER_LABELS = "fpq"  # the scores, the probabilities and the forecast of a multiclass loss
_AS_A_NUMBER = "Write x[1] for a coordinate, dot(w, x) for an inner product, and norm(x) for a length."
_DIMENSIONS = frozenset("dDnNmkK")
_MOST_SYMBOLS = 200_000


@dataclass
class _Knowledge:
    """What the passes have learned of the names that no domain explains."""

    names: frozenset[str]  # all that stand in the text
    lengths: dict[Key, Term] = field(default_factory=dict)
    sequences: dict[Key, dict[str, None]] = field(default_factory=dict)  # with the variables for its terms
    unbounded: set[Key] = field(default_factory=set)
    sizes: dict[str, None] = field(default_factory=dict)  # the free names in the length of a vector
    vectors: dict[str, tuple[str, ...]] = field(default_factory=dict)
    steps: int = 0  # that are left
    measured: dict[int, tuple[Term, int]] = field(default_factory=dict)
    # Of the last pass alone:
    unmeasured: dict[Key, Var] = field(default_factory=dict)
    seen_lengths: set[Term] = field(default_factory=set)
    complaints: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def size(self, term: Term) -> int:
        """A part that is shared counts each time, but is gone through once."""
        if id(term) not in self.measured:
            self.measured[id(term)] = term, 1 + sum(map(self.size, term.children))
        return self.measured[id(term)][1]

    def amount(self) -> int:
        return len(self.lengths) + len(self.sequences) + len(self.unbounded) + len(self.sizes)


@dataclass(frozen=True)
class _Context:
    known: _Knowledge
    domains: Mapping[str, Term] = field(default_factory=dict)
    binders: Mapping[str, Term] = field(default_factory=dict)
    ranges: indices.Ranges = field(default_factory=dict)
    subject: Term | None = None  # the class whose parameters the undeclared names are
    over_labels: Mapping[str, Term] = field(default_factory=dict)  # with their lengths
    labels: frozenset[str] = frozenset()
    guards: Mapping[Term, Term] = field(default_factory=dict)  # the domain that an `if` has given an index

    def key(self, name: str) -> Key:
        return self.binders.get(name, self.subject), name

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
            raise _too_long(typed)
        match typed:
            case Var():
                return self._name(typed)
            case App("index", (whole, index)):
                return self._indexed(whole, folded(self.term(index)), typed)
            case App("entry", (Var() as whole, index)):
                return self._indexed(whole, folded(self.term(index)), typed)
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
            cause = "is a number, where a vector is needed"
            self.known.complaints.append(InputError(f"{str(part)[:80]} {cause}", part.place, fix))
        if any(is_op(entry, "list", "tuple") for vector in known for entry in vector.entries):
            raise InputError("a matrix can only be indexed", parts[0].place, "Write M[i][j].")
        return known if len(known) == len(found) else None

    def _undeclared(self, typed: Term) -> list[Var]:
        """The names that would make the term a vector, if there is only one way."""
        match typed:
            case Var(name) if name not in self.domains and self._subscripted(typed) is None:
                return [] if self.key(name) in self.known.lengths else [typed]
            case App("neg" | "/" | "softmax" | "sorted", (inner, *_)):
                return self._undeclared(inner)
            case App("+" | "if" as op, parts):
                names = [self._undeclared(part) for part in parts[op == "if" :]]
                is_open = all(part.free for part in parts[op == "if" :])
                return [name for each in names for name in each] if is_open else []
            case App("*" | "cdot", parts) if (
                len(ways := list(filter(None, map(self._undeclared, parts)))) == 1
            ):
                return ways[0]
        return []

    def _declared_vector(self, name: str) -> Vector | None:
        if name in self.over_labels:
            return Vector((app("index", Var(name), POSITION),), self.over_labels[name], 0, LABELS)
        domain = self.domains.get(name, REALS)
        length = domain.children[1] if is_op(domain, "^") else self.known.lengths.get(self.key(name))
        if length is None:
            return None
        self.known.seen_lengths.add(length)
        if (count := integer(length)) is None or count > MAX_TERMS:
            self.known.vectors.setdefault(name, ())
            return Vector((app("entry", Var(name), POSITION),), length, 1, app("range", 1, length))
        self.known.vectors[name] = names = tuple(coordinate(name, k + 1) for k in range(count))
        if taken := next((each for each in names if each in self.domains), None):
            raise InputError(f"{taken} is a variable, and a coordinate of {name}", fix="Rename one of them.")
        return listed([Var(each) for each in names], 1)

    def _subscripted(self, typed: Var) -> Term | None:
        """`a_i` under a loop over i is a[i], and so is `a_1` or `a_n` beside it."""
        stem, _, subscript = typed.name.rpartition("_")
        if not stem.isidentifier() or not subscript or typed.name in self.domains:
            return None
        is_sequence = self.key(stem) in self.known.sequences and self.key(stem) not in self.known.lengths
        is_vector = self._declared_vector(stem) is not None
        index: Term = Var(subscript)
        if subscript.isdecimal():
            index = term_of(int(subscript))
            is_indexed = is_sequence or (is_vector and stem not in self.over_labels and index != ZERO)
        elif subscript in self.labels or (subscript in self.ranges and subscript in self.domains):
            is_indexed = True
        else:
            is_indexed = (is_sequence or is_vector) and subscript in self.known.names
        whole = Var(stem, place=typed.place)
        return app("index", whole, index, place=typed.place) if is_indexed else None

    def _name(self, typed: Var) -> Value:
        if indexed := self._subscripted(typed):
            return self.value(indexed)
        if vector := self._declared_vector(typed.name):
            return vector
        if self.key(typed.name) in self.known.sequences:
            cause = f"{typed.name} is a sequence in one place, and a number in another"
            self.known.complaints.append(InputError(cause, typed.place, "Rename one of them."))
        return typed

    def _indexed(self, whole: Term, index: Term, typed: Term) -> Value:
        if self.known.size(index) > _MOST_SYMBOLS // MAX_TERMS:  # each case repeats it
            raise _too_long(typed)
        stem, path = whole, [index]
        while is_op(stem, "index"):
            stem, path = stem.children[0], [folded(self.term(stem.children[1])), *path]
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

    def _known(self, index: Term) -> tuple[Term, indices.Ranges]:
        """A term that lies where the index does, with the ranges of its variables."""
        if not is_op(domain := self.guards.get(index, REALS), "range") or isinstance(index, Num):
            return index, self.ranges
        return POSITION, indices.declared(self.ranges, POSITION.name, domain)

    def _term_of_sequence(self, stem: Var, path: list[Term]) -> Term:
        key = self.key(stem.name)
        names = self.known.sequences.setdefault(key, {})
        if self.domains.get(stem.name, REALS) != REALS or stem.name in getattr(key[0], "point_names", ()):
            fix = f"Declare it as a vector, as in {stem.name} in R^3 or {stem.name} in {{0, 1}}^n."
            raise InputError(f"{stem.name} is a number, and cannot be indexed", stem.place, fix)
        if self.over_labels.keys() == {"#"} and any(each.free & self.labels for each in path):
            fix = "Call the scores f[j], and the label y."
            raise InputError(f"{stem.name} cannot be indexed in a loss", stem.place, fix)
        spans = [indices.span(*self._known(index)) for index in path]
        if not all(span and span.stop - span.start <= MAX_TERMS for span in spans):
            self.known.unbounded.add(key)
        if key in self.known.unbounded:
            if path[1:] or self.over_labels or any(each in self.domains for each in names):
                fix = "Give its indices ranges that end at numbers."
                error = InputError(f"{stem.name} cannot be a sequence of any length here", stem.place, fix)
                self.known.complaints.append(error)
            return app("entry", Var(stem.name, place=stem.place), path[0], place=stem.place)

        self.known.steps -= math.prod(len(span or ()) for span in spans)
        if self.known.steps < 0:
            raise _too_long(stem)

        def chosen(name: str, depth: int) -> Term:
            if not (span := spans[depth] if depth < len(path) else None):
                names[name] = None
                return Var(name, place=stem.place)
            return item_at([chosen(coordinate(name, k), depth + 1) for k in span], path[depth], span.start)

        return chosen(stem.name, 0)

    def _arithmetic(self, typed: App) -> Value:
        parts = list(typed.args)
        if typed.op == "if" and (test := folded(self.term(parts[0]))) in (TRUE, FALSE):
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
            fix = f"Write {op}(TERM for i in 0..n)."
            self.known.complaints.append(InputError(f"{op} needs a `for`", typed.place, fix))
            return ZERO
        if not (given := self._needed(typed.args if op == "dot" else [first])):
            return ZERO
        if not given[0].entries:
            raise InputError(f"{op} needs a vector with a coordinate", typed.place)
        if sum(self.known.size(entry) for vector in given for entry in vector.entries) > _MOST_SYMBOLS:
            raise _too_long(typed)
        if op == "dot":
            return vectors.dot(given[0], given[1], typed).at(typed.place)
        if op == "norm":
            return vectors.norm(given[0], folded(self.term(rest[0])) if rest else term_of(2)).at(typed.place)
        return given[0].joined(op) if op in LOOPS else vectors.FUNCTIONS[op](given[0])

    def _equation(self, typed: App) -> Term:
        found = [self._vector(side) for side in typed.args]
        if not (vector := next((each for each in found if isinstance(each, Vector)), None)):
            return app(typed.op, *found, place=typed.place)  # type: ignore[arg-type]
        for node in subterms(typed) if self.subject else ():
            if is_op(node, "*") and (names := [n for part in node.children for n in self._undeclared(part)]):
                fix = f"Write dot(u, v) for an inner product, or declare: where {names[0]} in R."
                error = InputError(f"{names[0]} could be a number or a vector", names[0].place, fix)
                self.known.complaints.append(error)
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
        inner = self._in_loss(call)

        def argument(typed: Term) -> Term:
            if typed in formulas and (sort_of(typed) == "truth" or is_op(typed, "sign")):
                found = replace(self, subject=typed).term(typed)
                if any((typed, name) in self.known.unbounded for name in "xyz"):
                    fix = f"Declare the point, as in {{x in R^d: {typed}}}."
                    self.known.complaints.append(InputError("the point has no length", typed.place, fix))
                return found
            return inner.whole(typed)

        return call.map(argument)

    def _in_loss(self, call: Call) -> "_Context":
        """Scores and probabilities keep their `index`, since the labels are known only later."""
        if call.name not in SIGNATURES or not any(arguments_of(call, "loss", "forecast loss")):
            return self
        functions = [part for part in call.children if isinstance(part, Binder) and part.kind == "->"]
        inside = [node for part in call.children for node in subterms(part)]
        wholes = {whole for node in inside for whole in taken_for_vectors(node)}
        classes = call.option("classes")
        if not (classes or Var("f") in wholes or any(Var(each.names[0]) in wholes for each in functions)):
            return self
        count = folded(classes or Var("K"))
        scores = folded(call.option("dimension") or count)
        own = [each.names[0] for each in functions if Var(each.names[0]) in wholes]
        subscripted = {node.name[0] for node in inside if isinstance(node, Var) and node.name[1:2] == "_"}
        named = {str(whole) for whole in wholes} | subscripted | {"f"} & call.free
        lengths = {
            name: count if name in "pq" else scores
            for name in (*(name for name in _OVER_LABELS if name in named), *own)
            if name == "f" or name in own or name not in self.domains
        }
        labels = {"y", *(each.names[1] for each in functions if len(each.names) == 2)}
        ranges = self.ranges
        for label in labels:
            ranges = indices.declared(ranges, label, app("range", 0, folded(count - 1)))
        return replace(self, over_labels=lengths or {"#": count}, labels=frozenset(labels), ranges=ranges)

    def _length(self, typed: Term) -> Term:
        length = folded(self.term(typed))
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

    def _declare(self, scope: Scope, name: str, domain: Term) -> "_Context":
        if any(name in length.free for length in map(_length_of, self.domains.values())):
            fix = "Give each variable its own name."
            raise InputError(f"{name} is declared again, while it is a vector's length", scope.place, fix)
        stays = scope.kind == "->" and bool(self.over_labels) and name in (*self.over_labels, *self.labels)
        if stays:
            return self
        if domain == LABELS and self.over_labels:
            counts = set(self.over_labels.values())
            positions = app("range", 0, folded(counts.pop() - 1)) if len(counts) == 1 else domain
        else:
            positions = domain
        return replace(
            self,
            domains={**self.domains, name: domain},
            binders={**self.binders, name: scope},
            guards={},
            ranges=indices.declared(self.ranges, name, positions),
            over_labels={other: size for other, size in self.over_labels.items() if other != name},
            labels=self.labels | {name} if domain == LABELS else self.labels - {name},
        )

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

    def _with_domains(self, family: Family) -> Family:
        """`all(a[i] in {0, 1} for i in 1..3)` declares three parameters."""
        variables, conditions = dict(family.variables), []
        for condition in family.conditions:
            kept = []
            for part in conjuncts(condition):
                match part:
                    case App("in", (Var(name), over)) if (
                        not over.free
                        and variables.get(name, REALS) == REALS
                        and (name in variables or name not in self.domains)
                    ):
                        variables[name] = over
                    case _:
                        kept.append(part)
            conditions += [app("and", *kept)] if kept else []
        return replace(family, variables=tuple(variables.items()), conditions=tuple(conditions))

    def _variables(self, scope: Scope, name: str, typed: Term) -> tuple[Declaration, ...]:
        """What stands for a declared name."""
        domain, key = self.domains.get(name, typed), (scope, name)
        if is_op(domain, "^") and (vector := self._declared_vector(name)):
            if vector.positions is None:
                return tuple((str(entry), base_of(domain)) for entry in vector.entries)
            if base_of(domain) == COMPLEX or (scope.kind in LOOPS and LOOPS[scope.kind] not in ("and", "or")):
                fix = f"Give it a length of at most {MAX_TERMS}."
                raise InputError(f"{name} cannot range over {domain} here", typed.place, fix)
        elif key in self.known.sequences and key not in self.known.unbounded:
            return tuple((each, domain) for each in self.known.sequences[key] if each not in self.domains)
        return ((name, domain),)

    def _over_field(self, family: Scope) -> tuple[Declaration, ...]:
        """The undeclared sequences of a class over a field lie in that field."""
        bases = (base_of(self.domains[name]) for name in getattr(family, "point_names", ()))
        if not (base := next((each for each in bases if each == COMPLEX or is_op(each, "GF")), None)):
            return ()
        lengths = dict.fromkeys(self.known.unbounded, OO) | self.known.lengths
        found = [
            (name, app("^", base, length))
            for (owner, name), length in lengths.items()
            if owner == family and name not in self.domains and (integer(length) or MAX_TERMS + 1) > MAX_TERMS
        ]
        if found and base == COMPLEX:
            raise InputError(f"over C, {found[0][0]} needs a fixed length", family.place)
        return tuple(sorted(found, key=lambda declaration: declaration[0]))


def _too_long(typed: Term) -> InputError:
    return InputError(f"written out, this is past the limit of {_MOST_SYMBOLS:,} symbols", typed.place)


def _length_of(domain: Term) -> Term:
    return domain.children[1] if is_op(domain, "^") else ZERO


def _measure(known: _Knowledge, typed: Term) -> None:
    """A vector that meets none of a known length has that of the others, or any length if there are none."""
    key, name = next(iter(known.unmeasured.items()))
    lengths = [domain.children[1] for domain in spaces(key[0] or typed)] or list(known.seen_lengths)
    if len(set(lengths)) == 1:
        known.lengths[key] = folded(lengths[0])
    elif lengths or key[0] or key in known.sequences or sort_of(typed) != "truth":
        fix = f"Declare it, as in {name} in R^3 or {name} in R^d."
        raise InputError(f"the length of the vector {name} is not given", name.place, fix)
    elif size := min(
        _DIMENSIONS.intersection(typed.free) - {each for _, each in known.unmeasured}, default=""
    ):
        fix = f"For its length, write: forall {name} in R^{size}: ...\nOtherwise, declare another length."
        raise InputError(f"{size} could be the length of {name}, or any number", name.place, fix)
    else:
        known.sizes[size := fresh("d", known.names)] = None
        known.lengths[key] = Var(size)


@dataclass(frozen=True)
class Coordinates:
    """A text without vectors, and what it had."""

    term: Term
    names: frozenset[str] = frozenset()  # of its vectors and sequences
    vectors: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the variables for each short one
    has_vectors: bool = False
    notes: tuple[str, ...] = ()  # on the indices that may be out of range


def in_coordinates(typed: Term, bound: Mapping[str, Term] | None = None) -> Coordinates:
    if not has_coordinates(typed):
        return Coordinates(typed)
    known = _Knowledge(frozenset(node.name for node in subterms(typed) if isinstance(node, Var)))
    allowed = _MOST_SYMBOLS + known.size(typed)
    while True:
        before = known.amount()
        known.unmeasured, known.complaints, known.notes, known.steps = {}, [], [], allowed
        ranges = dict.fromkeys(known.sizes, (term_of(1), None))
        try:
            term = _Context(known, bound or {}, ranges=ranges).whole(typed)
        except InputError as error:
            known.complaints.insert(0, error)
        if known.amount() > before:
            continue
        if known.unmeasured:
            _measure(known, typed)
        elif known.complaints:
            raise known.complaints[0]
        else:
            break
    if known.size(term) > allowed:
        raise _too_long(typed)
    sizes = [name for name in known.sizes if name in term.free]
    if sizes and sort_of(term) == "truth" and not is_query(term):
        term = forall([(name, NATURALS) for name in sizes], [app(">=", Var(name), 1) for name in sizes], term)
    names = frozenset(name for _, name in known.sequences).union(known.vectors)
    written_out = {name: parts for name, parts in known.vectors.items() if parts[1:]}
    return Coordinates(term, names, written_out, bool(known.vectors), tuple(dict.fromkeys(known.notes)))
