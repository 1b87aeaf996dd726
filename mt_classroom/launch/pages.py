"""The help pages, as they go into the learner's folder."""

import re
from functools import partial
from pathlib import Path

DATA = Path(__file__).parents[2] / "helpers" / "data"
CREDITS = "data-credits.md"
LINK = re.compile(r"\[([^\[\]]+)\]\(([^\s()]+[.#/][^\s()]*|#[^\s()]+)\)")
HEADING = re.compile(r"^#+ (.+?)\s*$", re.MULTILINE)


def anchor_of(heading: str) -> str:
    """As GitHub writes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def help_pages(source: Path, edition: Path, folder: Path) -> dict[str, bytes]:
    """Each file's name and content. A link that would lead nowhere becomes plain text."""
    files = {path.name: path for path in [*source.glob("docs/*.*"), *DATA.glob("LICENSE*")]}
    files[CREDITS] = DATA / "README.md"
    files |= {path.name: path for path in edition.glob("docs/*.md")}
    pages = {name: path.read_bytes() for name, path in files.items()}
    texts = {
        name: page.decode(errors="replace") for name, page in pages.items() if name[-3:] == ".md"
    }

    def relink(link: re.Match[str], page: str) -> str:
        label, address = link.groups()
        if ":" in address:
            return link[0]
        address = re.sub(r"^\.\./\.\./(docs|helpers/data)/", "", address)  # out of ja/
        file, _, anchor = re.sub(r".*/helpers/data/README\.md", CREDITS, address).partition("#")
        if file and file not in files and not (folder / "docs" / file).resolve().exists():
            return label
        if f'<a id="{anchor}">' in texts.get(file or page, ""):
            return f"[{label}]({file}#{anchor})"
        # GitHub writes a heading's anchor in small letters, and JupyterLab as it stands.
        for heading in HEADING.findall(texts.get(file or page, "")):
            if anchor_of(heading) == anchor:
                return f"[{label}]({file}#{heading.replace('`', '').replace(' ', '-')})"
        return f"[{label}]({file or '#' + anchor})"

    for name, text in texts.items():
        pages[name] = LINK.sub(partial(relink, page=name), text).encode()
    return {f"docs/{name}": page for name, page in pages.items()}
