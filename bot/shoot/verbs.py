"""Each verb's reader: the words after the verb in, a command out."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.shoot import commands as c
from bot.shoot import limits
from bot.shoot.entries import checked_name, parse_entries
from bot.shoot.errors import UserError
from bot.shoot.lookup import LONGEST_REFERENCE, find_shot, match
from bot.shoot.model import Swap
from bot.shoot.priors import parse_prior
from bot.shoot.schedule import CLOCK, parse_clock, parse_zone
from bot.shoot.text import fold, tidy, unquote
from bot.shoot.words import Words

_NUMBER_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|[a-z]+ty"
_ZONE = r"(?: (?:in )?(?P<zone>[a-z][a-z/_ -]*))?"


def _bare(command: c.Command) -> Callable[[Words], c.Command]:
    def read(words: Words) -> c.Command:
        words.read("")
        return command

    return read


def _rename(words: Words) -> c.Command:
    item, name = words.item_then_text("1 New name")
    return c.Describe({item.number: replace(item.entry, name=checked_name(name))})


def _code(words: Words) -> c.Command:
    item, code = words.item_then_text("1 WB01")
    return c.Describe({item.number: replace(item.entry, code=checked_name(code))})


def _restore(words: Words) -> c.Command:
    shot = find_shot(words.shoot, words.text)
    return c.VoidShot(shot.key, void=False) if shot else c.Restore(words.items())


def _move(words: Words) -> c.Command:
    parts = re.fullmatch(r"(?i)(.+?) to (.+)", words.text) or re.fullmatch(r"(\S+) (.+)", words.text)
    shot, item = (parts or words.refuse("12.3 to 15")).groups()
    return c.MoveShot(words.shot(shot), words.item(item).number)


def _prior(words: Words) -> c.Command:
    start = r"(?:^| )(?:(?:weak|strong)[ _-]\w+|neutral|reset|beta[ (][-\d., ;()]*|-?[\d.,]+ ?(?:%|percent).*)$"
    if not (found := re.search(start, fold(words.text)[: LONGEST_REFERENCE + 100])):
        named = match(words.shoot, words.text.partition(" ")[0]).items
        words.refuse(f"#{named[0].number if named else words.implied or 1} 70% worth 10")
    subject, prior = found.string[: found.start()], found[0].strip()
    item = 0 if subject in ("default", "--default", "-default") else words.item(subject).number
    return c.SetPrior(item, None if prior == "reset" else parse_prior(prior))


def _round(words: Words) -> c.Command:
    name, blind = re.subn(r"(?i)(?<!\S)[-–—]*blind(?!\S)", "", words.text)
    top = re.search(r"(?i)(?<!\S)[-–—]*top[ =]?([0-9]{1,6})(?!\S)", name)
    if (top and not int(top[1])) or re.search(rf"(?i)\btop(?:$| (?:{_NUMBER_WORDS})\b)", name):
        words.refuse("top 16")
    name = unquote(tidy(name.replace(top[0], "") if top else name).strip(" ,"))
    name, everything = re.subn(r"(?i)(?:^| )[-–—]*all$", "", name)
    name = "" if name.isdigit() else name  # a round has its number already
    return c.StartRound(name and checked_name(name), bool(blind), int(top[1]) if top else 0, bool(everything))


def _start(words: Words) -> c.Command:
    if re.match(r"(?:(?:a|new|next) )*(?:blind )?round\b", words.options):
        raise UserError(
            "start begins a new, empty shoot, and round begins a round. Put a shoot's name in quotes.",
            "round blind" if "blind" in words.options else "round",
        )
    return c.Start(words.text and checked_name(unquote(words.text)))


def _close(words: Words) -> c.Command:
    if words.options in ("", "now"):
        return c.Close()
    if wait := re.fullmatch(r"in ([0-9]{1,4}(?:\.[0-9]+)?) ?(m|mins?|minutes?|h|hours?)", words.options):
        return c.Close(minutes=float(wait[1]) * (60 if wait[2][0] == "h" else 1))
    text, tomorrow = re.subn(r" ?\btomorrow\b", "", re.sub(r" ?\btoday\b", "", words.options))
    # A bare number is refused: `close 12` is as likely to mean item 12 as noon.
    when = re.fullmatch(rf"(?![0-9]+$)(?:at )?({CLOCK}){_ZONE}", text.strip()) or words.refuse("at 18:00")
    if re.fullmatch(r"[1-9]|1[01]", when[1]):
        raise UserError("Say whether that is morning or evening.", f"close at {when[1]}pm", f"close at {when[1]}am")
    return c.Close(parse_clock(when[1]), parse_zone(when["zone"]) if when["zone"] else "", bool(tomorrow))


def _summary(words: Words) -> c.Command:
    if words.options in ("", "now", "off"):
        return c.SetSchedule(None) if words.options == "off" else c.Summary()
    text, weekdays = re.subn(r",? ?\b(?:on )?(?:weekdays?|mon(?:day)?(?: ?- ?| to )fri(?:day)?)\b,?", "", words.options)
    text = re.sub(r" ?\b(?:daily|every day)\b", "", text).strip()
    when = re.fullmatch(rf"(?:at )?({CLOCK}){_ZONE}", "9am" if text == "on" else text) or words.refuse("9am")
    return c.SetSchedule(parse_clock(when[1]), bool(weekdays), parse_zone(when["zone"]) if when["zone"] else "")


def _owner(words: Words) -> c.Command:
    people = tuple(re.findall(r"<@([UW][A-Z0-9]+)", words.text))
    if words.text and not people:
        raise UserError("Name the person with @, and choose them from Slack's list.")
    action = re.sub(r"<@\w+>|,|\band\b", "", words.options).strip()
    if action not in ("", "add", "remove", "delete", "drop", "rm"):
        words.refuse("remove @name")
    return c.SetOwners(people, add=action in ("", "add"))


def _swap(words: Words) -> c.Command:
    example = "in 1 because the client asked"
    way, _, rest = words.text.partition(" ")
    if fold(way) == "reset":
        return c.SetSwaps(())
    if pair := re.fullmatch(r"(?i)(\S+) for (.+)", words.text):
        second, reason = replace(words, raw=pair[2]).item_then_text(example)
        raise UserError(
            "Say which goes in and which goes out, one at a time.",
            f"swap out #{words.item(pair[1]).number} {reason}",
            f"swap in #{second.number} {reason}",
        )
    if late := re.fullmatch(r"(?i)(in|out)\b(.*)", rest):  # `swap 12 in ...`
        way, rest = late[1], way + late[2]
    if fold(way) not in ("in", "out"):
        words.refuse(example)
    if (alone := match(words.shoot, rest)).whole:
        raise UserError("A swap needs a reason.", f"swap {way} #{alone.items[0].number} because the client asked")
    item, reason = replace(words, raw=rest).item_then_text(example)
    others = tuple(swap for swap in words.shoot.swaps if swap.item != item.number)
    return c.SetSwaps((*others, Swap(item.number, fold(way) == "in", checked_name(reason))))


def _compare(words: Words) -> c.Command:
    items = words.items() if words.text else tuple(item.number for item in words.shoot.live)
    if len(items) == 1 and words.implied not in (0, *items):
        items = (words.implied, *items)
    if not 2 <= len(items) <= limits.COMPARED_ITEMS:
        raise UserError(f"Compare takes from 2 to {limits.COMPARED_ITEMS} different items.", "compare 1 2")
    return c.Compare(items)


def _export(words: Words) -> c.Command:
    chosen = set(words.read(r"(?:(?:votes|as|xlsx|excel|csv|json) ?)*", "votes csv")[0].split())
    return c.Export("votes" in chosen, "csv" if "csv" in chosen else "json" if "json" in chosen else "xlsx")


def _question(words: Words) -> c.Command:
    text = unquote(words.text) or words.refuse("Would you put this on the cover?")
    return c.SetQuestion("" if words.options == "off" else checked_name(text))


VERBS: dict[str, Callable[[Words], c.Command]] = {
    "add": lambda words: c.AddItems(parse_entries(words.raw)),
    "undo": _bare(c.Undo()),
    "list": lambda words: c.ListItems(words.number("2") or 1),
    "next": _bare(c.Next()),
    "todo": lambda words: c.Todo(words.number("2") or 1),
    "top": lambda words: c.Top(words.number("8")),
    "pick": lambda words: c.Pick(words.number("8") or None),
    "compare": _compare,
    "swap": _swap,
    "confirm": _bare(c.Confirm()),
    "board": lambda words: c.Board(words.read("(on|off)?")[0] != "off"),
    "summary": _summary,
    "history": lambda words: c.History(words.item().number),
    "whatif": lambda words: c.WhatIf(words.item().number),
    "shots": lambda words: c.ListShots(words.item().number),
    "move": _move,
    "void": lambda words: c.VoidShot(words.shot(words.text)),
    "rename": _rename,
    "code": _code,
    "drop": lambda words: c.Drop(words.items()),
    "restore": _restore,
    "open": lambda words: c.Open(() if words.options == "all" else words.items()),
    "prior": _prior,
    "round": _round,
    "reveal": _bare(c.Reveal()),
    "question": _question,
    "close": _close,
    "reopen": _bare(c.Reopen()),
    "owner": _owner,
    "start": _start,
    "shoots": _bare(c.Resume()),
    "resume": lambda words: c.Resume(words.number("1")),
    "import": lambda words: c.Import(cells=words.raw.strip()),
    "export": _export,
    "sync": _bare(c.Sync()),
    "help": lambda words: c.Help(bool(words.text)),
}
