"""Show that some functions are analytic and independent, so that points can be put in general position."""

import contextlib
import random
from collections.abc import Iterator, Sequence

from flint import arb_mat

from workbench.checker.arithmetic.balls import enclose, ends, precision
from workbench.checker.arithmetic.polynomials import to_term, whole
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, App, Binder, Term, Var, applied
from workbench.prover.citing import Citation, function
from workbench.prover.instances import with_identities
from workbench.prover.proving import prove

_ENTIRE = ("exp", "sin", "cos", "sinh", "cosh")


def _operation(term: Term) -> tuple[str, Term, Sequence[Term]]:
    """The term as a sum or a product, with a constant, or as an entire function of its operand."""
    match term:
        case _ if not term.free:
            return "+", term, ()
        case App("neg", operands):
            return "*", -ONE, operands
        case App("^", (base, exponent)) if (count := whole(exponent) or -1) >= 0:
            return "*", ONE, [base] * count
        case App(name, operands) if name in ("+", "*", *_ENTIRE):
            return name, ONE if name == "*" else ZERO, operands
    raise Undecided(f"{term} may not be analytic")


def _program(f: Binder) -> dict[Term, tuple[str, Term, list[int]]]:
    """Each subterm after its operands, with its operation and their positions."""
    found: dict[Term, tuple[str, Term, list[int]]] = {Var(x): ("x", ZERO, [i]) for i, x in enumerate(f.names)}

    def position(term: Term) -> int:
        if term not in found:
            name, constant, operands = _operation(term)
            found[term] = name, constant, [*map(position, operands)]
        return list(found).index(term)

    for term in f.body.children:
        position(term)
    return found


def _probes(dimension: int, count: int) -> Iterator[list[list[int]]]:
    """The origin and the axes give linear functions a sparse inverse. Others need scattered probes."""
    if count <= dimension + 1:
        axes = [[int(i == axis) for i in range(dimension)] for axis in range(dimension)]
        yield [*axes, [0] * dimension][:count]
    source, reach = random.Random(count), range(-3 * count, 3 * count + 1)
    yield [*map(list, zip(*(source.sample(reach, count) for _ in range(dimension)), strict=True))]


def by_analytic_basis(claim: Term) -> Step:
    """`are_generic(f, d, m)`."""
    f, dimension, count = claim.children
    if not isinstance(f, Binder):
        raise Undecided("the functions have no variable")
    program, size = _program(f), len(f.body.children)
    for probes in _probes(len(f.names), size):
        with contextlib.suppress(ZeroDivisionError, Rejected):
            with precision(128 + 32 * size):
                values = arb_mat([[*map(enclose, applied(f, *probe).children)] for probe in probes])
                inverse = [[to_term(ends(entry.mid())[0]) for entry in row] for row in values.inv().tolist()]
            citation = Citation(
                "analytic_basis",
                d=dimension,
                m=count,
                r=len(program),
                g=function(f.names, list(program)),
                names=[name for name, _, _ in program.values()],
                c=[constant for _, constant, _ in program.values()],
                at=[operands for _, _, operands in program.values()],
                chosen=[*map(list(program).index, f.body.children)],
                f=f,
                probes=[
                    [x for x, weight in zip(probes, row, strict=True) if weight != ZERO] for row in inverse
                ],
                weights=[[weight for weight in row if weight != ZERO] for row in inverse],
            )
            return citation.step(prover=with_identities(prove))
    raise Undecided("the functions may be dependent")
