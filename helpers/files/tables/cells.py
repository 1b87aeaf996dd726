"""What one cell holds, and the words that say what a row or a column is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from helpers.files.tables.stamps import TO_SHAPE, match_stamp
from helpers.text import tr

Kind = Literal["number", "date", "text", "empty"]

NO_VALUE = ("", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-")
# Any word among numbers is a gap. These tell a row with no readings from a title or a footer.
ERROR_WORD = re.compile(
    r"#.*[!?]|[-*+#/?×]{2,}|断線|欠測|エラー|オーバー|[+-]?(OL|inf(inity)?|E-?\d\d?)"
    r"|[+-]?(over|under)( ?(flow|range|load))?|burn ?out|err(or)?[-. ]?\d*"
    r"|bad( input)?|no data|i/o timeout|comm fail",
    re.IGNORECASE,
)
UNIT = re.compile(
    r"[(\[].*[)\]]|[°゜ ゚]+.?|[%‰-]|%\w+|\w{1,4}/\w{1,4}|[yMdhHms/:. -]{5,}"  # °C, mm/s, hh:mm
    r"|[kMmμunhcd]?(Pa|bar|Hz|Wh|VA|Nm|[AVWNJLgmsΩ])|[CFKGth]|m[23]|dB\w?|pH|度|秒|分|個|回"
    r"|(?i:rpm|spm|ppm|psi|m?sec(ond)?s?|deg(rees?)? ?[CFT]?|celsius|fahrenheit|kelvin|percent"
    r"|(milli)?(volt|amp|ampere|watt|meter|metre)s?|counts?|pcs|hertz|pascal|newton)"
)
DATE_NAME = re.compile(
    r"(?<![a-z])date|^day$|datum|stamp|日時|日付|年月日|[^\d/]日$", re.IGNORECASE
)
TIME_NAME = re.compile(
    r"(date\W*)?(time|clock|t|ts|(uhr)?zeit|\w*時刻|(測定|計測|記録)?時間|時分秒?)"
    r"( of day)?(\W*(hh|UTC|GMT|JST).*)?",
    re.IGNORECASE,
)
ID_NAME = re.compile(
    r"(?<![a-z])(id|no|nr|lot|batch|code|serial|barcode|version|ver|rev|firmware)\W*$|(?-i:[a-z]I[Dd])$"
    r"|^(lot|batch|serial)\W?(no|number)|番号|品番|型番|ロット|コード|シリアル",
    re.IGNORECASE,
)

_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-|[▲△] ?([\d.,]+)")  # as Excel can show -1.5
_WRAPPING = re.compile(r"""^'|^="|(?<=\d)("| ?%| ?°C)$""")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+|[0-9]+)"
    return re.compile(rf"(?:[+-] *)?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def plain(cell: str) -> str:
    """Without padding, and with full-width digits and signs made ordinary."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def names_a_time(name: str) -> bool:
    return bool(DATE_NAME.search(plain(name)) or TIME_NAME.fullmatch(plain(name)))


def _bare(cell: str) -> str:
    cell = _WRAPPING.sub("", plain(cell))
    negative = _NEGATIVE.fullmatch(cell)
    return negative.expand(r"-\1\2\3") if negative else cell


def to_number(cell: str, decimal: str) -> float:
    """NaN unless the whole cell is a number, with any thousands marks in their right places."""
    if not _NUMBER[decimal].fullmatch(cell):
        cell = _bare(cell)
        if not _NUMBER[decimal].fullmatch(cell):
            return float("nan")
    cell = cell.replace("," if decimal == "." else ".", "").replace(",", ".")
    return float(cell.replace(" ", "").replace("'", "").replace("’", ""))


@lru_cache(2**14)
def kind_of(cell: str) -> Kind:
    return _kind_of_shape(cell.encode().translate(TO_SHAPE))


@lru_cache(4096)
def _kind_of_shape(shape: bytes) -> Kind:
    cell = _bare(shape.decode())
    if cell in NO_VALUE:
        return "empty"
    if _NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell):
        return "number"
    return "date" if "1" in cell and len(cell) < 60 and match_stamp(cell) else "text"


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
        raise ValueError(
            tr(
                "The numbers use two decimal marks, as in {point!r} and {comma!r}. Correct the "
                'file, or give decimal="." or decimal="," for the right one.',
                point=only["."][0],
                comma=only[","][0],
            )
        )
    return (usual if only[usual] else None), doubtful
