"""python -m tools.make_next_day writes the second day of the made-up press log."""

from datetime import datetime, timedelta

import numpy as np

from helpers.data.datasets import example_log
from tools.make_data import healthy_press


def next_day() -> bytes:
    """The press of `make_data.write_press_log`, a day later, with an inspector's OK or NG."""
    rng, n = np.random.default_rng(8), 1440
    minutes = np.arange(n, 2 * n)
    oil, pressure, current, vibration, water = healthy_press(rng, minutes)
    answers = np.full(n, "OK")
    pressure[480:540] -= np.linspace(0.2, 1.5, 60)  # a seal leaks more and more, from 14:00
    answers[480:540] = "NG"
    answers[1080:1090] = "NG"  # scratched parts, from 0:00: no sensor shows them

    lines = [
        "プレス2号機 運転記録 (made-up data)",
        "記録間隔,60秒",
        "",
        "No.,日時,油温,圧力,モータ電流,振動,冷却水温,設定速度,品番,判定",
        ",,℃,MPa,A,mm/s,℃,spm,,",
    ]
    for i, minute in enumerate(minutes.tolist()):
        time = datetime(2026, 3, 2, 6) + timedelta(minutes=minute)
        lines.append(
            f"{minute + 1},{time.year}/{time.month}/{time.day} {time.hour}:{time:%M},{oil[i]:.1f},"
            f"{pressure[i]:.2f},{current[i]:.1f},{vibration[i]:.2f},{water[i]:.1f},60,A-100,"
            f"{answers[i]}"
        )
    return "\r\n".join([*lines, "記録終了", ""]).encode("cp932")


if __name__ == "__main__":
    example_log(day=2).write_bytes(next_day())
