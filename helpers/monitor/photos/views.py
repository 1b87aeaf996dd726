"""Bring photos of any size and either orientation to one working shape, several at a time."""

import os
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from helpers.draw.progress import progress
from helpers.files.photos import as_array, read_photo
from helpers.images.alignment import MARGIN, Template

STEP = 16  # both sides are whole numbers of ResNet's cells
SAMPLE = 30  # photos that make the template


def each(work: Callable[[Path], Any], paths: Sequence[Path], label: str) -> Iterator[Any]:
    """`work(path)` for every path, in order. A photo that cannot be read gives its ValueError."""

    def attempt(path: Path) -> Any:
        try:
            return work(path)
        except ValueError as problem:
            return ValueError(str(problem))  # without the traceback, which holds the pixels

    # One photo for each core. NumPy's own threads would fight with these, and take twice as long.
    with threadpool_limits(1), ThreadPool(min(os.cpu_count() or 1, 4)) as pool:
        yield from progress(pool.imap(attempt, paths), label, len(paths))


def evenly(paths: Sequence[Path], most: int) -> list[Path]:
    count = min(most, len(paths))
    return [paths[i * len(paths) // count] for i in range(count)]


def read_for(path: Path, pixels: int) -> Image.Image:
    """With pixels to spare, so that the last shrinking treats large and small photos alike."""
    return read_photo(path, 3 * pixels)


def views(image: Image.Image, height: int, width: int) -> list[np.ndarray]:
    """The photo in this shape. If the camera was held the other way, both quarter turns of it."""
    wanted, found = np.log(width / height), np.log(image.width / image.height)
    if abs(wanted + found) < abs(wanted - found) - 0.2:
        turned = np.rot90(as_array(image, width, height))
        return [turned, np.rot90(turned, 2)]
    return [as_array(image, height, width)]


def fit_template(images: Sequence[Image.Image], size: int) -> Template:
    """With about size × size pixels, in the proportions of the typical photo."""
    ratios = np.sort([image.width / image.height for image in images])
    ratio = ratios[len(ratios) // 2]
    steps = size / STEP
    rows = np.clip(round(steps / ratio**0.5), 2, steps**2 // 2)
    columns = np.clip(round(steps * ratio**0.5), 2, steps**2 // 2)
    height, width = (int(count) * STEP + 2 * MARGIN for count in (rows, columns))
    all_views = [views(image, height, width) for image in images]
    upright = [photo[0] for photo in all_views if len(photo) == 1]
    return Template.fit(upright or [photo[0] for photo in all_views])
