"""From a file to UTF-8 text. It stays in bytes, because pandas reads those fastest."""

import re
from pathlib import Path

from helpers.files.tables.excel import read_sheet
from helpers.files.tables.reading import NoTable, Options, require_size
from helpers.text import refusal, tr

ENCODINGS = frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "shift_jis", "windows-1252"})
UNREADABLE = "\N{REPLACEMENT CHARACTER}".encode()
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
_JAPANESE_IN_UTF8 = re.compile(rb"(?<![\x80-\xff])(?:[\xe3-\xe9][\x80-\xbf]{2}){2,}[\t\r\n -?]")
_PADDING = re.compile(rb'([^\d.\0])\0++(?=[,;\t\r\n"])')  # zero bytes after a whole cell
_LINE_LOST_IN_A_POWER_CUT = re.compile(rb"^[^\n\0]*\0{8}.*$", re.MULTILINE)


def read_text(path: Path, options: Options, notes: dict[str, str]) -> tuple[bytes, str | None]:
    """The text, and its separator if that is known."""
    raw, separator = _read_bytes(path), options.separator
    if raw.startswith(WORKBOOK_STARTS):
        text, separator = read_sheet(path, raw, options, notes)
    else:
        text = _as_utf8(raw, options.encoding).removeprefix(b"\xef\xbb\xbf").rstrip(b"\x00\x1a")
    if not text or text.isspace():
        raise NoTable(tr("{name} is empty. Check that it was saved completely.", name=path.name))
    if re.search(rb"\r[^\n]", text[:100_000]):
        text = re.sub(rb"\r+\n|\r", b"\n", text)
    if b"\0" in text:
        text = _PADDING.sub(rb"\1", text)
        text = _LINE_LOST_IN_A_POWER_CUT.sub(b"", text)
    if b"\0" in text or len(re.findall(b"[\x01-\x08\x0e-\x19]", text[:4096])) > 8:
        raise NoTable(
            tr('The file is binary. Save it as CSV, or give encoding="utf-16-le" if it is UTF-16.')
        )
    return text, separator


def _read_bytes(path: Path) -> bytes:
    try:
        require_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        reason = error.strerror
        raise refusal(
            "Cannot open it: {reason}. Close it if Excel has it.", reason=reason
        ) from None


def _as_utf8(raw: bytes, encoding: str | None) -> bytes:
    from turbohtml.detect import Detection, detect

    if encoding:
        try:
            return raw.decode(encoding, "replace").encode()
        except LookupError:
            raise refusal('That encoding is unknown. Try "cp932" or "utf-8".') from None
    if raw.isascii():
        return raw
    # Only whole lines that are not ASCII show the encoding. A live log may stop in a character.
    start = next(i for i in range(0, len(raw), 2**16) if not raw[i : i + 2**16].isascii())
    sample = raw[raw.rfind(b"\n", 0, start) + 1 : start + 2**17]
    whole_lines = sample[: sample.rfind(b"\n") + 1]
    sample = sample if whole_lines.isascii() else whole_lines
    codec = detect(sample, Detection(allowed=ENCODINGS, language="Japanese")).codec or "utf-8"
    text = raw.decode(codec, "replace").encode()
    is_garbled = text.find(UNREADABLE, 0, -len(UNREADABLE)) >= 0 and UNREADABLE not in raw
    if is_garbled or ("utf" not in codec and _JAPANESE_IN_UTF8.search(sample)):
        raise refusal(
            'The file mixes two encodings. Give encoding="utf-8" or encoding="cp932", whichever '
            "shows the names rightly; the numbers are the same with both."
        )
    return text
