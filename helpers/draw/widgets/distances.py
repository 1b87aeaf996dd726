"""Sliders for lessons 00, 03 and 04."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import number_table
from helpers.draw.plots import ellipse
from helpers.draw.style import BLUE, GREY, LIMIT_LINE, PURPLE, RED
from helpers.mt.unit_space import UnitSpace


def three_rows() -> LivePicture:
    figure = Figure((7, 2.6))
    ax = figure.subplots()
    ax.set(xlim=(7.5, 12.5), ylim=(15, 25), xlabel="temperature", ylabel="force")
    (curve,) = ax.plot([], [], color=GREY, label="D² = 1")
    (dots,) = ax.plot([], [], "o", label="normal rows")
    (cross,) = ax.plot([], [], "X", color=RED, markersize=9, label="new row")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    names, rows = ["temperature", "force"], ["row 0", "row 1", "row 2", "new"]

    def update(**values: float) -> str:
        table = np.reshape(list(values.values()), (4, 2))
        dots.set_data(*table[:3].T)
        cross.set_data(*table[3:].T)
        try:
            space = UnitSpace.fit(table[:3])
        except ValueError:
            curve.set_data([], [])
            return "<b>No unit space:</b> the three normal rows are on one straight line."
        curve.set_data(*ellipse(space, 1))
        return (
            number_table("1, 3. Mean and std", [space.mean, space.std], names, ["mean", "std"])
            + number_table("2. Centred", table - space.mean, names, rows)
            + number_table("4. Standardised: z", (table - space.mean) / space.std, names, rows)
            + "<br>"
            + number_table("5. R", space.correlation, names, names)
            + number_table("6. R⁻¹", np.linalg.inv(space.correlation), names, names)
            + number_table("7. D²", space.d2(table), ["D²"], rows)
        )

    controls = {}
    for row, start in zip(rows, [(10, 20), (11, 18), (9.5, 22), (11, 22)], strict=True):
        controls[f"{row} temperature"] = slider(f"{row} temperature", start[0], 8, 12, 0.1)
        controls[f"{row} force"] = slider(f"{row} force", start[1], 16, 24, 0.1)
    return LivePicture(figure, [curve, dots, cross], update, **controls)


def probability_ellipse(point_only: bool = False) -> LivePicture:
    figure = Figure((7, 3.4))
    left, right = figure.subplots(1, 2, width_ratios=[2.2, 1])
    left.set(xlim=(-0.4, 2.9), ylim=(-0.4, 2.9), xlabel="temperature T", ylabel="force KN")
    right.set(xlim=(-1, 1), ylim=(0, 10), xticks=[0], xticklabels=["test point"], ylabel="D²")
    (dots,) = left.plot([], [], ".", alpha=0.5, label="normal data")
    (curve,) = left.plot([], [], label="limit", **LIMIT_LINE)
    (point,) = left.plot([], [], "D", color=PURPLE, markersize=8, label="test point")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    (bar,) = right.bar([0], [0])
    line = right.axhline(0, **LIMIT_LINE)

    # 100 points with mean 0, std 1 and no correlation, to be given any correlation exactly.
    cloud = np.random.default_rng(0).normal(size=(100, 2))
    u, v = 10 * np.linalg.qr(cloud - cloud.mean(axis=0))[0].T

    def update(t: float, kn: float, rho: float = 0.7, p: float = 0.95) -> str:
        normal = 1.25 + 0.39 * np.column_stack([u, rho * u + np.sqrt(1 - rho**2) * v])
        space, limit = UnitSpace.fit(normal), -np.log(1 - p)
        d2 = space.d2([t, kn])[0]
        dots.set_data(*normal.T)
        curve.set_data(*ellipse(space, limit))
        point.set_data([t], [kn])
        line.set_ydata([limit, limit])
        bar.set(height=d2, facecolor=RED if d2 > limit else BLUE, hatch="//" * int(d2 > limit))
        verdict = "✗ outside the ellipse: anomaly" if d2 > limit else "✓ inside the ellipse: normal"
        cut = " (the bar is cut off at 10)" * int(d2 > 10)
        return f"D² = {d2:.3f}{cut}, limit = {limit:.3f}. <b>{verdict}</b>"

    controls = {
        "t": slider("temperature T", 1.02, 0, 2.5, 0.02),
        "kn": slider("force KN", 1.5, 0, 2.5, 0.02),
    }
    if not point_only:
        controls["rho"] = slider("correlation ρ", 0.4, -0.95, 0.95, 0.05)
        controls["p"] = slider("probability p", 0.95, 0.5, 0.99, 0.01)
    return LivePicture(figure, [dots, curve, point, bar, line], update, **controls)
