import shutil
import threading
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors.numpy import save_file
from scipy.ndimage import rotate

from helpers import PhotoDetector, example_photos
from helpers.monitor.photos import detector as photos
from helpers.monitor.photos import weights as photo_weights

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
        (GOOD[:1] * 12, {}, "copy of another"),
        ([Path(__file__)] * 12, {}, "not a photo"),
        (GOOD, {"features": "vae"}, 'Choose "edges" or "resnet"'),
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
    monkeypatch.setattr(photos, "MOST", 12)
    assert "12 of the 40 photos" in repr(PhotoDetector.fit(GOOD, size=64))


def test_a_loaded_detector_gives_the_same_results(detector, tmp_path):
    loaded = PhotoDetector.load(detector.save(tmp_path / "板.json"))
    assert loaded.score(NEW).table.equals(detector.score(NEW).table)
    assert repr(loaded) == repr(detector)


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


@pytest.mark.skipif(photo_weights._cached() is None, reason="ResNet-18 has not been downloaded")
def test_the_real_resnet_finds_every_defect():
    table = PhotoDetector.fit(GOOD[:20], "resnet").score(NEW).table
    assert ((table["verdict"] == "normal") == table["file"].str.startswith("ok")).all()


@pytest.mark.parametrize("stuck", ["get_hf_file_metadata", "hf_hub_download"])
def test_a_silent_network_is_given_up_on(monkeypatch, stuck):
    released = threading.Event()
    for name in ("try_to_load_from_cache", "get_hf_file_metadata", "hf_hub_download"):
        monkeypatch.setattr(photo_weights.hub, name, lambda *_, **__: None)

    def hang(*_, **__):
        released.wait()
        raise TimeoutError

    monkeypatch.setattr(photo_weights.hub, stuck, hang)
    monkeypatch.setattr(photo_weights, "FIRST_ANSWER", 0.1)
    monkeypatch.setattr(photo_weights, "PATIENCE", 0.1)
    with pytest.raises(ValueError, match="Copy it into a folder"):
        PhotoDetector.fit(GOOD, "resnet")
    released.set()
