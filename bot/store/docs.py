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
        """Given all the documents, decodes only those that have changed."""
        base = self if self.raw.keys() <= raw.keys() else Loaded(Channel(self.channel.id))
        return base.patched({name: doc for name, doc in raw.items() if base.raw.get(name) != doc})

    def patched(self, docs: Mapping[str, str]) -> "Loaded":
        """Given the documents that have changed."""
        raw, old = {**self.raw, **docs}, self.channel
        changed: dict[int, dict[int, Item]] = {}
        for name in docs.keys() - {"channel", "revision"}:
            shoot, _, item = name.partition(".")
            items = changed.setdefault(int(shoot), {})
            if item:
                items[int(item)] = decode(Item, docs[name])
        shoots = dict(old.shoots)
        for number, items in sorted(changed.items()):
            kept = shoots[number].items if number in shoots else {}
            whole = {**kept, **dict(sorted(items.items()))}
            shoots[number] = replace(decode(Shoot, raw[str(number)]), channel=old.id, items=whole)
        channel = decode(Channel, raw["channel"]) if "channel" in raw else old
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
