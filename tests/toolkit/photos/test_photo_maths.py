import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, signal

from helpers import UnitSpace, example_photos
from mt_toolkit.photos import cell_spaces
from mt_toolkit.photos.alignment import Template
from mt_toolkit.photos.cell_features import edge_features
from mt_toolkit.photos.cell_spaces import (
    CellSpaces,
    PooledSpace,
    held_out_maps,
    limit_from,
    look_alikes,
)
from mt_toolkit.photos.resnet import Convolution

PLATE = np.asarray(Image.open(example_photos("good") / "good_00.jpg"), np.float32) / 255


def test_without_ridge_and_blur_a_cell_is_a_unit_space(rng, monkeypatch):
    monkeypatch.setattr(cell_spaces, "RIDGE", 0)
    monkeypatch.setattr(cell_spaces, "BLUR", 0)
    monkeypatch.setattr(cell_spaces, "BORROWED", 0)
    good, new = np.split(rng.normal(size=(35, 2, 3, 4)) @ rng.normal(size=(4, 4)), [30])
    expected = UnitSpace.fit(good[:, 1, 2]).d2(new[:, 1, 2])
    assert np.allclose(CellSpaces.fit(good).heat_maps(new)[:, 1, 2], expected)


def test_without_ridge_and_blur_the_pooled_space_is_a_unit_space_of_all_cells(rng, monkeypatch):
    monkeypatch.setattr(cell_spaces, "POOLED_RIDGE", 0)
    monkeypatch.setattr(cell_spaces, "POOLED_BLUR", 0)
    good, new = np.split(rng.normal(size=(35, 2, 3, 4)) @ rng.normal(size=(4, 4)), [30])
    expected = UnitSpace.fit(good.reshape(-1, 4)).d2(new.reshape(-1, 4))
    assert np.allclose(PooledSpace.fit(good).heat_maps(new).ravel(), expected)


@pytest.mark.parametrize("count", [12, 30, 100, 150])
def test_one_odd_score_cannot_ruin_the_limit(rng, count):
    scores = rng.lognormal(1, 0.3, count)
    assert limit_from(np.append(scores, 1e4), 0.01)[0] < 3 * limit_from(scores, 0.01)[0]


def test_a_second_kind_of_good_part_is_not_taken_for_odd(rng):
    scores = np.append(rng.lognormal(0, 0.1, 22), rng.lognormal(2, 0.1, 8))
    assert (scores > limit_from(scores, 0.01)[0]).mean() <= 0.1


def test_photos_of_one_part_are_held_out_together(rng):
    twins = np.tile(rng.normal(size=(10, 2, 2, 5)), (2, 1, 1, 1))
    groups = look_alikes(twins + rng.normal(0, 0.01, twins.shape))
    assert all(abs(first - second) == 10 for first, second in groups)


def test_photos_are_moved_only_in_the_directions_in_which_they_share_a_pattern(rng):
    def moves(pattern):
        grains = ndimage.gaussian_filter(rng.normal(0, 0.1, (12, 96, 64, 1)), (0, 1, 1, 0))
        photos = (0.5 + pattern + grains).repeat(3, axis=3).astype(np.float32)
        return Template.fit(list(photos)).moves

    down, across = np.indices((96, 64, 1))[:2]
    bar, post = 0.3 * (abs(down - 40) < 9), 0.3 * (abs(across - 30) < 9)
    assert moves(0) == [False, False]
    assert moves(bar) == [True, False]
    assert moves(bar - post) == [True, True]


@pytest.mark.parametrize("count", [20, 50, 120])
def test_the_limit_holds_with_more_features_than_photos(rng, count):
    rates = []
    for _ in range(15):
        good, new = np.split(rng.standard_t(8, size=(count + 200, 3, 3, 30)), [count])
        maps = held_out_maps(CellSpaces, good, look_alikes(good))
        limit, _ = limit_from(maps.max(axis=(1, 2)), 0.01)
        rates.append((CellSpaces.fit(good).heat_maps(new).max(axis=(1, 2)) > limit).mean())
    assert np.mean(rates) < 0.025


def test_a_vertical_edge_shows_in_its_own_cell_and_direction():
    photo = np.zeros((16, 32, 3), np.float32)
    photo[:, 12:] = 1
    across, down = np.moveaxis(edge_features(photo)[:, :, 3:5] ** 2, 2, 0)
    assert np.allclose(across - down, [0, 1 / 8, 0, 0]) and np.ptp(down) == 0


@pytest.mark.parametrize(
    ("down", "right", "degrees", "light"), [(0, 0, 0, 0.8), (3.5, -9.25, 0, 1.1), (-2, 1, 3, 0.9)]
)
def test_a_photo_is_put_back(down, right, degrees, light):
    turned = ndimage.rotate(PLATE, degrees, reshape=False, mode="nearest")
    changed = (light * ndimage.shift(turned, (down, right, 0), mode="nearest")).clip(0, 1)
    assert np.abs(Template(PLATE).match([changed]) - PLATE).mean() < 0.004


@pytest.mark.parametrize("step", [1, 2])
def test_a_convolution_agrees_with_scipy(rng, step):
    kernel, x = rng.normal(size=(2, 3, 3, 3)), rng.normal(size=(6, 8, 3))
    weights = {"c.weight": kernel}
    weights |= {f"n.{name}": rng.random(2) for name in ("weight", "bias")}
    weights |= {f"n.running_{name}": rng.random(2) for name in ("mean", "var")}
    y = np.dstack(
        [sum(signal.correlate2d(x[:, :, i], k[i], "same") for i in range(3)) for k in kernel]
    )
    z = (y - weights["n.running_mean"]) / np.sqrt(weights["n.running_var"] + 1e-5)
    expected = z * weights["n.weight"] + weights["n.bias"]
    assert np.allclose(Convolution(weights, "c", "n", step)(x), expected[::step, ::step])
