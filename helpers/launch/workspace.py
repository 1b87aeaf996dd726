"""mt-workbook [FOLDER] [--copy-only] [JupyterLab options]

Copies the lessons, exercises and solutions to FOLDER (default: mt-workbook), and opens
JupyterLab there. Files that are there already are never changed.
"""

import shutil
import sys
from pathlib import Path

from helpers import COURSE
from helpers.launch.lab import open_lab
from helpers.text import say


def copy_missing(folder: Path) -> int:
    """Returns how many notebooks were added."""
    added = 0
    for part in ("notebooks", "exercises", "solutions"):
        (folder / part).mkdir(parents=True, exist_ok=True)
        for original in (COURSE / part).glob("[0-9][0-9]_*.ipynb"):
            target = folder / part / original.name
            if not target.exists() and not target.is_symlink():
                # An interrupted copy must not look like a learner's file next time.
                shutil.copyfile(original, target.with_suffix(".partial")).rename(target)
                added += 1
    return added


def main() -> None:
    options = [word for word in sys.argv[1:] if word != "--copy-only"]
    if {"-h", "--help"} & set(options):
        say(__doc__)
        return
    name = options.pop(0) if options and not options[0].startswith("-") else "mt-workbook"
    folder = Path(name).expanduser().resolve()
    if "--copy-only" in sys.argv and options:
        sys.exit(f"Unexpected: {' '.join(options)}. Put a folder name with spaces in quotes.")
    try:
        say(f"Added {copy_missing(folder)} notebooks to {folder}")
    except OSError as error:
        sys.exit(f"Cannot copy to {folder}: {error.strerror}. Choose another folder.")
    if "--copy-only" not in sys.argv:
        open_lab(folder, options)
