"""What lesson 11's text says about its sliders, and what its last cell forgets."""

import pytest

from tools.in_process import run
from tools.notebooks import ROOT, read

NOTEBOOK = read(ROOT / "notebooks" / "11_vibration_and_sound.ipynb")


@pytest.fixture(scope="module")
def lesson():
    return run(NOTEBOOK)


def test_the_answers_to_try_this_are_true(lesson):
    def causes(size, pitch):
        table = lesson.names["with_knocks"](size, pitch)[1].table
        return table["main_cause"][table["verdict"] == "anomaly"]

    assert len(causes(0.04, 2200)) < 25 and len(causes(0.07, 2200)) >= 45
    assert set(causes(0.1, 4000)) == {"3000–6000 Hz"}
    assert len(causes(0.06, 4000)) >= 45 and len(causes(0.06, 1000)) < 15


def test_the_sound_follows_the_slider(lesson):
    (make,) = lesson.widgets.values()
    widget = make()
    before = bytes(widget.children[-1].value)
    widget.controls["size"].value = 0.2
    assert before.startswith(b"RIFF") and bytes(widget.children[-1].value) != before


def test_a_slip_leaves_no_report_on_the_previous_file(lesson):
    cell = [cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code"][-1]
    names = dict(lesson.names)
    with pytest.raises(ValueError):
        exec(cell.replace('example_recording("worn")', '"mistyped.wav"'), names)
    assert names["report"] is None
