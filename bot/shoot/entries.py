"""An item as someone typed or imported it, before it has a number."""

import re
from dataclasses import dataclass, fields
from string import ascii_lowercase

from bot.shoot import limits
from bot.shoot.ballots import Photo
from bot.shoot.errors import UserError
from bot.shoot.text import shorten, tidy, unquote
from bot.stats.belief import Belief

_QUOTED = r"[\"“„«][^\"“”«»\n]{1,1000}[\"”“»]|(?<!\w)['‘][^'‘’\n]{1,1000}['’](?!\w)"
_QUOTED_RUN = re.compile(rf"(?:(?:{_QUOTED})(?:[ ,;]|and )*)+")
_BULLET = re.compile(
    r"^(?:(?:[•◦▪●○‣·☐☑☒□✓✔✅]\ufe0f? ?|[-*–—+] |\[[ xX]?\] ?|\(?(?:[0-9]{1,4}|[a-zA-Z])\) ?"
    r"|[0-9]{1,4}[.:] |:(?:white_check_mark|ballot_box_with_check|heavy_check_mark): ?))+"
)
_JOINT = re.compile(r"(?i),? (?:vs\.?|versus|or) |(?<![0-9]),|,(?![0-9])|(?:^| )[0-9]{1,2}[.)] ")
_AND = re.compile(r"(?i)(?:^| )and ")


@dataclass(frozen=True, slots=True)
class Entry:
    """One name of a typed list, or one row of a sheet."""

    name: str
    code: str = ""
    colour: str = ""
    category: str = ""
    prior: Belief | None = None
    aliases: tuple[str, ...] = ()  # other codes that name it, such as its sizes' SKUs and barcodes
    image_url: str = ""  # an http(s) address. Slack fetches it, and we never do
    code_is_handle: bool = False  # the code is a shop's own name for it, and not worth showing
    photo: Photo | None = None

    def differences(self, other: "Entry") -> tuple[str, ...]:
        """The names of the fields in which the two differ."""
        names = (field.name for field in fields(self))
        return tuple(name for name in names if getattr(self, name) != getattr(other, name))


@dataclass(frozen=True, slots=True)
class Cell:
    """Where a workbook has a picture."""

    worksheet: str
    row: int  # from 1, as a spreadsheet shows it
    column: int  # from 0


def checked_name(name: str) -> str:
    if len(name) > limits.NAME_CHARACTERS:
        raise UserError(
            f"“{shorten(name, 40)}” has {len(name):,} characters, "
            f"and the limit is {limits.NAME_CHARACTERS}."
        )
    if not name:
        raise UserError("The name is empty.")
    return name


def parse_entries(text: str) -> tuple[Entry, ...]:
    """Names apart by lines, semicolons or quotes. `Lace Balconette [WB01]` gives a code too."""
    lines = [tidy(line) for line in text.splitlines() if tidy(line)]
    if len(lines) > 1:
        lines = _pasted_list(lines)
    names: list[str] = []
    for line in lines:
        names += [name for name in _names(line) if name]
    if len(names) > limits.SHOOT_ITEMS:
        raise UserError(f"A shoot holds at most {limits.SHOOT_ITEMS:,} items.")
    return tuple(map(_entry, names))


def _pasted_list(lines: list[str]) -> list[str]:
    """Without the line that introduces it, its bullets, and the commas that end its lines."""
    first, *others = lines
    others_have_bullets = len(others) > 1 and all(map(_BULLET.match, others))
    if not _BULLET.match(first) and (first.endswith(":") or others_have_bullets):
        lines = others
    # Only the alphabet tells `A. Mini` from `J. Crew`.
    letters = zip(lines, ascii_lowercase, strict=False)
    if all(line.lower().startswith(f"{letter}. ") for line, letter in letters):
        lines = [line.partition(" ")[2] for line in lines]
    return [_BULLET.sub("", line).rstrip(", ") for line in lines]


def likely_names(text: str) -> tuple[str, ...]:
    """The names in a line that may be a list, such as `Red, Green and Blue`. Else none."""
    if re.search(r"[;\n]", text.strip()) or _QUOTED_RUN.match(tidy(text)):
        return ()
    *names, last = _JOINT.split(tidy(text))
    ending = _AND.split(last)
    # With nothing else to go by, Black and White Dress is one name, and Red and Blue are two.
    is_balanced = len({len(name.split()) for name in ending}) == 1
    names += ending if names or is_balanced else [last]
    names = [name.strip() for name in names if name.strip()]
    return tuple(names) if len(names) > 1 else ()


def split_quoted(text: str) -> tuple[list[str], str]:
    """The quoted names that the text begins with, and the rest of it."""
    text = tidy(text)
    run = _QUOTED_RUN.match(text)
    if not run:
        return [], text
    return _names(run[0]), text[run.end() :]


def _names(line: str) -> list[str]:
    if _QUOTED_RUN.fullmatch(line):
        return [unquote(quoted) for quoted in re.findall(_QUOTED, line)]
    return [unquote(part.strip()) for part in re.findall(rf" ?(?:{_QUOTED}) ?(?=;|$)|[^;]+", line)]


def _entry(text: str) -> Entry:
    name, bracket, code = text.rpartition(" [")
    if bracket and re.fullmatch(r"[\w./-]*[0-9][\w./-]*\]", code):
        return Entry(checked_name(unquote(name)), checked_name(code[:-1]))
    return Entry(checked_name(text))
