"""Puts people's names where Slack sent their ids."""

import asyncio
import re
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.shoot.entries import Entry, checked_name
from bot.shoot.errors import UserError
from bot.shoot.text import MENTION, tidy

_MENTION = re.compile(MENTION)
_MOST_PEOPLE = 30


async def with_people_named(
    context: CommandContext, entries: tuple[Entry, ...]
) -> tuple[Entry, ...]:
    ids = {id for entry in entries for id in _MENTION.findall(entry.name)}
    if not ids:
        return entries
    if len(ids) > _MOST_PEOPLE:
        raise UserError(f"One command names at most {_MOST_PEOPLE} people.")
    people = await asyncio.gather(*map(context.services.slack.directory.person, ids))
    names = {id: tidy(person.name) for id, person in zip(ids, people, strict=True) if person}
    if len(names) < len(ids):
        raise UserError("Slack could not tell me who that is. Try again, or type their name.")

    def named(entry: Entry) -> Entry:
        name = _MENTION.sub(lambda mention: names[mention[1]] or mention[0], entry.name)
        return replace(entry, name=checked_name(name))

    return tuple(map(named, entries))
