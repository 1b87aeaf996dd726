"""A sheet of an Excel workbook. It gives rows and cells as a text does."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from xlsxwriter.utility import xl_cell_to_rowcol

from helpers.text import BadInput, quoted, refusal, tr
from mt_toolkit.tables.columns import spell
from mt_toolkit.tables.lines import Row
from mt_toolkit.tables.reading import NoTable, Options, require_shape, require_size

MOST_EMPTY_CELLS = 5_000_000


@dataclass
class Sheet:
    grid: list[list[Any]]
    separator = ","  # for the rules that ask whether spaces separate the cells

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        return map(self._row, range(first_line - 1, len(self.grid)))

    def rows_from_the_end(self) -> Iterator[Row]:
        return map(self._row, reversed(range(len(self.grid))))

    def _row(self, i: int) -> Row:
        return Row([spell(_value(cell)) for cell in self.grid[i]], i + 1, i, i + 1)

    def cells(self, span: slice, width: int, texts: set[int], decimal: str) -> pd.DataFrame:
        rows = [list(map(_value, row[:width])) for row in self.grid[span]]
        return pd.DataFrame(rows).reindex(columns=range(width)).astype(dict.fromkeys(texts, object))


def _value(cell: Any) -> float | str | None:
    """A number, or None for an empty cell. Times are text until all their parts are joined."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return f"-{clock}" if cell.days < 0 else clock
    return cell if type(cell) in (float, int) else str(cell).strip() or None


def read_sheet(path: Path, raw: bytes, options: Options, notes: dict[str, str]) -> Sheet:
    """The sheet that was asked for, or else the longest visible one."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    merges = path.suffix.lower() != ".ods"  # the library cannot list them there
    try:
        if raw.startswith(b"PK"):
            _require_room(path, zipfile.ZipFile(io.BytesIO(raw)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if options.sheet not in (None, *book.sheet_names):
            raise refusal("There is no such sheet. Choose from {names}.", names=quoted(names, 40))
        wanted = [options.sheet] if options.sheet else names
        found = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in wanted]
        chosen = max(found, key=lambda sheet: sheet.height and sum(map(any, sheet.iter_rows())))
    except BadInput:
        raise
    except Exception:  # damage shows in many ways, in the archive or in the library
        raise refusal(
            "Cannot read it as an Excel workbook. Unzip it, or save it again with no password."
        ) from None
    if others := quoted([sheet.name for sheet in found if sheet.height and sheet is not chosen]):
        notes["sheet"] = tr("Read the longest sheet. For {others}, give sheet=.", others=others)
    require_shape(chosen.height, chosen.width)
    sheet = Sheet(chosen.to_python(skip_empty_area=False)[: options.last_line or None])
    if not sheet.grid or (options.sheet and len(names) > 1 and _is_cover(sheet)):
        choices = quoted(names, 40)
        raise NoTable(tr("That sheet has no table. The sheets are {names}.", names=choices))
    _fill_merged(sheet.grid, chosen.merged_cell_ranges if merges else [])
    return sheet


def _is_cover(sheet: Sheet) -> bool:
    """It has only a few numbers, each after its label."""
    rows = list(islice((row for row in sheet.rows() if re.search(r"\d", str(row.cells))), 20))
    numbers = [row for row in rows if "number" in row.kinds]
    return len(rows) < 20 and all(len(row.filled) > row.values == 1 for row in numbers)


def _fill_merged(cells: list[list[Any]], ranges: list[Any]) -> None:
    """A merged name, lot or date holds for all its cells. A measurement was made only once."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(cells) or left >= len(cells[top]) or isinstance(cells[top][left], float):
            continue
        for row in cells[top : bottom + 1]:
            for j in range(left, min(right + 1, len(row))):
                row[j] = cells[top][left]


def _require_room(path: Path, archive: zipfile.ZipFile) -> None:
    """The library holds every cell up to the last, so a note at T1048576 would fill the memory."""
    require_size(path, sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        xml = archive.read(name).decode() if re.search(r"worksheets/[^/]*\.xml$", name) else ""
        letters = set(re.findall(r'c r="([A-Z]+)\d+"[^>/]*>', xml)) or {"A"}
        last_row = re.match(r'(?s).*c r="[A-Z]+(\d+)"[^>/]*>', xml)
        cell = max(letters, key=lambda name: name.rjust(3)) + (last_row[1] if last_row else "1")
        if math.prod(place + 1 for place in xl_cell_to_rowcol(cell)) > len(xml) + MOST_EMPTY_CELLS:
            raise refusal("A sheet reaches to {cell}. Delete the stray cells there.", cell=cell)
