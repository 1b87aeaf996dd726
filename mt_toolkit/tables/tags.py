"""A historian may write one row per tag. The MT method needs one column per tag."""

import re

import numpy as np
import pandas as pd

from helpers.text import quoted, tr
from mt_toolkit.tables.cells import ID_NAME, is_word, names_a_time, plain, words
from mt_toolkit.tables.columns import as_text, has_decimals, holds_stamps, numbers_or_text
from mt_toolkit.tables.reading import Words, require_shape

# What such a table calls its columns.
TAG = words(
    r"(tag|point|signal|var(iable)?|param(eter)?|metric|field|attribute|sensor|ch(annel)?)"
    r"_?\W?(name|id|index)?|name|名称|(タグ|信号|変数|センサー?|(測定)?項目)(名称?|id|no\.?)?"
)
VALUE = words(r"(var|tag|num(eric)?)?\W?(value|val)|reading|(mess)?wert|pv|\w*値|データ")
FLAG = words(r".*(quality|good|valid|status|flag|state|品質|状態|ステータス).*|qc?")
OPC_GOOD = 192
MOST_KINDS_OF_FLAG = 8
MOSTLY = 0.7  # of the tags have a value at each time, if they are logged together


def one_column_per_tag(table: pd.DataFrame, unread: Words, notes: list[str]) -> pd.DataFrame:
    """Rows of time, tag and value become one row per time."""
    times = [name for name in table if _holds_times(table[name])]
    values = _measurements(table, times) if times else []
    if len(values) != 1 or not (keys := _tag_columns(table, times, value := values[0])):
        return table
    fixed = [name for name in table.select_dtypes("datetime") if table[name].nunique() == 1]
    times = [name for name in times if name not in fixed] or times  # such as a query's start
    table = table.dropna(subset=[*keys, times[0]])
    tags = as_text(table[keys[-1]])
    if len(keys) > 1:
        tags = table[keys[0]] + " " + tags
    rows = _row_numbers(table[times], tags)
    require_shape(rows.max() + 1, tags.nunique())

    wide = table[times].groupby(rows).first()
    is_sparse = len(table) < MOSTLY * len(wide) * tags.nunique()
    cells = _cells(table, value, unread.get(value)).set_axis(rows)
    columns = {}
    for tag, readings in cells.groupby(tags.to_numpy(), sort=False):
        readings = numbers_or_text(readings.rename(tag)).sort_index()
        name = f"{tag} (2)" if tag in times else tag
        columns[name] = readings.reindex(wide.index, method="ffill" if is_sparse else None)

    notes.append(tr("Each tag in column {name!r} became a column.", name=keys[-1]))
    if is_sparse:
        notes.append(tr("The tags have different times. Each value holds until the next."))
    if others := [name for name in table if name not in (*times, *keys, value)]:
        notes.append(tr("These columns were left out: {names}.", names=quoted(others)))
    _, first_readings = np.unique(rows, return_index=True)  # their index tells the file and line
    return wide.join(pd.DataFrame(columns)).set_axis(table.index[first_readings])


def _named(table: pd.DataFrame, like: re.Pattern[str]) -> list[str]:
    return [name for name in table if like.fullmatch(plain(name).strip("_"))]


def _holds_times(column: pd.Series) -> bool:
    name = re.sub(r"\W+m?s\W*$", "", str(column.name))  # time [s]
    return column.dtype.kind == "M" or holds_stamps(column) or names_a_time(name)


def _measurements(table: pd.DataFrame, times: list[str]) -> list[str]:
    """The first two. A table with two has a row per sample already, and stays as it is."""
    tags = [name for name in _named(table, TAG) if not has_decimals(table[name])]
    found = _named(table, VALUE)[:1]
    for name, column in table.select_dtypes(float).items():
        is_a_time = name in times or names_a_time(name.removesuffix("_ms"))
        if is_a_time or name in tags or any(column.equals(table[old]) for old in found[:1]):
            continue
        is_flag = FLAG.fullmatch(name) and column.nunique() <= MOST_KINDS_OF_FLAG
        is_code = is_flag or ID_NAME.search(name) or name == "column 0"
        most = table.groupby(tags)[name].nunique().max() if tags else column.nunique()
        if most > 1 and (has_decimals(column) or not is_code):
            found.append(name)
        if len(found) > 1:
            break
    return found


def _tag_columns(table: pd.DataFrame, times: list[str], value: str) -> list[str]:
    """A column named like a tag, or else one whose words all come back at each time."""
    others = [name for name in table if name not in (*times, value, *_named(table, FLAG))]
    named = [name for name in _named(table, TAG) if name in others]
    texts = [name for name in others if table[name].dtype.kind == "O"]
    for name in named + texts + list(filter(ID_NAME.search, others)):
        numbers, distinct = pd.factorize(table[name], use_na_sentinel=False)
        if not 1 < len(distinct) <= len(table) / 2:
            continue
        rows = _row_numbers(table[times], pd.Series(numbers, table.index))
        is_complete = len(table) >= MOSTLY * (rows.max() + 1) * len(distinct)
        is_repeated = table.duplicated([*times, name]).mean() > 0.2
        # Unlike products, tags are logged side by side.
        take_turns = np.count_nonzero(np.diff(numbers[np.argsort(rows)])) >= len(distinct)
        has_named_values = name in texts and value in _named(table, VALUE)
        is_named = name in named and (has_named_values or "tag" in name.lower())
        if is_named and is_repeated:  # the same tags for several machines?
            for machine in texts:
                if table.duplicated([*times, name, machine]).mean() < 0.2:
                    return [machine, name]
        if (is_named and take_turns) or (is_complete and not is_repeated):
            return [name]
    return []


def _row_numbers(times: pd.DataFrame, tags: pd.Series) -> np.ndarray:
    """Which row each reading goes to. A tag that comes twice at one time gets two rows."""
    first = times.iloc[:, 0]
    moments = times.groupby(list(times), sort=first.dtype.kind != "O", dropna=False).ngroup()
    if first.dtype.kind != "O":  # the tags of one scan may be stamped a moment apart
        period = first.groupby(tags).diff().abs().median()
        starts_a_scan = first.groupby(moments).first().diff() > period / 3
        scans = moments.map(starts_a_scan.cumsum())
        if not pd.DataFrame({"scan": scans, "tag": tags}).duplicated().any():
            moments = scans
    repeats = tags.groupby([moments, tags]).cumcount()
    return tags.groupby([moments, repeats]).ngroup().to_numpy()


def _cells(table: pd.DataFrame, value: str, unread: pd.Series | None) -> pd.Series:
    """The values with their words, such as ON, but without those that are marked as bad."""
    cells = table[value]
    if unread is not None:
        cells = cells.astype(object).fillna(unread[unread.map(is_word)])
    for name in _named(table, FLAG):
        flags = table[name]
        bad = [flag for flag in flags.unique() if re.match("(?i)bad|不良", str(flag))]
        if re.search("(?i)good|valid", name) or (flags == OPC_GOOD).any():
            bad += [0, "False", "FALSE", "false"]
        cells = cells.mask(flags.isin(bad))
    return cells
