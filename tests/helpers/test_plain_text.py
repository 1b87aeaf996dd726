"""A user's text stays text: no formula between two $ signs, and no HTML."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from helpers import UnitSpace, image_plots, plots, sweep_thresholds, widgets
from helpers.draw.markup import html_table

BROKEN_FORMULA = r"$\frac{$ <b>"  # drawing this as maths raises an error
ROWS = np.random.default_rng(0).normal(size=(30, 2))
SCORES = np.arange(1.0, 31)

DRAWINGS = {
    "bar names": lambda text: plots.bars([1, -1], [text, text], "gain"),
    "bar quantity": lambda text: plots.bars([1], ["a"], text),
    "chart": lambda text: plots.control_chart(SCORES, 5, title=text, xlabel=text, ylabel=text),
    "columns": lambda text: plots.columns_over_time(pd.DataFrame({text: SCORES}), SCORES < 9),
    "histograms": lambda text: plots.histograms(SCORES, SCORES, text),
    "sweep": lambda text: plots.sweep_curves(sweep_thresholds(SCORES, SCORES), text),
    "points": lambda text: plots.circles_and_ellipses(ROWS, {text: (0, 0), "B": (1, 1)}),
    "digits": lambda text: image_plots.show_digits({text: np.zeros((1, 784))}),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_figures(name, monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    DRAWINGS[name](BROKEN_FORMULA)
    figure = plt.gcf()
    plt.close("all")
    figure.canvas.draw()
    assert any(BROKEN_FORMULA in text.get_text() for text in figure.findobj(Text))


def test_the_causes_widget():
    space = UnitSpace.fit(ROWS, names=[BROKEN_FORMULA, "b"])
    caption = widgets.causes(space, {"run": ROWS}, 3).caption.value
    assert r"$\frac{$ &lt;b&gt;" in caption and BROKEN_FORMULA not in caption


def test_tables():
    table = html_table("<i>", ["fee ($)", "<i>"], [["<i>", "price ($)", "<i>"]])
    assert "<i>" not in table
    assert "mathjax_ignore" in table[: table.index(">")]  # the class that JupyterLab looks for
