"""Paths, as learners type and paste them."""

import os
import re
from difflib import get_close_matches
from glob import glob
from pathlib import Path
from unicodedata import normalize

from helpers.text import refusal


def as_path(written: str | os.PathLike[str]) -> Path:
    """Without the quotes that Windows puts around a copied path."""
    if os.path.exists(Path(written)):
        return Path(written)
    return Path(os.fspath(written).strip().strip('"')).expanduser()


def existing(written: str | os.PathLike[str]) -> Path:
    """The path of a file or folder. If nothing is there, the likeliest reason is given."""
    path = as_path(written)
    if os.path.isfile(path) or os.path.isdir(path):
        return path
    if re.search(r"[\x00-\x1f\x7f-\x9f]", str(path)):  # what Python makes of \n, \t or \2024
        raise refusal(
            "File not found: {path!r}. Python has misread a backslash, so put an r before the "
            'quotes: r"C:\\data\\log.csv".',
            path=str(path),
        )
    nearby = {name.partition(".")[0]: name for name in glob("*", root_dir=path.parent)}
    typed = normalize("NFKC", path.name).partition(".")[0]  # a full-width １ becomes 1
    if similar := get_close_matches(typed, nearby, n=1, cutoff=0.8):
        raise refusal(
            "File not found: '{path}'. Did you mean {name!r}? The folder is {folder}.",
            path=path,
            name=nearby[similar[0]],
            folder=path.parent.resolve(),
        )
    raise refusal(
        "File not found: '{path}', looking from {folder}. Check its name and ending, or copy its "
        "whole path from your file manager.",
        path=path,
        folder=Path.cwd(),
    )


def counting_order(path: Path) -> str:
    """A key for `sorted`, so that day9 comes before day10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path).lower())


def require_ending(path: str | Path, ending: str) -> None:
    path = as_path(path)
    if path.suffix.lower() != ending:
        raise refusal("End the name {name!r} with {ending}.", name=path.name, ending=ending)
