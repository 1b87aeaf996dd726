"""The catalogue and ja/ are in step with the English. If not, see docs/contributing.md."""

import ast
import os
import re

import pytest

from mt_classroom.launch import pages
from mt_classroom.launch.merge import contents, is_untouched
from mt_classroom.tutor.exercise import by_name
from tools.japanese import catalogue
from tools.japanese.edition import JA, Edition
from tools.japanese.leftovers import english_in
from tools.japanese.rules import problems
from tools.japanese.texts import TRANSLATING, Key
from tools.notebooks import ROOT, WIDGET_VIEW, read

NOTEBOOKS = [name for name in catalogue.sources() if name.endswith(".ipynb")]


@pytest.fixture(scope="module")
def edition():
    return Edition()


def test_every_translation_is_sound(edition):
    assert [key for key, text in edition.translations.items() if problems(key, text)] == []


@pytest.mark.skipif(
    not os.environ.get("REQUIRE_TRANSLATIONS"), reason="only .ci/run requires a whole catalogue"
)
def test_everything_is_translated_and_nothing_is_left_over(edition):
    assert catalogue.faults(catalogue.wanted(), edition.translations) == []
    assert [words for name in NOTEBOOKS for words in english_in(JA / name)] == []


def test_every_message_can_be_collected():
    for path in [ROOT / "start.py", *ROOT.glob("helpers/**/*.py"), *ROOT.glob("mt_*/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in TRANSLATING:
                is_handed_on = path.name == "text.py" and ast.unparse(node.args[0]) == "message"
                assert is_handed_on or isinstance(node.args[0], ast.Constant), (path, node.lineno)
    collected = catalogue.wanted()
    for exercise in by_name().values():
        for message in (*exercise.mistakes, *exercise.suspects, *exercise.hints[:2]):
            assert Key(None, message) in collected


def test_the_pages_are_up_to_date_and_no_file_is_left_over(edition):
    expected = edition.pages()
    for name, text in expected.items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, name
    found = {p.relative_to(ROOT).as_posix() for p in [*JA.glob("*/*.ipynb"), *JA.glob("*/*.md")]}
    assert found <= {*expected, *(f"ja/{name}" for name in NOTEBOOKS)}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_is_up_to_date(edition, name):
    english, saved = read(ROOT / name), read(JA / name)
    expected = edition.notebook(english, name)
    assert contents(saved) == contents(expected)
    for cell, wanted in zip(saved.cells, expected.cells, strict=True):
        assert is_untouched(cell, name) and cell.metadata == wanted.metadata
        outputs = cell.get("outputs", [])
        assert len(outputs) == len(wanted.get("outputs", []))
        for output in outputs:  # a glyph that the font lacks gives a warning
            assert output.get("name") != "stderr" and WIDGET_VIEW not in output.get("data", {})


def test_links_lead_to_files_and_headings():
    texts = {path: path.read_text(encoding="utf-8") for path in JA.glob("**/*.md")}
    for name in NOTEBOOKS:
        cells = read(JA / name).cells
        texts[JA / name] = "\n".join(c.source for c in cells if c.cell_type == "markdown")
    for path, text in texts.items():
        for link in re.findall(r"\]\((?!https?:)(\S+?)\)", text):
            file, _, anchor = link.partition("#")
            target = path.parent / file if file else path
            assert target.exists(), f"{path.name}: {link}"
            if anchor:
                page = target.read_text(encoding="utf-8")
                headings = map(pages.anchor_of, pages.HEADING.findall(page))
                assert f'<a id="{anchor}">' in page or anchor in headings, f"{path.name}: {link}"
