"""The rows of a line sheet, read by role."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.sheets.columns import Layout
from bot.sheets.grid import Row
from bot.sheets.headers import SIZE_CODE, key, keys

_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|totale|summe|gesamt) ?:?", re.IGNORECASE)
_JOINERS = " -–_/.,("


class Skip(NamedTuple):
    row: int
    reason: str


@dataclass(slots=True)
class Line:
    worksheet: str
    row: int
    name: str = ""
    code: str = ""
    colour: str = ""
    category: str = ""
    prior: str = ""
    size: str = ""
    code_is_sku: bool = False
    fault: str = ""  # Why it gives no item.


def line_of(layout: Layout, columns: Mapping[str, int], row: Row) -> Line:
    line = Line(layout.title, row.number)
    for role, column in columns.items():
        setattr(line, role, row.text(column))
    return line


def read_lines(layout: Layout, columns: Mapping[str, int]) -> Iterator[Line]:
    """The lines of a sheet that is no shop's export."""
    code_is_sku = "code" in columns and key(layout.labels[columns["code"]]) in keys(SIZE_CODE)
    header = {each: layout.header.text(each) for each in (*columns.values(), 0)} if layout.header else {}
    above = Line("", 0)
    for row in layout.rows:
        line = line_of(layout, columns, row)
        line.code_is_sku = code_is_sku
        if header and all(row.text(column) == text for column, text in header.items()):
            line.fault = "It repeats the header."
        elif _is_total(row, columns):
            line.fault = "It is a total."
        elif not line.name and _continues(line, above):
            # People write a product's name once, and leave it out of the rows for its other sizes.
            line.name, line.code = above.name, line.code or above.code
            line.colour, line.category = line.colour or above.colour, line.category or above.category
        yield line
        above = Line("", 0) if line.fault else line


def sizeless(text: str, size: str) -> str:
    """Tee for "Tee - XL" or "Tee (XL)", and TEE-RED for TEE-RED-XL or TEE-XL-RED."""
    if not size:
        return text
    lower, mark = text.lower().removesuffix(")"), size.lower()
    if len(lower) > len(mark) and lower.endswith(mark) and lower[-len(mark) - 1] in _JOINERS:
        return text.removesuffix(")")[: -len(size)].rstrip(_JOINERS) or text
    return text.replace(f"-{size}-", "-", 1)


def _continues(line: Line, above: Line) -> bool:
    if line.code:
        return sizeless(line.code, line.size) == sizeless(above.code, above.size)
    return bool(line.size)


def _is_total(row: Row, columns: Mapping[str, int]) -> bool:
    """A row that opens with Total and goes on with sums. Without sums, Total is a name like any other."""
    if not _TOTAL.fullmatch(next(filter(None, row.cells), "").strip()):
        return False
    sums = [row.text(column) for column in row.filled[1:] if column not in columns.values()]
    return bool(sums) and len(sums) == len(row.filled) - 1 and all(re.search(r"\d", each) for each in sums)
