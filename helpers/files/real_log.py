"""The real plant log of lesson 10. Source and licence: data/README.md."""

import pandas as pd

from helpers.files.datasets import DATA


def load_real_log() -> pd.DataFrame:
    """Eleven days of a real plant, a row every 5 minutes: the time, and seven anonymous tags."""
    return pd.read_csv(DATA / "real_log.csv", parse_dates=["time"])
