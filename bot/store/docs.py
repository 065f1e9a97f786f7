"""A channel as a hash of small JSON documents: one for itself, one for each shoot and one for each item."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bot.shoot.codec import decode, encode
from bot.shoot.model import Channel, Item, Shoot


@dataclass(frozen=True)
class Loaded:
    channel: Channel
    raw: Mapping[str, str] = field(default_factory=dict)

    @property
    def revision(self) -> str:
        return self.raw.get("revision", "")

    def refreshed(self, raw: Mapping[str, str]) -> "Loaded":
        """Decodes only the documents that have changed."""
        old = self.channel
        channel = decode(Channel, raw["channel"]) if raw else Channel(old.id)
        shoots: dict[int, Shoot] = {}
        while (name := str(number := len(shoots) + 1)) in raw:
            items: dict[int, Item] = {}
            while (key := f"{number}.{len(items) + 1}") in raw:
                known = self.raw.get(key) == raw[key]
                items[len(items) + 1] = old.shoots[number].items[len(items) + 1] if known else decode(Item, raw[key])
            shoots[number] = replace(decode(Shoot, raw[name]), channel=old.id, items=items)
        return Loaded(replace(channel, id=old.id, shoots=shoots), raw)


def changed_items(before: Shoot | None, after: Shoot) -> Iterator[tuple[Item | None, Item]]:
    for number, item in after.items.items():
        if (old := before.items.get(number) if before else None) is not item:
            yield old, item


def changed_shoots(before: Channel, after: Channel) -> Iterator[tuple[Shoot | None, Shoot]]:
    for number, shoot in after.shoots.items():
        if (old := before.shoots.get(number)) is not shoot:
            yield old, shoot


def changed_docs(before: Channel, after: Channel) -> Iterator[tuple[str, str]]:
    yield "channel", encode(after, without={"shoots"})
    for old, shoot in changed_shoots(before, after):
        yield str(shoot.number), encode(shoot, without={"items"})
        for _, item in changed_items(old, shoot):
            yield f"{shoot.number}.{item.number}", encode(item)
