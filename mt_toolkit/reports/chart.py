"""The chart of a report: the worst events' causes in their own units, and D² over time."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from PIL import Image

from helpers.draw.plots import control_chart, outline
from helpers.draw.style import BLUE, GREEN, LEGEND_BESIDE, LIMIT_LINE, RED, plain_text_style
from helpers.text import tr


class Panel(NamedTuple):
    """One sensor, around one event."""

    title: str
    unit: str
    values: np.ndarray
    label: Callable[[int], str]  # names the row of a value
    event: tuple[int, int]  # the positions of its first and last value
    band: tuple[float, float] | None
    limits: list[float]  # the engineer's own


def shortened(name: str, most: int = 26) -> str:
    """Long names of sensors often differ only at the end, so the middle goes."""
    if len(name) <= most:
        return name
    return f"{name[: most // 2]}…{name[-most // 2 :]}"


def verdict_chart(ax: Axes, table: Any, limit: float, label: Callable[[int], str]) -> None:
    """`table` has the columns d2 and verdict. `label` names the row at a position."""
    alarm = (table["verdict"] == "anomaly").to_numpy()
    d2 = table["d2"].to_numpy()
    control_chart(np.where(alarm & np.isnan(d2), limit, d2), limit, ax, alarm=alarm, xlabel="")
    x, changed = outline((table["verdict"] == "changed").to_numpy(float))
    if changed.any():
        band: dict[str, Any] = {"color": "#F0C060", "alpha": 0.4, "linewidth": 0, "step": "mid"}
        ax.fill_between(x, changed, transform=ax.get_xaxis_transform(), label=tr("changed"), **band)
    name_rows(ax, len(table), label)
    ax.legend(**LEGEND_BESIDE)


def name_rows(ax: Axes, rows: int, label: Callable[[int], str]) -> None:
    ticks = np.unique(np.linspace(0, rows - 1, 4).astype(int))
    names = [shortened(label(i), 30) for i in ticks]
    names = ["\n".join(name.rsplit(" ", 1)) if ":" in name else name for name in names]
    ax.set_xticks(ticks, names, size=9)


def _cause_chart(ax: Axes, panel: Panel) -> None:
    first, last = panel.event
    ax.plot(*outline(panel.values), color=BLUE, linewidth=0.9)
    if panel.band:
        ax.axhspan(*panel.band, color=GREEN, alpha=0.15, linewidth=0, label=tr("usual range"))
    if panel.limits:
        ax.hlines(panel.limits, 0, len(panel.values), label=tr("your limit"), **LIMIT_LINE)
    look: dict[str, Any] = {"facecolor": (RED, 0.1), "edgecolor": RED, "linestyle": ":"}
    ax.axvspan(first - 0.5, last + 0.5, label=tr("event"), **look)
    ax.set_title(panel.title, loc="left")
    ax.set_ylabel(panel.unit)
    name_rows(ax, len(panel.values), panel.label)
    ax.legend(**LEGEND_BESIDE)


def report_chart(report: Any, panels: list[Panel], dpi: int) -> bytes:
    """A PNG. Column names are drawn as they are, also with $ or _ in them."""
    with plain_text_style():
        figure = Figure((8, 1.45 * len(panels) + (1.7 if panels else 2.6)))
        *upper, bottom = figure.subplots(len(panels) + 1, squeeze=False)[:, 0]
        for ax, panel in zip(upper, panels, strict=True):
            _cause_chart(ax, panel)
        verdict_chart(bottom, report.table, report.limit, report.label)
        if panels:  # then it is too low for ticks at 2 and 5
            bottom.yaxis.set_major_locator(LogLocator(numticks=5))
        bottom.set_title(tr("All the new rows: how far from normal"), loc="left")
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=dpi)
    small = io.BytesIO()  # with a palette, it takes less room in a notebook
    picture = Image.open(file).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    picture.save(small, "png", dpi=(dpi, dpi))
    return small.getvalue()
