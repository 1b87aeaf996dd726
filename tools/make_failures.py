"""Rebuild the two real failures in helpers/data. Its README says where they come from.

python -m tools.make_failures BEARINGS.csv TEMPERATURE.csv

Each file has a line of names. Its first column is the time, and the next ones are the sensors.
"""

import argparse
import gzip
from pathlib import Path

import pandas as pd

from helpers.data.datasets import DATA


def pack(source: Path, name: str, sensors: list[str], decimals: int) -> None:
    """Further columns, such as labels, are left out: they would give the cases away."""
    table = pd.read_csv(source, usecols=range(1 + len(sensors)), header=0, names=["time", *sensors])
    table = table.drop_duplicates("time")  # the temperature log has one hour twice
    text = table.to_csv(index=False, float_format=f"%.{decimals}f", lineterminator="\n")
    (DATA / f"{name}.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("bearings", type=Path)
    parser.add_argument("temperature", type=Path)
    sources = parser.parse_args()
    pack(sources.bearings, "bearings", [f"bearing{number}" for number in (1, 2, 3, 4)], 6)
    pack(sources.temperature, "temperature", ["temperature"], 3)
