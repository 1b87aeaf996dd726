"""One look for every figure. Colours always come with a shape, a line style or a label."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
from cycler import cycler

with mpl.rc_context():  # importing it registers the Japanese font, but also changes settings
    import matplotlib_fontja  # noqa: F401

# These stay distinct with the common kinds of colour blindness.
BLUE, RED, GREEN, PURPLE, GREY = "#0072B2", "#D7301F", "#009E73", "#9B4F96", "#777777"
LIMIT_LINE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1.2}
LEGEND_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}

FONTS = ["DejaVu Sans", "IPAexGothic"]
USER_TEXT: dict[str, Any] = {"family": FONTS, "parse_math": False}  # Japanese works, and $ stays $

STYLE: Any = {
    "font.family": FONTS,
    "figure.figsize": (7, 3),
    "figure.dpi": 100,
    "figure.facecolor": "white",  # readable in JupyterLab's dark theme too
    "figure.constrained_layout.use": True,
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, PURPLE, GREY]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.fontsize": 9,
    "lines.markersize": 5,
}


def use_style() -> None:
    """Give this notebook's figures the workbook's colours, size and Japanese font."""
    mpl.rcParams.update(STYLE)


def plain_text_style() -> AbstractContextManager[None]:
    """For a figure of the learner's data: our style, in which a name with $ stays as it is."""
    return mpl.rc_context(STYLE | {"text.parse_math": False})
