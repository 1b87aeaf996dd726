"""Drawing that would only distract from a lesson. No maths to learn is hidden here."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display
from matplotlib.axes import Axes

from helpers.draw.markup import number_table
from helpers.draw.style import BLUE, GREY, LIMIT_LINE, PURPLE, RED, USER_TEXT
from helpers.mt.unit_space import UnitSpace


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


def outline(scores: np.ndarray, pieces: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """A long line with fewer points that looks the same: each piece's lowest and highest."""
    if len(scores) <= 2 * pieces:
        return np.arange(len(scores)), scores
    starts = np.linspace(0, len(scores), pieces, endpoint=False).astype(int)
    ends = np.fmin.reduceat(scores, starts), np.fmax.reduceat(scores, starts)
    return starts.repeat(2), np.column_stack(ends).ravel()


def visible_alarms(scores: np.ndarray, alarm: np.ndarray) -> np.ndarray:
    """The rows of the alarms. Of those that would be drawn on the same spot, one is enough."""
    rows = np.flatnonzero(alarm)
    height = np.log10(scores[rows].clip(1e-3, 1e30)) + 3
    spots = (rows * 600 // len(scores)) * 1000 + (height * 30).astype(int)
    chosen = np.full(601_000, -1)
    chosen[spots] = rows
    return chosen[chosen >= 0] if len(rows) > 2000 else rows


def control_chart(
    scores: np.ndarray,
    limit: float,
    ax: Axes | None = None,
    fault_start: int | None = None,
    alarm: np.ndarray | None = None,
    **labels: str,
) -> None:
    """Scores in time order on a log scale, with the limit and a cross on each alarm."""
    ax = ax or plt.gca()
    rows = visible_alarms(scores, scores > limit if alarm is None else alarm)
    scores = scores.clip(limit / 100, 1e30)  # a log scale has no place for 0
    ax.plot(*outline(scores), linewidth=0.7, color=BLUE)
    ax.plot(rows, scores[rows], "x", color=RED, markersize=4, label="alarm")
    ax.axhline(limit, label=f"limit {limit:.2f}", **LIMIT_LINE)
    if fault_start is not None:
        ax.axvline(fault_start, color=GREY, linestyle=":", label="fault starts")
    ax.set(**{"xlabel": "row", "ylabel": "D²", "yscale": "log"} | labels)
    plain_numbers(ax.yaxis)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


def bars(values: Any, names: Sequence[str], quantity: str) -> None:
    """One named bar for each variable."""
    _, ax = plt.subplots(figsize=(7, 0.8 + 0.17 * max(len(names), 7)))
    ax.barh(names, values, color=[BLUE if value > 0 else RED for value in values])
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(xlabel=quantity, ylim=(len(names) - 0.4, -0.6))
    ax.tick_params("y", labelsize=9)
    plt.show()


def columns_over_time(table: Any, is_normal: np.ndarray) -> None:
    """Each column of numbers in a DataFrame, up to 24 of them. The normal rows are shaded."""
    numbers = table.select_dtypes("number").iloc[:, :24]
    x, shaded = outline(is_normal.astype(float))
    rows = -(-numbers.shape[1] // 2)
    figure = plt.figure(figsize=(8, 0.5 + 1.25 * rows))
    for place, (name, column) in enumerate(numbers.items(), 1):
        ax = figure.add_subplot(rows, 2, place)
        ax.fill_between(x, 0, shaded, color="0.9", linewidth=0, transform=ax.get_xaxis_transform())
        ax.plot(*outline(column.to_numpy(float)), linewidth=0.6)
        ax.set_title(str(name), loc="left", size=10, **USER_TEXT)
    more = ". Only the first 24 columns are drawn." * (numbers.shape[1] == 24)
    figure.supxlabel(f"row (shaded: normal){more}", size=10)
    plt.show()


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
