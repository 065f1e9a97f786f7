"""What a person is told or asked about their upload."""

from collections.abc import Sequence

from slack_sdk.models.blocks import ButtonElement

from bot.shoot.commands.general import Dismiss
from bot.shoot.commands.items import AdoptMessage, UsePhotos
from bot.shoot.commands.shots import ReplaceShots
from bot.shoot.commands.uploads import AssignPhotos, DeclinePhotos, OfferAgain, SplitPhotos
from bot.shoot.filing import Filing, namesakes
from bot.shoot.model import Item, Shoot
from bot.shoot.photos import File, Upload
from bot.shoot.results.figures import count
from bot.shoot.text import shorten
from bot.shoot.upload_hints import Use, fits_a_poll, likely_name, likely_use
from bot.views.ballots import shot_number
from bot.views.blocks import Line, Links, View, button, buttons, note, text

_ITEMS_NAMED = 15
_ITEMS_OFFERED = 10
_RECENT_ITEMS_OFFERED = 4


def filed(links: Links, filing: Filing, source: str) -> View:
    shoot = filing.shoot
    lines: list[Line] = []
    for number, shots in filing.shots.items():
        item = shoot.items[number]
        is_cut = shoot.is_cut(item)
        if is_cut or not filing.in_thread or any(shot.state == "held" for shot in item.shots):
            cut = ", which did not go through to this round" if is_cut else ""
            lines.append([f"{count(shots, 'shot')} added to ", links.item(shoot, item), cut])
    others = len(lines) - _ITEMS_NAMED
    skipped = filing.skipped
    view = text(
        *lines[:_ITEMS_NAMED],
        f"… and more to {count(others, 'other item')}" if others > 0 else None,
        f"Skipped {_names(skipped)}: not a photo that Slack can show." if skipped else None,
    )
    return view + _offer_to_replace(shoot, source) if filing.shots else view


def _offer_to_replace(shoot: Shoot, source: str) -> View:
    earlier = [
        f"{ref.ballot.photo.name} ({shot_number(ref.item, ref.ballot)})"
        for ref in namesakes(shoot, source)
    ]
    if not earlier:
        return []
    question = "Replacing voids the earlier one, with its votes."
    return text(f"Already here by that name: {_listed(earlier)}. {question}") + buttons(
        button("Replace", ReplaceShots(source), shoot, replace=True),
        button("Keep both", Dismiss(), replace=True),
    )


def which_item(shoot: Shoot, upload: Upload, files: Sequence[File], numbers: Sequence[int]) -> View:
    """Without candidates, it offers the caption, the items photographed last, and the next."""
    items = [shoot.items[number] for number in numbers] or _recent(shoot)
    ids = tuple(file.id for file in files)
    choices = [
        button(item.label, AssignPhotos(upload.ts, ids, item.number), shoot, replace=True)
        for item in items[:_ITEMS_OFFERED]
    ]
    other = "Another item…" if choices else "One item…"
    return text(f"Which item is in {_names(files)}?") + buttons(
        None if numbers else _shots_of_caption(upload, ids, shoot),
        *choices,
        button(other, AssignPhotos(upload.ts, ids, 0), shoot),
        button("Several items…", SplitPhotos(upload.ts, ids), shoot) if len(ids) > 1 else None,
        button("None", Dismiss(), replace=True),
    )


def _shots_of_caption(
    upload: Upload, ids: tuple[str, ...], shoot: Shoot | int = 0
) -> ButtonElement | None:
    """The button shows the name, so it is quoted: Look 2 is no slip for Look 1."""
    name = likely_name(upload)
    if not name:
        return None
    command = AssignPhotos(upload.ts, ids, 0, f'"{name}"')
    return button(f"Shots of {name}", command, shoot, replace=True, primary=True)


def _recent(shoot: Shoot) -> list[Item]:
    def newest_shot(item: Item) -> float:
        return max(float(shot.photo.source) for shot in item.shots)

    with_shots = sorted((item for item in shoot.live if item.shots), key=newest_shot, reverse=True)
    without = [item for item in shoot.in_round if not item.shots]
    return with_shots[:_RECENT_ITEMS_OFFERED] + without[:_RECENT_ITEMS_OFFERED]


def offer(upload: Upload, as_one: AdoptMessage | None) -> View:
    """With `as_one` the photos may be someone else's, and are not offered as shots."""
    likely = likely_use(upload)
    photos = len(upload.photos)
    as_items = _as_items(upload, likely)
    as_shots = _as_shots(upload, likely) if photos > 1 and not as_one else []
    are_shots = likely in (Use.SHOTS_OF_ONE, Use.SHOTS_OF_SEVERAL)
    choices = as_shots + as_items if are_shots else as_items + as_shots
    whole = button("One item for all", as_one, replace=True) if as_one else None
    decline = button("Nothing", DeclinePhotos(upload.ts, as_one), replace=True)
    meanings = note(
        "Among an item's shots, people choose the best." if as_shots and are_shots else None,
        "In a poll, everyone picks one." if fits_a_poll(upload) else None,
        "Items each get a thumb up or down.",
    )
    question = text(f"What shall I do with {count(photos, 'picture')}?")
    return question + meanings + buttons(*choices, whole, decline)


def _as_items(upload: Upload, likely: Use) -> list[ButtonElement | None]:
    as_poll, as_items = UsePhotos(upload.ts, as_poll=True), UsePhotos(upload.ts, as_poll=False)
    poll = button("Start a poll", as_poll, replace=True, primary=likely is Use.POLL)
    label = "An item for each" if len(upload.photos) > 1 else "Add it as an item"
    each = button(label, as_items, replace=True, primary=likely is Use.ITEMS)
    return [poll, each] if fits_a_poll(upload) else [each]


def _as_shots(upload: Upload, likely: Use) -> list[ButtonElement | None]:
    ids = tuple(file.id for file in upload.photos)
    assign, split = AssignPhotos(upload.ts, ids, 0), SplitPhotos(upload.ts, ids)
    several = button("Shots of several items", split, primary=likely is Use.SHOTS_OF_SEVERAL)
    if likely is Use.SHOTS_OF_ONE and likely_name(upload):
        return [_shots_of_caption(upload, ids), button("Shots of another item", assign), several]
    return [button("Shots of one item", assign, primary=likely is Use.SHOTS_OF_ONE), several]


def declined(command: DeclinePhotos) -> View:
    again = button(
        "Show the choices again", OfferAgain(command.source, command.as_one), replace=True
    )
    return text("I have added nothing from that upload.") + buttons(again)


def _names(files: Sequence[File]) -> str:
    return _listed([file.name or "a file" for file in files])


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(shorten(name, 60) for name in names[:3]) + more
