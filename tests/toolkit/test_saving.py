from pathlib import Path

import pytest

from mt_toolkit.stored import load_json, save_json


def save(path, number):
    return save_json(path, "test", 1, {"number": number})


def numbers_in(folder):
    return {path.name: load_json(path, "test", 1)["number"] for path in folder.iterdir()}


def test_the_name_holds_the_newest_and_each_older_file_is_kept_once(tmp_path, capsys):
    path = tmp_path / "プレス.json"
    assert {save(path, number) for number in (1, 1, 2, 1, 2, 3)} == {path}
    kept = {"プレス (old 1).json": 1, "プレス (old 2).json": 2}
    assert numbers_in(tmp_path) == {"プレス.json": 3, **kept}
    assert "kept as プレス (old 2).json" in capsys.readouterr().out


def test_a_file_that_is_open_elsewhere_stays_whole(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    path = save(tmp_path / "a.json", 1)
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(ValueError, match=r"Cannot save a\.json: Access is denied"):
        save(path, 2)
    assert set(numbers_in(tmp_path).values()) == {1}


def test_a_folder_keeps_its_name(tmp_path):
    (tmp_path / "a.json").mkdir()
    with pytest.raises(ValueError, match="Cannot save"):
        save(tmp_path / "a.json", 1)
    assert [path.is_dir() for path in tmp_path.iterdir()] == [True]
