import datetime
import zipfile

import numpy as np
import pandas as pd
import pytest

from helpers import example_log, read_table
from helpers.text import BadInput
from mt_toolkit.tables import reading

NAN = np.nan


@pytest.fixture
def read_excel(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")

    def read(sheets, **options):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "log.xlsx")
        return read_table(tmp_path / "log.xlsx", **options)

    return read


def assert_columns(table, expected):
    for name, values in expected.items():
        assert table[name].dtype == float
        np.testing.assert_allclose(table[name], values)


SHAPES = {
    "plain": "a,b\n1.5,-2\n2.5,4\n0.5,3\n",
    "old Mac line ends": "a,b\r1.5,-2\r2.5,4\r0.5,3",
    "padding and quotes": ' "a", b\n"1.5", -2 \n 2.5 ,"4"\n0.5,3\n',
    "separator hint": "sep=;\na;b\n1,5;-2\n2,5;4\n0,5;3\n",
    "quoted decimal commas": 'a,b\n"1,5",-2\n"2,5",4\n"0,5",3\n',
    "bars": "a|b\n1.5|-2\n2.5|4\n0.5|3\n",
    "aligned with spaces": "Test run\n   a     b\n 1.5    -2\n 2.5     4\n 0.5     3\n",
    "spaces and decimal commas": "a b\n1,5 -2\n2,5 4\n0,5 3\n",
    "spaces and a date": "time a b\n2026/3/2 9:00 1.5 -2\n2026/3/2 9:01 2.5 4\n2026/3/2 9:02 0.5 3",
    "np.savetxt header": "# a b\n1.5e0 -2\n2.5e0 4\n5e-1 3\n",
    "trailing separators": "a,b\n1.5,-2,\n2.5,4,\n0.5,3,\n",
    "empty rows and columns": ",,\n,a,b\n,,\n,1.5,-2\n\n,2.5,4\n,0.5,3\n,,\n",
    "units in every column": "t,a,b\ns,degC,MPa\n0,1.5,-2\n1,2.5,4\n2,0.5,3\n",
    "settings like data": "Rate,10,1\nGain,2,2\nid,a,b\nP1,1.5,-2\nP2,2.5,4\nP3,0.5,3\n",
    "settings below the names": "t,a,b\nRange,10,10\n9:00,1.5,-2\n9:01,2.5,4\n9:02,0.5,3\n",
    "totals": "id,a,b\nP1,1.5,-2\nP2,2.5,4\nSubtotal,4,2\nP3,0.5,3\n合計,4.5,5\nEnd of file\n",
    "subtotals that add up": "t,id,a,b\n9:00,P1,1.5,-2\n9:01,P2,2.5,4\n9:01,Max,2.5,4\n"
    "9:02,P3,0.5,3\n",
    "repeated header": "a,b\n1.5,-2\na,b\n2.5,4\n0.5,3\n",
    "remark": "t,a,b\n9:00,1.5,-2\npaused\n9:01,2.5,4\n9:02,0.5,3\nChecked by,,,,Sato\n",
    "line break in a cell": 'a,b,note\n1.5,-2,"one\ntwo"\n2.5,4,ok\n0.5,3,ok\n',
    "full-width and Excel signs": "a,b\n１．５,▲2\n2.5%,+4\n.5,3\n",
    "date and a word": "t,a,b,ok\n2026-03-02 9:00,1.5,-2,OK\n2026-03-02 9:01,2.5,4,NG\n"
    "2026-03-02 9:02,0.5,3,OK\n",
    "wider settings": "lat,lon,height,zone\n52.5,13.4,38,GMT\n\na,b\n1.5,-2\n2.5,4\n0.5,3\n",
    "tolerances": "id,a,b\nUSL,9,9\nLSL,0,0\nUnit,C,MPa\nP1,1.5,-2\nP2,2.5,4\nP3,0.5,3\n",
    "statistics": "id,a,b\nP1,1.5,-2\nP2,2.5,4\nP3,0.5,3\n\nAVE,1.5,1.7\n3s,2,6\n",
    "unlabelled sum": "t,a,b\n9:00,1.5,-2\n9:01,2.5,4\n9:02,0.5,3\n,4.5,5\n",
    "names with spaces": "Part no  a  b\nP1  1.5  -2\nP2  2.5  4\nP3  0.5  3\n",
    "padded signs": "a,b\n+  1.5,-  2\n+  2.5,+  4\n+  0.5,+  3\n",
    "power cut": "a,b\n1.5,-2\n9.\0\0\0\0\0\0\0\0\0\n2.5,4\n0.5,3\n",
    "end-of-file mark": "a,b\n1.5,−2\n2.5,4\n0.5,3\n\x1a",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_numbers(read, shape):
    assert_columns(read(SHAPES[shape]), {"a": [1.5, 2.5, 0.5], "b": [-2, 4, 3]})


@pytest.mark.parametrize("seed", range(40))
def test_random_mixtures_of_habits(read, seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(3, 40), rng.integers(2, 7)
    values = rng.normal(0, 2000, (n, k)).round(2)
    separator, marks = [(",", None), (";", None), ("\t", ",."), (";", ".,"), ("\t", " ,")][seed % 5]
    spelling = str.maketrans(",.", marks) if marks else {ord(","): None}
    cells = [[f"{value:,.2f}".translate(spelling) for value in row] for row in values]
    i, j = rng.integers(n), rng.integers(k)
    cells[i][j], values[i, j] = rng.choice(["", "BURNOUT", "+OVER", "#DIV/0!"]), NAN
    names = [f"温度センサー{j}" for j in range(k)]
    above = [["第2ライン 日報"], ["周期", "60"], []][: rng.integers(4)]
    units = [["", *["℃"] * k]][: rng.integers(2)]
    body = [[f"2026/3/2 9:{i:02}", *row] for i, row in enumerate(cells)]
    below = [[], ["平均", *cells[0]], ["記録終了"]][: rng.integers(4)]
    text = "\r\n".join(map(separator.join, [*above, ["日時", *names], *units, *body, *below]))
    table = read(text, rng.choice(["utf-8", "utf-8-sig", "cp932", "utf-16"]))
    assert_columns(table, dict(zip(names, values.T, strict=True)))
    assert table["日時"].iloc[-1] == datetime.datetime(2026, 3, 2, 9, n - 1)


def test_windows_1252_and_a_named_encoding(read):
    assert list(read("Größe;Temp °C\n1,5;2\n2,5;3\n", "cp1252")) == ["Größe", "Temp °C"]
    assert list(read("温度\n1\n2\n", "euc-jp", encoding="euc-jp")) == ["温度"]


def test_names(read):
    assert list(read("1,2\n3,5\n4,1\n")) == ["column 0", "column 1"]
    assert list(read("a,a,a (2),\n1,2,3,4\n3,5,1,2\n")) == ["a", "a (3)", "a (2)", "column 3"]
    assert list(read("time,1,2\n9:00,5,6\n9:01,7,8\n")) == ["time", "1", "2"]


def test_header_line_0_takes_no_names(read):
    assert list(read("a,b\n1.5,2\n2.5,3\n", header_line=0)) == ["column 0", "column 1"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"decimal": ";"}, "decimal="),
        ({"separator": "tab"}, "one character"),
        ({"header_line": "3"}, "line numbers"),
        ({"encoding": "japanese-ish"}, "cp932"),
    ],
)
def test_a_bad_option_is_explained(read, options, says):
    with pytest.raises(BadInput, match=says):
        read("a,b\n1.5,2\n", **options)


def test_rows_with_no_reading_are_kept(read):
    table = read("a,b\nBURNOUT,2\n1.5,3\nOVER,OVER\n2.5,1\n3.5,-200\n", missing=-200)
    assert_columns(table, {"a": [NAN, 1.5, NAN, 2.5, 3.5], "b": [2, 3, NAN, 1, NAN]})
    assert_columns(read("a\n1.5\nBURNOUT\n2.5\ninf\n3\n"), {"a": [1.5, NAN, 2.5, NAN, 3]})


def test_a_last_row_with_no_reading_is_not_a_footer(read):
    assert_columns(read("id,a\nP1,1.5\nP2,2.5\nP3,BURNOUT\n"), {"a": [1.5, 2.5, NAN]})


def test_a_hole_in_aligned_text_does_not_move_a_value(read):
    table = read("a    b\n1.5  7\n     8\n2.5  9\n")
    assert_columns(table, {"a": [1.5, NAN, 2.5], "b": [7, NAN, 9]})


def test_a_misplaced_mark_is_unreadable_and_not_another_number(read):
    rows = "".join(f"1.{200 + i},5;1\n" for i in range(30))
    assert np.isnan(read(f"a;b\n{rows}1.5;1\n")["a"].iloc[-1])


def test_it_says_what_it_skipped(capsys):
    table = read_table(example_log(), missing=[-999])
    said = capsys.readouterr().out
    assert table.shape == (1440, 9)
    assert all(
        part in said for part in ("記録間隔", "記録終了", "310, 1050, 1051", "BURNOUT", "-999")
    )


@pytest.mark.parametrize(
    "cells",
    [
        ("2026-03-02T09:05:00", "2026-03-13T00:00:00"),
        ("2026/3/2 9:05", "2026/3/13"),
        ("02.03.2026 09:05", "13.03.2026 00:00"),
        ("02/03/2026 09:05", "13/03/2026 00:00"),
        ("3/2/2026 9:05 AM", "3/13/2026 12:00 AM"),
        ("2026年3月2日 9時05分", "2026年3月13日 0時00分"),
        ("2026/3/2(月) 9:05", "2026/3/13(金) 0:00"),
        ("2026/3/2 9:05", "2026/3/12 24:00"),
        ("2026/3/2 午前 9:05:00", "2026/3/13 午前 12:00:00"),
        ("2026/3/2 9:05:00 午前", "2026/3/13 12:00:00 午前"),
        ("2026年3月2日 午前9時05分", "2026年3月13日 午前0時00分"),
        ("02-Mar-26 09:05", "13-Mar-26 00:00"),
        ("02-Mar-2026 09:05", "13-Mar-2026 00:00"),
    ],
)
def test_date_spellings(read, cells):
    table = read("t,a\n" + "".join(f"{cell},1.5\n" for cell in cells))
    assert table["t"].tolist() == [pd.Timestamp("2026-03-02 09:05"), pd.Timestamp("2026-03-13")]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2026/3/2 午後 1:05", "2026-03-02 13:05"),
        ("2026/3/2 午後12:30", "2026-03-02 12:30"),
        ("2026年3月2日 午後0時30分", "2026-03-02 12:30"),
        ("3/13/2026 1:05:07 PM", "2026-03-13 13:05:07"),
        ("3/13/2026 12:05 am", "2026-03-13 00:05"),
        ("98-03-02", "1998-03-02"),
        ("26/3/2", "2026-03-02"),
        ("平成元年1月8日", "1989-01-08"),
        ("2026/12/31 24:00:00", "2027-01-01"),
    ],
)
def test_afternoon_and_the_end_of_the_day(read, cell, expected):
    assert read(f"t,a\n{cell},1.5\n{cell},2.5\n")["t"][0] == pd.Timestamp(expected)


@pytest.mark.parametrize(
    ("cell", "option", "value", "expected"),
    [
        ("26.03.02 09:05", "year_first", True, "2026-03-02 09:05"),
        ("26/03/02 9:05", "year_first", True, "2026-03-02 09:05"),
        ("26/3/12", "year_first", True, "2026-03-12"),
        ("02.03.26 09:05", "day_first", True, "2026-03-02 09:05"),
        ("3/2/98", "day_first", False, "1998-03-02"),
    ],
)
def test_a_two_digit_year_is_never_guessed(read, capsys, cell, option, value, expected):
    text = f"t,a\n{cell},1.5\n{cell},2.5\n"
    assert read(text)["t"][0] == cell
    assert f"{option}={value}" in capsys.readouterr().out
    assert read(text, **{option: value})["t"][0] == pd.Timestamp(expected)


def test_a_version_number_stays_text(read):
    table = read("t,firmware,a\n02/03/26,1.2.34,1.5\n03/03/26,1.2.34,2.5\n", day_first=True)
    assert table["t"][0] == pd.Timestamp("2026-03-02")
    assert table["firmware"][0] == "1.2.34"


def test_an_ambiguous_date_stays_text_until_it_is_settled(read, capsys):
    text = "t,a\n02/03/2026,1\n04/03/2026,2\n"
    assert read(text)["t"][0] == "02/03/2026"
    assert "day_first=" in capsys.readouterr().out
    assert read(text, day_first=True)["t"][0] == pd.Timestamp("2026-03-02")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b\n1.234;1\n2.345;2\n", {"decimal": ","}, [1234, 2345]),
        ("a\tb\n1,234\t1\n2,345\t2\n", {"decimal": "."}, [1234, 2345]),
        ("a;b\n1,5;2.5\n2,5;3.5\n", {"decimal": ","}, [1.5, 2.5]),
        ("a\n56,63\n60,7\n", {"decimal": ","}, [56.63, 60.7]),
        ("a,b\n1,5,7\n2,6,9\n", {"header_line": 1}, [1, 2]),
        ("a,b\n5,1\n2,6\n4,4\nc,d\n7,8\n", {"last_line": 4}, [5, 2, 4]),
        ("c,d\n5,1\n2,6\n4,4\na,b\n7,8\n", {"header_line": 5}, [7]),
        ("a,b\n5,1\n2,6\n4,4\n1,234.5,6\n", {"last_line": 4}, [5, 2, 4]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, options, expected):
    with pytest.raises(BadInput, match=f"{next(iter(options))}="):
        read(text)
    assert_columns(read(text, **options), {"a": expected})


@pytest.mark.parametrize(
    ("late_row", "expected"),
    [
        ("1,5;BURNOUT;7;x", [1.5, NAN, 7]),
        ("2;3;4;温度の異常です", [2, 3, 4]),
        ('2;3;4;"a\nb"', [2, 3, 4]),
    ],
)
@pytest.mark.parametrize("dots", [False, True])
def test_surprises_late_in_a_long_file(read, late_row, expected, dots):
    rows = "".join(f"{i % 7};{i % 5};;ok\n" for i in range(140_000))  # pandas reads it in pieces
    text = f"a;b;c;note\n{rows}{late_row}\n\n{rows}"
    table = read(text.replace(",", ".").replace(";", ",") if dots else text, "cp932")
    assert len(table) == 280_001
    np.testing.assert_allclose(table.loc[140_000, ["a", "b", "c"]].astype(float), expected)
    assert (table.dtypes.iloc[:3] == np.float64).all()


def test_late_words_do_not_turn_a_steady_sensor_into_text(read):
    table = read("a,b\n" + "60,1\n" * 3000 + "off,2\nidle,3\n60,4\n")
    assert table["a"].dtype == float and table["a"].isna().sum() == 2


def test_the_table_can_be_edited(read):
    table = read("a,b\n1.5,2\n2.5,3\n")
    table.loc[0] = 0
    assert_columns(table, {"a": [0, 2.5], "b": [0, 3]})


def test_a_late_row_that_is_too_long_is_named(read):
    rows = "1.5,2\n" * 5000
    with pytest.raises(BadInput, match="Line 5002 has more cells"):
        read(f"a,b\n{rows}1,2,3,4,5\n{rows}")


def test_excel(read_excel, capsys):
    day = datetime.datetime(2026, 3, 2)
    log = [["Title"], [], ["t", "a"], [day, 1.234], [day.replace(hour=9), "OVER"], [day, 2.345]]
    sheets = {"cover": [["x"], [7]], "log": log}
    table = read_excel(sheets)
    assert_columns(table, {"a": [1.234, NAN, 2.345]})
    assert table["t"][1].hour == 9 and "sheet=" in capsys.readouterr().out
    assert_columns(read_excel(sheets, sheet="cover"), {"x": [7]})
    assert_columns(read_excel({"text": [["a"], ["1,5"], ["1.234,5"]]}), {"a": [1.5, 1234.5]})
    elapsed = [["t", "a"], *([datetime.timedelta(hours=h), h + 0.5] for h in (23, 25))]
    elapsed.append([datetime.timedelta(hours=25, seconds=0.1), 1.5])
    assert read_excel({"log": elapsed})["t"].tolist() == ["23:00:00", "25:00:00", "25:00:00.100"]
    assert_columns(read_excel({"unsplit": [["a,b"], ["1.5,2.5"], ["2.5,3.5"]]}), {"b": [2.5, 3.5]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"a,b\n", "no rows of numbers"),
        (bytes(range(256)) * 20, "binary"),
        (b"PK\x03\x04 not really a workbook", "Excel workbook"),
        ((b"1," * 99_999 + b"1\n") * 3, "100,000 columns"),
        ((b"1," * 2000 + b"1\n") * 3, "2,001 columns"),
        (b"5,2\n1,3\n4,4\n1,234.5,6\n7,1\n", "Line 4 has more cells"),
        (b'a,b\n1,x\n2,"y\n3,x\n4,y"\n5,x\n', "takes in the lines"),
        (b'a,b\n1,"2\n' + b"3,4\n" * 50_000, "closing|closes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(read, content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_missing_and_oversized_files(tmp_path, read, monkeypatch):
    with pytest.raises(BadInput, match="not found"):
        read_table(tmp_path / "nothing.csv")
    monkeypatch.setattr(reading, "MAX_BYTES", 10_000)
    with pytest.raises(BadInput, match="the limit is"):
        read("1,2\n" * 3000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 20_000)
    with pytest.raises(BadInput, match="unpacked"):
        read_table(tmp_path / "packed.xlsx")


@pytest.mark.parametrize(
    "missing", ["-999, 9999", "－９９９、9999", ["-999; 9999"], {-999, 9999.0, "No Data"}]
)
def test_missing_codes_as_they_are_typed(read, missing):
    assert_columns(read("a,b\n-999,1\n2,9999\n3,4\n", missing=missing), {"b": [1, NAN, 4]})


@pytest.mark.parametrize("missing", ["-999,9999", "-999 9999", "[-999]", "ー999", {"a": -999}])
def test_missing_codes_are_never_ignored(read, missing):
    with pytest.raises(BadInput, match="list of numbers"):
        read("a,b\n-999,1\n2,9999\n", missing=missing)
