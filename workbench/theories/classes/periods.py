"""Proofs about periodic formulas: whole periods are dropped, and a variable is confined to one."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import (
    INTEGERS,
    ONE,
    PI,
    REALS,
    ZERO,
    App,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.citing import Citation, by_instance
from workbench.prover.instances import Prover
from workbench.prover.proving import by, prove

from .periodicity import by_sign, periods_of
from .rewrites import after, atomic_parts, proved_alone, rewritten

PERIODS = {"sin": 2 * PI, "cos": 2 * PI, "tan": PI, "floor": ONE, "ceil": ONE}


def waves_in(term: Term) -> Iterator[App]:
    """The periodic functions and roundings of a variable, the inner ones first."""
    if isinstance(term, App) and term.free:
        for part in term.args:
            yield from waves_in(part)
        if term.op in (*PERIODS, "%"):
            yield term


def tidied(term: Term) -> Term:
    """With the argument of each wave in lowest terms."""
    term = term.map(tidied) if isinstance(term, App) else term
    is_wave = is_op(term, *PERIODS, "%") and term.free
    return term.rebuilt((cancelled(term.children[0]), *term.children[1:])) if is_wave else term


def _period(wave: Term) -> Term:
    return next((period for op, period in PERIODS.items() if is_op(wave, op)), wave.children[-1])


def _identity(statement: Term) -> Step:
    return by("identity", statement)


def _cited(citation: Citation, is_wanted: Term, prover: Prover = prove, last: bool = False) -> Step:
    parts = [part for part in citation.instance.parts if Sequent.of(part).body.children[:1] == (is_wanted,)]
    if not parts:
        raise Undecided(f"{is_wanted} has no period")
    step, law = citation.step(claim=parts[-last], prover=prover), Sequent.of(parts[-last])
    if not (more := [part for part in law.conditions if part not in citation.context.conditions]):
        return step
    lemmas = (proved_alone(citation.context.under(part)) for part in more)
    return by("cut", citation.context.under(law.body), step, *lemmas, lemmas=more)


def shifted(context: Sequent, wave: Term, rest: Term, turns: Term, prover: Prover = prove) -> Step:
    """The wave in terms of `rest`, where its argument is that and a whole number of periods."""
    citation = Citation("periods", context, s=wave.children[0], t=rest, m=_period(wave), k=turns)
    return _cited(citation, wave, prover)


def as_floors(context: Sequent, formula: Term) -> list[Step]:
    """Equations that write each remainder by a variable with a floor."""
    steps: list[Step] = []
    for wave in dict.fromkeys(waves_in(formula)):
        if wave.op == "%" and wave.args[1].free:
            top, bottom = (current := after(wave, steps)).children
            steps.append(
                _cited(Citation("periods", context, s=top, t=top, m=bottom, k=0), current, last=True)
            )
    return steps


def without_periods(
    context: Sequent, formula: Term, counts: set[str], known: Mapping[str, Term]
) -> list[Step]:
    """Equations that take the whole variables `counts` out of the waves.

    `known` gives variables in terms of those, as the context implies.
    """
    given = [prove(context.under(app("==", Var(name), term))) for name, term in known.items()]
    steps: list[Step] = []
    for wave in dict.fromkeys(waves_in(formula)):
        angle = (current := after(wave, steps)).children[0]
        whole, period = substitute(angle, known), _period(current)
        if (rest := cancelled(substitute(whole, dict.fromkeys(counts, ZERO)))) != angle:
            turns, prover = cancelled((whole - rest) / period), functools.partial(_shift, angle, given)
            steps.append(shifted(context, current, rest, turns, prover))
    return steps


def _shift(angle: Term, given: list[Step], need: Term) -> Step:
    is_shift = is_op(body := Sequent.of(need).body, "==") and body.children[0] == angle
    return rewritten(need, given, _identity) if is_shift else prove(need)


def _changed(statement: Term, general: Step, change: Mapping[str, Term], values: Mapping[str, Term]) -> Step:
    """The statement, from the one with `change` made to its variables, which `values` undo."""
    context = Sequent.of(statement)
    undone = [_identity(context.under(app("==", Var(n), substitute(t, values)))) for n, t in change.items()]
    at = [values.get(name, Var(name)) for name in Sequent.of(general.claim).names]
    return rewritten(statement, undone, lambda need: by_instance(need, general, at))


@dataclass(frozen=True)
class OnePeriod:
    """A universal statement with its angles in units of pi, and each periodic variable within one period.

    Without such bounds a solver searches the integers for ever.
    """

    original: Term

    @functools.cached_property
    def _scales(self) -> dict[str, Term]:
        sequent, scales = Sequent.of(self.original), dict[str, Term]()
        for wave in dict.fromkeys(w for w in waves_in(sequent.body) if w.op == "%" and PI in subterms(w)):
            for name, domain in reversed(sequent.variables):
                is_left = PI in subterms(tidied(substitute(wave, scales)))
                if is_left and domain == REALS and name in wave.free:
                    scales[name] = PI * Var(name)
        return scales

    @functools.cached_property
    def _scaled(self) -> Sequent:
        sequent = Sequent.of(self.original)
        return sequent.concluding(substitute(sequent.body, self._scales))

    @functools.cached_property
    def _periods(self) -> dict[str, Term]:
        return periods_of(self._scaled.variables, [tidied(self._scaled.body)])

    @functools.cached_property
    def statement(self) -> Term:
        if not (self._scales or self._periods):
            return self.original
        bounds = (app("and", app("<=", 0, Var(n)), app("<", Var(n), end)) for n, end in self._periods.items())
        return self._scaled.assuming(*bounds).under(by_sign(tidied(self._scaled.body)))

    def original_values(self, values: Mapping[str, Term]) -> dict[str, Term]:
        return {name: substitute(self._scales.get(name, Var(name)), values) for name in values}

    def carried_over(self, step: Step) -> Step:
        """The original, from the step for `statement`."""
        if self.statement == self.original:
            return step
        wide, shifts, values = Sequent.of(self.statement), dict[str, Term](), dict[str, Term]()
        for name, period in self._periods.items():
            wide, count = wide.declaring("k", INTEGERS)
            shifts[name], values[count.name] = Var(name) + period * count, app("floor", Var(name) / period)
            values[name] = Var(name) - period * values[count.name]
        body, counts = substitute(self._scaled.body, shifts), values.keys() - shifts.keys()
        equations = without_periods(wide, body, counts, {})
        for part, plain in dict.fromkeys(zip(atomic_parts(body), atomic_parts(wide.body), strict=True)):
            if (current := after(part, equations)) != plain:
                equations.append(prove(wide.under(app("iff", current, plain))))
        at = list(map(Var, self._scaled.names))
        step = rewritten(wide.under(body), equations, functools.partial(by_instance, general=step, values=at))
        if shifts:
            step = _changed(self._scaled.statement, step, shifts, values)
        undone = {name: Var(name) / PI for name in self._scales}
        return _changed(self.original, step, self._scales, undone) if undone else step


def proved_on_one_period(statement: Term) -> Step:
    reduced = OnePeriod(statement)
    return reduced.carried_over(prove(reduced.statement))
