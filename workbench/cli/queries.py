"""`workbench ask`, and a command for each query."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click

from ..clock import DEFAULT_TIMEOUT
from ..display.terminal import plain
from ..language.limits import MAX_CHARACTERS
from ..language.signatures import Signature
from ..queries.arguments import Expression, call, expression
from ..queries.asking import put

_EXIT_STATUS = {"proved": 0, "exact": 0, "refuted": 1}
# A formula may start with a minus sign.
_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def timeout_option(default: float = DEFAULT_TIMEOUT) -> Callable[[Any], Any]:
    return click.option("--timeout", type=float, default=default, show_default=True, help="Seconds to allow.")


def _with_output_options(command: Any) -> Any:
    command = click.option("--certificate", metavar="FILE", help="Save the derivation, for `verify`.")(
        command
    )
    command = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")(command)
    return timeout_option()(command)


def _answer(text: Expression, timeout: float, as_json: bool, certificate: str | None) -> None:
    result = put(text.source, text.pieces, timeout)
    click.echo(json.dumps(result.to_dict()) if as_json else plain(result))
    if certificate and result.steps:
        result.save_certificate(certificate)
    elif certificate:
        click.echo(f"{certificate} was not written: there is nothing to certify", err=True)
    sys.exit(_EXIT_STATUS.get(result.status, 3))


@_with_output_options
@click.command(context_settings=_SETTINGS, epilog='Example: workbench ask "forall x: 1 + x <= exp(x)"')
@click.argument("text")
def ask(text: str, **output: Any) -> None:
    """Answer any expression of the language. With `-`, read it from standard input."""
    _answer(expression(sys.stdin.read(MAX_CHARACTERS + 1) if text == "-" else text), **output)


def query_command(signature: Signature) -> Any:
    def run(**given: Any) -> None:
        arguments = [given.pop(parameter.name.lower()) for parameter in signature.arguments]
        options = {option.name: given.pop(option.name.lower()) for option in signature.options}
        _answer(call(signature, arguments, options), **given)

    parameters: list[click.Parameter] = [
        click.Argument([parameter.name]) for parameter in signature.arguments
    ]
    for option in signature.options:
        flags = dict.fromkeys((f"--{option.name.replace('_', '-')}", f"--{option.name}", option.name.lower()))
        parameters.append(click.Option([*flags], required=option.required, help=option.help))
    epilog = f"In the language: {signature.example}"
    command = click.Command(signature.name, _SETTINGS, run, parameters, signature.summary, epilog)
    return _with_output_options(command)
