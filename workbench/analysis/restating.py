"""Tactics that pass to simpler statements by logic and algebra."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..checker.definedness import defined
from ..checker.errors import Rejected
from ..checker.normal import factored, is_plainly_positive, normal
from ..checker.pieces import pieces
from ..checker.polynomials import Ring, atoms, monomial
from ..checker.rules.algebra import normalised, on_both_sides
from ..checker.rules.restatements import branches_of, changed, denied, halves_of, parts_of, witnessed
from ..checker.universal import gap, under
from ..core.steps import Step
from ..language.terms import (
    COMPARISONS,
    OO,
    TRUE,
    ZERO,
    App,
    Binder,
    Num,
    Term,
    Var,
    app,
    conjuncts,
    is_op,
    substitute,
    subterms,
)
from ..verify import derive
from .counterexamples import Fails
from .search import Search, Signs, opaque_parts
from .zeros import ends_of, stated_conditions, zeros

_MOST_PIECES = 3
_MOST_WITNESSES = 24
_MOST_SUBSTITUTIONS = 8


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
                    rest = search.need(changed(statement, name, value), depth)
                    return search.by(
                        "change_of_variable", statement, 0, rest, name=name, value=value, inverse=ZERO
                    )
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


def by_normal_form(search: Search, statement: Binder, depth: int) -> Step | None:
    if statement in search.normal or is_op(statement.body, "and", "implies", "not"):
        return None
    signs = Signs(statement)
    try:
        simpler = normalised(statement, signs.laws)
    except Rejected:
        simpler = statement
    search.normal.add(simpler)
    if simpler == statement:
        return None
    facts, proofs = tuple(signs.proved), signs.proved.values()
    if is_op(simpler.body, "==", "<=", ">=") and simpler.body.children[0] == ZERO:
        step = search.by("identity", statement, depth, *proofs, signs=facts)
        return step.explained("both sides have the same normal form")
    return search.by("normal_form", statement, depth, search.need(simpler, depth), *proofs, signs=facts)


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


def _is_power(term: Term) -> bool:
    return is_op(term, "^") and not isinstance(term.children[1], Num)


def by_positive_base(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where a base may be 0, that case is dealt with apart."""
    for power in filter(_is_power, _outer_subterms(statement.body)):
        base, signs = power.children[0], Signs(statement)
        if base.free and not signs(test := app(">", base, 0)) and signs(app(">=", base, 0)):
            halves = [search.need(half, depth) for half in reversed(halves_of(statement, test))]
            return derive("dichotomy", statement, *halves, test=test)
    return None


def _on_both_sides(search: Search, statement: Binder, function: str, depth: int) -> Step:
    with search.once(_on_both_sides):
        step = search.need(on_both_sides(statement, function), depth)
    why = "take logarithms" if function == "log" else "take exponentials"
    return derive("both_sides", statement, step, function=function).explained(why)


def by_logarithms(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where a side is a power, or the gap a sum of two multiples of exponentials, take logarithms."""
    function, op = gap(statement.body)
    if len(function.free) < 2 and not any(is_op(part, "floor", "ceil") for part in subterms(function)):
        return None
    if statement not in search.normal:
        products = (side for side in statement.body.children if not is_op(side, "+"))
        factors = (atom for side in products for atom in atoms(side) if atom.free)
        is_worthwhile = any(_is_power(factor) or is_op(factor, "exp") for factor in factors)
        return _on_both_sides(search, statement, "log", depth) if is_worthwhile else None
    ring, groups = Ring(function), defaultdict[tuple[tuple[Term, int], ...], list[Term]](list)
    top, bottom = ring.fraction(function)
    for coefficient, powers in ring.monomials(top):
        exponentials = tuple((atom, n) for atom, n in powers.items() if is_op(atom, "exp") and atom.free)
        groups[exponentials].append(monomial(coefficient, powers))
    if len(groups) == 2 and is_plainly_positive(ring.term(bottom)):
        for larger, smaller in itertools.permutations(app("+", *group) for group in groups.values()):
            with contextlib.suppress(Rejected, Fails):
                step = _on_both_sides(search, under(statement, app(op, larger, -smaller)), "log", depth)
                return search.from_lemmas(statement, [step])
    return None


def by_exponentials(search: Search, statement: Binder, depth: int) -> Step | None:
    """A sum of rational multiples of logarithms is the logarithm of something simpler."""
    function, _ = gap(statement.body)
    if statement not in search.normal or not any(
        is_op(atom, "log") and atom.free for atom in atoms(function)
    ):
        return None
    before, after = (
        {t for t in opaque_parts(each) if t.free} for each in (function, normal(app("exp", function)))
    )
    if any(is_op(part, "log") for part in after) or (after and not any(is_op(t, "exp") for t in before)):
        return None
    return _on_both_sides(search, statement, "exp", depth)


def by_factors(search: Search, statement: Binder, depth: int) -> Step | None:
    """Each factor of the gap keeps its sign."""
    function, op = gap(statement.body)
    if statement not in search.normal:
        return None
    content, factors = factored(function)
    if not factors or [n for _, n in factors] == [1]:
        return None
    side, lemmas, varying = 1 if content > 0 else -1, [], []

    def signed(factor: Term, side: int) -> Binder:
        search.normal.add(lemma := under(statement, app(op if side > 0 else op.replace(">", "<"), factor, 0)))
        return lemma

    odd = sorted(((f, n > 0) for f, n in factors if n % 2), key=lambda pair: (pair[1], len(str(pair[0]))))
    for position, (factor, _) in enumerate(odd):
        steps = (
            (s, search.attempt(signed(factor, s), 0)) for s in (1, -1) if varying or position + 1 < len(odd)
        )
        found = next(((s, step.as_routine()) for s, step in steps if step), None)
        if found:
            side, lemmas = side * found[0], [*lemmas, found[1]]
        else:
            varying.append(factor)
    if len(varying) == len(factors) and all(n == 1 for _, n in factors):
        return None
    if varying:
        lemmas.append(search.need(signed(app("*", *varying), side), depth))
    return search.from_lemmas(statement, lemmas)


def _reach(body: Term) -> int:
    """How many variables the transcendental parts depend on."""
    return len(frozenset().union(*(part.free for part in opaque_parts(body))))


def _substitutions(statement: Binder, signs: Signs) -> Iterator[tuple[str, Term, Term]]:
    """A variable, its value in terms of a new one with the same name, and what the new one stands for."""
    inner = [
        node for part in opaque_parts(statement.body) for node in subterms(part) if not opaque_parts(node)
    ]
    ratios = (Var(a) / Var(b) for a, b in itertools.combinations(sorted(statement.body.free), 2))
    joint = sorted((node for node in inner if len(node.free) > 1), key=lambda t: (-len(t.free), t.depth))
    for expression in dict.fromkeys((*joint, *ratios)):
        found = [
            (name, value) for name in sorted(expression.free) for value in zeros(expression - Var("#"), name)
        ]
        for name, value in sorted(found, key=lambda pair: not signs(defined(pair[1]))):
            if "#" in value.free:
                yield name, substitute(value, {"#": Var(name)}), expression


def _substituted(search: Search, statement: Binder, depth: int, **data: Any) -> Step:
    with search.once(_substituted):
        rest = search.need(changed(statement, data["name"], data["value"]), depth)
    step = search.by("change_of_variable", statement, 0, rest, **data)
    return step.explained(f"write {data['name']} for {data['inverse']}")


def by_substitution(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where the variables enter the functions through one expression, that becomes a variable."""
    if not depth or statement in search.normal or _reach(statement.body) < 2:
        return None
    signs = Signs(statement)
    for name, value, inverse in itertools.islice(_substitutions(statement, signs), _MOST_SUBSTITUTIONS):
        with contextlib.suppress(Rejected, Fails):
            possible = defined(value)
            needs_case = possible != TRUE and name not in possible.free and not signs(possible)
            halves = halves_of(statement, possible) if needs_case else [statement]
            other = changed(halves[0], name, value)
            if _reach(normalised(other, Signs(other).laws).body) < _reach(statement.body):
                step = _substituted(search, halves[0], depth - 1, name=name, value=value, inverse=inverse)
                if needs_case:
                    return derive(
                        "dichotomy", statement, step, search.need(halves[1], depth - 1), test=possible
                    )
                return step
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
        if step := search.attempt(witnessed(statement, [guess]), depth):
            return derive("witness", statement, step, values=[guess]).explained(f"take {name} = {guess}")
    return None
