"""Steps are made here and nowhere else, both while a question is answered and when one is replayed."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import clock
from .checker.answers import asserted, definedness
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
from .language.terms import Call, Term, subterms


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


def _question_of(document: Mapping[str, Any]) -> Term:
    """A certificate is about its reading. Its query may be text that an earlier reader read otherwise."""
    question = read(certificates.decoded(document["answer"].get("reading"), Term))
    is_current = document.get("reader") == certificates.READER
    try:
        typed = read(parse(document["query"], limit=MAX_FILE_BYTES))
    except InputError:
        if is_current:
            raise
    else:
        is_settled = is_current or str(typed) == document["query"]  # all readers agree on a printed term
        require(not is_settled or str(typed) == str(question), "the stated reading is not that of the query")
    return question


def _proved_afresh(fact: Term) -> Step:
    """A step that an earlier release left out. Any method may find it, since the rules must accept it."""
    from .queries.pursuit import Pursuit

    step = Pursuit(fact, {}).decided()
    if step is None or step.claim != fact:
        raise Rejected(f"the answer needs that {str(fact)[:300]}, which {'is false' if step else 'is open'}")
    return step


def _has_revised_dual(question: Term) -> bool:
    """Whether the first release's steps may name the points of a dual otherwise than the rules now do."""
    names = {node.name for node in subterms(question) if isinstance(node, Call)}
    return "dual" in names and not names.isdisjoint(("union", "meet", "join", "ladder"))


def _steps(document: Mapping[str, Any]) -> list[Step]:
    steps: list[Step] = []
    for position, stated in enumerate(document["steps"]):
        try:
            entry = certificates.entry(stated)
            read(entry.claim)  # rules may take it that a claim makes sense
            require(all(0 <= index < position for index in entry.premises), "a premise is no earlier step")
            steps.append(checked(entry.rule, entry.claim, entry.data, (steps[i] for i in entry.premises)))
        except Rejected as error:
            raise type(error)(f"step {position}: {error}") from None
    return steps


def _ends(answer: Mapping[str, Any]) -> list[Any]:
    return [certificates.decoded(answer.get(name), Term | None) for name in ("value", "lower", "upper")]


def replayed(document: Mapping[str, Any]) -> tuple[Step, ...]:
    """The conclusions of a certificate, each made again from its reading. The answer's own come first."""
    question, answer = _question_of(document), document["answer"]
    is_listed = fingerprints(question).items() <= document["files"].items()
    require(is_listed, "a loaded file has changed since the answer was made")
    status = certificates.decoded(answer.get("status"), str)
    facts, needed = asserted(question, status, *_ends(answer)), definedness(question, status)
    try:
        steps = _steps(document)
    except (Rejected, InputError):
        if "reader" in document or not _has_revised_dual(question):
            raise
        return tuple(map(_proved_afresh, (*facts, *needed)))
    held = {step.claim for step in steps}
    found = conclusions([*facts, *filter(held.__contains__, needed)], steps)
    afresh = [_proved_afresh(fact) for fact in needed if fact not in held]
    # A step that the first release took for another purpose may also show definedness.
    honest = (list(rests_on(part)) for part in (found, found[: len(facts)]))
    require(answer.get("rests_on") in honest, "the answer misstates what it rests on")
    return (*found, *afresh)


def _established(document: Mapping[str, Any], found: tuple[Step, ...]) -> str:
    """The whole answer, printed from its terms: the file's own text may be padded to mislead."""
    question, answer = _question_of(document), document["answer"]
    values = [str(end) for end in _ends(answer) if end is not None]
    said = f"{question} is {answer['status']}{': ' * bool(values)}{' to '.join(values)}"
    if question.free:
        said += f"; that is, {' and '.join(f'({step.claim})' for step in found[: len(values) or 1])}"
    unchecked = "the query's text, " * (document.get("reader") != certificates.READER)
    return (
        f"{said}; it rests on {', '.join(rests_on(found))}; "
        f"not checked: {unchecked}reason, explanation, notes, witness"
    )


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
        yield Verdict("accepted", _established(document, found))
