"""Adding, importing and opening items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.shoot import limits
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.shoot.model import Channel, Item, Shoot
from bot.shoot.schedule import FIRST_SUMMARY, Schedule
from bot.shoot.text import fold


@dataclass(frozen=True)
class Merge:
    """What a list of entries does to a shoot."""

    shoot: Shoot
    added: list[Item]
    updated: list[Item]
    unchanged: list[Item]


def next_shoot(channel: Channel, owner: str, now: float, name: str = "") -> Shoot:
    return Shoot(channel.id, len(channel.shoots) + 1, (owner,) if owner else (), now, name)


def begin(channel: Channel, shoot: Shoot, zone: str) -> Channel:
    """Makes a new shoot the current one. A channel that has chosen its schedule keeps it."""
    schedule = channel.schedule or Schedule(FIRST_SUMMARY, zone, shoot.started)
    return replace(channel.with_shoot(shoot), current=shoot.number, schedule=schedule)


def opened(shoot: Shoot, items: Iterable[Item]) -> Shoot:
    """Asks for the items' cards in the current round, where they have none."""
    cards = ((item, item.card(shoot.round)) for item in items)
    wanted = [
        item.with_ballot(replace(card, state="wanted", ours=True)) for item, card in cards if card.state == "deleted"
    ]
    return shoot.with_items(wanted) if wanted else shoot


def merge(shoot: Shoot, entries: Sequence[Entry], by: str, *, update: bool) -> Merge:
    """Adds the entries that are new. With `update`, the others correct the items that they match."""
    entries = _distinct(entries)
    added: list[Item] = []
    updated: list[Item] = []
    unchanged: list[Item] = []
    for entry, item in zip(entries, _matches(shoot, entries), strict=True):
        if item is None:
            added.append(Item(len(shoot.items) + len(added) + 1, entry.name, by).with_entry(entry))
        elif update and (corrected := _corrected(item, entry)) != item:
            updated.append(corrected)
        else:
            unchanged.append(item)
    check_room(shoot, len(added))
    return Merge(shoot.with_items(added + updated), added, updated, unchanged)


def check_room(shoot: Shoot, more: int) -> None:
    if (total := len(shoot.items) + more) > limits.SHOOT_ITEMS:
        raise UserError(
            f"A shoot holds at most {limits.SHOOT_ITEMS:,} items, and this would make {total:,}. Nothing was added."
        )


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    first: dict[object, Entry] = {}
    for entry in entries:
        first.setdefault(fold(entry.code) or (fold(entry.name), fold(entry.colour)), entry)
    return list(first.values())


def _matches(shoot: Shoot, entries: Sequence[Entry]) -> list[Item | None]:
    """An entry is the item with its code; failing that, one with its name that no other entry has claimed."""
    by_code = {item.folded[2]: item for item in shoot.items.values() if item.code}
    matches = [by_code.get(fold(entry.code)) for entry in entries]
    claimed = {item.number for item in matches if item}
    # Where most of a sheet's codes are known already, a new code on a known name is a correction.
    # Elsewhere it is another product with the same title.
    recoded = 2 * len(claimed) >= len(entries)
    unclaimed: dict[tuple[str, str], list[Item]] = {}
    for item in reversed(list(shoot.items.values())):
        for colour in {fold(item.colour), "*"} if item.number not in claimed else ():
            unclaimed.setdefault((item.folded[0], colour), []).append(item)
    for index, entry in enumerate(entries):
        for colour in (fold(entry.colour), "" if entry.colour else "*"):
            candidates = unclaimed.get((fold(entry.name), colour), [])
            while candidates and not matches[index]:
                item = candidates.pop()
                if item.number not in claimed and (recoded or not (item.code and entry.code)):
                    matches[index] = item
                    claimed.add(item.number)
    return matches


def _corrected(item: Item, entry: Entry) -> Item:
    """An empty cell leaves what is there. A dropped item that is in the sheet comes back."""
    return replace(item, dropped=False).with_entry(
        Entry(
            entry.name,
            entry.code or item.code,
            entry.colour or item.colour,
            entry.category or item.category,
            entry.prior or item.prior,
        )
    )
