"""What one cell holds: a number, a date or time, text, or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Kind = Literal["number", "date", "text", "empty"]

NO_VALUE = ("", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-")
SUMMARIES = {
    *("total", "subtotal", "grand total", "sum", "average", "ave", "avg", "mean", "median"),
    *("max", "maximum", "min", "minimum", "range", "count", "std", "stdev", "sd", "σ", "cpk"),
    *("usl", "lsl", "summe", "gesamt", "mittelwert", "std.abw"),
    *(
        "合計",
        "小計",
        "総計",
        "平均",
        "平均値",
        "最大",
        "最大値",
        "最小",
        "最小値",
        "標準偏差",
        "上限",
        "下限",
    ),
}
# Any word among numbers is a gap. These tell a row with no readings from a title or a footer.
ERROR_WORD = re.compile(r"#.*[!?]|[+-]?(OVER|BURN ?OUT|ERR|OL|inf)\w*|[-*+]{2,}|断線|欠測")
UNIT = re.compile(
    r"[(\[].*[)\]]|°.?|[%-]|\w{1,4}/\w{1,4}"  # (anything), °C, %, mm/s
    r"|[kMmμh]?(Pa|bar|Hz|[AVWNgms])|[CFKL]|rpm|ppm|psi|sec|deg ?[CFT]?"
)

_MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE_STARTS = (
    r"\d{1,4}(?P<mark>[-/.])\d\d?(?P=mark)\d{1,4}(?![\d.,])",  # 2026-03-02, 2.3.26
    r"\d+:\d\d|\d\d?/\d\d? \d|\d{8}[T ]\d",  # 9:00, 3/2 9:00, 20260302 0900
    r"\d+年\d+月|\d+月\d+日|\d+時\d+分",
    rf"\d\d?\.?[- ]{_MONTH}[- ]\d|{_MONTH} \d\d?,? \d",  # 2-Mar-2026, March 2, 2026
)
# A weekday may come first. What follows has no separator, except before milliseconds.
_DATE = re.compile(
    rf"([a-z]{{3,9}},? )?({'|'.join(_DATE_STARTS)})([^,;|\t]|, )*((?<=:\d\d),\d{{3}})?",
    re.IGNORECASE,
)
_ORDINARY = re.compile(r"-?[0-9.,]*")
_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-|[▲△] ?([\d.,]+)")  # as Excel can show -1.5


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)"
    return re.compile(rf"([+-] *)?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def plain(cell: str) -> str:
    """Without padding, and with full-width digits and signs made ordinary."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def _bare(cell: str) -> str:
    if _ORDINARY.fullmatch(cell):
        return cell
    cell = re.sub(r"""^'|^="|(?<=\d)("| ?%| ?°C)$""", "", plain(cell))
    negative = _NEGATIVE.fullmatch(cell)
    return negative.expand(r"-\1\2\3") if negative else cell


def to_number(cell: str, decimal: str) -> float | None:
    """None unless the whole cell is a number, with any thousands marks in their right places."""
    cell = _bare(cell)
    if not _NUMBER[decimal].fullmatch(cell):
        return None
    return float(re.sub(rf"[^\deE+\-{decimal}]", "", cell).replace(decimal, "."))


@lru_cache(4096)
def kind_of(cell: str) -> Kind:
    cell = _bare(cell)
    if cell in NO_VALUE:
        return "empty"
    if _NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell):
        return "text" if len(cell) > 15 and cell.isdigit() else "number"  # too long for a float
    return "date" if _DATE.fullmatch(cell) else "text"


def find_decimal(cells: Iterable[str]) -> tuple[str | None, str | None]:
    """The decimal mark that the cells show, if any, and a cell that could be read both ways."""
    only: dict[str, list[str]] = {".": [], ",": []}
    doubtful = None
    for cell in cells:
        bare = _bare(cell)
        marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(bare)]
        if len(marks) == 1:
            only[marks[0]].append(cell)
        elif marks and ("." in bare or "," in bare):
            doubtful = doubtful or cell.strip()
    rare, usual = sorted(only, key=lambda mark: len(only[mark]))
    if len(only[rare]) > 0.05 * len(only[usual]):
        raise ValueError(
            f"The numbers use two decimal marks, as in {only['.'][0]!r} and {only[','][0]!r}. "
            'Correct the file, or give decimal="." or decimal="," for the right one.'
        )
    return (usual if only[usual] else None), doubtful
