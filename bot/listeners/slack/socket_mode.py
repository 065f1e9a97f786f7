"""Keeps a Socket Mode connection open, and hands what it carries to the router.

The SDK's client is not used. After a failed handshake it retries the same one-time URL for ever,
and it takes a socket that answers pings for a working one.
"""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiohttp

from bot.listeners.slack.routes import Router
from bot.services import Services
from bot.slack.api import network
from bot.slack.errors import SlackFailure, Throttled
from bot.slack.incoming import Json
from bot.store.redis.connection import suppress_outage

log = logging.getLogger(__name__)
_PING_SECONDS = 10
_ANSWER_SECONDS = 3  # after which Slack wants no answer
_LONGEST_BACKOFF = 30


class SocketMode:
    """One socket at a time, and two while one takes over from the other."""

    def __init__(
        self, router: Router, services: Services, token: str, quiet_seconds: float
    ) -> None:
        self._router = router
        self._api = services.slack.api
        self._outbox = services.outbox
        self._token = token
        self._quiet_seconds = quiet_seconds
        self._socket: _Socket

    async def connect(self) -> None:
        """One attempt, with a new URL."""
        url = await self._api.socket_url(self._token)
        with network("socket"):
            websocket = await self._api.session.ws_connect(url, heartbeat=_PING_SECONDS)
        self._socket = _Socket(websocket, self._router)

    async def is_connected(self) -> bool:
        return self._socket.is_open

    @asynccontextmanager
    async def kept_open(self) -> AsyncIterator[None]:
        """For use after `connect`."""
        keeper = asyncio.create_task(self._keep_open())
        try:
            yield
        finally:
            keeper.cancel()
            await asyncio.wait([keeper])
            await self._socket.close()

    async def _keep_open(self) -> None:
        # Nobody can tell a silent socket from a quiet workspace, so both get a new one. What the
        # old one swallowed, Slack sends again.
        while True:
            old = self._socket
            await old.until_ending_or_quiet(self._quiet_seconds)
            await self._reconnect()
            had_gap = old.ending.is_set()
            await asyncio.shield(old.close())
            if had_gap:
                await self._repair()

    async def _reconnect(self) -> None:
        backoff = 1.0
        while True:
            try:
                return await self.connect()
            except SlackFailure as failure:
                log.warning("Socket Mode can't connect, and will try again: %s", failure)
                asked = failure.seconds if isinstance(failure, Throttled) else 0
            await asyncio.sleep(max(asked, backoff / self._api.pace))
            backoff = min(2 * backoff, _LONGEST_BACKOFF)

    async def _repair(self) -> None:
        try:
            with suppress_outage():  # a worker repairs when Redis is back
                await self._outbox.repair()
        except Exception:  # the socket must be kept open all the same
            log.exception("No repair follows the socket's reconnection")


class _Socket:
    """Reads one connection until it is closed, and answers each envelope in a task of its own."""

    def __init__(self, websocket: aiohttp.ClientWebSocketResponse, router: Router) -> None:
        self.ending = asyncio.Event()  # it is closed, or Slack has said that it will be
        self._websocket = websocket
        self._router = router
        self._heard = time.monotonic()
        self._answering: set[asyncio.Task[None]] = set()
        self._reading = asyncio.create_task(self._read())

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    async def until_ending_or_quiet(self, seconds: float) -> None:
        while not self.ending.is_set():
            left = self._heard + seconds - time.monotonic()
            if left <= 0:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    await self.ending.wait()

    async def close(self) -> None:
        if self._answering:
            await asyncio.wait(self._answering, timeout=_ANSWER_SECONDS)
        await self._websocket.close()
        await asyncio.wait([self._reading, *self._answering])

    async def _read(self) -> None:
        try:
            async for frame in self._websocket:
                if frame.type is aiohttp.WSMsgType.TEXT and frame.data.startswith("{"):
                    self._take(frame.json())
        except (aiohttp.ClientError, ConnectionError, ValueError) as error:
            log.warning("The socket failed: %s", type(error).__name__)
        finally:
            self.ending.set()

    def _take(self, message: Json) -> None:
        self._heard = time.monotonic()
        if message.get("type") == "disconnect":
            self.ending.set()
        elif "envelope_id" in message:
            task = asyncio.create_task(self._answer(message))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

    async def _answer(self, envelope: Json) -> None:
        """An envelope whose listener failed is left unacknowledged, so Slack sends it again."""
        response = await self._router.dispatch(envelope["payload"])
        if response.status != 200:
            return
        acknowledgement = {"envelope_id": envelope["envelope_id"]}
        if response.body:
            acknowledgement["payload"] = json.loads(response.body)
        with suppress(ConnectionError):
            await self._websocket.send_json(acknowledgement)
