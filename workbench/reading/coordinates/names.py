"""What a name stands for at one place in a text: a number, a vector or a sequence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from ...checker.evaluate import worked_out
from ...checker.operators import LOOPS
from ...checker.statements import conjuncts
from ...checker.terms import (
    COMPLEX,
    LABELS,
    OO,
    REALS,
    ZERO,
    App,
    Declaration,
    Family,
    Num,
    Scope,
    Term,
    Var,
    app,
    is_op,
    term_of,
)
from .. import indices
from ..coordinate_names import coordinate
from ..errors import InputError
from ..indices import integer
from ..loops import MAX_TERMS, item_at
from ..sizes import base_of
from ..vectors import POSITION, Vector, listed
from .lengths import Key, Knowledge, too_long


@dataclass(frozen=True)
class Names:
    known: Knowledge
    domains: Mapping[str, Term] = field(default_factory=dict)
    binders: Mapping[str, Term] = field(default_factory=dict)
    ranges: indices.Ranges = field(default_factory=dict)
    subject: Term | None = None  # the class whose parameters the undeclared names are
    over_labels: Mapping[str, Term] = field(default_factory=dict)  # with their lengths
    labels: frozenset[str] = frozenset()
    guards: Mapping[Term, Term] = field(default_factory=dict)  # the domain that an `if` has given an index

    def key(self, name: str) -> Key:
        return self.binders.get(name, self.subject), name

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
        if self.known.depths.setdefault(key, len(path)) != len(path):
            fix = f"Separate two indices, as in {stem}[1][2], or {stem}_{{1,2}} in LaTeX."
            self.known.complain(f"{stem} has more indices in one place than in another", stem, fix)
        spans = [indices.span(*self._known(index)) for index in path]
        if not all(span and span.stop - span.start <= MAX_TERMS for span in spans):
            self.known.unbounded.add(key)
        if key in self.known.unbounded:
            if path[1:] or self.over_labels or any(each in self.domains for each in names):
                fix = "Give its indices ranges that end at numbers."
                self.known.complain(f"{stem.name} cannot be a sequence of any length here", stem, fix)
            return app("entry", Var(stem.name, place=stem.place), path[0], place=stem.place)

        self.known.steps -= math.prod(len(span or ()) for span in spans)
        if self.known.steps < 0:
            raise too_long(stem)

        def chosen(name: str, depth: int) -> Term:
            if not (span := spans[depth] if depth < len(path) else None):
                names[name] = None
                return Var(name, place=stem.place)
            return item_at([chosen(coordinate(name, k), depth + 1) for k in span], path[depth], span.start)

        return chosen(stem.name, 0)

    def _declare(self, scope: Scope, name: str, domain: Term) -> Self:
        if any(name in length.free for length in map(_length_of, self.domains.values())):
            fix = "Give each variable its own name."
            raise InputError(f"{name} is declared again, while it is a vector's length", scope.place, fix)
        stays = scope.kind == "->" and bool(self.over_labels) and name in (*self.over_labels, *self.labels)
        if stays:
            return self
        if domain == LABELS and self.over_labels:
            counts = set(self.over_labels.values())
            positions = app("range", 0, worked_out(counts.pop() - 1)) if len(counts) == 1 else domain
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


def _length_of(domain: Term) -> Term:
    return domain.children[1] if is_op(domain, "^") else ZERO
