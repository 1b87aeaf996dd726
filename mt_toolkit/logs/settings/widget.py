"""The range slider of lesson 07: pick the normal period on a chart."""

from html import escape
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture
from helpers.draw.markup import NO_MATHS
from helpers.draw.plots import outline
from helpers.draw.style import GREEN, plain_text_style
from helpers.text import tr
from mt_toolkit.reports.chart import name_rows, shortened

MOST_COLUMNS = 10


class PeriodPicker(LivePicture):
    """Its slider lies along the chart, so that each handle is above its row."""

    def __init__(self, settings: Any) -> None:
        self.settings, table = settings, settings.read()
        numbers = table.select_dtypes("number")
        numbers = numbers.loc[:, numbers.max() > numbers.min()].iloc[:, :MOST_COLUMNS]
        with plain_text_style():
            figure = Figure((8, 0.8 + 0.38 * max(numbers.shape[1], 2)))
            figure.set_layout_engine("none")
            bottom = 0.5 / figure.get_figheight()  # half an inch for the times
            ax = figure.add_axes((0.07, bottom, 0.86, 0.99 - bottom))
            for place, (name, column) in enumerate(numbers.items()):
                scaled = (column - column.min()) / (column.max() - column.min())
                ax.plot(*outline(0.6 * scaled.to_numpy(float) - place), "C0", linewidth=0.5)
                ax.text(len(table) / 200, 0.65 - place, shortened(name, 50), size=8)
            ax.set(xlim=(0, len(table)), ylim=(0.9 - max(numbers.shape[1], 1), 1), yticks=[])
            name_rows(ax, len(table), settings.label)
            self.shade = ax.axvspan(0, 1, color=GREEN, alpha=0.2, linewidth=0)

        start = int(settings.is_normal.argmax())
        end = start + int(np.append(settings.is_normal[start:], False).argmin())  # the next False
        layout = {"width": "86%", "max_width": "688px", "margin": "0 0 0 min(7%, 56px)"}
        self.slider = ipywidgets.IntRangeSlider(
            value=(start, end), max=len(table), readout=False, layout=layout
        )
        super().__init__(figure, [self.shade], self._caption)
        self.children = (self.slider, self.picture, self.caption)
        self.slider.observe(self._refresh, "value")

    def _caption(self) -> str:
        start, end = self.slider.value
        self.shade.set(x=start, width=end - start)
        advice = tr(
            "Rows chosen: {rows:,}. To keep them, copy this line into section 1 and run all cells:",
            rows=end - start,
        )
        line = escape(self.settings.line_for(start, end))
        return f'{escape(advice)}<pre class="{NO_MATHS}" style="user-select: all">{line}</pre>'


def normal_period(settings: Any) -> LivePicture:
    """Starts at the first period of NORMAL_ROWS, and changes nothing by itself."""
    return PeriodPicker(settings)
