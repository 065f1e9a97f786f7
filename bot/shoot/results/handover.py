"""The picks as they are handed to someone who did not follow the voting, in plain words."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.shoot import choosing
from bot.shoot.model import Item, Shoot
from bot.shoot.results.counts import Result
from bot.shoot.results.figures import chance
from bot.shoot.results.standings import Ranking, Standing, Standings

_RUNNERS_UP = 4
# Items that are level are shown all or none, and this many at most.
_MOST_SHOWN = 24


@dataclass(frozen=True)
class Handover:
    """The confirmed shortlist or, until there is one, the picks as they stand."""

    shoot: Shoot
    ranking: Ranking  # whose chosen items are those picks
    at: float  # when it is handed over

    @classmethod
    def of(cls, standings: Standings, at: float) -> "Handover":
        shoot = standings.shoot
        if not shoot.shortlisted:
            return cls(shoot, standings.rank(standings.target), at)
        ranking = standings.rank(len(shoot.shortlisted))
        numbers = set(shoot.shortlist.items)
        confirmed = [each for each in ranking.everything if each.item.number in numbers]
        return cls(shoot, replace(ranking, chosen=confirmed, tied=[]), at)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.shoot.shortlisted)

    @property
    def is_final(self) -> bool:
        """A poll is never confirmed: its close decides it."""
        if self.shoot.is_poll:
            return choosing.is_closed(self.shoot, self.shoot.choices[0], self.at)
        return self.is_confirmed

    @property
    def status(self) -> str:
        """What a pick is called."""
        if self.shoot.is_poll:
            return "Winner" if self.is_final else "In the lead"
        return "Shortlisted" if self.is_final else "Picked so far"

    @property
    def picks(self) -> list[Standing]:
        return self.ranking.chosen

    @property
    def tied(self) -> list[Standing]:
        """The items that contest the last places, if they are few enough to show."""
        is_shown = self.ranking.rated and len(self.ranking.tied) <= _MOST_SHOWN
        return self.ranking.tied if is_shown else []

    @cached_property
    def runners_up(self) -> list[Standing]:
        """The next few, with any that are level with the last of them. Of a poll, all the rest."""
        ahead = {standing.item.number for standing in self.picks + self.ranking.tied}
        rest = [each for each in self.ranking.contenders if each.item.number not in ahead]
        if self.shoot.is_poll:
            return rest
        others = [standing for standing in rest if standing.rank]
        if len(others) <= _RUNNERS_UP:
            return others
        last = others[_RUNNERS_UP - 1].rank
        with_level = [standing for standing in others if standing.rank <= last]
        if len(with_level) <= _MOST_SHOWN:
            return with_level
        return [standing for standing in others if standing.rank < last]

    def reason(self, item: Item) -> str:
        """Why an owner swapped it in or out, if one did."""
        for swap in self.shoot.shortlist.swaps if self.is_confirmed else self.shoot.swaps:
            if swap.item == item.number and swap.reason:
                return f"Swapped {'in' if swap.into else 'out'}: {swap.reason}"
        return ""

    @property
    def tie(self) -> str:
        places = "place" if self.ranking.places == 1 else f"{self.ranking.places:,} places"
        return f"Tied for the last {places}" if self.picks else f"Tied for the top {places}"

    @property
    def caveats(self) -> list[str]:
        lines = []
        if self.ranking.tied and self.ranking.rated:
            noun = "options" if self.shoot.is_poll else "items"
            lines.append(f"{self.tie}: {len(self.ranking.tied):,} {noun}.")
        if not self.is_final:
            lines.append("Voting is still open." if self.shoot.is_poll else "Not confirmed yet.")
        if self.shoot.sealed:
            lines.append("Some votes are still hidden, and are not counted here.")
        return lines

    @property
    def sureness(self) -> str:
        """One sentence on how far more votes could change the picks."""
        ranking = self.ranking
        places = len(self.picks) + ranking.places
        if not ranking.rated:
            return "There are no votes to go by."
        picked = {standing.item.number for standing in self.picks}
        if all(standing.item.number in picked for standing in ranking.contenders):
            return "Every item that was still in the running is picked."
        if places == 1 and ranking.tied:
            return "The votes so far do not single out one favourite."
        if places == 1:
            odds = chance(ranking.staying)
            pick = "the leader" if self.shoot.is_poll else "this pick"
            return f"With many more votes, the chance that {pick} would come first is {odds}."
        staying = round(ranking.staying)
        if staying == places:
            return f"All {places:,} picks would probably stay with many more votes."
        return f"About {staying:,} of the {places:,} picks would stay with many more votes."


def liked(result: Result) -> str:
    """Where some people gave several votes, it is votes that are counted, and it says so."""
    up, down = result.counts.total.plain
    if not up + down:
        return "No votes"
    share = f"{up:,} of {up + down:,}"
    if result.shoot.is_poll:
        return f"{share} chose it"
    return f"{share} liked it" if up + down == result.counts.people else f"{share} votes in favour"
