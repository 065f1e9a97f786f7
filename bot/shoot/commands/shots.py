"""Filing, showing, moving and voiding shots, and naming covers and selects."""

import re
from dataclasses import dataclass

from bot.shoot.commands.base import Command, Report, verb
from bot.shoot.commands.voting import TALLY, VoidTally
from bot.shoot.parsing.lookup import find_shot
from bot.shoot.parsing.words import Words


@dataclass(frozen=True)
class ListShots(Report, tag="ListShots"):
    """Lists an item's shots, best first."""

    item: int


@verb("shots")
def _shots(words: Words) -> Command:
    return ListShots(words.item().number)


@dataclass(frozen=True)
class MoveShot(Command, tag="MoveShot"):
    """Moves a shot and its votes to another item."""

    ballot: str
    item: int
    position: int = 0  # for undo, the number that it had
    locked: bool = False  # for undo, whether an owner had ruled on it


@verb("move")
def _move(words: Words) -> Command:
    parts = re.fullmatch(r"(?i)(.+?) to (.+)", words.text)
    parts = parts or re.fullmatch(r"(\S+) (.+)", words.text)
    if not parts:
        words.refuse("12.3 to 15")
    return MoveShot(words.shot(parts[1]), words.item(parts[2]).number)


@dataclass(frozen=True)
class VoidShot(Command, tag="VoidShot"):
    """Stops a shot's votes counting, or lets them count again."""

    ballot: str
    void: bool = True
    locked: bool = False  # for undo, whether an owner had ruled on it


@verb("void")
def _void(words: Words) -> Command:
    if words.options.startswith("tally") and not find_shot(words.shoot, words.text):
        tally = words.read(TALLY, "tally 12.1")
        return VoidTally(int(tally[1]), int(tally[2]))
    return VoidShot(words.shot(words.text))


@dataclass(frozen=True)
class ReplaceShots(Command, tag="ReplaceShots"):
    """Voids the earlier shots whose file names an upload has brought again."""

    source: str


@dataclass(frozen=True)
class ShowShots(Command, tag="ShowShots"):
    """Shows one shot, or a few side by side."""

    ballots: tuple[str, ...]


@dataclass(frozen=True)
class PostShots(Command, tag="PostShots"):
    """Gives each of an item's held shots a message to thumb."""

    item: int


@dataclass(frozen=True)
class OnSet(Command, tag="OnSet"):
    """Sends the photos that follow to an item."""

    item: int  # 0 ends it


@verb("on", "onset", "on-set")
def _on_set(words: Words) -> Command:
    subject = re.sub(r"(?i)^set\b:? ?", "", words.text)
    if subject.casefold() in ("off", "none", "stop"):
        return OnSet(0)
    if not subject and not words.implied:
        words.refuse("set 22")
    return OnSet(words.item(subject).number)


@dataclass(frozen=True)
class SetCover(Command, tag="SetCover"):
    """Names the shot that stands for an item."""

    item: int
    ballot: str  # empty leaves it to the votes


@verb("cover")
def _cover(words: Words) -> Command:
    return SetCover(*_shot_or_reset(words))


@dataclass(frozen=True)
class SetSelect(Command, tag="SetSelect"):
    """Overrules an item's select."""

    item: int
    ballot: str  # empty leaves it to the votes


@dataclass(frozen=True)
class OfferSelects(Command, tag="OfferSelects"):
    """Shows an item's shots large, best first, each with a button that makes it the select."""

    item: int = 0  # 0 asks which
    start: int = 0  # how many have been shown


@dataclass(frozen=True)
class ListSelects(Report, tag="ListSelects"):
    """Lists each item's select, or why it has none."""

    page: int = 1


@verb("select")
def _select(words: Words) -> Command:
    return SetSelect(*_shot_or_reset(words))


@verb("selects")
def _selects(words: Words) -> Command:
    return ListSelects(words.number("2") or 1)


def _shot_or_reset(words: Words) -> tuple[int, str]:
    """Reads `12.3`, a file name, or `12 reset`."""
    if reset := re.fullmatch(r"(?i)(.*?) ?\breset", words.text):
        return words.item(reset[1]).number, ""
    key = words.shot(words.text or words.refuse("12.3"))
    item, _ = words.shoot.ballots[key]
    return item.number, key
