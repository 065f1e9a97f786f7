"""Finds what a message is to its channel, without reading the channel."""

from typing import NamedTuple

from cachetools import LRUCache

from bot.shoot.codec import decode
from bot.shoot.model import AnyBallotRef, BallotRef, Channel, Item, Shoot
from bot.store.docs import decode_shoot, message_field
from bot.store.keys import Keys
from bot.store.redis.batcher import Batcher
from bot.store.redis.client import Client
from bot.store.redis.connection import Script

_CAPACITY = 1_000_000  # characters of shoots' documents, which is over a thousand usual ones


class Role(NamedTuple):
    """What a message is to a channel."""

    ref: AnyBallotRef | None  # its shoot may have no items
    is_album: bool = False  # it is no ballot, and its photos are
    has_shoots: bool = True  # of the channel

    @classmethod
    def within(cls, channel: Channel, ts: str) -> "Role":
        if ref := channel.ballot_at(ts):
            return cls(ref)
        return cls(None, bool(channel.shots_from(ts)), bool(channel.shoots))


class _Found(NamedTuple):
    """As messages.lua explains."""

    revision: str
    shoot: str
    item: str


class MessageFinder:
    """Look-ups that come together share a round trip."""

    def __init__(self, redis: Client, keys: Keys) -> None:
        self._keys = keys
        self._script = Script(redis, "messages")
        self._batcher = Batcher(self._read)
        self._shoots: LRUCache[str, tuple[str, Shoot]] = LRUCache(_CAPACITY, _weight)

    async def find(self, channel: str, ts: str) -> tuple[Role, str] | None:
        """With the revision that it was read at. None for an album, as any item may have a shot."""
        found = await self._batcher.ask((channel, ts))
        if not found.item:
            return Role(None, has_shoots=bool(found.shoot)), found.revision
        item = decode(Item, found.item)
        for ballot in item.ballots:
            if ts in ballot.messages:
                shoot = self._shoot(channel, found.shoot)
                return Role(BallotRef(shoot, item, ballot)), found.revision
        return None

    def _shoot(self, channel: str, doc: str) -> Shoot:
        kept = self._shoots.get(channel)
        if not kept or kept[0] != doc:
            kept = self._shoots[channel] = doc, decode_shoot(channel, doc, items={})
        return kept[1]

    async def _read(self, batch: list[tuple[str, str]]) -> list[_Found]:
        keys = [self._keys.docs(channel) for channel, _ in batch]
        flat = await self._script(keys, *(message_field(ts) for _, ts in batch))
        return list(map(_Found, flat[0::3], flat[1::3], flat[2::3]))


def _weight(kept: tuple[str, Shoot]) -> int:
    return min(len(kept[0]), _CAPACITY)
