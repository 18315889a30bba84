"""The labelings of a formula that is linear in some weights, from the cells of a hyperplane arrangement."""

import functools
import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from flint import fmpq, fmpz_mat

from workbench import clock
from workbench.checker.errors import require
from workbench.checker.evaluate import Values
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.statements import all_of, any_of, conjuncts, forall
from workbench.checker.terms import ONE, Term, app, is_op

from .conditions import Signs, as_labels, given_signs, sides_read, where_true
from .patterns import Form, counted, formula, impossible, is_formula, values_in, well_posed
from .signs import SignTable, Vector, linear_forms, rows_of, sign_conditions

Item = TypeVar("Item")
Key = TypeVar("Key")
Options = Sequence[Mapping[Term, Signs]]  # the signs that some terms can take together


def linked(groups: Iterable[tuple[set[Key], list[Item]]]) -> list[tuple[set[Key], list[Item]]]:
    """Merge the groups of items whose keys overlap."""
    merged: list[tuple[set[Key], list[Item]]] = []
    for keys, items in groups:
        touched = [group for group in merged if group[0] & keys]
        merged = [group for group in merged if not group[0] & keys]
        merged.append((keys.union(*(g[0] for g in touched)), [*(i for g in touched for i in g[1]), *items]))
    return merged


def sign_patterns(rows: Sequence[Vector], wanted: Signs) -> set[Signs]:
    """Which rows can be positive and which negative together, as far as those are `wanted`.

    The closure of each cell holds a ray. So its signs are the ray's, with any of the rows that vanish there.
    """
    table, normals = SignTable(rows), [max(row, tuple(-n for n in row)) for row in rows]

    @functools.cache
    def among(active: int) -> set[Signs]:
        planes = {normal for i, normal in enumerate(normals) if active >> i & 1}
        found, seen = {(0, 0)}, set()
        for chosen in itertools.combinations(planes, fmpz_mat([*planes]).rank() - 1) if planes else ():
            clock.check()
            kernel, nullity = fmpz_mat([*chosen] or [(0,) * len(rows[0])]).nullspace()
            for ray in kernel.transpose().tolist()[:nullity] if nullity + len(chosen) == len(rows[0]) else ():
                above, below = (mask & active for mask in table.signs([*map(int, ray)]))
                if above | below and above | below not in seen:
                    seen.add(above | below)
                    for up, down in ((above, below), (below, above)):
                        near = among(active ^ above ^ below)
                        found.update((up & wanted[0] | a, down & wanted[1] | b) for a, b in near)
        return found

    return among(sum(1 << i for i, row in enumerate(rows) if any(row)))


def _choices(condition: Term, body: Term, points: Sequence[Values]) -> Iterator[Options]:
    """The options of each group of terms that shares no weight, and no constraint, with another."""
    forms, count = linear_forms(whole := app("and", condition, body), points), len(points)
    sides, everywhere = sides_read(whole), (1 << count) - 1
    together = [*([term] for term in forms), *([*sides_read(part)] for part in conjuncts(condition))]
    keys = {term: {term}.union(*forms[term]) - {ONE} for term in forms}
    for _, group in linked((set().union(*map(keys.__getitem__, some)), some) for some in together if some):
        starts = {term: 1 + i * count for i, term in enumerate(dict.fromkeys(group))}
        own = [form for term in starts for form in forms[term]]
        is_affine = any(ONE in form for form in own)  # then the weight 1, in row 0, must be positive
        own.insert(0, {ONE: fmpq(1)} if is_affine else {})
        above, below = (sum(everywhere << at for t, at in starts.items() if s in sides[t]) for s in (1, -1))
        found = sign_patterns(rows_of(own, dict.fromkeys(itertools.chain(*own))), (above | 1, below))
        options = (
            {term: (up >> at & everywhere, down >> at & everywhere) for term, at in starts.items()}
            for up, down in found
            if up & 1 or not is_affine
        )
        allowed = all_of(part for part in conjuncts(condition) if sides_read(part).keys() <= starts.keys())
        yield [signs for signs in options if where_true(allowed, signs, everywhere)]


def _masks(body: Term, choices: Sequence[Options], everywhere: int) -> set[int]:
    """The sets of points at which the formula can hold, under independent choices that are not empty."""
    read = [options for options in choices if not options[0].keys().isdisjoint(sides_read(body))]
    op, combine = ("or", operator.or_) if is_op(body, "or") else ("and", operator.and_)
    parts = body.children if is_op(body, op) else ()
    groups = linked(({i for i, c in enumerate(read) if c[0].keys() & sides_read(p)}, [p]) for p in parts)
    if len(groups) > 1:
        each = (_masks(app(op, *group), read, everywhere) for _, group in groups)
        return functools.reduce(lambda some, more: {combine(a, b) for a in some for b in more}, each)
    for options in read if len(read) > 1 else ():
        if all({*pair} <= {0, everywhere} for signs in options for pair in signs.values()):  # a guard
            cases = ({term: bool(up) - bool(down) for term, (up, down) in signs.items()} for signs in options)
            return {mask for case in cases for mask in _masks(given_signs(body, case), read, everywhere)}
    found = set()
    for chosen in itertools.product(*read):
        clock.check()
        found.add(where_true(body, {term: signs[term] for signs in chosen for term in signs}, everywhere))
    return found


def _gives_only(case: Form, points: Sequence[Values], rows: set[str]) -> bool:
    condition, body = map(sign_conditions, case)
    choices = list(_choices(condition, body, points))
    masks = _masks(body, choices, (1 << len(points)) - 1) if all(choices) else ()
    return all(as_labels(mask, len(points)) in rows for mask in masks)


@procedure
@tolerating(nonreal=True)
def rows_of_cells(
    claim: Term, rows: list[str], cases: list[Form], excluded: list[str], form: Form | None = None
) -> Iterator[Need]:
    """`labelings <= n`: each cell in the space of the weights gives one of n rows, or an impossible one.

    Each concept meets the constraint of some case, and then has the formula of that case.
    """
    pattern = counted(claim, rows)
    point, concept, _ = formula(pattern.subject)
    points = [values_in(point, given) for given in pattern.given or ()]
    require(points and all(case[0].free <= set(concept.names) for case in cases), "a case is malformed")
    yield forall(*concept, any_of(constraint for constraint, _ in cases))
    yield from (is_formula(pattern.subject, *case) for case in cases)
    yield from (impossible(pattern, formula(pattern.subject, form), [row])[0] for row in excluded)
    yield from well_posed(claim, pattern, form)
    yield from (Search(_gives_only, (case, points, {*rows, *excluded})) for case in cases)
