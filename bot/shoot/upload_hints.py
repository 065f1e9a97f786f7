"""What an upload is probably for. A hint only ever chooses the buttons of a question."""

import re
from enum import Enum, auto

from bot.shoot import limits
from bot.shoot.filing import PHOTOS_FOR_A_CULL
from bot.shoot.photos import Upload
from bot.shoot.text import fold, spaced, tidy, unformat, unquote, vocabulary

_MOST_WORDS_IN_A_NAME = 5
_LONGEST_NAME = 60
_USUAL_SHOTS_OF_AN_ITEM = 12  # at most
_COUNTER = re.compile(r"([0-9]{3,})\.\w+$")
_SENTENCE_MARKS = re.compile(r"[?!.,;:\"“”„«»@#]")
_NOT_IN_A_NAME = vocabulary("""
    i we you my our your this that these those here is are was which what how please thanks hi hello
    pick choose vote rate cull select selects help need best favourite favourites favorite favorites
    frames shots photos pictures pics images options ideas items garments looks more from today
    """)


class Use(Enum):
    """What can be made of an upload's photos."""

    POLL = auto()
    ITEMS = auto()
    SHOTS_OF_ONE = auto()
    SHOTS_OF_SEVERAL = auto()


def fits_a_poll(upload: Upload) -> bool:
    return 1 < len(upload.photos) <= limits.POLL_OPTIONS


def likely_use(upload: Upload) -> Use:
    photos = len(upload.photos)
    # A phone numbers its photos too, and a few of them under a question are options.
    is_a_question = "?" in upload.caption and photos < PHOTOS_FOR_A_CULL
    if is_a_question or not _is_from_a_camera(upload):
        return Use.POLL if fits_a_poll(upload) else Use.ITEMS
    if likely_name(upload) or photos <= _USUAL_SHOTS_OF_AN_ITEM:
        return Use.SHOTS_OF_ONE
    return Use.SHOTS_OF_SEVERAL


def likely_name(upload: Upload) -> str:
    """The caption, if it reads as an item's name and not as a sentence. Else empty."""
    name = unquote(tidy(unformat(upload.caption)))
    words = spaced(fold(name)).split()
    if len(name) > _LONGEST_NAME or len(words) > _MOST_WORDS_IN_A_NAME:
        return ""
    if _SENTENCE_MARKS.search(name) or any(word in _NOT_IN_A_NAME for word in words):
        return ""
    return name if any(map(str.isalpha, name)) else ""


def _is_from_a_camera(upload: Upload) -> bool:
    """Whether each of several file names ends in a counter of its own, as DSC04211.JPG does."""
    endings = [_COUNTER.search(file.name) for file in upload.photos]
    counters = {ending[1] for ending in endings if ending}
    return len(counters) == len(endings) > 1
