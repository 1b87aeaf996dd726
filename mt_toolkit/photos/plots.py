"""Drawing for lesson 12: photos, and heat maps on top of them."""

import io
import math
from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from PIL import Image

from helpers.draw.style import USER_TEXT
from helpers.text import ipython_shell, tr

MOST_PANELS = 24
# Clear up to near the limit, yellow at the limit, and red from three times the limit.
HEAT = LinearSegmentedColormap.from_list(
    "heat", [(0, "#FFE00000"), (1 / 4, "#FFE00000"), (1 / 3, "#FFE00070"), (1, "#E0100070")]
)


def _panels(count: int, shape: tuple[int, ...]) -> list[Axes]:
    """Up to three in a row, or one for a long part."""
    ratio = shape[0] / shape[1]
    columns = min(count, 3 if ratio > 0.35 else 1)
    width = 7 if ratio <= 0.35 else 2.4
    rows = math.ceil(count / columns)
    size = (width * columns + 0.6, rows * (min(width * ratio, 4) + 0.45))
    _, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, dpi=80)
    for ax in axes.flat:
        ax.axis("off")
    return list(axes.flat)[:count]


def _show() -> None:
    """In a notebook with 256 colours, since photos in full colour make it twice as large."""
    if not hasattr(ipython_shell(), "kernel"):
        plt.show()
        return
    from IPython.display import display

    full, small = io.BytesIO(), io.BytesIO()
    plt.savefig(full, format="png")
    plt.close()
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png")
    display({"image/png": small.getvalue()}, raw=True)


def show_photos(pictures: Mapping[str, Any]) -> None:
    """Titled pictures side by side. A table of numbers is drawn from black (0) to white."""
    axes = _panels(len(pictures), np.shape(next(iter(pictures.values()))))
    for ax, (title, picture) in zip(axes, pictures.items(), strict=True):
        ax.imshow(picture, cmap="gray", vmin=0)
        ax.set_title(title, **USER_TEXT)
    _show()


def draw_heat(ax: Axes, photo: np.ndarray, d2: np.ndarray, limit: float) -> list[AxesImage]:
    """The photo, and the D² of its cells over it."""
    extent = (0, photo.shape[1], photo.shape[0], 0)
    return [
        ax.imshow(photo, cmap="gray", vmin=0, vmax=1, extent=extent),
        ax.imshow(d2, cmap=HEAT, vmin=0, vmax=3 * limit, extent=extent, interpolation="nearest"),
    ]


def verdict_line(d2: float, limit: float) -> str:
    if d2 > limit:
        return tr("✗ anomaly, D² = {d2:.2f}", d2=d2)
    return tr("✓ normal, D² = {d2:.2f}", d2=d2)


def heat_maps(
    panels: Mapping[str, tuple[np.ndarray, np.ndarray]], limit: float, title: str = ""
) -> None:
    """For each name, a photo and the D² of its cells."""
    axes = _panels(len(panels), next(iter(panels.values()))[0].shape)
    for ax, (name, (photo, d2)) in zip(axes, panels.items(), strict=True):
        _, heat = draw_heat(ax, photo, d2, limit)
        short = name if len(name) <= 28 else "…" + name[-27:]
        ax.set_title(f"{short}\n{verdict_line(d2.max(), limit)}", size=10, **USER_TEXT)
    if title:
        plt.suptitle(title)
    bar = plt.colorbar(heat, ax=axes, extend="max", shrink=0.8, label=tr("D² of a cell"))
    bar.set_ticks([0, limit, 3 * limit], labels=["0", tr("limit"), f"{3 * limit:.0f}"])
    _show()
