"""Everything that reads a learner's file explains a wrong path in the same way."""

import pytest

from helpers import Baseline, PhotoDetector, read_recording, read_table

READERS = [read_table, read_recording, Baseline.load, PhotoDetector.fit, PhotoDetector.load]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("written", "says"),
    [
        ("C:\new\today.csv", "put an r before"),
        ("press1", "Did you mean 'press1.csv.txt'"),
        ("press１.csv", "Did you mean 'press1.csv.txt'"),
        ("oven.csv", "Check its name"),
        ("x" * 400 + "/oven.csv", "Check its name"),
    ],
    ids=["backslash", "no ending", "full-width", "another name", "too long"],
)
def test_a_wrong_path(tmp_path, monkeypatch, read, written, says):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "press1.csv.txt").touch()
    with pytest.raises(ValueError, match=f"not found.*{says}"):
        read(written)


def test_a_path_copied_with_its_quotes(tmp_path):
    (tmp_path / "log.csv").write_text("a,b\n1.5,2\n2.5,3\n", encoding="utf-8")
    assert read_table(f'"{tmp_path / "log.csv"}" ')["a"].tolist() == [1.5, 2.5]


def test_a_copied_path_can_be_saved_to(tmp_path, rng):
    baseline = Baseline.fit(rng.normal(size=(100, 2)))
    assert baseline.save(f'"{tmp_path / "a.json"}"') == tmp_path / "a.json"
