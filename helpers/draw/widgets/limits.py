"""Sliders for lesson 05."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import html_table
from helpers.draw.plots import histograms, plain_numbers
from helpers.draw.style import BLUE, GREEN, LIMIT_LINE, RED
from helpers.mt.thresholds import sweep_thresholds
from helpers.mt.unit_space import UnitSpace


def false_alarms() -> LivePicture:
    from scipy.special import chdtri  # slow to import, and only this widget needs it

    figure = Figure((7, 2.8))
    ax = figure.subplots()
    bins = np.geomspace(0.05, 50, 61)
    ax.set(xscale="log", xlim=(0.05, 50), ylim=(0, 1.1), yticks=[])
    ax.set(xlabel="D² of new, healthy rows (log scale)", ylabel="how common")
    plain_numbers(ax.xaxis)
    shape = ax.stairs(np.zeros(60), bins, fill=True, color=BLUE, alpha=0.6)
    lines = {
        "χ² limit for 5%": ax.axvline(1, color=RED, linestyle=":", linewidth=2),
        "rule of thumb: 4": ax.axvline(1, color=GREEN, linestyle="-."),
        "exact limit for 5%": ax.axvline(1, **LIMIT_LINE),
    }
    ax.legend(lines.values(), lines.keys(), loc="upper left", bbox_to_anchor=(1, 1))

    # 60 factories at once. Each fits on its first n rows, and scores 100 more.
    rng = np.random.default_rng(0)
    old, new = rng.normal(size=(60, 20, 300)), rng.normal(size=(60, 20, 100))

    def update(n: int, k: int) -> str:
        normal = old[:, :k, :n]
        mean = normal.mean(axis=2, keepdims=True)
        covariance = normal @ normal.mT / n - mean @ mean.mT
        centred = new[:, :k] - mean
        d2 = np.einsum("fjr,fjr->fr", np.linalg.inv(covariance) @ centred, centred) / k
        counts = np.histogram(d2, bins)[0]
        shape.set_data(counts / counts.max())
        exact = UnitSpace.fit(normal[0].T).theoretical_limit(0.05)
        rows = []
        for (name, line), limit in zip(lines.items(), (chdtri(k, 0.05) / k, 4, exact), strict=True):
            line.set_xdata([limit, limit])
            rows.append([name, f"{limit:.2f}", f"{np.mean(d2 > limit):.1%}"])
        return html_table("6,000 simulated rows", ["limit on D²", "false alarms"], rows)

    return LivePicture(
        figure,
        [shape, *lines.values()],
        update,
        n=slider("normal rows n", 30, 25, 300, 5),
        k=slider("variables k", 10, 1, 20),
    )


def threshold(normal: np.ndarray, anomalies: np.ndarray) -> LivePicture:
    figure = Figure((7, 2.8))
    ax = figure.subplots()
    histograms(normal, anomalies, "D²", ax=ax)
    line = ax.axvline(1, label="threshold", **LIMIT_LINE)
    ax.legend()

    def update(value: float) -> str:
        line.set_xdata([value, value])
        hits, false = np.sum(anomalies > value), np.sum(normal > value)
        counts = [
            ["anomaly", f"{hits} hits", f"{len(anomalies) - hits} misses"],
            ["normal", f"{false} false alarms", f"{len(normal) - false} rightly quiet"],
        ]
        sweep = sweep_thresholds(normal, anomalies, [value])
        shares = ["", *(f"{x[0]:.3f}" for x in (sweep.precision, sweep.recall, sweep.f))]
        return html_table("Confusion matrix", ["alarm", "no alarm"], counts) + html_table(
            "Measures", ["precision", "recall", "F"], [shares]
        )

    return LivePicture(figure, [line], update, value=slider("threshold on D²", 2, 0.4, 8, 0.05))
