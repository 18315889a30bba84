"""The values of gamma at whole and half numbers, and its functional equation."""

import functools
from fractions import Fraction

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import is_whole
from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.steps import Step
from workbench.checker.terms import Num, Term, app, is_op
from workbench.prover.assembly import body_of, linked
from workbench.prover.citing import Citation

from .cases import holds, tidied
from .plans import Plan, by, cited, planned, shown, with_value

_LARGEST = 1000


def is_classical(term: Term, context: Sequent) -> bool:
    if not is_op(term, "gamma"):
        return False
    argument, counts = cancelled(term.children[0]), whole_names(context.variables)
    if isinstance(argument, Num):
        return argument.value.denominator <= 2 and abs(argument.value) < _LARGEST
    return any(is_whole(cancelled(argument - shift), counts) for shift in (0, Fraction(1, 2)))


def _as_written(context: Sequent, term: Term, law: Step) -> Step:
    own, value = body_of(law).children
    return linked(context, app("==", term, value), shown, app("==", term, own), law)


def lowered(context: Sequent, term: Term, steps: int) -> Step:
    """`gamma(x + steps) == x*(x + 1)*...*gamma(x)`."""
    return _as_written(
        context, term, cited(context, "gamma_step", {"x": cancelled(term.children[0] - steps), "n": steps})
    )


def of_gamma(context: Sequent, term: Term) -> Plan:
    argument, counts = cancelled(term.children[0]), whole_names(context.variables)
    for part, count in enumerate(cancelled(argument - shift) for shift in (1, Fraction(1, 2))):
        if is_whole(count, counts) and holds(context, app(">=", count, 0)):
            law = Citation("gamma_values", context, n=count)
            step = _as_written(context, term, law.step(claim=law.instance.parts[part], prover=shown))
            found = tidied(body_of(step).children[1], context)
            why = ("gamma(n + 1) is factorial(n)", "gamma(1/2) is sqrt(pi), and gamma(x + 1) is x*gamma(x)")[
                part
            ]
            return Plan(found, why, functools.partial(with_value, context, step, found))
    if not (isinstance(argument, Num) and argument.value.denominator == 2):
        raise Undecided("gamma has no closed form here")
    half = app("gamma", Fraction(1, 2))
    step, known = lowered(context, half, int(Fraction(1, 2) - argument.value)), planned(context, half)
    scaled = body_of(step).children[1]
    found = tidied(known.value / cancelled(scaled / app("gamma", argument)), context)
    links = app("==", term, half * (found / known.value)), app("==", half * (found / known.value), found)

    def proof() -> Step:
        first = by("rewriting", context.under(links[0]), step, equations=[(half, scaled)])
        second = by("rewriting", context.under(links[1]), known.proof(), equations=[(half, known.value)])
        return linked(context, app("==", term, found), shown, first, second)

    return Plan(found, known.why, proof)
