"""The command lines of `mt-workbook` and `python start.py`."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from helpers import COURSE
from helpers.text import quoted, tell, tr, use_language
from mt_classroom.launch.folder import PRIVATE, Folder
from mt_classroom.launch.lab import OPEN_LOCK, open_lab, running_lab, split_options
from mt_classroom.launch.language import choose_language
from mt_classroom.launch.lock import try_lock, wait_until
from mt_classroom.launch.workspace import refresh


def main() -> None:
    """`mt-workbook`"""
    use_language(choose_language(sys.argv[1:]))
    asked, names = _parse("mt-workbook [FOLDER]")
    if len(names) > 1:
        sys.exit(
            tr(
                "Give one folder, not {names}. Put a name with spaces in quotes.",
                names=quoted(names),
            )
        )
    _start(Path(names[0]).expanduser() if names else _usual_folder(), asked, [])


def main_in_clone() -> None:
    """`python start.py`"""
    folder = COURSE / "my_workbook"
    use_language(choose_language(sys.argv[1:], folder))
    asked, names = _parse("python start.py [edit]")
    if names[:1] == ["edit"]:
        if not asked.copy_only:
            open_lab(COURSE, asked.for_lab + [str(COURSE / name) for name in names[1:]])
        return
    for name in names:
        if not (COURSE / name).exists() and not (folder / name).exists():
            sys.exit(tr("{name} is not a command or a file. Try --help.", name=name))
        asked.for_lab.append(str(folder / name))
    _start(folder, asked, [COURSE])


def _parse(command: str) -> tuple[Namespace, list[str]]:
    about = tr(
        "Updates your own copy of the workbook and opens it. Other options go to JupyterLab."
    )
    parser = ArgumentParser(command, SUPPRESS, about, add_help=False, allow_abbrev=False)
    options = parser.add_argument_group(command)
    options.add_argument("-h", "--help", action="help", help=tr("Show this help."))
    options.add_argument("--copy-only", action="store_true", help=tr("Do not open JupyterLab."))
    options.add_argument(
        "--from", dest="old", metavar="OLD", help=tr("Bring in your work from an older folder.")
    )
    switch = tr("Switch to English or Japanese. Your answers are kept.")
    options.add_argument("--language", metavar="en|ja", nargs="?", const="", help=switch)
    asked, others = parser.parse_known_args()
    if asked.language not in (None, "en", "ja"):
        sys.exit(tr("Write --language ja for Japanese, or --language en for English."))
    asked.for_lab, names = split_options(others)
    return asked, names


def _is_workbook(path: Path) -> bool:
    """os.path.exists is quiet about folders that may not be read."""
    return os.path.exists(path / PRIVATE) or os.path.exists(path / "notebooks/00_welcome.ipynb")


def _holds_originals(path: Path) -> bool:
    return (path / "start.py").exists() or (path / "start.json").exists()  # the second is in ja/


def _usual_folder() -> Path:
    """With no name given, a workbook that is already here is better than a second, blank one."""
    here = Path.cwd()
    for places in ([here / "mt-workbook"], [here], [here.parent], sorted(here.glob("*"))):
        found = [path for path in places if _is_workbook(path) and not _holds_originals(path)]
        if len(found) > 1:
            names = quoted([path.name for path in found])
            sys.exit(tr("Name the workbook to open: {names}.", names=names))
        if found:
            return found[0]
    return here / "mt-workbook"


def _start(path: Path, asked: Namespace, old_roots: list[Path]) -> None:
    path = path.resolve()
    use_language(choose_language(sys.argv[1:], path))
    if path in (COURSE.resolve(), COURSE.resolve() / "ja"):
        sys.exit(tr("{path} holds the originals. Choose another folder.", path=path))
    if asked.old:
        old = Path(asked.old).expanduser().resolve()
        if _is_workbook(old / "my_workbook"):
            old /= "my_workbook"
        if not _is_workbook(old):
            sys.exit(tr("{path} is not a workbook's folder: it has no lesson 00.", path=old))
        old_roots.append(old)
    is_new = not _is_workbook(path)
    try:
        _update(path, old_roots)
    except OSError as error:
        sys.exit(
            tr(
                "Cannot write to {path}: {reason}. Choose another folder.",
                path=path,
                reason=error.strerror,
            )
        )
    tell("Your workbook is in {path}", path=path)
    if is_new and not asked.old:
        tell('If you have answers in another folder, start again with --from "that folder".')
    if is_new and not asked.language:
        tell("For the Japanese edition, start with --language ja. For English, --language en.")
    if not asked.copy_only:
        open_lab(path, asked.for_lab)


def _update(path: Path, old_roots: list[Path]) -> None:
    (path / PRIVATE).mkdir(parents=True, exist_ok=True)
    with (path / PRIVATE / "update.lock").open("ab") as turn, (path / OPEN_LOCK).open("ab") as lab:
        wait_until(lambda: try_lock(turn), tr("Waiting for the start in another window."))
        is_open = not try_lock(lab) or running_lab(path) is not None
        if is_open and choose_language(sys.argv[1:], path) != choose_language([], path):
            sys.exit(tr("To switch the language, first stop JupyterLab with File → Shut Down."))
        refresh(Folder(path, is_open), COURSE, old_roots)


if __name__ == "__main__":
    main_in_clone()
