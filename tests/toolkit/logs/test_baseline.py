"""What `Baseline` takes, what it decides about each column, and how it is kept."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import Baseline, find_anomalies

VERSION_1 = Path(__file__).with_name("baseline_version_1.json")


def judge(log, **options):
    return find_anomalies(log[:1000], log[1000:], **options)


def test_columns_match_by_name(log):
    other = log[1000:][["c", "a", "b"]].rename(columns={"a": " A"}).assign(extra=1)
    assert find_anomalies(log[:1000], other).table["d2"].equals(judge(log).table["d2"])
    with pytest.raises(ValueError, match="lack 'b'"):
        find_anomalies(log, log[["a", "c"]])


def test_arrays_lists_and_single_rows(log):
    expected = judge(log).table["d2"].iloc[0]
    for normal in (log[:1000], log[:1000].to_numpy(), log[:1000].to_numpy().tolist()):
        for new in (log.to_numpy()[1000], log.to_numpy()[1000:1001], log.iloc[1000].tolist()):
            assert find_anomalies(normal, new).table["d2"].tolist() == pytest.approx([expected])
    assert find_anomalies(log[:1000], log.iloc[1000]).table["d2"][1000] == pytest.approx(expected)


def uses(baseline):
    return dict(baseline.columns[["column", "use"]].to_numpy())


@pytest.fixture
def mixed(log):
    """One column of every kind."""
    i = np.arange(1100)
    return log.assign(
        time=pd.date_range("2026", periods=1100, freq="min"),
        part=[f"P{n}" for n in i],
        code=np.where(i % 3, np.where(i % 2, "00120", "00121"), "00300"),
        shots=i % 250,
        speed=60,
        pump=np.where(i // 40 % 2, "ON", "OFF"),
        oil=log.a + i / 20,
        spare=np.nan,
        製品=np.where(i // 100 % 3, np.where(i // 100 % 3 == 1, "B", "C"), "A"),
    )


def test_one_table_says_how_each_column_is_used(mixed):
    assert uses(Baseline.fit(mixed, by="製品", ignore="c")) == {
        **dict.fromkeys("ab", "steady sensor"),
        **dict.fromkeys(["time", "part", "code"], "label"),
        **dict.fromkeys(["c", "spare"], "not used"),
        "shots": "counter",
        "speed": "constant",
        "pump": "switch or setting",
        "oil": "wandering sensor",
        "製品": "product",
    }


def test_names_decide_nothing(log):
    renamed = log.set_axis(["No.", "time", "品番"], axis=1)
    assert judge(renamed).table["d2"].equals(judge(log).table["d2"])


def test_sensors_overrules_the_guess(mixed):
    used = uses(Baseline.fit(mixed, sensors=("Ａ", "shots")))
    assert [name for name, use in used.items() if "sensor" in use] == ["a", "shots"]


def test_each_product_has_its_own_unit_space(log):
    log["product"] = np.arange(1100) % 2 + 1.0
    log["a"] += 2 * log["product"]
    log.loc[[1050, 1060, 1070], "product"] = [2, 3, np.nan]
    table = judge(log, by="product").table
    assert table.loc[[1050, 1060, 1070], "verdict"].tolist() == ["anomaly", "changed", "not scored"]
    with pytest.raises(ValueError, match="'product', which names the product"):
        Baseline.fit(log, by="product").score(log[[*"abc"]])
    assert table.loc[[1050, 1060], "main_cause"].tolist() == ["a", "product"]


def test_a_row_with_a_gap_is_scored_on_the_rest(log):
    log["c"] = log["c"].astype(object)
    log.loc[1001, "a"], log.loc[1002, "b"], log.loc[1003, "c"] = np.nan, np.inf, "BURNOUT"
    log.loc[1003, "a"] += 5
    log.loc[1004] = np.nan
    table = judge(log).table
    assert table.loc[1001:1004, "verdict"].tolist() == ["normal", "normal", "anomaly", "not scored"]
    for row, name in [(1001, "a"), (1002, "b"), (1003, "c")]:
        assert f"without {name!r}" in table.loc[row, "reason"]
    of_two = judge(log[["b", "c"]]).table
    assert 3 * table.loc[1001, "d2"] == pytest.approx(2 * of_two.loc[1001, "d2"], 0.01)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_constants_and_exact_relations_stay_watched(log, dtype):
    log = log.assign(speed=0.1, total=log.a + log.b).astype(dtype)
    log.loc[1010, "speed"] += dtype(0.001)
    log.loc[1020, "total"] += dtype(0.05)
    table = judge(log).table
    assert table.loc[[1010, 1020], "verdict"].tolist() == ["anomaly", "anomaly"]
    assert table.loc[1010, "main_cause"] == "speed"


def test_one_glitch_does_not_hide_changes_to_a_constant(log):
    log["speed"] = 60
    log.loc[[30, 1050], "speed"] = 7000, 62
    assert judge(log).table.loc[1050, "main_cause"] == "speed"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [1e3, 9.9e37, -1e308])
def test_a_row_far_outside_is_never_normal(mixed, value):
    baseline = Baseline.fit(mixed[:1000])
    for name in ("a", "oil", "speed"):
        new = mixed[1000:].assign(**{name: value})
        assert not (baseline.score(new).table["verdict"] == "normal").any()


def test_a_long_table_is_judged_like_its_pieces(rng):
    rows = rng.normal(size=(5000, 60)) + np.sin(np.arange(5000) / 9)[:, None]
    baseline = Baseline.fit(rows[:2000])
    whole, end = baseline.score(rows[2000:]).table, baseline.score(rows[2700:]).table
    assert whole["d2"][725:].tolist() == pytest.approx(end["d2"][25:].tolist())


def test_bad_input(log):
    for normal, new, choices, message in [
        (log[:3], log, {}, "at least 10"),
        (log, log[:0], {}, "no new rows"),
        ("log.csv", log, {}, "read_table"),
        (log * 0, log, {}, "constant"),
        (log.astype(str) + " mm", log, {}, "no column of measurements"),
        (log, log, {"ignore": ["d"]}, "no column 'd'. Choose from 'a'"),
        (log, log, {"by": "a"}, "another column as the product"),
        (log.assign(t="x"), log, {"sensors": "t"}, "'t' cannot be a sensor"),
        (log, log, {"false_alarm_rate": 1}, "write 0.01"),
        (log[["a", "a"]], log, {}, "Two columns"),
        (np.zeros((20, 2001)), log, {}, "at most 2,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            find_anomalies(normal, new, **choices)


def test_a_saved_baseline_gives_the_same_report(mixed, tmp_path):
    mixed.loc[1050, "a"] += 5
    baseline = Baseline.fit(mixed[:1000], by="製品")
    path = baseline.save(tmp_path / "プレス.json")
    loaded = Baseline.load(path)
    assert loaded.score(mixed[1000:]).table.equals(baseline.score(mixed[1000:]).table)
    assert loaded.columns.equals(baseline.columns) and loaded.notes == baseline.notes
    content = path.read_bytes()
    assert Baseline.fit(mixed).save(path) == path and path.read_bytes() != content
    assert content in [other.read_bytes() for other in tmp_path.iterdir()]


def test_a_bad_file_is_refused_by_name(log, tmp_path):
    good = Baseline.fit(log).save(tmp_path / "good.json").read_text(encoding="utf-8")
    for text, message in [
        (good[:-50], "damaged"),
        (good.replace('"n_rows": 1', '"n_rows": 2'), "damaged"),
        ("", "damaged"),
        ("[1, 2]", "not in the format"),
        ('{"format": "other", "version": 7}', "not in the format"),
        (json.dumps(json.loads(good) | {"version": 3}), "newer"),
    ]:
        (tmp_path / "bad.json").write_text(text, encoding="utf-8")
        with pytest.raises(ValueError, match=f"bad.json.*{message}"):
            Baseline.load(tmp_path / "bad.json")
    with pytest.raises(ValueError, match="not found: .*lost.json"):
        Baseline.load(tmp_path / "lost.json")


def test_a_version_1_file_still_judges_as_it_did(tmp_path):
    """The file was fitted on a made-up log. Never write it again: learners have such files."""
    i = np.arange(60)
    new = pd.DataFrame(
        {
            "time": pd.date_range("2026-05-01", periods=60, freq="min"),
            "品番": np.where(i < 55, "A", "Z"),
            "shots": 9000 + i + 500 * (i >= 30),
            "speed": np.where(i // 2 == 20, 65, 60),
            "pump": "ON",
            "oil": 48 + np.sin(2 * i) / 5 + 9 * (i == 20),
            "圧力": 12 + np.sin(3 * i) / 5 + 3 * (i == 10),
        }
    )
    baseline = Baseline.load(VERSION_1)
    report = baseline.score(new)
    marked = report.table.query("verdict != 'normal'")[["verdict", "main_cause"]]
    assert marked.reset_index().to_numpy().tolist() == [
        [10, "anomaly", "圧力"],
        [20, "anomaly", "oil"],
        [30, "anomaly", "shots"],
        [40, "anomaly", "speed"],
        [41, "changed", "speed"],
        *([row, "changed", "品番"] for row in range(55, 60)),
    ]
    assert uses(baseline)["oil"] == "wandering sensor"
    again = Baseline.load(baseline.save(tmp_path / "again.json")).score(new)
    assert again.table.equals(report.table)
    assert "Fit this baseline again" in repr(report) and "Fit this baseline again" in repr(again)
