"""Witnesses with unknown numbers in them, which Z3 fits to a few small instances. A fit is only a guess."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from workbench import clock
from workbench.backends import smt
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import folded_app, short_circuit
from workbench.checker.operators import LOOPS
from workbench.checker.sequents import Block
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import (
    FALSE,
    REALS,
    TRUE,
    App,
    Binder,
    Term,
    Var,
    app,
    substitute,
    term_of,
)
from workbench.checker.unknowns import is_opaque
from workbench.prover.reals.witnesses import approximately

from .families import SizedClass, loop_of

Sample = Mapping[str, Term]  # `s#2` is the second term of the sequence s
_SECONDS_TO_FIT = 0.5
_HALVES = app("set", *(Fraction(k, 2) for k in (0, 2, -2, 1, -1)))
UNITS, SLOPES = app("set", 0, 1, -1), app("set", 0, 1, 2, 3, 4, -1, -2)
_folded = functools.lru_cache(maxsize=1 << 12)(folded_app)


def grounded(term: Term, sample: Sample) -> Term:
    """The term in one instance, with its loops written out and its arithmetic done."""
    if term.free.isdisjoint(sample) and not isinstance(term, App | Binder):
        return term
    match term:
        case Var(name):
            return sample[name]
        case App("entry", (App("sequence", (Binder(_, ((index, _),), _, body),)), place)):
            return grounded(body, {**sample, index: grounded(place, sample)})
        case App("entry", (name, place)) if (key := f"{name}#{grounded(place, sample)}") in sample:
            return sample[key]
        case App("if", (test, chosen, other)) if (known := grounded(test, sample)) in (TRUE, FALSE):
            return grounded(chosen if known == TRUE else other, sample)
        case App("and" | "or" as op, parts):
            return short_circuit(op, (grounded(part, sample) for part in parts))
        case App() if not term.free and is_opaque(term):
            return term_of(approximately(term).limit_denominator(1000))
        case App("in", (App("sequence"), _)):
            return TRUE
        case App(op, parts) if op != "entry":
            return _folded(op, *(grounded(part, sample) for part in parts))
        case Binder(kind, _, conditions, body) if (loop := loop_of(term)) and len(term.variables) == 1:
            first, last = (whole(grounded(end, sample)) for end in loop[1])
            if first is not None and last is not None:
                each = ({**sample, loop[0]: term_of(place)} for place in range(first, last + 1))
                terms = [
                    grounded(body, inner) for inner in each if grounded(all_of(conditions), inner) == TRUE
                ]
                return (
                    short_circuit(LOOPS[kind], terms)
                    if LOOPS[kind] in ("and", "or")
                    else _folded(LOOPS[kind], *terms)
                )
    raise Undecided(f"{str(term)[:80]} cannot be written out")


def is_member(block: Block, values: Sequence[Term]) -> Term:
    """But for the zeros beyond a vector's end, which a template has anyway."""
    domains, conditions = block.at(app("tuple", *values))
    inside = (app("in", value, over) for value, over in zip(values, domains, strict=True) if over != REALS)
    return all_of([*inside, *(part for part in conditions if not isinstance(part, Binder) or loop_of(part))])


def label_at(
    sized: SizedClass, concept: Sequence[Term], point: Sequence[Term], formula: Term | None = None
) -> Term:
    names = (*sized.concept.names, *sized.point.names)
    return substitute(formula or sized.body, dict(zip(names, (*concept, *point), strict=True)))


class Unknowns:
    """The numbers of one template. Small values go first, as the likeliest to fit every size."""

    def __init__(self) -> None:
        self.likely: dict[str, Term] = {}

    def new(self, likely: Term = _HALVES) -> Term:
        self.likely[name := f"#{len(self.likely)}"] = likely
        return Var(name)

    def table(self, tests: Sequence[Term], likely: Term = _HALVES) -> Term:
        """A number for each outcome of the tests."""
        if not tests:
            return self.new(likely)
        return app("if", tests[0], self.table(tests[1:], likely), self.table(tests[1:], likely))

    def polynomial(self, variables: Sequence[Term], degree: int = 1) -> Term:
        powers = (
            each
            for n in range(degree, -1, -1)
            for each in itertools.combinations_with_replacement(variables, n)
        )
        return app("+", *(app("*", self.new(), *each) for each in powers))

    def fits(self, instances: Iterable[Term]) -> Iterator[dict[str, Term]]:
        formulas: dict[Term, None] = {}
        for instance in instances:
            if FALSE in (parts := conjuncts(instance)):
                return
            formulas |= dict.fromkeys(parts)
        for domains in (self.likely, dict.fromkeys(self.likely, REALS)):
            model = None
            with clock.attempt(_SECONDS_TO_FIT):
                model = smt.model(domains.items(), formulas)
            if model is not None:
                yield model


def filled(term: Term, model: Mapping[str, Term]) -> Term:
    """The template with these numbers, and tidied."""
    if not isinstance(term, App):
        return model.get(str(term)) or term.map(lambda part: filled(part, model))
    parts = [filled(part, model) for part in term.args]
    if term.op == "if":
        return parts[1] if parts[1] == parts[2] else app("if", *parts)
    if term_of(0) in {"*": parts, "/": parts[:1]}.get(term.op, ()):
        return term_of(0)
    if term.op == "*" and parts[0] == term_of(-1):
        return -folded_app("*", *parts[1:])
    return folded_app(term.op, *parts)
