"""A Python function for each row of the table of signatures."""

import inspect
from collections.abc import Callable
from typing import Any

from ..clock import DEFAULT_TIMEOUT
from ..core.result import Result
from ..language.signatures import SIGNATURES, Signature
from .arguments import Expression, call, expression
from .asking import put


def ask(question: Any, *, timeout: float = DEFAULT_TIMEOUT) -> Result:
    """Answer any expression of the language, within `timeout` seconds.

    >>> ask("vc({x: a <= x <= b}) == 2").status
    'proved'
    """
    text = expression(question)
    return put(text.source, text.pieces, timeout)


def _python_signature(signature: Signature) -> inspect.Signature:
    make = inspect.Parameter
    kind = make.VAR_POSITIONAL if signature.variadic else make.POSITIONAL_OR_KEYWORD
    parameters = [make(parameter.name, kind) for parameter in signature.arguments]
    for option in signature.options:
        parameters.append(
            make(option.name, make.KEYWORD_ONLY, default=make.empty if option.required else None)
        )
    if signature.result == "class":
        return inspect.Signature(parameters, return_annotation=Expression)
    parameters.append(make("timeout", make.KEYWORD_ONLY, default=DEFAULT_TIMEOUT, annotation=float))
    return inspect.Signature(parameters, return_annotation=Result)


def _function(signature: Signature) -> Callable[..., Any]:
    python_signature = _python_signature(signature)

    def function(*arguments: Any, **options: Any) -> Result | Expression:
        bound = python_signature.bind(*arguments, **options)
        text = call(signature, bound.args, bound.kwargs)
        return (
            text
            if signature.result == "class"
            else ask(text, timeout=options.get("timeout", DEFAULT_TIMEOUT))
        )

    described = (
        f"{parameter.name}: {parameter.help}" for parameter in (*signature.arguments, *signature.options)
    )
    function.__doc__ = "\n".join(
        (signature.summary, "", *described, "", f"In the language: {signature.example}")
    )
    function.__name__ = function.__qualname__ = signature.name
    function.__module__ = "workbench"
    function.__signature__ = python_signature  # type: ignore[attr-defined]
    return function


FUNCTIONS = {name: _function(signature) for name, signature in SIGNATURES.items()}
