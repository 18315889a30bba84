"""The text of theories, in which functions, lists and classes can be variables. Nothing is implicit in it."""

import itertools
import re
from collections.abc import Container, Mapping, Sequence

from ..checker.operators import FUNCTIONS, NUMBER_SETS
from ..checker.terms import App, Binder, Call, Declaration, Term, Var, app, is_op, substitute, subterms
from ..checker.theory import Definition
from .errors import InputError
from .parser import Dialect, parse, unplaced
from .shapes import Option, declarations, scoped

Macros = Mapping[str, tuple[tuple[str, ...], Term]]  # a user's definitions: parameters and body
_SETS = {name: App(name, ()) for name in (*NUMBER_SETS, "classes", "valued", "functions", "booleans")}
_OPERATORS = (
    *("len", "is_class", "points", "concepts", "parameters"),
    *("functions", "lists", "extended", "class_or"),
)
_LOOPS = ("sum", "prod", "min", "max", "all", "any", "list")
HEAD = re.compile(r"(\w+)\(([^()]*(?:\([^()]*\)[^()]*)*)\)\s*(?::=|[:=])\s*(.*)", re.DOTALL)


class _Schematic(Dialect):
    binders = ("inf", "sup")
    aggregates = _LOOPS

    def __init__(self, defined: Container[str], written_out: Macros) -> None:
        self.defined, self.written_out = defined, written_out

    def domain(self, term: Term, element: Term, in_loop: bool) -> Term:
        return term

    def declarations(self, head: Sequence[Term]) -> tuple[Declaration, ...]:
        """In `(a, b, k in Z)` all three would be whole, which weakens a hypothesis unseen."""
        items = [part for item in head for part in (item.children if is_op(item, "tuple") else (item,))]
        for item, following in itertools.pairwise(items):
            if isinstance(item, Var) and is_op(following, "in") and following.children[1] != Var("R"):
                raise InputError(f"{item} needs a domain of its own", item.place, f"Write {item} in R.")
        return declarations(head)

    def index(self, whole: Term, position: Term) -> Term:
        return app("index", whole, position)

    def call(self, name: str, arguments: Sequence[Term | Option], place: int | None) -> Term:
        args = tuple(argument for argument in arguments if isinstance(argument, Term))
        options = {each[0].name: each[1] for each in arguments if not isinstance(each, Term)}
        if name in self.written_out and len(args) == len(arguments) == len(self.written_out[name][0]):
            parameters, body = self.written_out[name]
            return substitute(body, dict(zip(parameters, args, strict=True)))
        if name in FUNCTIONS and FUNCTIONS[name] not in (None, len(args)):
            raise InputError(f"{name} takes {FUNCTIONS[name]} argument(s)", place)
        if name in self.defined and name not in FUNCTIONS:
            return Call(name, args, tuple(sorted(options.items())), place=place)
        if options:
            raise InputError(f"{name} has no options", place)
        return app(name, *args) if name in (*FUNCTIONS, *_OPERATORS) else app("apply", Var(name), *args)

    def optimum(self, binder: Term) -> Term:
        return binder

    def looped(
        self, kind: str, body: Term, loops: Sequence[tuple[Term, Term | None]], place: int | None
    ) -> Term:
        if not all(is_op(head, "in") for head, _ in loops):
            raise InputError("a loop needs a range", place, "Write for i in 0..n, or for x in a list.")
        variables = tuple(declared for head, _ in loops for declared in declarations([head]))
        return scoped(Binder(kind, variables, tuple(test for _, test in loops if test), body, place=place))


def read_schema(
    text: str, defined: Container[str], given: Container[str] = (), written_out: Macros | None = None
) -> Term:
    """`defined` holds the names that are called, and `given` the variables that may be free.

    An option that is named `classes` hides that domain.
    """
    sets = {name: domain for name, domain in _SETS.items() if name != "classes" or name not in given}
    term = substitute(unplaced(parse(text, dialect=_Schematic(defined, written_out or {}))), sets)
    for scope in (node for node in subterms(term) if isinstance(node, Binder)):
        called = {node.name for node in subterms(scope) if isinstance(node, Call)}
        if hidden := [name for name, over in scope.variables if name in called and is_op(over, "functions")]:
            raise InputError(f"the function {hidden[0]} has the name of a definition", source=text)
    if stray := sorted(name for name in term.free if name not in given):
        raise InputError(f"{stray[0]} is neither declared nor defined", source=text)
    return term


def read_definition(text: str, defined: Container[str], abbreviation: bool) -> Definition:
    """`name(a, b, *, needed, optional=default): BODY`. Options follow the star."""
    if not (head := HEAD.fullmatch(text)):
        raise InputError("write define NAME(PARAMETERS): BODY", source=text)
    positional, _, named = head[2].partition("*")
    parameters = tuple(re.findall(r"\w+", positional))
    options: dict[str, Term | None] = {}
    for name, _, default in (part.strip().partition("=") for part in named.split(",") if part.strip()):
        options[name] = read_schema(default, defined, (*parameters, *options)) if default else None
    body = read_schema(head[3], defined, (*parameters, *options))
    return Definition(head[1], parameters, tuple(options.items()), body, abbreviation)
