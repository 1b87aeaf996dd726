"""Lesson 14's cases: each can be solved, every sound answer passes, and nothing is given away."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import Baseline, UnitSpace, case_folder, load_failure, read_table
from helpers.text import BadInput
from mt_classroom.tutor.exercise import by_name
from solutions.checks import case_logs
from solutions.checks.case_logs import DAY, FIRST_DAY

each_seed = pytest.mark.parametrize("seed", range(12))
CASES = ["temperature_case", "pump_case", "saw_case"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def review(name, **decisions):
    exercise = by_name()[name]
    sound, words = exercise.review(exercise.answer() | decisions)
    return sound, "\n".join(words)


def five_days_from(first):
    return [(str(first.date()), str((first + 4 * DAY).date()))]


def sound_decisions(seed):
    pump = case_logs.pump(seed)
    normal = five_days_from(pump.trap_days[1] + DAY)
    return {"seed": seed, "normal": normal, "onset": pump.onset, "cause": pump.cause}


def confirmed(alarms):
    return alarms.rolling(3).sum() == 3


@each_seed
def test_baseline_solves_the_pump_and_no_sensor_limit_does(seed):
    pump = case_logs.pump(seed)
    log, ((first, last),) = pump.log.set_index("time"), sound_decisions(seed)["normal"]
    normal, later = log.loc[first:last], log.loc[pd.Timestamp(last) + DAY :]
    table = Baseline.fit(normal).score(later).table
    alarms = confirmed(table["verdict"] == "anomaly")
    assert (alarms & ~alarms.shift(fill_value=False))[: pump.onset].sum() <= 1
    assert alarms[pump.onset.ceil("D") :].resample("D").mean().min() > 0.4
    cause = table["main_cause"][alarms].value_counts().idxmax()
    onset = alarms[pump.onset :].idxmax()
    assert review("pump_case", **sound_decisions(seed) | {"onset": onset, "cause": cause})[0]

    faulty = log.loc[pump.onset + DAY / 2 :, pump.cause]
    assert faulty.between(normal[pump.cause].min(), normal[pump.cause].max()).mean() > 0.99


@each_seed
def test_the_trap_blinds_a_baseline_in_its_sensor(seed):
    pump = case_logs.pump(seed)
    log, ((first, last),) = pump.log.set_index("time"), sound_decisions(seed)["normal"]
    careful, trusting = (
        Baseline.fit(rows).columns.set_index("column").loc[pump.trap_sensor, "smallest shift"]
        for rows in (log.loc[first:last], log.loc[:"2026-06-14"])
    )
    assert float(trusting) > 2 * float(careful)


@each_seed
def test_the_saw_gives_no_sign_before_a_break(seed):
    saw = case_logs.saw(seed)
    log = saw.log.set_index("time")
    d2 = pd.Series(UnitSpace.fit(log[:720]).d2(log), log.index)
    before = pd.concat(d2[time - DAY / 3 : time][:-1] for time in saw.breaks)
    assert before.mean() == pytest.approx(1, abs=0.2)
    assert d2[saw.breaks].min() > 100
    assert review("saw_case", seed=seed)[0]


@each_seed
def test_exactly_the_clean_periods_before_the_fault_pass(seed):
    pump = case_logs.pump(seed)
    spoilt = set(pd.date_range(*pump.trap_days))
    for first in pd.date_range(FIRST_DAY, periods=24):
        days = pd.date_range(first, periods=5)
        is_clean = spoilt.isdisjoint(days) and days[-1] < pump.onset.normalize()
        decisions = sound_decisions(seed) | {"normal": five_days_from(first)}
        assert review("pump_case", **decisions)[0] == is_clean
    supervisors = sound_decisions(seed) | {"normal": [("2026-06-01", "2026-06-14")]}
    assert not review("pump_case", **supervisors)[0]


def test_a_neighbours_answers_seldom_pass():
    answers = [sound_decisions(seed) for seed in range(1, 41)]
    copied = [review("pump_case", **answer | {"seed": answer["seed"] + 1})[0] for answer in answers]
    assert np.mean(copied) < 0.15
    assert {case_logs.pump(seed).trap for seed in range(12)} == {"offset", "stuck", "repair"}


def test_a_seed_keeps_its_case_so_that_saved_answers_still_pass():
    pumps = [case_logs.pump(seed) for seed in (1, 2, 9)]
    assert [(f"{p.trap_days[0]:%d}", f"{p.trap_days[1]:%d}", p.cause) for p in pumps] == [
        ("05", "09", "vibration"),
        ("04", "07", "pressure"),
        ("01", "04", "current"),
    ]
    assert [p.onset.day for p in pumps] == [21, 25, 21]


@pytest.mark.parametrize(
    "normal",
    [
        ["2026-06-08", "2026-06-12"],
        [["2026/6/8", "2026/6/12"]],
        [("2026-06-08 00:00", "2026-06-12 23:50")],
        [(pd.Timestamp("2026-06-08"), pd.Timestamp("2026-06-20 06:00"))],
        [("２０２６－０６－０８", "2026年6月12日")],
        [("2026-06-01", "2026-06-03"), ("2026-06-10", "2026-06-11")],
    ],
)
def test_a_period_may_be_written_in_many_ways(normal):
    assert review("pump_case", normal=normal)[0]


def test_days_that_are_listed_twice_count_once():
    assert not review("pump_case", normal=[("2026-06-08", "2026-06-10")] * 2)[0]


@pytest.mark.parametrize("name", CASES)
def test_a_slip_gets_a_message_that_gives_nothing_away(name):
    slips = [None, ..., "...", "", [], [()], [(0, 960)], 1e99, np.nan, np.arange(3), "2026-13-45"]
    slips += [[("2026-06-09", "2026-06-01")], [("0001-01-01", "9999-12-31")], {"a": 1}]
    for key in by_name()[name].answer():
        for slip in slips:
            sound, words = review(name, **{key: slip})
            assert not sound and "what happened" not in words
    for slip in slips:
        assert not by_name()[name].review(slip)[0]


@pytest.mark.parametrize(
    "wrong",
    [{"normal": ("2026-06-01", "2026-06-14")}, {"onset": "2026-06-27"}, {"cause": "flow"}],
)
def test_a_wrong_decision_is_not_told_the_date_or_the_sensor(wrong):
    sound, words = review("pump_case", **wrong)
    assert not sound and not re.search(r"\d\d|temperature", words)


@pytest.mark.parametrize("name", ["pump", "saw"])
def test_the_folder_reads_as_the_log(name):
    table, log = read_table(case_folder(name, 3)), getattr(case_logs, name)(3).log
    assert table["time"].tolist() == log["time"].tolist()
    assert np.allclose(table.drop(columns="time"), log.drop(columns="time"))


def test_a_folder_is_reused_and_a_learners_files_are_kept():
    folder = case_folder("pump", 1)
    assert case_folder("pump", np.int64(1)) == folder == Path("output/pump_1")
    (folder / "2026-06-01.csv").write_bytes(b"mine")
    Path("output/pump_1_2").write_bytes(b"mine too")
    assert case_folder("pump", 1) == case_folder("pump", 1) == Path("output/pump_1_3")
    assert (folder / "2026-06-01.csv").read_bytes() == b"mine"
    assert Path("output/pump_1_2").read_bytes() == b"mine too"


@pytest.mark.parametrize(
    ("name", "seed", "words"),
    [
        ("fan", 1, "no case 'fan'"),
        *(("saw", seed, "whole number") for seed in ("1", -1, 1.5, None)),
    ],
)
def test_a_bad_name_or_seed_is_refused_and_writes_nothing(name, seed, words):
    with pytest.raises(BadInput, match=words):
        case_folder(name, seed)
    assert not Path("output").exists()


def test_a_folder_that_cannot_be_written_is_explained():
    Path("output").write_bytes(b"a file")
    with pytest.raises(BadInput, match="Cannot write the folder output/saw_1"):
        case_folder("saw", 1)


def test_the_real_failures_are_in_time_order_and_hold_no_answers():
    bearings, machine = load_failure("bearings"), load_failure("temperature")
    assert bearings.shape == (984, 5) and machine.shape == (22_683, 2)
    assert all((log["time"].diff()[1:] > pd.Timedelta(0)).all() for log in (bearings, machine))
    with pytest.raises(BadInput, match='Choose "bearings" or "temperature"'):
        load_failure("pump")
