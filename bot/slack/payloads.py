"""Slack's text and messages, turned into our values."""

import re
from collections.abc import Mapping
from typing import Any

from bot.shoot.photos import File, Upload

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}


def plain(text: str, bot: str = "") -> str:
    """Text as it was typed, without mentions of the bot. A person stays <@ID>, for `owner` to read."""

    def unwrap(markup: re.Match[str]) -> str:
        target, _, label = markup[1].partition("|")
        if target.startswith("@"):
            return "" if target[1:] == bot else f"<{target}>"
        if target.startswith("!"):
            return label or "@" + target[1:]
        return "#" + (label or target[1:]) if target.startswith("#") else label or target

    text = re.sub(r"<((?:[@#!]|[a-z]{2,10}:)[^<>]{1,3000})>", unwrap, text)
    return re.sub("&(?:amp|lt|gt);", lambda entity: _ENTITIES[entity[0]], text).strip()


def thread_of(message: Mapping[str, Any]) -> str:
    """The thread that a message is a reply in. A parent carries its own ts there."""
    thread: str = message.get("thread_ts") or ""
    return "" if thread == message.get("ts") else thread


def file_from(file: Mapping[str, Any]) -> File:
    return File(file["id"], file.get("name") or "", file.get("mimetype") or "", file.get("permalink") or "")


def upload_from(message: Mapping[str, Any], bot: str) -> Upload | None:
    """None unless a person posted the message, with files."""
    files = [file_from(file) for file in message.get("files") or () if file.get("mode") != "tombstone"]
    if not files or message.get("bot_id") or message.get("user") in (bot, None):
        return None
    return Upload(
        message["ts"],
        thread_of(message),
        message["user"],
        plain(message.get("text") or "", bot)[:1000],
        tuple(files),
    )
