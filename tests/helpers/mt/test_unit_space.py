import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from helpers import PLANT_VARIABLES, UnitSpace, load_plant
from tools.benchmarks.timing import peak_megabytes

A = np.arange(1.0, 7)
B = np.array([2.0, 1, 4, 3, 6, 5])


def fit(*columns):
    return UnitSpace.fit(np.column_stack(columns))


def test_three_row_example():
    rows = [[10, 20], [11, 18], [9.5, 22]]
    space = UnitSpace.fit(rows)
    assert space.mean == pytest.approx([10.1667, 20], abs=1e-4)
    assert space.std == pytest.approx([0.6236, 1.6330], abs=1e-4)
    assert space.correlation[0, 1] == pytest.approx(-0.98198, abs=1e-5)
    assert space.d2(rows) == pytest.approx([1, 1, 1])


def test_published_stackloss_distances():
    """R's qqtest::stacklossDistances, on Hotelling's T² scale. Data: Brownlee (1965)."""
    air = [80, 80, 75, 62, 62, 62, 62, 62, 58, 58, 58, 58, 58, 58, 50, 50, 50, 50, 50, 56, 70]
    water = [27, 27, 25, 24, 22, 23, 24, 24, 23, 18, 18, 17, 18, 19, 18, 18, 19, 19, 20, 20, 20]
    acid = [89, 88, 90, 87, 87, 87, 93, 93, 87, 80, 89, 88, 82, 93, 89, 86, 72, 79, 80, 82, 91]
    rows = np.column_stack([air, water, acid])
    t2 = UnitSpace.fit(rows).d2(rows[:5]) * 3 * 20 / 21
    assert t2 == pytest.approx([5.078728, 5.404438, 2.539919, 1.617724, 0.092026], abs=1e-6)


@pytest.mark.parametrize("k", [1, 2, 7, 60])
@pytest.mark.parametrize("order", "CF")
def test_long_and_short_tables_agree_with_scipy(rng, k, order):
    rows = np.asarray(rng.normal(size=(70_001, k)) @ rng.normal(size=(k, k)) + 50, order=order)
    inverse = np.linalg.inv(np.atleast_2d(np.cov(rows.T, ddof=0)))
    expected = cdist(rows, [rows.mean(axis=0)], "mahalanobis", VI=inverse)[:, 0] ** 2 / k
    space = UnitSpace.fit(rows)
    d2 = space.d2(rows)
    np.testing.assert_allclose(d2, expected, rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(space.d2(rows[:50]), expected[:50], rtol=1e-6, atol=1e-9)
    assert d2.mean() == pytest.approx(1)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ((A / 10, B / 10, A / 10 + B / 10), "columns 0, 1, 2 are dependent"),
        ((A, B, 1.8 * A + 32), "columns 0, 2 are dependent"),
        ((A, B, np.full(6, 0.1)), "constant: 2"),
        ((A[:3], B[:3], A[:3] ** 2, B[:3] ** 3), "at least 5 rows"),
        ((A, np.where(A == 4, np.nan, B)), "Row 3 .* column 1 is nan"),
        ((np.where(A == 2, np.inf, A), B), "Row 1 .* column 0 is inf"),
    ],
)
def test_refuses_data_that_have_no_unit_space(columns, message, dtype):
    with pytest.raises(ValueError, match=message):
        UnitSpace.fit(np.column_stack(columns).astype(dtype))


def test_a_long_constant_column_is_still_constant(rng):
    with pytest.raises(ValueError, match="constant: 1"):
        fit(rng.normal(size=300_000), np.full(300_000, 0.1))


@pytest.mark.parametrize(
    ("normal", "message"),
    [
        ([[1, 2], [3], [4, 5]], "Rows 0 and 1 differ"),
        ([[1, 2], [3, "BURNOUT"], [4, 5]], "Row 1, column 1 holds 'BURNOUT'"),
        (np.zeros((0, 2)), "mask or slice picked nothing"),
        (np.column_stack([A * 1e200, B]), "Column 0 is too large"),
        (np.zeros((4, 2, 2)), "one row per sample"),
        (np.ones((4, 2)) * 1j, "not a number"),
        (np.ma.masked_equal(np.column_stack([A, B]), 3), "Row 2"),
        (pd.DataFrame({"t": pd.date_range("2026", periods=6), "a": A}), "column 't'"),
        (pd.DataFrame(np.column_stack([A, B]), columns=["a", "a"]), "'a' is used twice"),
    ],
)
def test_names_what_is_not_a_table_of_numbers(normal, message):
    with pytest.raises(ValueError, match=message):
        UnitSpace.fit(normal)


def test_units_and_offsets_do_not_matter():
    assert fit(A * 1e5, B * 1e-4).d2([3.5e5, 0.01]) == pytest.approx([5092.6], abs=0.05)
    assert fit(1.7e9 + 60 * A, B).d2([1.7e9 + 300, 3.5]) == pytest.approx([1.2305], abs=1e-4)


def test_small_integers_do_not_wrap_around():
    rows = np.column_stack([A, B]) * 40
    small = rows.astype(np.uint8)
    assert UnitSpace.fit(small).d2(small) == pytest.approx(UnitSpace.fit(rows).d2(rows))


def test_one_variable():
    assert UnitSpace.fit(A).d2(3.5) == pytest.approx([0])
    assert fit(A).d2(A).mean() == pytest.approx(1)


def test_columns_match_by_name():
    frame = pd.DataFrame({"a": A, "b": B + 100})
    space = UnitSpace.fit(frame)
    assert space.names == ("a", "b")
    assert space.d2(pd.DataFrame({"b": [103.5], "note": ["x"], "a": [3.5]})) == pytest.approx([0])
    assert space.d2(frame.mean()[["b", "a"]]) == pytest.approx([0])
    with pytest.raises(ValueError, match="lack 'b'"):
        space.d2(frame.rename(columns={"b": "c"}))


@pytest.mark.parametrize("method", ["d2", "contributions"])
def test_bad_rows_are_never_scored(method):
    score = getattr(fit(A, B), method)
    with pytest.raises(ValueError, match="Row 1 .* column 1 is nan"):
        score([[1, 2], [3, np.nan]])
    with pytest.raises(ValueError, match="Row 0 .* column 0 is -inf"):
        score([-np.inf, 2])
    with pytest.raises(ValueError, match="Row 90000 .* column 0 is nan"):
        score(np.vstack([np.ones((90_000, 2)), [np.nan, 2]]))
    with pytest.raises(ValueError, match="has 2 variables"):
        score([1, 2, 3])


def test_a_row_too_far_away_for_a_float_is_still_an_alarm():
    assert fit(A, B).d2([[1e200, 1e200], [1e160, 1e150], [1e200, -1e200]]).min() == np.inf


def test_near_twin_sensors_keep_their_precision():
    """The plant's R is nearly singular. Solving by QR never forms R, so it is the reference."""
    normal, rows = load_plant("normal"), load_plant("fault 5")
    root = np.linalg.qr(normal - normal.mean(axis=0), mode="r")
    expected = (np.linalg.solve(root.T, (rows - normal.mean(axis=0)).T) ** 2).mean(axis=0) * 500
    assert UnitSpace.fit(normal).d2(rows) == pytest.approx(expected, rel=1e-6)


def test_is_immutable():
    space = fit(A, B)
    with pytest.raises(dataclasses.FrozenInstanceError):
        space.mean = 0
    with pytest.raises(ValueError, match="read-only"):
        space.correlation[0, 1] = 0


def test_scoring_needs_little_memory(rng):
    rows = rng.normal(size=(500_000, 10)).astype(np.float32)
    space = UnitSpace.fit(rows[:100])
    assert peak_megabytes(lambda: space.d2(rows)) < 4 + 3


def test_contributions_are_the_drop_from_leaving_a_variable_out(rng):
    table = rng.normal(size=(50, 4)) @ rng.normal(size=(4, 4))
    normal, rows = table[:40], table[40:]
    space = UnitSpace.fit(normal)
    for j in range(4):
        without = UnitSpace.fit(np.delete(normal, j, 1)).d2(np.delete(rows, j, 1))
        assert space.contributions(rows)[:, j] == pytest.approx(space.d2(rows) - without * 3 / 4)


@pytest.mark.parametrize(("fault", "cause"), [(4, "reactor"), (5, "condenser")])
def test_plant_faults_point_to_their_known_causes(fault, cause):
    space = UnitSpace.fit(load_plant("normal"))
    parts = space.contributions(load_plant(f"fault {fault}")[160:])
    assert PLANT_VARIABLES[parts.mean(axis=0).argmax()] == f"{cause} cooling water flow"


@pytest.mark.parametrize(
    ("imports", "unwanted"),
    [
        ("UnitSpace, check, plots, widgets", "pandas scipy"),
        (
            "UnitSpace, VAE, ImageDetector, item_gains, sweep_thresholds",
            "matplotlib IPython pandas",
        ),
    ],
)
def test_imports_stay_light(imports, unwanted):
    code = f"from helpers import {imports}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(unwanted.split()) & set(loaded)
