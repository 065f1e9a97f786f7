"""Adding, importing and opening items."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.shoot import limits, matching
from bot.shoot.codec import digest
from bot.shoot.entries import Cell, Entry
from bot.shoot.errors import UserError
from bot.shoot.model import Channel, Item, Shoot
from bot.shoot.schedule import FIRST_SUMMARY, Schedule
from bot.shoot.text import fold


@dataclass(frozen=True)
class Merge:
    """What a list of entries does to a shoot."""

    before: Shoot
    shoot: Shoot
    added: list[Item]
    updated: list[Item]
    unchanged: list[Item]
    absent: list[Item]  # in the shoot, and not among the entries
    questions: list[matching.Question]  # unanswered, and so far taken as a no
    numbers: list[int]  # each entry's item

    @property
    def digest(self) -> str:
        """Differs if it would go to another shoot, or change other items or in other ways."""
        changes = [(self.before.items[new.number].entry, new.number) for new in self.updated]
        return digest([self.shoot.number, changes, len(self.added), len(self.questions)])

    def wanting(self, pictures: Mapping[int, Cell]) -> dict[int, Cell]:
        """Takes pictures by their entry's index. Gives, by item, those of items with no photo."""
        wanted: dict[int, Cell] = {}
        for index, cell in pictures.items():
            item = self.shoot.items[self.numbers[index]]
            if not item.photo and len(wanted) < limits.SHEET_PICTURES:
                wanted[item.number] = cell
        return wanted


def next_shoot(channel: Channel, owner: str, now: float, name: str = "") -> Shoot:
    owners = (owner,) if owner else ()
    shoot = Shoot(channel.id, len(channel.shoots) + 1, owners, now, name)
    return replace(shoot, follows_only_polls=bool(channel.shoots) and not channel.current)


def begin(channel: Channel, shoot: Shoot, zone: str) -> Channel:
    """Makes a new shoot the current one. A channel that has chosen its schedule keeps it."""
    schedule = channel.schedule or Schedule(FIRST_SUMMARY, zone, shoot.started)
    channel = replace(channel.with_shoot(shoot), schedule=schedule)
    return channel.switched_to(shoot.number, shoot.started)


def opened(shoot: Shoot, items: Iterable[Item]) -> Shoot:
    """Asks for the items' cards in the current round, where they have none and are not cut."""
    wanted = []
    for item in items:
        card = item.card(shoot.round)
        if card.is_gone and not shoot.is_cut(item):
            wanted.append(item.with_ballot(replace(card, state="wanted", ours=True)))
    return shoot.with_items(wanted) if wanted else shoot


def restored(item: Item) -> Item:
    return replace(item, dropped=False, add_undone=False, locked=False)


def withdrawn(item: Item) -> Item:
    """An item whose adding is undone loses the cards that we posted, and keeps its votes."""
    for card in item.cards:
        if card.ours:
            item = item.with_ballot(replace(card, state="deleted"))
    return replace(item, dropped=True, add_undone=True, locked=False)


def merge(
    shoot: Shoot,
    entries: Sequence[Entry],
    by: str,
    *,
    update: bool,
    answers: Mapping[int, int] | None = None,
) -> Merge:
    """Adds the entries that are new. With `update`, the others correct the items that they match.

    `answers` gives, by the index of a question, the item that its entry is, or 0 for a no.
    """
    entries = _distinct(entries)
    if update:
        matches, questions = matching.match_sheet(shoot, entries, answers or {})
    else:
        matches, questions = matching.match_exactly(shoot, entries), []
    added: list[Item] = []
    updated: list[Item] = []
    unchanged: list[Item] = []
    numbers: list[int] = []
    for entry, item in zip(entries, matches, strict=True):
        number = item.number if item else len(shoot.items) + len(added) + 1
        numbers.append(number)
        if item is None:
            added.append(Item(number, entry.name, by).with_entry(entry))
            continue
        corrected = _corrected(item, entry) if update else _with_photo(item, entry)
        if corrected == item:
            unchanged.append(corrected)
        else:
            updated.append(corrected)
    check_room(shoot, len(added))
    met = {item.number for item in updated + unchanged}
    absent = [item for item in shoot.live if item.number not in met]
    merged = shoot.with_items(added + updated)
    return Merge(shoot, merged, added, updated, unchanged, absent, questions, numbers)


def check_room(shoot: Shoot, more: int) -> None:
    total = len(shoot.items) + more
    if total > limits.SHOOT_ITEMS:
        raise UserError(
            f"A shoot holds at most {limits.SHOOT_ITEMS:,} items, and this would make {total:,}. "
            "Nothing was added."
        )


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    first: dict[object, Entry] = {}
    for entry in entries:
        identity = fold(entry.code) or (fold(entry.name), fold(entry.colour))
        first.setdefault(identity, entry)
    return list(first.values())


def _corrected(item: Item, entry: Entry) -> Item:
    """An empty cell leaves what is there, and an item that was dropped on purpose stays dropped."""
    return replace(
        item,
        name=entry.name,
        code=entry.code or item.code,
        colour=entry.colour or item.colour,
        category=entry.category or item.category,
        prior=entry.prior or item.prior,
        aliases=entry.aliases or item.aliases,
        code_is_handle=entry.code_is_handle if entry.code else item.code_is_handle,
        image_url=entry.image_url or item.image_url,
        dropped=item.dropped and not item.add_undone,
        add_undone=False,
    )


def _with_photo(item: Item, entry: Entry) -> Item:
    """An item that was added by name alone gets its photo when it is added again with one."""
    return item if item.photo or not entry.photo else replace(item, photo=entry.photo)
