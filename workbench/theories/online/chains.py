"""A long chain of concepts in closed form, in a class with finitely many points or parameters."""

import bisect
import contextlib
from collections.abc import Generator
from dataclasses import dataclass, replace

from workbench.checker.errors import Rejected
from workbench.checker.sorts import has_quantifier
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Family, Term, Var, substitute, term_of

from ..classes.fields import is_over_c
from ..finite.domains import settings
from .curve_search import CurveSearch, tidy
from .curves import Curves, on_formula

_SHIFTS = ((0, 0), (1, 0), (0, -1), (1, 1), (0, 1))
_BOUNDED = ("size", "ldim", "mistakes")
_SHORTEST = 16  # a shorter chain is left to the table
_LONGEST = 1 << 62


@dataclass(frozen=True)
class Chain:
    """x(s) lies in p(u) exactly when s < u, for s in 0..length - 1 and u in 0..length."""

    curves: Curves
    length: int

    def seems_right(self) -> bool:
        curves, last = _moved(self.curves, n=term_of(self.length)), self.length - 1
        pairs = ((0, 0), (0, 1), (last, last), (last, last + 1), (0, last + 1), (last, 0))
        with contextlib.suppress(Rejected):
            return all(curves.label_at(s, u) == (s < u) for s, u in pairs)
        return False

    def proof(self, query: Call) -> Step:
        """The lower bound on a size, a Littlestone dimension, or the mistakes of Consistent."""
        curves, depth = tidy(_moved(self.curves, n=term_of(self.length))), (self.length + 1).bit_length() - 1
        rounds = query.option("rounds") or OO

        def bound(subject: Term) -> Step:
            citation = curves.citation("long_chain", subject, n=self.length, d=depth, T=rounds)
            return citation.step(claim=citation.instance.parts[_BOUNDED.index(query.name)])

        step = on_formula(query.args[0], bound)
        return step.explained(
            f"for s < {self.length} and u <= {self.length} in N, {curves.membership()} exactly when s < u: "
            f"{self.length + 1:,} concepts in a chain"
        )


def _moved(curves: Curves, **places: Term) -> Curves:
    point, parameters = (
        tuple(substitute(t, places) for t in side) for side in (curves.point, curves.parameters)
    )
    return replace(curves, point=point, parameters=parameters)


def longest_chain(family: Family) -> Generator[None, None, Chain | None]:
    """Of the guesses, the one that seems to reach furthest."""
    if is_over_c(family) or has_quantifier(family):
        return None
    points, concepts = settings(family.point), settings(family.parameters)
    most = min(count for count in (points, concepts and concepts - 1, _LONGEST) if count is not None)
    search, best = CurveSearch(family), None
    for base in search.plain_bases():
        for guess in (guess for guess in search.guesses(base) if not guess.is_dense):
            for by_s, by_u in _SHIFTS:
                curves = _moved(guess, s=Var("s") + by_s, u=Var("u") + by_u)
                if (length := best.length + 1 if best else _SHORTEST) > most:
                    return best
                if Chain(curves, length).seems_right():
                    best = _stretched(curves, range(length, most + 1))
        yield None
    return best


def _stretched(curves: Curves, lengths: range) -> Chain:
    reach = bisect.bisect(lengths, False, key=lambda length: not Chain(curves, length).seems_right())
    return Chain(curves, lengths.start + reach - 1)
