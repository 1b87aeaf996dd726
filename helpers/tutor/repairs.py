"""Find a slip by trying small changes to the learner's own code, until every input passes."""

import itertools
import re
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType

from helpers.text import tr
from helpers.tutor import edits
from helpers.tutor.exercise import Function
from helpers.tutor.learner_code import own_functions, source, steps, with_changes

SEARCH_SECONDS = 0.25
# Code that uses one of these acts on the world, so it is not run hundreds of times.
SIDE_EFFECTS = {"plt", "input", "display", "os", "shutil", "unlink", "rename", "mkdir"}
FILE_TOOLS = {"open", "savetxt", "save", "to_csv", "write_text", "Path"}
CANCELS = re.compile(r"\b([a-z]\w*) *[-/] *\1 *[]):]")  # (x - x) may pass, but teaches nothing


def _kinds() -> dict[Callable[[edits.Text], Iterator[edits.Edit]], str]:
    return {
        edits.indentation: tr("The indentation decides what is inside a loop or an `if`."),
        edits.lost_results: tr("A result is kept only if it is stored or returned."),
        edits.habits: tr("Python may read this in another way than you meant."),
        edits.axes: tr("Axis 0 goes down the columns, and axis 1 along the rows."),
        edits.brackets: tr("Brackets decide what belongs together."),
        edits.removals: tr("It may have one step too many."),
        edits.operators: tr("Check the operator, and what is on each side of it."),
        edits.tools: tr("Check which function is called."),
        edits.numbers: tr("Check the number."),
        edits.order: tr("Check the order."),
        edits.variables: tr("Check which value is used where."),
        edits.additions: tr("It may need one more step."),
    }


def variants(text: edits.Text, changes: Iterator[edits.Edit]) -> Iterator[str]:
    """Each change alone. Then equal changes together, because a slip is often made twice."""
    alike = defaultdict(list)
    for edit in dict.fromkeys(changes):
        alike[text.source[edit.start : edit.end].strip(), edit.new.strip()].append(edit)
        yield text.edited(edit)
    yield from (text.edited(*group) for group in alike.values() if len(group) > 1)


def compiled(definition: str) -> CodeType | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = compile(definition, "<repair>", "exec")
    except SyntaxError:
        return None
    return next(code for code in module.co_consts if isinstance(code, CodeType))


def find_repair(
    function: FunctionType, passes: Callable[[Function], bool], leave: list[str], may_add: bool
) -> str:
    """The words for the first change that `passes`, or "". It changes no function in `leave`."""
    own = own_functions(function)
    used = {str(step.argval) for f in own.values() for step in steps(f.__code__)}
    if used & SIDE_EFFECTS:
        return ""
    kinds = _kinds()
    if used & FILE_TOOLS:
        del kinds[edits.variables]  # it could change which file is opened
    if not may_add:
        del kinds[edits.additions]
    sources = {name: source(f) for name, f in own.items() if name not in leave}
    texts = {name: edits.Text(text) for name, text in sources.items() if text and compiled(text)}

    def works(name: str, lines: list[str]) -> bool:
        code = compiled("\n".join(lines))
        return code is not None and passes(with_changes(function, {name: code}, own))

    deadline = time.process_time() + SEARCH_SECONDS
    for kind, (name, text) in itertools.product(kinds, texts.items()):
        for variant in variants(text, kind(text)):
            if time.process_time() > deadline:
                return ""
            new = variant.split("\n")
            if CANCELS.findall(variant) == CANCELS.findall(text.source) and works(name, new):
                for i, line in enumerate(text.lines):  # take back each change that is not needed
                    fewer = [*new[:i], line, *new[i + 1 :]]
                    if fewer not in (new, text.lines) and works(name, fewer):
                        new = fewer
                return _describe(own[name].__code__, text.lines, new, kinds[kind])
    return ""


def _describe(code: CodeType, old: list[str], new: list[str], advice: str) -> str:
    changed = [i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
    return tr(
        "Look at line {line}, in {name}:\n{old}\n{advice} Every test input passes with:\n{new}",
        line=code.co_firstlineno + changed[0],
        name=code.co_name,
        old="\n".join(old[i] for i in changed),
        advice=advice,
        new="\n".join(new[i] if new[i].strip() else tr("    (no such line)") for i in changed),
    )
