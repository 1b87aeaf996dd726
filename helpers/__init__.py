"""What the notebooks import. Each name is loaded when first used, so a lesson starts quickly."""

from importlib import import_module
from typing import Any

# Public name: the file to read if you want to know how it works.
_HOMES = {
    "UnitSpace": "unit_space",
    "calibrated_limit": "thresholds",
    "sweep_thresholds": "thresholds",
    "item_gains": "item_selection",
    "read_table": "tables",
    "find_anomalies": "anomalies",
    "VAE": "vae",
    "ImageDetector": "image_detector",
    "load_digits": "datasets",
    "load_plant": "datasets",
    "PLANT_VARIABLES": "datasets",
    "example_log": "datasets",
    "use_style": "style",
    "check": "checking",
    "hint": "checking",
    "tally": "checking",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"helpers has no {name!r}. It has: {', '.join(_HOMES)}.")
    return getattr(import_module(f"helpers.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
