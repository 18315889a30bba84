"""Upper bounds on the growth function that hold for every n."""

import contextlib
import functools
from collections.abc import Iterable

from workbench import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.evaluate import integer_of
from workbench.checker.statements import any_of, forall
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Family, Term, app
from workbench.prover.citing import Citation
from workbench.prover.proving import prove
from workbench.prover.wording import in_words, plural
from workbench.reading.parser import form

from ..classes.equivalences import confirming
from ..classes.families import family_of
from ..classes.shapes import by_span, in_basis, runs_citation
from ..classes.spans import Span, span_of
from ..classes.thresholds import dual_of, most_runs, sweep
from ..classes.upper_bounds import dimension_by_shape
from .by_dimension import sauer_shelah
from .counts import Recipe, cells_count, count_at, runs_count

_SECONDS_FOR_A_CONSTRAINT = 1.0
_SECONDS_FOR_A_PROOF = 8.0


def _by_runs(subject: Term, family: Family) -> Recipe:
    def proof() -> Step:
        citation = runs_citation(subject)
        return citation.step(claim=citation.instance.parts[1], prover=confirming(family))

    axis, runs = most_runs(family)
    why = (
        f"as {axis} grows, a labeling has at most {plural(runs[0], 'run')} if it starts with 0, and "
        f"{runs[1]} if with 1; r runs can be placed in binomial(n - 1, r - 1) ways"
    )
    return Recipe(runs_count(runs), why, proof)


def _by_sweep(subject: Term, family: Family) -> Recipe:
    def proof() -> Step:
        dual = dual_of(family)
        polynomials = {name: v for name, v in runs_citation(dual).values.items() if name not in ("H", "runs")}
        citation = Citation("one_parameter", H=subject, changes=changes, returns=returns, **polynomials)
        return citation.step(prover=confirming(dual))

    axis, changes, returns = sweep(family)
    returns = returns and changes > 0
    why = f"as {axis} grows, the label of each point changes at most {plural(changes, 'time')}"
    return Recipe(
        form("c*n + r", c=changes, r=int(not returns)), why + ", and ends as it began" * returns, proof
    )


def _is_never_zero(family: Family, span: Span) -> bool:
    weights = [weight for weight, _ in in_basis(span, [], 1)[1]]
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_CONSTRAINT):
        return bool(
            prove(forall(family.parameters, family.conditions, any_of(app("!=", w, 0) for w in weights)))
        )
    return False


def _by_span(subject: Term, family: Family) -> Recipe:
    span = span_of(family)
    functions, has_constant = span.functions(), span.has_constant() and span.op not in ("==", "!=")
    nonzero = has_constant or _is_never_zero(family, span)
    why = f"n points cut the combinations of {in_words(functions)} by n hyperplanes through 0 (Cover)"
    why += ", and the zero combination may add a labeling" * (not nonzero)
    count = cells_count(span.op, len(functions), with_zero=not nonzero)

    def proof() -> Step:
        if (cited := span_of(family, has_constant)).guards:
            return by_span("cover", subject, cited)
        return by_span("cover", subject, cited, nonzero=nonzero)

    return Recipe(count, why, proof)


@functools.lru_cache(maxsize=64)
def by_formula(subject: Term) -> list[Recipe]:
    """Bounds for n >= 1 that are read off the formula. Each is proved only when it is needed."""
    found = []
    for way in (_by_runs, _by_span, _by_sweep):
        with contextlib.suppress(Rejected):
            found.append(way(subject, family_of(subject)))
    return found


def first_proved(recipes: Iterable[Recipe]) -> Recipe:
    for recipe in recipes:
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_PROOF):
            if recipe.general:
                return recipe
    raise Undecided("no bound could be proved")


def growth_upper_bound(subject: Term, size: Term, most: int | None = None) -> Step | None:
    """The best step for `growth(subject, size) <= ...` that needs no search, if it reaches `most`."""
    points, counts = integer_of(size), dict[Recipe, int]()
    known = dimension_by_shape(subject)
    last = sauer_shelah(subject, known.claim.children[1], known) if known else sauer_shelah(subject, OO)
    for recipe in (*(by_formula(subject) if points else ()), last):
        with contextlib.suppress(TooLarge):
            counts[recipe] = count_at(recipe.count, points)
    with contextlib.suppress(Undecided):
        wanted = (recipe for recipe, count in counts.items() if most is None or count <= most)
        return first_proved(sorted(wanted, key=counts.__getitem__)).step(size)
    return None
