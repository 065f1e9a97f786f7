"""How much the prior matters: the same observations under each of several priors."""

from collections.abc import Mapping

from bot.charts import lettering
from bot.charts.axis import AXIS_HEIGHT, Axis
from bot.charts.legend import arrow_key, legend, line_key, range_key, zoom_note
from bot.charts.marks import Line, Mark, Picture, arrow
from bot.charts.panel import panel
from bot.charts.render import render
from bot.charts.style import BELIEF, DOTTED, INK, ORANGE, PRIOR, SMALL, Pen
from bot.charts.words import heading, mean_text, votes_text
from bot.shoot import figures
from bot.stats.belief import Belief

_PANEL_HEIGHT = 176
_OBSERVED = Pen(ORANGE, 7, DOTTED)


def whatif(priors: Mapping[str, Belief], up: int, down: int) -> bytes:
    return render(picture(priors, up, down))


def picture(priors: Mapping[str, Belief], up: int, down: int) -> Picture:
    rate = up / (up + down) if up or down else None
    shares = [share for p in priors.values() for share in (p.mean, *p.after(up, down).interval)]
    axis = Axis.around(shares if rate is None else [*shares, rate])

    keys = [line_key("prior", PRIOR)]
    if rate is not None:
        keys += [line_key("belief after " + votes_text(up, down), BELIEF), arrow_key("shift in the mean")]
        places = figures.decimals(Belief().after(up, down))
        keys.append(line_key(f"observed {figures.percent(rate, places)}", _OBSERVED))
    keys.append(range_key("95% range" if rate is not None else "95% range, with no votes yet"))
    marks, top = legend(keys + zoom_note(axis.is_zoomed), top=14)

    top += 22
    for name, prior in priors.items():
        marks += _row(axis, top, name, prior, prior.after(up, down), rate)
        top += _PANEL_HEIGHT
    return Picture(top + AXIS_HEIGHT + 12, marks + axis.marks(top))


def _row(axis: Axis, top: float, name: str, prior: Belief, belief: Belief, rate: float | None) -> list[Mark]:
    bottom = top + _PANEL_HEIGHT - 36
    means = f"mean {mean_text(prior)}" + ("" if rate is None else f" → {mean_text(belief)}")
    marks = [
        *heading(top + 26, lettering.drawable(name) or figures.notation(prior), means, SMALL),
        *panel(axis, top + 56, bottom, prior, belief),
        *arrow(axis.x(prior.mean), axis.x(belief.mean), bottom + 19, INK),
    ]
    if rate is not None:
        marks.append(Line((axis.x(rate),) * 2, (top + 52, bottom), *_OBSERVED))
    return marks
