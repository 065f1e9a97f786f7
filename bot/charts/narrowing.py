"""The upper half of a history: the mean and the 95% range after each observation."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from bot.charts import lettering
from bot.charts.axis import Axis, Floats
from bot.charts.marks import Area, Label, Line, Mark, dot, pin
from bot.charts.style import BLUE, GRID, MARGIN, MUTED, RIGHT, SMALL, WASH, WIDTH
from bot.charts.words import heading, mean_text
from bot.shoot import figures
from bot.stats.belief import Belief

NARROWING_HEIGHT = 520
_TOP, _BOTTOM = 120, 420
_MOST_POINTS = 160
_MOST_DOTS = 40
# Past this many observations nearly all of the narrowing would fall in the first few pixels.
_MOST_LINEAR = 1000

Scale = Callable[[ArrayLike], Floats]


def narrowing(prior: Belief, totals: NDArray[np.int64], edges: Sequence[int]) -> list[Mark]:
    """`totals[n]` is the ups and downs after n observations, and `edges[r]` is n at the end of round r."""
    count = len(totals) - 1
    is_log = count > _MOST_LINEAR
    steps = _steps(count, is_log)
    beliefs = [prior.after(up, down) for up, down in totals[steps].tolist()]
    shares = np.array([(*belief.interval, belief.mean) for belief in beliefs]).T
    axis = Axis.around((shares.min(), shares.max()), left=0, right=_BOTTOM - _TOP)
    low, high, mean = _BOTTOM - axis.x(shares)
    left = MARGIN + 14 + lettering.width(axis.ticks()[-1][1], SMALL)

    def scale(observations: ArrayLike) -> Floats:
        at, end = np.asarray(observations, dtype=float), max(count, 1)
        share: Floats = np.log1p(at) / np.log1p(end) if is_log else at / end
        return left + (RIGHT - left) * share

    # With nothing observed, the prior holds all the way across.
    x = scale(steps if count else (0, 1))
    marks: list[Mark] = [Area(np.hstack((x, x[::-1])), np.hstack((low, high[::-1])), WASH)]
    for share, text in axis.ticks():
        y = _BOTTOM - axis.x(share)
        marks += [Line((left, RIGHT), (y, y), GRID, 2), Label(left - 14, y, text, MUTED, align="right")]
    marks += [*_rounds(edges, scale), *_counts(count, is_log, scale), Line(x, mean, BLUE)]
    if count <= _MOST_DOTS:
        marks += [dot(*point, BLUE, 13) for point in zip(x[1:], mean[1:], strict=True)]
    now = f"now {mean_text(beliefs[-1])} ({figures.span(beliefs[-1])})"
    return [*marks, *pin(x[-1], mean[-1]), *heading(40, "Mean and 95% range", now)]


def _steps(count: int, is_log: bool) -> NDArray[np.int64]:
    """The observations to draw: all, or as many as a phone could tell apart."""
    if not count:
        return np.zeros(2, dtype=np.int64)
    spaced = np.geomspace(1, count + 1, _MOST_POINTS) if is_log else np.linspace(1, count + 1, _MOST_POINTS)
    return np.unique(spaced.round().astype(np.int64)) - 1


def _counts(count: int, is_log: bool, scale: Scale) -> list[Mark]:
    if is_log:
        ticks = [0, *(10**power for power in range(1, len(str(count))))]
    else:
        spaced = MaxNLocator(6, steps=(1, 2, 5, 10), integer=True).tick_values(0, max(count, 1))
        ticks = [int(tick) for tick in spaced if 0 <= tick <= count]
    caption = figures.count(count, "observation") + (", on a log scale" if is_log else "")
    return [
        *(Label(float(scale(tick)), _BOTTOM + 34, f"{tick:,}", MUTED, align="centre") for tick in ticks),
        Label(WIDTH / 2, _BOTTOM + 76, caption, MUTED, align="centre"),
    ]


def _rounds(edges: Sequence[int], scale: Scale) -> list[Mark]:
    """The bounds and number of each round that is wide enough to hold its number."""
    marks: list[Mark] = []
    for number, (left, right) in enumerate(pairwise(scale(edges).tolist()), 1):
        if len(edges) == 2 or right - left < 30:
            continue
        marks += [Line((x, x), (_TOP - 40, _BOTTOM), MUTED, 2) for x in (left, right)]
        texts = (text for text in (f"Round {number}", str(number)) if lettering.width(text, SMALL) < right - left - 8)
        if text := next(texts, None):
            marks.append(Label((left + right) / 2, _TOP - 24, text, MUTED, align="centre"))
    return marks
