"""Formulas as SMT-LIB. Every symbol is generated here, so a user's text never reaches a solver.

An undefined subterm gets an arbitrary value: state what must be defined with `definedness.truly`.
No transcendental function is ever encoded, because solvers answer wrongly about them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from .arithmetic.balls import enclose, ends, precision
from .arithmetic.polynomials import to_term
from .definedness import is_whole
from .errors import TooLarge, Undecided
from .evaluate import holds, unrolled
from .operators import COMPARISONS, QUANTIFIERS, SHORTHAND
from .printer import digits
from .statements import form, longhand
from .terms import OO, ZERO, App, Binder, Declaration, Num, Term, Var, app, applied, is_op

_MAX_EXPONENT = 256
_MAX_UNROLLED = 2000
_ITSELF = Var("#")
Symbols = Mapping[str, str]


@dataclass
class _Block:
    """The symbols that one quantifier, or the script itself, introduces."""

    sorts: dict[str, str] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    named: dict[tuple[Term, tuple[str, ...]], str] = field(default_factory=dict)


def _numeral(value: Fraction) -> str:
    size = f"{digits(abs(value.numerator))}.0"
    size = size if value.denominator == 1 else f"(/ {size} {digits(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size


def joined(op: str, parts: Sequence[str], empty: str) -> str:
    return f"({op} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


def commands(sorts: Mapping[str, str], facts: Iterable[str]) -> str:
    declarations = (f"(declare-const {symbol} {sort})" for symbol, sort in sorts.items())
    return "\n".join((*declarations, *(f"(assert {fact})" for fact in facts)))


class Script:
    """Declarations and assertions. `symbols` maps each declared name to its SMT-LIB symbol."""

    def __init__(self, variables: Iterable[Declaration] = (), formulas: Iterable[Term] = ()) -> None:
        self.blocks = [_Block()]
        self.sorts: dict[str, str] = {}
        self.symbols: dict[str, str] = {}
        self.nonlinear = self.quantified = False
        self.declare(variables)
        self.add(*formulas)

    def declare(self, variables: Iterable[Declaration]) -> None:
        for name, domain in variables:
            self.symbols[name] = self._variable(domain, self.symbols, self.blocks[0])

    def add(self, *formulas: Term) -> None:
        for formula in formulas:
            encoded = self._formula(formula, self.symbols)
            self.blocks[0].facts.append(encoded)

    @property
    def logic(self) -> str:
        sorts = "IRA" if "Int" in self.sorts.values() else "RA"
        return f"{'' if self.quantified else 'QF_'}{'N' if self.nonlinear else 'L'}{sorts}"

    def text(self) -> str:
        return commands(self.blocks[0].sorts, self.blocks[0].facts)

    def _symbol(self, sort: str, block: _Block) -> str:
        symbol = f"v{len(self.sorts)}"
        self.sorts[symbol] = block.sorts[symbol] = sort
        return symbol

    def _real(self, symbol: str) -> str:
        return f"(to_real {symbol})" if self.sorts[symbol] == "Int" else symbol

    def _variable(self, domain: Term, symbols: Symbols, block: _Block) -> str:
        symbol = self._symbol("Int" if is_op(domain, "Z", "N", "range") else "Real", block)
        if not is_op(domain, "R", "Z"):
            inside = self._inside(self._real(symbol), domain, symbols)
            block.facts.append(inside)
        return symbol

    def _inside(self, number: str, domain: Term, symbols: Symbols) -> str:
        """Membership of a number that is already known to be whole where the domain needs that."""
        match domain:
            case App("R" | "Z"):
                return "true"
            case App("N"):
                return f"(>= {number} 0.0)"
            case App("range", (low, high)):
                return f"(<= {self._number(low, symbols)} {number} {self._number(high, symbols)})"
            case App("set", elements):
                return joined("or", [f"(= {number} {self._number(e, symbols)})" for e in elements], "false")
        raise Undecided(f"the domain {domain} has no encoding")

    def _formula(self, term: Term, symbols: Symbols) -> str:
        match term:
            case App("true" | "false" as constant):
                return constant
            case App("and" | "or" | "not" | "implies" | "iff" | "if" as op, args):
                name = {"implies": "=>", "iff": "=", "if": "ite"}.get(op, op)
                return f"({name} {' '.join(self._formula(arg, symbols) for arg in args)})"
            case App(op, sides) if op in COMPARISONS and any(side in (OO, -OO) for side in sides):
                for side in sides:
                    if side not in (OO, -OO):
                        self._number(side, symbols)  # whatever has an encoding is finite
                return str(holds(app(op, *(side if side in (OO, -OO) else 0 for side in sides)))).lower()
            case App(op, (left, right)) if op in COMPARISONS:
                name = {"==": "=", "!=": "distinct"}.get(op, op)
                return f"({name} {self._number(left, symbols)} {self._number(right, symbols)})"
            case App("in", (element, domain)):
                inside = self._inside(self._number(element, symbols), domain, symbols)
                if not is_op(domain, "Z", "N", "range") or self._is_whole(element, symbols):
                    return inside
                return f"(and {inside} {self._formula(app('==', element, app('floor', element)), symbols)})"
            case Binder(kind) if kind in QUANTIFIERS:
                return self._quantifier(term, symbols)
        raise Undecided(f"{str(term)[:80]} has no encoding")

    def _is_whole(self, term: Term, symbols: Symbols) -> bool:
        return is_whole(term, frozenset(name for name in term.free if self.sorts[symbols[name]] == "Int"))

    def _quantifier(self, binder: Binder, outer: Symbols) -> str:
        self.quantified = True
        self.blocks.append(block := _Block())
        symbols = dict(outer)
        for name, domain in binder.variables:
            symbols[name] = self._variable(domain, symbols, block)
        conditions = [self._formula(condition, symbols) for condition in binder.conditions]
        body = self._formula(binder.body, symbols)
        self.blocks.pop()
        guard = joined("and", [*block.facts, *conditions], "true")
        bound = " ".join(f"({symbol} {sort})" for symbol, sort in block.sorts.items())
        return f"({binder.kind} ({bound}) ({'=>' if binder.kind == 'forall' else 'and'} {guard} {body}))"

    def _defined_by(self, term: Term, symbols: Symbols, sort: str, definition: Term) -> str:
        """A symbol for the one value of `#` that meets the definition, in the outermost block possible."""
        used = tuple(symbols.get(name, "") for name in sorted(term.free))
        block = next(
            (b for b in reversed(self.blocks) if not b.sorts.keys().isdisjoint(used)), self.blocks[0]
        )
        if (term, used) not in block.named:
            symbol = block.named[term, used] = self._symbol(sort, block)
            fact = self._formula(definition, {**symbols, "#": symbol})
            block.facts.append(fact)
        return self._real(block.named[term, used])

    def _number(self, term: Term, symbols: Symbols) -> str:
        match term:
            case Num(value):
                return _numeral(value)
            case Var(name) if name in symbols:
                return self._real(symbols[name])
            case App("+" | "*" | "neg" | "/" as op, args):
                varying = sum(not isinstance(arg, Num) for arg in args)
                self.nonlinear |= (op == "*" and varying > 1) or (op == "/" and not isinstance(args[1], Num))
                if op == "/" and args[1] == ZERO:
                    return "0.0"
                return f"({op.replace('neg', '-')} {' '.join(self._number(arg, symbols) for arg in args)})"
            case App("if", (condition, chosen, other)):
                branches = f"{self._number(chosen, symbols)} {self._number(other, symbols)}"
                return f"(ite {self._formula(condition, symbols)} {branches})"
            case App("min" | "max" as op, (first, *rest)):
                best = self._number(first, symbols)
                for rival in (self._number(arg, symbols) for arg in rest):
                    best = f"(let ((a {best}) (b {rival})) (ite ({'<' if op == 'min' else '>'} a b) a b))"
                return best
            case App("^", (base, Num(exponent))):
                return self._power(base, exponent, symbols)
            case App("floor", (inner,)):
                return self._defined_by(term, symbols, "Int", form("w <= u < w + 1", u=inner, w=_ITSELF))
            case App("root", (Binder() as function, _)):
                with precision(64):
                    low, high = map(to_term, ends(enclose(term)))
                zero = form("p == 0 and a <= w <= b", p=applied(function, _ITSELF), a=low, w=_ITSELF, b=high)
                return self._defined_by(term, symbols, "Real", zero)
            case App(op) if op in SHORTHAND:
                return self._number(longhand(term), symbols)
            case Binder("sum" | "prod" | "min" | "max"):
                return self._number(unrolled(term, _MAX_UNROLLED), symbols)
        raise Undecided(f"{str(term)[:80]} has no encoding")

    def _power(self, base: Term, exponent: Fraction, symbols: Symbols) -> str:
        if max(abs(exponent.numerator), exponent.denominator) > _MAX_EXPONENT:
            raise TooLarge("the exponent is too large for a solver")
        if exponent < 0:
            return self._number(1 / base**-exponent, symbols)
        if exponent.denominator == 1:
            factor = self._number(base, symbols)
        else:
            definition = form("0 <= w and w^n == max(u, 0)", w=_ITSELF, n=exponent.denominator, u=base)
            factor = self._defined_by(base ** Fraction(1, exponent.denominator), symbols, "Real", definition)
        self.nonlinear |= exponent.numerator > 1 and not isinstance(base, Num)
        return f"(let ((a {factor})) {joined('*', ['a'] * exponent.numerator, '1.0')})"
