"""A Python function for each row of the table of signatures. stub.py declares them for editors."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..checker.sorts import sort_of
from ..checker.statements import conjuncts
from ..clock import DEFAULT_TIMEOUT
from ..reading.errors import InputError
from ..reading.signatures import SIGNATURES, Signature
from ..results.result import Result
from .arguments import Expression, call, expression
from .asking import put

_LONGEST_TYPESET = 2000


class HypothesisClass(Expression):
    """A class that a builder such as `dual` or `halfspaces` has made. Any query takes it."""

    def __repr__(self) -> str:
        return self.source

    def _repr_latex_(self) -> str | None:
        from ..display.latex import latex
        from ..reading.conventions import read
        from ..reading.parser import parse

        try:
            return f"${latex(read(parse(self.source, limit=_LONGEST_TYPESET)))}$"
        except InputError:
            return None  # the notebook shows the text, and a query names the cause


def ask(question: Any, *, timeout: float = DEFAULT_TIMEOUT) -> Result:
    """Answer any expression of the language, within `timeout` seconds.

    >>> ask("vc({x: a <= x <= b}) == 2").status
    'proved'
    """
    text = expression(question)
    if not text.symbols:
        return put(text.source, text.pieces, timeout)
    from ..reading.losses import standing_conditions
    from .sympy_objects import assumptions, by_name, closed

    symbols = by_name(text.symbols)
    if text.term is not None and sort_of(text.term) == "truth":
        return replace(put(str(closed(text.term, symbols)), timeout=timeout), symbols=symbols)
    assumed = assumptions(symbols)
    result = put(text.source, text.pieces, timeout)
    # A value holds under any assumption, but a counterexample may lie outside one.
    if result.question is not None and result.status in ("refuted", "undefined"):
        stated = conjuncts(*standing_conditions(result.question))
        if lost := [condition for condition in assumed if condition not in stated]:
            fix = f"Type the question as text, with its range: forall ... where {lost[0]}: ..."
            raise InputError(f"the answer depends on {lost[0]}, which this question cannot assume", fix=fix)
    return replace(result, symbols=symbols)


def _python_signature(signature: Signature) -> inspect.Signature:
    make = inspect.Parameter
    kind = make.VAR_POSITIONAL if signature.variadic else make.POSITIONAL_OR_KEYWORD
    parameters = [make(p.name, kind, default=None if p.optional else make.empty) for p in signature.arguments]
    for option in signature.options:
        parameters.append(
            make(option.name, make.KEYWORD_ONLY, default=make.empty if option.required else None)
        )
    if signature.result == "class":
        return inspect.Signature(parameters, return_annotation=HypothesisClass)
    parameters.append(make("timeout", make.KEYWORD_ONLY, default=DEFAULT_TIMEOUT, annotation=float))
    return inspect.Signature(parameters, return_annotation=Result)


def docstring(signature: Signature) -> str:
    described = (f"{each.name}: {each.help}" for each in (*signature.arguments, *signature.options))
    return "\n".join((signature.summary, "", *described, "", f"In the language: {signature.example}"))


def _function(signature: Signature) -> Callable[..., Any]:
    python_signature = _python_signature(signature)

    def function(*arguments: Any, **options: Any) -> Result | HypothesisClass:
        try:
            bound = python_signature.bind(*arguments, **options)
        except TypeError as error:
            raise TypeError(f"{signature.name}() {error}") from None
        text = call(signature, bound.args, bound.kwargs)
        if signature.result == "class":
            return HypothesisClass(**vars(text))
        return ask(text, timeout=options.get("timeout", DEFAULT_TIMEOUT))

    function.__doc__ = docstring(signature)
    function.__name__ = function.__qualname__ = signature.name
    function.__module__ = "workbench"
    function.__signature__ = python_signature  # type: ignore[attr-defined]
    return function


FUNCTIONS = {name: _function(signature) for name, signature in SIGNATURES.items() if not signature.is_reading}
