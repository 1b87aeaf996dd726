"""Which language a start uses. start.py imports this first, so Python 3.6 must read it."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from helpers import LANGUAGE_FILE

WINDOWS_JAPANESE = 0x0411


def system_language() -> str:
    # On Windows, LANG is an editor's or Git's, not the user's.
    if sys.platform == "win32" and not os.environ.get("LANGUAGE"):
        import ctypes  # some Pythons on Linux lack it

        is_japanese = ctypes.windll.kernel32.GetUserDefaultUILanguage() == WINDOWS_JAPANESE
        return "ja" if is_japanese else "en"
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(name):
            return "ja" if os.environ[name].startswith("ja") else "en"
    return "en"


def choose_language(arguments: "list[str]", folder: "Path | None" = None) -> str:
    """The one asked for, or else the one that the folder has, or else the system's."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?")
    asked = parser.parse_known_args(arguments)[0].language
    if asked in ("en", "ja"):
        return asked
    if folder and os.path.isfile(folder / LANGUAGE_FILE):
        return "ja" if b"ja" in (folder / LANGUAGE_FILE).read_bytes() else "en"
    if folder and os.path.isfile(folder / "notebooks/00_welcome.ipynb"):
        return "en"  # a folder from 0.1.0
    return system_language()
