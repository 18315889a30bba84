"""The procedure for the queries about one finite class. `samples` are explained in classes.py.

Every question loads this file and few need NumPy, so the rest is imported late.
"""

from collections.abc import Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sorts import sort_of
from workbench.checker.terms import ONE, ZERO, App, Call, Term, app
from workbench.reading.valued_classes import TAKE_FUNCTIONS

Samples = list[list[list[Term]]]
Witness = list[list[int]]

_SEE_EACH_POINT = ("shattered_sets", "rademacher", "covering", "packing")


@procedure
@tolerating(nonreal=True)
def query_of_table(claim: Term, samples: Samples, points: list[Term], witness: Witness) -> Iterator[Need]:
    """A query compared with a number, affirmed or denied, once the concepts of its class are listed.

    They are counted for `size`, `labelings`, `shatters`, `shatters_tree`, `shattered_sets` and `rademacher`.
    Any other query is bounded by a witness, or by a search that finds no witness of the contrary.
    """
    from ...measures.procedures import tables
    from . import searches
    from .classes import listing

    match claim:
        case App(">=" | "<=" | "==" as op, (Call() as query, bound)) if sort_of(query) == "number":
            require(all(n >= 0 for part in witness for n in part), "a position is negative")
        case App("not", (Call() as query,)) | (Call() as query) if sort_of(query) == "truth":
            op, bound = (">=", ONE) if query is claim else ("<=", ZERO)
        case _:
            raise Rejected("the claim must bound a query, or affirm or deny one")
    name, (subject, *more) = query.name, query.args
    if more and name in ("labelings", "shatters", "shatters_tree", "rademacher"):
        subject, points = Call("restrict", query.args), items(more[0])
    if not (is_valued := sort_of(subject) == "valued"):
        system, needs = listing(subject, samples, is_whole=name in _SEE_EACH_POINT)
        yield from needs
    if is_valued or name in TAKE_FUNCTIONS:
        require(table := tables.table_of(subject) if is_valued else tables.listed(system), "it is empty")
        if name in ("size", "rademacher"):
            exact = len(table) if name == "size" else tables.mean_correlation(table, query)
            require(holds(app(op, exact, bound)), f"counting gives {exact}")
        else:
            yield Search(lambda: bool(tables.is_bound(table, query, op, integer_of(bound), witness)), ())
    elif name in ("size", "labelings", "shatters", "shatters_tree"):
        found = len(system) == 1 << len(points) if name == "shatters" else len(system)
        found = int(searches.depth_of(system, points) >= 0 if name == "shatters_tree" else found)
        require(holds(app(op, found, bound)), f"counting gives {found}")
    elif name == "shattered_sets":
        bounds = searches.bounds_on_count
        yield Search(lambda: any(all(holds(app(op, n, bound)) for n in ends) for ends in bounds(system)), ())
    elif op == ">=":
        require(searches.attained(system, query, points, witness) >= integer_of(bound), "a weak witness")
    else:
        require(op == "<=" and integer_of(bound) >= -1, "no search shows this")
        yield Search(lambda: searches.witness(system, query, integer_of(bound) + 1) is None, ())
