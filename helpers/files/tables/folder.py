"""Join the files of a folder into one table, in time order."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd

from helpers.files.paths import counting_order
from helpers.files.tables import columns
from helpers.files.tables.body import read_file
from helpers.files.tables.cells import plain
from helpers.files.tables.reading import NoTable, Options, Reading, require_size
from helpers.text import japanese, quoted, refusal, tr

ENDINGS = re.compile(r"\.(csv|tsv|txt|dat|log|prn|asc|lvm|xls[xmb]?|ods)", re.IGNORECASE)
REPORT_COLUMNS = {"d2", "verdict", "main_cause", "main cause"}  # a saved report is not a log


def read_folder(folder: Path, options: Options) -> Reading:
    paths = _table_files(folder)
    require_size(folder, sum(path.stat().st_size for path in paths))
    endings = Counter(path.suffix.lower() for path in paths)
    readings = []
    for path in paths:
        try:
            readings.append(read_file(path, options))
        except NoTable:
            continue
        except ValueError as error:
            if endings[path.suffix.lower()] == max(endings.values()):  # else it is a readme or such
                raise ValueError(_about(path, error)) from None
    readings = [reading for reading in readings if not _is_report(_keys(reading))]
    if not readings:
        raise refusal("{folder} has no CSV or Excel table. Check its name.", folder=folder)

    joined = _join(_those_that_fit(readings))
    names = [path.name for path in joined.sources]
    notes = [tr("Joined the files {names}.", names=quoted(names, 3))]
    if others := [path.name for path in paths if path not in joined.sources]:
        notes.append(tr("Left out, with another table or none: {names}.", names=quoted(others, 20)))
    return joined._replace(notes=notes + joined.notes)


def _about(path: Path, message: object) -> str:
    return tr("In {name}: {message}", name=path.name, message=message)


def _table_files(folder: Path) -> list[Path]:
    """By name, with day2 before day10. Subfolders count only if the folder has no tables."""
    for pattern in ("[!.~]*", "[!.]*/[!.~]*", "[!.]*/[!.]*/[!.~]*"):
        if paths := [p for p in folder.glob(pattern) if ENDINGS.fullmatch(p.suffix)]:
            return sorted(paths, key=counting_order)
    return []


def _key(name: str) -> str:
    return plain(name).casefold()


def _keys(reading: Reading) -> frozenset[str]:
    return frozenset(map(_key, reading.table))


def _is_report(keys: frozenset[str]) -> bool:
    if len(keys & REPORT_COLUMNS) >= 2:
        return True
    return "d2" in keys and all(japanese().get(h) in keys for h in ("verdict", "cause", "reason"))


def _those_that_fit(readings: list[Reading]) -> list[Reading]:
    """The files with the usual columns. One that nearly has them is too important to leave out."""
    longest_first = sorted(readings, key=lambda reading: -len(reading.table))  # to settle a tie
    usual, count = Counter(map(_keys, longest_first)).most_common(1)[0]
    fitting = [reading for reading in readings if _keys(reading) == usual]
    model = fitting[0]
    for reading in readings:
        keys, path = _keys(reading), reading.sources[0]
        is_rival = path.suffix == model.sources[0].suffix and 2 * count <= len(readings)
        odd = [name for name in [*reading.table, *model.table] if _key(name) in keys ^ usual]
        odd += [n for n, u in reading.units.items() if _key(model.units.get(n, u)) != _key(u)]
        if odd and (2 * len(keys & usual) >= len(usual) or is_rival):
            raise refusal(
                "{name} differs from {model} in the names or units of {columns}. Correct it, or "
                "move it out of the folder.",
                name=path.name,
                model=model.sources[0].name,
                columns=quoted(odd),
            )
    return fitting


def _join(readings: list[Reading]) -> Reading:
    name_for = {_key(name): name for name in readings[0].table}
    tables, notes = {}, dict[str, str]()
    words: dict[str, dict[int, pd.Series]] = {}
    for file, reading in enumerate(readings):
        names = {name: name_for[_key(name)] for name in reading.table}
        tables[file] = reading.table.set_axis(list(names.values()), axis=1)
        for name, found in reading.words.items():
            words.setdefault(names[name], {})[file] = found
        for note in reading.notes:  # one of each kind
            notes.setdefault(re.split(r"[\d'\"]", note)[0], _about(reading.sources[0], note))

    table = pd.concat(tables)
    for name in table.columns[table.dtypes == "object"]:  # numbers in one file, text in another
        if columns.is_words(columns.some_cells(table[name])) or columns.is_codes(table[name], name):
            table[name] = columns.as_text(table[name])
        else:
            table[name] = columns.as_numbers(table[name], ".")
    sources = [reading.sources[0] for reading in readings]
    all_words = {name: pd.concat(found) for name, found in words.items()}
    return Reading(table, sources, list(notes.values()), readings[0].units, all_words)


def _files(table: pd.DataFrame) -> pd.Series:
    """Each row's place in the list of files."""
    return pd.Series(table.index.get_level_values(0), table.index)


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
