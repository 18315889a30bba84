"""An answer asserts that the queries which its proof passes over have values. Theorems show that."""

from collections.abc import Callable, Collection

from ..checker.errors import require
from ..checker.sequents import Sequent
from ..checker.sorts import has_query, sort_of
from ..checker.steps import Step, checked
from ..checker.terms import OO, Binder, Call, Term, app, is_op, subterms
from .citing import concluded
from .proving import prove


def has_value(query: Term) -> Term:
    return app("iff", query, query) if sort_of(query) == "truth" else app("<=", query, OO)


def by_totality(statement: Term, names: Collection[str], show: Callable[[Sequent, Call], Step]) -> Step:
    """A statement that only asks for values of such queries. `show` gives `has_value` in a context."""
    calls = [node for node in subterms(statement) if isinstance(node, Call) and node.name in names]
    require(calls and not {*map(has_value, calls)}.isdisjoint(subterms(statement)), "it asks for no value")

    def by_parts(part: Term) -> Step:
        if not has_query(part):
            return prove(part)
        context = Sequent.of(part) if isinstance(part, Binder) else Sequent(body=part)
        if isinstance(context.body, Binder) or is_op(context.body, "and"):
            return checked("parts", part, {}, (), by_parts)
        asked = dict.fromkeys(call for call in calls if has_value(call) in subterms(part))
        return concluded(part, *(show(context, call) for call in asked))

    return by_parts(statement)
