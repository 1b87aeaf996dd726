"""Sort the normal rows into operating states, and find the odd rows that belong to none."""

import numpy as np

from helpers.monitor.model.wander import WANDERS, slow_share
from helpers.mt.rows import Floats

MOST_STATES = 12


def sample_rows(rows: int, most: int) -> np.ndarray:
    """Row numbers in order. They are drawn at random, so that no cycle can hide between them."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, most), replace=False))


def resolution(values: Floats) -> float:
    """The smallest step that a sensor shows: its last digit, or a switch's whole travel."""
    distinct = np.unique(values[~np.isnan(values)])
    steps = np.diff(distinct)
    steps = steps[steps > 1e-12 * abs(distinct[1:])]  # 0.1 + 0.2 is not another value than 0.3
    return float(steps.min()) if len(steps) else 0.0


def with_medians(table: Floats) -> Floats:
    """Each gap gets its column's median, or 0 if the column is all gaps."""
    gaps = np.isnan(table)
    if not gaps.any():
        return table
    columns = [column[~np.isnan(column)] for column in table.T]
    medians = [np.median(column) if len(column) else 0.0 for column in columns]
    return np.where(gaps, medians, table)


def find_states(table: Floats, steps: Floats) -> list[np.ndarray]:
    """The row numbers of each state. `steps` holds each column's resolution."""
    table = with_medians(table)
    fewest = max(int(np.clip(len(table) // 20, 10, 30)), table.shape[1], len(table) // 50)
    states: list[np.ndarray] = []
    waiting = [np.arange(len(table))]
    while waiting:
        rows = waiting.pop(0)
        has_room = len(states) + len(waiting) + 2 <= MOST_STATES and len(rows) > 2 * fewest
        upper = _split(table[rows], steps, fewest) if has_room else None
        if upper is None:
            states.append(rows)
        else:
            waiting += [rows[~upper], rows[upper]]
    return states


def _split(table: Floats, steps: Floats, fewest: int) -> np.ndarray | None:
    """Cut at the clearest gap in one sensor, or in a direction in which many move together."""
    chosen = sample_rows(len(table), 2000)
    noise = np.maximum(np.median(abs(np.diff(table[:5000], axis=0)), axis=0), steps)
    scaled = (table[chosen] - table[chosen].mean(axis=0)) / noise
    main_directions = np.linalg.eigh(scaled.T @ scaled)[1][:, -3:] / noise[:, None]
    candidates = np.hstack([np.eye(len(steps)), main_directions])  # one in each column
    smallest_gaps = 3 * steps @ abs(candidates)

    fewest_chosen = fewest * len(chosen) // len(table)
    clearness, cuts = _clearest_gaps(table[chosen] @ candidates, smallest_gaps, fewest_chosen)
    has_looked_deeper = False
    for j in np.argsort(-clearness)[:10]:
        if clearness[j] < 1:
            break
        values = table @ candidates[:, j]
        upper = values > cuts[j]
        if _is_flicker(table, upper):
            continue
        steady = [_is_state(table[side], values[side], fewest) for side in (~upper, upper)]
        if all(steady):
            return upper
        if any(steady) and not has_looked_deeper:
            # The other side may be several states that came one after another.
            has_looked_deeper, rest = True, table[upper if steady[0] else ~upper]
            if len(rest) > 2 * fewest and _split(rest, steps, fewest) is not None:
                return upper
    return None


def _is_state(table: Floats, split_by: Floats, fewest: int) -> bool:
    """Is this side of a gap steady, and long enough to learn from on its own?"""
    if len(table) < fewest:
        return False
    if len(table) < 20 * table.shape[1] and len(table) < 20 * np.sum(slow_share(table) > WANDERS):
        return False
    core = split_by.clip(*np.quantile(split_by, [0.1, 0.9]))
    return bool(slow_share(core[:, None], 10)[0] < WANDERS)  # else a wanderer only jumped once


def _is_flicker(table: Floats, upper: np.ndarray) -> bool:
    """Is it only one coarse sensor, going to and fro between two nearby readings?"""
    visits = np.count_nonzero(np.diff(upper)) / 2
    if min(np.sum(upper), np.sum(~upper)) >= 20 * visits:
        return False
    a, b = table[upper], table[~upper]
    distance = abs(a.mean(axis=0) - b.mean(axis=0))
    apart = distance > a.std(axis=0) + b.std(axis=0)
    return bool(apart.sum() == 1 and distance[apart][0] < 0.1 * abs(table[:, apart]).max())


def _clearest_gaps(table: Floats, smallest: Floats, fewest: int) -> tuple[Floats, Floats]:
    """For each column: its best gap's width, divided by the spread beside it; and its middle."""
    ordered = np.sort(table, axis=0)
    cut = np.arange(fewest, len(table) - fewest + 1)
    smaller_side = np.minimum(cut, len(table) - cut)
    strays = smaller_side // 10  # rows on their way from one state to the other may lie in the gap
    below, above = cut - 1 - strays, cut + strays
    gap = ordered[above] - ordered[below]
    spread = ordered[above + smaller_side // 2] - ordered[below - smaller_side // 2] - gap
    clearness = gap / np.maximum(spread, smallest)
    clearness *= np.minimum(smaller_side / 40, 1)[:, None]  # few rows leave gaps by chance
    best, columns = clearness.argmax(axis=0), np.arange(table.shape[1])
    return clearness[best, columns], ordered[below[best], columns] + gap[best, columns] / 2


def far_from_the_rest(table: Floats, steps: Floats) -> np.ndarray:
    """True for a row with a value that is two usual ranges outside its usual range."""
    filled = with_medians(table[sample_rows(len(table), 10_000)])
    share = np.clip(10 / len(table), 0.05, 0.1)  # more rows than this could be a state
    low = np.quantile(filled, share, axis=0, method="higher")
    high = np.quantile(filled, 1 - share, axis=0, method="lower")
    reach = 2 * np.maximum(high - low, steps)
    return ((table < low - reach) | (table > high + reach)).any(axis=1)
