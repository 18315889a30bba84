"""From wanted weights back to parameters. It is a guess, which callers must confirm."""

import contextlib
from collections.abc import Iterator, Sequence

from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of
from workbench.checker.terms import ONE, ZERO, App, Family, Term, Var, app, is_op, substitute
from workbench.reading.parser import form

from .flattening import flattened, powers_of
from .procedures.conditions import leaves

_INVERSES = {"abs": "w", "sqrt": "w^2", "exp": "log(w)", "log": "exp(w)"}


def _preimage(weight: Term, name: str, target: Term) -> Term:
    """The value of one variable at which the weight meets the target."""
    ring = Ring(weight)
    (atom, *others) = (atom for atom in ring.atoms if name in atom.free)
    rest, *between, slope = powers_of(ring, ring.polynomial(weight), atom)
    if others or any(part != ZERO for part in between):
        raise Undecided("the weight is not one power of the parameter")
    found = cancelled((target - rest) / slope)
    if len(between) % 2 == 0 and between:
        found = form("sign(w)*abs(w)^(1/n)", w=found, n=len(between) + 1)
    elif between:
        found = app("sqrt", found) if len(between) == 1 else form("w^(1/n)", w=found, n=len(between) + 1)
    if isinstance(atom, App) and atom.op in _INVERSES:
        return _preimage(atom.args[0], name, form(_INVERSES[atom.op], w=found))
    if atom != Var(name):
        raise Undecided("the function has no inverse here")
    return found


def rescaled(family: Family, parameters: list[Term]) -> Iterator[list[Term]]:
    """The parameters; then scaled to meet a constraint on their length, such as w1^2 + w2^2 == 1."""
    yield parameters
    for leaf in leaves(all_of(flattened(family).conditions)):
        require(is_op(leaf, *COMPARISONS), "a quantifier remains")
        ring = Ring(leaf.children[0])
        level = -(polynomial := ring.polynomial(leaf.children[0]))(*[0] * len(ring.atoms))
        if level > 0 and all(sum(exponents) == 2 for exponents in (polynomial + level).monoms()):
            length = ring.term((polynomial + level) / level * (4 if is_op(leaf, "<") else 1))
            scale = app(
                "sqrt", substitute(length, dict(zip(family.parameter_names, parameters, strict=True)))
            )
            yield [term / scale for term in parameters]


def inverse(names: Sequence[str], *tiers: Sequence[tuple[Term, Term]]) -> list[Term]:
    """Parameters that give each weight its target, whose variables must not be among `names`.

    Where the wishes conflict, an earlier tier wins.
    """
    known: dict[str, Term] = {}
    for tier in map(list, tiers):
        while tier := [(weight, target) for weight, target in tier if weight.free - known.keys()]:
            weight, target = tier.pop(
                min(range(len(tier)), key=lambda i: len(tier[i][0].free - known.keys()))
            )
            unknown = [name for name in names if name in weight.free and name not in known]
            for name in sorted(unknown, key=lambda name: sum(name in other.free for other, _ in tier)):
                ring = Ring(weight)
                idle = ZERO if ring.polynomial(weight).total_degree() == 1 else ONE
                fixed = {other: idle for other in unknown if other != name}
                with contextlib.suppress(Rejected):
                    known |= fixed | {name: substitute(_preimage(weight, name, target), known | fixed)}
                    break
    return [known.get(name, ONE) for name in names]
