"""The set system that a class term stands for.

Where parameters are infinitely many, evaluation cannot list the concepts. A step then gives `samples`,
parameters for every labeling, and `completeness` says what must be proved for them to be all.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.checker.errors import Rejected, TooLarge, Undecided, require
from workbench.checker.evaluate import Values, assignments, holds, items, literal
from workbench.checker.limits import MAX_ITEMS
from workbench.checker.terms import App, Binder, Call, Family, Term, Text, app, is_op, subterms
from workbench.reading.errors import InputError

from ...classes.procedures.builders import resolved
from ...classes.procedures.families import (
    coordinates,
    family_of,
    parameter_values,
    point_term,
    point_values,
    require_point,
)
from . import operations
from .domains import count, settings
from .formulas import tabulated
from .names import named
from .systems import Incidence, SetSystem, within_limit

Samples = list[list[list[Term]]]  # for each of the `sampled_queries`, parameters for each labeling

_QUICK_CELLS = 1 << 22
_MAX_SAMPLED_POINTS = 10_000  # even thresholds on them fill a table of 10^8 entries
_BUILDERS = ("dual", "complement", "union", "meet", "join")


def _listable(family: Family, points: int) -> bool:
    with contextlib.suppress(Undecided):
        within_limit(points * count(family.parameters))
        return count(family.parameters) <= MAX_ITEMS
    return False


def _is_quick(family: Family, points: int | None) -> bool:
    if points is None or points > MAX_ITEMS or not _listable(family, points):
        return False
    return points * count(family.parameters) <= _QUICK_CELLS


def _is_formula(term: Term) -> bool:
    with contextlib.suppress(Undecided):
        return bool(resolved(term))
    return False


@functools.lru_cache(maxsize=256)
def _plan(term: Term) -> Term:
    """The class with each formula in the form `labelings(formula, points)`, unless it lists itself.

    It raises `Undecided` if the points are not finitely many.
    """
    if term.free:
        raise Undecided("the class depends on a variable")
    match term:
        case App("list") | Binder("list") | Call("table" | "load" | "packed"):
            return term
        case Call("restrict", (inner, points)):
            if isinstance(inner, Family) or (not is_explicit(inner) and _is_formula(inner)):
                return Call("labelings", (inner, app("list", *operations.distinct_points(items(points)))))
            return Call("restrict", (_plan(inner), points))
        case Call(name) if name in _BUILDERS:
            with contextlib.suppress(Undecided):
                return term.map(_named_plan if name == "dual" else _plan)
    return _formula_plan(term)


def is_combination(term: Term) -> bool:
    return any(isinstance(node, Call) and node.name in ("union", "meet", "join") for node in subterms(term))


def _named_plan(term: Term) -> Term:
    """The plan under a dual. A combination of formulas is one formula, whose parameters name its concepts."""
    match term:
        case _ if not is_combination(term):
            pass
        case _ if _is_formula(term):
            with contextlib.suppress(Undecided):
                return _formula_plan(term)
            return Call("dual", (_formula_plan(Call("dual", (term,))),))
        case Call("restrict", (inner, points)) if _is_formula(inner):
            return Call("labelings", (inner, app("list", *operations.distinct_points(items(points)))))
        case Call("restrict" | "complement", (inner, *rest)):
            return term.rebuilt([_named_plan(inner), *rest])
    return _whole_plan(term)


def _formula_plan(term: Term) -> Term:
    family, space = resolved(term)
    is_listable = _listable(family, points := count(family.point))
    if points > (most := MAX_ITEMS if is_listable else _MAX_SAMPLED_POINTS):
        raise TooLarge(f"the points are past the limit of {most:,} for listing this class")
    if isinstance(term, Family) and is_listable:
        return term
    admitted = (values for values in assignments(family.point, {}) if holds(space, values))
    return Call(
        "labelings", (term, app("list", *(point_term([*map(literal, v.values())]) for v in admitted)))
    )


@functools.lru_cache(maxsize=256)
def _whole_plan(term: Term) -> Term:
    """A formula with finitely many concepts is, but for repeated points, the dual of its dual."""
    try:
        return _plan(term)
    except Undecided:
        if term.free:
            raise
        return Call("dual", (_formula_plan(Call("dual", (term,))),))


def _leaves(plan: Term) -> Iterator[Term]:
    if isinstance(plan, Call) and plan.name in (*_BUILDERS, "restrict"):
        for part in plan.args[: 1 if plan.name == "restrict" else None]:
            yield from _leaves(part)
    else:
        yield plan


def _formula_and_points(leaf: Term) -> tuple[Family, int] | None:
    match leaf:
        case Family():
            return leaf, count(leaf.point)
        case Call("labelings", (formula, points)):
            return family_of(formula), len(points.children)
    return None


def is_finite(term: Term) -> bool:
    """Whether the class is closed, and its points are few enough to list."""
    with contextlib.suppress(Rejected):
        return bool(_plan(term))
    return False


def is_explicit(term: Term) -> bool:
    """Whether the class is finite, and evaluation alone soon lists its concepts."""
    if isinstance(term, Family):  # to plan it could mean to write out a million points
        return not term.free and _is_quick(term, settings(term.point))
    formulas = filter(None, map(_formula_and_points, _leaves(_plan(term)))) if is_finite(term) else None
    return formulas is not None and all(itertools.starmap(_is_quick, formulas))


def sampled_queries(term: Term) -> list[Term]:
    """The queries `labelings(formula, points)` whose witnesses the class needs as its samples."""
    leaves = dict.fromkeys(_leaves(_whole_plan(term)))
    return [leaf for leaf in leaves if (found := _formula_and_points(leaf)) and not _listable(*found)]


def completeness(term: Term, samples: Samples) -> Iterator[Term]:
    """What a rule that uses `system_of(term, samples)` must still have proved."""
    for query, parameters in zip(sampled_queries(term), samples, strict=True):
        yield app("==", query, len(_traces(query, tuple(map(tuple, parameters)))))


def _listed_point(formula: Term, point: Term) -> Values:
    try:
        require_point(formula, coordinates(point))
    except Undecided:
        raise
    except Rejected as error:
        raise InputError(f"{point} is not a point of the class: {error}", point.place) from None
    return point_values(family_of(formula), coordinates(point))


@functools.lru_cache(maxsize=16)
def _traces(query: Term, samples: tuple[tuple[Term, ...], ...] | None) -> SetSystem:
    formula, listed = query.children
    family, points = family_of(formula), [_listed_point(formula, point) for point in listed.children]
    if samples is None:
        return tabulated(family, points)
    found = tabulated(family, points, [parameter_values(family, sample) for sample in samples])
    # Concepts can be named by position, so their order must not depend on the samples.
    order = sorted(range(len(found)), key=lambda concept: found.concepts[concept].tolist())
    rows = replace(found.rows, names=[found.names[i] for i in order], concepts=np.arange(len(found)))
    return SetSystem(found.points, found.concepts.taken(order), replace(rows, complete=False))


def _table(rows: Sequence[Term]) -> SetSystem:
    words = [row.value if isinstance(row, Text) else "?" for row in rows]
    for row, word in zip(rows, words, strict=True):
        if word.strip("01"):
            raise InputError(
                f"the row {row} holds more than 0s and 1s", row.place, 'Write table("011", "101").'
            )
        if len(word) != len(words[0]):
            cause = f"the row {row} has {len(word)} label(s), but the first has {len(words[0])}"
            raise InputError(cause, row.place, "Give every row one label for each point.")
    width = len(words[0]) if words else 0
    table = np.frombuffer("".join(words).encode(), np.uint8).reshape(len(words), width) == ord("1")
    return SetSystem.of(range(width), Incidence.of_table(table))


@functools.lru_cache(maxsize=64)
def _written(leaf: Term) -> SetSystem:
    match leaf:
        case Family():
            return tabulated(leaf, list(assignments(leaf.point, {})))
        case Call("table", rows):
            return _table(rows)
        case Call("packed", (Text(word),)):
            from .packing import unpacked

            return unpacked(word)
    concepts = items(leaf)
    require(all(is_op(concept, "set") for concept in concepts), "each concept must be a set")
    return SetSystem.of_sets([[named(point) for point in concept.children] for concept in concepts])


@functools.lru_cache(maxsize=16)
def _built(name: str, parts: tuple[SetSystem, ...], points: Term | None) -> SetSystem:
    if points is not None:
        return operations.restrict(parts[0], items(points))
    if name in ("dual", "complement"):
        return (operations.dual if name == "dual" else operations.complement)(*parts)
    return operations.combined(name, *parts)


@functools.lru_cache(maxsize=4)
def _with_parameters(system: SetSystem, parameters: tuple[str, ...]) -> SetSystem:
    return replace(system, rows=replace(system.rows, parameters=parameters))


def system_of(term: Term, samples: Samples | None = None) -> SetSystem:
    """The class as a set system. Unless `is_finite(term)`, one point stands for all that act like it.

    Files are read anew on each call, and what is cached is keyed by their content.
    """
    queries = sampled_queries(term)
    require(len(samples or ()) == len(queries), "the samples do not fit the class")
    given = {query: tuple(map(tuple, found)) for query, found in zip(queries, samples or (), strict=True)}

    def build(plan: Term) -> SetSystem:
        match plan:
            case Call("labelings"):
                return _traces(plan, given.get(plan))
            case Call("load"):
                from .files import loaded

                return loaded(plan)
            case Call("restrict", (inner, points)):
                return _built("restrict", (build(inner),), points)
            case Call(name, parts) if name in _BUILDERS:
                return _built(name, tuple(map(build, parts)), None)
        return _written(plan)

    system = build(_whole_plan(term))
    return system if is_finite(term) else _with_parameters(system, family_of(term).parameter_names)
