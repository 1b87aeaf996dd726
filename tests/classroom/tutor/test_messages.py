"""What `check`, `hint` and `tally` say, whatever the exercise."""

import pytest

from helpers import check, hint, tally
from mt_classroom.tutor import checking
from mt_classroom.tutor.exercise import by_name
from tests.classroom.tutor.cells import check_code, exercise_in, run_cell, solution


@pytest.fixture(autouse=True)
def fresh_notebook():
    checking._latest.clear()
    checking._hints_given.clear()
    checking._repairs.clear()


@pytest.mark.parametrize("body", ["...", "pass", '"""Doc."""', "raise NotImplementedError"])
def test_not_attempted(body):
    assert check_code(f"def standardize(x):\n    {body}").status == "not attempted"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("print(x.shape)", "printed, at the start:\n  (6, 2)"),
        ("x -= x.mean(axis=0); return x / x.std(axis=0)", "changes its input `x`"),
        ("return x - ...", "`...` is still in your code"),
        ("return {'z': x}", "wrong type"),
        ("return (row for row in x)", "wrong type"),
        ("return [[1], [2, 3]]", "not all of the same length"),
        ("z = []; z += [z, z, z]; return z", "wrong type"),
        ("return np.array([x, None], dtype=object)", "wrong type"),
        ("return 'z'", "numbers, not text"),
        ("return x[0]", "wrong shape"),
        ("return x * np.nan", "nan or inf"),
        ("return x * 0 + 7", "Your [0, 0] is 7, expected -1.46385"),
        ("return (x - x.mean(0)) / x.std(0) * 1.00002", "is -1.46388, expected -1.46385"),
        ("return (x - x.mean(0)) / x.std(0, ddof=1)", "every value is 0.91 times"),
        ("return standardize(x)", "RecursionError"),
        ("raise SystemExit", "SystemExit"),
        ("return x / x.sdt(axis=0)", "line 2, in standardize: return x / x.sdt(axis=0)"),
        ("return np.ln(x)", "np.log"),
        ("return np.inv(x)", "np.linalg.inv"),
        ("return np.zeros(len(x), 2)", "np.zeros((n, k))"),
        ("return UnitSpace.fit(x)", "from helpers import UnitSpace"),
    ],
)
def test_every_kind_of_failure_is_explained(body, says):
    result = check_code(f"def standardize(x):\n    {body}")
    assert result.status == "failed"
    assert says in result.message


D2 = """def mahalanobis_d2(normal, rows):
    k = normal.shape[1]
    zn = (normal - normal.mean(axis=0)) / normal.std(axis=0)
    z = (rows - normal.mean(axis=0)) / normal.std(axis=0)
    R = {}
    return (z @ np.linalg.inv(R) * z).sum(axis=1) / k
"""


@pytest.mark.parametrize(
    ("code", "says", "never"),
    [
        (D2.format("zn.T @ zn / k"), "Look at line 5", "number of rows"),
        (D2.format("np.cov(zn.T)"), "Look at line 5", "standard deviation"),
        ("def share_inside(distance):\n return 1 - np.exp(-distance*2 / 2)", "operator", "as if"),
        ("def collapsed(m, log_variance, c):\n return log-variance", "'log_variance'", "np.log"),
        ("def limit_for(one_in):\n return np.sqrt(-one_in)", "nan", "not p"),
        ("def correlations_with(x, quality):\n return np.corrcoef(x, quality)", "line 2", "append"),
        ("def read_names(path):\n return path.read_text().index('?')", "line 2", "no quotes"),
        ("def read_names(path):\n return list(open(path)).split(',')", "line 2", "not an array"),
        ("def verdicts(d2, limit):\n if d2 > limit: return 'a'", "one True or False", "&"),
        (
            "def verdicts(d2, limit):\n r = []\n for v in d2: r = r.append(v)",
            "gives None",
            "cannot append",
        ),
    ],
)
def test_it_names_no_mistake_that_was_not_made(code, says, never):
    message = check_code(code).message
    assert says in message and never not in message


def test_a_guess_is_called_a_guess():
    assert "yours may be another" in check_code(D2.format("np.cov(zn.T)"), False).message


@pytest.mark.parametrize("keep_source", [True, False])
def test_an_unknown_mistake_shows_the_input_the_result_and_each_step(keep_source):
    code = "def rms(x):\n    big = x[x > 0]\n    top = big.max()\n    return top"
    message = check_code(code, keep_source).message
    for part in ("np.array([2, -1, 0, 3, -4])", "Expected: 2.44949", "big, shape (2,): [2, 3]"):
        assert part in message
    assert "top: 3" in message and 'hint("rms")' in message


SUM_FOR_MEAN = "def rms(x):\n    squares = x**2\n    return np.sqrt(squares.sum())"


def test_the_corrected_line_comes_only_after_the_third_hint(capsys):
    for number in (1, 2, 3):
        message = check_code(SUM_FOR_MEAN).message
        assert "Look at line 3" in message and "which function" in message
        hint("rms", number)
        assert "squares.mean()" not in capsys.readouterr().out
    assert "return np.sqrt(squares.mean())" in check_code(SUM_FOR_MEAN).message


def test_the_corrected_line_is_that_of_the_latest_check(capsys):
    check_code(SUM_FOR_MEAN)
    hint("rms", 4)
    assert "squares.mean()" in capsys.readouterr().out
    check_code("def rms(x):\n    ...")
    hint("rms", 4)
    assert "no single line" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "says", "never"),
    [
        ("def rise_in_db(before, after):\n    return 10 * np.log10(after / before)**2",
         "((after / before)**2)", ")*2"),
        ("def neighbour_correlation(values):\n"
         "    return np.corrcoef(values[:-1], values[1:])[0, 0]", "[1, 0]", "-1, 0"),
        ("def frame_kurtosis(frames):\n    size = frames.shape[0]\n"
         "    c = frames - frames.mean(axis=1, keepdims=True)\n"
         "    return (c**4).sum(axis=1) / size / c.var(axis=1)**2", "shape[1]", "shape\n"),
    ],
)  # fmt: skip
def test_the_correction_is_one_that_a_teacher_would_give(code, says, never, capsys):
    check_code(code)
    capsys.readouterr()
    hint(exercise_in(code), 4)
    shown = capsys.readouterr().out
    assert says in shown and never not in shown


def test_the_line_of_an_error_is_shown_beside_the_line_of_the_slip():
    code = "def standardize(x):\n    m = x.mean(axis=1)\n    return (x - m) / x.std(axis=0)"
    message = check_code(code).message
    assert "Your line 3" in message and "Look at line 2" in message


def test_a_number_that_suits_one_input_is_not_called_close():
    assert "digits" not in check_code("def limit_for(one_in):\n    return 2.996").message


@pytest.mark.parametrize("opening", ["file = open(path, 'w')", "file = Log(open(path, 'w'))"])
def test_a_file_that_is_left_open_counts(opening):
    code = f"""class Log:
    def __init__(self, file):
        self.write = file.write
def save_log(path, values, seconds):
    {opening}
    file.write("time,value\\n")
    for i, value in enumerate(values):
        file.write(f"{{i * seconds}},{{value}}\\n")"""
    assert check_code(code)


@pytest.mark.parametrize("value", ["lambda x: root(x, 2)", "functools.partial(root, power=2)"])
def test_an_answer_is_known_by_the_name_that_it_was_given(value):
    code = "import functools\ndef root(x, power):\n    return (x**power).mean() ** (1 / power)\n"
    names = run_cell(f"{code}rms = {value}\nresult = check(rms)", {"check": check})
    assert names["result"].status == "passed"


def test_rounding_noise_is_not_called_a_multiple_of_the_right_result():
    code = "def wave(t, amplitude, frequency):\n return np.sin(2 * np.pi) * t"
    assert "times what" not in check_code(code, keep_source=False).message


def test_a_slip_in_a_helper_is_found_and_the_learners_code_stays_as_it_was():
    code = "def square(v):\n    return v * 2\ndef rms(x):\n    return square(x).mean() ** 0.5"
    names = run_cell(code, {})
    assert "line 2, in square" in check(names["rms"]).message
    assert names["square"](5) == 10


@pytest.mark.parametrize(
    ("earlier", "says"),
    [
        ("", "`load_log`, which does not exist yet"),
        ("def load_log(path):\n    ...", "`load_log`, which you have not written yet"),
        (
            "def load_log(path):\n    return np.loadtxt(path, delimiter=',', skiprows=3)",
            "`load_log`, which does not pass its own check",
        ),
    ],
)
def test_an_earlier_answer_is_named_as_the_cause(earlier, says):
    result = check_code(earlier + "\n" + solution(2)[1]["column_range"])
    assert result.status == "failed" and says in result.message


def test_an_earlier_answer_is_found_through_another():
    functions = solution(3)[1]
    wrong = functions["standardize_like"].replace("normal.std", "rows.std")
    message = check_code("\n".join([wrong, functions["mahalanobis_d2"], functions["most_unusual"]]))
    assert "`standardize_like`" in message.message


def test_a_right_earlier_answer_that_cannot_take_this_input_is_not_called_wrong():
    loops = """def standardize(x):
    z = np.zeros(x.shape)
    for j in range(x.shape[1]):
        z[:, j] = (x[:, j] - x[:, j].mean()) / x[:, j].std()
    return z
"""
    message = check_code(loops + solution(3)[1]["correlations_with"]).message
    assert "line 3, in standardize" in message and "passes its own check" in message


def test_misuse_is_explained(capsys):
    names = run_cell("def standardise(x): return x", {})
    assert "Did you mean standardize?" in check(names["standardise"]).message
    assert "no quotes or brackets" in check("standardize").message
    assert "def standardize(x):" in check_code("def standardize(a, b): return a").message
    hint("standardise")
    assert "Did you mean standardize?" in capsys.readouterr().out
    hint("standardize", 5)
    assert "three hints" in capsys.readouterr().out


def hints_shown(capsys):
    shown = capsys.readouterr().out
    return [text in shown for text in by_name()["rms"].hints]


def test_trying_an_answer_uses_up_no_hint(capsys):
    for body in ("...", "return 1", "return 2", "return 2"):
        check_code(f"def rms(x):\n    {body}", keep_source=False)
        hint("rms")
        assert hints_shown(capsys) == [True, False, False]
    hint("rms", 2)
    assert hints_shown(capsys) == [True, True, False]


def test_asking_again_adds_a_hint_and_keeps_the_others(capsys):
    for count in (1, 2, 3, 3):
        hint("rms")
        assert hints_shown(capsys) == [number < count for number in range(3)]


def test_tally_counts_the_latest_check_of_each_exercise():
    assert tally(1).status == "not attempted"
    for code in solution(1)[1].values():
        check_code(code)
    assert tally(1).status == "passed"
    check_code("def rms(x): return 0")
    assert tally(1).status == "failed"
    assert "6 of 7 passed" in tally(1).message
