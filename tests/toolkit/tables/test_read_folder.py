"""Folders of daily files, and Excel workbooks."""

import datetime
from pathlib import Path

import pandas as pd
import pytest

from helpers import read_table
from helpers.text import BadInput
from mt_toolkit.tables.folder import files_of


def day(number, hours=range(4), names="time,a,b", pattern="2026/11/{d} {h}:00,{d}.{h},{h}.5"):
    return "\n".join([names, *(pattern.format(d=number, h=h) for h in hours), ""])


@pytest.fixture
def read(tmp_path):
    def read(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path, **options)

    return read


def test_daily_files_are_one_table_in_time_order(read, tmp_path, capsys):
    table = read(
        {
            "a.csv": day(3, hours=[3, 2, 1, 0]),
            "b.csv": day(1),
            "b - Copy.csv": day(1),
            "c.CSV": day(2, names="B,time,a", pattern="{h}.5,2026/11/{d} {h}:00,{d}.{h}"),
            "empty.csv": "time,a,b\n",
            "readme.txt": "Line 2, since 2026",
            "report.csv": "row,time,d2,verdict,main_cause\n0,2026/11/1,1.5,normal,\n",
            "baseline.json": "{}",
            "~$a.xlsx": b"\x01\x02",
            "Thumbs.db": b"\xd0\xcf\x11\xe0",
        }
    )
    assert table["a"].tolist() == [float(f"{d}.{h}") for d in (1, 2, 3) for h in range(4)]
    assert table["b"].tolist() == [0.5, 1.5, 2.5, 3.5] * 3
    assert table["time"].is_monotonic_increasing and table.index.tolist() == list(range(12))
    assert str(tmp_path / "c.CSV") in table.attrs["sources"] and len(table.attrs["sources"]) == 4
    said = capsys.readouterr().out
    assert "empty.csv" in said and "report.csv" in said and "~$" not in said


def test_overlapping_files_that_number_their_own_rows(read):
    def part(hours):
        rows = [f"{n},2026/11/1 {h}:00,{h}.5\n" for n, h in enumerate(hours)]
        return "No,time,a\n" + "".join(rows)

    table = read({"1.csv": part(range(8)), "2.csv": part(range(4, 12))})
    assert table["time"].dt.hour.tolist() == list(range(12))


@pytest.mark.parametrize(
    "odd",
    [
        day(3, names="time,a,c"),
        day(3, names="time,a,b\n,degF,bar"),
        day(3) + "2026/11/3 9:00,1,2,3,4,5\n",
        day(2, pattern="2026/11/{d} {h}:00,9{h},7"),
    ],
    ids=["another column", "another unit", "damaged", "another machine"],
)
def test_a_file_that_does_not_fit_is_named(read, odd):
    usual = {f"{d}.csv": day(d, names="time,a,b\n,degC,bar") for d in (1, 2)}
    with pytest.raises(ValueError, match="odd.csv"):
        read(usual | {"odd.csv": odd})


def test_the_files_settle_what_one_alone_cannot(read):
    pattern = "{d:02}/11/2026 {h}:00,{d:02}120,{h}.5"
    table = read({f"{d}.csv": day(d, names="time,lot,a", pattern=pattern) for d in (2, 13)})
    assert table["time"][0] == pd.Timestamp("2026-11-02")
    assert table["lot"].unique().tolist() == ["02120", "13120"]


def test_a_sensor_that_is_out_for_a_whole_file(read):
    table = read({"1.csv": day(1), "2.csv": day(2, pattern="2026/11/2 {h}:00,Shutdown,{h}.5")})
    assert table["a"].isna().tolist() == [False] * 4 + [True] * 4


def test_times_of_day_follow_the_names_of_files_in_subfolders(read, capsys):
    files = {f"11/log_202611{d:02}.csv": day(d, pattern="{h}:00,{d}.{h},1") for d in (10, 9)}
    assert read(files)["a"][5] == 10.1 and "order of their names" in capsys.readouterr().out


def test_without_dates_the_names_give_the_order(read):
    assert read({f"run{n}.csv": f"a,b\n{n},1\n" for n in (10, 2)})["a"].tolist() == [2, 10]


def test_a_folder_without_tables(read):
    with pytest.raises(ValueError, match="no CSV"):
        read({"photo.jpg": b"x"})


@pytest.fixture
def sheet():
    sheet = pytest.importorskip("openpyxl").Workbook().active
    for row in (
        ["日報"],
        ["日付", "時刻", "1号機", None, "2号機"],
        [None, None, "温度", "圧力", "温度"],
    ):
        sheet.append(row)
    for hour in range(6):
        sheet.append([datetime.date(2026, 11, 1), datetime.time(hour), hour + 0.5, 1.234, 7])
    for cells in ("A1:E1", "A2:A3", "B2:B3", "C2:D2", "A4:A9"):
        sheet.merge_cells(cells)
    return sheet


@pytest.mark.parametrize("stray", [None, "T500", "BZ1"])
@pytest.mark.parametrize("content", ["x", 5])
def test_merged_and_stray_cells(sheet, tmp_path, stray, content):
    if stray:
        sheet[stray] = content
    sheet.parent.save(tmp_path / "log.xlsx")
    table = read_table(tmp_path / "log.xlsx")
    assert list(table) == ["日付", "時刻", "1号機 温度", "1号機 圧力", "2号機 温度"]
    assert table["日付"].tolist() == list(pd.date_range("2026-11-01", periods=6, freq="h"))


@pytest.mark.parametrize("stray", ["T1048576", "XFD1048576"])
def test_a_cell_that_would_fill_the_memory_is_named(sheet, tmp_path, stray):
    sheet[stray] = "x"
    sheet.parent.save(tmp_path / "log.xlsx")
    with pytest.raises(BadInput, match=stray):
        read_table(tmp_path / "log.xlsx")


@pytest.mark.parametrize(
    "cover", [[], [["日報"]], [["作成日", datetime.date(2026, 1, 5)], ["版", 3]]]
)
def test_a_cover_sheet_names_the_other_sheets(sheet, tmp_path, cover):
    front = sheet.parent.create_sheet("表紙")
    for row in cover:
        front.append(row)
    sheet.parent.save(tmp_path / "log.xlsx")
    with pytest.raises(BadInput, match="no table. The sheets are 'Sheet', '表紙'"):
        read_table(tmp_path / "log.xlsx", sheet="表紙")


def test_a_damaged_or_locked_workbook_is_read_whole_or_refused(sheet, tmp_path):
    path = tmp_path / "log.xlsx"
    sheet.parent.save(path)
    whole, refusals = path.read_bytes(), 0
    locked = whole.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1")
    for raw in [locked, *(whole[:i] + b"?" * 9 + whole[i + 9 :] for i in range(9, len(whole), 97))]:
        path.write_bytes(raw)
        try:
            assert len(read_table(path)) == 6
        except BadInput:
            refusals += 1
    assert refusals > 10


def test_an_old_xls_workbook():
    """The made-up `sheet` above, saved as .xls by LibreOffice."""
    table = read_table(Path(__file__).with_name("daily_report.xls"))
    assert list(table) == ["日付", "時刻", "1号機 温度", "1号機 圧力", "2号機 温度"]
    assert table["日付"].tolist() == list(pd.date_range("2026-11-01", periods=6, freq="h"))
    assert table.iloc[-1, 2:].tolist() == [5.5, 1.234, 7]


@pytest.mark.parametrize(
    "pattern", ["{h}:00,{d}.{h},1", "2026/11/{d} {h}:00,{d}.{h},1"], ids=["clock", "date"]
)
def test_each_row_of_a_list_knows_its_file(tmp_path, pattern):
    paths = [tmp_path / f"{d}.csv" for d in (1, 2, 3)]
    for path in paths:
        path.write_text(day(path.stem, pattern=pattern))
    table = read_table(paths[:2])
    assert table.attrs["sources"] == [str(path) for path in paths[:2]]
    some = table[table["a"].isin([1.3, 2.0, 2.2])]
    assert [Path(file).stem for file in files_of(some)] == ["1", "2", "2"]
    assert set(files_of(read_table(paths[2:]))) == {str(paths[2])}


def test_rows_made_from_tags_know_their_file(read):
    pattern = "2026/11/{d} {h}:00,a,{d}\n2026/11/{d} {h}:00,b,{h}"
    table = read({f"{d}.csv": day(d, names="time,tag,value", pattern=pattern) for d in (1, 2)})
    assert [float(Path(file).stem) for file in files_of(table)] == table["a"].tolist()


def test_a_column_that_is_added_one_day(read, capsys):
    later = day(2, names="time,a,b,c", pattern="2026/11/{d} {h}:00,1,2,{h}")
    table = read({"1.csv": day(1), "2.csv": later})
    assert table["c"].isna().tolist() == [True] * 4 + [False] * 4
    assert "In 1.csv: It has no column 'c'" in capsys.readouterr().out
