"""04 Probability ellipse: limits and verdicts for two variables."""

from typing import Any

import numpy as np
from numpy import cos, exp, log, sin

from mt_classroom.tutor.exercise import Exercise

from .lesson03 import REFIT, SMALL, true_d2, z_scores
from .made_up import related_table


def _judged(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    cases = [(SMALL, np.array([[2.0, 55], [3, 30], [9, 90], [5, 35]]), 0.95)]
    for p in (0.99, 0.8, 0.95):
        normal = related_table(rng, 30, 2)
        rows = normal.mean(axis=0) + normal.std(axis=0) * rng.normal(0, 1.4, (40, 2))
        cases.append((normal.round().astype(int) if p == 0.8 else normal, rows.round(1), p))
    return cases


def _near_the_edge(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """Also rows just inside and just outside the ellipse, so that a limit must be exact."""
    cases = _judged(rng)
    for normal, _, p in cases[:]:
        edge = _curve(normal, p, np.arange(8) * 0.8)
        cases.append((normal, _in_units(normal, np.vstack([0.998 * edge, 1.002 * edge])), p))
    return cases


def _with_z_of_two(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    normal = np.array([[1, 1], [-1, -1]] * 3 + [[1, -1], [-1, 1]])  # its std is exactly 1
    rows = np.array([[12, 9], [9, 12], [11, 11], [13, 9], [8, 11], [11, 8], [12.05, 9]])
    return [*_near_the_edge(rng), (normal + 10, rows, 0.95)]


def _outside(normal: Any, rows: Any, p: float) -> Any:
    return true_d2(normal, rows) > -log(1 - p)


def _calm(normal: Any, rows: Any) -> Any:
    return abs(z_scores(normal, rows)) <= 2


def _curve(x: Any, p: float, theta: Any, power: float = 0.5, sign: int = 1) -> Any:
    """The ellipse in standardised units."""
    rho = sign * np.corrcoef(x.T)[0, 1]
    r_squared = -2 * (1 - rho**2) * log(1 - p) / (1 - 2 * rho * sin(theta) * cos(theta))
    return (r_squared**power * np.array([cos(theta), sin(theta)])).T


def _in_units(x: Any, z: Any) -> Any:
    return x.mean(axis=0) + x.std(axis=0) * z


def _band(middle: float, half_width: float) -> tuple[float, float]:
    return middle - half_width, middle + half_width


def _room(z1: float, rho: float, limit: float) -> float:
    return np.sqrt((1 - rho**2) * (2 * limit - z1**2))


EXERCISES = {
    "limit_for": Exercise(
        answer=lambda one_in: log(one_in),
        cases=lambda rng: [(20,), (1000,), (2,)],
        mistakes={
            "That is the plain distance, like 2.448. A limit on D² is its square, divided by 2.": (
                lambda n: np.sqrt(2 * log(n))
            ),
            "That is the limit on 2·D². D² is already divided by k = 2.": lambda n: 2 * log(n),
            "That is the limit with 1 / one_in of the rows inside. That share must be outside.": (
                lambda n: -log(1 - 1 / n)
            ),
            "The sign is wrong. A limit on D² is positive.": lambda n: -log(n),
            "That is the logarithm to base 10. ln is the natural logarithm, np.log.": np.log10,
        },
        hints=(
            "One row in 20 is a share of 1 / 20 outside the ellipse. That share is 1 − p.",
            "The limit is −ln(1 − p), and np.log is ln.",
            "    outside = ...\n    return -np.log(...)",
        ),
    ),
    "share_inside": Exercise(
        answer=lambda distance: 1 - exp(-(distance**2) / 2),
        cases=lambda rng: [(2,), (1,), (2.448,), (3.0,)],
        mistakes={
            "That is the share outside.": lambda d: exp(-(d**2) / 2),
            "That is the share for D² = distance². D² is also divided by k = 2.": (
                lambda d: 1 - exp(-(d**2))
            ),
            "That is the share for D² = distance / 2. The distance must be squared too.": (
                lambda d: 1 - exp(-d / 2)
            ),
            "That is a percentage. Return a share between 0 and 1.": (
                lambda d: 100 * (1 - exp(-(d**2) / 2))
            ),
            "That is D². One step remains: turn it into a share.": lambda d: d**2 / 2,
            "That is 1 − exp(D²). The share inside is 1 − exp(−D²).": lambda d: 1 - exp(d**2 / 2),
        },
        suspects={
            "Using the distance as if it were D², or writing distance * 2 for distance**2.": (
                lambda d: 1 - exp(-d)
            ),
        },
        hints=(
            "Two steps: turn the plain distance into D², then D² into a share.",
            "D² = distance² / 2, and the share outside is np.exp(-D²).",
            "    d2 = ...\n    return 1 - ...",
        ),
    ),
    "is_anomaly": Exercise(
        answer=lambda normal, rows, p: _outside(normal, rows, p),
        cases=_near_the_edge,
        mistakes={
            "True and False are swapped. An anomaly has D² above the limit.": (
                lambda x, rows, p: ~_outside(x, rows, p)
            ),
            "These are always the verdicts of the 95% ellipse. The limit must follow p.": (
                lambda x, rows, p: _outside(x, rows, 0.95)
            ),
            "These are the D² values. Compare them with the limit.": (
                lambda x, rows, p: true_d2(x, rows)
            ),
            "These are the anomalous rows. Return the mask itself.": (
                lambda x, rows, p: rows[_outside(x, rows, p)]
            ),
        },
        suspects={
            "Comparing D² with a plain distance, like 2.448. It needs a limit on D².": (
                lambda x, rows, p: true_d2(x, rows) > np.sqrt(-2 * log(1 - p)),
                lambda x, rows, p: true_d2(x, rows) > 2.448,
            ),
            "Comparing D² with p itself. Turn p into a limit first.": (
                lambda x, rows, p: true_d2(x, rows) > p
            ),
            REFIT: lambda x, rows, p: _outside(rows, rows, p),
        },
        hints=(
            "Fit on the normal rows, score the new rows, compare with the limit for p.",
            "UnitSpace.fit(...) makes a space, and its .d2(...) scores rows.",
            "    space = UnitSpace.fit(...)\n    return space.d2(...) > ...",
        ),
    ),
    "ellipse_points": Exercise(
        answer=lambda normal, p, theta: _in_units(normal, _curve(normal, p, theta)),
        cases=lambda rng: [
            (x, p, np.arange(n) * 0.8)
            for (x, _, p), n in zip(_judged(rng), (3, 9, 5, 8), strict=True)
        ],
        mistakes={
            "These points are in standardised units. Multiply by std and add the mean.": _curve,
            "The ellipse is centred on (0, 0). Add the mean.": (
                lambda x, p, t: x.std(axis=0) * _curve(x, p, t)
            ),
            "The centre is right, but the size is in standardised units. Multiply by std.": (
                lambda x, p, t: x.mean(axis=0) + _curve(x, p, t)
            ),
            "The points lie at r², not at r. Take the root.": (
                lambda x, p, t: _in_units(x, _curve(x, p, t, power=1))
            ),
            "The ellipse leans the wrong way, as if ρ had the other sign.": (
                lambda x, p, t: _in_units(x, _curve(x, p, t, sign=-1))
            ),
            "Each point must be a row. Use np.column_stack, or add .T.": (
                lambda x, p, t: _in_units(x, _curve(x, p, t)).T
            ),
            "The centre is at mean × std. Multiply by std first, then add the mean.": (
                lambda x, p, t: (_curve(x, p, t) + x.mean(axis=0)) * x.std(axis=0)
            ),
        },
        suspects={
            "Converting theta from degrees. It is in radians already.": (
                lambda x, p, t: _in_units(x, _curve(x, p, np.radians(t)))
            ),
            "Taking a ρ of 1 or -1: a column with itself, or one row with another row.": (
                lambda x, p, t: _in_units(x, _curve(x.T, p, t))
            ),
        },
        hints=(
            "Find r for each angle, make standardised points from it, then undo the standardising.",
            "A UnitSpace has .mean, .std and .correlation; ρ is .correlation[0, 1].",
            "    space = UnitSpace.fit(normal)\n    rho = ...\n    r = np.sqrt(...)\n"
            "    z = np.column_stack([r * np.cos(theta), ...])\n    return ... + ... * z",
        ),
    ),
    "hidden_anomalies": Exercise(
        answer=lambda normal, rows, p: _outside(normal, rows, p) & _calm(normal, rows).all(axis=1),
        cases=_with_z_of_two,
        mistakes={
            "These are all the anomalies. Keep those whose variables each look normal.": _outside,
            "A row is accepted when one z is within ±2. Both must be.": (
                lambda x, rows, p: _outside(x, rows, p) & _calm(x, rows).any(axis=1)
            ),
            "A z below -2 is accepted, but it does not look normal either. "
            "Compare np.abs(z) with 2.": (
                lambda x, rows, p: _outside(x, rows, p) & (z_scores(x, rows) <= 2).all(axis=1)
            ),
            "A z of exactly 2 is rejected, but the factory accepts it.": (
                lambda x, rows, p: _outside(x, rows, p) & (abs(z_scores(x, rows)) < 2).all(axis=1)
            ),
            "A row is flagged if either condition holds. Both must: &.": (
                lambda x, rows, p: _outside(x, rows, p) | _calm(x, rows).all(axis=1)
            ),
            "No row is ever flagged. Look at each of the two masks on its own.": (
                lambda x, rows, p: _outside(x, rows, p) & _calm(x, rows).all()
            ),
        },
        hints=(
            "Make two masks with one entry per row: outside the ellipse, and both z within ±2.",
            "np.abs drops the sign. mask.all(axis=1) is True for rows that are True throughout.",
            "    z = ...\n    looks_normal = (np.abs(z) <= 2).all(axis=...)\n"
            "    return looks_normal & ...",
        ),
    ),
    "allowed_range": Exercise(
        answer=lambda z1, rho, limit: _band(rho * z1, _room(z1, rho, limit)),
        cases=lambda rng: [(1, 0.8, 3), (0, 0.0, 2), (-1.5, -0.4, 4.6), (2.0, 0.95, 3.0)],
        mistakes={
            "The range is centred on 0. Its middle moves with z1: it is ρ·z1.": (
                lambda z1, rho, limit: _band(0, _room(z1, rho, limit))
            ),
            "That is the range for half the limit. In the formula, the bracket equals 2 · limit.": (
                lambda z1, rho, limit: _band(rho * z1, _room(z1, rho, limit / 2))
            ),
            "The width ignores z1, which has used up part of the limit. Subtract z1².": (
                lambda z1, rho, limit: _band(rho * z1, _room(0, rho, limit))
            ),
            "The half-width is still squared. Take the root.": (
                lambda z1, rho, limit: _band(rho * z1, _room(z1, rho, limit) ** 2)
            ),
            "Return the lower end first.": (
                lambda z1, rho, limit: _band(rho * z1, -_room(z1, rho, limit))
            ),
            "The middle has the wrong sign. z2 − ρ·z1 is 0 when z2 = +ρ·z1.": (
                lambda z1, rho, limit: _band(-rho * z1, _room(z1, rho, limit))
            ),
        },
        suspects={
            "Dividing by 1 − ρ². It divides in the formula, so on the other side it multiplies.": (
                lambda z1, rho, limit: _band(rho * z1, _room(z1, rho, limit) / (1 - rho**2))
            ),
        },
        hints=(
            "Set D² equal to the limit and move everything but (z2 − ρ·z1)² to the other side.",
            "(z2 − ρ·z1)² = (1 − ρ²)(2·limit − z1²). np.sqrt of that is the half-width.",
            "    middle = ...\n    half_width = np.sqrt(...)\n"
            "    return middle - half_width, middle + half_width",
        ),
    ),
}
