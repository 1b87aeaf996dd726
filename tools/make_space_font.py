"""Draw the font that shows a full-width space in JupyterLab's editor as a box."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from mt_classroom.launch.lab import SETTINGS, SPACE_FONT

SIZE = 1000
# The outer edge runs clockwise and the inner edge the other way, which leaves the middle empty.
OUTER = [(120, -40), (120, 720), (880, 720), (880, -40)]
INNER = [(200, 40), (800, 40), (800, 640), (200, 640)]


def main() -> None:
    pen = TTGlyphPen(None)
    for first, *corners in (OUTER, INNER):
        pen.moveTo(first)
        for corner in corners:
            pen.lineTo(corner)
        pen.closePath()
    font = FontBuilder(SIZE)
    font.setupGlyphOrder([".notdef", "box"])
    font.setupCharacterMap({ord("\N{IDEOGRAPHIC SPACE}"): "box"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "box": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (SIZE, 0), "box": (SIZE, OUTER[0][0])})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    names = ("familyName", "fullName", "psName", "uniqueFontIdentifier")
    font.setupNameTable(dict.fromkeys(names, "WideSpace") | {"styleName": "Regular"})
    font.setupOS2(usWinAscent=800, usWinDescent=200, fsType=0)
    font.setupPost()
    font.save(SETTINGS / SPACE_FONT)


if __name__ == "__main__":
    main()
