"""What a sentence that the grammar can't read is about: its items, tally, time and other words."""

import re
from dataclasses import dataclass

from bot.shoot.entries import split_quoted
from bot.shoot.model import Item, Shoot
from bot.shoot.parsing.lookup import match
from bot.shoot.parsing.numbers import in_digits
from bot.shoot.parsing.times import MENTIONED_TIME, split_zone
from bot.shoot.text import fold, tidy, vocabulary
from bot.shoot.thumbs import undecorated

_MOST_WORDS_IN_A_NAME = 6
_WORD = re.compile(r"[👍👎]|#?\d+\.\d+|[+#-]?\w+(?:'\w+)?|#")  # 1.2 is a shot
_A_COUNT = r"(?<=\btop )\d+|(?<=\bbest )\d+|(?<=\bbottom )\d+|(?<=\bthe )\d+|(?<=\bdown to )\d+"
_EXCEPTION = r"\b(?:except|apart from|(?:all|everything) but)\b"
_FRACTION = r"(\d+) ?(?:points |stars )?(?:/|out of|outta|of|in|on|from) ?(?:the )?(\d+)"
_SIDES = (
    r"(\d+) (?:\w+ )?(?:for|yes|ups?|liked?|👍)\D{1,12}(\d+) (?:\w+ )?(?:against|no|down|did|👎)"
)
_UNANIMOUS = r"all (\d+) (?:of us|\w+ (?:lik|lov)\w+)"
_REASON = r"(?i)(?:,| [-–—]|:|[👍👎]\S*|\bbecause|\bcoz|\bsince) +(\S+ .+)"
_NEW_NAME = (
    r"(?i)\b(?:add(?:ing)?|put|include|create|suggest|nominate|forgot|missing|throw|chuck|new)"
    r"(?: (?:in|an?|the|to add|item|style|option))*:? (.+?)"
    r"(?: (?:to|on|onto|in|into) (?:the|our|there)\b| (?:in|too|as well)$|[,?!]|$)"
)
_QUOTED = r"[\"“](.+?)[\"”]"
_OTHER_NAME = (
    r"(?i)\b(?:called|named|say|read|should be|is now|to|as|call (?:\w+ )?#?\d+) (?!be |called )"
    r"(.+?)(?: instead)?$"
)
# Parts of names that are more likely meant as they are.
_EVERYDAY = vocabulary("""
    the a an and or of on in up down to for with no not one all top best new list back day time
    vote votes pick short long next last final this that it out off over open close look
    wrap drop cut lock
    """)


@dataclass(frozen=True, slots=True)
class Gist:
    """A sentence's parts, each spelt as a command takes it. One that is not there is empty."""

    words: str  # folded, without the parts below
    items: tuple[Item, ...]
    count: str  # a number, which may also be among the items
    tally: str
    when: str
    reason: str
    new_name: str
    other_name: str
    quoted: str  # the whole of it, if it is a question and options as other poll bots take them


def gist(text: str, shoot: Shoot, implied: int) -> Gist:
    words = in_digits(re.sub(r"(?<!number )\bone\b(?! out| of)", "it", fold(text)))
    words, when = _without_time(words)
    words, tally = _without_tally(words)
    count = re.search(r"(?<![#\w])[1-9]\d?\b", words)
    words = re.sub(_A_COUNT, "#", words)
    others, items = _without_items(_WORD.findall(undecorated(words)), shoot)
    if implied and not items:
        items = [shoot.items[implied]]
    if re.search(_EXCEPTION, words):  # the items named are those that are not meant
        items = []
    return Gist(
        words=" ".join(others),
        items=tuple(items),
        count=count[0] if count else "",
        tally=tally,
        when=when,
        reason=_part(_REASON, text),
        new_name=_part(_QUOTED, text) or _part(_NEW_NAME, text),
        other_name=_part(_QUOTED, text) or _part(_OTHER_NAME, text),
        quoted=tidy(text) if len(split_quoted(text)[0]) > 2 else "",
    )


def _part(pattern: str, text: str) -> str:
    found = re.search(pattern, tidy(text))
    return found[1].rstrip(".!?") if found else ""


def _without_time(words: str) -> tuple[str, str]:
    mentions = list(MENTIONED_TIME.finditer(words))
    if not mentions:
        return words, ""
    start, end = mentions[0].start(), mentions[-1].end()
    rest, zone = split_zone(words[end:])
    return f"{words[:start]} {rest}", tidy(f"{words[start:end]} {zone}")


def _without_tally(words: str) -> tuple[str, str]:
    if found := re.search(_FRACTION, words):
        tally = f"{found[1]}/{found[2]}"
    elif found := re.search(_SIDES, words):
        tally = f"{found[1]} up {found[2]} down"
    elif found := re.search(_UNANIMOUS, words):
        tally = f"{found[1]}/{found[1]}"
    else:
        return words, ""
    return words.replace(found[0], " "), tally


def _without_items(words: list[str], shoot: Shoot) -> tuple[list[str], list[Item]]:
    """The longest name first."""
    others: list[str] = []
    items: dict[int, Item] = {}
    while words:
        for length in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
            if named := _named(words[:length], shoot):
                break
        items |= {item.number: item for item in named}
        others += words[:1] if not named else ["#"]
        words = words[length:]
    return others, list(items.values())


def _named(words: list[str], shoot: Shoot) -> list[Item]:
    """A part of a name must be whole words, and fit one item unless it is a plural."""
    phrase = " ".join(words)
    found = match(shoot, phrase)
    if found.whole:
        return found.items[:1]
    if set(words) <= set(_EVERYDAY):
        return []
    stem = phrase.removesuffix("s")
    pattern = re.compile(rf"\b{re.escape(stem)}s?\b")
    items = [item for item in match(shoot, stem).items if pattern.search(item.folded.title)]
    return items if len(items) == 1 or stem != phrase else []
