"""Find the tangents that prove a convex inequality in many variables."""

import contextlib
from collections.abc import Iterator, Set

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import gap
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    ZERO,
    Binder,
    Term,
    Var,
    app,
    is_op,
    subterms,
)

from ..instances import Prover
from .linear_forms import Form, add_to, form_of, is_affine, linear_solution
from .search import Signs, opaque_parts
from .tangents import (
    Combination,
    arguments,
    by_greatest_exponent,
    by_supporting_plane,
    exponentials,
    is_kink,
    plain,
)
from .witnesses import listed
from .zeros import zeros


def _parameters(term: Term) -> Iterator[str]:
    """The variables that multiply a curved term, or divide anything."""
    for node in subterms(term):
        if is_op(node, "/"):
            yield from node.children[1].free
        elif is_op(node, "*"):
            curved = [factor for factor in node.children if any(p.free for p in opaque_parts(factor))]
            for factor in node.children if curved else ():
                yield from factor.free if factor is not curved[-1] else ()


def _conjugate_contacts(form: Form, scores: Set[str]) -> dict[Term, list[Term]]:
    """The Fenchel-Young inequality: tangents with slopes that cancel those of the affine summands."""
    plane, equations, slopes = dict[Term, Term](), list[Term](), dict[Term, list[Var]]()
    for atom, factor in form.items():
        inner = arguments(atom, scores)[1] if atom.children else ()
        require(not is_kink(atom), "a kink has no slope")
        slopes[atom] = [Var(f"#{len(slopes)}.{k}") for k in range(len(inner))]
        for slope, part in zip(slopes[atom], inner, strict=True):
            add_to(plane, part, scores, slope)
        if not inner:
            add_to(plane, atom, scores, factor)
        elif exponentials(atom, scores):
            equations.append(app("+", *slopes[atom]) - factor)
    require(is_affine(plane), "a curved term lies inside another")
    equations += [factor for atom, factor in plane.items() if atom != ONE]
    logarithms = any(is_op(atom, "log") and not exponentials(atom, scores) for atom in form)
    found = linear_solution(
        equations, (s.name for some in slopes.values() for s in some), -ONE if logarithms else ONE
    )

    def contact(atom: Term, position: int) -> Term:
        slope = cancelled(found[slopes[atom][position].name] / form[atom])
        if sums := exponentials(atom, scores):
            return app("log", cancelled(slope / sums[0][position]))
        if is_op(atom, "^"):
            power = atom.children[1]
            return slope / 2 if whole(power) == 2 else (slope / power) ** cancelled(1 / (power - 1))
        return (
            app("log", slope) if is_op(atom, "exp") else 1 / (slope if is_op(atom, "log") else 4 * slope**2)
        )

    return {atom: [contact(atom, k) for k in range(len(some))] for atom, some in slopes.items()}


def _stationary_points(function: Term, scores: Set[str]) -> Iterator[dict[str, Term]]:
    """One whose coordinates can be found one by one; and the two at which symmetric sums tend to be least."""
    with contextlib.suppress(Rejected, StopIteration):
        found = {}
        for name in sorted(scores):
            found[name] = next(
                z for z in zeros(derivative(function, name), name) if z.free.isdisjoint(scores)
            )
        yield found
    yield from (dict.fromkeys(sorted(scores), level) for level in (ZERO, ONE))


def _is_convex(form: Form, scores: Set[str], signs: Signs) -> bool:
    """Whether each curved summand bends the right way, as far as its outermost function shows."""
    sides = [(arguments(atom, scores)[0], factor) for atom, factor in form.items() if atom.children]
    return bool(sides) and all(
        side and (signs if factor.free else holds)(app(">=", side * factor, 0)) for side, factor in sides
    )


def by_convexity(statement: Binder, prover: Prover) -> Step | None:
    """Find the scores and the tangents. It gives up at once unless the gap is convex by its shape."""
    function = plain(gap(statement.body)[0])
    scores = function.free.difference(_parameters(function))
    form = form_of(function, scores)
    if not any(map(opaque_parts, filter(lambda atom: atom.free, form))):
        return None
    if any(exponentials(atom, function.free) for atom in form) and scores == function.free:
        with contextlib.suppress(Rejected):
            return by_greatest_exponent(statement, prover)
    if not _is_convex(form, scores, Signs(statement)):
        return None
    with contextlib.suppress(Rejected):
        contacts, proof = _conjugate_contacts(form, scores), Combination(statement, scores, prover)
        proof.straighten(lambda atom, _: contacts.get(atom))
        touching = (f"{atom} at ({', '.join(map(str, at))})" for atom, at in contacts.items() if at)
        return proof.concluded().explained(f"by convexity, with the tangent of {' and of '.join(touching)}")
    for point in _stationary_points(function, scores):
        with contextlib.suppress(Rejected):
            step = by_supporting_plane(statement, point, {}, prover)
            return step.explained(f"by convexity, with the tangents at {listed(point)}")
    return None
