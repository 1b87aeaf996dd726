"""Made-up files in the shapes that loggers, historians and other programs write."""

import numpy as np
import pandas as pd
import pytest

from helpers.text import BadInput

A = [48.2, 48.5, 47.6, 47.5, 49.1, 48.8]
B = [6.17, 6.18, 6.12, 6.1, 6.39, 6.28]
TIMES = pd.date_range("2026-11-20 09:00", periods=6, freq="min")


def lines(pattern):
    """One line per sample. {t} is its time, {a} and {b} its readings, and {n} counts from 1."""
    rows = zip(TIMES, A, B, strict=True)
    return "".join(
        pattern.format(
            t=t, a=a, b=b, n=i + 1, i=i, serial=46346.375 + i / 1440, part_of_day=0.375 + i / 1440
        )
        + "\n"
        for i, (t, a, b) in enumerate(rows)
    )


ROWS = lines("{t},{a},{b}")


def first_times(table):
    return table.select_dtypes("datetime").iloc[:, 0].tolist()


# Each file, and the names that its two sensors must get.
HEADERS = {
    "Keyence": (
        "#BeginHeader,8\nタイトル,試験\n開始時刻,2026/11/20 09:00:00\nチャンネル数,2\n"
        "CH名称,,油温,圧力\n入力レンジ,,K,5V\n単位,,ﾟC,V\n#EndHeader,日時(μs),(1)TH-CH01,(1)HA-V02\n"
        + lines("{t:%Y/%m/%d %H:%M:%S},0,{a},{b}")
        + "#BeginMark,3\nCH名,(1)TH-CH01,(1)HA-V02\n#EndMark\n",
        ["油温 (1)TH-CH01", "圧力 (1)HA-V02"],
    ),
    "Hioki": (
        '"File name","AUTO0001.CSV","V 1.00"\n"Title comment",""\n'
        '"Trigger Time","26-11-20 09:00:00"\n"CH","CH1-1","CH1-2","Event"\n'
        '"Mode","Tc","Voltage"\n"Range","2000C","10V"\n"Comment","inlet","supply"\n'
        '"Scaling","Off","Off"\n"Ratio","1.0E+00","1.0E+00"\n"Offset","0.0E+00","0.0E+00"\n'
        '"Time","CH1-1[C]","CH1-2[V]","Event",\n' + lines("{i:.6E}, {a:.5E}, {b:.5E},0,"),
        ["inlet CH1-1[C]", "supply CH1-2[V]"],
    ),
    "Graphtec": (
        "Vendor,GRAPHTEC\nModel,GL240\nSampling,1min\nTotal data points,6\n"
        "Start time,2026/11/20,09:00:00\nAMP settings\n"
        "CH,Signal name,Input,Range,Filter,Span,,\nCH1,oil,TEMP,TC_K,Off,100.0,0.0,degC\n"
        "CH2,line,DC,10V,Off,10.0,-10.0,V\nData\nNumber,Date&Time,ms,CH1,CH2,Alarm1-10,AlarmOut\n"
        "NO.,Time,ms,degC,V,A1234567890,A1234\n"
        + lines("{n},{t:%Y/%m/%d %H:%M:%S},0,+ {a},+ {b},LLLLLLLLLL,LLLL"),
        ["CH1", "CH2"],
    ),
    "Yokogawa": (
        '"Model","GX20"\n"Sampling Interval",60.000,"sec"\n"Ch.",,,"0001","0002"\n'
        '"Tag",,,"TI-101","PI-102"\n"Unit",,,"°C","MPa"\n"Date","Time","sec"\n'
        + lines('"{t:%Y/%m/%d}","{t:%H:%M:%S}",0.000,{a},{b}'),
        ["TI-101", "PI-102"],
    ),
    "Mitsubishi": (
        "[LOGGING],RCPU_1,2,3,4\nDATETIME[YYYY/MM/DD hh:mm:ss],INDEX,FLOAT[DEC.2],FLOAT[DEC.2]\n"
        "TIME,INDEX,D100,D102\n" + lines("{t:%Y/%m/%d %H:%M:%S},{n},{a},{b}"),
        ["D100", "D102"],
    ),
    "Mitsubishi, a panel": (
        ":GT2K_LOG,0\n:DEV_COMMENT,油温,圧力\n:DEV_TYPE,BIN16,REAL\n:DISP_TYPE,DEC,REAL\n"
        ":DEV_SIZE,1,2\n" + ROWS,
        ["油温", "圧力"],
    ),
    "Hioki, a row per channel": (
        "Ch,Mode,Range\nCH1-1,Tc,100C\nCH1-2,Voltage,10V\n\nTime,CH1-1[C],CH1-2[V]\n" + ROWS,
        ["CH1-1[C]", "CH1-2[V]"],
    ),
    "Yokogawa, a trace": (
        "Model Name,SCOPE\nTraceName,volts,amps\nBlockSize,6,6\nVUnit,V,A\nHUnit,s,s\n"
        "Mode,Normal,Normal\nPoint,1,1\nShift,0,0\n" + lines(",{a},{b}"),
        ["volts", "amps"],
    ),
    "Yokogawa, labels beside the time": (
        ",,Ch.,CH001,CH002\n,,Tag,oil,line\n,,Unit,°C,MPa\nDate,Time,sec,,\n"
        + lines("{t:%Y/%m/%d},{t:%H:%M:%S},0.000,{a},{b}"),
        ["CH001 oil", "CH002 line"],
    ),
    "words over addresses": (
        "見出し,油温,圧力\n型,REAL,REAL\nデバイス,DM100,DM102\n" + ROWS,
        ["油温 DM100", "圧力 DM102"],
    ),
    "words far above addresses": (
        "Title,Oil,Line\nScale,1,1\nSource,PLC1.D100,PLC1.W0A2\n" + ROWS,
        ["Oil PLC1.D100", "Line PLC1.W0A2"],
    ),
    "a label over the time": (
        "タグコメント,油温,圧力\nタグNo.,T1,P1\n単位,℃,kPa\n" + ROWS,
        ["油温 T1", "圧力 P1"],
    ),
    "records of a fixed length": ("t,a,b\n" + ROWS.replace("\n", "\0" * 9 + "\n"), ["a", "b"]),
    "settings padded with zero bytes": (
        '"Mode","heat  \0\0\0\0",""\n"Gap\0\0(mm)",2\0\0\nt,a\0\0\0\0\0\0\0\0\0,b\n' + ROWS,
        ["a", "b"],
    ),
    "Testo": (
        "Start,,Minimum,Maximum\nSN 123\n\nID,Time,[°C],[%RH]\n" + lines("{n},{t},{a},{b}"),
        ["[°C]", "[%RH]"],
    ),
    "tolerances under the names": (
        "No.,外径,全長\n規格,48±2,6±0.5\n" + lines("{n},{a},{b}"),
        ["外径", "全長"],
    ),
    "a first name like a setting's": (
        "Machine,Press,2A\n\npart type,a,b\n" + lines("{n},{a},{b}"),
        ["a", "b"],
    ),
    "units after an empty row": ("No.,a,b\n,,\n番号,℃,kN\n" + lines("{n},{a},{b}"), ["a", "b"]),
    "Omron": (
        "#No.,#Date,#Time,#ms,D00100,D00102\n" + lines("{n},{t:%Y/%m/%d},{t:%H:%M:%S},0,{a},{b}"),
        ["D00100", "D00102"],
    ),
    "T&D": (
        '"Date/Time","Date/Time","No.1","No.2"\n"Date/Time","Date/Time","Room","Duct"\n'
        '"","","°C","%RH"\n' + lines('"{t}",{serial},{a},{b}'),
        ["No.1 Room", "No.2 Duct"],
    ),
    "JMA, two stations": (
        "ダウンロードした時刻：2026/11/21 10:00:00\n\n,東京,東京,東京,大阪,大阪,大阪\n"
        "年月日時,気温(℃),気温(℃),気温(℃),気温(℃),気温(℃),気温(℃)\n,,,,,,\n"
        ",,品質情報,均質番号,,品質情報,均質番号\n" + lines("{t:%Y/%m/%d %H:%M:%S},{a},8,1,{b},8,1"),
        ["東京 気温(℃)", "大阪 気温(℃)"],
    ),
    "JMA, one element": (
        "ダウンロードした時刻：2026/11/21 10:00:00\n\n,,,,,東京,東京,東京,東京\n"
        "年,月,日,時,分,気温(℃),気温(℃),風速(m/s),風速(m/s)\n,,,,,,品質情報,,品質情報\n"
        + lines("2026,11,20,9,{i},{a},8,{b},8"),
        ["気温(℃)", "風速(m/s)"],
    ),
    "Campbell": (
        '"TOA5","Site","CR1000","1234","Std.32"\n"TIMESTAMP","RECORD","Temp_Avg","Batt_Min"\n'
        '"TS","RN","Deg C","Volts"\n"","","Avg","Min"\n' + lines('"{t}",{i},{a},{b}'),
        ["Temp_Avg", "Batt_Min"],
    ),
    "LabVIEW": (
        "LabVIEW Measurement\t\nWriter_Version\t2\nSeparator\tTab\nDate\t2026/11/20\n"
        "***End_of_Header***\t\n\t\nChannels\t2\t\t\nSamples\t6\t6\t\n"
        "Date\t2026/11/20\t2026/11/20\t\nY_Unit_Label\tVolts\tVolts\t\n"
        "X_Dimension\tTime\tTime\t\nX0\t0.0E+0\t0.0E+0\t\nDelta_X\t0.001\t0.001\t\n"
        "***End_of_Header***\t\t\t\nX_Value\tVoltage_0\tVoltage_1\tComment\n"
        + lines("0.00{i}000\t{a}\t{b}"),
        ["Voltage_0", "Voltage_1"],
    ),
    "HWiNFO": (
        'Date,Time,"CPU [°C]","Core [V]","Throttling [Yes/No]",\n'
        + lines("20.11.2026,9:{i}:0.000,{a},{b},No,")
        + 'Date,Time,"CPU [°C]","Core [V]","Throttling [Yes/No]",\n,,CPU: X,CPU: X,CPU: X,\n',
        ["CPU [°C]", "Core [V]"],
    ),
    "HOBO": (
        '"Plot Title: 2001"\n"#","Date Time, GMT+09:00","Temp, °C","RH, %","Stopped"\n'
        + lines("{n},{t:%m/%d/%Y %I:%M:%S %p},{a},{b},"),
        ["Temp, °C", "RH, %"],
    ),
    "oscilloscope": ("x-axis,1,2\nsecond,Volt,Volt\n" + lines("{i}E-03,{a},{b}"), ["1", "2"]),
    "pandas": (",time,a,b\n" + lines("{i},{t},{a},{b}"), ["a", "b"]),
    "pandas, two levels": (",pump,fan\n,mean,mean\ntime,,\n" + ROWS, ["pump mean", "fan mean"]),
    "pandas, printed": ("      a     b\n" + lines("{i}  {a}  {b:.2f}"), ["a", "b"]),
    "R write.csv": ('"","a","b"\n' + lines('"{n}",{a},{b}'), ["a", "b"]),
    "merged, saved as CSV": (
        "日時,モータ,,ポンプ,\n,電流,温度,流量,圧力\n,A,℃,L/min,MPa\n" + lines("{t},1,{a},2,{b}"),
        ["モータ 温度", "ポンプ 圧力"],
    ),
    "three levels": (
        ",Line 1,,,\n,Press,,Oven,\nTime,Temp,Load,Temp,Load\n" + lines("{t},{a},1,2,{b}"),
        ["Press Temp", "Oven Load"],
    ),
    "the upper line names the time": (
        "Time,Oil,Line\n,Temp,Load\n" + ROWS,
        ["Oil Temp", "Line Load"],
    ),
    "units with a format": (
        "時刻,油温,圧力\nyyyy/mm/dd hh:mm,℃,kgf/cm2\n" + ROWS,
        ["油温", "圧力"],
    ),
    "units in brackets": ("time,a,b\n[s],[K],[bar]\n" + ROWS, ["a", "b"]),
    "units in words": ("t,a,b\nsecond,Celsius,Volt\n" + lines("{i},{a},{b}"), ["a", "b"]),
    "units under the time": ("Date,a,b\nTime,V,A\n" + ROWS, ["a", "b"]),
    "names like units": ("Bench,Station 2,Run 7\ntime,V,A\n" + ROWS, ["V", "A"]),
    "names like units, with no time": (
        "Bench,Left,Night\nNo.,L,W\n" + lines("{n},{a},{b}"),
        ["L", "W"],
    ),
    "a name like a type": ("Bench,Left,Night\ntime,Real,Imag\n" + ROWS, ["Real", "Imag"]),
    "a title as wide": ("日報,2026年11月20日,担当:佐藤\n日時,油温,圧力\n" + ROWS, ["油温", "圧力"]),
    "limits under the names": ("日時,a,b\n上限,50,7\n下限,40,5\n" + ROWS, ["a", "b"]),
    "names with commas over spaces": ("n,a,b\n" + lines("{n} {a} {b}"), ["a", "b"]),
    "padded with zero bytes": ("t,a,b,\0\0\0\0\0\0\0\0\0\n" + lines("{t},{a},{b},"), ["a", "b"]),
    "aligned, on two lines": (
        "         Oil    Peak\nClock   Temp    Temp\n-----   ----    ----\n"
        + lines("{t:%H:%M}   {a}    {b:.2f}"),
        ["Oil Temp", "Peak Temp"],
    ),
    "a restarted logger": (
        "Model,X1\nStart,2026/11/20 9:00\ntime,a,b\n"
        + ROWS.replace(
            "2026-11-20 09:03", "Model,X1\nStart,2026/11/20 9:03\ntime,a,b\n2026-11-20 09:03"
        ),
        ["a", "b"],
    ),
}


@pytest.mark.parametrize("maker", HEADERS)
def test_every_column_keeps_its_whole_name(read, maker):
    text, (a, b) = HEADERS[maker]
    table = read(text)
    assert {a, b} <= set(table), list(table)
    np.testing.assert_allclose(table[[a, b]].T, [A, B])
    if "09:05:00" in text or "2026,11" in text:
        assert first_times(table) == list(TIMES)


def test_units_and_sources_are_kept_beside_the_table(read, tmp_path):
    table = read("time,a,b\n,°C,[MPa]\n" + ROWS)
    assert table.attrs == {"sources": [str(tmp_path / "log.csv")], "units": {"a": "°C", "b": "MPa"}}


def test_header_line_takes_that_line_alone(read):
    assert list(read("Sample,Oil,Line\nTime,x,y\n" + ROWS, header_line=2)) == ["Time", "x", "y"]


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("日時", "{t:%Y%m%d%H%M%S}"),
        ("記録", "{t:%Y%m%d%H%M%S}"),
        ("timestamp", "{t:%Y%m%d%H%M}"),
        ("time", "{t:%Y%m%d%H%M%S}000"),
        ("time", "{t:%Y%m%d_%H%M%S}"),
        ("time", "{t:%Y%m%d %H:%M:%S}"),
        ("日付,時刻", "{t:%Y%m%d},{t:%H%M%S}"),
        ("日付,時刻", "{t:%Y%m%d},9{t:%M%S}"),
        ("日付,時刻", "{t:%Y%m%d},{t:%H%M}"),
        ("日付,時刻", "{t:%Y/%m/%d},{t:%H:%M}"),
        ("Time,Date", "{t:%I:%M:%S %p},{t:%m/%d/%Y}"),
        ("Date,Time", "{t:%d/%m/%Y},{t:%H.%M.%S}"),
        ("日付,時,分", "{t:%Y/%m/%d},9,{i}"),
        ("年,月,日,時,分,秒", "{t:%Y,%m,%d,%H,%M,%S}"),
        ("年,月,日,時刻", "26,11,20,{t:%H:%M}"),
        ("Year,Month,Day,Hour,Minute", "2026,11,20,9,{i}"),
        ("日付,時刻", "R8.11.20,{t:%H:%M}"),
        ("日時", "R08/11/20 {t:%H:%M}"),
        ("日時", "令和8年11月20日 9時{i}分"),
        ("日時", "令和８年１１月２０日（金） {t:%H:%M}"),
        ("日時", "2026年11月20日 9時0{i}分00秒"),
        ("日時", "{serial}"),
        ("時刻", "{serial:.5f}"),
        ("Date,Time", "46346,{t:%H:%M}"),
        ("Date,Time", "46346,{part_of_day}"),
        ("Time,ms", "{t},0"),
        ("日時,日時(μs)", "{t},000000"),
        ("Date,Time,sec", "{t:%Y/%m/%d},{t:%H:%M:%S},0.000"),
        ("time", "{t:%d%b%Y:%H:%M:%S}"),
        ("time", '"{t:%b %d, %Y %I:%M %p}"'),
        ("time", "{t:%Y-%m-%dT%H:%M:%S}.0000000Z"),
        ("time", "{t:%Y-%m-%d %H:%M:%S}+09:00"),
        ("time", "{t:%Y/%m/%d %H:%M:%S} JST"),
        ("time", "{t:%Y/%m/%d %H:%M:%S} 午前 GMT+9"),
        ("time", "'{t:%Y/%m/%d %H:%M}'00"),
    ],
)
def test_the_ways_to_write_a_time(read, names, cells):
    table = read(f"{names},a,b\n" + lines(cells + ",{a},{b}"))
    assert first_times(table) == list(TIMES)
    assert list(table.select_dtypes(float)) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("lot", "2026112{n}"),
        ("ロット番号", "{t:%Y%m%d%H%M%S}"),
        ("order", "2026112{n}"),
        ("speed", "4500{n}"),
        ("energy", "4500{n}.12345"),
        ("time", "3600{n}.5"),
        ("cycle time", "4500{n}"),
        ("part", "20260302-1001-{n}"),
        ("shelf", "10-1-{n}"),
        ("firmware", "R1.2.{n}"),
        ("shelf", "H10-1-{n}"),
        ("expires", "9999/12/2{n}"),
        ("時刻", "{t:%H:%M:%S}"),
    ],
)
def test_what_only_looks_like_a_date(read, name, cells):
    assert read(f"{name},a\n" + lines(cells + ",{a}")).select_dtypes("datetime").empty


def test_times_that_need_their_neighbours(read):
    summer = read("t,a\n2026-03-29T01:00+01:00,1\n2026-03-29T03:00+02:00,2\n")
    assert summer["t"].dt.hour.tolist() == [1, 2]
    west = read("t,a\n2026-03-08T01:00-05:00,1\n2026-03-08T03:00-04:00,2\n")
    assert west["t"].dt.hour.tolist() == [1, 2]
    assert read("date,a\n2026030123,1\n2026030200,2\n")["date"][0] == pd.Timestamp(
        "2026-03-01 23:00"
    )
    assert read("time,a\n1999999990,1\n1999999991,2\n")["time"][0].year == 2033  # no month 99
    assert read("time,a\n2099999990,1\n2099999991,2\n")["time"][0].year == 2036
    once = read("日付,時刻,a\n2026/3/2,23:00,1\n,24:00,2\n2026/3/3,1:00,3\n,2:00,4\n,3:00,9\n")
    assert first_times(once) == list(pd.date_range("2026-03-02 23:00", periods=5, freq="h"))
    fast = read("Time,ms,a\n2026/3/2 9:00:00,0,1\n2026/3/2 9:00:00,500,2\n")
    assert fast["Time"][1] == pd.Timestamp("2026-03-02 09:00:00.5")
    trend = read("Date,Time,a,b,c\n" + lines("{t:%m/%d/%Y},{t:%H:%M:%S};500,{a},{b},{a}"))
    assert trend["Date"][0] == pd.Timestamp("2026-11-20 09:00:00.5")
    assert read("time,a\n1795165200,1\n1795165260,2\n")["time"].tolist() == list(TIMES[:2])


def test_what_follows_a_time_is_not_always_part_of_it(read):
    assert read("t;a\n" + lines("{t};{a}").replace(".", ","))["a"].tolist() == A
    periods = read("t,a\n" + lines("2026/3/2 0{i}:00-0{n}:00,{a}"))
    assert periods["t"].dt.hour.tolist() == list(range(6))


def test_a_table_of_monthly_totals_is_all_samples(read):
    assert read("月,a,b\n" + lines("{n}月合計,{a},{b}"))["a"].tolist() == A


def test_the_oldest_row_comes_first(read):
    table = read("t,a,b\n" + "".join(reversed(ROWS.splitlines(keepends=True))))
    assert table["a"].tolist() == A and table.index.tolist() == list(range(6))


@pytest.mark.parametrize(
    "codes",
    [
        ["00120", "00121", "10122"],
        ["3E2", "120", "121"],
        ["12345678901234567890", "12345678901234567891", "12345678901234567892"],
        [*map(str, range(1, 21)), "21R", "22R"],
        ["ON", "OFF", "ON"],
        ["True", "False", "True"],
        ["CA", "NY", "SD"],
        ["Ann", "Max", "Bob", "Min"],
        ["Low", "Min", "Max"],
        ["Max", "Min", "Max", "Min"],
        ["最大", "最小", "最大", "最小"],
        ["Good", "Average", "Poor", "Average"],
    ],
    ids=lambda codes: codes[-1],
)
@pytest.mark.parametrize("pattern", ["{code},{a},{b}", "{code},{t},{a},{b}", "{a},{b},{code}"])
def test_codes_and_words_stay_as_they_are(read, codes, pattern):
    values = np.random.default_rng(0).normal(50, 3, (len(codes), 2)).round(2)
    rows = [
        pattern.format(code=code, t=TIMES[0], a=a, b=b)
        for code, (a, b) in zip(codes, values, strict=True)
    ]
    table = read("\n".join([pattern.format(code="x", t="t", a="a", b="b"), *rows, ""]))
    assert table["x"].tolist() == codes
    np.testing.assert_allclose(table[["a", "b"]], values)


def test_readings_padded_with_zeros_are_numbers(read):
    assert read("t,a,b\n9:00,0450,0012\n9:01,0452,0013\n")["a"].tolist() == [450, 452]
    assert read("t,a,b,c\n9:00,00450,042.7,+026.5\n9:01,00452,042.4,+025.9\n")["a"][1] == 452
    assert read("t,a (rpm),b\n9:00,0450,1.5\n9:01,0452,2.5\n")["a (rpm)"][1] == 452


@pytest.mark.parametrize(
    "foot", ["Max,49.1,6.39\n", "Min,47.5,6.1\nSD,0.6,0.11\n", ",289.7,37.24\n"]
)
def test_real_statistics_are_skipped(read, foot):
    assert read("part,a,b\n" + lines("P{n},{a},{b}") + foot)["a"].tolist() == A


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ("Tag,Timestamp,Value,Status", "{tag},{{t:%d-%b-%y %H:%M:%S}},{value},Good"),
        ("DateTime,TagName,Value,vValue,Quality", "{{t}},{tag},{value},{value},0"),
        (";Date,Time,Millitm,Tagname,Value", "{{t:%m/%d/%Y}},{{t:%H:%M:%S}},0,{tag},{value}"),
        ("日時,項目,値,単位", "{{t}},{tag},{value},V"),
        ("when,what,how much", "{{t}},{tag},{value}"),
        ("_start,_time,_value,_field", "2026-11-01 00:00:00,{{t}},{value},{tag}"),
        ("VarName,TimeString,VarValue,Validity,Time_ms", "{tag},{{t}},{value},1,{{i}}0000"),
    ],
)
def test_one_row_per_tag_becomes_one_column_per_tag(read, names, pattern):
    a, b = (lines(pattern.format(tag=tag, value="{" + tag + "}")) for tag in "ab")
    in_turns = "".join(x + y for x, y in zip(a.splitlines(True), b.splitlines(True), strict=True))
    for rows in (a + b, in_turns):
        table = read(f"{names}\n{rows}")
        assert first_times(table) == list(TIMES)
        assert table.select_dtypes(float).to_dict("list") == {"a": A, "b": B}


def test_tags_with_words_bad_values_and_times_of_their_own(read):
    rows = lines("a,{t},{a},Good\npump,{t}.200,ON,Good\nb,{t}.400,{b},Good")
    table = read("Tag,Time,Value,Quality\n" + rows.replace("6.12,Good", "0,Bad"))
    assert table["a"].tolist() == A and table["pump"].tolist() == ["ON"] * 6
    assert table["b"].isna().tolist() == [False, False, True, False, False, False]
    rare = f"set,{TIMES[0]},20\nset,{TIMES[4]},21\n"
    on_change = read("Tag,Time,Value\n" + lines("a,{t},{a}") + rare)
    assert on_change["set"].tolist() == [20, 20, 20, 20, 21, 21]


def test_a_tag_is_not_blamed_for_the_words_of_another(read, capsys):
    rows = lines("{t},Value,{a}\n{t},b,{b}").replace("47.6", "").replace("6.17", "ERR")
    assert read("Time,Tag,Value\n" + rows)["Value"].isna().sum() == 1
    assert "ERR" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "".join(",".join(map(str, row)) + "\n" for row in [["Tag", *TIMES], ["a", *A], ["b", *B]]),
        lines("{t}\nMODE: RUN\nFlow  {a} m3/h\nSpeed:  {b} m/s\n"),
        lines("{t}\n{a},{b}"),
        lines("Temp: {a}\nLoad: {b}"),
    ],
)
def test_a_file_with_no_row_per_sample_is_told_so(read, text):
    with pytest.raises(BadInput, match="one row per sample"):
        read(text)


@pytest.mark.parametrize("other", ["temp", "air quality", "latency_ms", "signal"])
def test_a_second_measurement_keeps_the_table_as_it_is(read, other):
    table = read(f"time,sensor,value,{other}\n" + lines("{t},S1,{a},{b}\n{t},S2,{b},{a}"))
    assert list(table) == ["time", "sensor", "value", other] and table[other][::2].tolist() == B


def test_a_lot_number_keeps_its_zeros_wherever_it_stands(read):
    assert read("lot,a\n" + "10120,1.5\n" * 3000 + "00120,2.5\n")["lot"].iloc[-1] == "00120"


def test_microseconds_belong_to_the_time(read):
    table = read("#EndHeader,日時(μs),(1)V01\n" + lines("{t},073000,{a}"))
    assert table.to_dict("list") == {"time": list(TIMES + pd.Timedelta("73ms")), "(1)V01": A}


def test_readings_in_milliseconds_stay(read):
    assert read("time,ms,b\n" + ROWS)["ms"].tolist() == A
    assert read("date,ms\n" + lines("2026/11/2{n},{n}"))["ms"].sum() == 21


def test_words_after_the_first_rows_are_not_taken_for_the_names(read):
    with pytest.raises(BadInput, match="Line 8 seems to start a second table"):
        read(f"time,a,b\n{ROWS}Probe changed,by,Sato\n" + lines("{t},{a},ERR") * 4)


def test_the_units_of_a_trace_are_those_of_its_values(read):
    table = read(HEADERS["Yokogawa, a trace"][0])
    assert table.attrs["units"] == {"volts": "V", "amps": "A"} and table.shape == (6, 2)


@pytest.mark.parametrize("remark", [",,//clock set", "paused", "# set by hand, at nine"])
def test_a_remark_loses_none_of_the_rows_above_it(read, remark):
    early = lines("{t},{a},{b},1.5").replace("-20 ", "-19 ")
    table = read(f"time,a,b,c\n{early}{remark}\n" + lines("{t},{a},{b},#-1") * 4)
    assert list(table) == ["time", "a", "b", "c"] and table["a"].tolist() == A * 5


def test_settings_that_are_longer_than_the_data(read):
    settings = "".join(f"GAIN_{letter};2\n" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    table = read(f"[SETUP]\n{settings}\n[DATA]\n48.2;6.17\n48.5;6.18\n")
    assert table.to_numpy().T.tolist() == [A[:2], B[:2]]


def test_doubt_about_the_names_shows_the_numbered_lines(read, capsys):
    text = "Probe,left,right\nGain,2,2\n" + lines("{t},{a},{b},1,2,3,4")
    read(text)
    said = capsys.readouterr().out
    assert "1: Probe | left | right" in said and "header_line=" in said
    assert read(text.replace(",1,2,3,4", ""), header_line=1)["left"].tolist() == A


def test_products_and_machines_are_not_tags(read):
    assert (
        list(read("t,product,value\n" + lines("{t},P,{a}\n{t:%Y-%m-%d %H:%M}:30,Q,{a}")))[1]
        == "product"
    )
    assert list(read("t,machine,a,b\n" + lines("{t},M1,{a},{b}\n{t},M2,{a},{b}")))[1] == "machine"


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_a_live_log_that_stops_anywhere(read, encoding):
    text = "日時,油温,圧力,状態\n" + lines("{t},{a},{b},正常")
    for cut in range(1, 30):
        table = read(text.encode(encoding)[:-cut])
        assert list(table) == ["日時", "油温", "圧力", "状態"] and len(table) >= 5
        assert table["圧力"].tolist() == B[: len(table)]


def test_a_wide_file_gets_a_short_summary(read, capsys):
    row = ",".join(["1.5"] * 900) + "\n"
    read(",".join(f"s{j}" for j in range(900)) + "\n" + row * 5 + row.replace("1.5", "ERR") + row)
    assert len(capsys.readouterr().out) < 700


@pytest.mark.parametrize(
    "text",
    [
        "日付,時刻,a\n" + lines("2026/11/20,{t:%H:%M},{a}") + "2026/11/20,合計,1\n",
        "日付,品名,a\n" + lines("2026/11/20,P{n},{a}") + "2026/11/20,合計,289.7\n",
        "日付,a\n" + lines("2026/11/2{n},{a}").replace("2026/11/24", "1週 小計,1\n2026/11/24"),
        "日付,a\n" + lines("2026/11/2{n},{a}").replace("2026/11/24", "10月 合計,1\n2026/11/24"),
        "t,meter,a,b\n" + lines("{t},Total,{a},{b}"),
        "grade,a\n" + lines("G{n},{a}").replace("G6", "Average"),
    ],
)
def test_a_total_is_told_from_a_sample_by_its_place_or_its_numbers(read, text):
    assert read(text)["a"].tolist() == A


def test_the_same_tags_for_two_machines(read):
    rows = lines("{t},M1,a,{a}\n{t},M1,b,{b}\n{t},M2,a,1\n{t},M2,b,2")
    table = read("t,machine,tag,value\n" + rows)
    assert list(table) == ["t", "M1 a", "M1 b", "M2 a", "M2 b"] and table["M1 b"].tolist() == B


def test_a_duration_is_not_a_time_of_day(read):
    assert read("日付,稼働時間,a\n" + lines("2026/11/2{n},{n}:30,{a}"))["日付"].dt.hour.max() == 0


def test_two_columns_of_codes_beside_one_sensor(read):
    table = read("order,tray,a\n" + lines("0012{n},0{n},{a}"))
    assert table.iloc[0].tolist() == ["00121", "01", 48.2]
    assert read("t,program,die,a\n" + lines("{t},01.02,001{n},{a}"))["die"][0] == "0011"


def test_surprises_after_the_first_rows(read):
    rows = "".join(f"{n},{n % 7}.5,2\n" for n in range(100))
    table = read(f"part,a,b\nGain,2,2\n{rows}100,1.5,2,,,checked\nretest,9.5,2\n")
    assert len(table) == 102 and table["a"].iloc[-2:].tolist() == [1.5, 9.5]
