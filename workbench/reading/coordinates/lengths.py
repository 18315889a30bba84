"""What is learned of the names in a text: which are vectors, and of what length, and which are sequences."""

from dataclasses import dataclass, field

from ...checker.evaluate import worked_out
from ...checker.operators import QUANTIFIERS
from ...checker.sorts import sort_of
from ...checker.terms import (
    REALS,
    Scope,
    Term,
    Var,
    fresh,
    is_op,
    subterms,
)
from ..counts import USUAL_LENGTHS, counts_in
from ..errors import InputError
from ..mentions import spaces

Key = tuple[Term | None, str]  # a name, with the scope or the class that it belongs to
MOST_SYMBOLS = 200_000


@dataclass
class Knowledge:
    """What the passes have learned of the names that no domain explains."""

    names: frozenset[str]  # all that stand in the text
    lengths: dict[Key, Term] = field(default_factory=dict)
    sequences: dict[Key, dict[str, None]] = field(default_factory=dict)  # with the variables for its terms
    depths: dict[Key, int] = field(default_factory=dict)  # how many indices each has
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

    def complain(self, cause: str, typed: Term, fix: str) -> None:
        """An error, unless a later pass knows better."""
        self.complaints.append(InputError(cause, typed.place, fix))

    def amount(self) -> int:
        return len(self.lengths) + len(self.sequences) + len(self.unbounded) + len(self.sizes)


def too_long(typed: Term) -> InputError:
    return InputError(f"written out, this is past the limit of {MOST_SYMBOLS:,} symbols", typed.place)


def _possible_lengths(statement: Term) -> set[str]:
    """The free or quantified names that are whole, or usually are, and that scale no vector."""
    quantifiers = (
        node for node in subterms(statement) if isinstance(node, Scope) and node.kind in QUANTIFIERS
    )
    domains = dict.fromkeys(statement.free, REALS) | {n: over for q in quantifiers for n, over in q.variables}
    scales = {name for node in subterms(statement) if is_op(node, "dot", "norm") for name in node.free}
    whole = {name for name, over in domains.items() if is_op(over, "N", "Z")} | counts_in(statement)
    return (whole | (USUAL_LENGTHS & domains.keys())) - scales


def measure(known: Knowledge, typed: Term) -> None:
    """A vector that meets none of a known length has that of the others, or any length if there are none."""
    key, name = next(iter(known.unmeasured.items()))
    lengths = [domain.children[1] for domain in spaces(key[0] or typed)] or list(known.seen_lengths)
    if len(set(lengths)) == 1:
        known.lengths[key] = worked_out(lengths[0])
    elif lengths or key[0] or key in known.sequences or sort_of(typed) != "truth":
        fix = f"Declare it, as in {name} in R^3 or {name} in R^d."
        raise InputError(f"the length of the vector {name} is not given", name.place, fix)
    elif size := min(_possible_lengths(typed) - {each for _, each in known.unmeasured}, default=""):
        fix = f"For its length, write: forall {name} in R^{size}: ...\nOtherwise, declare another length."
        raise InputError(f"{size} could be the length of {name}, or any number", name.place, fix)
    else:
        known.sizes[size := fresh("d", known.names)] = None
        known.lengths[key] = Var(size)
