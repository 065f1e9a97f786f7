"""Slack's text markup, both ways: what people type becomes markup, and markup becomes what they read."""

import re
from collections.abc import Iterator, Mapping

from bot.sandbox.protocol import Json

EMOJI = {
    "+1": "👍", "-1": "👎", "thumbsup": "👍", "thumbsdown": "👎", "skin-tone-2": "🏻", "skin-tone-3": "🏼",
    "skin-tone-4": "🏽", "skin-tone-5": "🏾", "skin-tone-6": "🏿", "eyes": "👀", "heart": "❤️", "tada": "🎉",
    "white_check_mark": "✅", "warning": "⚠️", "lock": "🔒", "trophy": "🏆", "camera": "📷", "fire": "🔥",
}  # fmt: skip
BROADCASTS = ("here", "channel", "everyone")

_TYPED_EMOJI = str.maketrans(
    {ord(glyph): f":{name}:" for name, glyph in EMOJI.items() if name.startswith(("+", "-", "skin"))}
)
_TYPED = re.compile(r"https?://\S+|(?<![\w&])[@#]\w+(?:[.-]\w+)*")
_STYLES = {"*": "bold", "_": "italic", "~": "strike", "`": "code", "```": "code"}
_MARKUP = re.compile(
    r"<(?P<target>[^<>|]+)(?:\|(?P<label>[^<>]*))?>"
    r"|(?P<fence>```)(?P<fenced>(?s:.+?))```"
    r"|(?<!\w)(?P<mark>[*_~`])(?P<marked>\S(?:.*?\S)??)(?P=mark)(?!\w)"
)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_emoji(text: str) -> str:
    return re.sub(r":([\w+-]+):", lambda found: EMOJI.get(found[1], found[0]), text)


def encode(typed: str, references: Mapping[str, str] | None) -> str:
    """Typed text as an app receives it. `references` maps `@ana` to its markup; None links nothing."""
    text = escape(typed).translate(_TYPED_EMOJI)
    if references is None:
        return text

    def link(found: re.Match[str]) -> str:
        word = found[0]
        if word.startswith("http"):
            return f"<{word}>"
        if word[0] == "@" and word[1:] in BROADCASTS:
            return f"<!{word[1:]}>"
        return references.get(word.lower(), word)

    return _TYPED.sub(link, text)


def spans(text: str, names: Mapping[str, str], styles: tuple[str, ...] = ()) -> Iterator[Json]:
    """Markup as runs of plain `text`, each with its `styles` and perhaps a `url` or the `user` it names."""

    def run(part: str) -> Json:
        return {"text": unescape(part if "code" in styles else with_emoji(part)), "styles": styles}

    start = 0
    for found in _MARKUP.finditer(text):
        yield run(text[start : found.start()])
        start = found.end()
        if found["target"]:
            yield reference(unescape(found["target"]), unescape(found["label"] or ""), names, styles)
        else:
            style = _STYLES[found["fence"] or found["mark"]]
            yield from spans(found["fenced"] or found["marked"], names, (*styles, style))
    yield run(text[start:])


def reference(target: str, label: str, names: Mapping[str, str], styles: tuple[str, ...]) -> Json:
    """The run for `<target|label>`: a person, a channel, a broadcast, a date or a link."""
    sign, name = target[:1], target[1:]
    if target.startswith("!date"):
        return {"text": label, "styles": styles}
    if sign in ("@", "#", "!"):
        text = ("#" if sign == "#" else "@") + names.get(name, label or name)
        return {"text": text, "styles": (*styles, "mention"), "user": name if sign == "@" else None}
    return {"text": label or target, "styles": styles, "url": target}
