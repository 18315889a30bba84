"""A class that is built from named families of a free size, as a class of sequences."""

from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, subterms
from workbench.prover.assembly import body_of
from workbench.prover.citing import Citation, concluded

from .families import shown

_COMBINED = ("meet", "join", "union", "complement")


def _about(subject: Term, citation: Citation, *premises: Step) -> Step:
    """The part of the theorem that says what the class, or the query, is the same as."""
    parts = (part for part in citation.instance.parts if Sequent.of(part).body.children[0] == subject)
    if (claim := next(parts, None)) is None:
        raise Undecided(f"{subject} is no class of sequences")
    return citation.step(*premises, claim=claim, prover=shown)


def _as_copies(subject: Term, context: Sequent, known: Step, size: Term | int = 0) -> Step:
    one, other = body_of(known).children
    citation = Citation("copied_classes", context, G=one, H=other, n=size)
    (either,) = (
        need for need in citation.instance.hypotheses if body_of(known) in Sequent.of(need).body.children
    )
    return _about(subject, citation, concluded(either, known))


def _twin(subject: Term, context: Sequent) -> Step:
    """`have_same_sets(subject, twin)`; once there is a dual, `are_copies`."""
    if not isinstance(subject, Call) or not subject.free or subject.name == "on_vectors":
        return _about(subject, Citation("own_sets", context, H=subject))
    if subject.name not in (*_COMBINED, "dual"):
        return _about(subject, Citation("lists_as_sequences", context, d=subject.args[0]))
    parts = [_twin(part, context) for part in subject.args]
    first, last = (body_of(part) for part in (parts[0], parts[-1]))
    if subject.name == "dual" or (isinstance(first, Call) and first.name == "are_copies"):
        return _as_copies(subject, context, parts[0])
    classes = dict(zip("GHJK", (*first.children, *last.children), strict=True))
    return _about(subject, Citation("same_sets_combined", context, **classes), *parts)


def over_sequences(query: Call, context: Sequent) -> list[Step]:
    """That the query has the same value of a class of sequences; nothing, if it is about one already."""
    subject, *size = query.args
    calls = (node for node in subterms(subject) if isinstance(node, Call) and node.free)
    if all(call.name in (*_COMBINED, "dual", "on_vectors") for call in calls):
        return []
    return [_as_copies(query, context, _twin(subject, context), *size).as_routine()]
