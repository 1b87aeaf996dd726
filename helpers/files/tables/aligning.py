"""Match the cells of a header line to the columns, where their numbers differ."""

import re

from helpers.files.tables.cells import names_a_time
from helpers.files.tables.layout import Layout
from helpers.files.tables.lines import Row, rows_of


def in_columns(row: Row, layout: Layout) -> Row:
    """The row, cut so that it has one cell for each column of the data, if that can be done."""
    kinds, line = layout.pattern.kinds, layout.line_of(row)
    if layout.separator != " " and len(row.cells) >= len(kinds):
        return row
    cuts = [row.cells]
    if layout.separator == " ":  # where spaces separate the columns, a name may hold a space too
        words = line.strip().removeprefix("# ")  # as np.savetxt writes it
        cuts += [re.split(r"\s+(?![\s(\[])", words), re.split(r"\s\s+|\t", words)]
    if len(row.cells) == 1 or layout.separator == " ":  # the names have a separator of their own
        cuts = [next(rows_of(line.encode(), mark)).cells for mark in ",;\t" if mark in line] + cuts

    data = next(row for row in layout.sample if row.kinds == kinds)
    clock = next((j for j in range(1, len(kinds)) if kinds[j - 1] == kinds[j] == "date"), 0)
    for cells in cuts[:]:
        if len(cells) == len(kinds) - 1 and clock:  # one name for the date and the time
            cuts.append([*cells[:clock], "time of day", *cells[clock:]])
        elif len(cells) == len(kinds) - 1 and _lacks_first_name(cells, line, data, layout):
            cuts.append(["", *cells])
    if layout.separator == " " and "  " in line and "  " in layout.line_of(data):
        cuts.append(_by_position(line, layout.line_of(data)))
    cells = next((cells for cells in cuts if len(cells) == len(kinds)), row.cells)
    return Row(cells, row.line, row.start, row.end)


def _lacks_first_name(cells: list[str], line: str, data: Row, layout: Layout) -> bool:
    """R writes the row's name first, in quotes, and gives that column no name."""
    date = data.kinds.index("date") if "date" in data.kinds else 0
    if date and names_a_time(cells[date - 1]):
        return True
    all_quoted = line.count('"') == 2 * len(cells)
    data_line = layout.line_of(data)
    return all_quoted and data_line.startswith('"') and data_line.count('"') < 2 * len(data.cells)


def _by_position(line: str, data: str) -> list[str]:
    """In aligned text, each word belongs to the value that stands under it."""
    spans = [value.span() for value in re.finditer(r"\S+", data)]
    words: list[list[str]] = [[] for _ in spans]
    for word in re.finditer(r"\S+( \S+)*", line):
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1:
            return []
        words[overlaps.index(max(overlaps))].append(word[0])
    return [" ".join(column) for column in words]
