"""Reads what people have voted. Of a sealed round, it tells only how many have voted."""

import asyncio
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from bot.shoot import choosing, groups
from bot.shoot.ballots import BallotKey
from bot.shoot.choices import ChoiceCounts
from bot.shoot.codec import decode
from bot.shoot.model import AnyBallotRef, Item, Shoot
from bot.shoot.results.counts import Counts, Result
from bot.shoot.results.shots import ShotResults
from bot.shoot.results.standings import Standings
from bot.shoot.results.summary import Baseline, SummaryFigures
from bot.shoot.thumbs import Observation, Tally
from bot.store import expiring
from bot.store.change import Change
from bot.store.store import Store
from bot.store.votes import casting, patterns, picks, splits
from bot.store.votes.facts import Record, count_votes

_ITEMS_A_READ = 50


class Results:
    """Reads a shoot's counts, votes and voters."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._keys = store.keys

    async def of(self, shoot: Shoot, item: Item) -> Result:
        if shoot.is_poll:
            return (await self._of_options(shoot, [item]))[0]
        raw = await self._redis.hget(self._keys.counts(*shoot.address), item.number)
        return Result(shoot, item, patterns.counts(raw, patterns.visibilities(shoot)))

    async def standings(self, shoot: Shoot) -> Standings:
        if shoot.is_poll:
            return Standings(shoot, await self._of_options(shoot, shoot.live))
        raw = await self._redis.hgetall(self._keys.counts(*shoot.address))
        visibilities = patterns.visibilities(shoot)

        def result(item: Item) -> Result:
            return Result(shoot, item, patterns.counts(raw.get(str(item.number)), visibilities))

        # In a thread, as thousands of items would hold up votes.
        results = await asyncio.to_thread(lambda: [result(item) for item in shoot.live])
        if shoot.judges in groups.names(shoot):
            by_group = zip(
                results, await splits.splits(self._store, shoot, shoot.live), strict=True
            )
            results = [replace(it, of_judges=split.counts[shoot.judges]) for it, split in by_group]
        now = time.time()
        over = [each for each in choosing.runoffs(shoot) if choosing.is_closed(shoot, each, now)]
        counts = await picks.counts(self._store, shoot, over)
        return Standings(shoot, results, runoffs=list(zip(over, counts, strict=True)))

    async def shots(self, shoot: Shoot, item: Item) -> ShotResults:
        """By the newest of its culls that has picks to show, or else by thumbs."""
        return (await self.shots_of(shoot, [item]))[item.number]

    async def shots_of(self, shoot: Shoot, items: Sequence[Item]) -> dict[int, ShotResults]:
        """By item number. A batch at a time, so that a million votes are never in memory."""
        found = {item.number: ShotResults(item, [], from_cull=False) for item in items}
        with_shots = [item for item in items if item.shots]
        for start in range(0, len(with_shots), _ITEMS_A_READ):
            found |= await self._batch_of_shots(shoot, with_shots[start : start + _ITEMS_A_READ])
        return found

    async def _batch_of_shots(self, shoot: Shoot, items: list[Item]) -> dict[int, ShotResults]:
        culls = [cull for item in items for cull in choosing.culls_of(shoot, item)]
        counted = zip(culls, await picks.counts(self._store, shoot, culls), strict=True)
        newest: dict[int, ChoiceCounts] = {}
        for cull, counts in counted:
            if counts.voters and not counts.hidden:
                newest.setdefault(cull.items[0], counts)
        reads = self._redis.pipeline(transaction=False)
        for item in items:
            reads.hvals(self._keys.votes(*shoot.address, item.number))
        stored = zip(items, await reads.execute(), strict=True)

        def of_item(item: Item, records: list[str]) -> ShotResults:
            votes = count_votes(records)
            shots = (shot.key for shot in item.shots if _is_visible(shoot, shot.round))
            thumbs = {key: (votes[key, True], votes[key, False]) for key in shots}
            return ShotResults.of(item, thumbs, newest.get(item.number, ChoiceCounts()))

        return await asyncio.to_thread(
            lambda: {item.number: of_item(item, records) for item, records in stored}
        )

    async def _of_options(self, poll: Shoot, items: Sequence[Item]) -> list[Result]:
        (counts,) = await picks.counts(self._store, poll, poll.choices)
        return [Result(poll, item, Counts.of_option(counts, item)) for item in items]

    async def observations(self, shoot: Shoot, item: Item) -> list[Observation]:
        """Oldest first. A blind round's have no person, and their order tells nothing."""
        read = self._picked if shoot.is_poll else self._thumbed
        named, unnamed = [], []
        for seen in await read(shoot, item):
            if not _is_visible(shoot, seen.round):
                continue
            if shoot.is_blind(seen.round):
                unnamed.append(seen._replace(at=0, person=""))
            else:
                named.append(seen)
        unnamed.sort()
        random.Random(len(unnamed)).shuffle(unnamed)
        return sorted(named + unnamed, key=attrgetter("round", "at"))

    async def _thumbed(self, shoot: Shoot, item: Item) -> list[Observation]:
        reads = self._redis.pipeline(transaction=False)
        reads.hgetall(self._keys.votes(*shoot.address, item.number))
        reads.hvals(self._keys.tallies(*shoot.address, item.number))
        return list(_observations(*await reads.execute()))

    async def _picked(self, poll: Shoot, item: Item) -> list[Observation]:
        option = str(item.number)
        found = []
        for person, answer in (await picks.answers(self._store, poll, poll.choices[0])).items():
            if option in answer.offered:
                up = int(option in answer.picked)
                found.append(Observation(answer.at, person, 1, item.card(1).key, up, 1 - up))
        return found

    async def tallies(self, shoot: Shoot, items: Sequence[Item]) -> list[list[Tally]]:
        """Each item's, void ones too: by round, and oldest first unless the round is blind."""
        pipeline = self._redis.pipeline(transaction=False)
        for item in items:
            pipeline.hvals(self._keys.tallies(*shoot.address, item.number))

        def order(tally: Tally) -> tuple[object, ...]:
            if shoot.is_blind(tally.round):
                return 1, tally.round, tally.up, tally.down, tally.id
            return 0, tally.at

        found = []
        for log in await pipeline.execute():
            tallies = (decode(Tally, raw) for raw in log)
            shown = [tally for tally in tallies if _is_visible(shoot, tally.round)]
            found.append(sorted(shown, key=order))
        return found

    async def tallied_by(self, change: Change, ref: AnyBallotRef, person: str) -> int:
        """A person's trials on an item. The change holds only while their record stands."""
        votes = casting.votes_key(self._keys, ref)
        raw = await self._redis.hget(votes, person)
        change.expect(votes, person, raw or "")
        return Record(raw).tallied_trials()

    async def voted_on_by_others(self, shoot: Shoot, items: Sequence[Item], me: str) -> list[Item]:
        if shoot.is_poll:
            answers = await picks.answers(self._store, shoot, shoot.choices[0])
            theirs = [answer for person, answer in answers.items() if person != me]
            offered = {option for answer in theirs for option in answer.offered}
            return [item for item in items if str(item.number) in offered]
        touched = await self.last_votes(shoot)
        found = []
        for item in items:
            if item.number not in touched:
                continue
            records = await self._redis.hgetall(self._keys.votes(*shoot.address, item.number))
            others = (Record(raw) for person, raw in records.items() if person != me)
            if any(record.votes() or record.tallied_trials() for record in others):
                found.append(item)
        return found

    async def judged(self, shoot: Shoot, person: str) -> set[str]:
        """The keys of the ballots that someone has voted on."""
        return await self._redis.smembers(self._keys.judged(*shoot.address, person))

    async def skipped(self, shoot: Shoot, person: str) -> set[str]:
        return set(await self._store.members(expiring.SKIPPED.at(*shoot.address, person)))

    async def summary_figures(self, shoot: Shoot) -> SummaryFigures:
        standings = await self.standings(shoot)
        baseline = await self._store.shown(shoot, "summary", Baseline) or Baseline(0, {})
        ranking = await asyncio.to_thread(standings.rank, standings.target)
        people = await self.people(shoot, since=baseline.at)
        return SummaryFigures(shoot, ranking, baseline, len(people))

    async def people(
        self, shoot: Shoot, rounds: list[int] | None = None, since: float = 0
    ) -> set[str]:
        """Who has voted. By default, in all rounds that are not sealed."""
        if shoot.is_poll:
            return set(await picks.answers(self._store, shoot, shoot.choices[0]))
        reads = self._redis.pipeline(transaction=False)
        for round in rounds or set(range(1, shoot.round + 1)) - shoot.sealed:
            reads.zrangebyscore(self._keys.people(*shoot.address, round), since, "+inf")
        return set().union(*await reads.execute())

    async def last_votes(self, shoot: Shoot) -> dict[int, float]:
        """When each item's counts last moved."""
        pairs = await self._redis.zrange(self._keys.touched(*shoot.address), 0, -1, withscores=True)
        return {int(item): at for item, at in pairs}


def _is_visible(shoot: Shoot, round: int) -> bool:
    return round <= shoot.round and round not in shoot.sealed


def _observations(records: dict[str, str], tallies: list[str]) -> Iterator[Observation]:
    for person, record in records.items():
        for ballot, at in Record(record).votes().items():
            round = BallotKey.parse(ballot).round
            yield Observation(abs(at), person, round, ballot, up=int(at > 0), down=int(at < 0))
    for raw in tallies:
        tally = decode(Tally, raw)
        if not tally.undone:
            yield Observation(tally.at, tally.person, tally.round, "", tally.up, tally.down)
