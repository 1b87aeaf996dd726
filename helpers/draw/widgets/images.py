"""Sliders and the live training picture for lessons 08 and 09."""

import numpy as np
from IPython.display import Image, display
from matplotlib.figure import Figure

from helpers.draw.image_plots import INK, latent_map
from helpers.draw.live import LivePicture, Painter, slider
from helpers.draw.plots import histograms
from helpers.draw.style import GREY
from helpers.images.vae import VAE


class TrainingProgress:
    """A progress bar and a loss curve: `vae.fit(images, on_epoch=TrainingProgress())`."""

    def __call__(self, losses: list[float], epochs: int) -> None:
        if len(losses) == 1 or losses[-1] < self.lowest:
            self._draw_axes(losses, epochs)
        self.bar.set_width(len(losses))
        self.curve.set_data(range(1, len(losses) + 1), losses)
        self.text.set_text(f"epoch {len(losses)} of {epochs}, loss {losses[-1]:.1f}")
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
            xlabel="epoch",
            ylabel="loss",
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
    right.set_title("decoded from the ring")
    right.axis("off")

    def update(x: float, y: float) -> str:
        ring.set_data([x], [y])
        drawing.set_data(vae.decode([x, y]).reshape(28, 28))
        nearest = np.square(latent - [x, y]).sum(axis=1).argmin()
        return f"The nearest real image is a <b>{labels[nearest]}</b>."

    controls = {name: slider(f"latent {j}", 1, -5, 5, 0.05) for j, name in enumerate("xy")}
    return LivePicture(figure, [ring, drawing], update, **controls)


def image_verdict(
    normal: np.ndarray, anomalies: np.ndarray, d2: np.ndarray, limit: float, k: int
) -> LivePicture:
    """`d2` holds the scores of the normal images, then those of the anomalies."""
    figure = Figure((7, 2.8))
    left, right = figure.subplots(1, 2, width_ratios=[1, 3])
    drawing = left.imshow(np.zeros((28, 28)), **INK)
    left.axis("off")
    histograms(d2[: len(normal)], d2[len(normal) :], "D²", limit, right)
    line = right.axvline(limit, color="black", linewidth=2.5, label="this image")
    right.legend(loc="upper left", bbox_to_anchor=(1, 1))
    order = d2.argsort()

    def update(rank: int) -> str:
        i = order[rank]
        is_anomaly, alarm = int(i >= len(normal)), int(d2[i] > limit)
        drawing.set_data((anomalies[i - len(normal)] if is_anomaly else normal[i]).reshape(28, 28))
        line.set_xdata([d2[i], d2[i]])
        outcome = [["✓ right", "✗ a false alarm"], ["✗ a miss", "✓ right"]][is_anomaly][alarm]
        return (
            f"D² = {d2[i]:.2f} (plain distance {np.sqrt(k * d2[i]):.1f}). "
            f"Verdict: <b>{('normal', 'anomaly')[alarm]}</b>. {outcome}"
        )

    rank = slider("image, by rising D²", len(d2) * 3 // 4, 0, len(d2) - 1)
    return LivePicture(figure, [drawing, line], update, rank=rank)
