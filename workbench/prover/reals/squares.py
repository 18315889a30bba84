"""Sums of squares. Past degree 2, a Gram matrix is found in floats, rounded, and confirmed exactly."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from workbench import clock
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, to_fmpq, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded_app, holds
from workbench.checker.sequents import Sequent, gap
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, App, Binder, Num, Term, app, is_op

from ..instances import Given, Instantiation, Prover, with_identities
from .linear_forms import addends, form_of, is_affine, term_of_form, times

Exponents = tuple[int, ...]
Coefficients = dict[Exponents, Fraction]
Entry = tuple[int, int, int]  # a block, a row and a column
Square = tuple[Term, Term]  # a weight, and the term that is squared

_MOST_SHOWN = 12
_MOST_MONOMIALS = 130
_MOST_TRIED = 5000
_ROUNDS, _STEPS = 8, 150
_DENOMINATORS = (1, 2, 4, 12, 120, 10**4)


def _coefficients(polynomial: Polynomial) -> Coefficients:
    return {tuple(map(int, exponents)): to_term(c).value for exponents, c in polynomial.terms()}


def _added(*parts: Exponents) -> Exponents:
    return tuple(map(sum, zip(*parts, strict=True)))


def _basis(target: Coefficients, multiplier: Coefficients) -> list[Exponents]:
    """The monomials whose squares, times the multiplier, stay within the target's degrees."""
    highest = [max(column) for column in zip(*target, strict=True)]
    own = [max(column) for column in zip(*multiplier, strict=True)]
    degrees, extra = [sum(each) for each in target], [sum(each) for each in multiplier]
    found: list[Exponents] = [()]
    for most, used in zip(highest, own, strict=True):
        found = [
            (*e, n)
            for e in found
            for n in range((most - used) // 2 + 1)
            if 2 * (sum(e) + n) + max(extra) <= max(degrees)
        ]
        require(len(found) < _MOST_TRIED, "there are too many monomials")
    return [each for each in found if 2 * sum(each) + min(extra) >= min(degrees)]


def _equations(
    multipliers: Sequence[Coefficients], bases: Sequence[list[Exponents]]
) -> dict[Exponents, dict[Entry, Fraction]]:
    """What each entry of the Gram matrices adds to the coefficient of each monomial."""
    found = defaultdict[Exponents, dict[Entry, Fraction]](dict)
    for block, (multiplier, basis) in enumerate(zip(multipliers, bases, strict=True)):
        for (i, left), (j, right) in itertools.product(enumerate(basis), repeat=2):
            for exponents, coefficient in multiplier.items():
                found[_added(left, right, exponents)][block, i, j] = coefficient
    return found


def _pruned(
    target: Coefficients, multipliers: Sequence[Coefficients], bases: list[list[Exponents]]
) -> list[list[Exponents]]:
    """Without the monomials whose squares nothing could cancel."""
    while True:
        idle = {
            entry[:2]
            for exponents, row in _equations(multipliers, bases).items()
            if exponents not in target and all(i == j and c > 0 for (_, i, j), c in row.items())
            for entry in row
        }
        if not idle:
            return bases
        bases = [
            [each for i, each in enumerate(basis) if (block, i) not in idle]
            for block, basis in enumerate(bases)
        ]


def _squares(matrix: list[list[Fraction]]) -> list[tuple[Fraction, list[Fraction]]] | None:
    """Weights and rows whose squares add up to a matrix, or None if it is not positive semidefinite."""
    found = []
    for k in range(len(matrix)):
        pivot, row = matrix[k][k], list(matrix[k])
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot:
            found.append((pivot, [entry / pivot for entry in row]))
            matrix = [
                [entry - row[i] * row[j] / pivot for j, entry in enumerate(line)] if row[i] else line
                for i, line in enumerate(matrix)
            ]
    return found


def _gram_matrices(
    target: Coefficients, equations: dict[Exponents, dict[Entry, Fraction]], sizes: Sequence[int]
) -> Iterator[list[list[list[Fraction]]]]:
    """Douglas-Rachford steps between the equations and the semidefinite cone, each time rounded anew."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    starts = np.cumsum([0, *(size**2 for size in sizes)])
    system = sparse.lil_matrix((len(equations), starts[-1]))
    for position, row in enumerate(equations.values()):
        for (block, i, j), coefficient in row.items():
            system[position, starts[block] + i * sizes[block] + j] = float(coefficient)
    system, wanted = system.tocsr(), np.array([float(target.get(exponents, 0)) for exponents in equations])
    solve = splu((system @ system.T + 1e-12 * sparse.identity(len(equations))).tocsc()).solve

    def blocks(point: np.ndarray) -> list[np.ndarray]:
        return [
            point[start : start + size**2].reshape(size, size)
            for start, size in zip(starts, sizes, strict=False)
        ]

    def in_cone(point: np.ndarray) -> np.ndarray:
        spectra = map(np.linalg.eigh, blocks(point))
        return np.concatenate(
            [((vectors * np.maximum(values, 0)) @ vectors.T).ravel() for values, vectors in spectra]
        )

    point = np.zeros(starts[-1])
    for _ in range(_ROUNDS):
        for _ in range(_STEPS):
            clock.check()
            reflected = 2 * (inside := in_cone(point)) - point
            point += reflected - system.T @ solve(system @ reflected - wanted) - inside
        if np.abs(system @ inside - wanted).max() > 1e-3:
            continue
        for scale in _DENOMINATORS:
            exact = [
                [[Fraction(round(x * scale), scale) for x in line] for line in (b + b.T) / 2]
                for b in blocks(inside)
            ]
            for exponents, row in equations.items():
                error = target.get(exponents, Fraction()) - sum(
                    c * exact[b][i][j] for (b, i, j), c in row.items()
                )
                own = [(i, j) for b, i, j in row if b == 0]  # these stand in no other equation
                for i, j in own:
                    exact[0][i][j] += error / len(own)
                if error and not own:
                    break
            else:
                yield exact


def by_squares(statement: Binder, prove: Prover) -> Step | None:
    """The gap as a sum of squares, each times 1, a condition, or a product of two conditions."""
    function, op = gap(statement.body)
    signs = [gap(c)[0] for c in conjuncts(*statement.conditions) if is_op(c, "<", "<=", ">=", ">")]
    ring = Ring(function, *signs)
    top, bottom = ring.fraction(function)
    require(
        op == ">=" and bottom.is_constant() and top.total_degree() >= 2, "this is no polynomial inequality"
    )
    target = _coefficients(ring.polynomial(function))
    signs = [sign for sign in signs if ring.fraction(sign)[1].is_constant()]
    for factors in dict.fromkeys(
        ((ONE,), (ONE, *signs), (ONE, *signs, *(a * b for a, b in itertools.combinations(signs, 2))))
    ):
        multipliers = [_coefficients(ring.polynomial(factor)) for factor in factors]
        bases = [_basis(target, multiplier) for multiplier in multipliers]
        require(sum(map(len, bases)) <= 3 * _MOST_MONOMIALS, "there are too many monomials")
        equations = _equations(multipliers, bases := _pruned(target, multipliers, bases))
        if not target.keys() <= equations.keys() or sum(map(len, bases)) > _MOST_MONOMIALS:
            continue
        for matrices in _gram_matrices(target, equations, list(map(len, bases))):
            if None not in (found := list(map(_squares, matrices))):
                squares = [
                    (
                        times(Num(weight), factor),
                        ring.term(ring.context.from_dict(dict(zip(basis, map(to_fmpq, row), strict=True)))),
                    )
                    for factor, basis, rows in zip(factors, bases, found, strict=True)
                    for weight, row in rows or ()
                ]
                return _concluded(statement, squares, ZERO, prove)
    return None


def _concluded(statement: Binder, squares: Sequence[Square], rest: Term, prove: Prover) -> Step:
    is_strict, is_falling = gap(statement.body)[1] == ">", is_op(statement.body, ">", ">=")
    a, b = statement.body.children[:: 1 if is_falling else -1]
    values: dict[str, Given] = {"k": len(squares), "w": [w for w, _ in squares], "x": [x for _, x in squares]}
    theorem = Instantiation(
        "sum_of_squares", Sequent.of(statement), a=a, b=b, rest=rest, strict=is_strict, **values
    )
    shown = term_of_form({x**2 if x != ONE else x: w for w, x in squares[:_MOST_SHOWN]})
    shown = folded_app("+", shown, rest)
    why = f"the gap is {str(shown)[:400]}" + ", and further squares" * (len(squares) > _MOST_SHOWN)
    return theorem.shown_by(with_identities(prove), claim=statement).explained(why)


def _as_square(addend: Term) -> Square | None:
    """A positive number times even powers."""
    match addend:
        case App("^", (base, Num(power))) if power % 2 == 0:
            return ONE, folded_app("^", base, Num(power / 2))
        case App("/", (top, Num(divisor))) if divisor > 0 and (square := _as_square(top)):
            return times(square[0], Num(1 / divisor)), square[1]
        case App("*", (first, *others)) if square := _as_square(app("*", *others)):
            if isinstance(first, Num):
                return times(first, square[0]), square[1]
            if lead := _as_square(first):
                return times(lead[0], square[0]), lead[1] * square[1]
    return None


def _completed(quadratic: Term) -> tuple[list[Square], Term]:
    """Lagrange's reduction: squares, and a constant. It finds them whenever there are any."""
    ring, squares = Ring(quadratic), list[Square]()
    rest = ring.polynomial(quadratic)
    require(rest.total_degree() <= 2, "this is no quadratic")
    for position in range(len(ring.atoms)):
        clock.check()
        if not (slope := rest.derivative(position)).is_zero():
            require((bend := slope.derivative(position).leading_coefficient()) > 0, "it is not convex")
            squares.append((to_term(bend / 2), ring.term(slope / bend)))
            rest -= slope**2 / (2 * bend)
    return squares, ring.term(rest)


def by_completing_squares(statement: Binder, prove: Prover) -> Step | None:
    """The typed squares stay as they are, or else those past degree 2. What is left must be a quadratic."""
    function, op = gap(statement.body)
    parts = addends(function)
    typed = {k: square for k, part in enumerate(parts) if (square := _as_square(part))}
    for kept in (typed, {k: (w, x) for k, (w, x) in typed.items() if not is_affine(form_of(x))}):
        with contextlib.suppress(Rejected):
            squares, rest = _completed(app("+", *(part for k, part in enumerate(parts) if k not in kept)))
            require(holds(app(op, rest, 0)), "the least value is too low")
            return _concluded(statement, [*kept.values(), *squares], rest, prove)
    return None
