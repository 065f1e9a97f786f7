"""Two to six items' densities over one axis, with the chance that each is best."""

from collections.abc import Sequence

from bot.charts import lettering
from bot.charts.axis import AXIS_HEIGHT, Axis
from bot.charts.density import Plot, ceiling, peak
from bot.charts.marks import Label, Line, Mark, Picture, box, pin
from bot.charts.render import render
from bot.charts.rows import ROW_HEIGHT, Row, name_labels
from bot.charts.style import DASHED, GRID, MARGIN, MUTED, SERIES, SERIES_WASHES, SMALL, SOLID, WIDTH, Pen
from bot.shoot import figures

_TAGS, _TOP, _BOTTOM = 34, 96, 400
# A peak this many times the lowest is cut, so that a well-known item does not flatten the others.
_TALLEST = 6
_NAMES_END, _BAR_LEFT, _BAR_WIDTH = 590, 606, 150


def compare(rows: Sequence[Row], p_best: Sequence[float]) -> bytes:
    return render(picture(rows, p_best))


def picture(rows: Sequence[Row], p_best: Sequence[float]) -> Picture:
    beliefs = [row.belief for row in rows]
    axis = Axis.around(share for belief in beliefs for share in (*belief.interval, belief.mean))
    peaks = [peak(belief, axis) for belief in beliefs]
    main = [belief for belief, top in zip(beliefs, peaks, strict=True) if top <= _TALLEST * min(peaks)]
    plot = Plot(axis, _TOP, _BOTTOM, ceiling(axis, main, beliefs))

    lowest_first = sorted(range(len(rows)), key=peaks.__getitem__)
    marks: list[Mark] = [plot.shade(beliefs[i], SERIES_WASHES[i]) for i in lowest_first]
    marks += axis.marks(_BOTTOM)
    for i, belief in enumerate(beliefs):
        # Dashes let an equal curve show through from below.
        marks.append(plot.curve(belief, Pen(SERIES[i], dashes=DASHED if belief in beliefs[:i] else SOLID)))
    marks += _tags(rows, plot)

    top = _BOTTOM + AXIS_HEIGHT + 36
    marks.append(Label(MARGIN, top, "Shaded: 95% range" + (" (zoomed in)" if axis.is_zoomed else ""), MUTED))
    marks.append(Label(WIDTH - MARGIN, top, "Chance of being best", MUTED, align="right"))
    ys = [top + ROW_HEIGHT * (i + 1) for i in range(len(rows))]
    marks += name_labels(rows, ys, MARGIN + 36, _NAMES_END)
    for colour, chance, y in zip(SERIES[: len(rows)], p_best, ys, strict=True):
        marks += [
            *pin(MARGIN + 10, y, colour),
            box(_BAR_LEFT, _BAR_LEFT + _BAR_WIDTH, y, 24, GRID),
            box(_BAR_LEFT, _BAR_LEFT + _BAR_WIDTH * chance, y, 24, colour),
            Label(WIDTH - MARGIN, y, figures.chance(chance), bold=True, align="right"),
        ]
    return Picture(round(ys[-1] + 44), marks)


def _tags(rows: Sequence[Row], plot: Plot) -> list[Mark]:
    """Each item's number above the plot, tied to its peak."""
    shares = [row.belief.mean if row.belief.mode is None else row.belief.mode for row in rows]
    order = sorted(range(len(rows)), key=shares.__getitem__)
    xs = [plot.axis.x(shares[i]) for i in order]
    room = 16 + max(lettering.width(row.tag, SMALL, bold=True) for row in rows)
    marks: list[Mark] = []
    for i, x, place in zip(order, xs, _spread(xs, room), strict=True):
        y = plot.y(rows[i].belief, shares[i])
        marks += [
            Label(place, _TAGS, rows[i].tag, SERIES[i], bold=True, align="centre"),
            Line((place, x, x), (_TAGS + 22, _TOP - 12, y), SERIES[i], 2),
            *pin(x, y, SERIES[i]),
        ]
    return marks


def _spread(xs: Sequence[float], room: float) -> list[float]:
    """Sorted positions, moved until they are `room` apart and inside the picture."""
    places = []
    for i in range(len(xs)):
        # Half way between being pushed right by those before and pushed left by those after.
        pushed = [x + (i - j) * room for j, x in enumerate(xs)]
        place = (max(pushed[: i + 1]) + min(pushed[i:])) / 2
        places.append(min(max(place, (i + 0.6) * room), WIDTH - (len(xs) - i - 0.4) * room))
    return places
