"""Draw small instances of a theorem, and look among them for a counterexample."""

import random
from dataclasses import dataclass, field, replace
from types import SimpleNamespace

from small_interpreter import LENGTHS, UNDEFINED, Interpreter, contains
from small_models import OO, QUERIES, Class, Domain, need

from workbench.checker.terms import App, Binder, Var, subterms
from workbench.checker.theory import library

USUAL = object()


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


class Search:
    def __init__(self, name, trial, statement=None):
        self.name, self.trial = name, trial
        self.read = Interpreter(trial.ranges, QUERIES | trial.queries)
        self.variables, self.conditions = (), ()
        body = statement or library().theorem(name).statement
        while is_universal(body) and not self.conditions:
            self.variables, self.conditions, body = (
                self.variables + body.variables,
                body.conditions,
                body.body,
            )
        self.conclusion = body
        self.hypotheses = self.conditions + (body.conditions if is_universal(body) else ())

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
                return lambda *_: self.drawn(target, name, chance)
        need(members := self.read.members(domain, name))
        return chance.choice(members)

    def instance(self, conditions, chance):
        """Values that meet the conditions. It raises one of UNDEFINED if those drawn do not."""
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
        need(all(self.read(condition, values) for condition in conditions))
        return values

    @staticmethod
    def reads_labels(condition, values):
        return any(isinstance(values[name], Class) for name in condition.free)

    def outcomes(self, draws, without=None):
        """For each draw that meets the hypotheses, its values and whether the conclusion is true."""
        chance = random.Random(self.name)
        conditions = [condition for condition in self.conditions if condition != without]
        conclusion = self.conclusion
        if is_universal(conclusion):
            conclusion = replace(
                conclusion, conditions=tuple(c for c in conclusion.conditions if c != without)
            )
        for _ in range(draws):
            try:
                values = self.instance(conditions, chance)
            except UNDEFINED:
                continue
            try:
                yield values, self.read(conclusion, values)
            except UNDEFINED:  # a theorem also asserts that its conclusion has a value
                yield values, False


def is_universal(term):
    return isinstance(term, Binder) and term.kind == "forall"


def is_plain(condition):
    """Whether it names no class, so that it can be read before any label is set."""
    return condition.free.isdisjoint("GH")


def adds_concepts(condition):
    return any(isinstance(node, Binder) and node.kind == "exists" for node in subterms(condition))
