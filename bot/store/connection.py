"""Connects to a Redis server or cluster, and runs our scripts on it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

# redis-py types each reply as a union of its sync and async forms, which says nothing to a checker.
Client = Any

StoreDown = (exceptions.RedisError, exceptions.RedisClusterException)


class UnfitStore(Exception):
    """This Redis must not be used, for the reason given in one line."""


@asynccontextmanager
async def connect(url: str, timeout: float = 2) -> AsyncIterator[Client]:
    """The default time-out leaves a command time to say, inside Slack's 3 seconds, that it failed."""
    options: dict[str, Any] = {
        "decode_responses": True,
        "protocol": 2,
        "socket_timeout": timeout,
        "socket_connect_timeout": timeout,
        # One more try covers a pooled connection that has gone stale. Running a script twice is harmless.
        "retry": Retry(NoBackoff(), 1, (exceptions.ConnectionError,)),
    }
    pool = BlockingConnectionPool.from_url(url, max_connections=64, timeout=timeout, **options)
    async with Redis.from_pool(pool) as single:
        if not (await single.info("cluster")).get("cluster_enabled"):
            yield single
            return
    async with RedisCluster.from_url(url, max_connections=4096, require_full_coverage=False, **options) as cluster:
        yield cluster


class Script:
    """Files of lua/, joined."""

    def __init__(self, redis: Client, *names: str) -> None:
        folder = files(__package__) / "lua"
        self._script = redis.register_script("\n".join((folder / f"{name}.lua").read_text() for name in names))

    async def __call__(self, keys: Sequence[str], *arguments: str | float) -> Any:
        return await self._script(keys, arguments)
