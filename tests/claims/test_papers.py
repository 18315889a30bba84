from pathlib import Path

import pytest

import workbench as wb
from workbench.claims.chapters import claims_of
from workbench.claims.documents import documents
from workbench.reading.parser import parse


@pytest.fixture
def paper(tmp_path, monkeypatch):
    (folder := tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path)

    def write(text, name="main.tex", **others):
        for stem, content in others.items():
            (folder / f"{stem}.tex").write_text(content)
        (folder / name).write_text(text)
        return folder / name

    return write


def claims(path, **options):
    return [claim for document in documents([path], **options) for claim in claims_of(document.entries)]


def readings(path, **options):
    return [claim.problem or parse(claim.source) for claim in claims(path, **options)]


@pytest.mark.parametrize(
    ("definition", "claim", "meaning"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\forall x \in \R: x^2 \ge 0", "forall x: x^2 >= 0"),
        (r"\newcommand\abs[1]{\left|#1\right|}", r"\abs{\abs x - 1} \ge 0", "abs(abs(x) - 1) >= 0"),
        (r"\newcommand{\pow}[2][2]{(#2)^{#1}}", r"\pow{a} \le \pow[4]{a + 1}", "a^2 <= (a + 1)^4"),
        (r"\def\half{\frac12}\def\sq#1{#1^2}", r"\half \sq x \ge 0", "1/2*x^2 >= 0"),
        (r"\DeclareMathOperator{\sgn}{sgn}", r"x \sgn(x) \ge 0", "x*sign(x) >= 0"),
        (r"\DeclarePairedDelimiter{\floor}{\lfloor}{\rfloor}", r"\floor*{x} \le x", "floor(x) <= x"),
        (r"\let\old\le \let\le\ge \let\ge\old", r"1 \le 0 \land 0 \ge 1", "1 >= 0 and 0 <= 1"),
        (r"\newcommand{\s}{a + b}", r"2\s > 0", "2*a + b > 0"),  # as it is printed
        ("\\newcommand{\\c}{% a remark\n  3}\n% \\renewcommand{\\c}{4}", r"\c > 0", "3 > 0"),
        (r"\newcommand{\c}{3} \providecommand{\c}{4} \iffalse \def\c{5} \fi", r"\c > 0", "3 > 0"),
        (r"\newcommand{\c}{3} \begin{verbatim} \def\c{5} \end{verbatim}", r"\c > 0", "3 > 0"),
    ],
)
def test_a_claim_uses_the_commands_of_its_paper(paper, definition, claim, meaning):
    assert readings(paper(f"{definition}\n% workbench: claim {claim}\n")) == [parse(meaning)]


def test_a_command_has_the_meaning_that_it_has_at_the_claim(paper):
    text = "\\def\\c{1}\n% workbench: claim \\c > 0\n\\def\\c{2}\n% workbench: claim \\c > 0\n"
    assert readings(paper(text)) == [parse("1 > 0"), parse("2 > 0")]


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (r"\def\c{\c\c}", "without end"),
        (r"\newcommand{\c}[1]{#1#1}\def\d{\c}", "lacks an argument"),
        (r"\ifx\a\b \newcommand{\c}{1} \else \newcommand{\c}{2} \fi", "two definitions"),
        (r"\def\c(#1){#1}", "delimiters"),
        ("", "no definition"),
    ],
)
def test_a_command_that_cannot_be_written_out_makes_its_claim_unreadable(paper, definition, said):
    problem, other = readings(paper(f"{definition}\n% workbench: claim 0 < \\c\n% workbench: claim 1 < 2\n"))
    assert said in problem and other == parse("1 < 2")


def test_markdown_defines_commands_in_its_prose(paper):
    text = "$\\newcommand{\\c}{3}$\n\n```workbench\nclaim \\c x^2 \\ge 0\n```\n"
    assert readings(paper(text, "notes.md")) == [parse("3*x^2 >= 0")]


@pytest.mark.parametrize(
    ("comment", "display", "meaning"),
    [
        ("claim", "\\[ 1 + x \\le e^x. \\]", "1 + x <= e^x"),
        ("claim tangent: below", "$$1 + x \\le e^x$$", "1 + x <= e^x"),
        ("claim forall x where x > 0:", "\n\\[\n x % \\le 7\n > 0 \\]", "forall x where x > 0: x > 0"),
        (r"claim \forall x > 0: below", r"\[ x \ge 0 \]", "forall x where x > 0: x >= 0"),
        ("show vc(below)", r"\[ H = \{x : x \ge a\} \]", "vc({x: x >= a})"),
        (
            "claim below",
            "\\begin{align*}\n a &\\le b \\label{x} \\\\\n &< c \\quad \\text{for $a > 0$}\n\\end{align*}",
            "forall a where a > 0: a <= b < c",
        ),
    ],
)
def test_a_comment_points_at_the_equation_below_it(paper, comment, display, meaning):
    assert readings(paper(f"Text. % workbench: {comment}\n{display}\n")) == [parse(meaning)]


def test_a_pointer_does_not_reach_past_prose(paper):
    [problem] = readings(paper("% workbench: claim below\nWe have\n\\[ 1 < 2 \\]\n"))
    assert "no displayed equation" in problem


def test_a_latex_claim_goes_on_in_the_next_comment(paper):
    start = "% workbench: claim a \\le b\n"
    assert readings(paper(start + "%     \\le c\n% This is a remark.\n")) == [parse("a <= b <= c")]
    assert "not checked" in readings(paper(start + "% \\le c\n"))[1]


def test_definitions_are_words_in_latex(paper):
    text = "% workbench: let gap = 2\n% workbench: define sq(u): u^2\n% workbench: claim sq(x) \\ge -gap\n"
    assert readings(paper(text)) == [parse("x^2 >= -2")]


def test_inputs_are_followed_once_and_share_names(paper):
    main = paper(
        "\\input{macros}\n% workbench: claim base: x^2 \\ge 0\n\\include{part}\n\\input{absent}\n",
        macros="\\newcommand{\\c}{2}\n% workbench: let k = 3\n\\input{macros}\n",
        part="Text.\n% workbench: claim (x + k)^\\c \\ge 0\n%   using base(x = x + k)\n",
    )
    for given in (main, main.parent):
        found = [(Path(each.entry.path).name, each.entry.line, each.problem) for each in claims(given)]
        assert found == [("main.tex", 2, None), ("part.tex", 2, None)]
    assert [each.verdict for each in wb.check(main, jobs=1, timeout=200)] == ["proved", "proved"]


def test_an_input_outside_the_folder_is_read_only_if_it_is_allowed(paper, tmp_path):
    (tmp_path / "shared.tex").write_text("\\newcommand{\\c}{2}\n")
    main = paper("\\input{../shared}\n% workbench: claim \\c > 0\n")
    (main.parent / "link.tex").symlink_to(tmp_path / "shared.tex")
    assert "--allow" in readings(main)[0]
    assert "--allow" in readings(paper("\\input{link}\n% workbench: claim \\c > 0\n", "other.tex"))[0]
    assert readings(main, allow=[tmp_path]) == [parse("2 > 0")]


def test_below_is_a_name_once_it_is_defined(paper):
    text = "% workbench: let below = 2\n% workbench: claim max(below, 1) > 0\n\\[ 5 \\]\n"
    assert readings(paper(text)) == [parse("max(2, 1) > 0")]
