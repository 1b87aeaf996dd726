"""Drawing that would only distract from a lesson. No maths to learn is hidden here."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display
from matplotlib.axes import Axes

from helpers.markup import number_table
from helpers.style import BLUE, GREY, LIMIT_LINE, PURPLE, RED
from helpers.unit_space import UnitSpace


def show_table(title: str, values: Any, columns: Sequence[str], rows: Sequence[str] = ()) -> None:
    """Show numbers as a table. Rows are numbered from 0 unless you name them."""
    names = rows or [f"row {i}" for i in range(len(values))]
    display(HTML(number_table(title, values, columns, names)))


def ellipse(space: UnitSpace, d2: float) -> np.ndarray:
    """The x and y values, shape (2, 361), of the curve on which a two-variable D² equals `d2`."""
    angles = np.radians(np.arange(361))
    circle = np.sqrt(2 * d2) * np.array([np.cos(angles), np.sin(angles)])
    return (space.mean + space.std * (np.linalg.cholesky(space.correlation) @ circle).T).T


def circles_and_ellipses(normal: np.ndarray, points: Mapping[str, Any]) -> None:
    """The same data twice: with rings of equal Euclidean distance, and of equal D²."""
    space = UnitSpace.fit(normal)
    round_space = UnitSpace(space.mean, np.full(2, space.std.mean()), np.eye(2), (0, 1), 0)
    _, axes = plt.subplots(1, 2, figsize=(7.5, 3.9), sharex=True, sharey=True)
    titles = ("Euclidean distance: circles", "Mahalanobis distance: ellipses")
    for ax, ruler, title in zip(axes, (round_space, space), titles, strict=True):
        ax.plot(*normal.T, ".", alpha=0.5)
        for distance in (1, 2, 3):
            ax.plot(*ellipse(ruler, distance**2 / 2), color=GREY, linewidth=1)
        for (name, point), marker, colour in zip(points.items(), "DX", (PURPLE, RED), strict=True):
            ax.plot(*point, marker, color=colour, markersize=9)
            ax.annotate(name, point, (7, 3), textcoords="offset points", size=13)
        ax.set(title=title, xlabel="temperature", aspect="equal")
    axes[0].set_ylabel("force")
    plt.show()


def control_chart(
    scores: Any,
    limit: float,
    ax: Axes | None = None,
    fault_start: int | None = None,
    **labels: str,
) -> None:
    """Scores in time order on a log scale, with the limit and a cross on each alarm."""
    ax = ax or plt.gca()
    alarms = np.flatnonzero(scores > limit)
    ax.plot(scores, linewidth=0.7, color=BLUE)
    ax.plot(alarms, scores[alarms], "x", color=RED, markersize=3, label="alarm")
    ax.axhline(limit, label=f"limit {limit:.2f}", **LIMIT_LINE)
    if fault_start is not None:
        ax.axvline(fault_start, color=GREY, linestyle=":", label="fault starts")
    ax.set(**{"xlabel": "row", "ylabel": "D²", "yscale": "log"} | labels)
    plain_numbers(ax.yaxis)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


def plain_numbers(axis: Any) -> None:
    """Label a log axis 1, 10, 100, and add 2 and 5 where it is short."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(plt.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(plt.NullFormatter())


def histograms(
    normal: Any,
    anomalies: Any,
    quantity: str,
    threshold: float | None = None,
    ax: Axes | None = None,
) -> None:
    """Two groups of scores on a log scale: normal filled, anomalies hatched."""
    ax = ax or plt.gca()
    both = np.concatenate([normal, anomalies])
    bins = np.geomspace(both.min(), both.max(), 60).tolist()
    ax.hist(normal, bins, histtype="stepfilled", color=BLUE, alpha=0.6, label="normal")
    ax.hist(anomalies, bins, histtype="step", color=RED, hatch="///", label="anomalies")
    if threshold is not None:
        ax.axvline(threshold, label=f"threshold {threshold:.3g}", **LIMIT_LINE)
    ax.set(xscale="log", xlabel=f"{quantity} (log scale)", ylabel="count")
    plain_numbers(ax.xaxis)
    ax.legend()


def sweep_curves(sweep: Any, quantity: str) -> None:
    """Precision, recall and F against the threshold, with the best F marked."""
    plt.plot(sweep.thresholds, sweep.precision, ":", linewidth=2, label="precision")
    plt.plot(sweep.thresholds, sweep.recall, "-.", label="recall")
    plt.plot(sweep.thresholds, sweep.f, "-", label="F")
    plt.axvline(sweep.best_threshold, label=f"best F at {sweep.best_threshold:.3g}", **LIMIT_LINE)
    plt.gca().set(xlabel=f"threshold on {quantity}", ylabel="share", ylim=(0, 1.03))
    plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()
