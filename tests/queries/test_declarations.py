import ast
import inspect

import workbench as wb
from workbench.queries import stub
from workbench.queries.functions import FUNCTIONS


def test_the_stub_is_current():
    assert stub.PATH.read_text() == stub.declarations(), "run: python -m workbench.queries.stub"


def test_the_stub_declares_the_parameters_that_each_function_takes():
    declared = {}
    for node in ast.parse(stub.declarations()).body:
        if isinstance(node, ast.FunctionDef):
            given = node.args
            declared[node.name] = [
                each.arg for each in (*given.args, given.vararg, *given.kwonlyargs) if each
            ]
    assert declared == {name: list(inspect.signature(getattr(wb, name)).parameters) for name in FUNCTIONS}


def test_type_checkers_see_every_public_name():
    imported = (
        node for node in ast.walk(ast.parse(inspect.getsource(wb))) if isinstance(node, ast.ImportFrom)
    )
    assert set(wb.__all__) <= {*FUNCTIONS, *(alias.name for node in imported for alias in node.names)}
