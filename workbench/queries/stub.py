"""`python -m workbench.queries.stub` writes declarations.pyi, which editors and type checkers read."""

import textwrap
from pathlib import Path

from ..clock import DEFAULT_TIMEOUT
from ..reading.signatures import SIGNATURES, Parameter, Signature
from .functions import docstring

PATH = Path(__file__).with_name("declarations.pyi")

_HEAD = """\
# Written by `python -m workbench.queries.stub` from reading/signatures.py. Do not edit.
# ruff: noqa
# fmt: off
import os
import typing

from ..results.result import Result
from .functions import HypothesisClass
"""


def _annotation(parameter: Parameter) -> str:
    if parameter.words:
        return f"typing.Literal[{', '.join(map(repr, parameter.words))}]"
    # Anything else may be text, a number, a SymPy expression, an array, a graph or an iterable.
    return {"word": "str | os.PathLike[str]", "flag": "bool"}.get(parameter.kind, "object")


def _declaration(signature: Signature) -> str:
    is_builder = signature.result == "class"
    parameters = [
        f"{'*' * signature.variadic}{p.name}: {_annotation(p)}{' = None' * p.optional}"
        for p in signature.arguments
    ]
    keywords = [
        f"{p.name}: {_annotation(p)}{'' if p.required else ' | None = None'}" for p in signature.options
    ]
    keywords += [] if is_builder else [f"timeout: float = {DEFAULT_TIMEOUT}"]
    listed = ", ".join((*parameters, *(["*", *keywords] if keywords else ()))).replace(
        "object | None", "object"
    )
    body = textwrap.indent(f'"""{docstring(signature)}\n"""', "    ")
    return f"def {signature.name}({listed}) -> {'HypothesisClass' if is_builder else 'Result'}:\n{body}\n"


def declarations() -> str:
    return "\n".join((_HEAD, *(_declaration(each) for each in SIGNATURES.values() if not each.is_reading)))


if __name__ == "__main__":
    PATH.write_text(declarations(), encoding="utf-8")
