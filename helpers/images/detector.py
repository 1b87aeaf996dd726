"""The best image score of lesson 09: a VAE's rebuilding error, blurred, per unit of ink."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.images.vae import PIXELS, VAE, as_images
from helpers.mt.rows import Floats

LATENT_SIZE = 8  # too small a latent space to rebuild a shape that it has never seen
AT_ONCE = 512  # images; scoring a few at a time needs little memory
# BLUR @ picture @ BLUR replaces each pixel by the mean of the 3 x 3 square around it.
BLUR = (np.eye(28, k=-1) + np.eye(28) + np.eye(28, k=1)).astype(np.float32) / 3


@dataclass(frozen=True)
class ImageDetector:
    vae: VAE

    @classmethod
    def fit(
        cls,
        normal_images: Any,
        seed: int = 0,
        on_epoch: Callable[[list[float], int], None] | None = None,
    ) -> "ImageDetector":
        """Learn from normal images: floats from 0 to 1, shape (n, 784)."""
        images = as_images(normal_images)
        epochs = int(np.clip(30_000 / max(len(images), 1), 60, 200))  # few images need more passes
        return cls(VAE(LATENT_SIZE, seed=seed).fit(images, epochs, on_epoch=on_epoch))

    def difference(self, images: Any) -> np.ndarray:
        """Image minus rebuilt image, shape (n, 784), blurred so that a slight shift cancels."""
        images = as_images(images)
        error = images - self.vae.decode(self.vae.encode(images))
        return (BLUR @ error.reshape(-1, 28, 28) @ BLUR).reshape(-1, PIXELS)

    def score(self, images: Any) -> Floats:
        """One number per image. Higher is more unusual."""
        images = as_images(images)
        scores = np.empty(len(images))
        for start in range(0, len(images), AT_ONCE):
            block = slice(start, start + AT_ONCE)
            error = (self.difference(images[block]) ** 2).sum(axis=1)
            ink = images[block].sum(axis=1)
            scores[block] = error / (ink + 1)  # + 1, so that a blank image can be scored
        return scores
