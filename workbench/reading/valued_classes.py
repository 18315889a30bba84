"""Classes of functions: tables with any labels, and the queries that take them."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ..checker.arithmetic.signs import is_complex
from ..checker.sorts import Domains, sort_of
from ..checker.terms import (
    ONE,
    OO,
    TRUE,
    ZERO,
    Call,
    Family,
    Num,
    Term,
    Text,
    Var,
    app,
    is_op,
    subterms,
    term_of,
)
from .errors import InputError
from .signatures import MEASURES, SIGNATURES, arguments_of

TAKE_FUNCTIONS = frozenset(each.name for each in MEASURES) - {"vc_density"}
_ALSO_TAKE_FUNCTIONS = ("size", "restrict", "on_vectors")
_MEASURES_OF_FUNCTIONS = "Ask for pdim, fat, natarajan, graph_dim or ds_dim."


def _labels(row: Term, number: Callable[[Term], Term]) -> list[Term]:
    """Each letter of a word is a label, and so is each item of a list. A bare name stands for itself."""
    if is_op(row, "list", "tuple"):
        items = (Text(item.name) if isinstance(item, Var) else item for item in row.children)
        return [item if isinstance(item, Text | Num) else _closed(number(item)) for item in items]
    if not isinstance(row, Text | Var):
        fix = 'Write table("011", "101"), or table([1, 10], [3, 10]).'
        raise InputError(f"rows must be quoted text or lists, not {row}", row.place, fix)
    word = row.value if isinstance(row, Text) else row.name
    if strange := [letter for letter in word if letter.isspace() or letter in ",;."]:
        fix = 'Write one letter for each label, as in "120", or a list such as [1, 2.5, 0].'
        raise InputError(f"in the row {row}, {strange[0]!r} could be a label or a separator", row.place, fix)
    if "-" in word and any(map(str.isdigit, word)):
        raise InputError(f"in the row {row}, '-' could be a label or a sign", row.place, "Write a list.")
    return [Num(Fraction(letter)) if letter in "0123456789" else Text(letter) for letter in word]


def _closed(label: Term) -> Term:
    if label.free:
        raise InputError(f"the label {label} has a variable", label.place, "Write {x -> ...} for a formula.")
    return label


def _as_words(rows: list[list[Term]]) -> tuple[Term, ...]:
    return tuple(Text("".join("01"[label == ONE] for label in row)) for row in rows)


def read_table(call: Call, number: Callable[[Term], Term]) -> Call:
    """Rows of 0s and 1s become words, which are sets. Any others become lists, which are functions."""
    if all(isinstance(row, Text) and not row.value.strip("01") for row in call.args):
        return call
    if len(call.args) == 1 and call.args[0].children and is_op(call.args[0].children[0], "list"):
        call = replace(call, args=call.args[0].children)
    rows = [_labels(row, number) for row in call.args]
    for typed, row in zip(call.args, rows, strict=True):
        if len(row) != len(rows[0]):
            cause = f"the row {typed} has {len(row)} label(s), but the first has {len(rows[0])}"
            raise InputError(cause, typed.place, "Give every row one label for each point.")
    if {label for row in rows for label in row} <= {ZERO, ONE}:
        return replace(call, args=_as_words(rows))
    return replace(call, args=tuple(app("list", *row) for row in rows))


def _with_any_labels(subject: Term) -> Term:
    """A file that a measure of functions is asked of may hold any labels."""
    match subject:
        case Call("load") if subject.option("format") in (None, Text("table")):
            return subject.with_options(labels=subject.option("labels") or TRUE)
        case Call("restrict", (inner, points)):
            return subject.rebuilt((_with_any_labels(inner), points))
    return subject


def _as_sets(subject: Term, call: Call, bound: Domains) -> Term:
    if sort_of(subject, bound) != "valued":
        return subject
    if isinstance(subject, Call) and subject.name == "restrict":
        return subject.rebuilt((_as_sets(subject.args[0], call, bound), subject.args[1]))
    if isinstance(subject, Call) and subject.name == "packed":
        from .packing import signs_as_sets

        if word := signs_as_sets(str(subject.args[0])[1:-1]):
            return Call("packed", (Text(word),), place=subject.place)
    if isinstance(subject, Call) and subject.name == "table":
        rows = [list(row.children) for row in subject.args]
        if {label for row in rows for label in row} <= {term_of(-1), ONE}:
            return replace(subject, args=_as_words(rows))
    fix = f"{_MEASURES_OF_FUNCTIONS} For sets, write 0s and 1s, or a condition as in {{x: a*x >= 1}}."
    raise InputError(f"{call.name} needs sets, and this class holds more than 0s and 1s", subject.place, fix)


def with_labels(call: Call, bound: Domains) -> Call:
    """A call that has been read, with each class as one of functions or of sets, as the query needs."""
    for subject in (each for each in call.args if sort_of(each, bound) == "valued"):
        if is_complex(subject) or OO in subterms(subject):
            raise InputError("the labels of a class must be real numbers or words", subject.place)
    if call.name in TAKE_FUNCTIONS:
        _check_scale(call)
        return replace(call, args=(_with_any_labels(call.args[0]), *call.args[1:]))
    if call.name in _ALSO_TAKE_FUNCTIONS or call.name not in SIGNATURES:
        return call
    classes = set(arguments_of(call, "class", "class or number"))
    return replace(call, args=tuple(_as_sets(a, call, bound) if a in classes else a for a in call.args))


def _check_scale(call: Call) -> None:
    match call.name, call.args[-1]:
        case "fat", Num(margin) if margin <= 0:
            raise InputError("the margin must be positive", call.args[-1].place, "With none, ask for pdim.")
        case "covering" | "packing", Num(radius) if radius < 0:
            raise InputError("a distance cannot be negative", call.args[-1].place)
        case "rademacher", Family(point=point) if any(is_op(over, "R", "Z", "N", "C") for _, over in point):
            raise InputError(
                "this class has infinitely many points", call.place, "Add a list: rademacher(H, [1, 2, 3])."
            )
        case "rademacher", points if len(call.args) > 1 and points == app("list"):
            raise InputError("rademacher needs at least one point", points.place)
