import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import Baseline, example_log, find_anomalies, read_table


@pytest.fixture(scope="module")
def report():
    table = read_table(example_log(), missing=[-999])
    return find_anomalies(table[:960], table[960:])


def texts(sheet):
    return "\n".join(str(cell) for row in sheet.values for cell in row if cell is not None)


def test_the_first_sheet_tells_the_story_on_one_page(report, tmp_path):
    path = report.save(tmp_path / f"{report.name}.xlsx")
    summary = openpyxl.load_workbook(path).worksheets[0]
    assert path.name == "example_press_log.xlsx"
    for part in (
        "press_log.csv, from 2026-03-02 22:00 to 2026-03-03 05:59",
        "anomaly in モータ電流",
    ):
        assert part in texts(summary)
    assert "anomaly in 設定速度, which read 65 spm. Usual: 60." in texts(summary)
    assert all(cause in texts(summary) for cause in report.events["cause"])
    assert summary.sheet_properties.pageSetUpPr.fitToPage and summary.page_setup.paperSize == 9
    assert any(name.endswith(".png") for name in zipfile.ZipFile(path).namelist())


def test_the_other_sheets_agree_with_the_report(report, tmp_path):
    sheets = pd.read_excel(report.save(tmp_path / "r.xlsx"), sheet_name=None, engine="openpyxl")
    assert list(sheets)[:3] == ["Summary", "Rows", "Baseline"]
    rows = sheets["Rows"].set_index("row")
    assert rows["verdict"].tolist() == report.table["verdict"].tolist()
    assert np.allclose(rows["D²"], report.table["d2"], atol=1e-4)
    pd.testing.assert_frame_equal(
        rows[list(report.new)], report.new, check_dtype=False, check_names=False
    )
    assert sheets["Baseline"].to_csv() == report.baseline.columns.to_csv()
    assert sheets["All events"]["rows"].tolist() == report.events["rows"].tolist()


@pytest.mark.filterwarnings("error")
def test_a_users_text_stays_text(log, tmp_path):
    words = ["=1+1", "00120", "3E2", "https://example.com", "<r>&</r>", "{=A1}", "温度", "TRUE"]
    log = log.rename(columns={"a": "=A1", "b": "<r>$\\b$</r>", "c": "verdict"})
    log["note"], log["serial"] = np.resize(words, len(log)), 10**17 + 1
    log["time"] = pd.date_range("2026-01-01", periods=len(log), freq="500ms", tz="Asia/Tokyo")
    log.loc[1050, "=A1"], log.loc[1060, "verdict"] = 99, np.inf
    book = openpyxl.load_workbook(find_anomalies(log[:1000], log[1000:]).save(tmp_path / "r.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert {*words, *log, "verdict (input)", str(10**17 + 1)} <= {cell.value for cell in cells}
    assert book["Rows"]["B3"].value == datetime(2026, 1, 1, 0, 8, 20, 500_000)


def test_a_time_among_other_cells_is_shown_as_a_time(log, tmp_path):
    log["note"] = [datetime(2026, 3, 29, 1, 50), "none"] * (len(log) // 2)
    book = openpyxl.load_workbook(find_anomalies(log[:1000], log[1000:]).save(tmp_path / "r.xlsx"))
    assert book["Rows"][2][-1].value == datetime(2026, 3, 29, 1, 50)


def test_saving_twice_makes_one_file_and_replaces_none(report, tmp_path):
    (tmp_path / "r.xlsx").write_bytes(b"my data")
    assert {report.save(tmp_path / "r.xlsx").name for _ in range(2)} == {"r (2).xlsx"}
    assert (tmp_path / "r.xlsx").read_bytes() == b"my data"
    with pytest.raises(ValueError, match=r"\.xlsx or \.csv"):
        report.save(tmp_path / "r.xls")


@pytest.mark.parametrize("shape", [(1_048_576, 0), (1, 16_384)])
def test_more_than_excel_holds_is_refused(log, tmp_path, shape):
    new = pd.DataFrame(np.zeros(shape)).add_prefix("x").assign(a=np.resize(log["a"], shape[0]))
    with pytest.raises(ValueError, match=r"Excel holds only.*\.csv"):
        Baseline.fit(log[["a"]]).score(new).save(tmp_path / "r.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("value", "says"), [(0.0, "No fault"), (np.nan, "No row could be scored")])
def test_a_report_needs_no_times_no_file_and_no_events(rng, tmp_path, value, says):
    report = find_anomalies(rng.normal(size=(300, 2)), np.full((1, 2), value))
    summary = openpyxl.load_workbook(report.save(tmp_path / "r.xlsx")).worksheets[0]
    assert says in texts(summary) and "a table (rows: 300)" in texts(summary)


def test_a_folder_gives_its_name_and_may_hold_its_reports(log, tmp_path):
    folder = tmp_path / "2号機"
    folder.mkdir()
    log.insert(0, "time", pd.date_range("2026-01-01", periods=len(log), freq="min"))
    log[:600].to_csv(folder / "a.csv", index=False)
    log[600:].to_csv(folder / "b.csv", index=False)
    table = read_table(folder)
    report = find_anomalies(table[:1000], table[1000:])
    for ending in ("xlsx", "csv"):
        assert report.save(folder / f"{report.name}.{ending}").stem == "2号機"
    assert "Judged: b.csv" in report._repr_html_()
    assert len(read_table(folder)) == len(log)
