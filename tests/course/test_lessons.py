"""Move every control of every lesson, and test the claims that nbval cannot compare."""

import ast
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from symtable import symtable

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.path import Path as Outline
from matplotlib.text import Text

from helpers import image_plots, widgets
from helpers.draw.live import LivePicture, slider
from tools.in_process import run
from tools.notebooks import ROOT, read

LESSONS = {int(path.name[:2]): path for path in (ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")}
each_lesson = pytest.mark.parametrize("number", sorted(LESSONS))


@cache
def lesson(number):
    return run(read(LESSONS[number]))


def each_extreme(control):
    """Set a slider to both ends in turn, or a list to each of its options."""
    if hasattr(control, "options"):
        trait, values = "index", range(len(control.options))
    elif hasattr(control, "min"):
        trait, values = "value", [control.min, control.max]
    else:
        trait, values = "value", [False, True]
    for value in values:
        setattr(control, trait, value)
        yield


def part(widget, kind=Line2D, label=None):
    """The one moving part of this kind, and with this label if one is given."""
    parts = [artist for artist in widget.painter.moving if isinstance(artist, kind)]
    (found,) = [artist for artist in parts if label in (None, artist.get_label())]
    return found


def marker_lines_are_in_view(widget):
    """Each moving upright line, such as a threshold, is within its chart."""
    for line in widget.painter.moving:
        if isinstance(line, Line2D) and line.get_transform() == line.axes.get_xaxis_transform():
            left, right = line.axes.get_xlim()
            if not left <= line.get_xdata()[0] <= right:
                return False
    return True


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@each_lesson
def test_every_control_goes_to_both_ends(number):
    assert lesson(number).widgets
    for make in lesson(number).widgets.values():
        widget = make()
        for control in widget.controls.values():
            start, pictures = control.value, set()
            for _ in each_extreme(control):
                assert widget.caption.value and "Cannot draw" not in widget.caption.value
                assert marker_lines_are_in_view(widget)
                pictures.add(bytes(widget.picture.value))
            assert len(pictures) > 1
            control.value = start


@each_lesson
def test_rerunning_an_earlier_cell_cannot_change_a_widgets_inputs(number):
    cells_that_set = Counter()
    for cell in read(LESSONS[number]).cells:
        if cell.cell_type == "code":
            cells_that_set.update(top_level_names(cell.source))
    for call in lesson(number).widgets:
        inputs = {node.id for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)}
        assert not [name for name in inputs if cells_that_set[name] > 1]


def top_level_names(source):
    symbols = symtable(source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


@each_lesson
def test_a_prediction_is_asked_before_its_answer(number):
    """The question ends its cell, but for a folded answer. Otherwise the next cell answers it."""
    for cell, following in pairwise(read(LESSONS[number]).cells):
        if cell.cell_type == "markdown" and "**Predict" in cell.source:
            question = cell.source[cell.source.index("**Predict") :]
            if "<details>" not in question:
                assert "\n\n" not in question.strip()
                assert following.cell_type == "code" and following.outputs


def test_an_error_in_a_callback_is_shown():
    widget = LivePicture(Figure(), [], lambda x: str(1 / x), x=slider("x", 1, 0, 1))
    widget.controls["x"].value = 0
    assert "division by zero" in widget.caption.value


def test_a_point_is_outside_the_drawn_ellipse_exactly_when_its_bar_is_above_the_line(rng):
    widget = widgets.probability_ellipse()
    curve, point = part(widget, label="limit"), part(widget, label="test point")
    bar = part(widget, Rectangle)
    (line,) = bar.axes.lines
    verdicts = []
    for _ in range(60):
        for control in widget.controls.values():
            control.value = rng.uniform(control.min, control.max)
        inside = Outline(curve.get_xydata()).contains_point(point.get_xydata()[0])
        assert inside == (bar.get_height() <= line.get_ydata()[0])
        assert inside == ("inside" in widget.caption.value)
        verdicts.append(inside)
    assert 5 < sum(verdicts) < 55


def test_three_rows_show_the_steps_up_to_the_one_that_stops():
    widget = widgets.three_rows()
    assert "91.0000" in widget.caption.value
    widget.controls["t0"].value, widget.controls["f0"].value = 9.8, 21.2
    assert "one straight line" in widget.caption.value
    assert "5. R" in widget.caption.value and "-1.0000" in widget.caption.value
    widget.controls["t1"].value = widget.controls["t2"].value = 9.8
    assert "a std is 0" in widget.caption.value and "Mean and std" in widget.caption.value


def test_a_small_wave_fills_its_picture_while_the_file_holds_zeros():
    widget = widgets.saved_decimals()
    widget.controls["amplitude"].value = 0.04
    before, after = part(widget, label="before saving"), part(widget, label="read back")
    assert np.ptp(before.get_ydata()) > 0.8 * np.ptp(before.axes.get_ylim())
    assert not after.get_ydata().any()
    assert "0.04" in [a.get_text() for a in widget.painter.moving if isinstance(a, Text)]


def test_lesson_05s_limit_for_fitted_rows_keeps_its_promise(rng):
    names = lesson(5).names
    samples = rng.normal(size=(1000, names["n"], names["k"]))
    own_d2 = np.array([names["UnitSpace"].fit(rows).d2(rows) for rows in samples])
    assert np.mean(own_d2 > names["fitted_limit"]) == pytest.approx(0.05, abs=0.004)


def test_three_latent_variables_are_not_drawn_as_a_flat_map():
    with pytest.raises(ValueError, match="have 3.*latent_size=2"):
        image_plots.latent_map(np.zeros((20, 3)), np.arange(20) % 10)


def test_the_latent_walk_opens_on_a_clear_digit():
    names = lesson(8).names
    (make,) = lesson(8).widgets.values()
    drawing = part(make(), AxesImage)
    distances = ((names["new_images"] - drawing.get_array().ravel()) ** 2).sum(axis=1)
    assert set(names["new_labels"][distances.argsort()[:20]]) == {0}
    assert drawing.get_array().max() > 0.85


def test_lesson_08_says_what_happens():
    names = lesson(8).names
    images = names["new_images"]
    narrow, wide = (
        names["reconstruction_error"](images, vae.decode(vae.encode(images))).mean()
        for vae in (names["vae"], names["wider"])
    )
    assert wide < 0.6 * narrow
    assert np.abs(names["latent"].mean(axis=0)).max() < 1


def test_lesson_09_says_what_happens():
    def figures(pattern):
        return [float(figure) for figure in re.findall(pattern, lesson(9).printed)]

    honest, claimed, real, final = figures(r": F (\S+),")
    assert 0.965 < honest < 0.99 and 0.98 < final <= 1 and claimed > 0.99 > honest > real
    honest_alarms, _, real_alarms, _ = figures(r"false alarms (\S+)%")
    assert real_alarms > 2 * honest_alarms
    easy_vae, easy_pca, hard_vae, hard_pca, hard_error, against_all = figures(r"AUC (\S+)")
    assert min(easy_vae, easy_pca) > 0.985 and against_all > 0.97
    assert hard_vae < hard_pca < 0.8 < hard_error
    names = lesson(9).names
    assert (names["latent_d2"](names["odd"]) < names["threshold"]).all()
    assert (names["detector"].score(names["odd"]) > names["limit"]).tolist() == [False, True, True]
