"""Divisibility, by the shortest period with which the remainders in a statement repeat."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import fmpz

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.statements import all_of, denied, implication
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    INTEGERS,
    NATURALS,
    ONE,
    App,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)

from ..assembly import as_stated, body_of
from ..citing import Citation, by_cases, by_instance, concluded
from ..proving import by

_LATER_STARTS = 8
_MOST_CASES = 20_000


def _division(term: Term) -> tuple[Term, int] | None:
    """The dividend and the modulus of `a % m`, or of `a/m in Z`."""
    match term:
        case App("%", (dividend, divisor)) | App("in", (App("/", (dividend, divisor)), App("Z"))):
            return (dividend, modulus) if term.free and (modulus := whole(divisor)) else None
    return None


def _folded(term: Term) -> Term:
    """As a theorem writes it."""
    return folded_app(term.op, *map(_folded, term.args)) if isinstance(term, App) and term.args else term


@dataclass(frozen=True)
class _Cycle:
    """Steps of `period` in any one variable, from `start` on."""

    sequent: Sequent
    start: int
    period: int

    def repeats(self, term: Term) -> bool:
        """Whether such a step keeps the value of the term."""
        if parts := _division(term):
            return self._keeps_remainder(_folded(parts[0]), parts[1])
        return not term.free or (isinstance(term, App) and all(map(self.repeats, term.args)))

    def _exponents(self, exponent: Term) -> tuple[int, int] | None:
        """The first value of an exponent that is linear in a natural number, and its rise in one period."""
        name = min(exponent.free)
        first = whole(cancelled(substitute(exponent, {name: term_of(self.start)})))
        slope = whole(cancelled((exponent - (first or 0)) / (Var(name) - self.start)))
        if (
            first is None
            or not slope
            or min(first, slope) < 0
            or (name, NATURALS) not in self.sequent.variables
        ):
            return None
        return first, slope * self.period

    def _keeps_remainder(self, term: Term, modulus: int) -> bool:
        match term:
            case Var():
                return self.period % modulus == 0
            case App("+" | "*" | "neg", args):
                return all(self._keeps_remainder(arg, modulus) for arg in args)
            case App("^", (base, Num(exponent))) if exponent.denominator == 1 and exponent >= 0:
                return self._keeps_remainder(base, modulus)
            case App("^", (base, exponent)) if (number := whole(base)) is not None and exponent.free:
                found = self._exponents(exponent)
                return bool(found and pow(number, sum(found), modulus) == pow(number, found[0], modulus))
        return whole(term) is not None

    def _turns(self, term: Term) -> Term:
        """How many whole periods the term's variable lies past the start."""
        return app("floor", folded_app("+", Var(min(term.free)), term_of(-self.start)) / self.period)

    def reduced(self, term: Term) -> Term:
        """The term with each variable taken back into the first period."""
        return substitute(
            term, {name: Var(name) - self.period * self._turns(Var(name)) for name in term.free}
        )

    def _congruence(self, context: Sequent, term: Term, m: int) -> list[Step]:
        """That the term and its `reduced` form are whole, and leave the same remainder."""
        other, known = self.reduced(term), []
        if isinstance(term, Var):
            multiple = self.period // m * self._turns(term)
            theorem = Citation("congruent_by_multiples", context, m=m, a=term, b=other, q=multiple)
        elif is_op(term, "^") and term.children[1].free:
            (b, i), j = term.children, other.children[1]
            start, p = self._exponents(i) or (0, 0)
            theorem = Citation(
                "powers_cycle", context, m=m, b=b, start=start, p=p, i=i, j=j, q=self._turns(i)
            )
        else:
            a, n = (term.children[:1], term.children[1]) if is_op(term, "^") else (term.children, ONE)
            known = [step for part in a if part.free for step in self._congruence(context, part, m)]
            reduced = list(map(self.reduced, a))
            theorem = Citation("congruences_combine", context, m=m, k=len(a), a=[*a], b=reduced, n=n)
        agree = app("==", app("%", term, m), app("%", other, m))
        last = theorem.step(*known, claim=context.under(agree)).as_routine()
        unsaid = [other] if (str(term), INTEGERS) in context.variables else [term, other]
        wholes = (context.under(app("in", each, INTEGERS)) for each in unsaid)
        return [*(theorem.step(*last.premises, claim=claim).as_routine() for claim in wholes), last]

    def _equations(self, context: Sequent, term: Term) -> Iterator[Step]:
        """Each takes a division in the term one step nearer to its `reduced` form."""
        if not (parts := _division(term)):
            yield from (step for part in term.children for step in self._equations(context, part))
            return
        dividend, modulus = parts
        if is_op(term, "in"):
            yield Citation("whole_quotient", context, a=dividend, m=modulus).step()
        if (plain := _folded(dividend)) != dividend:
            yield by(
                "identity", context.under(app("==", app("%", dividend, modulus), app("%", plain, modulus)))
            )
        yield from self._congruence(context, plain, modulus)[-1:]

    def _listed(self, context: Sequent, body: Term, first: int, count: int, values: Sequence[Term]) -> Step:
        """The body at values that lie among so many from the first, where it is evaluated."""
        few = Sequent(
            tuple((name, app("range", first, first + count - 1)) for name in context.names), (), body
        )
        case = substitute(body, dict(zip(context.names, values, strict=True)))
        return by_instance(context.under(case), derive("evaluation", few.statement), values)

    def proof(self) -> Step:
        """It holds below the start, and for one period from there under only the conditions that repeat."""
        sequent, variables = self.sequent, list(map(Var, self.sequent.names))
        is_late = app(">=", variables[0], self.start)
        later = sequent.assuming(is_late) if self.start else sequent
        late = implication(all_of(filter(self.repeats, sequent.conditions)), sequent.body)
        steps = list({step.claim: step for step in self._equations(later, late)}.values())
        equations = [body_of(step).children for step in steps]
        listed = self._listed(
            later, _plain(late), self.start, self.period, list(map(self.reduced, variables))
        )
        rewritten = by("rewriting", later.under(late), listed, *steps, equations=equations)
        step = _detached(later, rewritten)
        if not self.start:
            return step
        earlier = sequent.assuming(denied(is_late))
        first = self._listed(
            earlier, implication(all_of(sequent.conditions), sequent.body), 0, self.start, variables
        )
        return by_cases(sequent.statement, is_late, step, _detached(earlier, first))


def _plain(term: Term) -> Term:
    """With each division as the remainder of a folded term."""
    if not (parts := _division(term)):
        return term.map(_plain)
    remainder = app("%", _folded(parts[0]), parts[1])
    return app("==", remainder, 0) if is_op(term, "in") else remainder


def _detached(sequent: Sequent, step: Step) -> Step:
    """The sequent, from an implication whose premises are among its conditions."""
    if step.claim == sequent.statement:
        return step
    premise, assumed = body_of(step).children[0], sequent.assuming(body_of(step))
    given = concluded(assumed.under(premise))
    rest = by("instance", assumed.statement, given, general=body_of(step), values=[])
    return derive("cut", sequent.statement, step, rest, lemmas=[body_of(step)])


def by_period(statement: Term) -> Step | None:
    sequent = sequent_of(statement)
    domains = [domain for _, domain in sequent.variables]
    moduli = [parts[1] for parts in map(_division, subterms(sequent.body)) if parts]
    if (
        not moduli
        or (modulus := math.lcm(*moduli)) > _MOST_CASES
        or not all(is_op(over, "N", "Z") for over in domains)
    ):
        return None
    # By Euler's theorem this is a period of every power, once that holds all the factors it ever will.
    longest = math.lcm(modulus, int(fmpz(modulus).euler_phi()))
    periods = [
        p
        for p in range(1, min(longest, _MOST_CASES) + 1)
        if longest % p == 0 and p ** len(domains) <= _MOST_CASES
    ]
    for start in (0, modulus.bit_length() + _LATER_STARTS)[: 1 + (domains == [NATURALS])]:
        for cycle in (_Cycle(sequent, start, period) for period in periods):
            with contextlib.suppress(Rejected):
                if cycle.repeats(sequent.body):
                    why = f"the remainders repeat with period {cycle.period}, and it holds for each"
                    return as_stated(statement, cycle.proof()).explained(why)
    return None
