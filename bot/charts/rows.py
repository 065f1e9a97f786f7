"""Charts with an item to a row: the ranking, and the daily summary's shifts."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.charts import lettering
from bot.charts.axis import AXIS_HEIGHT, Axis
from bot.charts.legend import Key, arrow_key, legend, range_key, zoom_note
from bot.charts.marks import Label, Line, Mark, Picture, arrow, box, pin
from bot.charts.render import render
from bot.charts.style import BLUE, DASHED, INK, MARGIN, ORANGE, SMALL, WASH, WIDTH
from bot.charts.words import mean_text
from bot.stats.belief import Belief

ROW_HEIGHT = 56
_CUT_HEIGHT = 40
_LEAST_PLOT = 340
_GAP = 28


@dataclass(frozen=True)
class Row:
    """An item. `before` is its mean at the last summary, if it had one."""

    number: int
    name: str
    belief: Belief
    before: float | None = None

    @property
    def tag(self) -> str:
        return f"#{self.number}"


def ranking(rows: Sequence[Row], cut: int | None = None) -> bytes:
    """Each row's mean and 95% range in the order given, with a line after the first `cut`."""
    return render(picture(rows, cut))


def shifts(rows: Sequence[Row]) -> bytes:
    """Each row's 95% range, and an arrow from where its mean was to where it is."""
    return render(picture(rows, arrows=True))


def picture(rows: Sequence[Row], cut: int | None = None, arrows: bool = False) -> Picture:
    means = [mean_text(row.belief) for row in rows]
    right = WIDTH - MARGIN - _GAP - max((lettering.width(text, SMALL, True) for text in means), default=0)
    cut = cut if cut and 0 < cut < len(rows) else None
    ys = [ROW_HEIGHT * (i + 0.8) + (_CUT_HEIGHT if cut and i >= cut else 0) for i in range(len(rows))]
    names = name_labels(rows, ys, MARGIN, right - _LEAST_PLOT - _GAP)
    left = _GAP + max((label.extent[1] for label in names), default=MARGIN)

    befores = [row.before if arrows else None for row in rows]
    shares = [share for row in rows for share in (*row.belief.interval, row.belief.mean)]
    axis = Axis.around([*shares, *(share for share in befores if share is not None)] or (0, 1), left, right)
    bottom = max(ys, default=0) + ROW_HEIGHT * 0.6
    marks = [*axis.grid(16, bottom), *axis.marks(bottom), *names]
    for row, before, mean, y in zip(rows, befores, means, ys, strict=True):
        marks += _range_and_mean(row.belief, before, axis, y)
        marks.append(Label(WIDTH - MARGIN, y, mean, bold=True, align="right"))
    if cut:
        marks += _cut_line(cut, (ys[cut - 1] + ys[cut]) / 2)

    keys = [range_key(), Key("mean", lambda x, y: pin(x + 8, y, BLUE))]
    if any(before is not None for before in befores):
        keys.append(arrow_key("shift in the mean"))
    key_marks, height = legend(keys + zoom_note(axis.is_zoomed), top=bottom + AXIS_HEIGHT + 8)
    return Picture(round(bottom + AXIS_HEIGHT + height + 20), marks + key_marks)


def name_labels(rows: Sequence[Row], ys: Sequence[float], left: float, right: float) -> list[Label]:
    """A column of numbers and a column of names, which end by `right`."""
    indent = left + 14 + max((lettering.width(row.tag, SMALL, True) for row in rows), default=0)
    labels = []
    for row, y in zip(rows, ys, strict=True):
        labels.append(Label(left, y, row.tag, bold=True))
        if name := lettering.drawable(row.name):
            labels.append(Label(indent, y, lettering.fit(name, right - indent, SMALL)))
    return labels


def _range_and_mean(belief: Belief, before: float | None, axis: Axis, y: float) -> list[Mark]:
    low, high = belief.interval
    bar, x = box(axis.x(low), axis.x(high), y, 30, WASH), axis.x(belief.mean)
    if before is None or abs(axis.x(before) - x) < 2:
        return [bar, *pin(x, y, BLUE)]
    return [bar, *arrow(axis.x(before), x, y, INK if belief.mean > before else ORANGE)]


def _cut_line(cut: int, y: float) -> list[Mark]:
    label = Label(MARGIN, y, f"↑ top {cut}", ORANGE, bold=True)
    return [label, Line((label.extent[1] + 16, WIDTH - MARGIN), (y, y), ORANGE, 4, DASHED)]
