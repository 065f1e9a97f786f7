"""Turns typed text into a command.

Text can often be read several ways: `drop turquoise necklace` is a verb and an item, or an item
alone. A whole name beats any other reading, and readings that are still level are put to the user.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rapidfuzz import distance, process

from bot.shoot.commands.base import Command
from bot.shoot.commands.choices import StartPoll
from bot.shoot.commands.general import Help, Panel, TypedText
from bot.shoot.commands.items import AddItems, OfferPhotos, Show
from bot.shoot.commands.sheets import Import
from bot.shoot.commands.shots import ShowShots
from bot.shoot.commands.voting import CastVotes, RecordTally, Vote, VoteOnBallot
from bot.shoot.entries import checked_name
from bot.shoot.errors import NotUnderstood, UserError
from bot.shoot.model import Shoot
from bot.shoot.parsing.fillers import without_courtesy
from bot.shoot.parsing.guesses import about_its_items, guesses
from bot.shoot.parsing.lookup import LONGEST_REFERENCE, UnclearItem, find, find_shot, match
from bot.shoot.parsing.questions import read_question
from bot.shoot.parsing.spellings import CLEAR_SPELLINGS
from bot.shoot.parsing.verbs import VERBS, split_verb, verb_in
from bot.shoot.parsing.votes import read_votes, spell
from bot.shoot.parsing.words import Words
from bot.shoot.photos import SHEETS, Upload
from bot.shoot.text import fold, shorten, tidy, unformat
from bot.shoot.thumbs import Trials, check_trials, parse_observation

_WORDS_BESIDE_A_SEQUENCE = 6
_MOST_OFFERS = 3
_LONGEST_CAPTION = 500
_ASKING_FOR_A_CHOICE = ("pick", "choose", "compare", "top", "help")
_NEVER_ON_A_QUESTION = ("close", "reopen", "drop", "unvote", "round", "reveal")
# Where a space was left out between an item and its thumb, as in `12👍`, `12up` and `👍12`.
_BEFORE_A_THUMB = re.compile(
    r"(?<=[^\s:])(?=[👍👎]|:(?:[+-]1|thumbs\w+):)|(?<=[0-9])(?=(?:up|down)$)"
)
_LEADING_THUMB = re.compile(r"^([👍👎][\U0001f3fb-\U0001f3ff\ufe0f]*|:[+-]1:)(?=[\w#])")


@dataclass(frozen=True, slots=True)
class _Reading:
    """The text as an item, alone or with a thumb or tally."""

    subject: str
    observation: bool | Trials | None
    whole: bool
    lopsided: bool = False  # a tally that names one side only, such as 3 up


def parse(text: str, shoot: Shoot, implied: int = 0) -> Command:
    """`implied` is the item whose thread this is. A leading ! insists on the verb."""
    text = unformat(text).strip()
    if not tidy(text):
        return Show(implied) if implied else Panel()
    try:
        return _read(text, shoot, implied)
    except NotUnderstood as problem:
        raise _with_offers(problem, text, shoot, implied) from None


def _read(text: str, shoot: Shoot, implied: int) -> Command:
    try:
        return _with_reason(text, shoot, implied) or _parse(text, shoot, implied)
    except UnclearItem as error:
        corrected = [_with_number(text, error.words, item.number) for item in error.candidates]
        is_a_slip = corrected and error.words != fold(text)  # the rest of the text was read
        kind = UserError if is_a_slip else NotUnderstood
        raise kind(str(error), *corrected or ["list", "help"], runnable=True) from None


def _with_offers(problem: NotUnderstood, text: str, shoot: Shoot, implied: int) -> UserError:
    """Puts what the words may have meant in the place of an example."""
    begins_with_verb = split_verb(text)[0] in VERBS
    offers = [words for words in guesses(text, shoot, implied) if _can_read(words, shoot)]
    if not offers and not begins_with_verb and problem.runnable:
        offers = about_its_items(text, shoot)
    if not offers:
        return problem
    why = str(problem) if begins_with_verb else "I am not sure what you mean, so nothing was done."
    return UserError(why, *offers[:_MOST_OFFERS], runnable=True)


def _can_read(text: str, shoot: Shoot) -> bool:
    """Whether it is a command, or gets a question that leads to one."""
    try:
        _read(text, shoot, 0)
    except UserError as problem:
        return problem.runnable and not isinstance(problem, NotUnderstood)
    return True


def command_with_upload(typed: TypedText, upload: Upload, shoot: Shoot) -> Command:
    """What a mention with files asks for."""
    text = unformat(typed.text)
    verb, rest = split_verb(text)
    words = Words(verb, rest, Shoot("", 0, (), 0), 0)
    sheets = [file for file in upload.files if file.kind in SHEETS]
    if sheets or verb == "import":
        return Import(file=(sheets or upload.files)[0].id, caption=text[:_LONGEST_CAPTION])
    command = VERBS[verb](words) if makes_items(upload) else None
    if isinstance(command, AddItems | StartPoll):
        return replace(command, upload=upload)
    is_about_them = verb not in VERBS or verb in _ASKING_FOR_A_CHOICE or text.endswith("?")
    is_a_command = not is_about_them and (typed.implied or _can_read(text, shoot))
    return typed if is_a_command else OfferPhotos(upload)


def makes_items(upload: Upload) -> bool:
    """Whether its photos are to be items or options, and so no shots."""
    return upload.to_bot and split_verb(unformat(upload.caption))[0] in ("add", "poll")


def _parse(text: str, shoot: Shoot, implied: int) -> Command:
    if about_a_shot := _about_a_shot(fold(text), shoot):
        return about_a_shot
    verb, rest = split_verb(text)
    insists_on_verb = text.startswith("!") and verb in VERBS
    readings = [] if insists_on_verb else _readings(fold(text), shoot, implied)
    request = text if readings else without_courtesy(text)
    if request != text:
        return _parse(request, shoot, implied) if request else Panel()
    # Nobody is asked whether Winner is the command top.
    is_a_name = readings and readings[0].whole and not fold(text).startswith(verb)
    is_a_question = text.endswith("?") and verb in _NEVER_ON_A_QUESTION
    if verb in VERBS and not is_a_name and not is_a_question:
        words = Words(verb, rest, shoot, implied)
        return _verb_or_item(text, words, readings)
    if readings:
        return _choose(readings, shoot, implied)
    return _sentence(text, shoot, implied) or _explain(text, shoot, implied)


def _with_reason(text: str, shoot: Shoot, implied: int) -> Command | None:
    """Reads `15 down because the strap twists`."""
    parts = re.fullmatch(r"(?is)(.{1,1000}?),?\s+because\s+(.+)", text)
    if not parts or (
        split_verb(text)[0] in VERBS and not _readings(fold(parts[1]), shoot, implied)
    ):
        return None
    vote = _parse(parts[1], shoot, implied)
    if not isinstance(vote, Vote | VoteOnBallot):
        return None
    return replace(vote, reason=checked_name(tidy(parts[2])))


def _about_a_shot(words: str, shoot: Shoot) -> Command | None:
    """Reads `12.3` or a file name, alone or with a thumb. An item of that name comes first."""
    for subject, observation in _splits(words) if shoot.shots_made else ():
        shot = None if subject in shoot.named else find_shot(shoot, subject)
        if shot and observation is None:
            return ShowShots((shot.key,))
        if shot and isinstance(observation, bool):
            return VoteOnBallot(shot.key, observation)
    return None


def _verb_or_item(text: str, words: Words, readings: list[_Reading]) -> Command:
    """Reads text that begins with a verb, which may also be the start of an item's name."""
    asks_for_help = fold(words.text) in ("help", "--help", "?") and words.verb != "add"
    if asks_for_help and not readings:
        return Help(about=words.verb)
    try:
        command = VERBS[words.verb](words)
    except UserError:
        if readings:
            return _choose(readings, words.shoot, words.implied)
        raise
    # A verb that is merely part of a name, as top is of Silk Top, is the verb.
    rivals = [reading for reading in readings if reading.whole or " " in reading.subject]
    if not rivals:
        return command
    item_command = _choose(rivals, words.shoot, words.implied)
    name_is_exact = rivals[0].whole
    verb_is_exact = not words.raw or words.options.isdigit() or match(words.shoot, words.text).whole
    if name_is_exact and not verb_is_exact:
        return item_command
    if verb_is_exact and not name_is_exact:
        return command
    raise UserError(
        f"That could be the command {words.verb}, or the name of an item.",
        _spell(item_command),
        f"!{tidy(text)}",
        runnable=True,
    )


def _splits(words: str) -> Iterator[tuple[str, bool | Trials | None]]:
    """Every way to cut the words into an item and an observation, before or after it."""
    yield words, None
    words = _BEFORE_A_THUMB.sub(" ", words)
    words = _LEADING_THUMB.sub(r"\1 ", words)
    for subject, other in _halves(words):
        observation = parse_observation(other)
        if observation is not None:
            yield subject, observation


def _halves(words: str) -> Iterator[tuple[str, str]]:
    """The words cut at a space: the half that may name an item, then the other half."""
    spaces = [space.start() for space in re.finditer(" ", words)]
    # A long text can only be a short name at one end of a long sequence.
    is_long = len(words) >= 2 * LONGEST_REFERENCE
    most = _WORDS_BESIDE_A_SEQUENCE if is_long else len(spaces)
    for space in spaces[:most]:
        yield words[:space], words[space + 1 :]
    for space in spaces[-most:]:
        if words[:space] != "no.":  # `No. 2` is a number, not a no
            yield words[space + 1 :], words[:space]


def _readings(words: str, shoot: Shoot, implied: int) -> list[_Reading]:
    """The best readings that name some item: the whole ones, if there are any."""
    alone = parse_observation(words)
    is_observation = alone is not None
    readings = []
    for subject, observation in _splits(words):
        if is_observation and subject.endswith((",", ";")):
            continue  # `1, 1, 0` is one tally, not item 1 and a shorter tally
        if isinstance(observation, Trials) and re.fullmatch(r"#?[0-9]+[,;]", subject):
            continue  # `1, 2 up` is a list of items
        found = match(shoot, subject)
        if not found.items:
            continue
        if is_observation and observation is None and not found.whole:
            continue  # `up` is no part of "Push-up Bra"
        lopsided = _is_lopsided(words.replace(subject, "", 1))
        readings.append(_Reading(subject, observation, found.whole, lopsided))
    if implied and is_observation:
        readings.append(_Reading("", alone, whole=True))
    whole = [reading for reading in readings if reading.whole]
    return whole or readings


def _is_lopsided(tally: str) -> bool:
    return bool(re.fullmatch(r" ?[0-9]+ ?[^0-9]+", tally))


def _choose(readings: list[_Reading], shoot: Shoot, implied: int) -> Command:
    # In `Bracelet 3 up` the number belongs to the name if it can: a thumb is likelier than a tally.
    has_thumb = any(isinstance(reading.observation, bool) for reading in readings)
    if has_thumb and all(reading.subject for reading in readings):
        readings = [reading for reading in readings if not isinstance(reading.observation, Trials)]
    commands = list(dict.fromkeys(_command(reading, shoot, implied) for reading in readings))
    if len(commands) > 1:
        spellings = [_spell(command) for command in commands[:5]]
        raise UserError("That can be read in more than one way.", *spellings, runnable=True)
    return commands[0]


def _command(reading: _Reading, shoot: Shoot, implied: int) -> Command:
    item = find(shoot, reading.subject).number if reading.subject else implied
    if reading.observation is None:
        return Show(item)
    if isinstance(reading.observation, bool):
        return Vote(item, reading.observation)
    trials = reading.observation
    check_trials(trials, item)
    tally = RecordTally(item, trials)
    total = trials.up + trials.down
    if reading.subject and reading.lopsided and total in shoot.items:
        # `2 3 down` may be meant for two items, and `look 2 up` for an item that is not there.
        vote = Vote(total, bool(trials.up))
        both = CastVotes((replace(vote, item=item), vote))
        spellings = spell(tally), spell(vote), spell(both)
        raise UserError(f"Is {total} a count or an item?", *spellings, runnable=True)
    return tally


def _spell(command: Command) -> str:
    """An item's command in words that can be read only one way."""
    if isinstance(command, Vote | RecordTally):
        return spell(command)
    assert isinstance(command, Show)
    return f"#{command.item}"


def _sentence(text: str, shoot: Shoot, implied: int) -> Command | None:
    """Reads text that neither begins with a verb nor is an item."""
    words = fold(text)
    first, _, rest = words.partition(" ")
    readings = _readings(rest, shoot, implied) if first in ("vote", "rate") else []
    if readings and readings[0].observation is not None:
        return _choose(readings, shoot, implied)
    return read_votes(words, shoot, implied) or read_question(text, shoot, implied)


def _explain(text: str, shoot: Shoot, implied: int) -> Command:
    """Says what is wrong with text that has no reading."""
    words = fold(text)
    first, _, rest = words.partition(" ")
    if parse_observation(words) is not None and not re.fullmatch(r"[0-9]+ ?[^0-9]+", words):
        raise UserError(
            "Say which item that is for, by its number or name, and one item at a time.",
            "1 up",
            "1 8/10",
        )
    word, digits = re.split(r"(?<=[a-z])(?=[0-9]+$)|$", first, maxsplit=1)
    verb = _misspelt_verb(word)
    if verb and not match(shoot, first).items:
        after_verb = tidy(text).split(" ", 1)[1:]
        corrected = tidy(" ".join([verb, digits, *after_verb]))
        problem = f"I have no command called “{shorten(first, 60)}”."
        if _can_read(corrected, shoot):
            raise NotUnderstood(problem, corrected, runnable=True)
    subject, observation = min(_splits(words), key=lambda split: len(split[0]))
    head = match(shoot, first)
    if observation is None and head.whole:
        number = head.items[0].number
        raise NotUnderstood(
            f"“{shorten(rest, 60)}” is not a thumb or a tally.", f"#{number} up", f"#{number} 8/10"
        )
    if observation is None and (verb := verb_in(text)):
        raise NotUnderstood("I could not read that as a command.", f"help {verb}", runnable=True)
    return Show(find(shoot, subject).number)


def _with_number(text: str, subject: str, number: int) -> str:
    """The command again, with the unclear words replaced by an item's number."""
    if len(subject) >= LONGEST_REFERENCE:
        return f"#{number}"
    pattern = re.compile(rf"(?<!\w){re.escape(subject)}(?!\w)", re.IGNORECASE)
    for spelling in (tidy(text), fold(text)):
        corrected, replaced = pattern.subn(f"#{number}", spelling, count=1)
        if replaced:
            return corrected
    return f"#{number}"


def _misspelt_verb(word: str) -> str | None:
    """The verb that the word is a slip for. It must begin with the same letter."""
    if len(word) <= 2:
        return None
    verbs = [verb for verb in (*VERBS, *CLEAR_SPELLINGS) if verb[0] == word[0] and " " not in verb]
    slips = 1 + len(word) // 7
    closest = process.extractOne(word[:20], verbs, scorer=distance.OSA.distance, score_cutoff=slips)
    return closest[0] if closest else None
