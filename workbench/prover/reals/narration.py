"""The argument behind a step that a decision procedure took, read from its data when somebody asks."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Sequence

from flint import fmpq

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.polynomials import Polynomial, to_term
from workbench.checker.errors import Rejected
from workbench.checker.inequalities.cases import Combination, System, system_of
from workbench.checker.rules.algebra import failure
from workbench.checker.sequents import gap
from workbench.checker.statements import all_of, conjuncts, universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import OO, ZERO, Num, Term, Var, app, is_negative, is_op, subterms
from workbench.checker.unknowns import is_opaque
from workbench.theories.analysis.procedures.covers import INFINITE, Cell, Problem
from workbench.theories.analysis.procedures.expansions import MAX_LENGTH, Germ
from workbench.theories.analysis.procedures.regions import BITS
from workbench.theories.analysis.procedures.scales import Y

from ..explanations import OUTLINES
from ..wording import in_words, plural
from .tidying import factored

_MOST_CASES, _MOST_RELATED = 4, 8
_LONGEST_FACTOR = 4  # summands
_LONGEST_CLAIM, _LONGEST_LINE = 100, 400  # characters


def _comparison(system: System, polynomial: Polynomial, op: str) -> str:
    """A row, with the terms of each sign on a side of their own."""
    terms = polynomial.to_dict().items()
    high, low = (
        system.ring.term(system.ring.context.from_dict({m: side * c for m, c in terms if side * c > 0}))
        for side in (1, -1)
    )
    if low.free and not high.free:
        return f"{low} {op.replace('>', '<').replace('==', '=')} {high}"
    return f"{high} {op.replace('==', '=')} {low}"


class _Rows:
    """The rows of a system with whole coefficients, and where each comes from if that is a tangent."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.scales = [math.lcm(*(int(c.q) for c in row.coeffs())) for row, _ in system.rows]
        self._sources: dict[str, str] = {}
        curved = [atom for atom in system.ring.atoms if is_op(atom, "exp", "log") and atom.free]
        for atom in curved:
            (u,), is_exp = atom.children, is_op(atom, "exp")
            if is_exp:
                self._name(atom - 1 - u, "the tangent of exp at 0")
            else:
                self._name(u - 1 - atom, "the tangent of log at 1")
                self._name(atom * u - u + 1, f"the tangent of log at {u}")
        for first, second in itertools.permutations(curved[:_MOST_RELATED], 2):
            (u,), (v,) = first.children, second.children
            if is_op(first, "exp"):
                at, height = (v, second) if is_op(second, "exp") else (second, v)
                self._name(first - height * (1 + u - at), f"the tangent of exp at {at}")
            elif is_op(second, "log"):
                self._name(u - v - v * (first - second), f"the tangent of log at {v}")

    def _name(self, positive: Term, source: str) -> None:
        with contextlib.suppress(Rejected, KeyError):  # the system may lack the argument's atoms
            if not (top := self.system.ring.fraction(positive)[0]).is_constant():
                self._sources.setdefault(str(top / abs(top.leading_coefficient())), source)

    def said(self, position: int) -> str:
        row, op = self.system.rows[position]
        source = self._sources.get(str(row))
        return _comparison(self.system, row * self.scales[position], op) + f" ({source})" * bool(source)

    def clash(self, combination: Combination) -> str:
        weighted = [(m.value, rows) for m, rows in combination if isinstance(m, Num)]
        sizes = [abs(m) / math.prod(self.scales[row] for row in rows) for m, rows in weighted]
        parts = []
        for size, (_, rows) in zip(sizes, weighted, strict=True):
            factors = list(dict.fromkeys(map(self.said, rows)))
            lead = "the product of " if factors[1:] else "the square of " if rows[1:] else ""
            times = f", taken {size / min(sizes)} times" * (size != min(sizes) and len(sizes) > 2)
            parts.append(lead + " and ".join(factors) + times)
        parts.sort(key=lambda part: ("tangent" in part, part))
        if len(parts) == 2:
            return " would contradict ".join(parts)
        return f"these would add up to a contradiction: {'; '.join(parts)}"


def _as_product(body: Term) -> Term | None:
    """The gap between the sides, if it is a product, a power or a quotient."""
    with contextlib.suppress(Rejected):
        product = factored(gap(body)[0])
        size = -product if is_negative(product) else product
        if is_op(size, "^") or (is_op(size, "*", "/") and all(_splits(size))):
            return product
    return None


def _splits(product: Term) -> Iterator[bool]:
    """Whether it has more than one factor that varies, and whether none is a long sum."""
    yield sum(bool(part.free) + is_op(part, "^", "*") for part in product.children) > 1
    yield all(len(part.children) <= _LONGEST_FACTOR for part in subterms(product) if is_op(part, "+"))


def _by_multipliers(step: Step, named: str) -> list[str]:
    system = system_of(*failure(step.claim), step.data.get("related", False))
    rows, body = _Rows(system), universal_parts(step.claim)[2]
    cases, edges, is_immediate = list[str](), list[str](), True
    leaves = [node for node in step.data["refutation"] if node[0] != "split"]
    for kind, positions, combination in leaves:
        used = positions or [row for _, factors in combination for row in factors]
        if kind == "roots":
            said = f"{' and '.join(map(rows.said, used))} would all hold, which their roots rule out"
        else:
            said = rows.clash(combination)
        # An equation marks the edge of a case, and two short rows only rule out a sign.
        is_sign = (
            len(used) <= 2 and all(len(system.rows[row][0]) <= 2 for row in used) and "tangent" not in said
        )
        is_immediate &= is_sign
        (edges if is_sign or any(system.rows[row][1] == "==" for row in used) else cases).append(said)
    is_curved = any("tangent" in said and "would contradict" in said for said in cases)
    if len(leaves) != 1 and not is_curved and (product := _as_product(body)):
        if str(product).lstrip("-") in step.why:
            return ["the signs of its factors show it"]
        return [f"{named} holds by the signs of the factors of the gap, {product}"]
    if not leaves or (is_immediate and is_op(body, "==")):
        return [f"{named} holds once it is multiplied out"]
    if is_immediate and len(leaves) > 1:
        return [f"{named} follows from the conditions and the signs of its terms"]
    main = sorted(dict.fromkeys(cases or edges), key=lambda said: -said.count("tangent"))
    if len(main) == 1:
        return [f"if {named} failed, {'apart from edge cases, ' * bool(cases and edges)}{main[0]}"]
    shown = main[:_MOST_CASES]
    more = [f"and likewise in {plural(left, 'more case')}"] if (left := len(leaves) - len(shown)) else []
    return [f"if {named} failed, then in one case or another", *shown, *more]


def _leading_term(problem: Problem, end: Term, far: Term, length: int, is_low: bool) -> Term | None:
    """That of the gap at an end, if it is a power with a rational coefficient."""
    with contextlib.suppress(Rejected), precision(BITS):
        x, ((base, _),) = Var(problem.names[0]), Y
        germ = Germ(x.name, end, far, min(length + 2, MAX_LENGTH), problem.integers)
        for scale, size in germ.expansion(gap(problem.body)[0])[:1]:
            if type(size) is fmpq and dict(scale).keys() <= {base}:
                power = dict(scale).get(base, fmpq(0))
                if type(power) is fmpq:
                    power = power if end in INFINITE else -power
                    distance = x if end == ZERO or end in INFINITE else x - end
                    is_above = end == OO or (end != -OO and is_low)
                    distance = distance if is_above or power / 2 == (power / 2).p else app("abs", distance)
                    grown = distance if power == 1 else distance ** to_term(power)
                    return to_term(size) if power == 0 else grown if size == 1 else to_term(size) * grown
    return None


def _cells(problem: Problem, step: Step) -> Iterator[tuple[str, int, Cell]]:
    waiting = [step.data["cell"]]
    for kind, number, point in step.data["nodes"]:
        if kind == "cut":
            waiting += reversed(problem.halves(waiting.pop(), number, point))
        else:
            yield kind, number, waiting.pop()


def _stretch(x: str, low: Term, high: Term) -> str:
    if low == high:
        return f"at {x} = {low}"
    if low in INFINITE:
        return f"for every {x}" if high in INFINITE else f"for {x} <= {high}"
    return f"for {x} >= {low}" if high in INFINITE else f"for {low} <= {x} <= {high}"


def _by_cells(step: Step, named: str) -> list[str]:
    problem = Problem.of(step.claim)
    cells, x = list(_cells(problem, step)), problem.names[0]
    if problem.names[1:]:
        sides = zip(problem.names, step.data["cell"], strict=True)
        box = " and ".join(_stretch(name, *ends) for name, ends in sides)
        return [f"interval arithmetic confirms {named} on {plural(len(cells), 'cell')}, {box}"]
    lines = []
    for is_box, group in itertools.groupby(cells, lambda cell: cell[0] == "box"):
        if is_box:
            ends = [cell[0] for _, _, cell in group]
            where = _stretch(x, ends[0][0], ends[-1][1])
            lines.append(f"{where}, by interval arithmetic" + f" on {len(ends)} cells" * (len(ends) > 1))
            continue
        for kind, length, (side,) in group:
            end, far = side if kind == "low" else side[::-1]
            lead = _leading_term(problem, end, far, length, kind == "low")
            how = f"the gap is {lead} and a smaller rest" if lead else "the leading term of the gap decides"
            lines.append(f"{_stretch(x, *side)}, {how}, by its expansion at {end}")
    if len(lines) == 1:
        return [f"{named} holds {lines[0]}"]
    return [f"{named} holds on each stretch of {x}", *lines]


def _by_solver(step: Step, _: str) -> list[str]:
    _variables, conditions, body = universal_parts(step.claim)
    given = f" wherever {all_of(conjuncts(*conditions))}" if conditions else ""
    opaque: Sequence[Term] = [*dict.fromkeys(t for t in subterms(step.claim) if is_opaque(t))]
    known = f", with {in_words(opaque)} as unknowns that obey the elementary bounds" * bool(opaque)
    return [f"it is left to Z3 that {body}{given}{known}"]


_NARRATORS = {"farkas": _by_multipliers, "cover": _by_cells, "solver": _by_solver}


@functools.lru_cache(maxsize=256)
def narrated(step: Step, is_named: bool) -> list[str]:
    """The step's sentence with its outline filled in, and then the lines that stand under it.

    `is_named` says that the reader has just been told what the step claims.
    """
    body = str(universal_parts(step.claim)[2])
    named = "it" if is_named or len(body) > _LONGEST_CLAIM else body
    with contextlib.suppress(Rejected):
        first, *rest = lines = _NARRATORS[step.rule](step, named)
        if max(map(len, lines)) <= _LONGEST_LINE:
            return [step.why.replace(OUTLINES[step.rule], first), *rest]
    return [step.why]
