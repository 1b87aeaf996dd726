"""A photo as a phone or a camera saves it reads like a clean one."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from helpers import example_photos
from mt_toolkit.photos.files import as_array, list_photos, read_photo
from tools.make_photos import write

PLATE = Image.open(example_photos("new") / "rust.jpg").convert("RGB")


def read(path):
    return as_array(read_photo(path, 128 * 96), 48, 64)


def differs(path, expected):
    return np.abs(read(path) - as_array(expected, 48, 64)).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "bmp", "tif", "webp", "gif", "ppm"])
@pytest.mark.parametrize("scale", [1, 5])
def test_formats_and_sizes(tmp_path, suffix, scale):
    PLATE.resize((256 * scale, 192 * scale)).save(path := tmp_path / f"良品 1.{suffix}")
    assert differs(path, PLATE) < 0.012


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation(tmp_path, suffix, orientation, angle):
    exif = Image.Exif()
    exif[0x0112] = orientation
    PLATE.rotate(angle, expand=True).save(path := tmp_path / f"a.{suffix}", exif=exif)
    assert read_photo(path, 128 * 96).size == (128, 96)
    assert differs(path, PLATE) < 0.006


@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_an_uncompressed_grey_tiff_with_a_tag(tmp_path, orientation, angle):
    grey = PLATE.convert("L")
    grey.rotate(angle, expand=True).save(path := tmp_path / "a.tif", tiffinfo={0x0112: orientation})
    assert differs(path, grey.convert("RGB")) < 0.006


def test_a_float_that_is_no_number_is_named(tmp_path):
    Image.fromarray(np.full((9, 9), np.nan, np.float32)).save(tmp_path / "a.tif")
    with pytest.raises(ValueError, match="NaN"):
        read(tmp_path / "a.tif")


def test_grey_of_8_and_16_bits_and_cmyk(tmp_path):
    grey = PLATE.convert("L")
    grey.save(tmp_path / "8.png")
    for name in ("16.png", "16.tif"):
        Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / name)
    for name in ("8.png", "16.png", "16.tif"):
        assert differs(tmp_path / name, grey.convert("RGB")) < 0.006
    PLATE.convert("CMYK").save(tmp_path / "print.jpg")
    assert differs(tmp_path / "print.jpg", PLATE) < 0.006


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_is_white_whatever_lies_under_it(tmp_path, mode):
    hidden = PLATE.convert(mode)
    hidden.putalpha(0)
    hidden.save(tmp_path / "a.png")
    assert (read(tmp_path / "a.png") == 1).all()


def png_header(width, height):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    size = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + size) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.jpg", b"", "damaged"),
        ("a.jpg", (example_photos("new") / "rust.jpg").read_bytes()[:3000], "damaged"),
        ("a.png", png_header(100, 100), "damaged"),
        ("a.png", png_header(9000, 9000), "megapixels"),
        ("a.png", png_header(50_000, 50_000), "megapixels"),
        ("a.HEIC", b"\0\0\0\x18ftypheic", "Export them as JPEG"),
    ],
    ids=["empty", "cut short", "no pixels", "large", "huge", "heic"],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, name, content, says):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=says):
        read(tmp_path / name)


def test_a_folder_is_listed_in_counting_order_without_stray_files(tmp_path):
    for name in ("10.JPG", "9.png", "Thumbs.db", "._9.png"):
        (tmp_path / name).touch()
    paths, notes = list_photos(f' "{tmp_path}"')
    assert [path.name for path in paths] == ["9.png", "10.JPG"]
    assert "Thumbs.db" in notes[0]


def test_what_is_no_folder_of_photos_is_explained(tmp_path):
    (tmp_path / "good").mkdir()
    for photos, says in [
        (tmp_path, "holds the folders .good."),
        (tmp_path / "good", "There are no photos in"),
        (tmp_path / "良品　1月", "良品　1月.*Check its name"),
        (tmp_path / "missing", "not found: .*missing'"),
        ("C:\new\0", "put an r before"),
        ([], "Give a folder"),
        (np.zeros((3, 8, 8)), "Give a folder"),
        (None, "Give a folder"),
    ]:
        with pytest.raises(ValueError, match=says):
            list_photos(photos)


def test_the_script_makes_the_shipped_photos(tmp_path):
    write(tmp_path / "good", tmp_path / "new")
    for name in ("good", "new"):
        made, shipped = list_photos(tmp_path / name)[0], list_photos(example_photos(name))[0]
        assert [path.name for path in made] == [path.name for path in shipped]
        assert np.abs(read(made[-1]) - read(shipped[-1])).max() < 0.01
