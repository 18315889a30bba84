"""Concepts that each treat one point as an exception, so that Consistent errs at every point."""

import contextlib
import itertools

from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import items, literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Term, Text, Var, app, substitute
from workbench.prover.citing import cite, function, implied
from workbench.prover.goals import Findings, Goal, to_the_end
from workbench.prover.instances import CLOSED

from ..classes.families import family_of, point_term
from ..classes.fields import plain_family
from ..finite.domains import settings
from .chains import longest_chain
from .concepts import is_inside
from .consequences import about_game
from .curve_search import CurveSearch, tidy
from .curves import Curves
from .patterns import formula_of
from .queries import size

_PAIRS = ((0, 1), (1, 0), (1, 2), (2, 1), (0, 2), (7, 3), (3, 7), (1000, 999), (999, 1000), (1, 1000))
_PROOF_SECONDS = 2.0
_MOST_LISTED = 200  # on fewer points, a table of the class shows the whole game


def _usual_label(curves: Curves) -> bool:
    """The label that x(s) seems to have in p(u), just when s != u."""
    usual = not curves.label_at(1, 1)
    require(all(curves.label_at(s, u) == usual for s, u in _PAIRS), "the labels vary")
    require(all(curves.label_at(s, s) != usual for s in (0, 2, 1000)), "there is no exception")
    return usual


def _lower_bound(query: Call, curves: Curves, label: bool) -> Step:
    subject, rounds = query.args[0], query.option("rounds") or OO
    citation = curves.citation("endless_exceptions", subject, label=label, T=rounds)
    step = citation.step(claim=citation.instance.parts[query.name == "mistakes"])
    return about_game(query, step) if query.name == "mistakes" else step


def by_exceptions(query: Call, lead: str) -> Findings:
    """That a size is infinite, or that Consistent errs in every round. `lead` starts the explanation."""
    search = CurveSearch(formula_of(query.args[0]))
    yield None
    for base in itertools.chain(search.plain_bases(), search.random_bases()):
        for curves in (guess for guess in search.guesses(base) if not guess.is_dense):
            step = None
            with contextlib.suppress(Rejected), clock.attempt(_PROOF_SECONDS):
                label, curves = _usual_label(curves), tidy(curves)
                step = _lower_bound(query, curves, label)
            if step:
                yield step.explained(
                    f"{lead} {curves.concept_text()} at u = s, the only one of these concepts that "
                    f"{'leaves out' if label else 'holds'} the point {point_term(curves.point)}"
                )
                return
        yield None


def consistent_learner(goal: Goal) -> Findings:
    subject, learner = goal.call.args
    if learner == Text("halving"):
        formula_of(subject)
        yield "a majority among infinitely many concepts has no meaning; ask about soa, or restrict the class"
    require(learner == Text("consistent"), "this is about the consistent learner")
    yield from by_exceptions(goal.call, "in round s the learner may still choose")


def _along_chain(goal: Goal, subject: Term) -> Findings:
    """A chain forces a mistake at each of its points, and each mistake rules out a concept."""
    family, (_, learner) = plain_family(subject), goal.call.args
    sides = [count for count in map(settings, (family.point, family.parameters)) if count is not None]
    require(sides and min(sides) > _MOST_LISTED, "the class is infinite, or small")
    if not (chain := to_the_end(longest_chain(family))):
        return
    yield about_game(goal.call, chain.proof(goal.call))
    concepts = goal.about(size(subject))
    yield from concepts.pursue()
    require(not numbers.is_infinite(concepts.upper), "the size is not bounded")
    most, rounds = int(concepts.upper) - 1, goal.call.option("rounds") or OO
    few = implied(app("<", concepts.term, most + 2), concepts)
    step = cite("counted_mistakes", CLOSED, few, H=subject, learner=learner, T=rounds, m=most)
    yield about_game(goal.call, step).explained(f"each mistake rules out one of {most + 1:,} concepts")


def _along_row(goal: Goal, inner: Term, listed: Term) -> Findings:
    """Listed points on the line, where some parameter can follow the point."""
    search, places = CurveSearch(family := family_of(inner)), list(map(value, items(listed)))
    require(len(set(places)) == len(places) > _MOST_LISTED, "the points repeat, or are few")
    require(family.dimension == 1 and all(type(place) is fmpq for place in places), "they are not in a row")
    (x,), rounds = family.point_names, goal.call.option("rounds") or OO
    bases = search.plain_bases()
    moves = [(base, *move) for base in bases for move in search.followers(base, x, search.parameters)]
    for (base, name, term), way in itertools.product(moves, (1, -1)):
        order, step = sorted(range(len(places)), key=places.__getitem__)[::way], None
        concept = tuple(term if other == name else base[other] for other in family.parameter_names)
        with contextlib.suppress(Rejected):
            z = literal(places[order[-1]] + way)
            target = [substitute(parameter, {x: z}) for parameter in concept]
            label = is_inside(family, (literal(places[order[0]]),), target)
            require(label != is_inside(family, (z,), target), "the point is no exception")
            maps = {"t": function(x, way * Var(x)), "w": function(x, concept)}
            step = cite(
                "mistakes_in_a_row", H=inner, X=listed, order=order, z=z, label=label, T=rounds, **maps
            )
        if step:
            why = f"the points come in turn, and at each {x} the learner may still choose {name} = {term}"
            yield about_game(goal.call, step).explained(why)
            return


def on_many_points(goal: Goal) -> Findings:
    """Where the table of a finite class would be large."""
    require(goal.call.args[1] == Text("consistent") and not goal.term.free, "this is about Consistent")
    match subject := goal.call.args[0]:
        case Call("restrict", (inner, listed)):
            yield from _along_row(goal, inner, listed)
        case _:
            yield from _along_chain(goal, subject)
