"""Lesson 07's settings cell, run as Jupyter runs it."""

import re

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers import Settings, example_log, find_anomalies, widgets
from tools.in_process import run
from tools.make_next_day import next_day
from tools.notebooks import ROOT, read

LESSON = read(ROOT / "notebooks/07_your_own_data.ipynb")
CELLS = {cell.id: cell.source for cell in LESSON.cells if cell.cell_type == "code"}
SETTINGS, READ, SAVE = "d6c651dd", "4a47d298", "e9a53d0e"


def changed(*lines):
    """The lesson's settings cell, with these lines in place of those that start the same."""
    cell = CELLS[SETTINGS]
    for line in lines:
        cell = re.sub(rf"(?m)^{re.match('[A-Z_]+', line)[0]} =.*", lambda _, new=line: new, cell)
    return cell


def settings_of(*lines):
    names = {"example_log": example_log}
    exec(changed(*lines), names)
    return Settings(names)


@pytest.fixture
def cell(capsys, tmp_path, monkeypatch):
    """Runs a cell in a notebook that has a report already, and returns all that it shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell.instance(colors="nocolor")

    def run_cell(code, cell_id=None):
        result = shell.run_cell(code, cell_id=cell_id)
        shown = "".join(capsys.readouterr())
        assert result.success == ("✗" not in shown and "Error" not in shown)
        return shown

    run_cell("from helpers import Settings, example_log; settings = Settings(globals())")
    assert "✓ 960 normal rows" in run_cell(CELLS[SETTINGS], SETTINGS)
    run_cell("report = 'on the file before'")
    yield run_cell
    shell.restore_sys_module_state()
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("line", "says"),
    [
        (r'FILE = "C:\Users\me\log.csv"', "an r before"),
        (r'FILE = r"C:\data\"', "no \\ at its end"),
        (r'FILE = "C:\new\today.csv"', "put an r before"),
        ("FILE = “log.csv”", "curly"),
        ("FILE = log.csv", "needs quotes"),
        ("FILE = 5", "cannot be 5"),
        ("NORMAL_ROWS = [(0，960)]", "'，' is a full-width"),
        ("NORMAL_ROWS ＝ [(0, 960)]", "full-width"),
        ("NORMAL_ROWS = [(0, 960)", "brackets"),
        ("NORMAL_ROWS = [(0, 300) (400, 900)]", "commas"),
        ("NORMAL_ROWS = 960", "a start and an end"),
        ("NORMAL_ROWS = [0, 300, 400, 900]", "a start and an end"),
        ("NORMAL_ROWS = [(0, 300), (900, 400)]", "Swap"),
        ("NORMAL_ROWS = [(2000, 3000)]", "has 1,440 rows"),
        ("NORMAL_ROWS = [(0, 5000)]", "none is left"),
        ("NORMAL_ROWS = [(0, 2)]", "at least"),
        ('NORMAL_ROWS = [("6:00", "22:00")]', '[("2026-03-02 06:00", "2026-03-02 18:00")]'),
        ('NORMAL_ROWS = [("2025-03-02", "2025-03-03")]', "holds no row"),
        ('NEW_FILE = "nowhere.csv"', "not found"),
        ('FALSE_ALARM_RATE = "1%"', "0.01"),
        ('COLUMNS = ["振る動"]', "Choose from 'No.'"),
        ("PRODUCT = 品番", "needs quotes"),
        ('PRODUCT = ["品番", "No."]', "one column"),
        ('ANSWERS = "品番"', "holds 'A-100'"),
        ('ANSWERS = [("品番", "B"), ("No.", 1)]', "others in IGNORE"),
        ('ANSWERS = ("品番", "A-100")', "Every normal row"),
        ("READ_OPTIONS = dict(header=3)", "'header_line'"),
    ],
)
def test_a_slip_is_explained_in_its_cell_and_stops_the_later_ones(cell, line, says):
    shown = cell("\n" + changed(line), SETTINGS)
    message = shown[shown.index("✗") :]
    assert says in message and f"For example: {line.split()[0]} = " in message
    assert len(message.splitlines()) <= 3 and "Traceback" not in shown
    for later in (READ, SAVE):
        assert "settings cell in section 1" in cell(CELLS[later], later)
    assert "✓" in cell(CELLS[SETTINGS], SETTINGS)
    assert "✗" not in cell(CELLS[READ], READ)


def test_nothing_is_left_of_the_settings_before(cell):
    assert "✓" in cell(changed('PRODUCT = "品番"'), SETTINGS)
    assert "✗" in cell(CELLS[SAVE], SAVE)
    cell(CELLS[SETTINGS].replace("PRODUCT = None", ""), SETTINGS)
    assert cell("print(settings.product)") == "None\n"
    assert "its name as PRODCUT" in cell(CELLS[SETTINGS].replace("PRODUCT", "PRODCUT"), SETTINGS)
    assert "FILE: This setting is missing" in cell(changed("FILE")[5:], SETTINGS)


def test_a_kept_cell_of_the_first_release_is_watched_too(cell, log):
    log.to_csv("mine.csv", index=False)
    kept = 'FILE = "mine.csv"\nCOLUMNS = None\nNORMAL_ROWS = [(0, 500)]\nNEW_FILE = None'
    assert "full-width" in cell(kept.replace(", ", "，"), "kept")
    assert "✗" in cell(CELLS[READ], READ)
    assert "✓ 500 normal rows" in cell(kept, "kept")


def test_the_learners_own_errors_keep_their_traceback(cell):
    assert "Traceback" in cell("int('x')")


@pytest.mark.parametrize(
    "written",
    [
        "(0, 960)",
        "[0, 960]",
        "range(960)",
        "[(None, -480)]",
        "[(0, 300), (300, 960)],",
        '("2026-03-02 06:00", "2026-03-02 22:00")',
        '[("2026/3/2", "２０２６年３月２日 22時")]',
        '[(None, "R8.3.2 22:00")]',
    ],
)
def test_each_way_to_write_the_period_gives_the_same_rows(written):
    normal, new = settings_of(f"NORMAL_ROWS = {written}").split()
    assert normal.index.tolist() == list(range(960)) and len(new) == 480


def test_a_date_alone_is_that_whole_day():
    normal, _ = settings_of('NORMAL_ROWS = ("2026-03-02", "2026-03-02")').split()
    assert str(normal["日時"].max()) == "2026-03-02 23:59:00"


@pytest.mark.parametrize("written", ['"モータ電流"', '("モータ電流",)', '["ﾓｰﾀ電流 ", "日時"]'])
def test_columns_are_found_however_they_are_written(written):
    assert list(settings_of(f"COLUMNS = {written}").read()) == ["日時", "モータ電流"]


def test_sheet_product_and_answers(log, tmp_path):
    log["kind"], log["Result"] = np.resize(["A"] * 50 + ["B"] * 50, len(log)), "OK"
    log.loc[[5, 1050], "Result"], log.loc[1051, "Result"] = "NG", "ｎｇ"
    with pd.ExcelWriter(tmp_path / "log.xlsx") as book:
        log.to_excel(book, sheet_name="long", index=False)
        log[:1090].to_excel(book, sheet_name="mine", index=False)
    lines = [f"FILE = {str(tmp_path / 'log.xlsx')!r}", 'PRODUCT = "KIND"', 'COLUMNS = ["a", "b"]']
    settings = settings_of(*lines, 'SHEET = "mine"', 'ANSWERS = ("result", "NG")')
    normal, new = settings.split()
    assert (len(normal), len(new)) == (959, 130) and 5 not in normal.index
    assert settings.answers == ("Result", ["NG", "ｎｇ"])
    assert (settings.product, settings.ignore) == ("kind", ["Result"])
    with pytest.raises(ValueError, match="SHEET: .*'long', 'mine'"):
        settings_of(*lines, 'SHEET = "yours"').read()


def test_the_readers_advice_works_when_followed(log, tmp_path):
    log.insert(0, "time", "01/02/2026")
    text = log.to_csv(index=False).encode() + "記録終了 運転\n".encode()
    (tmp_path / "log.csv").write_bytes(text + "記録終了\n".encode("cp932"))
    file = f"FILE = {str(tmp_path / 'log.csv')!r}"
    with pytest.raises(ValueError, match="READ_OPTIONS") as slip:
        settings_of(file).read()
    assert len(settings_of(file, str(slip.value).split("For example: ")[1]).read()) == len(log)


@pytest.mark.parametrize("rows", [(0, 960), (17, 300), (500, 1440)])
def test_the_sliders_line_picks_the_sliders_rows(rows):
    picker = widgets.normal_period(settings_of("NORMAL_ROWS = [(3, 700)]"))
    before = picker.picture.value
    assert picker.slider.value == (3, 700)
    picker.slider.value = rows
    line = re.search("NORMAL_ROWS = [^<]*", picker.caption.value)[0].replace("&quot;", '"')
    assert settings_of(line).split()[0].index.tolist() == list(range(*rows))
    assert picker.picture.value != before


def test_the_lesson_says_what_happens():
    assert example_log(day=2).read_bytes() == next_day()
    names = run(LESSON).names
    events = names["report"].events
    spans = {
        (f"{start:%H:%M}", f"{end:%H:%M}", verdict, cause)
        for start, end, verdict, cause in events[["from", "to", "verdict", "cause"]].to_numpy()
    }
    assert spans >= {
        ("01:56", "02:29", "anomaly", "モータ電流"),
        ("04:00", "04:11", "anomaly", "振動"),
        ("05:20", "05:20", "anomaly", "設定速度"),
        ("05:21", "05:24", "changed", "設定速度"),
        ("01:46", "01:46", "anomaly", "モータ電流"),
    }
    assert names["next_report"].events["cause"][0] == "圧力"
    missed = np.flatnonzero(names["is_bad"] & ~names["is_alarm"])
    prose = "".join(cell.source for cell in LESSON.cells)
    assert f"finds {70 - len(missed)} of the 70 and misses {len(missed)}" in prose
    assert f"misses {(missed < 1000).sum()} rows early" in prose and (missed > 1000).sum() == 10


@pytest.fixture
def folder(tmp_path):
    """The setting for a folder of three daily files."""
    (tmp_path / "日報").mkdir()
    for day in (1, 2, 3):
        rows = pd.DataFrame(np.random.default_rng(day).normal(size=(50, 2)), columns=["a", "b"])
        rows["time"] = pd.date_range(f"2026-04-0{day}", periods=50, freq="min")
        rows.to_csv(tmp_path / f"日報/{day}.csv", index=False)
    return f"FILE = {str(tmp_path / '日報')!r}"


def test_a_new_file_from_the_folder_is_not_learnt_as_normal(folder, tmp_path):
    new_file = f"NEW_FILE = {str(tmp_path / '日報/3.csv')!r}"
    with pytest.raises(Exception, match="among the normal rows"):
        settings_of(folder, new_file, "NORMAL_ROWS = None").split()
    normal, new = settings_of(folder, new_file, "NORMAL_ROWS = [(0, 100)]").split()
    assert (len(normal), len(new)) == (100, 50)


def test_a_report_on_a_folder_calls_no_file_judged_that_was_not(folder, tmp_path):
    report = find_anomalies(*settings_of(folder, "NORMAL_ROWS = [(0, 100)]").split())
    assert report.origins()[0].startswith("Judged: files in the folder 日報, from 2026-04-03")
    files = pd.read_excel(report.save(tmp_path / "report.xlsx"), "Files", engine="calamine")
    assert files["use"].tolist() == ["read"] * 3
