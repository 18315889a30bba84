"""The procedure for the queries about one finite class. `samples` are explained in classes.py.

Every question loads this file and few need NumPy, so the rest is imported late.
"""

from collections.abc import Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sorts import sort_of
from workbench.checker.terms import App, Call, Term, app

Samples = list[list[list[Term]]]


@procedure
@tolerating(nonreal=True)
def query_of_table(claim: Term, samples: Samples, points: list[Term], labels: list[int]) -> Iterator[Need]:
    """A query compared with a number, affirmed or denied, once the concepts of its class are listed.

    They are counted for `size`, `labelings`, `shatters` and `shatters_tree`, and `shattered_sets` by search.
    Any other query is bounded from below by a witness, and from above by a search that finds none.
    """
    from . import searches
    from .classes import listing

    match claim:
        case App(">=" | "<=" | "==" as op, (Call() as query, bound)) if sort_of(query) == "number":
            number = integer_of(bound)
        case App("not", (Call() as query,)) | (Call() as query) if sort_of(query) == "truth":
            op, number = (">=", 1) if query is claim else ("<=", 0)
        case _:
            raise Rejected("the claim must bound a query by an integer, or affirm or deny one")
    name, is_listed = query.name, query.name in ("labelings", "shatters", "shatters_tree")
    subject = Call("restrict", query.args) if is_listed else query.args[0]
    system, needs = listing(subject, samples, is_whole=name == "shattered_sets")
    yield from needs
    if is_listed or name == "size":
        points = items(query.args[1]) if is_listed else []
        found = len(system) == 1 << len(points) if name == "shatters" else len(system)
        found = int(searches.depth_of(system, points) >= 0 if name == "shatters_tree" else found)
        require(holds(app(op, found, number)), f"counting gives {found}")
    elif name == "shattered_sets":
        bounds = searches.bounds_on_count
        yield Search(lambda: any(all(holds(app(op, n, number)) for n in ends) for ends in bounds(system)), ())
    elif op == ">=":
        require(searches.attained(system, query, points, labels) >= number, "the witness does not show this")
    else:
        require(op == "<=" and number >= -1, "no search shows this")
        yield Search(lambda: searches.witness(system, query, number + 1) is None, ())
