import shutil

import pytest

from tools import notebooks


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A copy of the project to start from. Its notebooks are stamped, even in mid-edit."""
    root = tmp_path_factory.mktemp("project")
    for name in ("start.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(notebooks.ROOT / name, root)
    for name in ("helpers", "docs", "tools", "solutions/checks"):
        shutil.copytree(notebooks.ROOT / name, root / name)
    for part in ("notebooks", "exercises", "solutions"):
        (root / part).mkdir(exist_ok=True)
        for path in (notebooks.ROOT / part).glob("[0-9][0-9]_*.ipynb"):
            notebooks.write(notebooks.stamp(notebooks.read(path)), root / part / path.name)
    return root
