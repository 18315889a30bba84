"""A point of C^n at which some polynomials vanish and others do not, with small algebraic coordinates."""

import math
from collections.abc import Iterator, Sequence

from flint import fmpq_mat, fmpq_poly

from workbench.checker.arithmetic.polynomials import Polynomial, Ring, to_term
from workbench.checker.evaluate import holds
from workbench.checker.terms import ZERO, Term, Var, app, substitute

from .groebner import Ideal, Tracked
from .univariate import root_of

_MAX_DEGREE = 64
_MOST_TRIALS = 300


def is_hopeless(ideal: Ideal, others: Sequence[Polynomial]) -> bool:
    """A quick test that misses some systems with no solution."""
    return ideal.is_everything or any(ideal.remainder(other).is_zero() for other in others)


def _own_polynomial(ideal: Ideal, index: int) -> fmpq_poly | None:
    """The least polynomial in one variable that the ideal holds, by a dependence among its powers."""
    leads = [member.value.monomial(0) for member in ideal.basis]
    if not any(lead[index] == sum(lead) for lead in leads):
        return None
    context = ideal.basis[0].value.context()
    powers = [context.constant(1)]
    for degree in range(1, min(_MAX_DEGREE, math.prod(int(sum(lead)) for lead in leads)) + 1):
        powers.append(ideal.remainder(powers[-1] * context.gen(index)))
        terms = [power.to_dict() for power in powers]
        rows = [[term.get(key, 0) for term in terms] for key in set().union(*terms)]
        if len(rows) > 10 * _MAX_DEGREE:
            break
        reduced, rank = fmpq_mat(rows).rref()
        if rank == degree:
            return fmpq_poly([*(-reduced[i, degree] for i in range(degree)), 1])
    return None


def _roots_of(factor: fmpq_poly) -> list[Term]:
    numbers = (factor / factor.leading_coefficient()).coeffs()
    if len(numbers) == 2:
        return [to_term(-numbers[0])]
    if len(numbers) == 3 and numbers[1] == 0 and numbers[0] < 0:
        return [size := app("sqrt", to_term(-numbers[0])), -size]
    return [root_of(fmpq_poly(factor.numer()), index) for index in range(factor.degree())]


class _PointFinder:
    """Pin the variables one by one to an irreducible polynomial, and then choose among the roots."""

    def __init__(self, ring: Ring, zeros: Sequence[Polynomial], others: Sequence[Polynomial]) -> None:
        self.ring, self.others, self.trials = ring, others, 0
        self.tests = [(polynomial, "==") for polynomial in zeros] + [(other, "!=") for other in others]
        used = {i for polynomial, _ in self.tests for i, degree in enumerate(polynomial.degrees()) if degree}
        self.free = [i for i in sorted(used, reverse=True) if isinstance(ring.atoms[i], Var)]

    def pinned(self, ideal: Ideal, chosen: dict[int, fmpq_poly]) -> Iterator[dict[int, fmpq_poly]]:
        if len(chosen) == len(self.free):
            yield chosen
            return
        index = self.free[len(chosen)]
        if (own := _own_polynomial(ideal, index)) is not None:
            factors = sorted((factor for factor, _ in own.factor()[1]), key=fmpq_poly.degree)
        else:
            sizes = range(1, len(self.others) + 6)
            factors = [fmpq_poly([-value, 1]) for value in (0, *(s * n for n in sizes for s in (1, -1)))]
        variable = self.ring.context.gen(index)
        for factor in factors:
            self.trials += 1
            if self.trials > _MOST_TRIALS + 3 * len(self.free) * len(self.others):
                return
            smaller = ideal.including(
                Tracked(sum((c * variable**n for n, c in enumerate(factor.coeffs())), 0 * variable))
            )
            if not is_hopeless(smaller, self.others):
                yield from self.pinned(smaller, chosen | {index: factor})

    def points(self, options: dict[str, list[Term]]) -> Iterator[dict[str, Term]]:
        tests = [app(op, self.ring.term(polynomial), 0) for polynomial, op in self.tests]

        def extended(values: dict[str, Term]) -> Iterator[dict[str, Term]]:
            if len(values) == len(options):
                yield values
                return
            name = list(options)[len(values)]
            ready = [test for test in tests if name in test.free and test.free <= {name, *values}]
            for trial in (values | {name: option} for option in options[name]):
                if all(holds(substitute(test, trial)) for test in ready):
                    yield from extended(trial)

        return extended({})


def point_of(
    ring: Ring, ideal: Ideal, zeros: Sequence[Polynomial], others: Sequence[Polynomial]
) -> dict[str, Term] | None:
    """Values for the variables of the ring. `ideal` is that of `zeros`. None proves nothing."""
    search = _PointFinder(ring, zeros, others)
    unused: dict[str, Term] = {a.name: ZERO for a in ring.atoms if isinstance(a, Var)}
    for chosen in search.pinned(ideal, {}):
        options = {str(ring.atoms[index]): _roots_of(factor) for index, factor in chosen.items()}
        if (found := next(search.points(options), None)) is not None:
            return unused | found
    return None
