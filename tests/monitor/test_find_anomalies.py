import csv

import numpy as np
import pandas as pd
import pytest

from helpers import UnitSpace, calibrated_limit, example_log, find_anomalies, load_plant, read_table
from helpers.draw.plots import visible_alarms


@pytest.fixture
def log(rng):
    """1,100 healthy rows. The first 1,000 serve as normal."""
    load = rng.normal(size=(1100, 1))
    return pd.DataFrame(load + rng.normal(0, 0.3, (1100, 3)) + [20, 5, 60], columns=[*"abc"])


def judge(log, **options):
    return find_anomalies(log[:1000], log[1000:], **options)


def noted(report, *parts):
    return any(all(part in note for part in parts) for note in report.notes)


def test_fits_on_earlier_rows_and_calibrates_on_later_ones(log):
    log.loc[1050, "b"] += 3
    report, space = judge(log), UnitSpace.fit(log[:500])
    assert report.limit == pytest.approx(calibrated_limit(space.d2(log[500:1000]), 0.01))
    assert report.table["d2"].to_numpy() == pytest.approx(space.d2(log[1000:]))
    assert report.table.loc[1050, ["verdict", "main_cause"]].tolist() == ["anomaly", "b"]
    assert not noted(report, "drift")


def test_drift_is_named(log):
    log["c"] += np.linspace(0, 3, 1100)
    assert noted(judge(log), "drift", "'c'")


def test_few_rows_get_the_exact_limit(log):
    report = find_anomalies(log[:60], log[60:])
    assert report.limit == pytest.approx(UnitSpace.fit(log[:60]).theoretical_limit(0.01))
    assert noted(report, "too few", "exact limit")


def test_labels_are_not_sensors(log, rng):
    i = np.arange(1100)
    labelled = log.assign(
        time=pd.date_range("2026", periods=1100, freq="min"),
        clock=[f"{h}:00" for h in i % 24],
        part=[f"P{n}" for n in i],
        x1=i,
        x2=1.7e9 + np.cumsum(rng.uniform(50, 70, 1100)),
        x3=np.cumsum(rng.integers(0, 3, 1100)),
        x4=i % 250,
        x5=-i,
        date=20260302 + i // 1050,
    )
    report = judge(labelled)
    assert report.space.names == ("a", "b", "c")
    assert list(report.table) == [*labelled.columns[3:], "d2", "verdict", "main_cause"]


def test_sensors_that_only_look_like_labels_are_kept(log):
    log = log.rename(columns={"b": "cycle time", "c": "NO"})
    report = find_anomalies(log[:1000].sort_values("a"), log[1000:])
    assert report.space.names == ("a", "cycle time", "NO")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_constants_and_exact_relations_stay_watched(log, dtype):
    log = log.assign(speed=0.1, total=log.a + log.b).astype(dtype)
    log.loc[1010, "speed"] += dtype(0.001)
    log.loc[1020, "total"] += dtype(0.01)
    report = judge(log)
    assert report.space.names == ("a", "b", "c")
    ruled = report.table[report.table["main_cause"].isin(["speed", "total"])]
    assert ruled["main_cause"].to_dict() == {1010: "speed", 1020: "total"}
    assert (ruled["verdict"] == "anomaly").all()
    assert noted(report, "'speed'", "always 0.1") and noted(report, "'total'", "'a', 'b'")


def test_a_column_that_starts_to_move_in_the_later_normal_rows(log, rng):
    log["valve"] = np.where(np.arange(1100) > 700, rng.normal(size=1100), 0)
    report = judge(log)
    assert "valve" in report.space.names and noted(report, "could not be calibrated")
    assert (report.table["verdict"] == "anomaly").mean() < 0.1


def test_gaps(log, rng):
    log["rare"] = np.where(np.arange(1100) % 10, np.nan, rng.normal(size=1100))
    log["c"] = log["c"].astype(object)
    log.loc[[5, 1001], "a"], log.loc[1002, "b"], log.loc[1003, "c"] = np.nan, np.inf, "BURNOUT"
    report = judge(log)
    assert report.space.names == ("a", "b", "c") and noted(report, "mostly empty", "'rare'")
    assert report.table.index[report.table["verdict"] == "not scored"].tolist() == [
        1001,
        1002,
        1003,
    ]


def test_an_undeclared_error_code_does_not_blind_a_sensor(log):
    log.loc[[100, 700], "a"] = -999
    log.loc[1050, "a"] += 3
    report = judge(log)
    assert report.table.loc[1050, "main_cause"] == "a" and noted(report, "-999", "'a'")


def test_one_glitch_does_not_hide_changes_to_a_constant(log):
    log["speed"] = 60
    log.loc[[30, 1050], "speed"] = 9999, 62
    assert judge(log).table.loc[1050, "main_cause"] == "speed"


def test_a_sensor_that_rises_smoothly_is_no_counter(log):
    log["oil"] = 60 - 40 * np.exp(-np.arange(1100) / 400)
    assert "oil" in judge(log).space.names


def test_columns_match_by_name(log):
    other = log[1000:][["c", "a", "b"]].rename(columns={"a": " A"}).assign(extra=1)
    assert find_anomalies(log[:1000], other).table["d2"].equals(judge(log).table["d2"])
    with pytest.raises(ValueError, match="lack column 'b'"):
        find_anomalies(log, log[["a", "c"]])


def test_arrays_lists_and_single_rows(log):
    expected = judge(log).table["d2"].iloc[0]
    for normal in (log[:1000], log[:1000].to_numpy(), log[:1000].to_numpy().tolist()):
        for new in (log.to_numpy()[1000], log.to_numpy()[1000:1001], log.iloc[1000].tolist()):
            assert find_anomalies(normal, new).table["d2"].tolist() == pytest.approx([expected])
    assert find_anomalies(log[:1000], log.iloc[1000]).table["d2"][1000] == pytest.approx(expected)


def test_bad_input(log):
    for normal, new, message in [
        (log[:3], log, "at least 4 complete normal rows"),
        (log, log[:0], "no new rows"),
        ("log.csv", log, "read_table"),
        (log * 0, log, "constant"),
        (log.astype(str) + " mm", log, "no column of measurements"),
    ]:
        with pytest.raises(ValueError, match=message):
            find_anomalies(normal, new)


def test_the_plant():
    normal = np.vstack([load_plant("normal"), load_plant("later normal")])
    alarms = find_anomalies(normal, load_plant("fault 5")).table["verdict"] == "anomaly"
    assert alarms[:160].mean() <= 0.02 and alarms[160:].mean() > 0.99


def test_the_example_shows_its_three_events():
    table = read_table(example_log(), missing=[-999])
    causes = find_anomalies(table[:960], table[960:]).table["main_cause"]
    assert causes[[1220, 1325, 1402]].tolist() == ["モータ電流", "振動", "設定速度"]


def test_date_and_time_in_two_columns_make_one_label(log):
    log = log.assign(day=pd.Timestamp("2026-04-02"), clock=[f"9:{i % 60:02}" for i in range(1100)])
    assert judge(log).label(1) == "2026-04-02 9:41"


@pytest.mark.filterwarnings("error")
def test_a_users_text_stays_text(log, tmp_path):
    name = "=温度 $\\bad$ <b>"
    log = log.rename(columns={"a": name}).assign(**{"@label": "=1+1", "time": "9:00"})
    log.loc[1050, name] += 9
    report = judge(log)
    assert report._repr_png_().startswith(b"\x89PNG")
    assert "$ &lt;b&gt;" in report._repr_html_() and "$ <b>" not in report._repr_html_()
    path = report.save(tmp_path / "report.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header == ["row", "'@label", "time", "d2", "verdict", "main_cause"]
    assert rows[50][:3] + rows[50][4:] == ["1050", "'=1+1", "9:00", "anomaly", f"'{name}"]


def test_save_replaces_nothing(log, tmp_path):
    log.to_csv(tmp_path / "input.csv", index=False)
    before = (tmp_path / "input.csv").read_bytes()
    with pytest.raises(ValueError, match="not overwritten"):
        judge(log).save(tmp_path / "input.csv")
    assert (tmp_path / "input.csv").read_bytes() == before
    saved = [
        judge(log, false_alarm_rate=r).save(tmp_path / "r.csv").name for r in (0.01, 0.01, 0.3)
    ]
    assert saved == ["r.csv", "r.csv", "r (2).csv"]


def test_a_long_chart_loses_no_alarm(rng):
    scores = rng.chisquare(5, 1_000_000) / 5
    scores[:100_000] += 20
    scores[777_777] = 9.5
    drawn = np.sort(visible_alarms(scores, scores > 5))
    alarms = np.flatnonzero(scores > 5)
    assert 777_777 in drawn and len(drawn) < 2000
    assert set(alarms * 600 // len(scores)) == set(drawn * 600 // len(scores))


def test_rules_are_found_in_a_long_log_too():
    rng = np.random.default_rng(0)
    normal = pd.DataFrame(rng.normal(size=(40_000, 2)), columns=["a", "b"])
    new = pd.DataFrame({"a": [0.0, 0.0], "b": [0.0, 0.0]})
    for column, values in ((normal["a"] + normal["b"], [0, 0.1]), (5.0, [5, 5.1])):
        report = find_anomalies(normal.assign(c=column), new.assign(c=values))
        assert report.table["main_cause"].tolist() == ["", "c"]
