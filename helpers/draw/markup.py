"""Small tables as HTML. Every text is escaped, so it stays text.

The class `tex2jax_ignore` stops Jupyter from reading two $ signs as a formula.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np


def html_table(title: str, columns: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        start = f'<{tag} style="padding: 0 8px; text-align: right; line-height: 1.7">'
        return "<tr>" + "".join(f"{start}{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", cells) for cells in rows)
    return (
        '<div class="tex2jax_ignore" '
        'style="display: inline-block; vertical-align: top; margin: 0 24px 8px 0">'
        f"<b>{escape(title)}</b><table>{line('th', ['', *columns])}{body}</table></div>"
    )


def number_table(title: str, values: Any, columns: Sequence[str], rows: Sequence[str]) -> str:
    numbers = np.reshape(values, (len(rows), len(columns)))
    cells = ([name, *(f"{x:z.4f}" for x in row)] for name, row in zip(rows, numbers, strict=True))
    return html_table(title, columns, cells)
