"""Cells as text, whichever kind of file held them."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.shoot import limits
from bot.shoot.errors import UserError
from bot.shoot.text import tidy

FORMATS = "CSV, TSV, XLSX, XLS or ODS"
COLUMNS = 1_000  # Cells further to the right are not read.


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it: from 1, counting empty rows.
    cells: list[str]

    def text(self, column: int | None) -> str:
        """Empty if there is no such column, or the row stops short of it."""
        cell = self.cells[column] if column is not None and column < len(self.cells) else ""
        return cell and tidy(cell)

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell.strip()]


@dataclass(frozen=True, slots=True)
class Worksheet:
    title: str
    rows: list[Row]  # Without the empty ones.
    notes: tuple[str, ...] = ()


def check_rows(count: int) -> None:
    # The header comes on top of the limit.
    if count > limits.SHEET_ROWS + 1:
        raise UserError(f"A sheet can have at most {limits.SHEET_ROWS:,} rows, and this one has more.")


def check_bytes(count: int, limit: int, state: str = "") -> None:
    if count > limit:
        raise UserError(f"A sheet can be at most {limit // 2**20} MB{state}, and this one is larger.")
