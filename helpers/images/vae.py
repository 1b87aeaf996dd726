"""A variational autoencoder in plain NumPy. Lesson 08 explains each part.

image -> hidden -> mean, log-variance -> latent point -> hidden -> rebuilt image
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.images.adam import Adam
from helpers.mt.rows import as_numbers, require_finite
from helpers.text import refusal

PIXELS = 28 * 28
MIN_IMAGES = 20
ERROR_WEIGHT = 10  # loss = ERROR_WEIGHT * squared error + KL


def as_images(images: Any) -> np.ndarray:
    """Images as float32 of shape (n, 784), or an error that says how to get there."""
    values = as_numbers(images)
    if values.ndim not in (1, 2) or values.shape[-1] != PIXELS:
        raise refusal(
            "The images have shape {shape}, but must have one row of 784 pixels each. For 28 x 28 "
            "pictures, use images.reshape(-1, 784).",
            shape=values.shape,
        )
    values = np.atleast_2d(values)
    if values.size and not 0 <= values.min() <= values.max() <= 1:
        require_finite(values, range(PIXELS))
        row, pixel = np.argwhere((values < 0) | (values > 1))[0]
        raise refusal(
            "Row {row}, pixel {pixel} is {value}, but pixels must be between 0 and 1. For 0 to "
            "255, use images / 255.",
            row=row,
            pixel=pixel,
            value=values[row, pixel],
        )
    return values.astype(np.float32, copy=False)


class Layer:
    """outputs = inputs @ weights + bias. It can note its gradient, and step against it."""

    def __init__(self, n_inputs: int, n_outputs: int, rng: np.random.Generator) -> None:
        self.weights = rng.standard_normal((n_inputs, n_outputs), np.float32) / n_inputs**0.5
        self.bias = np.zeros(n_outputs, np.float32)
        self.d_weights, self.d_bias = np.zeros_like(self.weights), np.zeros_like(self.bias)
        self.weights_adam, self.bias_adam = Adam(self.weights), Adam(self.bias)

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights + self.bias

    def note_gradient(self, inputs: np.ndarray, d_outputs: np.ndarray) -> None:
        self.d_weights = inputs.T @ d_outputs
        self.d_bias = d_outputs.sum(axis=0)

    def step(self, learning_rate: float) -> None:
        self.weights_adam.step(self.d_weights, learning_rate)
        self.bias_adam.step(self.d_bias, learning_rate)


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def sigmoid(x: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-x)), in a form that cannot overflow. It trains faster than SciPy's expit."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


class VAE:
    """Squeezes each image into `latent_size` numbers, and rebuilds it from them."""

    def __init__(self, latent_size: int = 32, hidden_size: int = 256, seed: int = 0) -> None:
        _require_counts(latent_size=latent_size, hidden_size=hidden_size)
        self.latent_size, self.hidden_size, self.seed = latent_size, hidden_size, seed
        self.losses: list[float] = []  # the mean loss per image, for each epoch
        self._reset()

    def _reset(self) -> None:
        self.rng = np.random.default_rng(self.seed)
        self.layers = (
            Layer(PIXELS, self.hidden_size, self.rng),
            Layer(self.hidden_size, 2 * self.latent_size, self.rng),
            Layer(self.latent_size, self.hidden_size, self.rng),
            Layer(self.hidden_size, PIXELS, self.rng),
        )
        self.losses = []

    def loss_and_gradient(self, images: np.ndarray, noise: np.ndarray) -> float:
        """The mean loss of a batch. Its gradient is left in each layer's d_weights and d_bias."""
        read, describe, imagine, draw = self.layers
        n = len(images)

        # Forward: from the images to the loss.
        seen = relu(read(images))
        mean, log_variance = np.hsplit(describe(seen), 2)
        spread = np.exp(log_variance / 2)
        latent = mean + spread * noise
        imagined = relu(imagine(latent))
        rebuilt = sigmoid(draw(imagined))
        error = rebuilt - images
        kl = 0.5 * np.sum(mean**2 + spread**2 - 1 - log_variance)
        loss = (ERROR_WEIGHT * np.vdot(error, error) + kl) / n

        # Backward: the same steps in reverse. d_x is how fast the loss grows with x.
        d_drawn = (2 * ERROR_WEIGHT / n) * error * rebuilt * (1 - rebuilt)
        draw.note_gradient(imagined, d_drawn)
        d_imagined = (d_drawn @ draw.weights.T) * (imagined > 0)
        imagine.note_gradient(latent, d_imagined)
        d_latent = d_imagined @ imagine.weights.T
        d_mean = d_latent + mean / n
        d_log_variance = 0.5 * (d_latent * noise * spread + (spread**2 - 1) / n)
        d_described = np.hstack([d_mean, d_log_variance])
        describe.note_gradient(seen, d_described)
        read.note_gradient(images, (d_described @ describe.weights.T) * (seen > 0))
        return float(loss)

    def fit(
        self,
        images: Any,
        epochs: int = 30,
        batch_size: int = 128,
        learning_rate: float = 0.002,
        on_epoch: Callable[[list[float], int], None] | None = None,
    ) -> "VAE":
        """Train from the start. After each epoch, calls `on_epoch(losses so far, epochs)`."""
        images = as_images(images)
        _require_counts(epochs=epochs, batch_size=batch_size)
        _require_training_data(images)
        if not learning_rate > 0:
            raise refusal(
                "learning_rate is {rate}. It must be above 0; try 0.002.", rate=learning_rate
            )
        self._reset()
        # Start by drawing the average image, so that training is spent on the differences.
        average = images.mean(axis=0).clip(0.001, 0.999)
        self.layers[-1].bias[:] = np.log(average / (1 - average))

        losses: list[float] = []
        for epoch in range(1, epochs + 1):
            loss = self._train_one_epoch(images, batch_size, learning_rate)
            # Every pixel wrong would give ERROR_WEIGHT * PIXELS. NaN fails this test too.
            if not loss < ERROR_WEIGHT * PIXELS:
                raise refusal(
                    "The loss diverged (grew out of control) in epoch {epoch}. Train again with a "
                    "learning_rate smaller than {rate}.",
                    epoch=epoch,
                    rate=learning_rate,
                )
            losses.append(loss)
            if on_epoch:
                on_epoch(losses, epochs)
        self.losses = losses
        return self

    @np.errstate(all="ignore")  # `fit` reports a loss that overflows
    def _train_one_epoch(self, images: np.ndarray, batch_size: int, learning_rate: float) -> float:
        """Step downhill once for each batch. Returns the mean loss per image."""
        shuffled = self.rng.permutation(len(images))
        total = 0.0
        for batch in np.array_split(shuffled, math.ceil(len(images) / batch_size)):
            noise = self.rng.standard_normal((len(batch), self.latent_size), np.float32)
            total += self.loss_and_gradient(images[batch], noise) * len(batch)
            for layer in self.layers:
                layer.step(learning_rate)
        return total / len(images)

    def encode(self, images: Any) -> np.ndarray:
        """Each image's latent mean, shape (n, latent_size)."""
        self._require_training()
        read, describe = self.layers[:2]
        mean, _log_variance = np.hsplit(describe(relu(read(as_images(images)))), 2)
        return mean

    def decode(self, latent: Any) -> np.ndarray:
        """The image for each latent point, shape (n, 784)."""
        self._require_training()
        points = np.atleast_2d(as_numbers(latent)).astype(np.float32)
        if points.shape[1:] != (self.latent_size,):
            raise refusal(
                "The latent points have shape {shape}. Give {size} numbers for each, as encode "
                "does.",
                shape=points.shape,
                size=self.latent_size,
            )
        require_finite(points, range(self.latent_size))
        imagine, draw = self.layers[2:]
        return sigmoid(draw(relu(imagine(points))))

    def _require_training(self) -> None:
        if not self.losses:
            raise refusal("This VAE is not trained yet. Run vae.fit(images) to its end first.")


def _require_training_data(images: np.ndarray) -> None:
    if len(images) == 0:
        raise refusal(
            "There are no images to train on. If you picked them with labels == digit, no image "
            "has that label: the digits go from 0 to 9, written without quotes."
        )
    if len(images) < MIN_IMAGES:
        raise refusal(
            "Training needs at least {needed} images, and there are {count}. Collect more: a few "
            "hundred work much better.",
            needed=MIN_IMAGES,
            count=len(images),
        )


def _require_counts(**settings: int) -> None:
    for name, value in settings.items():
        if not isinstance(value, int | np.integer) or value < 1:
            raise refusal(
                "{name} is {value!r}. Give a whole number, 1 or more.", name=name, value=value
            )
