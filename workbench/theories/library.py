"""The definitions and theorems of every `theory.md`. Each is parsed when it is first needed."""

import functools
import importlib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .. import clock
from ..checker.errors import Rejected
from ..checker.sorts import has_query, sort_of
from ..checker.terms import TRUE, Call, Term
from ..checker.theory import Definition, Sort, Theorem
from ..reading.signatures import COUNTS, SIGNATURES

if TYPE_CHECKING:
    from ..reading.entries import Entry

_FOLDER = Path(__file__).parent


@functools.cache
def entries() -> Mapping[str, Sequence["Entry"]]:
    """Each `assume`, `define` and `let` by its name. Only a definition may have several."""
    from ..reading.entries import block_entries

    found: dict[str, list[Entry]] = {}
    for path in sorted(_FOLDER.glob("*/theory.md")):
        text = path.read_text(encoding="utf-8")
        for block in re.finditer(r"^```workbench\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            lines = enumerate(block[1].splitlines(), text.count("\n", 0, block.start()) + 2)
            for entry in block_entries(f"{path.parent.name}/{path.name}", lines):
                if entry.problem or not entry.name:
                    raise SyntaxError(f"{entry.place}: {entry.problem or 'it needs a name'}")
                found.setdefault(entry.name, []).append(entry)
    return found


@functools.cache
def _called_names() -> frozenset[str]:
    return frozenset((*SIGNATURES, *(name for name, all_ in entries().items() if all_[0].kind != "assume")))


@functools.cache
def _theorem(name: str) -> Theorem:
    from ..reading.schemas import read_schema

    match entries().get(name):
        case [entry] if entry.kind == "assume":
            return Theorem(name, read_schema(entry.text, _called_names()), entry.source)
    raise Rejected(f"there is no theorem {name!r:.60}")


@functools.cache
def _definitions(name: str) -> Sequence[Definition]:
    from ..reading.schemas import read_definition

    written = (entry for entry in entries().get(name, ()) if entry.kind != "assume")
    return [read_definition(entry.text, _called_names(), entry.kind == "let") for entry in written]


def written_with(name: str) -> list["Entry"]:
    """The lines for a name, and then those of the abbreviations that they use."""
    names = [name]
    for each in names:  # the list grows as it is read
        words = (word for entry in entries()[each] for word in re.findall(r"(\w+)\(", entry.text))
        short = (word for word in words if word in entries() and entries()[word][0].kind == "let")
        names += [word for word in dict.fromkeys(short) if word not in names]
    return [entry for each in names for entry in entries()[each]]


@functools.cache
def in_words() -> Mapping[str, str]:
    """What the main theorems say, for a reader."""
    import tomllib

    return tomllib.loads((_FOLDER / "in_words.toml").read_text(encoding="utf-8"))


def procedures() -> Mapping[str, Callable[..., object]]:
    from ..checker.registry import all_rules

    LIBRARY.load_procedures()
    return {name: rule.check for name, rule in all_rules().items() if rule.is_procedure}


class _Library:
    theorem = staticmethod(_theorem)
    checkpoint = staticmethod(clock.check)
    definitions = staticmethod(_definitions)

    def closure(self, statement: Term, question: Term | None = None) -> Term:
        from ..reading.conventions import closure

        return closure(statement, question)

    def sort(self, name: str) -> Sort:
        if name in SIGNATURES:
            return SIGNATURES[name].result
        if not _definitions(name):
            raise Rejected(f"{name!r:.60} is not defined")
        return sort_of(_definitions(name)[0].body)

    def theorems_of(self, theory: str) -> Sequence[str]:
        firsts = (written[0] for written in entries().values())
        return [
            str(each.name) for each in firsts if each.kind == "assume" and each.path.startswith(f"{theory}/")
        ]

    def is_count(self, name: str) -> bool:
        return name in COUNTS

    def standing(self, call: Call) -> Sequence[Term]:
        if call.name != "best_threshold":
            return ()
        from .metrics.procedures.presuppositions import has_threshold

        return has_threshold(call)

    def presupposed(self, call: Call, generic: bool) -> Term:
        from .metrics.procedures.presuppositions import metric_has_values

        return metric_has_values(call, generic) if call.name in SIGNATURES else TRUE

    def is_total(self, call: Call) -> bool:
        from .metrics.procedures.presuppositions import is_plainly_total

        if call.name in ("distributed", "has_mean"):  # their definitions guard all that they read
            return not any(map(has_query, call.args))
        return call.name in SIGNATURES and is_plainly_total(call)

    def load_procedures(self) -> None:
        for path in sorted(_FOLDER.glob("*/procedures/*.py")):
            if "@procedure" in path.read_text(encoding="utf-8"):
                importlib.import_module(f"{__package__}.{path.parts[-3]}.procedures.{path.stem}")


LIBRARY = _Library()
