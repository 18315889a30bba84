"""What the shape of a multiclass problem shows: its symmetry, its continuity, and where its minima can be."""

import collections
import functools
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence

from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.definedness import defined, settled
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.registry import Need, procedure
from workbench.checker.sequents import Sequent, is_finite, is_finite_real
from workbench.checker.statements import conjuncts
from workbench.checker.terms import ONE, REALS, TRUE, App, Call, Term, Var, app, term_of

from .stationarity import Stationarity, always, degree


def vector(letter: str, count: int) -> list[Term]:
    return [Var(f"{letter}{k}") for k in range(count)]


def is_distribution(p: Sequence[Term]) -> list[Term]:
    return [*(app(">=", entry, 0) for entry in p), app("==", app("+", *p), 1)]


@functools.lru_cache(maxsize=1 << 10)
def written_out(function: Term, letter: str, count: int, *more: Term) -> Term:
    """A function at the vector of this letter, such as (f0, f1, ...), and at more arguments."""
    first = app("list", *vector(letter, count))
    require(first.free.isdisjoint(function.free) and is_finite(function), "a name is taken, or oo occurs")
    expand = Expansion(dict.fromkeys(app("tuple", first, function, *more).free, REALS))
    return resolved(
        expand.applied(function, [first, *more]), lambda test: not test.free and settled(test) == TRUE
    )


def _dimension(call: Call) -> int:
    return integer_of(call.option("dimension") or call.args[0])


def _plain(call: Call) -> Call:
    """With no option that its definition lacks."""
    kept = call.option("dimension") if call.name in ("at_minima", "piecewise_quadratic") else None
    return Call(call.name, call.args).with_options(dimension=kept)


def _problem(claim: Term, *names: str) -> tuple[Sequent, Call, list[Term], Term]:
    """The claim's context and its call, with the loss on each label and the condition on the scores."""
    call = (context := Sequent.of(claim)).body
    if not (isinstance(call, Call) and call.name in names and call == _plain(call)):
        raise Rejected(f"this procedure concludes {' or '.join(names)}")
    require((count := integer_of(call.args[0])) >= 2, "there must be two classes")
    losses = [written_out(call.args[1], "f", _dimension(call), term_of(y)) for y in range(count)]
    require(all(map(is_finite_real, losses)), "a loss is not a real number")
    require(not any(re.fullmatch("[fpuw][0-9]+", name) for name in context.names), "a name may be taken")
    return context, call, losses, written_out(call.args[2], "f", _dimension(call))


def _shape(term: Term, renamed: Mapping[str, str], shapes: dict[Hashable, int], seen: dict[Term, int]) -> int:
    """A number that two terms share only if they agree up to the order of commutative operands."""
    if term not in seen:
        require(isinstance(term, App | Var) or not term.free, "a loop is not written out")
        key: Hashable = renamed.get(term.name, term.name) if isinstance(term, Var) else term
        if isinstance(term, App) and term.free:
            parts = [_shape(arg, renamed, shapes, seen) for arg in term.args]
            is_unguarded = term.op in ("and", "or") and defined(term) == TRUE
            commutes = is_unguarded or term.op in ("+", "*", "min", "max", "==", "!=")
            key = (term.op, *(sorted(parts) if commutes else parts))
        seen[term] = shapes.setdefault(key, len(shapes))
    return seen[term]


@functools.lru_cache(maxsize=16)
def is_symmetric(losses: tuple[Term, ...], conditions: tuple[Term, ...]) -> bool:
    """Whether a swap and a rotation, which generate all renamings of the classes, change nothing."""
    labels, shapes = list(range(len(losses))), dict[Hashable, int]()

    def outline(order: Sequence[int]) -> object:
        names = {f"{letter}{k}": f"{letter}{image}" for letter in "fp" for k, image in enumerate(order)}
        shape = functools.partial(_shape, renamed=names, shapes=shapes, seen={})
        return dict(zip(order, map(shape, losses), strict=True)), collections.Counter(map(shape, conditions))

    return outline(labels) == outline([1, 0, *labels[2:]]) == outline([*labels[1:], 0])


@procedure
def symmetry(claim: Term) -> Iterator[Need]:
    """`treats_alike(K, L, S, P)`, where renaming the classes only reorders operands and conditions."""
    context, call, losses, allowed = _problem(claim, "treats_alike")
    p, assumed = vector("p", len(losses)), written_out(call.args[3], "p", len(losses))
    require(is_symmetric(tuple(losses), tuple(conjuncts(allowed, assumed))), "the classes are treated apart")
    yield always([], defined(allowed), context)
    yield always(is_distribution(p), defined(assumed), context)
    yield context.is_meaningful


@procedure
def piecewise_smoothness(claim: Term) -> Iterator[Need]:
    """`closed_and_continuous(K, L, S)`, or `piecewise_quadratic(K, L, S)` if no degree is above 2."""
    context, call, losses, allowed = _problem(claim, "closed_and_continuous", "piecewise_quadratic")
    is_quadratic = degree(app("+", *losses), frozenset(context.names)) <= 2
    require(call.name != "piecewise_quadratic" or is_quadratic, "a degree is too high")
    yield from Stationarity([(ONE, loss) for loss in losses], conjuncts(allowed), context).regularity()
    yield from [context.is_meaningful] if claim != call else []


@procedure
def stationarity(claim: Term) -> Iterator[Need]:
    """`at_minima(K, L, S, Q)`, if Q holds where the Karush-Kuhn-Tucker conditions do (the last need)."""
    context, call, losses, allowed = _problem(claim, "at_minima")
    weighted = list(zip(p := vector("p", len(losses)), losses, strict=True))
    has_parameter = any(part.free for part in call.args[:3])
    system = Stationarity(weighted, conjuncts(allowed), context if has_parameter else Sequent())
    is_linear = degree(app("+", *losses), frozenset(context.names)) <= 1
    risk = system.height if is_linear else app("+", *(w * loss for w, loss in weighted))
    wanted = written_out(call.args[3], "p", len(p), app("list", *vector("f", _dimension(call))), risk)
    yield from (context.is_meaningful, *system.regularity())
    yield always(conjuncts(*is_distribution(p), *system.conditions), wanted, context)
