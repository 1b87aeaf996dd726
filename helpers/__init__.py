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
    "UnitSpace": "helpers.mt.unit_space",
    "calibrated_limit": "helpers.mt.thresholds",
    "sweep_thresholds": "helpers.mt.thresholds",
    "item_gains": "helpers.mt.item_selection",
    "VAE": "helpers.images.vae",
    "ImageDetector": "helpers.images.detector",
    "load_digits": "helpers.data.datasets",
    "load_plant": "helpers.data.datasets",
    "PLANT_VARIABLES": "helpers.data.datasets",
    "example_log": "helpers.data.datasets",
    "example_recording": "helpers.data.datasets",
    "example_photos": "helpers.data.datasets",
    "load_real_log": "helpers.data.real_logs",
    "load_failure": "helpers.data.real_logs",
    "use_language": "helpers.text",
    "use_style": "helpers.draw.style",
    "read_table": "mt_toolkit.tables",
    "Baseline": "mt_toolkit.logs.baseline",
    "find_anomalies": "mt_toolkit.logs.baseline",
    "daily_report": "mt_toolkit.logs.daily",
    "Settings": "mt_toolkit.logs.settings.settings",
    "read_recording": "mt_toolkit.sound.files",
    "waveform_features": "mt_toolkit.sound.waveforms",
    "compare_recordings": "mt_toolkit.sound.comparing",
    "PhotoDetector": "mt_toolkit.photos.detector",
    "check": "mt_classroom.tutor.checking",
    "hint": "mt_classroom.tutor.checking",
    "tally": "mt_classroom.tutor.checking",
    "case_folder": "mt_classroom.tutor.case_folders",
}
# Whole files of functions.
_DRAWING = {
    "plots": "helpers.draw.plots",
    "image_plots": "helpers.draw.image_plots",
    "widgets": "helpers.draw.widgets",
    "photo_plots": "mt_toolkit.photos.plots",
    "sound_plots": "mt_toolkit.sound.plots",
}
# Sliders that notebooks find in `widgets` too.
_TOOLKIT_WIDGETS = {
    "normal_period": "mt_toolkit.logs.settings.widget",
    "report_causes": "mt_toolkit.reports.widget",
    "growing_fault": "mt_toolkit.sound.widget",
    "spoil_a_photo": "mt_toolkit.photos.widget",
}
__all__ = [*_HOMES, *_DRAWING]


def toolkit_widget(name: str) -> Any:
    if name not in _TOOLKIT_WIDGETS:
        raise AttributeError(f"module 'widgets' has no attribute {name!r}")
    return getattr(import_module(_TOOLKIT_WIDGETS[name]), name)


def __getattr__(name: str) -> Any:
    if name in _DRAWING:
        return import_module(_DRAWING[name])
    if name == "PLANT_VARIABLES":  # in the language of the moment
        return import_module(_HOMES[name]).plant_variables()
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    from helpers.text import tr

    names = ", ".join(__all__)
    raise AttributeError(tr("helpers has no {name!r}. It has: {names}.", name=name, names=names))


def __dir__() -> "list[str]":  # start.py imports this file, even on a Python that is too old
    return sorted({*globals(), *__all__})


if "IPython" in sys.modules:  # in a notebook, explain errors that come from Japanese input
    import_module("helpers.keyboard").watch_cells()
