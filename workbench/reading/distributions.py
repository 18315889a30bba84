"""`forall X in distributions(a, b)`, with a variable for each of its expectations and probabilities."""

import itertools
from dataclasses import replace

from ..checker.operators import QUANTIFIERS
from ..checker.sorts import sort_of
from ..checker.statements import conjuncts
from ..checker.terms import REALS, App, Binder, Call, Num, Scope, Term, Var, app, is_op, subterms
from .errors import InputError
from .mentions import names_of
from .signatures import DISTRIBUTIONS

# The parameters of each word of probability.
MOMENTS = {"E": ["X"], "P": ["C"], "Var": ["X"], "distributions": ["a", "b"]}
MOMENTS |= {name: [each.name for each in law.parameters] for name, law in DISTRIBUTIONS.items()}
_DECLARE = "Write forall X in distributions(a, b): ..., or name a distribution: E(X^2 for X in Normal(0, 1))."


def moment(name: str, args: list[Term], has_options: bool, place: int | None) -> Term:
    if len(args) != len(wanted := MOMENTS[name]) or has_options:
        raise InputError(f"write {name}({', '.join(wanted)})", place, _DECLARE)
    return app(name, *args, place=place)


def refuse_stray_moment(term: App) -> None:
    if term.op in MOMENTS:
        cause = "has no distribution" if term.op in ("E", "P", "Var") else "is a distribution, and no number"
        raise InputError(f"{str(term)[:80]} {cause}", term.place, _DECLARE)


class _Means:
    """The expectations under one distribution, the inner ones first."""

    def __init__(self, name: str, whole: Term) -> None:
        self.name, self.variables = name, dict[Term, Var]()
        self.taken = names_of(whole)

    def _of(self, integrand: Term, letter: str) -> Var:
        if integrand not in self.variables:
            numbered = (f"{letter}{count}" for count in itertools.count(1))
            self.variables[integrand] = Var(next(each for each in numbered if each not in self.taken))
            self.taken.add(self.variables[integrand].name)
        return self.variables[integrand]

    def named(self, term: Term, inner: frozenset[str] = frozenset()) -> Term:
        """`inner` holds the variables that are bound within the distribution's scope."""
        if not is_op(term, "E", "P", "Var"):
            bound = inner.union(term.names) if isinstance(term, Scope) else inner
            return term.map(lambda child: self.named(child, bound))
        assert isinstance(term, App)
        if varying := sorted(term.free & inner):
            cause = f"{str(term)[:80]} stands for a different number at each {varying[0]}"
            raise InputError(
                cause, term.place, f"Declare {varying[0]} before {self.name}, or write the terms out."
            )
        if (sort_of(body := self.named(term.args[0])) == "truth") != (term.op == "P"):
            cause = "P takes a condition" if term.op == "P" else f"{term.op} takes a number"
            raise InputError(f"{cause}, not {term.args[0]}", term.place, "Write P(X >= t), or E(X^2).")
        if term.op == "Var":
            return -(self._of(body, "E") ** 2) + self._of(body**2, "E")
        return self._of(app("if", body, 1, 0) if term.op == "P" else body, term.op)

    def outside(self, term: Term) -> Term:
        if self.name in (found := self.named(term)).free:
            place = next((node.place for node in subterms(found) if node == Var(self.name)), None)
            raise InputError(f"{self.name} is random, so it needs E(...) or P(...) around it", place)
        return found


def _merged(scope: Binder) -> Binder:
    """With the quantifiers of the same kind that follow it directly."""
    inner = scope.body
    if not (
        isinstance(inner, Binder) and inner.kind == scope.kind and set(inner.names).isdisjoint(scope.names)
    ):
        return scope
    if any(over.children and not is_op(over, "distributions") for _, over in inner.variables) or not set(
        inner.names
    ).isdisjoint(scope.free):
        return scope
    variables, conditions = (*scope.variables, *inner.variables), (*scope.conditions, *inner.conditions)
    return _merged(replace(scope, variables=variables, conditions=conditions, body=inner.body))


def with_means(term: Term) -> Term:
    """Each quantifier over distributions as one over the distribution and its expectations."""
    if not (isinstance(term, Scope) and any(is_op(over, "distributions") for _, over in term.variables)):
        return term.map(with_means)
    if not (isinstance(term, Binder) and term.kind in QUANTIFIERS):
        raise InputError("only forall and exists range over distributions", term.place, _DECLARE)
    scope = _merged(term)
    (name, domain), *others = (pair for pair in scope.variables if is_op(pair[1], "distributions"))
    if others or any(
        is_op(node, "distributions") for node in subterms(app("list", *scope.conditions, scope.body))
    ):
        fix = "Ask about one random variable, and functions of it."
        raise InputError("two random variables need a joint distribution", term.place, fix)
    low, high = domain.children
    if (
        (isinstance(low, Num) and isinstance(high, Num) and low.value > high.value)
        or low == app("oo")
        or high == -app("oo")
    ):
        raise InputError(
            f"no distribution lies between {low} and {high}", domain.place, "Give the lower end first."
        )
    means = _Means(name, scope)
    conditions, body = (
        [means.outside(each) for each in conjuncts(*scope.conditions)],
        means.outside(scope.body),
    )
    names = {variable.name for variable in means.variables.values()}
    sure = list(itertools.takewhile(lambda condition: names.isdisjoint(condition.free), conditions))
    stated = [
        Call("has_mean", (Var(name), Binder("->", ((name, REALS),), (), integrand), variable))
        for integrand, variable in means.variables.items()
    ]
    variables = [(each, REALS if each == name else over) for each, over in scope.variables]
    variables += [(variable.name, REALS) for variable in means.variables.values()]
    stated = [Call("distributed", (Var(name), low, high)), *stated]
    return replace(
        scope, variables=tuple(variables), conditions=(*sure, *stated, *conditions[len(sure) :]), body=body
    )
