"""The verdicts on new rows: a table to keep, and a summary to read."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from helpers.draw.markup import NO_MATHS, html_table
from helpers.files.paths import as_path
from helpers.monitor.frames import name_as_text, numbers_in, row_label, row_names
from helpers.monitor.model.judging import Findings, Reason, contributions
from helpers.monitor.model.machine import Rows
from helpers.monitor.model.spaces import gap_patterns
from helpers.monitor.reports.as_csv import save_csv
from helpers.monitor.reports.events import (
    VERDICTS,
    event_headings,
    find_events,
    verdict_codes,
    verdict_names,
)
from helpers.monitor.reports.wording import reasons, usual_range, value_as_text
from helpers.text import first_few, quoted, refusal, tr

SHOWN_EVENTS, SHOWN_COLUMNS = 10, 40


def with_whole_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """A counter reads better as 961 than as 961.0."""
    floats = table.select_dtypes("float")
    is_whole = ((floats == floats.round()) & (floats.abs() < 1e15)).all()
    return table.astype(dict.fromkeys(floats.columns[is_whole], "int64")).copy()  # in one piece


@dataclass(eq=False, repr=False)
class Report:
    baseline: Any  # the Baseline that judged
    new: pd.DataFrame  # the rows that it judged, with all their columns
    rows: Rows
    found: Findings

    @property
    def limit(self) -> float:
        """The limit on D². Every state's and view's D² is scaled to share it."""
        return float(self.baseline.machine.states[0].spaces[0].limit)

    @cached_property
    def table(self) -> pd.DataFrame:
        """For each new row: its labels, then d2, verdict, main_cause and reason."""
        roles = self.baseline.causes
        names = pd.Categorical([*(role.name for role in roles), ""])  # -1 is no cause
        results = {
            "d2": self.found.over_limit * self.limit,
            "verdict": pd.Categorical.from_codes(verdict_codes(self.found.reason), VERDICTS),
            "main_cause": names[self.found.cause],
            "reason": self._reasons(),
        }
        measured = [r.name for r in roles if r.use in ("sensor", "setting") and not r.has_words]
        labels = with_whole_numbers(self.new.drop(columns=measured, errors="ignore"))
        labels = labels.rename(columns={name: f"{name} (input)" for name in results})
        return labels.assign(**results)

    def _reasons(self) -> pd.Categorical:
        """Each row's reason. A row that was scored despite gaps says which."""
        texts, codes = list(reasons().values()), self.found.reason.astype(np.int32)
        gaps = np.isnan(self.rows.values) & (self.found.state >= 0)[:, None]
        for missing, rows in gap_patterns(gaps):
            without = tr("Scored without {names}.", names=self._names(missing))
            for reason in np.unique(self.found.reason[rows]):
                codes[rows[self.found.reason[rows] == reason]] = len(texts)
                texts.append(f"{texts[reason]} {without}".strip())
        return pd.Categorical(texts)[codes]

    def _names(self, sensors: np.ndarray) -> str:
        return quoted([self.baseline.causes[j].name for j in sensors])

    @cached_property
    def events(self) -> pd.DataFrame:
        """Each stretch of "anomaly" or "changed" rows, the worst first."""
        events, names = find_events(self.found), row_names(self.new)
        telling = events["telling"].to_numpy(int)
        values, ranges = np.empty(len(events), object), np.empty(len(events), object)
        kinds = pd.DataFrame({"cause": self.found.cause, "state": self.found.state}).iloc[telling]
        for (cause, state), same in kinds.groupby(["cause", "state"]).indices.items():
            role = self.baseline.causes[cause]
            cells = self.new[role.name].iloc[telling[same]]
            values[same] = numbers_in(cells) if role.use == "sensor" else cells
            ranges[same] = self.usual_range(cause, state)
        return pd.DataFrame(
            {
                "from": names.iloc[events["first"]].array,
                "to": names.iloc[events["last"]].array,
                "rows": events["rows"].to_numpy(),
                "verdict": self.table["verdict"].array[telling],
                "highest D²": events["highest"].to_numpy() * self.limit,
                "cause": self.table["main_cause"].array[telling],
                "value": values,
                "usual range": ranges,
                "reason": self.table["reason"].array[telling],
            }
        )

    def usual_range(self, column: int, state: int) -> str:
        """A column's range in one state, or in all of them for a row that is in none."""
        states = self.baseline.machine.states
        if state >= 0:
            states = [states[state]]
        return usual_range(self.baseline.causes[column], column, states)

    def label(self, position: int) -> str:
        """What to call a row: its time if it has one, and else its number in the table."""
        return row_label(self.new, position)

    def row_headline(self, position: int) -> str:
        result = self.table.iloc[position]
        row, verdict = self.label(position), verdict_names()[result["verdict"]]
        if np.isnan(result["d2"]):
            return tr("{row}: {verdict}", row=row, verdict=verdict)
        return tr("{row}: {verdict}, D² = {d2:.2f}", row=row, verdict=verdict, d2=result["d2"])

    def causes_of(self, position: int, most: int) -> list[tuple[str, float, str, str]]:
        """A row's main cause, then its largest contributions: name, share of D², value, range."""
        state, cause = self.found.state[position], self.found.cause[position]
        shares = np.zeros(len(self.baseline.causes))
        if state >= 0:
            of_sensors = contributions(self.baseline.machine, self.rows, self.found, position)
            shares[: len(of_sensors)] = of_sensors
        order = [j for j in np.argsort(-shares, kind="stable") if shares[j] > 0 and j != cause]
        if cause >= 0:
            order.insert(0, cause)
        lines = []
        for j in order[:most]:
            name = self.baseline.causes[j].name
            value = value_as_text(self.new[name].iloc[position])
            lines.append((name, shares[j], value, self.usual_range(j, state)))
        return lines

    @property
    def notes(self) -> list[str]:
        gaps = np.isnan(self.rows.values) & (self.found.reason != Reason.NO_VALUES)[:, None]
        if not gaps.any():
            return self.baseline.notes
        note = tr(
            "New rows that were scored on the sensors that they have: {rows:,}. The gaps are in "
            "{names}.",
            rows=gaps.any(axis=1).sum(),
            names=self._names(np.flatnonzero(gaps.any(axis=0))),
        )
        return [*self.baseline.notes, note]

    @property
    def sources(self) -> list[str]:
        """The files that the new rows were read from, if `read_table` read them."""
        return list(self.new.attrs.get("sources", []))

    @property
    def name(self) -> str:
        """What to call the report: after its file and sheet, or after its folder of files."""
        if not self.sources:
            return "table"
        first = Path(self.sources[0]).absolute()
        name = first.stem if len(self.sources) == 1 else first.parent.name
        if sheet := self.new.attrs.get("sheet"):
            name = f"{name}_{sheet}"
        return re.sub(r'[<>:"|?*]', "_", name)  # Windows refuses these in a file's name

    def origins(self) -> list[str]:
        """Which rows were judged and which were normal, and the files that held them."""
        normal, last = self.baseline.origin, len(self.new) - 1
        return [
            tr(
                "Judged: {files}, from {start} to {end}.",
                files=_file_names(self.sources),
                start=self.label(0),
                end=self.label(last),
            ),
            tr(
                "Normal rows: {files}, from {start} to {end}.",
                files=_file_names(normal["sources"]),
                start=normal["from"],
                end=normal["to"],
            ),
        ]

    def conclusions(self) -> list[str]:
        """The verdict on all the rows, for someone who reads nothing else."""
        counts = self.table["verdict"].value_counts()
        rows = len(self.table) - counts["not scored"]
        if rows == 0:
            return [tr("No row could be scored, so nothing is known about this period.")]
        worst = {
            verdict: events.iloc[0]
            for verdict, events in self.events.groupby("verdict", observed=True)
        }
        lines = [tr("No alarm in {rows:,} scored rows.", rows=rows)]
        if "anomaly" in worst:
            lines[0] = tr(
                "Alarms in {alarms:,} of {rows:,} scored rows. Chance alone explains up to about "
                "{expected:,.0f}. The worst event begins at {start} (rows: {length:,}), and its "
                "main cause is {cause}.",
                alarms=counts["anomaly"],
                rows=rows,
                expected=rows * self.baseline.false_alarm_rate,
                start=name_as_text(worst["anomaly"]["from"]),
                length=worst["anomaly"]["rows"],
                cause=worst["anomaly"]["cause"],
            )
        if "changed" in worst:
            lines.append(
                tr(
                    "Rows in which the machine has changed: {rows:,}; the longest change is in "
                    "{cause}.",
                    rows=counts["changed"],
                    cause=worst["changed"]["cause"],
                )
            )
        return lines

    def headline(self) -> str:
        counts = self.table["verdict"].value_counts()
        return tr(
            "{rows:,} new rows: {anomalies:,} anomalies, {changed:,} changed, {normal:,} normal, "
            "{unscored:,} not scored. The limit on D² is {limit:.2f}.",
            rows=len(self.table),
            anomalies=counts["anomaly"],
            changed=counts["changed"],
            normal=counts["normal"],
            unscored=counts["not scored"],
            limit=self.limit,
        )

    def __repr__(self) -> str:
        origins = self.origins() if self.sources else []
        return "\n- ".join([self.headline(), *origins, *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        origins = "".join(f"<br>{escape(line)}" for line in self.origins() if self.sources)
        return (
            f'<p class="{NO_MATHS}"><b>{escape(self.headline())}</b>{origins}</p>'
            f'{self._events_html()}{self._columns_html()}<ul class="{NO_MATHS}">{notes}</ul>'
        )

    def shown_events(self) -> tuple[str, list[list[Any]]]:
        """A title, and the lines of the worst events. Stray alarms never crowd out a change."""
        changes = self.events[self.events["verdict"] == "changed"].head(3)
        alarms = self.events[self.events["verdict"] == "anomaly"].head(SHOWN_EVENTS - len(changes))
        lines = []
        for event in pd.concat([alarms, changes]).itertuples(index=False):
            start, end, rows, verdict, highest, cause, value, usual, reason = event
            d2 = "" if np.isnan(highest) else value_as_text(round(highest, 1))
            times = [name_as_text(start), name_as_text(end)]
            verdict, value = verdict_names()[verdict], value_as_text(value)
            lines.append([*times, rows, verdict, d2, cause, value, usual, reason])
        title = tr(
            "Events, the worst first ({shown} of {all:,})", shown=len(lines), all=len(self.events)
        )
        return title, lines

    def _events_html(self) -> str:
        title, lines = self.shown_events()
        return html_table(title, event_headings(), [["", *line] for line in lines]) if lines else ""

    def _columns_html(self) -> str:
        columns = self.baseline.columns
        title = tr("How each column is used")
        if len(columns) > SHOWN_COLUMNS:
            title = tr("How the first columns are used. report.baseline.columns lists them all.")
        lines = columns.head(SHOWN_COLUMNS).to_numpy().tolist()
        return html_table(title, [tr("use"), tr("why"), tr("usual range")], lines)

    def _repr_png_(self) -> bytes:
        from helpers.draw.report_chart import report_chart  # matplotlib is slow to import

        return report_chart(self.table, self.limit, self.label)

    def _ipython_display_(self) -> None:
        from IPython.display import Image, display

        display(Image(self._repr_png_()))
        display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)

    def save(self, path: str | Path) -> Path:
        """Write a .xlsx or .csv file, and return where it went. No file is ever replaced."""
        path = as_path(path)
        if path.suffix.lower() == ".csv":
            return save_csv(self.table, path)
        if path.suffix.lower() != ".xlsx":
            raise refusal("End the name {name!r} with .xlsx or .csv.", name=path.name)
        from helpers.monitor.reports.as_excel import save_excel  # it imports matplotlib

        return save_excel(self, path)


def _file_names(sources: list[str]) -> str:
    # A baseline may come from another computer, with the other kind of slash.
    paths = [PureWindowsPath(source) for source in sources]
    if len(paths) > 1 and len({path.parent for path in paths}) == 1 and paths[0].parent.name:
        return tr("files in the folder {name}", name=paths[0].parent.name)  # perhaps not all
    return first_few([path.name for path in paths], 4) or tr("a table")
