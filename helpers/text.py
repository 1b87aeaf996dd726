"""Messages: their language, and how they are filled in and printed."""

import sys
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from helpers import LANGUAGE_FILE

CATALOGUE = Path(__file__).with_name("ja.po")
# For a console that lacks these, such as a Japanese one on Windows.
STAND_INS = {
    "✓": "OK",
    "✗": "NG",
    "²": "^2",
    "⁻": "^-",
    "−": "-",
    "–": "-",
    "·": "*",
    "≤": "<=",
    "≥": ">=",
}


def _language_here() -> str:
    """A kernel starts in its notebook's folder, and the workbook around that names a language."""
    try:
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / LANGUAGE_FILE).is_file():
                return "ja" if b"ja" in (folder / LANGUAGE_FILE).read_bytes() else "en"
    except OSError:  # a folder that is gone, or may not be read
        pass
    return "en"


language = _language_here()


def use_language(name: str) -> None:
    """Show messages, reports and labels in English, "en", or in Japanese, "ja", from now on."""
    global language
    if name not in ("en", "ja"):
        raise refusal('There is no language {name!r}. Choose "en" or "ja".', name=name)
    language = name


@cache
def japanese() -> dict[str, str]:
    """Each English message, and its translation."""
    from babel.messages.pofile import read_po  # slow, so only when it is needed

    entries = CATALOGUE.read_text(encoding="utf-8").split("\n\n")
    ours = "\n\n".join(entry for entry in entries if "msgctxt" not in entry)  # not the lessons'
    messages = read_po(ours.split("\n"))
    return {str(m.id): str(m.string) for m in messages if m.id and m.string and not m.fuzzy}


def translated(message: str) -> str:
    return japanese().get(message, message) if language == "ja" else message


def tr(message: str, /, **values: Any) -> str:
    """A text for the learner, with its named places filled: `tr("Row {row} is empty.", row=3)`.

    Give whole sentences, written out in the call, so that they can be collected and translated.
    """
    return translated(message).format(**values)


class BadInput(ValueError):
    """An error whose message says it all."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through our code."""
        return [f"✗ {self}"]


def refusal(message: str, /, **values: Any) -> BadInput:
    """The error for bad input, worded as for `tr`. It names the cause, and says what to do."""
    return BadInput(tr(message, **values))


def tell(message: str, /, **values: Any) -> None:
    """Print a message, worded as for `tr`."""
    say(tr(message, **values))


def say(message: str) -> None:
    """Like print, but a console that has no ✓ or 温 shows a stand-in or ? instead of stopping."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    for letter in set(message):
        if not letter.encode(encoding, "ignore"):
            stand_in = STAND_INS.get(letter) or unicodedata.normalize("NFKC", letter)
            message = message.replace(letter, stand_in)
    print(message.encode(encoding, "replace").decode(encoding))


def ipython_shell() -> Any:
    """What runs the notebook's cells, or None in a plain program."""
    if "IPython" not in sys.modules:
        return None
    return sys.modules["IPython"].get_ipython()


def first_few(items: Any, most: int = 5) -> str:
    """A list for a message: `3, 8, 9, 12, 40 and 2 more`."""
    shown = ", ".join(map(str, items[:most]))
    if len(items) <= most:
        return shown
    return tr("{items} and {count:,} more", items=shown, count=len(items) - most)


def quoted(names: Sequence[Any], most: int = 8) -> str:
    """Names for a message: `'a', 'b'`."""
    return first_few([repr(name) for name in names], most)
