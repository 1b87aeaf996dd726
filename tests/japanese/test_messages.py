"""`helpers` in Japanese."""

import io
import os
import re
import subprocess
import sys

import pytest

import helpers
from helpers import check, example_log, find_anomalies, hint, read_table, use_language
from helpers.text import say
from tools.notebooks import ROOT

SENTENCE = re.compile(r"[A-Za-z]+ [a-z]+ [a-z]+")


def test_the_tutor_speaks_japanese_and_its_status_stays_english(capsys):
    def to_kelvin(celsius):
        return celsius - 273.15

    use_language("ja")
    assert check(to_kelvin).status == "failed"
    hint("to_kelvin", 3)
    assert not SENTENCE.search(capsys.readouterr().out)


def test_a_japanese_report_has_the_same_verdicts_and_is_not_taken_for_data(tmp_path):
    log = tmp_path / "log.csv"
    log.write_bytes(example_log().read_bytes())
    table = read_table(log, missing=[-999])
    english = find_anomalies(table[:960], table[960:]).table
    use_language("ja")
    report = find_anomalies(table[:960], table[960:])
    assert report.table["verdict"].equals(english["verdict"])
    assert not SENTENCE.search(re.sub("<.*?>", "|", report._repr_html_()))
    report.save(tmp_path / "report.xlsx")
    use_language("en")
    assert read_table(tmp_path).attrs["sources"] == table.attrs["sources"]


def test_a_plant_variable_is_found_by_either_name():
    english = helpers.PLANT_VARIABLES
    use_language("ja")
    japanese = helpers.PLANT_VARIABLES
    assert len({*english, *japanese}) == 66
    assert english.index(japanese[11]) == japanese.index("separator level") == 11


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match='Choose "en" or "ja"'):
        use_language("jp")


def test_a_japanese_console_shows_every_sign(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp932", newline="\n"))
    say("✓ ✗ ○ D² R⁻¹ 1–2 n − 1 しきい値")
    sys.stdout.seek(0)
    assert sys.stdout.read().replace("－", "-") == "OK NG ○ D^2 R^-1 1-2 n - 1 しきい値\n"


@pytest.mark.parametrize(("folder", "loaded"), [("notebooks", False), ("ja/notebooks", True)])
def test_only_a_japanese_folder_loads_the_catalogue(folder, loaded):
    code = "import sys, helpers.text as t; t.tr('passed'); sys.exit('babel' in sys.modules)"
    settings = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT / folder, env=settings)
    assert result.returncode == loaded


def test_the_names_that_we_gave_are_japanese_for_a_reader_and_english_for_code(rng):
    sound = rng.normal(size=(160_000, 2))
    sound[120_000::800, 1] += 9
    frames = helpers.waveform_features(sound, 8000)
    use_language("ja")
    for rows in (frames, frames.to_numpy()):
        report = find_anomalies(rows[:150], rows[150:])
        assert re.match("channel 2: crest factor|column ", report.events["cause"][0])
        tables = report.readable(report.table), report.readable(report.events)
        shown = repr(report) + report._repr_html_() + "".join(map(str, tables))
        assert not re.search(r"channel|crest|column \d|seconds|False", shown)
