"""Polls, run-offs and culls."""

import re
from dataclasses import dataclass, replace

from bot.shoot.choices import Picks
from bot.shoot.commands.base import Command, verb
from bot.shoot.entries import Entry, checked_name, parse_entries, split_quoted
from bot.shoot.errors import NotUnderstood
from bot.shoot.parsing.words import Words
from bot.shoot.photos import Upload
from bot.shoot.text import fold, shorten, tidy, unquote

_EXAMPLE = "Which logo? Fox; Owl; Bear"
_DURATION = r"(?:clos(?:es?|ing) )?(?:in |for |after )?([0-9]{1,4}(?:\.[0-9]+)?) ?(m|h|d)[a-z]*"
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}
_BLIND = r"blind|anonymous|anon"
_SEVERAL = r"several|multiple|multi"
_LIMIT = r"(?:limit|pick|choose|up to) ([1-9][0-9]?)"
_ANYONE_ADDS = r"anyone adds|allow[ -]options|open"


@dataclass(frozen=True)
class StartPoll(Command, tag="StartPoll"):
    """Posts a poll. Without a question or options, it opens the form."""

    question: str = ""
    options: tuple[Entry, ...] = ()
    most: int = 1  # picks for each person; 0 for any number
    blind: bool = False
    anyone_adds: bool = False
    minutes: float = 0  # until it closes
    upload: Upload | None = None  # photos that are options


@verb("poll")
def _poll(words: Words) -> Command:
    quoted, settings = split_quoted(words.raw)
    if len(quoted) > 1:  # as other poll bots take it
        options = tuple(Entry(checked_name(name)) for name in quoted[1:])
        return _with_settings(StartPoll(checked_name(quoted[0]), options), settings)
    text, *dashed = re.split(r"(?:^|\s)(?:--|—|–)(?=[A-Za-z])", words.raw, maxsplit=1)
    question, options = _question_and_options(text)
    return _with_settings(StartPoll(question and checked_name(question), options), "".join(dashed))


def _question_and_options(text: str) -> tuple[str, tuple[Entry, ...]]:
    """The question ends at its question mark, a colon or its line's end, whichever comes first."""
    parts = re.match(r"(?s)([^;\n]*?[?？])[\s;]*(.*)|([^;\n]*?)(?::\s|\n)(.*)", text.strip())
    if not parts:
        entries = parse_entries(text)
        return ("", entries) if len(entries) > 1 else (tidy(text), ())
    question, rest = parts[1] or parts[3] or "", parts[2] or parts[4] or ""
    rest = re.sub(r"(?i)^(?:options|choices): ", "", rest)
    entries = parse_entries(rest)
    if len(entries) == 1:  # a poll needs two, so here a comma parts them
        entries = parse_entries(re.sub(r",? (?:or|vs\.?|/) |[,|]", ";", rest))
    return unquote(tidy(question)), entries


def _with_settings(poll: StartPoll, text: str) -> StartPoll:
    text, blind = re.subn(rf"\b(?:{_BLIND})\b", "", fold(text))
    text, several = re.subn(rf"\b(?:{_SEVERAL})\b", "", text)
    text, anyone_adds = re.subn(rf"\b(?:{_ANYONE_ADDS})\b", "", text)
    most = 0 if several else 1
    if limit := re.search(_LIMIT, text):
        most = int(limit[1])
        text = text.replace(limit[0], "")
    minutes = _minutes(text, f"poll {_EXAMPLE} --blind --several --open --closes in 2 hours")
    return replace(
        poll, most=most, blind=bool(blind), anyone_adds=bool(anyone_adds), minutes=minutes
    )


def _minutes(text: str, example: str) -> float:
    """How long a choice stays open, from what is left of its settings; 0 if nothing is."""
    text = tidy(re.sub(r"[-,]", " ", text))
    if not text:
        return 0
    duration = re.fullmatch(_DURATION, text)
    if not duration:
        raise NotUnderstood(f"I could not read the setting “{shorten(text, 60)}”.", example)
    return float(duration[1]) * _MINUTES[duration[2]]


@dataclass(frozen=True)
class AddOptions(Command, tag="AddOptions"):
    """Adds options to a poll. Without any, it opens the form."""

    options: tuple[Entry, ...] = ()


@verb("option")
def _option(words: Words) -> Command:
    return AddOptions(parse_entries(words.raw))


@dataclass(frozen=True)
class Choose(Command, tag="Choose"):
    """Picks by number or name, in the choice that is meant. It replaces the person's picks."""

    text: str


@verb("choose")
def _choose(words: Words) -> Command:
    return Choose(words.text or words.refuse("2"))


@dataclass(frozen=True)
class PickOption(Command, tag="PickOption"):
    """A choice's button: adds a pick, or takes one back."""

    choice: int
    option: str  # empty for none of them
    on: bool = True


@dataclass(frozen=True)
class ShowOptions(Command, tag="ShowOptions"):
    """Shows one person each option's cover at full width."""

    choice: int


@dataclass(frozen=True)
class RestorePicks(Command, tag="RestorePicks"):
    """Undoes a pick."""

    choice: int
    picks: Picks | None
    left: Picks | None = None  # the answer that the pick made


@dataclass(frozen=True)
class StartRunoff(Command, tag="StartRunoff"):
    """Has people pick among the items that contest the last places."""

    blind: bool = False
    minutes: float = 0  # until it closes


@dataclass(frozen=True)
class CloseRunoff(Command, tag="CloseRunoff"):
    """Ends a run-off, whose picks then fill the open places."""

    choice: int = 0  # 0 for the one that is open


@dataclass(frozen=True)
class ReopenRunoff(Command, tag="ReopenRunoff"):
    """Undoes the closing of a run-off."""

    choice: int
    closes_at: float | None


@verb("runoff", "run-off")
def _runoff(words: Words) -> Command:
    if words.options in ("close", "end", "stop"):
        return CloseRunoff()
    text, blind = re.subn(rf"\b(?:{_BLIND})\b", "", words.options)
    return StartRunoff(bool(blind), _minutes(text, "runoff blind for 10 minutes"))


@dataclass(frozen=True)
class WithdrawChoice(Command, tag="WithdrawChoice"):
    """Undoes the start of a poll or a run-off."""

    choice: int


@dataclass(frozen=True)
class Cull(Command, tag="Cull"):
    """Posts a contact sheet for each item, on which people pick their favourite frames."""

    items: tuple[int, ...] = ()  # none for all that have shots


@verb("cull")
def _cull(words: Words) -> Command:
    return Cull() if words.options == "all" else Cull(words.items())
