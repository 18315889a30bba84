"""A class with a free size, as a formula in numbers and sequences, and the bounds that are proved of it."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import literal, members, value
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import Block, Sequent, renamed
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Scope,
    Term,
    Var,
    app,
    family,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import linked
from workbench.prover.citing import Citation, Given, concluded, function
from workbench.prover.integers.counts import is_discrete
from workbench.prover.integers.lemmas import library
from workbench.prover.integers.proofs import minor
from workbench.prover.proving import prove
from workbench.prover.sequences.loops import has_sequence
from workbench.reading.conventions import at_sizes
from workbench.reading.errors import InputError

_SECONDS_FOR_A_HYPOTHESIS = 3.0


Terms = dict[str, Term]  # one for each variable of a point or a concept


@functools.lru_cache(maxsize=1 << 9)
def _proof(need: Term) -> Step | None:
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_HYPOTHESIS):
        if is_discrete(need) and not has_sequence(need) and not has_query(need):
            with contextlib.suppress(Rejected):
                return minor(need, library())
        return prove(need)
    return None


def shown(need: Term) -> Step:
    """The prover, for a hypothesis that may rest on a wrong guess."""
    if step := _proof(need):
        return step
    raise Undecided(f"no proof was found that {str(need)[:300]}")


def sums_in(term: Term) -> list[Binder]:
    return [node for node in subterms(term) if isinstance(node, Binder) and node.kind == "sum"]


def listed_members(domain: Term) -> list[Term]:
    """None, unless it is a given finite set."""
    return list(map(literal, members(domain))) if is_op(domain, "set", "range") and not domain.free else []


class Stretch(NamedTuple):
    """A range of indices."""

    first: Term = ONE
    last: Term = ONE

    @property
    def length(self) -> Term:
        return cancelled(self.last - self.first + 1)

    @property
    def domain(self) -> Term:
        return app("range", *self)

    def holds(self, index: Term) -> Term:
        return app("and", app("<=", self.first, index), app("<=", index, self.last))


SINGLE = Stretch()


def listed_ends(stretches: Iterable[Stretch]) -> list[list[Term]]:
    return [list(stretch) for stretch in stretches]


def total_length(stretches: Iterable[Stretch]) -> Term:
    return cancelled(app("+", *(stretch.length for stretch in stretches)))


def loop_of(term: Term) -> tuple[str, Stretch] | None:
    """The index and the range of a sum, a quantifier or the like."""
    match term:
        case Binder(_, ((index, App("range", (first, last))),)):
            return index, Stretch(first, last)
    return None


class Vector(NamedTuple):
    """What is known of a sequence: where it is read, its values there, and whether it is 0 elsewhere."""

    stretch: Stretch
    base: Term = REALS
    is_padded: bool = False


def chosen(index: Term, values: Mapping[int, Term], otherwise: Term) -> Term:
    """The value for the index."""
    for place, term in reversed(list(values.items())):
        otherwise = otherwise if term == otherwise else app("if", app("==", index, place), term, otherwise)
    return otherwise


def _is_sparse(term: Term) -> bool:
    """Whether it is 0 but at some named indices."""
    return term == ZERO or (
        is_op(term, "if") and is_op(term.children[0], "==") and _is_sparse(term.children[2])
    )


class Bound(NamedTuple):
    """A bound that may be proved when it is needed. It holds for the sizes from `start` on."""

    end: Term
    proof: Callable[[], Step]
    start: int = 1


@dataclass(frozen=True)
class SizedClass:
    """The class `subject`, throughout a context that declares its sizes."""

    subject: Term
    context: Sequent
    point: Block
    concept: Block
    body: Term
    prover: Callable[[Term], Step] = shown

    @classmethod
    def of(cls, subject: Term, context: Sequent) -> SizedClass:
        point, concept, body = Expansion(dict(context.variables)).indexed(subject)
        typed = next((node.point_names for node in subterms(subject) if isinstance(node, Family)), ())
        own = renamed(concept, context.names)
        names = typed if len(typed) == len(point.names) and {*typed}.isdisjoint(own.names) else point.names
        domains, conditions = point.at(app("tuple", *map(Var, names)))
        space = renamed(
            Block(tuple(zip(names, domains, strict=True)), tuple(conditions)), (*context.names, *own.names)
        )
        body = substitute(body, point.matched(space.value) | concept.matched(own.value))
        return cls(subject, Sequent(context.variables, context.conditions), space, own, body)

    @property
    def sizes(self) -> list[str]:
        return [name for name, over in self.context.variables if name in self.subject.free and over != REALS]

    def starting(self, start: int) -> SizedClass:
        later = (app(">=", Var(size), start) for size in self.sizes if start > 1)
        return replace(self, context=self.context.assuming(*later))

    def at(self, size: int) -> dict[str, Term]:
        """Values that give each size this one."""
        return dict.fromkeys(self.sizes, term_of(size))

    def compare(self, one: Term, other: Term) -> int:
        """The sign of the difference at large sizes, which only orders the search.

        At a given number of points, counts of labelings differ only at small sizes.
        """
        is_growth = any(is_op(node, "sauer") for node in subterms(app("list", one, other)))
        for first in (41, 1) if is_growth else (41,):
            values = {name: term_of(first + 6 * k) for k, name in enumerate(self.sizes)}
            values = dict.fromkeys(self.context.names, term_of(1000)) | values
            if order := numbers.compare(value(substitute(one, values)), value(substitute(other, values))):
                return order
        return 0

    def variable(self, name: str) -> Var:
        """A variable that neither the class nor the context has."""
        parts = subterms(app("list", self.body, *self.point.terms, *self.concept.terms))
        inner = (each for node in parts if isinstance(node, Scope) for each in node.names if name not in "ij")
        return Var(fresh(name, (*self.context.names, *self.point.names, *self.concept.names, *inner)))

    @functools.cached_property
    def index(self) -> Var:
        return self.variable("i")

    @functools.cached_property
    def vectors(self) -> dict[str, Vector]:
        """The variables that are read as sequences."""
        conditions = (*self.point.conditions, *self.concept.conditions)
        found, nodes = dict[str, Vector](), list(subterms(app("list", *conditions, self.body)))
        for node in nodes:
            for entry in subterms(node) if (loop := loop_of(node)) else ():
                if loop and is_op(entry, "entry") and entry.children[1] == Var(loop[0]):
                    found.setdefault(str(entry.children[0]), Vector(loop[1]))
        for entry in (node for node in nodes if is_op(node, "entry")):
            found.setdefault(
                str(entry.children[0]), Vector(next((each.stretch for each in found.values()), SINGLE))
            )
        for condition in conditions:
            match condition:
                case Binder("forall", _, (), App("in", (App("entry", (Var(name), _)), base))):
                    found[name] = found[name]._replace(base=base)
                case Binder("forall", _, (_,), App("==", (App("entry", (Var(name), _)), zero))) if (
                    zero == ZERO and not loop_of(condition)
                ):
                    found[name] = found[name]._replace(is_padded=True)
        return found

    @property
    def stretch(self) -> Stretch:
        """The range that the class is mainly about."""
        domains = (
            Stretch(*over.children) for _, over in self.point.variables if is_op(over, "range") and over.free
        )
        loops = (loop[1] for node in subterms(self.body) if (loop := loop_of(node)))
        own = (vector.stretch for name, vector in self.vectors.items() if name in self.point.names)
        return next(iter((*own, *loops, *domains)), SINGLE)

    def sequence(self, name: str, term: Term) -> Term:
        """A value for the variable, from its term at `index`."""
        if name not in self.vectors:
            return term
        if self.vectors[name].is_padded and not _is_sparse(term):
            term = app("if", self.vectors[name].stretch.holds(self.index), term, ZERO)
        return app("sequence", function(self.index.name, term))

    def member(self, block: Block, terms: Mapping[str, Term]) -> tuple[Term, ...]:
        """A point or a concept, from a term for each of its variables. One that is left out is 0."""
        return tuple(self.sequence(name, terms.get(name, ZERO)) for name in block.names)

    def described(self, terms: Mapping[str, Term]) -> str:
        """As in `w[i] = 1`, `b = 0`."""
        sides = (app("entry", Var(name), self.index) if name in self.vectors else name for name in terms)
        return ", ".join(f"`{left} = {term}`" for left, term in zip(sides, terms.values(), strict=True))

    def of_point(self, term: Given, *more: Var) -> Term:
        return function((*self.point.names, *map(str, more)), term)

    def of_concept(self, term: Given, *more: Var) -> Term:
        return function((*self.concept.names, *map(str, more)), term)

    def of_both(self, term: Given, *between: Var) -> Term:
        return function((*self.concept.names, *map(str, between), *self.point.names), term)

    def written_out(self, sizes: Mapping[str, Term], body: Term | None = None) -> Family:
        """The class at these sizes, or another formula in its variables, with no sequence in it."""
        subject: Term = family(
            self.point.variables, self.concept.variables, self.concept.conditions, body or self.body
        )
        if self.point.conditions:
            space = self.vectors.get(self.point.names[0])
            if not (space and space.is_padded and len(self.point.conditions) == 2):
                raise Undecided("the points are constrained")
            # A vector of no coordinates is left as a number that the formula does not read.
            if value(substitute(space.stretch.last, sizes)) != 0:
                subject = Call("on_vectors", (subject, space.base, space.stretch.last))
        try:
            found = at_sizes(substitute(subject, sizes), {})
        except InputError as error:
            raise Undecided(str(error)) from None
        if not isinstance(found, Family):
            raise Undecided("the class cannot be written out")
        return found

    def cited(
        self,
        query: Term,
        op: str,
        end: Term,
        name: str,
        /,
        *premises: Step,
        **values: Given,
    ) -> Step:
        """`query op end`, from what a theorem concludes of the query."""
        citation = Citation(name, self.context, **values)
        claim = next(
            part for part in citation.instance.parts if Sequent.of(part).body.children[:1] == (query,)
        )
        # A hypothesis may allow an infinite bound too.
        either = (
            need
            for need in citation.instance.hypotheses
            if has_query(need) and is_op(Sequent.of(need).body, "or")
        )
        premises += tuple(concluded(need, *premises) for need in either)
        step, reached = (
            citation.step(*premises, claim=claim, prover=self.prover),
            Sequent.of(claim).body.children[1],
        )
        return self.chain(query, op, end, step, app(op, reached, end))

    def bound(self, query: Term, op: str, end: Term, why: str, name: str, /, **values: Given) -> Bound:
        return Bound(end, lambda: self.cited(query, op, end, name, **values).explained(why))

    def through(self, query: Term, op: str, link: Callable[[], Step], known: Bound, why: str) -> Bound:
        """A bound on another query, carried over by a step that compares the two."""
        return known._replace(
            proof=lambda: self.chain(query, op, known.end, link(), known.proof()).explained(why)
        )

    def chain(self, query: Term, op: str, end: Term, *links: Step | Term) -> Step:
        return linked(self.context, app(op, query, end), shown, *links)
