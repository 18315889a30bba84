"""Decide statements over C: a counterexample with algebraic coordinates, or cofactors for each case."""

import contextlib

from workbench import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.evaluate import holds
from workbench.checker.statements import conjuncts, negation, universal_parts
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import FALSE, TRUE, ZERO, Binder, Term, app, is_op, substitute
from workbench.reading.parser import form
from workbench.theories.algebra.procedures.complex_field import Failure, Refutation
from workbench.theories.classes.procedures.conditions import given_signs, leaves

from ..wording import in_words
from .complex_points import is_hopeless, point_of
from .groebner import Ideal, Tracked, vanishing_product
from .witnesses import listed

Values = dict[str, Term]
_FEW_CASES, _MOST_CASES = 150, 20_000
_MOST_ROUNDS = 16


class _Cases:
    """Split on which polynomials vanish, until each case is refuted or one has a point."""

    def __init__(self, system: Failure, budget: int) -> None:
        self.system, self.budget = system, budget
        self.refutation: Refutation = []
        self.is_complete = True

    def point(self) -> Values | None:
        known = self.system.known
        ideal = Ideal().including(*(Tracked(self.system.polynomials[at]) for at in known if not known[at]))
        pending = [(self.system.condition, known, ideal, True)]
        while pending:
            clock.check()
            rest, signs, ideal, is_new = pending.pop()
            if rest == FALSE:
                self.refutation.append((None, [], []))
                continue
            zeros, others = ([at for at in signs if signs[at] == zero] for zero in (0, 1))
            if (forced := _forced(rest)) is None:
                self.budget -= 1
                if self.budget < 0:
                    raise TooLarge("there are too many cases")
                equations, nonzero = (
                    [self.system.polynomials[at] for at in part] for part in (zeros, others)
                )
                ideal = ideal.including(*map(Tracked, equations)) if is_new else ideal
                is_new, hopeless = False, is_hopeless(ideal, nonzero)
                is_open = rest == TRUE and not hopeless
                if is_open and (found := point_of(self.system.ring, ideal, equations, nonzero)) is not None:
                    return found
                if rest == TRUE or hopeless:
                    self._refute(zeros, others, 1 if hopeless else _MOST_ROUNDS)
                    continue
            split = (forced or next(leaves(rest))).children[0]
            self.refutation.append((split, [], []))
            pending += [
                (given_signs(rest, {split: s}), signs | {split: s}, ideal, is_new or not s) for s in (1, 0)
            ]
        return None

    def _refute(self, zeros: list[Term], others: list[Term], rounds: int) -> None:
        polynomials = ([self.system.polynomials[at] for at in part] for part in (zeros, others))
        if (found := vanishing_product(next(polynomials), next(polynomials), rounds)) is None:
            self.is_complete = False
            return
        multiples = list(zip(zeros, map(self.system.ring.term, found[0]), strict=True))
        self.refutation.append((None, multiples, [others[position] for position in found[1]]))


def _forced(condition: Term) -> Term | None:
    return next((part for part in conjuncts(condition) if is_op(part, "==", "!=")), None)


def _by_cases(statement: Term, system: Failure, budget: int) -> Step | Values:
    cases = _Cases(system, budget)
    if (found := cases.point()) is not None:
        return {name: found.get(name, ZERO) for name, _ in universal_parts(statement)[0]}
    if not cases.is_complete:
        raise Undecided("a case has neither a point nor a refutation")
    step = derive("nullstellensatz", statement, refutation=cases.refutation)
    identities = [
        f"`{app('+', *(cofactor * zero for zero, cofactor in multiples))} == {app('*', *factors)}`"
        for _, multiples, factors in cases.refutation
        if multiples
    ]
    if identities:
        clash = "the left side of an identity would vanish, and not the right (Nullstellensatz)"
        return step.explained(f"if it failed, then in each case {clash}: {in_words(identities, 4)}")
    return step.explained(
        "a product vanishes only if a factor does, and a polynomial that is not constant has a root"
    )


def attempt_over_c(statement: Term) -> Step | Values:
    """The step for a statement, or values of its leading `forall` at which it seems to fail."""
    system = Failure(statement)
    with contextlib.suppress(TooLarge):
        return _by_cases(statement, system, _FEW_CASES)
    with contextlib.suppress(Rejected):
        return derive("linear_over_c", statement).explained("Z3 shows it by linear algebra in the monomials")
    return _by_cases(statement, system, _MOST_CASES)


def _prove_over_c(statement: Term) -> Step:
    with contextlib.suppress(Rejected):
        if holds(statement):
            return derive("evaluation", statement)
    if not isinstance(step := attempt_over_c(statement), Step):
        raise Undecided("no proof was found")
    return step


def decide_over_c(statement: Term) -> Step | None:
    """A step for a closed statement that mentions C, or for its negation."""
    guesses = [{name: form("root(x^2 + 1, 1)") for name, _ in universal_parts(statement)[0]}]
    with contextlib.suppress(Rejected):
        if isinstance(found := attempt_over_c(statement), Step):
            return found
        guesses.insert(0, found)
    for guess in guesses if isinstance(statement, Binder) and statement.kind == "forall" else ():
        with contextlib.suppress(Rejected):
            step = checked("example", negation(statement), {"values": [*guess.values()]}, (), _prove_over_c)
            body = substitute(universal_parts(statement)[2], guess)
            return step.explained(f"at {listed(guess)}, {str(body)[:200]} is false", counterexample=guess)
    with contextlib.suppress(Rejected):
        if isinstance(statement, Binder) and statement.kind == "forall":
            return checked("duality", negation(statement), {}, (), _prove_over_c)
        return _prove_over_c(negation(statement))
    return None
