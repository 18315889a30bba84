"""Use a theory: cite its theorems and unfold its definitions, with what they need proved on the way."""

from collections.abc import Callable, Generator, Iterable

from ..checker.equivalence import same
from ..checker.errors import Undecided
from ..checker.rules.theories import unfolded
from ..checker.sequents import Sequent
from ..checker.steps import Step, derive
from ..checker.terms import Binder, Term
from .assembly import specialised
from .goals import Goal
from .instances import CLOSED as CLOSED, Given as Given, Instantiation, as_term as as_term, function_of
from .proving import by, prove


def function(names: str | Iterable[str], body: Given) -> Term:
    """The function of these variables. Of none, it is its value."""
    found = function_of(names, as_term(body))
    return found if found.variables else found.body


class Citation(Instantiation):
    """A theorem at values for its variables, throughout a context."""

    def step(
        self, *premises: Step, claim: Term | None = None, prover: Callable[[Term], Step] = prove
    ) -> Step:
        """Its conclusion, or the part of that which is the `claim`. `prover` shows what no premise does."""
        return self.shown_by(prover, *premises, claim=claim)

    def pursued(self, goal: Goal, *premises: Step, claim: Term | None = None) -> Generator[None, None, Step]:
        """`step`, where hypotheses may hold queries, which other methods settle. Use with `yield from`."""
        found = list(premises)
        for needed in self.instance.hypotheses:
            if not any(same(needed, step.claim) for step in found):
                if (step := (yield from goal.decide(needed))) is None or step.claim != needed:
                    raise Undecided(f"{self.name} needs {str(needed)[:200]}")
                found.append(step.as_routine())
        return self.step(*found, claim=claim)


def cite(name: str, context: Sequent = CLOSED, /, *premises: Step, **values: Given) -> Step:
    """The conclusion of a theorem. Hypotheses that are not among the premises go to the prover."""
    return Citation(name, context, **values).step(*premises)


def by_definition(claim: Term, name: str, show: Callable[[Term], Step] = prove) -> Step:
    """The claim, from what `show` makes of it once the name is written out."""
    other = unfolded(claim, name)
    return derive("definition", claim, show(other), name=name, other=other)


def unfolding(step: Step, name: str) -> Step:
    """The step's claim with the name written out."""
    return derive("definition", unfolded(step.claim, name), step, name=name, other=step.claim)


def chained(claim: Term, *links: Step) -> Step:
    """A comparison from a chain of them under the same context, such as a <= b, b == c and c < d."""
    return by("chain", claim, *links, links=[Sequent.of(link.claim).body for link in links])


def concluded(claim: Term, *facts: Step) -> Step:
    """The claim, by its connectives and by bounds on its queries, from facts under the same context."""
    is_closed = not isinstance(claim, Binder)
    bodies = [fact.claim if is_closed else Sequent.of(fact.claim).body for fact in facts]
    return by("consequence", claim, *facts, facts=bodies)


def weakened(step: Step, context: Sequent) -> Step:
    """The step's claim throughout a context, which declares its variables, if it has any, and maybe more."""
    return specialised(step, context, prove)


def by_cases(claim: Term, test: Term, *halves: Step) -> Step:
    """The claim, from its proofs under `assuming(test)` and `assuming(denied(test))`."""
    return by("dichotomy", claim, *halves, test=test)


def by_instance(claim: Term, general: Step, values: Iterable[Term]) -> Step:
    """The claim, as the case of a universal one at these values."""
    return by("instance", claim, general, general=general.claim, values=list(values))


def implied(claim: Term, goal: Goal) -> Step:
    """A statement that follows from what is known of a goal."""
    return concluded(claim, *goal.facts)
