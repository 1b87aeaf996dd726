"""The sliders of lesson 12."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from helpers.draw.live import LivePicture, slider
from helpers.text import tr
from mt_toolkit.photos.plots import draw_heat, verdict_line

RIM = 56  # pixels of background around the photo, which a move or a turn brings into view


def spoil_a_photo(detector: Any, photo: np.ndarray) -> LivePicture:
    """Scratch, dim, move and turn a good colour photo, and see what a PhotoDetector says."""
    down, across = np.indices(photo.shape[:2]) / photo.shape[1]
    line = np.exp(-((250 * (across - 0.5 * down - 0.12)) ** 2)) * (np.abs(down - 0.37) < 0.07)

    height, width, _ = photo.shape

    def spoiled(scratch: int, light: int, move: int, turn: float) -> Image.Image:
        brightness = (1 - scratch / 100 * line) * light / 100
        pixels = (255 * photo * brightness[:, :, None]).clip(0, 255).round().astype(np.uint8)
        wider = Image.fromarray(np.pad(pixels, [(RIM, RIM), (RIM, RIM), (0, 0)], mode="edge"))
        turned = wider.rotate(turn, Image.Resampling.BILINEAR)
        return turned.crop((RIM - move, RIM, RIM - move + width, RIM + height))

    figure = Figure((5.6, 2.4))
    left, right = figure.subplots(1, 2)
    taken = left.imshow(photo)
    aligned, d2 = detector.heat_map(spoiled(0, 100, 0, 0))
    judged, heat = draw_heat(right, aligned, d2, detector.limit)
    for ax, title in ((left, tr("as taken")), (right, tr("as judged"))):
        ax.set_title(title)
        ax.axis("off")

    def update(**changes: Any) -> str:
        image = spoiled(**changes)
        aligned, d2 = detector.heat_map(image)
        taken.set_data(np.asarray(image))
        judged.set_data(aligned)
        heat.set_data(d2)
        verdict = verdict_line(d2.max(), detector.limit)
        return tr(
            "<b>{verdict}</b>. The limit is {limit:.2f}.", verdict=verdict, limit=detector.limit
        )

    controls = {
        "scratch": slider(tr("scratch, % darker"), 30, 0, 50),
        "light": slider(tr("light, %"), 100, 50, 130),
        "move": slider(tr("move, pixels"), 0, 0, 30),
        "turn": slider(tr("turn, degrees"), 0, 0, 10, 0.5),
    }
    return LivePicture(figure, [taken, judged, heat], update, **controls)
