"""A legend that flows like text, in as many lines as it needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.charts import lettering
from bot.charts.marks import Label, Line, Mark, arrow, box
from bot.charts.style import INK, LINE_HEIGHT, MARGIN, SMALL, WASH, WIDTH, Pen

_SAMPLE, _SPACE, _GAP = 40, 12, 30


@dataclass(frozen=True)
class Key:
    """Words, and a sample of what they name, to be drawn around a given point."""

    text: str
    sample: Callable[[float, float], list[Mark]] | None = None


def line_key(text: str, pen: Pen) -> Key:
    return Key(text, lambda x, y: [Line((x - 19, x + 19), (y, y), *pen)])


def range_key(text: str = "95% range") -> Key:
    return Key(text, lambda x, y: [box(x - 20, x + 20, y, 24, WASH)])


def arrow_key(text: str) -> Key:
    return Key(text, lambda x, y: arrow(x - 18, x + 20, y, INK))


def legend(keys: Iterable[Key], top: float = 0, bottom: float | None = None) -> tuple[list[Mark], int]:
    """The marks and their height, laid down from `top` or, if it is given, up from `bottom`."""
    places: list[tuple[Key, float, int]] = []
    x, line = float(MARGIN), 0
    for key in keys:
        width = lettering.width(key.text, SMALL) + (_SAMPLE + _SPACE if key.sample else 0)
        if places and x + width > WIDTH - MARGIN:
            x, line = MARGIN, line + 1
        places.append((key, x, line))
        x += width + _GAP
    height = (line + 1) * LINE_HEIGHT
    marks: list[Mark] = []
    for key, x, line in places:
        y = (top if bottom is None else bottom - height) + (line + 0.5) * LINE_HEIGHT
        if key.sample:
            marks += key.sample(x + _SAMPLE / 2, y)
            x += _SAMPLE + _SPACE
        marks.append(Label(x, y, key.text, INK))
    return marks, height


def zoom_note(is_zoomed: bool) -> list[Key]:
    return [Key("(axis zoomed in)")] if is_zoomed else []
