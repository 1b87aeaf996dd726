import csv

import numpy as np
import pytest

from helpers import example_log, find_anomalies, read_table, widgets
from helpers.draw.plots import visible_alarms


def judge(log, **options):
    return find_anomalies(log[:1000], log[1000:], **options)


def test_the_example_shows_its_three_events():
    table = read_table(example_log(), missing=[-999])
    causes = find_anomalies(table[:960], table[960:]).table["main_cause"]
    assert causes[[1220, 1325, 1402]].tolist() == ["モータ電流", "振動", "設定速度"]


@pytest.mark.filterwarnings("error")
def test_a_users_text_stays_text(log, tmp_path):
    name = "=温度 $\\bad$ <b>"
    log = log.rename(columns={"a": name}).assign(**{"@label": "=1+1", "time": "9:00"})
    log.loc[1050, name] += 9
    report = judge(log)
    assert report._repr_png_().startswith(b"\x89PNG")
    assert "$ &lt;b&gt;" in report._repr_html_() and "$ <b>" not in report._repr_html_()
    path = report.save(tmp_path / "report.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header == ["row", "'@label", "time", "d2", "verdict", "main_cause", "reason"]
    assert rows[50][:3] + rows[50][4:6] == ["1050", "'=1+1", "9:00", "anomaly", f"'{name}"]


def test_save_replaces_nothing(log, tmp_path):
    log.to_csv(tmp_path / "input.csv", index=False)
    before = (tmp_path / "input.csv").read_bytes()
    with pytest.raises(ValueError, match="not overwritten"):
        judge(log).save(tmp_path / "input.csv")
    assert (tmp_path / "input.csv").read_bytes() == before
    saved = [
        judge(log, false_alarm_rate=r).save(tmp_path / "r.csv").name for r in (0.01, 0.01, 0.3)
    ]
    assert saved == ["r.csv", "r.csv", "r (2).csv"]


def test_a_long_chart_loses_no_alarm(rng):
    scores = rng.chisquare(5, 1_000_000) / 5
    scores[:100_000] += 20
    scores[777_777] = 9.5
    drawn = np.sort(visible_alarms(scores, scores > 5))
    alarms = np.flatnonzero(scores > 5)
    assert 777_777 in drawn and len(drawn) < 2000
    assert set(alarms * 600 // len(scores)) == set(drawn * 600 // len(scores))


def test_an_event_gives_its_cause_value_and_usual_range(log):
    log.loc[1090, "c"] += 20
    report = judge(log)
    worst = report.events.iloc[0]
    assert worst[["from", "verdict", "cause"]].tolist() == [1090, "anomaly", "c"]
    assert worst["value"] == log.loc[1090, "c"] and worst["highest D²"] == report.table["d2"].max()
    low, high = map(float, worst["usual range"].split(" to "))
    assert (low, high) == pytest.approx((log["c"][:1000].min(), log["c"][:1000].max()), 1e-4)


def test_a_quiet_report_has_no_events(log):
    report = find_anomalies(log, log.mean().to_frame().T)
    assert report.events.empty and "0 anomalies" in report._repr_html_()
    assert report._repr_png_() and widgets.report_causes(report).caption.value


def test_the_widget_and_the_table_agree_on_every_row():
    table = read_table(example_log(), missing=[-999])
    report = find_anomalies(table[:960], table[960:])
    widget = widgets.report_causes(report)
    for position, result in enumerate(report.table.itertuples()):
        caption = widget.update(position)
        assert f": {result.verdict}, D² = {result.d2:.2f}" in caption
        assert (result.d2 > report.limit) <= (result.verdict == "anomaly")
        if result.main_cause:
            assert report.causes_of(position, 1)[0][0] == result.main_cause
