"""From a file to UTF-8 text. It stays in bytes, because pandas reads those without a copy."""

import re
from collections.abc import Iterator
from pathlib import Path

from helpers.files.tables.excel import read_sheet
from helpers.files.tables.reading import NoTable, Options, require_size
from helpers.text import tr

ENCODINGS = frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "shift_jis", "windows-1252"})
UNREADABLE = "\N{REPLACEMENT CHARACTER}".encode()
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
_JAPANESE_IN_UTF8 = re.compile(rb"(?<![\x80-\xff])(?:[\xe3-\xe9][\x80-\xbf]{2}){2,}[\t\r\n -?]")


def read_text(path: Path, options: Options, notes: list[str]) -> tuple[bytes, str | None]:
    """The text, and its separator if that is known."""
    raw = _read_bytes(path)
    if raw.startswith(WORKBOOK_STARTS):
        return read_sheet(path, raw, options, notes)

    text = _as_utf8(raw, options.encoding).removeprefix(b"\xef\xbb\xbf").rstrip(b"\x00\x1a")
    if not text or text.isspace():
        raise NoTable(tr("{name} is empty. Check that it was saved completely.", name=path.name))
    if re.search(rb"\r[^\n]", text[:100_000]):
        text = re.sub(rb"\r+\n|\r", b"\n", text)
    text = _without_zero_bytes(text, path, notes)

    # The last line of a live log may stop in the middle of a character.
    place = -1 if text.isascii() else text.find(UNREADABLE, 0, len(text) - len(UNREADABLE))
    if place >= 0 and UNREADABLE not in raw:
        line = text.count(b"\n", 0, place) + 1
        if not options.encoding:
            raise _two_encodings(line)
        notes.append(tr("Some text is in another encoding, first on line {line}.", line=line))
    return text, options.separator


def line_blocks(text: bytes, start: int, end: int, size: int) -> Iterator[slice]:
    """Pieces of about `size` bytes that end where a line ends."""
    while start < end:
        stop = text.find(b"\n", start + size, end) + 1 or end
        yield slice(start, stop)
        start = stop


def _read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise ValueError(
                tr(
                    "File not found: {path!r}. Check its name, capital letters and ending. A name "
                    "with no folder is looked for in {folder}. On Windows, put an r before the "
                    'quotes: r"C:\\data\\log.csv".',
                    path=str(path),
                    folder=Path.cwd(),
                )
            )
        require_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise ValueError(
            tr(
                "Cannot open {name}: {reason}. If it is open in Excel, close it there.",
                name=path.name,
                reason=error.strerror,
            )
        ) from None


def _two_encodings(line: int) -> ValueError:
    return ValueError(
        tr(
            "Line {line} seems to be in another encoding than other lines. Give "
            'encoding="utf-8" or encoding="cp932", whichever shows the names rightly. The numbers '
            "are the same with both.",
            line=line,
        )
    )


def _as_utf8(raw: bytes, encoding: str | None) -> bytes:
    from turbohtml.detect import Detection, detect

    if encoding:
        try:
            return raw.decode(encoding, errors="replace").encode()
        except LookupError:
            raise ValueError(
                tr('That encoding is unknown. Try "cp932", "utf-8", "utf-16" or "cp1252".')
            ) from None
    if raw.isascii():  # which is UTF-8 already
        return raw
    blocks = [raw[block] for block in line_blocks(raw, 0, len(raw), 2**16)]
    sample = next(block for block in blocks if not block.isascii())
    whole_lines = sample[: sample.rfind(b"\n") + 1]
    if not whole_lines.isascii():
        sample = whole_lines
    codec = detect(sample, Detection(allowed=ENCODINGS, language="Japanese")).codec or "utf-8"
    if "utf" not in codec and (word := _JAPANESE_IN_UTF8.search(sample)):
        raise _two_encodings(raw.count(b"\n", 0, raw.find(word[0])) + 1)
    if "16" in codec:
        return raw.decode(codec).encode()
    return b"".join(b if b.isascii() else b.decode(codec, "replace").encode() for b in blocks)


def _without_zero_bytes(text: bytes, path: Path, notes: list[str]) -> bytes:
    """A power cut leaves a run of zero bytes in a line. Other control codes mean: not text."""
    binary = len(re.findall(b"[\x01-\x08\x0e-\x19]", text[:4096])) > 8
    if b"\0" in text and not binary:
        text = re.sub(
            rb"(?<![\d.\0])\0++(?=[,;\t\r\n\x22])", b"", text
        )  # padding, after a whole cell
        text, count = re.subn(rb"(?m)^[^\n\0]*\0{8}.*$", b"", text)
        if count:
            notes.append(tr("Skipped damaged lines, full of zero bytes: {count}.", count=count))
    if binary or b"\0" in text:
        raise NoTable(
            tr(
                "{name} holds binary data, not a table of text. Save it from Excel as .xlsx or "
                'CSV, with no password. For UTF-16 text, give encoding="utf-16-le" or "utf-16-be".',
                name=path.name,
            )
        )
    return text
