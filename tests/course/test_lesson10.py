"""What lesson 10 says about Baseline stays true."""

from functools import cache

import numpy as np
import pytest
from scipy.signal import lfilter

from helpers import Baseline, find_anomalies, load_real_log
from mt_toolkit.logs.model import tuning
from tools.in_process import run
from tools.notebooks import ROOT, read

DAY = 288


@cache
def lesson():
    return run(read(ROOT / "notebooks/10_real_machines.ipynb")).names


def test_five_days_are_quiet_and_the_upset_is_named():
    table = load_real_log().drop(columns="tag9")
    report = Baseline.fit(table[: 5 * DAY]).score(table[5 * DAY :])
    assert (report.table["verdict"][: 5 * DAY] == "anomaly").mean() < 0.01
    worst = report.events.iloc[0]
    assert (str(worst["from"].date()), worst["cause"]) == ("2018-01-03", "tag42")


def test_the_lesson_has_the_constants_of_baseline():
    shared = [name for name in vars(tuning) if name.isupper() and name in lesson()]
    assert len(shared) == 13
    assert all(lesson()[name] == getattr(tuning, name) for name in shared)


def test_the_lesson_and_baseline_raise_the_same_alarms_on_the_real_log():
    assert np.array_equal(lesson()["our_alarms"], lesson()["its_alarms"])


@pytest.mark.parametrize("seed", range(6))
def test_the_lesson_and_baseline_raise_the_same_alarms_on_made_up_faults(seed):
    rng, t = np.random.default_rng(seed), np.arange(2400)
    drift = lfilter([0.1], [1, -0.995], rng.normal(size=(2400, 2)), axis=0)
    log = drift @ [[1, 1, 0, 0], [0, 0.3, 2, 0]] + rng.normal(0, [0.1, 0.2, 0.1, 1], (2400, 4))
    log[1300:1400, 2] += 7  # a leap
    log[1500:1600, 3] += 2  # a small shift
    log[1700, 1] -= 9  # a spike
    log[1800:2100, 0] -= 8 * np.sin((t[:300]) * np.pi / 300)  # a creep that comes back
    log[2200:, 3] -= 5
    theirs = find_anomalies(log[:1200], log[1200:]).table["verdict"] == "anomaly"
    assert 400 < theirs.sum() < 1000
    assert np.array_equal(lesson()["find_alarms"](log[:1200], log[1200:]), theirs)
