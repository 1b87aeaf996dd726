"""A sheet of an Excel workbook becomes CSV text, and is then read like any other."""

import csv
import io
import re
import zipfile
from datetime import timedelta
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from helpers.files.tables.cells import kind_of
from helpers.files.tables.reading import Options, require_shape, require_size
from helpers.text import quoted, refusal, tr

_ADDRESS = re.compile(r'(?<= r=")([A-Z]*)(\d+)(?=")')  # of a cell, or of a row
_FILLED_CELL = re.compile(r'c r="([A-Z]+)(\d+)"[^>/]*>')
_EXTENT = re.compile(r'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_COLUMNS = ["".join(name) for n in range(4) for name in product(ascii_uppercase, repeat=n)]


def read_sheet(
    path: Path, raw: bytes, options: Options, notes: dict[str, str]
) -> tuple[bytes, str | None]:
    """The text, and its separator if that is known."""
    sheets = _open_sheets(path, raw, options.sheet)
    if not sheets:
        return b"", None
    sheet = sheets[0]
    if len(sheets) > 1:
        sheet = max(sheets, key=lambda sheet: sum(map(any, sheet.iter_rows())))
        others = quoted([other.name for other in sheets if other is not sheet])
        notes["sheet"] = tr("Read the longest sheet. For {others}, give sheet=.", others=others)
    require_shape(sheet.height, sheet.width)
    cells = sheet.to_python(skip_empty_area=False)
    if path.suffix.lower() != ".ods":
        _fill_merged(cells, sheet.merged_cell_ranges)

    rows = ([_spell(cell, options.decimal or ".") for cell in row] for row in cells)
    if len(cells[0]) == 1:  # one column of numbers, or CSV lines that Excel did not split
        lines = "".join(f"{row[0]}\n" for row in rows).encode()
        return lines, "\t" if kind_of(str(cells[-1][0])) == "number" else options.separator
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(), ","


def _open_sheets(path: Path, raw: bytes, wanted: str | None) -> list[Any]:
    """The sheet that was asked for, or else the visible ones. Empty sheets are left out."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        packed = _without_wide_gaps(path, raw) if raw.startswith(b"PK") else raw
        book = CalamineWorkbook.from_filelike(io.BytesIO(packed))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted not in (None, *book.sheet_names):
            choices = quoted(book.sheet_names, 40)
            raise refusal("There is no such sheet. Choose from {names}.", names=choices)
        names = [wanted] if wanted else names
        merges = path.suffix.lower() != ".ods"  # the library cannot list them there
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except (CalamineError, zipfile.BadZipFile):
        raise refusal(
            "Cannot read it as an Excel workbook. Unzip it, or save it with no password."
        ) from None
    return [sheet for sheet in sheets if sheet.height]


def _fill_merged(cells: list[list[Any]], ranges: list[Any]) -> None:
    """A merged name, lot or date holds for all its cells. A measurement was made only once."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(cells) or left >= len(cells[top]) or isinstance(cells[top][left], float):
            continue
        for row in cells[top : bottom + 1]:
            for j in range(left, min(right + 1, len(row))):
                row[j] = cells[top][left]


def _spell(cell: object, decimal: str) -> object:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(cell, float):
        return cell
    text = repr(cell).removesuffix(".0")
    if text[-4:-3] == "." and "e" not in text:
        text += "0"  # so that 1.234 cannot be taken for 1234
    return text.replace(".", decimal)


def _without_wide_gaps(path: Path, raw: bytes) -> bytes:
    """The workbook, with stray cells moved close to the rest.

    The library holds every cell up to the last one, so a note at T1048576 would fill the memory.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as archive, zipfile.ZipFile(packed, "w") as copy:
        require_size(path, sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            xml = archive.read(name)
            is_sheet = re.search(r"worksheets/[^/]*\.xml$", name)
            copy.writestr(name, _close_gaps(xml.decode()) if is_sheet else xml)
    return packed.getvalue()


def _close_gaps(xml: str) -> str:
    extent = _EXTENT.search(xml, 0, 4096)
    if extent and _COLUMNS.index(extent[1]) * int(extent[2]) < len(xml):
        return xml
    filled = _FILLED_CELL.findall(xml)
    columns = _closer(set(map(_COLUMNS.index, {letters for letters, _ in filled})), 30)
    rows = _closer({int(row) for _, row in filled}, 200)
    require_shape(max(rows.values()), max(columns.values()))
    moved = {_COLUMNS[old]: _COLUMNS[new] for old, new in columns.items()}
    return _ADDRESS.sub(lambda at: f"{moved.get(at[1], at[1])}{rows.get(int(at[2]), at[2])}", xml)


def _closer(places: set[int], widest_gap: int) -> dict[int, int]:
    """A new number for each row or column."""
    new, previous = {0: 0}, 0
    for place in sorted(places):
        new[place] = new[previous] + min(place - previous, widest_gap)
        previous = place
    return new
