"""Adam: move each weight downhill, by a step that suits how large its gradient usually is."""

import numpy as np

KEEP_MEAN, KEEP_SQUARE = 0.9, 0.999  # how much of each running total survives a step
TINY = 1e-8


class Adam:
    """Looks after one array of weights, and changes it in place."""

    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights
        self.total = np.zeros_like(weights)  # of the gradients so far, with old ones fading
        self.total_of_squares = np.zeros_like(weights)
        self.steps = 0

    def step(self, gradient: np.ndarray, learning_rate: float) -> None:
        """weights -= learning_rate * mean gradient / root of the mean squared gradient."""
        self.steps += 1
        if self.steps % 100 == 0:
            self.total[abs(self.total) < 1e-25] = 0  # some processors crawl on numbers below 1e-38
        self.total *= KEEP_MEAN
        self.total += gradient
        self.total_of_squares *= KEEP_SQUARE
        self.total_of_squares += gradient**2

        # A mean is a total / its count. The counts are plain numbers, so they join the step size.
        count = _count(KEEP_MEAN, self.steps)
        root_count = _count(KEEP_SQUARE, self.steps) ** 0.5
        direction = self.total / (np.sqrt(self.total_of_squares) + TINY * root_count)
        self.weights -= direction * (learning_rate * root_count / count)


def _count(keep: float, steps: int) -> float:
    """How many gradients a fading total holds: 1 + keep + keep² + ..."""
    return (1 - keep**steps) / (1 - keep)
