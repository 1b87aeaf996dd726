"""What ja/ should hold, given the English and the catalogue."""

import copy
import json
import posixpath
import re

from nbformat import NotebookNode

from helpers import LANGUAGE_FILE
from mt_classroom.launch import merge, pages
from mt_classroom.launch.folder import PARTS
from tools.japanese import catalogue
from tools.japanese.catalogue import CREDITS, ROOT
from tools.japanese.texts import Key, swap_markdown

JA = ROOT / "ja"


class Edition:
    def __init__(self) -> None:
        self.translations = catalogue.read()
        names = [name for name in catalogue.sources() if not name.endswith(".py")]
        self.places = {name: f"ja/{name}" for name in [*names, *PARTS]}
        self.places[CREDITS] = f"ja/docs/{pages.CREDITS}"

    def swap(self, key: Key, line: str = "") -> str:
        """What has no translation stays English, and .ci/run reports it."""
        return self.translations.get(key, key.english)

    def notebook(self, english: NotebookNode, name: str) -> NotebookNode:
        """Its outputs are still the English ones."""
        notebook = copy.deepcopy(english)
        texts = catalogue.swap_cells(notebook.cells, self.swap, posixpath.basename(name)[:2])
        for cell, text in zip(notebook.cells, texts, strict=True):
            cell.source = text if cell.cell_type == "code" else self.relink(text, name)
        return mark_japanese(notebook, english)

    def pages(self) -> dict[str, str]:
        """Every file that is not a notebook: its name and its text."""
        messages = {key.english: self.swap(key) for key, _ in catalogue.collect(ROOT / "start.py")}
        files = {
            f"ja/{LANGUAGE_FILE}": "ja\n",
            "ja/start.json": json.dumps(messages, ensure_ascii=False, indent=1) + "\n",
        }
        for name, place in self.places.items():
            if name.endswith(".md"):
                english = (ROOT / name).read_text(encoding="utf-8")
                english = re.sub(r"^##+ (.+)", _with_anchor, english, flags=re.MULTILINE)
                files[place] = self.relink(swap_markdown(english, self.swap), name)
        return files

    def write_pages(self) -> None:
        for part in (*PARTS, "docs"):
            (JA / part).mkdir(parents=True, exist_ok=True)
        for name, text in self.pages().items():
            (ROOT / name).write_text(text, encoding="utf-8", newline="\n")

    def relink(self, text: str, name: str) -> str:
        """Lead each link to the Japanese file, or else out of ja/ to the English."""

        def moved(link: re.Match[str]) -> str:
            label, address = link.groups()
            file, mark, anchor = address.partition("#")
            target = posixpath.normpath(posixpath.join(name, "..", file))
            if not file or ":" in address or not (ROOT / target).exists():
                return link[0]
            here = posixpath.dirname(self.places.get(name, f"ja/{name}"))
            path = posixpath.relpath(f"/{self.places.get(target, target)}", f"/{here}")
            return f"[{label}]({path}{mark}{anchor})"

        return pages.LINK.sub(moved, text)


def _with_anchor(heading: re.Match[str]) -> str:
    """Links keep their English anchors, as JupyterLab cannot follow one to a Japanese heading."""
    return f'<a id="{pages.anchor_of(heading[1])}"></a>\n\n{heading[0]}'


def mark_japanese(notebook: NotebookNode, english: NotebookNode) -> NotebookNode:
    """Stamp it, and record what a learner's copy needs in order to switch its language."""
    notebook.metadata[merge.LANGUAGE] = "ja"
    for cell, original in zip(notebook.cells, english.cells, strict=True):
        cell.metadata[merge.STAMP] = merge.digest(cell)
        if cell.cell_type == "code":
            cell.metadata[merge.ENGLISH] = merge.digest(original)
    return notebook
