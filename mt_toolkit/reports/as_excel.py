"""A report as a workbook for a colleague who has only Excel."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from PIL import Image

from helpers.draw.markup import d2_meaning
from helpers.text import refusal, tr
from mt_toolkit.logs.frames import times_in
from mt_toolkit.progress import progress
from mt_toolkit.reports import page
from mt_toolkit.reports.as_csv import EXCEL_ROWS
from mt_toolkit.reports.events import verdict_names
from mt_toolkit.reports.wording import names_shown
from mt_toolkit.saving import save_new

EXCEL_COLUMNS = 16_384
ADDED_COLUMNS = 5  # the row's number, verdict, D², cause and reason
SUMMARY_WIDTHS = [3, 10, 10, 6, 9, 17, 9, 15, 29]  # in letters, for the columns of the events
PRINTED_ROWS = 40
HEADING = {"bold": True, "bg_color": "#E4E9EE", "text_wrap": True, "valign": "top"}
TIME = "yyyy-mm-dd hh:mm:ss"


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
    columns = report.baseline.columns.readable()

    file = io.BytesIO()
    options = {"constant_memory": True, "use_zip64": True, "default_date_format": TIME}
    # Column widths go by this font. Where it is missing, the picture is stretched.
    font = {"default_format_properties": {"font_name": "Arial", "font_size": 10}}
    with xlsxwriter.Workbook(file, options | font) as book:
        # With a fixed date, saving twice makes one file. The reader knows a report by it, too.
        book.set_properties({"created": datetime(2000, 1, 1)})
        _write_summary(book, report)
        lines = progress(rows.itertuples(index=False), tr("Writing rows"), len(rows))
        _write_table(book, tr("Rows"), rows, lines)
        _write_table(book, tr("Baseline"), columns)
        _write_table(book, tr("All events"), report.readable(report.events))
        if files := _files(report):
            _write_table(book, tr("Files"), pd.DataFrame(files, columns=[tr("use"), tr("file")]))
    return save_new(path, file.getvalue())


def _files(report: Any) -> list[tuple[str, str]]:
    judged, normal = report.sources, report.baseline.origin["sources"]
    return [(tr("judged"), file) for file in judged] + [(tr("normal rows"), f) for f in normal]


def _rows_with_values(report: Any) -> pd.DataFrame:
    """Each row's number, time and result, and then all that the file held for it."""
    new, table = report.new.reset_index(drop=True), report.table.reset_index(drop=True)
    index = report.new.index
    name = {None: tr("row"), "seconds": tr("seconds")}.get(index.name, index.name)
    times = times_in(new)
    others = new if times is None else new.drop(columns=times.name)
    results = report.readable(table[["verdict", "d2", "main_cause", "reason"]].round(4))
    others = others.rename(columns={word: tr("{name} (input)", name=word) for word in results})
    others = others.rename(columns=names_shown)
    return pd.concat([pd.Series(index.to_flat_index(), name=name), times, results, others], axis=1)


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
        lines = math.ceil(fullest * size / 10.5)
        sheet.set_row(row, height or min(lines * size * 1.35 + 4, 409))  # in points
        if len(cells) == 1:
            sheet.merge_range(row, 0, row, len(SUMMARY_WIDTHS) - 1, "", look)
        for j, cell in enumerate(cells):
            if isinstance(cell, str):  # a line may break after a hyphen, but not after a minus
                cell = re.sub(r"(?<=[ ～])-(?=\d)", "−", cell)
            _write_cell(sheet, row, j, cell, look)
        row += 1

    name = report.name if report.sources else ""
    line([tr("Anomaly report: {name}", name=name).strip(": ：")], 18, bold=True)
    line([page.origins(report)[0]])
    answer, *sentences = page.conclusions(report)
    line([answer], 16, bold=True, bg_color=page.colour(report))
    for sentence in sentences:
        line([sentence])

    chart = io.BytesIO(report.chart)
    picture = {"image_data": chart, "description": answer, "y_offset": 5, "object_position": 2}
    sheet.insert_image(row, 0, "chart.png", picture)
    for _ in range(2):  # a row is at most 409 points high
        line([""], height=Image.open(chart).height * 72 / page.CHART_DPI / 2 + 5)

    title, headings, events = page.event_lines(report)
    if events:
        line([title], 13, bold=True)
        line(["", *headings], 9, bold=True, bg_color=HEADING["bg_color"])
    for event in events:
        line(event, 9, bottom=1, bottom_color="#BBBBBB")
    for note in ["", *page.small_print(report)]:
        line([note], 9, font_color="#555555")


def _write_table(
    book: Any, title: str, table: pd.DataFrame, lines: Iterable[Sequence[Any]] | None = None
) -> None:
    """`lines` are the table's rows, if they come with a progress bar."""
    sheet, heading = book.add_worksheet(title), book.add_format(HEADING)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    sheet.set_paper(9)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 1)
    if len(table) > PRINTED_ROWS:  # "print the entire workbook" must not empty the printer
        sheet.print_area(0, 0, PRINTED_ROWS, table.shape[1] - 1)
        footer = tr("The first {shown} of {all:,} rows", shown=PRINTED_ROWS, all=len(table))
        sheet.set_footer(f"&C{footer}")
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
        if "D²" in str(name):
            sheet.write_comment(0, j, d2_meaning(), {"x_scale": 3})
    if tr("verdict") in table:
        _colour_verdicts(book, sheet, list(table).index(tr("verdict")), len(table))
    for row, cells in enumerate(lines or table.itertuples(index=False), start=1):
        for j, cell in enumerate(cells):
            _write_cell(sheet, row, j, cell, looks[j])


def _colour_verdicts(book: Any, sheet: Any, column: int, rows: int) -> None:
    for verdict, colour in page.COLOURS.items():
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
