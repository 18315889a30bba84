"""A seeded random walk among the instances of a theorem, from some that meet its hypotheses."""

import functools
import random
from dataclasses import dataclass, field

from loss_interpreter import NO_VALUE, OO, Domain, Interpreter, remembered

from workbench.checker.terms import Binder
from workbench.checker.theory import library
from workbench.reading.schemas import read_schema

NUMBERS = (-2, -1, -0.5, -0.25, 0, 0, 0.25, 0.5, 0.75, 1, 1, 2, 3)


@dataclass(frozen=True)
class Trial:
    """Values are written `name=TEXT; name=TEXT`. Each later seed lists how it differs from the first.

    `pools` lists other values for some names, between bars. A name with no pool is perturbed.
    """

    model: Interpreter
    seeds: tuple[str, ...] = ()
    pools: dict[str, str] = field(default_factory=dict)
    draws: int = 400


@functools.cache
def value_of(model, text):
    return model(read_schema(text, ()), {})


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
    changed.domain, changed.text = function.domain, f"({function.text}) changed by {way}"
    return changed


WAYS = [(2, 0, None), (0.5, 0, None), (-1, 0, None), (1, 1, None), (1, -1, None)]
WAYS += [(factor, shift, place) for factor, shift in ((1, -2), (1, 2), (None, 0)) for place in (-1, 0, 1)]


def holds(model, term, values):
    """None, if the statement has no value."""
    try:
        return bool(model(term, values))
    except NO_VALUE:
        return None


class Search:
    """After `run`: how many instances were `sound`, the `counterexamples`, and the hypotheses `needed`."""

    def __init__(self, name, trial, near_misses=()):
        self.trial, self.model, self.random = trial, trial.model, random.Random(name)
        statement = library().theorem(name).statement
        assert isinstance(statement, Binder)
        self.variables, self.hypotheses = dict(statement.variables), statement.conditions
        self.conclusion = statement.body
        seeds = [values_of(self.model, text) for text in (*trial.seeds, *near_misses)]
        seeds = [seeds[0] | seed for seed in seeds] or [dict.fromkeys(self.variables, 1)]
        self.seeds = [{name: seed[name] for name in self.variables} for seed in seeds]
        self.sound, self.near_misses, self.counterexamples, self.needed = [], [], [], {}
        self.seen = set()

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
            name = self.random.choice(list(self.variables))
            new = self._other(name, old := values[name], self.model(self.variables[name], values))
            twins = (key for key in values if callable(old) and values[key] is old)
            values |= dict.fromkeys((name, *(twins if self.random.random() < 0.7 else ())), new)
        return values

    def _is_in_domains(self, values):
        try:
            return all(
                self.model.contains(self.model(over, values), values[key])
                for key, over in self.variables.items()
            )
        except NO_VALUE:
            return False

    def visit(self, values):
        if (key := tuple(values.values())) in self.seen or not self._is_in_domains(values):
            return
        self.seen.add(key)
        failed = []
        for place, hypothesis in enumerate(self.hypotheses):
            failed += [] if holds(self.model, hypothesis, values) else [place]
            if len(failed) > 1:
                return
        if not failed:
            self.sound.append(values)
            self.counterexamples += [] if holds(self.model, self.conclusion, values) else [shown(values)]
        elif failed[0] not in self.needed:
            self.near_misses.append(values)
            if not holds(self.model, self.conclusion, values):
                self.needed[failed[0]] = shown(values)

    def run(self, draws):
        for seed in self.seeds:
            self.visit(seed)
        for _ in range(draws):
            starts = self.random.choice((self.seeds, self.sound, self.near_misses)) or self.seeds
            self.visit(self._changed(self.random.choice(starts)))
        return self


def shown(values):
    return "; ".join(f"{name}={getattr(value, 'text', value)}" for name, value in values.items())
