"""Every lesson's exercises: what passes, and what each wrong answer is told."""

import re

import pytest

from helpers import check, hint
from mt_classroom.tutor import checking
from mt_classroom.tutor.exercise import by_lesson, by_name
from tests.classroom.tutor.cells import (
    COMPARED,
    LESSON_OF,
    answer_file,
    check_code,
    exercise_in,
    label,
    run_cell,
    solution,
)
from tools.notebooks import ROOT, read


def each(kind, having="code"):
    answers = [a for n in by_lesson() for a in answer_file(n).get(kind, []) if having in a]
    return pytest.mark.parametrize("answer", answers, ids=lambda a: label(exercise_in(a["code"])))


def named(name, function):
    answer = lambda *inputs: function(*inputs)  # noqa: E731
    answer.__name__ = name
    return answer


@pytest.mark.parametrize("name", COMPARED, ids=label)
def test_each_known_mistake_gets_its_own_message(name):
    exercise = by_name()[name]
    messages = exercise.mistakes | exercise.suspects
    assert len(messages) >= 3
    for words, versions in messages.items():
        for version in versions if isinstance(versions, tuple) else (versions,):
            result = check(named(name, version))
            assert result.status == "failed", words
            assert words in result.message


@pytest.mark.parametrize("name", [name for name in by_name() if LESSON_OF[name]], ids=label)
def test_the_worked_solution_passes_and_there_are_three_hints(name, capsys):
    """The notebook's solution is written apart from the check's answer, so each tests the other."""
    imports, functions = solution(LESSON_OF[name])
    names = run_cell("\n".join([imports, *functions.values()]), {})
    assert check(names[name]).status == "passed"
    hint(name, 3)
    shown, hints = capsys.readouterr().out, by_name()[name].hints
    assert len(set(hints)) == 3 and all(text in shown for text in hints)
    assert "..." in hints[2]


def test_lessons_have_five_to_eight_exercises_with_unique_names():
    assert all(5 <= len(names) <= 8 for number, names in by_lesson().items() if number)
    assert len(by_name()) == sum(map(len, by_lesson().values()))


@each("wrong")
def test_wrong_answers_are_explained_even_without_their_source(answer):
    result = check_code(answer["code"], keep_source=False)
    assert result.status == "failed"
    assert answer["says"] in result.message


@each("wrong", having="repair")
def test_a_slip_is_pointed_at_and_corrected_only_when_asked(answer, capsys):
    checking._hints_given.clear()
    message = check_code(answer["code"]).message
    assert "Look at line" in message and "passes with" not in message
    capsys.readouterr()
    hint(exercise_in(answer["code"]), 4)
    assert answer["repair"] in capsys.readouterr().out


@each("right")
def test_other_right_answers_pass(answer):
    assert check_code(answer["code"]).status == "passed"


@pytest.mark.parametrize("path", sorted((ROOT / "exercises").glob("*.ipynb")), ids=lambda p: p.stem)
def test_what_a_learner_would_paste_from_a_task_is_code(path):
    text = "\n".join(cell.source for cell in read(path).cells)
    assert not re.findall(r"−\d{3,}|`[^`\s]*[−×÷≤≥][^`\s]*`", text)
