"""Digits, the plant, and made-up files. Sources and licences: README.md, in this folder."""

from pathlib import Path
from typing import Any

import numpy as np

from helpers.text import japanese, quoted, refusal, tr

DATA = Path(__file__).parent


class Names(tuple[str, ...]):
    """A name is found in either language, so a learner's cell still runs after a switch."""

    def index(self, name: Any, *where: Any) -> int:
        if name not in self:
            english = {translation: text for text, translation in japanese().items()}
            name = japanese().get(name) or english.get(name)
        return super().index(name, *where)


def plant_variables() -> Names:
    """XMEAS 1-22, the measurements, then XMV 1-11, the valves that the control system moves."""
    names = (
        tr("A feed flow"),
        tr("D feed flow"),
        tr("E feed flow"),
        tr("A+C feed flow"),
        tr("recycle flow"),
        tr("reactor feed flow"),
        tr("reactor pressure"),
        tr("reactor level"),
        tr("reactor temperature"),
        tr("purge flow"),
        tr("separator temperature"),
        tr("separator level"),
        tr("separator pressure"),
        tr("separator outflow"),
        tr("stripper level"),
        tr("stripper pressure"),
        tr("stripper outflow"),
        tr("stripper temperature"),
        tr("stripper steam flow"),
        tr("compressor power"),
        tr("reactor cooling water temperature"),
        tr("condenser cooling water temperature"),
        tr("D feed valve"),
        tr("E feed valve"),
        tr("A feed valve"),
        tr("A+C feed valve"),
        tr("recycle valve"),
        tr("purge valve"),
        tr("separator outflow valve"),
        tr("stripper outflow valve"),
        tr("stripper steam valve"),
        tr("reactor cooling water flow"),
        tr("condenser cooling water flow"),
    )
    return Names(names)


def load_plant(run: str) -> np.ndarray:
    """One run of a simulated chemical plant: a row every 3 minutes, 33 variables.

    "normal" has 500 rows. "later normal" and "fault 1" to "fault 21" have 960. A fault starts
    at row 160, counting from 0.
    """
    with np.load(DATA / "plant.npz") as runs:
        if run not in runs:
            raise refusal(
                'There is no run {run!r}. Choose "normal", "later normal", or "fault 1" to "fault '
                '21".',
                run=run,
            )
        return np.ascontiguousarray(runs[run])


def load_digits(part: str) -> tuple[np.ndarray, np.ndarray]:
    """Handwritten digits: images (n, 784) from 0 (paper) to 1 (ink), and their labels (n,).

    `part` is "fit" (16,000 images), "validation" (4,000) or "test" (10,000).
    """
    if part not in ("fit", "validation", "test"):
        raise refusal('There is no part {part!r}. Choose "fit", "validation" or "test".', part=part)
    with np.load(DATA / "mnist.npz") as parts:
        return parts[f"{part}_images"] / np.float32(255), parts[f"{part}_labels"].astype(int)


def example_log(day: int = 1) -> Path:
    """The path of a made-up logger file, as untidy as real ones are. Day 2 has known answers."""
    if day not in (1, 2):
        raise refusal(
            "example_log() gives the made-up example, day=1 or day=2. For your own file, write "
            'FILE = r"C:\\data\\press.csv" with no example_log.'
        )
    return DATA / ("press_log.csv" if day == 1 else "press_log_day2.csv")


def example_photos(name: str) -> Path:
    """A folder of made-up photos of a steel plate: "good" or "new".

    In "loose_good" and "loose_new", the plate has no fixture, and lies at any angle.
    """
    if name not in ("good", "new", "loose_good", "loose_new"):
        raise refusal(
            'example_photos has only "good", "new", "loose_good" and "loose_new". For a folder of '
            'your own, write its path alone, without example_photos: r"C:\\photos\\good".'
        )
    return DATA / "plates" / name


def example_recording(name: str) -> Path:
    """The path of a made-up WAV file of a pump, such as "monday" or "worn"."""
    paths = {path.stem: path for path in sorted((DATA / "pump").glob("*.wav"))}
    if name not in paths:
        raise refusal(
            "There is no example {name!r}. Choose from {names}. For a file of your own, write "
            "only its path, without example_recording.",
            name=name,
            names=quoted(list(paths), 12),
        )
    return paths[name]
