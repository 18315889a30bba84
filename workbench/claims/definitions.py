"""What the name of a `let` or a `define` stands for, and which names are too near to one."""

import itertools
from collections.abc import Collection, Container, Mapping, Sequence

from ..checker.operators import FUNCTIONS
from ..checker.sorts import sort_of
from ..checker.terms import REALS, Call, Family, Scope, Term, Var, is_op, substitute, subterms
from ..reading.classes import read_class, read_family
from ..reading.coordinates import in_coordinates
from ..reading.doubts import refuse_doubts, spelling
from ..reading.errors import InputError
from ..reading.hints import is_typo
from ..reading.limits import MAX_CHARACTERS
from ..reading.losses import CONFUSION, read_loss
from ..reading.mentions import names_of
from ..reading.named import NEW_FUNCTIONS
from ..reading.parser import Dialect, unplaced
from ..reading.shapes import Option
from ..reading.signatures import SIGNATURES

_SUPPLIED = {"eps", "eta", "U", "t", "f", "y", *CONFUSION}
_LONG_NAME = 3  # shorter names are a letter away from too many others


def _kinds(term: Term) -> list[str]:
    """What each child is to a query."""
    if not isinstance(term, Call):
        return [""] * len(term.children)
    signature = SIGNATURES[term.name]
    options = {option.name: option.kind for option in signature.options}
    last = len(signature.arguments) - 1
    kinds: list[str] = [signature.arguments[min(i, last)].kind for i in range(len(term.args))]
    return kinds + [options.get(name, "") for name, _ in term.options]


def _self_contained(term: Term, kind: str, bound: frozenset[str] = frozenset()) -> Term:
    """The term with its classes' parameters and its losses' margins bound, out of a quantifier's reach."""
    is_class = isinstance(term, Family) or (
        kind.startswith("class") and (sort_of(term) == "truth" or is_op(term, "sign"))
    )
    if isinstance(term, Var) and term.name in bound:
        return term
    if is_class or kind == "loss":
        # A point's domain takes its size from outside.
        sizes = (domain.free for _, domain in term.point) if isinstance(term, Family) else ()
        outer = dict.fromkeys(bound.union(*sizes), REALS)
        query = Call("vc" if is_class else "convex", (term,))
        if is_class:
            term = in_coordinates(query, outer).term.children[0]
            query = Call(query.name, (term,))
        explicit = read_class(term, outer) if is_class else read_loss(term, query, outer)
        explicit = read_family(explicit, outer) if isinstance(explicit, Family) else explicit
        refuse_doubts(query, Call(query.name, (explicit,)), bound=frozenset(outer))
        return explicit
    inner = bound.union(term.names) if isinstance(term, Scope) else bound
    parts = zip(term.children, _kinds(term), strict=True)
    return term.rebuilt([_self_contained(child, kind, inner) for child, kind in parts])


def _hides_margin(loss: Term, definitions: Mapping[str, Term], bound: frozenset[str]) -> bool:
    """Whether a definition of t leaves the loss with no variable."""
    return "t" in definitions and not isinstance(loss, Scope) and expanded(loss, definitions).free <= bound


def expanded(
    term: Term, definitions: Mapping[str, Term], kind: str = "", bound: frozenset[str] = frozenset()
) -> Term:
    """Names stand for their text. A quantifier binds only what a definition would leave free on its own."""
    if term.free.isdisjoint(definitions):
        return term
    if kind == "loss" and term != Var("t") and "t" in term.free and _hides_margin(term, definitions, bound):
        fix = "Name the margin, as in u -> max(0, 1 - u)."
        raise InputError(f"t could be the margin or the defined {definitions['t']}", term.place, fix)
    if isinstance(term, Var):
        meaning = definitions[term.name]
        return meaning if meaning.free.isdisjoint(bound) else _self_contained(meaning, kind)
    if isinstance(term, Scope):
        definitions = {name: meaning for name, meaning in definitions.items() if name not in term.names}
        bound = bound.union(term.names)
    parts = zip(term.children, _kinds(term), strict=True)
    return term.rebuilt([expanded(child, definitions, kind, bound) for child, kind in parts])


def _place(name: str, typed: Term) -> int | None:
    return next(node.place for node in subterms(typed) if node == Var(name))


def _not_defined(name: str, defined: str, typed: Term) -> InputError:
    fix = f"Write {defined}, or bind the variable, as in forall {name}: ..."
    return InputError(f"{name} is not defined, but {defined} is", _place(name, typed), fix)


def refuse_near_misses(typed: Term, question: Term, definitions: Mapping[str, Term], strict: bool) -> None:
    """A mistyped name is a variable, and most statements are false for some value of a variable.

    `strict` is for a line that such a mistake would let pass. It doubts short names too.
    """
    for name in sorted(question.free.intersection(definitions) - _SUPPLIED) if strict else ():
        cause = f"a definition uses {name} above the line that defines {name}"
        raise InputError(cause, fix=f"Move `let {name}` up, or give the variable another name.")
    for name in sorted((typed.free & question.free).difference(definitions)) if strict else ():
        for defined in (each for each in definitions if spelling(each) == spelling(name)):
            raise _not_defined(name, defined, typed)
    known = _SUPPLIED.union(definitions, *(meaning.free for meaning in definitions.values()))
    for name in sorted((typed.free & names_of(question)) - known):
        for defined in definitions:
            is_long = min(len(name), len(defined)) > 1 and max(len(name), len(defined)) >= _LONG_NAME
            is_alike = name.casefold() == defined.casefold() or len(name) > 1
            if is_typo(name, defined) and (is_long or (strict and is_alike and name in question.free)):
                raise _not_defined(name, defined, typed)


class WithDefinitions(Dialect):
    """A user's text, in which each call of a `define` is written out."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self.defined: dict[str, tuple[tuple[str, ...], Term]] = {}
        self.names, self.functions = names, self.defined
        self.passed_inward: dict[str, str] = {}  # names in the arguments of a function that binds them too

    def define(self, name: str, parameters: tuple[str, ...], body: Term) -> None:
        if name in FUNCTIONS.keys() - NEW_FUNCTIONS or len(set(parameters)) < len(parameters):
            raise InputError(f"{name} is a function already, or repeats a parameter", fix="Rename it.")
        body = unplaced(_self_contained(body, "", frozenset(parameters)))
        if strays := sorted(body.free - {*parameters, "eps", "eta"}):
            fix = "Add it to the parameters, or bind it. Write a class in braces."
            raise InputError(f"{strays[0]} is no parameter of {name}", fix=fix)
        self.defined[name] = parameters, body

    def refuse_strays(self, typed: Term, question: Term, lets: Container[str]) -> None:
        """Refuse a free variable that has the name of a function, or of a variable inside one."""
        for name in sorted(name for name in typed.free & question.free if name not in lets):
            if name in self.defined and name not in _SUPPLIED:
                fix = f"Write {name}({', '.join(self.defined[name][0])}), or bind it: forall {name}: ..."
                raise InputError(f"{name} is defined as a function", _place(name, typed), fix)
            if function := self.passed_inward.get(name):
                cause = f"{name} could be the variable inside {function}, or another"
                raise InputError(cause, _place(name, typed), f"Bind it here, or write {function} out.")

    def call(self, name: str, arguments: Sequence[Term | Option], place: int | None) -> Term:
        if name not in self.defined:
            return super().call(name, arguments, place)
        parameters, body = self.defined[name]
        given = [argument for argument in arguments if isinstance(argument, Term)]
        if not len(given) == len(arguments) == len(parameters):
            raise InputError(f"{name} takes {', '.join(parameters)}, and no options", place)
        values = dict(zip(parameters, given, strict=True))
        for scope in (node for node in subterms(body) if isinstance(node, Scope)):
            passed = frozenset().union(*(values[each].free for each in scope.free & values.keys()))
            if scope.kind in ("class", "->") and (shared := sorted(passed.intersection(scope.names))):
                cause = f"{shared[0]} could be the variable inside {name}, or another"
                raise InputError(cause, place, f"Rename it here, or write {name} out.")
            if captured := [each for each in sorted(passed) if each.partition("_")[2] in scope.names]:
                cause = f"{captured[0]} could change with the variable inside {name}, or not"
                raise InputError(cause, place, "Write its index in square brackets, or rename it.")
            inside = (values[each].free for each in scope.body.free & scope.free & values.keys())
            self.passed_inward |= dict.fromkeys(frozenset().union(*inside).intersection(scope.names), name)
        if next(itertools.islice(subterms(meaning := substitute(body, values)), MAX_CHARACTERS, None), None):
            raise InputError(f"written out, {name} is past the limit of {MAX_CHARACTERS:,} symbols", place)
        return meaning
