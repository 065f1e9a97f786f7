"""Lets requests that come together share a round trip."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Request = TypeVar("Request")
Answer = TypeVar("Answer")
_LARGEST_BATCH = 12  # so that some requests are being read while others wait for Redis


class Batcher(Generic[Request, Answer]):
    """Requests that come while a batch is on its way go in the next. `send` answers in order."""

    def __init__(self, send: Callable[[list[Request]], Awaitable[Sequence[Answer]]]) -> None:
        self._send = send
        self._loop = asyncio.get_running_loop()  # each asking costs a system call
        self._pending: list[tuple[Request, asyncio.Future[Answer]]] = []
        self._sender: asyncio.Task[None] | None = None

    async def ask(self, request: Request) -> Answer:
        future: asyncio.Future[Answer] = self._loop.create_future()
        self._pending.append((request, future))
        if not self._sender or self._sender.done():
            self._sender = self._loop.create_task(self._send_all())
        return await future

    async def _send_all(self) -> None:
        while self._pending:
            batch = self._pending[:_LARGEST_BATCH]
            del self._pending[:_LARGEST_BATCH]
            try:
                answers = await self._send([request for request, _ in batch])
                for (_, future), answer in zip(batch, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)
            except Exception as error:
                # Those behind fail too: after a time-out of their own, Slack would have given up.
                for _, future in batch + self._pending:
                    if not future.done():
                        future.set_exception(error)
                self._pending = []
