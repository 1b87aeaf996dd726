"""The chart of a report: D² over time, and how often each column is the cause."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from helpers.draw.plots import control_chart, outline
from helpers.draw.style import GREY, LEGEND_BESIDE, RED, plain_text_style
from helpers.text import tr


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
    names = [label(i)[:25] for i in ticks]
    ax.set_xticks(ticks, [name.replace(" ", "\n") if ":" in name else name for name in names])


def report_chart(table: Any, limit: float, label: Callable[[int], str], dpi: int = 100) -> bytes:
    """A PNG. Column names are drawn as they are, also with $ or _ in them."""
    causes = table["main_cause"][table["verdict"] == "anomaly"].value_counts()
    causes = causes[causes > 0].iloc[:6]
    with plain_text_style():
        figure = Figure((8, 4.6))
        # Apart, so that long names beside the bars do not squeeze the chart above them.
        grid = figure.add_gridspec(2, height_ratios=[2, 1.15])
        top, bottom = (figure.add_subfigure(grid[j]).add_subplot() for j in (0, 1))
        verdict_chart(top, table, limit, label)

        bars = bottom.barh(range(len(causes)), causes, color=RED)
        bottom.bar_label(bars, [f"{count:,}" for count in causes], padding=3, color=GREY)
        bottom.set_yticks(range(len(causes)), [shortened(name) for name in causes.index])
        bottom.set_xlabel(tr("alarms with this main cause") if len(causes) else tr("no alarms"))
        bottom.set(xticks=[], ylim=(max(len(causes), 3) - 0.4, -0.6))
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=dpi)
    small = io.BytesIO()  # with a palette, it takes less room in a notebook
    picture = Image.open(file).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(small, "png", dpi=(dpi, dpi))
    return small.getvalue()
