"""Lesson 07's settings: from what the learner wrote to the normal rows and the new rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import quoted, refusal, tell, tr
from mt_toolkit.logs.baseline import require_enough_rows
from mt_toolkit.logs.frames import find_columns, row_label, spelling, times_in, words_in
from mt_toolkit.logs.settings.cell import EXAMPLES, Slip, require_cell_ran, slip_in
from mt_toolkit.logs.settings.periods import as_written, rows_in
from mt_toolkit.paths import existing
from mt_toolkit.reports.report import with_whole_numbers
from mt_toolkit.reports.sources import files_used, labels_of, name_of
from mt_toolkit.tables import read_table
from mt_toolkit.tables.reading import codes_in

REQUIRED = ("FILE", "NORMAL_ROWS")
READ_OPTIONS = list(read_table.__kwdefaults__ or {})


class Settings:
    """`Settings(globals())` reads FILE, NORMAL_ROWS and the others, and checks them."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names, self._checked = names, ""

    def read(self) -> pd.DataFrame:
        """The table in FILE. Afterwards `is_normal`, `normal`, `new` and the others are ready."""
        require_cell_ran(self._names)
        if self._checked != self._as_text():
            self._read()
        return self._table

    def split(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The normal rows and the new rows."""
        self.read()
        return self._normal, self._new

    def check(self, report: Any) -> None:
        """Refuse a report that was made before the settings changed."""
        self.read()
        if report.new.attrs.get("settings", self._checked) != self._checked:
            raise refusal("This report is of your earlier settings. Choose Run → Run All Cells.")

    def line_for(self, start: int, end: int) -> str:
        """The line of the settings cell that calls these rows normal."""
        return f"NORMAL_ROWS = {as_written(start, end, self._table)}"

    def label(self, position: int) -> str:
        return labels_of(self._table, [position])[0]

    def _as_text(self) -> str:
        return repr([self._names.get(name) for name in EXAMPLES])

    @contextmanager
    def _setting(self, name: str, example: str | None = None) -> Iterator[Any]:
        """Gives a setting's value. What goes wrong with it is told under its name."""
        if name in REQUIRED and name not in self._names:
            raise slip_in(name, tr("This setting is missing."))
        value = self._names.get(name)
        if isinstance(value, tuple) and len(value) == 1:  # a comma at the end of the line
            value = value[0]
        if isinstance(value, str) and value.strip().lower() in ("", "none"):
            value = None
        try:
            yield value
        except Slip:
            raise
        except ValueError as error:
            raise slip_in(name, str(error), example) from None
        except TypeError:
            raise slip_in(name, tr("It cannot be {value!r}.", value=value), example) from None

    def _read(self) -> None:
        self._checked = ""
        with self._setting("FALSE_ALARM_RATE") as rate:
            self.false_alarm_rate = 0.01 if rate is None else rate
            if not isinstance(self.false_alarm_rate, float) or not 0 < self.false_alarm_rate < 1:
                raise refusal("Give a number between 0 and 1. For 1%, that is 0.01.")
        with self._setting("FILE") as file:
            table = self._read_file(file)
        self._choose_columns(table)
        self._choose_rows()
        self._set_answers_aside()
        self.name = name_of(self._table)
        self._normal.attrs["sources"] = files_used(self._normal)
        self._checked = self._new.attrs["settings"] = self._as_text()
        tell(
            "✓ {normal:,} normal rows, from {start} to {end}, and {new:,} new rows.",
            normal=len(self._normal),
            start=row_label(self._normal, 0),
            end=row_label(self._normal, -1),
            new=len(self._new),
        )

    def _choose_rows(self) -> None:
        table = self._table
        with self._setting("NEW_FILE") as file:
            new = None if file is None else self._read_file(file)
        with self._setting("NORMAL_ROWS", as_written(0, len(table) // 2, table)) as periods:
            self.is_normal = rows_in(periods, table)
            self._normal = table[self.is_normal]
            self._new = table[~self.is_normal] if new is None else new
            if new is not None and self._new_rows_are_normal():
                raise refusal(
                    "The rows of NEW_FILE are among the normal rows, so a fault in them would be "
                    "learnt as normal. Choose a period that leaves them out."
                )
            if len(self._new) == 0:
                raise refusal(
                    "All {rows:,} rows are normal, so none is left to judge. Choose fewer, or give "
                    "a NEW_FILE.",
                    rows=len(table),
                )
            require_enough_rows(self._normal)

    def _new_rows_are_normal(self) -> bool:
        """NEW_FILE may be one of the files in the folder FILE."""
        new_files, files = (
            {Path(source).resolve() for source in table.attrs["sources"]}
            for table in (self._new, self._table)
        )
        if not new_files <= files:
            return False
        new_times, normal_times = times_in(self._new), times_in(self._normal)
        if new_times is None or normal_times is None:
            return bool(self.is_normal.all())
        return bool(new_times.isin(normal_times).all())

    def _read_file(self, file: Any) -> pd.DataFrame:
        path = existing(file)
        with self._setting("MISSING") as missing:
            codes = codes_in(missing)
        with self._setting("SHEET") as sheet:
            sheet = None if sheet is None else str(sheet)
        options: Any
        with self._setting("READ_OPTIONS") as options:
            if not isinstance(options, dict | None) or set(options or {}) - set(READ_OPTIONS):
                raise refusal("Choose from {names}.", names=quoted(READ_OPTIONS, 10))
        options = {"missing": codes, "sheet": sheet, **(options or {})}
        try:
            table = read_table(path, **options)
        except ValueError as error:
            raise Slip(
                tr(
                    "{name}: {problem}\n  A sheet's name goes in SHEET, and any other option in "
                    "READ_OPTIONS, as in READ_OPTIONS = dict(header_line=3).",
                    name=path.name,
                    problem=error,
                )
            ) from None
        table.attrs["sheet"] = options["sheet"] if path.suffix.lower().startswith(".xls") else None
        numbers = table.select_dtypes(float)
        counters = [name for name, cells in numbers.items() if (cells.diff()[1:] > 0).all()]
        table[counters] = with_whole_numbers(table[counters])
        return table

    def _choose_columns(self, table: pd.DataFrame) -> None:
        found = {}
        for name in ("COLUMNS", "PRODUCT", "SENSORS", "IGNORE", "CONDITIONS"):
            with self._setting(name) as wanted:
                found[name] = find_columns(_as_list(wanted), table)
        with self._setting("LIMITS") as limits:
            if not isinstance(limits, dict | None):
                raise refusal("Give each column's lowest and highest value, in curly brackets.")
            found["LIMITS"] = find_columns(limits, table)
        self.limits, self.conditions = limits, found["CONDITIONS"] or None
        if len(found["PRODUCT"]) > 1:
            raise slip_in("PRODUCT", tr("Give one column."))
        self.product = found["PRODUCT"][0] if found["PRODUCT"] else None
        self.sensors, self.ignore = found["SENSORS"] or None, found["IGNORE"]
        if found["COLUMNS"]:
            kept = [getattr(times_in(table), "name", None), *sum(found.values(), [])]
            with self._setting("ANSWERS") as answers:
                spellings = [spelling(word) for word in _as_list(answers)]
            kept += [name for name in table if spelling(name) in spellings]
            table = table[[name for name in table if name in kept]]
        self._table = table

    def _set_answers_aside(self) -> None:
        """The detector must not see the answers, nor learn from a row that is known to be bad."""
        self.answers = None
        with self._setting("ANSWERS") as answers:
            if answers is None:
                return
            name, *bad = _as_list(answers)
            if not np.isscalar(name):
                raise refusal("Give one column, with no square brackets. Put any others in IGNORE.")
            (column,) = find_columns(name, self._new)
            cells = self._new[column]
            values = cells.dropna().unique().tolist()
            words = [spelling(word) for item in bad for word in _as_list(item)]
            bad = [value for value in values if spelling(value) in words]
            if not words or (len(values) > 1 and not bad):
                raise refusal(
                    "After the column's name, give the value that means bad. {name!r} holds "
                    "{values}.",
                    name=column,
                    values=quoted(values),
                )
        self.answers = (column, bad)
        for name in self._normal:
            if spelling(name) == spelling(column):
                self.ignore.append(name)
                is_bad = words_in(self._normal[name]).isin([word.upper() for word in words])
                if is_bad.all():
                    raise slip_in(
                        "ANSWERS",
                        tr("Every normal row has this answer. Give the value that means bad."),
                    )
                self._normal = self._normal[~is_bad]
                if is_bad.any():
                    tell("Bad rows left out of the normal rows: {rows:,}.", rows=is_bad.sum())


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return [value] if np.isscalar(value) else list(value)
