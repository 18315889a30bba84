"""Functions that can be put in general position."""

from flint import arb_mat

from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.registry import procedure
from workbench.checker.sequents import is_finite_real
from workbench.checker.terms import TRUE, App, Binder, Call, Term, Var, applied, is_op

_ENTIRE = ("+", "*", "neg", "exp", "sin", "cos", "sinh", "cosh")


def _is_entire(term: Term) -> bool:
    match term:
        case _ if not term.free or isinstance(term, Var):
            return is_finite_real(term) and defined(term) == TRUE
        case App("^", (base, exponent)) if (whole(exponent) or -1) >= 0:
            return _is_entire(base)
    return is_op(term, *_ENTIRE) and all(map(_is_entire, term.children))


@procedure
def analytic_basis(claim: Term, probes: list[list[Term]]) -> None:
    """`are_generic(f, d, m)`: the m functions are entire, and their values at m probes are independent.

    A product of nonzero combinations of them is then analytic and not 0, so it vanishes on no open set.
    """
    match claim:
        case Call("are_generic", (Binder("->", body=App("list", functions)) as f, dimension, count), ()):
            require(len(functions) == integer_of(count) == len(probes), "each function needs a probe")
        case _:
            raise Rejected("this procedure concludes are_generic(f, d, m)")
    require({len(f.names), *map(len, probes)} == {integer_of(dimension)}, "a point has another dimension")
    require(all(map(_is_entire, functions)), "a function may not be analytic")
    with precision(128 + 32 * len(probes)):
        determinant = arb_mat([[*map(enclose, applied(f, *probe).children)] for probe in probes]).det()
    require(determinant > 0 or determinant < 0, "the functions may be dependent")
