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
IMPORTS, SETTINGS, READ, FIT = "b4a52895", "d6c651dd", "4a47d298", "97062741"
NEED_A_REPORT = SAVE, *_ = "e9a53d0e", "e894d787", "885fe656", "5e92f7b1"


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

    def run_cell(code):
        shell.run_cell(code, store_history=True)
        return "".join(capsys.readouterr())

    for code in (CELLS[IMPORTS], CELLS[SETTINGS], CELLS[FIT].removesuffix("report")):
        shown = run_cell(code)
    assert "✓ 960 normal rows" in shown
    yield run_cell
    shell.restore_sys_module_state()
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "line",
    [
        r'FILE = "C:\Users\me\log.csv"',
        "FILE = log.csv",
        "NORMAL_ROWS ＝ [(0, 960)]",
        "NORMAL_ROWS = [(0, 300) (400, 900)]",
        "PRODUCT = 品番",
    ],
)
def test_after_a_typing_slip_no_cell_goes_on_with_the_settings_before(cell, line):
    assert "Error" in cell(changed(line))
    for later in (READ, FIT, *NEED_A_REPORT):
        assert cell(CELLS[later]).startswith("✗ The settings cell in section 1 stopped")
    cell(CELLS[SETTINGS])
    assert "Saved" in cell(CELLS[SAVE])


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (r'FILE = "C:\new\today.csv"', "put an r before"),
        ("FILE = 5", "cannot be 5"),
        ("NORMAL_ROWS = [(2026-3-2, 2026-3-4)]", "Dates need quotes"),
        ("NORMAL_ROWS = [(2025-12-1, 2026-1-5)]", "Dates need quotes"),
        ("NORMAL_ROWS = [(2026/3/2, 2026/3/4)]", "in quotes"),
        ('MISSING = "[-999]"', "list of numbers"),
        ('LIMITS = ("油温", 70)', "curly brackets"),
        ('LIMITS = {"温度": (None, 70)}', "no column '温度'"),
        ('CONDITIONS = "外気温"', "no column '外気温'"),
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
        ('PRODUCT = ["品番", "No."]', "one column"),
        ('ANSWERS = "品番"', "holds 'A-100'"),
        ('ANSWERS = [("品番", "B"), ("No.", 1)]', "others in IGNORE"),
        ('ANSWERS = ("品番", "A-100")', "Every normal row"),
        ("READ_OPTIONS = dict(header=3)", "'header_line'"),
    ],
)
def test_a_slip_is_explained_and_stops_the_later_cells(cell, line, says):
    assert cell(changed(line)) == ""
    for later in (READ, FIT, *NEED_A_REPORT):
        shown = cell(CELLS[later])
        message = shown[shown.index("✗") :]
        assert says in message and f"For example: {line.split()[0]} = " in message
        assert len(message.splitlines()) <= 3 and "Traceback" not in shown
    cell(CELLS[SETTINGS])
    assert "✓" in cell(CELLS[READ])


def test_a_report_of_earlier_settings_is_not_saved(cell):
    cell(changed("NORMAL_ROWS = [(0, 900)]"))
    assert "earlier settings" in cell(CELLS[SAVE])
    cell(CELLS[FIT])
    assert "Saved output/example_press_log_report.xlsx" in cell(CELLS[SAVE])


@pytest.mark.parametrize(("right", "wrong"), [("PRODUCT", "PRODCUT"), ("FILE", "file")])
def test_a_misspelt_name_is_pointed_out(cell, right, wrong):
    cell(CELLS[SETTINGS].replace(right, wrong, 1))
    assert f"{right}: You wrote its name as {wrong}" in cell(CELLS[READ])


def test_the_cell_is_plain_python(cell):
    assert "invalid literal" in cell(CELLS[SETTINGS] + "\nx = int('abc')")
    cell(CELLS[SETTINGS] + "\nfile = 'notes.txt'")
    assert "✗" not in cell(CELLS[READ] + "\nprint(report.name, file)")


def test_a_kept_cell_of_the_first_release_still_works(cell, log):
    log.to_csv("mine.csv", index=False)
    cell('FILE = "mine.csv"\nCOLUMNS = None\nNORMAL_ROWS = [(0, 500)]\nNEW_FILE = None')
    assert "✓ 500 normal rows" in cell(CELLS[READ])


def test_missing_codes_may_be_one_text():
    assert settings_of('MISSING = "9999, -999"').read()["冷却水温"].min() > 0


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
    with pytest.raises(ValueError, match="'long', 'mine'.*\n.* goes in SHEET"):
        settings_of(*lines, 'SHEET = "yours"').read()


def test_a_failed_read_says_where_options_go(log, tmp_path):
    (tmp_path / "log.csv").write_bytes(log.to_csv(index=False).encode("utf-16-le"))
    file = f"FILE = {str(tmp_path / 'log.csv')!r}"
    with pytest.raises(ValueError, match="log.csv: .*\n.*goes in SHEET.*READ_OPTIONS"):
        settings_of(file, 'READ_OPTIONS = dict(encoding="no such")').read()
    assert len(settings_of(file, 'READ_OPTIONS = dict(encoding="utf-16-le")').read()) == len(log)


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
    report = names["report"]
    starts = [f"{start:%H:%M}" for start in report.events["from"][:3]]
    assert starts == ["01:51", "04:00", "05:20"] and report.events["stray"][3:].all()
    assert report.events["cause"][:3].tolist() == ["モータ電流", "振動", "設定速度"]
    assert report.events["rows"][1:3].tolist() == [12 + 2, 5]
    assert report.table["main_cause"].iloc[260] == "モータ電流"
    assert report.table["verdict"].iloc[90] == "normal"
    false_alarms = np.flatnonzero(names["is_good"] & names["is_alarm"])
    assert false_alarms.tolist() == [540, 541]  # just after the leak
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
    assert "Judged: 3.csv, from 2026-04-03" in repr(report)
    assert "Normal rows: 1.csv, 2.csv, from 2026-04-01" in repr(report)
    files = pd.read_excel(report.save(tmp_path / "report.xlsx"), "Files", engine="calamine")
    assert files["use"].tolist() == ["normal rows", "normal rows", "judged"][::-1]
