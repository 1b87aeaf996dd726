"""Sliders for lesson 05."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import histograms, plain_numbers
from helpers.draw.style import BLUE, GREEN, LEGEND_BESIDE, LIMIT_LINE, RED
from helpers.mt.thresholds import sweep_thresholds
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr


def false_alarms() -> LivePicture:
    from scipy.special import chdtri  # slow to import, and only this widget needs it

    figure = Figure((7, 2.8))
    ax = figure.subplots()
    bins = np.geomspace(0.05, 50, 61)
    ax.set(xscale="log", xlim=(0.05, 50), ylim=(0, 1.1), yticks=[])
    ax.set(xlabel=tr("D² of new, healthy rows (log scale)"), ylabel=tr("how common"))
    plain_numbers(ax.xaxis)
    shape = ax.stairs(np.zeros(60), bins, fill=True, color=BLUE, alpha=0.6)
    lines = [
        ax.axvline(1, label=tr("χ² limit for 5%"), color=RED, linestyle=":", linewidth=2),
        ax.axvline(1, label=tr("rule of thumb: 4"), color=GREEN, linestyle="-."),
        ax.axvline(1, label=tr("exact limit for 5%"), **LIMIT_LINE),
    ]
    ax.legend(**LEGEND_BESIDE)

    # 60 factories, with 20 variables each. Each fits on up to 300 rows, and scores 100 more.
    rng = np.random.default_rng(0)
    old, new = rng.normal(size=(60, 20, 300)), rng.normal(size=(60, 20, 100))

    def update(n: int, k: int) -> str:
        d2 = _d2_in_each_factory(old[:, :k, :n], new[:, :k])
        counts, _ = np.histogram(d2, bins)
        shape.set_data(counts / counts.max())
        chi2 = chdtri(k, 0.05) / k
        exact = UnitSpace.fit(old[0, :k, :n].T).theoretical_limit(0.05)
        rows = []
        for line, limit in zip(lines, (chi2, 4, exact), strict=True):
            line.set_xdata([limit, limit])
            rows.append([line.get_label(), f"{limit:.2f}", f"{np.mean(d2 > limit):.1%}"])
        title = tr("{count:,} simulated rows", count=d2.size)
        return html_table(title, [tr("limit on D²"), tr("false alarms")], rows)

    return LivePicture(
        figure,
        [shape, *lines],
        update,
        n=slider(tr("normal rows n"), 30, 25, 300, 5),
        k=slider(tr("variables k"), 10, 1, 20),
    )


def _d2_in_each_factory(normal: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Many unit spaces at once, quickly enough for a slider. Shapes are (factories, k, rows)."""
    _, k, n = normal.shape
    mean = normal.mean(axis=2, keepdims=True)
    covariance = normal @ normal.mT / n - mean @ mean.mT
    centred = new - mean
    return (np.linalg.inv(covariance) @ centred * centred).sum(axis=1) / k


def threshold(normal: np.ndarray, anomalies: np.ndarray) -> LivePicture:
    control = slider(tr("threshold on D²"), 2, 0.4, 8, 0.05)
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    histograms(normal, anomalies, "D²", ax=ax)
    left, right = ax.get_xlim()
    ax.set_xlim(min(left, 0.8 * control.min), max(right, 1.2 * control.max))  # room for the line
    line = ax.axvline(1, label=tr("threshold"), **LIMIT_LINE)
    ax.legend()

    def update(value: float) -> str:
        line.set_xdata([value, value])
        hits, misses = np.sum(anomalies > value), np.sum(anomalies <= value)
        false, quiet = np.sum(normal > value), np.sum(normal <= value)
        counts = [
            [tr("anomaly"), tr("{n} hits", n=hits), tr("{n} misses", n=misses)],
            [tr("normal"), tr("{n} false alarms", n=false), tr("{n} rightly quiet", n=quiet)],
        ]
        matrix = html_table(tr("Confusion matrix"), [tr("alarm"), tr("no alarm")], counts)
        sweep = sweep_thresholds(normal, anomalies, [value])
        shares = ["", f"{sweep.precision[0]:.3f}", f"{sweep.recall[0]:.3f}", f"{sweep.f[0]:.3f}"]
        return matrix + html_table(tr("Measures"), [tr("precision"), tr("recall"), "F"], [shares])

    return LivePicture(figure, [line], update, value=control)
