"""The chart of a report: D² over time, and how often each sensor is the cause."""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.plots import control_chart
from helpers.draw.style import GREY, RED, STYLE


def report_chart(report: Any) -> bytes:
    """A PNG. Column names are drawn as they are, also with $ or _ in them."""
    table = report.table
    alarm = (table["verdict"] == "anomaly").to_numpy()
    causes = table["main_cause"][alarm].value_counts()
    causes = causes[causes > 0].iloc[:6]
    with mpl.rc_context(STYLE | {"text.parse_math": False}):
        figure = Figure((8, 4.6))
        top, bottom = figure.subplots(2, height_ratios=[2, 1])
        control_chart(table["d2"].to_numpy(), report.limit, top, alarm=alarm, xlabel="")
        ticks = np.unique(np.linspace(0, len(table) - 1, 4).astype(int))
        top.set_xticks(ticks, [report.label(i)[:25].replace(" ", "\n") for i in ticks])

        bars = bottom.barh(range(len(causes)), causes, color=RED)
        bottom.bar_label(bars, [f"{count:,}" for count in causes], padding=3, color=GREY)
        bottom.set_yticks(range(len(causes)), [str(name)[:28] for name in causes.index])
        bottom.set(xlabel="alarms with this main cause" if len(causes) else "no alarms", xticks=[])
        bottom.invert_yaxis()
        file = io.BytesIO()
        figure.savefig(file, format="png")
    return file.getvalue()
