"""A formula as polynomial rows and choices between them, and its refutation by Farkas multipliers.

The system has a solution whenever the formula has one. An undefined comparison is taken to be false,
which changes no formula that `definedness.truly` guards.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_poly

from .arithmetic.balls import in_one_unknown, precision, real_roots
from .arithmetic.numbers import sign
from .arithmetic.polynomials import Polynomial, Ring, atoms, to_fmpq
from .definedness import is_whole
from .errors import Rejected, TooLarge, require
from .evaluate import holds, literal
from .operators import COMPARISONS, HOLDS_AT, NEGATED
from .sequents import whole_names
from .statements import all_of, memberships, negation
from .terms import OO, App, Declaration, Num, Term, app, is_op
from .unknowns import with_facts

# A node is a "split" of the choice that it names, followed by the refutation of each branch; a "sum" of
# products of rows, each with its multiplier; or "roots", rows in one atom that no number meets.
Combination = list[tuple[Term, list[int]]]
Refutation = list[tuple[str, list[int], Combination]]
_INFINITE = (OO, -OO)
_MOST_MONOMIALS = 40
_MOST_FACTORED = 64
_MAX_DEGREE = 300


@dataclass(frozen=True)
class Branch:
    """Rows and choices that all hold, by their positions."""

    rows: frozenset[int] = frozenset()
    choices: frozenset[int] = frozenset()

    def __and__(self, other: "Branch") -> "Branch":
        return Branch(self.rows | other.rows, self.choices | other.choices)


def _all(branches: Iterable[Branch]) -> Branch:
    parts = list(branches)
    return Branch(frozenset().union(*(b.rows for b in parts)), frozenset().union(*(b.choices for b in parts)))


def _atoms(formula: Term) -> Iterator[Term]:
    """Those of the numbers that a formula compares, outside its quantifiers."""
    if is_op(formula, *COMPARISONS):
        yield from (atom for side in formula.children if side not in _INFINITE for atom in atoms(side))
    elif is_op(formula, "in"):
        yield from atoms(App("+", (formula.children[0], *formula.children[1].children)))
    elif isinstance(formula, App):
        for part in formula.args:
            yield from _atoms(part)


def _squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial // polynomial.gcd(polynomial.derivative())


def solution_interval(rows: Sequence[tuple[Polynomial, str]]) -> tuple[fmpq_poly, fmpq, fmpq] | None:
    """Where rows in one unknown hold: at a point, or at the one root of a polynomial between two."""
    unknowns = {position for row, _ in rows for position, degree in enumerate(row.degrees()) if degree > 0}
    require(len(unknowns) == 1, "the rows must share one unknown")
    if sum(row.total_degree() for row, _ in rows) > _MAX_DEGREE:
        raise TooLarge("the degree is too high")
    conditions = [(p := in_one_unknown(row), _squarefree(p), HOLDS_AT[op]) for row, op in rows]
    product = _squarefree(math.prod((simple for _, simple, _ in conditions), start=fmpq_poly(1)))
    with precision(64):
        roots = real_roots(product) or [(fmpq(0), fmpq(0))]
    require(all(left[1] < right[0] for left, right in itertools.pairwise(roots)), "two roots overlap")
    between = [(left[1] + right[0]) / 2 for left, right in itertools.pairwise(roots)]
    samples = [fmpq(roots[0][0].floor() - 1), *between, fmpq(roots[-1][1].ceil() + 1)]
    for low, high in (*zip(samples, samples, strict=True), *itertools.pairwise(samples)):
        # At most one root lies between two samples. A polynomial vanishes there or keeps its sign.
        if all((0 if s(low) * s(high) < 0 else sign(p(low))) in signs for p, s, signs in conditions):
            return product, low, high
    return None


class System:
    """`rows` say that a polynomial is `>`, `>=` or `==` 0. One branch of each of `choices` holds."""

    def __init__(self, variables: Sequence[Declaration], formula: Term, related: bool) -> None:
        require(all(is_op(over, "R", "Z", "N", "range", "set") for _, over in variables), "not real")
        self.integers = whole_names(variables)
        stated = with_facts([*memberships(variables), formula], _atoms, self.integers, None if related else 0)
        self.ring = Ring(*(atom for each in stated for atom in _atoms(each)))
        self.rows: list[tuple[Polynomial, str]] = []
        self.choices: list[list[Branch]] = []
        self._formula = functools.cache(self._branch)
        self._known: dict[tuple[str, str], Branch] = {}
        self.root = _all([self._formula(each, True) for each in stated])
        self.stated_choices = len(self.choices)
        products = {exponents for row, _ in self.rows for exponents in row.monoms() if sum(exponents) > 1}
        if len(products) <= _MOST_MONOMIALS:
            self.root &= _all(
                [self._trichotomy(self.ring.context.term(1, each)) for each in sorted(products)]
            )

    def _trichotomy(self, product: Polynomial) -> Branch:
        if not any(degree % 2 for degree in product.degrees() if degree > 0):
            return self._sign(product, ">=")
        return self._any([self._sign(product, ">"), self._sign(-product, ">"), self._sign(product, "==")])

    def _any(self, branches: Iterable[Branch]) -> Branch:
        options = list(dict.fromkeys(branches))
        if Branch() in options or len(options) == 1:
            return Branch() if Branch() in options else options[0]
        self.choices.append(options)
        return Branch(choices=frozenset({len(self.choices) - 1}))

    def _branch(self, term: Term, affirmed: bool) -> Branch:
        match term:
            case App("true" | "false" as constant):
                return Branch() if (constant == "true") == affirmed else self._any([])
            case App("not", (inner,)):
                return self._formula(inner, not affirmed)
            case App("and" | "or" as op, args):
                combine = _all if (op == "and") == affirmed else self._any
                return combine([self._formula(arg, affirmed) for arg in args])
            case App("implies", (condition, conclusion)):
                return self._formula(App("or", (negation(condition), conclusion)), affirmed)
            case App("iff", (left, right)):
                return self._formula(app("if", left, right, negation(right)), affirmed)
            case App("if", (condition, chosen, other)):
                cases = ((True, chosen), (False, other))
                return self._any([self._formula(condition, t) & self._formula(c, affirmed) for t, c in cases])
            case App("in", (element, App("set", members))):
                return self._formula(app("or", *(app("==", element, m) for m in members)), affirmed)
            case App("in", (element, App("R" | "Z" | "N" | "range" as kind, ends))):
                if affirmed or kind == "R" or is_whole(element, self.integers):
                    lows = [app(">=", element, ends[0] if ends else 0)] if kind in ("N", "range") else []
                    return self._formula(
                        all_of([*lows, *(app("<=", element, e) for e in ends[1:])]), affirmed
                    )
            case App(op, (left, right)) if op in COMPARISONS:
                return self._comparison(op if affirmed else NEGATED[op], left, right)
        return Branch()  # nothing is learnt from it

    def _comparison(self, op: str, left: Term, right: Term) -> Branch:
        if left in _INFINITE or right in _INFINITE:
            return self._formula(
                literal(holds(app(op, *(s if s in _INFINITE else 0 for s in (left, right))))), True
            )
        if op == "!=":
            return self._any([self._comparison(strict, left, right) for strict in "<>"])
        if op in ("<", "<="):
            op, left, right = op.replace("<", ">"), right, left
        if op == ">" and is_whole(left, self.integers) and is_whole(right, self.integers):
            op, right = ">=", right + 1
        top, bottom = self.ring.fraction(App("+", (left, App("neg", (right,)))))
        if op == "==" or bottom.is_one():
            return self._sign(top, op)
        return self._any([self._sign(s * bottom, ">") & self._sign(s * top, op) for s in (1, -1)])

    def _sign(self, polynomial: Polynomial, op: str) -> Branch:
        """The row, and what it says of the signs of its factors."""
        if polynomial.is_constant():
            value = fmpq(0) if polynomial.is_zero() else polynomial.leading_coefficient()
            return Branch() if (value > 0 and op != "==") or (value == 0 and op != ">") else self._any([])
        polynomial = polynomial / abs(polynomial.leading_coefficient())
        if (key := (str(polynomial), op)) not in self._known:
            self.rows.append((polynomial, op))
            self._known[key] = Branch(rows=frozenset({len(self.rows) - 1})) & self._factors(polynomial, op)
        return self._known[key]

    def _factors(self, polynomial: Polynomial, op: str) -> Branch:
        factors = polynomial.factor()[1] if 1 < polynomial.total_degree() <= _MOST_FACTORED else []
        if sum(power for _, power in factors) < 2:
            return Branch()
        first, power = factors[0]
        rest = polynomial / first**power
        options = [] if op == ">" else [self._sign(first, "==")]
        for side in (1, -1):
            options.append(self._sign(side * first, ">") & self._sign(side**power * rest, op))
        return self._any(options)

    def check(self, refutation: Refutation) -> None:
        open_branches = [self.root]
        for kind, positions, combination in refutation:
            require(open_branches, "the refutation has a node too many")
            known = open_branches.pop()
            if kind == "split":
                require(len(positions) == 1 and positions[0] in known.choices, "the choice need not hold")
                open_branches += [known & branch for branch in reversed(self.choices[positions[0]])]
            elif kind == "roots":
                require(known.rows.issuperset(positions), "a row need not hold in this case")
                require(
                    solution_interval([self.rows[i] for i in positions]) is None, "the rows have a solution"
                )
            else:
                self._contradiction(known, combination)
        require(not open_branches, "a case is left out")

    def _contradiction(self, known: Branch, combination: Combination) -> None:
        total, strict = self.ring.context.constant(0), False
        for multiplier, positions in combination:
            if not (isinstance(multiplier, Num) and known.rows.issuperset(positions)):
                raise Rejected("a multiplier must be a rational, for rows that hold in this case")
            product, ops = self.ring.context.constant(to_fmpq(multiplier.value)), set[str]()
            for polynomial, op in (self.rows[position] for position in positions):
                product, ops = product * polynomial, ops | {op}
            require("==" in ops or multiplier.value > 0, "the multiplier of an inequality must be positive")
            total, strict = total + product, strict or ops <= {">"}
        negative = total.is_constant() and total.leading_coefficient() < 0
        require(strict if total.is_zero() else negative, "the rows do not add up to a contradiction")


system_of = functools.lru_cache(maxsize=8)(System)  # a search and the check of its result build the same one
