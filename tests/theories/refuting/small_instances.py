"""Draw small instances of a theorem, and look among them for a counterexample."""

import contextlib
import functools
import random
from dataclasses import dataclass, field
from types import SimpleNamespace

from hypotheses import Theorem
from scale import cases
from small_interpreter import LENGTHS, UNDEFINED, Interpreter, contains
from small_models import OO, QUERIES, Class, Domain, need

from workbench.checker.terms import App, Binder, Var, subterms

USUAL = object()
PATIENCE = 40  # a search for a counterexample ends at the first, so it may be this much longer


@dataclass(frozen=True)
class Trial:
    """How a theorem is tried.

    `ranges` lists the numbers that a variable, or each entry of it, takes. `given` computes a variable from
    those before it, or returns USUAL. `idle` says of a hypothesis, named by how its text starts, why no small
    counterexample needs it. A `finite_form` says what is tested in place of a theorem about infinite classes,
    where `given["oo"]` is the number that the finite grids must reach.
    """

    ranges: dict = field(default_factory=dict)
    given: dict = field(default_factory=dict)
    idle: dict = field(default_factory=dict)
    queries: dict = field(default_factory=dict)
    points: tuple = (0, 1, 2, 2, 3, 3)
    concepts: tuple = (0, 1, 2, 3, 4, 4, 8)
    cases: int = 300
    finite_form: str = ""

    def search(self, name):
        return Search(name, self)


def blank(chance, points, concepts):
    """A class whose unforced labels are all 0, all 1, or random."""
    share = chance.choice((0, 1, 0.5, 0.5, 0.5, 0.5))
    return Class(points, concepts, lambda h, x: chance.random() < share, strays=["stray"])


class Function:
    """It has no value outside its declared domain, and keeps each value that it has given."""

    def __init__(self, sources, compute):
        self.sources, self.compute, self.known = sources, compute, {}

    def __call__(self, *arguments):
        if arguments not in self.known:
            grouped = [arguments] if len(arguments) > len(self.sources) else arguments
            need(all(map(contains, self.sources, grouped)))
            self.known[arguments] = self.compute(*arguments)
        return self.known[arguments]

    def __repr__(self):
        return repr(self.known)


class Search(Theorem):
    def __init__(self, name, trial):
        super().__init__(name)
        self.trial, self.read = trial, Interpreter(trial.ranges, QUERIES | trial.queries)

    def drawn(self, domain, name, chance):
        match domain:
            case Domain("classes", ()):
                points, concepts = chance.choice(self.trial.points), chance.choice(self.trial.concepts)
                return blank(chance, range(points), range(concepts))
            case Domain("classes", (points,)):
                return blank(chance, range(points), range(max(1, chance.choice(self.trial.concepts))))
            case Domain("class_or", (other,)):
                return self.drawn(chance.choice((Domain("classes"), other)), name, chance)
            case Domain("^", (base, length)):
                return tuple(self.drawn(base, name, chance) for _ in range(length))
            case Domain("lists", (base,)):
                return self.drawn(Domain("^", (base, chance.choice(LENGTHS) if base else 0)), name, chance)
            case Domain("functions", (*sources, target)):
                if target == ():
                    need(not all(self.read.members(source, name) for source in sources))
                elif chance.random() < 0.25:
                    constant = self.drawn(target, name, chance)
                    return lambda *_: constant
                return functools.cache(lambda *_: self.drawn(target, name, chance))
        need(members := self.read.members(domain, name))
        return chance.choice(members)

    def instance(self, conditions, chance):
        """Values, with labels set towards meeting the conditions. It raises one of UNDEFINED if it fails."""
        values = {}
        for name, text in (*self.variables, ("oo", None)):
            given = self.trial.given.get(name, lambda _: USUAL)(SimpleNamespace(**values, chance=chance))
            if text is None:
                self.read.infinity = OO if given is USUAL else given
                break
            domain = self.read(text, values)
            values[name] = self.drawn(domain, name, chance) if given is USUAL else given
            if isinstance(domain, Domain) and domain.kind == "functions" and domain.parts:
                values[name] = Function(domain.parts[:-1], values[name])
        for condition in conditions:
            match condition:
                case App("==", (Var(name), term)) if dict(self.variables)[name] == App("R", ()):
                    values[name] = self.read(term, values)
        about_labels = [condition for condition in conditions if self.reads_labels(condition, values)]
        need(all(self.read(condition, values) for condition in conditions if is_plain(condition)))
        for condition in sorted(about_labels, key=adds_concepts):
            self.read.enforce(condition, values)
        return values

    def holds(self, statement, values):
        """A theorem also asserts that its conclusion has a value."""
        try:
            return self.read(statement, values)
        except UNDEFINED:
            return False

    @staticmethod
    def reads_labels(condition, values):
        return any(isinstance(values[name], Class) for name in condition.free)

    def candidates(self, draws, conditions):
        chance = random.Random(self.name)
        for _ in range(draws):
            with contextlib.suppress(*UNDEFINED):
                yield self.instance(conditions, chance)

    def meets(self, conditions, values):
        return all(self.holds(each, values) for each in conditions if not is_plain(each))

    def instances(self):
        for values in self.candidates(max(self.trial.cases, cases(self.trial.cases)), self.conditions):
            if self.meets(self.conditions, values):
                yield values, self.holds(self.conclusion, values)

    def is_needed(self, hypothesis):
        is_excused = str(hypothesis).startswith(tuple(self.trial.idle))
        others = [each for each in self.conditions if each != hypothesis]
        conclusion = self.concluded_without(hypothesis)
        drawn = self.candidates(self.trial.cases * (1 if is_excused else PATIENCE), others)
        return any(not self.holds(conclusion, values) and self.meets(others, values) for values in drawn)


def is_plain(condition):
    """Whether it names no class, so that it can be read before any label is set."""
    return condition.free.isdisjoint("GH")


def adds_concepts(condition):
    return any(isinstance(node, Binder) and node.kind == "exists" for node in subterms(condition))
