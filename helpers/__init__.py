"""What the notebooks import. Each name is loaded when first used, so a lesson starts quickly."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

# The folder that holds notebooks/ and solutions/: in a wheel it is here, in a clone one level up.
COURSE = Path(__file__).with_name("course")
if not COURSE.is_dir():
    COURSE = Path(__file__).parents[1]
LANGUAGE_FILE = ".language"  # in a learner's folder and in ja/: it holds "en" or "ja"

# Public name: the file to read if you want to know how it works.
_HOMES = {
    "UnitSpace": "mt.unit_space",
    "calibrated_limit": "mt.thresholds",
    "sweep_thresholds": "mt.thresholds",
    "item_gains": "mt.item_selection",
    "VAE": "images.vae",
    "ImageDetector": "images.detector",
    "read_table": "files.tables",
    "load_digits": "files.datasets",
    "load_plant": "files.datasets",
    "PLANT_VARIABLES": "files.datasets",
    "example_log": "files.datasets",
    "load_real_log": "files.real_log",
    "load_failure": "files.failures",
    "read_recording": "files.recordings",
    "example_recording": "files.recordings",
    "example_photos": "files.photos",
    "Baseline": "monitor.baseline",
    "find_anomalies": "monitor.baseline",
    "daily_report": "monitor.daily",
    "Settings": "monitor.settings.settings",
    "waveform_features": "monitor.sound.waveforms",
    "compare_recordings": "monitor.sound.recordings",
    "PhotoDetector": "monitor.photos.detector",
    "use_language": "text",
    "use_style": "draw.style",
    "check": "tutor.checking",
    "hint": "tutor.checking",
    "tally": "tutor.checking",
    "case_folder": "tutor.case_folders",
}
# Whole files of functions, in draw/.
_DRAWING = ("plots", "image_plots", "photo_plots", "sound_plots", "widgets")
__all__ = [*_HOMES, *_DRAWING]


def __getattr__(name: str) -> Any:
    if name in _DRAWING:
        return import_module(f"helpers.draw.{name}")
    if name == "PLANT_VARIABLES":  # in the language of the moment
        return import_module("helpers.files.datasets").plant_variables()
    if name in _HOMES:
        return getattr(import_module(f"helpers.{_HOMES[name]}"), name)
    from helpers.text import tr

    names = ", ".join(__all__)
    raise AttributeError(tr("helpers has no {name!r}. It has: {names}.", name=name, names=names))


def __dir__() -> "list[str]":  # start.py imports this file, even on a Python that is too old
    return sorted({*globals(), *__all__})


if "IPython" in sys.modules:  # in a notebook, explain errors that come from Japanese input
    import_module("helpers.keyboard").watch_cells()
