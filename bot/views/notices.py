"""Things that the bot says unasked, to one person."""

from collections.abc import Sequence

from bot.shoot import commands as c
from bot.shoot.figures import count
from bot.shoot.model import Item, Place, Shoot
from bot.shoot.photos import File
from bot.shoot.text import shorten
from bot.views.blocks import Line, Site, View, button, buttons, link, text


def closed(site: Site, place: Place) -> View:
    item = site.item(place.shoot, place.item)
    return text(["Voting is closed, so your thumb on ", item, " was not counted. An owner can reopen it."])


def blind(site: Site, place: Place) -> View:
    ballot = site.link(place.shoot, place.ballot, place.item.label)
    return text(
        [
            "This round is blind, so your reaction does not count, and everyone can see it. Use the buttons on ",
            ballot,
        ]
    )


def earlier(site: Site, place: Place) -> View:
    shoot = place.shoot
    card = site.link(shoot, place.item.card(shoot.round), place.item.label)
    went = f"That thumb is public, and counts for {shoot.round_name(place.ballot.round)}. "
    return text([went, "For the blind round, use the buttons on the new card of ", card, " or ", site.command("next")])


def album(site: Site, shots: Sequence[Place]) -> View:
    first = {place.item.number: place for place in reversed(shots)}
    links = [
        span
        for place in list(first.values())[:10]
        for span in (
            ", ",
            site.link(place.shoot, place.ballot if place.ballot.ts else place.item.newest_card, place.item.label),
        )
    ]
    return text(
        [
            "A thumb on that message does not count: each photo has a message of its own. Vote in the thread of ",
            *links[1:],
        ]
    )


def picker(shoot: Shoot, source: str, files: Sequence[File], items: Sequence[Item]) -> View:
    ids = tuple(file.id for file in files)
    choices = (button(item.label, c.AssignPhotos(source, ids, item.number), shoot, replace=True) for item in items[:10])
    return text(f"Which item is in {_names(files)}?") + buttons(*choices, button("None", c.Dismiss(), replace=True))


def filed(site: Site, shoot: Shoot, shots: dict[int, int], skipped: Sequence[File], unnamed: Sequence[File]) -> View:
    """`shots` is how many each item got."""
    lines: list[Line] = [
        [f"{count(made, 'shot')} added to ", site.item(shoot, shoot.items[number])]
        for number, made in list(shots.items())[:15]
    ]
    return text(
        *lines,
        f"… and more to {count(len(shots) - 15, 'other item')}" if len(shots) > 15 else None,
        f"Skipped {_names(skipped)}: not a photo that Slack can show." if skipped else None,
        f"Left alone, as no item is named: {_names(unnamed)}." if unnamed else None,
    )


def trouble(site: Site, channel: str, code: str, *, uploads: bool) -> View:
    where = link("your shoot's channel", f"{site.url}archives/{channel}")
    if uploads:
        return text(
            [
                "Slack refuses my files in ",
                where,
                f" ({code}). Votes still count and figures still update, without pictures.",
            ]
        )
    return text(
        ["I can't post in ", where, f" ({code}). No vote that I have is lost."],
        "Invite me again, unarchive it or let me post there, and I will catch up.",
    )


def _names(files: Sequence[File]) -> str:
    more = f" and {len(files) - 3} more" if len(files) > 3 else ""
    return ", ".join(shorten(file.name or "a file", 60) for file in files[:3]) + more
