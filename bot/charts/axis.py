"""The axis of shares that every chart has: 0–100%, or a part where the beliefs are too narrow to see."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bot.charts import lettering
from bot.charts.marks import Label, Line, Mark
from bot.charts.style import GRID, LEFT, MUTED, RIGHT, SMALL
from bot.shoot import figures

Floats = NDArray[np.float64]
Shares = TypeVar("Shares", float, Floats)

# The whole axis is shown until what matters would take up less of it than this.
_NARROW = 0.05
_FINEST = 1e-7
# From an axis's line to the bottom of its labels.
AXIS_HEIGHT = 56


@dataclass(frozen=True)
class Axis:
    """Shares from `low` to `high`, with a tick every `step`, laid between two pixel positions."""

    low: float = 0
    high: float = 1
    step: float = 0.25
    left: float = LEFT
    right: float = RIGHT

    @classmethod
    def around(cls, shares: Iterable[float], left: float = LEFT, right: float = RIGHT) -> "Axis":
        least, *_, most = sorted(2 * list(shares))
        if most - least >= _NARROW:
            return cls(step=0.25 if right - left > 440 else 0.5, left=left, right=right)
        padding = max(most - least, _FINEST) / 2
        least, most = max(least - padding, 0), min(most + padding, 1)
        power = 10.0 ** math.floor(math.log10((most - least) / 5))
        steps = (power * factor for factor in (1, 2, 5, 10, 20, 50))
        axes = [
            cls(math.floor(least / step) * step, min(math.ceil(most / step) * step, 1), step, left, right)
            for step in steps
        ]
        return next((axis for axis in axes if axis._has_room), axes[-1])

    @property
    def is_zoomed(self) -> bool:
        return self.high - self.low < 1

    def x(self, share: Shares) -> Shares:
        return self.left + (share - self.low) / (self.high - self.low) * (self.right - self.left)

    def shows(self, share: float) -> bool:
        return self.low <= share <= self.high

    def ticks(self) -> list[tuple[float, str]]:
        places = max(0, math.ceil(-math.log10(self.step * 100) - 1e-9))
        shares = (self.low + i * self.step for i in range(round((self.high - self.low) / self.step) + 1))
        return [(share, figures.percent(share, places)) for share in shares]

    def marks(self, y: float) -> list[Mark]:
        marks: list[Mark] = [Line((self.left, self.right), (y, y), MUTED, 2)]
        ticks = self.ticks()
        for share, text in ticks if self._has_room or not self.is_zoomed else (ticks[0], ticks[-1]):
            x = self.x(share)
            marks += [Line((x, x), (y, y + 8), MUTED, 2), Label(x, y + 36, text, MUTED, align="centre")]
        return marks

    def grid(self, top: float, bottom: float) -> list[Mark]:
        return [Line((self.x(share),) * 2, (top, bottom), GRID, 2) for share, _ in self.ticks()]

    @property
    def _has_room(self) -> bool:
        """Whether the labels stay apart, even when the outer ones slide in by half their width."""
        ticks = self.ticks()
        widest = lettering.width(ticks[-1][1], SMALL)
        return len(ticks) <= 7 and (self.right - self.left) / (len(ticks) - 1) >= 1.5 * widest + 12
