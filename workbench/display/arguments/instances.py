"""Inductions, the instances of laws that a step uses, and what is left once sums are numbers."""

import contextlib
import re
from collections.abc import Callable, Iterator

from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, conjuncts, denied
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    App,
    Term,
    Var,
    is_op,
    substitute,
    term_of,
)
from workbench.prover.reals.linear import linear_attempt
from workbench.prover.sequences.loops import is_aggregate
from workbench.prover.wording import in_words

from .terms import folded, tidy

_MOST_INSTANCES = 10
_CASES_TO_TRY = 20


def _follows(context: Sequent, test: Term) -> bool:
    if test in (TRUE, FALSE) or not context.variables:
        return test == TRUE
    with contextlib.suppress(Rejected):
        return isinstance(linear_attempt(context.under(test), _CASES_TO_TRY), Step)
    return False


def _in_force(context: Sequent, law: Term) -> Iterator[Term]:
    """The parts of a law that apply throughout a context. The others only serve its edge cases."""
    match law:
        case App("and", parts):
            yield from (each for part in parts for each in _in_force(context, part))
        case App("implies" | "if", (test, then, *_)) if _follows(context, test):
            yield from _in_force(context, then)
        case App("if", (test, _, other)) if _follows(context, denied(test)):
            yield from _in_force(context, other)
        case App("iff", (side, test)) if _follows(context, test) or _follows(context, denied(test)):
            yield side if _follows(context, test) else denied(side)
        case App("implies" | "if"):
            pass
        case App(">" | ">=", (_, bound)) if bound in (ZERO, ONE):
            pass
        case _ if law != TRUE and not (is_op(law, "==") and same(*law.children)):
            yield law


def by_induction(step: Step) -> list[str]:
    sequent, name = sequent_of(step.claim), step.data["name"]
    first, last, n = step.data["first"], step.data["last"], Var(name)

    def at(values: dict[str, Term]) -> Term:
        return substitute(sequent.body, values).map(folded)

    others = [dict(zip(sequent.names, values, strict=True)) for values in step.data["earlier"][1:]]
    also = "".join(f", and also {at(values)} where that is in its range" for values in others)
    checked = f"; so are the cases up to {name} = {last}" * (last > first)
    _, _, remarks = step.why.partition("; ")
    return [
        "; ".join(filter(None, (f"by induction on {name}", remarks))),
        f"at {name} = {first} it is {at({name: term_of(first)})}, which is checked directly{checked}",
        f"assume it at {name}{also}; it remains to show {at({name: n + 1})}",
    ]


def _cases(step: Step) -> Iterator[str]:
    """Those of lemmas, and then those of the stated laws, with any condition that is in doubt."""
    sequent = sequent_of(step.claim)
    context = Sequent(sequent.variables, tuple(c for c in sequent.conditions if not is_op(c, "implies")))
    laws = {s.claim: s.data["name"] for s in step.premises if s.rule == "cite" and not s.routine}
    for fact, values in sorted(step.data["instances"], key=lambda instance: instance[0] in laws):
        general = sequent_of(fact)
        at = dict(zip(general.names, values, strict=True))
        case, *tests = (folded(substitute(part, at)) for part in (general.body, *general.conditions))
        if fact not in laws and case.free:
            yield f"`{case}`" + f", a case of `{fact}`" * (case != general.body)
        elif fact in laws:
            doubts = [test for test in tests if not (_follows(context, test) or is_op(test, "or"))]
            proviso = f" if `{all_of(doubts)}`" * bool(doubts)
            yield from (f"`{part}`{proviso} ({laws[fact]})" for part in _in_force(context, case))


def by_instances(step: Step) -> list[str]:
    if not (listed := list(dict.fromkeys(_cases(step)))):
        return [step.why]
    lead, left = step.why.partition("it follows")[0], len(listed) - _MOST_INSTANCES
    how = "Z3 finds that it follows" if "solver" in step.kinds else "it follows by arithmetic"
    return [
        f"{lead}{how} from these facts, with the signs and edge values of their terms",
        *(listed if left < 2 else [*listed[:-left], f"and {left} more of the kind"]),
    ]


def _is_bookkeeping(condition: Term) -> bool:
    """An empty sum is 0, an empty product is 1, and terms with one index are equal."""
    then = condition.children[1] if is_op(condition, "implies") else TRUE
    return is_op(then, "==") and not then.children[1].children


def about_reals(step: Step, narrated: Callable[[Step, bool], list[str]]) -> list[str]:
    """Where a statement about sequences is a case of one about reals: that statement, and its proof."""
    general = next((premise for premise in step.premises if premise.claim == step.data["general"]), None)
    real = Sequent.of(step.data["general"])
    meanings = dict(zip(real.names, step.data["values"], strict=False))
    entries = {name: str(folded(value)) for name, value in meanings.items() if is_op(value, "entry")}
    totals = {name: value for name, value in meanings.items() if is_aggregate(value) or has_query(value)}
    if not (general and general.routine and (entries or totals)):
        return []
    facts = (Sequent.of(c).body for c in conjuncts(*real.conditions) if not _is_bookkeeping(c))
    given = [tidy(folded(fact)) for fact in facts]
    said, statement = narrated(general, True), f"`{real.body}`" + f" wherever `{all_of(given)}`" * bool(given)
    if general.rule == "solver":
        said = [f"it is left to Z3 that {statement}"]
    elif general.rule == "cover":
        said = [f"it remains that {statement}", *said]
    elif said and said[0].startswith("it is the sum of"):
        said = [said[0].replace("it", f"`{real.body}`", 1)]
    else:
        said = [f"it remains that {statement}", *(["that is algebra"] if said[1:] else said)]
    used = set(re.findall(r"\w+", " ".join(said)))
    letters = [f"`{name} = {folded(value)}`" for name, value in totals.items() if name in used]
    said = [re.sub(r"\w+", lambda word: entries.get(word[0], word[0]), line) for line in said]
    return [f"with {in_words(letters)}, {said[0]}", *said[1:]] if letters else said
