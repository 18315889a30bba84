"""The procedure for the measures of one finite class. What needs NumPy is imported late."""

from collections.abc import Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sorts import sort_of
from workbench.checker.terms import App, Call, Num, Term, app


@procedure
@tolerating(nonreal=True)
def measure_of_table(
    claim: Term, samples: list[list[list[Term]]], witness: list[list[int]]
) -> Iterator[Need]:
    """The value of `size` or `rademacher`, or a bound on another measure: by a witness, or by a search."""
    from ...finite.procedures.classes import listing
    from .tables import is_bound, listed, mean_correlation, table_of

    match claim:
        case App(op, (Call(name, (subject, *more), ()) as query, Num(number))):
            subject = Call("restrict", query.args) if name == "rademacher" and more else subject
        case _:
            raise Rejected("the claim must compare a query with a number")
    require(name != "fat" or holds(app(">", more[0], 0)), "the margin must be positive")
    if sort_of(subject) != "valued":
        system, needs = listing(subject, samples, is_whole=bool(more) or name == "rademacher")
        yield from needs
    require(table := table_of(subject) if sort_of(subject) == "valued" else listed(system), "it is empty")
    if name in ("size", "rademacher"):
        found = len(table) if name == "size" else mean_correlation(table, query)
        require(holds(app(op, found, number)), f"counting gives {found}")
    else:
        require(number.denominator == 1 and all(n >= 0 for part in witness for n in part), "a bad number")
        yield Search(lambda: bool(is_bound(table, query, op, int(number), witness)), ())
