"""A full-width or look-alike character gets one plain line, and no other error does."""

import pytest
from jupyter_client.manager import start_new_kernel

from tests.classroom.tutor.cells import check_code
from tools.notebooks import ROOT


@pytest.fixture(scope="module")
def run():
    """Runs a cell in a real kernel, and gives the name of its error and what it printed."""
    manager, client = start_new_kernel(cwd=ROOT)

    def run_cell(code):
        outputs = []
        client.execute_interactive(code, output_hook=outputs.append, stop_on_error=False)
        errors = [out["content"]["ename"] for out in outputs if out["msg_type"] == "error"]
        texts = [out["content"]["text"] for out in outputs if out["msg_type"] == "stream"]
        return errors, "".join(texts)

    run_cell(
        "import io, numpy as np\nfrom helpers import check\nx = y = 温度 = データ = np.ones(3)"
    )
    yield run_cell
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    ("code", "line", "marked", "cure"),
    [
        ("a\u3000= 1", 1, "a【\u3000】= 1", "Delete it"),
        ("def f(x):\n\u3000\u3000return x", 2, "【\u3000】\u3000return", "Delete it"),
        ("a = 1\u200b", 1, "1【\u200b】", "Delete it"),
        ("print（1）", 1, "print【（】1", "`(`"),
        ("print('（温度）'）", 1, "'【）】", "`)`"),
        ("# 平均（℃）\na = ２０", 2, "【２０】", "`20`"),
        ("a = 1０", 1, "1【０】", "`0`"),
        ("a = −32768", 1, "【−】", "`-`"),
        ("a = x ー 1", 1, "【ー】", "`-`"),
        ("abs(x ー y ー 1)", 1, "x 【ー】", "`-`"),
        ("abs(データ ー 1)", 1, "データ 【ー】", "`-`"),
        ("a = 1\nb = xー1", 2, "x【ー】1", "`-`"),
        ("a = 温度ー1", 1, "温度【ー】1", "`-`"),
        ("x.Tー1", 1, "T【ー】1", "`-`"),
        ("def f(x):\n    return ーx\nf(1)", 2, "【ー】x", "`-`"),
        ("def f(x):\n    ｒｅｔｕｒｎ x", 2, "【ｒｅｔｕｒｎ】", "`return`"),
        ("def f(x):\n    ｒｅｔｕｒｎ(x)\nf(1)", 2, "【ｒｅｔｕｒｎ】", "`return`"),
        ("a = Ｔｒｕｅ", 1, "【Ｔｒｕｅ】", "`True`"),
        ("a = “text”", 1, "【“】", '`"`'),
        ('a = "油温、圧力”', 1, "【”】", '`"`'),
        ("x ≦ 2", 1, "【≦】", "`<=`"),
        ("np。mean(x)", 1, "【。】", "`.`"),
        ("2 * π", 1, "【π】", "`np.pi`"),
        ("np.loadtxt(\n    io.StringIO('1,2'),\n    delimiter='、',\n)", 3, "'【、】'", "mean `,`"),
        ("comma = '，'\nnp.loadtxt(io.StringIO('1,2'), delimiter=comma)", 1, "【，】", "mean `,`"),
        ("%precision 3\nif x.any()：\n    pass", 2, "【：】", "`:`"),
    ],
)
def test_a_cell_gets_one_line_and_keeps_its_error(run, code, line, marked, cure):
    errors, printed = run(code)
    assert len(errors) == 1 and printed.count("\n") == 1
    assert f"Line {line} " in printed and marked in printed and cure in printed


@pytest.mark.parametrize(
    "code",
    [
        "モーター + 1",
        "ｘ + ｕｎｋｎｏｗｎ",
        "ｘ +",
        "一覧 + 統一",
        "ｘ温度",
        "label = '（s）'\n1 / 0",
        "データ[9]  # （１０番目）",
        "{'油温': 1}['圧力（kPa）']",
        "print('D²：', 1 / 0)",
        "a = '“温度”、D²' 1",
        "if ｘ\n    a = 'it’s'",
        "a = (1,",
    ],
)
def test_japanese_that_is_not_the_cause_is_not_blamed(run, code):
    errors, printed = run(code)
    assert len(errors) == 1 and printed == ""


def test_a_cell_that_works_gets_nothing(run):
    assert run("ｚ = '１、２'") == ([], "")


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("def rectify(x):\n    return (abs(x) + xー0) / 2", "x【ー】0"),
        ("def to_kelvin(c):\n    cー= -273.15\n    return c", "c【ー】="),
        ("def rms(x):\n    ｒｅｔｕｒｎ (x**2).mean() ** 0.5", "【ｒｅｔｕｒｎ】"),
        ("def load_log(path):\n    return np.loadtxt(path, delimiter='、', skiprows=2)", "【、】"),
        ("def read_names(path):\n    return path.read_text().split()[2].split('，')", "【，】"),
        ("def verdicts(d2, limit):\n    return ['not\u3000scored'] * len(d2)", "【\u3000】"),
    ],
)
def test_a_check_names_the_character(code, marked):
    message = check_code(code).message
    assert "Line 2 " in message and marked in message and "Names from the lesson" not in message


def test_a_check_does_not_blame_a_comment_or_a_docstring():
    code = 'def rms(x):\n    """Not −1.\n\n    "（x）" is an array.\n    """\n    return 1  # （1）'
    assert "【" not in check_code(code).message
