"""The formats that say that they hold a graph. networkx reads them."""

import io
import re
from dataclasses import replace
from typing import Any

from ..contents import Graph, Options, check_declared, read_as
from ..errors import InputError
from .edges import ADJACENCY_COMMENT
from .names import distinct_names

_SIX = re.compile(r">>(?:graph|sparse)6<<|:?[?-~]{2,}\s*\Z")
_UNREAD = {
    r"(?i)^(strict )?(di)?graph\b[^\n\[]*\n?\{\s": "Graphviz's DOT",
    r"^p [a-z]+ \d+ \d+\s*$": "DIMACS",
    r"^% bip\b": "KONECT for two sides, whose numbers overlap",
    r"^LEDA\.GRAPH": "LEDA",
    r"\A(>>digraph6<<|&[?-~]+\s*\Z)": "digraph6",
}
_OPENING = 10_000  # characters in which a format shows itself


def from_networkx(graph: Any, label: str = "label") -> Graph:
    """Vertices are named by `label`, if each has its own."""
    labels = [str(data.get(label, node)) for node, data in graph.nodes(data=True)]
    labels = labels if len(set(labels)) == len(labels) else list(map(str, graph))
    if len(set(labels)) < len(labels):
        raise InputError("two vertices are spelled alike", fix="Give each vertex its own name.")
    names = dict(zip(graph, distinct_names(labels), strict=True))
    found = Graph.of_lists([[names[v], *map(names.get, graph[v])] for v in graph], graph.is_directed())
    has_data = any(data.keys() - {"id"} for *_, data in graph.edges(data=True))
    return replace(found, skipped=("the data of the edges",) * has_data)


def _gml(text: str) -> Graph:
    import networkx as nx

    return from_networkx(nx.parse_gml(text, label="id"))


def _xml(text: str) -> Graph:
    import networkx as nx

    if (count := len(re.findall(r"<graph[\s>]", text))) > 1:
        raise InputError(f"it holds {count} graphs", fix="Save one as a file of its own.")
    if "<!ENTITY" in text:
        raise InputError("it defines XML entities", fix="Save it without them.")
    if "<gexf" in text[:_OPENING]:
        return from_networkx(nx.read_gexf(io.BytesIO(text.strip().encode())))
    return from_networkx(nx.parse_graphml(text.strip()), "name")


def _pajek(text: str) -> Graph:
    """networkx takes every line after the first list of edges as one more, so it gets one list."""
    import networkx as nx

    lines = "\n".join(line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "%"))
    sections = re.findall(r"^\*(\w+)(.*)((?:\n(?!\*).*)*)", lines, re.MULTILINE)
    _, size, vertices = next(section for section in sections if section[0].lower() == "vertices")
    check_declared(count := int(size.split()[0]))
    lists = [(kind.lower(), body) for kind, _, body in sections if body and kind.lower() != "vertices"]
    if len(lists) > 1 or any(kind not in ("edges", "arcs") for kind, _ in lists):
        found = " and ".join(f"*{kind}" for kind, _ in lists)
        raise InputError(f"it has {found}", fix="Save it with one list, of *edges or of *arcs.")
    kind, edges = lists[0] if lists else ("edges", "")
    vertices = vertices or "".join(f"\n{vertex} {vertex}" for vertex in range(1, count + 1))
    graph = nx.parse_pajek(f"*vertices {count}{vertices}\n*{kind}{edges}")
    if len(graph) != count or graph.number_of_edges() != edges.count("\n"):
        raise InputError(
            "its vertices or edges are not as it declares", fix="List each vertex, by its own name."
        )
    return from_networkx(graph)


def _six(text: str) -> Graph:
    import networkx as nx
    from networkx.readwrite.graph6 import data_to_n

    if len(codes := text.split()) > 1:
        raise InputError(f"it holds {len(codes)} graphs", fix="Save one as a file of its own.")
    code = re.sub(r"^>>\w+<<", "", codes[0]).encode()
    check_declared(data_to_n([byte - 63 for byte in code.lstrip(b":")[:8]])[0])
    reader: Any = nx.from_sparse6_bytes if code.startswith(b":") else nx.from_graph6_bytes
    return from_networkx(reader(code))


def _multiline_adjacency(text: str) -> Graph:
    import networkx as nx

    body = re.sub(r"(?m)\A#.*\n(?=# GMT )|^#( .*)?$", "", text)
    lines = [re.sub(r" \{.*\}$", " {}", line) for line in body.split("\n") if line]
    if any(len(line.split()) != 2 for line in lines):
        raise InputError("a vertex has a space in its name", fix="Save the graph as GraphML.")
    graph = nx.parse_multiline_adjlist(iter(lines), comments="\n", create_using=nx.DiGraph)
    return replace(from_networkx(graph), directed=None)


def read(text: str, options: Options) -> Graph | None:
    opening = text[:_OPENING].lstrip()
    for mark, kind in _UNREAD.items():
        if re.search(mark, opening, re.MULTILINE):
            raise InputError(f"it is in the format {kind}", fix="Save the graph as an edge list or GraphML.")
    is_six = _SIX.match(opening) and (opening.startswith(">>") or options.format in (None, "edges"))
    for applies, kind, reader in (
        (re.search(r"^[ \t]*graph\s*\[\s", opening, re.MULTILINE), "GML", _gml),
        (re.search(r"<(graphml|gexf)[\s>]", opening), "GraphML or GEXF", _xml),
        (re.search(r"(?im)^\*vertices\s+\d", opening), "Pajek", _pajek),
        (is_six, "graph6 or sparse6", _six),
        (
            (ADJACENCY_COMMENT.search(opening) or options.format == "adjacency")
            and re.search(r"(?m)^\S+ \{.*\}$", text),
            "a multiline adjacency list",
            _multiline_adjacency,
        ),
    ):
        if applies:
            with read_as(kind):
                return reader(text)
    return None
