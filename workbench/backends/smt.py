"""Models from Z3, which guide a search."""

import itertools
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import z3

from ..checker.smtlib import Script, commands
from ..checker.solver import Session
from ..checker.terms import REALS, Binder, Declaration, Num, Term, Var, app

Model = dict[str, Term]


def _number(value: Any) -> Term:
    if z3.is_algebraic_value(value):
        coefficients = enumerate(map(_number, value.poly()))
        polynomial = app("+", *(c * Var("x") ** degree if degree else c for degree, c in coefficients))
        return app("root", Binder("->", (("x", REALS),), (), polynomial), value.index() - 1)
    top, _, bottom = value.as_string().partition("/")
    # int() refuses text of more than 4,300 digits.
    return Num(Fraction(int(Decimal(top)), int(Decimal(bottom or 1))))


class GrowingScript(Script):
    _declared = _asserted = 0

    def news(self) -> str:
        """The commands since the last call."""
        sorts, facts = self.blocks[0].sorts, self.blocks[0].facts
        text = commands(dict(list(sorts.items())[self._declared :]), facts[self._asserted :])
        self._declared, self._asserted = len(sorts), len(facts)
        return text


class Propositions:
    """A script about Boolean constants that grows between calls of `model`."""

    def __init__(self, script: str, logic: str = "QF_FD") -> None:
        self._session = Session(logic, script)
        self.add = self._session.add

    def model(self) -> set[str] | None:
        """The constants that some model makes true, or None if there is no model."""
        if not self._session.is_satisfiable():
            return None
        found = self._session.z3.model()
        return {constant.name() for constant in found.decls() if z3.is_true(found[constant])}


class Solver:
    """Formulas that grow between calls of `model`."""

    def __init__(self, variables: Iterable[Declaration] = (), formulas: Iterable[Term] = ()) -> None:
        self.script = GrowingScript(variables, formulas)
        self.declare, self.add = self.script.declare, self.script.add
        self._session: Session
        self._logic = ""
        self._constants: dict[str, Any] = {}
        self._switches: dict[tuple[str, bool], Any] = {}

    def _constant(self, name: str) -> Any:
        if name not in self._constants:
            sort = z3.Int if self.script.sorts[self.script.symbols[name]] == "Int" else z3.Real
            self._constants[name] = sort(self.script.symbols[name], self._session.z3.ctx)
        return self._constants[name]

    def _switch(self, name: str, on: bool) -> Any:
        if (name, on) not in self._switches:
            positive = self._constant(name) > 0
            self._switches[name, on] = positive if on else z3.Not(positive)
        return self._switches[name, on]

    def model(
        self, names: Iterable[str] | None = None, switches: Mapping[str, bool] | None = None
    ) -> Model | None:
        """Exact values that meet the formulas, or None if there are none.

        For this call alone, each real variable in `switches` is positive or not, as given.
        """
        news = self.script.news()
        # Nonlinear and quantified problems go to a weaker engine once they are incremental.
        if self._logic != self.script.logic or not self._logic.startswith("QF_L"):
            self._logic, news = self.script.logic, self.script.text()
            self._session = Session(self._logic)
            self._constants.clear()
            self._switches.clear()
        self._session.add(news)
        if not self._session.is_satisfiable(*itertools.starmap(self._switch, (switches or {}).items())):
            return None
        found, wanted = self._session.z3.model(), self.script.symbols if names is None else names
        return {name: _number(found.eval(self._constant(name), True)) for name in wanted}


def model(variables: Iterable[Declaration], formulas: Iterable[Term]) -> Model | None:
    return Solver(variables, formulas).model()
