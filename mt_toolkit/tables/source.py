"""Open a file, as a text or as a sheet of a workbook."""

import re
from pathlib import Path

from helpers.text import refusal, tr
from mt_toolkit.tables.excel import Sheet, read_sheet
from mt_toolkit.tables.lines import Text, find_separator, line_start
from mt_toolkit.tables.reading import NoTable, Options, require_size

ENCODINGS = frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "shift_jis", "windows-1252"})
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
_UTF16_OR_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]|\0[^\0]\0[^\0]\0")
# Zero bytes are padding, unless they break into a row of numbers.
_LINE_LOST_IN_A_POWER_CUT = re.compile(rb'(?m)^.*((\0{8}|[\d.]\0++)"?\w|\d\.\0).*')


def open_source(path: Path, options: Options, notes: dict[str, str]) -> Text | Sheet:
    try:
        require_size(path, path.stat().st_size)
        raw = path.read_bytes()
    except OSError as error:
        raise refusal("Cannot open it: {why}. Close it in Excel.", why=error.strerror) from None
    if raw.startswith(WORKBOOK_STARTS):
        sheet = read_sheet(path, raw, options, notes)
        if len(sheet.grid[0]) > 1 or next(sheet.rows(len(sheet.grid) // 2 + 1)).values:
            return sheet
        text = "".join(f"{row.cell(0)}\n" for row in sheet.rows()).encode()  # lines left unsplit
    else:
        text = _cleaned(_as_utf8(raw, options.encoding))
    if not text or text.isspace():
        raise NoTable(tr("{name} is empty. Check that it was saved completely.", name=path.name))
    if options.last_line:
        text = text[: line_start(text, options.last_line + 1)]
    start = line_start(text, options.header_line or 1)
    head = text[start : start + 200_000]
    return Text(text, options.separator or find_separator(head, options.decimal))


def _cleaned(text: bytes) -> bytes:
    text = text.removeprefix(b"\xef\xbb\xbf").rstrip(b"\x00\x1a")
    if len(_UTF16_OR_BINARY.findall(text, 0, 4096)) > min(8, len(text) / 20):
        raise NoTable(tr('The file is binary. Save it as CSV, or try encoding="utf-16-le".'))
    if re.search(rb"\r[^\n]", text[:100_000]):
        text = re.sub(rb"\r+\n|\r", b"\n", text)
    if b"\0" in text:
        text = _LINE_LOST_IN_A_POWER_CUT.sub(b"", text).replace(b"\0", b"")
    return text


def _as_utf8(raw: bytes, encoding: str | None) -> bytes:
    from turbohtml.detect import Detection, detect

    if encoding:
        try:
            return raw.decode(encoding, "replace").encode()
        except (LookupError, TypeError, UnicodeError):
            raise refusal('That encoding is unknown. Try "cp932" or "utf-8".') from None
    if raw.isascii():
        return raw
    # Only whole lines that are not ASCII show the encoding. A live log may stop in a character.
    start = next(i for i in range(0, len(raw), 2**16) if not raw[i : i + 2**16].isascii())
    sample = raw[raw.rfind(b"\n", 0, start) + 1 : start + 2**17]
    whole_lines = sample[: sample.rfind(b"\n") + 1]
    sample = sample if whole_lines.isascii() else whole_lines
    codec = detect(sample, Detection(allowed=ENCODINGS, language="Japanese")).codec or "utf-8"
    return raw.decode(codec, "replace").encode()
