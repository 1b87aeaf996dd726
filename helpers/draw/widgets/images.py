"""Sliders and the live training picture for lessons 08 and 09."""

import numpy as np
from IPython.display import Image, display
from matplotlib.figure import Figure

from helpers.draw.image_plots import INK, latent_map
from helpers.draw.live import LivePicture, Painter, slider
from helpers.draw.plots import histograms
from helpers.draw.style import GREY, LEGEND_BESIDE
from helpers.images.vae import VAE
from helpers.text import tr


class TrainingProgress:
    """A progress bar and a loss curve: `vae.fit(images, on_epoch=TrainingProgress())`."""

    def __call__(self, losses: list[float], epochs: int) -> None:
        if len(losses) == 1 or losses[-1] < self.lowest:
            self._draw_axes(losses, epochs)
        self.bar.set_width(len(losses))
        self.curve.set_data(range(1, len(losses) + 1), losses)
        self.text.set_text(
            tr(
                "epoch {epoch} of {epochs}, loss {loss:.1f}",
                epoch=len(losses),
                epochs=epochs,
                loss=losses[-1],
            )
        )
        picture = Image(self.painter.png())
        if len(losses) == 1:
            self.shown = display(picture, display_id=True)
        elif self.shown:
            self.shown.update(picture)

    def _draw_axes(self, losses: list[float], epochs: int) -> None:
        self.lowest: float = 0.75 * losses[-1]
        figure = Figure((7, 2.7))
        top, ax = figure.subplots(2, height_ratios=[1, 12], sharex=True)
        top.barh([0], [epochs], color=GREY, alpha=0.25)
        (self.bar,) = top.barh([0], [0])
        top.axis("off")
        ax.set(
            xlim=(0, epochs + 0.2),
            ylim=(self.lowest, 1.05 * max(losses)),
            xlabel=tr("epoch"),
            ylabel=tr("loss"),
        )
        ax.locator_params("x", integer=True)
        (self.curve,) = ax.plot([], [], ".-")
        self.text = ax.text(0.99, 0.9, "", ha="right", transform=ax.transAxes)
        self.painter = Painter(figure, [self.bar, self.curve, self.text])


def latent_walk(vae: VAE, latent: np.ndarray, labels: np.ndarray) -> LivePicture:
    figure = Figure((7, 3.7))
    left, right = figure.subplots(1, 2, width_ratios=[2.2, 1])
    latent_map(latent, labels, left)
    left.set(xlim=(-5.2, 5.2), ylim=(-5.2, 5.2))
    (ring,) = left.plot([], [], "o", color="black", fillstyle="none", markersize=16, mew=3)
    drawing = right.imshow(np.zeros((28, 28)), **INK)
    right.set_title(tr("decoded from the ring"))
    right.axis("off")

    def update(x: float, y: float) -> str:
        ring.set_data([x], [y])
        drawing.set_data(vae.decode([x, y]).reshape(28, 28))
        nearest = np.square(latent - [x, y]).sum(axis=1).argmin()
        return tr("The nearest real image shows the digit <b>{digit}</b>.", digit=labels[nearest])

    # Start in the middle of one digit's group. Between the groups, the decoder draws a smear.
    start = np.median(latent[labels == labels.min()], axis=0).tolist()
    return LivePicture(
        figure,
        [ring, drawing],
        update,
        x=slider(tr("latent 0"), round(start[0], 1), -5, 5, 0.05),
        y=slider(tr("latent 1"), round(start[1], 1), -5, 5, 0.05),
    )


def image_verdict(
    normal: np.ndarray, anomalies: np.ndarray, d2: np.ndarray, limit: float, k: int
) -> LivePicture:
    """`d2` holds the scores of the normal images, then those of the anomalies."""
    figure = Figure((7, 2.8))
    left, right = figure.subplots(1, 2, width_ratios=[1, 3])
    drawing = left.imshow(np.zeros((28, 28)), **INK)
    left.axis("off")
    histograms(d2[: len(normal)], d2[len(normal) :], "D²", limit, right)
    line = right.axvline(limit, color="black", linewidth=2.5, label=tr("this image"))
    right.legend(**LEGEND_BESIDE)
    order = d2.argsort()

    def update(rank: int) -> str:
        i = order[rank]
        is_anomaly = i >= len(normal)
        image = anomalies[i - len(normal)] if is_anomaly else normal[i]
        drawing.set_data(image.reshape(28, 28))
        line.set_xdata([d2[i], d2[i]])
        score = tr(
            "D² = {d2:.2f} (plain distance {plain:.1f}).", d2=d2[i], plain=np.sqrt(k * d2[i])
        )
        return f"{score} {_verdict(d2[i] > limit, is_anomaly)}"

    rank = slider(tr("image, by rising D²"), len(d2) * 3 // 4, 0, len(d2) - 1)
    return LivePicture(figure, [drawing, line], update, rank=rank)


def _verdict(alarm: bool, is_anomaly: bool) -> str:
    if alarm and is_anomaly:
        return tr("Verdict: <b>anomaly</b>. ✓ right")
    if alarm:
        return tr("Verdict: <b>anomaly</b>. ✗ a false alarm")
    if is_anomaly:
        return tr("Verdict: <b>normal</b>. ✗ a miss")
    return tr("Verdict: <b>normal</b>. ✓ right")
