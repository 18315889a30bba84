"""Certificates of earlier releases. Their steps are only a sketch, from which the answer is proved afresh."""

import contextlib
import functools
import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence

from .. import clock
from ..checker.equivalence import normal_key
from ..checker.errors import MAX_CERTIFICATE_NESTING, GaveUp, Rejected
from ..checker.registry import rule_named
from ..checker.replay import Json, Reader
from ..checker.sorts import has_query
from ..checker.statements import negation
from ..checker.steps import Step, checked
from ..checker.terms import FALSE, TRUE, Call, Term, subterms
from ..prover.citing import Citation, cite
from ..prover.goals import Hints
from ..prover.proving import by
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..reading.parser import parse
from ..results.result import Result
from ..theories.classes.families import family_of, point_values, points_of
from ..theories.classes.membership import labeling
from .answering import Question

# What the first release took for granted of a file, and `load` now asks to be told.
_FILE_OPTIONS: tuple[dict[str, Term], ...] = (
    {},
    {"header": FALSE},
    {"directed": FALSE},
    {"header": FALSE, "directed": FALSE},
    {"header": TRUE},
)
_MOST_READINGS = 8
_SECONDS_FOR_A_STEP = 2.0


def stored_term(text: object) -> Term:
    if not isinstance(text, str):
        raise Rejected(f"{text!r:.60} stands where a term is needed")
    return parse(text, limit=MAX_FILE_BYTES, nesting=MAX_CERTIFICATE_NESTING)


class _TextReader(Reader):
    def term(self, stored: Json) -> Term:
        return stored_term(stored)


def _shattering(claim: Term, witnesses: list[list[Term]]) -> Step:
    """The points and concepts may have taken a long search."""
    family = family_of(claim.children[0])
    points = [point_values(family, point) for point in points_of(claim.children[1])]
    return by("realised_rows", claim, concepts={labeling(family, each, points): each for each in witnesses})


class _Sketch:
    """Where an old step is one that the checker still accepts, it spares a search, or a user's hint."""

    def __init__(self, steps: Sequence[Json], asked: Question) -> None:
        self.asked = asked
        self.steps = {
            each.get("claim"): each
            for each in steps
            if isinstance(each, dict) and isinstance(each.get("claim"), str)
        }
        self._has_shattered_set = any(each.get("rule") == "shattered_set" for each in self.steps.values())
        self.proved = functools.cache(self._proved)
        self._made: dict[Hashable, Step] = {}

    def replay(self, reader: Reader, steps: Sequence[Json], seconds: float) -> bool:
        """Steps in format 2. What a refused one claimed is proved afresh, if a later one needs it.

        It stops, and says so with False, if one such proof takes more than the seconds.
        """

        def soon(claim: Term) -> Step:
            with clock.attempt(seconds):
                return self.proved(claim)
            raise TimeoutError

        for stated in steps:
            try:
                rule, claim, data = reader.entry(stated)
                if (key := normal_key(claim)) not in self._made:
                    self._made[key] = checked(rule, claim, data, (), soon)
            except (Rejected, LookupError, TypeError):
                continue
            except TimeoutError:
                return False
        return True

    def start_afresh(self) -> None:
        """Methods that were cut off do not go on."""
        question = self.asked.question
        self.asked = Question(Result("", "unknown", question), question, Hints())

    def concluded(self, facts: Sequence[Term], status: str) -> list[Step]:
        known = {fact: step for fact in facts if (step := self.followed(fact))}
        if facts[0] not in known and status in ("exact", "undefined"):
            known |= {step.claim: step for step in [*self.asked.results()][-1].steps}
        return [known.get(fact) or self.proved(fact) for fact in facts]

    def followed(self, claim: Term) -> Step | None:
        if normal_key(claim) in self._made:
            return self._made[normal_key(claim)]
        # Each is tried once, so that steps in a circle end.
        stated = self.steps.pop(str(claim), None)
        with contextlib.suppress(Rejected, InputError, LookupError, TypeError):
            if stated and stated["rule"] == "stated_fact":
                return cite(stated["data"]["name"])
            if stated and stated["rule"] == "all_labelings":
                return _shattering(claim, _TextReader([]).read(stated["data"]["witnesses"], list[list[Term]]))
            if stated and stated["rule"] == "shattered_set":
                subject, points = claim.children[0].children[0], stored_term(stated["data"]["points"])
                return Citation("shattered_set", H=subject, x=points).step(claim=claim, prover=self.proved)
            has_witness = stated and (stated["rule"] == "example" or self._has_shattered_set)
            if stated and (has_witness or not has_query(claim)):
                rule, _, data = _TextReader([]).entry(stated)
                if not rule_named(rule).is_procedure:
                    return checked(rule, claim, data, (), self.proved)
        return None

    def _proved(self, claim: Term) -> Step:
        step = self.followed(claim) or self.asked.goal.about(claim).decided()
        if step is None:
            raise GaveUp(f"it could not be derived again that {claim}")
        if step.claim == negation(claim):
            raise Rejected(f"it is false that {claim}")
        return step


def rederived(
    document: Mapping[str, Json], reader: Reader, question: Term, facts: Sequence[Term]
) -> list[Step]:
    """A step for each fact. Any method may find it, since the checker must accept it."""
    asked = Question(Result("", "unknown", question), question, Hints())
    sketch = _Sketch(document["steps"] if document["version"] == 1 else [], asked)
    status = document["answer"]["status"]
    if document["version"] > 1 and not sketch.replay(reader, document["steps"], _SECONDS_FOR_A_STEP):
        # What an old step claimed may be harder than the question itself, so that has the next turn.
        sketch.start_afresh()
        with contextlib.suppress(GaveUp), clock.attempt(clock.remaining() / 2):
            return sketch.concluded(facts, status)
        sketch.start_afresh()
        sketch.replay(reader, document["steps"], math.inf)
    return sketch.concluded(facts, status)


def _spellings(load: Call) -> list[Term]:
    """The `load` itself, if it can still be read; or else with the options that it now needs."""
    from ..reading.files import loaded_by

    found: list[Term] = []
    for options in _FILE_OPTIONS:
        with contextlib.suppress(InputError):
            loaded_by(amended := load.with_options(**options))
            found.append(amended)
        if found == [load]:
            break
    return found or [load]


def _with(term: Term, changes: Mapping[Term, Term]) -> Term:
    return changes.get(term) or term.map(lambda child: _with(child, changes))


def readings(question: Term) -> Iterator[Term]:
    """What the question may have meant to the first release, which guessed at headers and directions."""
    loads = list(
        {node: None for node in subterms(question) if isinstance(node, Call) and node.name == "load"}
    )
    for chosen in itertools.islice(itertools.product(*map(_spellings, loads)), _MOST_READINGS):
        yield _with(question, dict(zip(loads, chosen, strict=True)))
