"""A channel as a hash of small JSON documents: one for itself, each shoot and each item.

The fields are `channel`, `3` for a shoot, `3.12` for its item, and the revision of them all.
So that a vote need read no other item, `@TS` names the item that has a message: `3.12`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bot.shoot.ballots import Shot
from bot.shoot.codec import decode, encode
from bot.shoot.model import Channel, Item, Shoot

CHANNEL = "channel"
REVISION = "revision"
_MESSAGE = "@"


def message_field(ts: str) -> str:
    return _MESSAGE + ts


@dataclass(frozen=True)
class Loaded:
    """A channel, and the documents that it was read from."""

    channel: Channel
    raw: Mapping[str, str] = field(default_factory=dict)

    @property
    def revision(self) -> str:
        return self.raw.get(REVISION, "")

    def refreshed(self, raw: Mapping[str, str]) -> "Loaded":
        """Given all the documents, decodes only those that have changed."""
        has_lost_some = not self.raw.keys() <= raw.keys()
        base = Loaded(Channel(self.channel.id)) if has_lost_some else self
        return base.patched({name: doc for name, doc in raw.items() if base.raw.get(name) != doc})

    def patched(self, docs: Mapping[str, str]) -> "Loaded":
        """Given the documents that have changed."""
        raw = {**self.raw, **docs}
        id = self.channel.id
        shoots = dict(self.channel.shoots)
        for number, items in sorted(_items_by_shoot(docs).items()):
            kept = shoots[number].items if number in shoots else {}
            in_order = {**kept, **dict(sorted(items.items()))}
            shoots[number] = decode_shoot(id, raw[str(number)], in_order)
        channel = decode(Channel, raw[CHANNEL]) if CHANNEL in raw else self.channel
        return Loaded(replace(channel, id=id, shoots=shoots), raw)


def decode_shoot(channel: str, doc: str, items: Mapping[int, Item]) -> Shoot:
    """The key's channel id beats the one inside a document."""
    return replace(decode(Shoot, doc), channel=channel, items=items)


def _items_by_shoot(docs: Mapping[str, str]) -> dict[int, dict[int, Item]]:
    """Each shoot that the documents touch, with those of its items that they hold."""
    shoots: dict[int, dict[int, Item]] = {}
    for name in docs.keys() - {CHANNEL, REVISION}:
        if name.startswith(_MESSAGE):
            continue
        shoot, _, item = name.partition(".")
        items = shoots.setdefault(int(shoot), {})
        if item:
            items[int(item)] = decode(Item, docs[name])
    return shoots


def changed_items(before: Shoot | None, after: Shoot) -> Iterator[tuple[Item | None, Item]]:
    old_items = before.items if before else {}
    for number, item in after.items.items():
        old = old_items.get(number)
        if old is not item:
            yield old, item


def changed_shoots(before: Channel, after: Channel) -> Iterator[tuple[Shoot | None, Shoot]]:
    for number, shoot in after.shoots.items():
        old = before.shoots.get(number)
        if old is not shoot:
            yield old, shoot


def changed_docs(before: Channel, after: Channel) -> Iterator[tuple[str, str]]:
    yield CHANNEL, encode(after, without={"shoots"})
    for old, shoot in changed_shoots(before, after):
        yield str(shoot.number), encode(shoot, without={"items"})
        for was, item in changed_items(old, shoot):
            name = f"{shoot.number}.{item.number}"
            yield name, encode(item)
            for _, ts in _messages(item) - _messages(was):
                yield message_field(ts), name


def _messages(item: Item | None) -> set[tuple[str, str]]:
    """Each ballot's key with each of its messages, and each shot's with its upload."""
    found = set()
    for ballot in item.ballots if item else ():
        found |= {(ballot.key, ts) for ts in ballot.messages}
        if isinstance(ballot, Shot):
            found.add((ballot.key, ballot.photo.source))
    return found
