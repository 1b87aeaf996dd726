"""Make the learner's folder, or bring it up to date."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from helpers import text
from helpers.text import first_few, tell
from mt_classroom.launch import merge
from mt_classroom.launch.adopt import adopt, old_files
from mt_classroom.launch.folder import PARTS, Folder, checksum
from mt_classroom.launch.pages import help_pages


def refresh(folder: Folder, source: Path, old_roots: Sequence[Path] = ()) -> None:
    """Adopt the work in `old_roots`, then bring in what is new in the course at `source`.

    The folder gets the language that is in use.
    """
    edition = source / "ja" if text.language == "ja" else source
    course = read_course(edition)
    folder.set_language(text.language)
    stuck = []

    def attempt(name: str, step: Callable[[], None]) -> None:
        """One file that is locked must not hold up the others."""
        try:
            step()
        except OSError:
            stuck.append(name)

    for root in old_roots:
        for old in old_files(root, folder.path):
            attempt(old.name, partial(adopt, old, folder, course))
    if folder.written:
        names = first_few(sorted(folder.written))
        tell("Copied your earlier work: {names}. From now on, use these copies.", names=names)
    for name, ours in course.items():
        attempt(name, partial(_update_notebook, folder, name, ours))
    for name, page in help_pages(source, edition, folder.path).items():
        attempt(name, partial(_update_page, folder, name, page))
    if folder.written:
        tell("Files added or updated: {count}.", count=len(folder.written))
    if stuck:
        tell(
            "Not updated yet: {names}. Nothing is lost. Close JupyterLab and any program that has "
            "them open, check that the disk is not full or read-only, and start again.",
            names=first_few(sorted(set(stuck))),
        )


def read_course(source: Path) -> dict[str, merge.Notebook]:
    course = {}
    for part in PARTS:
        for path in sorted((source / part).glob("[0-9][0-9]_*.ipynb")):
            notebook = merge.parse(path.read_bytes())
            if notebook is None:
                tell("Skipped {path}, which is damaged.", path=path)
            elif merge.is_stamped(notebook):  # otherwise it is a learner's, to be adopted
                course[f"{part}/{path.name}"] = notebook
    return course


def _update_notebook(folder: Folder, name: str, ours: merge.Notebook) -> None:
    before = folder.read(name)
    if before is None:
        folder.write(name, merge.dump(merge.fresh_copy(ours)))
        return
    mine = merge.parse(before)
    if mine is None:
        tell("{name} is damaged, and was left as it is. Rename it to get a new one.", name=name)
        return
    if merge.is_up_to_date(mine, ours):
        return
    updated = merge.update(mine, ours, name)
    merge.keep_still_pictures(updated)
    folder.write(name, merge.dump(updated), replacing=before)


def _update_page(folder: Folder, name: str, page: bytes) -> None:
    before = folder.read(name)
    if before != page:
        if before is not None and checksum(before) != folder.record.get(name):
            return  # the learner has written in it
        folder.write(name, page, replacing=before)
    folder.remember(name, checksum(page))
