"""Copy work from where it was kept before into the learner's folder. Originals are only read."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from helpers.text import tell
from mt_classroom.launch import merge
from mt_classroom.launch.folder import PARTS, Folder, checksum

# What a copy of the project holds besides the learner's files.
PROJECT = {
    *("helpers", "mt_toolkit", "mt_classroom", "tests", "tools", "docs", "ja", "solutions/checks"),
    *("pyproject.toml", "requirements.txt", "README.md", "CHANGELOG.md", "wheels", "dist"),
    *("start.py", "start.bat", "start.command", "start.json", "my_workbook", "mt-workbook"),
}


@dataclass
class OldFile:
    name: str  # where it belongs in the learner's folder
    origin: str  # names this file, and no other, in the folder's record
    saved_at: float
    read: Callable[[], bytes]
    is_checkpoint: bool = False


def old_files(root: Path, folder: Path) -> list[OldFile]:
    """What may be the learner's in a copy of the project, the latest first."""
    places = (root, root / "ja", root / "mt-workbook")
    found = [*(file for place in places for file in _on_disk(place, folder)), *_stashed(root)]
    return sorted(found, key=lambda file: (file.is_checkpoint, -file.saved_at))


def _on_disk(root: Path, folder: Path) -> Iterator[OldFile]:
    for here, inner, files in os.walk(root):
        if Path(here) == folder or "pyvenv.cfg" in files:
            inner.clear()
            continue
        inner[:] = [name for name in inner if _may_be_work(Path(here, name), root)]
        for path in (Path(here, name) for name in files):
            if not _may_be_work(path, root) or not path.is_file():
                continue
            first, slash, rest = path.relative_to(root).as_posix().partition("/")
            if first.removeprefix("my_") in PARTS:
                first = first.removeprefix("my_")
                rest = rest.removeprefix(f"{first}/")  # copied twice, a folder may land in itself
            name = first + slash + rest
            is_checkpoint = path.parent.name == ".ipynb_checkpoints"
            if is_checkpoint:
                name = name.replace(".ipynb_checkpoints/", "").replace("-checkpoint.", ".")
            origin = path.relative_to(folder.parent) if folder.parent in path.parents else path
            saved_at = path.stat().st_mtime
            yield OldFile(name, origin.as_posix(), saved_at, path.read_bytes, is_checkpoint)


def _may_be_work(path: Path, root: Path) -> bool:
    if path.name.startswith((".", "__pycache__", "~$")):
        return path.name == ".ipynb_checkpoints"
    return path.relative_to(root).as_posix() not in PROJECT


def _stashed(root: Path) -> Iterator[OldFile]:
    def git(*words: str) -> bytes:
        return subprocess.run(["git", "-C", root, *words], capture_output=True).stdout

    if not (root / ".git").exists() or not shutil.which("git"):
        return
    for line in git("stash", "list", "--format=%H %ct").decode().splitlines():
        stash, time = line.split()
        changed = git("diff", "--name-only", "-z", "--diff-filter=AM", f"{stash}^", stash, "--")
        for name in os.fsdecode(changed).split("\0"):
            if name.endswith(".ipynb"):
                read = partial(git, "show", f"{stash}:{name}")
                origin = f"git stash {stash[:8]} {name}"
                yield OldFile(name.removeprefix("ja/"), origin, float(time), read)


def adopt(old: OldFile, folder: Folder, course: dict[str, merge.Notebook]) -> None:
    """Each file is adopted once, and a course notebook again whenever it has changed."""
    if old.name in course or old.name in merge.RELEASED:
        content = old.read()
        key = f"{old.name} {checksum(content)}"
        if key not in folder.record:
            _adopt_notebook(old, content, folder, course.get(old.name))
            folder.remember(key)
    elif old.origin not in folder.record and not old.is_checkpoint:
        _keep(old, old.read(), folder)
        folder.remember(old.origin)


def _adopt_notebook(
    old: OldFile, content: bytes, folder: Folder, ours: merge.Notebook | None
) -> None:
    other, before = merge.parse(content), folder.read(old.name)
    # JupyterLab's checkpoint is the last resort: for a notebook that a new zip has replaced.
    if old.is_checkpoint and (before or not other or merge.is_stamped(other)):
        return
    if other is None:
        _keep_beside(old, content, folder)
        return
    other = merge.with_our_ids(other, ours, old.name) if ours else other
    holds_work = not all(merge.is_untouched(cell, old.name) for cell in other["cells"])
    if other == ours or (ours and not holds_work):
        return
    mine = other if before is None else merge.parse(before)
    if mine is None or not merge.absorb(mine, other, old.name):
        _keep_beside(old, content, folder)
    if mine and (before is None or mine != merge.parse(before)):
        mine = merge.update(mine, ours, old.name) if ours else mine
        merge.keep_still_pictures(mine)
        folder.write(old.name, merge.dump(mine), replacing=before)


def _keep(old: OldFile, content: bytes, folder: Folder) -> None:
    present = folder.read(old.name)
    if present is None:
        folder.write(old.name, content)
    elif present != content:
        _keep_beside(old, content, folder)


def _keep_beside(old: OldFile, content: bytes, folder: Folder) -> None:
    path = PurePosixPath(old.name)
    name = str(path.with_stem(f"{path.stem} (other {checksum(content)[:6]})"))
    if folder.read(name) != content:
        folder.write(name, content)
        tell("Kept another version, from {origin}, as {name}.", origin=old.origin, name=name)
