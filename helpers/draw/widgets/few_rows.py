"""Sliders for lesson 13. The lesson hands in its own maths."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.style import LIMIT_LINE
from helpers.text import tr


def estimates(
    methods: Mapping[str, Callable], estimate: Callable, true_values: np.ndarray
) -> LivePicture:
    """`estimate(method, n, seed)` fits on n rows, and estimates each of `true_values`."""
    figure = Figure((7, 3.2))
    axes = figure.subplots(1, len(methods), sharey=True)
    ends = (true_values.min() - true_values.std(), true_values.max() + true_values.std())
    axes[0].set_ylabel(tr("estimate"))
    clouds = []
    for ax, name in zip(axes, methods, strict=True):
        ax.set(title=name, xlabel=tr("true value"), xlim=ends, ylim=ends)
        ax.plot(ends, ends, **LIMIT_LINE)
        clouds += ax.plot(true_values, true_values, ".", markersize=3, alpha=0.5)

    def update(n: int, seed: int) -> str:
        errors = []
        for cloud, method in zip(clouds, methods.values(), strict=True):
            values = estimate(method, n, seed)
            cloud.set_ydata(values)
            errors.append(f"{np.sqrt(np.mean((values - true_values) ** 2)):.2f}")
        return html_table(tr("On rows that were not fitted"), list(methods), [["RMSE", *errors]])

    rows, seed = slider(tr("fitted rows"), 10, 6, 100), slider(tr("seed"), 0, 0, 9)
    return LivePicture(figure, clouds, update, n=rows, seed=seed)
