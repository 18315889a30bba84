"""The lines of an argument: what each part shows, in which case, and why."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import denied
from workbench.checker.steps import Step, in_order, rests_on
from workbench.checker.terms import FALSE, OO, TRUE, App, Binder, Call, Term, is_op, subterms
from workbench.prover.explanations import OUTLINES
from workbench.reading.signatures import SIGNATURES
from workbench.results.result import Line, Result
from workbench.theories.library import in_words

from ..calculus import AsTyped
from ..phrases import NAMES, as_typed

_LONGEST_BOUND, _LONGEST_QUERY = 16, 90  # characters
_COUNTS = {"labelings": "number of labelings", "erm": "least empirical risk", "size": "number of concepts"}
_DEEPEST_LEMMA = 2
_DECIDED = (*OUTLINES, "identity", "evaluation")


@dataclass(frozen=True)
class Part:
    """A sentence, and those that stand under it."""

    text: str
    below: tuple["Part", ...] = ()
    label: str = ""


def _query_of(body: Term) -> Call | None:
    """The query, as a user can ask it, to which a statement gives a value or a bound."""
    inner = body.children[0] if is_op(body, "==", "<=", ">=", "iff", "not") else body
    if isinstance(body, App) and any(map(has_query, body.children[1:])):
        return None
    return inner if isinstance(inner, Call) and inner.name in SIGNATURES else None


def _bound(body: Term) -> str:
    if not (is_op(body, ">=", "<=") and _query_of(body)):
        return ""
    end, is_lower = body.children[1], is_op(body, ">=")
    if is_lower and end == OO:
        return "infinite"
    short, long = ("at least", "lower bound") if is_lower else ("at most", "upper bound")
    return f"{short} {end}" if len(str(end)) <= _LONGEST_BOUND else long


def _is_idle(step: Step) -> bool:
    """It compares a term with itself, or is only about truth values or a few cases of them."""
    if step.why == "by arithmetic" and step.rule == "evaluation" and isinstance(step.claim, Binder):
        return True
    body = Sequent.of(step.claim).body
    is_plain = all(is_op(node, "true", "false", "not", "and", "or") for node in subterms(body))
    return step.rule in _DECIDED and (
        is_plain or (is_op(body, "==", "<=", ">=", "iff") and same(*body.children))
    )


class _Outline:
    def __init__(self, conclusions: Sequence[Step], question: Term | None) -> None:
        self.conclusions, self.seen, self.open_lemmas = conclusions, set[Step](), 0
        asked = (_query_of(node) for node in subterms(question or TRUE))
        self.queries = {query for query in asked if query and SIGNATURES[query.name].result != "class"}

    def _named(self, query: Call) -> str:
        """By its name alone, if the question has one subject and this is it."""
        typed, signature = AsTyped().show(as_typed(query)), SIGNATURES[query.name]
        is_the_subject = {each.args[:1] for each in self.queries} == {query.args[:1]}
        if signature.is_reading or not (is_the_subject or len(typed) > _LONGEST_QUERY):
            return f"`{typed}`"
        at = query.args[1] if query.name == "growth" else query.option("at")
        if at and signature.result != "truth":
            return f"{query.name}({at})"
        words = (NAMES | _COUNTS).get(query.name, query.name.replace("_", " "))
        return f'"{words}"' if signature.result == "truth" else f"the {words}"

    def _heading(self, body: Term, query: Call) -> str:
        name, value = self._named(query), body.children[-1]
        if is_op(body, "==", "<=", ">="):
            side = "" if value == OO else "at least " * is_op(body, ">=") + "at most " * is_op(body, "<=")
            return f"{name} is {side}{'infinite' if value == OO else value}"
        if is_op(body, "iff") and value not in (TRUE, FALSE):
            return f"{name} holds exactly when {value}"
        return f"{name} {'fails' if is_op(body, 'not') or value == FALSE else 'holds'}"

    def _needs_heading(self, step: Step, query: Call, topic: str) -> bool:
        if topic:
            return query.name != topic and SIGNATURES[query.name].result != "truth"
        is_concluded = any(step.claim == each.claim for each in self.conclusions)
        return self.queries != {query} or not (is_concluded or _bound(Sequent.of(step.claim).body))

    def parts(self, step: Step, topic: str = "", is_named: bool = False) -> list[Part]:
        """`topic` is the query that the reader has in mind, and `is_named` says that so is the claim."""
        if step in self.seen or step.routine or (_is_idle(step) and step not in self.conclusions):
            return []
        self.seen.add(step)
        body = Sequent.of(step.claim).body
        # The general fact has the variable that its own sentences use.
        is_a_case = step.rule in ("instance", "definition") and topic and not step.why
        query = None if is_a_case else _query_of(body)
        found = self._own(step, query.name if query else topic, is_named)
        if not (found and query and self._needs_heading(step, query, topic)):
            return _with_label(found, _bound(body) * bool(step.why))
        heading = self._heading(body, query)
        if found[1:] or len(heading) > _LONGEST_QUERY:
            return [Part(heading, tuple(found))]
        return [Part(f"{heading}: {found[0].text}", found[0].below)]

    def _lemmas(self, step: Step) -> Iterator[Part]:
        """The library's lemmas are proved on the spot. A user's own have their proofs beside them."""
        facts = [fact for fact, _ in step.data["instances"]] * ("the lemma" in step.why)
        for lemma in (each for each in step.premises if each.routine and each.claim in facts):
            if self.open_lemmas < _DEEPEST_LEMMA and lemma.claim.children:
                self.open_lemmas += 1
                proof = self._own(lemma, "", True)
                self.open_lemmas -= 1
                yield from [Part(f"the lemma `{lemma.claim}` holds", tuple(proof))] * bool(proof)

    def _own(self, step: Step, topic: str, is_named: bool) -> list[Part]:
        passes_on = is_named and step.rule in ("assumed_instances", "entries") and not step.why
        groups = [self.parts(premise, topic, passes_on) for premise in step.premises]
        if step.rule == "dichotomy" and len(groups) == 2 and all(groups) and groups[0] != groups[1]:
            test = step.data["test"]
            groups = [_in_case(case, group) for case, group in zip((test, denied(test)), groups, strict=True)]
        below = [*itertools.chain(*groups), *(self._lemmas(step) if step.rule == "from_instances" else ())]
        if not (said := _narrated(step, is_named)):
            return below
        if step.rule == "monotone":
            below = list(map(_of_the_derivative, below))
        if not said[1:] and len(below) == 1 and below[0].text.startswith(said[0].replace(" oo", " infinite")):
            return below
        return [Part(said[0], (*map(Part, said[1:]), *below))]


def _of_the_derivative(part: Part) -> Part:
    """Within an argument by the slope, another such argument is about that slope."""
    text = part.text.replace("the gap between the sides", "the size of that derivative")
    return Part(text, tuple(map(_of_the_derivative, part.below)), part.label)


def _with_label(parts: list[Part], label: str) -> list[Part]:
    return [replace(parts[0], label=label), *parts[1:]] if label and parts else parts


def _in_case(case: Term, parts: list[Part]) -> list[Part]:
    if parts[1:] or parts[0].label or parts[0].text.startswith(("if ", "where ")):
        return [Part(f"where {case}", tuple(parts))]
    return [replace(parts[0], text=f"where {case}, {parts[0].text}")]


def _narrated(step: Step, is_named: bool) -> Sequence[str]:
    """Most answers need none of the narrators, which are slow to load."""
    is_about_sequences = step.rule == "instance" and any(is_op(t, "entry") for t in subterms(step.claim))
    if is_about_sequences or (
        step.why and step.rule in (*OUTLINES, "identity", "induction", "from_instances")
    ):
        from .narrators import narrated

        with contextlib.suppress(Rejected):
            return narrated(step, is_named)
    if step.why.startswith("no concept gives") and ":" not in step.why:
        return [f"{step.why}: {_why_no_concept(step)}".removesuffix(": ")]
    return [step.why] * bool(step.why)


def _why_no_concept(step: Step) -> str:
    """Where a method names a missing labeling, and has no reason of its own."""
    basis, asked = rests_on([step]), "the conditions that those labels put on the parameters"
    if "procedure:nullstellensatz" in basis:
        return f"{asked} have no solution (Nullstellensatz)"
    if "solver" in basis:
        return f"it is left to Z3 that {asked} have no solution"
    if any(each.rule == "farkas" for each in in_order([step])):
        return f"{asked} contradict each other"
    return "the concepts are listed, and each is tried" if "procedure:query_of_table" in basis else ""


def _flattened(parts: Sequence[Part], depth: int, said: set[object]) -> Iterator[Line]:
    """What was said before is not said again."""
    for part in dict.fromkeys(parts):
        if part.below and part in said:
            continue
        is_repeated = bool(part.below) and part.below in said
        yield Line(depth, part.label, part.text + ", in the same way" * is_repeated)
        yield from () if is_repeated else _flattened(part.below, depth + 1, said)
        said |= {part, part.below}


def lines(conclusions: Sequence[Step], question: Term | None) -> list[Line]:
    outline = _Outline(conclusions, question)
    parts = [part for step in conclusions for part in outline.parts(step, is_named=True)]
    return list(_flattened(parts, 0, set()))


def theorems(conclusions: Sequence[Step]) -> dict[str, str]:
    """In words, those that carry the argument, and not those that only its side conditions need."""
    seen, waiting, found = set[Step](), list(reversed(conclusions)), dict[str, str]()
    while waiting:
        if (step := waiting.pop()) not in seen:
            seen.add(step)
            for name in (kind.removeprefix("theorem:") for kind in sorted(step.kinds) if "theorem:" in kind):
                if (words := in_words().get(name)) and words not in found.values():
                    found[name] = words
            is_wrapper = len(step.premises) == 1 or bool(step.why and all(s.routine for s in step.premises))
            waiting += (
                each for each in reversed(step.premises) if is_wrapper or step.routine or not each.routine
            )
    return found


def facts(result: Result) -> list[tuple[str, str]]:
    """The name and the words of each theorem that carries the argument."""
    calls = (node for node in subterms(result.question or TRUE) if isinstance(node, Call))
    on_negatives = "negative(-t)" if any(call.option("negative") for call in calls) else "L(-t)"
    used = theorems(result.steps).items()
    return [(f"using {name}", words.replace("L(-t)", on_negatives)) for name, words in used]
