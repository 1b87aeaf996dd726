"""No wrong answer passes: each small change to a worked solution fails, or changes nothing."""

import ast
import warnings

import numpy as np
import pytest

from mt_classroom.tutor import edits
from mt_classroom.tutor.attempts import attempt
from mt_classroom.tutor.repairs import variants
from mt_classroom.tutor.trial import Trial
from tests.classroom.tutor.cells import COMPARED, LESSON_OF, answer_file, label, run_cell, solution

KINDS = (
    edits.indentation,
    edits.axes,
    edits.brackets,
    edits.operators,
    edits.tools,
    edits.numbers,
    edits.order,
    edits.variables,
    edits.removals,
)


def compiled(code):
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile(code, "<mutant>", "exec")
    except SyntaxError:
        return None


def passes(trial, function, steps):
    pairs = zip(trial.cases, trial.expected, strict=True)
    return all(attempt(function, case, 60, steps).gives(right) for case, right in pairs)


def mutants(source):
    """Each changed version that Python can read, and that does not read as the original does."""
    text = edits.Text(source)
    changed = (variant for kind in KINDS for variant in variants(text, kind(text)))
    by_meaning = {ast.unparse(ast.parse(code)): code for code in changed if compiled(code)}
    by_meaning.pop(ast.unparse(ast.parse(source)), None)
    # On a single row of values, axis=0 is the same as no axis.
    return [code for code in by_meaning.values() if code.count("axis=0") <= source.count("axis=")]


def changed_line(source, mutant):
    pairs = zip(source.split("\n"), mutant.split("\n"), strict=False)
    return next(new.strip() for old, new in pairs if old != new)


@pytest.mark.parametrize("name", [name for name in COMPARED if LESSON_OF[name]], ids=label)
def test_only_equivalent_mutants_pass(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imports, functions = solution(LESSON_OF[name])
    names = run_cell("\n".join([imports, *functions.values()]), {})
    trial, source = Trial(name), functions[name]
    attempts = trial.run(names[name])
    assert not trial.failures(attempts)
    steps = 1000 + 3 * max(worked.steps for worked in attempts)
    assert len(mutants(source)) >= 3

    with np.errstate(all="ignore"):
        passing = {
            changed_line(source, mutant)
            for mutant in mutants(source)
            if passes(trial, run_cell(mutant, dict(names), False)[name], steps)
        }
    equivalent = answer_file(LESSON_OF[name]).get("equivalent", {}).get(name, [])
    unexplained = sorted(passing - set(equivalent))
    assert not unexplained, f"Add an input, or list under [equivalent]:\n{name} = {unexplained}"
