"""A historian may write one row per tag. The MT method needs one column per tag."""

import re

import numpy as np
import pandas as pd

from helpers.files.tables.cells import ERROR_WORD, ID_NAME, kind_of, names_a_time, plain
from helpers.files.tables.columns import as_text
from helpers.files.tables.reading import Reading, require_shape
from helpers.text import quoted, tr

_TAG = re.compile(
    r"(tag|point|signal|var(iable)?|param(eter)?|metric|field|attribute)_?\W?(name|id|index)?"
    r"|name|名称|(sensor|channel|ch)_?\W?(name|id)?|(タグ|信号|変数|センサー?)(名称?|id|no\.?)?|(測定)?項目名?"
)
_VALUE = re.compile(r"(var|tag|num(eric)?)?\W?(value|val)|reading|(mess)?wert|pv|\w*値|データ")
_FLAG = re.compile(
    r".*(quality|good|valid|status|flag|state|品質|状態|ステータス).*|qc?|.*_ms|ms|millitm"
)
_UNIT = re.compile(r"(eng\w*\W?)?units?|uom|単位|einheit")


def turn_upright(reading: Reading) -> None:
    """Where times run along the header, each row is a tag. Swap the rows and columns."""
    table = reading.table
    times = [name for name in table if kind_of(name) == "date" and table[name].dtype == float]
    tags = table.iloc[:, 0]
    if len(times) < max(3, table.shape[1] / 2) or tags.dtype == float or not tags.is_unique:
        return
    require_shape(len(times), len(table))
    upright = pd.DataFrame(table[times].to_numpy().T, columns=tags.fillna("").tolist())
    upright.insert(0, "date and time" if "time" in upright else "time", times)
    reading.table, reading.words, reading.files = upright, {}, None
    reading.notes.append(tr("The times ran along the header, so each row became a column."))


def spread_tags(reading: Reading) -> None:
    """Rows of time, tag and value become one row per time."""
    table = reading.table
    times = [name for name in table if _holds_times(table[name])]
    value = _value_column(table, times)
    found = _tags(table, times, value) if times and value else None
    if value is None or found is None:
        return
    tag = str(found.name)
    table = table.assign(**{tag: found}).dropna(subset=[tag, times[0]])
    column, tags = pd.factorize(table[tag])
    names = [name.strip() for name in as_text(pd.Series(tags))]
    row = _row_numbers(table[times], column)
    require_shape(row.max() + 1, len(names))

    cells = _cells(table, value, reading.words_in(value))
    first_of_row = np.unique(row, return_index=True)[1]
    columns = {name: table[name].to_numpy()[first_of_row] for name in times}
    is_sparse = len(table) < 0.7 * len(first_of_row) * len(names)
    for number, places in pd.Series(column).groupby(column).indices.items():
        readings = _typed(cells.iloc[places]).set_axis(row[places])
        readings = readings.sort_index().reindex(
            range(len(first_of_row)), method="ffill" if is_sparse else None
        )
        name = names[number]
        columns[f"{name} (2)" if name in columns else name] = readings.to_numpy()
        for unit in _named(table, _UNIT):
            reading.units[name] = str(table[unit].fillna("").iloc[places[0]])

    reading.table, reading.words, reading.files = pd.DataFrame(columns), {}, None
    reading.notes.append(tr("Each tag in column {name!r} became a column.", name=tag))
    if is_sparse:
        reading.notes.append(tr("The tags have different times. Each value holds until the next."))
    if others := [name for name in table if name not in (*times, tag, value)]:
        reading.notes.append(tr("These columns were left out: {names}.", names=quoted(others)))


def _named(table: pd.DataFrame, words: re.Pattern[str]) -> list[str]:
    return [name for name in table if words.fullmatch(plain(name).lower().strip("_"))]


def _holds_times(column: pd.Series) -> bool:
    if column.dtype.kind == "O":
        return kind_of(str(column.iloc[0])) == "date"
    return column.dtype.kind == "M" or names_a_time(re.sub(r"\W+m?s\W*$", "", str(column.name)))


def _value_column(table: pd.DataFrame, times: list[str]) -> str | None:
    """The only measurement. A table with several has one row per sample already."""
    values = [name for name in _named(table, _VALUE) if name not in times]
    if len(values) == 1 and set(_named(table, _TAG)) - {"name", "Name", "名称"}:
        return values[0]
    others = {*times, *_named(table, _FLAG), *_named(table, _TAG), "column 0"}
    numbers = [name for name in table if table[name].dtype == float and name not in others]
    numbers = [name for name in numbers if not ID_NAME.search(name)]
    if len(numbers) > 3:
        return None
    numbers = [name for name in numbers if table[name].max() > table[name].min()]
    return numbers[0] if len(numbers) == 1 else None


def _tags(table: pd.DataFrame, times: list[str], value: str) -> pd.Series | None:
    """A column named like a tag, or else one whose words all come back at each time."""
    others = [name for name in table if name not in (*times, value, *_named(table, _FLAG))]
    named = [name for name in _named(table, _TAG) if name in others]
    texts = [name for name in others if table[name].dtype.kind == "O"]
    for name in named + texts + [name for name in others if ID_NAME.search(name)]:
        tags = table[name]
        numbers, distinct = pd.factorize(tags, use_na_sentinel=False)
        if not 1 < len(distinct) <= len(table) / 2:
            continue
        rows = _row_numbers(table[times], numbers)
        is_complete = len(table) >= 0.7 * (rows.max() + 1) * len(distinct)
        is_repeated = table.duplicated([*times, name]).mean() > 0.2
        # Unlike products, tags are logged side by side.
        take_turns = np.count_nonzero(np.diff(numbers[np.argsort(rows)])) >= len(distinct)
        is_named = name in named and (value in _named(table, _VALUE) or "tag" in name.lower())
        if is_named and is_repeated:  # the same tags for several machines?
            for other in texts:
                if table.duplicated([*times, name, other]).mean() < 0.2:
                    return (table[other] + " " + as_text(tags)).rename(name)
        if (is_named and take_turns) or (is_complete and not is_repeated):
            return tags
    return None


def _row_numbers(times: pd.DataFrame, tag: np.ndarray) -> np.ndarray:
    """Which row each reading goes to. A tag that comes twice at one time gets two rows."""
    first = times.iloc[:, 0]
    if first.dtype.kind == "O":
        moment = times.groupby(list(times), sort=False, dropna=False).ngroup().to_numpy()
    else:
        distinct, moment = np.unique(first.to_numpy(), return_inverse=True)
        # The tags of one scan may be stamped a moment apart.
        period = first.groupby(tag).diff().abs().median()
        if pd.notna(period):
            scan = np.cumsum(pd.Series(distinct).diff().to_numpy() > period / 3)[moment]
            if not pd.Series(scan * (tag.max() + 1) + tag).duplicated().any():
                moment = scan
    repeat = pd.Series(tag).groupby([moment, tag]).cumcount().to_numpy()
    return np.unique(moment * (repeat.max() + 1) + repeat, return_inverse=True)[1]


def _cells(table: pd.DataFrame, value: str, words: pd.Series) -> pd.Series:
    """The values with their words, such as ON, but without those that are marked as bad."""
    cells = table[value]
    if len(words):
        is_state = words.isin([w for w in words.unique() if not ERROR_WORD.fullmatch(w)])
        states = words[is_state & words.map(kind_of).ne("number")].reindex(cells.index)
        cells = cells.astype(object).where(states.isna(), states)
    for name in _named(table, _FLAG):
        flags = table[name]
        bad = [flag for flag in flags.dropna().unique() if re.match("(?i)bad|不良", str(flag))]
        if re.search("(?i)good|valid", name) or (flags == 192).any():  # OPC's code for good
            bad += [0, "False", "FALSE", "false"]
        cells = cells.mask(flags.isin(bad))
    return cells


def _typed(cells: pd.Series) -> pd.Series:
    """One tag's values: floats, or text if they are mostly words."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    return numbers if numbers.nunique() > 2 or 2 * numbers.count() >= cells.count() else cells
