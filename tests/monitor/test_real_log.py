"""What lesson 10 says about Baseline on the real plant log stays true."""

from helpers import Baseline, load_real_log

DAY = 288


def test_five_days_are_quiet_and_the_upset_is_named():
    table = load_real_log().drop(columns="tag9")
    baseline = Baseline.fit(table[: 5 * DAY])
    report = baseline.score(table[5 * DAY :])

    wandering = baseline.columns.query("use == 'wandering sensor'")["column"]
    assert list(wandering) == ["tag33", "tag37", "tag41", "tag42"]
    verdicts = report.table["verdict"].to_numpy()
    assert (verdicts[: 5 * DAY] == "anomaly").mean() < 0.025
    assert {"anomaly", "changed"} <= set(verdicts[5 * DAY :])
    worst = report.events.iloc[0]
    assert (str(worst["from"].date()), worst["cause"]) == ("2018-01-03", "tag42")
