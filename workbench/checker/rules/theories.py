"""The two rules that bring in mathematics: cite a theorem, and unfold a definition."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..arithmetic.signs import is_complex
from ..definedness import defined, may_hide
from ..equivalence import same
from ..errors import require
from ..expansion import Expansion
from ..registry import Cited, Need, require_plain, rule, tolerating
from ..sequents import Sequent, is_finite, is_finite_real, whole_names
from ..sorts import Domains, has_query, is_query, require_well_formed, sort_of
from ..statements import conjuncts, universal_parts
from ..terms import REALS, TRUE, App, Binder, Call, Scope, Term, is_op, subterms
from ..theory import Theorem, theorem


@dataclass(frozen=True)
class Instance:
    """Closed statements: if the `hypotheses` hold, so does the `conclusion`, and each of its `parts`."""

    hypotheses: tuple[Term, ...]
    conclusion: Term
    parts: tuple[Term, ...]


def _parts(context: Sequent, body: Term) -> Iterator[Sequent]:
    """Sequents with no `and`, `implies` or `forall` outermost, which together say that the body holds."""
    match body:
        case App("and", args):
            yield from (part for arg in args for part in _parts(context, arg))
        case App("implies", (condition, conclusion)):
            yield from _parts(context.assuming(condition), conclusion)
        case Binder("forall", variables, conditions, inner) if set(body.names).isdisjoint(
            context.names
        ) and not (context.conditions and any(over.free for _, over in variables)):
            wider = Sequent((*context.variables, *variables), context.conditions)
            yield from _parts(wider.assuming(*conditions), inner)
        case _:
            yield context.concluding(body)


def _obligations(context: Sequent, hypothesis: Term) -> Iterator[Term]:
    for part in _parts(context, hypothesis):
        body, domains = part.body, [over for _, over in part.variables]
        is_real = all(is_finite(term) and not is_complex(term) for term in (body, *domains))
        if is_real and is_op(body, "in") and body.children[1] == REALS and is_finite_real(body.children[0]):
            body = defined(body, whole_names(part.variables))
        if body not in part.conditions or any(map(has_query, part.conditions)):
            yield part.concluding(body).statement
        else:
            yield part.is_meaningful


def _require_plain_value(value: Term) -> None:
    """A number whose test hides an undefined part could meet both `undefined(v)` and `v > 0`."""
    require_plain(value)
    numbers = (node for node in subterms(value) if sort_of(node) == "number" and not is_query(node))
    tests = (part for number in numbers for part in number.children if sort_of(part) == "truth")
    require(sort_of(value) == "class" or not any(map(may_hide, tests)), "a test in a value may be undefined")


@functools.lru_cache(maxsize=1 << 8)
def _instance(cited: Theorem, context: Sequent, values: tuple[tuple[str, Term], ...]) -> Instance:
    given, expand = dict(values), Expansion(dict(context.variables))
    require_plain(context.statement)
    hypotheses, statement = list[Term](), cited.statement
    require(all(part.free <= set(context.names) for part in given.values()), "a value has a free variable")
    while given and isinstance(statement, Binder) and statement.kind == "forall":
        variables, conditions, statement = universal_parts(statement)
        for name, domain in variables:
            require(name in given, f"{cited.name} needs a value for {name}")
            _require_plain_value(given[name])
            hypotheses.append(expand.membership(given[name], expand(domain)))
            expand = expand.given({name: given.pop(name)})
        hypotheses += map(expand, conditions)
    require(not given, f"{cited.name} has no variable {', '.join(given)}")
    conclusion = expand(statement) if values else statement
    needed = [need for part in conjuncts(*hypotheses) for need in _obligations(context, part)]
    found = Instance(
        tuple(dict.fromkeys(need for need in (context.is_meaningful, *needed) if need != TRUE)),
        context.concluding(conclusion).statement,
        tuple(part.statement for part in _parts(context, conclusion)),
    )
    for part in (*found.hypotheses, found.conclusion):
        require_well_formed(part)
    return found


def instance_of_theorem(name: str, context: Sequent, values: Mapping[str, Term]) -> Instance:
    """A theorem at values for its variables, which may be terms in those of the context."""
    return _instance(theorem(name), Sequent(context.variables, context.conditions), tuple(values.items()))


@rule
@tolerating(anything=True)
def cite(claim: Term, name: str, context: Term, values: dict[str, Term]) -> Iterator[Need]:
    """The claim is what a theorem concludes throughout a context, which is given as a statement under it."""
    found = instance_of_theorem(name, Sequent.of(context), values)
    require(any(same(claim, part) for part in (found.conclusion, *found.parts)), "that is not its conclusion")
    yield from found.hypotheses
    yield Cited(name)


def unfolded(term: Term, name: str, scope: Domains | None = None) -> Term:
    """The term with each outermost use of a defined name written out."""
    scope = scope or {}
    if isinstance(term, Call) and term.name == name:
        # The formula of such a class may give one point several names, which a query could count.
        is_built = sort_of(term) == "class" and any(sort_of(arg) == "class" for arg in term.args)
        require(not is_built, "a class that is built from others is not replaced by its formula")
        meaning = Expansion(dict.fromkeys(term.free, TRUE) | dict(scope)).unfolded(term)
        require(sort_of(meaning) == sort_of(term), "the definition gives a term of another sort")
        return meaning
    if is_op(term, "undefined") and may_hide(term):  # a definition may leave an argument out
        return term
    if not isinstance(term, Scope):
        return term.map(lambda child: unfolded(child, name, scope))
    # A function may be applied to anything, so nothing is known of its variables.
    declared = dict.fromkeys(term.names, TRUE) if term.kind == "->" else dict(term.variables)
    inner, count = {**scope, **declared}, len(term.variables)
    inside = (unfolded(child, name, inner) for child in term.children[count:])
    return term.rebuilt((*term.children[:count], *inside))


@rule
@tolerating(anything=True)
def definition(claim: Term, name: str, other: Term) -> Iterator[Need]:
    """One of the claim and the other statement is the other's with a definition unfolded."""
    require(
        same(unfolded(claim, name), other) or same(unfolded(other, name), claim), "that is not its meaning"
    )
    yield other
