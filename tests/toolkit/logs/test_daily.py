import os

import numpy as np
import pandas as pd
import pytest

from helpers import Baseline, daily_report
from helpers.text import BadInput
from mt_toolkit.logs import daily
from mt_toolkit.reports.page import conclusions
from tools.notebooks import ROOT, read

DAY = 96


@pytest.fixture
def log(rng):
    """Forty days of a bearing that follows the weather. The first twenty serve as normal."""
    rows = 40 * DAY
    weather = pd.Series(rng.normal(size=rows)).ewm(span=200).mean() * 25
    table = pd.DataFrame({"time": pd.date_range("2025-12-10", periods=rows, freq="15min")})
    table["bearing"] = 45 + weather + rng.normal(0, 0.2, rows)
    return table.assign(flow=rng.normal(20, 1, rows)).round({"bearing": 2, "flow": 2})


class Plant:
    def __init__(self, log, root):
        self.log, self.folder = log, root / "ログ"
        self.folder.mkdir()
        self.baseline = Baseline.fit(log[: 20 * DAY]).save(root / "output/pump.json")

    def write(self, days, name="%Y%m%d.csv", rows=DAY, columns=slice(None)):
        for day in days:
            part = self.log[day * DAY :][:rows]
            path = self.folder / part["time"].iloc[0].strftime(name)
            part.loc[:, columns].to_csv(path, index=False)

    def report(self, **options):
        return daily_report(self.folder, self.baseline, **options)


@pytest.fixture
def plant(log, tmp_path):
    return Plant(log, tmp_path)


def test_day_by_day_gives_the_verdicts_of_one_file(plant, log):
    log.loc[30 * DAY :, "bearing"] += 20  # a step at midnight
    plant.write(range(29))
    reports = []
    for day in (29, 30, 31):
        plant.write([day])
        reports.append(plant.report())
    whole = Baseline.load(plant.baseline).score(log[: 32 * DAY]).table["verdict"]
    assert [v for r in reports for v in r.table["verdict"]] == whole[29 * DAY :].tolist()
    for report in reports[1:]:
        worst = report.events.iloc[0]
        assert (worst["verdict"], worst["cause"]) == ("anomaly", "bearing")
        assert (worst["from"], worst["file"]) == (log["time"][30 * DAY], "20260109.csv")
    assert len(list(plant.baseline.parent.glob("*.xlsx"))) == 3


@pytest.mark.parametrize("columns", [slice(None), ["bearing", "flow"]], ids=["dates", "no dates"])
def test_each_row_is_judged_once_after_a_weekend_and_in_a_growing_file(plant, log, columns):
    plant.write(range(21), columns=columns)
    judged = [plant.report().new]
    plant.write([21, 22], columns=columns)
    plant.write([23], rows=30, columns=columns)
    judged.append(plant.report().new)
    plant.write([23], columns=columns)
    judged.append(plant.report().new)
    assert pd.concat(judged)["flow"].tolist() == log["flow"][20 * DAY : 24 * DAY].tolist()


def test_with_nothing_new_it_says_so_and_saves_nothing_more(plant, capsys):
    plant.write(range(22))
    first = plant.report()
    (plant.folder / "20260101.csv").write_text("time,bearing,flow\n")
    assert plant.report().table.equals(first.table)
    assert "Is the logger running?" in capsys.readouterr().out
    assert len(list(plant.baseline.parent.glob("*.xlsx"))) == 1
    assert len(plant.report(files=3).new) == 3 * DAY


def test_a_file_that_is_renamed_when_full_loses_no_rows(plant):
    plant.write(range(21))
    plant.write([21], "current.csv", rows=50)
    plant.report()
    plant.write([21])
    plant.write([22], "current.csv", rows=60)
    assert len(plant.report().new) == DAY - 50 + 60


@pytest.mark.parametrize("was_copied", [False, True])
def test_names_need_not_be_in_time_order(plant, log, was_copied):
    plant.write(range(30), "%d-%m-%Y.csv")
    for path in plant.folder.iterdir() if was_copied else []:
        os.utime(path, (1e9, 1e9))
    assert plant.report().new["time"].iloc[0] == log["time"][29 * DAY]


def test_other_files_are_passed_over_and_old_ones_not_read(plant, monkeypatch):
    plant.write(range(40))
    (plant.folder / "readme.txt").write_text("Pump 2")
    (plant.folder / "summary.csv").write_text("month,tons\n1,20\n2,30\n")
    plant.report().save(plant.folder / "zz.csv")
    real, seen = daily.read_table, set()
    monkeypatch.setattr(daily, "read_table", lambda paths: seen.update(paths) or real(paths))
    assert plant.report().sources == [str(plant.folder / "20260118.csv")]
    assert len(seen) <= daily.HISTORY_FILES + daily.PROBES + 3


def test_a_dead_or_frozen_sensor_is_found_in_files_of_one_row(plant, log):
    log.loc[3800:, "bearing"], log.loc[3800:, "flow"] = np.nan, 20.0
    for row in range(3740, 3840):
        log[row : row + 1].to_csv(plant.folder / f"{row}.csv", index=False)
    found = plant.report().events[["verdict", "cause"]].to_numpy().tolist()
    assert found == [["anomaly", "flow"], ["no values", "bearing"]]


def test_slips_get_a_message(plant):
    (plant.folder / "other.csv").write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(ValueError, match="has the baseline's sensors"):
        plant.report()
    with pytest.raises(ValueError, match="files=7"):
        plant.report(files="7")
    with pytest.raises(ValueError, match="no option 'missng'"):
        plant.report(missng=[-999])


def test_the_cell_that_lesson_07_teaches_runs(plant, tmp_path, monkeypatch):
    prose = "".join(cell.source for cell in read(ROOT / "notebooks/07_your_own_data.ipynb").cells)
    code = prose.split("```python")[1].split("```")[0]
    monkeypatch.chdir(tmp_path)
    plant.write(range(22))
    plant.baseline.rename("output/press_baseline.json")
    with pytest.raises(BadInput, match="not found"):
        exec(code, {})
    exec(code.replace(r"C:\data\press", str(plant.folder)), {})
    assert (tmp_path / "output/ログ_20251231_report.xlsx").exists()


def test_a_report_on_several_files_is_named_after_the_first_and_the_last(plant):
    plant.write(range(23))
    plant.report(files=3)
    assert (plant.baseline.parent / "ログ_20251230_to_20260101_report.xlsx").exists()


def test_a_forgotten_error_code_is_pointed_out(plant, log):
    log.loc[21 * DAY + 30 : 21 * DAY + 32, "flow"] = 9999
    plant.write(range(22))
    assert "If that is an error code" in " ".join(conclusions(plant.report()))
    assert "error code" not in " ".join(conclusions(plant.report(missing=[9999])))
