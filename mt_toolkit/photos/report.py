"""The verdicts on new photos: a table, and heat maps that show where."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.text import quoted, refusal, say, tr
from mt_toolkit.paths import require_ending
from mt_toolkit.reports.as_csv import csv_for_excel
from mt_toolkit.saving import save_new


@dataclass(eq=False, repr=False)
class PhotoReport:
    table: pd.DataFrame  # for each photo: file, d2, verdict, and a reason to doubt or lack one
    paths: list[Path]
    limit: float
    notes: list[str]
    heat_map: Callable[[Path], tuple[np.ndarray, np.ndarray]]
    warnings: list[str]

    def show_table(self) -> None:
        """Print every photo's verdict, the highest D² first, in the workbook's language."""
        words = {"normal": tr("normal"), "anomaly": tr("anomaly"), "not scored": tr("not scored")}
        rows = self.table.sort_values("d2", ascending=False, na_position="first")
        shown = pd.DataFrame({tr("file"): rows["file"], "D²": rows["d2"].round(2)})
        shown[tr("verdict")] = rows["verdict"].map(words)
        with pd.option_context("display.unicode.east_asian_width", True):
            say(shown.to_string(index=False, na_rep=""))

    def show(self, which: int | str = 6) -> None:
        """Heat maps of this many photos, the highest D² first; or of the photo with this name."""
        from mt_toolkit.photos.plots import MOST_PANELS, heat_maps

        scored = self.table.dropna().sort_values("d2", ascending=False)
        if scored.empty:
            raise refusal("No photo has a score. The report's `table` gives the reasons.")
        if isinstance(which, str):
            chosen = scored[scored["file"] == which]
        elif 1 <= which <= MOST_PANELS:
            chosen = scored.head(which)
        else:
            raise refusal("Ask for 1 to {most} photos, or for one by name.", most=MOST_PANELS)
        if chosen.empty:
            raise refusal(
                "No such photo has a score. Give a whole name from the report's `table`, such as "
                "{name!r}.",
                name=scored["file"].iloc[0],
            )
        panels = {}
        for place, name in chosen["file"].items():
            panels[name] = self.heat_map(self.paths[place])  # read again, so none is kept
        heat_maps(panels, self.limit)

    def save(self, path: str | Path) -> Path:
        """Write the table as a CSV file that Excel opens. No file is replaced."""
        require_ending(path, ".csv")
        return save_new(path, csv_for_excel(self.table, digits=6))

    def _ipython_display_(self) -> None:
        say(repr(self))
        if self.table["d2"].notna().any():
            self.show()

    def __repr__(self) -> str:
        verdicts = self.table["verdict"]
        title = tr(
            "Photos: {count:,}. Anomalies: {alarms:,}. Not scored: {unread:,}. "
            "The limit on D² is {limit:.2f}.",
            count=len(verdicts),
            alarms=(verdicts == "anomaly").sum(),
            unread=(verdicts == "not scored").sum(),
            limit=self.limit,
        )
        problems = [
            tr("Not scored: {names}. {reason}", names=quoted(list(rows["file"])), reason=reason)
            for reason, rows in self.table[verdicts == "not scored"].groupby("reason")
        ]
        return summary(self.warnings, title, self.notes + problems)


def summary(warnings: list[str], title: str, notes: list[str]) -> str:
    return "".join(f"⚠ {warning}\n" for warning in warnings) + "\n- ".join([title, *notes])


def verdict_table(
    paths: list[Path], results: Iterable[Any], limit: float, doubt: str
) -> pd.DataFrame:
    """A result is a photo's D², or the error that says why it has none."""
    names = [path.name for path in paths]
    if len(set(names)) < len(names):  # two folders use the same name
        names = [str(path) for path in paths]
    rows = []
    for name, result in zip(names, results, strict=True):
        if isinstance(result, ValueError):
            rows.append((name, np.nan, "not scored", str(result)))
        elif result <= limit:
            rows.append((name, float(result), "normal", doubt))
        else:
            rows.append((name, float(result), "anomaly", ""))
    return pd.DataFrame(rows, columns=["file", "d2", "verdict", "reason"])
