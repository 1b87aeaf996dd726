"""Adam: move each weight downhill, by a step that suits how large its gradient usually is."""

import numpy as np

KEEP_MEAN, KEEP_SQUARE = 0.9, 0.999  # how much of each running total survives a step
TINY = 1e-8


class Adam:
    """Takes (weights, gradient) pairs of arrays. A step changes both in place."""

    def __init__(self, pairs: list[tuple[np.ndarray, np.ndarray]]) -> None:
        self.steps = 0
        self.arrays = [(w, gradient, np.zeros_like(w), np.zeros_like(w)) for w, gradient in pairs]

    def step(self, learning_rate: float) -> None:
        """weights -= learning_rate * mean gradient / root of the mean squared gradient."""
        self.steps += 1
        # Dividing a running total by these turns it into a running mean.
        count = (1 - KEEP_MEAN**self.steps) / (1 - KEEP_MEAN)
        root_count = ((1 - KEEP_SQUARE**self.steps) / (1 - KEEP_SQUARE)) ** 0.5
        for weights, gradient, total, total_of_squares in self.arrays:
            if self.steps % 100 == 0:
                total[abs(total) < 1e-25] = 0  # some processors crawl on numbers below 1e-38
            total *= KEEP_MEAN
            total += gradient
            work = np.square(gradient, out=gradient)  # new arrays would double the time
            total_of_squares *= KEEP_SQUARE
            total_of_squares += work
            np.sqrt(total_of_squares, out=work)
            work += TINY * root_count
            np.divide(total, work, out=work)
            work *= learning_rate * root_count / count
            weights -= work
