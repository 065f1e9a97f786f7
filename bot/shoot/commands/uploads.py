"""Answers to the questions about an upload. They come from buttons and forms, and have no verb."""

from dataclasses import dataclass

from bot.shoot.commands.base import Command
from bot.shoot.commands.items import AdoptMessage


@dataclass(frozen=True)
class AssignPhotos(Command, tag="AssignPhotos"):
    """Answers the question of which item an upload's photos show."""

    source: str
    files: tuple[str, ...]
    item: int  # 0 for the one that `name` names or, without that, to open the form
    name: str = ""


@dataclass(frozen=True)
class SplitPhotos(Command, tag="SplitPhotos"):
    """Answers that an upload's photos show several items, one after another."""

    source: str
    files: tuple[str, ...]
    # By file, in name order; empty where the item before goes on. Left out, it opens the form.
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnassignPhotos(Command, tag="UnassignPhotos"):
    """Undoes either answer, and asks again."""

    source: str
    ballots: tuple[str, ...]  # the shots that it made
    items: tuple[int, ...]  # and the items that it added


@dataclass(frozen=True)
class DeclinePhotos(Command, tag="DeclinePhotos"):
    """Turns down the offer for an upload."""

    source: str
    as_one: AdoptMessage | None = None


@dataclass(frozen=True)
class OfferAgain(Command, tag="OfferAgain"):
    """Brings back an offer that was turned down."""

    source: str
    as_one: AdoptMessage | None = None
