"""Infinite dimension on a slice of a class, by nested intervals or the Chinese remainder theorem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, form, negation
from workbench.checker.steps import Step
from workbench.checker.terms import NATURALS, REALS, Term, Var, app, substitute, term_of
from workbench.prover.citing import Citation, by_instance, function, weakened
from workbench.prover.proving import by, prove

from .periods import as_floors, tidied, without_periods
from .plain_forms import Restater
from .rewrites import proved_alone, rewritten
from .slices import J, U, V, X

Windows = tuple[tuple[Term, Term], tuple[Term, Term]]
K, M = Var("k"), Var("m")


@dataclass(frozen=True)
class Motion:
    """x is `place` at j = first, first + 1, ... u ranges over [low, high], or the integers from `low`."""

    place: Term
    first: int
    low: Term
    high: Term | None


def _label(need: Term, known: Mapping[str, Term], lemma: Step) -> Step:
    """That the point has its label whatever the number k of whole periods, given the lemma about k = 0."""
    context = Sequent.of(need)

    def from_lemma(rest: Term) -> Step:
        general = Sequent.of(lemma.claim)
        fact = by_instance(context.under(general.body), lemma, list(map(Var, general.names)))
        return by("cut", rest, fact, lemmas=[general.body])

    def without_turns(rest: Term) -> Step:
        return rewritten(rest, without_periods(context, Sequent.of(rest).body, {K.name}, known), from_lemma)

    def with_floors(rest: Term) -> Step:
        return rewritten(rest, as_floors(context, Sequent.of(rest).body), without_turns)

    restater = Restater(frozenset("jm"), only_quantifiers=True)
    return rewritten(need, restater.equations(context, context.body), with_floors)


def _part_of_label(need: Term, known: Mapping[str, Term], lemma: Step) -> Step:
    """A citation takes a formula's `implies` and `forall` apart, and the waves are wanted in one piece."""
    sequent = Sequent.of(need)
    count = 1 + max(i for i, part in enumerate(sequent.conditions) if part.free & {K.name, V.name})
    if not (own := sequent.conditions[count:]):
        return _label(need, known, lemma)
    whole = Sequent(sequent.variables, sequent.conditions[:count], app("implies", all_of(own), sequent.body))
    fact = weakened(_label(whole.statement, known, lemma), sequent)
    return by("cut", need, fact, lemmas=[whole.body])


def _is_about_one(need: Term) -> bool:
    """Whether it is a condition on the point alone, or on the parameters alone."""
    sequent = Sequent.of(need)
    return len(sequent.body.free) < 2 and bool(sequent.conditions[-1].free & {K.name, V.name})


def _cited(citation: Citation, cases: Sequence[tuple[Mapping[str, Term], Step]]) -> Step:
    """The hypotheses that count periods are about one label, and then the other."""

    def case_of(need: Term) -> list[Term]:
        return [part for part in Sequent.of(need).conditions if part.free & {K.name, V.name}]

    needs = citation.instance.hypotheses
    zero = next(filter(None, map(case_of, needs)))
    about_labels = [need for need in needs if case_of(need) and not _is_about_one(need)]
    routine = [
        proved_alone(need) if case_of(need) else prove(need) for need in needs if need not in about_labels
    ]
    labels = [_part_of_label(need, *cases[case_of(need) != zero]) for need in about_labels]
    return citation.step(*(step.as_routine() for step in (*routine, *labels)))


def by_binary_expansion(
    subject: Term,
    point: Sequence[Term],
    parameters: Sequence[Term],
    place: Term,
    predicate: Term,
    label: bool,
) -> Step:
    """`vc >= oo`: at x = place, the label is a predicate of v = u*2^j % 2, which is `label` just below 1."""
    x, h = function(J.name, substitute(app("list", *point), {X.name: place})), function(U.name, [*parameters])
    halves = (
        Sequent(((V.name, REALS),), (app("<", digit, V), app("<", V, digit + 1))).under(
            tidied(predicate if label != digit else negation(predicate))
        )
        for digit in (0, 1)
    )
    known = {U.name: (V + 2 * K) / form("2^j")}
    citation = Citation("binary_expansion", H=subject, label=label, x=x, h=h)
    return _cited(citation, [(known, prove(half)) for half in halves])


def by_nested_intervals(
    subject: Term,
    point: Sequence[Term],
    parameters: Sequence[Term],
    motion: Motion,
    frequency: Term,
    predicate: Term,
    period: Term,
    windows: Windows,
) -> Step:
    """`vc >= oo`: the label is a periodic predicate of v = u*frequency, with a window for each label."""
    x, rate = (substitute(term, {X.name: motion.place}) for term in (app("list", *point), frequency))
    (a, b), (c, d) = windows
    name, ends = ("periodic", {"high": motion.high}) if motion.high else ("periodic_on_integers", {})
    moving = {"x": function(J.name, x), "f": function(J.name, rate), "h": function(U.name, list(parameters))}
    numbers = {
        "n": term_of(motion.first),
        "low": motion.low,
        "T": period,
        "a": a,
        "b": b,
        "c": c,
        "d": d,
        **ends,
    }
    lemmas = (
        prove(Sequent(((V.name, REALS),), (app("<=", start, V), app("<=", V, end))).under(tidied(label)))
        for (start, end), label in zip(windows, (negation(predicate), predicate), strict=True)
    )
    known = {U.name: (V + K * period) / rate}
    return _cited(Citation(name, H=subject, **moving, **numbers), [(known, lemma) for lemma in lemmas])


def by_chinese_remainders(
    subject: Term,
    point: Sequence[Term],
    parameters: Sequence[Term],
    first: int,
    dividend: Term,
    divisor: str,
    predicate: Term,
    remainders: tuple[Term, Term],
) -> Step:
    """`vc >= oo`: the label is a predicate of v = dividend % divisor, with a remainder for each label."""
    other = (U if divisor == X.name else X).name
    shift = cancelled(substitute(dividend, {other: Var(other) * 0}))
    direction = cancelled((dividend - shift) / Var(other))
    r, s = residues = [cancelled(substitute(direction * (each - shift), {divisor: M})) for each in remainders]
    citation = Citation(
        "chinese_remainders",
        H=subject,
        n=first,
        points_divide=divisor == X.name,
        x=function(X.name, list(point)),
        h=function(U.name, list(parameters)),
        r=function(M.name, r),
        s=function(M.name, s),
    )
    large, cases = Sequent(((M.name, NATURALS),), (app(">=", M, first),)), []
    for residue, remainder, label in zip(residues, remainders, (negation(predicate), predicate), strict=True):
        there = tidied(substitute(substitute(label, {V.name: remainder}), {divisor: M}))
        cases.append(({U.name: residue + K * M}, prove(large.under(there))))
    return _cited(citation, cases)
