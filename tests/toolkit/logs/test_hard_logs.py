"""Made-up logs of the kinds that blind a textbook unit space, or flood it with false alarms."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from helpers import Baseline, find_anomalies, load_plant

T = np.arange(1500)
FAULT = T >= 1400


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def log(rng):
    """1,500 healthy rows. The first 1,000 serve as normal."""
    return pd.DataFrame(rng.normal([45, 12, 30], [1, 0.3, 1], (1500, 3)), columns=[*"abc"])


def judge(log, **choices):
    return find_anomalies(log[:1000], log[1000:], **choices).table


def assert_quiet_then_found(table, cause, at_least=90):
    before, after = table.loc[:1399], table.loc[1400:]
    assert (before["verdict"] == "anomaly").mean() <= 0.03
    assert ((after["verdict"] == "anomaly") & (after["main_cause"] == cause)).sum() >= at_least


def wander(rng, memory=1.0):
    return lfilter([1], [1, -memory], rng.normal(size=1500))


def stop(rows):
    return lambda log, rng: log.mul(np.where(rows, 0.01, 1), axis=0)


NUISANCES = {
    "nothing": lambda log, rng: log,
    "odd rows": lambda log, rng: log.assign(c=log.c.mask((T >= 700) & (T <= 705), 15)),
    "short stop": stop((T >= 700) & (T < 715)),
    "long stop": stop((T >= 700) & (T < 900)),
    "daily stops": stop(T % 350 > 290),
    "-999": lambda log, rng: log.assign(a=log.a.mask((T % 40 == 0) & (T < 1000), -999)),
    "long -999": lambda log, rng: log.assign(a=log.a.mask((T > 100) & (T < 300), -999)),
    "scattered 0": lambda log, rng: log.assign(a=log.a.mask((T % 15 == 0) & (T < 1000), 0)),
    "a stretch of 0": lambda log, rng: log.assign(a=log.a.mask((T >= 300) & (T < 325), 0)),
    "rare valve": lambda log, rng: log.assign(valve=1.0 * (T % 66 == 0)),
    "rare valve in %": lambda log, rng: log.assign(valve=100 * (T % 66 == 0)),
    "purge": lambda log, rng: log.assign(x=rng.uniform(0, 9, 1500) * (T % 190 < 8)),
    "switch at rest": lambda log, rng: log.assign(x=np.where((T % 2) & (T < 1000), "ON", "OFF")),
    "second product": lambda log, rng: log.assign(c=log.c + 15 * (T >= 600)),
    "mixed products": lambda log, rng: log.assign(c=log.c + 15 * rng.integers(0, 4, 1500)),
    "meter": lambda log, rng: log.assign(x=np.cumsum(rng.uniform(0.4, 0.6, 1500))),
    "hours": lambda log, rng: log.assign(x=np.round(T / 60)),
    "lot": lambda log, rng: log.assign(x=T // 300),
    "long lot": lambda log, rng: log.assign(x=T // 600),
    "date serial": lambda log, rng: log.assign(x=46000 + T / 1440),
    "hour of day": lambda log, rng: log.assign(x=T // 12 % 24),
    "countdown": lambda log, rng: log.assign(x=5000 - T),
    "counter reset": lambda log, rng: log.assign(x=T % 1300 * 3),
    "set-point": lambda log, rng: log.assign(x=np.where(T < 1100, 20, 20.1)),
    "spare goes blank": lambda log, rng: log.assign(x=np.where(T < 1100, 0, np.nan)),
    "sensor dies": lambda log, rng: log.assign(b=log.b.mask(T >= 1100)),
    "gaps everywhere": lambda log, rng: log.assign(
        b=log.b.mask(rng.random(1500) < 0.3), c=log.c.mask(rng.random(1500) < 0.3)
    ),
    "answers": lambda log, rng: log.assign(anomaly=1 * FAULT, result=np.where(FAULT, "NG", "OK")),
    "random walk": lambda log, rng: log.assign(x=wander(rng)),
    "long memory": lambda log, rng: log.assign(x=wander(rng, 0.95), y=wander(rng, 0.8)),
    "warming up": lambda log, rng: log.assign(x=60 - 40 * np.exp(-T / 400)),
    "trend": lambda log, rng: log.assign(c=log.c + T / 50),
    "twin wanderers": lambda log, rng: log.assign(
        x=wander(rng), y=lambda t: t.x.mask(T % 50 == 0), z=lambda t: 1.8 * t.x + 32
    ),
    "coarse": lambda log, rng: log.assign(b=log.b.round(), c=(log.c / 5).round() * 5),
    "sum": lambda log, rng: log.assign(total=log.b + log.c),
}


@pytest.mark.parametrize("name", NUISANCES)
def test_a_nuisance_neither_alarms_nor_blinds(log, rng, name):
    log["a"] += 8 * FAULT
    assert_quiet_then_found(judge(NUISANCES[name](log, rng)), "a")


def test_a_smaller_fault_beside_a_rare_valve(log):
    assert_quiet_then_found(judge(log.assign(a=log.a + 5 * FAULT, v=1 * (T % 66 == 0))), "a", 85)


@pytest.mark.parametrize("turn", [1, 7, 100])
def test_a_value_between_two_states(log, rng, turn):
    log["current"] = np.where(FAULT, 7, 2 + 10 * (T // turn % 2)) + rng.normal(0, 0.2, 1500)
    assert_quiet_then_found(judge(log), "current")


def test_ramps_between_states_are_no_alarms(log, rng):
    running = np.convolve(T % 200 < 120, np.ones(5) / 5, "same")
    log["current"] = np.where(FAULT, 7, 2 + 10 * running) + rng.normal(0, 0.1, 1500)
    assert_quiet_then_found(judge(log), "current", 80)


@pytest.mark.parametrize(
    ("name", "values", "size", "rows"),
    [
        ("NO", lambda rng: rng.normal(40, 3, 1500).round(), 24, 90),
        ("pipe ID", lambda rng: rng.normal(200, 2, 1500).round(), 16, 90),
        ("瞬時流量", lambda rng: rng.normal(100 + 20 * (T > 500), 1).round(), 10, 1),
        ("瞬時流量", lambda rng: rng.normal(100 + 20 * (T // 200 % 2), 1).round(), 10, 90),
        ("瞬時流量", lambda rng: 100 + 20 * (T > 500), -50, 1),
        ("tank", lambda rng: 80 - 0.5 * (T % 100), 8, 1),
        ("tank", lambda rng: 80 - 0.5 * (T % 100), -8, 1),
        ("temperature", lambda rng: np.round(40 + T / 100), 8, 1),
    ],
)
def test_a_sensor_that_looks_like_a_counter_is_watched(log, rng, name, values, size, rows):
    assert_quiet_then_found(judge(log.assign(**{name: values(rng) + size * FAULT})), name, rows)


@pytest.mark.parametrize("words", [("OFF", "ON"), (False, True), ("待機", "送液")])
def test_on_with_no_flow(log, rng, words):
    is_on = (T // 50 % 2 == 1) | FAULT
    log["pump"] = np.where(is_on, words[1], words[0])
    log["flow"] = 10 * (is_on & ~FAULT) + rng.normal(0, 0.2, 1500)
    table = judge(log)
    table["main_cause"] = table["main_cause"].astype(str).replace("pump", "flow")
    assert_quiet_then_found(table, "flow")


@pytest.mark.parametrize("frozen", [["b"], ["a", "b", "c"]])
def test_a_frozen_sensor(log, frozen):
    log = log.round(2)
    log.loc[1400:, frozen] = log.loc[1400, frozen].to_numpy()
    table = judge(log)
    assert (table.loc[1420:, "verdict"] == "anomaly").all()
    assert set(table.loc[1420:, "main_cause"]) <= set(frozen)


def test_a_constant_that_moves_alarms_once(log):
    table = judge(log.assign(failure=1 * ((T > 1000) & (T % 50 == 0))))
    blamed = table[table["main_cause"] == "failure"]
    assert (blamed["verdict"] == "anomaly").sum() <= 1 < (blamed["verdict"] == "changed").sum()
    assert table.loc[1050, "verdict"] == "anomaly"


def test_a_creep_in_a_steady_sensor_stays_an_anomaly(log, rng):
    log = log.assign(a=log.a + (T - 1000).clip(0) / 40, x=wander(rng))
    assert (judge(log).loc[1300:, "verdict"] == "anomaly").all()


def test_a_wandering_sensor_that_leaps_alarms_until_it_comes_back(log):
    table = judge(log.assign(c=log.c + T / 50 + 40 * ((T >= 1300) & ~FAULT)))
    assert (table.loc[1300:1399, "verdict"] == "anomaly").all()
    assert set(table.loc[1300:1399, "main_cause"]) == {"c"}
    assert (table.loc[1403:, "verdict"] == "anomaly").mean() < 0.05


def test_two_sensors_that_wander_together_must_stay_together(log, rng):
    ambient = wander(rng)
    log["inlet"] = ambient + rng.normal(0, 0.2, 1500)
    log["outlet"] = ambient + rng.normal(0, 0.2, 1500) + (T - 1400).clip(0) / 10
    table = judge(log)
    table["main_cause"] = table["main_cause"].astype(str).replace("inlet", "outlet")
    assert_quiet_then_found(table, "outlet", 75)


def test_a_small_lasting_shift_is_found_and_ends_when_it_ends(log, rng):
    log["x"] = wander(rng, 0.5)
    log.loc[1200:1299, "a"] += 3
    alarms = judge(log)["verdict"] == "anomaly"
    assert alarms.loc[1220:1299].mean() > 0.9 and alarms.loc[1303:1322].mean() < 1 / 3


@pytest.mark.parametrize("room_wanders", [False, True])
def test_one_bad_part_gives_one_alarm(log, rng, room_wanders):
    log["room"] = wander(rng, float(room_wanders))
    before = judge(log)["verdict"] == "anomaly"
    log.loc[[1100, 1200, 1300], "a"] += [8, 30, 1e6]
    alarms = judge(log)["verdict"] == "anomaly"
    assert alarms.index[alarms & ~before].tolist() == [1100, 1200, 1300]


def test_the_first_row_after_a_night_is_no_jump(log):
    log["time"] = pd.Timestamp("2026") + pd.to_timedelta(T + 900 * (T >= 1200), "min")
    log["c"] += T / 50 - 15 * (T >= 1200)
    log["meter"] = T + 900 * (T >= 1200)
    assert not judge(log).loc[1200:1202, "main_cause"].isin(["c", "meter"]).any()


@pytest.mark.parametrize(("n", "k"), [(30, 3), (60, 40), (40, 100), (300, 300)])
def test_few_rows_per_column(rng, n, k):
    rows = rng.normal(size=(n + 500, k)) + rng.normal(size=(n + 500, 1))
    rows[-1, 1] += 25
    table = find_anomalies(rows[:n], rows[n:]).table
    assert (table["verdict"] == "anomaly").mean() < 0.05
    assert table[["verdict", "main_cause"]].iloc[-1].tolist() == ["anomaly", "column 1"]


@pytest.mark.parametrize("rate", [0.001, 0.01, 0.05])
def test_gaussian_rows_alarm_as_often_as_asked(rng, rate):
    rows = rng.normal(size=(105_000, 4))
    table = find_anomalies(rows[:5000], rows[5000:], rate).table
    assert 0.4 * rate < (table["verdict"] == "anomaly").mean() < 1.5 * rate


@pytest.mark.parametrize("name", NUISANCES)
def test_no_verdict_depends_on_a_later_row(log, rng, name):
    log = NUISANCES[name](log.assign(a=log.a + 3 * FAULT), rng)
    baseline, end = Baseline.fit(log[:1000]), rng.integers(1001, 1500)
    whole, start = baseline.score(log[1000:]).table, baseline.score(log[1000:end]).table
    for result in ("verdict", "main_cause", "reason"):
        assert start[result].tolist() == whole[result].tolist()[: len(start)]
    assert np.allclose(start["d2"], whole["d2"][: len(start)], 1e-4, equal_nan=True)


def test_the_simulated_plant():
    baseline = Baseline.fit(load_plant("normal"))
    tables = [baseline.score(load_plant(f"fault {fault}")).table for fault in range(1, 22)]
    alarms = np.array([table["verdict"] == "anomaly" for table in tables])
    assert alarms[:, :160].mean() <= 0.01 and alarms[:, 160:].mean() >= 0.75


@pytest.mark.parametrize(("n", "stopped"), [(100, 8), (100, 20), (200, 15), (400, 19), (400, 28)])
def test_a_stop_of_any_length_in_a_short_log(log, n, stopped):
    log["a"] += 8 * FAULT
    log[50 : 50 + stopped] *= 0.01
    table = find_anomalies(log[:n], log[1000:]).table
    assert (table.loc[:1399, "verdict"] == "anomaly").mean() <= 0.05
    assert (table.loc[1400:, "main_cause"] == "a").sum() >= 90


@pytest.mark.parametrize("n", [50, 70, 100])
def test_a_short_log_of_many_sensors(rng, n):
    rows = lfilter([1], [1, -0.7], rng.normal(size=(n + 300, 20)), axis=0)
    assert (find_anomalies(rows[:n], rows[n:]).table["verdict"] == "anomaly").mean() < 0.05


def test_a_machine_whose_sensors_all_wander():
    """Random walks do go anywhere in the end. For a while, most of them have room."""
    shares = []
    for seed in range(20):
        rows = np.random.default_rng(seed).normal(size=(1300, 3)).cumsum(axis=0)
        shares.append(
            find_anomalies(rows[:1000], rows[1000:]).table["verdict"].eq("anomaly").mean()
        )
    assert np.median(shares) <= 0.01 and np.mean(shares) <= 0.05
