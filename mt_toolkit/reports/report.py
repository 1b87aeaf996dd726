"""The verdicts on new rows: a table to keep, and a summary to read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import first_few, quoted, refusal, tr
from mt_toolkit.logs.frames import row_names
from mt_toolkit.logs.model.findings import Findings, Reason
from mt_toolkit.logs.model.machine import Rows
from mt_toolkit.logs.model.spaces import gap_patterns
from mt_toolkit.paths import as_path
from mt_toolkit.reports import page
from mt_toolkit.reports.as_csv import save_csv
from mt_toolkit.reports.events import VERDICTS, find_events, verdict_codes, verdict_names
from mt_toolkit.reports.sources import files_used, labels_of, name_of
from mt_toolkit.reports.wording import names_shown, reasons, value_as_text
from mt_toolkit.tables.folder import files_of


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
        return float(self.baseline.limit)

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
        return quoted([names_shown(self.baseline.causes[j].name) for j in sensors])

    @cached_property
    def whole(self) -> "Report":
        """The history and the new rows as one log, since an event may have begun in the history."""
        if self.found.before is None:
            return self
        table = pd.concat([self.found.before, self.new])
        return Report(self.baseline, table, self.found.judged, self.found.whole)

    @cached_property
    def files(self) -> np.ndarray:
        """The file of each row of `whole`."""
        parts = [self.new] if self.whole is self else [self.found.before, self.new]
        return np.concatenate([files_of(part) for part in parts])

    @cached_property
    def spans(self) -> pd.DataFrame:
        """The events that reach into the new rows, by their positions in `whole`."""
        whole, rate = self.whole, self.baseline.false_alarm_rate
        sensors = [j for j, role in enumerate(self.baseline.causes) if role.use == "sensor"]
        spans = find_events(whole.found, whole.rows.values, sensors, rate)
        spans = spans[spans["last"] >= len(whole.new) - len(self.new)].reset_index(drop=True)
        return spans.assign(telling=np.array([*map(whole._telling_row, spans.itertuples())], int))

    def _telling_row(self, span: Any) -> int:
        """The row in which an event's cause is furthest outside its range, or else the highest."""
        found, j, rows = self.found, span.causes[0], np.arange(span.first, span.last + 1)
        band = self.baseline.usual_band(j, found.state[span.telling])
        if band is None or span.kind == "no values":
            return span.telling
        is_alike = verdict_codes(found.reason[rows]) == VERDICTS.index(span.kind)
        rows = rows[is_alike & (found.state[rows] == found.state[span.telling])]
        values = self.rows.values[rows, j]
        outside = np.nan_to_num(np.maximum(band[0] - values, values - band[1]))
        return rows[outside.argmax()] if outside.max() > 0 else span.telling

    @cached_property
    def events(self) -> pd.DataFrame:
        """Each fault, sensor without values, or change: the worst first, and stray alarms last."""
        spans, names = self.spans, row_names(self.whole.new)
        details = [self._details(span) for span in spans.itertuples()]
        events = {
            "from": names.iloc[spans["first"]].array,
            "to": names.iloc[spans["last"]].array,
            "rows": spans["rows"],
            "verdict": spans["kind"],
            "highest D²": spans["highest"] * self.limit,
        }
        for j, name in enumerate(["cause", "value", "usual range", "reason", "other causes"]):
            events[name] = pd.Series([line[j] for line in details], dtype=object)
        events["file"] = [Path(file).name for file in self.files[spans["first"]]]
        return pd.DataFrame(events).join(spans[["alarms", "stray"]])

    def _details(self, span: Any) -> list[Any]:
        """An event's cause, with its value and usual range, the reason, and any other causes."""
        whole, j, row = self.whole, span.causes[0], span.telling
        name, *others = (self.baseline.causes[cause].name for cause in span.causes)
        usual = self.baseline.usual_range(j, whole.found.state[row])
        if span.kind == "no values":
            return [name, np.nan, usual, tr("The sensor gives no values."), first_few(others, 4)]
        reason = whole.table["reason"].iloc[row]
        if self.baseline.causes[j].use != "sensor":
            return [name, whole.new[name].iloc[row], usual, reason, first_few(others, 3)]
        values = whole.rows.values[:, j]
        if whole.found.reason[row] in (Reason.JUMP, Reason.HELD) and span.first > 0:
            earlier = value_as_text(values[span.first - 1])
            reason = tr("{reason} Before the event it read {value}.", reason=reason, value=earlier)
        return [name, values[row], usual, reason, first_few(others, 3)]

    def readable(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows of `table` or `events`, with headings and verdicts in the reader's language."""
        if "verdict" in rows:
            rows = rows.assign(verdict=rows["verdict"].astype(object).map(verdict_names()))
        for key in rows.columns.intersection(["main_cause", "cause", "other causes"]):
            rows = rows.assign(**{key: rows[key].astype("category").map(names_shown)})
        if "stray" in rows:
            rows = rows.assign(stray=rows["stray"].map({True: tr("yes"), False: tr("no")}))
        if rows.index.name == "seconds":
            rows = rows.rename_axis(tr("seconds"))
        words = page.headings()
        taken = {
            word: tr("{name} (input)", name=word) for key, word in words.items() if key in rows
        }
        return rows.rename(columns=taken | words)

    def label(self, position: int) -> str:
        """What to call a row: its time if it has one, and else its number in the table."""
        return labels_of(self.new, [position])[0]

    def row_headline(self, position: int) -> str:
        result = self.table.iloc[position]
        row, verdict = self.label(position), verdict_names()[result["verdict"]]
        if np.isnan(result["d2"]):
            return tr("{row}: {verdict}", row=row, verdict=verdict)
        return tr("{row}: {verdict}, D² = {d2:.2f}", row=row, verdict=verdict, d2=result["d2"])

    def causes_of(self, position: int, most: int) -> list[tuple[str, float, str, str]]:
        """A row's main cause, then its largest contributions: name, share of D², value, range."""
        state, cause = self.found.state[position], self.found.cause[position]
        shares = self.baseline.shares(self.found, position)
        order = [j for j in np.argsort(-shares, kind="stable") if shares[j] > 0 and j != cause]
        if cause >= 0:
            order.insert(0, cause)
        lines = []
        for j in order[:most]:
            name = self.baseline.causes[j].name
            value = value_as_text(self.new[name].iloc[position])
            lines.append((names_shown(name), shares[j], value, self.baseline.usual_range(j, state)))
        return lines

    @property
    def notes(self) -> list[str]:
        gaps = np.isnan(self.rows.values) & (self.found.reason != Reason.NO_VALUES)[:, None]
        if not gaps.any():
            return [*self.baseline.notes, *self.found.notes]
        note = tr(
            "New rows that were scored on the sensors that they have: {rows:,}. The gaps are in "
            "{names}.",
            rows=gaps.any(axis=1).sum(),
            names=self._names(np.flatnonzero(gaps.any(axis=0))),
        )
        return [*self.baseline.notes, *self.found.notes, note]

    @property
    def sources(self) -> list[str]:
        """The files that the new rows were read from, if `read_table` read them."""
        return files_used(self.new)

    @property
    def name(self) -> str:
        """What to call the report: after its file and sheet, or after its folder of files."""
        return name_of(self.new)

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
        details = [page.origins(self)[0], *page.small_print(self)]
        return "\n- ".join([" ".join(page.conclusions(self)), *details])

    def _repr_html_(self) -> str:
        return page.top_html(self) + page.details_html(self)

    @cached_property
    def chart(self) -> bytes:
        """A PNG, drawn once for the notebook and for Excel."""
        return page.chart(self)

    def _repr_png_(self) -> bytes:
        return self.chart

    def _ipython_display_(self) -> None:
        from IPython.display import Image, display

        display({"text/html": page.top_html(self), "text/plain": repr(self)}, raw=True)
        display(Image(self.chart, width=800))
        display({"text/html": page.details_html(self)}, raw=True)

    def save(self, path: str | Path) -> Path:
        """Write a .xlsx or .csv file, and return where it went. No file is ever replaced."""
        path = as_path(path)
        if path.suffix.lower() == ".csv":
            return save_csv(self.table, path)
        if path.suffix.lower() != ".xlsx":
            raise refusal("End the name {name!r} with .xlsx or .csv.", name=path.name)
        from mt_toolkit.reports.as_excel import save_excel  # it imports matplotlib

        return save_excel(self, path)
