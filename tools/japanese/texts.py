"""Find each text that a reader sees in Markdown or code, and put another in its place.

Collecting messages and translating them is the same walk, with a different `swap`.
"""

import ast
import inspect
import io
import re
import tokenize
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Key(NamedTuple):
    context: str | None  # "text", "block", "comment", "string NN", or None for what helpers print
    english: str


Swap = Callable[[Key, str], str]  # is also given the line around the text

TRANSLATING = ("tr", "refusal", "tell")  # the functions of helpers/text.py that take a message
FENCE = re.compile(r"^( *```\w*\n.*?^ *```)$", re.MULTILINE | re.DOTALL)
NEW_LINE = re.compile(r" *([-*>] |\d+\. |#+ |\||</?(details|summary)|\$\$|$)")
WHOLE_LINE = re.compile(r" *(#+ |\||$)|.*(</summary>|<details>|\S\$\$|  )$")
LINE = re.compile(r"^( *(?:[-*>] |\d+\. |#+ |<details>|<summary>)*)(.*?)((?:</summary>| )*)$")
NOT_WORDS = re.compile(r"`[^`]+`|\$\$.+?\$\$|\$[^$]+\$|\]\([^)]+\)|</?\w+( id=\S+)?>")
LITERAL = re.compile(r"""(f?)("{3}|"|')((?:\\.|(?!\2).)*)\2""", re.DOTALL)

# Where a string in a notebook is surely a label, and where it is surely a value for code.
LABEL_PLACE = re.compile(r"print|plt\.(title|.label|text)|(\w+_)?plots\.\w+|title=|.?label=")
VALUE_PLACE = re.compile(
    r"(load|example)_\w+|hint|Path|plot_csv|rows_of|for|.*\.(glob|axis|write_text)|\[\]|=="
    r"|(color|columns|loc|encoding|mode|features|header|fmt|cmap|linestyle|dtype|marker)="
)
VALUE = re.compile(r"normal|anomaly|changed|not scored|\S*\.[a-z]{3,4}|tag\d+|\w+_\w+|[A-Z]+")


def has_words(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]{2}", NOT_WORDS.sub("", text)) or "\\text{" in text)


def swap_markdown(text: str, swap: Swap) -> str:
    """A message is a paragraph, a heading, an item of a list or a row of a table."""
    parts = FENCE.split(text)
    for i, part in enumerate(parts):
        if i % 2:
            parts[i] = _swap_block(part, swap)
        else:
            parts[i] = "\n".join(_swap_line(line, swap) for line in _unwrap(part))
    return "".join(parts)


def _unwrap(text: str) -> list[str]:
    """A line break inside a Japanese sentence would be shown as a space."""
    lines: list[str] = []
    for line in text.split("\n"):
        in_formula = bool(lines) and lines[-1].count("$$") % 2 == 1
        if in_formula or (lines and not NEW_LINE.match(line) and not WHOLE_LINE.match(lines[-1])):
            lines[-1] += " " + line.strip()
        elif lines and line.startswith("> ") and lines[-1].startswith("> "):
            lines[-1] += line[1:]
        else:
            lines.append(line)
    return lines


def _swap_line(line: str, swap: Swap) -> str:
    before, words, after = LINE.findall(line)[0]
    return before + swap(Key("text", words), before + after) + after if has_words(words) else line


def _swap_block(block: str, swap: Swap) -> str:
    """Of code, only the comments. A block that names no language is a text."""
    first, *lines, last = block.split("\n")
    body = "\n".join(lines)
    if first.strip("` ") in ("", "text"):
        body = swap(Key("block", body), "") if has_words(body) else body
    else:
        comment = re.compile(r"^((?:.* )?# )(.*[A-Za-z]{2}.*)", re.MULTILINE)
        body = comment.sub(lambda found: found[1] + swap(Key("comment", found[2]), found[0]), body)
    return f"{first}\n{body}\n{last}"


def values_in(code: str) -> set[str]:
    """The strings that this code looks up or compares."""
    return {
        str(node.value)
        for node, place in _strings(ast.parse(code))
        if isinstance(node, ast.Constant) and VALUE_PLACE.fullmatch(place)
    }


def swap_code(code: str, swap: Swap, lesson: str, values: set[str]) -> str:
    """Comments, docstrings and labels. `values` are the strings that its notebook looks up."""
    lines = code.split("\n")

    def offset(row: int, column: int) -> int:
        return sum(len(line) + 1 for line in lines[: row - 1]) + column

    edits = []  # where, the old code, and the new code in three parts: before, the key, after
    for node, place in _strings(ast.parse(code)):
        old, line = ast.get_source_segment(code, node) or "", lines[node.lineno - 1]
        start = offset(node.lineno, len(line.encode()[: node.col_offset].decode()))
        pieces = LITERAL.findall(old)
        words, quote = "".join(piece[2] for piece in pieces), pieces[0][1]
        is_value = VALUE_PLACE.fullmatch(place) or VALUE.fullmatch(words) or words in values
        if place == "docstring":
            key = Key("comment", inspect.cleandoc(words))
        elif place == "PLANT_VARIABLES.index":
            key = Key(None, words)
        elif LABEL_PLACE.fullmatch(place) or not is_value:
            key = Key(f"string {lesson}", words)
        else:
            continue
        if re.search(r"[A-Za-z]{2}", re.sub(r"\{[^{}]*\}|\\n", "", words)):
            opening = max(piece[0] for piece in pieces) + quote
            edits.append((start, old, opening, key, quote, " " * node.col_offset, line))
    for row, column, old in _comments(code):
        words = re.sub(r"^ *# ?", "", old, flags=re.MULTILINE)
        if has_words(words) and not re.fullmatch(r"[\w.]+\(.*\)", words):  # not switched-off code
            key, indent = Key("comment", words), " " * column + "# "
            edits.append((offset(row, column), old, "# ", key, "", indent, lines[row - 1]))

    result, done = "", 0
    for start, old, opening, key, closing, indent, line in sorted(edits):
        words = swap(key, line.strip())
        new = opening + re.sub(r"\n(?!\n)", "\n" + indent, words) + closing
        result += code[done:start] + (old if words == key.english else new)
        done = start + len(old)
    return result + code[done:]


def _strings(node: ast.AST, place: str = "") -> Iterator[tuple[ast.expr, str]]:
    """Each string, with the name of the call or keyword that it is given to."""
    if isinstance(node, ast.JoinedStr | ast.Constant):
        if isinstance(node, ast.JoinedStr) or isinstance(node.value, str):
            yield node, place
        return
    for child in ast.iter_child_nodes(node):
        inner = place if isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.BinOp) else ""
        if isinstance(node, ast.Call):
            inner = ast.unparse(node.func)
        elif isinstance(node, ast.keyword):
            inner = f"{node.arg}="
        elif isinstance(node, ast.Subscript):
            inner = "[]"
        elif isinstance(node, ast.Compare):
            inner = "=="
        elif isinstance(node, ast.For) and isinstance(child, ast.List):
            inner = "for" if isinstance(child.elts[0], ast.Constant) else ""
        elif isinstance(node, ast.Expr) and node.col_offset > 0:
            inner = "docstring"
        yield from _strings(child, inner)


def _comments(code: str) -> list[tuple[int, int, str]]:
    """Row, column and text. Lines of comment that follow each other are one comment."""
    found: list[tuple[int, int, str]] = []
    next_place = None
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            is_alone = token.line.lstrip().startswith("#")
            if is_alone and token.start == next_place:
                first_row, _, text = found.pop()
                found.append((first_row, column, text + "\n" + " " * column + token.string))
            else:
                found.append((row, column, token.string))
            next_place = (row + 1, column) if is_alone else None
    return found


def messages_in(code: str) -> list[tuple[Key, str]]:
    """What a module prints: its messages, and an exercise's hints and mistakes."""
    tree, nodes = ast.parse(code), []
    named = {ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in TRANSLATING:
            nodes.append(node.args[0])
        elif isinstance(node, ast.keyword) and node.arg in ("mistakes", "suspects", "hints"):
            texts = getattr(node.value, "keys", []) + getattr(node.value, "elts", [])
            nodes += [named.get(getattr(text, "id", ""), text) for text in texts]
    lines, found = code.split("\n"), []
    for text in sorted((n for n in nodes if isinstance(n, ast.Constant)), key=lambda n: n.lineno):
        english = str(text.value)
        is_skeleton = english.startswith("    ") and "#" not in english
        if not is_skeleton:
            found.append((Key(None, english), lines[text.lineno - 1].strip()))
    return found
