"""A symbol that Python's operators and NumPy's functions turn into a term."""

import functools
import math
import numbers
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

from ..checker.errors import MAX_NESTING
from ..checker.operators import UNARY
from ..checker.sorts import sort_of
from ..checker.statements import form
from ..checker.terms import FALSE, LABELS, OO, TRUE, Binder, Num, Term, Var, app, fresh, is_op, substitute
from ..reading.errors import InputError
from ..reading.named import FORMULAS, SYNONYMS

LABEL = Var("#label")  # a tracer that holds it is a vector, with an entry for each label
_FORMULAS = {
    **{name: f"{name}(t)" for name in UNARY if name != "factorial"},
    **{name: f"{plain}(t)" for name, plain in SYNONYMS.items() if name.startswith("arc")},
    **{"log1p": FORMULAS["log1p"], "log10": FORMULAS["log10"], "expit": FORMULAS["sigmoid"]},
    **{"absolute": "abs(t)", "fabs": "abs(t)", "square": "t^2", "reciprocal": "1/t", "negative": "-t"},
    **{"positive": "t", "exp2": "2^t", "expm1": "exp(t) - 1", "logit": "log(t/(1 - t))"},
    **{"log_expit": "-log(1 + exp(-t))", "ndtr": "(1 + erf(t/sqrt(2)))/2"},
    **{"add": "t + u", "subtract": "t - u", "multiply": "t*u", "divide": "t/u", "floor_divide": "floor(t/u)"},
    **{"power": "t^u", "float_power": "t^u", "hypot": "sqrt(t^2 + u^2)", "logaddexp": "log(exp(t) + exp(u))"},
    **{"maximum": "max(t, u)", "fmax": "max(t, u)", "minimum": "min(t, u)", "fmin": "min(t, u)"},
    **{"less": "t < u", "less_equal": "t <= u", "greater": "t > u", "greater_equal": "t >= u"},
    **{"equal": "t == u", "not_equal": "t != u", "heaviside": "0 if t < 0 else 1 if t > 0 else u"},
}
_CONNECTIVES = {
    **{"logical_and": "and", "logical_or": "or", "logical_not": "not", "logical_xor": "!="},
    **{"bitwise_and": "and", "bitwise_or": "or", "invert": "not", "bitwise_xor": "!="},
}
_REDUCTIONS = {"sum": "sum", "prod": "prod", "max": "max", "amax": "max", "min": "min", "amin": "min"}
# The constants that Python has rounded before a symbol meets them.
_ROUNDED = {"1": 1.0, "pi": math.pi, "e": math.e, "log(2)": math.log(2), "sqrt(2)": math.sqrt(2)}
_TYPED_DIGITS, _LARGEST_PART = 12, 1000
_BRANCHING = (
    "Write np.where(t < 1, 1 - t, 0) for `if`, np.maximum and np.minimum for max and min, "
    "& | ~ for and, or, not, and (a <= x) & (x <= b) for a chain."
)


def _unrounded(number: float) -> Term:
    """A float stands for the decimal that it prints as, unless it is a rounded 1/3, pi or the like."""
    printed = Decimal(str(number))
    if len(printed.normalize().as_tuple().digits) > _TYPED_DIGITS:
        for text, size in _ROUNDED.items():
            for power in (1, -1):
                ratio = Fraction(float(number) / size**power).limit_denominator(_LARGEST_PART)
                if abs(ratio.numerator) <= _LARGEST_PART and math.isclose(
                    ratio * size**power, number, rel_tol=4e-16
                ):
                    factor = (
                        "r"
                        if text == "1"
                        else f"r/{text}"
                        if power < 0
                        else text
                        if ratio == 1
                        else f"r*{text}"
                    )
                    return form(factor, r=ratio)
    return Num(Fraction(printed))


def term_for(given: Any) -> Term:
    """A tracer, a number, a SymPy object or a list of them."""
    sympy = sys.modules.get("sympy")
    match given:
        case Tracer():
            return given.term
        case bool():
            return TRUE if given else FALSE
        case _ if sympy and isinstance(given, sympy.Basic):
            from ..backends.symbolic import from_sympy

            return from_sympy(given)
        case numbers.Rational():
            return Num(Fraction(int(given.numerator), int(given.denominator)))
        case float() | numbers.Real() | Decimal() if not math.isnan(given):
            return _unrounded(given) if math.isfinite(given) else OO if given > 0 else -OO  # type: ignore[arg-type,operator]
        case list() | tuple():
            return app("list", *map(term_for, given))
        case _ if hasattr(given, "tolist") and not isinstance(given, numbers.Real):
            return term_for(given.tolist())
    raise InputError(f"{given!r:.40} cannot be read as a term", fix="Return a number or a condition.")


def as_number(term: Term) -> Term:
    return app("if", term, 1, 0) if sort_of(term) == "truth" else term


@dataclass
class Trace:
    """What the tracers of one call share."""

    labels: int | None = None  # how many scores a multiclass loss has, if that is a number
    refusal: InputError | None = None  # it stands even if the function catches it

    def refuse(self, cause: str, fix: str) -> NoReturn:
        self.refusal = self.refusal or InputError(cause, fix=fix)
        raise self.refusal


def _operator(name: str, reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Tracer", *others: Any) -> "Tracer":
        return self.applied(name, *others, self) if reflected else self.applied(name, self, *others)

    return method


@dataclass(frozen=True, eq=False)
class Tracer:
    term: Term
    trace: Trace

    def _of(self, term: Term) -> "Tracer":
        if term.depth > MAX_NESTING:
            self.trace.refuse(
                f"operations are nested past the limit of {MAX_NESTING}", "Type it, with a `sum`."
            )
        return replace(self, term=term)

    def _entry(self, term: Term) -> Term:
        """Beside the scores, a list has an entry for each label."""
        return app("index", term, LABEL) if is_op(term, "list") and LABEL.name in self.term.free else term

    def applied(self, name: str, *given: Any) -> "Tracer":
        terms = [self._entry(term_for(each)) for each in given]
        if name in _CONNECTIVES:
            if any(sort_of(term) != "truth" for term in terms):
                fix = "Write ** for a power, and brackets around each comparison: (a <= x) & (x <= b)."
                self.trace.refuse("& | ~ or ^ is applied to a number", fix)
            return self._of(app(_CONNECTIVES[name], *terms))
        numbers = list(map(as_number, terms))
        if name in ("matmul", "dot", "inner"):
            is_over_labels = any(LABEL.name in term.free for term in terms)
            return (
                self._of(app("*", *numbers))._reduced("sum")
                if is_over_labels
                else self._of(app("dot", *numbers))
            )
        if name == "remainder":
            return self._of(app("%", *numbers))
        if name not in _FORMULAS:
            self.trace.refuse(f"{name} cannot be traced", "Write it with operators and elementary functions.")
        return self._of(form(_FORMULAS[name], **dict(zip("tu"[: len(numbers)], numbers, strict=True))))

    def _reduced(self, kind: str) -> "Tracer":
        if LABEL.name not in self.term.free:
            fix = "Write w @ x, np.linalg.norm(x - c), or the coordinates x[0], x[1] and so on."
            self.trace.refuse(f"only the scores of a multiclass loss have a {kind} here", fix)
        index = fresh("j", self.term.free)
        body = substitute(as_number(self.term), {LABEL.name: Var(index)})
        return self._of(Binder(kind, ((index, LABELS),), (), body))

    def __array_ufunc__(self, ufunc: Any, method: str, *given: Any, **options: Any) -> "Tracer":
        if method != "__call__" or options:
            self.trace.refuse(
                f"{ufunc.__name__} cannot be traced in this form", "Call it plainly, with no option."
            )
        return self.applied(ufunc.__name__, *given)

    def __array_function__(self, function: Any, _: Any, given: tuple[Any, ...], options: Any) -> "Tracer":
        name = function.__name__
        match name, (*given, *([options["ord"]] if "ord" in options else ())):
            case _ if options.keys() - {"ord"}:
                pass
            case "where", (test, chosen, other) if sort_of(term_for(test)) == "truth":
                return self._of(
                    app("if", term_for(test), *(as_number(term_for(each)) for each in (chosen, other)))
                )
            case "clip", (inner, low, high):
                return self._of(term_for(inner)).clip(low, high)
            case "dot" | "inner", (_, _):
                return self.applied(name, *given)
            case "norm", (_, *order) if LABEL.name not in self.term.free and len(order) < 2:
                return self._of(app("norm", self.term, *map(term_for, order)))
            case _, (_,) if name in _REDUCTIONS:
                return self._reduced(_REDUCTIONS[name])
        self.trace.refuse(
            f"np.{name} cannot be traced in this form", "Use operators, np.where and np.maximum."
        )

    def clip(self, low: Any, high: Any) -> "Tracer":
        bounded = self if low is None else self.applied("maximum", self, low)
        return bounded if high is None else self.applied("minimum", bounded, high)

    def astype(self, kind: Any) -> "Tracer":
        if sort_of(self.term) != "truth" and kind is not float:
            self.trace.refuse("astype cannot be traced", "Write np.floor, or leave it out.")
        return self if kind is bool else self._of(as_number(self.term))

    def __getitem__(self, index: Any) -> "Tracer":
        if isinstance(index, slice | tuple) or (isinstance(index, numbers.Integral) and int(index) < 0):
            self.trace.refuse("only one coordinate can be taken at a time", "Write x[0], x[1] and so on.")
        position = term_for(index)
        if LABEL.name in self.term.free:
            return self._of(substitute(self.term, {LABEL.name: position}))
        following = Num(position.value + 1) if isinstance(position, Num) else position + 1
        return self._of(app("index", self.term, following))  # coordinates count from 1

    def __pow__(self, exponent: Any, modulus: Any = None) -> "Tracer":
        power = self.applied("power", self, exponent)
        if modulus is not None and not (isinstance(exponent, numbers.Integral) and int(exponent) >= 0):
            self.trace.refuse("pow may stand for a modular inverse here", "Write x**k % m.")
        return power if modulus is None else power.applied("remainder", power, modulus)

    def __len__(self) -> int:
        if LABEL.name not in self.term.free or self.trace.labels is None:
            self.trace.refuse(
                "a symbol has no length", "Write x[0] and x[1], w @ x, or np.sum of the scores."
            )
        return self.trace.labels

    def __iter__(self) -> Iterator["Tracer"]:
        return (self[label] for label in range(len(self)))

    def __bool__(self) -> NoReturn:
        self.trace.refuse("the function branches on its argument", _BRANCHING)

    def __float__(self) -> NoReturn:
        self.trace.refuse(
            "the function turns its argument into a float", "Write np.exp for math.exp, and so on."
        )

    def __index__(self) -> NoReturn:
        self.trace.refuse(
            "the function counts or indexes with its argument", "Use np.where, or type the formula."
        )

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        self.trace.refuse(
            "the function puts its argument into an array", "Use it as it is: np.maximum(0, 1 - t)."
        )

    def _sympy_(self) -> Any:
        from ..backends.symbolic import to_sympy

        return to_sympy(self.term)

    sum, prod, max, min = map(
        functools.partial(functools.partialmethod, _reduced), ("sum", "prod", "max", "min")
    )
    dot = __matmul__ = _operator("matmul")
    __rmatmul__ = _operator("matmul", reflected=True)
    __neg__, __pos__, __abs__, __invert__ = map(_operator, ("negative", "positive", "absolute", "invert"))
    __floor__, __ceil__ = _operator("floor"), _operator("ceil")
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("less", "less_equal", "greater", "greater_equal"))
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")
    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", reflected=True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", reflected=True)
    __rpow__ = _operator("power", reflected=True)
    __and__ = __rand__ = _operator("bitwise_and")
    __or__ = __ror__ = _operator("bitwise_or")
    __xor__ = __rxor__ = _operator("bitwise_xor")
