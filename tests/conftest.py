"""A real Redis, the sandbox, and the real bot between them."""

from contextlib import AsyncExitStack

import pytest
from hypothesis import settings

from tests.harness import RedisServer, Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    redis_server.flush()
    return redis_server.url


@pytest.fixture
async def workspace(redis_url):
    """Starts a sandbox and a bot with the given options, and stops them afterwards."""
    async with AsyncExitStack() as stack:

        async def start(**options):
            return await stack.enter_async_context(Workspace(**{"redis_url": redis_url} | options))

        yield start


@pytest.fixture
async def slack(workspace):
    return await workspace()
