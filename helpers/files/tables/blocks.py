"""Let pandas read the rows of a table: one row per line, in one or more blocks."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.tables.layout import Layout
from helpers.files.tables.source import Source, line_blocks

BLOCK = 2**22  # bytes: a stray word then slows down one block, not a whole column


def too_long(line: int) -> ValueError:
    return ValueError(
        f"Line {line} has more cells than the table has columns, so its values cannot be placed. "
        f"Correct that line, or give last_line={line - 1} if the table ends there."
    )


def _spans(text: bytes, start: int, end: int) -> Iterator[slice]:
    for span in line_blocks(text, start, end, BLOCK):
        if text.find(b'"', span.start, span.stop) >= 0 and text[span].count(b'"') % 2:
            yield slice(span.start, end)  # the cut would be inside a quoted cell
            return
        yield span


def read_blocks(source: Source, layout: Layout, width: int, **options: Any) -> list[pd.DataFrame]:
    """Blocks with columns 0, 1, ..., at least `width` of them, and rows numbered throughout."""
    text, first = source.text, layout.sample[0]
    options |= {"header": None, "skip_blank_lines": False, "keep_default_na": False}
    options["sep"] = r"\s+" if layout.separator == " " else layout.separator

    # pandas is twice as quick on the file itself. That needs a table that runs to the file's end.
    tidy = layout.end == len(text) > BLOCK and len(layout.above) == first.line - 1
    if source.same_as and tidy and options["decimal"] == ".":
        with contextlib.suppress(pd.errors.ParserError), warnings.catch_warnings(action="ignore"):
            whole = pd.read_csv(
                source.same_as, skiprows=first.line - 1, compression=None, **options
            )
            whole[list(range(whole.shape[1], width))] = np.nan
            return [whole]

    def read(span: slice) -> pd.DataFrame:
        # After a full first row, pandas reports a row that is too long instead of shifting it.
        # One spare column allows for a separator at the end of a line.
        block = (layout.separator.join(["nan"] * (width + 1)) + "\n").encode() + memoryview(text)[
            span
        ]
        try:
            return pd.read_csv(io.BytesIO(block), low_memory=False, **options).iloc[1:]
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                raise too_long(text.count(b"\n", 0, span.start) + int(found[1]) - 1) from None
            raise ValueError('A cell opens with " and never closes. Correct the file.') from None

    with ThreadPoolExecutor(2) as pool:
        blocks = list(pool.map(read, _spans(text, first.start, layout.end)))
    start = 0
    for block in blocks:
        block.index = pd.RangeIndex(start, start := start + len(block))
    return blocks
