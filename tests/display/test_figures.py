"""Figures are read back from their artists, and compared with what is known of each subject."""

import math

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.contour import ContourSet
from matplotlib.text import Text

import workbench as wb
from workbench.display.figures import encoded

CRAMMER_SINGER = "max(0, 1 - f[y] + max(f[j] for j != y))"


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def line(figure, start):
    [found] = [each for axes in figure.axes for each in axes.lines if each.get_label().startswith(start)]
    return found.get_xydata().T


def test_each_concept_of_a_sheet_covers_just_its_black_points():
    figure = wb.shatters("(x - a)^2 + (y - b)^2 < r", [(0, 0), (2, 0), (2, 2), (0, 2)]).plot()
    assert texts(figure).count("no concept") == 2
    region, compared = None, 0
    for drawn in figure.axes[0].collections:
        if isinstance(drawn, ContourSet) and drawn.filled:
            region = drawn.get_paths()[0]
        elif isinstance(drawn, PathCollection) and region is not None:
            for place, colour in zip(drawn.get_offsets(), drawn.get_facecolors(), strict=True):
                nearby = region.contains_points(
                    place + np.array([(0.03, 0), (-0.03, 0), (0, 0.03), (0, -0.03)])
                )
                assert (colour[0] == 0) in nearby
            region, compared = None, compared + 1
    assert compared == 14


def test_the_sine_is_above_its_black_points_and_not_above_the_others():
    axes = wb.shatters("sin(a*x) > 0", [1, 2, 4]).plot().axes[0]
    dots = [drawn for drawn in axes.collections if isinstance(drawn, PathCollection)]
    assert len(dots) == 8
    for wave, points in zip(axes.lines, dots, strict=True):
        for (x, y), colour in zip(points.get_offsets(), points.get_facecolors(), strict=True):
            assert (np.interp(x, *wave.get_data()) > y + 1e-3) == (colour[0] == 0)


def test_a_statement_about_two_classes_is_drawn_with_the_first_ones_witnesses():
    assert texts(wb.ask("vc(x >= a) < vc(a <= x <= b)").plot()) == texts(wb.vc("x >= a").plot())


def test_a_tree_and_a_ladder_show_their_witnesses():
    shown = texts(wb.shatters_tree("x >= a", [4, 6, 2]).plot())
    assert {"4", "6", "2"} <= set(shown)
    assert sum(text.startswith("a = ") for text in shown) == 4
    rows = [
        row for row in wb.ladder("x >= a", 3).plot().axes[0].collections if isinstance(row, PathCollection)
    ]
    assert [list(1 - row.get_facecolors()[:, 0]) for row in rows] == [[0, 0, 0], [1, 0, 0], [1, 1, 0]]


def test_growth_stands_against_sauer_and_all_labelings():
    figure = wb.growth("{(x, y): a*x + b*y + c >= 0}", 4).plot()
    sizes, counts = line(figure, "growth")
    assert counts == pytest.approx(sizes**2 - sizes + 2)
    assert line(figure, "Sauer")[1] == pytest.approx((sizes**3 + 5 * sizes + 6) / 6)
    assert line(figure, "all")[1] == pytest.approx(2**sizes)


def test_a_loss_has_its_delta_its_psi_and_the_risk_at_its_counterexample():
    result = wb.calibrated("max(0, 1 - t, 1 - 2*t)")
    figure, eta = result.plot(), float(result.witness["eta"])
    for name in "δψ":
        eps, drawn = line(figure, name)
        assert drawn == pytest.approx(np.maximum(0, (3 * eps - 1) / 2))
    scores, risks = line(figure, "risk")
    assert risks == pytest.approx(
        [eta * max(0, 1 - a, 1 - 2 * a) + (1 - eta) * max(0, 1 + a, 1 + 2 * a) for a in scores]
    )


def test_a_loss_with_a_reject_option_has_the_delta_of_that_target():
    options = {"target": "[[0, 1], [1, 0], [1/4, 1/4]]", "predict": "1 if t > 1/2 else 0 if t < -1/2 else 2"}
    eps, drawn = line(wb.calibrated("max(0, 1 - t)", **options).plot(timeout=200), "δ")
    assert drawn[eps < 1 / 4] == pytest.approx(0)  # at eta = 1/2 the score 1 has the least risk


def test_crammer_singer_fails_just_where_no_class_has_half():
    axes = wb.calibrated(CRAMMER_SINGER, classes=3).plot(timeout=600).axes[0]
    assert axes.figure.get_suptitle().startswith("the loss $")
    (failing,) = (drawn for drawn in axes.collections if drawn.get_label() == "fails")
    for p in np.random.default_rng(0).dirichlet([1, 1, 1], 400):
        point = p[1] + p[2] / 2, p[2] * math.sin(math.pi / 3)
        assert any(path.contains_point(point) for path in failing.get_paths()) == (p.max() < 1 / 2)


def test_sample_sizes_are_those_of_the_bound():
    eps, sizes = wb.sample_size(3, eps=0.1, delta=0.05, bound="blumer").plot().axes[0].lines[0].get_data()
    assert list(sizes) == [math.ceil(max(4 / e * math.log2(40), 24 / e * math.log2(13 / e))) for e in eps]


@pytest.mark.parametrize(("name", "start"), [("f.svg", b"<?xml"), ("f.PDF", b"%PDF"), ("f.png", b"\x89PNG")])
def test_formats(name, start, run, tmp_path):
    assert run("ask", "forall x: x^2 > 0", "--plot", name).exit_code == 1
    assert (tmp_path / name).read_bytes().startswith(start)


def test_users_text_is_no_formula_and_a_figure_repeats():
    result = wb.ldim(r'[{"$\frac$"}, {}]')
    assert encoded(result.plot(), "svg") == encoded(result.plot(), "svg")


@pytest.mark.parametrize("question", ["1 + 1", "1/0", "calibrated(max(0, c - t))"])
def test_an_answer_without_a_figure_says_so(question, run, tmp_path):
    with pytest.raises(wb.InputError, match="no figure"):
        wb.ask(question).plot()
    assert "was not written" in run("ask", question, "--plot", "f.svg").stderr
    assert not (tmp_path / "f.svg").exists()


def test_rectangles_end_within_their_frames_and_a_fifth_point_is_explained():
    figure = wb.vc("a <= x <= b and c <= y <= d").plot()
    outlines = [
        each for each in figure.axes[0].collections if isinstance(each, ContourSet) and not each.filled
    ]
    assert len(outlines) == 16
    assert all(np.allclose(*each.get_paths()[0].vertices[[0, -1]]) for each in outlines)
    assert any(text.startswith("No 5 points are shattered") for text in texts(figure))
    assert figure.get_suptitle().startswith(r"$\{(x, y)")


def test_a_near_miss_is_magnified_until_it_can_be_seen():
    places, gaps = line(wb.ask("forall s: cosh(s) <= exp(0.4999*s^2)").plot(), "the claimed larger")
    assert gaps == pytest.approx(np.exp(0.4999 * places**2) - np.cosh(places), abs=1e-12)
    assert -gaps.min() > gaps.max() / 4


def test_the_sine_shows_the_binary_digits_of_its_frequency():
    figure = wb.shatters("sin(a*x) < 0", [1, 2]).plot()
    dots = (drawn for drawn in figure.axes[0].collections if isinstance(drawn, PathCollection))
    labels = ["".join(str(int(colour[0] == 0)) for colour in each.get_facecolors()) for each in dots]
    assert [text.get_text() for text in figure.axes[0].texts] == [f"a = 2π·0.{each}1₂" for each in labels]
