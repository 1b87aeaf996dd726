import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from helpers import UnitSpace, check, hint, sweep_thresholds, tally
from helpers.tutor import checking
from helpers.tutor.exercise import by_lesson, by_name

FILES = [
    tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml"))
]
ANSWERS = {kind: [a for file in FILES for a in file.get(kind, [])] for kind in ("wrong", "right")}
MISTAKES = [
    pytest.param(name, words, version, id=f"{name}-{i}-{j}")
    for name, exercise in by_name().items()
    for i, (words, versions) in enumerate(exercise.mistakes.items())
    for j, version in enumerate(versions if isinstance(versions, tuple) else (versions,))
]


@pytest.fixture(autouse=True)
def fresh_notebook():
    checking._latest.clear()
    checking._hints_given.clear()


def named(name, function):
    def answer(*inputs):
        return function(*inputs)

    answer.__name__ = name
    return answer


def check_code(code):
    tools = {"np": np, "Path": Path, "stats": stats}
    names = tools | {"UnitSpace": UnitSpace, "sweep_thresholds": sweep_thresholds}
    exec(code, names)
    return check(next(names[name] for name in by_name() if name in names))


@pytest.mark.parametrize(("name", "words", "mistake"), MISTAKES)
def test_each_known_mistake_gets_its_own_message(name, words, mistake):
    result = check(named(name, mistake))
    assert result.status == "failed"
    assert words in result.message


@pytest.mark.parametrize("name", by_name())
def test_each_exercise_is_complete(name, capsys):
    exercise = by_name()[name]
    assert len(exercise.mistakes) >= 3
    assert check(named(name, exercise.answer)).status == "passed"
    for number in (0, 1, 2, 2):
        hint(name)
        assert exercise.hints[number] in capsys.readouterr().out
    assert "..." in exercise.hints[2]


def test_lessons_have_five_to_eight_exercises_with_unique_names():
    assert all(5 <= len(by_lesson()[number]) <= 8 for number in range(1, 10))
    assert len(by_name()) == sum(map(len, by_lesson().values()))


@pytest.mark.parametrize(
    "answer", ANSWERS["wrong"], ids=lambda answer: answer["code"].split("(")[0]
)
def test_beginners_wrong_answers(answer):
    result = check_code(answer["code"])
    assert result.status == "failed"
    assert answer["says"] in result.message


@pytest.mark.parametrize(
    "answer", ANSWERS["right"], ids=lambda answer: answer["code"].split("(")[0]
)
def test_other_right_answers_pass(answer):
    assert check_code(answer["code"]).status == "passed"


@pytest.mark.parametrize("body", ["...", "pass", '"""Doc."""', "raise NotImplementedError"])
def test_not_attempted(body):
    assert check_code(f"def standardize(x):\n    {body}").status == "not attempted"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("print(x.shape)", "Your code printed:\n  (6, 2)"),
        ("x -= x.mean(axis=0); return x / x.std(axis=0)", "changes its input `x`"),
        ("return x - ...", "`...` is still in your code"),
        ("return {'z': x}", "wrong type"),
        ("return (row for row in x)", "wrong type"),
        ("return [[1], [2, 3]]", "wrong type"),
        ("return 'z'", "numbers, not text"),
        ("return x[0]", "wrong shape"),
        ("return x * np.nan", "nan or inf"),
        ("return x * 0 + 7", "Your [0, 0] is 7, expected -1.4639"),
        ("return (x - x.mean(0)) / x.std(0, ddof=1)", "every value is 0.91 times"),
        ("return standardize(x)", "RecursionError"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_every_kind_of_failure_is_explained(body, says):
    result = check_code(f"def standardize(x):\n    {body}")
    assert result.status == "failed"
    assert says in result.message


def test_an_error_shows_the_learners_line():
    def standardize(x):
        centred = x - x.mean(axis=0)
        return centred / x.sdt(axis=0)

    assert "return centred / x.sdt(axis=0)" in check(standardize).message


def test_misuse_is_explained(capsys):
    assert "Did you mean standardize?" in check(named("standardise", abs)).message
    assert "no quotes or brackets" in check("standardize").message
    assert "def standardize(x):" in check_code("def standardize(a, b): return a").message
    hint("standardise")
    assert "Did you mean standardize?" in capsys.readouterr().out


def test_tally_counts_the_latest_check_of_each_exercise():
    assert tally(3).status == "not attempted"
    for name, exercise in by_lesson()[3].items():
        check(named(name, exercise.answer))
    assert tally(3).status == "passed"
    check(named("standardize", abs))
    assert tally(3).status == "failed"
    assert "6 of 7 passed" in tally(3).message
