"""That listed points have no further labeling: by exclusion, or by the cells of a hyperplane arrangement."""

import functools
import itertools
import operator
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from flint import fmpz_mat

from workbench import clock
from workbench.checker.errors import require
from workbench.checker.evaluate import Values, integer_of
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sequents import Block, Indexed, renamed, sides
from workbench.checker.statements import all_of, any_of, conjuncts, forall
from workbench.checker.terms import ONE, REALS, Call, Term, Var, app, is_op

from . import patterns
from .conditions import Signs, as_labels, given_signs, sides_read, sign_conditions, where_true
from .patterns import EITHER, Form, Point
from .signs import LinearForms, Vector, signs_at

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
    table, normals = fmpz_mat(rows), [max(row, tuple(-n for n in row)) for row in rows]

    @functools.cache
    def among(active: int) -> set[Signs]:
        planes = {normal for i, normal in enumerate(normals) if active >> i & 1}
        found, seen = {(0, 0)}, set()
        for chosen in itertools.combinations(planes, fmpz_mat([*planes]).rank() - 1) if planes else ():
            clock.check()
            kernel, nullity = fmpz_mat([*chosen] or [(0,) * len(rows[0])]).nullspace()
            for ray in kernel.transpose().tolist()[:nullity] if nullity + len(chosen) == len(rows[0]) else ():
                above, below = (mask & active for mask in signs_at(table, ray))
                if above | below and above | below not in seen:
                    seen.add(above | below)
                    for up, down in ((above, below), (below, above)):
                        near = among(active ^ above ^ below)
                        found.update((up & wanted[0] | a, down & wanted[1] | b) for a, b in near)
        return found

    return among(sum(1 << i for i, row in enumerate(rows) if any(row)))


def _options(terms: Sequence[Term], whole: Term, condition: Term, points: Sequence[Values]) -> Options:
    """The signs that the terms can take together, under those constraints that read no other term."""
    forms, sides, everywhere = LinearForms(terms, points), sides_read(whole), (1 << len(points)) - 1
    above, below = (sum(everywhere << at for t, at in forms.starts.items() if s in sides[t]) for s in (1, -1))
    one = 1 << len(forms.rows) if ONE in forms.weights else 0  # a last row says that this weight is positive
    found = sign_patterns([*forms.rows, tuple(int(w == ONE) for w in forms.weights)], (above | one, below))
    allowed = all_of(part for part in conjuncts(condition) if sides_read(part).keys() <= {*terms})
    options = (forms.by_term(up, down) for up, down in found if up & one == one)
    return [signs for signs in options if where_true(allowed, signs, everywhere)]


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
    """Terms that share no weight, and no constraint, take their signs independently."""
    condition, body = map(sign_conditions, case)
    whole = app("and", condition, body)
    own = (({term, *LinearForms([term], points).weights} - {ONE}, [term]) for term in sides_read(whole))
    groups = linked([*own, *(({*sides_read(part)}, []) for part in conjuncts(condition))])
    choices = [_options(terms, whole, condition, points) for _, terms in groups if terms]
    masks = _masks(body, choices, (1 << len(points)) - 1) if all(choices) else ()
    return all(as_labels(mask, len(points)) in rows for mask in masks)


def dead_ends(rows: Collection[str], count: int) -> Iterator[str]:
    """The shortest beginnings that none of the rows has. Every other labeling starts with one."""
    beginnings = {row[:length] for row in rows for length in range(count + 1)}
    longer = (start + label for start in sorted(beginnings) if len(start) < count for label in "01")
    yield from (start.ljust(count, EITHER) for start in (longer if rows else [""]) if start not in beginnings)


def covers(row: str, other: str) -> bool:
    return all(wanted in (EITHER, label) for wanted, label in zip(row, other, strict=True))


def no_other_row(family: Indexed, points: Sequence[Point], rows: Sequence[str]) -> Term:
    """That each concept gives one of the rows. A switch for each point keeps the statement short."""
    switches = renamed(Block(tuple((f"s{i}", REALS) for i in range(len(points)))), family.concept.names)
    states = [(app("<=", Var(name), 0), app(">", Var(name), 0)) for name in switches.names]
    inside = (patterns.labelled(family, [*map(Var, family.concept.names)], point, "1") for point in points)
    links = (app("iff", state[1], label) for state, label in zip(states, inside, strict=True))
    others = (any_of(state[b != "1"] for state, b in zip(states, row, strict=True)) for row in rows)
    return patterns.never(family.concept + switches, *links, *others)


@procedure
@tolerating(nonreal=True)
def only_rows(
    claim: Term,
    rows: list[str],
    excluded: list[str] | None = None,
    cases: list[Form] | None = None,
    form: Form | None = None,
) -> Iterator[Need]:
    """`labelings <= n`: each concept gives one of n rows, or else a row that is `excluded` as impossible.

    With `cases`, each concept meets the constraint of one and then has its formula, whose cells are listed.
    """
    query, count = sides(claim, "<=")
    require(isinstance(query, Call) and query.name == "labelings", "this is about a number of labelings")
    require(len(rows) <= integer_of(count), "there are more rows than that")
    pattern = patterns.at_listed(query)
    family, given = patterns.formula(pattern.subject, form), pattern.given or ()
    yield from patterns.well_posed(claim, pattern, form)
    yield from (patterns.impossible(pattern, family, [row])[0] for row in excluded or ())
    if excluded is None:
        yield no_other_row(family, given, rows)
    elif cases:
        points, concept = [patterns.values_in(family.point, x) for x in given], family.concept
        require(points and all(case[0].free <= set(concept.names) for case in cases), "a case is malformed")
        yield forall(*patterns.formula(pattern.subject).concept, any_of(case[0] for case in cases))
        yield from (patterns.is_formula(pattern.subject, *case) for case in cases)
        yield from (Search(_gives_only, (case, points, {*rows, *excluded})) for case in cases)
    else:
        starts = dead_ends(rows, pattern.size)
        require(all(any(covers(row, start) for row in excluded) for start in starts), "a labeling is left")
