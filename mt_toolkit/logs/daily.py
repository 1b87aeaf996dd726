"""The daily job: judge the rows that a logger has added to its folder since the last report."""

import contextlib
import io
import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import refusal, tell
from mt_toolkit.logs.baseline import Baseline
from mt_toolkit.logs.frames import spelling, times_in
from mt_toolkit.paths import as_path, counting_order, existing
from mt_toolkit.reports.report import Report
from mt_toolkit.tables import read_table
from mt_toolkit.tables.folder import files_of, is_report, table_files
from mt_toolkit.tables.reading import NoTable

HISTORY_ROWS, HISTORY_FILES = 10_000, 14  # the history ends at whichever comes first
PROBES = 5  # so many files are read to see whether an order is that of time

Peek = Callable[[Path], pd.DataFrame]


def daily_report(
    folder: str | Path, baseline: str | Path, files: int | None = None, **options: Any
) -> Report:
    """Judge what is new in `folder`, and save the report beside the file `baseline`.

    The first time, that is the newest file. `files=7` judges the newest seven, new or not.
    `options` are those of `read_table`.
    """
    if files is not None and not (isinstance(files, int) and files > 0):
        raise refusal("Give files as a whole number, such as files=7.")
    for name in options.keys() - (read_table.__kwdefaults__ or {}):
        raise refusal("There is no option {name!r}. Check its spelling.", name=name)
    folder, fitted = existing(folder).resolve(), Baseline.load(baseline)
    peek = cache(lambda path: _peek(path, fitted, options))
    paths = _in_time_order(_log_files(folder), peek)
    bookmark = as_path(baseline).with_suffix(f".{folder.name}.bookmark")
    start, end = ("", "") if files else _load(bookmark)

    logs: Iterator[Path] = (path for path in reversed(paths) if len(peek(path)))
    chosen = list(islice(logs, files or 1))
    if not chosen:
        raise refusal("No file in {folder} has the baseline's sensors.", folder=folder)
    is_repeat = _places(peek(chosen[0])).max() <= end
    after = start if is_repeat else end
    while after and (earlier := next(logs, None)):
        if _places(peek(earlier)).max() <= after:
            logs = chain([earlier], logs)  # it is history
            break
        chosen.append(earlier)
    history = _history(logs, peek, fitted.history_rows)
    table = _read((chosen + history)[::-1], options)

    places = _places(table)
    is_new = places > after if after else np.isin(files_of(table), list(map(str, chosen)))
    first = int(is_new.argmax())
    report = fitted.score(table[first:], before=table[:first] if first else None)
    days = "_to_".join(dict.fromkeys([chosen[-1].stem, chosen[0].stem]))
    report.save(bookmark.with_name(f"{folder.stem}_{days}_report.xlsx"))
    if is_repeat:
        tell("There is no new row, so the last rows were judged again. Is the logger running?")
    judged = [places[first - 1] if first else "", places.max()]
    bookmark.write_text(json.dumps(judged), encoding="utf-8")
    return report


def _load(bookmark: Path) -> tuple[str, str]:
    """The places of the row before the last report, and of its last row."""
    try:
        start, end = json.loads(bookmark.read_bytes())
    except (OSError, ValueError):
        tell("This is the first report on this folder, so it judges the newest file.")
        return "", ""
    return start, end


def _places(table: pd.DataFrame) -> np.ndarray:
    """For each row, a text that sorts as the log runs: its time, or else its file's name."""
    times = times_in(table)
    if times is None:
        marks = pd.Series(files_of(table)).astype("category").map(counting_order).astype(str)
    else:
        marks = times.ffill().bfill().dt.strftime("%Y-%m-%d %H:%M:%S.%f")
    return (marks + marks.groupby(marks).cumcount().map(" {:09}".format)).to_numpy(object)


def _history(earlier: Iterator[Path], peek: Peek, fewest_rows: int) -> list[Path]:
    paths, rows = [], 0
    for path in earlier:
        paths.append(path)
        rows += len(peek(path))
        if rows >= fewest_rows and (rows >= HISTORY_ROWS or len(paths) >= HISTORY_FILES):
            break
    return paths


def _read(paths: list[Path], options: dict[str, Any]) -> pd.DataFrame:
    with contextlib.redirect_stdout(io.StringIO()):
        return read_table(paths, **options)


def _peek(path: Path, baseline: Baseline, options: dict[str, Any]) -> pd.DataFrame:
    """One file's rows. Empty, if it is no log of this machine, or has no rows yet."""
    try:
        table = _read([path], options)
    except NoTable:
        return pd.DataFrame()
    sensors = {spelling(role.name) for role in baseline.causes if role.use == "sensor"}
    return table if sensors & set(map(spelling, table)) else pd.DataFrame()


def _log_files(folder: Path) -> list[Path]:
    """By name. A readme or a saved report is no log."""
    paths = table_files(folder) if folder.is_dir() else [folder]
    paths = [path for path in paths if not is_report(path)]
    endings = Counter(path.suffix.lower() for path in paths)
    return [path for path in paths if endings[path.suffix.lower()] == max(endings.values())]


def _in_time_order(paths: list[Path], peek: Peek) -> list[Path]:
    """A few files show whether the names or the dates of saving will do. If not, all are read."""

    def first_time(path: Path) -> pd.Timestamp | None:
        with contextlib.suppress(ValueError):  # an old damaged file must not stop today's report
            if (times := times_in(peek(path))) is not None:
                return times.min()
        return None

    as_saved = sorted(paths, key=lambda path: path.stat().st_mtime)
    step = len(paths) // PROBES + 1
    probes = {*paths[::step], *paths[-1:], *as_saved[-1:]}
    for order in (paths, as_saved):
        times = pd.Series([first_time(path) for path in order if path in probes])
        if times.dropna().is_monotonic_increasing:
            return order
    return sorted(filter(first_time, paths), key=first_time)  # type: ignore[arg-type]
