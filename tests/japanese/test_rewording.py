"""A teacher who knows no Japanese rewords a lesson, and runs one command."""

import shutil
import subprocess
import sys

from mt_classroom.launch.merge import is_untouched
from tools import notebooks

LESSON = "notebooks/01_sine_wave.ipynb"


def test_both_editions_get_the_new_words_and_their_stamps(project, tmp_path):
    root = shutil.copytree(project, tmp_path / "project")
    lesson = notebooks.read(root / LESSON)
    lesson.cells[0].source += "\n\nA teacher's own words."
    notebooks.write(lesson, root / LESSON)
    command = [sys.executable, "-m", "tools.notebooks", "ja", "stamp", "01"]
    printed = subprocess.run(command, cwd=root, check=True, capture_output=True).stdout
    assert b"no translation yet" in printed
    for edition in (root, root / "ja"):
        cells = notebooks.read(edition / LESSON).cells
        assert cells[0].source.endswith("A teacher's own words.")
        assert all(is_untouched(cell, LESSON) for cell in cells)
    assert "ます" in cells[0].source
