"""Files an upload's photos under the items that a person names, in a way that can be undone."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.shoot import catalogue, filing, rounds
from bot.shoot.commands.base import Command
from bot.shoot.commands.shots import MoveShot
from bot.shoot.commands.uploads import UnassignPhotos
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.shoot.parsing.lookup import UnclearItem, find, is_new_name
from bot.shoot.photos import File, Upload
from bot.shoot.results.figures import count
from bot.shoot.text import unquote
from bot.views import uploads
from bot.views.blocks import View


async def found_or_added(context: CommandContext, before: Shoot, name: str) -> int:
    """Looks among the items from before the command, so Look 2 is no slip for its own Look 1."""
    listed = {number: item for number, item in before.items.items() if not item.add_undone}
    known = replace(before, items=listed)
    if is_new_name(known, name):
        return await _added(context, unquote(name))
    if not listed:
        raise UserError("No item has a number yet. Type its name.")
    try:
        return context.item(find(known, name).number).number
    except UnclearItem as problem:
        raise UserError(f"{problem} To add it as a new item, put it in quotes.") from None


async def _added(context: CommandContext, name: str) -> int:
    """An item whose adding was undone comes back under its old number."""
    await context.prepare_to_add()
    merge = catalogue.merge(context.shoot, [Entry(name)], context.person, update=False)
    (item,) = merge.added + merge.unchanged
    shoot = merge.shoot
    if item.add_undone:
        shoot = rounds.with_brought_back(shoot.with_items([catalogue.restored(item)]), [item])
    context.save(shoot)
    return item.number


def file_shots(
    context: CommandContext, before: Shoot, upload: Upload, numbers: Mapping[File, int]
) -> View:
    """`numbers` has each file's item."""
    shoot = filing.with_shots_revived(context.shoot, upload.ts, list(numbers))
    for file, number in numbers.items():
        shoot = filing.with_shots(shoot, upload, [file], number)
    context.save(shoot)
    name = f"adding {count(len(numbers), 'shot')}"
    context.undo_with(name, *_inverse(before, shoot, upload.ts))
    filed = filing.Filing(shoot, in_thread=False, shots=Counter(numbers.values()))
    return uploads.filed(context.links, filed, upload.ts)


def _inverse(before: Shoot, after: Shoot, source: str) -> list[Command]:
    counted = {ref.ballot.key: ref for ref in before.shots_from(source) if not ref.ballot.void}
    moves: list[Command] = []
    made = []
    for ref in after.shots_from(source):
        key = ref.ballot.key
        was = counted.get(key)
        if was and was.item.number != ref.item.number:
            moves.append(MoveShot(key, was.item.number, was.ballot.position))
        elif not was and not ref.ballot.void:
            made.append(key)
    old = {item.number for item in before.live}
    added = tuple(item.number for item in after.live if item.number not in old)
    return [*moves, UnassignPhotos(source, tuple(made), added)] if made or added else moves


async def require_unused(context: CommandContext, ballots: Collection[str]) -> None:
    """Shots are not taken from under votes, a select or an owner's ruling."""
    shoot = context.shoot
    items = [item for item in shoot.live if any(shot.key in ballots for shot in item.shots)]
    for results in (await context.results.shots_of(shoot, items)).values():
        for result in results.ranked:
            shot = result.shot
            is_used = result.is_judged or shot.locked or shot.key == results.item.selected_shot
            if is_used and shot.key in ballots:
                raise UserError(
                    f"The shots of {results.item.label} have been judged since. "
                    "You can still move or void each one."
                )
