"""List the English left in the outputs of ja/: `python -m tools.japanese.leftovers`."""

import html
import json
import re
from pathlib import Path

from tools.japanese.edition import JA

# Three words in a row, one of which English prose needs and code does not.
WORDS = re.compile(r"[A-Za-z]+(?:,? [A-Za-z]+){2,}")
PROSE = re.compile(r"\b(the|an?|of|to|is|are|was|has|have|no|on|at|by|it|this|your?)\b", re.I)
# Markup, code, and a column of waveform_features, whose name a saved baseline depends on.
SKIPPED = re.compile(r"<style.*?</style>|<[^>]+>|`[^`\n]+`|crest factor up to", re.DOTALL)


def english_in(path: Path) -> list[str]:
    """Pictures are not searched: look at those."""
    texts = []
    for cell in json.loads(path.read_bytes())["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            shown = data.get("text/html") or data.get("text/plain") or output.get("text", "")
            if "image/png" not in data:
                texts.append(html.unescape(SKIPPED.sub("|", "".join(shown))))
    return [words for words in WORDS.findall("\n".join(texts)) if PROSE.search(words)]


if __name__ == "__main__":
    for notebook in sorted(JA.glob("*/*.ipynb")):
        for words in english_in(notebook):
            print(f"{notebook.relative_to(JA)}: {words}")
