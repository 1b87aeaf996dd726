"""Which language a start uses. start.py imports this first, so Python 3.6 must read it."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from helpers import LANGUAGE_FILE

WINDOWS_JAPANESE = 0x0411


def system_language() -> str:
    setting = os.environ.get("LANGUAGE")
    if (
        not setting and sys.platform == "win32"
    ):  # LANG there is an editor's or Git's, not the user's
        import ctypes

        return (
            "ja" if ctypes.windll.kernel32.GetUserDefaultUILanguage() == WINDOWS_JAPANESE else "en"
        )
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        setting = setting or os.environ.get(name)
    return "ja" if (setting or "").startswith("ja") else "en"


def choose_language(arguments: "list[str]", folder: "Path | None" = None) -> str:
    """The one asked for, or else the one that the folder has, or else the system's."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?")
    asked = parser.parse_known_args(arguments)[0].language
    if asked in ("en", "ja"):
        return asked
    if folder and os.path.isfile(folder / LANGUAGE_FILE):
        return "ja" if b"ja" in (folder / LANGUAGE_FILE).read_bytes() else "en"
    if folder and os.path.isfile(
        folder / "notebooks/00_welcome.ipynb"
    ):  # from before there was a choice
        return "en"
    return system_language()
