import gzip
import os
import tempfile
from pathlib import Path

import openpyxl
import pytest
from finite_oracles import value
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench import InputError
from workbench.reading.parser import parse
from workbench.theories.finite.procedures.classes import listing

LABELS = [(0, 1, 1), (1, 0, 1), (1, 1, 0), (0, 0, 0)]


def loaded(folder, content, options=""):
    (path := folder / "class").write_bytes(content if isinstance(content, bytes) else content.encode())
    system = listing(parse(f'load("{path}"{options})'))[0]
    return list(system.points), [{system.points[p] for p in row} for row in system.concepts.tolil().rows]


def sets_on(points):
    return list(points), [
        {point for point, label in zip(points, row, strict=True) if label} for row in LABELS
    ]


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ("0,1,1\n1,0,1\n1,1,0\n0,0,0", range(3)),
        ("011\n101\n110\n000\n", range(3)),
        ("My class\n\n0 1 1\n1  0 1\n# a remark\n1\t1 0\n0 0 0\n", range(3)),
        ("\ufeffa;b;c\r\n0;1;1\r\n1;0;1\r\n;;\r\n1;1;0\r\n0;0;0\r\n", "abc"),
        ("Survey of 2020,,,\nname,a,b,c\nf,0,1,1\ng,1,0,1\nh,1,1,0\nk,0,0,0\n", "abc"),
        (
            '"a" "b" "c"\n"1" FALSE TRUE TRUE\n"2" TRUE FALSE TRUE\n'
            '"3" TRUE TRUE FALSE\n"4" FALSE FALSE FALSE\n',
            "abc",
        ),
        (",0,1,2\n0,0,1,1\n1,1,0,1\n2,1,1,0\n3,0,0,0\n", range(3)),
        ("sep=;\na;b;c;Name\n0;1;1;f\n1;0;1;g\n1;1;0;h\n0;0;0;k\n", "abc"),
        ("1,2,3\n0,1,1\n1,0,1\n1,1,0\n0,0,0\n", (1, 2, 3)),
        ("h1\t-1\t+1\t+1\nh2\t+1\t-1\t+1\nh3\t+1\t+1\t-1\nh4\t-1\t-1\t-1\n", range(3)),
        ('"x, y", b ,c,\n0.0, 1.0, 1e0,\n1,0,1,\nyes,Yes,no,\n0,0,0,\n', ("x, y", "b", "c")),
        (gzip.compress(b"a,b,c\n0,1,1\n1,0,1\n1,1,0\n0,0,0\n", mtime=0), "abc"),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, points):
    assert loaded(tmp_path, content) == sets_on(points)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Concepts"],
        [],
        [None, "a", "b", "c"],
        *([f"h{i}", *map(bool, r)] for i, r in enumerate(LABELS)),
    ):
        book.active.append([None, *row])
    book.create_sheet("unused")
    book.save(tmp_path / "book.xlsx")
    assert loaded(tmp_path, (tmp_path / "book.xlsx").read_bytes()) == sets_on("abc")
    book["unused"].append([1])
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        loaded(tmp_path, (tmp_path / "book.xlsx").read_bytes())


@pytest.mark.parametrize(
    "content",
    [
        "2 3\n1 3\n\n1 2 \n{}\n",
        "# sets\r\n2,3\r\n1, 3\r\n1;2\r\n{}",
        "{2, 3}\n{1, 3}\n{1, 2}\n{}\n",
        "f: 2 3\ng: 1 3 # odd\nh: 1 2\nk:\n",
    ],
)
def test_sets(tmp_path, content):
    assert loaded(tmp_path, content, ', format="sets"') == sets_on((1, 2, 3))


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n4\n",
        "# Nodes: 4\n1\t2\n3\t2\n2\t1\n4\t4\n",
        "A small graph\nu,v\n1,2\n2,3\n4,\n",
        "source;target;weight\n1;2;0,5\n2;3;7\n4;4;1\n",
        ",from,to\n0,1,2\n1,2,3\n2,4,4\n",
        "1 2 {}\n2 3 {'weight': 1}\n4 4 {}\n",
    ],
)
def test_edges(tmp_path, content):
    assert loaded(tmp_path, content, ', format="edges"') == ([1, 2, 3, 4], [{1, 2}, {1, 2, 3}, {2, 3}, {4}])


def test_open_neighbourhoods_of_named_vertices(tmp_path):
    found = loaded(tmp_path, "Source,Target\nNew York,Oslo\nOslo,Lima\n", ', format="edges", closed=false')
    assert found == (["New York", "Oslo", "Lima"], [{"Oslo"}, {"New York", "Lima"}])


@pytest.mark.parametrize(
    ("content", "layout", "cause"),
    [
        ("a,b,c\n0,1,1\n1,2,0\n", "table", "line 3: '2'"),
        ("0,2,1\n1,0,1\n", "table", "line 1: '2'"),
        ("0,1,x\n1,0,1\n", "table", "line 1: 'x'"),
        ("a,b\n1,1\n2,0\n", "table", "line 3: '2'"),
        ("a,b,c\n0,,1\n1,0,1\n", "table", "line 2: ''"),
        ("a,b,c\n0,1,\n1,0,\n", "table", "line 2"),
        ("0,1\n1,0,1\n0,0,1\n", "table", "line 1: this row has 2"),
        ("0,1,1\n1,0,1\n0,0\n", "table", "line 3: this row has 2"),
        ("1,0\n-1,1\n", "table", "line 2: '-1'"),
        ("a,a\n1,0\n", "table", "line 1: two columns"),
        ("name,a,b\nh,0,1\n#2,1,1\n", "table", "line 3: '#2'"),
        ('a,b\n"0,1\n1,0\n1,1\n', "table", "line 2"),
        ("1 2\n2 3\n3 4\n", "table", "format="),
        ("0,2\n1,0\n", "table", "line 1: '2'"),
        ("a,b,c\n5,6,7\n0,1,1\n", "table", "line 2: '5'"),
        ("a,b,parity\n0,1,odd\n1,1,even\n", "table", "line 2: 'odd'"),
        ("0,1\n#N/A,1\n1,1\n", "table", "line 2: #N/A"),
        ("1 2\n2 3\nTotal 2\n", "edges", "line 3: 'Total 2'"),
        ("source,target\n1,2\nNA,3\n3,4\n", "edges", "line 3: 'NA 3'"),
        ("source,target\n1,2\n,3\n", "edges", "line 3: the first end"),
        ("source,target\n", "edges", "no edges"),
        ("", "table", "no data"),
        (b"0\x001\x00", "table", "not text"),
        (gzip.compress(b"0,1\n" * 99, mtime=0)[:-9], "table", "damaged"),
        (b"PK\x03\x04 and no more", "table", "not an xlsx"),
        ("My sets\n1 2\n2 3\n", "sets", "line 1: 'My sets' could be a title"),
        ("f,1,2\ng,2,3\n", "sets", "line 1: 'f' could name"),
        ("1 2\n01 3\n", "sets", "line 2: 01 and 1"),
        ("1 2 5\n2 3 7\n", "edges", "line 1: '1 2 5' is not an edge"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, content, layout, cause):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, content, f', format="{layout}"')


@pytest.mark.parametrize(
    "content",
    ["a b\nb c\nmore sets below\nc\n", "milk,eggs\neggs\nsold in the shop\n", "cat fish\nfish\nThe end\n"],
)
def test_a_remark_among_sets_of_words_is_not_a_set(tmp_path, content):
    with pytest.raises(InputError, match=r"line 3.*could be a remark or a set"):
        loaded(tmp_path, content, ', format="sets"')


def test_a_set_of_new_words_is_a_set(tmp_path):
    found = loaded(tmp_path, "milk,eggs\neggs\nrye bread,jam\n", ', format="sets"')
    assert found[1] == [{"milk", "eggs"}, {"eggs"}, {"rye bread", "jam"}]


def test_a_file_that_changes_is_read_again(tmp_path):
    path = tmp_path / "class.csv"
    for content, dimension in (("0,0\n0,1\n1,0\n1,1\n", 2), ("0,0\n0,1\n1,0\n1,0\n", 1)):
        path.write_text(content)
        os.utime(path, (0, 0))
        assert value(f'vc(load("{path}"))') == dimension


@settings(max_examples=cases(30))
@given(
    st.lists(st.lists(st.integers(0, 12), max_size=2), min_size=1),
    st.sampled_from(["sets", "edges"]),
    st.data(),
)
def test_plain_integers_take_a_shorter_way_to_the_same_class(rows, layout, data):
    space, newline = (
        data.draw(st.sampled_from([" ", "\t", ", "])),
        data.draw(st.sampled_from(["\n", "\r\n", "\r"])),
    )
    text = newline.join(space.join(map(str, row)) for row in [*rows, [3, 10]])
    with tempfile.TemporaryDirectory() as folder:
        short, long = (
            loaded(Path(folder), text + end, f', format="{layout}"') for end in ("", f"{newline}# end")
        )
    assert short == long
