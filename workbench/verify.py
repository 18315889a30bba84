"""Steps are made here and nowhere else, both while a question is answered and when one is replayed."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import clock
from .checker.answers import asserted
from .checker.errors import Rejected, Undecided, require
from .checker.obligations import Search, Theorem, Unsatisfiable
from .checker.registry import needs
from .core import certificates
from .core.files import fingerprints
from .core.steps import Step, rests_on
from .language.errors import InputError
from .language.limits import MAX_FILE_BYTES
from .language.parser import parse
from .language.reach import Allowed, only
from .language.reading import read
from .language.terms import Term


def _discharged(need: Unsatisfiable | Search | Theorem) -> str:
    """Settle an obligation, and name what that took."""
    match need:
        case Unsatisfiable(script, logic):
            from .backends.smt import is_unsatisfiable

            require(is_unsatisfiable(script, logic), "the solver finds a case that the step leaves out")
            return "solver"
        case Search(kernel, arguments):
            module, name = kernel.split(".")
            search = getattr(importlib.import_module(f"{__package__}.kernels.{module}"), name)
            require(search(*arguments) is True, "the search finds a case that the step leaves out")
            return "search"
        case Theorem(name):
            return f"theorem:{name}"


def checked(
    rule: str,
    claim: Term,
    data: Mapping[str, Any],
    premises: Iterable[Step],
    prover: Callable[[Term], Step] | None = None,
) -> Step:
    """The step, if the rule accepts it. `prover` supplies what the rule needs beyond the premises."""
    clock.check()
    given = {premise.claim: premise for premise in premises}
    used: dict[Term, Step] = {}
    kinds = {"checker"}
    for need in needs(rule, claim, data):
        if not isinstance(need, Term):
            kinds.add(_discharged(need))
        elif need in given:
            used[need] = given[need]
        elif prover is None:
            raise Rejected(f"no premise shows that {str(need)[:300]}")
        elif need not in used:
            used[need] = prover(need).as_routine()
            require(used[need].claim == need, "the prover shows another statement than the rule needs")
    return Step(rule, claim, data, tuple(used.values()), frozenset(kinds))


def derive(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """A step from premises that are all at hand. It raises `Rejected` if the rule does not accept it."""
    return checked(rule, claim, data, premises)


def conclusions(facts: Iterable[Term], steps: Iterable[Step]) -> tuple[Step, ...]:
    """The step for each fact that an answer asserts."""
    concluded = {step.claim: step for step in steps}
    try:
        return tuple(concluded[fact] for fact in facts)
    except KeyError as missing:
        raise Rejected(f"no step concludes that {str(missing.args[0])[:300]}") from None


@dataclass(frozen=True)
class Verdict:
    """Whether a certificate establishes its answer. It is `unfinished` if replay ran out of time."""

    status: Literal["accepted", "rejected", "unfinished"]
    reason: str

    def __bool__(self) -> bool:
        return self.status == "accepted"


def replayed(document: Mapping[str, Any]) -> tuple[Step, ...]:
    """The conclusions of a certificate, each made again from its query."""
    question, answer = read(parse(document["query"], limit=MAX_FILE_BYTES)), document["answer"]
    is_listed = fingerprints(question).items() <= document["files"].items()
    require(is_listed, "a loaded file has changed since the answer was made")
    terms = (certificates.decoded(answer.get(name), Term | None) for name in ("value", "lower", "upper"))
    facts = asserted(question, certificates.decoded(answer.get("status"), str), *terms)
    require(answer.get("reading") == str(question), "the stated reading is not that of the query")
    steps: list[Step] = []
    for position, stated in enumerate(document["steps"]):
        try:
            entry = certificates.entry(stated)
            read(entry.claim)  # rules may take it that a claim makes sense
            require(all(0 <= index < position for index in entry.premises), "a premise is no earlier step")
            steps.append(checked(entry.rule, entry.claim, entry.data, (steps[i] for i in entry.premises)))
        except Rejected as error:
            raise type(error)(f"step {position}: {error}") from None
    found = conclusions(facts, steps)
    require(list(rests_on(found)) == answer.get("rests_on"), "the answer misstates what it rests on")
    return found


def replay(path: str, allow: Allowed = ()) -> Iterator[Verdict]:
    """The worker's job behind `workbench verify`."""
    document = certificates.load(path)
    try:
        with only(certificates.data_files(document["files"], path, allow)):
            found = replayed(document)
    except clock.OutOfTime:
        raise
    except (Rejected, InputError) as error:
        gave_up = isinstance(error, Undecided) and "Z3 gave up" in str(error)
        yield Verdict("unfinished" if gave_up else "rejected", str(error))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        # A rule that is handed a term of a shape that no method makes has accepted nothing.
        yield Verdict("rejected", f"a step is malformed ({type(error).__name__}: {error})")
    else:
        answer = document["answer"]
        values = " to ".join(answer[name] for name in ("value", "lower", "upper") if answer.get(name))
        said = f"{document['query'][:300]} is {answer['status']}{': ' * bool(values)}{values[:300]}"
        yield Verdict("accepted", f"{said}; it rests on {', '.join(rests_on(found))}")
