"""Reads XLSX, XLS and ODS files.

calamine allocates a worksheet's whole rectangle, and aborts its process when it can't. A tiny file
with one far-away cell, or a damaged one, would take the bot down with it. So it runs in a process
of its own.
"""

import io
import json
import logging
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from typing import IO

from bot.sheets.read import workbook_process
from bot.sheets.read.grid import (
    CELL_CHARACTERS,
    COLUMNS,
    FORMATS,
    Row,
    Worksheet,
    check_bytes,
    check_rows,
)
from bot.sheets.read.workbook_process import Failure
from bot.shoot import limits
from bot.shoot.errors import UserError

# How the two kinds of container begin.
ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# How a row ends if its last cell is filled. Counting these never overstates the rows.
_ROW_ENDS = (
    b"</v></c></row>",
    b"</is></c></row>",
    b"</text:p></table:table-cell></table:table-row>",
)
MEMORY = 250 * 2**20
_SECONDS = 60
_CHARACTERS = limits.SHEET_BYTES  # As much text as the largest CSV holds.

_DAMAGED = f"This file is damaged, or is not a spreadsheet. Save it again as {FORMATS}."
_LOCKED = "This workbook has a password. Save a copy without one."
_COPY = "Copy the columns that you need into a new file, or save it as CSV."
_OUT_OF_MEMORY = (
    f"This workbook needs more than {MEMORY // 2**20} MB of memory: it has too many cells, "
    f"a huge one, or a stray cell far from the table. {_COPY}"
)
_FAILURES = {
    Failure.DAMAGED: _DAMAGED,
    Failure.LOCKED: _LOCKED,
    Failure.OUT_OF_MEMORY: _OUT_OF_MEMORY,
    Failure.TOO_MUCH_TEXT: (
        f"A workbook can hold at most {_CHARACTERS // 2**20} MB of text, and this one has more. "
        "Copy the columns that you need into a new file."
    ),
}

_log = logging.getLogger(__name__)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLE))


def read_workbook(data: bytes) -> list[Worksheet]:
    """The visible worksheets."""
    if data.startswith(_OLE) and _ENCRYPTED in data:
        raise UserError(_LOCKED)
    if data.startswith(ZIP):
        _check_archive(data)
    with tempfile.TemporaryFile() as output:
        _run_reader(data, output)
        output.seek(0)
        return _worksheets(output)


def _worksheets(output: IO[bytes]) -> list[Worksheet]:
    rows_by_title = defaultdict[str, list[Row]](list)
    for count, line in enumerate(output, 1):
        check_rows(count)
        title, number, cells, is_hidden = json.loads(line)
        rows_by_title[title].append(Row(number, cells, is_hidden))
    return [Worksheet(title, rows) for title, rows in rows_by_title.items()]


def _run_reader(data: bytes, output: IO[bytes]) -> None:
    most_rows = limits.SHEET_ROWS + 2  # The header, and one row to show that there are too many.
    bounds = (MEMORY, most_rows, COLUMNS, CELL_CHARACTERS, _CHARACTERS)
    command = [sys.executable, "-P", workbook_process.__file__, *map(str, bounds)]
    try:
        subprocess.run(
            command, input=data, stdout=output, stderr=subprocess.PIPE, timeout=_SECONDS, check=True
        )
    except subprocess.TimeoutExpired as error:
        raise UserError(
            f"Reading this workbook took more than {_SECONDS} seconds, so I stopped. "
            "Try again, or save it as CSV."
        ) from error
    except subprocess.CalledProcessError as error:
        raise UserError(_cause(error.returncode, error.stderr)) from error


def _cause(status: int, stderr: bytes) -> str:
    if status in _FAILURES:
        return _FAILURES[Failure(status)]
    if b"memory allocation of" in stderr:  # What Rust prints before it aborts.
        return _OUT_OF_MEMORY
    _log.error("The workbook reader ended with %d: %s", status, stderr.decode(errors="replace"))
    if status < 0:
        return (
            f"The program that reads workbooks was stopped by signal {-status}, as happens when "
            "the server is short of memory or restarts. Try again, or save the file as CSV."
        )
    return (
        "The program that reads workbooks failed, through no fault of this file. "
        "The bot's log says why. Meanwhile, save the file as CSV."
    )


def _check_archive(data: bytes) -> None:
    """Holds the limits before any XML is parsed."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not any(map(_is_spreadsheet_part, archive.namelist())):
                raise UserError(_DAMAGED)
            unpacked = sum(member.file_size for member in archive.infolist())
            check_bytes(unpacked, limits.SHEET_UNPACKED_BYTES, " unpacked")
            _check_archive_rows(archive)
    except UserError:
        raise
    except Exception as error:  # zipfile and its decompressors share no class of error.
        raise UserError(_DAMAGED) from error


def _is_spreadsheet_part(name: str) -> bool:
    return name == "content.xml" or name.startswith("xl/")


def _check_archive_rows(archive: zipfile.ZipFile) -> None:
    rows = 0
    for member in archive.infolist():
        # A member that is longer than it claims fails its checksum here.
        with archive.open(member) as file:
            while chunk := file.read(2**20):
                rows += sum(map(chunk.count, _ROW_ENDS))
                check_rows(rows)
