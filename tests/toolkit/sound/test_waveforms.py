"""From a waveform to rows, and from files to a report."""

import numpy as np
import pandas as pd
import pytest
import soundfile

from helpers import (
    Baseline,
    compare_recordings,
    example_recording,
    read_recording,
    waveform_features,
)
from mt_toolkit.sound import files as recordings
from tools.make_recordings import RATE, pump


def tone(hz, rate, seconds=3):
    return np.sin(2 * np.pi * hz * np.arange(seconds * rate) / rate)


def alarms(report):
    return (report.table["verdict"] == "anomaly").mean()


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000, 96000])
def test_a_tone_has_its_power_in_its_band(rate):
    row = waveform_features(2 * tone(2010, rate), rate).iloc[0]
    assert row["1500–3000 Hz"] == pytest.approx(10 * np.log10(2), abs=0.01)
    assert row.filter(like="–").drop("1500–3000 Hz").max() < -50
    assert row.filter(like="crest").item() == pytest.approx(np.sqrt(2), abs=0.01)


@pytest.mark.parametrize("rate", [1, 25, 200, 1000, 3200, 48000])
def test_the_bands_add_up_to_the_mean_square(rate, rng):
    table = waveform_features(rng.normal(0, 3, 200_000), rate)
    top = float(table.columns[-1].split()[-2])
    total = (10 ** (table.filter(like="–") / 10)).sum(axis=1).mean()
    assert total == pytest.approx(9 * top / (rate / 2), rel=0.1)


def test_a_frame_depends_on_nothing_but_its_own_samples(rng):
    signal = rng.normal(size=(500_000, 2))
    signal[300_000:] = 50 * signal[300_000:] + 7
    whole, start = (waveform_features(part, 8000) for part in (signal, signal[:250_123]))
    pd.testing.assert_frame_equal(whole.iloc[: len(start)], start)


def test_gain_shows_but_offset_and_number_type_do_not(rng):
    counts = rng.integers(-32768, 32768, 8000).astype(np.int16)
    plain = waveform_features(counts.astype(float), 8000)
    for same in (counts, counts.tolist(), counts + 1e9, counts[:, None], pd.Series(counts)):
        pd.testing.assert_frame_equal(waveform_features(same, 8000), plain, atol=1e-3)
    rise = waveform_features(counts.astype(np.int32) * 10_000, 8000) - plain
    assert rise.filter(like="–").to_numpy() == pytest.approx(80)


def test_a_long_file_gives_the_same_rows(tmp_path, monkeypatch, rng):
    soundfile.write(tmp_path / "a.wav", rng.normal(0, 0.1, (450_000, 2)), 8000)
    whole = waveform_features(*read_recording(tmp_path / "a.wav"))
    monkeypatch.setattr(recordings, "MOST_IN_MEMORY", 100)
    pd.testing.assert_frame_equal(waveform_features(*read_recording(tmp_path / "a.wav")), whole)


def test_silence_alarms_and_a_gap_is_not_scored(rng):
    baseline = Baseline.fit(waveform_features(rng.normal(size=80_000), 8000))
    new = rng.normal(size=4000)
    new[800:1600], new[2000], new[3000] = 0.1, np.nan, np.inf
    verdicts = baseline.score(waveform_features(new, 8000)).table["verdict"]
    assert list(verdicts) == ["normal", "anomaly", "not scored", "not scored", "normal"]


def test_only_rates_with_the_same_bands_are_compared(rng):
    baseline = Baseline.fit(waveform_features(rng.normal(size=480_000), 48000))
    same_density = rng.normal(size=441_000) * np.sqrt(44100 / 48000)
    assert alarms(baseline.score(waveform_features(same_density, 44100))) < 0.05
    for rate in (12000, 16000, 96000):
        with pytest.raises(ValueError):
            baseline.score(waveform_features(rng.normal(size=rate), rate))


@pytest.mark.parametrize("clock", ["dates", "whole seconds", "numbers"])
def test_a_time_column_is_no_channel_and_shows_missing_rows(rng, clock):
    seconds = np.arange(4000) / 200
    times = pd.Timestamp("2026-04-01") + pd.to_timedelta(seconds, "s")
    column = {"dates": times, "whole seconds": times.floor("s"), "numbers": seconds}[clock]
    table = pd.DataFrame({"時刻": column, "x": rng.normal(size=4000), "上下": 1 + tone(9, 200, 20)})
    table = table.assign(note="ok").drop(range(450, 1050))
    rows = waveform_features(table, 200 if clock == "numbers" else None)
    assert {name.split(":")[0] for name in rows} == {"x", "上下"}
    assert np.flatnonzero(rows.isna().any(axis=1)).tolist() == [2]
    assert rows["上下: 6–12 Hz"].iloc[0] == pytest.approx(-3.01, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((np.zeros(50), 8000), "one frame needs 800"),
        ((np.zeros((3, 9000)), 200), "signal.T"),
        ((np.zeros((9, 200, 3)), 200), "one row per sample"),
        (("pump.wav", 200), "read_recording"),
        (((np.zeros(900), 200),), "read_recording"),
        ((np.zeros(900),), "sample rate is missing"),
        ((np.zeros(900), "200"), "without quotes"),
        ((np.zeros(900), 0), "sample rate is 0"),
        ((np.zeros(900), 200, 0.01), "at least 16 samples"),
        ((np.full(900, np.nan), 200), "Every frame"),
        ((pd.DataFrame({"t": np.arange(900)}), 200), "0 hold a waveform"),
    ],
)
def test_bad_input_is_explained(arguments, words):
    with pytest.raises(ValueError, match=words):
        waveform_features(*arguments)


def test_days_that_differ_in_gain_do_not_hide_a_fault():
    rng = np.random.default_rng(0)

    def day(gain, wear=0):
        return waveform_features(pump(rng, 10, 24.6, gain, 0, wear), RATE)

    baseline = Baseline.fit(pd.concat([day(gain) for gain in (-2, 1, -1, 2, 0)]))
    assert alarms(baseline.score(day(0.5))) < 0.05
    assert alarms(baseline.score(day(-0.5, wear=1))) > 0.9


@pytest.fixture
def files(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    for name, rate, size in [("a", 8000, 0.1), ("loud", 8000, 0.2), ("b", 16000, 0.1)]:
        soundfile.write(f"{name}.wav", rng.normal(0, size, 5 * rate), rate)
    soundfile.write("silent.wav", np.zeros(40_000), 8000)
    for name, size in [("正常", 0), ("今日", 2)]:
        x = rng.normal(size=12_000) + size * tone(30, 200, 60)
        table = pd.DataFrame({"時間": np.arange(12_000) / 200, "振動": x, "他": x[::-1]})
        table.round(4).to_csv(f"{name}.csv", index=False, encoding="cp932")


def test_recordings_at_two_speeds_get_a_unit_space_each(tmp_path, rng):
    for name, size in [("slow", 0.02), ("fast", 0.2), ("between", 0.06), ("again", 0.2)]:
        soundfile.write(tmp_path / f"{name}.wav", rng.normal(0, size, 80_000), 8000)
    healthy = [tmp_path / "slow.wav", tmp_path / "fast.wav"]
    assert alarms(compare_recordings(healthy, tmp_path / "between.wav")) == 1
    assert alarms(compare_recordings(healthy, tmp_path / "again.wav")) < 0.05


def test_a_slightly_louder_day_is_no_fault_but_wear_is(tmp_path, rng):
    for name, gain, wear in [("a", 0, 0), ("b", 0, 0), ("louder", 0.8, 0), ("worn", 0, 1)]:
        soundfile.write(tmp_path / f"{name}.wav", pump(rng, 10, 24.6, gain, 0, wear), RATE)
    healthy = [tmp_path / "a.wav", tmp_path / "b.wav"]
    assert alarms(compare_recordings(healthy, tmp_path / "louder.wav")) < 0.1
    assert alarms(compare_recordings(healthy, tmp_path / "worn.wav")) > 0.9


def test_a_folder_of_healthy_recordings(files, tmp_path):
    (tmp_path / "good").mkdir()
    (tmp_path / "a.wav").rename("good/A.WAV")
    assert alarms(compare_recordings("good", "loud.wav")) == 1
    with pytest.raises(ValueError, match="good is a folder"):
        compare_recordings("loud.wav", "good")


def test_a_csv_column_is_judged(files):
    report = compare_recordings("正常.csv", "今日.csv", "振動", 200)
    assert alarms(report) == 1 and report.events["cause"].iloc[0] == "23–47 Hz"


def test_the_printed_seconds_show_a_wrong_sample_rate(files, capsys):
    report = compare_recordings("正常.csv", "今日.csv", "振動", 50)
    last = (len(pd.read_csv("今日.csv", encoding="latin-1")) // 50) - 1
    assert f"{len(report.table)} frames, from 0 to {last:.1f} seconds" in capsys.readouterr().out


def test_a_missing_ending_is_suggested(files):
    with pytest.raises(ValueError, match="Did you mean 'loud.wav'"):
        compare_recordings(["a.wav"], "loud")


def test_another_gain_is_pointed_out_and_a_fault_is_not_excused(files, capsys):
    compare_recordings([example_recording("monday")], example_recording("worn"))
    assert "gain" not in capsys.readouterr().out
    assert alarms(compare_recordings(["a.wav"], "loud.wav")) == 1
    assert "+6 dB" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((["a.wav"], "b.wav"), "different sample rates"),
        ((["a.wav", "b.wav"], "loud.wav"), "b.wav and a.wav"),
        ((["a.wav"], "./a.wav"), "both a healthy file and the new one"),
        (([example_recording("monday")], "a.wav"), "still the examples"),
        (([], "a.wav"), "a list of healthy files"),
        ((["a.wav"], "lost.wav"), "File not found"),
        ((["silent.wav"], "a.wav"), "too short, or silent"),
        ((["a.wav"], "loud.wav", ["x"]), "is a sound file"),
        ((["正常.csv"], "今日.csv"), "正常.csv: The sample rate is missing"),
        ((["正常.csv"], "今日.csv", ["y"], 200), "no column 'y'"),
    ],
)
def test_a_slip_in_the_settings_is_explained(files, arguments, words):
    with pytest.raises(ValueError, match=words):
        compare_recordings(*arguments)
