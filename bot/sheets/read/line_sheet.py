"""Reads a line sheet: the list of a shoot's items, as a team keeps it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.sheets.read.columns import AmbiguousColumns, Layout, choose_columns, lay_out
from bot.sheets.read.delimited import read_delimited
from bot.sheets.read.furniture import skip_furniture
from bot.sheets.read.grid import COLUMNS, Worksheet, check_aliases, check_bytes
from bot.sheets.read.headers import ROLES, header_key, header_score, role_ranks, roles_in
from bot.sheets.read.lines import (
    Line,
    SkippedRow,
    complete_lines,
    count_aliases,
    mark_handles,
    read_lines,
)
from bot.sheets.read.pictures import Placements, find_pictures
from bot.sheets.read.products import merge_into_entries
from bot.sheets.read.shops import find_shop
from bot.sheets.read.workbook import is_workbook, read_workbook
from bot.shoot import limits
from bot.shoot.entries import Cell, Entry
from bot.shoot.errors import UserError
from bot.shoot.text import fold

__all__ = ["AmbiguousColumns", "LineSheet", "SkippedRow", "read_line_sheet"]


@dataclass(frozen=True, slots=True)
class LineSheet:
    """What a sheet gave: its entries, and what to tell the user about the reading."""

    # At least one. They differ in code or, without one, in name or colour.
    entries: tuple[Entry, ...]
    columns: dict[str, str]  # The header used for each role.
    skipped: tuple[SkippedRow, ...]
    notes: tuple[str, ...]
    labels: tuple[str, ...]  # The columns that a role can be given to.
    pictures: dict[int, Cell]  # By the entry's index.
    pictures_left_out: tuple[str, ...]  # Why.


def read_line_sheet(data: bytes, columns: Mapping[str, str] = {}) -> LineSheet:
    """Reads a CSV, TSV, XLSX, XLS or ODS file, or pasted cells.

    It blocks, so keep it off the event loop. `columns` holds the user's choices, asked for by
    `AmbiguousColumns` or not: for a role, its header, or "" for none.
    """
    reading = _read_file(data, columns)
    entries, pictures, entry_notes = merge_into_entries(reading.lines)
    skipped = _skipped_rows(reading.lines)
    if not entries:
        raise UserError(f"The sheet has no items. {_why_no_items(skipped)}")
    distinct_notes = tuple(dict.fromkeys(reading.notes + entry_notes))
    left_out = reading.placements.left_out(used=len(pictures))
    return LineSheet(
        tuple(entries), reading.headers, skipped, distinct_notes, reading.labels, pictures, left_out
    )


class _Reading(NamedTuple):
    """What a worksheet gave, or a whole file. It holds no rows, so that their memory is freed."""

    lines: list[Line]
    headers: dict[str, str]  # The header used for each role.
    notes: list[str]
    labels: tuple[str, ...]
    placements: Placements


def _read_file(data: bytes, answers: Mapping[str, str]) -> _Reading:
    worksheets = _read_worksheets(data)
    layouts = [lay_out(worksheet) for worksheet in worksheets if worksheet.rows]
    if not layouts:
        raise UserError("The sheet is empty.")
    wanted = _line_sheets(layouts)
    check_aliases(sum(map(count_aliases, wanted)))
    notes: list[str] = []
    for worksheet in worksheets:
        notes += worksheet.notes
    if len(layouts) > 1:
        notes.append(_worksheets_note(layouts, wanted))

    placements = find_pictures(data).on({layout.title for layout in wanted})
    lines: list[Line] = []
    headers: dict[str, str] = {}
    for layout in wanted:
        reading = _read_layout(layout, answers, placements)
        lines += reading.lines
        notes += reading.notes
        headers = reading.headers | headers  # An earlier worksheet's header is the one shown.
    return _Reading(lines, headers, notes, _shared_labels(wanted), placements)


def _shared_labels(layouts: list[Layout]) -> tuple[str, ...]:
    """The columns that every worksheet has, as a choice of one holds for them all."""
    labels = list(layouts[0].labels.values())
    for layout in layouts[1:]:
        present = set(map(fold, layout.labels.values()))
        labels = [label for label in labels if fold(label) in present]
    return tuple(labels)


def _read_worksheets(data: bytes) -> list[Worksheet]:
    check_bytes(len(data), limits.SHEET_BYTES)
    if is_workbook(data):
        return read_workbook(data)
    return [read_delimited(data)]


def _read_layout(layout: Layout, answers: Mapping[str, str], placements: Placements) -> _Reading:
    notes = []
    if shop := find_shop(layout):
        chosen = choose_columns(layout, answers, known=shop.columns)
        lines = shop.read(layout, chosen)
        notes.append(f"This is a {shop.name} export: the variants of one product are one item.")
    else:
        chosen = choose_columns(layout, answers, known={})
        lines = read_lines(layout, chosen)
        notes += skip_furniture(layout, chosen, lines)
        lines = list(complete_lines(layout, chosen, lines))
    headers = {role: layout.labels[chosen[role]] for role in ROLES if role in chosen}
    pictures = placements.by_row(layout.title, _picture_columns(chosen, answers))
    for line in lines:
        line.picture = pictures.get(line.row)
        if line.is_hidden:
            line.skip_reason = "It is hidden by a filter."
    mark_handles(lines, headers.get("code", ""))
    labels = tuple(layout.labels.values())
    return _Reading(lines, headers, notes + _header_notes(layout), labels, placements)


def _picture_columns(chosen: Mapping[str, int], answers: Mapping[str, str]) -> Collection[int]:
    """Any, unless the user has said which column holds the image, or that none does."""
    if "image" not in answers:
        return range(COLUMNS)
    return [chosen["image"]] if "image" in chosen else []


def _skipped_rows(lines: list[Line]) -> tuple[SkippedRow, ...]:
    name_worksheets = len({line.worksheet for line in lines}) > 1
    skipped = []
    for line in lines:
        if not line.skip_reason:
            continue
        reason = line.skip_reason
        if name_worksheets:
            reason += f" (Worksheet “{line.worksheet}”)"
        skipped.append(SkippedRow(line.row, reason))
    return tuple(skipped)


def _why_no_items(skipped: tuple[SkippedRow, ...]) -> str:
    if not skipped:
        return "It has only a header."
    return f"Row {skipped[0].row} was skipped: {skipped[0].reason}"


def _line_sheets(layouts: list[Layout]) -> list[Layout]:
    """The worksheet with the best header, and those like it: there is often one a category."""
    best = max(layouts, key=lambda each: (bool(each.rows), header_score(each.header)))
    best_headers = _identifying_headers(best)
    if not best_headers:
        return [best]

    def is_like_best(layout: Layout) -> bool:
        return bool(layout.rows) and _identifying_headers(layout) == best_headers

    return [each for each in layouts if each is best or is_like_best(each)]


def _identifying_headers(layout: Layout) -> set[str]:
    """The headers that tell items apart. A lone Name could head a list of people: then, all."""
    if layout.header is None:
        return set()
    headers = list(layout.labels.values())
    identifying = [each for each in headers if role_ranks(each).keys() & {"name", "code", "colour"}]
    if len(identifying) > 1:
        headers = identifying
    return set(map(header_key, headers))


def _worksheets_note(layouts: list[Layout], wanted: list[Layout]) -> str:
    read = dict.fromkeys(f"“{each.title}”" for each in wanted)
    titles = [f"“{each.title}”" for each in layouts]
    left_out = [title for title in titles if title not in read]
    note = f"Worksheets read: {', '.join(read)}."
    if left_out:
        note += f" Left out, as their columns differ: {', '.join(left_out)}."
    return note


def _header_notes(layout: Layout) -> list[str]:
    header = layout.header
    if header is None:
        if len(layout.labels) > 1:
            return ["No header was found, so the columns were judged by their cells."]
        return []
    if header.number > 1 or not roles_in(header):
        return [f"Row {header.number} was taken as the header, and the items start below it."]
    return []
