"""02 CSV files: reading, writing and distrusting files."""

from pathlib import Path
from typing import Any

import numpy as np

from mt_classroom.tutor.exercise import CsvFile, Exercise

LOGS = (
    CsvFile("Press 1\ntime,temperature\n0,20.5\n1,21.0\n2,23.0\n"),
    CsvFile(
        "Press 2, night shift\nforce,time,oil temperature\n5,10,61\n7,20,64\n6,30,60\n9,40,67\n"
    ),
    CsvFile("Press 1\ntime,flow rate,flow,level\n0,1.5,-2.25,7\n5,2.5,-1.75,9\n"),
    CsvFile("Oven 3\ntime,Heat,fan\n0,0.5,3\n1,-4.125,1\n2,6.5,2\n3,2,8\n4,1,5\n"),
)
BROKEN_LOGS = (
    CsvFile("Press 1\ntime,temperature\n0,20.0\n1,-999\n2,23.0\n"),
    CsvFile("Press 1\ntime,outside,flow\n0,-5.5,3\n1,-999,4\n2,0,-999\n3,2.5,8\n4,-1.5,7\n"),
    CsvFile("Tank 2\ntime,pressure\n0,-120\n1,999\n2,-999\n3,-998.5\n4,-999\n5,999\n"),
)


def _load(path: Path, skip: int = 2) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", skiprows=skip)


def _header(path: Path) -> str:
    return path.read_text(encoding="utf-8").splitlines()[1]


def _column(path: Path, name: str, shift: int = 0) -> np.ndarray:
    return _load(path)[:, _header(path).split(",").index(name) + shift]


def _save(path: Path, values: Any, seconds: float, **changes: Any) -> None:
    table = np.column_stack([np.arange(len(values)) * seconds, values])
    options: Any = {"delimiter": ",", "header": "time,value", "comments": ""} | changes
    np.savetxt(path, table.T if options.pop("turned", False) else table, **options)


def _mean_where(values: np.ndarray, keep: Any) -> Any:
    return values[keep(values)].mean()


EXERCISES = {
    "load_log": Exercise(
        answer=lambda path: _load(path),
        cases=lambda rng: [(log,) for log in LOGS],
        mistakes={
            "The first row of numbers is lost. Skip only the text.": lambda path: _load(path, 3),
        },
        suspects={
            "Reading the title as numbers. Skip the lines that are text.": (
                lambda path: _load(path, 0),
                lambda path: np.loadtxt(path),
            ),
            "Skipping one line, as the lesson did. This logger writes two lines of text.": (
                lambda path: _load(path, 1),
                lambda path: np.loadtxt(path, skiprows=1),
            ),
            "Leaving out delimiter=. NumPy then expects spaces, but this file uses commas.": (
                lambda path: np.loadtxt(path, skiprows=2)
            ),
        },
        hints=(
            "Count the lines that are not numbers. The values are separated by commas.",
            "np.loadtxt has the options delimiter= and skiprows=. Write path without quotes.",
            "    return np.loadtxt(path, delimiter=..., skiprows=...)",
        ),
    ),
    "column_range": Exercise(
        answer=lambda path, column: np.ptp(_load(path)[:, column]),
        cases=lambda rng: [(LOGS[0], 1), (LOGS[1], 0), (LOGS[1], 2), (LOGS[2], 2), (LOGS[3], 1)],
        mistakes={
            "That is the range of a row. table[i] is a row, and a column is table[:, i].": (
                lambda p, j: np.ptp(_load(p)[j])
            ),
            "That is the range of the whole table. Pick the one column first.": (
                lambda p, j: np.ptp(_load(p))
            ),
            "That is the range of the column to the left. `column` already counts from 0.": (
                lambda path, j: np.ptp(_load(path)[:, j - 1])
            ),
            "That is last minus first. The largest and smallest can be anywhere.": (
                lambda path, j: _load(path)[-1, j] - _load(path)[0, j]
            ),
        },
        hints=(
            "Three steps: load the table, pick the column, subtract its smallest from its largest.",
            "table[:, j] is column j. An array has .max() and .min().",
            "    table = load_log(path)\n    values = table[...]\n    return ... - ...",
        ),
    ),
    "read_names": Exercise(
        answer=lambda path: _header(path).split(","),
        cases=lambda rng: [(log,) for log in LOGS],
        mistakes={
            "The last name still ends with the line break, \\n. Remove it with .strip().": (
                lambda path: (_header(path) + "\n").split(",")
            ),
            "That is the whole line as one text. Cut it at the commas.": (
                _header,
                lambda path: _header(path) + "\n",
            ),
            'The line is cut at its spaces. Cut it at the commas: .split(",").': (
                lambda path: _header(path).split()
            ),
            "That is the title. The names are on the next line.": (
                lambda path: path.read_text(encoding="utf-8").splitlines()[0].split(",")
            ),
        },
        hints=(
            "Read the file as text, take its second line, and cut that line at each comma.",
            'text.splitlines() gives a list of lines, and line.split(",") a list of pieces.',
            '    text = path.read_text(encoding="utf-8")\n'
            "    header = text.splitlines()[...]\n    return ...",
        ),
    ),
    "column_by_name": Exercise(
        answer=lambda path, name: _column(path, name),
        cases=lambda rng: [
            (LOGS[0], "temperature"),
            (LOGS[1], "force"),
            (LOGS[2], "flow"),
            (LOGS[3], "fan"),
        ],
        mistakes={
            "That is a row. table[i] is a row, and a column is table[:, i].": (
                lambda path, name: _load(path)[_header(path).split(",").index(name)]
            ),
            "That is the column to the left. .index() already counts from 0.": (
                lambda path, name: _column(path, name, -1)
            ),
            "That is always column 1. Look up where the name is.": lambda p, _: _load(p)[:, 1],
        },
        suspects={
            "Giving an array a name in [ ]. It knows only positions, so look that up first.": (
                lambda path, name: _load(path)[:, name]
            ),
            "Using .index() on a text, where it counts letters. "
            "Split the header into a list first.": (
                lambda path, name: _load(path)[:, _header(path).index(name)]
            ),
        },
        hints=(
            "The place of the name in the header is the number of the column.",
            'For a list, ["a", "b"].index("b") gives 1. Reuse read_names and load_log.',
            "    position = read_names(path).index(...)\n    return load_log(path)[...]",
        ),
    ),
    "save_log": Exercise(
        answer=lambda path, values, seconds: _save(path, values, seconds),
        cases=lambda rng: [
            (CsvFile(), np.array([20.5, 21.25, 23.0]), 10),
            (CsvFile(), np.array([3, -1, 4, 1, -5]), 0.5),
            (CsvFile(), np.array([1234.56, 0.07, -8.5, 2.0]), 2.5),
        ],
        mistakes={
            'The header has "# " before it. In np.savetxt, comments="" turns that off.': (
                lambda *inputs: _save(*inputs, comments="# ")
            ),
            "The header line is missing.": lambda *inputs: _save(*inputs, header=""),
            "The values are separated by spaces. Ask for commas.": (
                lambda *inputs: _save(*inputs, delimiter=" ")
            ),
            "The times went into one row and the values into another. They must be columns.": (
                lambda *inputs: _save(*inputs, turned=True)
            ),
            "Decimals are lost. The file must keep at least two.": (
                lambda *inputs: _save(*inputs, fmt="%.1f"),
                lambda *inputs: _save(*inputs, fmt="%d"),
            ),
            "The time column holds 0, 1, 2. Multiply by the seconds between samples.": (
                lambda path, values, seconds: _save(path, values, 1)
            ),
            "The times are 1 / seconds apart. `seconds` is itself the time between samples.": (
                lambda path, values, seconds: _save(path, values, 1 / seconds)
            ),
        },
        hints=(
            "Make the times, put them beside the values as one table, and save that table.",
            "np.column_stack([a, b]), then np.savetxt with delimiter=, header= and comments=.",
            "    times = np.arange(len(values)) * ...\n    table = np.column_stack(...)\n"
            '    np.savetxt(path, table, delimiter=..., header=..., comments="")',
        ),
    ),
    "clean_mean": Exercise(
        answer=lambda path, column: _mean_where(_load(path)[:, column], lambda v: v != -999),
        cases=lambda rng: [*((log, 1) for log in BROKEN_LOGS), (BROKEN_LOGS[1], 2), (LOGS[1], 0)],
        mistakes={
            "The -999 codes are still in the mean.": lambda path, j: _load(path)[:, j].mean(),
            "Each -999 counts as a reading of 0. Leave it out of the count as well.": (
                lambda path, j: np.where(_load(path) == -999, 0, _load(path))[:, j].mean()
            ),
            "Real readings are left out. They can be negative or 0, so leave out only -999.": (
                lambda path, j: _mean_where(_load(path)[:, j], lambda v: v > 0),
                lambda path, j: _mean_where(_load(path)[:, j], lambda v: v >= 0),
            ),
            "Good readings are left out where another column has -999 in that row.": (
                lambda path, j: _load(path)[(_load(path) != -999).all(axis=1), j].mean()
            ),
            "That is the share of real readings. Use the mask to pick the values.": (
                lambda path, j: (_load(path)[:, j] != -999).mean()
            ),
            "That is the mean of the whole table. Pick the one column first.": (
                lambda path, j: _mean_where(_load(path), lambda v: v != -999)
            ),
        },
        hints=(
            "Pick the column, keep only the real readings, then take the mean.",
            '!= means "is not equal to", and makes a mask like any comparison.',
            "    values = load_log(path)[...]\n    real = values[...]\n    return real.mean()",
        ),
    ),
}
