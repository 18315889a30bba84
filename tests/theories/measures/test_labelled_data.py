"""Tables with any labels, from files and from Python objects."""

import numpy as np
import pytest
from finite_oracles import ask

import workbench as wb
from workbench.reading.conventions import read
from workbench.reading.files import Options, contents_of
from workbench.reading.label_tables import label_table
from workbench.reading.parser import parse

ROWS = [[5, 2], [3, 2], [3, 4], [5, 4]]


def rows_in(path, options=""):
    table = label_table(read(parse(f'load("{path}", labels=true{options})')))
    return [[str(table.labels[y]) for y in row] for row in table.columns.T]


@pytest.mark.parametrize(
    "text",
    [
        "5,2\n3,2\n3,4\n5,4\n",
        "52\n32\n34\n54\n",
        "Labels by function\n\nx1;x2\n5;2,0\n3;2\n3;4\n5;4\n",
        "name,left,right\nf,5,2\ng,3,2\nh,3,4\nk,5,4\n",
        ",0,1\n0,5,2\n1,3,2\n2,3,4\n3,5,4\n",
        '"x" "y"\n"f" 5 2\n"g" 3 2\n"h" 3 4\n"k" 5 4\n',
        "f\t5\t2\ng\t3\t2\nh\t3\t4\nk\t5\t4\n",
        '{"x": 5, "y": 2}\n \n{"x": 3, "y": 2}\n{"x": 3, "y": 4}\n{"x": 5, "y": 4}\n',
        "[[5, 2], [3, 2], [3, 4], [5.0, 4]]",
        "| x | y |\n|---|---|\n| 5 | 2 |\n| 3 | 2 |\n| 3 | 4 |\n| 5 | 4 |\n",
    ],
)
def test_a_file_as_people_save_it(text, tmp_path):
    (path := tmp_path / "labels.txt").write_text(text)
    assert rows_in(path) == [list(map(str, row)) for row in ROWS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n0,0,1\n1,1,0\n", "header or data"),
        ("left,right\ncat,dog\ndog,cat\n", "header or data"),
        ("0,5,2\n1,3,2\n2,3,4\n3,5,4\n", "names of the rows"),
        ("5,2,1\n3,,2\n", "missing"),
        ("5,2\n3,NA\n", "missing"),
        ("5;2\n3;1,000\n", "not a plain number"),
        ("5;2,5\n3;1.200\n", "could mark thousands"),
        ("5,2\n3,2,1\n3,4\n", "3 cells"),
    ],
)
def test_a_doubtful_file_is_refused(text, cause, tmp_path):
    (path := tmp_path / "labels.csv").write_text(text)
    with pytest.raises(wb.InputError, match=cause):
        rows_in(path)


def test_a_measure_reads_any_labels_and_says_which(tmp_path):
    (path := tmp_path / "pets.csv").write_text("cat,dog\ndog,dog\ncat,cat\ndog,cat\n")
    result = ask(f'natarajan(load("{path}"))')
    assert str(result.value_term) == "2" and "with the labels cat, dog" in result.notes[0]
    with pytest.raises(wb.InputError):
        ask(f'vc(load("{path}"))')
    assert str(ask(f'size(load("{path}", labels=true))').value_term) == "4"


def test_a_file_of_signs_keeps_its_margin(tmp_path):
    (path := tmp_path / "signs.csv").write_text("a,b\n1,-1\n-1,-1\n")
    assert [
        str(ask(f'{q}(load("{path}"){more})').value_term) for q, more in (("fat", ", 1"), ("vc", ""))
    ] == ["1", "1"]
    assert contents_of(str(path), Options(labels=True)).points == ["a", "b"]


@pytest.mark.parametrize("copies", [1, 300])
def test_an_array_keeps_its_labels(copies):
    rows = np.tile(ROWS, (copies, 1))
    assert (wb.size(rows).value, wb.fat(rows / 4, "1/4").value, wb.natarajan(rows.astype(str)).value) == (
        4,
        2,
        2,
    )
    signs = np.tile([[1, -1], [-1, -1]], (2 * copies, 1))
    assert (
        wb.fat(signs, 1).value == wb.fat(part := wb.restrict(signs, [0]), 1).value == wb.vc(part).value == 1
    )
    with pytest.raises(wb.InputError, match="gap"):
        wb.pdim(np.where(rows == 4, np.nan, rows))


def test_classify_shows_the_measures_that_apply():
    words = wb.classify(wb.table(["a b", "c"], ["d", "c"]))
    assert list(words) == ["natarajan", "ds_dim", "graph_dim", "star", "teaching", "rtd"] and words.is_settled
    found = {name: result.value for name, result in wb.classify([set(), {1}, {2}]).items()}
    assert (found["vc"], found["star"], found["teaching"], found["rtd"]) == (1, 2, 2, 1)
