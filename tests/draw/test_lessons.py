"""Move every control of every lesson, and test the claims that nbval cannot compare."""

import re
from functools import cache

import ipywidgets
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline

from helpers import widgets
from helpers.draw.live import LivePicture, slider
from tools.in_process import run
from tools.notebooks import ROOT, read


@cache
def lesson(number):
    return run(read(next((ROOT / "notebooks").glob(f"{number:02}_*.ipynb"))))


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("number", range(10))
def test_every_control_goes_to_both_ends(number):
    assert lesson(number).widgets
    for make in lesson(number).widgets.values():
        widget = make()
        for control in widget.controls.values():
            start, pictures = control.value, set()
            is_list = isinstance(control, ipywidgets.Dropdown)
            for value in control.options if is_list else (control.min, control.max):
                control.value = value
                assert widget.caption.value and "Cannot draw" not in widget.caption.value
                pictures.add(bytes(widget.picture.value))
            assert len(pictures) > 1
            control.value = start


def test_an_error_in_a_callback_is_shown():
    widget = LivePicture(Figure(), [], lambda x: str(1 / x), x=slider("x", 1, 0, 1))
    widget.controls["x"].value = 0
    assert "division by zero" in widget.caption.value


def test_a_point_is_outside_the_drawn_ellipse_exactly_when_its_bar_is_above_the_line(rng):
    widget = widgets.probability_ellipse()
    _, curve, point, bar, line = widget.painter.moving
    verdicts = []
    for _ in range(60):
        for control in widget.controls.values():
            control.value = rng.uniform(control.min, control.max)
        inside = Outline(curve.get_xydata()).contains_point(point.get_xydata()[0])
        assert inside == (bar.get_height() <= line.get_ydata()[0])
        assert inside == ("inside" in widget.caption.value)
        verdicts.append(inside)
    assert 5 < sum(verdicts) < 55


def test_three_rows_on_a_line_are_explained():
    widget = widgets.three_rows()
    assert "91.0000" in widget.caption.value
    widget.controls["row 0 temperature"].value = 9.8
    widget.controls["row 0 force"].value = 21.2
    assert "one straight line" in widget.caption.value


def test_lesson_05_gives_the_published_limit_for_fitted_rows():
    """R's qcc, boiler example, on Hotelling's T² scale."""
    cells = read(ROOT / "notebooks/05_choosing_a_threshold.ipynb").cells
    formula = next(c.source for c in cells if c.source.startswith("fitted_limit")).split("\n")[0]
    names = lesson(5).names | {"n": 25, "k": 8}
    exec(formula.replace("0.05", "0.001"), names)
    assert names["fitted_limit"] * 8 * 24 / 25 == pytest.approx(17.41705, abs=1e-5)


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
