"""Put proofs together: carry one to another context, chain comparisons, and join cases.

The claims may hold queries. `prove` shows the side conditions, which hold none.
"""

from collections.abc import Callable, Sequence

from ..checker.equivalence import same
from ..checker.errors import Undecided, require
from ..checker.evaluate import holds
from ..checker.rules.logic import instance_of
from ..checker.sequents import Sequent
from ..checker.statements import all_of, conjuncts, denied
from ..checker.steps import Step, checked
from ..checker.terms import TRUE, ZERO, Binder, Term, Var, app
from .instances import Given, Instantiation, Prover


def body_of(step: Step) -> Term:
    return Sequent.of(step.claim).body


def specialised(step: Step, context: Sequent, prove: Prover, **values: Term) -> Step:
    """A claim throughout another context. A variable with no value here stands for itself."""
    if not (isinstance(general := step.claim, Binder) and general.kind == "forall"):
        if context.under(general) == general:
            return step
        widened = checked("finite_cases", Sequent((("t", app("set", 0)),)).under(general), {}, [step])
        return specialised(widened, context, prove, t=ZERO)
    listed = [values.get(name, Var(name)) for name in general.names]
    if same(claim := context.under(instance_of(general, listed)[1]), general):
        return step
    return checked("instance", claim, {"general": general, "values": listed}, [step], prove)


def as_stated(statement: Term, step: Step) -> Step:
    """A statement with nested quantifiers or implications, from the proof of its `sequent_of`."""
    return (
        step
        if step.claim == statement
        else checked("assumed_instances", statement, {"instances": []}, [step])
    )


def without_assumptions(step: Step, context: Sequent, prove: Prover, *premises: Step) -> Step:
    """The step's claim under the context alone, where its further conditions follow."""
    own, known = Sequent.of(step.claim), conjuncts(*context.conditions)
    if not (lemmas := [part for part in conjuncts(*own.conditions) if part not in known]):
        return step
    return checked("cut", context.under(own.body), {"lemmas": lemmas}, [step, *premises], prove)


def cited(
    name: str, context: Sequent, conclusion: Term, prove: Prover, /, *premises: Step, **values: Given
) -> Step:
    """One of the things that a theorem concludes, with any condition that it has there proved too."""
    theorem = Instantiation(name, context, **values)
    for part in theorem.instance.parts:
        if same(Sequent.of(part).body, conclusion):
            step = theorem.shown_by(prove, *premises, claim=part)
            return without_assumptions(step, context, prove, *premises)
    raise Undecided(f"{name} does not conclude that {str(conclusion)[:200]}")


def linked(context: Sequent, body: Term, prove: Prover, *links: Step | Term) -> Step:
    """A comparison from a chain of them. A link that is given as a term is proved, or left out if idle."""
    kept = [link for link in links if isinstance(link, Step) or link.children[0] != link.children[1]]
    steps = [link for link in kept if isinstance(link, Step)]
    bodies = [body_of(link) if isinstance(link, Step) else link for link in kept]
    if len(steps) == len(kept) == 1 and same(bodies[0], body):
        return steps[0]
    return checked("chain", context.under(body), {"links": bodies}, steps, prove)


Case = tuple[Term, Callable[[Sequent], Step]]


def by_covering(context: Sequent, body: Term, cases: Sequence[Case], prove: Prover) -> Step:
    """The body, from conditions that cover the context, each with a way to prove it under them."""
    if not context.variables:
        cases = [(TRUE, way) for when, way in cases if holds(when)][:1]
    require(cases, "no case applies")
    proofs = [(conjuncts(when), way(context.assuming(when))) for when, way in cases]
    return _joined(context, body, proofs, prove)


def _joined(context: Sequent, body: Term, proofs: list[tuple[list[Term], Step]], prove: Prover) -> Step:
    known = {TRUE, *conjuncts(*context.conditions)}
    proofs = [([test for test in tests if test not in known], step) for tests, step in proofs]
    tests, step = next((proof for proof in proofs if not proof[0]), proofs[0])
    if not tests or len(proofs) == 1:
        return specialised(step, context, prove)
    if all(tests[0] in others or denied(tests[0]) in others for others, _ in proofs):
        test = tests[0]  # the cases are the leaves of a tree
        sides = [[proof for proof in proofs if side in proof[0]] for side in (test, denied(test))]
    else:
        test, sides = all_of(tests), [proofs[:1], proofs[1:]]
    halves = (
        _joined(context.assuming(side), body, some or proofs[:1], prove)
        for side, some in zip((test, denied(test)), sides, strict=True)
    )
    return checked("dichotomy", context.under(body), {"test": test}, halves)
