"""WAV files as recorders really write them."""

import numpy as np
import pytest
import soundfile

from helpers import example_recording, read_recording
from mt_toolkit.sound import files as recordings
from tools import make_recordings

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(8000) / 8000)


def written(path, signal=TONE, **options):
    soundfile.write(path, signal, 8000, **options)
    return path


@pytest.mark.parametrize("kind", ["WAV", "WAVEX", "RF64"])
@pytest.mark.parametrize("bits", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
def test_every_bit_depth_has_the_same_scale(tmp_path, capsys, bits, kind):
    signal, rate = read_recording(written(tmp_path / "ポンプ 1号機.WAV", subtype=bits, format=kind))
    assert rate == 8000 and signal == pytest.approx(TONE, abs=0.01)
    assert not capsys.readouterr().out


def test_channels_are_columns_also_in_a_recording_left_on_disk(tmp_path, monkeypatch):
    path = written(tmp_path / "a.wav", np.column_stack([TONE, TONE / 2]))
    whole, _ = read_recording(path)
    monkeypatch.setattr(recordings, "MOST_IN_MEMORY", 100)
    long, _ = read_recording(path)
    assert whole.shape == long.shape == np.asarray(long).shape == (8000, 2)
    for key in np.s_[:5, -7:, 10:90:3, 7990:9000, 50:20, 3, ::-1, (slice(None), 1)]:
        assert np.array_equal(long[key], whole[key])


def test_a_cut_off_file_gives_what_it_holds(tmp_path, capsys):
    path = written(tmp_path / "a.wav")
    path.write_bytes(path.read_bytes()[:8045])
    assert read_recording(path)[0] == pytest.approx(TONE[:4000], abs=1e-4)
    assert "cut off" in capsys.readouterr().out


@pytest.mark.parametrize("bits", ["PCM_U8", "PCM_16", "FLOAT"])
def test_clipping_is_reported(tmp_path, capsys, bits):
    read_recording(written(tmp_path / "a.wav", (3 * TONE).clip(-1, 1), subtype=bits))
    assert "clipped" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["a.wav", "a.raw"])
@pytest.mark.parametrize("content", [b"", b"RIFF\0\0", b"\0\0\0 ftypM4A " * 9, b"x,y\n1,2\n"])
def test_other_files_are_refused(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"Cannot read {name} as sound"):
        read_recording(tmp_path / name)


def test_missing_and_empty_recordings_are_named(tmp_path):
    with pytest.raises(ValueError, match="File not found"):
        read_recording(tmp_path / "no.wav")
    with pytest.raises(ValueError, match="a.wav holds no sound"):
        read_recording(written(tmp_path / "a.wav", TONE[:0]))
    with pytest.raises(ValueError, match="'monday'"):
        example_recording("mine.wav")


def test_the_examples_are_what_their_script_makes():
    for seed, (name, settings) in enumerate(make_recordings.RECORDINGS.items()):
        made = make_recordings.pump(np.random.default_rng(seed), *settings)
        assert abs(read_recording(example_recording(name))[0] - made).max() < 1e-4
