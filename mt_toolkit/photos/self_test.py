"""What would a detector find? Paint spots on good photos, and see."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from helpers.text import tr
from mt_toolkit.photos.cell_features import to_grey
from mt_toolkit.photos.views import each

SIZES = (0.015, 0.03, 0.06, 0.12)  # a spot's diameter, as a share of √(height × width)
CONTRAST = 0.25  # of the way from black to white
PHOTOS, MISSES = 6, 1  # a size counts as found if it is missed on no more than one photo of six

Trial = tuple[np.ndarray, Callable[[np.ndarray], bool]]  # a photo, and a judge that never saw it


def with_spot(photo: np.ndarray, diameter: float, seed: int) -> np.ndarray:
    """The spot is most likely where the colour differs from the border's: on the part."""
    height, width, _ = photo.shape
    border = np.median(np.vstack([photo[0], photo[-1], photo[:, 0], photo[:, -1]]), axis=0)
    chances = np.abs(photo - border).sum(axis=2, dtype=float).ravel() + 1e-6
    place = np.random.default_rng(seed).choice(len(chances), p=chances / chances.sum())
    row, column = divmod(place, width)
    down, across = np.indices((height, width))
    cover = np.clip(diameter / 2 + 0.5 - np.hypot(down - row, across - column), 0, 1)
    change = -CONTRAST if np.average(to_grey(photo), weights=cover) > 0.5 else CONTRAST
    return (photo + change * cover[:, :, None]).clip(0, 1).astype(np.float32)


def _is_found(diameter: float, trials: Sequence[Trial]) -> bool:
    def is_missed(number: int) -> bool:
        photo, is_alarm = trials[number]
        return not is_alarm(with_spot(photo, diameter, seed=number))

    misses = accumulate(each(is_missed, range(len(trials)), tr("Self-test")))
    return all(so_far <= MISSES for so_far in misses)


def self_test(trials: Sequence[Trial]) -> tuple[bool, str]:
    """Whether any spot is found, and a sentence that gives the smallest."""
    height, width, _ = trials[0][0].shape
    for size in SIZES:
        diameter = size * (height * width) ** 0.5
        percent = 100 * diameter / max(height, width)
        if _is_found(diameter, trials):
            return True, tr(
                "Self-test: it finds a clear spot whose width is {percent:.1f}% of the photo's "
                "longer side. Smaller or fainter defects may pass.",
                percent=percent,
            )
    return False, tr(
        "Do not trust a verdict of normal. In its self-test, this detector missed clear spots as "
        "wide as {percent:.0f}% of the photo's longer side: the good photos differ too much.",
        percent=percent,
    )
