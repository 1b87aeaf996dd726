"""From a folder of photos, as a phone or a camera wrote them, to arrays of one size."""

import hashlib
import os
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from helpers.text import BadInput, first_few, quoted, refusal, tr
from mt_toolkit.paths import as_path, counting_order, existing

FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF", "PPM")
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif"}
SUFFIXES |= {".pgm", ".ppm", ".heic", ".heif"}  # HEIC is listed so that it gets a message
LARGEST_MEGAPIXELS = 65
_large_photo = Lock()  # only one at a time is unpacked, to save memory


def list_photos(photos: Any) -> tuple[list[Path], list[str]]:
    """The photos of a folder, a list of paths or one path; and notes on what else was there."""
    if not isinstance(photos, str | os.PathLike):
        paths = list(photos) if np.iterable(photos) else []
        if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise refusal("Give a folder of photos, or a list of their paths.")
        return [as_path(path) for path in paths], []
    folder = existing(photos)
    if folder.is_file():
        return [folder], []
    entries = sorted(folder.glob("[!.]*"), key=counting_order)
    paths = [entry for entry in entries if entry.suffix.lower() in SUFFIXES]
    others = [entry.name for entry in entries if entry.suffix.lower() not in SUFFIXES]
    notes = [tr("Skipped, because they are not photos: {names}.", names=quoted(others))]
    if not paths and (inner := [entry.name for entry in entries if os.path.isdir(entry)]):
        raise refusal(
            "There are no photos directly in {folder}, but it holds the folders {names}. Add the "
            "name of one to the path.",
            folder=folder,
            names=quoted(inner),
        )
    if not paths:
        raise refusal(
            "There are no photos in {folder}. Choose the folder that holds the photo files "
            "themselves ({formats}).",
            folder=folder,
            formats=first_few(FORMATS, len(FORMATS)),
        )
    return paths, notes if others else []


def digest(path: Path) -> str:
    """The same for every copy of a file, whatever its name. Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        return ""


def read_photo(path: Path, pixels: int) -> Image.Image:
    """Upright, and shrunk to no fewer than `pixels` pixels. Colour, or floats if deep grey.

    Its `info` has the file's orientation `tag`, and whether the file held `floats`.
    """
    if not os.path.isfile(path):
        raise refusal("There is no such file. Check its name and folder.")
    try:
        # Given a path, Pillow scrambles an uncompressed TIFF that has an orientation tag.
        with path.open("rb") as file, Image.open(file, formats=FORMATS) as image:
            megapixels = image.width * image.height / 1e6
            if megapixels > LARGEST_MEGAPIXELS:
                raise Image.DecompressionBombError
            with _large_photo if megapixels > 13 else nullcontext():
                tag = image.getexif().get(ExifTags.Base.Orientation)
                small = _unpack(image, pixels)
            small.info = {"tag": tag if tag in range(1, 9) else 1, "floats": image.mode == "F"}
            return small
    except BadInput:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise refusal(
            "The photo has more than {most} megapixels. Save a smaller copy.",
            most=LARGEST_MEGAPIXELS,
        ) from None
    except Exception:  # Pillow has many kinds of error for a damaged file
        if path.suffix.lower() in (".heic", ".heif"):
            raise refusal(
                "HEIC photos cannot be read. Export them as JPEG. On an iPhone, choose "
                "Settings, Camera, Formats, Most Compatible."
            ) from None
        raise refusal("The file is damaged, locked or not a photo. Copy it again.") from None


def _unpack(image: Image.Image, pixels: int) -> Image.Image:
    def spare() -> int:
        return max(int((image.width * image.height / pixels) ** 0.5), 1)

    image.draft(None, (image.width // spare() or 1, image.height // spare() or 1))  # JPEG only
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "F":
        if not np.isfinite(np.asarray(image)).all():
            raise refusal("Some pixels have no value (NaN). Export it with a number in each.")
        return image.reduce(spare()).point(lambda value: value * 255)
    if image.mode.startswith("I"):
        return image.convert("F").reduce(spare()).point(lambda value: value * (255 / 65535))
    if image.has_transparency_data:
        coloured = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(coloured, mask=coloured)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    return image.reduce(spare())


def as_array(image: Image.Image, height: int, width: int) -> np.ndarray:
    """Shape (height, width, 3), from 0 to 1."""
    small = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR), np.float32) / 255
    return small if small.ndim == 3 else np.dstack([small] * 3)
