"""Lesson 13's code gives the published values, and its prose says what happens."""

import numpy as np
import pytest

from helpers import PLANT_VARIABLES
from tests.classroom.tutor.cells import run_cell, solution
from tools.in_process import run
from tools.notebooks import ROOT, read


@pytest.fixture(scope="module")
def lesson():
    return run(read(ROOT / "notebooks/13_t_and_rt_methods.ipynb")).names


@pytest.fixture(scope="module")
def answers():
    imports, functions = solution(13)
    return run_cell("\n".join([imports, *functions.values()]), {})


def error(lesson, method, n, seed):
    estimates = lesson["estimate_later"](lesson[method], n, seed)
    return lesson["rmse"](estimates, lesson["later_temperature"])


def test_the_t_method_agrees_with_mtsys(lesson, answers):
    """The values are from the R package MTSYS 1.2.0."""
    x, output = lesson["x"], lesson["M"]
    for beta in (lesson["beta"], answers["slopes"](x, output)):
        assert beta == pytest.approx([0.494118, -0.004118, -0.071176], abs=1e-6)
    for eta in (lesson["eta"], answers["sn_ratios"](x, output)):
        assert eta == pytest.approx([1.970588, 0, 0.251395], abs=1e-6)
    assert lesson["strength"] == pytest.approx([53.2717, 42.7080], abs=1e-4)
    fitted = np.array([answers["weighted_estimate"](row, beta, eta) for row in x])
    assert answers["overall_sn"](fitted, output) == pytest.approx(2.0563, abs=1e-4)


def test_the_lessons_ta_method_is_that_of_the_exercises(lesson, answers):
    rows, output = lesson["ten_rows"], lesson["ten_readings"]
    expected = lesson["ta_method"](rows[1:], output[1:], rows[:1])[0]
    assert answers["left_out_estimates"](rows, output)[0] == pytest.approx(expected)


def test_the_rt_method_gives_the_values_worked_by_hand(lesson):
    usual, new = lesson["usual_stroke"], lesson["new_strokes"]
    assert (usual @ new[1], usual @ usual) == pytest.approx((39.22, 39.3624))
    by_hand = [39.22 / 39.3624, np.sqrt((42 - 39.0781) / 3)]
    assert lesson["size_and_shape"](usual, new)[1] == pytest.approx(by_hand, abs=1e-5)
    assert lesson["rt_d2"](lesson["strokes"], new) == pytest.approx([1.2006, 60.46], rel=1e-4)


def test_the_answers_under_the_slider(lesson):
    ta, squares = "ta_method", "least_squares"
    assert all(error(lesson, ta, 10, seed) < error(lesson, squares, 10, seed) for seed in range(10))
    assert error(lesson, squares, 100, 0) < 0.7 * error(lesson, ta, 100, 0)
    assert error(lesson, ta, 100, 0) > 0.8 * error(lesson, ta, 10, 0)
    assert error(lesson, squares, 33, 0) > 1.2 * error(lesson, squares, 20, 0)


@pytest.mark.filterwarnings("error")
def test_every_position_of_the_sliders_gives_an_estimate(lesson):
    for n in range(6, 101):
        for method in ("ta_method", "least_squares"):
            assert all(np.isfinite(error(lesson, method, n, seed)) for seed in range(10))


def test_who_wins_with_how_many_rows(lesson):
    def ratio(rival, n):
        median = lesson["median_error"]
        return median(lesson["ta_method"], n) / median(lesson[rival], n)

    assert 0.4 < ratio("least_squares", 10) < 0.6
    assert ratio("least_squares", 40) < 1 < ratio("least_squares", 50)
    assert all(0.85 < ratio("best_single_sensor", n) < 1.15 for n in (10, 100))


def test_the_steam_gets_nearly_all_the_weight(lesson, answers):
    rows, output = lesson["sensors"], lesson["temperature"]
    eta = answers["sn_ratios"](rows - rows.mean(axis=0), output - output.mean())
    names = np.delete(PLANT_VARIABLES, lesson["target"])
    assert (
        eta[np.isin(names, ["stripper steam valve", "stripper steam flow"])].sum() > 0.9 * eta.sum()
    )


@pytest.mark.parametrize("n", [10, 100])
def test_for_the_reactor_temperature_the_mean_is_better(lesson, rng, n):
    target = PLANT_VARIABLES.index("reactor temperature")
    true_values, later = lesson["later"][:, target], np.delete(lesson["later"], target, axis=1)
    errors = {"ta_method": [], "just_the_mean": []}
    for _ in range(30):
        rows = rng.permutation(lesson["plant"])[:n]
        for name, found in errors.items():
            estimates = lesson[name](np.delete(rows, target, axis=1), rows[:, target], later)
            found.append(lesson["rmse"](estimates, true_values))
    assert np.median(errors["ta_method"]) > np.median(errors["just_the_mean"])


def test_the_digits(lesson):
    rt, ruler = lesson["rt_auc"], lesson["ruler_auc"]
    assert np.round([rt[1], rt[5], rt.mean(), ruler.mean()], 2).tolist() == [0.98, 0.64, 0.82, 0.83]
    assert lesson["rt_d2"](lesson["ones"], lesson["perfect"][None])[0] > lesson["limit"]


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("slopes", ([[-2, 1], [4, 1]], [-1, 2]), [2, 0.2]),
        ("sn_ratios", ([[-1, 1], [1, 1], [3, 0]], [-1, 1, 2]), [10.5, 0]),
        ("weighted_estimate", ([2, 5, 4], [2, 0, 0.5], [3, 0, 1]), 2.75),
        ("overall_sn", ([-1, 1, 3], [-1, 1, 2]), 10.21),
        ("left_out_estimates", ([[1], [2], [4], [5]], [10, 30, 40, 60]), [14.6, 20.3, 49.7, 55.4]),
        ("worst_position", ([[1, 2, 3, 2]], [2, 4, 6, 1]), 3),
    ],
)
def test_the_examples_in_the_exercises(answers, name, inputs, expected):
    assert answers[name](*map(np.array, inputs)) == pytest.approx(expected, abs=0.05)
