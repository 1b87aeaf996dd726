"""A report as a workbook for a colleague who has only Excel."""

import io
import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from helpers.draw.progress import progress
from helpers.draw.report_chart import report_chart
from helpers.files.saving import save_new
from helpers.monitor.frames import times_in
from helpers.monitor.reports.as_csv import EXCEL_ROWS
from helpers.monitor.reports.events import event_headings, verdict_names
from helpers.text import refusal, tr

EXCEL_COLUMNS = 16_384
ADDED_COLUMNS = 5  # the row's number, verdict, D², cause and reason
SUMMARY_WIDTHS = [12, 12, 6, 9, 11, 20, 9, 16, 22]  # in letters, for the columns of the events
HEADING = {"bold": True, "bg_color": "#E4E9EE", "text_wrap": True, "valign": "top"}
TIME = "yyyy-mm-dd hh:mm:ss"
COLOURS = {"anomaly": "#F8C9C4", "changed": "#F9E6BF"}


def save_excel(report: Any, path: Path) -> Path:
    height, width = len(report.new), report.new.shape[1] + ADDED_COLUMNS
    if height > EXCEL_ROWS or width > EXCEL_COLUMNS:
        raise refusal(
            "This report has {rows:,} rows and {columns:,} columns, but Excel holds only "
            "{most_rows:,} and {most_columns:,}. Score a smaller part of the table, or end the "
            "name with .csv.",
            rows=height,
            columns=width,
            most_rows=EXCEL_ROWS,
            most_columns=EXCEL_COLUMNS,
        )
    rows = _rows_with_values(report)
    events = report.events.assign(verdict=report.events["verdict"].map(verdict_names()))
    columns = [tr("column"), tr("use"), tr("why"), tr("usual range")]

    file = io.BytesIO()
    options = {"constant_memory": True, "use_zip64": True, "default_date_format": TIME}
    with xlsxwriter.Workbook(file, options) as book:
        # With a fixed date the same report has the same bytes, so saving twice makes one file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        _write_summary(book, report)
        lines = progress(rows.itertuples(index=False), tr("Writing rows"), len(rows))
        _write_table(book, tr("Rows"), rows, lines)
        _write_table(book, tr("Baseline"), report.baseline.columns.set_axis(columns, axis=1))
        _write_table(book, tr("All events"), events.set_axis(event_headings(), axis=1))
        if files := _files(report):
            _write_table(book, tr("Files"), pd.DataFrame(files, columns=[tr("use"), tr("file")]))
    return save_new(path, file.getvalue())


def _files(report: Any) -> list[tuple[str, str]]:
    judged, normal = report.sources, report.baseline.origin["sources"]
    if len(judged) > 1 and judged == normal:  # one folder holds both kinds of row
        return [(tr("read"), file) for file in judged]
    return [(tr("judged"), file) for file in judged] + [(tr("normal rows"), f) for f in normal]


def _rows_with_values(report: Any) -> pd.DataFrame:
    """Each row's number, time and result, and then all that the file held for it."""
    new, table = report.new.reset_index(drop=True), report.table.reset_index(drop=True)
    numbers = pd.Series(report.new.index.to_flat_index(), name=report.new.index.name or tr("row"))
    times = times_in(new)
    others = new if times is None else new.drop(columns=times.name)
    results = {
        tr("verdict"): table["verdict"].map(verdict_names()),
        "D²": table["d2"].round(4),
        tr("cause"): table["main_cause"],
        tr("reason"): table["reason"],
    }
    return pd.concat([numbers, times, pd.DataFrame(results), others], axis=1)


def _write_summary(book: Any, report: Any) -> None:
    sheet = book.add_worksheet(tr("Summary"))
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 1)
    sheet.set_margins(0.5, 0.5, 0.6, 0.6)
    sheet.hide_gridlines(2)
    for j, width in enumerate(SUMMARY_WIDTHS):
        sheet.set_column(j, j, width)
    row = 0

    def line(cells: list[Any], size: int = 11, height: float = 0, **style: Any) -> None:
        """One cell alone spans the page. Excel does not make such a row tall enough by itself."""
        nonlocal row
        wrapped = {"text_wrap": True, "valign": "top", "align": "left", "font_size": size}
        look = book.add_format(wrapped | style)
        widths = SUMMARY_WIDTHS if len(cells) > 1 else [sum(SUMMARY_WIDTHS)]
        fullest = max(_letters(cell) / width for cell, width in zip(cells, widths, strict=True))
        lines = math.ceil(fullest * size / 10)
        sheet.set_row(row, height or min(lines * size * 1.4 + 5, 409))  # in points
        if len(cells) == 1:
            sheet.merge_range(row, 0, row, len(SUMMARY_WIDTHS) - 1, "", look)
        for j, cell in enumerate(cells):
            _write_cell(sheet, row, j, cell, look)
        row += 1

    line([tr("Anomaly report: {name}", name=report.name)], 18, bold=True)
    for text in report.origins():
        line([text])
    line([" ".join(report.conclusions())], 13, bold=True, top=1)
    line([report.headline()])

    chart = report_chart(report.table, report.limit, report.label, dpi=200)
    picture = {"image_data": io.BytesIO(chart), "description": report.headline(), "y_offset": 5}
    sheet.insert_image(row, 0, "chart.png", picture)
    line([""], height=345)

    title, events = report.shown_events()
    if events:
        line([title], 13, bold=True)
        line(event_headings(), 10, bold=True, bg_color=HEADING["bg_color"])
    for event in events:
        line(event, 10, bottom=1, bottom_color="#BBBBBB")
    key = tr(
        'D² says how far a row is from the normal rows. "Anomaly" is an alarm. "Changed" is not: '
        "the machine is somewhere that the normal rows do not cover. A value in its usual range "
        "can be the cause, if it does not fit the other sensors."
    )
    for note in ["", key, *report.notes]:
        line([note], 10, font_color="#555555")


def _write_table(
    book: Any, title: str, table: pd.DataFrame, lines: Iterable[Sequence[Any]] | None = None
) -> None:
    """`lines` are the table's rows, if they come with a progress bar."""
    sheet, heading = book.add_worksheet(title), book.add_format(HEADING)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    looks = []
    for j, (name, cells) in enumerate(table.items()):
        look, width = None, 10
        if cells.dtype.kind == "M":
            fraction = ".000" if (cells.dt.microsecond > 0).any() else ""
            style = {"num_format": TIME + fraction, "align": "left"}
            look, width = book.add_format(style), 24
        elif cells.dtype.kind == "O":
            width = max(map(_letters, cells.drop_duplicates().head(200)), default=0) + 1
        sheet.set_column(j, j, min(max(width, _letters(name) + 4), 60))
        looks.append(look)
        _write_cell(sheet, 0, j, str(name), heading)
    if tr("verdict") in table:
        _colour_verdicts(book, sheet, list(table).index(tr("verdict")), len(table))
    for row, cells in enumerate(lines or table.itertuples(index=False), start=1):
        for j, cell in enumerate(cells):
            _write_cell(sheet, row, j, cell, looks[j])


def _colour_verdicts(book: Any, sheet: Any, column: int, rows: int) -> None:
    for verdict, colour in COLOURS.items():
        rule = {"type": "cell", "criteria": "==", "value": f'"{verdict_names()[verdict]}"'}
        look = book.add_format({"bg_color": colour})
        sheet.conditional_format(1, column, max(rows, 1), column, rule | {"format": look})


def _write_cell(sheet: Any, row: int, column: int, value: Any, look: Any) -> None:
    """Text is written as text, so it never becomes a formula, a link or a number."""
    if isinstance(value, np.floating | np.integer):
        value = value.item()
    if type(value) in (float, int) and -1e15 < value < 1e15:  # Excel keeps 15 digits
        sheet.write_number(row, column, value, look)
    elif pd.isna(value) is True or value == "":
        sheet.write_blank(row, column, None, look)
    elif isinstance(value, datetime) and value.year >= 1900:
        sheet.write_datetime(row, column, value.replace(tzinfo=None), look)
    elif str(value).startswith("<r>"):  # in one piece, XlsxWriter takes this for XML
        looks = [look] if look else []
        sheet.write_rich_string(row, column, "<", "r", str(value)[2:], *looks)
    else:
        sheet.write_string(row, column, str(value), look)


def _letters(value: Any) -> int:
    """How wide a text is. A Japanese letter is as wide as two Latin ones."""
    return sum(2 if letter >= "\u2e80" else 1 for letter in str(value))
