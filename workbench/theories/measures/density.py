"""The VC density: from the dimension, the size, the growth, or thresholds that move independently."""

import itertools
import math
from fractions import Fraction

from workbench.backends import smt
from workbench.checker.definedness import truly
from workbench.checker.errors import require
from workbench.checker.evaluate import folded, value
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Block, Sequent, renamed
from workbench.checker.steps import Step
from workbench.checker.terms import (
    INTEGERS,
    ONE,
    OO,
    REALS,
    ZERO,
    App,
    Call,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import Citation, chained, function, weakened
from workbench.prover.contexts import ranges_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove

from ..classes.families import indexed
from ..classes.subjects import most
from .patterns import label, tidied
from .reductions import attempted, cited, comparison, met, news, relayed

_FAR = 1 << 40
_MOST_THRESHOLDS = 6


def by_dimension(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    require(not subject.free, "the class has a size")
    yield cited(goal, app(">=", goal.term, 0), "density_and_dimension", H=subject).explained(
        "it is never negative"
    )
    dimension, bound = goal.about(Call("vc", (subject,))), app("max", 0, Call("vc", (subject,)))
    law = cited(goal, app("<=", goal.term, bound), "density_and_dimension", H=subject)
    yield from [None] * 20  # the growth function says more
    yield from relayed(goal, "<=", bound, "by the Sauer-Shelah lemma it is at most the VC dimension", law)
    if dimension.lower == OO:
        step = yield from Citation("density_of_powers", H=subject).pursued(goal)
        yield step.explained("the VC dimension is infinite, so the growth is 2^n")


def by_size(goal: Goal) -> Findings:
    subject = goal.call.args[0]
    require(not subject.free, "the class has a size")
    yield from (size := goal.about(Call("size", (subject,)))).pursue(lambda: size.upper != OO)
    theorem = "density_of_infinite_class" if size.lower == OO else "density_of_finite_class"
    step = yield from Citation(theorem, H=subject).pursued(goal)
    yield step.explained(
        f"the class is {'infinite, so n points take n + 1 labelings' if size.lower == OO else 'finite'}"
    )


def _degree(op: str, count: Term, n: Var) -> tuple[Term, Term]:
    """A factor c and a degree d for which `count op c*sauer(n - 1, d)` looks true."""
    if count.free - {n.name}:
        sums = [node for node in subterms(count) if is_op(node, "sauer")]
        require(len(sums) == 1, "the count is no sum of binomials")
        return folded(substitute(replaced_in(count, sums[0], ONE), {n.name: ONE})), sums[0].children[1]

    def at(size: int, term: Term = count) -> Fraction:
        return Fraction(str(value(substitute(term, {n.name: term_of(size)}))))

    require(
        not any(is_op(node, "^") and node.children[1].free for node in subterms(count)), "it is no polynomial"
    )
    degree = round(math.log2(at(2 * _FAR) / at(_FAR)))
    ratios = [at(size) / at(size, app("sauer", n - 1, degree)) for size in (*range(1, 50), _FAR)]
    return term_of(
        2 * math.ceil(max(ratios)) if op == "<=" else Fraction(1, 2 * math.ceil(1 / min(ratios)))
    ), term_of(degree)


def _from_growth(goal: Goal, op: str, fact: Step, n: Var) -> Step:
    growth, count = comparison(fact).args
    c, d = _degree(op, count, n)
    citation = Citation(
        "density_at_most" if op == "<=" else "density_at_least",
        ranges_of(goal.term),
        H=growth.children[0],
        c=c,
        d=d,
    )

    def shown(needed: Term) -> Step:
        if not (isinstance(body := (context := Sequent.of(needed)).body, App) and body.args[:1] == (growth,)):
            return prove(needed)
        known = (
            fact if context.concluding(comparison(fact)).statement == fact.claim else weakened(fact, context)
        )
        return chained(
            needed, known, prove(context.concluding(app(op, count, body.args[1])).statement).as_routine()
        )

    why = f"the growth is at {'most' if op == '<=' else 'least'} {count}, which has the degree {d} in {n}"
    return citation.step(prover=shown).explained(why)


def by_growth(goal: Goal) -> Findings:
    n = Var(fresh("n", goal.term.free))
    for fact in news(goal.about(Call("growth", (goal.call.args[0], n)))):
        for op in ("<=", ">=") if fact else ():
            if fact and comparison(fact).op in (op, "=="):
                yield attempted(_from_growth, goal, op, fact, n)
                yield from met(goal)
        yield None


def _thresholds(goal: Goal, moved: tuple[int, ...]) -> Step:
    """For each of these parameters, a segment of points along which it alone moves the boundary."""
    formula, s = indexed(subject := goal.call.args[0]), Var("s")
    block = centre = renamed(formula.concept, {"s"})
    steps, segments = {place: Var(f"t_{k}") for k, place in enumerate(moved, 1)}, []
    for _ in moved:
        block += (start := renamed(formula.point, block.names))
        block += (
            way := renamed(Block(tuple((f"v{x}", app("range", -1, 1)) for x in start.names)), block.names)
        )
        segments.append(
            app("tuple", *(Var(p) + s * Var(v) for p, v in zip(start.names, way.names, strict=True)))
        )
    concept = app("tuple", *(Var(name) + steps.get(place, ZERO) for place, name in enumerate(centre.names)))
    needed, near = [], Fraction(1, 1000)
    for corner in itertools.product((near, 1 - near), repeat=len(moved)):
        own = substitute(
            concept, {t.name: term_of(end) for t, end in zip(steps.values(), corner, strict=True)}
        )
        needed += formula.concept.at(own)[1]
        for segment, end in zip(segments, corner, strict=True):
            places = (substitute(segment, {"s": term_of(at)}) for at in (-1, end - near, end + near, 2))
            first, before, after, last = (label(formula, own, x) for x in places)
            needed += [app("==", first, before), app("!=", before, after), app("==", after, last)]
    whole = [(name, INTEGERS if domain == REALS else domain) for name, domain in block.variables]
    require(model := smt.model(whole, map(truly, needed)), "these parameters do not move independently")
    x, c = (tidied(substitute(part, model or {})) for part in (app("list", *segments), concept))
    values = {
        "H": subject,
        "k": term_of(len(moved)),
        "x": function("s", x),
        "c": function(map(str, steps.values()), c),
    }
    why = f"the concept {centre.value} = {c} cuts each of the segments {x}, for 0 < s < 1, at its own t"
    return Citation("independent_thresholds", **values).step().explained(why)


def by_thresholds(goal: Goal) -> Findings:
    require(not goal.term.free, "the class has a size")
    concept = indexed(goal.call.args[0]).concept
    real = [place for place, (_, domain) in enumerate(concept.variables) if domain == REALS]
    yield from [None] * 40
    for count in range(min(len(real), _MOST_THRESHOLDS), 1, -1):
        for moved in itertools.islice(itertools.combinations(real, count), 4):
            yield attempted(_thresholds, goal, moved) if goal.lower < count <= most(goal) else None
