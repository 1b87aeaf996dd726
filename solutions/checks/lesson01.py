"""01 Sine wave: arrays and masks."""

from typing import Any

import numpy as np
from numpy import pi, sin

from helpers.tutor.exercise import Exercise


def _signals(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    return [
        (np.array([2.0, -1.0, 0.0, 3.0, -4.0]),),
        (np.array([-3, 0, 2, -1, 5, 0, 1]),),
        (np.array([-1.5, 2.5, -0.5, 1.0, 2.0, -2.0, 0.5]),),
        (np.array([1.0, 2.0, 4.0]),),
        (rng.normal(0.3, 2, 30).round(1),),
    ]


def _times(n: int) -> np.ndarray:
    return np.arange(n) / n


EXERCISES = {
    "sample_times": Exercise(
        answer=lambda n, rate: np.arange(n) / rate,
        cases=lambda rng: [(4, 10), (5, 2), (7, 0.5), (100, 1000), (1, 50)],
        mistakes={
            "You multiplied by the rate. A faster logger has less time between samples.": (
                lambda n, rate: np.arange(n) * rate
            ),
            "The first sample is at time 0. Yours starts one step later.": (
                lambda n, rate: np.arange(1, n + 1) / rate
            ),
            "You divided by n, as the lesson did. Here the step depends on the rate.": (
                lambda n, rate: _times(n)
            ),
            "np.linspace includes its end point, so the steps are too wide.": (
                lambda n, rate: np.linspace(0, n / rate, n)
            ),
            "These are the sample numbers. Turn them into seconds.": lambda n, rate: np.arange(n),
            "You divided by 100, as the lesson did. Use `rate`.": lambda n, rate: (
                np.arange(n) / 100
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
            "np.sin works in radians: one full turn is 2π, and that factor is missing.": (
                lambda t, a, f: a * sin(f * t)
            ),
            "One full turn is 2π. You used π, which is half a turn.": (
                lambda t, a, f: a * sin(pi * f * t)
            ),
            "The amplitude is inside np.sin. It must multiply the result.": (
                lambda t, a, f: sin(a * 2 * pi * f * t)
            ),
            "The frequency is not used.": lambda t, a, f: a * sin(2 * pi * t),
            "The amplitude is not used.": lambda t, a, f: sin(2 * pi * f * t),
            "Amplitude and frequency have changed places.": lambda t, a, f: f * sin(2 * pi * a * t),
            "3.14 is too rough. Use np.pi.": lambda t, a, f: a * sin(2 * 3.14 * f * t),
            "np.sin does not take degrees. One full turn is 2π, not 360.": (
                lambda t, a, f: a * sin(360 * f * t)
            ),
            "The frequency belongs inside np.sin.": lambda t, a, f: a * f * sin(2 * pi * t),
        },
        hints=(
            "The frequency changes what goes into the sine. The amplitude scales what comes out.",
            "np.sin takes a whole array, and np.pi is π. Write every * yourself.",
            "    angle = 2 * np.pi * ... * ...\n    return ... * np.sin(angle)",
        ),
    ),
    "count_above": Exercise(
        answer=lambda x, limit: np.sum(x > limit),
        cases=lambda rng: [(x, limit) for (x,) in _signals(rng) for limit in (1, 2, 9)],
        mistakes={
            "A value equal to the limit is not above it. Use >, not >=.": (
                lambda x, limit: np.sum(x >= limit)
            ),
            "You added the values up. Count them instead.": lambda x, limit: x[x > limit].sum(),
            "A mask is as long as x: it holds the False entries too. Count only the True ones.": (
                lambda x, limit: len(x)
            ),
            "That is the mask. One step remains: count its True entries.": lambda x, c: x > c,
            "These are the values themselves. Say how many there are.": lambda x, c: x[x > c],
            "You compared with 0. Compare with `limit`.": lambda x, limit: np.sum(x > 0),
            "Only the first value is counted. Is `return` inside the loop? Move it to the left.": (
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
            "A value equal to low or high is allowed. Use >= and <=.": (
                lambda x, low, high: x[(x > low) & (x < high)],
                lambda x, low, high: x[(x >= low) & (x < high)],
                lambda x, low, high: x[(x > low) & (x <= high)],
            ),
            "Every value passes one of the two tests. You need both: &, not |.": (
                lambda x, low, high: x
            ),
            "That is the mask. Use it to pick the values: x[mask].": (
                lambda x, low, high: (x >= low) & (x <= high)
            ),
            "Make two masks, each in its own brackets, and join them with &.": (
                lambda x, low, high: x[low <= x <= high]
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
            "You set the positive values to 0, and kept the negative ones.": (
                lambda x: np.minimum(x, 0)
            ),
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
            "You used the sum of the squares. Use their mean.": lambda x: np.sqrt(np.sum(x**2)),
            "You took the mean before squaring, so plus and minus cancelled. Square first.": (
                lambda x: abs(x.mean())
            ),
            "You took the root before the mean. The root comes last.": lambda x: abs(x).mean(),
            "That is the standard deviation, which first subtracts the mean. RMS does not.": np.std,
            "x * 2 doubles. To square, write x**2.": lambda x: np.sqrt(np.mean(x * 2)),
            "** 1 / 2 divides by 2. For a root, use np.sqrt.": lambda x: np.mean(x**2) / 2,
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
            "You count crossings in both directions. Count only the upward ones.": (
                lambda x: np.sum((x[:-1] > 0) != (x[1:] > 0))
            ),
            "You count the downward crossings: before and after have changed places.": (
                lambda x: np.sum((x[1:] <= 0) & (x[:-1] > 0))
            ),
            "A rise that starts at exactly 0 counts too: the value before is <= 0.": (
                lambda x: np.sum((x[:-1] < 0) & (x[1:] > 0))
            ),
            "The last value is compared with the first. They are not neighbours.": (
                lambda x: np.sum((np.roll(x, 1) <= 0) & (x > 0))
            ),
            "A mask's length counts its False entries too. Sum it instead.": lambda x: len(x) - 1,
        },
        hints=(
            "Make two arrays of equal length: each value, and the value that follows it.",
            "x[:-1] is all but the last value. x[1:] is all but the first.",
            "    before = x[:-1]\n    after = ...\n    return ((...) & (...)).sum()",
        ),
    ),
}
