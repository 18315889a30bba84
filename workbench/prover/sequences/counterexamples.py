"""Counterexamples among short sequences, and among long ones of a simple shape."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Mapping

from workbench import clock
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import folded, holds, integer_of, unrolled
from workbench.checker.rules.logic import instance_of
from workbench.checker.rules.restatements import read_off
from workbench.checker.sequents import Sequent, sequent_of, whole_names
from workbench.checker.statements import all_of, conjuncts, negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    App,
    Binder,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)

from ..instances import function_of
from ..reals.counterexample_search import proved_by
from ..reals.counterexamples import Values, falsehood, quick_refutation
from ..reals.effort import Effort
from ..reals.witnesses import listed, succeeds
from ..reals.zeros import linear_in, zeros
from .deduction import Decide
from .loops import loop_of

_MOST_ENTRIES = 400
_MOST_UNKNOWNS = 64
_MOST_SHOWN = 6
_SECONDS_TO_DECIDE = 0.6
Shape = Callable[[str, Term], Term]  # an entry of the named sequence, by its index


def sequence_of(entries: Mapping[int, Term]) -> Term:
    """The sequence with these entries, and 0 elsewhere."""
    body: Term = ZERO
    for index, entry in sorted(entries.items(), reverse=True):
        body = app("if", app("==", Var("i"), index), entry, body)
    return app("sequence", function_of("i", body))


def failing_point(sequent: Sequent, decide: Decide, effort: Effort) -> Values | None:
    """Values at which a statement about numbers fails. Each equation among the conditions fixes one."""
    for position, condition in enumerate(sequent.conditions):
        gap = condition.children[0] - condition.children[1] if is_op(condition, "==") else ZERO
        names = [name for name, over in reversed(sequent.variables) if name in gap.free and over == REALS]
        lines = ((name, line[1]) for name in names if (line := linear_in(gap, name)))
        solved = itertools.chain(lines, ((name, zero) for name in names for zero in zeros(gap, name)))
        solutions = list(itertools.islice(solved, 1 if any(linear_in(gap, name) for name in names) else 2))
        for name, value in solutions:
            others = (*sequent.conditions[:position], *sequent.conditions[position + 1 :])
            rest = Sequent(sequent.variables, (defined(value), *others), sequent.body).fixing(name, value)
            rest = Sequent(rest.variables, tuple(conjuncts(*rest.conditions[1:])), rest.body)
            if (found := failing_point(rest, decide, effort)) is not None:
                return found | {name: folded(substitute(value, found))}
        if solutions:
            return None
    statement = Binder("forall", sequent.variables or (("_", REALS),), sequent.conditions, sequent.body)
    step = quick_refutation(statement, *((8, 0) if effort == Effort.QUICK else (60, 3)))
    if not step and effort == Effort.THOROUGH:
        with clock.attempt(_SECONDS_TO_DECIDE):
            step = decide(statement, Effort.ROUTINE)
    return step.shows.get("counterexample") if step and step.claim != statement else None


def _sequences(sequent: Sequent) -> list[str]:
    indexed = {node.children[0] for node in subterms(sequent.statement) if is_op(node, "entry")}
    return [name for name in sequent.names if Var(name) in indexed]


def _sizes(sequent: Sequent) -> list[str]:
    """The whole variables that decide which entries are read."""
    places = (
        part
        for node in subterms(sequent.statement)
        for part in (
            node.children if is_op(node, "range") else node.children[1:] if is_op(node, "entry") else ()
        )
    )
    used = frozenset().union(*(place.free for place in places))
    return [name for name in sequent.names if name in used & whole_names(sequent.variables)]


def _written_out(term: Term, shape: Shape) -> Term:
    match term:
        case App("entry", (Var(name), index)):
            return shape(name, folded(index))
        case Binder() if all(is_op(over, "range") for _, over in term.variables):
            return _written_out(unrolled(term, _MOST_ENTRIES), shape)
    return term.map(lambda child: _written_out(child, shape))


def _of_two_values(term: Term, shape: Shape) -> Term:
    """For sequences that are constant after their first term. The lengths stay variables, from 2 on."""
    if (loop := loop_of(term)) and loop.first == ONE:
        head, tail = (_of_two_values(loop.at(index), shape) for index in (ONE, Var("#later")))
        more = loop.last - 1
        if "#later" in tail.free or "#later" in more.free:
            raise Undecided("a term depends on its index")
        joined = {"sum": head + more * tail, "prod": head * tail**more}.get(loop.kind)
        return joined or app({"forall": "and", "exists": "or"}.get(loop.kind, loop.kind), head, tail)
    if is_op(term, "entry"):
        return shape(str(term.children[0]), ONE if term.children[1] == ONE else term_of(2))
    return term.map(lambda child: _of_two_values(child, shape))


def _free_entry(name: str, index: Term) -> Term:
    return Var(f"{name}__{integer_of(index)}".replace("-", "_"))


# An entry in terms of two unknowns and its index.
_SHAPES: tuple[Callable[[Term, Term, Term], Term], ...] = (
    lambda u, _, __: u,
    lambda u, v, i: app("if", app("==", i, 1), u, v),
    lambda u, v, i: u * (1 + v**2) ** i,
    lambda u, v, i: u / (1 + v**2) ** i,
    lambda u, _, i: u / app("max", 1, i),
    lambda u, v, i: u + v * i,
)


def _shaped(form: Callable[[Term, Term, Term], Term]) -> Shape:
    return lambda name, index: form(Var(f"{name}__u"), Var(f"{name}__v"), index)


def _attempt(
    sequent: Sequent, sizes: Values, write: Callable[[Term], Term], decide: Decide, effort: Effort
) -> Values | None:
    *conditions, body = (write(substitute(part, sizes)) for part in (*sequent.conditions, sequent.body))
    free = body.free.union(*(condition.free for condition in conditions))
    kept = [pair for pair in sequent.variables if pair[0] in free]
    variables = (*kept, *((name, REALS) for name in sorted(free.difference(sequent.names))))
    require(len(variables) <= _MOST_UNKNOWNS or effort == Effort.THOROUGH, "this can wait")
    found = failing_point(Sequent(variables, tuple(conjuncts(*conditions)), body), decide, effort)
    return None if found is None else sizes | found


def _settings(sequent: Sequent, length: int) -> Iterator[Values]:
    """Values of the sizes, of which the greatest is this length."""
    names = _sizes(sequent)
    choices = sorted({0, 1, length // 2, length} if length > 4 else range(length + 1), reverse=True)
    for chosen in itertools.islice(itertools.product(choices, repeat=len(names)), 64):
        sizes = dict(zip(names, map(term_of, chosen), strict=True))
        plain = (substitute(c, sizes) for c in sequent.conditions if c.free <= sizes.keys())
        if max(chosen, default=0) == length and succeeds(holds, all_of(plain)):
            yield sizes


def _short(sequent: Sequent, length: int, decide: Decide, effort: Effort) -> Iterator[Values]:
    for sizes in _settings(sequent, length):
        with contextlib.suppress(Rejected):
            write = functools.partial(_written_out, shape=_free_entry)
            if (found := _attempt(sequent, sizes, write, decide, effort)) is not None:
                for name in _sequences(sequent):
                    own = {
                        key.removeprefix(f"{name}__").replace("_", "-"): v
                        for key, v in found.items()
                        if key.startswith(f"{name}__")
                    }
                    found[name] = sequence_of({int(index): entry for index, entry in own.items()})
                yield found


def _long(
    sequent: Sequent, shape: Shape, length: int | None, decide: Decide, effort: Effort
) -> Iterator[Values]:
    write = functools.partial(
        _written_out if length else _of_two_values, shape=lambda *at: _settled(shape(*at))
    )
    longer = (
        sequent
        if length
        else Sequent(
            sequent.variables,
            (
                *(app("and", app(">=", Var(n), 2), app("<=", Var(n), 20_000)) for n in _sizes(sequent)),
                *sequent.conditions,
            ),
            sequent.body,
        )
    )
    for sizes in _settings(sequent, length) if length else [{}]:
        with contextlib.suppress(Rejected):
            if (found := _attempt(longer, sizes, write, decide, effort)) is not None:
                for name in _sequences(sequent):
                    body = shape(name, Var("i"))
                    body = substitute(body, {key: found.get(key, ZERO) for key in body.free - {"i"}})
                    found[name] = app("sequence", function_of("i", folded(body)))
                yield found


def _settled(entry: Term) -> Term:
    return entry.children[1 if holds(entry.children[0]) else 2] if is_op(entry, "if") else folded(entry)


def _shown(sequence: Term, name: str, statement: Term) -> tuple[Term, str]:
    """The entries that the statement reads, as a list unless they are very many; and in words."""
    read: dict[int, Term] = {}

    def noted(other: str, index: Term) -> Term:
        if other == name:
            read[integer_of(index)] = _settled_all(read_off(app("entry", sequence, index)))
        return ZERO

    formula = f"{name}[i] = {sequence.children[0].children[-1]}"
    try:
        _written_out(statement, noted)
    except Rejected:
        return Text(formula), formula
    entries = dict(sorted(read.items()))
    spelled = listed({f"{name}[{i}]": entry for i, entry in entries.items()})
    return app("list", *entries.values()), spelled if len(entries) <= _MOST_SHOWN else formula


def _settled_all(entry: Term) -> Term:
    while is_op(entry, "if"):
        entry = _settled(entry)
    return folded(entry)


def failing_within(statement: Term, values: Mapping[str, Term], prove: Callable[[Term], Step]) -> Step:
    """`not statement`, at values for its variables and for those of each `forall` directly within."""
    if isinstance(statement, Binder) and statement.kind == "forall" and statement.names[0] in values:
        chosen = [values[name] for name in statement.names]
        inner = failing_within(
            instance_of(statement, chosen)[1],
            {n: v for n, v in values.items() if n not in statement.names},
            prove,
        )
        return checked("example", negation(statement), {"values": chosen}, [inner], prove)
    return prove(negation(statement)).as_routine()


def _refutation(statement: Term, sequent: Sequent, found: Values, decide: Decide) -> Step:
    values = {name: found.get(name, ZERO) for name in sequent.names}
    step = failing_within(
        statement, values, functools.partial(proved_by, lambda need: decide(need, Effort.ROUTINE))
    )
    numbers = {name: value for name, value in values.items() if not is_op(value, "sequence")}
    whole = substitute(all_of([*sequent.conditions, sequent.body]), numbers)
    shown = {name: _shown(values[name], name, whole) for name in values if name not in numbers}
    where = ", ".join(filter(None, (listed(numbers), *(text for _, text in shown.values()))))
    why = f"at {where}, {falsehood(read_off(substitute(sequent.body, values)), sequent.body)}"
    return step.explained(why, counterexample=values | {name: term for name, (term, _) in shown.items()})


def refutations(statement: Term, decide: Decide, effort: Effort) -> Iterator[Step | None]:
    """A step for the negation, or None, for each stretch of the search that suits this effort."""
    sequent = sequent_of(statement)
    shapes = list(map(_shaped, _SHAPES))
    searches = [_short(sequent, n, decide, effort) for n in (1, 2, 0, 3, 4)[: 2 * effort + 3]]
    searches += (
        _long(sequent, shape, None, decide, max(effort, Effort.ROUTINE)) for shape in shapes[: effort + 1][:2]
    )
    if effort == Effort.THOROUGH:
        searches += (_long(sequent, shape, n, decide, effort) for shape in shapes for n in (8, 40))
    for search in searches:
        for found in search:
            with contextlib.suppress(Rejected):
                yield _refutation(statement, sequent, found, decide)
        yield None
