"""Imports run one way: the toolkit and the classroom use `helpers`, and never each other."""

import ast
from graphlib import TopologicalSorter

import pytest

import helpers
from tools.notebooks import ROOT

PACKAGES = ("helpers", "mt_toolkit", "mt_classroom")
MAY_IMPORT = {  # within helpers
    "text": set(),
    "mt": {"text"},
    "keyboard": {"text"},
    "data": {"text"},
    "images": {"mt", "text"},
    "draw": {"images", "mt", "text"},
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def imports(module):
    """Our modules that this one imports, also inside a function."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would escape this test"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                found.add(inner if inner in MODULES else node.module)
                is_by_the_front_door = node.module == "helpers" and alias.name in helpers.__all__
                assert not is_by_the_front_door, "that would escape this test too"
    return found & MODULES.keys() - {"helpers"}


@pytest.mark.parametrize("module", sorted(MODULES.keys() - {"helpers"}))
def test_a_module_imports_only_those_below_it(module):
    package, *inner = module.split(".")
    assert {name.split(".")[0] for name in imports(module)} <= {package, "helpers"}
    if package == "helpers":
        assert {name.split(".")[1] for name in imports(module)} <= MAY_IMPORT[inner[0]] | {inner[0]}


def test_no_files_import_each_other():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_every_public_name_is_found():
    assert all(getattr(helpers, name) is not None for name in helpers.__all__)


def test_helpers_stays_small():
    paths = (ROOT / "helpers").rglob("*.py")
    assert sum(len(path.read_bytes().splitlines()) for path in paths) < 2700
