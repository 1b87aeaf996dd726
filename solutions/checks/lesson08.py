"""08 VAE basics: the parts of the network."""

from typing import Any

import numpy as np
from numpy import exp

from helpers.images.vae import relu, sigmoid
from mt_classroom.tutor.exercise import Exercise


def _clouds(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    first = (np.array([[1.0, 0], [0, -2], [3, 1]]), np.array([[0.0, 0], [-2, 1], [0, -4]]))
    return [first, (rng.integers(-2, 3, (4, 3)), rng.normal(size=(4, 3)).round(1))]


def _near_their_kl(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """`below` lies just under, and just over, the KL of each latent variable."""
    cases = [(np.array([[2.0, 0], [0, 0]]), np.zeros((2, 2)), below) for below in (0.1, 1.0, 1.5)]
    for mean, log_variance in _clouds(rng):
        for kl in _kl(mean, log_variance).mean(axis=0):
            cases += [(mean, log_variance, round(kl + side, 2)) for side in (-0.02, 0.02)]
    return cases


def _layers(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    sizes = [((1, 2), (2, 3), 3, (3, 2), 2), ((5, 4), (4, 3), 3, (3, 6), 6)]
    return [tuple(rng.normal(size=shape).round(1) for shape in shapes) for shapes in sizes]


def _kl(mean: Any, log_variance: Any) -> Any:
    return 0.5 * (mean**2 + exp(log_variance) - 1 - log_variance)


def _bowl(w: Any) -> Any:
    """the sum of the squared weights"""
    return np.sum(w**2)


def _valley(w: Any) -> Any:
    """(w[0] - 2 * w[1]) ** 2 + w[2]"""
    return (w[0] - 2 * w[1]) ** 2 + w[2]


def _cubes(w: Any) -> Any:
    """the sum of the weights to the power of 3"""
    return np.sum(w**3)


def _rises(loss: Any, w: Any, up: float = 0.001, down: float = 0.001) -> Any:
    return np.array([loss(w + up * one) - loss(w - down * one) for one in np.eye(len(w))])


EXERCISES = {
    "to_rows": Exercise(
        answer=lambda pictures: pictures.reshape(len(pictures), -1) / 255,
        cases=lambda rng: [
            (np.array([[[0, 255], [51, 102]]], np.uint8),),
            (rng.integers(5, 200, (3, 4, 5), np.uint8),),
            (rng.integers(0, 256, (2, 28, 28), np.uint8),),
        ],
        mistakes={
            "The pixels still run from 0 to 255.": lambda x: x.reshape(len(x), -1),
            "The pixels are divided by 256, but full ink is 255.": (
                lambda x: x.reshape(len(x), -1) / 256
            ),
            "The largest pixel always becomes 1. Divide by 255: a faint picture must stay faint.": (
                lambda x: x.reshape(len(x), -1) / x.max()
            ),
            "All the pictures are in one flat array. Keep one row for each.": (
                lambda x: x.ravel() / 255
            ),
        },
        suspects={
            "Taking 784 pixels for every picture. Let reshape work it out, with -1.": (
                lambda x: x.reshape(-1, 784) / 255,
                lambda x: x.reshape(len(x), 784) / 255,
            ),
        },
        hints=(
            "Two steps: give each picture one row, and scale 0–255 to 0–1.",
            "In .reshape(rows, columns), a -1 means: as many as needed.",
            "    rows = pictures.reshape(len(pictures), ...)\n    return ...",
        ),
    ),
    "tiny_decoder": Exercise(
        answer=lambda latent, w1, b1, w2, b2: sigmoid(relu(latent @ w1 + b1) @ w2 + b2),
        cases=_layers,
        mistakes={
            "That is the result with no ReLU after the first layer.": (
                lambda x, w1, b1, w2, b2: sigmoid((x @ w1 + b1) @ w2 + b2)
            ),
            "That is the second layer's result before the sigmoid.": (
                lambda x, w1, b1, w2, b2: relu(x @ w1 + b1) @ w2 + b2
            ),
            "That is 1 minus the right result. The sigmoid is 1 / (1 + np.exp(-x)).": (
                lambda x, w1, b1, w2, b2: 1 - sigmoid(relu(x @ w1 + b1) @ w2 + b2)
            ),
        },
        suspects={
            "Using ReLU after the second layer too. That one gets only the sigmoid.": (
                lambda x, w1, b1, w2, b2: sigmoid(relu(relu(x @ w1 + b1) @ w2 + b2))
            ),
            "Adding a bias after the bend. It comes before.": (
                lambda x, w1, b1, w2, b2: sigmoid((relu(x @ w1) + b1) @ w2) + b2,
                lambda x, w1, b1, w2, b2: sigmoid((relu(x @ w1) + b1) @ w2 + b2),
            ),
            "Using *, which works value by value. A layer multiplies and adds up: @.": (
                lambda x, w1, b1, w2, b2: x * w1
            ),
            "Subtracting b2, as happens if the sigmoid's minus has no brackets after it.": (
                lambda x, w1, b1, w2, b2: sigmoid(relu(x @ w1 + b1) @ w2 - b2)
            ),
            "Using np.max, which picks the largest entry. ReLU is np.maximum(x, 0).": (
                lambda x, w1, b1, w2, b2: sigmoid(np.max(x @ w1 + b1, 0) @ w2 + b2)
            ),
        },
        hints=(
            "Layer, ReLU, layer, sigmoid. What comes out of each step goes into the next.",
            "ReLU is np.maximum(x, 0); np.max is something else. Sigmoid is 1 / (1 + np.exp(-x)).",
            "    hidden = np.maximum(... @ ... + ..., 0)\n    out = ...\n    return 1 / (...)",
        ),
    ),
    "noise_behind": Exercise(
        answer=lambda latent, mean, log_variance: (latent - mean) / exp(log_variance / 2),
        cases=lambda rng: [
            (mean + rng.integers(1, 4, mean.shape), mean, v) for mean, v in _clouds(rng)
        ],
        mistakes={
            "That is divided by the variance, exp(log_variance). The spread is its root.": (
                lambda x, mean, v: (x - mean) / exp(v)
            ),
            "That is divided by half the variance. The spread is np.exp(log_variance / 2).": (
                lambda x, mean, v: (x - mean) / (exp(v) / 2)
            ),
            "That is multiplied by the spread. To undo a multiplication, divide.": (
                lambda x, mean, v: (x - mean) * exp(v / 2)
            ),
        },
        suspects={
            "Dividing before subtracting. Subtract the mean first, in brackets.": (
                lambda x, mean, v: x - mean / exp(v / 2),
                lambda x, mean, v: x / exp(v / 2) - mean,
            ),
        },
        hints=(
            "Solve latent = mean + spread × noise for the noise.",
            "The spread is np.exp(log_variance / 2).",
            "    spread = ...\n    return (... - ...) / spread",
        ),
    ),
    "collapsed": Exercise(
        answer=lambda mean, log_variance, below: _kl(mean, log_variance).mean(axis=0) < below,
        cases=_near_their_kl,
        mistakes={
            "That is one answer per image. One per latent variable needs axis=0.": (
                lambda m, v, below: _kl(m, v).sum(axis=1) < below,
                lambda m, v, below: _kl(m, v).mean(axis=1) < below,
            ),
            "These are the mean KL values. Compare them with `below`.": (
                lambda m, v, below: _kl(m, v).mean(axis=0)
            ),
        },
        suspects={
            "Adding the images up. Take their mean.": lambda m, v, c: _kl(m, v).sum(axis=0) < c,
            "Leaving out the factor ½.": lambda m, v, below: 2 * _kl(m, v).mean(axis=0) < below,
            "Taking the mean of the inputs. Work out the KL of each image first.": (
                lambda m, v, below: _kl(m.mean(axis=0), v.mean(axis=0)) < below
            ),
            "Using the spread. The formula needs the variance, exp(log_variance).": (
                lambda m, v, below: (_kl(m, v) + (exp(v / 2) - exp(v)) / 2).mean(axis=0) < below
            ),
        },
        hints=(
            "Work out the KL of every entry, average each column, and compare.",
            "np.exp(log_variance) is the variance, and .mean(axis=0) gives one value per column.",
            "    each = 0.5 * (... + ... - 1 - ...)\n    return each.mean(axis=...) < below",
        ),
    ),
    "latent_path": Exercise(
        answer=lambda start, end, steps: np.linspace(start, end, steps),
        cases=lambda rng: [
            (np.array([1, 0]), np.array([2, -4]), 3),
            (rng.normal(size=4).round(1), rng.normal(size=4).round(1), 6),
        ],
        mistakes={
            "The path stops short. Its last row must be `end` itself.": (
                lambda a, b, steps: np.linspace(a, b, steps, endpoint=False)
            ),
            "The path runs backwards.": lambda a, b, steps: np.linspace(b, a, steps),
            "Each point must be a row.": lambda a, b, steps: np.linspace(a, b, steps).T,
            "The path ends at start + end. The way from start to end is end − start.": (
                lambda a, b, steps: np.linspace(a, a + b, steps)
            ),
        },
        hints=(
            "A point on the way is start + share × (end − start), with a share from 0 to 1.",
            "np.linspace(0, 1, steps) gives the shares. Collect one point for each in a list.",
            "    points = []\n    for share in np.linspace(...):\n        points.append(...)\n"
            "    return np.array(points)",
        ),
    ),
    "numerical_gradient": Exercise(
        answer=lambda loss, weights: _rises(loss, weights) / 0.002,
        cases=lambda rng: [
            (_bowl, np.array([1.0, -3.0])),
            (_valley, np.array([0.5, 2.0, -1.0])),
            (_cubes, np.array([2.0, -3.0, 4.0, 2.5])),
        ],
        mistakes={
            "That is the change in the loss. A slope divides it by the distance moved.": _rises,
            "The sign is wrong: it is the loss above minus the loss below.": (
                lambda loss, w: -_rises(loss, w) / 0.002
            ),
            "That is the slope on the upper side only, which is less exact. "
            "Go both up and down.": lambda loss, w: _rises(loss, w, down=0) / 0.001,
            "That is the slope when all the weights move together. Nudge one at a time.": (
                lambda loss, w: (loss(w + 0.001) - loss(w - 0.001)) / 0.002
            ),
        },
        suspects={
            "Dividing by the wrong distance. From −step to +step is (2 * step), in brackets.": (
                lambda loss, w: _rises(loss, w) / 0.001,
                lambda loss, w: _rises(loss, w) / 2 * 0.001,
            ),
            "Leaving a weight nudged. Put it back before you go on to the next.": (
                lambda loss, w: [
                    _rises(loss, w - 0.001 * (np.arange(len(w)) < j))[j] / 0.002
                    for j in range(len(w))
                ]
            ),
        },
        hints=(
            "For each weight: nudge only that one up, then down, and compare the two losses.",
            "Make a new np.zeros(len(weights)) in each round, and set one entry to the step.",
            "    slopes = []\n    for j in range(len(weights)):\n"
            "        nudge = np.zeros(len(weights))\n        nudge[j] = 0.001\n"
            "        slopes.append((loss(...) - loss(...)) / ...)\n    return np.array(slopes)",
        ),
    ),
}
