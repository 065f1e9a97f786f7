"""An item's history: its belief observation by observation, then what each round did to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from bot.charts import lettering
from bot.charts.axis import AXIS_HEIGHT, Axis
from bot.charts.density import likelihood
from bot.charts.legend import legend, line_key, zoom_note
from bot.charts.marks import Picture
from bot.charts.narrowing import NARROWING_HEIGHT, narrowing
from bot.charts.panel import panel
from bot.charts.render import render
from bot.charts.style import BELIEF, LIKELIHOOD, PRIOR
from bot.charts.words import heading, votes_text
from bot.stats.belief import Belief

Rounds = Sequence[tuple[str, Sequence[tuple[int, int]]]]

_PANEL_HEIGHT = 184
# With more rounds than this, the earliest share the first panel.
_MOST_PANELS = 5


@dataclass(frozen=True)
class _Stage:
    """What one panel shows: a round, or the earliest rounds together."""

    title: str
    prior: Belief
    up: int
    down: int

    @property
    def belief(self) -> Belief:
        return self.prior.after(self.up, self.down)

    @property
    def observed(self) -> Belief | None:
        return likelihood(self.up, self.down) if self.up or self.down else None

    def shares(self) -> Iterator[float]:
        """What the axis must hold: the belief, and any curve that disagrees with it."""
        yield from self.belief.interval
        for other in filter(None, (self.prior, self.observed)):
            low, high = other.interval
            if not low <= self.belief.mean <= high:
                yield other.mean


def history(prior: Belief, rounds: Rounds) -> bytes:
    """Each round is its name and its observations in order, each as (ups, downs)."""
    return render(picture(prior, rounds))


def picture(prior: Belief, rounds: Rounds) -> Picture:
    rounds = rounds or [("", [])]
    counts = chain((0, 0), *(chain.from_iterable(observations) for _, observations in rounds))
    totals = np.fromiter(counts, dtype=np.int64).reshape(-1, 2).cumsum(axis=0)
    edges = np.cumsum([0, *(len(observations) for _, observations in rounds)]).tolist()

    stops = [0, *range(max(len(rounds) - _MOST_PANELS, 0) + 1, len(rounds) + 1)]
    stages = []
    for first, last in pairwise(stops):
        before, after = totals[edges[first]], totals[edges[last]]
        up, down = (after - before).tolist()
        stages.append(_Stage(_title(rounds, first + 1, last), prior.after(*before.tolist()), up, down))
    axis = Axis.around(share for stage in stages for share in stage.shares())

    keys = [line_key("prior", PRIOR), line_key("likelihood", LIKELIHOOD), line_key("posterior", BELIEF)]
    marks, height = legend(keys + zoom_note(axis.is_zoomed), top=NARROWING_HEIGHT + 24)
    top = NARROWING_HEIGHT + 24 + height
    for stage in stages:
        marks += heading(top + 40, stage.title, votes_text(stage.up, stage.down))
        marks += panel(axis, top + 74, top + _PANEL_HEIGHT, stage.prior, stage.belief, stage.observed)
        top += _PANEL_HEIGHT
    return Picture(top + AXIS_HEIGHT + 12, [*narrowing(prior, totals, edges), *marks, *axis.marks(top)])


def _title(rounds: Rounds, first: int, last: int) -> str:
    if first < last:
        return f"Rounds {first}–{last}"
    title, name = f"Round {last}", lettering.drawable(rounds[last - 1][0])
    return title if name.casefold() in ("", str(last), title.casefold()) else f"{title} · {name}"
