"""The learner's folder: making it, adopting earlier work, and updating it.

released.zip holds two notebooks as version 0.1.0 shipped them, without their pictures.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import start
from mt_classroom.launch import command
from mt_classroom.launch.adopt import old_files
from mt_classroom.launch.lock import try_lock
from tools import notebooks

EXERCISE, LESSON = "exercises/01_sine_wave.ipynb", "notebooks/07_your_own_data.ipynb"
JAPANESE = "勉強会" if sys.getfilesystemencoding() == "utf-8" else "group"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def save_released(name, path, changes=(), saved_at=None):
    """Write a released notebook. `changes` maps a piece of a cell to the cell's new text."""
    with zipfile.ZipFile(Path(__file__).with_name("released.zip")) as released:
        notebook = json.loads(released.read(name))
    for piece, text in dict(changes).items():
        next(c for c in notebook["cells"] if piece in "".join(c["source"]))["source"] = text
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    if saved_at:
        os.utime(path, (saved_at, saved_at))


def sources(path):
    return [cell.source for cell in notebooks.read(path).cells]


def correct(path, text):
    """A new release, with one more sentence in the first cell."""
    notebook = notebooks.read(path)
    notebook.cells[0].source += text
    notebooks.write(notebooks.stamp(notebook), path)


def snapshot(folder):
    return {p: (p.stat().st_mtime_ns, p.read_bytes()) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def clone(project, tmp_path, monkeypatch):
    root = tmp_path / "clone"
    for name in (EXERCISE, LESSON, "notebooks/00_welcome.ipynb", "start.py"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(project / name, root / name)
    (root / "docs").mkdir()
    (root / "docs/help.md").write_bytes(b"# Help")
    monkeypatch.setattr(command, "COURSE", root)
    monkeypatch.chdir(tmp_path)
    return root


@pytest.fixture
def book(clone):
    return clone / "my_workbook"


@pytest.fixture
def launch(monkeypatch, capsys):
    """Runs a command up to JupyterLab. Returns what it printed, and notes what it opened."""

    def launch(*words, main=command.main_in_clone):
        monkeypatch.setattr(sys, "argv", ["start", *map(str, words)])
        main()
        return capsys.readouterr().out

    monkeypatch.setattr(command, "open_lab", lambda *what: setattr(launch, "opened", what))
    return launch


@pytest.mark.parametrize(
    "place", ["my_exercises", "my_exercises/exercises", "exercises", "mt-workbook/exercises"]
)
def test_released_answers_and_notes_survive_two_updates(clone, book, launch, project, place):
    old = clone / place / Path(EXERCISE).name
    save_released(EXERCISE, old, {"def sample_times": "my answer", "## 2.": "my note"})
    (old.parent / "data").mkdir()
    (old.parent / "data/log.csv").write_bytes(b"1,2")
    original = old.read_bytes()
    launch()
    assert old.read_bytes() == original
    shutil.copy(project / EXERCISE, clone / EXERCISE)
    for text in (" First correction.", " Second correction."):
        correct(clone / EXERCISE, text)
        launch()
        cells = sources(book / EXERCISE)
        assert cells[0].endswith(text)
        assert cells.count("my answer") == cells.count("my note") == 1
    assert (book / "exercises/data/log.csv").read_bytes() == b"1,2"


def test_an_untouched_released_notebook_becomes_todays(clone, launch, tmp_path):
    for name in (LESSON, EXERCISE):
        save_released(name, tmp_path / "mt-workbook" / name)
    launch(main=command.main)
    for name in (LESSON, EXERCISE):
        assert sources(tmp_path / "mt-workbook" / name) == sources(clone / name)
    cells = notebooks.read(tmp_path / "mt-workbook" / LESSON).cells
    hidden = [cell.outputs for cell in cells if "predict" in cell.metadata.get("tags", [])]
    assert hidden and not any(hidden)


def test_lesson_07_still_runs_on_the_learners_file(clone, book, launch, rng):
    settings = (
        'FILE = "../data/press.csv"\nCOLUMNS = None\nNORMAL_ROWS = [(0, 500)]\n'
        "NEW_FILE = None\nMISSING = []\nFALSE_ALARM_RATE = 0.01"
    )
    save_released(LESSON, clone / "my_notebooks" / Path(LESSON).name, {"FILE = example": settings})
    (clone / "data").mkdir()
    rows = [f"{a:.3f},{b:.3f}" for a, b in rng.normal(size=(777, 2))]
    (clone / "data/press.csv").write_text("\n".join(["oil,flow", *rows]), encoding="utf-8")
    launch()
    done = notebooks.execute(notebooks.read(book / LESSON), book / "notebooks")
    assert "777 rows" in str([cell.get("outputs") for cell in done.cells])


def test_different_answers_in_two_places_are_all_kept(clone, book, launch):
    older = {"def sample_times": "older", "def count_above": "only here"}
    save_released(EXERCISE, clone / "mt-workbook" / EXERCISE, older, saved_at=1e9)
    save_released(EXERCISE, clone / f"my_{EXERCISE}", {"def sample_times": "newer"})
    printed = launch()
    assert {"newer", "only here"} <= set(sources(book / EXERCISE))
    (other,) = (book / "exercises").glob("*other*")
    assert "older" in sources(other) and other.name in printed


def test_renamed_copies_and_data_of_the_same_name_are_kept(clone, book, launch):
    save_released(LESSON, clone / "notebooks/07_press.ipynb", {"FILE = example": "mine"})
    (clone / "my_notebooks").mkdir()
    for place in ("notebooks", "my_notebooks"):
        (clone / place / "log.csv").write_bytes(place.encode())
    launch()
    assert sources(book / "notebooks/07_press.ipynb") == sources(clone / "notebooks/07_press.ipynb")
    assert {p.read_bytes() for p in book.glob("notebooks/log*")} == {b"notebooks", b"my_notebooks"}


@needs_git
def test_the_one_time_step_frees_a_blocked_pull_and_finds_every_stash(clone, book, launch, project):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.run(["git", *identity, *words], cwd=clone, capture_output=True).returncode

    save_released(EXERCISE, clone / EXERCISE)
    git("init", "-b", "old"), git("add", "."), git("commit", "-m", "old")
    git("switch", "-c", "new")
    shutil.copy(project / EXERCISE, clone / EXERCISE)
    git("commit", "-am", "new"), git("switch", "old")
    save_released(EXERCISE, clone / EXERCISE, {"def sample_times": "stashed long ago"})
    git("stash")
    save_released(EXERCISE, clone / EXERCISE, {"def count_above": "stashed today"})
    assert git("pull", ".", "new") != 0
    assert git("stash") == git("pull", ".", "new") == 0
    launch()
    assert {"stashed long ago", "stashed today"} <= set(sources(book / EXERCISE))


def test_a_zip_unpacked_over_the_answers_falls_back_on_the_checkpoint(clone, book, launch):
    checkpoint = clone / "exercises/.ipynb_checkpoints/01_sine_wave-checkpoint.ipynb"
    save_released(EXERCISE, checkpoint, {"def sample_times": "my answer"})
    launch()
    assert "my answer" in sources(book / EXERCISE)


@pytest.mark.parametrize("inside", ["", "my_workbook"])
def test_work_comes_from_a_folder_beside_even_after_the_first_start(book, launch, tmp_path, inside):
    old = tmp_path / "old zip" / inside
    save_released(EXERCISE, old / EXERCISE, {"def sample_times": "my answer"})
    (old / "notebooks").mkdir()
    save_released(LESSON, old / "notebooks/00_welcome.ipynb")
    assert "--from" in launch()
    launch("--from", "old zip")
    assert "my answer" in sources(book / EXERCISE)
    with pytest.raises(SystemExit, match="not a workbook"):
        launch("--from", "nowhere")


def test_a_start_with_nothing_new_writes_nothing_and_a_reset_stays_blank(clone, book, launch):
    save_released(EXERCISE, clone / f"my_{EXERCISE}", {"def sample_times": "my answer"})
    launch()
    before = snapshot(book)
    launch()
    assert snapshot(book) == before
    (book / EXERCISE).rename(book / "exercises/01_old.ipynb")
    launch()
    assert sources(book / EXERCISE) == sources(clone / EXERCISE)


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b'{"cells": [1], "metadata": {}}'])
def test_a_damaged_notebook_is_kept_and_named(clone, book, launch, damage):
    (clone / "my_notebooks").mkdir()
    (clone / f"my_{LESSON}").write_bytes(damage)
    launch()
    assert next(book.glob("notebooks/*other*")).read_bytes() == damage
    (book / EXERCISE).write_bytes(damage)
    assert f"{EXERCISE} is damaged" in launch()
    assert (book / EXERCISE).read_bytes() == damage


@pytest.mark.parametrize("writes", range(5))
def test_an_interrupted_start_loses_nothing(clone, book, launch, monkeypatch, writes):
    save_released(EXERCISE, book / EXERCISE, {"def sample_times": "one"})
    save_released(EXERCISE, clone / f"my_{EXERCISE}", {"def count_above": "two"})
    original, replace, allowed = (book / EXERCISE).read_bytes(), os.replace, [True] * writes

    def interrupted(*paths):
        if not allowed:
            raise KeyboardInterrupt
        allowed.pop()
        replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", interrupted)
        launch()
    assert "one" in sources(book / EXERCISE)
    launch()
    assert {"one", "two"} <= set(sources(book / EXERCISE))
    assert original in [path.read_bytes() for path in book.glob("backups/exercises/*")]


def test_an_update_waits_while_jupyterlab_has_the_folder_open(clone, book, launch):
    launch()
    correct(clone / EXERCISE, " Corrected.")
    (book / LESSON).unlink()
    with (book / ".workbook/open.lock").open("ab") as jupyterlab:
        assert try_lock(jupyterlab)
        assert f"Not updated yet: {EXERCISE}" in launch()
    assert (book / LESSON).exists() and "Corrected." not in sources(book / EXERCISE)[0]
    launch()
    assert "Corrected." in sources(book / EXERCISE)[0]


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")
def test_a_locked_file_does_not_hold_up_the_others(clone, book, launch):
    launch()
    for name in (LESSON, EXERCISE):
        correct(clone / name, " Corrected.")
    with (book / LESSON).open("rb"):
        assert f"Not updated yet: {LESSON}" in launch()
    assert "Corrected." in sources(book / EXERCISE)[0]


def test_a_help_page_is_updated_unless_the_learner_wrote_in_it(clone, book, launch):
    launch()
    (clone / "docs/help.md").write_bytes(b"# A Title\n[up](#a-title) [code](../tools/x.py)")
    launch()
    assert (book / "docs/help.md").read_bytes() == b"# A Title\n[up](#A-Title) code"
    (book / "docs/help.md").write_bytes(b"my notes")
    launch()
    assert (book / "docs/help.md").read_bytes() == b"my notes"


def test_edit_opens_the_originals_and_otherwise_the_copy_opens(clone, book, launch):
    launch("edit", "--no-browser")
    assert launch.opened == (clone, ["--no-browser"]) and not book.exists()
    launch()
    assert launch.opened == (book, [])


def test_an_option_may_come_before_the_folder(clone, launch, tmp_path):
    launch("--port", "8933", "--no-browser", JAPANESE, main=command.main)
    assert launch.opened == (tmp_path / JAPANESE, ["--port=8933", "--no-browser"])
    assert set(tmp_path.iterdir()) == {clone, tmp_path / JAPANESE}


@pytest.mark.parametrize("words", [["my", "folder"], ["--copyonly"], ["clone/start.py/x"]])
def test_a_slip_on_the_command_line_leaves_no_copy(clone, launch, tmp_path, words):
    with pytest.raises(SystemExit, match="in quotes|not an option|Cannot write"):
        launch(*words, main=command.main)
    assert list(tmp_path.iterdir()) == [clone]


@pytest.mark.parametrize("where", [".", "my folder", "my folder/exercises"])
def test_without_a_name_the_workbook_nearby_opens(clone, launch, tmp_path, monkeypatch, where):
    launch("my folder", main=command.main)
    monkeypatch.chdir(where)
    launch(main=command.main)
    assert launch.opened[0] == tmp_path / "my folder"


def test_start_py_itself_twice_at_once(project, tmp_path):
    """The real script, with this Python in place of a new .venv."""
    root = shutil.copytree(project, tmp_path / f"{JAPANESE} clone")
    save_released(EXERCISE, root / f"my_{EXERCISE}", {"def sample_times": "my answer"})
    (root / ".venv").mkdir()
    (root / ".venv/installed").write_bytes(start.wanted_packages().encode())
    code = "import start, sys; start.PYTHON = sys.executable; sys.exit(start.main(['--copy-only']))"
    both = [subprocess.Popen([sys.executable, "-c", code], cwd=root) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert "my answer" in sources(root / "my_workbook" / EXERCISE)
    assert not (root / "my_workbook/backups").exists()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_wheel_makes_a_whole_workbook_whose_links_work(project, tmp_path, language):
    pytest.importorskip("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=project, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "helpers/data/mnist.npz" in wheel.namelist()
        wheel.extractall(tmp_path / "site")
    book = tmp_path / f"{JAPANESE} 2027"
    code = (
        "import helpers, importlib.metadata as m; assert helpers.COURSE.name == 'course';"
        "m.distribution('mt-workbook').entry_points['mt-workbook'].load()()"
    )
    mt_workbook = [sys.executable, "-c", code, book, "--copy-only", "--language", language]
    subprocess.run(mt_workbook, cwd=tmp_path / "site", check=True)

    for original in [*project.glob("*/*.ipynb"), *project.glob("docs/*.md")]:
        assert (book / original.relative_to(project)).exists()
    texts = {path: path.read_text(encoding="utf-8") for path in book.glob("docs/*.md")}
    for path in book.glob("*/*.ipynb"):
        cells = notebooks.read(path).cells
        texts[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for path, text in texts.items():
        for file in re.findall(r"\]\((?!http)([^\s)#]+)", text):
            assert (path.parent / file).exists(), f"{path.name} links to {file}"
    assert "](data-credits.md)" in texts[book / "docs/troubleshooting.md"]
    assert ("はじめに" in texts[book / "notebooks/00_welcome.ipynb"]) == (language == "ja")
    in_a_kernel = "import sys, helpers.text as t; sys.exit(t.tr('passed') != 'passed')"
    settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    kernel = subprocess.run(
        [sys.executable, "-c", in_a_kernel], cwd=book / "notebooks", env=settings
    )
    assert kernel.returncode == (language == "ja")


@pytest.fixture
def both(clone, project):
    """The clone, with its Japanese edition."""
    for name in (EXERCISE, LESSON, "notebooks/00_welcome.ipynb", "docs/troubleshooting.md"):
        (clone / "ja" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(project / "ja" / name, clone / "ja" / name)
        shutil.copy(project / name, clone / name)
    return clone


def test_a_new_folder_takes_the_systems_language_and_keeps_it(both, book, launch, monkeypatch):
    for system in ("ja_JP", "en"):
        monkeypatch.setenv("LANGUAGE", system)
        assert "Your workbook" not in launch()
        assert sources(book / EXERCISE) == sources(both / "ja" / EXERCISE)
        assert "し" in (book / "docs/troubleshooting.md").read_text(encoding="utf-8")


def test_a_folder_of_the_first_release_stays_english(both, tmp_path, launch, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja")
    old = tmp_path / "old"
    shutil.copytree(both / "notebooks", old / "notebooks")
    assert "Your workbook" in launch(old, main=command.main)
    assert sources(old / EXERCISE) == sources(both / EXERCISE)


def test_switching_keeps_the_learners_cells_and_changes_all_others(both, book, launch):
    launch()
    mine = {}
    for language, place in [("ja", 3), ("en", 5), ("ja", 1), ("en", 0)]:
        if place:  # two answers, and the cell of imports
            notebook = notebooks.read(book / EXERCISE)
            mine[place] = notebook.cells[place].source = f"answer = {place}"
            notebooks.write(notebook, book / EXERCISE)
        launch("--language", language)
        edition = both / "ja" if language == "ja" else both
        ours = sources(edition / EXERCISE)
        assert sources(book / EXERCISE) == [mine.get(i, text) for i, text in enumerate(ours)]
        lessons = [notebooks.read(folder / LESSON).cells for folder in (book, edition)]
        for copy, original in zip(*lessons, strict=True):
            assert copy == original or "predict" in copy.metadata["tags"]
    page = "docs/troubleshooting.md"
    assert (book / page).read_bytes()[:20] == (both / page).read_bytes()[:20]


def test_a_switch_that_is_refused_changes_nothing(both, book, launch):
    launch()
    before = snapshot(book)
    with (book / ".workbook/open.lock").open("ab") as jupyterlab:
        assert try_lock(jupyterlab)
        with pytest.raises(SystemExit):
            launch("--language=ja")
    assert snapshot(book) == before


@needs_git
def test_no_part_of_the_project_is_taken_for_the_learners_work(tmp_path):
    tracked = subprocess.run(["git", "ls-files"], cwd=notebooks.ROOT, capture_output=True).stdout
    adopted = {file.name for file in old_files(notebooks.ROOT, tmp_path)}
    assert all(name.endswith(".ipynb") for name in adopted & set(tracked.decode().splitlines()))


def test_an_answer_typed_into_the_japanese_originals_is_adopted(both, book, launch):
    notebook = notebooks.read(both / "ja" / EXERCISE)
    notebook.cells[3].source = "answer = 42"
    notebooks.write(notebook, both / "ja" / EXERCISE)
    launch("--language=en")
    assert "answer = 42" in sources(book / EXERCISE)


@pytest.mark.parametrize("words", [["--language", "jp"], ["--language"]])
def test_an_unknown_language_is_refused(book, launch, words):
    with pytest.raises(SystemExit, match="--language ja for Japanese"):
        launch(*words)
    assert not book.exists()
