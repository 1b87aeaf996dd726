"""Drawing for the image lessons, 08 and 09."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from helpers.draw.style import BLUE, GREY, RED, USER_TEXT
from helpers.text import refusal, tr

INK: dict[str, Any] = {"cmap": "gray_r", "vmin": 0, "vmax": 1, "interpolation": "nearest"}


def show_digits(rows: Mapping[str, Any]) -> None:
    """One labelled strip for each group of images, with up to ten images in it."""
    _, axes = plt.subplots(len(rows), squeeze=False, figsize=(7, 0.95 * len(rows)))
    for ax, (title, images) in zip(axes.flat, rows.items(), strict=True):
        strip = np.zeros((28, 280))
        for place, image in enumerate(images[:10]):
            strip[:, 28 * place : 28 * (place + 1)] = image.reshape(28, 28)
            ax.add_patch(plt.Rectangle((28 * place, 0), 27, 27, fill=False, color="0.85"))
        ax.imshow(strip, **INK)
        if len(images) == 0:
            title = tr("{title}: none", title=title)
        ax.set_title(title, loc="left", size=10, pad=2, **USER_TEXT)
        ax.axis("off")
    plt.show()


def pixels(image: np.ndarray) -> None:
    """An image, a corner of it as numbers, and all of it as one row."""
    picture = image.reshape(28, 28)
    _, (whole, part, row) = plt.subplots(1, 3, figsize=(8, 2.7), width_ratios=[1, 1, 1.3])
    whole.imshow(picture, **INK)
    whole.add_patch(plt.Rectangle((7.5, 7.5), 6, 6, fill=False, color=RED, linewidth=2))
    whole.set(title=tr("28 × 28 pixels"))
    part.imshow(picture[8:14, 8:14], **INK)
    for (y, x), value in np.ndenumerate(picture[8:14, 8:14]):
        colour = "white" if value > 0.5 else "black"
        part.text(x, y, f"{value:.1f}", ha="center", va="center", size=8, color=colour)
    part.set(title=tr("the marked square"), xticks=[], yticks=[])
    row.plot(image, linewidth=0.7)
    row.set(title=tr("one row of 784 numbers"), xlabel=tr("pixel number"), ylabel=tr("ink"))
    plt.show()


def autoencoder_diagram(image: np.ndarray) -> None:
    _, ax = plt.subplots(figsize=(7.5, 2.6))
    ax.set(xlim=(-1.5, 9.5), ylim=(-1.7, 1.7), aspect="equal")
    x: float
    for x, text in ((0, tr("image\n784 numbers")), (8, tr("rebuilt image\n784 numbers"))):
        ax.imshow(image.reshape(28, 28), extent=(x - 1, x + 1, -1, 1), **INK)
        ax.add_patch(plt.Rectangle((x - 1, -1), 2, 2, fill=False, color=GREY))
        ax.text(x, -1.1, text, ha="center", va="top")
    for x, height, text in (
        (2.4, 1.3, tr("hidden\n256")),
        (4, 0.3, tr("latent\n2")),
        (5.6, 1.3, tr("hidden\n256")),
    ):
        ax.add_patch(plt.Rectangle((x - 0.2, -height / 2), 0.4, height, color=BLUE))
        ax.text(x, -1.1, text, ha="center", va="top")
    for x in (1.2, 2.8, 4.4, 6):
        ax.annotate("", (x + 0.8, 0), (x, 0), arrowprops={"arrowstyle": "->"})
    for x, name in ((2.4, tr("encoder")), (5.6, tr("decoder"))):
        ax.plot([x - 1.2, x + 1.2], [1.15, 1.15], color=GREY)
        ax.text(x, 1.25, name, ha="center", size=12)
    ax.axis("off")
    plt.show()


def latent_map(latent: np.ndarray, labels: np.ndarray, ax: Axes | None = None) -> None:
    """Each image at its place in a two-dimensional latent space, drawn as its own digit."""
    if latent.shape[1] != 2:
        raise refusal(
            "A flat map needs exactly 2 latent variables, and these points have {count}. To draw "
            "one, train the VAE with latent_size=2.",
            count=latent.shape[1],
        )
    if ax is None:
        _, ax = plt.subplots(figsize=(6.5, 5))
    for digit, colour in enumerate(plt.colormaps["tab10"](range(10))):
        points = latent[labels == digit][:50]
        ax.plot(*points.T, linestyle="", marker=f"${digit}$", color=colour, ms=6, mew=0.2)
    ax.set(xlabel=tr("latent 0"), ylabel=tr("latent 1"))
