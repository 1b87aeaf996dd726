"""The real failures of lesson 14. Sources and licences: data/README.md."""

import pandas as pd

from helpers.files.datasets import DATA
from helpers.text import refusal


def load_failure(name: str) -> pd.DataFrame:
    """The log of a real machine that failed: the time, and its sensors.

    "bearings" has four vibration levels, every 10 minutes. "temperature" has one, every 5.
    """
    if name not in ("bearings", "temperature"):
        raise refusal('There is no log {name!r}. Choose "bearings" or "temperature".', name=name)
    return pd.read_csv(DATA / f"{name}.csv.gz", parse_dates=["time"])
