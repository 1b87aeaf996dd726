"""From a folder of good photos to a verdict and a heat map for each new one."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from helpers.files.paths import as_path
from helpers.files.photos import list_photos
from helpers.files.stored import load_json, save_json
from helpers.images.alignment import Template, trim
from helpers.images.cell_features import edge_features
from helpers.images.cell_spaces import CellSpaces, far_out, held_out_scores, limit_from
from helpers.monitor.photos.report import PhotoReport, verdict_table
from helpers.monitor.photos.views import SAMPLE, each, evenly, fit_template, read_for, views
from helpers.mt.thresholds import require_rate, scores_needed
from helpers.text import quoted, refusal, tr

FEWEST, MOST = 10, 400  # good photos; more than MOST would cost memory and add little
SMALLEST, LARGEST = 32, 448  # `size`
FORMAT, VERSION = "MT Workbook photo detector", 1


@dataclass(frozen=True, eq=False)
class Encoder:
    """From a photo to the features of its cells."""

    name: str
    encode: Callable[[np.ndarray], np.ndarray]
    fingerprint: str = ""  # of the network's weights

    @classmethod
    def named(cls, name: str, weights: str | Path | None) -> "Encoder":
        if name == "edges":
            return cls(name, edge_features)
        if name != "resnet":
            raise refusal('features is {name!r}. Choose "edges" or "resnet".', name=name)
        from helpers.monitor.photos.weights import load_resnet

        network, fingerprint = load_resnet(weights)
        return cls(name, network.features, fingerprint)


@dataclass(frozen=True, eq=False, repr=False)
class PhotoDetector:
    """Make one with `PhotoDetector.fit(folder)` or `PhotoDetector.load(path)`."""

    encoder: Encoder
    template: Template
    spaces: CellSpaces
    limit: float
    notes: list[str]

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

        `features` is "edges" or "resnet". Photos are shrunk to about `size` × `size` pixels.
        `weights` is a folder with ResNet-18's model.safetensors; without it, that is downloaded.
        """
        require_rate(false_alarm_rate)
        _require_size(size)
        paths, notes = list_photos(photos)
        _require_enough(len(paths), notes)
        encoder = Encoder.named(features, weights)
        if len(paths) > MOST:
            notes.append(
                tr("{most} of the {count:,} photos are used.", most=MOST, count=len(paths))
            )
            paths = evenly(paths, MOST)
        template = _template_of(paths, size)
        names, good = _features_of(paths, template, encoder, notes)
        scores = held_out_scores(good)
        if (odd := far_out(scores)).any():
            notes.append(
                tr(
                    "Left out, because they are very unlike the other good photos: {names}. "
                    "If such parts are good, add more photos of them.",
                    names=quoted(np.array(names)[odd].tolist()),
                )
            )
            good = good[~odd]
            _require_enough(len(good), notes)
            scores = held_out_scores(good)
        limit = limit_from(scores, false_alarm_rate)
        notes += _limit_notes(len(good), limit, false_alarm_rate)
        return cls(encoder, template, CellSpaces.fit(good), limit, notes)

    def heat_map(self, photo: Any) -> tuple[np.ndarray, np.ndarray]:
        """For a path or a Pillow image: the photo as it is judged, and each cell's D²."""
        judged = _prepare(photo, self.template)
        return judged, self.spaces.heat_maps(self.encoder.encode(judged)[None])[0]

    def score(self, photos: Any) -> PhotoReport:
        """Judge a folder, a list of paths or one path. A photo's D² is that of its highest cell."""
        paths, notes = list_photos(photos)
        results = each(lambda path: self.heat_map(path)[1].max(), paths, tr("Judging photos"))
        table = verdict_table(paths, results, self.limit)
        return PhotoReport(table, paths, self.limit, notes, self.heat_map)

    def save(self, path: str | Path) -> Path:
        """Write a .json file and return its path. No file is replaced."""
        content = {
            "features": self.encoder.name,
            "weights": self.encoder.fingerprint,
            "limit": self.limit,
            "notes": self.notes,
            "template": _packed(self.template.photo),
            "mean": _packed(self.spaces.mean),
            "inverse": _packed(self.spaces.inverse),
        }
        return save_json(path, FORMAT, VERSION, content)

    @classmethod
    def load(cls, path: str | Path, weights: str | Path | None = None) -> "PhotoDetector":
        content = load_json(path, FORMAT, VERSION)
        encoder = Encoder.named(content["features"], weights)
        if encoder.fingerprint != content["weights"]:
            raise refusal(
                "This detector was fitted with other weights. Give their folder as `weights`."
            )
        template = Template(_unpacked(content["template"]))
        spaces = CellSpaces(_unpacked(content["mean"]), _unpacked(content["inverse"]))
        return cls(encoder, template, spaces, content["limit"], content["notes"])

    def __repr__(self) -> str:
        rows, columns, k = self.spaces.mean.shape
        title = tr(
            "A photo detector with {rows} × {columns} cells, and {k} features in each.",
            rows=rows,
            columns=columns,
            k=k,
        )
        return "\n- ".join([title, *self.notes])


def _prepare(photo: Any, template: Template) -> np.ndarray:
    height, width, _ = template.photo.shape
    if isinstance(photo, Image.Image):
        image = photo.convert("RGB")
    else:
        image = read_for(as_path(photo), height * width)
    return trim(template.match(views(image, height, width)))


def _template_of(paths: list[Path], size: int) -> Template:
    sample = evenly(paths, SAMPLE)
    results = list(each(lambda path: read_for(path, size**2), sample, tr("Looking at photos")))
    images = [result for result in results if not isinstance(result, ValueError)]
    if not images:
        _require_enough(0, [_left_out([sample[0].name], str(results[0]))])
    return fit_template(images, size)


def _features_of(
    paths: list[Path], template: Template, encoder: Encoder, notes: list[str]
) -> tuple[list[str], np.ndarray]:
    """The names and the features of the usable photos. `notes` gets the others."""
    usable: dict[bytes, str] = {}
    problems: dict[str, list[str]] = {}
    results = each(
        lambda path: encoder.encode(_prepare(path, template)), paths, tr("Learning from photos")
    )
    for result, path in zip(results, paths, strict=True):
        if isinstance(result, ValueError):
            problems.setdefault(str(result), []).append(path.name)
        elif result.tobytes() in usable:  # a copy in the fit would make its twin look too normal
            problems.setdefault(tr("It is a copy of another photo."), []).append(path.name)
        else:
            usable[result.tobytes()], shape = path.name, result.shape
    notes += [_left_out(names, reason) for reason, names in problems.items()]
    _require_enough(len(usable), notes)
    return list(usable.values()), np.frombuffer(b"".join(usable), np.float32).reshape(-1, *shape)


def _left_out(names: list[str], reason: str) -> str:
    return tr("Left out: {names}. {reason}", names=quoted(names), reason=reason)


def _require_size(size: int) -> None:
    if not (isinstance(size, Integral) and SMALLEST <= size <= LARGEST):
        raise refusal(
            "size is {size!r}. Give a whole number from {low} to {high}, without quotes.",
            size=size,
            low=SMALLEST,
            high=LARGEST,
        )


def _require_enough(count: int, notes: list[str]) -> None:
    if count < FEWEST:
        message = tr(
            "Too few good photos can be used: {count}. Take at least {fewest}, each of a "
            "different part; 30 or more are better.",
            count=count,
            fewest=FEWEST,
        )
        raise ValueError("\n- ".join([message, *notes]))


def _limit_notes(count: int, limit: float, rate: float) -> list[str]:
    values = {"count": count, "limit": limit, "rate": 100 * rate, "needed": scores_needed(rate)}
    notes = [tr("Fitted on {count} photos. The limit on D² is {limit:.1f}.", **values)]
    if count < scores_needed(rate):
        notes.append(
            tr(
                "The limit is an estimate: it takes {needed:,} photos to calibrate {rate:g}% "
                "false alarms.",
                **values,
            )
        )
    return notes


def _packed(array: np.ndarray) -> dict[str, Any]:
    """Millions of numbers, written out as digits, would make the file four times as large."""
    return {
        "shape": array.shape,
        "float32": base64.b64encode(array.astype("<f4").tobytes()).decode(),
    }


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(base64.b64decode(packed["float32"]), "<f4").reshape(packed["shape"])
