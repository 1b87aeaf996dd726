"""Join several files into one table, in time order."""

import re
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.text import BadInput, quoted, refusal, tr
from mt_toolkit.paths import counting_order
from mt_toolkit.tables import columns
from mt_toolkit.tables.body import read_file
from mt_toolkit.tables.cells import plain
from mt_toolkit.tables.reading import NoTable, Options, Reading, require_size

ENDINGS = re.compile(r"\.(csv|tsv|txt|dat|log|prn|asc|lvm|xls[xmb]?|ods)", re.IGNORECASE)
# What marks a report of ours, in any language: its columns, or the date in its properties.
REPORT_COLUMNS = b"d2,verdict,main_cause"
REPORT_CREATED = b">2000-01-01T00:00:00Z</dcterms:created>"


def table_files(folder: Path) -> list[Path]:
    """By name, with day2 before day10. Subfolders count only if the folder has no tables."""
    for pattern in ("[!.~]*", "[!.]*/[!.~]*", "[!.]*/[!.]*/[!.~]*"):
        if paths := [p for p in folder.glob(pattern) if ENDINGS.fullmatch(p.suffix)]:
            return sorted(paths, key=counting_order)
    raise refusal("{folder} has no CSV or Excel table. Check its name.", folder=folder)


def is_report(path: Path) -> bool:
    with suppress(Exception), path.open("rb") as file:  # reading it will say what is wrong
        if path.suffix.lower() == ".xlsx":
            return REPORT_CREATED in zipfile.ZipFile(file).read("docProps/core.xml")
        return REPORT_COLUMNS in file.readline(2**20)
    return False


def read_files(paths: list[Path], options: Options) -> Reading:
    require_size(paths[0].parent, sum(path.stat().st_size for path in paths))
    endings = Counter(path.suffix.lower() for path in paths)
    readings = []
    for path in paths:
        try:
            if not is_report(path):
                readings.append(read_file(path, options))
        except NoTable:
            continue
        except BadInput as error:
            if endings[path.suffix.lower()] == max(endings.values()):  # else it is a readme or such
                raise refusal("In {name}: {message}", name=path.name, message=error) from None
    if not readings:
        names = quoted([path.name for path in paths], 3)
        raise NoTable(tr("Found no table of measurements in {names}.", names=names))

    joined = _join(_those_that_fit(readings))
    names = quoted([path.name for path in joined.sources], 3)
    notes = {"joined": tr("Joined the files {names}.", names=names)}
    if others := [path.name for path in paths if path not in joined.sources]:
        names = quoted(others, 20)
        notes["left out"] = tr("Left out, with another table or none: {names}.", names=names)
    return joined._replace(notes=notes | joined.notes)


def _key(name: str) -> str:
    return plain(name).casefold()


def _those_that_fit(readings: list[Reading]) -> list[Reading]:
    """The files with the usual columns. One that nearly has them is too important to leave out."""
    longest_first = sorted(readings, key=lambda reading: -len(reading.table))  # to settle a tie
    counts = Counter(frozenset(map(_key, reading.table)) for reading in longest_first)
    usual, count = counts.most_common(1)[0]
    model = next(reading for reading in readings if set(map(_key, reading.table)) == usual)
    fitting = []
    for reading in readings:
        keys, path = set(map(_key, reading.table)), reading.sources[0]
        is_alike = 2 * len(keys & usual) >= len(usual)
        is_rival = path.suffix == model.sources[0].suffix and 2 * count <= len(readings)
        odd = [n for n, u in reading.units.items() if _key(model.units.get(n, u)) != _key(u)]
        # A column may be added one day. Then its name must show that it is the new one.
        is_nested = (keys < usual or keys > usual) and "column 1" not in keys | usual
        if not (is_nested and len(keys & usual) > 1):
            odd += [name for name in [*reading.table, *model.table] if _key(name) in keys ^ usual]
        if not odd:
            fitting.append(reading)
        elif is_alike or is_rival:
            raise refusal(
                "{name} differs from {model} in the names or units of {columns}. Correct it, or "
                "move it out of the folder.",
                name=path.name,
                model=model.sources[0].name,
                columns=quoted(odd),
            )
    return fitting


def _join(readings: list[Reading]) -> Reading:
    name_for = {_key(name): name for reading in reversed(readings) for name in reading.table}
    tables, notes = {}, dict[str, str]()
    words: dict[str, dict[int, pd.Series]] = {}
    for file, reading in enumerate(readings):
        names = {name: name_for[_key(name)] for name in reading.table}
        tables[file] = reading.table.set_axis(list(names.values()), axis=1)
        for name, found in reading.words.items():
            words.setdefault(names[name], {})[file] = found
        if lacking := [name for name in name_for.values() if name not in names.values()]:
            reading.notes["lacking"] = tr("It has no column {names}.", names=quoted(lacking))
        for topic, note in reading.notes.items():
            name = reading.sources[0].name
            notes.setdefault(topic, tr("In {name}: {message}", name=name, message=note))

    table = pd.concat(tables)
    for name in table.columns[table.dtypes == "object"]:  # numbers in one file, text in another
        table[name] = columns.numbers_or_text(table[name])
    sources = [reading.sources[0] for reading in readings]
    all_words = {name: pd.concat(found) for name, found in words.items()}
    return Reading(table, sources, notes, readings[0].units, all_words)


def _files(table: pd.DataFrame) -> pd.Series:
    """Each row's place in the list of files."""
    return pd.Series(table.index.get_level_values(0), table.index)


def first_rows(table: pd.DataFrame, sources: list[Path]) -> dict[int, str]:
    """The rows at which another file takes over, and that file."""
    files = _files(table).to_numpy()
    starts = np.flatnonzero(np.diff(files, prepend=-1))
    return {int(row): str(sources[files[row]]) for row in starts}


def files_of(table: pd.DataFrame) -> np.ndarray:
    """The path of each row's file, or "". The rows must have kept the numbers they were given."""
    sources = table.attrs.get("sources", [])
    starts = table.attrs.get("first_rows", {})
    if not starts or table.index.dtype.kind != "i":
        return np.full(len(table), sources[0] if len(sources) == 1 else "", object)
    paths = np.array(["", *starts.values()], object)
    return paths[np.searchsorted(list(starts), table.index, side="right")]


def without_overlaps(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A row that an earlier file has too is kept once. Each file may number its rows anew."""
    times = columns.first_dates(table)
    if times is None or table.index.nlevels == 1:
        return table
    counters = [name for name in table.select_dtypes(float) if table[name].diff().median() == 1]
    shared = table[times.duplicated(keep=False) & times.notna()].drop(columns=counters)
    content, files = pd.util.hash_pandas_object(shared, index=False), _files(shared)
    repeats = shared.index[files != files.groupby(content).transform("first")]
    if repeats.empty:
        return table
    notes.append(tr("Rows in two files, kept once: {count:,}.", count=len(repeats)))
    return table.drop(index=repeats)


def in_time_order(table: pd.DataFrame, sources: list[Path], notes: list[str]) -> pd.DataFrame:
    if table.index.nlevels == 1:
        return table
    times, files = columns.first_dates(table), _files(table)
    if times is None:
        notes.append(tr("Found no dates, so the files are in the order of their names."))
        return table
    times = times.groupby(files).ffill().groupby(files).bfill()
    table = table.iloc[times.to_numpy().argsort(kind="stable")]
    # Logs of two machines take turns all the time. Logs of one follow each other.
    turns = pd.DataFrame({"old": _files(table).shift(), "new": _files(table)}).dropna()
    counts = turns[turns["old"] != turns["new"]].value_counts()
    if counts.max() > 2:
        names = quoted([sources[int(file)].name for file in counts.idxmax()])
        raise refusal("{names} cover the same time. Use a folder per machine.", names=names)
    return table
