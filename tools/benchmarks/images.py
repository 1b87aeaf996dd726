"""How well the image detectors do on the test images. Thresholds come from validation images."""

from collections.abc import Callable
from functools import partial

import numpy as np

from helpers.data.datasets import load_digits
from helpers.images.detector import ImageDetector
from helpers.images.vae import VAE
from helpers.mt.thresholds import sweep_thresholds
from helpers.mt.unit_space import UnitSpace
from tools.benchmarks.timing import duration, header, row, seconds

Scorer = Callable[[np.ndarray], np.ndarray]


def latent_distance(normal: np.ndarray, seed: int) -> Scorer:
    vae = VAE(latent_size=64, seed=seed).fit(normal)
    space = UnitSpace.fit(vae.encode(normal))
    return lambda images: space.d2(vae.encode(images))


def image_detector(normal: np.ndarray, seed: int) -> Scorer:
    return ImageDetector.fit(normal, seed).score


def main() -> None:
    (fit, fit_y), (val, val_y), (test, test_y) = map(load_digits, ("fit", "validation", "test"))
    header("Score", "F, 1 against 9", "F over seeds 0–4", "Mean AUC", "AUC for normal digit 0–9")
    for title, train in (("latent D²", latent_distance), ("`ImageDetector`", image_detector)):
        f, auc = [], []
        for seed in range(5):
            score = train(fit[fit_y == 1], seed)
            best = sweep_thresholds(score(val[val_y == 1]), score(val[val_y == 9])).best_threshold
            f.append(
                sweep_thresholds(score(test[test_y == 1]), score(test[test_y == 9]), [best]).f[0]
            )
        for digit in range(10):
            scores = train(fit[fit_y == digit], 0)(test)
            auc.append(sweep_thresholds(scores[test_y == digit], scores[test_y != digit]).auc)
        each = " ".join(f"{value:.3f}" for value in auc)
        row(title, f"{f[0]:.4f}", f"{min(f):.4f}–{max(f):.4f}", f"{np.mean(auc):.4f}", each)

    header("Call", "Time")
    calls: dict[str, Callable[[], object]] = {
        "`ImageDetector.fit`, 100 images": partial(ImageDetector.fit, fit[:100]),
        "`ImageDetector.fit`, 1,800 images": partial(ImageDetector.fit, fit[:1800]),
        "`score`, 1 image": partial(score, test[:1]),
        "`score`, 10,000 images": partial(score, test),
        '`load_digits("fit")`': partial(load_digits, "fit"),
    }
    for title, call in calls.items():
        row(title, duration(*seconds(call, repeats=3)))
