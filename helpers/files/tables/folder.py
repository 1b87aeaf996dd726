"""Join the files of a folder into one table, in time order."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.files.tables.body import read_file
from helpers.files.tables.cells import plain
from helpers.files.tables.columns import as_numbers, as_text, count_cells, is_codes, is_words
from helpers.files.tables.reading import NoTable, Options, Reading, require_size
from helpers.text import quoted, tr

ENDINGS = ".csv .tsv .txt .dat .log .prn .asc .lvm .xlsx .xlsm .xlsb .xls .ods".split()  # noqa: SIM905


def read_folder(folder: Path, options: Options) -> Reading:
    paths = _table_files(folder)
    require_size(folder, sum(path.stat().st_size for path in paths))
    usual_ending = Counter(path.suffix.lower() for path in paths).most_common(1)[0][0]
    readings = []
    for path in paths:
        try:
            reading = read_file(path, options)
        except NoTable:
            continue
        except ValueError as error:
            if path.suffix.lower() != usual_ending:
                continue
            raise ValueError(tr("In {name}: {message}", name=path.name, message=error)) from None
        keys = _column_keys(reading)
        is_our_report = "d2" in keys and bool(keys & {"verdict", "main_cause", "main cause"})
        if not is_our_report:
            readings.append(reading)
    if not readings:
        raise ValueError(tr("No file in {folder} holds a table of numbers.", folder=folder))

    joined = _join(_those_that_fit(readings))
    notes = [
        tr(
            "Files joined: {count}, from {first} to {last}.",
            count=len(joined.sources),
            first=joined.sources[0].name,
            last=joined.sources[-1].name,
        )
    ]
    if others := [path.name for path in paths if path not in joined.sources]:
        note = tr(
            "Left out, because they hold another table or none: {names}.", names=quoted(others, 20)
        )
        notes.append(note)
    joined.notes[:0] = notes
    return joined


def _table_files(folder: Path) -> list[Path]:
    """By name, with day2 before day10. Subfolders count only if the folder has no files."""

    def is_table(path: Path) -> bool:
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        return path.suffix.lower() in ENDINGS and not hidden and path.is_file()

    for pattern in ("*", "*/*", "*/*/*"):
        if paths := [path for path in folder.glob(pattern) if is_table(path)]:
            return sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), str(p)))
    raise ValueError(
        tr("The folder {folder} has no CSV, text or Excel files. Check its name.", folder=folder)
    )


def _key(name: str) -> str:
    return plain(name).casefold()


def _column_keys(reading: Reading) -> frozenset[str]:
    return frozenset(_key(name) for name in reading.table)


def _those_that_fit(readings: list[Reading]) -> list[Reading]:
    """The files with the usual columns. One that nearly has them is too important to leave out."""
    longest_first = sorted(readings, key=lambda reading: -len(reading.table))  # to settle a tie
    usual, count = Counter(map(_column_keys, longest_first)).most_common(1)[0]
    fitting = [reading for reading in readings if _column_keys(reading) == usual]
    model, is_majority = fitting[0], 2 * count > len(readings)
    for reading in readings:
        keys = _column_keys(reading)
        is_rival = reading.sources[0].suffix == model.sources[0].suffix and not is_majority
        if keys != usual and (2 * len(keys & usual) >= len(usual) or is_rival):
            names = [*reading.table, *model.table]
            differing = [name for name in names if _key(name) in keys ^ usual]
        else:
            units = reading.units.items() if keys == usual else ()
            differing = [n for n, unit in units if _key(model.units.get(n, unit)) != _key(unit)]
        if differing:
            raise ValueError(
                tr(
                    "{name} does not fit {model}: they differ in the names or units of {columns}. "
                    "Correct it, or move the files that do not belong out of the folder.",
                    name=reading.sources[0].name,
                    model=model.sources[0].name,
                    columns=quoted(differing),
                )
            )
    return fitting


def _join(readings: list[Reading]) -> Reading:
    names = list(readings[0].table)
    name_for = {_key(name): name for name in names}
    pieces: dict[str, list[pd.Series]] = {name: [] for name in names}
    words: dict[str, list[pd.Series]] = {}
    start = 0
    for reading in readings:
        table = reading.table
        for own_name, column in table.items():
            name = own_name if own_name in pieces else name_for[_key(own_name)]
            pieces[name].append(column)
            if own_name in reading.words:
                found = reading.words[own_name]
                places = table.index.get_indexer(found.index)
                words.setdefault(name, []).append(found.set_axis(start + places)[places >= 0])
        start += len(table)

    table = pd.DataFrame({name: _join_column(name, pieces[name]) for name in names}, copy=False)
    sources = [reading.sources[0] for reading in readings]
    files = pd.Series(np.repeat(range(len(readings)), [len(r.table) for r in readings]))
    all_words = {name: pd.concat(found) for name, found in words.items()}
    return Reading(table, sources, _notes(readings), readings[0].units, all_words, files)


def _join_column(name: str, pieces: list[pd.Series]) -> np.ndarray:
    """A column can look like numbers in one file, and like text in another."""
    if len({piece.dtype == float for piece in pieces}) == 1:
        return np.concatenate([piece.to_numpy() for piece in pieces])
    cells = count_cells(pieces)
    if is_words(cells) or is_codes(list(cells), name, zeros_are_padding=False):
        return np.concatenate([as_text(piece).to_numpy() for piece in pieces])
    return np.concatenate([as_numbers(piece, ".")[0] for piece in pieces])


def _notes(readings: list[Reading]) -> list[str]:
    """One note of each kind, with the first file that it is about."""
    notes: dict[str, str] = {}
    for reading in readings:
        for note in reading.notes:
            kind = re.split(r"[\d'\"]", note)[0]
            notes.setdefault(
                kind, tr("In {name}: {message}", name=reading.sources[0].name, message=note)
            )
    return list(notes.values())


def drop_overlaps(reading: Reading) -> None:
    """A row that an earlier file has too is kept once. Each file may number its rows anew."""
    times, files = reading.times, reading.files
    if times is None or files is None:
        return
    rows = reading.table[times.duplicated(keep=False) & times.notna()]
    if rows.empty:
        return
    numbers = reading.table.select_dtypes(float)
    counters = [name for name in numbers if (numbers[name].diff() == 1).mean() > 0.6]
    content = pd.util.hash_pandas_object(rows.drop(columns=counters), index=False)
    own_file = files[rows.index]
    repeats = rows.index[own_file != own_file.groupby(content).transform("first")]
    if len(repeats):
        reading.table = reading.table.drop(index=repeats)
        note = tr("Rows that were in two files, and are kept once: {count:,}.", count=len(repeats))
        reading.notes.insert(1, note)


def put_in_time_order(reading: Reading) -> None:
    if reading.files is None or len(reading.sources) == 1:
        return
    if (times := reading.times) is None:
        reading.notes.insert(1, tr("Found no dates, so the files are in the order of their names."))
        return
    files = reading.files[times.index]
    order = times.groupby(files).ffill().groupby(files).bfill().sort_values(kind="stable").index
    # Logs of two machines take turns all the time. Logs of one follow each other.
    in_order = files[order].to_numpy()
    turns = np.flatnonzero(np.diff(in_order))
    pairs = Counter(zip(in_order[turns].tolist(), in_order[turns + 1].tolist(), strict=True))
    for (first, second), count in pairs.most_common(1):
        if count > 2:
            raise ValueError(
                tr(
                    "{first} and {second} cover the same time with different values. If they "
                    "come from two machines, give each machine a folder of its own.",
                    first=reading.sources[first].name,
                    second=reading.sources[second].name,
                )
            )
    reading.table = reading.table.loc[order]
