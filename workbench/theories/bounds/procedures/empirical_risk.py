"""The least share of listed examples that a concept gets wrong, for samples too long to be written out."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, pairwise
from typing import Any

from workbench import clock
from workbench.checker.arithmetic.numbers import compare
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of, items, literal, value
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sequents import Indexed, Sequent, gap, sides
from workbench.checker.terms import ONE, ZERO, Call, Term, Var, app, is_op

from ...classes.procedures import patterns, signs


def labels_of(listed: Term) -> str:
    given = [str(literal(value(label))) for label in items(listed)]
    codes = {"0", "1"}, {"-1", "1"}, {"false", "true"}
    require(any(set(given) <= code for code in codes), "the labels must all be 0 or 1, or all be -1 or 1")
    return "".join("1" if label in ("1", "true") else "0" for label in given)


def fewest_in_runs(examples: Iterable[tuple[Any, int]], runs: Sequence[int]) -> int:
    """The fewest mistakes, at ordered places, of `runs[y]` runs that start with y. A run may be empty."""
    best = [[0] * most for most in runs]
    for _, here in groupby(sorted(examples), key=lambda example: example[0]):
        labels = [label for _, label in here]
        for y, row in enumerate(best):
            row[:] = [low + labels.count((y + i + 1) % 2) for i, low in enumerate(accumulate(row, min))]
    return min(chain(*best), default=0)


def fewest_negative(rows: Sequence[signs.Vector], facet: signs.Vector | None = None) -> int:
    """The fewest of these nonzero linear forms that are negative in an open cell (that has this facet)."""
    clock.check()
    if facet:
        at = next(i for i, entry in enumerate(facet) if entry)
        within = [tuple(facet[at] * r[i] - r[at] * n for i, n in enumerate(facet) if i != at) for r in rows]
        parallel = [row[at] > 0 for row, rest in zip(rows, within, strict=True) if not any(rest)]
        return min(map(parallel.count, (False, True))) + fewest_negative(list(filter(any, within)))
    if not rows or len(rows[0]) > 2:
        return min((fewest_negative(rows, row) for row in set(rows)), default=0)
    scale = max(r[-1] ** 2 for r in rows)  # r[0] + r[-1]*t changes sign at a root, and no two round alike
    roots = [(-r[0] * scale // r[-1], r[-1] > 0) if r[-1] else (-math.inf, r[0] > 0) for r in rows]
    return fewest_in_runs(roots, (2, 2))


def linear_rows(family: Indexed, points: Sequence[patterns.Point], labels: str) -> list[signs.Vector]:
    """Forms that are negative at just a concept's mistakes, once its constant term has moved off any tie."""
    term, _ = gap(signs.sign_conditions(family.body))
    forms = [signs.linear_form(signs.at_point(term, patterns.values_in(family.point, x))) for x in points]
    weights = [w for w in dict.fromkeys(chain(*forms)) if any(f.get(w) != forms[0].get(w) for f in forms)]
    rows = (signs.integral([*(form.get(w, value(ZERO)) for w in weights), value(ONE)]) for form in forms)
    signed = [row if y == "1" else tuple(-n for n in row) for row, y in zip(rows, labels, strict=True)]
    return signed + [(*(int(w == ONE) for w in weights), 0)] * len(signed) * (ONE in weights)  # 1 is positive


def no_fit(family: Indexed, points: Sequence[patterns.Point], labels: str, most: int) -> Term:
    """That no concept makes at most so many mistakes."""
    concept = [*map(Var, family.concept.names)]
    right = (patterns.labelled(family, concept, *example) for example in zip(points, labels, strict=True))
    return patterns.never(family.concept, app("<=", app("+", *(app("if", r, 0, 1) for r in right)), most))


def no_more_runs(subject: Term, family: Indexed, first: int, most: int) -> Term:
    """That no concept gives points on the line, from left to right, more runs that start with this label."""
    row = "".join(str((first + i) % 2) for i in range(most + 1))
    never, points = patterns.impossible(patterns.Pattern(subject, "set", len(row)), family, [row])
    return Sequent.of(never).assuming(*(app("<", *s, *t) for s, t in pairwise(points.values()))).statement


@procedure
@tolerating(nonreal=True)
def counted_errors(
    claim: Term,
    concepts: dict[str, list[Term]],
    samples: list[list[list[Term]]] | None = None,
    runs: tuple[int, int] | None = None,
    parts: int = 0,
    form: patterns.Form | None = None,
) -> Iterator[Need]:
    """`erm == r`, by `samples` of all labelings. `erm <= r`, by `concepts` whose rows do so well. `erm >= r`,
    given a concept: by few `runs` on the line, the best cells for `parts` of the sample, or a solver."""
    query, risk = sides(claim, "==" if samples is not None else "<=" if is_op(claim, "<=") else ">=")
    require(query == Call("erm", query.children), "this is about erm")
    (subject, listed, given), pattern = query.children, patterns.at_listed(query)
    require(0 < len(labels := labels_of(given)) == pattern.size, "there must be examples, each with a label")
    errors, points = integer_of(risk * len(labels)), pattern.given or ()
    if samples is not None:
        from ...finite.procedures.classes import listing

        system, needs = listing(Call("restrict", (subject, listed)), samples)
        rows = system.labelings(items(listed))
        require(rows and min(sum(map(str.__ne__, row, labels)) for row in rows) == errors, "erm is another")
        yield from needs
        return
    require(concepts, "the class may have no concept")
    yield from patterns.witnessed(pattern, family := patterns.formula(subject, form), points, concepts)
    yield from patterns.well_posed(claim, pattern, form)
    if is_op(claim, "<="):
        require(all(sum(map(str.__ne__, row, labels)) <= errors for row in concepts), "a concept does worse")
    elif runs and len(runs) == 2 and len(family.point.names) == 1:
        places = (functools.cmp_to_key(compare)(value(x)) for (x,) in points)
        require(fewest_in_runs(zip(places, map(int, labels), strict=True), runs) >= errors, "runs do better")
        yield from (no_more_runs(subject, family, *most) for most in enumerate(runs))
    elif parts:
        forms = linear_rows(family, points, labels)
        yield Search(lambda: sum(fewest_negative(forms[i::parts]) for i in range(parts)) >= errors, ())
    elif errors > 0:
        yield no_fit(family, points, labels, errors - 1)
