import ast
import doctest
import re

import pytest

import helpers
from mt_classroom.tutor import checking
from tools.notebooks import ROOT, read

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "helpers/data/README.md"]
REFERENCE = ROOT / "docs/reference.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)(\S+?)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            words = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in words]


def test_the_reference_examples_are_true(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checking._hints_given.clear()
    options = {"module_relative": False, "encoding": "utf-8", "optionflags": doctest.ELLIPSIS}
    result = doctest.testfile(str(REFERENCE), **options)
    assert result.attempted > 20 and not result.failed


def imported_from_helpers(path):
    for cell in read(path).cells:
        if cell.cell_type == "code":
            for node in ast.walk(ast.parse(cell.source)):
                if isinstance(node, ast.ImportFrom) and node.module == "helpers":
                    yield from (alias.name for alias in node.names)


def test_every_public_name_is_in_the_reference_and_in_a_notebook():
    paths = [*ROOT.glob("notebooks/[0-9]*.ipynb"), *ROOT.glob("solutions/[0-9]*.ipynb")]
    used = {name for path in paths for name in imported_from_helpers(path)}
    code = re.findall(r"```.+?```|`[^`]+`", REFERENCE.read_text(encoding="utf-8"), re.DOTALL)
    documented = set(re.findall(r"\w+", " ".join(code)))
    assert all(getattr(helpers, name) for name in helpers.__all__)
    assert set(helpers.__all__) - documented == set()
    # A notebook gets its folder's language, and lesson 07 gives the daily cell as text to copy.
    assert set(helpers.__all__) - used <= {"use_language", "daily_report"}
