"""12 Your own photos: features, light, a ridge, and where the defect is."""

from typing import Any

import numpy as np

from mt_classroom.tutor.exercise import Exercise

Cases = list[tuple[Any, ...]]


def _per_cell(picture: Any, size: int, summary: Any = np.min) -> Any:
    rows, columns = (range(0, side, size) for side in picture.shape)
    return np.array([[summary(picture[i : i + size, j : j + size]) for j in columns] for i in rows])


def _shiny_cases(rng: np.random.Generator) -> Cases:
    cases = [(np.array([[0.2, 0.3, 1, 0, 0.5]]), np.array([[0.4, 0.9, 0.9, 0.1, 0.8]]))]
    for shape in ((3, 4), (4, 5), (6, 5)):
        picture = rng.uniform(0.02, 0.98, shape).round(2)
        picture[0, :3], picture[-1, -1], picture[1, :2] = 1, 0, (0.01, 0.99)
        cases.append((picture, rng.uniform(0.2, 0.9, shape).round(2)))
    return cases


def _factor(picture: Any, template: Any, usable: Any = None, middle: Any = np.median) -> Any:
    usable = (picture > 0) & (picture < 1) if usable is None else usable
    with np.errstate(divide="ignore"):
        return middle(template[usable] / picture[usable])


def _ridge_cases(rng: np.random.Generator) -> Cases:
    return [
        (rng.normal(5, 2, (n, k)).round(1), rng.normal(5, 3, k).round(1), ridge)
        for n, k, ridge in ((4, 2, 0.5), (3, 3, 0.1), (6, 3, 0.2), (5, 5, 1.5))
    ]


def _ridge_d2(normal: Any, row: Any, added: Any) -> Any:
    z = (row - normal.mean(axis=0)) / normal.std(axis=0)
    return z @ np.linalg.inv(np.corrcoef(normal.T) + added) @ z / len(z)


def _heat_cases(rng: np.random.Generator) -> Cases:
    cases = [(np.array([[1, 1, 9, 5], [1, 7, 1, 1], [5, 1, 1, 1]]), 5, 8)]
    for _ in range(24):
        limit, size = int(rng.integers(4, 9)), int(rng.choice([4, 8, 16]))
        heat = rng.integers(1, limit + 1, rng.integers(4, 8, 2)).astype(float)
        heat.flat[rng.choice(heat.size, rng.integers(1, 4))] = limit + rng.choice([0.5, 1, 6])
        cases.append((heat, limit, size))
    return cases


def _box(hot: Any, size: int, past_end: int = 1) -> Any:
    rows, columns = np.nonzero(hot)
    return size * np.array([min(rows), max(rows) + past_end, min(columns), max(columns) + past_end])


def _first_to_last(hot: Any, size: int) -> Any:
    rows, columns = np.nonzero(hot)
    return size * np.array([rows[0], rows[-1] + 1, columns[0], columns[-1] + 1])


def _left_out_z(table: Any) -> Any:
    others = np.array([np.delete(table, i, axis=0) for i in range(len(table))])
    return (table - others.mean(axis=1)) / others.std(axis=1)


EXERCISES = {
    "redness": Exercise(
        answer=lambda photo: photo @ [1, 0, -1],
        cases=lambda rng: [(rng.random((h, w, 3)).round(2),) for h, w in ((4, 2), (3, 3), (5, 4))],
        mistakes={
            "This is blue minus red. Red is at position 0, and blue at position 2.": (
                lambda photo: photo @ [-1, 0, 1]
            ),
            "This is red minus green. Blue is at position 2.": lambda photo: photo @ [1, -1, 0],
            "This is green minus blue. Counting starts at 0, so red is at position 0.": (
                lambda photo: photo @ [0, 1, -1]
            ),
            "This is one row of pixels minus another. The colours are on the last axis.": (
                lambda photo: photo[0] - photo[2]
            ),
            "The sign is lost. A bluish pixel must get a negative number.": (
                lambda photo: abs(photo @ [1, 0, -1]),
                lambda photo: np.maximum(photo @ [1, 0, -1], 0),
            ),
        },
        hints=(
            "Take the red of every pixel as one table, and the blue as another. Subtract.",
            "A colon keeps a whole axis. On the last axis, red is 0, green is 1 and blue is 2.",
            "    return photo[:, :, ...] - photo[:, :, ...]",
        ),
    ),
    "darkest_in_cells": Exercise(
        answer=lambda picture, size: _per_cell(picture, size),
        cases=lambda rng: [
            (rng.permutation(h * w).reshape(h, w) / 100, size)
            for h, w, size in ((4, 4, 2), (4, 6, 2), (6, 12, 3), (12, 8, 4))
        ],
        mistakes={
            "These are the cells' means. Return the lowest value of each.": (
                lambda picture, size: _per_cell(picture, size, np.mean)
            ),
            "These are the brightest pixels. Dark is a low value.": (
                lambda picture, size: _per_cell(picture, size, np.max)
            ),
            "The values are right, but in one long row. Keep the shape of the grid.": (
                lambda picture, size: _per_cell(picture, size).ravel()
            ),
            "Each value comes from a run of pixels along the rows, and not from a square.": (
                lambda x, size: x.reshape(len(x) // size, -1, size, size).min(axis=(2, 3))
            ),
        },
        hints=(
            "This is the lesson's cell_means, with another summary of each cell.",
            "reshape to (cell rows, size, cell columns, size). .min takes axis=, as .mean does.",
            "    height, width = picture.shape\n"
            "    cells = picture.reshape(height // size, ..., ..., ...)\n"
            "    return cells.min(axis=(..., ...))",
        ),
    ),
    "photo_alarm_rate": Exercise(
        answer=lambda rate, cells: 1 - (1 - rate) ** cells,
        cases=lambda rng: [(0.1, 2), (0.2, 3), (0.3, 1), (0.01, 100), (0.001, 768)],
        mistakes={
            "That is the mean number of alarms in a photo, which can pass 1. A probability "
            "cannot.": lambda rate, cells: rate * cells,
            "That is the probability that all the cells stay quiet. Return the opposite.": (
                lambda rate, cells: (1 - rate) ** cells
            ),
            "That is the probability that every cell raises an alarm. One is enough.": (
                lambda rate, cells: rate**cells
            ),
            "That is the probability that at least one cell stays quiet.": (
                lambda rate, cells: 1 - rate**cells
            ),
            "That adds up the cells' chances of staying quiet. Multiply them: it is a power.": (
                lambda rate, cells: 1 - (1 - rate) * cells,
                lambda rate, cells: (1 - rate) * cells,
            ),
        },
        hints=(
            '"At least one alarm" is the opposite of "every cell stays quiet".',
            "One cell is quiet with probability 1 - rate. For all, multiply: ** is a power.",
            "    all_quiet = (...) ** cells\n    return ...",
        ),
    ),
    "relight_safely": Exercise(
        answer=lambda picture, template: picture * _factor(picture, template),
        cases=_shiny_cases,
        mistakes={
            "That is the factor. Return the picture, multiplied by it.": _factor,
            "This factor is the mean of the ratios. Take their median.": (
                lambda x, t: x * _factor(x, t, middle=np.mean)
            ),
            "This factor counts the pixels of 0 and of 1 too. Leave both kinds out.": (
                lambda x, t: x * _factor(x, t, x >= 0)
            ),
            "This factor counts the pixels of exactly 1. Leave those out too.": (
                lambda x, t: x * _factor(x, t, x > 0)
            ),
            "This factor counts the pixels of exactly 0. Leave those out too.": (
                lambda x, t: x * _factor(x, t, x < 1)
            ),
            "Only the usable pixels came back. The mask is for the factor; return every pixel.": (
                lambda x, t: x[(x > 0) & (x < 1)] * _factor(x, t)
            ),
            "The factor is upside down. A picture that is too dark needs a factor above 1.": (
                lambda x, t: x / _factor(x, t),
                lambda x, t: x * _factor(t, x, (x > 0) & (x < 1)),
            ),
            "The values stop at 1. In this exercise, let them pass it.": (
                lambda x, t: np.minimum(x * _factor(x, t), 1)
            ),
        },
        hints=(
            "Make a mask of the usable pixels. Find the factor from them, and use it on all.",
            "Join two conditions with &, each in brackets. Use the same mask on both arrays.",
            "    usable = (picture > 0) & (...)\n"
            "    factor = np.median(template[usable] / ...)\n    return ...",
        ),
    ),
    "cell_d2_with_ridge": Exercise(
        answer=lambda normal, row, ridge: _ridge_d2(normal, row, ridge * np.eye(len(row))),
        cases=_ridge_cases,
        mistakes={
            "That is k times D². Divide by the number of variables.": (
                lambda x, row, ridge: len(row) * _ridge_d2(x, row, ridge * np.eye(len(row)))
            ),
            "That is the D² with the ridge on every entry of R. It belongs on the diagonal only.": (
                lambda x, row, ridge: _ridge_d2(x, row, ridge)
            ),
            "That is the square root of D². Do not take the root.": (
                lambda x, row, ridge: _ridge_d2(x, row, ridge * np.eye(len(row))) ** 0.5
            ),
        },
        hints=(
            "Follow lesson 03: standardise `normal`, make R, standardise the row. One step is new.",
            "With k columns, R + ridge * np.eye(k) adds to the diagonal only. Then invert it.",
            "    n, k = normal.shape\n    mean, std = ...\n    z_normal = (normal - mean) / std\n"
            "    R = z_normal.T @ z_normal / n + ...\n    z = ...\n    return z @ ... @ z / k",
        ),
    ),
    "defect_box": Exercise(
        answer=lambda heat, limit, size: tuple(_box(heat > limit, size).tolist()),
        cases=_heat_cases,
        mistakes={
            "This box ends where the last hot cell begins. It must hold that cell too.": (
                lambda heat, limit, size: _box(heat > limit, size, 0)
            ),
            "These numbers count cells. Turn them into pixels.": (
                lambda heat, limit, size: _box(heat > limit, 1),
                lambda heat, limit, size: _box(heat > limit, 1, 0),
            ),
            "This box also holds the cells that equal the limit, but those are no alarm.": (
                lambda heat, limit, size: _box(heat >= limit, size)
            ),
            "The numbers are right, but not their order: top, bottom, left, right.": (
                lambda heat, limit, size: _box(heat > limit, size)[[2, 3, 0, 1]],
                lambda heat, limit, size: _box(heat > limit, size)[[0, 2, 1, 3]],
            ),
            "This box holds only one pixel of the last hot cell. It must hold the whole cell.": (
                lambda heat, limit, size: _box(heat > limit, size, 0) + [0, 1, 0, 1]
            ),
            "Left and right come from the first and the last hot cell. The columns are not in "
            "order, so take the lowest and the highest.": (
                lambda heat, limit, size: _first_to_last(heat > limit, size)
            ),
            "Bottom and right are one pixel short. A slice stops before its end.": (
                lambda heat, limit, size: _box(heat > limit, size) - [0, 1, 0, 1]
            ),
        },
        hints=(
            "Find the lowest and the highest row number above the limit. Do the same for columns.",
            "Cell row r covers the pixels from r * size up to, but not including, (r + 1) * size.",
            "    rows, columns = np.nonzero(...)\n"
            "    top, bottom = rows.min() * size, (...) * size\n"
            "    left, right = ...\n    return top, bottom, left, right",
        ),
    ),
    "left_out_scores": Exercise(
        answer=lambda brightness: (_left_out_z(brightness) ** 2).max(axis=1),
        cases=lambda rng: [
            (rng.permutation(5 * n * k)[: n * k].reshape(n, k),)
            for n, k in ((4, 2), (5, 3), (4, 4), (7, 9))
        ],
        mistakes={
            "These are the scores with each photo still in its own fit. Leave it out first.": (
                lambda x: (((x - x.mean(axis=0)) / x.std(axis=0)) ** 2).max(axis=1)
            ),
            "These are the means over the cells. A photo's score is its highest D².": (
                lambda x: (_left_out_z(x) ** 2).mean(axis=1)
            ),
            "These are sizes of z. D² is its square.": lambda x: abs(_left_out_z(x)).max(axis=1),
            "A cell that is far too dark is missed. Square first, and then take the highest.": (
                lambda x: _left_out_z(x).max(axis=1) ** 2
            ),
            "These are the D² of all the cells. Keep only each photo's highest.": (
                lambda x: _left_out_z(x) ** 2
            ),
            "The scores are cut to whole numbers. Collect them in np.zeros or in a list.": (
                lambda x: (_left_out_z(x) ** 2).max(axis=1).astype(int)
            ),
        },
        hints=(
            "Loop over the photos. In each round, the others are the normal data.",
            "others.mean(axis=0) and others.std(axis=0) give one value per cell.",
            "    scores = np.zeros(len(brightness))\n    for i in range(len(brightness)):\n"
            "        others = np.delete(...)\n        z = ...\n        scores[i] = ...\n"
            "    return scores",
        ),
    ),
}
