"""The real logs of lessons 10 and 14. Sources and licences: README.md, in this folder."""

import pandas as pd

from helpers.data.datasets import DATA
from helpers.text import refusal


def load_real_log() -> pd.DataFrame:
    """Eleven days of a real plant, a row every 5 minutes: the time, and seven anonymous tags."""
    return pd.read_csv(DATA / "real_log.csv", parse_dates=["time"])


def load_failure(name: str) -> pd.DataFrame:
    """The log of a real machine that failed: the time, and its sensors.

    "bearings" has four vibration levels, every 10 minutes. "temperature" has one, every 5.
    """
    if name not in ("bearings", "temperature"):
        raise refusal('There is no log {name!r}. Choose "bearings" or "temperature".', name=name)
    return pd.read_csv(DATA / f"{name}.csv.gz", parse_dates=["time"])
