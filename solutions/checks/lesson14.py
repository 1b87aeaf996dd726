"""14 Case files: two tools for an acceptance test, and three cases to decide."""

from typing import Any

import numpy as np

from mt_classroom.tutor.exercise import Exercise

from . import case_reviews
from .case_reviews import review


def _alarms(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [(np.array([True, True, True, False, True, True]), 2), (np.array([True, True]), 3)]
    return cases + [(rng.random(12) < 0.7, rows) for rows in (1, 2, 3, 4) * 5]


def _in_a_row(alarms: Any) -> np.ndarray:
    """For each row, how many alarms in a row end there."""
    counts = [0]
    for alarm in alarms:
        counts.append(counts[-1] + 1 if alarm else 0)
    return np.array(counts[1:])


def _starts_and_failures(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [
        (np.array([2.0, 15.5, 18, 41]), np.array([20.0, 40]), 10),
        (np.array([]), np.array([5.0]), 3),
        (np.array([1.5, 4.5]), np.array([8, 30]), 8),
        (np.array([4.5, 19.5]), np.array([5.0, 20]), 3),
    ]
    for longest in (3, 5, 8) * 6:
        starts, failures = (np.sort(rng.choice(40, n, replace=False)) for n in (9, 3))
        cases.append((starts, failures, longest))
    return cases


def _warnings(starts: Any, failures: Any, longest: float, pick: Any = max) -> np.ndarray:
    leads = [[f - start for start in starts if 0 <= f - start <= longest] for f in failures]
    return np.array([pick(lead, default=0) for lead in leads], float)


EXERCISES = {
    "confirmed_alarms": Exercise(
        answer=lambda alarms, rows: _in_a_row(alarms) >= rows,
        cases=_alarms,
        mistakes={
            "These wait one row too long. The row itself counts as one of the `rows`.": (
                lambda alarms, rows: _in_a_row(alarms) > rows
            ),
            "Only one row of each run is True. The alarm must stay on while the run lasts.": (
                lambda alarms, rows: _in_a_row(alarms) == rows
            ),
            "These are confirmed by later rows. A live detector knows only the rows so far.": (
                lambda alarms, rows: _in_a_row(alarms[::-1])[::-1] >= rows
            ),
            "The count goes on through a quiet row. It must start again from 0 there.": (
                lambda alarms, rows: alarms.cumsum() >= rows,
                lambda alarms, rows: alarms & (alarms.cumsum() >= rows),
            ),
            "Some of the first `rows - 1` entries are True. Too few rows have come by then.": (
                lambda alarms, rows: np.array(
                    [alarms[i - rows + 1 : i + 1].all() for i in range(len(alarms))]
                ),
                lambda alarms, rows: (
                    _in_a_row(alarms) >= np.arange(1, len(alarms) + 1).clip(0, rows)
                ),
            ),
        },
        hints=(
            "Walk through the rows, and count the alarms in a row. A quiet row resets the count.",
            "np.zeros(len(alarms), dtype=bool) makes a mask of False to fill.",
            "    result = np.zeros(len(alarms), dtype=bool)\n    count = 0\n"
            "    for i in range(len(alarms)):\n        if alarms[i]:\n            count = ...\n"
            "        else:\n            count = ...\n        result[i] = ...\n    return result",
        ),
    ),
    "warning_per_failure": Exercise(
        answer=lambda starts, failures, longest: _warnings(starts, failures, longest),
        cases=_starts_and_failures,
        mistakes={
            "These come from the latest event in time. The earliest one gives the warning.": (
                lambda starts, failures, longest: _warnings(starts, failures, longest, min)
            ),
            "Events from long before are counted. Keep to `longest` hours before each failure.": (
                lambda starts, failures, longest: _warnings(starts, failures, np.inf)
            ),
            "These are the times at which the events began. Return the hours to the failure.": (
                lambda starts, failures, longest: np.array(
                    [
                        min(starts[(f - longest <= starts) & (starts <= f)], default=0)
                        for f in failures
                    ]
                )
            ),
            "An event exactly `longest` hours before a failure is left out. It counts.": (
                lambda starts, failures, longest: _warnings(starts, failures, longest - 1e-9)
            ),
            "Whole-number failures lose the decimals. np.zeros(len(failures)) has room for them.": (
                lambda starts, failures, most: _warnings(starts, failures, most).astype(
                    failures.dtype
                )
            ),
        },
        hints=(
            "For each failure, find how long before it each event began. Keep those in the window.",
            "Join two masks with &. An empty array has no .max(), so ask mask.any() first.",
            "    result = np.zeros(len(failures))\n    for i in range(len(failures)):\n"
            "        ahead = failures[i] - starts\n        in_window = (...) & (...)\n"
            "        if in_window.any():\n            result[i] = ...\n    return result",
        ),
    ),
    "temperature_case": Exercise(
        answer=lambda: {
            "normal": [("2013-12-03", "2013-12-09")],
            "onset": "2014-02-07",
            "use": "limits",
        },
        cases=lambda rng: [()],
        review=review(("normal", "onset", "use"), case_reviews.temperature),
        mistakes={},
        hints=(
            "Plot the whole log first. Take an early stretch with only everyday dips as normal.",
            "Read report.events. Then try a fixed limit: which days have a row below it?",
            "    normal = machine.loc[... : ...]\n    later = machine.loc[... :]\n"
            '    alarms = later["temperature"] < ...\n    per_day = alarms.resample("D").sum()\n'
            "    per_day[per_day > 0]",
        ),
    ),
    "pump_case": Exercise(
        answer=lambda: {
            "seed": 0,
            "normal": [("2026-06-08", "2026-06-14")],
            "onset": "2026-06-20",
            "cause": "temperature",
            "use": "Baseline",
        },
        cases=lambda rng: [()],
        review=review(("seed", "normal", "onset", "cause", "use"), case_reviews.pump),
        mistakes={},
        hints=(
            "Do not take anyone's word for the normal period. Plot it, and read the record.",
            "pump.plot(subplots=True) draws every sensor. Use .loc to look closely at a few days.",
            "    normal = pump.loc[... : ...]\n    later = pump.loc[... :]\n"
            "    table = Baseline.fit(normal).score(later).table\n"
            '    alarms = table["verdict"] == "anomaly"\n    print(alarms.resample("D").sum())\n'
            '    print(table["main_cause"][alarms].value_counts())',
        ),
    ),
    "saw_case": Exercise(
        answer=lambda: {
            "seed": 0,
            "normal": [("2026-06-01", "2026-06-07")],
            "warning_hours": 0,
            "use": "nothing",
        },
        cases=lambda rng: [()],
        review=review(("seed", "normal", "warning_hours", "use"), case_reviews.saw),
        mistakes={},
        hints=(
            "Finding a failure is one thing, and warning of it is another. Measure the warning.",
            "Put the start of each event in report.events beside the times in the record.",
            "    normal = saw.loc[... : ...]\n    later = saw.loc[... :]\n"
            '    print(Baseline.fit(normal).score(later).events["from"])\n'
            "    saw.loc[... : ...].plot(subplots=True)  # the day of one break",
        ),
    ),
}
