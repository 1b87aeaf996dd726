"""Find the names of the columns among the rows above the data."""

import re

from helpers.files.tables.cells import ERROR_WORD, UNIT, Kind, plain
from helpers.files.tables.lines import Row


def is_names(row: Row, kinds: list[Kind]) -> bool:
    """Does it hold different words, in the columns where the data have numbers or dates?"""
    columns = [j for j, kind in enumerate(kinds) if kind in ("number", "date")]
    words = [plain(row.cells[j]) for j in columns if row.kind(j) == "text"]
    words = [word for word in words if not ERROR_WORD.fullmatch(word)]
    return not row.values and len(set(words)) == len(words) > len(columns) / 2


def find_header(above: list[Row], kinds: list[Kind]) -> Row | None:
    """The row that names the most columns. Among equals: not the units, and else the nearest."""

    def merit(row: Row) -> tuple[int, ...]:
        cells = [plain(cell) for cell in row.cells[: len(kinds)]]
        named = list(filter(None, cells[len(kinds) > 1 :]))  # the first column often has no name
        units = sum(bool(UNIT.fullmatch(cell)) for cell in named)
        units *= 3 * units >= len(named)  # a name such as V or N is no sign of a unit row
        return len(named) - row.values // 2, -units, len(set(cells) - {""}), row.line

    best = max([row for row in above if row.filled][-8:], key=merit, default=None)
    return best if best and 2 * len(best.kinds) > len(kinds) else None


def _names_between_spaces(line: str, cells: list[str], kinds: list[Kind]) -> list[str]:
    """Where spaces separate the columns, a name may hold a space too."""
    line = line.strip().removeprefix("# ")  # as np.savetxt writes it
    guesses = [cells, re.split(r"\s+(?![\s(\[])", line), re.split(r"\s\s+|\t", line)]
    if kinds[:2] == ["date", "date"]:
        guesses.append([cells[0], "time of day", *cells[1:]])
    return next((guess for guess in guesses if len(guess) == len(kinds)), cells)


def read_names(
    header: Row, text: bytes, kinds: list[Kind], separator: str, sure: bool
) -> list[str]:
    """One name per cell of the header. Unless the user is `sure`, they must match the data."""
    cells = header.cells
    if separator == " ":
        cells = _names_between_spaces(text[header.start : header.end].decode(), cells, kinds)
    if not sure and (len(cells) != len(kinds) if separator == " " else len(cells) < len(kinds)):
        raise ValueError(
            f"Line {header.line} has {len(cells)} names, but the rows have {len(kinds)} values, so "
            f"they cannot be matched. If the names belong to the first columns, give header_line="
            f"{header.line}. Otherwise correct that line, or give header_line=0 for no names."
        )
    names = [" ".join(cell.split()) for cell in cells]
    return [re.sub(r"^# ?(?=[^\d ])", "", name) for name in names[:1]] + names[1:]
