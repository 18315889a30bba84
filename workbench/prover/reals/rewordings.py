"""Tactics that say the same in other words: without an equation, without roots, or without a scale."""

import contextlib
import itertools
from collections.abc import Sequence

from workbench.checker.arithmetic.normal import factored
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.restatements import changed, halves_of
from workbench.checker.sequents import Sequent, gap, under, whole_names
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.reading.parser import form

from ..assembly import linked, specialised
from ..contexts import without_variable
from ..instances import Prover
from .counterexamples import evident_failure
from .linear import linear_attempt
from .search import Signs, opaque_parts
from .witnesses import succeeds
from .zeros import linear_in, zeros


def from_lemmas(statement: Binder, prove: Prover, *lemmas: Step) -> Step:
    """The statement, by linear reasoning from others under the same conditions."""
    integers = whole_names(statement.variables)
    bodies = [Sequent.of(lemma.claim).body for lemma in lemmas]
    if statement.body in bodies:
        return lemmas[bodies.index(statement.body)]
    needs = (defined(part, integers) for part in (*statement.conditions, *bodies, statement.body))
    stated = [need for need in dict.fromkeys(conjuncts(*needs)) if need != TRUE]
    helped, rest = under(statement, statement.body, *stated, *bodies), None
    with contextlib.suppress(Rejected):
        rest = linear_attempt(helped)
    rest = rest if isinstance(rest, Step) else prove(helped)
    return checked("cut", statement, {"lemmas": [*stated, *bodies]}, [*lemmas, rest.as_routine()], prove)


def knowing(premises: Sequence[Step], prove: Prover) -> Prover:
    """A prover that takes a conjunction part by part, and finds some parts among the premises."""
    known = {step.claim: step for step in premises}

    def show(need: Term) -> Step:
        if is_op(body := Sequent.of(need).body, "and"):
            return checked("consequence", need, {"facts": list(body.children)}, premises, show)
        return known.get(need) or prove(need)

    return show


def case_of(lemma: str, statement: Binder, prove: Prover, *premises: Step, **values: Term) -> Step:
    """A small lemma at these values, under the statement's conditions. The premises show its own."""
    return specialised(
        prove(form(lemma)).as_routine(), Sequent.of(statement), knowing(premises, prove), **values
    )


def _at_solution(statement: Binder, equation: Term, name: str, value: Term, prove: Prover) -> Step:
    fixed = prove(under(statement, app("==", value, Var(name))))
    plain = without_variable(Sequent.of(statement), name)
    others = (c for c in conjuncts(*statement.conditions) if name in c.free and c != equation)
    moved = [substitute(condition, {name: value}) for condition in others]
    needed = (c for c in moved if opaque_parts(c) or not succeeds(prove, plain.under(c)))
    there = Sequent.of(changed(statement, name, value))
    rest = specialised(prove(plain.assuming(*needed).under(there.body)), there, prove)
    data = {"name": name, "value": value, "inverse": ZERO}
    return checked("change_of_variable", statement, data, [rest], knowing([fixed.as_routine()], prove))


def by_solved_equation(statement: Binder, prove: Prover) -> Step | None:
    """A variable that an equation fixes, as r^2 == 3 and r > 0 do, gives way to its value."""
    curved = opaque_parts(statement.body)
    for equation in (c for c in conjuncts(*statement.conditions) if is_op(c, "==") and curved):
        inside = {name: sum(name in part.free for part in curved) for name in equation.free}
        names = sorted(
            equation.free, key=lambda name: (Var(name) not in equation.children, inside[name], name)
        )
        for name in (name for name in names if (name, REALS) in statement.variables):
            for value in zeros(equation.children[0] - equation.children[1], name):
                with contextlib.suppress(Rejected):
                    require(name not in value.free, "it is not solved")
                    step = _at_solution(statement, equation, name, value, prove)
                    return step.explained(f"the conditions fix {name} = {value}")
    return None


def _as_roots(function: Term) -> tuple[Term, Term, list[Term]]:
    """P, Q and radicands, with the function equal to P + Q times their roots."""
    ring = Ring(function)
    top, bottom = ring.fraction(function)
    roots = [atom for atom in ring.atoms if is_op(atom, "sqrt") and atom.free]
    require(
        roots and not any(root in subterms(ring.term(bottom)) for root in roots),
        "no root stands above the line",
    )
    outermost = max(roots, key=lambda root: (root.depth, len(str(root))))
    rows = list(ring.monomials(top))
    with_root = [(c, powers) for c, powers in rows if powers.get(outermost) == 1]
    require(with_root and all(powers.get(outermost, 0) < 2 for _, powers in rows), "the root is squared")
    common = [root for root in roots if all(powers.get(root) == 1 for _, powers in with_root)]
    factor = app(
        "+", *(monomial(c, {a: n for a, n in powers.items() if a not in common}) for c, powers in with_root)
    )
    rest = app("+", *(monomial(c, powers) for c, powers in rows if outermost not in powers))
    return (
        cancelled(rest / ring.term(bottom)),
        cancelled(factor / ring.term(bottom)),
        [r.children[0] for r in common],
    )


def _squared(term: Term) -> Term:
    """Without the roots that squaring removes."""
    ring = Ring(square := term**2)
    top, bottom = ring.fraction(square)

    def lowered(atom: Term, power: int) -> Term:
        if is_op(atom, "sqrt", "abs") and power > 1:
            inner = atom.children[0] if is_op(atom, "sqrt") else atom.children[0] ** 2
            return inner ** (power // 2) * (atom if power % 2 else ONE)
        return atom**power

    parts = (
        app("*", monomial(c, {}), *itertools.starmap(lowered, powers.items()))
        for c, powers in ring.monomials(top)
    )
    return cancelled(app("+", *parts) / ring.term(bottom))


def by_squaring(statement: Binder, prove: Prover) -> Step | None:
    """Move a product of roots to one side, and compare the squares."""
    function, op = gap(statement.body)
    rest, factor, radicands = _as_roots(function)
    is_above = evident_failure(under(statement, app(">=", factor, 0))) is None
    roots = factor * app("*", *(app("sqrt", radicand) for radicand in radicands))
    squares = (_squared(factor) * app("*", *radicands), _squared(rest))
    high, low, order = (roots, -rest, squares) if is_above else (rest, -roots, squares[::-1])

    def compared(claim: Binder) -> Step:
        difference = cancelled(order[0] - order[1])
        require(
            evident_failure(main := under(claim, app(op, difference, 0))) is None,
            "the squares are in no order",
        )
        premises = (prove(main), prove(under(claim, app("==", difference, high**2 - low**2))))
        lemma = f"forall (x, y, d) where y >= 0, d {op} 0, d == y^2 - x^2: y {op} x"
        return from_lemmas(claim, prove, case_of(lemma, claim, prove, *premises, x=low, y=high, d=difference))

    with contextlib.suppress(Rejected):
        return compared(statement).explained("square both sides")
    plain, hard = halves_of(statement, test := app("<", low, 0))
    step = checked("dichotomy", statement, {"test": test}, [compared(hard), prove(plain).as_routine()])
    return step.explained(f"square both sides, where {low} is not negative")


def _is_free_of(comparison: Term, name: str, signs: Signs) -> Term:
    """The comparison at scale 1, if the scale only multiplies its gap by a power of itself."""
    require(is_op(comparison, *COMPARISONS), "a condition is no comparison")
    _, factors = factored(signs.laws.normal(comparison.children[0] - comparison.children[1]))
    require(
        all(name not in f.free or (f.free == {name} and not is_op(f, "+")) for f, _ in factors),
        "the scale matters",
    )
    return substitute(comparison, {name: ONE})


def by_scaling(statement: Binder, prove: Prover) -> Step | None:
    """A homogeneous statement holds if it does where one positive variable is 1."""
    require(all(domain == REALS for _, domain in statement.variables), "a variable is whole")
    signs, stated = Signs(statement), conjuncts(*statement.conditions)
    for scale in (name for name in statement.names if signs(app(">", Var(name), 0))):
        others = [name for name in statement.names if name != scale]
        for size in range(len(others), 0, -1):
            for scaled in itertools.islice(itertools.combinations(others, size), 6):
                with contextlib.suppress(Rejected):
                    change = {name: Var(name) * Var(scale) for name in scaled}
                    *conditions, body = (substitute(part, change) for part in (*stated, statement.body))
                    wider = Signs(
                        Binder("forall", statement.variables, (app(">", Var(scale), 0), *conditions), body)
                    )
                    for part in (body, *conditions):
                        _is_free_of(part, scale, wider)
                    unit = prove(Sequent.of(statement).fixing(scale, ONE).statement)
                    ratios = {name: Var(name) / Var(scale) for name in scaled}
                    case = specialised(unit, Sequent.of(statement), prove, **ratios)
                    step = _by_multiple(statement, case, signs, prove)
                    return step.explained(f"it is homogeneous, so let {scale} be 1")
    return None


def _by_multiple(statement: Binder, case: Step, signs: Signs, prove: Prover) -> Step:
    (function, op), (scaled, _) = gap(statement.body), gap(Sequent.of(case.claim).body)
    ratio = signs.laws.normal(function / scaled)
    equal = prove(under(statement, app("==", function, ratio * scaled)))
    known = from_lemmas(under(statement, app(op, scaled, 0)), prove, case)
    lemma = f"forall (x, y, c) where x {op} 0, c > 0, y == c*x: y {op} 0"
    return from_lemmas(
        statement, prove, case_of(lemma, statement, prove, known, equal, x=scaled, y=function, c=ratio)
    )


def _discharged(statement: Binder, prove: Prover) -> tuple[list[Term], list[Step]]:
    """The conditions, with its conclusion for each implication whose premise holds; and those premises."""
    known, premises = [], []
    plain = [c for c in conjuncts(*statement.conditions) if not opaque_parts(c)]
    for condition in conjuncts(*statement.conditions):
        if not is_op(condition, "implies"):
            known.append(condition)
            continue
        premise = Binder("forall", statement.variables, tuple(plain), condition.children[0])
        with contextlib.suppress(Rejected):
            require(evident_failure(premise) is None, "the premise may fail")
            premises.append(specialised(prove(premise), Sequent.of(statement), prove).as_routine())
            known += conjuncts(condition.children[1])
    return known, premises


def _is_monotone(comparison: Term, name: str) -> bool:
    """Whether the variable enters linearly, or one side is its logarithm or its root."""
    for side, other in itertools.permutations(comparison.children):
        if is_op(side, "log", "sqrt") and side.children == (Var(name),) and name not in other.free:
            return True
    return bool((line := linear_in(gap(comparison)[0], name)) and not line[0].free)


def _from_worst_case(statement: Binder, name: str, end: Term, premises: list[Step], prove: Prover) -> Step:
    context, worst = Sequent.of(statement), substitute(statement.body, {name: end})
    way = 1 if is_op(worst, "<", "<=") else -1
    (low, high), (least, most) = statement.body.children[::way], worst.children[::way]
    is_one_sided = low == least or high == most
    moved = app("<=", low, least) if high == most else app("<=", most, high)
    bound = under(statement, moved if is_one_sided else app("<=", most - least, high - low))
    general = without_variable(context, name).under(worst)
    require(all(isinstance(c, Binder) and evident_failure(c) is None for c in (bound, general)), "it fails")
    steps = [specialised(prove(general), context, prove), from_lemmas(bound, prove, *premises).as_routine()]
    if not is_one_sided:
        return from_lemmas(statement, prove, *steps)
    return linked(
        context, statement.body, prove, *steps[:: 1 if name in statement.body.children[1].free else -1]
    )


def by_extreme_value(statement: Binder, prove: Prover) -> Step | None:
    """The gap is monotone in a variable that a transcendental condition bounds, so it is least there."""
    stated = conjuncts(*statement.conditions)
    bounded = frozenset().union(*(c.free for c in stated if opaque_parts(c)))
    names = [
        name for name in reversed(statement.names) if name in bounded and _is_monotone(statement.body, name)
    ]
    known, premises = _discharged(statement, prove) if names else ([], [])
    bounds = [c for c in known if opaque_parts(c) and is_op(c, "<", "<=", ">=", ">")]
    for name, condition in itertools.product(names, bounds):
        for end in zeros(gap(condition)[0], name):
            with contextlib.suppress(Rejected):
                step = _from_worst_case(statement, name, end, premises, prove)
                return step.explained(f"the worst case is {name} = {end}")
    return None
