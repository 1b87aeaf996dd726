from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from helpers import UnitSpace, item_gains
from helpers.mt.item_selection import orthogonal_array


def gains_by_refitting(normal, abnormal):
    """As lesson 06 does it: a new unit space for each run."""
    plan = orthogonal_array(normal.shape[1])
    sn = np.zeros(len(plan))
    for run in np.flatnonzero(plan.any(axis=1)):
        d2 = UnitSpace.fit(normal[:, plan[run]]).d2(abnormal[:, plan[run]])
        sn[run] = -10 * np.log10(np.mean(1 / d2))
    return (sn @ plan - sn @ ~plan) / (len(plan) / 2)


@pytest.mark.parametrize("k", [2, 3, 4, 7, 8, 33, 70])
def test_the_array_is_orthogonal(k):
    plan = orthogonal_array(k).astype(int)
    assert plan.shape[1] == k
    for a, b in combinations(plan.T, 2):
        assert np.bincount(2 * a + b).tolist() == [len(plan) // 4] * 4


@pytest.mark.parametrize("k", [1, 2, 3, 8, 13])
def test_gains_equal_those_from_refitting_and_find_the_shifted_variable(rng, k):
    normal, abnormal = rng.normal(size=(200, k)), rng.normal(size=(30, k))
    abnormal[:, -1] += 8
    gains = item_gains(normal, abnormal)
    assert gains == pytest.approx(gains_by_refitting(normal, abnormal))
    assert gains.argmax() == k - 1


def test_columns_match_by_name(rng):
    normal, abnormal = (pd.DataFrame(rng.normal(size=(n, 3)), columns=[*"abc"]) for n in (50, 5))
    assert item_gains(normal, abnormal[[*"cab"]]) == pytest.approx(item_gains(normal, abnormal))


def test_bad_abnormal_rows(rng):
    normal = rng.normal(size=(50, 3))
    for rows, message in [
        (np.empty((0, 3)), "no abnormal rows"),
        ([1, np.nan, 2], "Row 0"),
        (normal.mean(axis=0), "equals the normal mean"),
    ]:
        with pytest.raises(ValueError, match=message):
            item_gains(normal, rows)
