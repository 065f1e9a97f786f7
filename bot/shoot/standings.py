"""A shoot's items side by side: the ranking, the picks and the deck."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from bot.shoot.counts import Result
from bot.shoot.model import Ballot, Item, Shoot
from bot.stats import decision, deck, ranking, repeats
from bot.stats.belief import Belief


@dataclass(frozen=True, slots=True)
class Standing:
    result: Result
    rank: int  # 0 for an unrated item
    tied: bool
    p_best: float
    p_top: float
    expected_loss: float
    in_running: bool  # it is unrated, or one of the k that lead

    @property
    def item(self) -> Item:
        return self.result.item

    @property
    def verdict(self) -> decision.Verdict:
        """Among very many items even a leader's chance is small, which does not make it out."""
        found = decision.verdict(self.p_top)
        return decision.Verdict.CLOSE if found is decision.Verdict.OUT and self.in_running else found


@dataclass(frozen=True)
class Ranking:
    k: int
    rated: list[Standing]  # by mean
    unrated: list[Standing]
    discounted: bool  # whether repeat votes made a difference

    @property
    def everything(self) -> list[Standing]:
        return self.rated + self.unrated


@dataclass(frozen=True)
class Picks:
    ranking: Ranking
    chosen: list[Standing]
    cost: float  # the mean quality expected to be lost by stopping now
    tied_at_cut: bool


@dataclass(frozen=True)
class Standings:
    shoot: Shoot
    results: list[Result]  # of the items that are not dropped, by number
    among: "Standings | None" = None  # the whole shoot, if these are only some of its items

    @cached_property
    def rho(self) -> float:
        totals = (result.counts.total for result in (self.among or self).results)
        return repeats.correlation(votes.patterns for votes in totals if votes.has_repeats)

    def weigh(self, result: Result) -> Belief:
        """The belief that chances and decisions use: one person's repeat votes count less."""
        return result.prior.after(*result.counts.total.discounted(self.rho))

    @cached_property
    def weighted(self) -> list[Belief]:
        return [self.weigh(result) for result in self.results]

    @property
    def target(self) -> int:
        """How many are wanted. Until someone says, one item in five and at most eight."""
        return self.shoot.target or min(max(len(self.results) // 5, 1), 8)

    def only(self, numbers: Collection[int]) -> "Standings":
        return Standings(self.shoot, [result for result in self.results if result.item.number in numbers], self)

    def through(self, top: int) -> tuple[int, ...]:
        """The items that go on to a round of the top so many, and any that tie with the last of them."""
        ranked = self.by_mean() + [result for result in self.results if not result.is_rated]
        level = {(last.is_rated, _mean(last)) for last in ranked[top - 1 : top]}
        tied = [result for result in ranked[top:] if (result.is_rated, _mean(result)) in level]
        return tuple(result.item.number for result in ranked[:top] + tied)

    def by_mean(self) -> list[Result]:
        """Rated items, best first."""
        return sorted((result for result in self.results if result.is_rated), key=lambda r: -_mean(r))

    def rank(self, k: int) -> Ranking:
        found = ranking.chances(self.weighted, k)
        figures = zip(found.p_best, found.p_top, found.expected_loss, strict=True)
        chances = dict(zip((result.item.number for result in self.results), figures, strict=True))
        rated = self.by_mean()
        places: dict[float, list[int]] = {}
        for place, result in enumerate(rated, 1):
            places.setdefault(_mean(result), []).append(place)
        return Ranking(
            k,
            [
                Standing(r, places[_mean(r)][0], len(places[_mean(r)]) > 1, *chances[r.item.number], n < k)
                for n, r in enumerate(rated)
            ],
            [Standing(r, 0, False, *chances[r.item.number], True) for r in self.results if not r.is_rated],
            any(result.counts.total.has_repeats for result in rated),
        )

    def pick(self, k: int) -> Picks:
        """The k with the highest discounted mean, after the owners' swaps."""
        ranked = self.rank(k)
        index = {result.item.number: position for position, result in enumerate(self.results)}
        swapped = {swap.item: 1 if swap.into else -1 for swap in self.shoot.swaps}

        def merit(standing: Standing) -> tuple[int, float]:
            return swapped.get(standing.item.number, 0), round(self.weighted[index[standing.item.number]].mean, 12)

        eligible = sorted((s for s in ranked.everything if merit(s)[0] >= 0), key=merit, reverse=True)
        cost = decision.stopping_cost(self.weighted, [index[standing.item.number] for standing in eligible[:k]])
        return Picks(ranked, eligible[:k], cost, len(eligible) > k and merit(eligible[k - 1]) == merit(eligible[k]))

    def worth_a_vote(self, people: int) -> list[Item]:
        """This round's items on which another vote may change the picks, most valuable first."""
        voters = [result.counts.voters.get(self.shoot.round, 0) for result in self.results]
        order = deck.worth_a_vote(self.weighted, self.target, voters, people)
        in_round = {item.number for item in self.shoot.in_round}
        return [item for index in order if (item := self.results[index].item).number in in_round]


def unjudged(shoot: Shoot, item: Item, judged: Collection[str]) -> Iterator[Ballot]:
    """What a person has still to vote on: the item's shots in this round or, where it has none, its card."""
    shots = [shot for shot in item.shots if shot.round == shoot.round and shot.state != "deleted"]
    return (ballot for ballot in shots or [item.card(shoot.round)] if ballot.key not in judged)


def todo(shoot: Shoot, judged: Collection[str]) -> list[tuple[Item, list[Ballot]]]:
    return [(item, ballots) for item in shoot.in_round if (ballots := list(unjudged(shoot, item, judged)))]


@dataclass(frozen=True, slots=True)
class Mark:
    """Where an item stood at the last summary."""

    mean: float
    up: int
    down: int

    @classmethod
    def of(cls, result: Result) -> "Mark":
        return cls(result.belief.mean, *result.counts.total.plain)


@dataclass(frozen=True, slots=True)
class Marks:
    at: float
    items: Mapping[int, Mark]

    def mean(self, result: Result) -> float:
        mark = self.items.get(result.item.number)
        return mark.mean if mark else result.prior.mean


@dataclass(frozen=True)
class Digest:
    """What a summary tells."""

    shoot: Shoot
    picks: Picks
    marks: Marks  # as of the last one
    people: int  # who have voted since

    @property
    def has_news(self) -> bool:
        return bool(self.people) or self.new_marks(0).items != self.marks.items

    def new_marks(self, at: float) -> Marks:
        return Marks(at, {s.item.number: Mark.of(s.result) for s in self.picks.ranking.everything})


def _mean(result: Result) -> float:
    return round(result.belief.mean, 12)  # so that 2/6 ties with 1/3
