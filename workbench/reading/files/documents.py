"""JSON, and JSON Lines of records."""

import json
import re
from typing import Any

from ..contents import Contents, Graph, Options, read_as
from ..errors import InputError
from .graphs import from_networkx
from .names import named_rows
from .sheets import Sheet

_PLAIN_SHAPE = 'Save a list of lists; from pandas, use orient="split" or to_csv.'


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise InputError("a JSON object has the same key twice", fix="Give each its own name.")
    return found


def _parsed(text: str) -> Any:
    """None for text that is not JSON, such as one set on each line."""
    try:
        if re.match(r'\s*\{\s*"[^"\n]*"\s*:.*\} *\n\s*\{', text):
            text = "[" + ",".join(filter(str.strip, text.split("\n"))) + "]"
        return json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        if re.match(r'[\s\[]*\{\s*"[^"\n]*"\s*:', text):
            raise InputError(f"it is damaged, or not JSON ({error})") from None
        return None


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _cells(rows: list[list[Any]]) -> tuple[list[list[str]], set[str]]:
    """The rows as text, and the cells that were strings."""
    strings = {value for row in rows for value in row if isinstance(value, str)}
    return [list(map(_cell, row)) for row in rows], strings


def _sheet(rows: list[list[Any]], headed: bool | None) -> Sheet:
    cells, strings = _cells(rows)
    return Sheet(list(range(1, len(rows) + 1)), cells, quoted=strings, headed=headed)


def _named(rows: list[list[Any]]) -> list[list[Any]]:
    if any(value is None or isinstance(value, bool) for row in rows for value in row):
        raise InputError(
            "true, false and null are not points", fix='For rows of labels write format="table".'
        )
    cells, strings = _cells(rows)
    return named_rows(range(1, len(rows) + 1), cells, strings)


def _networkx_graph(document: dict[str, Any]) -> Graph | None:
    import networkx as nx

    edges = next((key for key in ("edges", "links") if key in document), None)
    with read_as("a graph as networkx saves it"):
        if "adjacency" in document:
            return from_networkx(nx.adjacency_graph(document), "")
        if edges is None:
            return None
        graph = nx.node_link_graph(document, edges=edges)
        if len(graph) != len(document["nodes"]):
            raise InputError(
                "its edges and its nodes name the vertices differently", fix="Give each node an id."
            )
        return from_networkx(graph, "")


def _from_object(document: dict[str, Any], options: Options) -> Sheet | Contents | Graph | None:
    if "nodes" in document and (graph := _networkx_graph(document)):
        return graph
    if document.keys() == {"schema", "data"}:
        return _from_list(document["data"], options)
    if document.keys() - {"index"} == {"columns", "data"} and options.format != "sets":
        names = document.get("index", range(len(document["data"])))
        rows = [[name, *row] for name, row in zip(names, document["data"], strict=True)]
        return _sheet([["", *document["columns"]], *rows], True)
    if options.format == "sets" and all(isinstance(members, list) for members in document.values()):
        if not any(isinstance(point, list) for members in document.values() for point in members):
            return Contents.of_sets(_named(list(document.values())))
    elif options.format in ("edges", "adjacency"):
        lists = [[vertex, *others] for vertex, others in document.items() if isinstance(others, list | dict)]
        if len(lists) == len(document) and all(_cell(end) in document for ends in lists for end in ends):
            return Graph.of_lists(_named(lists), directed=True)
    return None


def _from_list(document: list[Any], options: Options) -> Sheet | Contents | Graph | None:
    if all(isinstance(row, dict) for row in document) and options.format != "sets":
        keys = list(dict.fromkeys(key for row in document for key in row))
        return _sheet([keys, *([row.get(key) for key in keys] for row in document)], True)
    if not all(isinstance(row, list) for row in document):
        return None
    if options.format == "sets":
        return Contents.of_sets(_named(document[bool(options.header) :]))
    if options.format == "adjacency" or not all(document):
        return None
    is_numeric = not any(isinstance(value, str) for value in document[0])
    return _sheet(document, False if is_numeric else None)


def read(text: str, options: Options) -> Sheet | Contents | Graph | None:
    document = _parsed(text) if re.match(r"\s*[\[{]", text) else None
    if not document or (isinstance(document, list) and not isinstance(document[0], list | dict)):
        return None
    with read_as("JSON of a known shape"):
        found = (
            _from_object(document, options) if isinstance(document, dict) else _from_list(document, options)
        )
    if found is None:
        cause = f'this JSON has no single reading with format="{options.format or "table"}"'
        raise InputError(cause, fix=_PLAIN_SHAPE)
    return found
