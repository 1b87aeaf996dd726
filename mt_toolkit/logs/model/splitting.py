"""Sort the normal rows into groups with clear gaps between them, and find the odd rows."""

import numpy as np

from helpers.mt.rows import Floats
from mt_toolkit.logs.model import tuning
from mt_toolkit.logs.model.spaces import ENOUGH_ROWS, held_out_blocks, sample_rows, with_medians


def resolution(values: Floats) -> float:
    """The smallest step that a sensor shows: its last digit, or a switch's whole travel."""
    distinct = np.unique(values[~np.isnan(values)])
    steps = np.diff(distinct)
    steps = steps[steps > 1e-12 * abs(distinct[1:])]  # 0.1 + 0.2 is not another value than 0.3
    return float(steps.min()) if len(steps) else 1.0


def comes_back(mask: np.ndarray) -> bool:
    """Do these rows return after a long time away, or turn up both early and late?"""
    longest_away = np.diff(np.flatnonzero(mask)).max(initial=0)
    first, *_, last = held_out_blocks(len(mask))
    is_throughout = mask[first].any() and mask[last].any()
    return bool(longest_away > len(mask) / tuning.PIECES or is_throughout)


def find_groups(table: Floats, steps: Floats) -> list[np.ndarray]:
    """A mask for each group of rows. `steps` holds each column's resolution."""
    n, k = table.shape
    fewest = max(tuning.FEWEST_ROWS, int(tuning.RARE * n), k**2)  # R has k² numbers to learn
    return _split(with_medians(table), np.ones(n, bool), steps, fewest)


def _split(table: Floats, group: np.ndarray, steps: Floats, fewest: int) -> list[np.ndarray]:
    """Cut the group at a gap in one sensor, and then each side, if that clearly pays."""
    numbers = np.flatnonzero(group)
    if len(numbers) < 2 * fewest or not comes_back(group):
        return [group]
    some = table[numbers[sample_rows(len(numbers), 2000)]]
    clearness, cuts = _clearest_gaps(some, steps, fewest * len(some) // len(numbers))
    for j in np.argsort(-clearness)[: np.sum(clearness > 1)]:
        upper = table[:, j] > cuts[j]
        if _is_flicker(table[group], upper[group]):
            continue
        parts = _split(table, group & ~upper, steps, fewest)
        parts += _split(table, group & upper, steps, fewest)
        within = sum(table[part, j].var() * part.sum() for part in parts) / len(numbers)
        return parts if table[group, j].std() > tuning.CHANCE * np.sqrt(within) else [group]
    return [group]


def _clearest_gaps(table: Floats, steps: Floats, fewest: int) -> tuple[Floats, Floats]:
    """For each column: its best gap's width, divided by the spread beside it; and its middle."""
    ordered = np.sort(table, axis=0)
    cut = np.arange(fewest, len(table) - fewest + 1)
    smaller_side = np.minimum(cut, len(table) - cut)
    strays = (smaller_side * tuning.SMALL).astype(int)  # rows on their way across the gap
    below, above = cut - 1 - strays, cut + strays
    gap = ordered[above] - ordered[below]
    spread = ordered[above + smaller_side // 2] - ordered[below - smaller_side // 2] - gap
    clearness = gap / np.maximum(spread, tuning.CLEARLY * steps)
    best, columns = clearness.argmax(axis=0), np.arange(table.shape[1])
    return clearness[best, columns], ordered[below[best], columns] + gap[best, columns] / 2


def _is_flicker(table: Floats, upper: np.ndarray) -> bool:
    """Is it only one coarse sensor, going to and fro between two nearby readings?"""
    visits = np.count_nonzero(np.diff(upper)) / 2
    if min(np.sum(upper), np.sum(~upper)) >= tuning.AVERAGED * visits:
        return False
    a, b = table[upper], table[~upper]
    distance = abs(a.mean(axis=0) - b.mean(axis=0))
    apart = distance > a.std(axis=0) + b.std(axis=0)
    if apart.sum() != 1:
        return False
    return bool(distance[apart][0] < tuning.SMALL * abs(table[:, apart]).max())


def odd_rows(table: Floats, steps: Floats) -> np.ndarray:
    """True for a glitch or a single stop, which would stretch a unit space until it is blind."""
    some = with_medians(table[sample_rows(len(table), ENOUGH_ROWS)])
    share = np.clip(tuning.FEWEST_ROWS / len(table), tuning.RARE, tuning.SMALL)
    low = np.quantile(some, share, axis=0, method="higher")
    high = np.quantile(some, 1 - share, axis=0, method="lower")
    width = np.maximum(high - low, steps)
    is_far = (table < low - tuning.CLEARLY * width) | (table > high + tuning.CLEARLY * width)
    odd = np.zeros(len(table), bool)
    for j in np.flatnonzero(is_far.any(axis=0)):
        outside = np.maximum(low[j] - table[:, j], table[:, j] - high[j]) / width[j]
        if not _is_its_way(outside, is_far[:, j]):
            odd |= is_far[:, j]
    if odd.mean() > tuning.SMALL:  # so many are not odd: that is how the machine is
        odd[:] = False
    return odd


def _is_its_way(outside: Floats, far: np.ndarray) -> bool:
    """Do a sensor's far values belong to it? `outside` is in widths of its usual range."""
    is_a_long_tail = outside[far].min() - np.nanmax(outside[~far]) < 1
    is_gradual = outside[far].max() > tuning.CLEARLY * outside[far].min()
    has_a_neighbour = far & (np.roll(far, 1) | np.roll(far, -1))
    lasts = has_a_neighbour.sum() > far.sum() / 2
    return bool(is_a_long_tail or (lasts and (is_gradual or comes_back(far))))
