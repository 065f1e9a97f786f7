"""Reads channels, whole or in part, and keeps the latest in memory."""

import asyncio

from cachetools import LRUCache

from bot.shoot.model import Channel, Shoot
from bot.store import expiring
from bot.store.docs import REVISION, Loaded
from bot.store.keys import Keys
from bot.store.redis.client import Client
from bot.store.redis.connection import Script

# Characters of documents. With their decoded values, they take about eight times as many bytes.
CAPACITY = 8_000_000
_FEWEST_KEPT = 4  # channels, however large
_MOST_REVISIONS_FOLLOWED = 4
_WHOLE = 0  # in place of a shoot's number


class ChannelCache:
    """Only `as_last_read` can give what is out of date."""

    def __init__(self, redis: Client, keys: Keys) -> None:
        self._redis = redis
        self._keys = keys
        self._kept: LRUCache[tuple[str, int], Loaded] = LRUCache(CAPACITY, _weight)
        self._loading = asyncio.Lock()
        self._excerpt = Script(redis, "excerpt")

    async def whole(self, id: str) -> Loaded:
        return await self._load(id, _WHOLE)

    async def shoot(self, id: str, number: int) -> Shoot | None:
        """It reads no other shoot, unless the whole channel is in memory anyway."""
        part = _WHOLE if (id, _WHOLE) in self._kept else number
        return (await self._load(id, part)).channel.shoots.get(number)

    def as_last_read(self, id: str) -> Loaded | None:
        """A whole channel, if it is in memory. Its revision says whether it is out of date."""
        return self._kept.get((id, _WHOLE))

    async def _load(self, id: str, part: int) -> Loaded:
        revision = await self._redis.hget(self._keys.docs(id), REVISION) or ""
        loaded = self._last_read(id, part)
        if loaded.revision == revision:
            return loaded
        async with self._loading:  # a burst of votes after a change decodes it once
            loaded = self._last_read(id, part)
            if loaded.revision == revision:
                return loaded
            if part == _WHOLE:
                loaded = await self._caught_up(loaded, revision)
            else:
                flat = await self._excerpt([self._keys.docs(id)], part)
                loaded = loaded.refreshed(dict(zip(flat[::2], flat[1::2], strict=True)))
            self._kept[id, part] = loaded
        return loaded

    def _last_read(self, id: str, part: int) -> Loaded:
        return self._kept.get((id, part)) or Loaded(Channel(id))

    async def _caught_up(self, loaded: Loaded, revision: str) -> Loaded:
        """Fetches the documents that the last few changes named or, failing that, all of them."""
        docs = self._keys.docs(loaded.channel.id)
        if names := await self._changed_since(loaded, revision):
            found = await self._redis.hmget(docs, names)
            patch = {name: doc or "" for name, doc in zip(names, found, strict=True)}
            if patch[REVISION] == revision:
                return loaded.patched(patch)
        return loaded.refreshed(await self._redis.hgetall(docs))

    async def _changed_since(self, loaded: Loaded, revision: str) -> list[str]:
        """The fields that changed on the way to a revision; none if the way is not known."""
        reached = loaded.revision
        names = [REVISION]
        for _ in range(_MOST_REVISIONS_FOLLOWED if reached else 0):
            key = expiring.NEXT_REVISION.at(loaded.channel.id, reached)
            step = await self._redis.get(self._keys.expiring(key))
            if not step:
                break
            reached, *changed = step.split()
            names += changed
            if reached == revision:
                return names
        return []


def _weight(loaded: Loaded) -> int:
    characters = sum(map(len, loaded.raw.values()))
    return min(characters, CAPACITY // _FEWEST_KEPT)
