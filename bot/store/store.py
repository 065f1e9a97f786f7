"""Reads a workspace's channels and commits changes to them."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from bot.shoot.codec import Unreadable, decode, pack
from bot.shoot.model import Channel, Shoot
from bot.shoot.undo import UndoEntry
from bot.store import expiring
from bot.store.cache import ChannelCache
from bot.store.change import Change, Repeat, Stale, until_fresh
from bot.store.expiring import ExpiringKey
from bot.store.keys import FORMAT, SHOOT_KEYS, Key, Keys
from bot.store.maintenance import upgrade
from bot.store.messages import MessageFinder, Role
from bot.store.outbox import jobs
from bot.store.redis.client import Client
from bot.store.redis.committer import Committer
from bot.store.redis.connection import Script, StoreError, UnfitStore
from bot.store.redis.steps import Outcome

T = TypeVar("T")
_OLDEST_REDIS = (6, 2)


async def workspaces(redis: Client) -> list[str]:
    """The ids of those that have a store in this Redis."""
    stamps = redis.scan_iter(match=Keys("*").format, count=10_000)
    return sorted({key[key.index("{") + 1 : key.index("}")] async for key in stamps})


def _check_eviction(info: dict[str, Any]) -> list[str]:
    """Some hosts leave the limit or the policy out of INFO."""
    policy = info.get("maxmemory_policy")
    if policy == "noeviction" or info.get("maxmemory") == 0:
        return []
    if policy:
        raise UnfitStore(
            f"REDIS_URL names a Redis that may evict votes: its maxmemory-policy is {policy}. "
            "Set it to noeviction."
        )
    return [
        "This Redis does not show its eviction policy. "
        "See that it is noeviction in your host's console, or votes can vanish."
    ]


class Store:
    """One workspace's data in Redis."""

    def __init__(self, redis: Client, team: str) -> None:
        self.redis = redis
        self.keys = Keys(team)
        self._committer = Committer(redis)
        self._cache = ChannelCache(redis, self.keys)
        self._messages = MessageFinder(redis, self.keys)
        self._current = Script(redis, "current")

    # The server

    async def prepare(self) -> list[str]:
        """Checks the store, and stamps a new one with its format. Returns the check's warnings."""
        warnings = await self.check()
        await self.redis.set(self.keys.format, FORMAT, nx=True)
        return warnings

    async def check(self) -> list[str]:
        """Refuses a Redis that could lose or misread votes, and warns of what it can't see."""
        info = await self.ask_server("INFO")
        version = str(info["redis_version"])
        if tuple(map(int, version.split(".")[:2])) < _OLDEST_REDIS:
            raise UnfitStore(f"REDIS_URL names Redis {version}; Thumbwise needs 6.2 or newer.")
        warnings = _check_eviction(info)
        await self.check_format()
        return warnings

    async def check_format(self) -> None:
        """Refuses a newer format, and upgrades an older one."""
        found = int(await self.redis.get(self.keys.format) or FORMAT)
        if found > FORMAT:
            raise UnfitStore(
                f"The store has format {found}, and this Thumbwise reads up to {FORMAT}. "
                "Upgrade it."
            )
        if found < FORMAT:
            await upgrade.store(self.redis, self.keys)

    async def takes_writes(self) -> bool:
        """A full or read-only Redis does not."""
        with suppress(*StoreError):
            await self.redis.set(self.keys.format, FORMAT, nx=True)
            return True
        return False

    async def ask_server(self, *command: str) -> Any:
        """A command that has no key. On a cluster, it goes to the workspace's node."""
        if hasattr(self.redis, "get_node_from_key"):
            node = self.redis.get_node_from_key(self.keys.format)
            return await self.redis.execute_command(*command, target_nodes=node)
        return await self.redis.execute_command(*command)

    async def scan(self, pattern: str) -> list[Key]:
        """The workspace's keys that match. It walks the whole Redis, so it is for tools."""
        found = self.redis.scan_iter(match=self.keys.of(pattern), count=2_000)
        return sorted({Key(key) async for key in found})

    # Channels

    async def channels(self) -> list[str]:
        return sorted(await self.redis.smembers(self.keys.channels))

    async def channel(self, id: str) -> Channel:
        return (await self._cache.whole(id)).channel

    async def shoot(self, channel: str, number: int) -> Shoot | None:
        return await self._cache.shoot(channel, number)

    async def current_shoots(self, channels: list[str]) -> list[tuple[str, int]]:
        """The addresses of those that the channels have, newest first."""
        if not channels:  # a script with no key has no node on a cluster
            return []
        found = await self._current([self.keys.docs(id) for id in channels])
        started = {
            (id, number): float(at)
            for id, (number, at) in zip(channels, found, strict=True)
            if number
        }
        return sorted(started, key=started.__getitem__, reverse=True)

    async def shown(self, shoot: Shoot, name: str, kind: type[T]) -> T | None:
        """What Change.record_shown recorded."""
        raw = await self.redis.hget(self.keys.shown(*shoot.address), name)
        return decode(kind, raw) if raw else None

    async def keys_of(self, channel: Channel) -> list[Key]:
        """Every key that may hold something lasting of a channel."""
        found = [self.keys.docs(channel.id)]
        for shoot in channel.shoots.values():
            people = await self.voters(shoot)
            for kind in SHOOT_KEYS:
                found += self.keys.of_shoot(kind, shoot, people)
        return found

    async def voters(self, shoot: Shoot) -> list[str]:
        """Of every round, sealed ones too."""
        people: set[str] = set()
        for round in range(1, shoot.round + 1):
            people.update(await self.redis.zrange(self.keys.people(*shoot.address, round), 0, -1))
        return sorted(people)

    # Changes

    async def begin(self, channel: str) -> Change:
        """A change that holds only if the channel is still as it is now."""
        loaded = await self._cache.whole(channel)
        return Change(self.keys, loaded.channel, loaded.revision)

    def new_change(self, channel: str) -> Change:
        """A change that depends on nothing in the channel."""
        return Change(self.keys, Channel(channel))

    async def commit(self, change: Change) -> Outcome:
        outcome = await self._committer.commit(change.steps)
        if outcome is Outcome.STALE:
            raise Stale
        if outcome is Outcome.REPEAT:
            raise Repeat
        return outcome

    async def update(self, channel: str, decide: Callable[[Change], T]) -> T:
        """Commits what `decide` gathers, deciding again if the channel changed meanwhile."""

        async def attempt() -> T:
            change = await self.begin(channel)
            result = decide(change)
            await self.commit(change)
            return result

        return await until_fresh(attempt)

    async def update_at(self, channel: str, ts: str, decide: Callable[[Change, Role], T]) -> T:
        """As `update`, for a change that goes by one message's role and saves no channel."""
        if found := await self._role(channel, ts):
            role, revision = found
            change = Change(self.keys, Channel(channel), revision)
            result = decide(change, role)
            with suppress(Stale):
                await self.commit(change)
                return result
        return await self.update(channel, lambda new: decide(new, Role.within(new.channel, ts)))

    async def _role(self, channel: str, ts: str) -> tuple[Role, str] | None:
        if kept := self._cache.as_last_read(channel):
            return Role.within(kept.channel, ts), kept.revision
        return await self._messages.find(channel, ts)

    async def enqueue(self, job: jobs.Job, delay: float = 0, once: str = "") -> None:
        """With a name in `once`, it is not enqueued again under that name."""
        change = self.new_change(job.channel)
        if once:
            change.once(expiring.APPLIED.at(job.channel, once))
        change.enqueue(job, delay)
        with suppress(Repeat):
            await self.commit(change)

    # Keys that expire

    async def read(self, key: ExpiringKey[T]) -> T | None:
        raw = await self.redis.get(self.keys.expiring(key))
        return key.kind.decode(raw) if raw else None

    async def members(self, key: ExpiringKey[T]) -> list[T]:
        return [key.kind.decode(raw) for raw in await self.redis.smembers(self.keys.expiring(key))]

    async def write(self, key: ExpiringKey[T], value: T) -> None:
        await self.redis.set(self.keys.expiring(key), key.kind.encode(value), ex=key.kind.seconds)

    async def write_first(self, key: ExpiringKey[T], value: T) -> T:
        """Leaves a value that is there. Returns the one that the key has now."""
        name = self.keys.expiring(key)
        raw = key.kind.encode(value)
        if await self.redis.set(name, raw, ex=key.kind.seconds, nx=True):
            return value
        return await self.read(key) or value

    async def invalidations(self, job: jobs.Job, about: str = "") -> str:
        """Differs after each Change.invalidate of the job, or of its message `about`."""
        keys = [expiring.INVALIDATION.at(job.channel, pack(job), ts) for ts in sorted({"", about})]
        return "".join([await self.read(key) or "" for key in keys])

    async def undoable(self, channel: str, person: str) -> dict[str, UndoEntry]:
        """Newest first, each by the text that it is stored as."""
        stack = self.keys.expiring(expiring.UNDO_STACK.at(channel, person))
        entries = {}
        for raw in await self.redis.lrange(stack, 0, -1):
            with suppress(Unreadable):
                entries[raw] = expiring.UNDO_STACK.decode(raw)
        return entries

    async def count_command(self, person: str) -> int:
        """Returns how many the person has given this minute."""
        kind = expiring.COMMANDS_GIVEN
        key = self.keys.expiring(kind.at("", person, int(time.time() // 60)))
        pipeline = self.redis.pipeline(transaction=False)
        given, _ = await pipeline.incr(key).expire(key, kind.seconds).execute()
        return int(given)

    async def secret(self) -> str:
        """Signs chart URLs. It lives here so that they outlast any token."""
        await self.redis.set(self.keys.secret, secrets.token_hex(32), nx=True)
        return str(await self.redis.get(self.keys.secret))
