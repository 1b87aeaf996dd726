"""Drawing that would only distract from a lesson. No maths to learn is hidden here."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display
from matplotlib.axes import Axes

from helpers.draw.markup import number_table
from helpers.draw.style import BLUE, GREY, LEGEND_BESIDE, LIMIT_LINE, PURPLE, RED, USER_TEXT
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

MOST_COLUMNS = 24


def show_table(title: str, values: Any, columns: Sequence[str], rows: Sequence[str] = ()) -> None:
    """Show numbers as a table. Rows are numbered from 0 unless you name them."""
    if len(rows) == 0:
        rows = [tr("row {row}", row=row) for row in range(len(values))]
    display(HTML(number_table(title, values, columns, rows)))


def ellipse(space: UnitSpace, d2: float) -> np.ndarray:
    """The x and y values, shape (2, 361), of the curve on which a two-variable D² equals `d2`."""
    angles = np.radians(np.arange(361))
    circle = np.sqrt(2 * d2) * np.column_stack([np.cos(angles), np.sin(angles)])
    z = circle @ np.linalg.cholesky(space.correlation).T  # tilted and squeezed by the correlation
    return (space.mean + space.std * z).T


def circles_and_ellipses(normal: np.ndarray, points: Mapping[str, Any]) -> None:
    """The same data twice: with rings of equal Euclidean distance, and of equal D²."""
    space = UnitSpace.fit(normal)
    round_space = UnitSpace(space.mean, np.full(2, space.std.mean()), np.eye(2), (0, 1), 0)
    _, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.9), sharex=True, sharey=True)
    left.set(title=tr("Euclidean distance: circles"), ylabel=tr("force"))
    right.set(title=tr("Mahalanobis distance: ellipses"))
    for ax, ruler in ((left, round_space), (right, space)):
        ax.plot(*normal.T, ".", alpha=0.5)
        for distance in (1, 2, 3):
            ax.plot(*ellipse(ruler, distance**2 / 2), color=GREY, linewidth=1)
        for (name, point), marker, colour in zip(points.items(), "DX", (PURPLE, RED), strict=True):
            ax.plot(*point, marker, color=colour, markersize=9)
            ax.annotate(name, point, (7, 3), textcoords="offset points", size=13, **USER_TEXT)
        ax.set(xlabel=tr("temperature"), aspect="equal")
    plt.show()


def outline(scores: np.ndarray, pieces: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """A long line with fewer points that looks the same: each piece's lowest and highest."""
    if len(scores) <= 2 * pieces:
        return np.arange(len(scores)), scores
    starts = np.linspace(0, len(scores), pieces, endpoint=False).astype(int)
    lowest, highest = np.fmin.reduceat(scores, starts), np.fmax.reduceat(scores, starts)
    return starts.repeat(2), np.column_stack([lowest, highest]).ravel()


def visible_alarms(scores: np.ndarray, alarm: np.ndarray) -> np.ndarray:
    """The rows of the alarms. Of those that would be drawn on the same spot, one is enough."""
    rows = np.flatnonzero(alarm)
    if len(rows) <= 2000:
        return rows
    # A grid of spots: 600 across the chart, and 30 up for each factor of ten.
    across = rows * 600 // len(scores)
    up = (30 * np.log10(scores[rows].clip(1e-3, 1e30) / 1e-3)).astype(int)
    row_at = np.full((600, up.max() + 1), -1)
    row_at[across, up] = rows
    return row_at[row_at >= 0]


def plain_numbers(axis: Any) -> None:
    """Label a log axis 1, 10, 100, and add 2 and 5 where it is short."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(plt.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(plt.NullFormatter())


def _label(ax: Axes, **labels: str) -> None:
    """Like `ax.set`, but the title and the axis labels are shown as they were typed."""
    ax.set(**labels)
    plt.setp([ax.title, ax.xaxis.label, ax.yaxis.label], **USER_TEXT)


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
    if alarm is None:
        alarm = scores > limit
    rows = visible_alarms(scores, alarm)
    scores = scores.clip(limit / 100, 1e30)  # a log scale has no place for 0
    ax.plot(*outline(scores), linewidth=0.7, color=BLUE)
    ax.plot(rows, scores[rows], "x", color=RED, markersize=4, label=tr("alarm"))
    ax.axhline(limit, label=tr("limit {limit:.2f}", limit=limit), **LIMIT_LINE)
    if fault_start is not None:
        ax.axvline(fault_start, color=GREY, linestyle=":", label=tr("fault starts"))
    ax.set(xlabel=tr("row"), ylabel="D²", yscale="log")
    _label(ax, **labels)
    plain_numbers(ax.yaxis)
    ax.legend(**LEGEND_BESIDE)


def bars(values: Any, names: Sequence[str], quantity: str) -> None:
    """One named bar for each variable."""
    _, ax = plt.subplots(figsize=(7, 0.8 + 0.17 * max(len(names), 7)))
    places = range(len(names))
    ax.barh(places, values, color=[BLUE if value > 0 else RED for value in values])
    ax.set_yticks(places, names, size=9, **USER_TEXT)
    ax.set_ylim(len(names) - 0.4, -0.6)  # the first name at the top
    ax.axvline(0, color="black", linewidth=0.8)
    _label(ax, xlabel=quantity)
    plt.show()


def columns_over_time(table: Any, is_normal: np.ndarray) -> None:
    """Each column of numbers in a DataFrame, up to 24 of them. The normal rows are shaded."""
    numbers = table.select_dtypes("number")
    shown = numbers.iloc[:, :MOST_COLUMNS]
    x, shaded = outline(is_normal.astype(float))
    lines = math.ceil(shown.shape[1] / 2)
    figure = plt.figure(figsize=(8, 0.5 + 1.25 * lines))
    for place, (name, column) in enumerate(shown.items(), 1):
        ax = figure.add_subplot(lines, 2, place)
        ax.fill_between(x, 0, shaded, color="0.9", linewidth=0, transform=ax.get_xaxis_transform())
        ax.plot(*outline(column.to_numpy(float)), linewidth=0.6)
        ax.set_title(str(name), loc="left", size=10, **USER_TEXT)
    label = tr("row (shaded: normal)")
    if numbers.shape[1] > MOST_COLUMNS:
        label = tr("row (shaded: normal). Only the first {n} columns are drawn.", n=MOST_COLUMNS)
    figure.supxlabel(label, size=10)
    plt.show()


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
    ax.hist(normal, bins, histtype="stepfilled", color=BLUE, alpha=0.6, label=tr("normal"))
    ax.hist(anomalies, bins, histtype="step", color=RED, hatch="///", label=tr("anomalies"))
    if threshold is not None:
        ax.axvline(threshold, label=tr("threshold {value:.3g}", value=threshold), **LIMIT_LINE)
    ax.set_xscale("log")
    _label(ax, xlabel=tr("{quantity} (log scale)", quantity=quantity), ylabel=tr("count"))
    plain_numbers(ax.xaxis)
    ax.legend()


def sweep_curves(sweep: Any, quantity: str) -> None:
    """Precision, recall and F against the threshold, with the best F marked."""
    ax, best = plt.gca(), sweep.best_threshold
    ax.plot(sweep.thresholds, sweep.precision, ":", linewidth=2, label=tr("precision"))
    ax.plot(sweep.thresholds, sweep.recall, "-.", label=tr("recall"))
    ax.plot(sweep.thresholds, sweep.f, "-", label="F")
    ax.axvline(best, label=tr("best F at {value:.3g}", value=best), **LIMIT_LINE)
    ax.set_ylim(0, 1.03)
    _label(ax, xlabel=tr("threshold on {quantity}", quantity=quantity), ylabel=tr("share"))
    ax.legend(**LEGEND_BESIDE)
    plt.show()
