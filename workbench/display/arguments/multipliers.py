"""What the multipliers of a Farkas certificate say: which facts add up to the claim."""

import contextlib
import itertools
import math
from collections.abc import Iterator

from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.arithmetic.polynomials import Polynomial, cancelled
from workbench.checker.errors import Rejected
from workbench.checker.farkas import Combination, System, system_of
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.algebra import failure
from workbench.checker.sequents import gap
from workbench.checker.statements import all_of, universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Num, Term, is_negative, is_op, subterms
from workbench.prover.reals.tidying import as_product
from workbench.prover.wording import plural

_MOST_CASES, _MOST_RELATED = 4, 8
_LONGEST_FACTOR = 4  # summands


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


def _gaps(system: System, statement: Term) -> Iterator[Polynomial]:
    """For each comparison in a statement, the polynomial whose sign it is about."""
    for left, right in (node.children for node in subterms(statement) if is_op(node, *COMPARISONS)):
        with contextlib.suppress(Rejected, KeyError):
            if top := system.ring.fraction(left - right)[0]:
                yield top / top.leading_coefficient()


class _Rows:
    """The rows of a system with whole coefficients, and where each comes from."""

    def __init__(self, system: System, claim: Term) -> None:
        _, conditions, body = universal_parts(claim)
        self.system, self.is_strict = system, is_op(body, "<", ">")
        self.gaps, self.given = list(_gaps(system, body)), list(_gaps(system, all_of(conditions)))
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
        op = ">=" if source and op == ">" and not self.is_strict else op
        return _comparison(self.system, row * self.scales[position], op) + f" ({source})" * bool(source)

    def _is_given(self, position: int) -> bool:
        row = self.system.rows[position][0]
        return str(row) in self._sources or row / row.leading_coefficient() in self.given

    def _is_case(self, position: int) -> bool:
        """The search tries each sign of a product in turn."""
        row, op = self.system.rows[position]
        return len(row) == 1 and op != ">=" and not self._is_given(position)

    def _denies_claim(self, position: int) -> bool:
        """The row gives a sign to the gap of the claim, or to one of its factors, and is no condition."""
        row, op = self.system.rows[position]
        is_condition = self._is_given(position) and (op == "==" or position in self.system.root.rows)
        return not is_condition and str(row) not in self._sources and any(top % row == 0 for top in self.gaps)

    def _product(self, rows: list[int]) -> str:
        factors = list(dict.fromkeys(map(self.said, rows)))
        equations = [row for row in rows if self.system.rows[row][1] == "=="]
        if len(rows) == 2 and len(equations) == 1:
            other = self.system.rows[rows[rows[0] in equations]][0]
            factor = self.system.ring.term(other / other.leading_coefficient())
            return f"{self.said(*equations)}, multiplied by {factor}"
        lead = "the product of " if factors[1:] else "the square of " if rows[1:] else ""
        return lead + " and ".join(factors)

    def _denial(self, alone: list[int]) -> int | None:
        """Of the rows that may deny the claim, the likeliest."""

        def promise(position: int) -> tuple[int, bool, bool]:
            row, op = self.system.rows[position]
            return len(row), not self._is_given(position), op == ">"

        return max(filter(self._denies_claim, alone), key=promise, default=None)

    def leaf(self, kind: str, positions: list[int], combination: Combination) -> tuple[int, str]:
        """How much a case of the refutation teaches, from 0 to 4, and what it says."""
        if kind == "roots":
            clash = " and ".join(map(self.said, positions))
            worth = 1 + 2 * any(map(self._denies_claim, positions))
            return worth, f"otherwise {clash} would all hold, which their roots rule out"
        weighted = [
            (abs(multiplier.value) / math.prod(self.scales[row] for row in rows), rows)
            for multiplier, rows in combination
            if isinstance(multiplier, Num)
        ]
        denial = self._denial(alone := [rows[0] for _, rows in weighted if len(rows) == 1])
        unit = next((size for size, rows in weighted if rows == [denial]), 1)
        parts = sorted(
            self._product(rows) + f", times {size / unit}" * (size != unit and len(weighted) > 2)
            for size, rows in weighted
            if rows != [denial]
        )
        if denial is None or not parts:
            return len(weighted) > 2, f"otherwise these would add up to a contradiction: {'; '.join(parts)}"
        said = f"it comes down to {parts[0]}" if len(parts) == 1 else f"it is the sum of {'; '.join(parts)}"
        if len(weighted) == 2 and all(len(self.system.rows[row][0]) == 1 for row in alone):
            return 0, said  # it only rules out a sign
        if cases := [self.said(row) for row in alone if row != denial and self._is_case(row)]:
            return 2, f"where {' and '.join(cases)}, {said}"
        return 3 + ("tangent" in said), said


def _as_product(body: Term) -> Term | None:
    """The gap between the sides, if it is a product, a power or a quotient."""
    with contextlib.suppress(Rejected):
        product = as_product(gap(body)[0])
        size = -product if is_negative(product) else product
        if is_op(size, "^") or (is_op(size, "*", "/") and all(_splits(size))):
            return product
    return None


def _splits(product: Term) -> Iterator[bool]:
    """Whether its numerator has more than one factor that varies, and whether none is a long sum."""
    top = product.children[0] if is_op(product, "/") else product
    factors = top.children if is_op(top, "*") else (top,)
    yield sum(bool(part.free) + is_op(part, "^") for part in factors) > 1
    yield all(len(part.children) <= _LONGEST_FACTOR for part in subterms(product) if is_op(part, "+"))


def _is_identity(body: Term) -> bool:
    with contextlib.suppress(Rejected):
        return is_op(body, "==", "<=", ">=") and cancelled(body.children[0] - body.children[1]) == ZERO
    return False


def by_multipliers(step: Step, named: str) -> list[str]:
    body = universal_parts(step.claim)[2]
    if _is_identity(body):
        return [f"{named} holds once it is multiplied out"]
    rows = _Rows(system_of(*failure(step.claim), step.data.get("related", False)), step.claim)
    leaves = [rows.leaf(*node) for node in step.data["refutation"] if node[0] != "split"]
    best = max((worth for worth, _ in leaves), default=0)
    main = list(dict.fromkeys(said for worth, said in leaves if worth == best))
    is_curved = best > 1 and any("tangent" in said for said in main)
    if not is_curved and any(map(pieces, subterms(body))):
        return [f"{named} holds case by case: put in the branch that applies, and compare the sides"]
    if len(leaves) != 1 and not is_curved and (product := _as_product(body)):
        if str(product).lstrip("-") in step.why:
            return ["the signs of its factors show it"]
        return [f"{named} holds by the signs of the factors of the gap, {product}"]
    if not best and len(leaves) != 1:
        return [f"{named} follows from the conditions and the signs of its terms"]
    if main == [f"it comes down to {named}"]:
        return []
    if len(main) == 1:
        return main if named == "it" else [f"{named} holds: {main[0]}"]
    more = [f"and likewise in {plural(left, 'more case')}"] if (left := len(main) - _MOST_CASES) > 0 else []
    return [f"{named} holds in each of its parts and cases", *main[:_MOST_CASES], *more]
