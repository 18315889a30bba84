"""A derivation as the JSON that `checker.replay` reads."""

import json
from collections.abc import Iterable, Mapping

from ..checker.errors import MAX_CERTIFICATE_NESTING, require
from ..checker.replay import Json
from ..checker.steps import Step, in_order
from ..checker.terms import App, Call, Family, Num, Scope, Term, Text, Var


class Writer:
    """`terms` grows as terms are stored."""

    def __init__(self) -> None:
        self.terms: list[Json] = []
        self._positions: dict[Term, int] = {}

    def _node(self, term: Term) -> Json:
        parts = [self.stored(child) for child in term.children]
        match term:
            case Var(name):
                return ["var", name]
            case Text(text):
                return ["text", text]
            case App(op):
                return ["app", op, parts]
            case Call(name, _, options):
                return ["call", name, parts, [option for option, _ in options]]
            case Scope(kind):
                return ["scope", term.dimension if isinstance(term, Family) else kind, parts, [*term.names]]

    def stored(self, data: object) -> Json:
        if isinstance(data, Num):
            return str(data)
        if isinstance(data, Term):
            if data not in self._positions:
                require(data.depth <= 2 * MAX_CERTIFICATE_NESTING, "a term is nested too deeply")
                self.terms.append(self._node(data))
                self._positions[data] = len(self.terms) - 1
            return self._positions[data]
        if isinstance(data, Mapping):
            return {key: self.stored(part) for key, part in data.items()}
        return [self.stored(part) for part in data] if isinstance(data, list | tuple) else data

    def steps(self, conclusions: Iterable[Step]) -> list[Json]:
        """A step that was made several times is stored once."""
        positions: dict[Step, int] = {}
        written: dict[str, int] = {}
        for step in in_order(conclusions):
            stored = {"rule": step.rule, "claim": self.stored(step.claim), "data": self.stored(step.data)}
            text = json.dumps(stored | {"premises": [positions[premise] for premise in step.premises]})
            positions[step] = written.setdefault(text, len(written))
        return list(map(json.loads, written))
