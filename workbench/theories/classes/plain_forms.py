"""The formula of a class in a form that is easier to work with, and the proof that it says the same."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench import clock
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.errors import Rejected
from workbench.checker.operators import COMPARISONS, NEGATED
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of, negation
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, Family, Term, Var, app, family, is_op, subterms
from workbench.prover.citing import Citation
from workbench.prover.proving import prove

from .equivalences import confirming, total
from .families import family_of
from .flattening import flattened
from .periodicity import is_split, simplest, sine_comparison
from .procedures.conditions import leaves
from .procedures.patterns import Form, formula, is_formula
from .quantifiers import eliminated, is_over_integers
from .rewrites import after, atomic_parts, rewritten, sides_of

_SECONDS = 3.0
_LEVELS = (">", ">=", "==")  # the parts of `sine_levels`


@dataclass(frozen=True)
class Restater:
    """Comparisons become polynomial in functions of the `point` and functions of the other variables."""

    point: frozenset[str]
    split: bool = False  # products into their factors
    unwind: bool = False  # signs of sines into remainders
    only_quantifiers: bool = False

    def _is_plain(self, part: Term) -> bool:
        if self.only_quantifiers:
            return not has_quantifier(part) and not any(is_op(node, "in") for node in subterms(part))
        with contextlib.suppress(Rejected):
            if is_op(part, *COMPARISONS):
                ring = Ring(gap := part.children[0] - part.children[1])
                mixed = (atom.free & self.point and atom.free - self.point for atom in ring.atoms)
                is_linear = ring.polynomial(gap).total_degree() < 2
                is_polynomial = all(isinstance(atom, Var) for atom in ring.atoms)
                return (is_polynomial and is_linear) or not (any(mixed) or self.split or self.unwind)
        return False

    def _family(self, context: Sequent, part: Term) -> Family:
        point = [declared for declared in context.variables if declared[0] in self.point]
        return family(point, (each for each in context.variables if each not in point), (), part)

    def _equivalent(self, context: Sequent, part: Term) -> Step:
        if is_over_integers(part):
            with contextlib.suppress(Rejected):
                return eliminated(context, part)
        own = self._family(context, part)
        plain, levels = total(own, flattened(own, self.split).body), []
        for leaf in dict.fromkeys(leaves(plain)) if self.unwind else ():
            if found := sine_comparison(leaf):
                wave, op, level, half_turns, start = found
                citation = Citation("sine_levels", context, y=wave, c=level, u=half_turns, s=start)
                law = citation.instance.conclusion
                law = Sequent.of(law).body.children[_LEVELS.index(op if op in _LEVELS else NEGATED[op])]
                levels.append(citation.step(claim=context.under(law)))
                plain = replaced_in(
                    plain, leaf, law.children[0] if op in _LEVELS else negation(law.children[0])
                )
        return rewritten(context.under(app("iff", part, plain)), levels, confirming(own))

    def equations(self, context: Sequent, body: Term) -> list[Step]:
        """An equivalence for each part of the body that is not plain."""
        parts = dict.fromkeys(part for part in atomic_parts(body) if not self._is_plain(part))
        return [self._equivalent(context, part) for part in parts]


def _mapped(body: Term, equations: list[Step]) -> Term:
    changes = dict(map(sides_of, equations))

    def walk(part: Term) -> Term:
        return (
            changes[part] if part in changes else part.map(walk) if is_op(part, "and", "or", "not") else part
        )

    return walk(body)


def _agreeing(context: Sequent, body: Term, restater: Restater) -> tuple[Term, list[Step]]:
    equations = restater.equations(context, body)
    if (plain := _mapped(body, equations)) == body:
        return body, []
    return plain, [rewritten(context.under(app("iff", body, plain)), equations)]


def _context(subject: Term, condition: Term = TRUE) -> Sequent:
    return Sequent.of(is_formula(subject, condition, Var("")))


@dataclass(frozen=True)
class Restated:
    """A `form` for the procedures, with the steps that they need for it. None is the class's own."""

    form: Form | None = None
    steps: tuple[Step, ...] = ()


@functools.lru_cache(maxsize=64)
def _restated(subject: Term, restater: Restater) -> Restated | None:
    _, concept, body = formula(subject)
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        constraint, first = _agreeing(Sequent(concept.variables), all_of(concept.conditions), restater)
        plain, second = _agreeing(_context(subject), body, restater)
        return Restated((constraint, plain), (*first, *second)) if first or second else None
    return None


def _point(subject: Term) -> frozenset[str]:
    return frozenset(formula(subject).point.names)


def forms_to_evaluate(subject: Term, in_bulk: bool) -> Iterator[Restated]:
    """The forms to try in turn, for labels of given points under given concepts."""
    _, concept, body = formula(subject)
    is_own_best = not (in_bulk or has_quantifier(all_of([*concept.conditions, body])))
    yield from [Restated()] * is_own_best
    yield from filter(None, [_restated(subject, Restater(_point(subject)))])
    yield from [Restated()] * (not is_own_best)


def forms_to_solve(subject: Term) -> Iterator[Restated]:
    """The forms to try in turn, for statements about all concepts."""
    with contextlib.suppress(Rejected):
        family = family_of(subject)
        sines = (
            any(is_op(n, "sin", "cos") and n.free for n in subterms(f.body))
            for f in (family, simplest(family)[0])
        )
        restater = Restater(_point(subject), is_split(family), next(sines) and not next(sines))
        if found := _restated(subject, restater):
            yield found
    yield Restated()


def in_case(subject: Term, fixed: Mapping[str, Term], constraint: Term) -> tuple[Form, list[Step]]:
    """The plain formula where some parameters are fixed and the others meet a constraint."""
    condition = all_of([*(app("==", Var(name), number) for name, number in fixed.items()), constraint])
    context, body = _context(subject, condition), formula(subject).body
    given = [prove(context.under(app("==", Var(name), number))) for name, number in fixed.items()]
    equations = Restater(_point(subject)).equations(context, special := after(body, given))
    if (plain := _mapped(special, equations)) == body:
        return (condition, body), []
    return (condition, plain), [rewritten(context.under(app("iff", body, plain)), [*given, *equations])]
