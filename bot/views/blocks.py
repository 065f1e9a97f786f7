"""The pieces that messages are made of, and the one place that escapes text.

Words travel as rich text or plain text, which Slack shows letter for letter. Nothing is mrkdwn,
so no name can become a mention, a link or formatting.
"""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from slack_sdk.models import blocks as kit

from bot.shoot.ballots import Ballot
from bot.shoot.codec import decode, encode, pack
from bot.shoot.commands.base import ButtonValue, Command
from bot.shoot.covers import Cover
from bot.shoot.model import Item, Shoot
from bot.shoot.text import shorten

_MOST_BLOCKS = 50
_LINES_A_BLOCK = 10
_CHANNEL_ID_ROOM = 20
_MOST_COVERS = 24

Span = dict[str, Any]
Line = str | Sequence[str | Span]


@dataclass(frozen=True, slots=True)
class Part:
    """One block of a message, with its words as plain text."""

    block: dict[str, Any]
    text: str = ""  # for notifications and screen readers
    photo: Cover | None = None  # which is left out if Slack refuses it


View = list[Part]


@dataclass(frozen=True, slots=True)
class Links:
    """Where a message is read."""

    url: str
    prefix: str  # what starts a command here: /rate, or @thumbwise in a thread

    def command(self, words: str) -> Span:
        return styled(f"{self.prefix} {words}".strip(), "code")

    def permalink(self, channel: str, ts: str, thread: str = "") -> str:
        url = f"{self.url}archives/{channel}/p{ts.replace('.', '')}"
        return f"{url}?thread_ts={thread}&cid={channel}" if thread else url

    def link(self, shoot: Shoot, ballot: Ballot | None, label: str) -> Span:
        """Bold where there is no message to link to."""
        if not ballot or not ballot.ts:
            return bold(label)
        return link(label, self.permalink(shoot.channel, ballot.ts, ballot.thread))

    def item(self, shoot: Shoot, item: Item) -> Span:
        return self.link(shoot, item.newest_card, item.label)

    def items(self, shoot: Shoot, items: Sequence[Item], most: int = 8) -> list[str | Span]:
        spans = joined(", ", ([self.item(shoot, item)] for item in items[:most]))
        if len(items) > most:
            spans.append(f" and {len(items) - most:,} more")
        return spans


def joined(separator: str, groups: Iterable[Sequence[str | Span]]) -> list[str | Span]:
    """Like `str.join`, for groups of spans."""
    spans: list[str | Span] = []
    for group in groups:
        spans += [separator, *group]
    return spans[1:]


def styled(words: str, style: str) -> Span:
    return {"type": "text", "text": words, "style": {style: True}}


def bold(words: str) -> Span:
    return styled(words, "bold")


def link(words: str, url: str) -> Span:
    return {"type": "link", "text": words, "url": url}


def person(id: str) -> Span:
    """For private answers only: in a channel it would notify them."""
    return {"type": "user", "user_id": id}


def channel_link(id: str) -> Span:
    return {"type": "channel", "channel_id": id}


def moment(at: float, fallback: str) -> Span:
    """Each reader sees it in their own time zone."""
    format = "{date_short_pretty} at {time}"
    return {"type": "date", "timestamp": int(at), "format": format, "fallback": fallback}


def text(*lines: Line | None) -> View:
    kept = [[line] if isinstance(line, str) else line for line in lines if line]
    starts = range(0, len(kept), _LINES_A_BLOCK)
    return [_rich(kept[start : start + _LINES_A_BLOCK]) for start in starts]


def _rich(lines: Sequence[Sequence[str | Span]]) -> Part:
    spans = [span for span in joined("\n", lines) if span]
    elements = [{"type": "text", "text": span} if isinstance(span, str) else span for span in spans]
    block = {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}
    return Part(block, _words(spans))


def _words(line: Line) -> str:
    spans = [line] if isinstance(line, str) else line
    return "".join(span if isinstance(span, str) else _shown(span) for span in spans)


def _shown(span: Span) -> str:
    return str(span.get("text") or span.get("fallback", ""))


def note(*sentences: str | None) -> View:
    """Small print."""
    words = shorten(" ".join(filter(None, sentences)), 2000)
    if not words:
        return []
    block = kit.ContextBlock(elements=[plain_text(words)])
    return [Part(block.to_dict(), words)]


def plain_text(words: str) -> kit.PlainTextObject:
    return kit.PlainTextObject(text=words, emoji=False)


def divider() -> View:
    return [Part(kit.DividerBlock().to_dict())]


def image(alt: str, *, url: str | None = None, file: str | None = None) -> View:
    slack_file = {"id": file} if file else None
    block = kit.ImageBlock(alt_text=shorten(alt, 900), image_url=url, slack_file=slack_file)
    return [Part(block.to_dict())]


def cover_image(cover: Cover | None) -> View:
    """As wide as the message."""
    if not cover:
        return []
    (part,) = image(cover.alt, url=cover.url or None, file=cover.file)
    return [Part(part.block, photo=cover)]


def beside_cover(words: str, cover: Cover | None) -> View:
    """Small print, or a row with a small photo at its side. Slack allows no link in such a row."""
    if not cover:
        return note(words)
    slack_file = {"id": cover.file} if cover.file else None
    photo = kit.ImageElement(
        alt_text=shorten(cover.alt, 900), image_url=cover.url or None, slack_file=slack_file
    )
    block = kit.SectionBlock(text=plain_text(words), accessory=photo)
    return [Part(block.to_dict(), words, cover)]


def rows_with_covers(rows: Iterable[tuple[Line, Cover | None]], most: int = _MOST_COVERS) -> View:
    """A message has room for only so many, so later rows go without."""
    view: View = []
    waiting: list[Line] = []
    for line, cover in rows:
        if cover and len(view) < most:
            view += text(*waiting) + beside_cover(_words(line), cover)
            waiting = []
        else:
            waiting.append(line)
    return view + text(*waiting)


def beside_button(words: str, button: kit.ButtonElement | None) -> View:
    if button:
        button.action_id = "press_row"
    return [Part(kit.SectionBlock(text=plain_text(words), accessory=button).to_dict(), words)]


def button(
    label: str,
    command: Command,
    shoot: Shoot | int = 0,
    *,
    replace: bool = False,
    primary: bool = False,
) -> kit.ButtonElement | None:
    """None if the command is more than a button can hold."""
    shoot_number = shoot if isinstance(shoot, int) else shoot.number
    value = encode(ButtonValue(pack(command), shoot_number, replace))
    if len(value) > kit.ButtonElement.value_max_length - _CHANNEL_ID_ROOM:
        return None
    style = "primary" if primary else None
    return kit.ButtonElement(text=plain_text(shorten(label, 75)), value=value, style=style)


def buttons(*choices: kit.ButtonElement | None) -> View:
    elements = [choice for choice in choices if choice][:25]
    for index, element in enumerate(elements):
        element.action_id = f"press_{index}"
    return [Part(kit.ActionsBlock(elements=elements).to_dict())] if elements else []


def button_rows(choices: Sequence[kit.ButtonElement | None], in_a_row: int) -> View:
    view: View = []
    for start in range(0, len(choices), in_a_row):
        view += buttons(*choices[start : start + in_a_row])
    return view


def with_button(view: View, extra: kit.ButtonElement | None) -> View:
    """Adds a button to the view's last row of them, or in a new row."""
    rows = [index for index, part in enumerate(view) if part.block["type"] == "actions"]
    if not extra or not rows:
        return view + buttons(extra)
    last = rows[-1]
    block = view[last].block
    extra.action_id = f"press_{len(block['elements'])}"
    longer_row = Part({**block, "elements": [*block["elements"], extra.to_dict()]})
    return [*view[:last], longer_row, *view[last + 1 :]]


def acting_on(channel: str, view: View) -> View:
    """For a direct message, whose buttons must say which channel they are about."""

    def addressed(element: dict[str, Any]) -> dict[str, Any]:
        value = dataclasses.replace(decode(ButtonValue, element["value"]), channel=channel)
        return element | {"value": encode(value)}

    parts = []
    for part in view:
        if part.block["type"] == "actions":
            part = Part(part.block | {"elements": [*map(addressed, part.block["elements"])]})
        parts.append(part)
    return parts


def payload(view: View, *, insist: bool = False) -> dict[str, Any]:
    """With `insist`, a photo in Slack is not left out: it may only need time to be processed."""
    if len(view) > _MOST_BLOCKS:
        view = view[: _MOST_BLOCKS - 1] + note("The rest does not fit in one message.")
    words = "\n".join(part.text for part in view if part.text)
    escaped = words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    fallback = re.sub(r"&\w*$", "", escaped[:3000])  # the cut may fall inside an escape
    blocks = []
    for index, part in enumerate(view):
        is_optional = part.photo and not (insist and part.photo.file)
        blocks.append(part.block | {"block_id": f"photo_{index}"} if is_optional else part.block)
    return {"text": fallback, "blocks": blocks}


def extended(message: dict[str, Any], view: View) -> dict[str, Any]:
    """A finished message with more after its last block."""
    kept = message["blocks"][: _MOST_BLOCKS - len(view)]
    return {**message, "blocks": kept + [part.block for part in view]}
