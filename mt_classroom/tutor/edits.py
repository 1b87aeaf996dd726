"""Small changes to a function's text, each of which undoes a common slip. Likely ones first."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# Any member of a group may have been written for another.
OPERATORS = (
    "< <= > >=", "== !=", "+ -", "* /", "+ *", "- /", "* @", "/ // %", "& |", "and or", "+= -= =",
)  # fmt: skip
TOOLS = (
    "mean sum median", "std var", "max min argmax argmin", "max maximum minimum", "any all",
    "log log10 exp", "sin cos", "sort argsort", "cov corrcoef", "zeros ones", "floor ceil round",
    "column_stack vstack hstack array", "percentile quantile", "len np.sum",
)  # fmt: skip
TAKE_AN_AXIS = "sum mean median std var max min argmax argmin any all ptp norm diff cumsum delete"
ADDITIONS = (
    "{}.T", "{}[0]", "{}()", "{}.copy()", "{}.astype(float)", "np.array({})", "np.abs({})",
    "-{}", "~{}", "{} + 1", "{} - 1", "{} / 2", "2 * {}", "1 - {}", "{}**2", "np.sqrt({})",
)  # fmt: skip
# What Python reads otherwise than maths, Excel or MATLAB would: a pattern, and what was meant.
HABITS = (
    (r"([\w.]+(\[[^]]*\])?) *== *np\.nan", r"np.isnan(\1)"),
    (r"(?m)^( +\w+(\[.*\])? *)==", r"\1="),
    (r"=([+-])", r"\1="),
    (r"(\b\d+|\))\(", r"\1 * ("),
    (r"(?<=\w)\(([\w, ]+)\)", r"[\1]"),
    (r"\(\)", ""),
    (r"\w+ *= *(\w+\.(append|sort)\()", r"\1"),
    (r"(\w[\w.()]*)\.sort\(\)", r"np.sort(\1)"),
    (r"""["'](\w+)["']""", r"\1"),
    (r"(?m)^( +)if ", r"\1elif "),
    (r"\^", "**"),
    (r"len\((np\.where\(.*\))\)", r"len(\1[0])"),
)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Text:
    """A function's text and its tree, with the place of each part in the text."""

    def __init__(self, source: str) -> None:
        self.source, self.lines = source, source.split("\n")
        self.line_starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        function = ast.parse(source).body[0]
        assert isinstance(function, ast.FunctionDef)
        self.inputs = [argument.arg for argument in function.args.args]
        self.sizes = [f"len({name})" for name in self.inputs]
        self.nodes: list[Any] = [n for part in function.body for n in ast.walk(part)]
        self.calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        stored = [n.id for n in self.nodes if isinstance(n, ast.Name) and not is_read(n)]
        lists = re.findall(r"(\w+)(?:\.append| *\+= *\[)", source)  # one could end up in itself
        self.variables = [name for name in dict.fromkeys(self.inputs + stored) if name not in lists]

    def place(self, line: int, utf8_column: int) -> int:
        before = self.lines[line - 1].encode()[:utf8_column].decode()
        return self.line_starts[line - 1] + len(before)

    def start(self, node: Any) -> int:
        return self.place(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self.place(node.end_lineno, node.end_col_offset)

    def of(self, node: Any) -> str:
        return self.source[self.start(node) : self.end(node)]

    def replace(self, node: Any, new: str) -> Edit:
        return Edit(self.start(node), self.end(node), new)

    def edited(self, *edits: Edit) -> str:
        source = self.source
        for start, end, new in sorted(edits, reverse=True):
            source = source[:start] + new + source[end:]
        return source


def is_read(node: Any) -> bool:
    return isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)


def _others(word: str, groups: tuple[str, ...]) -> list[str]:
    related = " ".join(group for group in groups if word in group.split())
    return [new for new in related.split() if new != word]


def indentation(text: Text) -> Iterator[Edit]:
    """Move a block's last statement out of it, or a loop's first statement above it."""
    for block in text.nodes:
        if not isinstance(block, ast.For | ast.While | ast.If):
            continue
        margin = " " * block.col_offset
        first, last = block.body[0], (block.orelse or block.body)[-1]
        if block.lineno < last.lineno == last.end_lineno:
            yield Edit(text.line_starts[last.lineno - 1], text.start(last), margin)
        if isinstance(first, ast.Assign) and not isinstance(block, ast.If):
            header = text.source[text.start(block) : text.start(first)].rstrip()
            yield Edit(text.start(block), text.end(first), f"{text.of(first)}\n{margin}{header}")
        for after in text.nodes:
            if isinstance(after, ast.Assign | ast.AugAssign | ast.Expr):
                gap = text.source[text.end(block) : text.start(after)]
                if gap.isspace() and after.col_offset == block.col_offset:
                    indent = " " * (first.col_offset - block.col_offset)
                    yield text.replace(after, indent + text.of(after))


def lost_results(text: Text) -> Iterator[Edit]:
    """Return or store a value that is thrown away."""
    for node in text.nodes:
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            yield text.replace(node, "return " + re.sub(r"^print\((.*)\)$", r"\1", text.of(node)))
            for name in text.variables:
                yield text.replace(node, f"{name} = {text.of(node)}")


def habits(text: Text) -> Iterator[Edit]:
    for pattern, meant in HABITS:
        for found in re.compile(pattern).finditer(text.source, len(text.lines[0])):
            yield Edit(found.start(), found.end(), found.expand(meant))
    for node in text.nodes:
        if isinstance(node, ast.BoolOp):
            sign = " & " if isinstance(node.op, ast.And) else " | "
            yield text.replace(node, sign.join(_operand(text, value) for value in node.values))


def axes(text: Text) -> Iterator[Edit]:
    for call in text.calls:
        given = [word.value for word in call.keywords if word.arg == "axis"]
        for axis in "01":
            if given:
                yield text.replace(given[0], axis)
            elif getattr(call.func, "attr", " ") in TAKE_AN_AXIS.split():
                comma = ", " if call.args or call.keywords else ""
                yield Edit(text.end(call) - 1, text.end(call) - 1, f"{comma}axis={axis}")
        if text.of(call.func) == "len":
            yield text.replace(call, f"{_list(text, call.args)}.shape[1]")
    for node in text.nodes:
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Tuple):
            yield text.replace(node.slice, f":, {text.of(node.slice)}")


def brackets(text: Text) -> Iterator[Edit]:
    """Put brackets around any stretch of a formula, or around a call's inputs."""
    formulas = [n for n in text.nodes if isinstance(n, ast.BinOp | ast.Compare | ast.UnaryOp)]
    parts = [p for formula in formulas for p in ast.iter_child_nodes(formula) if is_read(p)]
    whole = {(text.start(node), text.end(node)) for node in formulas + parts}
    starts = sorted({text.start(node) for node in formulas + parts})
    ends = sorted({text.end(node) for node in formulas + parts})
    for start, end in itertools.product(starts, ends):
        stretch = text.source[start:end]
        balanced = stretch.count("(") == stretch.count(")")
        if stretch and balanced and "\n" not in stretch and (start, end) not in whole:
            yield Edit(start, end, f"({stretch})")
    for call in text.calls:
        if len(call.args) > 1:
            start, end = text.start(call.args[0]), text.end(call.args[-1])
            yield Edit(start, end, f"[{_list(text, call.args)}]")
    for node in formulas:
        if isinstance(node, ast.Compare) and len(node.ops) == 2:
            yield text.replace(node, "(" + re.sub(r" *([&|]) *", r") \1 (", text.of(node)) + ")")


def closing_brackets(text: Text) -> Iterator[Edit]:
    """Move an operation into a call, or out of it: f(a) / 2 and f(a / 2)."""
    ends = sorted({text.end(node) for node in text.nodes if isinstance(node, ast.BinOp)})
    for call in (call for call in text.calls if len(call.args) == 1 and not call.keywords):
        name, inner = text.of(call.func), call.args[0]
        for end in (end for end in ends if end > text.end(call)):
            if "\n" not in (rest := text.source[text.end(call) : end]):
                yield Edit(text.start(call), end, f"{name}({_operand(text, inner)}{rest})")
        if isinstance(inner, ast.BinOp):
            rest = text.source[text.end(inner.left) : text.end(inner)].lstrip(")")
            yield text.replace(call, f"{name}({text.of(inner.left)}){rest}")


def _list(text: Text, nodes: list[Any]) -> str:
    return ", ".join(map(text.of, nodes))


def operators(text: Text) -> Iterator[Edit]:
    for node in sorted(text.nodes, key=lambda node: not isinstance(node, ast.Compare)):
        if not isinstance(node, ast.BinOp | ast.Compare | ast.BoolOp | ast.AugAssign | ast.Assign):
            continue
        left, right, *_ = (p for p in ast.iter_child_nodes(node) if isinstance(p, ast.expr))
        between = text.source[text.end(left) : text.start(right)]
        old = between.strip("() \n")
        choices = _others(old, OPERATORS)
        if old == "*" and isinstance(left, ast.Constant):  # nobody meant 10 / x by 10 * x
            choices.remove("/")
        if old == "*" and (text.of(right) in ("2", "3", "4") or between.startswith(")")):
            choices.append("**")
        for new in choices:
            yield Edit(text.end(left), text.start(right), between.replace(old, new))
        if old in ("-", "/", "@"):
            yield Edit(text.start(left), text.end(right), text.of(right) + between + text.of(left))


def tools(text: Text) -> Iterator[Edit]:
    for call in text.calls:
        name = text.of(call.func).rpartition(".")[2]
        for new in _others(name, TOOLS):
            yield Edit(text.end(call.func) - len(name), text.end(call.func), new)


def numbers(text: Text) -> Iterator[Edit]:
    for node in text.nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, bool):
            yield text.replace(node, str(not node.value))
        elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            on_its_line = re.findall(r"\w+", text.lines[node.lineno - 1])
            names = [name for name in text.variables if name not in on_its_line]
            # A 0 or 1 is a position or a step. A larger number may be a size, or lack its sign.
            if node.value > 1:
                names += [f"-{node.value}"] if node.value >= 10 else text.sizes
            for new in (node.value + 1, node.value - 1, "np.inf", *names):
                yield text.replace(node, str(new))


def variables(text: Text) -> Iterator[Edit]:
    tools = {"np", *(text.of(call.func) for call in text.calls)}
    for node in text.nodes:
        if isinstance(node, ast.Name) and is_read(node) and node.id not in tools:
            yield from (
                text.replace(node, new) for new in text.variables + text.sizes if new != node.id
            )


def order(text: Text) -> Iterator[Edit]:
    for node in text.nodes:
        items = getattr(node, "elts", None) or getattr(node, "args", None)
        if isinstance(items, list) and len(items) == 2:
            yield Edit(text.start(items[0]), text.end(items[1]), _list(text, items[::-1]))


def removals(text: Text) -> Iterator[Edit]:
    """Leave out one statement, operation, call or option."""
    for node in text.nodes:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Break):
            yield text.replace(node, "")
        is_a_step = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Attribute)
        if is_a_step and not re.fullmatch(
            r"\w+\.shape\[-?\d\]", text.of(node)
        ):  # a shape is no size
            kept = [part for part in ast.iter_child_nodes(node) if is_read(part)]
            yield from (text.replace(node, _operand(text, part)) for part in kept)
    for call in text.calls:
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        for part in call.args[:1] + owner:
            yield text.replace(call, _operand(text, part))
        for word in call.keywords:
            rest = [part for part in call.args + call.keywords if part is not word]
            yield text.replace(call, f"{text.of(call.func)}({_list(text, rest)})")


def additions(text: Text) -> Iterator[Edit]:
    """Add one operation to a value. Whole values come before their parts."""
    tools = [call.func for call in text.calls]
    values = [n for n in text.nodes if is_read(n) and n not in tools and text.of(n) != "np"]
    whole = [node.value for node in text.nodes if isinstance(node, ast.Assign | ast.Return)]
    patterns = [*ADDITIONS, *(f"{{}} / {size}" for size in text.sizes)]
    patterns += [f"{name} {sign} {{}}" for sign in "&*" for name in text.inputs]
    alone = whole + [argument for call in text.calls for argument in call.args]
    parts = [n for n in values if n not in whole and not isinstance(n, ast.Constant | ast.Slice)]
    for nodes in (whole, parts):
        for pattern, node in itertools.product(patterns, filter(None, nodes)):
            new = pattern.format(text.of(node) if "({})" in pattern else _operand(text, node))
            yield text.replace(node, f"({new})" if " " in pattern and node not in alone else new)


def _operand(text: Text, node: Any) -> str:
    """The text of a value, in brackets if it could fall apart next to an operator."""
    loose = isinstance(node, ast.BinOp | ast.Compare | ast.BoolOp | ast.UnaryOp | ast.IfExp)
    return f"({text.of(node)})" if loose else text.of(node)
