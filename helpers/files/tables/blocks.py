"""Let pandas read the rows of data: one row per line, in blocks."""

import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pandas as pd

from helpers.files.tables.cells import NO_VALUE
from helpers.files.tables.layout import Layout
from helpers.files.tables.source import line_blocks
from helpers.text import tr

BLOCK = 2**22  # bytes: a stray word then slows down one block, not a whole column


def too_long(line: int) -> ValueError:
    return ValueError(
        tr(
            "Line {line} has more cells than the table has columns, so its values cannot be "
            "placed. Correct that line, or give last_line={last} if the table ends there.",
            line=line,
            last=line - 1,
        )
    )


def read_blocks(layout: Layout, width: int, decimal: str, texts: set[int]) -> list[pd.DataFrame]:
    """Blocks with the columns 0 to `width`, and rows numbered throughout.

    The last column is spare: it allows for a separator at the end of a line.
    """
    text, separator = layout.text, layout.separator
    options: dict[str, Any] = {
        "sep": r"\s+" if separator == " " else separator,
        "decimal": decimal,
        "dtype": dict.fromkeys(texts, object),
        "na_values": {j: [""] if j in texts else NO_VALUE for j in range(width + 1)},
        "keep_default_na": False,
        "skip_blank_lines": False,
        "skipinitialspace": f"{separator} ".encode() in text[: layout.sample[-1].end],
        "low_memory": False,
        "header": 0,
    }
    # After a full first row, pandas reports a row that is too long instead of shifting it.
    names = separator.join(map(str, range(width + 1)))
    empty_row = separator.join(['""'] * (width + 1))
    first_rows = f"{names}\n{empty_row}\n".encode()
    empty_ends = re.compile(b"(?:%s){2,}+(?=\r?$)" % re.escape(separator.encode()), re.MULTILINE)

    is_padded = any(len(row.cells) > width + 1 for row in layout.sample)

    def read(span: slice) -> pd.DataFrame | int:
        """The block, or the number of cells in a line that has too many."""
        lines = first_rows + memoryview(text)[span]
        if is_padded:
            lines = first_rows + empty_ends.sub(b"", text[span])
        try:
            block = pd.read_csv(io.BytesIO(lines), names=range(width + 1), **options)
        except pd.errors.ParserError as error:
            found = re.search(r"in line (\d+), saw (\d+)", str(error))
            if not found:
                raise ValueError(tr('A cell opens with " and never closes. Correct it.')) from None
            if int(found[2]) > len(layout.pattern.kinds) + 30:
                raise too_long(text.count(b"\n", 0, span.start) + int(found[1]) - 2) from None
            return int(found[2])
        if lines.find(b'"', len(first_rows)) >= 0 and lines.count(b"\n") > len(block) + 1:
            _require_closed_quotes(block, layout, text.count(b"\n", 0, span.start))
        return block.iloc[1:]

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(read, _spans(text, layout.sample[0].start, layout.end)))
    if widths := [result for result in results if isinstance(result, int)]:
        return read_blocks(layout, max(widths), decimal, texts)  # a note beside the table, perhaps
    blocks = [result for result in results if not isinstance(result, int)]
    start = 0
    for block in blocks:
        block.index = pd.RangeIndex(start, start + len(block))
        start += len(block)
    return blocks


def _spans(text: bytes, start: int, end: int) -> Iterator[slice]:
    for span in line_blocks(text, start, end, BLOCK):
        has_quotes = text.find(b'"', span.start, span.stop) >= 0
        if has_quotes and text.count(b'"', span.start, span.stop) % 2:
            yield slice(span.start, end)  # the cut would be inside a quoted cell
            return
        yield span


def _require_closed_quotes(block: pd.DataFrame, layout: Layout, lines_before: int) -> None:
    """A stray " makes one cell of everything up to the next, whole rows included."""
    separators = len(layout.pattern.kinds) - 1
    whole_row = f"\n(?:[^\n]*?{re.escape(layout.separator)}){{{separators}}}"
    for _, cells in block.select_dtypes(exclude="number").items():
        swallowed = cells.dropna().astype(str).str.contains(whole_row)
        if swallowed.any():
            raise ValueError(
                tr(
                    'Near line {line}, a cell opens with " and takes in the lines after it. '
                    "Remove that mark, or close it.",
                    line=lines_before + swallowed.idxmax(),
                )
            )
