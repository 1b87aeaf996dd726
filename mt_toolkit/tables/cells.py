"""What one cell holds, and the words that say what a row or a column is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from helpers.text import quoted, refusal
from mt_toolkit.tables.stamps import is_stamp

Kind = Literal["number", "date", "text", "empty"]


def words(pattern: str) -> re.Pattern[str]:
    """A list of words, with | between them. Letter case does not matter."""
    return re.compile(pattern, re.IGNORECASE)


NO_VALUE = ("", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-")
# Any word among numbers is a gap. These tell a row with no readings from a title or a footer.
ERROR_WORD = words(
    r"#.*[!?]|[-*+#/?×]{2,}|断線|欠測|エラー|オーバー|[+-]?(OL|inf(inity)?|E-?\d\d?)"
    r"|[+-]?(over|under)( ?(flow|range|load))?|burn ?out|err(or)?[-. ]?\d*"
    r"|bad( input)?|no data|i/o timeout|comm fail"
)
UNIT = re.compile(
    r"[(\[].*[)\]]|[°゜ ゚]+.?|[%‰-]|%\w+|\w{1,4}/\w{1,4}|[yMdhHms/:. -]{5,}"  # °C, mm/s, hh:mm
    r"|[kMmμunhcd]?(Pa|bar|Hz|Wh|VA|Nm|[AVWNJLgmsΩ])|[CFKGth]|m[23]|dB\w?|pH|度|秒|分|個|回"
    r"|(?i:rpm|spm|ppm|psi|m?sec(ond)?s?|deg(rees?)? ?[CFT]?|celsius|fahrenheit|kelvin|percent"
    r"|(milli)?(volt|amp|ampere|watt|meter|metre)s?|counts?|pcs|hertz|pascal|newton)"
)
DATE_NAME = words(r"(^|[^a-z])date|^day$|datum|stamp|日時|日付|年月日|[^\d/]日$")
TIME_NAME = words(
    r"(date\W*)?(time|clock|t|ts|(uhr)?zeit|\w*時刻|(測定|計測|記録)?時間|時分秒?)"
    r"( of day)?(\W*(hh|UTC|GMT|JST).*)?"
)
ID_NAME = words(
    r"(^|[^a-z])(id|no|nr|lot|batch|code|serial|barcode|version|ver|rev|firmware)\W*$"
    r"|(?-i:[a-z]I[Dd])$|^(lot|batch|serial)\W?(no|number)|番号|品番|型番|ロット|コード|シリアル"
)
STATISTICS = {
    "sum": r"(sub|grand )?totals?|sum|(zwischen)?summe|gesamt|[合小総累日月]?計",
    "mean": r"ave(rage)?|avg|mean|mittelwert|平均値?",
    "max": r"max(imum)?|最[大高]値?",
    "min": r"min(imum)?|最[小低]値?",
    "median": r"median|中央値?",
    "std": r"sd|std|st(d|andard)?[. ]*(dev(iation)?|abw)|σ|標準偏差",
    "other": r"[ul][sc]l|cpk|[1-6]?(σ|sigma)|3s|range|count|(上限|下限|規格)値?",
}

_STATISTIC = re.compile("|".join(STATISTICS.values()))
_TO_SHAPE = bytes.maketrans(b"0123456789", b"1111111111")  # cells of one shape are of one kind
_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-|[▲△] ?([\d.,]+)")  # as Excel can show -1.5
_WRAPPING = re.compile(r"""^'|^="|(\d)("| ?%| ?°C)$""")  # '1.5, ="1.5" or 1.5%


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+|[0-9]+)"
    return re.compile(rf"(?:[+-] *)?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def plain(cell: str) -> str:
    """Without padding, and with full-width digits and signs made ordinary."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def names_a_time(name: str) -> bool:
    return bool(DATE_NAME.search(plain(name)) or TIME_NAME.fullmatch(plain(name)))


def label_of(cell: str) -> str:
    return plain(cell).lower().strip(".:#[]【】 ")


def is_statistic(cell: str) -> bool:
    return bool(_STATISTIC.fullmatch(label_of(cell)))


def marks_a_total(cell: str) -> bool:
    """Where a time should be, "2月 小計" marks a total too."""
    return is_statistic(cell) or plain(cell).endswith(("小計", "合計"))


def _bare(cell: str) -> str:
    cell = _WRAPPING.sub(r"\1", plain(cell))
    negative = _NEGATIVE.fullmatch(cell)
    return negative.expand(r"-\1\2\3") if negative else cell


def to_number(cell: str | float, decimal: str) -> float:
    """NaN unless the whole cell is a number, with any thousands marks in their right places."""
    if not isinstance(cell, str):
        return cell
    if cell.replace(decimal, "", 1).isdecimal():  # the usual case, and the quickest
        return float(cell.replace(",", "."))
    if not _NUMBER[decimal].fullmatch(cell):
        cell = _bare(cell)
        if not _NUMBER[decimal].fullmatch(cell):
            return float("nan")
    cell = cell.replace("," if decimal == "." else ".", "").replace(",", ".")
    return float(cell.replace(" ", "").replace("'", "").replace("’", ""))


@lru_cache(2**14)
def kind_of(cell: str) -> Kind:
    return _kind_of_shape(cell.encode().translate(_TO_SHAPE))


@lru_cache(4096)
def _kind_of_shape(shape: bytes) -> Kind:
    cell = _bare(shape.decode())
    if cell in NO_VALUE:
        return "empty"
    if _NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell):
        return "number"
    return "date" if len(cell) < 60 and is_stamp(cell) else "text"


def is_word(cell: str) -> bool:
    """Is it text, other than a word for a failed reading?"""
    return kind_of(cell) == "text" and not ERROR_WORD.fullmatch(plain(cell))


def find_decimal(cells: Iterable[str]) -> tuple[str | None, str | None]:
    """The decimal mark that the cells show, if any, and a cell that could be read both ways."""
    only: dict[str, list[str]] = {".": [], ",": []}
    doubtful = None
    for cell in cells:
        if "." not in cell and "," not in cell and cell.isascii():
            continue
        bare = cell if _NUMBER["."].fullmatch(cell) else _bare(cell)
        marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(bare)]
        if len(marks) == 1:
            only[marks[0]].append(cell)
        elif marks and ("." in bare or "," in bare):
            doubtful = doubtful or cell.strip()
    rare, usual = sorted(only, key=lambda mark: len(only[mark]))
    if len(only[rare]) > 0.05 * len(only[usual]):
        raise refusal(
            'Numbers such as {cells} use two decimal marks. Give decimal="." or decimal=",".',
            cells=quoted([only["."][0], only[","][0]]),
        )
    return (usual if only[usual] else None), doubtful
