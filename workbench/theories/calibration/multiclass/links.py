"""The optimal scores of a smooth symmetric loss, as a link applied to each probability.

SymPy solves the conditions for a minimum in three classes. Floats choose among its solutions.
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from workbench.checker.arithmetic.normal import Laws, normal
from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.arithmetic.polynomials import Ring, with_atoms
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.terms import ONE, ZERO, Term, Var, app, is_op, substitute, term_of
from workbench.prover.reals.arrays import as_float, on_arrays
from workbench.prover.reals.linear_forms import form_of, term_of_form
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.reals.zeros import linear_in

from .folding import Fold, folds
from .problems import Problem, Vector

_WEIGHTS = (7, 3, 2)
_HIGHEST_DEGREE = 2  # SymPy may take minutes over a system of higher degree


def _stationary(risk: Term, names: list[str]) -> Iterator[dict[str, Term]]:
    """Where the gradient vanishes, if it is rational in each variable, or in one exponential of it."""
    from workbench.backends.symbolic import solutions

    slopes = [normal(derivative(risk, name)) for name in names]
    ring = Ring(*slopes)
    atoms = {name: [atom for atom in ring.atoms if name in atom.free] for name in names}
    require(
        all(len(own) == 1 and len(own[0].free) == 1 for own in atoms.values()), "the gradient is too mixed"
    )
    unknowns: dict[Term, Term] = {own[0]: Var(name) for name, own in atoms.items()}
    tops = [ring.fraction(slope)[0] for slope in slopes]
    for _, powers in (monomial for top in tops for monomial in ring.monomials(top)):
        require(sum(powers.get(atom, 0) for atom in unknowns) <= _HIGHEST_DEGREE, "the degree is too high")

    def score(name: str, size: Term) -> Term:
        if not is_op(atom := atoms[name][0], "exp"):
            return size
        if (line := linear_in(atom.children[0], name)) is None:
            raise Undecided("an exponent is not linear")
        return line[1] + app("log", size) / line[0]

    for found in solutions([with_atoms(ring.term(top), unknowns) for top in tops], names):
        yield {name: score(name, size) for name, size in found.items()}


def _folded_optima(fold: Fold, near: Mapping[str, float]) -> Iterator[Vector]:
    """Stationary scores in all probabilities but the last, on the smooth piece that holds near an optimum."""
    from .floats import eliminated

    *others, last = fold.probabilities
    risk = app("+", *(weight * loss for weight, loss in fold.weighted))
    risk = resolved(risk, lambda test: bool(on_arrays(test, near)))
    scores = eliminated(fold)[0]
    shifted = {name: size + name.startswith("f") for name, size in near.items()}
    if scores == fold.scores and math.isclose(on_arrays(risk, near), on_arrays(risk, shifted)):
        scores = [*scores[:-1], ZERO]
    values = dict(zip(map(str, fold.scores), scores, strict=True))
    risk = substitute(risk, values | {str(last): (1 - app("+", *others)) / fold.counts[-1]})
    for found in _stationary(risk, sorted(app("tuple", *scores).free)):
        yield [substitute(score, found) for score in scores]


def _unfolded(problem: Problem, optimum: Vector, sample: Mapping[str, Term]) -> Iterator[Vector]:
    """Scores for all classes. The link is what f0 - f1 has of p0, unless f0 depends on nothing else."""
    laws = Laws(lambda fact: holds(substitute(fact, sample)))
    first = laws.normal(optimum[0])
    if problem.classes == 2:
        yield [first, laws.normal(optimum[1])]
        return
    if first.free != {"p0"}:
        difference = form_of(laws.normal(substitute(optimum[0] - optimum[1], {"p1": sample["p1"]})))
        first = term_of_form({atom: size for atom, size in difference.items() if atom != ONE})
    yield (linked := [substitute(first, {"p0": entry}) for entry in problem.probabilities])
    yield [score - app("+", *linked) / problem.classes for score in linked]


def optimal_scores(problem: Problem) -> tuple[Vector, Vector]:
    """Scores in p that seem optimal, with a distribution at which they do."""
    from .floats import least_risks

    fold = next(folds(problem))
    total = sum(count * weight for count, weight in zip(fold.counts, _WEIGHTS, strict=False))
    sample = fold.unfolded([term_of(Fraction(weight, total)) for weight in _WEIGHTS[: fold.size]])
    values: dict[str, Term] = dict(zip(map(str, problem.probabilities), sample, strict=True))
    (least,), (best,) = least_risks(fold, [sample[: fold.size]])
    near = dict(zip(map(str, fold.scores), best, strict=True)) | {n: as_float(x) for n, x in values.items()}
    for optimum in _folded_optima(fold, near):
        if all(math.isfinite(on_arrays(score, near)) for score in optimum):
            for scores in _unfolded(problem, optimum, values):
                there = [substitute(score, values) for score in scores]
                is_least = abs(as_float(problem.at(problem.risk(sample), there)) - least) < 1e-8
                if is_least and succeeds(holds, problem.feasible(there)):
                    return scores, sample
    raise Undecided("no closed form for the best scores was found")
