"""What a translation must keep of its English, and what it must avoid."""

import re
import unicodedata

from tools.japanese.texts import Key

CODE = re.compile(r"`([^`]+)`")
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
NUMBER_WORD = re.compile(
    r"teen|ty\b|hundred|thousand|million|dozen|half|quarter|tenth|percent|midnight", re.IGNORECASE
)
QUOTED_MESSAGE = re.compile(
    r"(?!python|py |pip|git|sudo|mt-|for |import )[^()=\[\]_*]+ [^()=\[\]_*]+"
)


def problems(key: Key, japanese: str) -> list[str]:
    english, found = key.english, []

    def compare(what: str, wanted: set[str], given: set[str], may_add: bool = False) -> None:
        if wanted - given:
            found.append(f"{what} missing: {sorted(wanted - given)}")
        if given - wanted and not may_add:
            found.append(f"{what} added: {sorted(given - wanted)}")

    # Japanese writes "three" as 3, so small numbers may be added.
    numbers = _numbers(english)
    small = {str(n) for n in range(13)} - numbers
    compare("numbers", numbers, _numbers(japanese) - small, bool(NUMBER_WORD.search(english)))
    code = {span for span in CODE.findall(english) if not QUOTED_MESSAGE.fullmatch(span)}
    compare("code", code, set(CODE.findall(japanese)), may_add=True)
    compare("links", _links(english), _links(japanese))
    if key.context == "text":
        compare("formulas", _formulas(english), _formulas(japanese), may_add=True)
        if english.startswith("|") and english.count("|") != japanese.count("|"):
            found.append("the row has another number of cells")
        if re.findall(r"</?\w+>", english) != re.findall(r"</?\w+>", japanese):
            found.append("the HTML tags differ")
        found += _broken_emphasis(japanese)
    elif key.context != "block":
        compare("placeholders", _placeholders(english), _placeholders(japanese))
        unusual = {letter for letter in japanese if not letter.encode("cp932", "ignore")}
        compare("characters that CP932 lacks", set(), unusual - set(english))
    in_quotes = (key.context or "").startswith("string")
    if in_quotes and any(japanese.count(mark) > english.count(mark) for mark in "\"'"):
        found.append("a quote would end the string: use 「」")
    if "\n" in japanese and "\n" not in english and (in_quotes or key.context == "text"):
        found.append("it must be one line")
    return found


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in NUMBER.findall(text)}


def _placeholders(text: str) -> set[str]:
    return set(re.findall(r"\{[^{}]*\}|[{}]", text))


def _links(text: str) -> set[str]:
    return set(re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", text)))


def _formulas(text: str) -> set[str]:
    formulas = FORMULA.findall(CODE.sub("", text))
    return {re.sub(r"\\text\{[^}]*\}|\s", "", formula) for formula in formulas}


def _broken_emphasis(text: str) -> list[str]:
    """CommonMark shows the stars if they have punctuation inside and a letter outside."""
    text = f" {FORMULA.sub('$x$', CODE.sub('`x`', text))} "
    found = ["a ** has no partner"] if text.count("**") % 2 else []
    for match in re.finditer(r"(\*\*|\*(?! ))([^*]+)\1", text):
        edges = (text[match.start() - 1], match[2][0]), (text[match.end()], match[2][-1])
        for outside, inside in edges:
            if inside.isspace() or (outside.isalnum() and unicodedata.category(inside)[0] in "PS"):
                found.append(f"{match[0]} will show its stars: put a space outside them")
    return found
