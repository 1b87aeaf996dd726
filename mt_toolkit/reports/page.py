"""A report's first page, the same in a notebook and in Excel.

It says whether anything is wrong, since when, in which sensor, and by how much.
"""

import re
from functools import partial
from html import escape
from typing import Any

import pandas as pd

from helpers.draw.markup import NO_MATHS, d2_meaning, html_table
from helpers.text import tr
from mt_toolkit.reports.events import QUIET_ROWS, is_rule, verdict_names
from mt_toolkit.reports.sources import describe, labels_of
from mt_toolkit.reports.wording import names_shown, value_as_text

SHOWN_OF_A_KIND = {"anomaly": 4, "no values": 2, "changed": 2}
MOST_PANELS, SHOWN_COLUMNS = 3, 40
CHART_DPI = 115
ROWS_BEFORE = 60  # a panel shows at least so many rows before its event
COLOURS = {"anomaly": "#F8C9C4", "no values": "#F9E6BF", "changed": "#F9E6BF"}


def headings() -> dict[str, str]:
    """How the columns of a report's tables are shown."""
    return {
        "d2": "D²",
        "verdict": tr("verdict"),
        "main_cause": tr("cause"),
        "reason": tr("reason"),
        "from": tr("from"),
        "to": tr("to"),
        "rows": tr("rows"),
        "highest D²": tr("highest D²"),
        "cause": tr("cause"),
        "value": tr("value"),
        "usual range": tr("usual range"),
        "other causes": tr("other causes"),
        "file": tr("file"),
        "alarms": tr("alarms"),
        "stray": tr("stray"),
    }


def _shown(report: Any) -> pd.DataFrame:
    """The worst events of each kind, and the longest anomaly. Their numbers count from 1."""
    spans = report.spans[~report.spans["stray"]]
    kinds = spans.groupby("kind", observed=True)
    is_among_worst = kinds.cumcount() < spans["kind"].astype(object).map(SHOWN_OF_A_KIND)
    spans = spans[is_among_worst | spans.index.isin(kinds["rows"].idxmax())]
    events = report.events.loc[spans.index].rename(columns=lambda name: name.replace(" ", "_"))
    name = partial(labels_of, report.whole.new, files=report.files)
    events = events.assign(
        number=spans.index + 1, start=name(spans["first"]), end=name(spans["last"])
    )
    return events.join(spans[["first", "last", "telling", "causes"]])


def colour(report: Any) -> str:
    kinds = report.spans["kind"][~report.spans["stray"]]
    if len(kinds):
        return COLOURS[kinds.iloc[0]]
    return "#E4E9EE" if (report.table["verdict"] == "not scored").all() else "#D5EDDF"


def conclusions(report: Any) -> list[str]:
    """The answer, and then the worst and the longest event of each kind."""
    events = _shown(report)
    kinds = events.groupby("verdict", observed=True)
    told = {*kinds.head(1).index, *kinds["rows"].idxmax(), *events.index[:MOST_PANELS]}
    lines = [_sentence(report, event) for event in events.loc[sorted(told)].itertuples()]
    scored = (report.table["verdict"] != "not scored").sum()
    if strays := report.spans["alarms"][report.spans["stray"]].sum():
        expected = scored * report.baseline.false_alarm_rate
        most = int(expected + 3 * expected**0.5 + 2)  # passed in about 1 healthy report of 1,000
        counts = {"count": strays, "most": most}
        lines.append(tr("Stray alarms: {count:,}. Up to {most:,} can be chance.", **counts))
    if report.baseline.fitted_as == 1:  # too weak to go unsaid
        lines.append(report.baseline.notes[0])
    return [_answer(events["verdict"].tolist(), scored), *map(names_shown, lines)]


def _answer(kinds: list[str], scored: int) -> str:
    if scored == 0:
        return tr("No row could be scored, so nothing is known about this period.")
    if "anomaly" in kinds:
        return tr("Something is wrong. Go and look.")
    if "no values" in kinds:
        return tr("A sensor has stopped giving values. Check it.")
    if "changed" in kinds:
        return tr("No fault was found, but something has changed. Find out why.")
    return tr("No fault was found in {rows:,} scored rows.", rows=scored)


def _sentence(report: Any, event: Any) -> str:
    when = tr("From {start} to {end}", start=event.start, end=event.end)
    if event.rows == 1:
        when = tr("At {start}", start=event.start)
    elif event.last == len(report.whole.new) - 1:
        when = tr("Since {start}, and still at the last row", start=event.start)
    if event.first < QUIET_ROWS < event.rows and report.whole is not report:
        when = tr("From {start} or earlier, to {end}", start=event.start, end=event.end)
    facts = {"number": event.number, "when": when, "rows": event.rows, "cause": event.cause}
    if event.verdict == "no values":
        facts["cause"] = ", ".join(filter(None, [event.cause, event.other_causes]))
        return tr("{number}. {when} (rows: {rows:,}): no values from {cause}.", **facts)
    facts["value"] = f"{value_as_text(event.value)} {_unit(report, event)}".strip()
    facts["usual"] = event.usual_range
    if event.verdict == "changed":
        return tr(
            "{number}. {when} (rows: {rows:,}): {cause} changed to {value}. Usual: {usual}.",
            **facts,
        )
    sentence = tr(
        "{number}. {when} (rows: {rows:,}): anomaly in {cause}, which read {value}. Usual: "
        "{usual}.",
        **facts,
    )
    if is_rule(report.whole.found.reason[event.telling]):
        return f"{sentence} {event.reason}"
    band = _band(report, event)
    if band and band[0] <= event.value <= band[1]:
        return tr(
            "{sentence} The value is in that range, but does not fit the other sensors or the "
            "rows before it.",
            sentence=sentence,
        )
    if re.fullmatch(r"-?9{3,}(\.9+)?", value_as_text(event.value)):
        return tr("{sentence} If that is an error code, add it to MISSING.", sentence=sentence)
    return sentence


def _unit(report: Any, event: Any) -> str:
    return report.new.attrs.get("units", {}).get(event.cause, "")


def _band(report: Any, event: Any) -> tuple[float, float] | None:
    return report.baseline.usual_band(event.causes[0], report.whole.found.state[event.telling])


def chart(report: Any) -> bytes:
    from mt_toolkit.reports.chart import Panel, report_chart, shortened  # slow to import

    panels = []
    for event in _shown(report).itertuples():
        cells = report.whole.new.get(event.cause)
        if report.baseline.causes[event.causes[0]].use == "sensor":
            cells = pd.Series(report.whole.rows.values[:, event.causes[0]])
        around = max(event.rows, ROWS_BEFORE)
        start = max(event.first - around, 0)
        cells = cells.iloc[start : event.last + around // 3]
        if cells.dtype.kind not in "fiu" or cells.isna().all():
            continue

        def label(position: int, start: int = start) -> str:
            return labels_of(report.whole.new, [start + position], report.files)[0]

        name = shortened(names_shown(event.cause), 50)
        title = f"{event.number}. {name}: {verdict_names()[event.verdict]}"
        span = (event.first - start, event.last - start)
        values, band = cells.to_numpy(float), _band(report, event)
        limits = [x for x in report.baseline.limits.get(event.cause, []) if x is not None]
        panels.append(Panel(title, _unit(report, event), values, label, span, band, limits))
    return report_chart(report, panels[:MOST_PANELS], CHART_DPI)


def event_lines(report: Any) -> tuple[str, list[str], list[list[Any]]]:
    """A title, headings, and a line for each of the worst events, which starts with its number."""
    lines = []
    for event in _shown(report).itertuples():
        cause = event.cause
        if event.other_causes:
            cause = tr("{cause} (also {others})", cause=cause, others=event.other_causes)
        value = "" if pd.isna(event.value) else value_as_text(event.value)
        what = [verdict_names()[event.verdict], names_shown(cause), value, event.usual_range]
        lines.append([event.number, event.start, event.end, event.rows, *what, event.reason])
    count = (~report.spans["stray"]).sum()
    title = tr("Events, the worst first ({shown} of {all:,})", shown=len(lines), all=count)
    names = ["from", "to", "rows", "verdict", "cause", "value", "usual range", "reason"]
    return title, [headings()[name] for name in names], lines


def origins(report: Any) -> list[str]:
    """Which rows were judged and which were normal, and the files that held them."""
    normal, rows = report.baseline.origin, len(report.new)
    judged = describe(report.sources, rows, report.label(0), report.label(rows - 1))
    fitted = describe(normal["sources"], normal["rows"], normal["from"], normal["to"])
    lines = [tr("Judged: {rows}.", rows=judged), tr("Normal rows: {rows}.", rows=fitted)]
    if history := len(report.whole.new) - rows:
        lines.append(tr("Earlier rows that served as history: {rows:,}.", rows=history))
    return lines


def small_print(report: Any) -> list[str]:
    changed = tr('"Changed" is no alarm: the machine is outside what the normal rows showed.')
    return [report.headline(), *origins(report)[1:], d2_meaning(), changed, *report.notes]


def top_html(report: Any) -> str:
    answer, *sentences = map(escape, conclusions(report))
    look = f"background: {colour(report)}; color: black; padding: 6px 10px; font-size: 1.2em"
    lines = "<br>".join([*sentences, escape(origins(report)[0])])
    return f'<div class="{NO_MATHS}"><p style="{look}"><b>{answer}</b></p><p>{lines}</p></div>'


def details_html(report: Any) -> str:
    title, names, lines = event_lines(report)
    events = html_table(title, names, lines) if lines else ""
    columns, title = report.baseline.columns.readable(), tr("How each column is used")
    if len(columns) > SHOWN_COLUMNS:
        title = tr("How the first columns are used. report.baseline.columns lists them all.")
    uses = html_table(
        title, columns.columns[1:], columns.head(SHOWN_COLUMNS).to_numpy(object, na_value="")
    )
    notes = "".join(f"<li>{escape(note)}</li>" for note in small_print(report))
    return f'{events}{uses}<ul class="{NO_MATHS}">{notes}</ul>'
