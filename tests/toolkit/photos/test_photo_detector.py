import json
import shutil
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors.numpy import save_file
from scipy.ndimage import gaussian_filter, rotate

from helpers import PhotoDetector, example_photos
from mt_toolkit.photos import encoders
from mt_toolkit.photos import weights as photo_weights
from mt_toolkit.stored import save_json

GOOD, NEW = sorted(example_photos("good").iterdir()), example_photos("new")
OK, RUST = Image.open(NEW / "ok_0.jpg").convert("RGB"), Image.open(NEW / "rust.jpg").convert("RGB")


@pytest.fixture(scope="module")
def detector():
    return PhotoDetector.fit(example_photos("good"))


def verdicts(detector, folder, *images):
    paths = [folder / f"{number}.png" for number in range(len(images))]
    for image, path in zip(images, paths, strict=True):
        image.save(path, compress_level=1)
    return detector.score(paths).table["verdict"].tolist()


def test_every_defect_is_found_and_no_good_plate_alarms(detector):
    table = detector.score(NEW).table
    assert list(table) == ["file", "d2", "verdict", "reason"]
    assert ((table["verdict"] == "normal") == table["file"].str.startswith("ok")).all()


def test_the_heat_is_on_the_defect(detector):
    photo, d2 = detector.heat_map(NEW / "rust.jpg")
    row, column = np.unravel_index(d2.argmax(), d2.shape)
    red, _, blue = photo[8 * row + 4, 8 * column + 4]
    assert red > blue  # and steel is a little blue


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.point(lambda value: 0.85 * value),
        lambda image: image.point(lambda value: 1.1 * value),
        lambda image: Image.fromarray(np.roll(image, (4, -4), (0, 1))),
        lambda image: Image.fromarray(rotate(np.asarray(image), 2, reshape=False, mode="nearest")),
        lambda image: image.resize((1024, 768)),
        lambda image: image.rotate(90, expand=True),
        lambda image: image.rotate(270, expand=True),
    ],
    ids=["darker", "brighter", "moved", "turned", "larger", "upright", "other way up"],
)
def test_light_position_and_size_change_no_verdict(detector, tmp_path, change):
    assert verdicts(detector, tmp_path, change(OK), change(RUST)) == ["normal", "anomaly"]


def test_a_blank_or_far_too_dark_photo_is_an_anomaly(detector, tmp_path):
    images = [Image.new("RGB", OK.size, colour) for colour in ("black", "grey", "white")]
    images += [OK.point(lambda value: value / 2), Image.new("L", (1, 1))]
    assert set(verdicts(detector, tmp_path, *images)) == {"anomaly"}


def test_a_long_narrow_grey_part_keeps_its_proportions(tmp_path):
    def strip(image):
        return image.convert("L").crop((0, 130, 256, 162))

    (tmp_path / "良品").mkdir()
    for path in GOOD[:20]:
        strip(Image.open(path)).save(tmp_path / "良品" / f"{path.stem}.png")
    narrow = PhotoDetector.fit(tmp_path / "良品")
    height, width, _ = narrow.heat_map(strip(OK))[0].shape
    assert width / height == pytest.approx(8, rel=0.15)
    assert verdicts(narrow, tmp_path, strip(OK), strip(RUST)) == ["normal", "anomaly"]


def test_damaged_copied_and_bad_photos_among_the_good_are_named_and_left_out(tmp_path):
    for path in [*GOOD[:20], NEW / "no_hole.jpg"]:
        shutil.copy(path, tmp_path)
    shutil.copy(GOOD[0], tmp_path / "twin.jpg")
    (tmp_path / "壊れた.jpg").write_bytes(b"no photo")
    untidy = PhotoDetector.fit(tmp_path)
    for words in ("no_hole.jpg", "twin.jpg", "壊れた.jpg", "Fitted on 20 photos"):
        assert words in repr(untidy)
    report = untidy.score([NEW / "rust.jpg", tmp_path / "壊れた.jpg", tmp_path / "missing.jpg"])
    assert report.table["verdict"].tolist() == ["anomaly", "not scored", "not scored"]
    assert "damaged" in repr(report) and "no such file" in repr(report)


@pytest.mark.parametrize(
    ("paths", "options", "says"),
    [
        (GOOD[:9], {}, "Too few good photos can be used: 9"),
        (GOOD[:1] * 12, {}, "used: 1. Take at least 10, each of a different part"),
        ([Path(__file__)] * 12, {}, "not a photo"),
        (GOOD, {"features": "vae"}, 'Choose "edges", "dino" or "resnet"'),
        (GOOD, {"size": 4000}, "from 32 to 448"),
        (GOOD, {"false_alarm_rate": 1}, "between 0 and 1"),
        (GOOD, {"features": "resnet", "weights": NEW}, "missing or damaged"),
        (GOOD, {"features": "resnet", "weights": GOOD[0]}, "missing or damaged"),
    ],
)
def test_a_fit_that_cannot_work_says_why(paths, options, says):
    with pytest.raises(ValueError, match=says):
        PhotoDetector.fit(paths, **options)


def test_of_very_many_photos_some_are_used(monkeypatch):
    few = replace(encoders.Encoder.named("edges", None), most=12)
    monkeypatch.setattr(encoders.Encoder, "named", lambda *_: few)
    assert "12 of the 40 photos" in repr(PhotoDetector.fit(GOOD, size=64))


def test_a_loaded_detector_gives_the_same_results(detector, tmp_path):
    loaded = PhotoDetector.load(detector.save(tmp_path / "板.json"))
    assert loaded.score(NEW).table.equals(detector.score(NEW).table)
    assert repr(loaded) == repr(detector) and "from the example plates" in repr(loaded)


def test_a_file_of_version_1_gives_the_results_that_it_gave():
    old = PhotoDetector.load(Path(__file__).with_name("photo_detector_1.json"))
    table = old.score([NEW / "ok_0.jpg", NEW / "no_hole.jpg"]).table
    assert table["d2"].tolist() == pytest.approx([0.779, 647.998], rel=0.03)
    assert table["verdict"].tolist() == ["normal", "anomaly"]


def test_a_file_name_stays_text_in_the_picture_and_in_excel(detector, tmp_path, monkeypatch):
    name = "=$x^$ 錆.jpg"
    report = detector.score(shutil.copy(NEW / "rust.jpg", tmp_path / name))
    assert pd.read_csv(report.save(tmp_path / "a.csv"))["file"].tolist() == [f"'{name}"]
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().canvas.draw())
    report.show(name)
    assert plt.gcf().axes[0].get_title().startswith(name)
    plt.close("all")
    with pytest.raises(ValueError, match="No such photo"):
        report.show("other.jpg")
    with pytest.raises(ValueError, match="No photo has a score"):
        detector.score([tmp_path / "missing.jpg"]).show()


def test_a_learners_path_inside_example_photos_is_explained(tmp_path):
    with pytest.raises(ValueError, match="without example_photos"):
        example_photos(str(tmp_path))


def write_random_weights(folder, rng):
    weights = {}

    def add(name, norm, inputs, outputs, size):
        kernel = rng.standard_normal((outputs, inputs, size, size), np.float32)
        weights[f"{name}.weight"] = kernel / np.float32(size * inputs**0.5)
        for part, value in {"weight": 1, "bias": 0, "running_mean": 0, "running_var": 1}.items():
            weights[f"{norm}.{part}"] = np.full(outputs, value, np.float32)

    add("conv1", "bn1", 3, 64, 7)
    for stage, inputs, outputs in ((1, 64, 64), (2, 64, 128), (3, 128, 256)):
        for block, layer in np.ndindex(2, 2):
            name, width = f"layer{stage}.{block}", outputs if block or layer else inputs
            add(f"{name}.conv{layer + 1}", f"{name}.bn{layer + 1}", width, outputs, 3)
        if stage > 1:
            name = f"layer{stage}.0.downsample"
            add(f"{name}.0", f"{name}.1", inputs, outputs, 1)
    save_file(weights, folder / "model.safetensors")


def test_resnet_from_a_folder_is_saved_and_loaded_with_its_own_weights_only(tmp_path, rng):
    write_random_weights(tmp_path, rng)
    fitted = PhotoDetector.fit(GOOD[:15], "resnet", size=64, weights=tmp_path)
    path = fitted.save(tmp_path / "a.json")
    loaded = PhotoDetector.load(path, weights=tmp_path)
    table = loaded.score([NEW / "ok_0.jpg", NEW / "no_hole.jpg"]).table
    assert table["verdict"].tolist() == ["normal", "anomaly"]
    write_random_weights(tmp_path, rng)
    with pytest.raises(ValueError, match="other weights"):
        PhotoDetector.load(path, weights=tmp_path)


def test_a_resnet_detector_in_the_layout_of_version_1_loads(tmp_path, rng):
    write_random_weights(tmp_path, rng)
    fitted = PhotoDetector.fit(GOOD[:10], "resnet", size=48, weights=tmp_path)
    saved = json.loads(fitted.save(tmp_path / "2.json").read_bytes())
    names = ("features", "weights", "limit", "notes", "template", "mean", "inverse")
    content = {name: saved["content"][name] for name in names}
    old = PhotoDetector.load(save_json(tmp_path / "1.json", saved["format"], 1, content), tmp_path)
    assert old.score(NEW).table.equals(fitted.score(NEW).table)


def test_another_networks_weights_are_refused(tmp_path, rng):
    write_random_weights(tmp_path, rng)
    with pytest.raises(ValueError, match="dinov2-small are missing or damaged"):
        PhotoDetector.fit(GOOD, "dino", weights=tmp_path)


def needs(features):
    if photo_weights.cached(photo_weights.MODELS[features]) is None:
        pytest.skip(f"The weights for {features} have not been downloaded")


def test_the_real_resnet_finds_every_defect():
    needs("resnet")
    table = PhotoDetector.fit(GOOD[:20], "resnet").score(NEW).table
    assert ((table["verdict"] == "normal") == table["file"].str.startswith("ok")).all()


def test_dino_gives_the_numbers_that_pytorch_gave():
    needs("dino")
    network, _ = photo_weights.load_network(photo_weights.MODELS["dino"], None)
    photo = np.asarray(RUST.resize((140, 364), Image.Resampling.BILINEAR), np.float32) / 255
    features = network.features(photo)
    assert features[0, 0, :4] == pytest.approx([0.497, -23.147, -2.113, 0.259], abs=0.07)
    assert features[-1, -1, :4] == pytest.approx([-0.336, -1.21, 1.571, -1.228], abs=0.07)


def test_a_dino_detector_is_saved_whole(tmp_path):
    needs("dino")
    fitted = PhotoDetector.fit(GOOD[:10], "dino", size=64)
    loaded = PhotoDetector.load(fitted.save(tmp_path / "a.json"))
    assert np.array_equal(loaded.heat_map(RUST)[1], fitted.heat_map(RUST)[1])


def saved(folder, images, suffix="png", **options):
    (folder / "good").mkdir()
    for number, image in enumerate(images):
        image.save(folder / "good" / f"{number}.{suffix}", **options)
    return folder / "good"


def test_the_limit_depends_on_neither_order_nor_names(tmp_path, rng):
    for number, path in zip(rng.permutation(14), GOOD, strict=False):
        shutil.copy(path, tmp_path / f"{number}.jpg")
    fits = [PhotoDetector.fit(photos, size=64) for photos in (GOOD[:14], GOOD[13::-1], tmp_path)]
    assert len({fit.limit for fit in fits}) == 1


def test_an_odd_good_photo_is_shown_and_hides_no_defect():
    fitted = PhotoDetector.fit([*GOOD[:20], NEW / "dent.jpg"])
    assert "dent.jpg" in repr(fitted)
    assert fitted.score(NEW / "crack.jpg").table["verdict"].tolist() == ["anomaly"]
    assert all(name in repr(fitted) for name in fitted.oddest) and len(fitted.oddest) == 3


def test_the_self_test_names_a_size(detector):
    assert "clear spot whose width is 1.3%" in repr(detector) and not detector.warnings


def test_a_blind_detector_says_so_first_in_every_report(tmp_path, rng):
    blots = [Image.fromarray(rng.random((12, 12)) > 0.5).resize((96, 96)) for _ in range(15)]
    fitted = PhotoDetector.fit(saved(tmp_path, blots[:14]), size=96)
    blots[14].save(tmp_path / "new.png")
    report = PhotoDetector.load(fitted.save(tmp_path / "a.json")).score(tmp_path / "new.png")
    assert repr(fitted).startswith("⚠ Do not trust") and repr(report).startswith("⚠ Do not trust")
    assert "Do not trust" in report.save(tmp_path / "a.csv").read_text("utf-8")


def test_photos_of_many_proportions_are_warned_of(tmp_path):
    images = [Image.open(path).resize((40 + 12 * i, 100)) for i, path in enumerate(GOOD[:14])]
    first_line = repr(PhotoDetector.fit(saved(tmp_path, images), size=64)).splitlines()[0]
    assert "different proportions" in first_line


def test_a_long_textured_surface_is_not_aligned_and_its_crack_is_found(tmp_path, rng):
    def surface(crack=0):
        grey = 130 + 30 * gaussian_filter(rng.normal(size=(360, 140)), 1)
        grey[200:202, 30:90] -= crack
        return Image.fromarray(grey.astype(np.uint8))

    fitted = PhotoDetector.fit(saved(tmp_path, [surface() for _ in range(20)]))
    loaded = PhotoDetector.load(fitted.save(tmp_path / "a.json"))
    assert "Alignment would not help" in repr(loaded)
    assert verdicts(loaded, tmp_path, surface(), surface(45)) == ["normal", "anomaly"]


@pytest.mark.parametrize(("black", "white"), [(0, 1), (0, 255), (0, 4095), (-20, 60)])
def test_floats_of_any_scale(tmp_path, black, white):
    def floats(image):
        return image.convert("F").point(lambda value: black + value * (white - black) / 255)

    good = saved(tmp_path, [floats(Image.open(path)) for path in GOOD[:15]], "tif")
    fitted = PhotoDetector.load(PhotoDetector.fit(good, size=128).save(tmp_path / "a.json"))
    for name, image in (("a.tif", OK), ("b.tif", RUST)):
        floats(image).save(tmp_path / name)
    assert fitted.score(tmp_path).table["verdict"].tolist() == ["normal", "anomaly"]


def test_a_flat_phones_wrong_tag_is_undone_but_a_part_upside_down_is_not(detector, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3
    OK.save(tmp_path / "a.png", exif=exif)
    RUST.save(tmp_path / "b.png", exif=exif)
    OK.rotate(180).save(tmp_path / "c.png")
    assert detector.score(tmp_path).table["verdict"].tolist() == ["normal", "anomaly", "anomaly"]


def test_mixed_up_folders_are_warned_of(detector, tmp_path):
    mine = PhotoDetector.fit(saved(tmp_path, map(Image.open, GOOD[:10])), size=48)
    assert repr(mine.score(tmp_path / "good")).startswith("⚠ 10 of these photos were in the fit")
    assert repr(mine.score(NEW)).startswith("⚠ These photos are the example")
    assert repr(detector.score(tmp_path / "good")).startswith("⚠ This detector knows only")
    assert "⚠" not in repr(detector.score(NEW)) and str(tmp_path / "good") in repr(mine)


def test_the_shown_table_hides_no_row(detector, capsys):
    detector.score([NEW / "missing.jpg"] * 70 + [NEW / "rust.jpg"]).show_table()
    assert len(capsys.readouterr().out.splitlines()) == 72
