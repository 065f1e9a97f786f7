"""The pictures on a workbook's rows.

Their XML and pixels are read in a process of its own, so that a bad picture costs no items.
"""

import base64
import io
import json
import logging
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from bot.sheets.read import picture_process
from bot.sheets.read.workbook import MEMORY, ZIP, is_workbook
from bot.shoot import limits
from bot.shoot.entries import Cell
from bot.shoot.results.figures import count

_SECONDS = 30
_MEGAPIXELS = 25
_LONGEST_SIDE = 1600
_FOLDERS = ("xl/media/", "xl/richdata/rdrichvaluewebimage", "pictures/", "media/")
_SIGNATURES = (b"JFIF\0", b"Exif\0\0", b"\x89PNG\r\n")
_ROWS_NAMED = 5

_log = logging.getLogger(__name__)


class Picture(NamedTuple):
    """One that Slack can show."""

    extension: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Placements:
    """Where a workbook has pictures."""

    usable: tuple[Cell, ...] = ()
    unusable: tuple[Cell, ...] = ()
    has_others: bool = False  # That can't be placed.

    def on(self, worksheets: Collection[str]) -> "Placements":
        usable = tuple(cell for cell in self.usable if cell.worksheet in worksheets)
        unusable = tuple(cell for cell in self.unusable if cell.worksheet in worksheets)
        return Placements(usable, unusable, self.has_others)

    def by_row(self, worksheet: str, columns: Collection[int]) -> dict[int, Cell]:
        """Each row's leftmost in these columns."""
        found: dict[int, Cell] = {}
        for cell in sorted(self.usable, key=lambda cell: cell.column):
            if cell.worksheet == worksheet and cell.column in columns:
                found.setdefault(cell.row, cell)
        return found

    def left_out(self, used: int) -> tuple[str, ...]:
        """Why the others are not used."""
        reasons = []
        if spare := len(self.usable) - used:
            reasons.append(
                f"Left out: {count(spare, 'picture')}. An item takes one, from its own row."
            )
        if self.unusable:
            reasons.append(
                f"I can't use {count(len(self.unusable), 'picture')} ({_rows(self.unusable)}): "
                f"damaged, only linked, over {_MEGAPIXELS} megapixels, or in a format such as EMF."
            )
        if self.has_others:
            reasons.append(
                "The file has pictures that I can't read. "
                "I read those that lie on a row of an XLSX file."
            )
        return tuple(reasons)


def find_pictures(data: bytes) -> Placements:
    """Takes a file that has passed as a sheet. It blocks."""
    if not _has_pictures(data):
        return Placements()
    if not data.startswith(ZIP):
        return Placements(has_others=True)
    lines, is_complete = _run(data)
    found = [(Cell(*place), is_usable) for *place, is_usable in lines]
    usable = tuple(cell for cell, is_usable in found if is_usable)
    unusable = tuple(cell for cell, is_usable in found if cell.worksheet and not is_usable)
    are_placed = bool(found) and all(cell.worksheet for cell, _ in found)
    return Placements(usable, unusable, has_others=not (is_complete and are_placed))


def read_pictures(data: bytes, cells: Iterable[Cell]) -> dict[Cell, Picture]:
    """Those that can be decoded. It blocks."""
    wanted = json.dumps([astuple(cell) for cell in cells])
    lines, _ = _run(data, wanted)
    pictures = {}
    for *place, extension, encoded in lines:
        pictures[Cell(*place)] = Picture(extension, base64.b64decode(encoded))
    return pictures


def _has_pictures(data: bytes) -> bool:
    if data.startswith(ZIP):
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        files = (name.lower() for name in names if not name.endswith("/"))
        return any(name.startswith(_FOLDERS) for name in files)
    return is_workbook(data) and any(signature in data for signature in _SIGNATURES)


def _run(data: bytes, *arguments: str) -> tuple[list[Any], bool]:
    """The lines that the program printed, and whether it came to its end."""
    bounds = (MEMORY, limits.SHEET_ROWS, _MEGAPIXELS * 10**6, _LONGEST_SIDE)
    command = [sys.executable, "-P", picture_process.__file__, *map(str, bounds), *arguments]
    with tempfile.TemporaryFile() as output:
        is_complete = True
        try:
            subprocess.run(
                command,
                input=data,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            _log.warning("A workbook's pictures were not all read: %s", type(error).__name__)
            is_complete = False
        output.seek(0)
        return [json.loads(line) for line in output if line.endswith(b"\n")], is_complete


def _rows(cells: Iterable[Cell]) -> str:
    rows = sorted({cell.row for cell in cells})
    more = " …" if len(rows) > _ROWS_NAMED else ""
    noun = "rows" if len(rows) > 1 else "row"
    return f"{noun} {', '.join(map(str, rows[:_ROWS_NAMED]))}{more}"
