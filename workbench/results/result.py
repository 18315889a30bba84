"""The one kind of answer."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ..checker.steps import Step, rests_on
from ..checker.terms import App, Term, Text, subterms
from ..checker.theory import Theorem, assuming
from ..clock import DEFAULT_TIMEOUT
from ..prover.explanations import told
from ..reading.errors import InputError
from .vectors import Vectors, gathered, gathered_in

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

Status = Literal["proved", "refuted", "exact", "bounded", "unknown", "undefined"]


@dataclass(frozen=True)
class Line:
    """One sentence of an explanation. `label` says which end of a value it accounts for."""

    depth: int
    label: str
    text: str

    @property
    def labelled(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


def _converted(shown: Any, convert: Callable[[Term], Any]) -> Any:
    if isinstance(shown, Text):
        return shown.value
    if (
        isinstance(shown, App)
        and shown.op in ("set", "tuple")
        and any(isinstance(t, Text) for t in subterms(shown))
    ):
        collection = list if convert is str else set if shown.op == "set" else tuple  # JSON has only lists
        return collection(_converted(part, convert) for part in shown.args)
    if isinstance(shown, Term):
        return convert(shown)
    if isinstance(shown, Mapping):
        return {key: _converted(part, convert) for key, part in shown.items()}
    return [_converted(part, convert) for part in shown] if isinstance(shown, list | tuple) else shown


@dataclass(frozen=True, repr=False)
class Result:
    """An answer, with its reason and its derivation.

    `status` is proved, refuted, exact, bounded, unknown or undefined. Only a result that is proved
    or refuted has a truth value.
    """

    query: str
    status: Status
    question: Term | None = None  # the query as it was read
    value_term: Term | None = None
    lower_term: Term | None = None
    upper_term: Term | None = None
    reason: str | None = None
    steps: tuple[Step, ...] = ()  # they conclude what the answer asserts
    notes: tuple[str, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # the SHA-256 of each loaded file
    inputs: tuple[str, ...] = ()  # the full paths of the files behind it, which no output may replace
    assumed: tuple[Theorem, ...] = ()  # a claim file's own assumptions, which its steps may cite
    symbols: Mapping[str, Any] = field(default_factory=dict)  # the asker's own SymPy symbols, by name
    as_written: Term | None = None  # the query before its vectors were written out, if it has any
    vectors: Vectors = field(default_factory=dict)

    def _as_sympy(self, term: Term | None) -> Any:
        from ..backends.symbolic import to_sympy

        return None if term is None else to_sympy(term, self.symbols)

    @property
    def value(self) -> Any:
        """The exact value, as a SymPy object."""
        return self._as_sympy(self.value_term)

    @property
    def lower(self) -> Any:
        return self._as_sympy(self.lower_term)

    @property
    def upper(self) -> Any:
        return self._as_sympy(self.upper_term)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """What must be right for the answer to be right."""
        return rests_on(self.steps)

    @property
    def explanation(self) -> tuple[Line, ...]:
        from ..display.arguments.outline import lines

        said = lines(self.steps, self.question)
        return tuple(replace(line, text=gathered_in(line.text, self.vectors)) for line in said)

    @property
    def shows(self) -> dict[str, Any]:
        """The witnesses as terms of the language. The step nearest the conclusion names each."""
        return {
            key: part
            for _, step in reversed(list(told(self.steps)))
            for key, part in step.shows.items()
            if key != "proposed_by"
        }

    @property
    def witness(self) -> dict[str, Any]:
        """The points, parameters or counterexample behind the answer, as SymPy objects."""
        return dict(_converted(gathered(self.shows, self.vectors), self._as_sympy))

    @property
    def tree(self) -> "nx.DiGraph[str] | None":
        """The shattered mistake tree behind the answer, with a witness at each leaf."""
        from .trees import mistake_tree

        shown = self.shows.get("tree")
        return (
            None
            if shown is None
            else mistake_tree(**_converted(gathered(shown, self.vectors), self._as_sympy))
        )

    def to_dict(self) -> dict[str, Any]:
        """The answer as plain data, with each term as text of the language."""
        terms = {"value": self.value_term, "lower": self.lower_term, "upper": self.upper_term}
        return {
            "status": self.status,
            **{name: None if term is None else str(term) for name, term in terms.items()},
            "reason": self.reason,
            "rests_on": list(self.rests_on),
            "reading": None if self.question is None else str(self.question),
            "explanation": [line.labelled for line in self.explanation],
            "notes": list(self.notes),
            "witness": _converted(gathered(self.shows, self.vectors), str),
        }

    def save_certificate(self, path: str | os.PathLike[str]) -> None:
        """Write the derivation as JSON, for `workbench verify`."""
        from .certificates import save
        from .files import fingerprint, refuse_overlap

        refuse_overlap([path], self.inputs)
        present = {fingerprint(place) for place in self.inputs if os.path.isfile(place)}
        if changed := [name for name, digest in self.files.items() if digest not in present]:
            raise InputError(f"{changed[0]} has changed since the answer was made", fix="Ask again.")
        with assuming(self.assumed):
            save(self.query, self.to_dict(), self.files, self.steps, path)

    def plot(
        self, path: str | os.PathLike[str] | None = None, *, timeout: float = DEFAULT_TIMEOUT
    ) -> "Figure":
        """The answer's figure, also saved as SVG, PDF or PNG if there is a `path`.

        A figure may ask further questions, such as psi beside delta; `timeout` is for those.
        An answer with nothing to draw raises `InputError`.
        """
        from ..display import figures
        from .files import refuse_overlap

        refuse_overlap([path], self.inputs)
        drawn = figures.figure(self, timeout)
        if path is not None:
            figures.save(drawn, path)
        return drawn

    def latex(self, *, details: bool = False) -> str:
        """The statement and its argument, ready to paste. It needs amsmath, amssymb and, for trees, tikz.

        `details` adds the concept behind each labeling, and cuts no table or tree short.
        """
        from ..display.tex import argument

        return argument(self, details)

    def __bool__(self) -> bool:
        if self.status not in ("proved", "refuted"):
            raise TypeError(f"a result that is {self.status} is neither true nor false; read its status")
        return self.status == "proved"

    def __repr__(self) -> str:
        from ..display.terminal import plain

        return plain(self)

    def _repr_html_(self) -> str:
        from ..display.markup import notebook_cell

        return notebook_cell(self)
