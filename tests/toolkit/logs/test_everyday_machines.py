"""Made-up machines as a factory has them: weekends, weather, warm-ups, lots and sorted files."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from helpers import Baseline, find_anomalies, waveform_features
from mt_toolkit.logs.model import tuning
from tools.make_recordings import RATE, pump

DAY = 144  # rows, ten minutes apart


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def alarms(table):
    return (table["verdict"] == "anomaly").mean()


def slow(rng, rows, memory):
    """Drift with a standard deviation of 1."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=rows))


def steady(rng, rows):
    values = rng.normal([45, 12, 30], [1, 0.3, 1], (rows, 3))
    return pd.DataFrame(values, columns=[*"abc"])


def with_times(table):
    return table.assign(time=pd.date_range("2026-06-01", periods=len(table), freq="10min"))


def test_there_are_at_most_twenty_constants():
    assert len([name for name in vars(tuning) if name.isupper()]) <= 20


@pytest.fixture
def weekday_pump(rng):
    n = 35 * DAY
    runs = np.arange(n) // DAY % 7 < 5
    log = {
        "flow": runs * rng.normal(50, 0.5, n),
        "current": runs * rng.normal(12, 0.2, n),
        "pressure": runs * rng.normal(3, 0.05, n),
        "temperature": 30 + 3 * slow(rng, n, 0.998) + rng.normal(0, 0.1, n),
    }
    return with_times(pd.DataFrame(log).round(2))


def test_no_flow_at_full_current_is_an_anomaly_of_the_flow(weekday_pump):
    weekday_pump.loc[30 * DAY : 30 * DAY + 17, "flow"] = 0
    table = find_anomalies(weekday_pump[: 28 * DAY], weekday_pump[28 * DAY :]).table
    fault = table.loc[30 * DAY : 30 * DAY + 17]
    assert alarms(fault) == 1 and set(fault["main_cause"]) == {"flow"}
    assert alarms(table.drop(fault.index)) < 0.01


def test_a_large_fault_does_not_move_the_blame_to_another_state(weekday_pump):
    weekday_pump.loc[33 * DAY :, "flow"] += 400  # at the weekend
    table = find_anomalies(weekday_pump[: 28 * DAY], weekday_pump[28 * DAY :])
    assert set(table.events["usual range"][:1]) == {"0 to 0"}


@pytest.fixture
def bearing(rng):
    n = 35 * DAY
    weather = 2 * slow(rng, n, 0.997) + 2.5 * np.sin(2 * np.pi * np.arange(n) / DAY)
    return with_times(steady(rng, n).assign(air=18 + weather, bearing=46 + weather)).assign(
        bearing=lambda table: table["bearing"] + rng.normal(0, 0.2, n)
    )


@pytest.mark.parametrize("hour", [0, 6, 18])
def test_a_step_in_a_bearing_that_follows_the_weather_lasts(bearing, hour):
    log, start = bearing.drop(columns="air"), 30 * DAY + 6 * hour
    log.loc[start:, "bearing"] += 10
    table = find_anomalies(log[: 28 * DAY], log[28 * DAY :]).table
    assert alarms(table.loc[: start - 1]) < 0.01 and alarms(table.loc[start : start + 24]) == 1
    if hour != 6:  # at the warmest hour, a cold night can take the bearing most of the way back
        assert alarms(table.loc[start:]) > 0.7
    is_hot = log["bearing"][28 * DAY :] > log["bearing"][: 28 * DAY].max() + 6
    assert not (table["verdict"][is_hot] == "normal").any()


def test_a_creep_in_that_bearing_ends_in_a_lasting_alarm(bearing):
    log = bearing.drop(columns="air")
    log["bearing"] += np.clip((log.index - 28 * DAY) / (4 * DAY), 0, 1) * 20
    table = find_anomalies(log[: 28 * DAY], log[28 * DAY :]).table
    assert alarms(table.loc[32 * DAY :]) > 0.85
    assert not (table.loc[32 * DAY :, "verdict"] == "normal").any()


def test_one_spike_in_a_sensor_that_has_left_its_range_is_not_held(rng):
    log = steady(rng, 1500).assign(oil=np.arange(1500) / 50 + rng.normal(0, 0.2, 1500))
    log.loc[1200:1202, "oil"] += 30
    assert alarms(find_anomalies(log[:1000], log[1000:]).table.loc[1210:]) < 0.02


def test_a_leap_back_ends_the_alarm_though_the_sensor_has_drifted_on(rng):
    log = steady(rng, 1500).assign(oil=np.arange(1500) / 50 + rng.normal(0, 0.1, 1500))
    log.loc[1100:1299, "oil"] += 4
    table = find_anomalies(log[:1000], log[1000:]).table
    assert alarms(table.loc[1100:1299]) == 1 and alarms(table.loc[1305:]) < 0.02


def test_conditions_show_a_small_fault_and_are_never_the_cause(bearing):
    bearing.loc[28 * DAY :, ["air", "bearing"]] += 25  # summer has come
    bearing.loc[32 * DAY :, "bearing"] += 2
    bearing.loc[bearing.index % 50 == 0, "air"] = np.nan
    bearing.loc[bearing.index % 20 == 7, "air"] = -999
    baseline = Baseline.fit(bearing[: 28 * DAY], conditions=["air"])
    table = baseline.score(bearing[28 * DAY :]).table
    assert (table.loc[: 32 * DAY - 1, "verdict"] != "normal").mean() < 0.03
    assert alarms(table.loc[32 * DAY :]) > 0.95 and "air" not in set(table["main_cause"])
    assert baseline.columns.set_index("column").loc["bearing", "smallest shift"] < 1


def test_a_condition_may_act_along_a_curve(rng, tmp_path):
    wind = rng.uniform(0, 15, 3000)
    log = pd.DataFrame({"wind": wind, "power": np.minimum(wind, 11) ** 3 + rng.normal(0, 10, 3000)})
    log.loc[2800:, "power"] -= 100
    baseline = Baseline.fit(log[:2000], conditions="wind")
    table = Baseline.load(baseline.save(tmp_path / "a.json")).score(log[2000:]).table
    assert alarms(table.loc[:2799]) < 0.03 and alarms(table.loc[2800:]) > 0.9
    with pytest.raises(ValueError, match="lack 'wind'"):
        baseline.score(log[["power"]])


def test_a_fixed_limit_alarms_whatever_the_distance_says(bearing):
    limits = {"ＢＥＡＲＩＮＧ": (None, 48), "b": (11.5, None)}
    report = find_anomalies(bearing[: 28 * DAY], bearing[28 * DAY :], limits=limits)
    table, new = report.table, bearing[28 * DAY :]
    is_beyond = (new["bearing"] > 48) | (new["b"] < 11.5)
    assert table["reason"].str.contains("limit that you set").equals(is_beyond.rename("reason"))
    assert alarms(table[is_beyond]) == 1 and set(table["main_cause"][is_beyond]) == {"b", "bearing"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"limits": {"a": 70}}, "lowest and its highest"),
        ({"limits": {"a": (70, 10)}}, "lowest and its highest"),
        ({"limits": {"a": (None, "70")}}, "lowest and its highest"),
        ({"limits": {"a": (np.nan, 70)}}, "lowest and its highest"),
        ({"limits": ["a", 0, 70]}, "lowest and its highest"),
        ({"limits": {"d": (0, 1)}}, "no column 'd'"),
        ({"limits": {"lot": (0, 1)}}, "holds no numbers"),
        ({"conditions": ["lot"]}, "cannot be a condition"),
        ({"conditions": [*"abc"]}, "no column of measurements"),
    ],
)
def test_a_slip_in_limits_or_conditions_is_explained(options, words):
    log = steady(np.random.default_rng(0), 200).assign(lot=[f"L{i}" for i in range(200)])
    with pytest.raises(ValueError, match=words):
        Baseline.fit(log, **options)


def test_the_smallest_shift_is_about_the_smallest_that_is_noticed(bearing):
    log = bearing.drop(columns="air")
    baseline = Baseline.fit(log[: 28 * DAY])
    for name, shift in baseline.columns.set_index("column")["smallest shift"].dropna().items():
        for times, is_noticed in [(0.3, False), (1.5, True)]:
            shifted = log[: 28 * DAY].assign(**{name: log[name] + times * shift})
            assert (alarms(baseline.score(shifted).table) > 0.5) == is_noticed


@pytest.mark.parametrize("rows", [1, 5, DAY])
def test_pieces_with_their_history_are_judged_like_one_file(bearing, rows):
    log = bearing.drop(columns="air").assign(speed=60, shots=np.arange(len(bearing)))
    log.loc[29 * DAY :, "bearing"] += 10  # at midnight
    log.loc[29 * DAY + 10 :, ["b", "speed"]] = 12, 65
    baseline, new = Baseline.fit(log[: 28 * DAY]), log[29 * DAY - rows : 29 * DAY + 40]
    whole = baseline.score(new).table
    pieces = [baseline.score(new[i : i + rows], new[:i]).table for i in range(0, len(new), rows)]
    for result in ("verdict", "main_cause", "reason"):
        assert pd.concat(pieces)[result].tolist() == whole[result].tolist()
    assert "No earlier rows" in repr(baseline.score(new[-5:]))
    assert "No earlier rows" not in repr(baseline.score(new[-5:], before=new))


@pytest.mark.parametrize("dead", [np.nan, -999])
def test_a_switch_is_no_sensor(rng, dead):
    log = steady(rng, 1540).assign(who=np.where(np.arange(1540) // 90 % 2, "佐藤", "鈴木"))
    log.loc[1000:, [*"abc"]] = dead
    assert set(find_anomalies(log[:1000], log[1000:]).table["verdict"]) == {"not scored"}


@pytest.mark.parametrize("noise", [0, 0.02, 1])
def test_a_filter_that_is_not_cleaned(rng, noise):
    drop = 20 + np.where(np.arange(2000) < 1000, np.arange(2000) % 200, np.arange(2000) - 1000) / 5
    log = steady(rng, 2000).assign(drop=drop + rng.normal(0, noise, 2000))
    table = find_anomalies(log[:1000], log[1000:]).table
    assert alarms(table.loc[:1199]) < 0.04 and alarms(table.loc[1700:]) == 1
    assert not (table.loc[1400:, "verdict"] == "normal").any()


@pytest.mark.parametrize("ascending", [True, False])
def test_parts_that_are_sorted_by_a_measurement(rng, ascending):
    parts = steady(rng, 1500)
    parts.loc[1499, "b"] += 8 * 0.3
    normal = parts[:1000].sort_values("b", ascending=ascending)
    for new in (parts[1000:], parts[1000:].sort_values("b")):
        table = find_anomalies(normal, new).table
        assert alarms(table) < 0.03 and table.loc[1499, "main_cause"] == "b"


def test_rows_with_times_may_come_in_any_order(bearing):
    normal, new = bearing[: 28 * DAY], bearing[28 * DAY :]
    mixed = find_anomalies(normal.sort_values("a"), new.sort_values("bearing"))
    assert mixed.table.equals(find_anomalies(normal, new).table)


@pytest.mark.parametrize("days", [3, 10])
def test_a_mould_that_warms_up_every_morning(rng, days):
    row = np.arange(540 * (days + 3)) % 540
    log = steady(rng, len(row))
    log["mould"] = 60 - 35 * np.exp(-row / 15) + rng.normal(0, 0.3, len(row))
    log.loc[len(log) - 200 :, "a"] += 8
    table = find_anomalies(log[: 540 * days], log[540 * days :]).table
    assert alarms(table[:-200]) < 0.01 and alarms(table[-200:]) > 0.95


def test_a_state_needs_enough_rows_for_its_sensors(rng):
    log = rng.normal(size=(1000, 20))
    log[np.arange(1000) % 100 < 10, 0] += 50
    assert len(Baseline.fit(log).machine.states) == 1
    assert len(Baseline.fit(log[:, :5]).machine.states) == 2


@pytest.mark.parametrize(
    ("starts", "values"),
    [([500], np.linspace(70, 200, 20)), ([50, 300, 600, 900], np.full(5, 99))],
    ids=["a gradual excursion", "a purge that comes back"],
)
def test_far_rows_that_are_no_glitch_stay_in_the_fit(rng, starts, values):
    log = steady(rng, 1000)
    for start in starts:
        log.loc[start : start + len(values) - 1, "a"] = values + rng.normal(size=len(values))
    assert "1,000 of 1,000" in Baseline.fit(log).notes[0]


def test_a_warm_up_at_the_start_does_not_blind_it_to_a_broken_relation(rng):
    log = steady(rng, 400).assign(oil=60 - 40 * np.exp(-np.arange(400) / 8))
    log["oil"] += rng.normal(0, 0.05, 400)
    log["twin"] = log["a"] + rng.normal(0, 0.02, 400) + 0.3 * (log.index >= 300)
    assert alarms(find_anomalies(log[:200], log[200:]).table.loc[320:]) > 0.9


def test_a_coarse_sensor_that_flickers_has_no_states(rng):
    """As a real flow meter does: it shows about 32 or 33, and now and then a value between."""
    flow = 32 + rng.integers(0, 2, 1500) + rng.normal(0, 0.005, 1500)
    flow[1000::10] = 32.5
    log = steady(rng, 1500).assign(flow=flow)
    assert alarms(find_anomalies(log[:1000], log[1000:]).table) < 0.03


@pytest.mark.parametrize(
    "lots", [[1041, 1042], [260601, 260602, 260701], [733, 912, 418, 655, 301]]
)
def test_lot_numbers_and_remarks_are_labels(rng, lots):
    lot = np.append(np.repeat(lots, 1000 // len(lots) + 1)[:1000], [987_654] * 500)
    remark = np.where(np.arange(1500) % 97 == 0, rng.choice(["清掃", "給油"], 1500), None)
    log = steady(rng, 1500).assign(lot=lot, 備考=remark)
    table = find_anomalies(log[:1000], log[1000:]).table
    assert (table["verdict"] == "normal").mean() > 0.96
    assert not table["reason"].str.contains("without").any()


@pytest.mark.parametrize("others", [[], ["WARN"], ["WARN", "SETUP"]])
def test_a_status_that_changes_and_a_constant_that_is_missing(rng, others):
    status = np.full(1500, "OK", object)
    status[100 : 100 + len(others)], status[1400:] = others, "ALARM"
    log = steady(rng, 1500).assign(status=status, speed=60)
    report = find_anomalies(log[:1000], log[1000:].drop(columns="speed"))
    assert report.events.loc[0, ["cause", "from", "to"]].tolist() == ["status", 1400, 1499]
    assert any("'speed'" in note for note in report.notes)


def test_a_sensor_whose_scatter_dies_away(rng):
    log = steady(rng, 1500)
    log.loc[1400:, "a"] = 45 + 0.03 * rng.normal(size=100)
    table = find_anomalies(log[:1000], log[1000:]).table.loc[1420:]
    assert ((table["verdict"] == "anomaly") & (table["main_cause"] == "a")).mean() > 0.9


def test_a_smooth_sensor_that_slows_down_is_not_frozen(rng):
    pace = np.where(np.arange(1500) < 1200, 0.01, 0.0001) * np.where(
        np.arange(1500) % 300 < 150, 1, -1
    )
    log = steady(rng, 1500).assign(tank=pace.cumsum())
    assert alarms(find_anomalies(log[:1000], log[1000:]).table) < 0.02


def test_parts_with_a_long_tail_alarm_about_as_often_as_asked():
    shares = []
    for seed in range(10):
        parts = np.random.default_rng(seed).lognormal(0, 0.8, (22_000, 3))
        shares.append(alarms(find_anomalies(parts[:2000], parts[2000:], 0.001).table))
    assert np.mean(shares) < 0.0025


def test_many_spiky_sensors_do_not_flood(rng):
    parts = rng.standard_t(3, (3000, 100))
    assert alarms(find_anomalies(parts[:1000], parts[1000:]).table) < 0.04


def test_a_table_of_frames_may_go_through_a_csv_file(rng):
    seconds = np.arange(40 * 8000) / 8000
    gain = 1 + 0.15 * np.sin(seconds / 5) + 3 * (seconds >= 35)  # it drifts, and then gains 12 dB
    hum = gain * np.sin(2 * np.pi * 120 * seconds) + rng.normal(0, 0.1, len(seconds))
    normal, new = waveform_features(hum[:160_000], 8000), waveform_features(hum[160_000:], 8000)
    direct = find_anomalies(normal, new).table
    saved = [pd.read_csv(io.StringIO(table.to_csv())) for table in (normal, new)]
    assert find_anomalies(*saved).table["verdict"].tolist() == direct["verdict"].tolist()
    assert alarms(direct[:150]) < 0.05 and alarms(direct[150:]) == 1
    assert alarms(find_anomalies(normal, new[155:]).table) == 1  # there from the first frame


def test_recordings_from_days_that_differ_a_little():
    rng, shares = np.random.default_rng(0), []
    for _ in range(20):
        days = [pump(rng, 10, 24.6, gain, 0, 0) for gain in (0, 0.3, rng.uniform(-0.3, 0.6))]
        *normal, new = (waveform_features(day, RATE) for day in days)
        shares.append(alarms(find_anomalies(pd.concat(normal), new).table))
    assert max(shares) < 0.1
