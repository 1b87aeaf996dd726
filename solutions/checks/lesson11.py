"""11 Vibration and sound: frames, decibels and spectra."""

from typing import Any

import numpy as np
from numpy.fft import irfft, rfft, rfftfreq

from mt_classroom.tutor.exercise import Case, Exercise

TOP, BOTTOM = 32767, -32768


def _level_tables(rng: np.random.Generator) -> list[Case]:
    tables = [np.array([[-20.0, -31.0, -45.0], [-14.0, -22.0, -27.0]])]
    tables += [rng.normal(-30, 8, shape).round(1) for shape in [(3, 3), (1, 4), (6, 8)]]
    return [(table,) for table in tables]


def _frames(signal: np.ndarray, size: int, starts: Any) -> np.ndarray:
    return np.array([signal[start : start + size] for start in starts])


def _signals_to_cut(rng: np.random.Generator) -> list[Case]:
    shapes = [(7, 4, 2), (8, 4, 2), (7, 3, 1), (9, 3, 3), (5, 5, 2), (12, 2, 4), (30, 8, 3)]
    return [(rng.integers(-9, 10, n).astype(float), size, step) for n, size, step in shapes]


def _centred(frames: np.ndarray) -> np.ndarray:
    return frames - frames.mean(axis=1, keepdims=True)


def _moment(frames: np.ndarray, power: int) -> np.ndarray:
    return np.mean(frames**power, axis=1)


def _kurtosis(frames: np.ndarray) -> np.ndarray:
    """Of frames that are centred already."""
    return _moment(frames, 4) / _moment(frames, 2) ** 2


def _spiky_frames(rng: np.random.Generator) -> list[Case]:
    tables = [np.array([[2.0, -2.0, 2.0, -2.0], [5.0, 5.0, 9.0, 5.0]])]
    for shape in [(3, 6), (4, 4), (1, 9), (5, 40)]:
        tables.append((rng.laplace(0, 2, shape) + rng.normal(0, 3, (shape[0], 1))).round(1))
    return [(table,) for table in tables]


def _loud_frames(rng: np.random.Generator) -> list[Case]:
    values = np.array([TOP, BOTTOM, TOP - 1, BOTTOM + 1, 0, 120, -9000], np.int16)
    cases: list[Case] = [(values[[[0, 5, 1], [0, 4, 3]]], 1)]
    return cases + [(rng.choice(values, (3 + i // 8, 5)), i % 3) for i in range(24)]


def _tones(rng: np.random.Generator) -> list[Case]:
    cases: list[Case] = [(np.array([10.0, 11, 10, 9, 10, 11, 10, 9]), 100)]
    for i in range(24):
        n = 12 + 3 * i
        signal = rng.choice([0, 5, -8]) + rng.normal(0, 0.05, n)
        turns = rng.choice(np.arange(1, n // 2), 3, replace=False)
        for count, amplitude in zip(turns, [1, 0.8, 0.6], strict=True):
            signal += amplitude * np.sin(2 * np.pi * (count * np.arange(n) / n + rng.random()))
        cases.append((signal.round(2), int(rng.choice([50, 200, 1000]))))
    return cases


def _strongest(signal: np.ndarray, rate: float) -> float:
    return rfftfreq(len(signal), 1 / rate)[1 + abs(rfft(signal))[1:].argmax()]


def _between(signal: np.ndarray, rate: float, low: float, high: float) -> np.ndarray:
    frequencies = rfftfreq(len(signal), 1 / rate)
    return irfft(rfft(signal) * ((frequencies >= low) & (frequencies <= high)), len(signal))


def _knocked(rng: np.random.Generator) -> list[Case]:
    """Ringing inside the band, and louder ringing at other rates below it and above it."""
    cases: list[Case] = []
    for i in range(20):
        rate, low, high = [(2000, 301, 599), (4000, 601, 1199)][i % 2]
        t = np.arange(rate // 2) / rate
        signal = 2 * np.sin(2 * np.pi * 8 * t) + rng.normal(0, 0.02, len(t))
        per_second = rng.choice(np.arange(10, 42, 2), 3, replace=False)
        for count, pitch, size in zip(per_second, [0.223, 0.071, 0.41], [1, 3, 3], strict=True):
            swell = (1 + np.cos(2 * np.pi * count * t + rng.uniform(0, 6))) ** 2 / 4
            signal += size * swell * np.sin(2 * np.pi * pitch * rate * t)
        unit = 1 if i < 14 else 1e-4  # as for a displacement in metres
        cases.append((unit * signal.round(2), rate, low, high))
    return cases


EXERCISES = {
    "rise_in_db": Exercise(
        answer=lambda before, after: 20 * np.log10(after / before),
        cases=lambda rng: [(2.0, 20.0), (3.0, 6.0), (0.8, 0.2), (1.5, 1.5), (0.02, 0.07)],
        mistakes={
            "That is half the rise. Decibels compare powers, and a power is the RMS squared.": (
                lambda before, after: 10 * np.log10(after / before)
            ),
            "The sign is the wrong way round. A larger `after` is a rise, which is positive.": (
                lambda before, after: 20 * np.log10(before / after)
            ),
            "That is the level of `after` alone. Subtract the level of `before`.": (
                lambda before, after: 20 * np.log10(after)
            ),
            "That is twice the rise. Use the squares with 10, or the plain RMS with 20.": (
                lambda before, after: 40 * np.log10(after / before)
            ),
        },
        suspects={
            "Using np.log, the natural logarithm. Decibels need np.log10.": (
                lambda before, after: 20 * np.log(after / before)
            ),
        },
        hints=(
            "Turn each RMS into a power, and each power into dB. The rise is their difference.",
            "np.log10 is the logarithm, and x**2 is the square.",
            "    level_before = 10 * np.log10(before**2)\n    level_after = ...\n    return ...",
        ),
    ),
    "without_gain": Exercise(
        answer=lambda levels: _centred(levels),
        cases=_level_tables,
        mistakes={
            "Each band's mean over all frames is subtracted. Subtract each frame's mean.": (
                lambda levels: levels - levels.mean(axis=0)
            ),
            "One mean of the whole table is subtracted. Each frame needs its own.": (
                lambda levels: levels - levels.mean()
            ),
            "These levels are divided by their mean. In dB a gain is added, so subtract.": (
                lambda levels: levels / levels.mean(axis=1, keepdims=True)
            ),
        },
        suspects={
            "Leaving out keepdims=True. The means then lie in a row, not beside their frames.": (
                lambda levels: levels - levels.mean(axis=1)
            ),
        },
        hints=(
            "You need one mean for each row. The lesson's frames_of does the same to samples.",
            "axis=1 gives one mean per row, and keepdims=True keeps them as a column.",
            "    means = levels.mean(axis=..., keepdims=True)\n    return ...",
        ),
    ),
    "overlapping_frames": Exercise(
        answer=lambda signal, size, step: np.lib.stride_tricks.sliding_window_view(signal, size)[
            ::step
        ],
        cases=_signals_to_cut,
        mistakes={
            "A frame that ends exactly on the last sample is missing. It is complete: keep it.": (
                lambda x, size, step: _frames(x, size, range(0, len(x) - size, step))
            ),
            "These frames start `size` samples apart. They should start `step` samples apart.": (
                lambda x, size, step: _frames(x, size, range(0, len(x) - size + 1, size))
            ),
            "A frame starts at every sample here. One should start every `step` samples.": (
                lambda x, size, step: _frames(x, size, range(len(x) - size + 1))
            ),
            "These frames share `step` samples. `step` is the distance between their starts.": (
                lambda x, size, step: _frames(x, size, range(0, len(x) - size + 1, size - step))
            ),
        },
        suspects={
            "Starting frames up to the end of the signal. The last ones are then too short.": (
                lambda x, size, step: _frames(x, size, range(0, len(x), step))
            ),
        },
        hints=(
            "List the starts first. The last possible start is len(signal) - size.",
            "range(0, stop, step) counts in steps and ends before stop. A frame is a slice.",
            "    frames = []\n    for start in range(0, ..., step):\n"
            "        frames.append(signal[start : ...])\n    return np.array(frames)",
        ),
    ),
    "frame_kurtosis": Exercise(
        answer=lambda frames: _kurtosis(_centred(frames)),
        cases=_spiky_frames,
        mistakes={
            "That is the result without subtracting each frame's mean first.": _kurtosis,
            "That is the result with the whole table's mean subtracted. Each frame has its own.": (
                lambda frames: _kurtosis(frames - frames.mean())
            ),
            "That is divided by the mean of the squares. Divide by the square of that mean.": (
                lambda frames: _moment(_centred(frames), 4) / _moment(_centred(frames), 2)
            ),
            "Every value is 3 too small. Some programs subtract 3, but here nothing is.": (
                lambda frames: _kurtosis(_centred(frames)) - 3
            ),
            "That is the mean of the 4th powers. The division is still missing.": (
                lambda frames: _moment(_centred(frames), 4)
            ),
        },
        suspects={
            "Using sums where the formula has means.": (
                lambda frames: _kurtosis(_centred(frames)) / frames.shape[1]
            ),
        },
        hints=(
            "Three steps: centre each row, take two means along each row, and divide.",
            "Centre with axis=1 and keepdims=True. (centred**4).mean(axis=1) is the top.",
            "    centred = frames - ...\n    top = (centred**4).mean(axis=1)\n"
            "    mean_square = ...\n    return top / ...",
        ),
    ),
    "clipped_frames": Exercise(
        answer=lambda frames, allowed: np.isin(frames, [TOP, BOTTOM]).sum(axis=1) > allowed,
        cases=_loud_frames,
        mistakes={
            "Only the samples at 32767 are counted. Those at -32768 are clipped too.": (
                lambda frames, allowed: (frames == TOP).sum(axis=1) > allowed
            ),
            "Here -32767 counts as an end, and -32768 does not. That is what np.abs does in 16 "
            "bits, where 32768 does not fit. Compare with each end separately.": (
                lambda frames, allowed: (abs(frames) >= TOP).sum(axis=1) > allowed
            ),
            "Samples at -32767 are counted, but the lower end is -32768.": (
                lambda frames, allowed: (abs(frames.astype(int)) >= TOP).sum(axis=1) > allowed
            ),
            "A frame with exactly `allowed` clipped samples is marked. It needs more than that.": (
                lambda frames, allowed: np.isin(frames, [TOP, BOTTOM]).sum(axis=1) >= allowed
            ),
            "These are the counts. One step remains: compare them with `allowed`.": (
                lambda frames, allowed: np.isin(frames, [TOP, BOTTOM]).sum(axis=1)
            ),
        },
        hints=(
            "Mark the samples that are at either end, count them in each row, and compare.",
            "Join two masks with |, each in its own brackets. .sum(axis=1) counts in each row.",
            "    at_an_end = (frames == 32767) | (...)\n    return at_an_end.sum(axis=...) > ...",
        ),
    ),
    "strongest_frequency": Exercise(
        answer=lambda signal, rate: _strongest(signal, rate),
        cases=_tones,
        mistakes={
            "0 Hz wins when the sensor adds a constant. Subtract the mean first.": (
                lambda x, rate: abs(rfft(x)).argmax() * rate / len(x)
            ),
            "That is the position in the spectrum. Look up its frequency in Hz.": (
                lambda x, rate: _strongest(x, len(x))
            ),
            "That is in turns per sample. For Hz, the sample rate is needed.": (
                lambda x, rate: _strongest(x, 1)
            ),
        },
        suspects={
            "Giving rfftfreq the rate. It wants the time between two samples: 1 / rate.": (
                lambda x, rate: _strongest(x, 1 / rate)
            ),
            "Giving rfftfreq the lesson's 1200. It wants the length of this signal.": (
                lambda x, rate: _strongest(x, rate) * len(x) / 1200
            ),
            "Leaving out np.abs. Each entry of the FFT has two parts, and np.abs gives its size.": (
                lambda x, rate: rfft(x - x.mean()).argmax() * rate / len(x)
            ),
        },
        hints=(
            "Make two arrays of equal length: the size at each frequency, and the frequencies.",
            "np.abs(np.fft.rfft(x)) gives the sizes, and np.fft.rfftfreq(len(x), 1 / rate) the "
            "frequencies. argmax gives the position of the largest value.",
            "    sizes = np.abs(np.fft.rfft(signal - ...))\n"
            "    frequencies = np.fft.rfftfreq(..., ...)\n    return frequencies[...]",
        ),
    ),
    "knock_rate": Exercise(
        answer=lambda signal, rate, low, high: _strongest(
            abs(_between(signal, rate, low, high)), rate
        ),
        cases=_knocked,
        mistakes={
            "That is the pitch of the ringing. Drop the signs first, to see how often it swells.": (
                lambda x, rate, low, high: _strongest(_between(x, rate, low, high), rate)
            ),
            "That is the result for the whole signal. Keep only the band from `low` to `high`.": (
                lambda x, rate, low, high: _strongest(abs(x), rate)
            ),
            "That is the result with the frequencies above `high` still in the signal. "
            "`low` and `high` are in Hz, so compare them with the frequencies. They are not "
            "positions in the spectrum.": (
                lambda x, rate, low, high: _strongest(abs(_between(x, rate, low, rate)), rate)
            ),
            "That is 0 Hz. The bumps are all above 0, so subtract their mean before the FFT.": (
                lambda x, rate, low, high: 0.0
            ),
        },
        hints=(
            "Follow the four steps, one line or two for each. Step 1 needs a mask of frequencies.",
            "spectrum[mask] = 0 removes frequencies. A frequency must go if it is too low OR too "
            "high, so join the two tests with |. np.abs drops the signs.",
            "    spectrum = np.fft.rfft(signal)\n    frequencies = np.fft.rfftfreq(..., ...)\n"
            "    spectrum[(...) | (...)] = 0\n    ringing = np.fft.irfft(spectrum, len(signal))\n"
            "    return strongest_frequency(..., rate)",
        ),
    ),
}
