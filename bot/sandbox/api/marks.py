"""reactions.* and pins.*"""

from bot.sandbox import wire
from bot.sandbox.api import lookup
from bot.sandbox.models import Message
from bot.sandbox.protocol import BOT_USER_ID, Json, Refusal
from bot.sandbox.services import Services


async def react(slack: Services, arguments: Json, *, on: bool) -> Json:
    if not slack.workspace.react(_marked(slack, arguments), BOT_USER_ID, lookup.required(arguments, "name"), on):
        raise Refusal("already_reacted" if on else "no_reaction")
    return {}


async def get_reactions(slack: Services, arguments: Json) -> Json:
    message = lookup.message(lookup.joined(lookup.channel(slack, arguments)), arguments, "timestamp")
    body = wire.with_reactions(message, slack.workspace.url, slack.faults.reaction_cutoff)
    return {"type": "message", "channel": message.channel, "message": body}


async def pin(slack: Services, arguments: Json, *, on: bool) -> Json:
    message = _marked(slack, arguments)
    if message.pinned == on:
        raise Refusal("already_pinned" if on else "no_pin")
    message.pinned = on
    slack.workspace.touch()
    return {}


def _marked(slack: Services, arguments: Json) -> Message:
    return lookup.message(lookup.writable(lookup.channel(slack, arguments)), arguments, "timestamp")
