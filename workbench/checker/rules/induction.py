"""Rules for induction, for instances of lemmas, and for `least`."""

import functools
from collections.abc import Iterator, Sequence

from ..arithmetic.polynomials import cancelled, whole
from ..definedness import truly
from ..errors import MAX_ITEMS, Rejected, Undecided, require
from ..farkas import Refutation, System, system_of
from ..registry import Need, rule, tolerating, unsatisfiable
from ..sequents import Sequent, definedness, sequent_of, sides, whole_names
from ..sorts import has_quantifier
from ..statements import all_of, forall, implication, negation, universal_parts
from ..terms import INTEGERS, NATURALS, Binder, Declaration, Term, Var, app, substitute, term_of
from ..unknowns import canonical, is_unknown, named
from .logic import instance_of

Instance = tuple[Term, list[Term]]  # a proved statement, and a value for each of its variables


@functools.lru_cache(maxsize=1 << 12)
def _case(general: Sequent, values: tuple[Term, ...], variables: tuple[Declaration, ...]) -> Term:
    """What a universal statement says at values in these variables. It is true wherever it is evaluated."""
    require(len(values) == len(general.variables), "there must be one value for each variable")
    require(all(value.free <= dict(variables).keys() for value in values), "a value has a free variable")
    allowed, conclusion = general.at(dict(zip(general.names, values, strict=True)))
    return implication(truly(allowed, whole_names(variables)), conclusion)


def hypotheses(sequent: Sequent, instances: Sequence[Instance]) -> list[Term]:
    return [_case(sequent_of(fact), tuple(values), sequent.variables) for fact, values in instances]


@rule
@tolerating("instances")
def assumed_instances(claim: Term, instances: list[Instance]) -> Iterator[Need]:
    """Cases of proved statements may be assumed."""
    sequent = sequent_of(claim)
    yield from (fact for fact, _ in instances)
    yield sequent.assuming(*hypotheses(sequent, instances)).statement


def failure_despite(
    sequent: Sequent, instances: Sequence[Instance]
) -> tuple[dict[str, Term], list[Declaration], list[Term]]:
    """The unknowns by name, all the variables, and formulas: that it fails, and one for each instance."""
    fails = all_of([*sequent.conditions, negation(sequent.body)])
    found = named(sequent.variables, map(canonical, (fails, *hypotheses(sequent, instances))), is_unknown)
    if any(map(has_quantifier, found[2])):
        raise Undecided("a quantifier stands inside the statement")
    return found


def system_despite(sequent: Sequent, instances: Sequence[Instance]) -> System:
    _, variables, formulas = failure_despite(sequent, instances)
    return system_of(tuple(variables), all_of(formulas), False)


@rule
@tolerating("instances")
def from_instances(
    claim: Term, instances: list[Instance], refutation: Refutation | None = None
) -> Iterator[Need]:
    """Cases of proved statements imply the claim, whatever values its sums, powers and binomials take."""
    sequent = sequent_of(claim)
    yield from (fact for fact, _ in instances)
    yield from definedness(claim)
    if refutation is None:
        yield unsatisfiable(*failure_despite(sequent, instances)[1:])
    else:
        system_despite(sequent, instances).check(refutation)


def inductive_step(sequent: Sequent, name: str, last: int, earlier: Sequence[Sequence[Term]]) -> Sequent:
    """From n >= last to n + 1, given the statement at values whose own n is at most n."""
    n = Var(name)
    for values in earlier:
        lag = whole(cancelled(n - dict(zip(sequent.names, values, strict=True))[name]))
        require(lag is not None and lag >= 0, "the hypothesis is not about an earlier case")
    conditions = (substitute(condition, {name: n + 1}) for condition in sequent.conditions)
    assumed = (_case(sequent, tuple(values), sequent.variables) for values in earlier)
    conclusion = substitute(sequent.body, {name: n + 1})
    return Sequent(sequent.variables, (app(">=", n, last), *conditions, *assumed), conclusion)


@rule
@tolerating("earlier")
def induction(claim: Term, name: str, first: int, last: int, earlier: list[list[Term]]) -> Iterator[Need]:
    """No case lies below `first`; those up to `last` hold; and each later one follows from earlier ones."""
    sequent = sequent_of(claim)
    domain = dict(sequent.variables).get(name)
    require(domain == INTEGERS or (domain == NATURALS and first >= 0), "induction needs a whole variable")
    require(0 <= last - first < MAX_ITEMS, "there must be a base case")
    if domain == INTEGERS or first > 0:
        yield sequent.concluding(app(">=", Var(name), first)).statement
    yield from (sequent.fixing(name, term_of(base)).statement for base in range(first, last + 1))
    yield inductive_step(sequent, name, last, earlier).statement


def search_of(query: Term) -> Binder:
    if not (isinstance(query, Binder) and query.kind == "least" and len(query.variables) == 1):
        raise Rejected("this rule is about least(...) in one variable")
    return query


def none_below(search: Binder, end: Term) -> Term:
    below = app("<", Var(search.names[0]), end)
    return forall(search.variables, (*search.conditions, below), negation(search.body))


@rule
def least_value(claim: Term) -> Iterator[Need]:
    """The value meets the conditions and the body, and nothing below it does."""
    variables, conditions, body = universal_parts(claim)
    query, result = sides(body, "==")
    search = search_of(query)
    require(search.names[0] not in result.free, "the value mentions the variable of the search")
    yield from (forall(variables, conditions, part) for part in instance_of(search, [result]))
    below = none_below(search, result)
    yield sequent_of(forall(variables, conditions, below)).statement if variables else below
    yield from definedness(
        forall(variables, conditions, forall(search.variables, search.conditions, search.body))
    )
