"""Explain an error that comes from a full-width or look-alike character. Nothing here runs code."""

import keyword
import linecache
import re
import traceback
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

from helpers.text import ipython_shell, say, tr

# Unicode knows the plain form of （ and ２, but not of these.
LOOK_ALIKES = {
    "ー−–—―‐一": "-", "、": ",", "。": ".", "「": "[", "」": "]", "“”″": '"', "‘’′": "'",
    "×·": "*", "÷・": "/", "≦≤": "<=", "≧≥": ">=", "≠": "!=", "〜": "~", "¥": "\\",
    "²": "**2", "π": "np.pi", "√": "np.sqrt", "х": "x", "оο": "o", "\u200b\ufeff": "",
}  # fmt: skip
PLAIN = str.maketrans({odd: plain for group, plain in LOOK_ALIKES.items() for odd in group})
# A word in full-width letters, or one other character.
ODD = re.compile(r"[Ａ-Ｚａ-ｚ０-９]+|[^\x00-\x7f]")
REAL_JAPANESE = re.compile(r"[ぁ-ヶｦ-ﾟ][ーｰ]|[ぁ-ヶ一-鿿]一|一[ぁ-ヶ一-鿿]")  # as in データ and 一覧
PIECES = re.compile(r"""#.*|"[^"]*"|'[^']*'|\w+""")  # a comment, a text or a word


def plain(text: str) -> str:
    """The same keys, typed with Japanese input off."""
    return unicodedata.normalize("NFKC", text.translate(PLAIN)).translate(PLAIN)


def _odd_characters(line: str) -> list[re.Match[str]]:
    real = {at for word in REAL_JAPANESE.finditer(line) for at in range(*word.span())}
    return [
        odd for odd in ODD.finditer(line) if plain(odd[0]).isascii() and odd.start() not in real
    ]


def _words(number: int, odd: re.Match[str], in_quotes: bool = False) -> str:
    line, wrong, right = odd.string, odd[0], plain(odd[0])
    marked = f"{line[: odd.start()][-80:]}【{wrong}】{line[odd.end() :][:80]}".strip()
    if wrong == "\u3000":
        found = tr("Line {line} has a full-width space: {marked}", line=number, marked=marked)
    else:
        found = tr("Line {line} has a look-alike character: {marked}", line=number, marked=marked)
    if not right.strip():
        cure = tr("Delete it. Where you need a space, type one with Japanese input off.")
    elif in_quotes:
        cure = tr("If you mean `{right}`, type it with Japanese input off.", right=right)
    else:
        cure = tr("Turn off Japanese input, and type `{right}` in its place.", right=right)
    return f"{found}  → {cure}"


def _readable_up_to(lines: list[str]) -> tuple[int, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile("".join(lines), "<cell>", "exec")
    except SyntaxError as error:
        return error.lineno or 0, error.offset or 0, error.end_offset or 0
    except ValueError:  # Ｔｒｕｅ
        pass
    return (len(lines) + 1,)


def _in_unreadable_code(error: SyntaxError, lines: list[str]) -> str:
    """The character that Python names, or else the one without which Python reads further."""
    for number, line in enumerate(lines[: error.end_lineno or error.lineno], start=1):
        for odd in _odd_characters(line):
            same_length = plain(odd[0])[: len(odd[0])]
            cured = lines.copy()
            cured[number - 1] = line[: odd.start()] + same_length + line[odd.end() :]
            is_named = number == error.lineno and odd.start() < (error.offset or 0) <= odd.end()
            if (is_named and "U+" in error.msg) or _readable_up_to(cured) > _readable_up_to(lines):
                return _words(number, odd)
    return ""


def _spoils_a_name(odd: str, word: str, error: BaseException | None) -> bool:
    name = unicodedata.normalize("NFKC", word)  # Python itself reads the name ｘ as x
    is_slip = keyword.iskeyword(name) or (odd in name and not name.isascii())
    return is_slip and (f"'{name}'" in str(error) or (odd == "ー" and plain(name).isascii()))


def slip_in_lines(lines: Iterable[tuple[int, str]], error: BaseException | None) -> str:
    """A name such as xー1, or a text that is plain but for a slip, such as "、"."""
    for number, line in lines:
        for odd in _odd_characters(line):
            around = (p[0] for p in PIECES.finditer(line) if p.start() <= odd.start() < p.end())
            piece = next(around, "#")
            if piece.isidentifier() and _spoils_a_name(odd[0], piece, error):
                return _words(number, odd)
            is_text = piece[0] in "\"'" and "print(" not in line
            is_wide = unicodedata.east_asian_width(odd[0][0]) in "FW" or odd[0] == "−"
            if is_text and is_wide and plain(piece).isascii():
                return _words(number, odd, in_quotes=True)
    return ""


def _failed_lines(error: BaseException) -> list[tuple[int, str]]:
    """The learner's last statement before the error, and the lines that set its variables."""
    calls = traceback.walk_tb(error.__traceback__)
    places = zip(calls, traceback.extract_tb(error.__traceback__), strict=False)
    own = [place for (frame, _), place in places if frame.f_globals is ipython_shell().user_ns]
    if not own or not own[-1].lineno:
        return []
    cell = list(enumerate(linecache.getlines(own[-1].filename), start=1))
    failed = cell[own[-1].lineno - 1 : own[-1].end_lineno]
    used = re.findall(r"\w+", "".join(line for _, line in failed))
    return failed + [(n, line) for n, line in cell if line.partition("=")[0].strip() in used]


def _after_cell(result: Any) -> None:
    if result is None or result.success:
        return
    error = result.error_before_exec or result.error_in_exec
    if isinstance(error, SyntaxError):
        words = _in_unreadable_code(error, linecache.getlines(error.filename or ""))
    elif result.error_before_exec:  # Ｔｒｕｅ
        words = slip_in_lines(enumerate(result.info.raw_cell.splitlines(), start=1), error)
    else:
        words = slip_in_lines(_failed_lines(error), error)
    if words:
        say(f"✗ {words}")


def watch_cells() -> None:
    """In a notebook, add a line below such an error. The error itself stays as it is."""
    if shell := ipython_shell():
        shell.events.register("post_run_cell", _after_cell)
