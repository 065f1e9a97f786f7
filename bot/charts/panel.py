"""One small plot of a prior becoming a belief. Charts stack several over one axis."""

from dataclasses import replace

from bot.charts.axis import Axis
from bot.charts.density import Plot, ceiling
from bot.charts.marks import Line, Mark
from bot.charts.style import BELIEF, LIKELIHOOD, MUTED, PRIOR, WASH
from bot.stats.belief import Belief

_LEAST_HEIGHT = 0.25


def panel(
    axis: Axis, top: float, bottom: float, prior: Belief, belief: Belief, likelihood: Belief | None = None
) -> list[Mark]:
    others = {PRIOR: prior} | ({LIKELIHOOD: likelihood} if likelihood else {})
    plot = Plot(axis, top, bottom, ceiling(axis, [belief], others.values()))
    marks = [*axis.grid(top, bottom), Line((axis.left, axis.right), (bottom, bottom), MUTED, 2)]
    marks.append(plot.shade(belief, WASH))
    if belief != prior:
        marks.append(plot.curve(belief, BELIEF._replace(width=5)))
    return marks + [_kept_visible(plot, other).curve(other, pen) for pen, other in others.items()]


def _kept_visible(plot: Plot, belief: Belief) -> Plot:
    """The plot, rescaled if a far narrower curve would press this belief's flat against the axis."""
    if not plot.axis.shows(belief.mean):
        return plot
    return replace(plot, ceiling=min(plot.ceiling, ceiling(plot.axis, [belief]) / _LEAST_HEIGHT))
