import numpy as np
import pytest

from helpers import UnitSpace, calibrated_limit, sweep_thresholds


def test_published_limit_for_new_rows(rng):
    """R's qcc, boiler example, on Hotelling's T² scale."""
    limit = UnitSpace.fit(rng.normal(size=(25, 8))).theoretical_limit(0.001)
    assert limit * 8 * 24 / 25 == pytest.approx(70.02943, abs=1e-5)


def test_limits_keep_their_promise_in_simulation(rng):
    exact, calibrated = [], []
    for _ in range(1000):
        space = UnitSpace.fit(rng.normal(size=(30, 10)))
        exact.append(space.d2(rng.normal(size=(50, 10))) > space.theoretical_limit(0.05))
        calibrated.append(rng.lognormal(size=50) > calibrated_limit(rng.lognormal(size=39), 0.05))
    assert np.mean(exact) == pytest.approx(0.05, abs=0.006)
    assert np.mean(calibrated) == pytest.approx(0.05, abs=0.006)


@pytest.mark.parametrize(
    ("m", "rate", "rank"),
    [(99, 0.01, 99), (99, 0.29, 71), (9, 0.7, 3), (960, 0.01, 952), (2, 1 / 3, 2)],
)
def test_rank_is_not_upset_by_rounding(rng, m, rate, rank):
    assert calibrated_limit(rng.permutation(m) + 1, rate) == rank


def test_too_few_scores():
    with pytest.raises(ValueError, match="at least 99 normal rows, and there are 98"):
        calibrated_limit(np.arange(98), 0.01)


@pytest.mark.parametrize("rate", [0, 1, 5, -0.1, np.nan, "1%", None])
def test_bad_rates(rate):
    with pytest.raises(ValueError, match="For 1%, write 0.01"):
        calibrated_limit(np.arange(200), rate)
    with pytest.raises(ValueError, match="For 1%, write 0.01"):
        UnitSpace.fit([1, 2, 4]).theoretical_limit(rate)


@pytest.mark.parametrize(
    ("scores", "message"), [([], "shape"), ([1, np.nan], "Row 1"), ([[1]], "shape")]
)
def test_bad_scores(scores, message):
    with pytest.raises(ValueError, match=message):
        sweep_thresholds([1, 2], scores)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_sweep_agrees_with_scikit_learn(rng, decimals):
    metrics = pytest.importorskip("sklearn.metrics")
    normal, anomalies = rng.normal(size=300).round(decimals), rng.normal(1, 1, 80).round(decimals)
    truth, scores = np.arange(380) >= 300, np.r_[normal, anomalies]
    precision, recall, _ = metrics.precision_recall_curve(truth, scores)
    sweep = sweep_thresholds(normal, anomalies)
    assert sweep.precision == pytest.approx(precision)
    assert sweep.recall == pytest.approx(recall)
    assert sweep.auc == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert sweep.f.max() == pytest.approx(metrics.f1_score(truth, scores > sweep.best_threshold))
    assert sweep_thresholds(normal, anomalies, sweep.thresholds).f == pytest.approx(sweep.f)


def test_a_given_grid_keeps_its_order_and_may_flag_nothing():
    sweep = sweep_thresholds([1, 2, 2], [2, 3], [9, 2, 0])
    assert sweep.precision == pytest.approx([1, 1, 0.4])
    assert sweep.recall == pytest.approx([0, 0.5, 1])
    assert sweep.f == pytest.approx([0, 2 / 3, 4 / 7])
