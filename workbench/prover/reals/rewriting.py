"""Tactics that transform an inequality by algebra: normal forms, logarithms, factors, substitutions."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from workbench.checker.arithmetic.normal import factored, is_plainly_positive, normal
from workbench.checker.arithmetic.polynomials import Ring, atoms, monomial
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.algebra import normalised
from workbench.checker.rules.restatements import changed, halves_of
from workbench.checker.sequents import Sequent, gap, under
from workbench.checker.steps import Step, derive
from workbench.checker.terms import TRUE, ZERO, Binder, Term, Var, app, is_op, substitute, subterms
from workbench.checker.unknowns import is_symbolic_power

from ..instances import Given, Instantiation
from .counterexamples import Fails
from .search import Search, Signs, opaque_parts
from .zeros import zeros

_MOST_SUBSTITUTIONS = 8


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


def _on_both_sides(search: Search, statement: Binder, function: str, depth: int) -> Step:
    is_strict, is_falling = gap(statement.body)[1] == ">", is_op(statement.body, ">", ">=")
    high, low = statement.body.children[:: 1 if is_falling else -1]
    values: dict[str, Given] = {"a": high, "b": low, "strict": is_strict, "by_log": function == "log"}
    with search.once((_on_both_sides, depth)):
        step = search.need(under(statement, statement.body.map(lambda side: app(function, side))), depth)
    theorem = Instantiation("both_sides", Sequent.of(statement), **values)
    why = f"take {'logarithms' if function == 'log' else 'exponentials'}: {Sequent.of(step.claim).body}"
    return theorem.shown_by(lambda need: search.need(need, depth), step, claim=statement).explained(why)


def by_logarithms(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where a side is a power, or the gap a sum of two multiples of exponentials, take logarithms."""
    function, op = gap(statement.body)
    if len(function.free) < 2 and not any(is_op(part, "floor", "ceil") for part in subterms(function)):
        return None
    if statement not in search.normal:
        products = (side for side in statement.body.children if not is_op(side, "+"))
        factors = (atom for side in products for atom in atoms(side) if atom.free)
        is_worthwhile = any(is_symbolic_power(factor) or is_op(factor, "exp") for factor in factors)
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
    if any(is_op(part, "log") for part in after) or len(after) >= len(before):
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
    side, lemmas, varying = 1 if content > 0 else -1, list[Step](), list[Term]()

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


def _essence(statement: Binder) -> Term:
    """The gap in normal form, without the factors that are plainly positive."""
    function = normalised(statement, Signs(statement).laws).body.children[0]
    return app("*", *(factor for factor, _ in factored(function)[1] if not is_plainly_positive(factor)))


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
        # The statement says nothing of the new variable, so a condition on it cannot be asked.
        needs = {value: defined(value) for _, value in found}
        plain = {value for value, need in needs.items() if "#" not in need.free and signs(need)}
        for name, value in sorted(found, key=lambda pair: pair[1] not in plain):
            if "#" in value.free:
                yield name, substitute(value, {"#": Var(name)}), expression


def _substituted(search: Search, statement: Binder, depth: int, **data: Any) -> Step:
    with search.once(_substituted):
        rest = search.after_change(statement, data["name"], data["value"], depth)
    step = search.by("change_of_variable", statement, 0, rest, **data)
    return step.explained(f"write {data['name']} for {data['inverse']}")


def by_substitution(search: Search, statement: Binder, depth: int) -> Step | None:
    """Where the variables enter the functions through one expression, that becomes a variable."""
    if (
        not (depth and is_op(statement.body, *COMPARISONS))
        or statement in search.normal
        or _reach(statement.body) < 2
    ):
        return None
    signs = Signs(statement)
    for name, value, inverse in itertools.islice(_substitutions(statement, signs), _MOST_SUBSTITUTIONS):
        with contextlib.suppress(Rejected, Fails):
            possible = defined(value)
            needs_case = possible != TRUE and name not in possible.free and not signs(possible)
            halves = halves_of(statement, possible) if needs_case else [statement]
            other = changed(halves[0], name, value)
            if _reach(_essence(other)) < 2:
                step = _substituted(search, halves[0], depth - 1, name=name, value=value, inverse=inverse)
                if needs_case:
                    return derive(
                        "dichotomy", statement, step, search.need(halves[1], depth - 1), test=possible
                    )
                return step
    return None
