import pytest

import workbench as wb
from workbench.claims.documents import documents


def entries(tmp_path, text, name="chapter.md"):
    (tmp_path / name).write_bytes(text.encode())
    return [entry for document in documents([tmp_path]) for entry in document.entries]


@pytest.mark.parametrize(
    "text",
    [
        "```workbench\nclaim 1 < 2\n```",
        "\ufeff```workbench\r\nclaim 1 < 2\r\n```\r\n",
        "``` Workbench\nClaim 1 < 2  # why\n```",
        "```{.workbench}\nclaim 1 < 2\n```",
        "~~~workbench\n\tclaim 1 <\n\t\t2\n~~~",
        "> ```workbench\n> claim 1 < 2\n> ```",
        "1. ```workbench\n   claim 1 < 2\n   ```",
        "<details>\n```workbench\nclaim 1 < 2\n```\n</details>",
    ],
)
def test_blocks_as_people_type_them(text, tmp_path):
    assert [(str(entry), entry.problem) for entry in entries(tmp_path, text)] == [("claim 1 < 2", None)]


@pytest.mark.parametrize(
    "text",
    [
        "    ```workbench\n    claim 1 > 2\n    ```",
        "Prose\n    ```workbench\n    claim 1 > 2\n    ```",
        "\tclaim 1 > 2",
        "```workbnech\nclaim 1 > 2\n```",
        "```work bench\nlet k = 1\n```",
        "```wb\nshow vc(H)\n```",
        "```\nfalse 1 < 2\n```",
        "```python\nclaim 1 > 2\n```",
        "``workbench\nclaim 1 > 2\n``",
        "'''workbench\nclaim 1 > 2\n'''",
        "```workbench claim 1 > 2\n```",
        "```workbench claim 1 > 2```",
        "```text\nleft open\n```workbench\nclaim 1 > 2\n```",
        "claim 1 > 2",
        "~~~text\nleft open\n\n```workbench\nclaim 1 > 2\n```",
        "````text\nleft open\n\n```workbench\nclaim 1 > 2\n```",
        "~~~text\nleft open\n```workbench\nclaim 1 > 2\n```\n~~~python\npass\n~~~",
        "~~~text\nleft open\n```workbench\nclaim 1 > 2\n```\n~~~\npass\n~~~",
        "```text\nleft open\n~~~workbench\nclaim 1 > 2\n~~~",
        "Prose ```workbench\nclaim 1 >\n  2",
        "```{#one .workbench}\nclaim 1 >\n  2\n```",
        "::: workbench\nclaim 1 >\n  2\n:::",
        '<pre class="workbench">claim 1 > 2</pre>',
        "<!-- workbench: claim 1 > 2 -->",
        "<!-- claim 1 > 2 -->",
        "Prose. % workbench: claim 1 > 2",
        '[link]: target "\nclaim 1 > 2\n"',
        "```workbench\nclam 1 > 2\n```",
        "```workbench\n  claim 1 < 2\n  or true\n```",
    ],
)
def test_a_misplaced_claim_is_an_error(text, tmp_path):
    assert any(entry.problem for entry in entries(tmp_path, f"```workbench\nclaim 1 < 2\n```\n\n{text}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "````markdown\n```workbench\nclaim 1 > 2\n```\n````",
        "```text\nclaim 1 > 2\n```",
        "~~~markdown\n```workbench\nclaim 1 > 2\n```\n~~~",
        "``workbench check`` reads ```` ```workbench ```` blocks, and `% workbench: claim 1 > 2`.",
        "```sql\nshow tables;\n```",
        "We\nshow that the\nclaim holds, and a\nfalse positive costs c. Run\n`workbench` or\n``workbench``.",
    ],
)
def test_prose_and_examples_are_left_alone(text, tmp_path):
    assert entries(tmp_path, text) == []


PAPER = r"""\documentclass{article}
% show x > 0
% workbench: let k = 7 % 4
Some 50\% workbench: claim 1 > 2
%workbench: claim small: k <
%workbench:     4
$k > 2$. % workbench: false k > 3
"""


def test_a_paper_checks_itself(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    checked = wb.check(tmp_path)
    assert [(each.claim.entry.line, each.verdict) for each in checked] == [(5, "proved"), (7, "refuted")]


@pytest.mark.parametrize(
    "comment",
    [
        "% claim 1 > 2",
        "% workbnech: claim 1 > 2",
        "% workbench: clam 1 > 2",
        "% work bench: claim 1 > 2",
        "% workbench; claim 1 > 2",
        r"\url{a%20b} % claim 1 > 2",
        r"\begin{workbench}",
        "```workbench",
    ],
)
def test_a_mistyped_comment_is_an_error(comment, tmp_path):
    assert [bool(entry.problem) for entry in entries(tmp_path, comment, "paper.tex")] == [True]


def test_a_folder_gives_each_file_once_and_no_hidden_one(tmp_path, chapter):
    for name in ("b.md", "a/A.MD", ".venv/c.md", "d.txt"):
        chapter("claim 1 < 2", name=name)
    found = documents([tmp_path, tmp_path / "b.md"])
    assert [document.path for document in found] == [str(tmp_path / "b.md"), str(tmp_path / "a/A.MD")]


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_another_encoding_is_read(encoding, end, tmp_path):
    (tmp_path / "a.md").write_bytes(
        end.join(("é", "```workbench", "claim 2 × 2 > 3", "```")).encode(encoding)
    )
    assert [(entry.line, entry.text) for entry in documents([tmp_path])[0].entries] == [(3, "2 × 2 > 3")]


def test_a_file_that_cannot_be_read_stops_no_other(tmp_path, chapter):
    (tmp_path / "a.md").write_bytes(b"\x00\x81\x00")
    (tmp_path / "b.md").symlink_to("missing.md")
    chapter("claim 1 < 2")
    assert [each.verdict for each in wb.check(tmp_path)] == ["unreadable", "unreadable", "proved"]


def test_a_linked_folder_is_searched_once(tmp_path, chapter):
    chapter("claim 1 > 2", name=".store/a.md")
    (tmp_path / "linked").symlink_to(".store")
    (tmp_path / ".store/loop").symlink_to(tmp_path)
    assert [each.verdict for each in wb.check(tmp_path)] == ["FAILED"]


@pytest.mark.parametrize("depth", [10, 40, 300])
def test_a_claim_in_or_below_a_deep_list_is_not_lost(depth, tmp_path):
    bullets = "".join(f"{'  ' * level}- item\n" for level in range(depth))
    for margin in ("", "  " * depth):
        block = "".join(f"{margin}{line}\n" for line in ("```workbench", "claim 1 > 2", "```"))
        (entry,) = entries(tmp_path, f"{bullets}\n{block}")
        assert entry.text == "1 > 2" or (entry.problem and depth > 40)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"\url{a%20b} % workbench: claim 1 > 2", "1 > 2"),
        (r"\verb|%| \\% workbench: claim 1 > 2", "1 > 2"),
        ("% a remark % workbench: claim 1 > 2", "1 > 2"),
        ("% workbench: claim 1 < 2\n%     and 1 > 2", "1 < 2 and 1 > 2"),
        ("% workbench: claim 1 < 2\n%\n%\tand 1 >\n%   2", "1 < 2 and 1 > 2"),
        ("% workbench: claim 1 < 2\n%   - 5", "1 < 2 - 5"),
        ("% workbench: claim 1 < 2\n% and so we are done", "1 < 2"),
        ("% workbench: claim 1 < 2\n% using the lemma above", "1 < 2"),
        ("% workbench: claim 1 < 2\n%    obvious", "1 < 2"),
        ("% workbench: claim 1 < 2\n% ------", "1 < 2"),
        ("% workbench: claim 1 < 2\n% workbench: # claim 1 > 2", "1 < 2"),
    ],
)
def test_comments_as_people_type_them(text, read, tmp_path):
    assert [(entry.text, entry.problem) for entry in entries(tmp_path, text, "paper.tex")] == [(read, None)]


@pytest.mark.parametrize(
    "line", ["% and 1 > 2", "% by induction on n", "% let k = 2", "% a remark\n% or 1 > 2"]
)
def test_a_line_below_a_comment_is_not_dropped(line, tmp_path):
    found = entries(tmp_path, f"% workbench: claim 1 < 2\n{line}", "paper.tex")
    assert len(found) == 2 and found[1].problem


def test_a_file_is_sought_beside_the_claims_and_then_in_the_working_folder(tmp_path, chapter, run):
    claims = ('let H = load("x.csv")', "claim size(H) == 2", 'claim size(load("y.csv")) == 1')
    chapter(*claims, name="book/chapter.md")
    (tmp_path / "book/x.csv").write_text("1,0\n0,1\n")
    for name in ("x.csv", "y.csv"):
        (tmp_path / name).write_text("0,1\n")
    assert run("check", "book").exit_code == 0


def test_a_name_whose_definition_is_unreadable_does_not_become_a_variable(chapter):
    checked = wb.check(chapter("let k = 2 +", "false k == 2"))
    assert [each.verdict for each in checked] == ["unreadable", "unreadable"]
