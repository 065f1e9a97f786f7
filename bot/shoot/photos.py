"""Which item a photo shows, and the shots that come of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.shoot import limits
from bot.shoot.catalogue import opened
from bot.shoot.errors import UserError
from bot.shoot.lookup import match
from bot.shoot.model import Ballot, Channel, Item, Photo, Place, Shoot
from bot.shoot.text import fold, spaced

_INLINE = {"jpg", "jpeg", "png", "gif"}
_PHOTOS = _INLINE | {"heic", "heif", "webp", "avif", "tif", "tiff", "bmp"}
_RAW = {"cr2", "cr3", "nef", "arw", "raf", "dng", "orf", "rw2", "iiq"}
SHEETS = {"csv", "tsv", "txt", "text", "xlsx", "xls", "ods"}


@dataclass(frozen=True, slots=True)
class File:
    id: str
    name: str = ""  # empty where Slack sent a stub
    mimetype: str = ""
    link: str = ""

    @property
    def kind(self) -> str:
        return (self.mimetype.partition("image/")[2] or self.name.rpartition(".")[2]).lower()

    @property
    def is_photo(self) -> bool:
        return self.kind in _PHOTOS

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


@dataclass(frozen=True, slots=True)
class Naming:
    items: tuple[int, ...] = ()
    sure: bool = False  # where it isn't, the person is asked


def check(shoot: Shoot, upload: Upload) -> None:
    if shoot.is_closed(float(upload.ts)):
        raise UserError("Voting is closed, so that is no shot. Post it again once an owner has reopened it.")
    if len(upload.files) > limits.UPLOAD_PHOTOS:
        raise UserError(f"An upload holds at most {limits.UPLOAD_PHOTOS} photos. Post these in smaller groups.")


def in_caption(shoot: Shoot, caption: str) -> Naming:
    words = fold(caption)[:1000]
    if (found := match(shoot, words)).whole:
        return _naming(found.items)
    numbers = re.findall(r"(?:#|\b(?:item|look|no\.) ?)([0-9]{1,6})\b", words)
    numbers += re.findall(r"^([0-9]{1,6})(?: ?[:,–-] |\. )", words)
    if items := _numbered(shoot, numbers) or _contained(shoot, words):
        return _naming(items)
    if len(words) > 2 and (items := [i for i in found.items if f" {spaced(words)} " in f" {spaced(i.folded[1])} "]):
        return _naming(items)
    # `12 back view` is likely a shot and `2 more coffees` is not, so ask.
    return _naming(_numbered(shoot, re.findall(r"^([0-9]{1,6}) ", words)), sure=False)


def in_file_name(shoot: Shoot, name: str) -> Naming:
    stem = fold(name).rpartition(".")[0]
    if items := _contained(shoot, stem, leading_digits_only=True):
        return _naming(items)
    if re.match(r"20\d\d[-._]\d\d?[-._]\d|\d\d?[-._]\d\d?[-._]20\d\d|\d\d?[-.]\d\d?[-.]\d\d\b", stem):  # a date
        return Naming()
    # Four digits that start with a zero are a camera's counter.
    return _naming(_numbered(shoot, re.findall(r"^(?:#|look[ _-]?)?([0-9]{1,3}|[1-9][0-9]{3})(?![^ _-])", stem)))


def naming(shoot: Shoot, caption: Naming, file: File) -> Naming:
    """Where the caption and the file's own name disagree, the person is asked."""
    named = in_file_name(shoot, file.name)
    if not caption.sure or not named.items:
        return named if named.items else caption
    return caption if caption.items[0] in named.items else Naming((*caption.items, *named.items))


def with_shots(shoot: Shoot, upload: Upload, files: Sequence[File], number: int) -> Shoot:
    """Makes the files shots of an item. A file that is a shot already stays as it is."""
    known = {(b.photo.source, b.photo.file) for _, b in shoot.ballots.values() if b.photo}
    # A lone photo is its own ballot, unless the round needs buttons, which only our messages can have.
    own_ballot = sum(file.is_photo for file in upload.files) == 1 and not shoot.is_blind(shoot.round)
    for file in (file for file in files if (upload.ts, file.id) not in known):
        photo = Photo(file.id, file.name, file.link, upload.ts, upload.thread, upload.person, file.kind in _INLINE)
        shot = Ballot(f"{shoot.round}.s{shoot.shots_made + 1}", shoot.round, photo=photo)
        if own_ballot:
            shot = replace(shot, state="posted", messages=(upload.ts,), thread=upload.thread, ours=False)
        shoot = _given(replace(shoot, shots_made=shoot.shots_made + 1), number, shot)
    return shoot


def moved(place: Place, number: int) -> Shoot:
    rest = tuple(ballot for ballot in place.item.ballots if ballot.key != place.ballot.key)
    shot = place.ballot
    if shot.ours and shot.state == "posted":  # our message goes to the other item's thread
        shot = replace(shot, state="wanted")
    return _given(place.shoot.with_items([replace(place.item, ballots=rest)]), number, shot)


def without_message(channel: Channel, ts: str) -> Channel:
    """After a deletion: a card keeps its votes, and the shots that the message was or held are void."""
    gone = channel.shots_from(ts)
    if (own := channel.place(ts)) and own.ballot.ts == ts:
        gone = [*gone, own]
    return _without(channel, gone)


def without_files(channel: Channel, ts: str, files: set[str]) -> Channel:
    """After some of an upload's photos were deleted."""
    return _without(channel, [p for p in channel.shots_from(ts) if p.ballot.photo and p.ballot.photo.file in files])


def _without(channel: Channel, gone: list[Place]) -> Channel:
    for place in (place for place in gone if place.ballot.state != "deleted"):
        shoot = channel.shoots[place.shoot.number]
        item, ballot = shoot.ballots[place.ballot.key]
        ballot = replace(ballot, state="deleted", void=ballot.photo is not None)
        channel = channel.with_shoot(Place(shoot, item, ballot).with_ballot(ballot))
    return channel


def _given(shoot: Shoot, number: int, shot: Ballot) -> Shoot:
    item = shoot.items[number]
    position = max((ballot.position for ballot in item.ballots), default=0) + 1
    item = item.with_ballot(replace(shot, position=position))
    return opened(shoot.with_items([item]), [item])


def _naming(items: Sequence[Item], *, sure: bool = True) -> Naming:
    numbers = tuple(dict.fromkeys(item.number for item in items if not item.dropped))
    return Naming(numbers, sure and len(numbers) == 1)


def _numbered(shoot: Shoot, numbers: list[str]) -> list[Item]:
    return [shoot.items[int(number)] for number in numbers if int(number) in shoot.items]


def _contained(shoot: Shoot, text: str, *, leading_digits_only: bool = False) -> list[Item]:
    """Items whose code or whole name stands in the text, except as part of a longer one."""
    haystack = f" {spaced(text)} "
    found: dict[str, list[Item]] = {}
    for item in shoot.live:
        for needle in (needle for needle in item.needles if needle in haystack):
            if needle.isdigit() and leading_digits_only:  # the 0042 of IMG_0042 is the camera's
                hit = haystack.startswith(f" {needle} ")
            else:
                hit = f" {needle} " in haystack and (len(needle) > 2 or haystack == f" {needle} ")
            if hit:
                found.setdefault(needle, []).append(item)
    longest = [n for n in found if not any(n != other and f" {n} " in f" {other} " for other in found)]
    return [item for needle in longest for item in found[needle]]
