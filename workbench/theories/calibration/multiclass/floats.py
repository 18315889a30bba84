"""Least risks in floating point, by a seeded pattern search. They only suggest what to prove.

It searches at all the distributions at once. SciPy's global methods take them one by one, and need seconds.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from workbench import clock
from workbench.checker.statements import all_of
from workbench.checker.terms import ONE, TRUE, Term, app, is_op, substitute, term_of
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.prover.reals.linear_forms import form_of, is_affine
from workbench.prover.reals.tangents import slack
from workbench.prover.reals.zeros import linear_in

from .folding import Fold

REACH = 40.0  # scores are searched in a box; one that ends near its wall has no finite optimum
_ROUNDS = 70
_STENCIL = 96
_TOLERANCE = 2e-6


def eliminated(fold: Fold) -> tuple[list[Term], list[Term]]:
    """The scores once each linear equation is solved for one of them, and the other constraints."""
    scores, others = fold.scores, []
    for constraint in fold.constraints:
        if not (is_op(constraint, "==") and is_affine(form_of(slack(constraint)))):
            others.append(constraint)
            continue
        room = substitute(slack(constraint), dict(zip(map(str, fold.scores), scores, strict=True)))
        solved = ((name, linear_in(room, name)) for name in sorted(room.free, reverse=True))
        change = next(({name: found[1]} for name, found in solved if found), {})
        scores = [substitute(score, change) for score in scores]
    return scores, others


def least_risks(
    fold: Fold, distributions: Sequence[Sequence[Term]], within: Term = TRUE
) -> tuple[Array, Array]:
    """For each distribution, the least risk found among the scores that meet `within`, and those scores."""
    scores, constraints = eliminated(fold)
    names = sorted(app("tuple", *scores).free)
    risk = app("+", *(weight * loss for weight, loss in fold.weighted))
    columns = np.array([[as_float(entry) for entry in p] for p in distributions]).T[:, :, None]
    generator, rows = np.random.default_rng(0), np.arange(len(distributions))
    centres, steps = np.zeros((len(rows), 1, len(names))), np.full((len(rows), 1, 1), 2.0)
    for _ in range(_ROUNDS):
        clock.check()
        stencil = generator.normal(size=(_STENCIL, len(names))) * np.geomspace(0.05, 2, _STENCIL)[:, None]
        stencil[0] = 0
        points = np.clip(centres + steps * stencil, -REACH, REACH)
        free = {name: points[:, :, k] for k, name in enumerate(names)}
        values = {
            str(f): np.broadcast_to(on_arrays(s, free), points.shape[:2])
            for f, s in zip(fold.scores, scores, strict=True)
        }
        values |= dict(zip(map(str, fold.probabilities), columns, strict=True))
        risks = on_arrays(risk, values)
        risks = np.where(on_arrays(all_of([*constraints, within]), values) & ~np.isnan(risks), risks, np.inf)
        best = risks.argmin(axis=1)
        stride = np.linalg.norm(stencil[best], axis=1)[:, None, None]
        steps = np.where(np.isinf(risks[rows, best])[:, None, None], steps, steps * np.clip(stride, 0.4, 1.5))
        centres = points[rows, best][:, None, :]
    return risks[rows, best], np.stack([values[str(f)][rows, best] for f in fold.scores], axis=1)


def rational_near(number: float, denominator: int = 200) -> Fraction | None:
    if not math.isfinite(number):
        return None
    near = Fraction(number).limit_denominator(denominator)
    return near if abs(near - number) < _TOLERANCE else None


def recognised(number: float) -> Iterator[Term]:
    """Closed forms that the number may stand for: q, or q + c*log(r), with q, c and r rational."""
    if (near := rational_near(number)) is not None:
        yield term_of(near)
    for offset in sorted((Fraction(k, 6) for k in range(-24, 25)), key=lambda q: (q.denominator, abs(q))):
        for scale in (Fraction(1), Fraction(1, 2)):
            ratio = rational_near(math.exp(min((number - offset) / scale, REACH)), 24)
            if ratio and ratio.numerator <= 24:
                parts = {ONE: offset, app("log", ratio): scale}
                yield app(
                    "+",
                    *(
                        atom if size == 1 else size if atom == ONE else size * atom
                        for atom, size in parts.items()
                        if size
                    ),
                )
