"""Name what a solver must not see, and add the stated facts about it.

The result is satisfiable whenever the original is, so only `unsat` carries over.
"""

from collections.abc import Sequence

from ..errors import Undecided
from ..operators import TRANSCENDENTAL
from ..sequents import is_finite, whole_names
from ..terms import REALS, Declaration, Num, Scope, Term, Var, fresh, is_op, subterms
from .facts import facts_about, relations

_MOST_RELATED = 12


def is_symbolic_power(term: Term) -> bool:
    return is_op(term, "^") and not isinstance(term.children[1], Num)


def is_opaque(term: Term) -> bool:
    return is_symbolic_power(term) or is_op(
        term, *TRANSCENDENTAL, "pi", "e", "binomial", "sauer", "factorial", "entry", "sequence"
    )


def abstracted(
    variables: Sequence[Declaration], formula: Term, related: bool = False
) -> tuple[list[Declaration], list[Term]]:
    """The variables and formulas to put to a solver in place of these. `related` adds facts on pairs."""
    declared, names = list(variables), dict[Term, Term]()
    integers = whole_names(variables)
    stated = [formula]
    taken = {*(name for name, _ in variables)}
    taken |= {name for node in subterms(formula) if isinstance(node, Scope) for name in node.names}

    def walk(term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if not is_opaque(term):
            inner = bound.union(term.names) if isinstance(term, Scope) else bound
            return term.map(lambda child: walk(child, inner))
        if not bound.isdisjoint(term.free):
            raise Undecided(f"{str(term)[:80]} depends on an inner quantifier")
        if term not in names:
            if not is_finite(term):
                raise Undecided(f"{str(term)[:80]} may be infinite")
            taken.add(name := fresh("w", taken))
            declared.append((name, REALS))
            names[term] = Var(name)
            stated.append(facts_about(term, integers))
        return names[term]

    if related:
        walk(formula)
        for statement in stated[1:]:
            walk(statement)
        stated += relations(list(names)[:_MOST_RELATED], integers)
    return declared, [walk(statement) for statement in stated]  # the list grows as it is walked
