"""The rows of a line sheet, read by role."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.sheets.read.cells import (
    ALIAS_SEPARATORS,
    aliases_in,
    first_address,
    first_category,
    without_html,
)
from bot.sheets.read.columns import Layout
from bot.sheets.read.grid import Row
from bot.sheets.read.headers import (
    HANDLE,
    ROW_ID,
    SIZE_CODE,
    header_key,
    header_keys,
    without_remark,
)
from bot.shoot.entries import Cell

# A counter, a UUID, or a name within a module, such as __export__.product_template_7.
_ROW_ID = re.compile(r"[1-9][0-9]*|[0-9a-f-]{24,36}|[a-z_]+\.\w+")
_JOINERS = " -–_/.,("


class SkippedRow(NamedTuple):
    """A row that gave no item, and why."""

    row: int
    reason: str


@dataclass(slots=True)
class Line:
    """One row's cells by role, and where the row is. Later steps complete it or mark it skipped."""

    worksheet: str
    row: int
    name: str = ""
    code: str = ""
    colour: str = ""
    category: str = ""
    prior: str = ""
    size: str = ""
    image: str = ""
    picture: Cell | None = None
    aliases: list[str] = field(default_factory=list)
    code_is_sku: bool = False
    code_is_handle: bool = False
    is_hidden: bool = False
    skip_reason: str = ""  # Why it gives no item.


def read_line(layout: Layout, columns: Mapping[str, int], row: Row) -> Line:
    line = Line(layout.title, row.number, is_hidden=row.is_hidden)
    for role, column in columns.items():
        text = row.text(column)
        if ("&" in text or "<" in text) and not layout.is_our_export:
            text = without_html(text)
        setattr(line, role, text)
    if line.image:
        line.image = first_address(line.image)
    if layout.alias_columns:
        line.aliases = read_aliases(layout, [row])
    return line


def read_aliases(layout: Layout, rows: Iterable[Row]) -> list[str]:
    aliases: list[str] = []
    for row in rows:
        for column in layout.alias_columns:
            aliases += aliases_in(row.text(column))
    return aliases


def count_aliases(layout: Layout) -> int:
    """How many aliases the worksheet has, without keeping them."""
    if not layout.alias_columns:
        return 0
    count = 0
    for row in layout.rows:
        for column in layout.alias_columns:
            if text := row.text(column):
                count += 1 + sum(map(text.count, ALIAS_SEPARATORS))
    return count


def add_variants(line: Line, layout: Layout, columns: Mapping[str, int], rows: list[Row]) -> None:
    """Gives a product its variants' SKUs and barcodes, and their first image if it has none."""
    line.aliases += read_aliases(layout, rows)
    for row in rows:
        line.image = line.image or first_address(row.text(columns.get("image")))


def mark_handles(lines: list[Line], code_header: str) -> None:
    """Marks the codes that a shop made up. Under ID, a team may also keep codes of its own."""
    key = header_key(without_remark(code_header))
    are_handles = key in header_keys(HANDLE)
    are_ids = key in header_keys(ROW_ID)
    for line in lines:
        if line.code.startswith("id:"):
            line.code_is_handle = _ROW_ID.fullmatch(line.code.removeprefix("id:")) is not None
        elif are_ids:
            line.code_is_handle = _ROW_ID.fullmatch(line.code) is not None
        elif are_handles:
            line.code_is_handle = bool(line.code)


def read_lines(layout: Layout, columns: Mapping[str, int]) -> list[Line]:
    """A line for each row of a sheet that is no shop's export."""
    code_is_sku = _code_is_sku(layout, columns)
    header_name = read_line(layout, columns, layout.header).name if layout.header else None
    lists_categories = _lists_categories(layout, columns)
    lines = []
    for row in layout.rows:
        line = read_line(layout, columns, row)
        line.code_is_sku = code_is_sku
        if line.name == header_name and _repeats_header(layout, columns, row):
            line.skip_reason = "It repeats the header."
        if lists_categories:
            line.category = first_category(line.category)
        lines.append(line)
    return lines


def complete_lines(layout: Layout, columns: Mapping[str, int], lines: list[Line]) -> Iterator[Line]:
    """Gives each line what its row leaves to the one above, or to the shop's row id."""
    option = layout.find("Option value 1", "Option 1 value", "Variant values")
    row_id = _spare_id_column(layout, columns)
    above = Line("", 0)
    for row, line in zip(layout.rows, lines, strict=True):
        if line.skip_reason:
            yield line
            above = Line("", 0)
            continue
        if not line.name and above.name and row.text(option):
            above.aliases += line.aliases
            above.image = above.image or line.image
            continue
        if not line.name and _continues(line, above):
            _fill_from_above(line, above)
        if not line.code and _ROW_ID.fullmatch(row.text(row_id)):
            line.code = f"id:{row.text(row_id)}"
        yield line
        above = line


def _spare_id_column(layout: Layout, columns: Mapping[str, int]) -> int | None:
    """The row ids that tell namesakes without a code apart. Not where each size has its own."""
    if "code" not in columns or "size" in columns:
        return None
    return layout.find(*ROW_ID.split(", "))


def without_size(text: str, size: str) -> str:
    """Tee for "Tee - XL" or "Tee (XL)", and TEE-RED for TEE-RED-XL or TEE-XL-RED."""
    if not size:
        return text
    unbracketed = text.removesuffix(")")
    if _ends_with_size(unbracketed.lower(), size.lower()):
        stem = unbracketed[: -len(size)].rstrip(_JOINERS)
        return stem or text
    return text.replace(f"-{size}-", "-", 1)


def _ends_with_size(text: str, size: str) -> bool:
    """Whether the size comes last, and is set off from what comes before it."""
    if len(text) <= len(size) or not text.endswith(size):
        return False
    return text[-len(size) - 1] in _JOINERS


def _code_is_sku(layout: Layout, columns: Mapping[str, int]) -> bool:
    if "code" not in columns:
        return False
    label = layout.labels[columns["code"]]
    return header_key(label) in header_keys(SIZE_CODE)


def _lists_categories(layout: Layout, columns: Mapping[str, int]) -> bool:
    if "category" not in columns:
        return False
    return header_key(layout.labels[columns["category"]]).startswith("categories")


def _repeats_header(layout: Layout, columns: Mapping[str, int], row: Row) -> bool:
    """Judged by the first column and the chosen ones."""
    header = layout.header
    if header is None:
        return False
    return all(row.text(column) == header.text(column) for column in (*columns.values(), 0))


def _fill_from_above(line: Line, above: Line) -> None:
    """People write a product's name once, and leave it out of the rows for its other sizes."""
    line.name = above.name
    line.code = line.code or above.code
    line.colour = line.colour or above.colour
    line.category = line.category or above.category


def _continues(line: Line, above: Line) -> bool:
    if line.code:
        return without_size(line.code, line.size) == without_size(above.code, above.size)
    return bool(line.size)
