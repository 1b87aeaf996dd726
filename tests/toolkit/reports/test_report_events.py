"""Events, first from verdicts that are written out, and then on a report's first page."""

import numpy as np
import pandas as pd
import pytest

from helpers import Baseline, find_anomalies, read_table, waveform_features
from mt_toolkit.logs.model.judging import Findings, Reason
from mt_toolkit.reports import page
from mt_toolkit.reports.events import find_events

ALARM, CHANGE = Reason.ROW, Reason.NEW_PRODUCT


def events_of(*stretches, rate=0.01):
    """Each stretch is rows, reason, cause, D² / limit. Causes 0 and 1 are sensors."""
    found = Findings(None, None, np.full(2000, 0.5), np.zeros(2000, int), np.full(2000, -1))
    for rows, reason, cause, height in stretches:
        found.reason[rows], found.cause[rows], found.over_limit[rows] = reason, cause, height
    events = find_events(found, np.zeros((2000, 2)), [0, 1], rate)
    return events[~events["stray"]][["first", "last", "kind"]].to_numpy().tolist()


def test_one_fault_is_one_event_through_gaps_and_changes_of_verdict(rng):
    rows = np.r_[100:300, 340:600]
    alarms = rows[rng.random(len(rows)) < 0.3]
    stretches = [(rows[::2], CHANGE, 0, 0.9), (np.r_[alarms, 599], ALARM, 0, 1.5)]
    assert events_of(*stretches) == [[100, 599, "anomaly"]]


@pytest.mark.parametrize("rate", [0.01, 0.05])
def test_false_alarms_are_no_events(rng, rate):
    assert events_of((rng.random(2000) < rate, ALARM, 0, 1.3), rate=rate) == []


def test_a_lasting_fault_outranks_one_wild_row_which_is_still_listed():
    events = events_of((np.r_[50], ALARM, 0, 1000), (np.r_[500:530], ALARM, 1, 1.5))
    assert events == [[500, 529, "anomaly"], [50, 50, "anomaly"]]


def test_a_stray_alarm_does_not_turn_a_long_change_into_a_fault():
    events = events_of((np.r_[0:900], CHANGE, 0, 0.9), (np.r_[400], ALARM, 0, 1.1))
    assert events == [[0, 899, "changed"]]


@pytest.mark.parametrize("other", [1, 2], ids=["sensor", "setting"])
def test_a_change_elsewhere_does_not_move_the_start_of_a_fault(other):
    events = events_of((np.r_[0:900], CHANGE, other, 0.9), (np.r_[400:430], ALARM, 0, 2))
    assert events[0] == [400, 429, "anomaly"] and events[1][2] == "changed"


def test_sensors_without_values_are_in_the_headline(log):
    log.loc[1020:, ["a", "b"]] = np.nan
    report = find_anomalies(log[:1000], log[1000:])
    assert report.events.loc[0, ["from", "to", "verdict"]].tolist() == [1020, 1099, "no values"]
    answer, sentence, *_ = page.conclusions(report)
    assert "stopped giving values" in answer and "no values from a, b" in sentence


def test_a_sensor_that_is_always_read_seldom_is_not_dead(log):
    new = log[:600].copy()
    new.loc[new.index % 10 > 0, "a"] = np.nan
    assert "no values" not in find_anomalies(log, new).events["verdict"].tolist()


def test_the_headline_hides_no_kind_of_event(log):
    new = log[:1000].assign(kind="A")
    for start in range(0, 560, 70):
        new.loc[start : start + 5, "a"] += 50
    new.loc[700:760, "b"], new.loc[850:, "kind"] = np.nan, "B"
    headline = " ".join(page.conclusions(Baseline.fit(log.assign(kind="A"), by="kind").score(new)))
    for part in ("Something is wrong", "anomaly in a", "no values from b", "kind changed to B"):
        assert part in headline
    assert "Since row 850, and still at the last row" in headline


def test_a_time_of_day_is_named_with_its_file(log, tmp_path):
    log.insert(0, "time", np.resize(pd.date_range("6:00", periods=550, freq="min").time, 1100))
    log.loc[1050:1060, "a"] += 9
    log[:550].to_csv(tmp_path / "0301.csv", index=False)
    log[550:].to_csv(tmp_path / "0302.csv", index=False)
    table = read_table(tmp_path)
    report = find_anomalies(table[:500], table[500:])
    assert report.events["file"][0] == "0302.csv" and "0302 14:20" in repr(report)


def test_a_recordings_rows_are_named_in_seconds(rng):
    sound = rng.normal(size=80_000)
    sound[60_000:] *= 5
    frames = waveform_features(sound, 2000)
    text = repr(find_anomalies(frames.iloc[:200], frames.iloc[200:]))
    assert "Since 30.0 s" in text and "Normal rows: a table (rows: 200)" in text


def test_a_row_number_in_a_folder_is_named_with_its_file(log, tmp_path):
    log.loc[1050:1060, "a"] += 9
    log[:550].to_csv(tmp_path / "0301.csv", index=False)
    log[550:].to_csv(tmp_path / "0302.csv", index=False)
    table = read_table(tmp_path)
    assert "From 0302 row 500" in repr(find_anomalies(table[:500], table[500:]))


def test_an_event_tells_its_furthest_value_and_not_the_jump_back(rng):
    level = pd.Series(rng.normal(size=3000)).ewm(span=30).mean() * 5 + 80
    level[2200:2600] -= np.linspace(0, 50, 400)
    report = find_anomalies(level[:2000].to_frame("oil"), level[2000:].to_frame("oil"))
    assert report.events["value"][0] == level.min()


def test_a_fixed_limit_is_named_as_the_reason(log):
    report = find_anomalies(log[:1000], log[1000:], limits={"a": (None, 21)})
    assert "limit that you set" in page.conclusions(report)[1] and report._repr_png_()


def test_a_baseline_of_version_1_is_pointed_out_at_the_top(log):
    baseline = Baseline.fit(log)
    baseline.fitted_as = 1
    assert "Fit this baseline again" in page.conclusions(baseline.score(log))[-1]
