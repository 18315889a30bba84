"""Claims about the growth function: the most labelings of at most n points.

A count is a term in n, and a claim gives its value at a size of 1 or more.
"""

from workbench.checker.arithmetic.normal import normal
from workbench.checker.definedness import defined, is_whole
from workbench.checker.errors import require
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.obligations import Cited
from workbench.checker.sequents import sides
from workbench.checker.statements import universal_parts
from workbench.checker.terms import NATURALS, OO, TRUE, ZERO, Family, Term, Var, app, is_op, substitute
from workbench.reading.conventions import closure
from workbench.reading.parser import form

from ...classes.procedures.families import arguments_of, family_of
from ...classes.procedures.flattening import require_real

# n hyperplanes cut R^k into at most sauer(n, k) cells, of which at most 2*sauer(n - 1, k - 1) meet a
# sphere around 0. In general position they attain the first count, or the second if they pass through 0.
# Linearly independent analytic functions are in general position at some n points of any open set.
# Schlaefli (1852); Cover, Geometrical and statistical properties of systems of linear inequalities (1965)
# (recalled)
COVER = Cited("cover")
N = Var("n")


def sauer_count(dimension: Term) -> Term:
    return form("2^n") if dimension == OO else form("sauer(n, d)", d=integer_of(dimension))


def shattered_count(dimension: Term) -> Term:
    if dimension == OO or integer_of(dimension) <= 0:
        return sauer_count(dimension)
    return form("2^min(n, d)", d=dimension)


def runs_count(runs: tuple[int, int]) -> Term:
    return form("sauer(n - 1, a) + sauer(n - 1, b)", a=runs[0] - 1, b=runs[1] - 1)


def sweep_count(changes: int, returns: bool) -> Term:
    return form("c*n + r", c=changes, r=int(not (returns and changes)))


def span_count(op: str, functions: int, nonzero: bool) -> Term:
    """For all combinations of so many functions, or all but the zero combination."""
    proper = form("sauer(n, k)" if op in ("==", "!=") else "2*sauer(n - 1, k)", k=functions - 1)
    return proper if nonzero else form("2^n if n <= k else c + 1", k=functions, c=proper)


def _same(stated: Term, count: Term) -> bool:
    if is_op(stated, "if") and is_op(count, "if"):
        return stated.children[0] == count.children[0] and all(
            map(_same, stated.children[1:], count.children[1:])
        )
    return stated == count or (defined(stated) == TRUE and normal(stated - count) == ZERO)


def growth_parts(claim: Term, op: str, least: int = 1) -> tuple[Term, Term, Term]:
    """The class, the size and the bound."""
    variables, _, body = universal_parts(claim)
    query, bound = sides(body, op)
    subject, size = arguments_of(query, "growth")
    require(not subject.free and claim == closure(body, query), "the claim must be for all sizes from 1")
    counts = frozenset(name for name, domain in variables if domain == NATURALS)
    require(
        is_whole(size, counts) and defined(size, counts) == TRUE if size.free else integer_of(size) >= least,
        "the size is no count",
    )
    return subject, size, bound


def require_count(claim: Term, op: str, count: Term, least: int = 1) -> None:
    _, size, bound = growth_parts(claim, op, least)
    at_size = substitute(count, {"n": size})
    require(_same(bound, at_size) if size.free else holds(app(op, at_size, bound)), "the count is another")


def growth_formula(claim: Term, op: str) -> Family:
    require_real(family := family_of(growth_parts(claim, op)[0]))
    return family
