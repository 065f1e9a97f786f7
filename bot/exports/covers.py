"""Fetches the covers that go into a file, and says which could not be had."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from bot.charts.photos import Jpeg, as_jpeg
from bot.shoot.covers import cover_photo
from bot.shoot.model import Item
from bot.shoot.results.figures import first_few

MOST_PHOTOS = 250
_MOST_NAMED = 8

Room = tuple[int, int]  # in pixels
# As Thumbnails.fetch: takes files' ids and thumbnails' addresses, and gives bytes by id.
FetchThumbnails = Callable[[Sequence[tuple[str, str]]], Awaitable[Mapping[str, bytes | None]]]


async def fetch_nothing(_: Sequence[tuple[str, str]]) -> Mapping[str, bytes | None]:
    return {}


async def fetched(wanted: Sequence[tuple[Item, Room]], fetch: FetchThumbnails) -> dict[int, Jpeg]:
    """By item number, each cover that can be had, as a JPEG that fits its room."""
    covers = [(item.number, cover_photo(item), room) for item, room in wanted[:MOST_PHOTOS]]
    files = [(photo.file, photo.thumbnail) for _, photo, _ in covers if photo]
    thumbnails = await fetch(files) if files else {}

    def fit() -> dict[int, Jpeg]:
        jpegs = {}
        for number, photo, room in covers:
            if photo and (jpeg := as_jpeg(thumbnails.get(photo.file), room)):
                jpegs[number] = jpeg
        return jpegs

    return await asyncio.to_thread(fit)


def notes(items: Sequence[Item], photos: Mapping[int, Jpeg]) -> tuple[str, ...]:
    """Why items that have a photo are shown without it."""
    without = [item for item in items[:MOST_PHOTOS] if item.number not in photos]
    lost = [item for item in without if cover_photo(item)]
    outside = [item for item in without if item.image_url and not cover_photo(item)]
    lines = []
    if lost:
        lines.append(f"Shown by name, as the photo could not be fetched: {_numbers(lost)}.")
    if outside:
        lines.append(f"Shown by name, as the photo is not in Slack: {_numbers(outside)}.")
    if any(map(cover_photo, items[MOST_PHOTOS:])):
        lines.append(f"Only the first {MOST_PHOTOS} items have their photos.")
    return tuple(lines)


def _numbers(items: Sequence[Item]) -> str:
    return first_few([f"#{item.number}" for item in items], _MOST_NAMED)
