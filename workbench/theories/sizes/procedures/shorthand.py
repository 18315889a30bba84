"""A class that is defined by lists of a free length, as a class of sequences."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.expansion import Expansion
from workbench.checker.registry import procedure
from workbench.checker.sequents import Sequent, sides
from workbench.checker.sorts import sort_of
from workbench.checker.terms import (
    NATURALS,
    REALS,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Term,
    Var,
    app,
    family,
    is_op,
    substitute,
    subterms,
)
from workbench.checker.theory import library


def _in_entries(text: Term, size: Var, lists: dict[Term, list[str]]) -> Term:
    """Lists count from 0 and sequences from 1, so each loop along a list moves up by one."""
    match text:
        case Call(name, args) if (short := library().definitions(name)[0]).abbreviation:
            return _in_entries(
                substitute(short.body, dict(zip(short.parameters, args, strict=True))), size, lists
            )
        case App("len", (whole,)) if whole in lists:
            return size
        case App("index", (whole, place)) if whole in lists:
            entries = [app("entry", Var(name), cancelled(place + 1)) for name in lists[whole]]
            return app("list", *entries) if entries[1:] else entries[0]
        case Binder(_, ((name, over),), ()) if _in_entries(over, size, lists) == app("range", ZERO, size - 1):
            body = _in_entries(substitute(text.body, {name: Var(name) - 1}), size, lists)
            return replace(text, variables=((name, app("range", 1, size)),), body=body)
    require(text not in lists, "a list is used as a whole")
    return text.map(lambda child: _in_entries(child, size, lists))


def spelled(subject: Term) -> Term:
    """A list of d numbers becomes a sequence, and a list of d short lists one sequence for each place."""
    if not isinstance(subject, Call) or not subject.free or subject.name == "on_vectors":
        return subject
    if subject.name in ("complement", "dual", "meet", "join", "union"):
        return subject.map(spelled)
    definition, (count, *others) = library().definitions(subject.name)[0], subject.args
    require(sort_of(count) == "number" and not (others or subject.options), "it is not named by a size")
    require(isinstance(text := definition.body, Family) and not text.conditions, "it is no plain formula")
    size, lists, groups = Var(definition.parameters[0]), dict[Term, list[str]](), []
    for name, over in text.variables:  # type: ignore[attr-defined]
        if is_op(over, "^") and over.children[1] == size:
            places = Expansion({}).declare(name, over.children[0])[0]
            require(all(domain == REALS for _, domain in places.variables), "a list is not real")
            lists[Var(name)] = list(places.names)
        groups.append([(each, REALS) for each in lists[Var(name)]] if Var(name) in lists else [(name, over)])
    formula = family(groups[0], itertools.chain(*groups[1:]), (), _in_entries(text.children[-1], size, lists))
    found = Expansion(dict.fromkeys(count.free, NATURALS), {size.name: count})(formula)
    return Call("on_vectors", (found, REALS, count)) if Var(groups[0][0][0]) in lists else found


@procedure
def lists_as_sequences(claim: Term) -> Iterator[Term]:
    """`vc(H) == vc(spelled(H))` throughout a context; likewise `ldim`, `size` and `growth`."""
    context = Sequent.of(claim)
    named, other = sides(context.body, "==")
    require(isinstance(named, Call) and named.name in ("vc", "ldim", "size", "growth"), "it is no count")
    subject, *more = named.children
    require(other == named.rebuilt((spelled(subject), *more)), "that is not the class as sequences")
    Expansion(dict(context.variables)).indexed(other.children[0])  # combined classes share their points
    sizes = [
        node.args[0]
        for node in subterms(subject)
        if isinstance(node, Call) and node.args[0].free and sort_of(node.args[0]) == "number"
    ]
    yield from (context.is_meaningful, context.under(defined(other)))
    yield from (context.under(app("in", size, NATURALS)) for size in (*sizes, *more))
