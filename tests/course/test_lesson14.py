"""Lesson 14 and its worked cases say what happens. Rebuild them after changing `Baseline`."""

import numpy as np
import pytest

from solutions.checks import case_logs
from tools.in_process import run
from tools.notebooks import ROOT, read


@pytest.fixture(scope="module")
def lesson():
    return run(read(ROOT / "notebooks/14_case_files.ipynb")).names


@pytest.fixture(scope="module")
def cases():
    return run(read(ROOT / "solutions/14_case_files.ipynb")).names


def results(lesson, n):
    table = lesson["compare"](lesson["detectors"] | {"upper": lesson["upper_limits"]}, n)
    return table.set_axis(["events", "share", "hours"], axis=1)


def test_the_measures_on_alarms_worked_by_hand(lesson):
    def alarms(*rows):
        return np.isin(np.arange(1008), rows)  # one week

    assert lesson["event_starts"](alarms(0, 6, 13)).tolist() == [0, 13]
    assert lesson["false_alarms"](alarms(3, 4, 8, 20)) == pytest.approx([2, 400 / 1008])
    assert lesson["false_alarms"](~alarms()) == [1, 100]
    assert lesson["hours_of_warning"](alarms(10, *range(995, 1008, 4))) == 2
    assert lesson["hours_of_warning"](alarms(10, 1001)) == lesson["hours_of_warning"](alarms()) == 0


def test_only_baseline_passes_until_the_lower_limits_are_dropped(lesson):
    events, hours = results(lesson, 300)["events"], results(lesson, 300)["hours"]
    assert events[["sensor limits", "textbook"]].round().tolist() == [10, 25]
    assert events["Baseline"] == events["upper"] == 0
    assert hours.between(70, 80).all() and hours.idxmax() == "textbook"
    assert hours["upper"] >= hours["Baseline"] and round(hours["upper"]) == 75
    z = lesson["healthy_z"].to_numpy()
    assert (z < -4).sum() == 2 and not (z > 4).any()
    assert set(lesson["causes"]) == {"bearing1"}


@pytest.mark.parametrize("n", [50, 100])
def test_a_short_period_gives_the_textbook_a_warning_before_the_fault(lesson, n):
    textbook = results(lesson, n).loc["textbook"]
    assert textbook["share"] > 25 and textbook["hours"] > (981 - 500) / 6


def test_longer_periods(lesson):
    assert results(lesson, 400)["events"].round().tolist() == [0, 10, 0, 0]
    assert (results(lesson, 300)["hours"] - results(lesson, 700)["hours"]).min() > 24
    assert results(lesson, 700)["events"].isna().all()


def test_both_methods_find_the_cold_machine(cases):
    per_day = cases["per_day"]
    assert (per_day.loc["2014-02-08"] > 0.95 * 288).all()
    assert (per_day.loc["2014-02-04":"2014-02-06"] < 12).all(axis=None)
    days_with_alarms = (per_day > 0).mean()
    assert days_with_alarms["limits"] < days_with_alarms["Baseline"] < 0.5


def test_the_supervisors_weeks_blind_the_baseline(cases):
    careful, trusting, limits = cases["pump_alarms"].loc["2026-06-20":].mean()
    assert careful > 0.8 and trusting < 0.1 and limits == 0


def test_the_saws_breaks_alarm_but_are_not_all_warned_of(cases):
    assert cases["breaks"].isin(cases["alarm_times"]).all()
    assert min(cases["warning_per_failure"](cases["alarm_hours"], cases["break_hours"], 8)) == 0


@pytest.mark.parametrize("seed", [5, 9, 10, 17, 428])  # their alarms pause for over an hour
def test_baseline_passes_the_lessons_own_test_on_the_pump(lesson, monkeypatch, seed):
    monkeypatch.setitem(lesson, "QUIET_ROWS", 36)
    pump = case_logs.pump(seed)
    log = pump.log.set_index("time")[pump.trap_days[1] + case_logs.DAY :]
    alarms = lesson["with_baseline"](log[:720], log[720:])
    assert lesson["hours_of_warning"](alarms.to_numpy()) > 72
    assert lesson["false_alarms"](alarms[: pump.onset].to_numpy())[0] <= 2
