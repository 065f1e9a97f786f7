"""Finding what a call's arguments name, or refusing as Slack does."""

from typing import Any

from bot.sandbox.models import Channel, File, Message, Person
from bot.sandbox.protocol import Json, Malformed, Refusal
from bot.sandbox.services import Services


def required(arguments: Json, name: str) -> Any:
    if arguments.get(name) in (None, ""):
        raise Malformed("invalid_arguments", f"missing required field: {name}")
    return arguments[name]


def channel(slack: Services, arguments: Json, name: str = "channel") -> Channel:
    """A private channel does not exist for a bot that is not in it."""
    found = slack.workspace.channels.get(required(arguments, name))
    if found is None or not (found.has_bot or found.kind == "channel"):
        raise Refusal("channel_not_found")
    return found


def joined(found: Channel) -> Channel:
    if not found.has_bot:
        raise Refusal("not_in_channel")
    return found


def writable(found: Channel, archived: str = "is_archived") -> Channel:
    if found.archived:
        raise Refusal(archived)
    return joined(found)


def message(found: Channel, arguments: Json, name: str) -> Message:
    named = found.messages.get(required(arguments, name))
    if named is None or named.deleted:
        raise Refusal("message_not_found")
    return named


def person(slack: Services, user: str) -> Person:
    if user not in slack.workspace.people:
        raise Refusal("user_not_found")
    return slack.workspace.people[user]


def file(slack: Services, file_id: str) -> File:
    found = slack.workspace.files.get(file_id)
    if found is None or not found.completed:
        raise Refusal("file_not_found")
    if found.deleted:
        raise Refusal("file_deleted")
    return found
