"""A seeded random walk among the instances of a theorem, from some that meet its hypotheses."""

import contextlib
import functools
import itertools
import random
import re
from dataclasses import dataclass, field
from fractions import Fraction

from hypotheses import Theorem
from loss_interpreter import NO_VALUE, OO, Domain, Interpreter, remembered
from scale import cases

from workbench.checker.terms import App, Num, Var
from workbench.reading.schemas import read_schema

PATIENCE = 10  # a search for a counterexample ends at the first, so it may be this much longer
NUMBERS = (-2, -1, -0.5, -0.25, 0, 0, 0.25, 0.5, 0.75, 1, 1, 2, 3)


@dataclass(frozen=True)
class Trial:
    """Values are written `name=TEXT; name=TEXT`. Each later seed lists how it differs from the first.

    `pools` lists other values for some names, between bars. A name with no pool is perturbed.
    `near_misses` are more seeds, and `idle` says of a hypothesis, named by how its text starts, why no small
    counterexample needs it.
    """

    model: Interpreter
    seeds: tuple[str, ...] = ()
    pools: dict[str, str] = field(default_factory=dict)
    draws: int = 400
    near_misses: tuple[str, ...] = ()
    idle: dict[str, str] = field(default_factory=dict)
    solves: bool = False  # each step is also tried with the equations among the conditions made true

    def search(self, name):
        return Search(name, self)


@functools.cache
def term_of(text):
    return Num(Fraction(text)) if re.fullmatch(r"-?\d+(/[1-9]\d*)?", text) else read_schema(text, ())


@functools.cache
def value_of(model, text):
    return model(term_of(text), {})


def values_of(model, text):
    pairs = (part.partition("=") for part in text.split(";") if part.strip())
    return {name.strip(): value_of(model, value.strip()) for name, _, value in pairs}


@functools.cache
def perturbed(function, way):
    """The function scaled, shifted, or with a dip, a spike or a hole at one argument."""
    factor, shift, place = way

    def changed(*given):
        found = function(*given)
        if isinstance(found, bool | tuple) or (place is not None and given[0] != place):
            return found
        return found / 0 if factor is None else factor * found + shift

    changed = remembered(changed)
    changed.domain, changed.text = function.domain, f"({function.text!s}) changed by {way}"
    changed.arity = function.arity
    return changed


WAYS = [(2, 0, None), (0.5, 0, None), (-1, 0, None), (1, 1, None), (1, -1, None)]
WAYS += [(factor, shift, place) for factor, shift in ((1, -2), (1, 2), (None, 0)) for place in (-1, 0, 1)]


def holds(model, term, values):
    """None, if the statement has no value."""
    try:
        return bool(model(term, values))
    except NO_VALUE:
        return None


class Search(Theorem):
    """It collects the instances that are `sound`, and one that shows each hypothesis `needed`."""

    def __init__(self, name, trial):
        super().__init__(name)
        self.trial, self.model, self.random = trial, trial.model, random.Random(name)
        self.domains = dict(self.variables)
        self._contains = functools.cache(self.model.contains)
        seeds = [values_of(self.model, text) for text in (*trial.seeds, *trial.near_misses)]
        seeds = [seeds[0] | seed for seed in seeds] or [dict.fromkeys(self.domains, 1)]
        self.seeds = [{name: seed[name] for name in self.domains} for seed in seeds]
        self.sound, self.near_misses, self.needed, self.seen = [], [], {}, set()

    def _other(self, name, old, domain):
        choice = self.random.choice
        if name in self.trial.pools:
            return value_of(self.model, choice(self.trial.pools[name].split("|")).strip())
        match domain:
            case _ if callable(old):
                seeded = choice(self.seeds).get(name, old)
                return choice((seeded, perturbed(seeded, choice(WAYS)))) if callable(seeded) else seeded
            case Domain("such that"):
                return choice(self.model.distributions(len(old)))
            case Domain("^" | "lists", (base, *_)) if old:
                place = self.random.randrange(len(old))
                return (*old[:place], self._other("", old[place], base), *old[place + 1 :])
            case Domain("extended"):
                return choice((*NUMBERS, OO, OO, -OO))
            case Domain("R"):
                return choice(NUMBERS)
            case Domain("N" | "Z"):
                return choice(range(-2, 6))
            case Domain():
                return old
        return choice(domain or (old,))

    def _changed(self, values):
        values = dict(values)
        for _ in range(self.random.choice((1, 1, 2, 2, 3))):
            name = self.random.choice(list(self.domains))
            new = self._other(name, old := values[name], self.model(self.domains[name], values))
            twins = (key for key in values if callable(old) and values[key] is old)
            values |= dict.fromkeys((name, *(twins if self.random.random() < 0.7 else ())), new)
        return values

    def _solved(self, values):
        """With each variable that a condition equates to a term set to its value."""
        values = dict(values)
        for condition in self.conditions:
            match condition:
                case App("==", (Var(name), term) | (term, Var(name))):
                    with contextlib.suppress(*NO_VALUE, TypeError):
                        values[name] = self.model(term, values)
        return values

    def _is_in_domains(self, values):
        try:
            return all(
                self._contains(self.model(over, values), values[key]) for key, over in self.domains.items()
            )
        except NO_VALUE:
            return False

    def visit(self, values):
        if (key := tuple(values.values())) in self.seen or not self._is_in_domains(values):
            return
        self.seen.add(key)
        failing = (each for each in self.conditions if not holds(self.model, each, values))
        match list(itertools.islice(failing, 2)):
            case []:
                self.sound.append(values)
                dropped = self.hypotheses[len(self.conditions) :]
            case [missed] if missed not in self.needed:
                self.near_misses.append(values)
                dropped = [missed]
            case _:
                return
        for each in dropped:
            if each not in self.needed and not holds(self.model, self.concluded_without(each), values):
                self.needed[each] = values

    def walk(self, draws):
        for _ in range(draws if self.domains else 0):
            starts = self.random.choice((self.seeds, self.sound, self.near_misses)) or self.seeds
            self.visit(changed := self._changed(self.random.choice(starts)))
            if self.trial.solves and self._is_in_domains(changed):
                self.visit(self._solved(changed))

    def instances(self):
        for seed in self.seeds:
            self.visit(seed)
        self.walk(self.trial.draws)
        needed = dict(self.needed)  # the excuses are for a walk of the usual length
        self.walk(cases(self.trial.draws) - self.trial.draws)
        self.needed = needed
        return [(shown(values), holds(self.model, self.conclusion, values)) for values in self.sound]

    def is_needed(self, hypothesis):
        is_excused = str(hypothesis).startswith(tuple(self.trial.idle))
        for _ in range(0 if is_excused else PATIENCE * self.trial.draws):
            if hypothesis in self.needed:
                break
            self.walk(1)
        return hypothesis in self.needed


def shown(values):
    return "; ".join(f"{name}={getattr(value, 'text', value)}" for name, value in values.items())
