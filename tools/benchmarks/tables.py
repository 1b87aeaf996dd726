"""`read_table`, told nothing, against pandas, told everything."""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mt_toolkit.tables import read_table
from tools.benchmarks.timing import compare, duration, header, peak_megabytes, row, seconds


def quietly(path: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        read_table(path)


def write(path: Path, shape: str, megabytes: float) -> dict[str, Any]:
    """Write a made-up log, and return the options that pandas needs for it."""
    rng, n = np.random.default_rng(0), min(50_000, int(megabytes * 15_000))
    table = pd.DataFrame(rng.normal(60, 5, (n, 8)).round(2)).add_prefix("CH")
    times = pd.date_range("2026-03-02", periods=n, freq="min")
    title, footer, separator = "", "", ","
    options: dict[str, Any] = {"encoding": "utf-8"}
    if shape != "clean":
        pattern = "%d.%m.%Y %H:%M" if shape == "German" else "%Y/%m/%d %H:%M:%S"
        table.insert(0, "time", times.strftime(pattern))
        options |= {"parse_dates": ["time"], "date_format": pattern, "skiprows": 2}
    if shape == "Japanese":
        table["CH1"] = table["CH1"].astype(object).mask(rng.random(n) < 1e-4, "BURNOUT")
        title, footer = "第2ライン 運転記録の日報\n\n", "記録終了\n"
        options |= {"encoding": "cp932", "na_values": ["BURNOUT", "記録終了"]}
    if shape == "German":
        table["CH1"] = [f"{value * 30:,.2f}" for value in table["CH1"]]
        for name in table.columns[1:]:
            table[name] = table[name].astype(str).str.translate(str.maketrans(".,", ",."))
        title, separator = "Prüfprotokoll für Größe 2\n\n", ";"
        options |= {"encoding": "cp1252", "sep": ";", "decimal": ",", "thousands": "."}
    names, body = table.to_csv(index=False, sep=separator).split("\n", 1)
    body *= max(1, round(megabytes * 1e6 / len(body)))
    path.write_text(f"{title}{names}\n{body}{footer}", encoding=options["encoding"])
    return options


def write_year(folder: Path) -> None:
    """365 daily files, each with a row per minute of 8 sensors."""
    folder.mkdir()
    times = pd.date_range("2026-01-01", periods=1440, freq="min", name="time")
    values = np.random.default_rng(0).normal(60, 5, (1440, 8)).round(2)
    text = pd.DataFrame(values, times).add_prefix("CH").to_csv(lineterminator="\n")
    for day in pd.date_range("2026-01-01", periods=365).strftime("%Y-%m-%d"):
        (folder / f"{day}.csv").write_text(text.replace("2026-01-01", day), encoding="utf-8")


def concatenate(folder: Path) -> pd.DataFrame:
    return pd.concat(pd.read_csv(path, parse_dates=["time"]) for path in sorted(folder.iterdir()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        header("`read_table`", "Ours", "`pandas.read_csv`", "Speed-up")
        for megabytes in (0.1, 50):
            for shape in ("clean", "Japanese", "German"):
                theirs = partial(pd.read_csv, path, **write(path, shape, megabytes))
                compare(f"{megabytes} MB, {shape}", partial(quietly, path), theirs)
        year = Path(folder, "year")
        write_year(year)
        day = year / "2026-01-01.csv"
        theirs = partial(pd.read_csv, day, parse_dates=["time"])
        compare("one daily file", partial(quietly, day), theirs)
        compare("365 daily files", partial(quietly, year), partial(concatenate, year), repeats=3)
        header("`read_table`, Japanese", "Time", "Peak memory")
        for megabytes in (50, 200, 490):
            write(path, "Japanese", megabytes)
            (time,) = seconds(partial(quietly, path), repeats=1)
            row(
                f"{megabytes} MB",
                duration(time),
                f"{peak_megabytes(partial(quietly, path)):,.0f} MB",
            )
