"""From a query about a finite class to its table of labels, and what is shown of that."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Family, Operand, Term, app, is_op
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import plural
from workbench.reading.errors import InputError
from workbench.reading.points import term_for

from ..finite.domains import is_explicit
from ..finite.tabulation import Tabulated, _refuse_strangers, is_plainly_infinite, tabulated

if TYPE_CHECKING:
    from workbench.reading.label_tables import LabelTable

_MOST_SHOWN_POINTS = 16


@dataclass(frozen=True)
class Listed:
    """A query with its table. `sets` is that of a class of sets, with the steps that show it to be whole."""

    query: Call
    table: "LabelTable"
    sets: Tabulated | None

    def step(self, op: str, bound: Operand, witness: Iterable[Iterable[int]] = ()) -> Step:
        claim, lists = app(op, self.query, bound), [list(map(int, part)) for part in witness]
        if self.sets:
            return self.sets.checked(claim, (), lists)
        return by("query_of_table", claim, samples=[], points=[], witness=lists)

    def refuted(self, bound: int, what: str) -> Step | None:
        """The upper bound, unless the search that its step runs finds what it looks for."""
        try:
            return self.step("<=", bound).explained(f"an exhaustive search finds no {what}")
        except Undecided:
            raise
        except Rejected:
            return None

    def points(self, positions: Iterable[int]) -> list[Term]:
        return [term_for(self.table.points[x]) for x in positions]

    def label(self, code: int) -> Term:
        return literal(self.table.labels[code])

    def concept(self, row: int) -> dict[str, Term]:
        """Its parameters, or its points, or its place in the table."""
        if self.sets:
            from ..finite.witnesses import described

            return described(self.sets.subject, self.sets.system, row)
        name, subject = self.table.concepts[row], self.query.args[0]
        while isinstance(subject, Call) and subject.name == "restrict":
            subject = subject.args[0]
        if not isinstance(subject, Family):
            return {"row": term_for(name)}
        values = name if isinstance(name, tuple) else (name,)
        return dict(zip(subject.parameter_names, map(term_for, values), strict=True))

    def in_words(self, row: int) -> str:
        named = self.concept(row)
        if "concept" in named or "row" in named:
            return str(named.get("concept") or f"row {named['row']}")
        return "the concept with " + ", ".join(f"{name} = {value}" for name, value in named.items())

    def shown(self, rows: Iterable[int], positions: Sequence[int] | None = None) -> dict[str, object]:
        """The labels of some concepts at some points, or at the first few."""
        positions = range(min(len(self.table.points), _MOST_SHOWN_POINTS)) if positions is None else positions
        cells = [[self.concept(h), *(self.label(self.table.columns[x, h]) for x in positions)] for h in rows]
        return {"table": {"columns": ["concept", *self.points(positions)], "rows": cells}}


def is_listable(subject: Term) -> bool:
    """Whether a closed class has a table that evaluation alone gives."""
    if subject.free:
        return False
    if sort_of(subject) != "valued":
        return not is_plainly_infinite(subject) and is_explicit(subject)
    match subject:
        case Family(variables=variables) | Call("restrict", (Family(parameters=variables), _)):
            return all(is_op(domain, "range", "set") for _, domain in variables)
        case Call("restrict" | "on_vectors", (inner, *_)):
            return subject.name == "restrict" and is_listable(inner)
    return True


def require_formula(goal: Goal) -> None:
    require(not goal.term.free and not is_listable(goal.call.args[0]), "it is no formula of a fixed size")


def refuse_bad_scale(query: Call) -> None:
    for scale in query.args[1:] * (query.name in ("fat", "covering", "packing")):
        if not scale.free and not holds(app(">" if query.name == "fat" else ">=", scale, 0)):
            cause = "the margin must be positive" if query.name == "fat" else "a distance cannot be negative"
            raise InputError(cause, scale.place)


def listed(goal: Goal) -> Generator[str | None, None, Listed]:
    """Use with `yield from`. It raises `Rejected` unless the class is finite, and has a concept."""
    query = goal.call
    refuse_bad_scale(query)
    require(not query.free, "the query has a variable")
    subject = Call("restrict", query.args) if query.name == "rademacher" and query.args[1:] else query.args[0]
    sets = None if sort_of(subject) == "valued" else (yield from tabulated(goal, subject))
    if not (sets or is_listable(subject)):
        raise Undecided("the class is not finite")
    from .procedures import tables

    try:
        table = tables.listed(sets.system) if sets else tables.table_of(subject)
    except Rejected as refusal:
        if isinstance(subject, Call) and isinstance(subject.args[0], Family):
            _refuse_strangers(*subject.args)
        yield str(refusal)
        raise
    if not table.is_numeric and query.name in ("pdim", "fat", "rademacher"):
        word = next(label for label in table.labels if isinstance(label, str))
        fix = "For labels with no order, ask for natarajan, graph_dim or ds_dim."
        raise InputError(f"{query.name} needs numbers, but {word[:60]!r} is a label", subject.place, fix)
    if not table and query.name == "rademacher":
        raise InputError("rademacher needs at least one concept", subject.place)
    require(table or query.name == "size", "the class is empty")
    return Listed(query, table, sets)


def size(goal: Goal) -> Findings:
    found = yield from listed(goal)
    yield found.step("==", len(found.table)).explained(plural(len(found.table), "distinct function"))
