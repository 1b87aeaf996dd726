"""From a folder of good photos to a verdict and a heat map for each new one."""

import base64
import os
from dataclasses import asdict, dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from helpers.data.datasets import example_photos
from helpers.mt.thresholds import require_rate, scores_needed
from helpers.text import first_few, refusal, say, tr
from mt_toolkit.photos.alignment import Template
from mt_toolkit.photos.cell_spaces import CellSpaces, limit_from
from mt_toolkit.photos.encoders import Encoder
from mt_toolkit.photos.files import digest, list_photos
from mt_toolkit.photos.good_photos import (
    by_content,
    features_of,
    held_out,
    look_at,
    require_enough,
)
from mt_toolkit.photos.report import PhotoReport, summary, verdict_table
from mt_toolkit.photos.self_test import PHOTOS, Trial, self_test
from mt_toolkit.photos.views import Frame, Preparer, each, evenly
from mt_toolkit.stored import load_json, save_json

SMALLEST, LARGEST = 32, 448  # `size`
FORMAT, VERSION = "MT Workbook photo detector", 2


@dataclass(frozen=True, eq=False, repr=False)
class PhotoDetector:
    """Make one with `PhotoDetector.fit(folder)` or `PhotoDetector.load(path)`."""

    encoder: Encoder
    prepare: Preparer
    spaces: CellSpaces
    limit: float
    notes: list[str]
    warnings: list[str]  # why it may be blind
    digests: list[str]  # of the good photos' files
    is_example: bool
    oddest: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)  # not saved

    @classmethod
    @threadpool_limits.wrap(1)  # the matrices are small: more threads only wait for each other
    def fit(
        cls,
        photos: Any,
        features: str = "edges",
        false_alarm_rate: float = 0.01,
        size: int = 224,
        weights: str | Path | None = None,
    ) -> "PhotoDetector":
        """Learn from photos of good parts: a folder, or a list of paths.

        `features` is "edges", "dino" or "resnet". Photos are shrunk to about `size` × `size`
        pixels. `weights` is a folder with a network's model.safetensors, or that is downloaded.
        """
        require_rate(false_alarm_rate)
        _require_size(size)
        paths, notes = list_photos(photos)
        require_enough(len(paths), notes)
        encoder = Encoder.named(features, weights)
        digests = by_content(paths, encoder.most, notes)
        prepare, warnings = look_at(list(digests), size, encoder)
        paths, good = features_of(list(digests), prepare, encoder, notes)
        paths, good, groups, maps = held_out(paths, good, encoder, notes)
        scores = maps.max(axis=(1, 2))
        limit, is_calibrated = limit_from(scores, false_alarm_rate)

        def trial(photo: int) -> Trial:
            group = next(group for group in groups if photo in group)
            spaces = encoder.spaces.fit(np.delete(good, group, axis=0))
            return (
                prepare(paths[photo]),
                lambda marked: spaces.heat_maps(encoder.encode(marked)[None]).max() > limit,
            )

        rising = np.argsort(scores).tolist()
        quiet = rising[: max((scores <= limit).sum(), PHOTOS)]
        can_see, finding = self_test([trial(photo) for photo in evenly(quiet, PHOTOS)])
        if not can_see:
            warnings.append(f"{finding} {_advice(encoder)}")
        notes = [
            _origin_note(paths, limit),
            *([finding] if can_see else []),
            *_limit_notes(paths, scores, limit, is_calibrated, false_alarm_rate),
            *notes,
        ]
        oddest = {paths[i].name: (prepare(paths[i]), maps[i]) for i in rising[::-1][:3]}
        spaces, fitted = encoder.spaces.fit(good), [digests[path] for path in paths]
        return cls(
            encoder, prepare, spaces, limit, notes, warnings, fitted, _is_example(paths), oddest
        )

    def heat_map(self, photo: Any) -> tuple[np.ndarray, np.ndarray]:
        """For a path or a Pillow image: the photo as it is judged, and each cell's D²."""
        judged = self.prepare(photo)
        return judged, self.spaces.heat_maps(self.encoder.encode(judged)[None])[0]

    def score(self, photos: Any) -> PhotoReport:
        """Judge a folder, a list of paths or one path. A photo's D² is that of its highest cell."""
        paths, notes = list_photos(photos)
        results = each(lambda path: self.heat_map(path)[1].max(), paths, tr("Judging photos"))
        table = verdict_table(paths, results, self.limit, " ".join(self.warnings))
        warnings = self.warnings + self._mix_ups(paths)
        return PhotoReport(table, paths, self.limit, notes, self.heat_map, warnings)

    def _mix_ups(self, paths: list[Path]) -> list[str]:
        if self.is_example and not _is_example(paths):
            return [tr("This detector knows only the example plates. Fit on your own good photos.")]
        if self.digests and _is_example(paths) and not self.is_example:
            return [tr("These photos are the example plates. Give your own folder to judge.")]
        if seen := sum(digest(path) in self.digests for path in paths):
            return [tr("{count:,} of these photos were in the fit, and are no test.", count=seen)]
        return []

    def show(self) -> None:
        """The three good photos that raise the limit most, each judged by a fit without it."""
        from mt_toolkit.photos.plots import heat_maps

        if not self.oddest:
            raise refusal("A loaded detector holds no photos. Print it to read their names.")
        heat_maps(self.oddest, self.limit, tr("The good photos that raise the limit most"))

    def save(self, path: str | Path) -> Path:
        """Write a .json file and return its path. An earlier file is kept under another name."""
        content = {
            "features": self.encoder.name,
            "weights": self.encoder.fingerprint,
            "limit": self.limit,
            "notes": self.notes,
            "warnings": self.warnings,
            "digests": self.digests,
            "is_example": self.is_example,
            "frame": asdict(self.prepare.frame),
            "moves": self.prepare.template.moves,
            "template": _packed(self.prepare.template.photo),
            "mean": _packed(self.spaces.mean),
            "inverse": _packed(self.spaces.inverse),
        }
        return save_json(path, FORMAT, VERSION, content)

    @classmethod
    def load(cls, path: str | Path, weights: str | Path | None = None) -> "PhotoDetector":
        content = _up_to_date(load_json(path, FORMAT, VERSION))
        encoder = Encoder.named(content["features"], weights)
        if encoder.fingerprint != content["weights"]:
            raise refusal(
                "This detector was fitted with other weights. Give their folder as `weights`."
            )
        template = Template(_unpacked(content["template"]), content["moves"])
        prepare = Preparer(Frame(**content["frame"]), template, encoder.needs_places)
        spaces = encoder.spaces(_unpacked(content["mean"]), _unpacked(content["inverse"]))
        plain = (content[name] for name in ("limit", "notes", "warnings", "digests", "is_example"))
        return cls(encoder, prepare, spaces, *plain)

    def _ipython_display_(self) -> None:
        say(repr(self))
        if self.oddest:
            self.show()

    def __repr__(self) -> str:
        name = self.encoder.name
        if not self.encoder.needs_places:
            title = tr("A photo detector: {name!r}, one unit space for all cells.", name=name)
        elif any(self.prepare.template.moves):
            title = tr("A photo detector: {name!r}, with alignment.", name=name)
        else:
            title = tr(
                "A photo detector: {name!r}. Alignment would not help, so it is off.", name=name
            )
        return summary(self.warnings, title, self.notes)


def _up_to_date(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 lacks these. It aligned every photo, and trusted every orientation tag."""
    height, width, _ = content["template"]["shape"]
    frame = {"height": height, "width": width}
    origin = {"warnings": [], "digests": [], "is_example": False}
    return {"frame": frame, "moves": [True, True], **origin, **content}


def _is_example(paths: list[Path]) -> bool:
    return all(path.parent.parent == example_photos("good").parent for path in paths)


def _advice(encoder: Encoder) -> str:
    if encoder.needs_places:
        return tr('Fix the part and the camera in place, or try the "dino" features.')
    return tr("Take the photos more alike, with one kind of part and a plain background.")


def _require_size(size: int) -> None:
    if not (isinstance(size, Integral) and SMALLEST <= size <= LARGEST):
        raise refusal(
            "size is {size!r}. Give a whole number from {low} to {high}, without quotes.",
            size=size,
            low=SMALLEST,
            high=LARGEST,
        )


def _origin_note(paths: list[Path], limit: float) -> str:
    folders = first_few(sorted({os.path.abspath(path.parent) for path in paths}))
    return tr(
        "Fitted on {count} photos from {folders}. The limit on D² is {limit:.2f}.",
        count=len(paths),
        folders=tr("the example plates") if _is_example(paths) else folders,
        limit=limit,
    )


def _limit_notes(
    paths: list[Path], scores: np.ndarray, limit: float, is_calibrated: bool, rate: float
) -> list[str]:
    highest = [f"{paths[i].name} ({scores[i]:.2f})" for i in np.argsort(-scores)[:3]]
    notes = [
        tr(
            "Good photos above the limit: {count}. The highest are {names}. Check that they "
            "are really good.",
            count=(scores > limit).sum(),
            names=", ".join(highest),
        )
    ]
    if len(paths) < scores_needed(rate):
        notes.append(
            tr(
                "The limit is an estimate: it takes {needed:,} photos to calibrate {rate:g}% "
                "false alarms.",
                needed=scores_needed(rate),
                rate=100 * rate,
            )
        )
    elif not is_calibrated:
        notes.append(tr("The limit is an estimate, so that a few odd photos cannot raise it."))
    return notes


def _packed(array: np.ndarray) -> dict[str, Any]:
    """Millions of numbers, written out as digits, would make the file four times as large."""
    return {
        "shape": array.shape,
        "float32": base64.b64encode(array.astype("<f4").tobytes()).decode(),
    }


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(base64.b64decode(packed["float32"]), "<f4").reshape(packed["shape"])
