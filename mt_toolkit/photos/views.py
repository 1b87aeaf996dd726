"""Bring photos of any size and either orientation to one working shape, several at a time."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from mt_toolkit.paths import as_path
from mt_toolkit.photos import dino
from mt_toolkit.photos.alignment import MARGIN, Template, trim
from mt_toolkit.photos.files import as_array, read_photo
from mt_toolkit.progress import progress

STEP = 16  # both sides are whole numbers of ResNet's cells
ALIKE = 0.2  # proportions count as the same if their logarithms differ by less
SAMPLE = 30  # photos that make the template


def each(work: Callable[[Any], Any], paths: Sequence[Any], label: str) -> Iterator[Any]:
    """`work(path)` for every path, in order. A photo that cannot be read gives its ValueError."""

    def attempt(path: Path) -> Any:
        try:
            return work(path)
        except ValueError as problem:
            return ValueError(str(problem))  # without the traceback, which holds the pixels

    # One photo for each core. NumPy's own threads would fight with these, and take twice as long.
    with threadpool_limits(1), ThreadPool(min(os.cpu_count() or 1, 4)) as pool:
        yield from progress(pool.imap(attempt, paths), label, len(paths))


def evenly(items: Sequence[Any], most: int) -> list[Any]:
    count = min(most, len(items))
    return [items[i * len(items) // count] for i in range(count)]


def read_for(path: Path, pixels: int) -> Image.Image:
    """With pixels to spare, so that the last shrinking treats large and small photos alike."""
    return read_photo(path, 3 * pixels)


def proportions_vary(images: Sequence[Image.Image]) -> bool:
    oblong = [abs(np.log(image.width / image.height)) for image in images]
    return bool(np.ptp(np.quantile(oblong, [0.1, 0.9])) > ALIKE)


@dataclass(frozen=True)
class Frame:
    """The working shape, and how the camera saved the good photos."""

    height: int
    width: int
    tag: int | None = None  # their usual orientation tag
    black: float = 0  # these two are for files of floats, which have no fixed scale
    span: float = 1

    @classmethod
    def fit(cls, images: Sequence[Image.Image], size: int, step: int, margin: int) -> "Frame":
        """With about size × size pixels, in the proportions of the typical photo."""
        ratio = sorted(image.width / image.height for image in images)[len(images) // 2]
        counts = np.round(size / step * np.array([ratio**-0.5, ratio**0.5]))
        height, width = (
            int(n) * step + 2 * margin for n in counts.clip(2, (size / step) ** 2 // 2)
        )
        tag = mode(image.info["tag"] for image in images)
        extremes = [image.getextrema() for image in images if image.info["floats"]]
        if not extremes:
            return cls(height, width, tag)
        low, high = np.median(np.array(extremes), axis=0) / 255
        black = min(float(low), 0)
        span = 2 ** np.ceil(np.log2(high - black + 1e-9))  # such as 1, 256 or 4,096
        return cls(height, width, tag, black, float(span))

    def views(self, image: Image.Image) -> list[np.ndarray]:
        """The photo in this shape, turned in each way that the camera may have been held."""
        wanted, found = np.log(self.width / self.height), np.log(image.width / image.height)
        better_turned = abs(wanted - found) - abs(wanted + found)
        turns = [0]
        if better_turned > ALIKE:
            turns = [1, 3]
        elif self.tag and image.info.get("tag", self.tag) != self.tag:  # a flat phone only guesses
            turns = [0, 2] if better_turned < -ALIKE else [0, 1, 2, 3]
        shapes = (self.height, self.width), (self.width, self.height)
        views = [np.rot90(as_array(image, *shapes[turn % 2]), turn) for turn in turns]
        if image.info.get("floats"):
            return [((view - self.black) / self.span).clip(0, 1) for view in views]
        return views


@dataclass(frozen=True, eq=False)
class Preparer:
    """From a path or a Pillow image to the photo as it is judged."""

    frame: Frame
    template: Template
    matches: bool  # if not, the template only tells which way up a photo is

    @classmethod
    def fit(cls, images: Sequence[Image.Image], size: int, matches: bool) -> "Preparer":
        step, margin = (STEP, MARGIN) if matches else (dino.CELL, 0)
        frame = Frame.fit(images, size, step, margin)
        all_views = [frame.views(image) for image in images]
        upright = [views[0] for views in all_views if len(views) == 1] or all_views[0][:1]
        template = Template.fit(upright) if matches else Template(np.mean(upright, axis=0))
        return cls(frame, template, matches)

    def __call__(self, photo: Any) -> np.ndarray:
        if isinstance(photo, Image.Image):
            image = photo.convert("RGB")
        else:
            image = read_for(as_path(photo), self.frame.height * self.frame.width)
        views = self.frame.views(image)
        return trim(self.template.match(views)) if self.matches else self.template.best_view(views)
