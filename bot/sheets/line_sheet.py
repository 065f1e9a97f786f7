"""Reads a line sheet: the list of a shoot's items, as a team keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.sheets.columns import AmbiguousColumns, Layout, choose_columns, lay_out
from bot.sheets.delimited import read_delimited
from bot.sheets.grid import check_bytes
from bot.sheets.headers import ROLES, key, merit, ranks, roles_in
from bot.sheets.lines import Line, Skip, read_lines
from bot.sheets.products import gather
from bot.sheets.shops import find_shop
from bot.sheets.workbook import is_workbook, read_workbook
from bot.shoot import limits
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError

__all__ = ["AmbiguousColumns", "LineSheet", "Skip", "read_line_sheet"]


@dataclass(frozen=True, slots=True)
class LineSheet:
    entries: tuple[Entry, ...]  # At least one. They differ in code or, without one, in name or colour.
    columns: dict[str, str]  # The header used for each role.
    skipped: tuple[Skip, ...]
    notes: tuple[str, ...]


def read_line_sheet(data: bytes, columns: Mapping[str, str] = {}) -> LineSheet:
    """Reads a CSV, TSV, XLSX, XLS or ODS file, or pasted cells. It blocks, so keep it off the event loop.

    `columns` holds the user's answers to `AmbiguousColumns`: for a role, its header, or "" for none.
    """
    check_bytes(len(data), limits.SHEET_BYTES)
    worksheets = read_workbook(data) if is_workbook(data) else [read_delimited(data)]
    layouts = [lay_out(worksheet) for worksheet in worksheets if worksheet.rows]
    if not layouts:
        raise UserError("The sheet is empty.")
    wanted = _line_sheets(layouts)
    notes = [note for worksheet in worksheets for note in worksheet.notes]
    if len(layouts) > 1:
        notes.append(_worksheets_note(layouts, wanted))

    lines: list[Line] = []
    used: dict[str, str] = {}
    for layout in wanted:
        shop = find_shop(layout)
        chosen = choose_columns(layout, columns, shop.columns if shop else {})
        lines += (shop.read_lines if shop else read_lines)(layout, chosen)
        used = {role: layout.labels[chosen[role]] for role in ROLES if role in chosen} | used
        if shop:
            notes.append(f"This is a {shop.name} export: the variants of one product are one item.")
        notes += _header_notes(layout)

    entries, remarks = gather(lines)
    skipped = tuple(
        Skip(line.row, f"{line.fault} (Worksheet “{line.worksheet}”)" if len(wanted) > 1 else line.fault)
        for line in lines
        if line.fault
    )
    if not entries:
        cause = f"Row {skipped[0].row} was skipped: {skipped[0].reason}" if skipped else "It has only a header."
        raise UserError(f"The sheet has no items. {cause}")
    return LineSheet(tuple(entries), used, skipped, tuple(dict.fromkeys(notes + remarks)))


def _line_sheets(layouts: list[Layout]) -> list[Layout]:
    """The worksheet with the best header, and those like it: a range often has one for each category."""
    best = max(layouts, key=lambda each: (bool(each.rows), merit(each.header)))
    kind = _kind(best)
    return [each for each in layouts if each is best or (kind and each.rows and _kind(each) == kind)]


def _kind(layout: Layout) -> set[str]:
    """The headers that tell items apart. A lone Name could head a list of people, so then it is all."""
    headers = list(layout.labels.values()) if layout.header else []
    telling = [header for header in headers if ranks(header).keys() & {"name", "code", "colour"}]
    return set(map(key, telling if len(telling) > 1 else headers))


def _worksheets_note(layouts: list[Layout], wanted: list[Layout]) -> str:
    read = dict.fromkeys(f"“{each.title}”" for each in wanted)
    others = [title for each in layouts if (title := f"“{each.title}”") not in read]
    left_out = f" Left out, as their columns differ: {', '.join(others)}." if others else ""
    return f"Worksheets read: {', '.join(read)}.{left_out}"


def _header_notes(layout: Layout) -> list[str]:
    if layout.header is None:
        return ["No header was found, so only names were read."] if len(layout.labels) > 1 else []
    if layout.header.number > 1 or not roles_in(layout.header):
        return [f"Row {layout.header.number} was taken as the header, and the items start below it."]
    return []
