"""What each group thinks of each item."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from bot.shoot.model import Item
from bot.shoot.results.counts import Counts
from bot.stats.groups import BEYOND_CHANCE, chance_of_such_a_gap


@dataclass(frozen=True)
class Split:
    """An item's counts, by the group's name."""

    item: Item
    counts: Mapping[str, Counts]

    @cached_property
    def people(self) -> dict[str, tuple[int, int]]:
        """How many are for it and against, in each group that has voted. A person counts once."""
        found = {}
        for name, counts in self.counts.items():
            up, down = counts.total.discounted_thumbs(rho=1)
            if voters := round(up + down):
                found[name] = round(up), voters - round(up)
        return found

    def is_against(self, group: str) -> bool:
        up, down = self.people.get(group, (0, 0))
        return down > up

    @property
    def is_opposed(self) -> bool:
        """Whether most of one group are for it, and most of another against."""
        leads = [up - down for up, down in self.people.values()]
        return min(leads, default=0) < 0 < max(leads, default=0)

    @cached_property
    def chance(self) -> float:
        """Of so wide a gap between some group and the others, if they all thought alike."""
        ups = sum(up for up, _ in self.people.values())
        downs = sum(down for _, down in self.people.values())
        gaps = [
            chance_of_such_a_gap((up, down), (ups - up, downs - down))
            for up, down in self.people.values()
        ]
        return min(gaps, default=1)

    @property
    def is_disputed(self) -> bool:
        return self.chance < BEYOND_CHANCE
