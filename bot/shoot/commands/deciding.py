"""The ranking, the picks, and the reports that come with a chart."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from bot.shoot import groups, limits
from bot.shoot.commands.base import Command, Report, verb
from bot.shoot.commands.shots import ListShots, ShowShots
from bot.shoot.entries import checked_name
from bot.shoot.errors import UserError
from bot.shoot.model import Settlement, Swap
from bot.shoot.parsing.lookup import match
from bot.shoot.parsing.words import Words
from bot.shoot.text import fold

_CAP = (
    r"(?:^|,? )(?:with )?(?:at most |max(?:imum)? |up to |no more than )?([1-9][0-9]{0,3}) "
    r"(?:per|a|each|(?:from|in|of|for) each) category"
)
_SWAP_EXAMPLE = "in 1 because the client asked"
_IN_PLACE_OF = r"for|instead of|in place of|replacing|and out|out"


@dataclass(frozen=True)
class Top(Report, tag="Top"):
    """Ranks the items."""

    k: int = 0  # the chances are of the top k; 0 for the shoot's target


@dataclass(frozen=True)
class TopBy(Report, tag="TopBy"):
    """Sets groups, rounds or categories side by side."""

    what: Literal["group", "round", "category"]


@dataclass(frozen=True)
class TopOfCategory(Report, tag="TopOfCategory"):
    """Ranks one category's items."""

    category: str  # folded


_SIDE_BY_SIDE = {
    "groups?": TopBy("group"),
    "rounds?": TopBy("round"),
    "categor(?:y|ies)": TopBy("category"),
}


@verb("top")
def _top(words: Words) -> Command:
    for pattern, command in _SIDE_BY_SIDE.items():
        if re.fullmatch(rf"(?:by |per )?{pattern}", words.options):
            return command
    named = re.sub("^(?:in|of) ", "", words.options)
    for category in (named, f"{named}s", named.removesuffix("s")):
        if named and not named.isdigit() and category in words.shoot.categories:
            return TopOfCategory(category)
    return Top(words.number("8"))


@dataclass(frozen=True)
class ContactSheet(Report, tag="ContactSheet"):
    """Draws the leaders' covers as one image."""


@verb("sheet")
def _sheet(words: Words) -> Command:
    return ListShots(words.item().number) if words.text or words.implied else ContactSheet()


@dataclass(frozen=True)
class Compare(Report, tag="Compare"):
    """Sets a few items side by side."""

    items: tuple[int, ...]


@verb("compare")
def _compare(words: Words) -> Command:
    if shots := words.shots():
        return ShowShots(shots)
    items = words.items() if words.text else tuple(item.number for item in words.shoot.live)
    if len(items) == 1 and words.implied not in (0, *items):
        items = (words.implied, *items)
    if not 2 <= len(items) <= limits.COMPARED_ITEMS:
        raise UserError(
            f"Compare takes from 2 to {limits.COMPARED_ITEMS} different items.", "compare 1 2"
        )
    return Compare(items)


@dataclass(frozen=True)
class History(Report, tag="History"):
    """Draws how an item's belief narrowed."""

    item: int


@verb("history")
def _history(words: Words) -> Command:
    return History(words.item().number)


@dataclass(frozen=True)
class WhatIf(Report, tag="WhatIf"):
    """Shows how much the prior matters to an item."""

    item: int


@verb("whatif", "what-if")
def _whatif(words: Words) -> Command:
    return WhatIf(words.item().number)


@dataclass(frozen=True)
class Summary(Report, tag="Summary"):
    """Shows the daily summary now."""


@dataclass(frozen=True)
class SetBoard(Command, tag="Board"):
    """Pins a live leaderboard, or takes it down."""

    on: bool = True


@verb("board")
def _board(words: Words) -> Command:
    return SetBoard(words.read("(on|off)?")[0] != "off")


@dataclass(frozen=True)
class Pick(Command, tag="Pick"):
    """Shows the picks and, from an owner, sets how many there are."""

    k: int | None = None  # 0 clears the target; None leaves it, with its cap
    cap: int = 0  # the most from one category
    judges: str | None = None  # the group whose votes decide; empty for everyone's


@verb("pick")
def _pick(words: Words) -> Command:
    rest, *by = re.split(r"(?:^|,? )by ", words.options, maxsplit=1)
    if by == ["category"]:
        rest, by = f"{rest} per category", []
    judges = groups.judges_named(words.shoot, by[0]) if by else None
    rest, *cap = re.split(_CAP, rest, maxsplit=1)
    k = replace(words, raw=rest).number("8, at most 2 per category")
    if not cap:
        return Pick(k or None, judges=judges)
    if cap[1]:
        words.refuse("8, at most 2 per category")
    return Pick(k, int(cap[0]), judges)


@dataclass(frozen=True)
class SwapItems(Command, tag="SwapItems"):
    """Puts one item among the picks, takes one out, or both."""

    into: int = 0
    out: int = 0
    reason: str = ""


@dataclass(frozen=True)
class OfferSwap(Command, tag="OfferSwap"):
    """Asks which pick goes out or, given that, which item comes in."""

    out: int = 0


@dataclass(frozen=True)
class SetSwaps(Command, tag="SetSwaps"):
    """Clears the swaps, or brings back earlier ones."""

    swaps: tuple[Swap, ...]


@verb("swap")
def _swap(words: Words) -> Command:
    way, _, rest = words.text.partition(" ")
    if fold(way) == "reset":
        return SetSwaps(())
    if fold(way) not in ("in", "out"):
        way, rest = _late_way(words)
    into = fold(way) == "in"
    alone = match(words.shoot, rest)
    if alone.whole:
        example = f"swap {way} #{alone.items[0].number} because the client asked"
        raise UserError("A swap needs a reason.", example)
    item, after = replace(words, raw=rest).item_then_text(_SWAP_EXAMPLE, joints="because")
    other, reason = _other_item(words, after, into)
    reason = reason and checked_name(reason)
    if into:
        return SwapItems(item.number, other, reason)
    return SwapItems(other, item.number, reason)


def _late_way(words: Words) -> tuple[str, str]:
    """Reads `swap 12 in …`. `swap 12 for 3` does not say which of them goes in."""
    if late := re.fullmatch(r"(?i)(\S+) (in|out)\b(.*)", words.text):
        return late[2], late[1] + late[3]
    pair = re.fullmatch(r"(?i)(\S+) (?:for|with|and) (.+)", words.text)
    if not pair:
        words.refuse(_SWAP_EXAMPLE)
    first = words.item(pair[1]).number
    second, reason = _item_and_reason(words, pair[2])
    because = f" because {reason}" if reason else ""
    raise UserError(
        "Say which goes in and which goes out.",
        f"swap in #{first} for #{second}{because}",
        f"swap in #{second} for #{first}{because}",
        runnable=True,
    )


def _other_item(words: Words, text: str, into: bool) -> tuple[int, str]:
    """The item that changes places, if the text names one, and the reason."""
    joints = _IN_PLACE_OF if into else "for|and in|in"
    if pair := re.fullmatch(rf"(?i)(?:{joints}) (.+)", text):
        subject = re.split(r"(?i),? because |: | [-–—] ", pair[1])[0]
        starts_with_number = re.match(r"#[0-9]|[0-9]+$", subject)
        if starts_with_number or match(words.shoot, subject).items:
            return _item_and_reason(words, pair[1])
        if match(words.shoot, subject.partition(" ")[0]).whole:  # `for 2 more colours`
            raise UserError(
                "That may name a second item, or be the reason. Put because before the reason.",
                "swap in 14 for 2 because the client asked",
            )
    return 0, text


def _item_and_reason(words: Words, text: str) -> tuple[int, str]:
    if match(words.shoot, text).items or " " not in text:
        return words.item(text).number, ""
    outside_thread = replace(words, raw=text, implied=0)
    item, reason = outside_thread.item_then_text(_SWAP_EXAMPLE, joints="because")
    return item.number, reason


@dataclass(frozen=True)
class Confirm(Command, tag="Confirm"):
    """Keeps and posts the picks as the shortlist."""

    items: tuple[int, ...] | None = None  # the sure picks, or the longer list, that a button showed
    k: int = 0  # and how many it was picking
    take: int = 0  # the owner's choice among the items that tie for the last places
    longer: bool = False  # whether the list is to take in all of those


@verb("confirm")
def _confirm(words: Words) -> Command:
    words.read_nothing()
    return Confirm()


@dataclass(frozen=True)
class SetShortlist(Command, tag="SetShortlist"):
    """Brings back an earlier shortlist, or none."""

    items: tuple[int, ...]
    swaps: tuple[Swap, ...] = ()
    settled_by: Settlement = ""
