"""What the words that came with a sheet ask for. It is only ever offered."""

import re
from contextlib import suppress

from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.shoot.parsing import times
from bot.shoot.parsing.gist import gist
from bot.shoot.parsing.numbers import in_digits
from bot.shoot.text import fold

_COUNT = r"(?<![\w.:/-])([1-9][0-9]{0,3})(?![\w:/%-]|\.\d)"
_PICKS = (  # the surest first
    rf"\b(?:pick|choose|select|keep|top|best|shortlist(?: of)?|down to)(?: the| our)? {_COUNT}",
    rf"{_COUNT} (?:picks?|selects|winners?|finalists|favou?rites|best)\b",
    rf"\b(?:needs?|wants?)(?: just| only| about)? {_COUNT}(?! (?:more|people|vot|min|hour|day))",
)
_DEADLINE = re.compile(
    r"\b(?:by|before|until|till|due|deadline(?: is)?|clos(?:es?|ing)):? "
    r"(?=(.+?)(?:[,;!?()]|\.(?!\w)| (?:for|so|and|please|pls|thanks)\b|$))"
)
_OFFICE_MORNING = range(8, 12)


def picks_asked(text: str) -> int:
    """8 for `we need 8 picks`. 0 if the text does not say."""
    words = times.MENTIONED_TIME.sub("", in_digits(fold(text)))
    for pattern in _PICKS:
        if found := re.search(pattern, words):
            return int(found[1])
    return 0


def deadline_asked(text: str, zone: str, now: float) -> float:
    """The moment of `by 6pm`. 0 if the text names none that is to come. It blocks."""
    for clause in _DEADLINE.findall(in_digits(fold(text))):
        with suppress(UserError):
            return _moment(clause, zone, now)
        with suppress(UserError):
            return _moment(gist(f"by {clause}", Shoot("", 0, (), 0), 0).when, zone, now)
    return 0


def _moment(words: str, own_zone: str, now: float) -> float:
    words, zone = times.split_zone(words[: times.LONGEST_TIME])
    try:
        words = times.with_clear_clock(f"by {words}", "", _OFFICE_MORNING)
    except UserError as question:  # The button shows the time, so the evening need not be asked.
        words = question.suggestions[0]
    return times.read_moment(words.strip().removeprefix("by "), zone or own_zone, now)
