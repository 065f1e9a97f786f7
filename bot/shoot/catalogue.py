"""Adding, importing and opening items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import distance, process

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
    absent: list[Item]  # in the shoot, and not among the entries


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


def withdrawn(item: Item) -> Item:
    """An item whose adding is undone loses the cards that we posted. Its votes are kept all the same."""
    ballots = (replace(b, state="deleted") if b.ours and not b.photo else b for b in item.ballots)
    return replace(item, dropped=True, mistake=True, ballots=tuple(ballots))


def merge(shoot: Shoot, entries: Sequence[Entry], by: str, *, update: bool) -> Merge:
    """Adds the entries that are new. With `update`, the others correct the items that they match."""
    entries = _distinct(entries)
    added: list[Item] = []
    updated: list[Item] = []
    unchanged: list[Item] = []
    matches = _matches(shoot, entries)
    for entry, item in zip(entries, _with_respellings(shoot, entries, matches) if update else matches, strict=True):
        if item is None:
            added.append(Item(len(shoot.items) + len(added) + 1, entry.name, by).with_entry(entry))
        elif update and (corrected := _corrected(item, entry)) != item:
            updated.append(corrected)
        else:
            unchanged.append(item)
    check_room(shoot, len(added))
    met = {item.number for item in updated + unchanged}
    absent = [item for item in shoot.live if item.number not in met]
    return Merge(shoot.with_items(added + updated), added, updated, unchanged, absent)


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


def _with_respellings(shoot: Shoot, entries: Sequence[Entry], matches: list[Item | None]) -> list[Item | None]:
    """In a sheet that is mostly known, a new name one letter from one that has gone is that name, corrected."""
    claimed = {item.number for item in matches if item}
    gone = {item.folded[1]: item for item in shoot.live if item.number not in claimed and not item.code}
    if 2 * len(claimed) < len(entries):
        return matches

    def respelt(entry: Entry) -> Item | None:
        title = Item(0, "", "").with_entry(entry).folded[1]
        for old, _, _ in process.extract(title, list(gone), scorer=distance.OSA.distance, score_cutoff=1):
            # Logo B is no respelling of Logo A, nor Look 13 of Look 12.
            if all(len(word) > 3 and word.isalpha() for word in set(old.split()) ^ set(title.split())):
                return gone.pop(old)
        return None

    return [item or respelt(entry) for entry, item in zip(entries, matches, strict=True)]


def _corrected(item: Item, entry: Entry) -> Item:
    """An empty cell leaves what is there, and an item that was dropped on purpose stays dropped."""
    return replace(item, dropped=item.dropped and not item.mistake, mistake=False).with_entry(
        Entry(
            entry.name,
            entry.code or item.code,
            entry.colour or item.colour,
            entry.category or item.category,
            entry.prior or item.prior,
        )
    )
