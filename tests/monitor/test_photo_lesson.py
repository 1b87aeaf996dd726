"""Lesson 12's claims that nbval cannot compare, on a computer that cannot get the weights."""

import pytest

from helpers.monitor.photos import weights as photo_weights
from tools.in_process import run
from tools.notebooks import ROOT, read


@pytest.fixture(scope="module")
def lesson():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(photo_weights, "_cached", lambda: None)
        patch.setattr(photo_weights, "_fetch", lambda news: news.put(None))
        return run(read(ROOT / "notebooks/12_your_own_photos.ipynb"))


def test_without_the_weights_it_says_how_to_get_them_and_runs_to_its_end(lesson):
    assert "Copy it into a folder" in lesson.printed
    assert "Anomalies: 6. Not scored: 0." in lesson.printed
    assert "Saved output/photo_detector.json" in lesson.printed


def test_the_sliders_do_what_the_answers_say(lesson):
    (make,) = lesson.widgets.values()
    widget = make()
    for name, alarm, quiet in (
        ("scratch", 5, 2),
        ("light", 70, 75),
        ("turn", 7, 4),
        ("move", 30, 4),
    ):
        control = widget.controls[name]
        for value, verdict in ((alarm, "anomaly"), (quiet, "normal")):
            control.value = value
            assert verdict in widget.caption.value
        control.value = 100 if name == "light" else 0
