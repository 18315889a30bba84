"""A derivation is a graph of steps. `checked` is the only maker of one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .equivalence import normal_key, same
from .errors import Rejected, require
from .terms import Term
from .theory import library

_TRUST_ORDER = ("checker", "solver", "search")


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Step:
    """A closed `claim` that `rule` accepts with this `data`, given the premises.

    `why` is a sentence for people, and `shows` holds what they may want to see: terms, text, numbers,
    and lists and dicts of those. Neither is trusted. A `routine` step is left out of explanations.
    """

    rule: str
    claim: Term
    data: Mapping[str, Any]
    premises: tuple[Step, ...]
    kinds: frozenset[str]
    why: str
    shows: Mapping[str, Any]
    routine: bool

    def __init__(self) -> None:
        raise TypeError("only the checker makes a step: use derive")

    def __repr__(self) -> str:
        return f"<{self.rule}: {self.claim}>"

    def explained(self, why: str, /, **shows: object) -> Step:
        return _step(**vars(self) | {"why": why, "shows": {**self.shows, **shows}})

    def as_routine(self) -> Step:
        return _step(**vars(self) | {"routine": True})


def _step(**fields: object) -> Step:
    step = object.__new__(Step)
    vars(step).update({"why": "", "shows": {}, "routine": False}, **fields)
    return step


def _discharged(need: object) -> str:
    """Settle an obligation, and name what that took."""
    from .registry import Cited, Search, Unsatisfiable

    match need:
        case Unsatisfiable(script, logic):
            from .solver import is_unsatisfiable

            require(is_unsatisfiable(script, logic), "the solver finds a case that the step leaves out")
            return "solver"
        case Search(search, arguments):
            require(search(*arguments) is True, "the search finds a case that the step leaves out")
            return "search"
        case Cited(name):
            return f"theorem:{name}"
    raise Rejected("that is no obligation")


def _among(need: Term, given: Mapping[Term, Step]) -> Step | None:
    if need in given or not given:
        return given.get(need)
    return next((step for claim, step in given.items() if normal_key(claim) == normal_key(need)), None)


def checked(
    rule: str,
    claim: Term,
    data: Mapping[str, object],
    premises: Iterable[Step],
    prover: Callable[[Term], Step] | None = None,
) -> Step:
    """The step, if the rule accepts it. `prover` supplies what the rule needs beyond the premises."""
    from .registry import needs, rule_named  # a result holds steps, and must load without the rules

    library().checkpoint()
    given = {premise.claim: premise for premise in premises}
    used: dict[Term, Step] = {}
    kinds = {"checker", *([f"procedure:{rule}"] if rule_named(rule).is_procedure else [])}
    for need in needs(rule, claim, data):
        if not isinstance(need, Term):
            kinds.add(_discharged(need))
        elif need not in used:
            if (step := _among(need, given)) is None and prover:
                step = prover(need).as_routine()
            if not (isinstance(step, Step) and same(step.claim, need)):
                raise Rejected(f"no premise shows that {str(need)[:300]}")
            used[need] = step
    return _step(rule=rule, claim=claim, data=data, premises=tuple(used.values()), kinds=frozenset(kinds))


def derive(rule: str, claim: Term, /, *premises: Step, **data: object) -> Step:
    """A step from premises that are all at hand. It raises `Rejected` if the rule does not accept it."""
    return checked(rule, claim, data, premises)


def conclusions(facts: Iterable[Term], steps: Iterable[Step]) -> tuple[Step, ...]:
    """The step for each fact that an answer asserts."""
    concluded, found = {step.claim: step for step in steps}, []
    for fact in facts:
        if (step := _among(fact, concluded)) is None:
            raise Rejected(f"no step concludes that {str(fact)[:300]}")
        found.append(step)
    return tuple(found)


def in_order(conclusions: Iterable[Step]) -> Iterator[Step]:
    """Each step of a derivation once, after its premises."""
    seen: set[Step] = set()
    stack = [(step, False) for step in reversed(list(conclusions))]
    while stack:
        step, ready = stack.pop()
        if ready:
            yield step
        elif step not in seen:
            seen.add(step)
            stack += [(step, True), *((premise, False) for premise in reversed(step.premises))]


def rests_on(conclusions: Iterable[Step]) -> tuple[str, ...]:
    kinds = frozenset().union(*(step.kinds for step in in_order(conclusions)))
    return (*(kind for kind in _TRUST_ORDER if kind in kinds), *sorted(kinds.difference(_TRUST_ORDER)))
