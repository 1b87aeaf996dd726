"""What is offered for translation, and which translations are refused."""

import json

import pytest

from tools.japanese.catalogue import faults, swap_cells
from tools.japanese.leftovers import english_in
from tools.japanese.rules import problems
from tools.japanese.texts import Key, swap_markdown


def shout(key, line):
    return key.english.upper()


def test_code_keeps_its_names_keys_and_values():
    code = '''# one comment
# on two lines
def f(x):
    """What it does."""
    print("D² of", f"{1} row" " and more")  # why
    plots.bars({"worn": load_plant("worn"), "new": x["cause"] == "anomaly"}, color="red")
    return {"cause": "log.csv"}
# hint("f")'''
    expected = code.replace('f"{1} row" " and more"', 'f"{1} ROW AND MORE"')
    for words in ("one comment", "on two lines", "What it does", "D² of", "why", '"worn":', "new"):
        expected = expected.replace(words, words.upper())
    assert swap_cells([{"cell_type": "code", "source": code}], shout, "01") == [expected]


def test_markdown_is_unwrapped_and_keeps_its_marks_and_code():
    text = "## 1. Run\n\nOne\nsentence.\n\n- an\n  item\n\n$$\nab\n$$\n\n```sh\nls  # list\n```"
    expected = "## 1. RUN\n\nONE SENTENCE.\n\n- AN ITEM\n\n$$ ab $$\n\n```sh\nls  # LIST\n```"
    assert swap_markdown(text, shout) == expected


@pytest.mark.parametrize(
    ("context", "english", "good", "bad"),
    [
        (None, "Row {row:,} is empty.", "{row:,}行目が空です。", "{row}行目が空です。"),
        (None, "From one to two", "1～2", "1–2"),
        ("text", "All 1,440 rows", "1,440行すべて", "1,400行すべて"),
        ("text", "Three rows", "3行", "30行"),
        ("text", "See [this](a.md#b).", "[これ](a.md#b)を参照。", "[これ](a.md)を参照。"),
        ("text", "Use `np.sum`.", "`np.sum` を使います。", "`np.mean` を使います。"),
        ("text", "It is $x / k$.", "$x / k$ です。", "$x / n$ です。"),
        ("text", "| one | two |", "| 一 | 二 |", "| 一 二 |"),
        ("text", "**Predict:** what?", "**予想**：何ですか。", "**予想：**何ですか。"),
        ("string 01", "the limit", "「しきい値」", '"しきい値"'),
    ],
)
def test_a_translation_that_differs_is_refused(context, english, good, bad):
    assert not problems(Key(context, english), good)
    assert problems(Key(context, english), bad)


def test_changed_english_gives_a_missing_and_a_stale_message():
    found = faults({Key("text", "New words"): "README.md"}, {Key("text", "Old words"): "古い文"})
    assert found == ["no longer in the English: Old words", "README.md: not translated: New words"]


def test_an_english_sentence_in_an_output_is_found(tmp_path):
    outputs = [{"text": "値が違います: return celsius - 273.15\nThe value is wrong."}]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": [{"outputs": outputs}]}), "utf-8")
    assert english_in(tmp_path / "a.ipynb") == ["The value is wrong"]
