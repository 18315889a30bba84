"""Files as tools write them: each is read right, or refused with its cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from fractions import Fraction

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings, strategies as st
from scale import cases

import workbench as wb
from workbench import InputError
from workbench.reading.files import Options, contents_of, unpacking

TABLE = [[0, 1, 1], [1, 0, 1], [1, 1, 0], [0, 0, 0]]
ROWS = [{1, 2}, {0, 2}, {0, 1}, set()]
CSV = b"0,1,1\n1,0,1\n1,1,0\n0,0,0\n"
PATH = [{1, 2}, {1, 2, 3}, {2, 3}]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "class"

    def sets(content, layout=None, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = contents_of(str(path), Options(layout, **options))
        rows = range(len(found.concepts))
        return [{found.points[column] for column in found.columns[found.rows == row]} for row in rows]

    return sets


def written(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def zipped(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(rows, merged=None, stored=None, stale=False):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if merged:
        book.active.merge_cells(merged)
    book.calculation.fullCalcOnLoad = stale
    archive = zipfile.ZipFile(io.BytesIO(written(book.save)))
    value = b"<v>%d</v>" % stored if stored is not None else b""
    parts = {name: archive.read(name).replace(b"<v />", b"<v></v>") for name in archive.namelist()}
    return zipped(**{n: part.replace(b"<v/>", value).replace(b"<v></v>", value) for n, part in parts.items()})


@pytest.mark.parametrize(
    "content",
    [
        *(pack(CSV) for pack in (bz2.compress, lzma.compress)),
        gzip.compress(CSV, mtime=0),
        zipped(data=CSV),
        CSV.decode().encode("utf-16"),
        "é\n".encode("cp1252") + CSV,
        json.dumps(TABLE),
        json.dumps({"columns": [0, 1, 2], "index": list("fghk"), "data": TABLE}),
        json.dumps([dict(enumerate(row)) for row in TABLE]),
        "\n".join(map(str, TABLE)),
        written(lambda stream: np.savetxt(stream, TABLE)),
        written(lambda stream: scipy.io.mmwrite(stream, 2 * np.array(TABLE) - 1)),
        written(lambda stream: scipy.io.mmwrite(stream, scipy.sparse.coo_array(TABLE))),
        "Prose.\n\n| 0 | 1 | **2** |\n|:-|-|-:|\n|0|1|1|\n|1|0|1|\n|1|1|0|\n|0|0|0|\n",
        "0,1,2,Notes\n0,1,1,odd\n1,0,1,\n1,1,0,\n0,0,0,empty\n",
        workbook([["A title"], *TABLE], merged="A1:C1"),
        workbook([[0, 1, "=B1"], *TABLE[1:]], stored=1),
    ],
    ids=lambda _: "",
)
def test_tables(read, content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    "kind",
    ["edgelist", "gml", "graphml", "gexf", "adjlist", "multiline_adjlist", "pajek", "graph6", "sparse6"],
)
@settings(max_examples=cases(10))
@given(st.integers(0, 999), st.sampled_from([{}, {"weight": 0.5, "colour": "dark, red"}]))
def test_graphs_as_networkx_writes_them(read, kind, seed, data):
    graph = nx.gnm_random_graph(9, 12, seed)
    for edge in graph.edges:
        graph.edges[edge].update(data)
    found = read(written(lambda stream: getattr(nx, f"write_{kind}")(graph, stream)), "edges", header=False)
    assert found == [{v, *graph[v]} for v in graph if graph[v] or kind != "edgelist"]


@pytest.mark.parametrize(
    "content",
    [
        "(1, 2)\n(2, 3)\n",
        "[(1, 2), (2, 3)]",
        "[[1, 2], [2, 3]]",
        '{"1": [2], "2": [1, 3], "3": [2]}',
        json.dumps(nx.node_link_data(nx.path_graph([1, 2, 3]), edges="links")),
        "1 -- 2\n2 -- 3\n",
        "1 2 0.5\n2 3 2\n",
        '"from" "to"\n"1" 1 2\n"2" 2 3\n',
        "u,v,weight\n1,2,7\n2,3,7\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
        "*Vertices 3\n*Arcs\n*Edges\n1 2\n2 3\n",
    ],
)
def test_edges(read, content):
    assert read(content, "edges") == PATH


def test_adjacency_lists(read):
    assert read("1: 2\n2: 1 3\n3:\n", "adjacency") == read("2 1 3\n", "adjacency") == PATH


@pytest.mark.parametrize(
    "content",
    [
        *(
            written(lambda stream, write=write: write(nx.path_graph([1, 2, 3], nx.DiGraph), stream))
            for write in (nx.write_gml, nx.write_graphml, nx.write_pajek)
        ),
        "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n",
        "# Directed graph\n1\t2\n2\t3\n",
        "1 -> 2\n2 -> 3\n",
        "Source,Target,Type\n1,2,Directed\n2,3,Directed\n",
    ],
    ids=lambda _: "",
)
def test_a_directed_graph_needs_an_option(read, content):
    with pytest.raises(InputError, match="directed=true"):
        read(content, "edges")
    assert read(content, "edges", directed=False) == PATH
    assert read(content, "edges", directed=True) == [{1, 2}, {2, 3}, {3}]


@pytest.mark.parametrize(
    ("content", "sets"),
    [
        ("{(0, 0), (1, 1)}\n{(0, 1)}\n", [{(0, 0), (1, 1)}, {(0, 1)}]),
        ("(0, 0) (1, 1)\n(0, 1)\n", [{(0, 0), (1, 1)}, {(0, 1)}]),
        ("set()\n{'a, b', 'c'}\nfrozenset({np.int64(1)})\n", [set(), {"a, b", "c"}, {1}]),
        ("[{1, 2}, set()]", [{1, 2}, set()]),
        ('{"f": [1, "a"], "g": []}', [{1, "a"}, set()]),
        (',0\n0,"[1, 2]"\n1,[3]\n', [{1, 2}, {3}]),
        ('items\n"{1, 2}"\n"{3}"\n', [{1, 2}, {3}]),
        ("f = {1/2, 2}\ng = ∅\n", [{Fraction(1, 2), 2}, set()]),
        ("Room #1,Room #2\nRoom #1\n", [{"Room #1", "Room #2"}, {"Room #1"}]),
    ],
)
def test_sets(read, content, sets):
    assert read(content, "sets") == sets


@settings(max_examples=cases(50))
@given(st.lists(st.sets(st.from_regex(r'[#%a][a #,;|"/]{0,3}b', fullmatch=True), min_size=1), min_size=1))
def test_quotation_marks_protect_a_cell(read, sets):
    csv.writer(stream := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(map(sorted, sets))
    assert read(stream.getvalue(), "sets", header=False) == sets


@pytest.mark.parametrize(
    ("content", "layout", "below", "whole"),
    [
        ("0,1\n1,0\n", "table", [{0}], [{1}, {0}]),
        ("T,F\n1,0\n", "table", [{"T"}], [{0}, {0}]),
        ("V1,V2\na,b\n", "edges", [{"a", "b"}] * 2, [{"V1", "V2"}] * 2 + [{"a", "b"}] * 2),
        ("0,1\n2,3\n", "edges", [{2, 3}] * 2, [{0, 1}] * 2 + [{2, 3}] * 2),
        ("items\na\n", "sets", [{"a"}], [{"items"}, {"a"}]),
        ("0,1\n2,3\n", "sets", [{2, 3}], [{0, 1}, {2, 3}]),
    ],
)
def test_a_doubtful_first_line_needs_an_option(read, content, layout, below, whole):
    with pytest.raises(InputError, match="header=true or header=false"):
        read(content, layout)
    assert read(content, layout, header=True) == below
    assert read(content, layout, header=False) == whole


def test_no_option_is_needed_where_the_class_is_the_same(read):
    assert read("0,1\n1,0\n0,1\n") == [{1}, {0}, {1}]


@pytest.mark.parametrize(
    ("content", "layout", "cause"),
    [
        (workbook([[0, 1], ["=A1", "=B1"]]), "table", "line 2: the formula in column 1"),
        (workbook([[0, 1], [1, "=B1"]], stored=0, stale=True), "table", "no stored value"),
        (workbook([[1, 2], [None, 3]], merged="A1:A2"), "sets", "A1:A2 are merged"),
        (zipped(a=CSV, b=CSV), "table", "2 files"),
        ("|a|b|\n|-|-|\n|0|1|1|\n", "table", "line 3: this row has more"),
        ('{"a": {"0": 1}, "b": {"0": 0}}', "table", "no single reading"),
        ('{"sets": [[1, 2], [2, 3]]}', "sets", "no single reading"),
        ("%%MatrixMarket matrix coordinate real general\n1 2 1\n1 1 2\n", "table", "not a label"),
        ("%%MatrixMarket matrix coordinate pattern general\n99999999 2 0\n", "table", "past the limit"),
        ("a b[1]\na\n", "sets", r"'b\[1\]' is not a point"),
        ("1 2\n1..5 2\n3\n", "sets", "'1..5' is not a point"),
        ("1,5;2,5\n3;4\n", "sets", "one point or several"),
        ("1,a,b\n2,b\n", "sets", "could name the set"),
        ('"1,000"\n1,2\n', "sets", "one point or several"),
        ("[(0, 1), (1, 1)]", "sets", "points or sets"),
        ("2 3\n0 1 1\n1 0 1\n", "table", "header or data"),
        ("Title\na,b\nb,c\n", "edges", "header or data"),
        ("% bip\n1 1\n1 2\n", "edges", "two sides"),
        ("a,b\nb,NA\n", "sets", "missing value"),
        ("a,b\n#c,a\nb\n", "sets", "comment or data"),
        ("A title,,\n,,\na,b,\na,b,c\n", "sets", "header or data"),
        ("0,1\n#a,#b\n", "edges", "comment or data"),
        ("3 2\n1 2\n1 3\n", "edges", "header or data"),
        ("digraph {\n a -> b\n}\n", "edges", "DOT"),
        ("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n", "edges", "one list"),
        (">>graph6<<Bw\n>>graph6<<Bg\n", "edges", "2 graphs"),
        ("graph [ node [ id 1 ] ]", "sets", "holds a graph"),
        ("graph [ node [ ", "edges", "not GML"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_refusals(read, content, layout, cause):
    with pytest.raises(InputError, match=cause):
        read(content, layout)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(a=data)])
def test_unpacking_is_bounded(read, monkeypatch, pack):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="once unpacked"):
        read(pack(CSV * 100))


def test_an_answer_says_what_was_read_and_skipped(tmp_path):
    (path := tmp_path / "class.csv").write_text("My class\n\n# by hand\n(0; 1),0.5\n0,1\n1,1\n0,0\n")
    result = wb.ask(f'shatters(load("{path}"), [(0, 1)]) and shatters(load("{path}"), [1/2])')
    assert result.status == "proved"
    assert "read 3 concepts on 2 points; skipped the title on line 1, 1 comment, 1 blank line" in str(result)
