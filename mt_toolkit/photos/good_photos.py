"""From the files of good photos to features that are fit to learn from."""

from pathlib import Path

import numpy as np

from helpers.text import BadInput, quoted, tr
from mt_toolkit.photos.cell_spaces import far_out, held_out_maps, look_alikes
from mt_toolkit.photos.encoders import Encoder
from mt_toolkit.photos.files import digest
from mt_toolkit.photos.views import (
    SAMPLE,
    Preparer,
    each,
    evenly,
    proportions_vary,
    read_for,
)

FEWEST = 10  # good photos


def by_content(paths: list[Path], most: int, notes: list[str]) -> dict[Path, str]:
    """The photos to use and their digests, in an order that names and listing do not change."""
    if len(paths) > most:
        notes.append(tr("{most} of the {count:,} photos are used.", most=most, count=len(paths)))
        by_size = sorted((path.stat().st_size if path.is_file() else 0, path) for path in paths)
        paths = [path for _, path in evenly(by_size, most)]
    return {path: mark for mark, path in sorted((digest(path), path) for path in paths)}


def look_at(paths: list[Path], size: int, encoder: Encoder) -> tuple[Preparer, list[str]]:
    """How to prepare photos like these, and a warning if they do not suit the method."""
    sample = evenly(paths, SAMPLE)
    results = list(each(lambda path: read_for(path, size**2), sample, tr("Looking at photos")))
    images = [result for result in results if not isinstance(result, ValueError)]
    if not images:
        require_enough(0, [_left_out([sample[0].name], str(results[0]))])
    prepare = Preparer.fit(images, size, encoder.needs_places)
    if not proportions_vary(images):
        return prepare, []
    warning = tr(
        "Do not trust a verdict of normal. The good photos have different proportions, so they "
        "are stretched unequally. Take or crop them all alike."
    )
    return prepare, [warning]


def features_of(
    paths: list[Path], prepare: Preparer, encoder: Encoder, notes: list[str]
) -> tuple[list[Path], np.ndarray]:
    """The usable photos and their features. `notes` gets the others."""
    usable: dict[bytes, Path] = {}
    problems: dict[str, list[str]] = {}
    results = each(lambda path: encoder.encode(prepare(path)), paths, tr("Learning from photos"))
    for result, path in zip(results, paths, strict=True):
        if isinstance(result, ValueError):
            problems.setdefault(str(result), []).append(path.name)
        elif result.tobytes() in usable:  # a copy in the fit would make its twin look too normal
            problems.setdefault(tr("It is a copy of another photo."), []).append(path.name)
        else:
            usable[result.tobytes()], shape = path, result.shape
    notes += [_left_out(sorted(names), reason) for reason, names in problems.items()]
    require_enough(len(usable), notes)
    return list(usable.values()), np.frombuffer(b"".join(usable), np.float32).reshape(-1, *shape)


def held_out(
    paths: list[Path], good: np.ndarray, encoder: Encoder, notes: list[str]
) -> tuple[list[Path], np.ndarray, list[np.ndarray], np.ndarray]:
    """The photos and features that stay in the fit, their groups, and their held-out heat maps."""
    groups = look_alikes(good)
    maps = held_out_maps(encoder.spaces, good, groups)
    if (odd := far_out(maps.max(axis=(1, 2)))).any():
        notes.append(
            tr(
                "Left out, because they are very unlike the other good photos: {names}. "
                "If such parts are good, add more photos of them.",
                names=quoted(sorted(paths[i].name for i in np.flatnonzero(odd))),
            )
        )
        paths, good = [paths[i] for i in np.flatnonzero(~odd)], good[~odd]
        require_enough(len(good), notes)
        groups = look_alikes(good)
        maps = held_out_maps(encoder.spaces, good, groups)
    return paths, good, groups, maps


def _left_out(names: list[str], reason: str) -> str:
    return tr("Left out: {names}. {reason}", names=quoted(names), reason=reason)


def require_enough(count: int, notes: list[str]) -> None:
    if count < FEWEST:
        message = tr(
            "Too few good photos can be used: {count}. Take at least {fewest}, each of a "
            "different part; 30 or more are better.",
            count=count,
            fewest=FEWEST,
        )
        raise BadInput("\n- ".join([message, *notes]))
