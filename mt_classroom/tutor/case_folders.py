"""The made-up logger folders of lesson 14. What they hold is made in solutions/checks."""

from importlib import import_module
from itertools import count
from pathlib import Path

from helpers.text import refusal
from mt_classroom.tutor.exercise import by_lesson


def case_folder(name: str, seed: int) -> Path:
    """Write the files of the case "pump" or "saw" into a folder in `output`, and give its path.

    Each seed gives other files. A folder that holds anything else is left as it is.
    """
    by_lesson()  # makes the checks importable
    files = import_module("mt_workbook_checks.case_logs").files(name, seed)
    folder, numbers = Path("output", f"{name}_{seed}"), count(2)
    try:
        while folder.exists():
            if {p.name: p.is_file() and p.read_bytes() for p in folder.glob("[!.]*")} == files:
                return folder
            folder = Path("output", f"{name}_{seed}_{next(numbers)}")
        folder.mkdir(parents=True)
        for file_name, content in files.items():
            (folder / file_name).write_bytes(content)
    except OSError as error:
        raise refusal(
            "Cannot write the folder {folder}: {reason}. Move the notebook to a place where you "
            "can save files.",
            folder=folder.as_posix(),
            reason=error.strerror,
        ) from None
    return folder
