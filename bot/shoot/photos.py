"""A person's upload, as Slack describes it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.shoot import limits
from bot.shoot.ballots import Photo
from bot.shoot.errors import UserError

_INLINE = {"jpg", "jpeg", "png", "gif"}
_PHOTOS = _INLINE | {"heic", "heif", "hif", "webp", "avif", "tif", "tiff", "bmp"}
_RAW = {"cr2", "cr3", "nef", "arw", "raf", "dng", "orf", "rw2", "iiq"}
SHEETS = {"csv", "tsv", "txt", "text", "xlsx", "xls", "ods"}


@dataclass(frozen=True, slots=True)
class File:
    """A file in an upload, as Slack describes it."""

    id: str
    name: str = ""  # empty where Slack sent a stub
    mimetype: str = ""
    link: str = ""
    thumbnail: str = ""

    @property
    def kind(self) -> str:
        return (self.mimetype.partition("image/")[2] or self.name.rpartition(".")[2]).lower()

    @property
    def is_photo(self) -> bool:
        return self.kind in _PHOTOS

    @property
    def is_inline(self) -> bool:
        """Whether Slack can show it in a block."""
        return self.kind in _INLINE

    @property
    def is_raw(self) -> bool:
        return self.name.rpartition(".")[2].lower() in _RAW


@dataclass(frozen=True, slots=True)
class Upload:
    """A person's message with files."""

    ts: str
    thread: str
    person: str
    caption: str
    files: tuple[File, ...]
    edited: float = 0  # when the caption was last edited
    to_bot: bool = False  # the caption mentions us

    @property
    def photos(self) -> list[File]:
        return [file for file in self.files if file.is_photo]

    def in_name_order(self, ids: Collection[str]) -> list[File]:
        """Those of its files, as they were shot. Slack lists them as their uploads ended."""
        return sorted((file for file in self.files if file.id in ids), key=_name_order)

    def photo(self, file: File) -> Photo:
        return Photo(
            file=file.id,
            name=file.name,
            link=file.link,
            source=self.ts,
            thread=self.thread,
            by=self.person,
            inline=file.is_inline,
            edited=self.edited,
            thumbnail=file.thumbnail,
        )

    def check_size(self) -> None:
        if len(self.files) > limits.UPLOAD_PHOTOS:
            raise UserError(
                f"An upload holds at most {limits.UPLOAD_PHOTOS} photos. "
                "Post these in smaller groups."
            )


def _name_order(file: File) -> str:
    """Puts take9 before take10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), file.name.casefold())
