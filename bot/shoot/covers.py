"""The photo that stands for an item wherever the item is shown."""

from dataclasses import dataclass

from bot.shoot.ballots import Photo
from bot.shoot.model import Item


@dataclass(frozen=True, slots=True)
class Cover:
    """A file in Slack, or an outside address that Slack fetches and we never do."""

    alt: str
    file: str = ""
    url: str = ""


def cover(item: Item) -> Cover | None:
    """For a message: the first of its photos that Slack can show there, or the sheet's."""
    for photo in _photos(item):
        if photo.inline:
            return Cover(item.title, file=photo.file)
    return Cover(item.title, url=item.image_url) if item.image_url else None


def cover_photo(item: Item) -> Photo | None:
    """For a contact sheet, which can show any photo."""
    return next(iter(_photos(item)), None)


def _photos(item: Item) -> list[Photo]:
    """What `cover` named, the photo that it was added with, its best shot, then the others.

    A line sheet's picture stands in only until the item is shot.
    """
    shots = {shot.key: shot.photo for shot in item.viewable_shots}
    posted = item.photo if item.photo and not item.photo.from_sheet else None
    preferred = [shots.get(item.cover_shot), posted, shots.get(item.best_shot)]
    return list(filter(None, [*preferred, *shots.values(), item.photo]))
