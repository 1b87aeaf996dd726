"""Imports in `helpers` run one way."""

import ast
from graphlib import TopologicalSorter

import pytest

from tools.notebooks import ROOT

MAY_IMPORT = {
    "text": set(),
    "mt": {"text"},
    "files": {"text"},
    "keyboard": {"text"},
    "tutor": {"keyboard", "text"},
    "launch": {"text"},
    "images": {"mt", "text"},
    "draw": {"images", "mt", "files", "text"},
    "monitor": {"draw", "images", "mt", "files", "text"},
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "helpers").rglob("*.py")
}


def imports(module):
    """The modules of `helpers` that this one imports, also inside a function."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would escape this test"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                found.add(inner if inner in MODULES else node.module)
                assert node.module != "helpers" or alias.name in ("COURSE", "LANGUAGE_FILE", "text")
    return found & MODULES.keys() - {"helpers"}


@pytest.mark.parametrize("module", sorted(MODULES.keys() - {"helpers"}))
def test_a_folder_imports_only_those_below_it(module):
    folder = module.split(".")[1]
    assert {name.split(".")[1] for name in imports(module)} <= MAY_IMPORT[folder] | {folder}


def test_no_files_import_each_other():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)
