"""Tactics that pass to simpler statements by logic: parts, cases, fewer variables, witnesses."""

import itertools
from dataclasses import replace

from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.evaluate import literal, members
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.logic import instance_of
from workbench.checker.rules.restatements import branches_of, denied, halves_of, parts_of
from workbench.checker.sequents import under
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import OO, ZERO, App, Binder, Term, Var, app, is_op, subterms
from workbench.checker.unknowns import is_symbolic_power

from .search import Search, Signs, opaque_parts
from .zeros import ends_of, stated_conditions, zeros

_MOST_PIECES = 3
_MOST_LISTED = 12
_MOST_WITNESSES = 24


def by_parts(search: Search, statement: Binder, depth: int) -> Step | None:
    if is_op(statement.body, "!="):
        for op in "<>":
            if step := search.attempt(under(statement, app(op, *statement.body.children)), depth):
                return search.from_lemmas(statement, [step])
    if not (parts := parts_of(statement)):
        return None
    return derive("parts", statement, *(search.need(part, depth) for part in parts))


def _without(statement: Binder, name: str) -> Binder:
    """The statement with the variable gone from its conditions, by Fourier-Motzkin elimination."""
    stated = stated_conditions(statement)
    ends = list(ends_of(stated, name, Signs(statement)))
    implied = (
        app("<" if low.strict or high.strict else "<=", low.point, high.point)
        for low, high in itertools.product(ends, ends)
        if low.is_lower
        and not high.is_lower
        and (low.point.free or high.point.free)
        and low.point != high.point
    )
    kept = (condition for condition in conjuncts(*statement.conditions) if name not in condition.free)
    variables = tuple(declared for declared in statement.variables if declared[0] != name)
    return replace(statement, variables=variables, conditions=tuple(dict.fromkeys((*kept, *implied))))


def by_fewer_variables(search: Search, statement: Binder, depth: int) -> Step | None:
    """A variable that only the conditions mention is dropped."""
    needed = statement.body.free.union(*(domain.free for _, domain in statement.variables))
    general = statement
    for name in statement.names:
        if name not in needed and len(general.names) > 1:
            general = _without(general, name)
    if general == statement:
        return None
    values = [Var(name) for name in general.names]
    return search.by("instance", statement, 0, search.need(general, depth), general=general, values=values)


def by_equation(search: Search, statement: Binder, depth: int) -> Step | None:
    """A condition that fixes a variable is put to use."""
    signs = Signs(statement)
    for condition in conjuncts(*statement.conditions):
        for name in (
            sorted(condition.free & statement.body.free, reverse=True) if is_op(condition, "==") else ()
        ):
            for value in zeros(condition.children[0] - condition.children[1], name):
                if signs(app("==", value, Var(name))):
                    rest = search.after_change(statement, name, value, depth)
                    return search.by(
                        "change_of_variable", statement, 0, rest, name=name, value=value, inverse=ZERO
                    )
    return None


def by_listing(search: Search, statement: Binder, depth: int) -> Step | None:
    """A variable with a few values takes them one by one."""
    for name, domain in statement.variables:
        if name in statement.body.free and is_op(domain, "set", "range") and not domain.free:
            listed = members(domain)
            listed = listed if len(listed) <= _MOST_LISTED else []
            for test in (app("==", Var(name), literal(member)) for member in listed):
                if {test, denied(test)}.isdisjoint(statement.conditions):
                    halves = [search.need(half, depth) for half in halves_of(statement, test)]
                    return derive("dichotomy", statement, *halves, test=test)
    return None


def by_contraposition(search: Search, statement: Binder, depth: int) -> Step | None:
    """If the body failed, so would a condition that is harder to use than to refute."""
    conditions = conjuncts(*statement.conditions)
    hard = [c for c in conditions if any(t.free for t in opaque_parts(c)) and is_op(c, "<", "<=", ">=", ">")]
    if not (depth and hard and statement == search.root):
        return None
    _, failing = halves_of(statement, statement.body)
    others = tuple(condition for condition in failing.conditions if condition != hard[-1])
    general = replace(statement, conditions=others, body=denied(hard[-1]))
    values = [Var(name) for name in statement.names]
    lemma = search.by(
        "instance",
        under(failing, general.body),
        0,
        search.need(general, depth),
        general=general,
        values=values,
    )
    step = search.by("dichotomy", statement, 0, search.from_lemmas(failing, [lemma]), test=statement.body)
    return step.explained(f"if it failed, so would {hard[-1]}")


def _outer_subterms(term: Term) -> list[Term]:
    """Children first, and none from inside a binder."""
    return (
        [*(t for child in term.children for t in _outer_subterms(child)), term]
        if isinstance(term, App)
        else []
    )


def by_branches(search: Search, statement: Binder, depth: int) -> Step | None:
    inside = [term for part in (statement.body, *statement.conditions) for term in _outer_subterms(part)]
    # The normal form writes log(abs(u)) where it does not know a sign, and cases would not help it.
    unsigned = (
        {term.children[0] for term in inside if is_op(term, "log")} if statement in search.normal else ()
    )
    found = list(dict.fromkeys(t for t in inside if pieces(t) and not (t in unsigned and is_op(t, "abs"))))
    is_for_solver = len(found) > _MOST_PIECES and not opaque_parts(statement) and OO not in inside
    if not found or is_for_solver:
        return None
    # An `if` guards what is inside it, so the outermost goes first.
    piece = next((term for term in reversed(found) if is_op(term, "if")), found[0])
    cases = [search.need(case, depth) for case in branches_of(statement, piece)]
    return derive("branches", statement, *cases, piece=piece).explained(f"by the cases of {str(piece)[:80]}")


def by_positive_variable(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where transcendental conditions make a variable positive, say so: normal forms depend on it."""
    if statement == search.root and any(map(opaque_parts, statement.conditions)):
        inside, signs = (
            frozenset().union(*(part.free for part in opaque_parts(statement.body))),
            Signs(statement),
        )
        lemmas = [fact for name in sorted(inside) if not signs(fact := app(">", Var(name), 0))]
        if proofs := [step for lemma in lemmas if (step := search.attempt(under(statement, lemma), 0))]:
            lemmas = [proof.claim.children[-1] for proof in proofs]
            rest = search.need(under(statement, statement.body, *lemmas), depth)
            return derive("cut", statement, *(proof.as_routine() for proof in proofs), rest, lemmas=lemmas)
    return None


def by_positive_base(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where a base may be 0, that case is dealt with apart."""
    for power in filter(is_symbolic_power, _outer_subterms(statement.body)):
        base, signs = power.children[0], Signs(statement)
        if base.free and not signs(test := app(">", base, 0)) and signs(app(">=", base, 0)):
            halves = [search.need(half, depth) for half in reversed(halves_of(statement, test))]
            return derive("dichotomy", statement, *halves, test=test)
    return None


def by_witness(search: Search, statement: Binder, depth: int) -> Step | None:
    """`forall x: exists y`, with y at or beside a point where one of its comparisons turns."""
    inner = statement.body
    if not (isinstance(inner, Binder) and inner.kind == "exists" and len(inner.names) == 1):
        return None
    name, domain = inner.variables[0]
    gaps = (t.children[0] - t.children[1] for t in subterms(inner) if is_op(t, *COMPARISONS))
    later = [node for node in subterms(inner.body) if isinstance(node, Binder)]
    # In `exists k: forall n where n >= k: ...`, what matters is where the comparisons turn in n.
    names = [name, *(other for node in later for other in node.names)]
    turns = [zero for each in gaps for other in names for zero in zeros(each, other)]
    turns = list(
        dict.fromkeys(
            zero for zero in (*turns, *map(Var, statement.names)) if zero.free <= set(statement.names)
        )
    )
    if is_op(domain, "R"):
        guesses = [guess for z in turns for guess in (z, z + 1, z - 1, z / 2, app("abs", z) + 1)]
        guesses += [(a + b) / 2 for a, b in itertools.combinations(turns, 2)]
    else:
        guesses = [
            guess
            for z in turns
            for guess in (app("floor", app("abs", z)) + 1, app("floor", z), app("ceil", z))
        ]
    large = app("+", *(app("abs", Var(other)) for other in statement.names), 10)
    for guess in (
        *guesses[:_MOST_WITNESSES],
        *(
            g if is_op(domain, "R") else app("ceil", g)
            for g in (large, large**2, app("exp", large), 1 / large)
        ),
    ):
        if step := search.attempt(under(statement, all_of(instance_of(inner, [guess]))), depth):
            return derive("example", statement, step, values=[guess]).explained(f"take {name} = {guess}")
    return None
