"""An item's live chart. It holds no name, so the same numbers are the same image for every item."""

from bot.charts import lettering
from bot.charts.axis import AXIS_HEIGHT, Axis
from bot.charts.density import Plot, ceiling, likelihood
from bot.charts.legend import Key, legend, line_key, range_key, zoom_note
from bot.charts.marks import Label, Line, Mark, Picture, pin, triangle
from bot.charts.render import render
from bot.charts.style import BELIEF, INK, LIKELIHOOD, MARGIN, PRIOR, TITLE, WASH, WIDTH
from bot.charts.words import mean_text
from bot.shoot import figures
from bot.stats.belief import Belief

HEIGHT = 504
_HEADLINE, _TOP = 46, 100


def live(belief: Belief, start: Belief, in_round: bool = False) -> bytes:
    """The belief beside `start`: its prior or, `in_round`, the belief as the round began."""
    return render(picture(belief, start, in_round))


def picture(belief: Belief, start: Belief, in_round: bool = False) -> Picture:
    up, down = max(round(belief.alpha - start.alpha), 0), max(round(belief.beta - start.beta), 0)
    axis = Axis.around([*belief.interval, belief.mean])
    others = [("before this round" if in_round else "prior", start, PRIOR)] if up or down else []
    if others and in_round:
        others.append(("this round alone", likelihood(up, down), LIKELIHOOD))

    keys = [
        range_key(f"95% range {figures.span(belief)}"),
        Key(f"mean {mean_text(belief)}", lambda x, y: [triangle(x + 8, y - 9)]),
        *(line_key(name + _whereabouts(other, axis), pen) for name, other, pen in others),
    ]
    if not others and not belief.is_flat:
        keys.append(Key("No votes yet in this round" if in_round else "No votes yet: this is the prior"))
    marks, legend_height = legend(keys + zoom_note(axis.is_zoomed), bottom=HEIGHT - 12)

    bottom = HEIGHT - 20 - legend_height - AXIS_HEIGHT
    plot = Plot(axis, _TOP, bottom, ceiling(axis, [belief], (other for _, other, _ in others)))
    marks += [plot.shade(belief, WASH), *axis.marks(bottom), plot.curve(belief, BELIEF)]
    marks += [plot.curve(other, pen) for _, other, pen in others]
    marks += [triangle(axis.x(belief.mean), bottom + 1), *_mode(belief, plot)]
    votes = figures.count(up + down, "vote") + (" this round" if in_round else "")
    return Picture(HEIGHT, [*marks, _headline(belief, axis, votes)])


def _whereabouts(belief: Belief, axis: Axis) -> str:
    """Where a curve is, if that is beyond a zoomed axis."""
    low, high = belief.interval
    if high < axis.low:
        return " (off to the left)"
    return " (off to the right)" if low > axis.high else ""


def _mode(belief: Belief, plot: Plot) -> list[Mark]:
    if belief.mode is None:
        return []
    x, y = plot.axis.x(belief.mode), plot.y(belief, belief.mode)
    stem = Line((x, x), (plot.bottom, _TOP - 20), INK, 2)
    return [stem, *pin(x, y)]


def _headline(belief: Belief, axis: Axis, votes: str) -> Label:
    mode, mean = belief.mode, mean_text(belief)
    if mode is None:
        text = "No votes yet" if belief.is_flat else f"No single peak · mean {mean}"
    elif mode in (0, 1):
        # One thumb up is not "100% good", so the mean and the count are as large as the mode.
        text = f"Peak {mode:.0%} · mean {mean} · {votes}"
    else:
        text = f"Most likely {figures.percent(mode, figures.decimals(belief))}"
    size = TITLE
    while lettering.width(text, size, bold=True) > WIDTH - 2 * MARGIN:
        size -= 2
    x = WIDTH / 2 if mode is None else axis.x(mode)
    return Label(x, _HEADLINE, text, INK, size, bold=True, align="centre")
