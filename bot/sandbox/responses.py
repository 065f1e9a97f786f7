"""What an app is handed to answer a person with: a `trigger_id` and a `response_url`."""

import secrets
import time
from dataclasses import dataclass, field

from bot.sandbox.content import Content
from bot.sandbox.models import Channel, Message, Person
from bot.sandbox.protocol import BOT_USER_ID, Json, Malformed, Refusal
from bot.sandbox.workspace import Workspace

TRIGGER_SECONDS = 3
URL_SECONDS = 30 * 60
URL_USES = 5


@dataclass
class Occasion:
    """One command, click, shortcut or submission."""

    person: Person
    channel: Channel | None
    original: Message | None
    """The message whose button was clicked."""
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    began: float = field(default_factory=time.monotonic)
    triggered: bool = False
    uses: int = 0
    answer: Message | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.began


class Responses:
    def __init__(self, workspace: Workspace, content: Content) -> None:
        self._workspace = workspace
        self._content = content
        self._occasions: dict[str, Occasion] = {}

    def begin(self, person: Person, channel: Channel | None = None, original: Message | None = None) -> Occasion:
        occasion = Occasion(person, channel, original)
        self._occasions[occasion.id] = occasion
        return occasion

    def handles(self, occasion: Occasion) -> Json:
        url = {"response_url": f"{self._workspace.url}respond/{occasion.id}"} if occasion.channel else {}
        return {"trigger_id": occasion.id, **url}

    def use_trigger(self, trigger_id: str) -> Person:
        occasion = self._occasions.get(trigger_id)
        if occasion is None:
            raise Malformed("invalid_trigger_id")
        if occasion.triggered:
            raise Malformed("exchanged_trigger_id")
        if occasion.age > TRIGGER_SECONDS:
            raise Refusal("expired_trigger_id")
        occasion.triggered = True
        return occasion.person

    async def use_url(self, occasion_id: str, sent: Json) -> None:
        occasion = self._occasions.get(occasion_id)
        if occasion is None or occasion.age > URL_SECONDS:
            raise Refusal("expired_url")
        if occasion.uses >= URL_USES:
            raise Malformed("used_url", f"a response_url takes {URL_USES} answers")
        occasion.uses += 1
        await self.show(occasion, sent)

    async def show(self, occasion: Occasion, sent: Json) -> None:
        """An answer to a click replaces the clicked message unless it says `replace_original: false`."""
        workspace, channel = self._workspace, occasion.channel
        content = await self._content.message(sent)
        has_content = content["text"] or content["blocks"]
        if channel is None or not (has_content or sent.get("delete_original")):
            raise Malformed("no_text")
        original = occasion.original if occasion.original and not occasion.original.deleted else None
        if original and sent.get("delete_original"):
            workspace.delete(original)
            original = None
        if not has_content:
            return
        if original and sent.get("replace_original", True):
            workspace.edit(original, **content)
            occasion.answer = original
        elif sent.get("response_type") == "in_channel":
            occasion.answer = workspace.post(channel, BOT_USER_ID, sent.get("thread_ts"), **content)
        else:
            thread_ts = sent.get("thread_ts")
            occasion.answer = workspace.whisper(channel, occasion.person.id, thread_ts=thread_ts, **content)
