"""Classes on the integers that a finite class settles: periodic ones, bounded ones, and windows."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from workbench import clock
from workbench.checker.arithmetic.polynomials import atoms, whole
from workbench.checker.definedness import is_whole, truly
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.kleene import truth
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.statements import all_of, any_of, conjuncts, denied, forall, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    TRUE,
    App,
    Family,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import Citation, by_cases, function
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import least_whole
from workbench.reading.parser import form

from ..classes.families import coordinates, resolved
from ..classes.fields import never
from ..classes.membership import realising, unknowns
from ..finite.domains import is_explicit
from .embeddings import Embedding, same_value, with_points
from .equivalences import by_decision_procedure, by_remainders, by_rewriting
from .patterns import formula_of, shown
from .queries import ldim
from .solving import attempt

_WIDEST = 10**9
_SECONDS = 2.0
_MOST_ENTRIES = 1 << 20


def _is_polynomial(term: Term) -> bool:
    return is_whole(term, term.free) and all(isinstance(atom, Var) for atom in atoms(term))


def _only_remainders(term: Term, names: set[str]) -> bool:
    """Whether these variables stand only in whole polynomials, of which a remainder is taken."""
    if is_op(term, "%") and whole(term.children[1]) and _is_polynomial(term.children[0]):
        return True
    if term.free.isdisjoint(names):
        return True
    return isinstance(term, App) and all(_only_remainders(arg, names) for arg in term.args)


def _prove_periodic(statement: Term) -> Step:
    """In a polynomial modulo m, a variable may take the place of its remainder by a multiple of m."""

    def unreduced(node: Term) -> Term | None:
        if not (is_op(node, "%") and (modulus := whole(node.children[1]))):
            return None
        top = node.children[0]
        for part in subterms(node.children[0]):
            match part:
                case App("%", (Var() as variable, Num(period))) if period % modulus == 0:
                    top = replaced_in(top, part, variable)
        return app("%", top, node.children[1]) if _is_polynomial(top) else None

    return by_rewriting(statement, unreduced, by_remainders)


def by_residues(goal: Goal) -> Findings:
    """Where only remainders matter, the class and that of one period embed in each other."""
    require(not goal.term.free, "the query is open")
    family = formula_of(subject := goal.call.args[0])
    endless = {name for name, domain in family.variables if is_op(domain, "Z", "N")}
    require(all(is_op(d, "Z", "N", "range") and not d.free for _, d in family.variables), "it is not whole")
    require(
        all(_only_remainders(p, endless) for p in (*family.conditions, family.body)), "it is not periodic"
    )
    period = math.lcm(*(whole(node.children[1]) or 1 for node in subterms(family) if is_op(node, "%")))
    residues = _between(family, dict.fromkeys(endless, (0, period - 1)))
    require(is_explicit(residues), "one period is too large to list")
    finite = with_points(residues, resolved(subject)[1])
    yield from (other := goal.about(goal.call.rebuilt([finite, *goal.call.args[1:]]))).pursue()
    if other.value is not None:
        images = {name: app("%", Var(name), period) for name in endless}
        onto = Embedding(subject, finite, images, prover=_prove_periodic)
        step = same_value(other.facts[0], onto, Embedding(finite, subject))
        yield step.explained(f"only remainders modulo {period} matter, so the class is finite")


def _between(family: Family, ends: Mapping[str, tuple[int, int]]) -> Family:
    """The class with these variables narrowed to ranges."""
    variables = ((name, app("range", *ends[name]) if name in ends else d) for name, d in family.variables)
    return replace(family, variables=tuple(variables))


def _plays_no_part(family: Family, name: str, region: Term) -> Term:
    """That no concept has this parameter in the region, or no point there tells two concepts apart."""
    declared, point = unknowns(family.point, "x")
    (first, inside), (second, outside) = (realising(family, [point], label, label) for label in "10")
    if name in family.point_names:
        value = point[family.point_names.index(name)]
        return never([*declared, *first, *second], [*inside, *outside, substitute(region, {name: value})])
    return never(family.parameters, [truly(all_of(family.conditions)), region])


def _close_together(family: Family, label: bool, width: int) -> Term:
    """That two concepts which give a point this label differ by at most the width in each parameter."""
    declared, point = unknowns(family.point, "x")
    formulas, concepts = list[Term](), []
    for tag in "pq":
        variables, realised = realising(family, [point], f"{label:d}", tag)
        declared, formulas = declared + variables, formulas + realised
        concepts.append([Var(name) for name, _ in variables])
    apart = any_of(app(">", one - other, width) for one, other in zip(*concepts, strict=True))
    return never(declared, [*formulas, apart])


def _least(statement: Callable[[int], Term], start: int) -> int | None:
    """The least bound from `start` on for which a statement is proved."""
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        if not isinstance(attempt(statement(_WIDEST)), Step):
            return None
        below = start - 1
        return below + least_whole(_WIDEST - below, lambda n: isinstance(attempt(statement(below + n)), Step))
    return None


def _range(family: Family, name: str) -> tuple[int, int] | None:
    """The values of a whole variable that play a part, if they are bounded."""
    if (top := _least(lambda end: _plays_no_part(family, name, app(">", Var(name), end)), 0)) is None:
        return None
    bottom = _least(lambda end: _plays_no_part(family, name, app("<", Var(name), -end)), -top)
    return None if bottom is None else (-bottom, top)


def by_ranges(goal: Goal, family: Family) -> Findings:
    require(not any(domain.free for _, domain in family.variables), "a domain depends on a parameter")
    endless = [name for name, domain in family.variables if is_op(domain, "Z", "N")]
    narrow = _between(family, ends := {name: found for name in endless if (found := _range(family, name))})
    sides = (narrow.point, narrow.parameters)
    require(ends and any(all(is_op(d, "range", "set") for _, d in side) for side in sides), "it is infinite")
    yield from (other := goal.about(ldim(narrow))).pursue()
    if other.value is not None:
        step = _from_narrow(goal.call.args[0], narrow, ends, other.facts[0])
        said = ", ".join(f"{name} in {low}..{high}" for name, (low, high) in ends.items())
        yield step.explained(f"only {said} can matter, so the class is finite")


def _retraction(source: Term, target: Term, kept: Term, elsewhere: Mapping[str, Term]) -> Embedding:
    """Each point that is `kept` goes to itself. The others are idle, and go elsewhere."""
    images = {name: app("if", kept, Var(name), other) for name, other in elsewhere.items()}

    def prover(statement: Term) -> Step:
        sequent = Sequent.of(statement)
        if set(images.values()).isdisjoint(subterms(sequent.body)):
            return by_decision_procedure(statement)
        if (is_kept := truth(kept, conjuncts(*sequent.conditions))) is None:
            halves = (prover(sequent.assuming(case).statement) for case in (kept, denied(kept)))
            return by_cases(statement, kept, *halves)
        chosen = {image: image.children[1 if is_kept else 2] for image in images.values()}
        return by_rewriting(statement, chosen.get, by_decision_procedure)

    return Embedding(source, target, images, negation(kept) if images else FALSE, prover)


def _from_narrow(subject: Term, narrow: Family, ends: Mapping[str, tuple[int, int]], known: Step) -> Step:
    """A point outside the ranges is idle, and so is one that is no point of the subject."""
    moved = {name: ends[name] for name in narrow.point_names if name in ends}
    within = all_of(form("a <= x and x <= b", x=Var(name), a=a, b=b) for name, (a, b) in moved.items())
    onto = _retraction(subject, narrow, within, {name: term_of(low) for name, (low, _) in moved.items()})
    point: Step | dict[str, Term] = {}
    if (space := resolved(subject)[1]) != TRUE:
        point = attempt(forall(narrow.point, (), negation(space)))
    if isinstance(point, Step):
        raise Undecided("the class has no point")
    return same_value(known, onto, _retraction(narrow, subject, space, point))


def _tree_nearby(goal: Goal, family: Family, reach: int) -> Findings:
    """A tree of the finite class near the origin is one of the whole class."""
    box = {"Z": app("range", -reach, reach), "N": app("range", 0, 2 * reach)}
    part = replace(
        family, variables=tuple((name, box.get(str(over), over)) for name, over in family.variables)
    )
    require((2 * reach + 1) ** len(part.variables) <= _MOST_ENTRIES and is_explicit(part), "it is too large")
    other = goal.about(ldim(part))
    yield from other.pursue(lambda: other.lower == goal.upper)
    for tree in itertools.islice((s.shows["tree"] for _, s in told(other.facts) if "tree" in s.shows), 1):
        claim = app(">=", goal.term, len(tree["nodes"]).bit_length())
        leaves = [[leaf[name] for name in family.parameter_names] for leaf in tree["leaves"]]
        yield shown(claim, [*map(coordinates, tree["nodes"])], leaves)


def by_width(goal: Goal, family: Family) -> Findings:
    names = family.parameter_names
    require(whole_names(family.parameters) == set(names), "a parameter is not whole")
    for label in (True, False):
        if (width := _least(functools.partial(_close_together, family, label), 0)) is not None:
            count, c = (width + 1) ** len(names), function(names, [*map(Var, names)])
            cube = {"k": len(names), "c": c, "label": label, "width": width, "d": count.bit_length()}
            citation = Citation("few_concepts_at_a_point", H=goal.call.args[0], **cube)
            yield citation.step(prover=by_decision_procedure).explained(
                f"at most {count} concepts give a point the label {label:d}, and each level halves them"
            )
            yield from _tree_nearby(goal, family, 2 * width + 2)
            return
