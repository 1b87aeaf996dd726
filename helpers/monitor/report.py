"""The result of `find_anomalies`: a table to keep, and a summary to read."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.draw.markup import html_table
from helpers.files.tables.cells import kind_of
from helpers.mt.rows import Floats
from helpers.mt.unit_space import UnitSpace
from helpers.text import say

EXCEL_ROWS = 1_048_575


def _as_text(value: Any) -> Any:
    """Excel runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(value, str) and re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value)
    return f"'{value}" if is_formula else value


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    table: pd.DataFrame  # for each new row: its labels, then d2, verdict and main_cause
    limit: float
    notes: list[str]
    space: UnitSpace
    values: Floats  # the new rows, in the columns of `space`

    def __repr__(self) -> str:
        return "\n- ".join([self._headline(), *self.notes])

    def _headline(self) -> str:
        counts = self.table["verdict"].value_counts()
        return (
            f"{len(self.table):,} new rows: {counts['anomaly']:,} anomalies, {counts['normal']:,} "
            f"normal, {counts['not scored']:,} not scored. The limit on D² is {self.limit:.2f}."
        )

    @cached_property
    def _times(self) -> list[pd.Series]:
        """The columns that tell the time. Date and time of day are often in two."""
        columns = [column for _, column in self.table.iloc[:, :-3].items()]
        return [c for c in columns if any(kind_of(str(cell)) == "date" for cell in c.iloc[:20])][:2]

    def label(self, position: int) -> str:
        """What to call a row: its time if it has one, and else its number in the table."""
        parts = [str(column.iloc[position]) for column in self._times]
        if len(parts) == 2:
            day = parts[0].removesuffix(" 00:00:00")
            parts = [parts[0]] if ":" in day else [day, parts[1]]
        name = " ".join(parts) or str(self.table.index[position])
        return re.sub(r"( \d?\d:\d\d):00$", r"\1", name)

    def _repr_html_(self) -> str:
        """The ten longest streaks of alarms, then the notes."""
        d2, causes = self.table["d2"].to_numpy(), self.table["main_cause"]
        alarm = (self.table["verdict"] == "anomaly").to_numpy()
        starts, stops = np.flatnonzero(np.diff(alarm, prepend=False, append=False)).reshape(-1, 2).T
        rows = []
        for i in np.lexsort((-d2[starts], starts - stops))[:10]:
            a, b = starts[i], stops[i]
            highest, cause = f"{d2[a:b].max():.1f}", causes.iloc[a:b].mode()[0]
            rows.append(["", self.label(a), self.label(b - 1), b - a, highest, cause])
        title = f"The longest streaks of alarms ({len(rows)} of {len(starts):,})"
        columns = ["from", "to", "rows", "highest D²", "main cause"]
        runs = html_table(title, columns, rows) if rows else ""
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f'<p><b>{self._headline()}</b></p>{runs}<ul class="tex2jax_ignore">{notes}</ul>'

    def _repr_png_(self) -> bytes:
        from helpers.monitor.report_chart import report_chart

        return report_chart(self)

    def _ipython_display_(self) -> None:
        from IPython.display import Image, display

        display(Image(self._repr_png_()))
        display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)

    def save(self, path: str | Path) -> Path:
        """Write the table as a CSV file for Excel, and return where it went.

        No file is ever replaced. If an earlier, different report has this name, the new one gets
        a number after its name.
        """
        path = Path(path).expanduser()
        if path.suffix.lower() != ".csv":
            raise ValueError(f"The report is a CSV file. End the name {path.name!r} with .csv.")
        table = self.table.rename_axis([name or "row" for name in self.table.index.names])
        table = table.round({"d2": 4}).reset_index(allow_duplicates=True)
        for j, (_, column) in enumerate(table.items()):
            if column.dtype.kind == "O":
                table.isetitem(j, column.map(_as_text))
        header = [_as_text(str(name)) for name in table.columns]
        text = table.to_csv(index=False, header=header, lineterminator="\r\n", float_format="%.15g")
        content = text.encode("utf-8-sig")  # without this mark, Excel garbles Japanese

        try:
            target = _free_name(path, content)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(content)
        except OSError as error:
            raise ValueError(
                f"Cannot save {path.name}: {error.strerror}. Choose another name or folder."
            ) from None
        say(f"Saved {target.as_posix()}" + " (an earlier report keeps its name)" * (target != path))
        if len(table) > EXCEL_ROWS:
            say(f"Excel shows only the first {EXCEL_ROWS:,} of these {len(table):,} rows.")
        return target


def _free_name(path: Path, content: bytes) -> Path:
    """The first numbered name that is unused, or that holds this very report already."""
    if path.exists():
        with path.open("rb") as file:
            if b"d2,verdict,main_cause" not in file.readline(2**20):
                raise ValueError(
                    f"{path.name} exists and is not a report, so it may be your data. "
                    "It was not overwritten. Choose another name."
                )
    names = (path.with_stem(f"{path.stem} ({n})") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists() or name.read_bytes() == content)
