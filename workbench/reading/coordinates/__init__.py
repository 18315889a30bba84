"""Write vectors, sequences and indexed lists as numbers, before anything else is read.

A vector of a few coordinates becomes the variables x_1, x_2 and so on, and so does a sequence whose indices
are bounded. Any other is read by `entry`. What a name stands for may show only after its first use, so the
text is gone through again until nothing more is learned.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...checker.sorts import is_query, sort_of
from ...checker.statements import forall
from ...checker.terms import (
    NATURALS,
    Term,
    Var,
    app,
    subterms,
    term_of,
)
from ..distributions import with_means
from ..errors import InputError
from ..mentions import has_coordinates
from .lengths import MOST_SYMBOLS, Knowledge, measure, too_long
from .rewriting import Rewriter


@dataclass(frozen=True)
class Coordinates:
    """A text without vectors, and what it had."""

    term: Term
    names: frozenset[str] = frozenset()  # of its vectors and sequences
    vectors: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the variables for each short one
    has_vectors: bool = False
    notes: tuple[str, ...] = ()  # on the indices that may be out of range


def in_coordinates(typed: Term, bound: Mapping[str, Term] | None = None) -> Coordinates:
    if not has_coordinates(typed := with_means(typed)):
        return Coordinates(typed)
    known = Knowledge(frozenset(node.name for node in subterms(typed) if isinstance(node, Var)))
    allowed = MOST_SYMBOLS + known.size(typed)
    while True:
        before = known.amount()
        known.unmeasured, known.complaints, known.notes, known.steps = {}, [], [], allowed
        ranges = dict.fromkeys(known.sizes, (term_of(1), None))
        try:
            term = Rewriter(known, bound or {}, ranges=ranges).whole(typed)
        except InputError as error:
            known.complaints.insert(0, error)
        if known.amount() > before:
            continue
        if known.unmeasured:
            measure(known, typed)
        elif known.complaints:
            raise known.complaints[0]
        else:
            break
    if known.size(term) > allowed:
        raise too_long(typed)
    sizes = [name for name in known.sizes if name in term.free]
    if sizes and sort_of(term) == "truth" and not is_query(term):
        term = forall([(name, NATURALS) for name in sizes], [app(">=", Var(name), 1) for name in sizes], term)
    names = frozenset(name for _, name in known.sequences).union(known.vectors)
    written_out = {name: parts for name, parts in known.vectors.items() if parts[1:]}
    return Coordinates(term, names, written_out, bool(known.vectors), tuple(dict.fromkeys(known.notes)))
