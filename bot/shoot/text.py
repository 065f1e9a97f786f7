"""Undoes what phones and pasting do to text."""

import re
import unicodedata

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_PUNCTUATION = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"') | dict.fromkeys("‘’‚‛′", "'") | dict.fromkeys("‐‑‒–—―−", "-")
)

MENTION = r"<@([UW][A-Z0-9]+)>"  # of a person, as Slack sends it


def tidy(text: str) -> str:
    """Text as it is stored: one line, single spaces, one Unicode form, nothing invisible."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def fold(text: str) -> str:
    """Text as it is compared: also without case, curly quotes, long dashes or full-width forms."""
    return unicodedata.normalize("NFKC", tidy(text).translate(_PUNCTUATION)).casefold()


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def unformat(text: str) -> str:
    """Drops the *, _, ~ and ` around pasted text. Those inside a word stay."""
    text = _INVISIBLE.sub("", text).replace("```", "")
    for _ in range(3):  # they nest
        text = re.sub(
            r"(?<![^\s;,])([*_~`])(?=\S)((?:(?!\1).){1,400})(?<=\S)\1(?![^\s;,])", r"\2", text
        )
    return text


def unquote(text: str) -> str:
    quoted = re.fullmatch(r"[\"“„«]([^\"“”«»]*)[\"”“»]|['‘]([^'‘’]*)['’]", text)
    return tidy(quoted[1] or quoted[2] or "") if quoted else text


def vocabulary(words: str) -> tuple[str, ...]:
    """A list of words, written as prose is."""
    return tuple(words.split())


def spaced(text: str) -> str:
    """Its letters and digits alone, with a space wherever anything else stood."""
    return " ".join(re.findall(r"[^\W_]+", text))
