"""A report as a workbook for a colleague who has only Excel."""

import io
import math
from collections.abc import Iterator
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
BLOCK = 2000  # rows that are turned into Python's own numbers at a time
SUMMARY_WIDTHS = [12, 12, 6, 9, 11, 20, 9, 16, 22]  # in letters, for the columns of the events
HEADING = {"bold": True, "bg_color": "#E4E9EE", "text_wrap": True, "valign": "top"}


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
    events = report.events.assign(verdict=report.events["verdict"].map(verdict_names()))
    columns = [tr("column"), tr("use"), tr("why"), tr("usual range")]
    files = [(tr("judged"), source) for source in report.sources]
    files += [(tr("normal rows"), source) for source in report.baseline.origin["sources"]]
    if len(report.sources) > 1 and report.sources == report.baseline.origin["sources"]:
        files = [(tr("read"), source) for source in report.sources]  # one folder holds both kinds
    tables = {
        tr("Rows"): _rows_with_values(report),
        tr("Baseline"): report.baseline.columns.set_axis(columns, axis=1),
        tr("All events"): events.set_axis(event_headings(), axis=1),
    }
    if files:
        tables[tr("Files")] = pd.DataFrame(files, columns=[tr("use"), tr("file")])

    file = io.BytesIO()
    total = sum(map(len, tables.values()))
    for _ in progress(_write_book(file, report, tables), tr("Writing rows"), total):
        pass
    return save_new(path, file.getvalue())


def _rows_with_values(report: Any) -> pd.DataFrame:
    """Each row's number, time and result, and then all that the file held for it."""
    new, table = report.new.reset_index(drop=True), report.table.reset_index(drop=True)
    time = getattr(times_in(new), "name", None)
    first = [] if time is None else [time]
    results = {
        tr("verdict"): table["verdict"].map(verdict_names()),
        "D²": table["d2"].round(4),
        tr("cause"): table["main_cause"],
        tr("reason"): table["reason"],
    }
    numbers = pd.Series(report.new.index.to_flat_index(), name=report.new.index.name or tr("row"))
    return pd.concat([numbers, new[first], pd.DataFrame(results), new.drop(columns=first)], axis=1)


def _write_book(file: io.BytesIO, report: Any, tables: dict[str, pd.DataFrame]) -> Iterator[None]:
    """Pauses after each row, for the progress bar."""
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        # With a fixed date the same report has the same bytes, so saving twice makes one file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        _write_summary(book, report)
        for title, table in tables.items():
            yield from _write_table(book, title, table)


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
        """One cell spans the page. Excel does not make such a row tall enough by itself."""
        nonlocal row
        wrapped = {"text_wrap": True, "valign": "top", "align": "left", "font_size": size}
        look = book.add_format(wrapped | style)
        widths = SUMMARY_WIDTHS if len(cells) > 1 else [sum(SUMMARY_WIDTHS)]
        lines = max(
            _letters(cell) * size / 10 / width for cell, width in zip(cells, widths, strict=True)
        )
        sheet.set_row(row, height or min(math.ceil(lines) * size * 1.4 + 5, 409))  # in points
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

    title, headings, events = report.shown_events()
    if events:
        line([title], 13, bold=True)
        line(headings, 10, bold=True, bg_color=HEADING["bg_color"])
    for event in events:
        line(event, 10, bottom=1, bottom_color="#BBBBBB")
    key = tr(
        'D² says how far a row is from the normal rows. "Anomaly" is an alarm. "Changed" is not: '
        "the machine is somewhere that the normal rows do not cover. A value in its usual range "
        "can be the cause, if it does not fit the other sensors."
    )
    for note in ["", key, *report.notes]:
        line([note], 10, font_color="#555555")


def _write_table(book: Any, title: str, table: pd.DataFrame) -> Iterator[None]:
    sheet, heading = book.add_worksheet(title), book.add_format(HEADING)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    looks, columns = [], []
    for j, (name, cells) in enumerate(table.items()):
        look, width = None, 10
        if cells.dtype.kind == "M":
            cells = cells.dt.tz_localize(None)
            fraction = ".000" if (cells.dt.microsecond > 0).any() else ""
            style = {"num_format": f"yyyy-mm-dd hh:mm:ss{fraction}", "align": "left"}
            look, width = book.add_format(style), 24
        elif cells.dtype.kind == "O":
            width = max(map(_letters, cells.drop_duplicates().head(200)), default=0) + 1
        sheet.set_column(j, j, min(max(width, _letters(name) + 4), 60))
        _write_cell(sheet, 0, j, str(name), heading)
        looks.append(look)
        columns.append(cells)
    if tr("verdict") in table:
        _colour_verdicts(book, sheet, list(table).index(tr("verdict")), len(table))
    for start in range(0, len(table), BLOCK):
        block = [cells.iloc[start : start + BLOCK].tolist() for cells in columns]
        for row, cells in enumerate(zip(*block, strict=True), start + 1):
            for j, cell in enumerate(cells):
                _write_cell(sheet, row, j, cell, looks[j])
            yield


def _colour_verdicts(book: Any, sheet: Any, column: int, rows: int) -> None:
    for verdict, colour in [("anomaly", "#F8C9C4"), ("changed", "#F9E6BF")]:
        rule = {"type": "cell", "criteria": "==", "value": f'"{verdict_names()[verdict]}"'}
        look = book.add_format({"bg_color": colour})
        sheet.conditional_format(1, column, max(rows, 1), column, rule | {"format": look})


def _write_cell(sheet: Any, row: int, column: int, value: Any, look: Any) -> None:
    """Text is written as text, so it never becomes a formula, a link or a number."""
    if type(value) in (float, int) and -1e15 < value < 1e15:  # Excel keeps 15 digits
        sheet.write_number(row, column, value, look)
    elif isinstance(value, np.floating | np.integer):
        _write_cell(sheet, row, column, value.item(), look)
    elif value is pd.NA or value is None or value != value or value == "":  # NaN differs from NaN
        sheet.write_blank(row, column, None, look)
    elif isinstance(value, datetime) and value.year >= 1900 and value.tzinfo is None:
        sheet.write_datetime(row, column, value, look)
    elif (text := str(value)).startswith("<r>"):  # in one piece, XlsxWriter takes this for XML
        sheet.write_rich_string(row, column, "<", "r", text[2:], *filter(None, [look]))
    else:
        sheet.write_string(row, column, text, look)


def _letters(value: Any) -> int:
    """How wide a text is. A Japanese letter is as wide as two Latin ones."""
    return sum(2 if letter >= "\u2e80" else 1 for letter in str(value))
