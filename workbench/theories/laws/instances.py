"""The theorems that speak only of classes, numbers and queries, and their cases that bear on a claim."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.expansion import Expansion
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query, is_query, sort_of
from workbench.checker.statements import all_of, conjuncts, implication
from workbench.checker.terms import (
    FALSE,
    ONE,
    OO,
    TRUE,
    ZERO,
    Call,
    Scope,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.checker.theory import Theorem

from ..library import LIBRARY, entries
from .procedures.unknowns import CLASSES, Unknowns, prenex

_BEYOND_NUMBERS = re.compile(r"\b(functions|lists|points|concepts|booleans|class_or|exists)\b|\b[NZR]\^")
_ALWAYS_RELEVANT = frozenset(("vc", "size", "same_points", "subclass"))
Values = Mapping[str, Term]


@dataclass(frozen=True, eq=False)
class Law:
    """One part of a theorem's conclusion, with the theorem's variables and that part's hypotheses."""

    theorem: Theorem
    sequent: Sequent

    @property
    def is_routine(self) -> bool:
        """Whether it goes without saying."""
        return self.theorem.source in ("the definition", "the definitions") and not self.sequent.conditions

    @functools.cached_property
    def queries(self) -> list[Call]:
        return queries_in(*self.sequent.conditions, self.sequent.body)


@dataclass(frozen=True, eq=False)
class Case:
    """A law at values for its variables."""

    law: Law
    values: Values
    hypotheses: tuple[Term, ...]
    conclusion: Term

    @property
    def formula(self) -> Term:
        return implication(all_of(self.hypotheses), self.conclusion)


def queries_in(*terms: Term) -> list[Call]:
    nodes = (node for term in terms for node in subterms(term))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, Call) and is_query(node)))


@functools.lru_cache(maxsize=1 << 8)
def laws_of(theorem: Theorem) -> list[Law]:
    with contextlib.suppress(Rejected):
        whole = prenex(replaced_in(theorem.statement, app("valued"), CLASSES))  # sets are functions too
        body = Expansion(dict.fromkeys(whole.names, TRUE))(whole.body)
        parts = (part for part in map(Sequent.of, conjuncts(body)) if not part.variables)
        if CLASSES in dict(whole.variables).values():
            return [
                Law(theorem, whole.assuming(*part.conditions).concluding(conclusion))
                for part in parts
                for conclusion in conjuncts(part.body)
                if not any(isinstance(node, Scope) and has_query(node) for node in subterms(conclusion))
            ]
    return []


@functools.cache
def shipped_laws() -> list[Law]:
    """The text is looked at first, since to parse every theorem would take a second."""
    texts = {name: written[0].text for name, written in entries().items() if written[0].kind == "assume"}
    plain = (
        name
        for name, text in texts.items()
        if re.search("in (classes|valued)", text) and not _BEYOND_NUMBERS.search(text)
    )
    return [law for name in plain for law in laws_of(LIBRARY.theorem(name))]


def _classes_of(queries: Iterable[Call], scope: Values) -> list[Term]:
    return list(
        dict.fromkeys(arg for query in queries for arg in query.args if sort_of(arg, scope) == "class")
    )


def _counts_of(queries: Iterable[Call], scope: Values) -> list[Term]:
    parts = (part for query in queries for part in query.children)
    return list(dict.fromkeys(part for part in parts if sort_of(part, scope) == "number"))


class Cases:
    """The cases about a claim's own classes and counts. A wider `reach` admits more.

    At 0 they use no query that the claim does not, but for the dimension and the size. At 1 they may use
    a class that a law sets beside one of the claim's, as De Morgan's does, and the count 1. At 2 they use
    any query.
    """

    def __init__(self, claim: Sequent, laws: Sequence[Law], reach: int) -> None:
        self.scope, self.unknowns = dict(claim.variables), Unknowns(claim)
        own = queries_in(*claim.conditions, claim.body)
        names = _ALWAYS_RELEVANT | {query.name for query in own}
        self.laws = [law for law in laws if reach >= 2 or names >= {query.name for query in law.queries}]
        nodes = [node for query in own for node in subterms(query)]
        self.classes = [node for node in dict.fromkeys(nodes) if sort_of(node, self.scope) == "class"]
        self.words = [node for node in dict.fromkeys(nodes) if sort_of(node) == "text"]
        self.variables = [Var(name) for name, over in claim.variables if not is_op(over, "classes")]
        self.counts = list(dict.fromkeys((*_counts_of(own, self.scope), *(self.variables if reach else ()))))
        if reach:
            self.classes += dict.fromkeys(self._neighbours())
            self.counts += [ONE] if self.counts and ONE not in self.counts else []

    def _choices_of_classes(self, law: Law) -> Iterator[tuple[Values, list[Term]]]:
        names = [name for name, over in law.sequent.variables if over == CLASSES]
        patterns = _classes_of(law.queries, dict(law.sequent.variables))
        for chosen in itertools.product(self.classes, repeat=len(names)):
            values = dict(zip(names, chosen, strict=True))
            yield values, [substitute(pattern, values) for pattern in patterns]

    def _neighbours(self) -> list[Term]:
        found = []
        for law in self.laws:
            for values, classes in self._choices_of_classes(law):
                new = [each for each in classes if each not in self.classes]
                if len(new) == 1 and any(each not in (*new, *values.values()) for each in classes):
                    found += new
        return found

    def _candidates(self, law: Law, name: str, values: Values) -> Iterator[Term]:
        """A count is one of the claim's. A bound is tried where it is only just met, and only just missed."""
        domain, variable = dict(law.sequent.variables)[name], Var(name)
        if is_op(domain, "set"):
            yield from [word for word in domain.children if word in self.words] or domain.children
            return
        if not any(name in part.free for part in (*law.sequent.conditions, law.sequent.body)):
            yield ZERO
            return
        yield from [OO] if is_op(domain, "extended") else []
        if any(name in query.free for query in law.queries):
            yield from self.counts
            return
        yield from self.variables
        known = [query for query in law.queries if query.free <= values.keys() and sort_of(query) == "number"]
        nodes = (node for part in (*law.sequent.conditions, law.sequent.body) for node in subterms(part))
        compared = [{*node.children} for node in nodes if is_op(node, *COMPARISONS)]
        for query in known:
            yield (value := substitute(query, values))
            yield from (value - 1, value + 1) if {query, variable} in compared else ()

    def _choices(self, law: Law, names: Sequence[str], values: Values) -> Iterator[Values]:
        if not names:
            yield values
            return
        for value in self._candidates(law, names[0], values):
            yield from self._choices(law, names[1:], {**values, names[0]: value})

    def _case(self, law: Law, values: Values) -> Case:
        expand = Expansion(self.scope, values)
        inside = (expand.membership(values[name], expand(over)) for name, over in law.sequent.variables)
        hypotheses = conjuncts(all_of((*inside, *map(expand, law.sequent.conditions))))
        return Case(law, values, tuple(each for each in hypotheses if each != TRUE), expand(law.sequent.body))

    def __iter__(self) -> Iterator[Case]:
        for law in self.laws:
            numbers = [name for name, over in law.sequent.variables if over != CLASSES]
            numbers.sort(key=lambda name: not any(name in query.free for query in law.queries))
            for values, classes in self._choices_of_classes(law):
                for complete in self._choices(law, numbers, values) if {*classes} <= {*self.classes} else ():
                    clock.check()
                    with contextlib.suppress(Rejected):
                        case = self._case(law, complete)
                        if FALSE not in case.hypotheses and case.conclusion not in (TRUE, *case.hypotheses):
                            yield case


def useful(cases: Iterable[Case], claim: Sequent) -> list[Case]:
    """Each once, and none with a hypothesis such as `subclass(G, H)` of which nothing else speaks."""
    firsts: dict[Term, Case] = {}
    kept = [case for case in cases if firsts.setdefault(case.formula, case) is case]
    told = {*queries_in(*claim.conditions, claim.body, *(case.conclusion for case in kept))}
    return [
        case
        for case in kept
        if all(
            sort_of(q) != "truth" or q in told or q.name == "same_points"
            for q in queries_in(*case.hypotheses)
        )
    ]
