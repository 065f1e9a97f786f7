"""Reads what people have voted. Nothing of a sealed round gets past here but how many have voted."""

import asyncio
import json
import random
from collections import Counter
from functools import lru_cache
from operator import attrgetter

from bot.shoot.codec import decode
from bot.shoot.counts import Counts, Result, Votes
from bot.shoot.model import Item, Shoot
from bot.shoot.standings import Digest, Marks, Standings
from bot.shoot.thumbs import Observation, Tally
from bot.store.store import Store


class Results:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._keys = store.keys

    async def of(self, shoot: Shoot, item: Item) -> Result:
        raw = await self._redis.hget(self._keys.counts(shoot.channel, shoot.number), item.number)
        return Result(shoot, item, _counts(raw, shoot.round, shoot.sealed))

    async def standings(self, shoot: Shoot) -> Standings:
        raw = await self._redis.hgetall(self._keys.counts(shoot.channel, shoot.number))
        counts = (_counts(raw.get(str(item.number)), shoot.round, shoot.sealed) for item in shoot.live)
        results = (Result(shoot, *pair) for pair in zip(shoot.live, counts, strict=True))
        return Standings(shoot, await asyncio.to_thread(list, results))  # thousands of items would hold up votes

    async def observations(self, shoot: Shoot, item: Item) -> list[Observation]:
        """Oldest first. Those of a blind round have no person, and an order that tells nothing of who came when."""
        address = shoot.channel, shoot.number, item.number
        pipeline = self._redis.pipeline(transaction=False)
        votes, tallies = (
            await pipeline.hgetall(self._keys.votes(*address)).hvals(self._keys.tallies(*address)).execute()
        )
        found = [
            Observation(abs(at), person, int(ballot.partition(".")[0]), ballot, int(at > 0), int(at < 0))
            for person, record in votes.items()
            for ballot, facts in json.loads(record).items()
            if (at := facts.get("="))
        ]
        for tally in (decode(Tally, raw) for raw in tallies):
            if not tally.undone:
                found.append(Observation(tally.at, tally.person, tally.round, "", tally.up, tally.down))
        blind = {round for round in range(1, shoot.round + 1) if shoot.is_blind(round)}
        unnamed = sorted(seen._replace(at=0, person="") for seen in found if seen.round in blind - shoot.sealed)
        random.Random(len(unnamed)).shuffle(unnamed)
        named = [seen for seen in found if seen.round <= shoot.round and seen.round not in blind]
        return sorted(named + unnamed, key=attrgetter("round", "at"))

    async def judged(self, shoot: Shoot, person: str) -> set[str]:
        """The keys of the ballots that someone has voted on."""
        return set(await self._redis.smembers(self._keys.judged(shoot.channel, shoot.number, person)))

    async def skipped(self, shoot: Shoot, person: str) -> set[str]:
        return set(await self._redis.smembers(self._keys.memo(shoot.channel, f"skipped:{shoot.number}:{person}")))

    async def digest(self, shoot: Shoot) -> Digest:
        standings = await self.standings(shoot)
        marks = await self._store.shown(shoot, "summary", Marks) or Marks(0, {})
        picks = await asyncio.to_thread(standings.pick, standings.target)
        return Digest(shoot, picks, marks, len(await self.people(shoot, since=marks.at)))

    async def people(self, shoot: Shoot, rounds: list[int] | None = None, since: float = 0) -> set[str]:
        """Who has voted. By default, in all rounds that are not sealed."""
        pipeline = self._redis.pipeline(transaction=False)
        for round in rounds or set(range(1, shoot.round + 1)) - shoot.sealed:
            pipeline.zrangebyscore(self._keys.people(shoot.channel, shoot.number, round), since, "+inf")
        return set().union(*await pipeline.execute())

    async def last_votes(self, shoot: Shoot) -> dict[int, float]:
        """When each item's counts last moved."""
        pairs = await self._redis.zrange(self._keys.touched(shoot.channel, shoot.number), 0, -1, withscores=True)
        return {int(item): at for item, at in pairs}


class _Sum:
    def __init__(self) -> None:
        self.patterns: Counter[tuple[int, int]] = Counter()
        self.up = self.down = 0

    def add(self, people: int, up: int, down: int, tallied_up: int, tallied_down: int) -> None:
        if up or down:
            self.patterns[up, down] += people
        self.up += tallied_up * people
        self.down += tallied_down * people

    def votes(self) -> Votes:
        return Votes(self.patterns, (self.up, self.down))


@lru_cache(maxsize=6000)  # a whole shoot, so that a ranking decodes only the items that have moved
def _counts(raw: str | None, last: int, sealed: frozenset[int]) -> Counts:
    """Reads an item's patterns, which counting.lua describes.

    A round after the `last` began since the shoot was read. It is left out, as it may be blind.
    """
    total, rounds = _Sum(), dict[int, _Sum]()
    voters: Counter[int] = Counter()
    people = 0
    for pattern, n in json.loads(raw or "{}").items():
        seen = []
        for round, *sums in _parts(pattern):
            if round > last:
                continue
            voters[round] += n
            if round not in sealed:
                seen.append(sums)
                (rounds.get(round) or rounds.setdefault(round, _Sum())).add(n, *sums)
        if seen:
            people += n
            total.add(n, *map(sum, zip(*seen, strict=True)))
    return Counts(total.votes(), {round: rounds[round].votes() for round in sorted(rounds)}, people, voters)


@lru_cache(maxsize=4096)
def _parts(pattern: str) -> list[tuple[int, ...]]:
    return [tuple(map(int, part.split(","))) for part in pattern.split()]
