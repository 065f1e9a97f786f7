"""A table of results, and its three file formats."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from bot.sheets.formulas import escape
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.stats.belief import Belief

Cell = str | int | float | None

_EXCEL_ROWS = 1_048_576
_TITLE_CHARACTERS = 31
_NARROWEST, _WIDEST = 8, 60
# Shown at half this size, so that it is sharp on a phone.
THUMBNAIL_ROOM = (240, 240)
_THUMBNAIL_SCALE = 0.5
_THUMBNAIL_COLUMN, _LOWEST_ROW, _PADDING = 128, 44, 4  # pixels
_MOVE_WITH_CELL = 1


class Thumbnail(NamedTuple):
    """A picture for a row's first cell. It fits THUMBNAIL_ROOM."""

    jpeg: bytes
    height: int


@dataclass(frozen=True, slots=True)
class Table:
    """A header and rows to export. The rows may be a generator, which can be written only once."""

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    # For a worksheet only: a picture or None for each row, and lines below the rows.
    thumbnails: Sequence[Thumbnail | None] = ()
    footnotes: Sequence[str] = ()


def entries_table(entries: Sequence[Entry]) -> Table:
    """The entries as a line sheet that reads back to the same entries."""
    rows = [
        (each.name, each.code, each.colour, each.category, _prior(each.prior)) for each in entries
    ]
    return Table("Items", ("name", "code", "colour", "category", "prior"), rows)


def to_csv(table: Table, *, for_excel: bool = False) -> bytes:
    """UTF-8, which Excel only recognises by a byte-order mark."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(escape, table.header))
    writer.writerows(map(_csv_cell, row) for row in table.rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def to_json(table: Table) -> bytes:
    """An array of objects, one to a line."""
    objects = (dict(zip(table.header, row, strict=True)) for row in table.rows)
    body = ",\n".join(json.dumps(each, ensure_ascii=False) for each in objects)
    return f"[\n{body}\n]\n".encode()


def to_xlsx(tables: Sequence[Table], *, in_memory: bool = False) -> bytes:
    """A worksheet for each table.

    Rows pass through a temporary file, so memory stays flat. `in_memory` is quicker, for a few.
    """
    file = io.BytesIO()
    with Workbook(file, {"in_memory": in_memory, "constant_memory": not in_memory}) as workbook:
        for table in tables:
            _add_worksheet(workbook, table)
    return file.getvalue()


def _prior(prior: Belief | None) -> str | None:
    return f"beta {prior.alpha:.15g} {prior.beta:.15g}" if prior else None


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return f"{cell:z.9f}"
    if isinstance(cell, str):
        return escape(cell)
    return cell


def _add_worksheet(workbook: Any, table: Table) -> None:
    worksheet = workbook.add_worksheet(_free_title(table.title, workbook.sheetnames))
    beside_photo = {"valign": "vcenter", "text_wrap": True} if any(table.thumbnails) else {}
    # The text format keeps 007 and =x as text when someone edits the cell, too.
    text = workbook.add_format({"num_format": "@"} | beside_photo)
    fraction = workbook.add_format({"num_format": "0.0000"})
    _write_header(worksheet, table.header, workbook.add_format({"bold": True}))
    _add_thumbnails(worksheet, table.thumbnails)
    widths = [max(_NARROWEST, len(header)) for header in table.header]
    number = 0
    for number, row in enumerate(table.rows, 1):
        if number == _EXCEL_ROWS:
            raise UserError(f"A worksheet holds at most {_EXCEL_ROWS:,} rows. Export this as CSV.")
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                _write_text(worksheet, number, column, cell, text)
                widths[column] = max(widths[column], len(cell))
            elif cell is not None:
                style = fraction if isinstance(cell, float) else None
                worksheet.write_number(number, column, cell, style)
    _write_footnotes(worksheet, number + 2, table.footnotes, workbook.add_format({"italic": True}))
    _set_widths(worksheet, widths, has_thumbnails=any(table.thumbnails))


def _add_thumbnails(worksheet: Any, thumbnails: Sequence[Thumbnail | None]) -> None:
    """A row is as tall as its picture."""
    for row, thumbnail in enumerate(thumbnails, 1):
        if not thumbnail:
            continue
        height = round(thumbnail.height * _THUMBNAIL_SCALE)
        row_height = max(height + 2 * _PADDING, _LOWEST_ROW)
        options = {
            "image_data": io.BytesIO(thumbnail.jpeg),
            "object_position": _MOVE_WITH_CELL,
            "x_scale": _THUMBNAIL_SCALE,
            "y_scale": _THUMBNAIL_SCALE,
            "x_offset": _PADDING,
            "y_offset": (row_height - height) // 2,
        }
        worksheet.set_row_pixels(row, row_height)
        worksheet.insert_image(row, 0, "Photo", options)


def _write_footnotes(worksheet: Any, first_row: int, footnotes: Sequence[str], style: Any) -> None:
    for row, footnote in enumerate(footnotes, first_row):
        _write_text(worksheet, row, 0, footnote, style)


def _set_widths(worksheet: Any, widths: Sequence[int], *, has_thumbnails: bool) -> None:
    for column, width in enumerate(widths):
        worksheet.set_column(column, column, min(width, _WIDEST) + 2)
    if has_thumbnails:
        worksheet.set_column_pixels(0, 0, _THUMBNAIL_COLUMN)


def _write_header(worksheet: Any, header: Sequence[str], style: Any) -> None:
    for column, text in enumerate(header):
        worksheet.write_string(0, column, text, style)
    worksheet.freeze_panes(1, 0)


def _write_text(worksheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a string into the file as raw XML. In pieces, it is escaped.
        worksheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    elif text:
        worksheet.write_string(row, column, text, style)


def _free_title(title: str, taken: Iterable[str]) -> str:
    """The nearest title that Excel allows and no other worksheet has."""
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)
    base = allowed[:_TITLE_CHARACTERS].strip("' ") or "Sheet"
    used = {"history", *map(str.lower, taken)}  # Excel keeps History for itself.
    title = base
    copy = 1
    while title.lower() in used:
        copy += 1
        title = f"{base[: _TITLE_CHARACTERS - 4]} {copy}"
    return title
