"""Judge the decisions in lesson 14's cases. Reading this file gives the cases away.

A decision is judged by what happened to the machine, never by what a detector says.
"""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import pandas as pd

from helpers.text import BadInput, quoted, refusal, tr

from . import case_logs
from .case_logs import DAY

Period = tuple[pd.Timestamp, pd.Timestamp]  # from the first, up to but not including the second
Review = Callable[[Any], tuple[bool, list[str]]]

LEAST_NORMAL_DAYS = 5
USES = ("Baseline", "limits", "nothing")
DATE = re.compile(r"\s*(\d{4})\D(\d\d?)\D(\d\d?)日?(?:[ T]*(\d\d?):(\d\d)(?::\d\d)?)?\s*")
MADE_UP_LOG = (case_logs.FIRST_DAY, case_logs.FIRST_DAY + case_logs.DAYS * DAY)

# Whole days. The publishers' marks decide, with the day of the shutdown read from a plot.
TEMPERATURE_LOG = (pd.Timestamp("2013-12-02"), pd.Timestamp("2014-02-20"))
SHUTDOWN = (pd.Timestamp("2013-12-16 06:00"), pd.Timestamp("2013-12-16 19:00"))
FIRST_TROUBLE = pd.Timestamp("2014-01-28")
EARLY_SIGNS = pd.to_datetime(["2014-01-27", "2014-01-28", "2014-02-02", "2014-02-03"])
FAILURE_DAYS = pd.to_datetime(["2014-02-07", "2014-02-08", "2014-02-09"])


def review(keys: tuple[str, ...], judge: Callable[..., list[str]]) -> Review:
    """`judge` raises its first doubt, which gives no answer away. With none, it tells the story."""

    def reviewed(decisions: Any) -> tuple[bool, list[str]]:
        if not isinstance(decisions, dict):
            return False, [tr("return your decisions in curly brackets, as the task shows.")]
        if missing := [key for key in keys if decisions.get(key, ...) is ...]:
            return False, [tr("these decisions are still missing: {keys}.", keys=quoted(missing))]
        try:
            story = judge(*(decisions[key] for key in keys))
        except BadInput as doubt:
            return False, [tr("look at one decision again."), str(doubt)]
        return True, [tr("your decisions are sound. Here is what happened."), *story]

    return reviewed


def _span(written: Any, key: str) -> Period:
    """The whole of a day, or the moment if a time of day is given too."""
    if found := DATE.fullmatch(normalize("NFKC", str(written))):
        year, month, day, hour, minute = (int(part or 0) for part in found.groups())
        try:
            start = pd.Timestamp(year=year, month=month, day=day, hour=hour, minute=minute)
            return start, start if found[4] else start + DAY
        except (ValueError, OverflowError):
            pass
    raise refusal(
        'In "{key}", {written!r} is not a date. Write it in quotes, with the year first: '
        '"2025-12-31".',
        key=key,
        written=written,
    )


def _normal_periods(written: Any, log: Period) -> list[Period]:
    pairs = list(written) if isinstance(written, list | tuple) else []
    if pairs and not isinstance(pairs[0], list | tuple):
        pairs = [pairs]
    if not pairs or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise refusal('Write "normal" as a first and a last day: [("2025-12-01", "2025-12-07")].')
    periods = [(_span(first, "normal")[0], _span(last, "normal")[1]) for first, last in pairs]
    if not all(log[0] <= start < end <= log[1] for start, end in periods):
        raise refusal(
            'Each period in "normal" must run forwards, between {first} and {last}.',
            first=log[0].date(),
            last=(log[1] - DAY).date(),
        )
    hours = {
        hour for period in periods for hour in pd.date_range(*period, freq="h")[:-1].floor("h")
    }
    if len(hours) < 24 * LEAST_NORMAL_DAYS - len(periods):  # 23:50 counts as the end of its day
        raise refusal('"normal" needs at least five days, to show how the machine varies.')
    return periods


def _overlaps(periods: list[Period], other: Period) -> bool:
    return any(start < other[1] and other[0] < end for start, end in periods)


def _choice(written: Any, key: str, choices: Any) -> str:
    for choice in choices:
        if normalize("NFKC", str(written)).strip().lower() == choice.lower():
            return str(choice)
    raise refusal('"{key}" must be one of {choices}.', key=key, choices=quoted(list(choices)))


def _must_end_before(periods: list[Period], trouble: pd.Timestamp) -> None:
    if max(end for _, end in periods) > trouble:
        raise refusal(
            '"normal" reaches into the trouble, or past it. Fit on earlier days, so that the '
            "trouble is left for the test."
        )


def temperature(normal: Any, onset: Any, use: Any) -> list[str]:
    periods, day = _normal_periods(normal, TEMPERATURE_LOG), _span(onset, "onset")[0].normalize()
    use = _choice(use, "use", USES)
    if _overlaps(periods, SHUTDOWN):
        raise refusal('"normal" holds the planned shutdown. A cold machine would become normal.')
    _must_end_before(periods, FIRST_TROUBLE)
    if day == FAILURE_DAYS[-1]:
        raise refusal('The trouble was already there before the day in "onset". Find its start.')
    if day not in EARLY_SIGNS and day not in FAILURE_DAYS:
        raise refusal(
            'The failure did not begin on the day in "onset". Which event, apart from the planned '
            "shutdown, is both deep and long? Plot the days around it, and find where it starts."
        )
    if use == "nothing":
        raise refusal(
            'For "use", compare the failure with the everyday dips. Is there really no rule that '
            "tells them apart?"
        )
    story = [
        tr(
            "The temperature began to fall on 7 February, and was below 45 for most of 8 February "
            "and the next morning. That is the failure."
        ),
        tr(
            "The publishers also marked 27 to 29 January, when it ran cool. They say that a change "
            "which is hard to detect led to the failure. There is another deep dip on 3 February."
        ),
        tr(
            "With one sensor there is no relation to break, so a fixed lower limit is as sound as "
            "Baseline, and easier to explain."
        ),
    ]
    if day in EARLY_SIGNS:
        story.append(
            tr(
                "Your onset counts, because that dip may have been an early sign. But the machine "
                "recovered from it, so in a report, name 7 February as well."
            )
        )
    if use == "Baseline":
        story.append(
            tr(
                "Baseline may also alarm on everyday dips. Count its false events: if there are "
                "more than two per week, it needs exercise 1 to pass the plant's test."
            )
        )
    return story


def pump(seed: Any, normal: Any, onset: Any, cause: Any, use: Any) -> list[str]:
    case = case_logs.pump(seed)
    periods, day = _normal_periods(normal, MADE_UP_LOG), _span(onset, "onset")[0].normalize()
    cause, use = _choice(cause, "cause", case_logs.PUMP), _choice(use, "use", USES)
    first, last = case.trap_days
    if _overlaps(periods, (first, last + DAY)):
        raise refusal(
            'Some days in "normal" do not show the healthy pump. Plot every sensor, and read the '
            "maintenance record. Trouble starts before the day on which it is repaired."
        )
    _must_end_before(periods, case.onset + DAY / 12)  # the fault is still tiny after two hours
    if first - DAY <= day <= last:
        raise refusal(
            'Something did happen around the day in "onset", but it was put right. Find the '
            "trouble that goes on until the failure."
        )
    if abs(day - case.onset.normalize()) > DAY:
        raise refusal(
            'The fault did not begin on the day in "onset". Skip the stray alarms, and find where '
            "the alarms begin that go on until the failure. A pause of under six hours does not "
            "end an event."
        )
    if cause != case.cause:
        raise refusal(
            'The sensor in "cause" is not the one. Count the main causes of the alarms after the '
            "onset, and plot that sensor against another."
        )
    if use != "Baseline":
        raise refusal(
            'For "use", run the acceptance test on both Baseline and limits on each sensor. Which '
            "gives a lasting alarm a day or more before the failure? Use QUIET_ROWS = 36."
        )
    traps = {
        "repair": tr("The pump had the same trouble once before, and was cleaned."),
        "stuck": tr("A plug was loose, so the logger repeated one value."),
        "offset": tr("A sensor read wrongly until it was calibrated."),
    }
    return [
        tr(
            "The supervisor was wrong: {sensor} was not normal from {first} to {last}.",
            sensor=case.trap_sensor,
            first=first.date(),
            last=last.date(),
        ),
        traps[case.trap],
        tr(
            "A baseline that learns those days misses small faults in that sensor. Fit with and "
            "without them, and compare the smallest shift in baseline.columns."
        ),
        tr(
            "The fault began at {onset}, in {cause}. That sensor stayed inside its usual range, "
            "but no longer matched the others. No limit on one sensor can see that.",
            onset=f"{case.onset:%Y-%m-%d %H:%M}",
            cause=case.cause,
        ),
    ]


def saw(seed: Any, normal: Any, warning_hours: Any, use: Any) -> list[str]:
    case = case_logs.saw(seed)
    periods, use = _normal_periods(normal, MADE_UP_LOG), _choice(use, "use", USES)
    try:
        hours = float(warning_hours)
    except (TypeError, ValueError, OverflowError):
        raise refusal('"warning_hours" must be one number, such as 1.5.') from None
    if any(_overlaps(periods, (time, time + DAY / 12)) for time in case.breaks):
        raise refusal('"normal" holds a broken blade. Compare its days with the record.')
    _must_end_before(periods, case.breaks[-1])
    if not -1 <= hours < 0.25:  # the times are only as exact as one row
        raise refusal(
            'For "warning_hours", compare the start of each event with the times in the record. '
            "Count only a warning that comes before every break: a stray alarm is luck."
        )
    if use != "nothing":
        raise refusal(
            'For "use", read again what the foreman needs. What would these alarms tell anyone, '
            "and when?"
        )
    return [
        tr(
            "Each blade hit a hard spot in the steel. Until that moment the saw was healthy, so "
            "the log holds no warning for any method to find."
        ),
        tr(
            "A detector finds all four breaks, but only when the saw has already stopped itself. "
            "Recommend no detector, and look for a way to check the steel."
        ),
    ]
