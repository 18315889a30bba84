"""A theorem taken apart, so that each of its hypotheses can be dropped."""

from dataclasses import replace

from workbench.checker.terms import Binder
from workbench.checker.theory import library


def is_universal(term):
    return isinstance(term, Binder) and term.kind == "forall"


class Theorem:
    """Its `hypotheses` are its `conditions`, and then those of a conclusion that is itself universal.

    A search gives `instances()`, which meet them all, each with the truth of the conclusion; and
    `is_needed(hypothesis)`, which looks for a counterexample that meets all the others.
    """

    def __init__(self, name):
        self.name, self.variables, self.conditions = name, (), ()
        body = library().theorem(name).statement
        while is_universal(body) and not self.conditions:
            self.variables += body.variables
            self.conditions, body = body.conditions, body.body
        self.conclusion = body
        self.hypotheses = self.conditions + (body.conditions if is_universal(body) else ())

    def concluded_without(self, hypothesis):
        if not is_universal(self.conclusion):
            return self.conclusion
        kept = tuple(each for each in self.conclusion.conditions if each != hypothesis)
        return replace(self.conclusion, conditions=kept)
