"""Make lesson 12's made-up photos: a brushed steel plate with five holes.

python -m tools.make_photos
"""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from helpers.data.datasets import example_photos

HEIGHT, WIDTH = 192, 256
LOOSE_SIDE = 280  # with room for a plate that has no fixture
HOLES = [(-82, -50, 11), (82, -50, 11), (-82, 50, 11), (82, 50, 11), (0, 0, 27)]  # x, y, radius
DEFECTS = ("chip", "crack", "dent", "no_hole", "rust", "scratch")


def _near_line(x: np.ndarray, y: np.ndarray, corners: np.ndarray, width: float) -> np.ndarray:
    """1 on a line through these corners, falling to 0 beside it."""
    point, distance = x + 1j * y, np.full(x.shape, np.inf)
    for start, end in zip(corners[:-1], corners[1:], strict=True):
        along = np.clip(((point - start) / (end - start)).real, 0, 1)
        distance = np.minimum(distance, np.abs(point - start - along * (end - start)))
    return np.exp(-((distance / width) ** 2))


def _depth_inside(x: np.ndarray, y: np.ndarray, defect: str) -> np.ndarray:
    """How far each pixel is from the nearest edge of the plate. Negative off the plate."""
    depth = 14 - np.hypot(np.maximum(np.abs(x) - 94, 0), np.maximum(np.abs(y) - 62, 0))
    holes = HOLES[1:] if defect == "no_hole" else HOLES
    if defect == "chip":
        holes = [*holes, (30, 79, 8)]
    for across, down, radius in holes:
        depth = np.minimum(depth, np.hypot(x - across, y - down) - radius)
    return depth


def plate(rng: np.random.Generator, defect: str = "", loose: bool = False) -> Image.Image:
    """Each plate has its own grain, and lies a little differently under a slightly uneven lamp."""
    shape = (LOOSE_SIDE, LOOSE_SIDE) if loose else (HEIGHT, WIDTH)
    down, across = np.indices(shape) - np.array(shape)[:, None, None] / 2
    shift, turn = (4, np.pi) if loose else (0.4, 0.003)
    place = across + 1j * down - rng.normal(0, shift, 2) @ [1, 1j]
    place *= np.exp(rng.normal(0, turn) * 1j)
    x, y = place.real, place.imag
    depth = _depth_inside(x, y, defect)

    grain = gaussian_filter(rng.normal(size=x.shape), (0.6, 12))
    if loose:  # the grain turns with the plate
        grain = map_coordinates(grain, [y + LOOSE_SIDE / 2, x + LOOSE_SIDE / 2], order=1)
    steel = 0.6 + 0.12 * np.exp(-(((x + 0.5 * y + rng.normal(20, 4)) / 55) ** 2)) + 0.16 * grain
    slope_down, slope_across = np.gradient(np.clip(depth, 0, 3))
    steel += 0.14 * (slope_down + slope_across)  # the chamfer, lit from the top left
    if defect == "scratch":
        steel += 0.17 * _near_line(x, y, np.array([38 - 28j, 52 - 4j, 72 + 20j]), 0.8)
    if defect == "crack":
        corners = -26 + 8j + np.cumsum([0, *(-4 + 2j + 2j * rng.normal(size=7))])
        steel -= 0.15 * _near_line(x, y, corners, 0.6)
    if defect == "dent":
        steel += 0.035 * (x + 30 + y + 48) * np.exp(-((x + 30) ** 2 + (y + 48) ** 2) / 30)
    colour = steel[:, :, None] * [0.97, 1, 1.04]
    if defect == "rust":
        blot = np.exp(-((x + 36) ** 2 + (y - 50) ** 2) / 90)
        blot *= 1 + 2 * gaussian_filter(rng.normal(size=x.shape), 1.5)
        colour *= 1 - blot[:, :, None] * [0.05, 0.2, 0.35]

    shadow = gaussian_filter(np.roll(depth > 0, (3, 3), (0, 1)).astype(float), 2)
    mat = (1 - 0.5 * shadow)[:, :, None] * [0.13, 0.2, 0.22]
    cover = np.clip(depth + 0.5, 0, 1)[:, :, None]
    lamp = rng.normal(1, 0.008) * (1 - 4e-6 * (across**2 + down**2))
    photo = gaussian_filter((cover * colour + (1 - cover) * mat) * lamp[:, :, None], (0.5, 0.5, 0))
    photo += rng.normal(0, 0.006, photo.shape)
    return Image.fromarray((255 * photo.clip(0, 1)).round().astype(np.uint8))


def write(good: Path, new: Path, count: int = 40, loose: bool = False) -> None:
    rng = np.random.default_rng(12)
    photos = {good / f"good_{number:02}.jpg": plate(rng, "", loose) for number in range(count)}
    photos |= {new / f"{defect}.jpg": plate(rng, defect, loose) for defect in DEFECTS}
    photos |= {new / f"ok_{number}.jpg": plate(rng, "", loose) for number in range(6)}
    for path, photo in photos.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        photo.save(path, quality=85, optimize=True)


if __name__ == "__main__":
    write(example_photos("good"), example_photos("new"))
    write(example_photos("loose_good"), example_photos("loose_new"), 20, loose=True)
