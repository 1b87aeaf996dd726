"""Sliders for lessons 00, 03 and 04."""

import numpy as np
from matplotlib.figure import Figure

from helpers.draw.live import LivePicture, slider
from helpers.draw.markup import number_table
from helpers.draw.plots import ellipse
from helpers.draw.style import BLUE, GREY, LEGEND_BESIDE, LIMIT_LINE, PURPLE, RED
from helpers.mt.unit_space import UnitSpace
from helpers.text import tr

STOP_STYLE = "display: inline-block; width: 180px; line-height: 1.4"  # where the next table was


def three_rows() -> LivePicture:
    """Small enough for a laptop's screen: sliders, picture and all the tables at once."""
    figure = Figure((5.6, 1.6))
    ax = figure.subplots()
    ax.set(xlim=(7.5, 12.5), ylim=(15, 25), xlabel=tr("temperature"), ylabel=tr("force"))
    (curve,) = ax.plot([], [], color=GREY, label="D² = 1")
    (dots,) = ax.plot([], [], "o", label=tr("normal rows"))
    (cross,) = ax.plot([], [], "X", color=RED, markersize=9, label=tr("new row"))
    ax.legend(**LEGEND_BESIDE)
    rows = [tr("row {row}", row=row) for row in range(3)] + [tr("new")]

    def update(**values: float) -> str:
        table = np.reshape(list(values.values()), (4, 2))
        dots.set_data(*table[:3].T)
        cross.set_data(*table[3:].T)
        try:
            space = UnitSpace.fit(table[:3])
            curve.set_data(*ellipse(space, 1))
        except ValueError:
            space = None
            curve.set_data([], [])
        return f'<div style="font-size: 12px">{_steps(table, rows, space)}</div>'

    controls = {}
    for i, (temperature, force) in enumerate([(10, 20), (11, 18), (9.5, 22), (11, 22)]):
        controls[f"t{i}"] = slider(tr("{row} temp.", row=rows[i]), temperature, 8, 12, 0.1)
        controls[f"f{i}"] = slider(tr("{row} force", row=rows[i]), force, 16, 24, 0.1)
    widget = LivePicture(figure, [curve, dots, cross], update, **controls)
    for control in controls.values():  # two to a line, also in a narrow window
        control.style.description_width = "100px"
        control.layout.width, control.layout.height, control.layout.margin = "50%", "26px", "0"
    return widget


def _steps(table: np.ndarray, rows: list[str], space: UnitSpace | None) -> str:
    """Lesson 03's steps as tables. Without a unit space: as far as they go, and why they stop."""
    names = [tr("temp."), tr("force")]
    normal = table[:3]
    mean, std = normal.mean(axis=0), normal.std(axis=0)
    of_normal = number_table(tr("1, 3. Mean and std"), [mean, std], names, [tr("mean"), tr("std")])
    of_rows = number_table(tr("2. Centred"), table - mean, names, rows)
    if np.isclose(std.min(), 0):
        stop = tr("<b>Step 4 stops:</b> a std is 0, so there is nothing to divide by.")
        return f'{of_normal}<div style="{STOP_STYLE}">{stop}</div><br>{of_rows}'

    of_rows += number_table(tr("4. Standardised: z"), (table - mean) / std, names, rows)
    of_normal += number_table("5. R", np.corrcoef(normal.T), names, names)
    if space is None:
        stop = tr("<b>Step 6 stops:</b> the normal rows are on one straight line. Look at R.")
        return f'{of_normal}<div style="{STOP_STYLE}">{stop}</div><br>{of_rows}'

    of_normal += number_table("6. R⁻¹", space.R_inv, names, names)
    of_rows += number_table("7. D²", space.d2(table), ["D²"], rows)
    return f"{of_normal}<br>{of_rows}"


def probability_ellipse(point_only: bool = False) -> LivePicture:
    figure = Figure((7, 3.4))
    left, right = figure.subplots(1, 2, width_ratios=[2.2, 1])
    left.set(xlim=(-0.4, 2.9), ylim=(-0.4, 2.9), xlabel=tr("temperature T"), ylabel=tr("force KN"))
    right.set(xlim=(-1, 1), ylim=(0, 10), xticks=[0], xticklabels=[tr("test point")], ylabel="D²")
    (dots,) = left.plot([], [], ".", alpha=0.5, label=tr("normal data"))
    (curve,) = left.plot([], [], label=tr("limit"), **LIMIT_LINE)
    (point,) = left.plot([], [], "D", color=PURPLE, markersize=8, label=tr("test point"))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    (bar,) = right.bar([0], [0])
    line = right.axhline(0, **LIMIT_LINE)

    # 100 points with mean 0, std 1 and no correlation, to be given any correlation exactly.
    cloud = np.random.default_rng(0).normal(size=(100, 2))
    u, v = 10 * np.linalg.qr(cloud - cloud.mean(axis=0)).Q.T

    def update(t: float, kn: float, rho: float = 0.7, p: float = 0.95) -> str:
        z = np.column_stack([u, rho * u + np.sqrt(1 - rho**2) * v])
        normal = 1.25 + 0.39 * z
        space, limit = UnitSpace.fit(normal), -np.log(1 - p)
        d2 = space.d2([t, kn])[0]
        dots.set_data(*normal.T)
        curve.set_data(*ellipse(space, limit))
        point.set_data([t], [kn])
        line.set_ydata([limit, limit])
        if d2 > limit:
            bar.set(height=d2, facecolor=RED, hatch="//")
            verdict = tr("✗ outside the ellipse: anomaly")
        else:
            bar.set(height=d2, facecolor=BLUE, hatch="")
            verdict = tr("✓ inside the ellipse: normal")
        figures = tr("D² = {d2:.3f}, limit = {limit:.3f}.", d2=d2, limit=limit)
        note = tr("(The bar is cut off at 10.)") if d2 > 10 else ""
        return f"{figures} <b>{verdict}</b> {note}"

    controls = {
        "t": slider(tr("temperature T"), 1.02, 0, 2.5, 0.02),
        "kn": slider(tr("force KN"), 1.5, 0, 2.5, 0.02),
    }
    if not point_only:
        controls["rho"] = slider(tr("correlation ρ"), 0.4, -0.95, 0.95, 0.05)
        controls["p"] = slider(tr("probability p"), 0.95, 0.5, 0.99, 0.01)
    return LivePicture(figure, [dots, curve, point, bar, line], update, **controls)
