"""Slack's own thumbnails of people's photos, for contact sheets."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import aiohttp
from cachetools import TTLCache
from yarl import URL

from bot.slack.api import Api, network
from bot.slack.errors import Gone, Revoked, SlackFailure, Throttled, Unavailable

MOST_BYTES = 5 * 2**20
_AT_ONCE = 6
_SECONDS = 5.0  # for one download, or one answer from files.info
_MOST_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_CACHE_BYTES = 16 * 2**20
_CACHE_SECONDS = 600
# Best first. Those under 360 are cropped to a square, so they would misrepresent the photo.
_SIDES = (720, 800, 960, 1024, 480, 360)


class _StaleUrl(Exception):
    """The address gives no image. Slack may know a newer one."""


def thumbnail_url(file: Mapping[str, Any]) -> str:
    """The best of a file's thumbnails for a tile, or "" if it has none."""
    # A JPEG can be decoded at half its size. A PNG can't, so a smaller one is twice as quick.
    smaller = str(file.get("thumb_480") or "")
    if smaller.endswith(".png"):
        return smaller
    for side in _SIDES:
        if url := file.get(f"thumb_{side}"):
            return str(url)
    return ""


def is_slack_file_url(api: Api, url: str | URL) -> bool:
    """Whether the token may go there: to Slack's file host, or SLACK_API_URL's stand-in for it."""
    home = URL(api.client.base_url)
    if home.host in ("slack.com", "slack-gov.com"):
        home = URL(f"https://files.{home.host}")
    try:
        url = URL(url)
        origin = (url.scheme, url.host, url.port)
    except ValueError:
        return False
    has_login = url.user is not None or url.password is not None
    return origin == (home.scheme, home.host, home.port) and not has_login


class Thumbnails:
    """Downloads thumbnails a few at a time, and keeps the latest for the next sheet."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._cache: TTLCache[str, bytes] = TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=len)

    async def fetch(self, files: Sequence[tuple[str, str]]) -> dict[str, bytes | None]:
        """Takes each file's id and its thumbnail's URL, or "" if that is not known.

        A thumbnail that can't be had is None. Only Throttled and Revoked are raised.
        """
        urls: dict[str, str] = {}
        for id, url in files:
            urls[id] = url or urls.get(id, "")
        tasks = [asyncio.create_task(self._fetch_one(id, url)) for id, url in urls.items()]
        try:
            thumbnails = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        return dict(zip(urls, thumbnails, strict=True))

    async def _fetch_one(self, id: str, url: str) -> bytes | None:
        cached = self._cache.get(id)
        if cached is not None:
            return cached or None
        try:
            async with self._slots:
                data = await self._find_and_download(id, url)
        except (Throttled, Revoked):
            raise
        except Gone:  # which is kept too, as Slack allows few look-ups
            data = b""
        except (SlackFailure, _StaleUrl):
            return None
        self._cache[id] = data
        return data or None

    async def _find_and_download(self, id: str, known_url: str) -> bytes:
        try:
            return await self._download(known_url)
        except _StaleUrl:
            url = await self._look_up(id)
            if url == known_url:
                raise
        return await self._download(url)

    async def _look_up(self, id: str) -> str:
        # Waiting for a turn is not Slack being slow, so it comes before the timeout.
        turn = await self._api.book("files.info")
        await self._api.wait(turn)
        with network("files.info"):
            async with asyncio.timeout(_SECONDS):
                answer = await self._api.call("files.info", turn, file=id)
        return thumbnail_url(answer.get("file") or {})

    async def _download(self, url: str) -> bytes:
        with network("thumbnail"):
            async with asyncio.timeout(_SECONDS):
                return await self._follow(url)

    async def _follow(self, url: str) -> bytes:
        """Redirects are followed here, so that every address is checked before it is asked."""
        headers = {"Authorization": f"Bearer {self._api.client.token}"}
        for _ in range(1 + _MOST_REDIRECTS):
            if not is_slack_file_url(self._api, url):
                break
            async with self._api.session.get(url, headers=headers, allow_redirects=False) as answer:
                if answer.status not in _REDIRECTS:
                    return await _read_image(answer)
                url = _redirect_target(answer)
        raise _StaleUrl


def _redirect_target(answer: aiohttp.ClientResponse) -> str:
    try:
        return str(answer.url.join(URL(answer.headers["Location"])))
    except (KeyError, ValueError):
        raise _StaleUrl from None


async def _read_image(answer: aiohttp.ClientResponse) -> bytes:
    if answer.status == 429:
        wait = answer.headers.get("Retry-After", "")
        raise Throttled("thumbnail", float(wait) if wait.isdecimal() else 30)
    if answer.status >= 500:
        raise Unavailable("thumbnail", f"HTTP {answer.status}")
    # Slack can answer a request that it refuses with its sign-in page, and status 200.
    if answer.status != 200 or answer.content_type.startswith("text/"):
        raise _StaleUrl
    data = bytearray()
    async for chunk in answer.content.iter_any():
        data += chunk
        if len(data) > MOST_BYTES:
            raise Unavailable("thumbnail", "too_large")
    if not data:
        raise Unavailable("thumbnail", "empty")
    return bytes(data)
