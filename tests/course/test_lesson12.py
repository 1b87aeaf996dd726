"""Lesson 12's claims that nbval cannot compare, on a computer that cannot get the weights."""

import pytest

from helpers import PhotoDetector, example_photos
from mt_toolkit.photos import weights as photo_weights
from tools.in_process import run
from tools.notebooks import ROOT, read

LESSON = ROOT / "notebooks/12_your_own_photos.ipynb"


@pytest.fixture(scope="module")
def lesson():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(photo_weights, "cached", lambda _: None)
        patch.setattr(photo_weights.constants, "HF_HUB_OFFLINE", True)
        return run(read(LESSON))


def test_without_the_weights_it_says_how_to_get_them_and_runs_to_its_end(lesson):
    assert "Copy it into a folder" in lesson.printed
    assert "Anomalies: 6. Not scored: 0." in lesson.printed
    assert "Saved output/example_plates_detector.json" in lesson.printed
    assert "output/photo_detector.json" not in lesson.printed  # that name is the learner's


def test_a_mistyped_folder_saves_no_earlier_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cells = {cell.id: cell.source for cell in read(LESSON).cells}
    names = {"my_report": "from an earlier run"}
    exec(cells["26eedc07"] + "\n" + cells["94aca3b0"], names)  # and the network's cell is skipped
    monkeypatch.setattr(PhotoDetector, "show", lambda _: None)
    with pytest.raises(ValueError, match="not found"):
        exec("NEW, SIZE = 'mistyped', 32\n" + cells["139f75d7"], names)
    exec(cells["3d7c4d53"], names)
    assert "Nothing was saved" in capsys.readouterr().out and not list(tmp_path.iterdir())


@pytest.mark.parametrize("features", ["edges", "dino"])
def test_the_loose_plates_go_as_the_lesson_says(features):
    if features == "dino" and not photo_weights.cached(photo_weights.MODELS["dino"]):
        pytest.skip("The weights have not been downloaded")
    detector = PhotoDetector.fit(example_photos("loose_good"), features)
    table = detector.score(example_photos("loose_new")).table
    alarms = {name[:-4] for name in table["file"][table["verdict"] == "anomaly"]}
    if features == "dino":
        assert alarms == {"chip", "crack", "dent", "rust", "scratch"} and not detector.warnings
    else:
        assert all(name.startswith("ok") for name in alarms) and detector.warnings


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
