"""Tell totals and statistics from samples whose label happens to be Max or SD."""

import re
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from helpers.files.tables.cells import plain

_TOTAL = re.compile(r"(sub|grand )?totals?|sum|(zwischen)?summe|gesamt|[合小総累日月]?計")
_STATISTIC = re.compile(
    r"average|mean|median|maximum|minimum|st(d|andard)?[. ]*(dev(iation)?|abw)|mittelwert"
    r"|[ul][sc]l|cpk|[1-6]?(σ|sigma)|(平均|最大|最小|最高|最低|中央|上限|下限|規格)値?|標準偏差"
)
_MAY_BE_A_LABEL = re.compile(r"ave|avg|max|min|range|count|std|sd|3s")  # a name, a state, a grade
_FORMULAS: dict[str, list[Callable]] = {
    "av|mean|mittel|平均": [np.nanmean],
    "max|最大|最高": [np.nanmax],
    "min|最小|最低": [np.nanmin],
    "median|中央": [np.nanmedian],
    "sd|st|σ|標準": [np.nanstd, partial(np.nanstd, ddof=1)],
    ".*(total|sum|計)": [np.nansum],
    "$": [np.nansum, np.nanmean],  # a row with no label
}


def _word(cell: str) -> str:
    return plain(cell).lower().strip(".:#[]【】 ").replace("　", "")


def is_statistic(cell: str) -> bool:
    word = _word(cell)
    return any(words.fullmatch(word) for words in (_TOTAL, _STATISTIC, _MAY_BE_A_LABEL))


def find_totals(labels: pd.Series, sensors: pd.DataFrame, needs_proof: bool) -> list[int]:
    """The rows that sum up others. With `needs_proof`, only their numbers can show that."""
    suspects = labels[labels.isin([c for c in labels.unique() if not c or is_statistic(c)])]
    if suspects.empty:
        return []
    samples = sensors.drop(index=suspects.index)
    last_sample = samples.index[-1] if len(samples) else -1
    once = suspects[~suspects.duplicated(keep=False)]
    foot = [row for row, label in once.items() if row > last_sample and label]

    totals: set[int] = set()
    for label, rows in suspects.groupby(suspects).groups.items():
        word = _word(label)
        may_be_a_grade = word in ("average", "maximum", "minimum") and len(foot) < 2
        is_statistic_word = _STATISTIC.fullmatch(word) and len(rows) == 1 and not may_be_a_grade
        is_plain = not needs_proof and (_TOTAL.fullmatch(word) or is_statistic_word)
        if is_plain or all(
            _adds_up(word, sensors.loc[row], samples.loc[before:row])
            or _adds_up(word, sensors.loc[row], samples.loc[:row])
            for before, row in zip([-1, *rows], rows, strict=False)
        ):
            totals.update(rows)

    # At the foot, statistics come in a block: beside a known one, or after an empty line.
    if foot and not needs_proof and (totals.intersection(foot) or foot[0] - 1 not in sensors.index):
        totals.update(foot)
    return sorted(totals)


def _adds_up(word: str, row: pd.Series, above: pd.DataFrame) -> bool:
    """Is each number in the row that statistic of the rows above, perhaps rounded?"""
    row = row.dropna()
    if len(above) < 2 or row.empty:
        return False
    formulas = next((f for start, f in _FORMULAS.items() if re.match(start, word)), [])
    for formula in formulas:
        with warnings.catch_warnings(action="ignore"):  # a column may be empty
            exact = formula(above[row.index].to_numpy(), axis=0)
        roundings = [np.isclose(row, exact.round(places), rtol=1e-9) for places in range(10)]
        if np.any(roundings, axis=0).all():
            return True
    return False
