"""Small tables as HTML. Every text is escaped, so it stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

from helpers.text import tr

# Classes that stop two $ signs from being read as a formula: JupyterLab's, and older viewers'.
NO_MATHS = "mathjax_ignore tex2jax_ignore"
TABLE_STYLE = "display: inline-block; vertical-align: top; margin: 0 16px 6px 0; line-height: 1.4"
CELL_STYLE = "padding: 1px 6px; text-align: right"
SHORT_TEXT = 15  # letters; a date with its time is longer, and may take two lines


def d2_meaning() -> str:
    return tr(
        "D² here is the highest of several scores (the row, its jump, its 20-row average, one "
        "sensor alone), with room for drift. Unlike the plain D², it does not average 1."
    )


def html_table(title: str, columns: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """Each row starts with its name, followed by one value for each column."""
    head = _html_row("th", ["", *columns])
    body = "".join(_html_row("td", row) for row in rows)
    return (
        f'<div class="{NO_MATHS}" style="{TABLE_STYLE}">'
        f"<b>{escape(title)}</b><table>{head}{body}</table></div>"
    )


def _html_row(tag: str, values: Sequence[Any]) -> str:
    cells = []
    for text in map(str, values):
        # Only long texts wrap, and never so narrowly that a word stands alone on each line.
        style = f"{CELL_STYLE}; white-space: nowrap"
        if len(text) > SHORT_TEXT:
            style = f"{CELL_STYLE}; min-width: {min(len(text), 26) * 0.45:.0f}em"
        cells.append(f'<{tag} style="{style}">{escape(text)}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"


def number_table(title: str, values: Any, columns: Sequence[str], rows: Sequence[str]) -> str:
    """A table of numbers with four decimals."""
    numbers = np.reshape(values, (len(rows), len(columns)))
    lines = []
    for name, row in zip(rows, numbers, strict=True):
        lines.append([name, *(f"{number:z.4f}" for number in row)])
    return html_table(title, columns, lines)
