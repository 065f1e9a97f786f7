"""An item's shots, best first, and the one that goes to the retoucher."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from bot.shoot.ballots import Shot
from bot.shoot.choices import ChoiceCounts
from bot.shoot.model import Item
from bot.stats.belief import Belief


@dataclass(frozen=True, slots=True)
class ShotResult:
    """A shot's ups and downs: from its item's cull if that has picks, or else from thumbs."""

    shot: Shot
    up: int = 0
    down: int = 0

    @property
    def mean(self) -> float:
        return _mean(self.up, self.down)

    @property
    def is_judged(self) -> bool:
        return self.up + self.down > 0

    @property
    def is_rejected(self) -> bool:
        """By most of those who judged it."""
        return self.down > self.up


@lru_cache(maxsize=4096)
def _mean(up: int, down: int) -> float:
    return round(Belief().after(up, down).mean, 12)  # so that 2/6 ties with 1/3


class SelectState(Enum):
    """How far an item is from having a select."""

    CHOSEN = auto()
    TIED = auto()
    NONE = auto()
    NOT_JUDGED = auto()


@dataclass(frozen=True, slots=True)
class Select:
    """An item's select, or the shots that tie for it."""

    state: SelectState
    shots: tuple[ShotResult, ...] = ()
    by_owner: bool = False


@dataclass(frozen=True)
class ShotResults:
    """An item's shots, by mean, with those that nobody has judged last."""

    item: Item
    ranked: list[ShotResult]
    from_cull: bool

    @classmethod
    def of(
        cls, item: Item, thumbs: Mapping[str, tuple[int, int]], cull: ChoiceCounts
    ) -> "ShotResults":
        """`thumbs` has the ups and downs by ballot."""
        picks = {shot.key: cull.of_option(shot.key) for shot in item.shots}
        from_cull = any(map(any, picks.values()))
        counts = picks if from_cull else thumbs
        results = [ShotResult(shot, *counts.get(shot.key, (0, 0))) for shot in item.shots]
        ranked = sorted(results, key=lambda each: (not each.is_judged, -each.mean))
        return cls(item, ranked, from_cull)

    @cached_property
    def select(self) -> Select:
        for result in self.ranked:
            if result.shot.key == self.item.selected_shot:
                return Select(SelectState.CHOSEN, (result,), by_owner=True)
        judged = [result for result in self.ranked if result.is_judged]
        if not judged:
            return Select(SelectState.NOT_JUDGED)
        leaders = tuple(result for result in judged if result.mean == judged[0].mean)
        if all(leader.is_rejected for leader in leaders):
            # Three people with three favourites have tied, not turned them all down.
            is_split = self.from_cull and len(leaders) > 1 and leaders[0].up > 0
            return Select(SelectState.TIED, leaders) if is_split else Select(SelectState.NONE)
        return Select(SelectState.CHOSEN if len(leaders) == 1 else SelectState.TIED, leaders)

    @property
    def best(self) -> Shot | None:
        """For a cover: the select, or else the best that is not turned down."""
        candidates = [*self.select.shots, *(each for each in self.ranked if not each.is_rejected)]
        return candidates[0].shot if candidates else None

    @property
    def liked(self) -> list[ShotResult]:
        """The owner's select, then those that at least half were for."""
        ruled = list(self.select.shots) if self.select.by_owner else []
        others = [each for each in self.ranked if each.up and not each.is_rejected]
        return ruled + [each for each in others if each not in ruled]
