"""Tactics that follow a slope: for sides that touch along a curve or at infinity, and for thresholds."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterator, Sequence

from workbench.checker.arithmetic.normal import Laws, factored, is_plainly_positive
from workbench.checker.arithmetic.polynomials import cancelled, to_term
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.rules.restatements import halves_of
from workbench.checker.sequents import Sequent, gap, under
from workbench.checker.statements import conjuncts, denied
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    OO,
    REALS,
    ZERO,
    Binder,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    substitute,
    subterms,
)

from ..assembly import linked, specialised
from ..contexts import without_variable
from ..instances import Given, Instantiation, Prover, function_of, with_identities
from ..limits import limit_of
from .counterexamples import evident_failure
from .linear_forms import form_of, term_of_form
from .rewordings import case_of, from_lemmas, knowing
from .search import Signs, opaque_parts
from .tidying import shortest
from .zeros import ends_of, linear_in, linear_part, zeros

_MOST_POINTS = 4
_MOST_TRIALS = 24


def _binder(context: Sequent, body: Term) -> Binder:
    return Binder("forall", context.variables, context.conditions, body)


def _seems_true(context: Sequent, body: Term) -> bool:
    return evident_failure(_binder(context, body)) is None


def _shortest(term: Term, laws: Laws) -> Term:
    return min(term, laws.normal(term), key=lambda each: len(str(each)))


def _has_sign(context: Sequent, term: Term, op: str, prove: Prover) -> Step:
    """By its normal form, without the factors that are plainly positive."""
    claim = _binder(context, app(op, term, 0))
    signs = Signs(claim)
    content, factors = factored(signs.laws.normal(term))
    positive = [(f, n) for f, n in factors if is_plainly_positive(f) or signs(app(">", f, 0))]
    scale = app("*", *(f**n for f, n in positive))
    rest = app("*", to_term(content), *(f**n if n != 1 else f for f, n in factors if (f, n) not in positive))
    premises = (prove(context.under(app(op, rest, 0))), prove(context.under(app("==", term, scale * rest))))
    lemma = f"forall (x, y, c) where x {op} 0, c > 0, y == c*x: y {op} 0"
    return case_of(lemma, claim, prove, *premises, x=rest, y=term, c=scale)


def _as_combination(
    statement: Binder, weights: list[Term], parts: list[Term], lemmas: list[Step], prove: Prover
) -> Step:
    """The gap is a sum of these parts, which the lemmas show not to be negative, with weights."""
    values: dict[str, Given] = {"k": len(parts), "w": weights, "high": parts, "low": [ZERO] * len(parts)}
    values |= {"a": gap(statement.body)[0], "b": ZERO, "rest": ZERO, "strict": False}
    theorem = Instantiation("weak_duality", Sequent.of(statement), **values)
    return from_lemmas(statement, prove, theorem.shown_by(prove, *lemmas))


def _least_at(
    context: Sequent, f: Binder, weight: Term, bottom: Term, point: Term, floor: Term, prove: Prover
) -> Step:
    """f(point) >= floor. From `bottom` to the point, f's slope over the weight rises, and starts uphill."""
    name, claim = f.names[0], _binder(context, app(">=", applied(f, point), floor))
    rising = derivative(f.body, name) if weight == ONE else derivative(f.body, name) / weight
    bend, signs, test = derivative(rising, name), Signs(claim), app(">=", point, bottom)
    sides = [True] if signs(test) else [False] if signs(app("<=", point, bottom)) else [True, False]
    halves = [
        (above, context.assuming(test if above else denied(test)) if sides[1:] else context)
        for above in sides
    ]
    for above, half in halves:
        wider, t = half.declaring("t")
        low, high = (bottom, point) if above else (point, bottom)
        inside = wider.assuming(app("<", low, t), app("<", t, high))
        require(
            all(_seems_true(inside, app(">=", substitute(g, {name: t}), 0)) for g in (weight, bend)),
            "it bends the other way",
        )
    steps = []
    for above, half in halves:
        ends = dict(zip("ab", (bottom, point) if above else (point, bottom), strict=True))
        functions = {
            key: function_of(name, body)
            for key, body in (("weight", weight), ("rising", rising), ("bend", bend))
        }
        theorem = Instantiation(
            "first_derivative_test",
            half,
            f=f,
            bottom=bottom,
            place=-1 if above else 1,
            c=floor,
            **ends,
            **functions,
        )
        step = theorem.shown_by(prove, claim=(whole := theorem.instance.parts[0]))
        steps.append(specialised(step, half, prove, **{Sequent.of(whole).names[-1]: point}))
    return checked("dichotomy", claim, {"test": test}, steps, prove) if sides[1:] else steps[0]


def _as_mean(function: Term, names: Sequence[str], t: Var, laws: Laws) -> tuple[list[Term], Term]:
    """Weights, and g in t: the function is the mean of g at these variables less g at their mean."""
    form, points = form_of(function, set(names)), list(map(Var, names))

    def part(*used: str) -> Term:
        return term_of_form({a: c for a, c in form.items() if a.free.intersection(names) == set(used)})

    require(all(part(name) != ZERO for name in names) and part(*names) != ZERO, "this is no mean")
    g = _shortest(-substitute(part(*names), dict.fromkeys(names, t)), laws)
    weights = [laws.normal(part(x.name) / substitute(g, {t.name: x})) for x in points]
    require(all(each.free.isdisjoint(names) for each in weights), "the weights vary")

    def jensen_gap(h: Term) -> Term:
        mean = app("+", *map(operator.mul, weights, points))
        values = (substitute(h, {t.name: x}) for x in points)
        return app("+", *map(operator.mul, weights, values)) - substitute(h, {t.name: mean})

    # What is left may be a multiple of the variance, as in a claim of strong convexity or of smoothness.
    modulus = laws.normal((function - jensen_gap(g)) / jensen_gap(t**2))
    require(modulus.free.isdisjoint(names), "something else is left")
    return weights, g if modulus == ZERO else g + modulus * t**2


def by_jensen(statement: Binder, prove: Prover) -> Step | None:
    """A mean of values against the value at the mean: each value lies above the tangent there."""
    function, op = gap(statement.body)
    require(op == ">=" and opaque_parts(function), "the sides do not touch")
    context, laws, t = Sequent.of(statement), Signs(statement).laws, Var(fresh("t", statement.names))
    sizes = range(2, _MOST_POINTS + 1)
    subsets = (each for size in sizes for each in itertools.combinations(sorted(function.free), size))
    for names in itertools.islice(subsets, _MOST_TRIALS):
        with contextlib.suppress(Rejected):
            weights, g = _as_mean(function, names, t, laws)
            mean = app("+", *(weight * Var(name) for weight, name in zip(weights, names, strict=True)))
            # The mean is first any point that meets the conditions which the first variable meets alone.
            wider, m = context.declaring("m")
            own = (c for c in conjuncts(*context.conditions) if c.free.intersection(names) == {names[0]})
            wider = wider.assuming(*(substitute(c, {names[0]: m}) for c in own))
            value, slope = (substitute(each, {t.name: m}) for each in (g, derivative(g, t.name)))
            f = function_of(t.name, g - value - slope * (t - m))
            gaps = [substitute(applied(f, Var(name)), {m.name: mean}) for name in names]
            tangents = (_least_at(wider, f, ONE, m, Var(name), ZERO, prove) for name in names)
            lemmas = [specialised(each, context, prove, **{m.name: mean}).as_routine() for each in tangents]
            step = _as_combination(statement, weights, gaps, lemmas, prove)
            return step.explained(f"Jensen's inequality: the second derivative of {t} -> {g} is not negative")
    return None


def _touching(statement: Binder, function: Term, name: str) -> Iterator[Term]:
    laws = Signs(statement).laws
    for other in sorted(function.free - {name}):
        for guess in (Var(other), -Var(other)):
            with contextlib.suppress(Rejected):
                if all(
                    laws.normal(substitute(f, {name: guess})) == ZERO
                    for f in (function, derivative(function, name))
                ):
                    yield guess


def _on_one_side(statement: Binder, name: str, weight: Term, bottoms: list[Term], prove: Prover) -> Step:
    f, context = function_of(name, gap(statement.body)[0]), Sequent.of(statement)
    for bottom, signed in itertools.product(bottoms, (weight, -weight)):
        with contextlib.suppress(Rejected):
            return from_lemmas(
                statement, prove, _least_at(context, f, signed, bottom, Var(name), ZERO, prove).as_routine()
            )
    raise Undecided("the slope has no rising factor")


def _slope_words(function: Term, name: str, weight: Term, bottoms: list[Term]) -> str:
    divided = f"divided by {weight}, " * (weight != ONE)
    return (
        f"the derivative of the gap in {name} is {shortest(derivative(function, name))}; {divided}it is "
        f"monotone, and it vanishes where the sides touch, at {name} = {' or '.join(map(str, bottoms))}"
    )


def by_factored_slope(statement: Binder, prove: Prover) -> Step | None:
    """The monotone form of l'Hopital's rule: the slope over one of its own summands rises."""
    function, op = gap(statement.body)
    require(op == ">=" and opaque_parts(function), "the sides do not touch")
    for name in sorted(function.free, key=lambda each: (len(str(derivative(function, each))), each)):
        bottoms = list(_touching(statement, function, name))
        atoms = form_of(derivative(function, name), {name}) if bottoms else {}
        if bottoms[1:] and not any(Signs(statement)(app(">=", bottom, 0)) for bottom in bottoms):
            halves = halves_of(statement, test := app(">=", bottoms[0], 0))
            steps = [step for half in halves if (step := by_factored_slope(half, prove))]
            return checked("dichotomy", statement, {"test": test}, steps)
        for weight in sorted(dict.fromkeys((ONE, *atoms)) if atoms else (), key=lambda atom: len(str(atom))):
            why = functools.partial(_slope_words, function, name, weight, bottoms)
            with contextlib.suppress(Rejected):
                return _on_one_side(statement, name, weight, bottoms, prove).explained(why())
            for zero in zeros(weight, name)[:1]:
                with contextlib.suppress(Rejected):
                    test = app(">=", Var(name), zero)
                    halves = [under(statement, statement.body, case) for case in (test, denied(test))]
                    steps = [_on_one_side(half, name, weight, bottoms, prove) for half in halves]
                    return checked("dichotomy", statement, {"test": test}, steps).explained(why())
    return None


def by_limit_at_infinity(statement: Binder, prove: Prover) -> Step | None:
    """Divide so that erf or atan stands alone. Then the slope is elementary; the gap falls to its limit."""
    function, op = gap(statement.body)
    require(op == ">=", "the inequality is strict")
    for atom in (node for node in opaque_parts(function) if is_op(node, "erf", "erfc", "atan")):
        factor = linear_part(function, atom)
        for name, side in itertools.product(sorted(atom.free), (ONE, -ONE)) if factor else ():
            context, x = Sequent.of(statement), Var(name)
            if factor is None or not _seems_true(context, app(">", side * factor, 0)):
                continue
            quotient = side * atom + cancelled((function - factor * atom) / (side * factor))
            weight = -derivative(quotient, name)
            with contextlib.suppress(Rejected):
                require(_seems_true(context, app(">=", weight, 0)), "the gap does not fall")
                limit = limit_of(quotient, name, OO, -1, Signs(statement))
                values = {"f": function_of(name, quotient), "weight": function_of(name, weight), "v": limit}
                theorem = Instantiation("monotone_above_limit", context, a=x, b=OO, side=-1, c=0, **values)
                wider, t = context.declaring("t")
                falls = _has_sign(wider.assuming(app("<", x, t)), substitute(weight, {name: t}), ">=", prove)
                step = theorem.shown_by(prove, falls, claim=(whole := theorem.instance.parts[0]))
                lemma = specialised(step, context, prove, **{Sequent.of(whole).names[-1]: x})
                step = _as_combination(statement, [side * factor], [quotient], [lemma.as_routine()], prove)
                return step.explained(f"{quotient} falls as {name} grows, and its limit is {limit}")
    return None


def _logarithmic(comparison: Term) -> Term:
    """An inequality between products of powers, as one between their logarithms."""
    is_power = any(
        is_op(node, "exp") or (node in opaque_parts(comparison) and is_op(node, "^"))
        for node in subterms(comparison)
    )
    return comparison.map(lambda side: app("log", side)) if is_power else comparison


def _past(context: Sequent, comparison: Term, name: str, start: Term, prove: Prover) -> Step:
    """An inequality holds from `start` on if it does there, and the gap of its logarithms is convex."""
    plain = _logarithmic(comparison)
    claim, (function, op) = _binder(context, plain), gap(plain)
    simple = Sequent(context.variables, tuple(c for c in context.conditions if not opaque_parts(c)))
    simple = simple.assuming(*(c for c in [app(">", Var(name), 0)] if _seems_true(context, c)))
    f = function_of(name, Signs(_binder(simple, plain)).laws.normal(function))
    slope = derivative(f.body, name)
    others, (wider, s) = without_variable(context, name), simple.declaring("s")
    # The start is first any point that meets the plain conditions, and at which the gap does not fall.
    copied = [
        c
        for c in conjuncts(*simple.conditions)
        if name in c.free and _seems_true(others, substitute(c, {name: start}))
    ]
    needs = [substitute(each, {name: start}) for each in (*copied, app(">=", slope, 0), app(op, f.body, 0))]
    require(all(_seems_true(others, need) for need in needs), "it fails at the start")
    known = [
        from_lemmas(_binder(others, need), prove, _has_sign(others, *gap(need), prove)) for need in needs
    ]
    known = [specialised(step, context, prove).as_routine() for step in known]
    for condition in copied:
        known.append(from_lemmas(_binder(context, condition), prove, *known[: len(copied)]).as_routine())
    wider = wider.assuming(
        *(substitute(c, {name: s}) for c in (*copied, app(">=", slope, 0))), app(">=", Var(name), s)
    )
    rises = _least_at(wider, f, ONE, s, Var(name), applied(f, s), prove)
    show = knowing(known, prove)
    rises = specialised(rises, context, show, **{s.name: start})
    equal = specialised(prove(simple.under(app("==", function, f.body))), context, show)
    links = equal.as_routine(), rises.as_routine(), known[len(needs) - 1]
    step = linked(context, app(op, function, 0), prove, *links)
    if step.claim != claim:
        a, b = plain.children[:: 1 if is_op(plain, ">", ">=") else -1]
        sides: dict[str, Given] = {"a": a, "b": b, "rest": function, "strict": op == ">"}
        theorem = Instantiation("weak_duality", context, **sides, k=0, w=[], high=[], low=[])
        step = theorem.shown_by(with_identities(prove), step, claim=claim)
    if plain == comparison:
        return step
    high, low = comparison.children[:: 1 if is_op(comparison, ">", ">=") else -1]
    theorem = Instantiation("both_sides", context, a=high, b=low, strict=op == ">", by_log=True)
    return theorem.shown_by(prove, step, claim=context.under(comparison))


def by_threshold(statement: Binder, prove: Prover) -> Step | None:
    """A bound on a variable that a transcendental condition confines, and which fails past it."""
    function, _ = gap(statement.body)
    stated = conjuncts(*statement.conditions)
    for name in (name for name, domain in statement.variables if name in function.free):
        hard = [c for c in stated if any(name in part.free for part in opaque_parts(c))]
        line = linear_in(function, name)
        if (
            len(hard) != 1
            or not line
            or line[0].free
            or any(name in part.free for part in opaque_parts(function))
        ):
            continue
        with contextlib.suppress(Rejected):
            easy = Sequent(statement.variables, tuple(c for c in stated if c != hard[0]))
            general = _past(easy.assuming(denied(statement.body)), denied(hard[0]), name, line[1], prove)
            failing = Sequent.of(statement).assuming(denied(statement.body))
            absurd = from_lemmas(
                _binder(failing, statement.body), prove, specialised(general, failing, prove)
            )
            step = checked("dichotomy", statement, {"test": statement.body}, [absurd], prove)
            return step.explained(f"{hard[0]} fails at {name} = {line[1]}, and by convexity fails past it")
    return None


def by_large_variable(statement: Binder, prove: Prover) -> Step | None:
    """A claim for all values past a transcendental bound, from its truth at that bound."""
    for condition in filter(opaque_parts, conjuncts(*statement.conditions)):
        for name in sorted(condition.free & statement.body.free):
            for end in (end for end in ends_of([condition], name) if end.is_lower):
                with contextlib.suppress(Rejected):
                    step = _past(Sequent.of(statement), statement.body, name, end.point, prove)
                    return step.explained(f"it holds at {name} = {end.point}, and by convexity past it")
    return None


def by_large_witness(statement: Binder, prove: Prover) -> Step | None:
    """A strict inequality that holds in the limit holds at some large, or some small, value."""
    inner = statement.body
    require(
        isinstance(inner, Binder) and inner.kind == "exists" and len(inner.names) == 1, "no witness is needed"
    )
    assert isinstance(inner, Binder)
    (name, domain), context = inner.variables[0], Sequent.of(statement)
    require(name not in statement.names, "the name is taken")
    lows = [end.point for end in ends_of(conjuncts(*inner.conditions), name) if end.is_lower]
    start = app("+", ONE, *(app("abs", low) for low in lows))
    for witness in (Var(name), *((lows or [ZERO])[0] + 1 / Var(name),) * (domain == REALS)):
        with contextlib.suppress(Rejected):
            f = function_of(name, substitute(gap(inner.body)[0], {name: witness}))
            limit = limit_of(f.body, name, OO, -1, Signs(statement))
            theorem = Instantiation("eventually_positive", context, f=f, v=limit, start=start, goal=inner)
            chosen = Sequent.of(last := theorem.instance.hypotheses[-1])
            values = [substitute(witness, {name: Var(chosen.names[-1])})]
            step = theorem.shown_by(prove, checked("example", last, {"values": values}, (), prove))
            return step.explained(
                f"the gap tends to {limit} > 0, so {name} may be any number near enough to its end"
            )
    return None
