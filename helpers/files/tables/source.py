"""From a file to UTF-8 text. A sheet of an Excel workbook becomes CSV.

The text stays in bytes: pandas reads those, and a large file then needs no extra copies.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from helpers.files.tables.cells import kind_of

MAX_BYTES = 500_000_000
MAX_COLUMNS = 2000
ENCODINGS = frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "shift_jis", "windows-1252"})


@dataclass
class Source:
    text: bytes
    separator: str | None = None  # known only for a sheet that we wrote as CSV
    notes: list[str] = field(default_factory=list)
    same_as: Path | None = None  # the file, if it needed no change


def require_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save only the "
            "columns you need. Each sample must be a row, and each variable a column."
        )


def _require_size(path: Path, size: int, state: str = "") -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{path.name} is {size / 1e6:,.0f} MB{state}, and the limit is "
            f"{MAX_BYTES // 10**6} MB. Save a shorter period or fewer columns."
        )


def line_blocks(text: bytes, start: int, end: int, size: int) -> Iterator[slice]:
    while start < end:
        stop = text.find(b"\n", start + size, end) + 1 or end
        yield slice(start, stop)
        start = stop


def _as_utf8(raw: bytes) -> bytes:
    from turbohtml.detect import Detection, detect

    # Plain ASCII says nothing about the encoding, and is UTF-8 already.
    if raw.isascii():
        return raw
    blocks = [raw[block] for block in line_blocks(raw, 0, len(raw), 2**16)]
    sample = next(block for block in blocks if not block.isascii())
    codec = detect(sample, Detection(allowed=ENCODINGS, language="Japanese")).codec or "utf-8"
    if "16" in codec:
        return raw.decode(codec).encode()
    return b"".join(block if block.isascii() else block.decode(codec).encode() for block in blocks)


def read_text(path: Path, encoding: str | None, sheet: str | None, decimal: str) -> Source:
    try:
        if not path.is_file():
            raise ValueError(
                f"File not found: {str(path)!r}. Check its name, capital letters and ending. A "
                f"name with no folder is looked for in {Path.cwd()}. On Windows, put an r before "
                'the quotes: r"C:\\data\\log.csv".'
            )
        _require_size(path, path.stat().st_size)
        raw = path.read_bytes()
    except OSError as error:
        raise ValueError(
            f"Cannot open {path.name}: {error.strerror}. If it is open in Excel, close it there."
        ) from None
    if raw.startswith(b"PK\x03\x04"):
        return _read_excel(path, sheet, decimal)

    try:
        text = raw.decode(encoding).encode() if encoding else _as_utf8(raw)
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"Cannot read {path.name} as text ({error}). If it is a CSV file, name its encoding: "
            'encoding="cp932" for Japanese Excel, or "utf-8", "utf-16" or "cp1252".'
        ) from None
    text = text.removeprefix(b"\xef\xbb\xbf").rstrip(b"\x00\x1a")
    if not text or text.isspace():
        raise ValueError(f"{path.name} is empty. Check that the file was saved completely.")
    binary = len(re.findall(b"[\x01-\x08\x0e-\x19]", text[:4096])) > 8
    damaged = 0
    if b"\0" in text and not binary:  # a power cut leaves a run of zero bytes
        text, damaged = re.subn(rb"(?m)^[^\n\0]*\0{8}.*$", b"", text)
    if binary or b"\0" in text:
        raise ValueError(
            f"{path.name} holds binary data, not a table of text. Save it from Excel as .xlsx or "
            'CSV, with no password. For UTF-16 text, give encoding="utf-16-le" or "utf-16-be".'
        )
    notes = [f"Emptied damaged lines that were full of zero bytes: {damaged}."] * bool(damaged)
    text = text if b"\n" in text else text.replace(b"\r", b"\n")
    return Source(text, notes=notes, same_as=path if text is raw else None)


def _spell(cell: object, decimal: str) -> object:
    """An Excel cell for CSV. 1.234 gets a final 0, so that it cannot be taken for 1234."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(cell, float):
        return cell
    text = repr(cell).removesuffix(".0")
    return (text + "0" * (text[-4:-3] == "." and "e" not in text)).replace(".", decimal)


def _read_excel(path: Path, sheet: str | None, decimal: str) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with zipfile.ZipFile(path) as archive:
            _require_size(path, sum(part.file_size for part in archive.infolist()), " unpacked")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise ValueError(f"There is no sheet {sheet!r}. Choose from {book.sheet_names}.")
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            pages = [
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([sheet] if sheet else shown)
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"Cannot read {path.name} as an Excel workbook ({error}). Unpack it if it is a zip "
            "file. Otherwise copy the table to a new workbook and save that as .xlsx."
        ) from None
    pages = [page for page in pages if page.height]
    if not pages:
        raise ValueError(f"{path.name} is empty. Check that the file was saved completely.")
    page = max(pages, key=lambda page: page.height)
    require_width(page.width)
    cells = page.to_python(skip_empty_area=False)
    rows = ([_spell(cell, decimal) for cell in row] for row in cells)
    others = [other.name for other in pages if other is not page]
    notes = [f"This is the longest sheet, {page.name!r}. For one of {others}, give sheet=."]
    notes *= bool(others)
    if len(cells[0]) == 1:  # one column of numbers, or CSV lines that Excel did not split
        lines = "\n".join(str(row[0]) for row in rows).encode()
        return Source(lines, "\t" if kind_of(str(cells[-1][0])) == "number" else None, notes)
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return Source(text.getvalue().encode(), ",", notes)
