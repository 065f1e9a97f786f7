"""Groups, categories, reasons, and who is still to vote."""

import re
from dataclasses import dataclass, replace

from bot.shoot.commands.base import Command, verb
from bot.shoot.commands.items import EditItems
from bot.shoot.entries import checked_name
from bot.shoot.errors import UserError
from bot.shoot.model import CREW, Group
from bot.shoot.parsing.words import Words
from bot.shoot.reasons import Reason
from bot.shoot.text import MENTION, fold, tidy, unquote

REMINDER_MINUTES = 30


@dataclass(frozen=True)
class AddToGroup(Command, tag="AddToGroup"):
    """Moves people into a group, or back to the crew. Without people, it opens the form."""

    name: str = ""
    people: tuple[str, ...] = ()


@dataclass(frozen=True)
class SetGroups(Command, tag="SetGroups"):
    """Brings back earlier groups."""

    groups: tuple[Group, ...]
    judges: str = ""


@dataclass(frozen=True)
class ListGroups(Command, tag="ListGroups"):
    """Lists the groups."""


@verb("group", "groups")
def _group(words: Words) -> Command:
    people = tuple(re.findall(MENTION, words.text))
    name = unquote(tidy(re.sub(rf"(?:,| and)? ?{MENTION}", "", words.text)).strip(":, "))
    if not name and not people:
        return ListGroups()
    if "@" in name:
        raise UserError("Name each person with @, and choose them from Slack's list.")
    if re.search(r"\b(?:remove|delete|drop)\b", fold(name)) and people:
        return AddToGroup(CREW, people)
    return AddToGroup(checked_name(name or words.refuse("client @name")), people)


@verb("category")
def _category(words: Words) -> Command:
    if several := re.fullmatch(
        r"(?i)((?:#?[0-9]+[, ]+)+#?[0-9]+):? (?:to |as )?(\D.*)", words.text
    ):
        items = [words.shoot.items[number] for number in replace(words, raw=several[1]).items()]
        name = unquote(several[2])
    else:
        item, name = words.item_then_text("1 Bras")
        items = [item]
    category = "" if fold(name) == "none" else checked_name(name)
    entries = {item.number: replace(item.entry, category=category) for item in items}
    return EditItems(entries, ("category",))


@dataclass(frozen=True)
class RuleOut(Command, tag="RuleOut"):
    """Keeps an item out of the picks, whatever its votes."""

    item: int
    reason: str


@verb("rule", "veto")
def _rule_out(words: Words) -> Command:
    rest = replace(words, raw=re.sub(r"(?i)^out | out(?= because |$)", "", words.text))
    item, reason = rest.item_then_text("out 1 because the strap twists", joints="because")
    return RuleOut(item.number, checked_name(reason))


@dataclass(frozen=True)
class GiveReason(Command, tag="GiveReason"):
    """Adds words to the person's vote on a ballot. Without any, it opens the form."""

    ballot: str
    text: str = ""


@dataclass(frozen=True)
class RestoreReason(Command, tag="RestoreReason"):
    """Undoes that."""

    ballot: str
    reason: Reason | None


@dataclass(frozen=True)
class Why(Command, tag="Why"):
    """Lists the reasons given for and against an item."""

    item: int


@verb("why", "reasons")
def _why(words: Words) -> Command:
    return Why(words.item().number)


@dataclass(frozen=True)
class Who(Command, tag="Who"):
    """Shows how far each member has got."""


@verb("who")
def _who(words: Words) -> Command:
    words.read(r"(?:(?:has|have|hasn't|is|didn't|not|still|to|yet|left|missing|voted?) ?)*")
    return Who()


@dataclass(frozen=True)
class Remind(Command, tag="Remind"):
    """Writes to each member who has not finished."""


@dataclass(frozen=True)
class RemindBeforeClose(Command, tag="RemindBeforeClose"):
    """Has that done once, before a timed close."""

    minutes: float = REMINDER_MINUTES  # 0 for not at all


@dataclass(frozen=True)
class SetReminders(Command, tag="SetReminders"):
    """Turns the person's own reminders off, or on again."""

    on: bool


@verb("remind", "reminders", "nudge")
def _remind(words: Words) -> Command:
    if words.options in ("on", "off", "me on", "me off"):
        return SetReminders(words.options.endswith("on"))
    if words.options in ("", "all", "everyone"):
        return Remind()
    before = words.read(
        r"(?:([0-9]{1,4}(?:\.[0-9]+)?) ?(m|h)[a-z]* )?before(?: (?:the )?clos(?:e|ing))?",
        "30 minutes before close",
    )
    if not before[1]:
        return RemindBeforeClose()
    return RemindBeforeClose(float(before[1]) * (60 if before[2] == "h" else 1))
