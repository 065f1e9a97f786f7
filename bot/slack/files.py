"""Uploads, downloads and deletions."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
from yarl import URL

from bot.shoot import limits
from bot.shoot.errors import UserError
from bot.shoot.photos import File
from bot.slack.api import Api, network
from bot.slack.errors import Gone, Unavailable
from bot.slack.payloads import file_from

_POLL_GAPS = (0.1, 0.1, 0.15, 0.25, 0.5, 1, 2)
_TRANSFER = aiohttp.ClientTimeout(total=300, sock_read=10, sock_connect=10)


class Files:
    """Sends our images and exports to Slack, and fetches people's sheets."""

    def __init__(self, api: Api) -> None:
        self._api = api
        # About how long Slack has been taking, so that one look is usually enough.
        self.processing = 0.15

    async def upload(
        self,
        name: str,
        data: bytes,
        *,
        alt: str | None = None,
        channel: str | None = None,
        thread: str | None = None,
        on_id: Callable[[str], Awaitable[None]] | None = None,
    ) -> str:
        """Private without a channel.

        `on_id` hears of the file before it exists, so a crash can't orphan it.
        """
        ticket = await self._api.call(
            "files.getUploadURLExternal", filename=name, length=len(data), alt_txt=alt
        )
        id = str(ticket["file_id"])
        if on_id:
            await on_id(id)
        with network("upload"):
            async with self._api.session.post(
                ticket["upload_url"], data=data, timeout=_TRANSFER
            ) as answer:
                answer.raise_for_status()
        files = [{"id": id, "title": name}]
        await self._api.call(
            "files.completeUploadExternal", files=files, channel_id=channel, thread_ts=thread
        )
        return id

    async def until_processed(self, id: str) -> File:
        """Until then, Slack shows an image as an icon and refuses it in a block."""
        waited = 0.0
        for gap in (self.processing, *_POLL_GAPS):
            await asyncio.sleep(gap)
            waited += gap
            file = await self._info(id)
            if file.get("mimetype") and any(key.startswith("thumb_") for key in file):
                at_first_look = waited == gap
                self.processing = waited * 0.97 if at_first_look else min(waited, 0.7)
                return file_from(file)
        if not file.get("mimetype"):  # with one it can be shown, even if no thumbnail ever comes
            raise Unavailable("files.info", "still_processing")
        return file_from(file)

    async def describe(self, id: str) -> File:
        return file_from(await self._info(id))

    async def messages_of(self, id: str, channel: str) -> list[str]:
        """The messages that share a file in a channel."""
        try:
            file = await self._info(id)
        except Gone:
            return []
        messages = []
        for by_channel in file.get("shares", {}).values():  # the public and the private
            messages += [share["ts"] for share in by_channel.get(channel, [])]
        return messages

    async def delete(self, id: str) -> None:
        with suppress(Gone):
            await self._api.call("files.delete", file=id)

    async def download_sheet(self, id: str) -> bytes:
        file = await self._info(id)
        too_large = UserError(
            f"A sheet can be at most {limits.SHEET_BYTES // 2**20} MB. If its pictures make it "
            "larger, compress them in Excel, or import it as CSV and then post the photos here, "
            "each named by its style code."
        )
        if file.get("size", 0) > limits.SHEET_BYTES:
            raise too_large
        url = URL(file.get("url_private_download") or file.get("url_private") or "")
        if file.get("is_external") or not self._is_slacks(url):
            raise UserError(
                "That file is not stored in Slack. Download it and upload it here, "
                "or paste its cells."
            )
        data = bytearray()
        headers = {"Authorization": f"Bearer {self._api.client.token}"}
        with network("download"):
            async with self._api.session.get(
                url, headers=headers, allow_redirects=False, timeout=_TRANSFER
            ) as answer:
                if 300 <= answer.status < 500 and answer.status != 429:
                    raise UserError(
                        "Slack would not let me read that file. Paste its cells instead.", "import"
                    )
                answer.raise_for_status()
                async for chunk in answer.content.iter_any():
                    data += chunk
                    if len(data) > limits.SHEET_BYTES:
                        raise too_large
        return bytes(data)

    async def _info(self, id: str) -> dict[str, Any]:
        answer = await self._api.call("files.info", file=id)
        file: dict[str, Any] = answer["file"]
        return file

    def _is_slacks(self, url: URL) -> bool:
        """The token goes only to Slack's file host, or to the stand-in at SLACK_API_URL."""
        home = URL(self._api.client.base_url)
        if home.host in ("slack.com", "slack-gov.com"):
            home = URL(f"https://files.{home.host}")
        return (url.scheme, url.host, url.port) == (home.scheme, home.host, home.port)
