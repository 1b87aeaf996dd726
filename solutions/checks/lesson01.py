"""01 Sine wave: arrays and masks."""

from typing import Any

import numpy as np
from numpy import pi, sin

from mt_classroom.tutor.exercise import Exercise

# With a step in decimals, np.arange gives one value too many for some of these.
ROUNDING_TRAPS = [(3, 10), (7, 100), (7, 25), (21, 0.7), (5, 3), (9, 7), (5, 49), (100, 1000)]


def _signals(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    return [
        (np.array([2.0, -1.0, 0.0, 3.0, -4.0]),),
        (np.array([-3, 0, 2, -1, 5, 0, 1]),),
        (np.array([-1.5, 2.5, -0.5, 1.0, 2.0, -2.0, 0.5]),),
        (np.array([1.0, 2.0, 4.0]),),
        (np.array([-2.0, -0.5, 0.0, 0.0, -1.0]),),
        (np.array([0.0, 0.004, -0.002, 0.0, 0.25, 12.5]),),
        (rng.normal(0.3, 2, 30).round(1),),
    ]


def _times(n: int) -> np.ndarray:
    return np.arange(n) / n


EXERCISES = {
    "sample_times": Exercise(
        answer=lambda n, rate: np.arange(n) / rate,
        cases=lambda rng: [(4, 10), (5, 2), (7, 0.5), (1, 50), *ROUNDING_TRAPS],
        mistakes={
            "Some inputs give one value too many. A step in decimals is not exact, so count in "
            "whole numbers first, then divide.": (
                lambda n, rate: np.arange(0, n * (1 / rate), 1 / rate),
                lambda n, rate: np.arange(0, n / rate, 1 / rate),
            ),
            "These times are `rate` seconds apart. They should be 1 / rate seconds apart.": (
                lambda n, rate: np.arange(n) * rate
            ),
            "The first sample is at time 0. Yours starts one step later.": (
                lambda n, rate: np.arange(1, n + 1) / rate
            ),
            "These times are 1 / n apart, as in the lesson. Here the step depends on the rate.": (
                lambda n, rate: _times(n)
            ),
            "The last time is n / rate, one step too late, so the steps are too wide.": (
                lambda n, rate: np.linspace(0, n / rate, n)
            ),
            "These are the sample numbers. Turn them into seconds.": lambda n, rate: np.arange(n),
            "These times are always 0.01 apart. The step must follow `rate`.": (
                lambda n, rate: np.arange(n) / 100
            ),
            "That is one number. Start from an array of all the sample numbers.": (
                lambda n, rate: n / rate
            ),
        },
        hints=(
            "At 10 samples per second, sample number 3 is taken at 3 / 10 seconds.",
            "np.arange(n) gives the sample numbers. Dividing an array divides every value.",
            "    numbers = np.arange(...)\n    return numbers / ...",
        ),
    ),
    "wave": Exercise(
        answer=lambda t, amplitude, frequency: amplitude * sin(2 * pi * frequency * t),
        cases=lambda rng: [(_times(8), 2, 1), (_times(12), 0.5, 3), (np.arange(6), 3, 0.1)],
        mistakes={
            "This wave is 2π times too slow. np.sin works in radians: one full turn is 2π.": (
                lambda t, a, f: a * sin(f * t)
            ),
            "This wave has half the frequency. One full turn is 2π, and π is half a turn.": (
                lambda t, a, f: a * sin(pi * f * t)
            ),
            "The amplitude changes this wave's speed. It must multiply the result of np.sin.": (
                lambda t, a, f: sin(a * 2 * pi * f * t)
            ),
            "This wave always has the frequency 1.": lambda t, a, f: a * sin(2 * pi * t),
            "This wave always has the amplitude 1.": lambda t, a, f: sin(2 * pi * f * t),
            "Amplitude and frequency have changed places.": lambda t, a, f: f * sin(2 * pi * a * t),
            "This is the wave for π = 3.14, which is too rough. Use np.pi.": (
                lambda t, a, f: a * sin(2 * 3.14 * f * t)
            ),
            "This is the wave for a turn of 360. np.sin takes radians: one full turn is 2π.": (
                lambda t, a, f: a * sin(360 * f * t)
            ),
            "The frequency changes this wave's height. It belongs inside np.sin.": (
                lambda t, a, f: a * f * sin(2 * pi * t)
            ),
        },
        hints=(
            "The frequency changes what goes into the sine. The amplitude scales what comes out.",
            "np.sin takes a whole array, and np.pi is π. Write every * yourself.",
            "    angle = 2 * np.pi * ... * ...\n    return ... * np.sin(angle)",
        ),
    ),
    "count_above": Exercise(
        answer=lambda x, limit: np.sum(x > limit),
        cases=lambda rng: [(x, limit) for (x,) in _signals(rng) for limit in (1, 2, 9, -0.5)],
        mistakes={
            "A value equal to the limit is counted, but it is not above the limit.": (
                lambda x, limit: np.sum(x >= limit)
            ),
            "That is the sum of the values above the limit. Count them instead.": (
                lambda x, limit: x[x > limit].sum()
            ),
            "That is the length of x, or of a mask with its False entries. "
            "Count only the True ones.": lambda x, limit: len(x),
            "That is the mask. One step remains: count its True entries.": lambda x, c: x > c,
            "These are the values themselves. Say how many there are.": lambda x, c: x[x > c],
            "That is the number of values above 0. Compare with `limit`.": (
                lambda x, limit: np.sum(x > 0)
            ),
        },
        suspects={
            "Counting only the first value, as a `return` inside the loop does.": (
                lambda x, limit: int(x[0] > limit)
            ),
        },
        hints=(
            "Ask the question of every value at once, then count the yes answers.",
            "A comparison gives a mask. In a sum, True counts as 1 and False as 0.",
            "    mask = x > ...\n    return np.sum(...)",
        ),
    ),
    "within": Exercise(
        answer=lambda x, low, high: x[(x >= low) & (x <= high)],
        cases=lambda rng: [(x, *band) for (x,) in _signals(rng) for band in ((-1, 2), (0.5, 3))],
        mistakes={
            "A value equal to low or high is left out, but both are allowed.": (
                lambda x, low, high: x[(x > low) & (x < high)],
                lambda x, low, high: x[(x >= low) & (x < high)],
                lambda x, low, high: x[(x > low) & (x <= high)],
            ),
            "That is the mask. Use it to pick the values: x[mask].": (
                lambda x, low, high: (x >= low) & (x <= high)
            ),
            "Make two masks, each in its own brackets, and join them with &.": (
                lambda x, low, high: x[low <= x <= high]
            ),
        },
        suspects={
            "Joining the two tests with |, which every value passes. Both must hold: &.": (
                lambda x, low, high: x
            ),
        },
        hints=(
            "A value must pass two tests: not below low, and not above high.",
            "(first mask) & (second mask) is True where both are. The brackets are needed.",
            "    mask = (x >= ...) & (...)\n    return x[...]",
        ),
    ),
    "rectify": Exercise(
        answer=lambda x: np.maximum(x, 0),
        cases=_signals,
        mistakes={
            "The negative values are flipped to positive. They should become 0.": np.abs,
            "The negative values are removed. Keep their places, with 0 in them.": (
                lambda x: x[x > 0],
                lambda x: x[x >= 0],
            ),
            "The positive values have become 0 and the negative ones are kept: the "
            "wrong way round.": lambda x: np.minimum(x, 0),
        },
        hints=(
            "Make a copy, then overwrite only the negative places in it.",
            "x.copy() makes a separate array. A mask also works on the left of =.",
            "    y = x.copy()\n    y[...] = 0\n    return y",
        ),
    ),
    "rms": Exercise(
        answer=lambda x: np.sqrt(np.mean(x**2)),
        cases=_signals,
        mistakes={
            "That is the mean square. The root is still missing.": lambda x: np.mean(x**2),
            "That is the root of the sum of the squares. RMS uses their mean.": (
                lambda x: np.sqrt(np.sum(x**2))
            ),
            "That is the size of the mean, in which plus and minus cancel. "
            "Square before the mean.": lambda x: abs(x.mean()),
            "That is the mean size of the values. In RMS, the root comes after the mean.": (
                lambda x: abs(x).mean()
            ),
            "That is the standard deviation, which first subtracts the mean. RMS does not.": np.std,
            "That is half the mean square, not its root. For a root, use np.sqrt.": (
                lambda x: np.mean(x**2) / 2
            ),
        },
        suspects={
            "Doubling with x * 2. To square, write x**2.": lambda x: np.sqrt(np.mean(x * 2)),
        },
        hints=(
            "Read the name backwards: square, then mean, then root.",
            "x**2 squares every value. Then np.mean and np.sqrt.",
            "    squares = ...\n    return np.sqrt(...)",
        ),
    ),
    "count_cycles": Exercise(
        answer=lambda x: np.sum((x[:-1] <= 0) & (x[1:] > 0)),
        cases=_signals,
        mistakes={
            "That counts crossings in both directions. Count only the upward ones.": (
                lambda x: np.sum((x[:-1] > 0) != (x[1:] > 0))
            ),
            "That counts the downward crossings. Count the upward ones.": (
                lambda x: np.sum((x[1:] <= 0) & (x[:-1] > 0))
            ),
            "A rise that starts at exactly 0 is missed. The value before may be <= 0.": (
                lambda x: np.sum((x[:-1] < 0) & (x[1:] > 0))
            ),
            "A rise from the last value to the first is counted, but they are not neighbours.": (
                lambda x: np.sum((np.roll(x, 1) <= 0) & (x > 0))
            ),
            "That is the number of all the steps, with or without a crossing. "
            "Sum a mask to count.": lambda x: len(x) - 1,
        },
        hints=(
            "Make two arrays of equal length: each value, and the value that follows it.",
            "x[:-1] is all but the last value. x[1:] is all but the first.",
            "    before = x[:-1]\n    after = ...\n    return ((...) & (...)).sum()",
        ),
    ),
}
