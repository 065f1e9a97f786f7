"""Importing and exporting."""

from dataclasses import dataclass, field, replace
from typing import Literal

from bot.shoot.commands.base import Command, verb
from bot.shoot.entries import Cell, Entry
from bot.shoot.parsing.words import Words


@dataclass(frozen=True)
class Import(Command, tag="Import"):
    """Previews a line sheet. Without a file or cells, it opens the form."""

    file: str = ""
    cells: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # a header for each role asked about
    answers: dict[int, int] = field(default_factory=dict)  # see catalogue.merge
    caption: str = ""  # the words that came with the file


@verb("import")
def _import(words: Words) -> Command:
    return Import(cells=words.raw.strip())


@dataclass(frozen=True)
class OpenWithGoal(Command, tag="OpenWithGoal"):
    """Opens all, and sets how many to pick, when voting closes, or both."""

    picks: int = 0
    closes_at: float = 0
    zone: str = "UTC"  # in which the time is shown


@dataclass(frozen=True)
class Draft:
    """An import that waits for a button: its entries, or what must be asked first."""

    source: Import
    entries: tuple[Entry, ...] = ()
    role: str = ""  # whose column is in question
    headers: tuple[str, ...] = ()
    questions: dict[int, int] = field(default_factory=dict)  # an entry, and the item it resembles
    digest: str = ""  # of the merge that was previewed
    pictures: dict[int, Cell] = field(default_factory=dict)  # by the entry's index
    goal: OpenWithGoal | None = None  # what the caption asks for


@dataclass(frozen=True)
class AnswerColumn(Command, tag="AnswerImport"):
    """Says which of the offered columns is meant, if any."""

    draft: str
    choice: int | None
    role: str = ""  # unless it is the one that the draft asks about


@dataclass(frozen=True)
class ChangeColumns(Command, tag="ChangeColumns"):
    """Asks which of a previewed sheet's roles has the wrong column."""

    draft: str


@dataclass(frozen=True)
class ChangeColumn(Command, tag="ChangeColumn"):
    """Offers a previewed sheet's columns for a role."""

    draft: str
    role: str
    start: int = 0  # the first column offered, as a wide sheet has more than fit


@dataclass(frozen=True)
class PreviewDraft(Command, tag="PreviewDraft"):
    """Goes back to the preview."""

    draft: str


@dataclass(frozen=True)
class AnswerMatch(Command, tag="AnswerMatch"):
    """Says whether a sheet's row is the item that it resembles."""

    draft: str
    same: bool
    for_all: bool = False


@dataclass(frozen=True)
class ConfirmImport(Command, tag="ConfirmImport"):
    """Imports what was previewed."""

    draft: str


@dataclass(frozen=True)
class UndoPictures(Command, tag="UndoPictures"):
    """Takes away the pictures that an import gave to items, and stops those still to come."""

    draft: str
    items: tuple[int, ...]


Format = Literal["xlsx", "csv", "json", "pdf", "txt"]
_TABLE_FORMATS: dict[str, Format] = {"csv": "csv", "json": "json", "xlsx": "xlsx", "excel": "xlsx"}


@dataclass(frozen=True)
class Export(Command, tag="Export"):
    """Sends a table of the results, votes or shots. As txt it is the selects; as PDF, the picks."""

    votes: bool = False
    format: Format = "xlsx"
    shots: bool = False
    reasons: bool = False  # whether a PDF says why owners swapped items

    @property
    def subject(self) -> str:
        """What the file is called."""
        if self.votes:
            return "votes"
        if self.shots:
            return "shots"
        return {"txt": "selects", "pdf": "picks"}.get(self.format, "results")


SELECTS = Export(format="txt")
SHOTS = Export(format="csv", shots=True)
PDF = Export(format="pdf")


@verb("export")
def _export(words: Words) -> Command:
    if "select" in words.options:
        words.read(r"selects?", "selects")
        return SELECTS
    if "pdf" in words.options or "reason" in words.options:
        reasons = words.read(r"(?:as )?pdf( with reasons)?", "pdf with reasons")[1]
        return replace(PDF, reasons=bool(reasons))
    subject = "shots" if "shots" in words.options else "votes"
    chosen = words.read(rf"(?:(?:{subject}|as|xlsx|excel|csv|json) ?)*", f"{subject} csv")[
        0
    ].split()
    export = SHOTS if "shots" in chosen else Export(votes="votes" in chosen)
    for word, format in _TABLE_FORMATS.items():
        if word in chosen:
            return replace(export, format=format)
    return export


@dataclass(frozen=True)
class ShowShortlist(Command, tag="ShowShortlist"):
    """Shows the confirmed shortlist, with the buttons that hand it over."""


@verb("shortlist")
def _shortlist(words: Words) -> Command:
    words.read_nothing()
    return ShowShortlist()
