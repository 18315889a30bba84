"""A derivation as JSON, and its replay.

A term is stored once, as a node whose parts are positions of earlier nodes. A rational stands as its text.
"""

import functools
import inspect
import re
import types
import typing
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from .errors import MAX_CERTIFICATE_NESTING, MAX_DIGITS, Rejected, require
from .operators import COMPARISONS
from .registry import rule_named
from .sorts import require_names, require_well_formed, sort_of
from .steps import Step, checked
from .terms import Binder, Call, Family, Num, Term, Text, Var, app

Json = typing.Any  # what `json` reads and writes; nothing is believed of it
_RATIONAL = re.compile(rf"(-?[0-9]{{1,{4 * MAX_DIGITS}}})(?:/([1-9][0-9]{{0,{4 * MAX_DIGITS}}}))?")


@functools.cache
def _annotations(rule: str) -> Mapping[str, object]:
    return typing.get_type_hints(rule_named(rule).check)


class Reader:
    def __init__(self, nodes: Sequence[Json]) -> None:
        self.terms: list[Term] = []
        for node in nodes:
            self.terms.append(term := self._built(node))
            require(term.depth <= 2 * MAX_CERTIFICATE_NESTING, "a term is nested too deeply")

    def term(self, stored: Json) -> Term:
        if isinstance(stored, str) and (found := _RATIONAL.fullmatch(stored)):
            return Num(Fraction(int(Decimal(found[1])), int(Decimal(found[2] or 1))))
        require(type(stored) is int and 0 <= stored < len(self.terms), "a part is no earlier term")
        return self.terms[stored]

    def _built(self, node: Json) -> Term:
        match node:
            case ["var", str(name)]:
                return Var(name)
            case ["text", str(text)]:
                return Text(text)
            case ["app", str(op), list(parts)]:
                require_names("op" if op in (*COMPARISONS, *"+*/%^") else op)
                return app(op, *map(self.term, parts))
            case ["call", str(name), list(parts), list(options)] if len(options) < len(parts):
                require(self.read(options, list[str]) == sorted(set(options)), "options must be in order")
                require_names(name, *options)
                terms, count = tuple(map(self.term, parts)), len(parts) - len(options)
                return Call(name, terms[:count], tuple(zip(options, terms[count:], strict=True)))
            case ["scope", int() | str() as kind, list(parts), list(names)] if 0 < len(names) < len(parts):
                *inside, body = map(self.term, parts)
                variables = tuple(zip(self.read(names, list[str]), inside, strict=False))
                require_names(*names, "op" if kind == "->" or isinstance(kind, int) else kind)
                if isinstance(kind, str):
                    return Binder(kind, variables, tuple(inside[len(names) :]), body)
                members = "valued" if sort_of(body) == "number" else "class"
                return Family(members, variables, tuple(inside[len(names) :]), body, kind)
        raise Rejected(f"{node!r:.60} is no term")

    def read(self, data: Json, annotation: Json) -> Json:
        """JSON as the type that a rule declares for it."""
        origin: Json = typing.get_origin(annotation)
        parts = typing.get_args(annotation)
        if origin in (types.UnionType, typing.Union):
            return None if data is None and type(None) in parts else self.read(data, parts[0])
        if annotation is Term:
            require_well_formed(term := self.term(data))
            return term
        expected = list if origin is tuple else origin or annotation
        require(type(data) is expected, f"{data!r:.60} stands where a {expected.__name__} is needed")
        if origin is dict:
            return {key: self.read(part, parts[1]) for key, part in data.items()}
        if origin is tuple and ... not in parts:
            require(len(data) == len(parts), "a tuple has the wrong length")
            return tuple(map(self.read, data, parts))
        return origin(self.read(part, parts[0]) for part in data) if origin else data

    def entry(self, stated: Json) -> tuple[str, Term, dict[str, object]]:
        """The rule, the claim and the data of a step, not yet believed."""
        match stated:
            case {"rule": str(rule), "claim": claim, "data": dict(data), "premises": _}:
                try:
                    inspect.signature(rule_named(rule).check).bind(claim, **data)
                except TypeError as error:
                    raise Rejected(f"the data do not fit the rule: {error}") from None
                data = {name: self.read(part, _annotations(rule)[name]) for name, part in data.items()}
                return rule, self.read(claim, Term), data
        raise Rejected("a step needs a rule, a claim, data and premises")

    def replayed(self, stated: Sequence[Json]) -> list[Step]:
        """Each step, made again."""
        steps: list[Step] = []
        for position, each in enumerate(stated):
            try:
                entry, premises = self.entry(each), self.read(each["premises"], list[int])
                require(all(0 <= at < position for at in premises), "a premise is no earlier step")
                steps.append(checked(*entry, (steps[at] for at in premises)))
            except Rejected as error:
                raise type(error)(f"step {position}: {error}") from None
        return steps
