"""A sheet of an Excel workbook becomes CSV text, and is then read like any other."""

import csv
import io
import re
import zipfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from helpers.files.tables.cells import kind_of
from helpers.files.tables.reading import NoTable, Options, require_shape, require_size
from helpers.text import quoted, tr

_ADDRESS = re.compile(rb'(?<= r=")([A-Z]*)(\d+)(?=")')  # of a cell, or of a row
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read_sheet(
    path: Path, raw: bytes, options: Options, notes: list[str]
) -> tuple[bytes, str | None]:
    """The text, and its separator if that is known."""
    sheets = _open_sheets(path, raw, options.sheet)
    if not sheets:
        raise NoTable(tr("{name} is empty. Check that it was saved completely.", name=path.name))
    sheet = max(sheets, key=_filled_rows) if len(sheets) > 1 else sheets[0]
    if others := [other.name for other in sheets if other is not sheet]:
        notes.append(
            tr(
                "This is the longest sheet, {name!r}. For one of {others}, give sheet=.",
                name=sheet.name,
                others=quoted(others),
            )
        )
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
        if wanted is not None:
            if wanted not in book.sheet_names:
                raise ValueError(
                    tr(
                        "There is no sheet {name!r}. Choose from {names}.",
                        name=wanted,
                        names=quoted(book.sheet_names, 40),
                    )
                )
            names = [wanted]
        merges = path.suffix.lower() != ".ods"  # the library cannot list them there
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            tr(
                "Cannot read {name} as an Excel workbook ({reason}). Unpack it if it is a zip "
                "file. Otherwise copy the table to a new workbook, and save that as .xlsx with "
                "no password.",
                name=path.name,
                reason=error,
            )
        ) from None
    return [sheet for sheet in sheets if sheet.height]


def _filled_rows(sheet: Any) -> int:
    return sum(any(row) for row in sheet.iter_rows())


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
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        require_size(path, sum(part.file_size for part in archive.infolist()))
        sparse = [part for part in archive.infolist() if _may_be_sparse(archive, part)]
        if not sparse:
            return raw
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for part in archive.infolist():
                xml = archive.read(part)
                copy.writestr(part.filename, _close_gaps(xml) if part in sparse else xml)
    return packed.getvalue()


def _may_be_sparse(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    if not re.search(r"worksheets/[^/]*\.xml$", part.filename):
        return False
    with archive.open(part) as file:
        extent = _EXTENT.search(file.read(4096))
    return not extent or _column_number(extent[1]) * int(extent[2]) > part.file_size


def _close_gaps(xml: bytes) -> bytes:
    filled = _FILLED_CELL.findall(xml)
    columns = _closer({_column_number(letters) for letters in {c for c, _ in filled}}, 30)
    rows = _closer({int(row) for _, row in filled}, 200)
    require_shape(max(rows.values(), default=0), max(columns.values(), default=0))

    def moved(address: re.Match[bytes]) -> bytes:
        column, row = _column_number(address[1]), int(address[2])
        return _column_letters(columns.get(column, column)) + b"%d" % rows.get(row, row)

    return _ADDRESS.sub(moved, xml)


def _closer(places: set[int], widest_gap: int) -> dict[int, int]:
    """A new number for each row or column."""
    new, previous = {0: 0}, 0
    for place in sorted(places):
        new[place] = new[previous] + min(place - previous, widest_gap)
        previous = place
    return new


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _column_letters(number: int) -> bytes:
    if number == 0:
        return b""
    rest, last = divmod(number - 1, 26)
    return _column_letters(rest) + bytes([ord("A") + last])
