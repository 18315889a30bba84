"""Refuse typed text that has two plausible readings, and offer both.

A doubt is about a name that the text leaves free, so binding the name settles it. Certificates
state their reading, and are not doubted again.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from string import ascii_lowercase, digits

from ..checker.operators import FUNCTIONS, LOOPS, QUANTIFIERS
from ..checker.sorts import is_query, sort_of
from ..checker.terms import (
    REALS,
    App,
    Binder,
    Call,
    E,
    Family,
    Scope,
    Term,
    Var,
    fresh,
    is_op,
    substitute,
    subterms,
)
from .calculus import square_root
from .classes import bare_class, names_in_order, read_family
from .constants import refuse_constants_as_variables, refuse_imaginary_unit
from .conventions import closure, read
from .coordinates import Coordinates, in_coordinates
from .errors import InputError
from .greek import GREEK
from .hints import VECTORS
from .losses import CONFUSION, with_indexed_scores
from .mentions import names_of, with_indices
from .named import LOSSES, NEW_FUNCTIONS
from .signatures import SIGNATURES, arguments_of

_LETTERS = {name: letter for name, letter in GREEK.items() if name != "pi"} | {
    **{"omicron": "ο", "varepsilon": "ε", "varphi": "φ", "vartheta": "θ", "lam": "λ", "lamda": "λ"}
}
_INDEXED = re.compile(r"(.+?)_?([0-9]+)")
_COEFFICIENT = re.compile(rf"(?:{'|'.join(_LETTERS)})(?:_?[0-9]+)?|[^\W\d_](?:_?[0-9]+)?")
_GLUED = ("sin", "cos", "tan", "exp", "log", "log2", "ln", "sqrt")
_LOST_POWER = re.compile(r"(.*[^\W\d_])([2-9])")  # as text copied from a PDF has it
_LOOKALIKES = str.maketrans("аеіјорсухАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeijopcyxABEKMHOPCTXABEZHIKMNOPTYX")
_LOSS_NAME = re.compile(f"(?i)loss|huber|savage|sigmoid|entropy|zero_?one|{'|'.join(LOSSES)}")
_PROBABILITY = re.compile(r"(?i)[pq](_?hat|_\w+|[0-9]+)?|prob(ability)?")
_LONGEST_PRODUCT = 40
_LONGEST_OFFER = 400
_CONSTANTS = {
    **dict.fromkeys(("Pi", "PI"), "pi"),
    **dict.fromkeys(("inf", "Inf", "INF", "infty", "Infty", "infinity", "Infinity", "INFINITY"), "oo"),
    **{"True": "true", "TRUE": "true", "False": "false", "FALSE": "false"},
}
_WORDS = {*CONFUSION, *(option.name for each in SIGNATURES.values() for option in each.options)}
_TYPE_IT = "Type the loss's formula, such as max(0, 1 - t)."
_RATES = ("TPR", "FPR", "TNR", "FNR", "PPV", "NPV", "PRECISION", "RECALL", "ACCURACY")


def spelling(name: str) -> tuple[str, str]:
    """The letter and its index, alike for `eps_1`, `epsilon1` and `ε₁`."""
    parts = _INDEXED.fullmatch(name := name.translate(_LOOKALIKES))
    return (_LETTERS.get(parts[1], parts[1]), parts[2]) if parts else (_LETTERS.get(name, name), "")


def _run(text: str, names: Collection[str]) -> list[str] | None:
    """The text as names in a row."""
    runs: dict[int, list[str]] = {len(text): []}
    for start in reversed(range(len(text))):
        for end in sorted(runs):
            if (piece := text[start:end]) in names:
                runs[start] = [piece, *runs[end]]
            elif piece in _GLUED and runs[end]:
                runs[start] = [f"{piece}({'*'.join(runs[end])})"]
    return runs.get(0)


def _factors(name: str, names: Collection[str]) -> list[str] | None:
    if len(name) > _LONGEST_PRODUCT or spelling(name)[0] in _LETTERS.values():
        return None
    if whole := _run(name, names) or (name[:-1] in _GLUED and _run(name, [*"nxyz"])):
        return whole
    for cut in range(1, len(name)):
        if _COEFFICIENT.fullmatch(name[:cut]) and (rest := _run(name[cut:], names)):
            return [name[:cut], *rest]
    return list(filter(None, re.split("(π)", name))) if "π" in name else None


def _respelled(term: Term, texts: Mapping[str, str]) -> Term:
    """For printing only: each text takes the place of a free name, letter for letter."""
    if isinstance(term, Var):
        return Var(texts[term.name], bracketed=term.bracketed) if term.name in texts else term
    if isinstance(term, Scope):
        texts = {name: text for name, text in texts.items() if name not in term.names}
    return term.map(lambda child: _respelled(child, texts))


def _offer(*readings: tuple[str, object]) -> str:
    texts = ((label, str(text)) for label, text in readings)
    return "\n".join(
        f"For {label}, write: {text[:_LONGEST_OFFER]}{' ...' * (len(text) > _LONGEST_OFFER)}"
        for label, text in texts
    )


@dataclass
class _Text:
    typed: Term
    question: Term  # as it is read if no doubt is raised
    defined: frozenset[str]
    bound: frozenset[str]

    def __post_init__(self) -> None:
        self.variables = names_of(self.question)
        self.names = self.variables | self.defined | self.bound | (names_of(self.typed) - self.typed.free)

    def place(self, name: str) -> int | None:
        return next((node.place for node in subterms(self.typed) if node == Var(name)), None)

    def rewritten(self, name: str, text: str) -> Term:
        return _respelled(self.typed, {name: text})

    def as_variable(self, name: str) -> Term:
        if name not in self.question.free:
            return self.question
        if sort_of(self.question) == "truth" and not is_query(self.question):
            return closure(self.question)
        unused = (letter for letter in ascii_lowercase if letter not in {*self.names, *"efpqtxyz"})
        return self.rewritten(name, next(unused, fresh("c", self.names)))

    def either(self, name: str, meaning: str, text: str) -> InputError:
        fix = _offer((meaning, self.rewritten(name, text)), ("the variable", self.as_variable(name)))
        return InputError(f"{name} could be {meaning} or a variable of its own", self.place(name), fix)

    def check_names(self) -> None:
        if "gamma" in self.variables and any(is_op(node, "gamma") for node in subterms(self.question)):
            fix = "For a product, write gamma*(...). Beside the function, the variable needs another name."
            raise InputError("gamma(...) could be the function or a product", self.place("gamma"), fix)
        for name in sorted(self.variables.intersection((*FUNCTIONS, "sum")) - NEW_FUNCTIONS):
            fix = f"Write {name}(x), with brackets. A variable needs another name."
            fix += f" For the inverse, write a{name}(x)." * (f"a{name}" in FUNCTIONS)
            raise InputError(f"{name} is a function, and cannot be a variable", self.place(name), fix)
        powers = [node.children for node in subterms(self.typed) if is_op(node, "^")]
        bases = {base for base, exponent in powers if exponent.free}
        pieces = self.names | {"pi"} | ({"e"} if E in subterms(self.typed) else set())
        spellings: dict[tuple[str, str], list[str]] = {}
        for name in sorted(self.names):
            spellings.setdefault(spelling(name), []).append(name)
        products: dict[str, str] = {}
        for name in names_in_order(self.typed):
            if name in CONFUSION or name in self.bound:
                continue
            if len(name) > 1 and (name not in _WORDS or name == "at"):
                factors = _factors(name, pieces - {name} | ({"e"} if Var(name) in bases else set()))
                products |= {name: "*".join(factors)} if factors else {}
            if name not in self.variables:
                continue
            if constant := "e" if name == "E" and Var(name) in bases else _CONSTANTS.get(name):
                raise self.either(name, f"the constant {constant}", constant)
            twins = [
                other for other in spellings[spelling(name)] if other != name and other not in self.defined
            ]
            if twins and (name not in _WORDS or twins[0] not in self.typed.free):
                raise self.either(name, twins[0], twins[0])
            if name not in products and (power := self.lost_power(name, pieces)):
                raise self.either(name, "a power", power)
        for name in products:
            if name in self.variables:
                fix = _offer(
                    ("a product", _respelled(self.typed, products)), ("one name", self.as_variable(name))
                )
                raise InputError(f"{name} could be a product or one name", self.place(name), fix)
            if defined := sorted(self.defined.intersection(products[name].split("*")) & self.variables):
                cause = f"{name} could hold the defined {defined[0]}, or a parameter"
                raise InputError(cause, self.place(name), f"Write {products[name]}, or use another letter.")

    def lost_power(self, name: str, pieces: set[str]) -> str | None:
        """`ax2` beside x, or a free `x2` beside a bound x. Beside `x1`, it is one of a series."""
        if not (found := _LOST_POWER.fullmatch(name)) or {f"{found[1]}0", f"{found[1]}1"} & self.names:
            return None
        stem, others = found[1], pieces - {name}
        if stem in self.names:
            factors = None if stem in self.typed.free or stem in self.defined else [stem]
        else:
            factors = _factors(stem, others)
        return f"{'*'.join(factors)}^{found[2]}" if factors else None

    def check_parts(self, term: Term, bound: frozenset[str]) -> None:
        if isinstance(term, Family):
            self.check_class(term, bound)
        elif isinstance(term, Binder):
            self.check_loop(term, bound)
        elif isinstance(term, Call):
            for formula in arguments_of(term, "class", "class or number"):
                if sort_of(formula) == "truth" or is_op(formula, "sign"):
                    self.check_bare(formula, bound)
            for loss in arguments_of(term, "loss"):
                self.check_loss(loss, bound)
            for metric in arguments_of(term, "metric"):
                _check_metric(metric, bound)
            if (
                term.name == "normal_mean"
                and is_op(spread := term.args[2], "^")
                and not is_op(root := square_root(spread), "sqrt")
            ):
                fix = f"Write N(m, {spread}) for the variance, or Normal(m, {root}*{root}) for the deviation."
                raise InputError(
                    f"{spread} could be the variance or the standard deviation", spread.place, fix
                )
        inner = bound.union(term.names) if isinstance(term, Scope) else bound
        for child in term.children:
            self.check_parts(child, inner)

    def check_loop(self, loop: Binder, bound: frozenset[str]) -> None:
        indices = {name for name, domain in loop.variables if domain != REALS}
        pieces = {*bound, *loop.names, *digits}
        for name in sorted((loop.free & self.variables) - bound):
            stem, *subscripts = name[:_LONGEST_PRODUCT].split("_")
            runs = (_run(each, pieces | self.names) for each in subscripts)
            varying = indices.intersection(piece for run in runs for piece in run or ())
            for index in sorted(
                varying | set(subscripts).intersection(loop.names if loop.kind != "forall" else ())
            ):
                fix = f"Write each index in square brackets, as in {stem}[{index}] or {stem}[{index}][1]."
                raise InputError(f"{name} would not change with {index}", self.place(name), fix)

    def check_class(self, family: Family, bound: frozenset[str]) -> None:
        _check_transposes(family.body, bound)
        body = read_family(family, dict.fromkeys(bound, REALS)).body
        unused = [name for name in family.point_names if name not in body.free]
        is_constant = len(unused) == family.dimension
        letters = {*"xyz", *(name[0].lower() for name in unused)}
        for point in (point for point in unused if is_constant and point.partition("_")[2] in body.free):
            raise InputError(f"{point} has no definition", family.place, "Write a formula: {x: x >= a}.")
        for name in sorted((family.body.free & family.free & self.variables) - bound):
            stem = spelling(name)[0].partition("_")[0].lower()
            like = [point for point in unused if point.lower() == name.lower()]
            for point in unused:
                if name.startswith(point) and _COEFFICIENT.fullmatch(factor := name.removeprefix(point)):
                    raise self.either(name, "a product", f"{point}*{factor}")
            if like or (is_constant and (stem in letters or name.endswith(family.point_names))):
                error = self.either(name, "a coordinate", (like or unused)[0])
                raise InputError(
                    error.cause, error.place, f"{error.fix}\n{VECTORS}" if not like else error.fix
                )

    def check_bare(self, formula: Term, bound: frozenset[str]) -> None:
        _check_transposes(formula, bound)
        self.names |= set("xyz")
        family = bare_class(formula, dict.fromkeys(bound, REALS))
        point = family.point_names
        for name in sorted((formula.free - bound).union(point)):
            if name in point and name != "x" and name[0] == "x" and "x" in point:
                others = [each for each in point if len(each) == 1]
            elif re.fullmatch(r"[yz]_?[0-9]+|[YZ]", name) and name[0].lower() not in point:
                others, point = list(point), (*point, name)
            else:
                continue
            fix = _offer(
                ("a parameter", f"{{{_head(others)}: {formula}}}"),
                ("a coordinate", f"{{{_head(point)}: {formula}}}"),
            )
            raise InputError(f"{name} could be a parameter or a coordinate", self.place(name), fix)

    def check_loss(self, loss: Term, bound: frozenset[str]) -> None:
        free = loss.free - bound
        for name in sorted(free):
            if formula := LOSSES.get(name.lower()):
                raise InputError(
                    f"{name} has no definition",
                    self.place(name),
                    f"Write {name.lower()}(t), which is {formula}.",
                )
            if _LOSS_NAME.search(name) and name in self.variables and (len(free) == 1 or "_" not in name):
                raise InputError(f"{name} has no definition", self.place(name), _TYPE_IT)
        if any(is_op(node, "index") for node in subterms(with_indexed_scores(loss))):
            for name in sorted(name for name in free if re.fullmatch("f_?[0-9]+", name)):
                raise self.either(name, "a score", f"f[{name.lstrip('f_')}]")
            for index in (node.children[1] for node in subterms(loss) if is_op(node, "index")):
                if str(index) in free - {"y"}:
                    raise InputError(
                        f"the label {index} has no range", self.place(str(index)), "Give it a sum of its own."
                    )
            return
        self.names |= {"t", "y"} if "t" in loss.free else set("tyuxz")
        for label in sorted(free & self.variables & {"y", "Y"}):
            fix = (
                "For the label, write the loss in the margin t = y*f(x), and give any other loss on "
                "negative examples as negative=.\nFor a parameter or the margin, use another letter."
            )
            raise InputError(f"{label} could be the label or a variable of its own", self.place(label), fix)
        if sort_of(loss) == "function" or "t" in loss.free:
            return
        if isinstance(loss, Var) and not re.fullmatch("[a-z]", loss.name):
            raise InputError(f"{loss} has no definition", loss.place, _TYPE_IT)
        if loss.free and not free:
            name = min(loss.free)
            fix = _offer(("the margin", f"{name} -> {loss}"), ("a constant loss", f"t -> {loss}"))
            raise InputError(f"{name} could be the margin or the variable outside", loss.place, fix)
        for name in free:
            if not _COEFFICIENT.fullmatch(name) and name.lower() != "margin" and _is_scaled(loss, name):
                fix = f"{_TYPE_IT} If it is the margin, write {name} -> {loss}."
                raise InputError(f"{name} has no definition", self.place(name), fix)
            if name[0] == "t" and _COEFFICIENT.fullmatch(name[1:]) and not _COEFFICIENT.fullmatch(name):
                raise self.either(name, "a product", f"t*{name[1:]}")
        for name in filter(_PROBABILITY.fullmatch, free):
            linked = substitute(loss, {name: Var("(1/(1 + exp(-t)))")})
            fix = _offer(("a margin", f"{name} -> {loss}"), ("a probability with the logistic link", linked))
            raise InputError(f"{name} could be a margin or a probability", self.place(name), fix)


def _is_scaled(term: Term, name: str) -> bool:
    """Whether the term is the name, times a number and plus a number."""
    parts = [child for child in term.children if name in child.free]
    is_step = is_op(term, "+", "*", "neg") or (is_op(term, "/") and name not in term.children[1].free)
    return term == Var(name) or (is_step and len(parts) == 1 and _is_scaled(parts[0], name))


def _head(point: Iterable[str]) -> str:
    names = ", ".join(point)
    return f"({names})" if "," in names else names


def _check_transposes(formula: Term, bound: frozenset[str]) -> None:
    for node in subterms(formula):
        match node:
            case App("^", (Var(), Var(name))) if re.fullmatch("T[xyz]?", name) and name not in bound:
                raise InputError(f"{node} looks like a transpose", node.place, VECTORS)


def _check_metric(metric: Term, bound: frozenset[str]) -> None:
    for name in sorted(metric.free - bound):
        if name.upper() in _RATES and not metric.free.isdisjoint(CONFUSION):
            fix = "Write the metric in TP, FP, FN, TN and prior, as in 2*TP/(2*TP + FP + FN)."
            raise InputError(f"{name} has no definition", metric.place, fix)


def _lone_extremes(term: Term) -> list[Term]:
    return [node for node in subterms(term) if is_op(node, "min", "max") and not node.children[1:]]


def _check_extremes(typed: Term, plain: Term) -> None:
    """One that is left with a single argument has met no vector."""
    places = {node.place for node in _lone_extremes(typed)}
    for node in _lone_extremes(plain) if places else ():
        if node.free and node.place in places:
            fix = "Declare a vector, as in x in R^d; or name the variable: sup(x where x > 0: TERM)."
            raise InputError(f"{node} could be over coordinates, or over a variable", node.place, fix)


def _check_quantifier(scope: Binder) -> None:
    """`exists x: x^2 == a iff a >= 0` is seldom meant to run on to a side that has no x."""
    if scope.kind in QUANTIFIERS and is_op(scope.body, "implies", "iff"):
        left, right = (with_indices(side, frozenset(scope.names)).free for side in scope.body.children)
        if right and right.isdisjoint(scope.names) and not left.isdisjoint(scope.names):
            fix = "Put brackets around the quantifier with its statement, or use `where` for a condition."
            cause = f"{scope.body.children[1]} could be inside {scope.kind} or outside"
            raise InputError(cause, scope.place, fix)


def refuse_doubts(
    typed: Term, question: Term, defined: Iterable[str] = (), bound: frozenset[str] = frozenset()
) -> None:
    """`question` is the reading of `typed`. `defined` are further names that a product may be made of."""
    text = _Text(typed, question, frozenset(defined), bound)
    text.check_parts(typed, bound)
    text.check_names()


def read_typed(typed: Term, defined: Collection[str] = ()) -> Term:
    """Read what a user typed, or refuse it."""
    return read_with_vectors(typed, defined).term


def read_with_vectors(typed: Term, defined: Collection[str] = ()) -> Coordinates:
    plain = in_coordinates(typed)
    question = read(plain.term, {})
    refuse_constants_as_variables(typed)
    refuse_imaginary_unit(question)
    _check_extremes(typed, plain.term)
    binders = [node for node in subterms(typed) if isinstance(node, Binder)]
    for binder in binders:
        _check_quantifier(binder)
    if plain.term is not typed:  # a short loop has been written out
        text = _Text(typed, question, frozenset(), frozenset())
        for loop in (binder for binder in binders if binder.kind in LOOPS):
            text.check_loop(loop, frozenset(names_of(typed) - typed.free))
        for name in sorted((plain.names | plain.term.free).intersection(defined) - names_of(typed)):
            fix = "Rename it. To index a defined list, write square brackets."
            raise InputError(f"an index here could mean the defined {name}, or a new variable", fix=fix)
    refuse_doubts(plain.term, question, (*defined, *plain.names))
    return replace(plain, term=question)
