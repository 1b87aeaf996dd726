"""Bring helpers/ja.po in step with the English: `python -m tools.japanese.catalogue`.

A new message gets an empty translation. A changed one keeps its old translation, marked fuzzy.
"""

import difflib
import json
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from tools.japanese.rules import problems
from tools.japanese.texts import Key, Swap, messages_in, swap_code, swap_markdown, values_in

ROOT = Path(__file__).resolve().parents[2]
CATALOGUE = ROOT / "helpers" / "ja.po"
CREDITS = "helpers/data/README.md"
FOR_DEVELOPERS = ("docs/benchmarks.md", "docs/contributing.md")


def sources(root: Path = ROOT) -> list[str]:
    """Every file that holds text for a learner."""
    patterns = [f"{part}/[0-9][0-9]_*.ipynb" for part in ("notebooks", "solutions", "exercises")]
    patterns += ["README.md", "docs/*.md", CREDITS]
    patterns += ["start.py", "helpers/**/*.py", "mt_*/**/*.py", "solutions/checks/*.py"]
    names = [p.relative_to(root).as_posix() for glob in patterns for p in sorted(root.glob(glob))]
    return [name for name in names if name not in FOR_DEVELOPERS]


def swap_cells(cells: list[dict], swap: Swap, lesson: str) -> list[str]:
    texts = [("".join(cell["source"]), cell["cell_type"] == "code") for cell in cells]
    values = {value for text, is_code in texts if is_code for value in values_in(text)}
    return [
        swap_code(text, swap, lesson, values) if is_code else swap_markdown(text, swap)
        for text, is_code in texts
    ]


def collect(path: Path) -> list[tuple[Key, str]]:
    """A file's messages in reading order, each with the line around it."""
    text, found = path.read_text(encoding="utf-8"), []

    def note(key: Key, line: str) -> str:
        found.append((key, line))
        return key.english

    if path.suffix == ".py":
        return messages_in(text)
    if path.suffix == ".md":
        swap_markdown(text, note)
    else:
        swap_cells(json.loads(text)["cells"], note, path.name[:2])
    return found


def wanted() -> dict[Key, str]:
    """Every message, and the first file that has it."""
    found: dict[Key, str] = {}
    for name in sources():
        for key, _ in collect(ROOT / name):
            found.setdefault(key, name)
    return found


def read(path: Path = CATALOGUE, fuzzy: bool = False) -> dict[Key, str]:
    """The finished translations, and the others too if `fuzzy`."""
    with path.open("rb") as file:
        messages = [m for m in read_po(file) if m.id and m.string and (fuzzy or not m.fuzzy)]
    return {Key(m.context, str(m.id)): str(m.string) for m in messages}


def nearest(key: Key, others: list[Key]) -> Key | None:
    texts = [other.english for other in others if other.context == key.context]
    close = difflib.get_close_matches(key.english, texts, n=1)
    return Key(key.context, close[0]) if close else None


def write(keys: dict[Key, str], done: dict[Key, str], drafts: dict[Key, str], path: Path) -> None:
    catalogue = Catalog(locale="ja")
    for key, name in keys.items():
        japanese = done.get(key) or drafts.get(key, "")
        message = catalogue.add(key.english, japanese, [(name, 0)], context=key.context)
        message.flags = {"fuzzy"} if japanese and key not in done else set()
    with path.open("wb") as file:
        file.write(
            b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\nLanguage: ja\\n"\n\n'
        )
        write_po(file, catalogue, width=0, omit_header=True, include_lineno=False)


def faults(keys: dict[Key, str], done: dict[Key, str]) -> list[str]:
    found = [f"no longer in the English: {key.english}" for key in done if key not in keys]
    for key, name in keys.items():
        for problem in problems(key, done[key]) if key in done else ["not translated"]:
            found.append(f"{name}: {problem}: {key.english}")
    return found


def main() -> None:
    keys, done, drafts = wanted(), read(), read(fuzzy=True)
    unused = [key for key in drafts if key not in keys]
    for key in keys:
        if key not in drafts and (old := nearest(key, unused)):
            drafts[key] = drafts[old]
    write(keys, done, drafts, CATALOGUE)
    print("\n".join(faults(keys, read())) or "Everything is translated.")


if __name__ == "__main__":
    main()
