import numpy as np
import pytest

from helpers import VAE, ImageDetector, UnitSpace, load_digits, sweep_thresholds
from helpers.images.adam import Adam


@pytest.fixture(scope="module")
def ones():
    images, labels = load_digits("validation")
    return images[labels == 1]


def test_shipped_digits():
    images, labels = load_digits("test")
    assert images.shape == (10_000, 784)
    assert (images.min(), images.max()) == (0, 1)
    assert np.bincount(labels)[[1, 9]].tolist() == [1135, 1009]


def test_gradients_match_finite_differences(rng, ones):
    vae = VAE(latent_size=3, hidden_size=8)
    for layer in vae.layers:
        layer.weights = layer.weights.astype(float)
        layer.bias = rng.normal(0, 0.1, layer.bias.shape)
    images, noise = ones[:5].astype(float), rng.normal(size=(5, 3))
    vae.loss_and_gradient(images, noise)
    pairs = [(layer.weights, layer.d_weights) for layer in vae.layers]
    pairs += [(layer.bias, layer.d_bias) for layer in vae.layers]
    for values, gradient in pairs:
        direction, losses = rng.normal(size=values.shape), []
        for step in (1e-6, -2e-6, 1e-6):
            values += step * direction
            losses.append(vae.loss_and_gradient(images, noise))
        slope = (losses[0] - losses[1]) / 2e-6
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=1e-5)


def test_adam_follows_the_textbook_formula(rng):
    weights = np.zeros(5)
    adam, expected, m, v = Adam(weights), np.zeros(5), 0, 0
    for t in range(1, 120):
        gradient = rng.normal(size=5)
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        expected -= 0.01 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        adam.step(gradient, 0.01)
    assert weights == pytest.approx(expected)


def test_training_is_seeded_and_lowers_the_loss(ones):
    first, again, other = (VAE(4, 32, seed).fit(ones, epochs=15) for seed in (0, 0, 1))
    assert first.losses == again.losses != other.losses
    assert first.losses[-1] < 0.7 * first.losses[0]
    assert first.decode(first.encode(ones)).shape == ones.shape


@pytest.mark.parametrize("train", [VAE().fit, ImageDetector.fit])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x: (x * 255).astype(np.uint8), "images / 255"),
        (lambda x: x.reshape(-1, 28, 28), r"reshape\(-1, 784\)"),
        (lambda x: np.where(np.arange(784) == 9, np.nan, x), "Row 0 .* 9 is nan"),
        (lambda x: x[:3], "at least 20 images"),
        (lambda x: x[:0], "no image has that label"),
    ],
)
def test_bad_images(ones, train, spoil, message):
    with pytest.raises(ValueError, match=message):
        train(spoil(ones))


def test_a_diverging_loss_is_reported_and_leaves_no_model(ones):
    vae = VAE()
    with pytest.raises(ValueError, match="diverged.*learning_rate"):
        vae.fit(ones, learning_rate=1)
    with pytest.raises(ValueError, match="not trained"):
        vae.encode(ones)


def test_collapsed_dimensions_still_give_a_unit_space(ones):
    vae = VAE(latent_size=128).fit(ones, epochs=40)
    latent = vae.encode(ones)
    assert (latent.std(axis=0) < 0.5).sum() > 64
    assert UnitSpace.fit(latent).d2(latent).mean() == pytest.approx(1)


def test_the_detector_copes_with_identical_images(ones):
    detector = ImageDetector.fit(np.tile(ones[0], (20, 1)))
    assert detector.score(ones[0])[0] < detector.score(ones[1])[0] < np.inf


def test_the_detector_works_from_a_few_hundred_images(ones):
    images, labels = load_digits("test")
    detector = ImageDetector.fit(ones)
    scores = detector.score(images)
    assert sweep_thresholds(scores[labels == 1], scores[labels != 1]).auc > 0.99
    assert detector.score(np.zeros(784))[0] > scores[labels == 1].max()
