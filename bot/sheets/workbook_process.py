"""A program that turns the workbook on standard input into JSON: `workbook_process.py MEMORY ROWS COLUMNS`.

It prints {title: [[row number, cells], ...]}, or fails. It imports nothing of the bot's, so that
it starts in a few milliseconds.
"""

import io
import json
import posixpath
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

Rows = list[tuple[int, list[str]]]


def main() -> None:
    memory, most_rows, most_columns = map(int, sys.argv[1:])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower cap is in force already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    sys.stdout.write(json.dumps(_read(sys.stdin.buffer.read(), most_rows, most_columns)))


def _read(data: bytes, most_rows: int, most_columns: int) -> dict[str, Rows]:
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = {}
    for each in workbook.sheets_metadata:
        if each.typ == calamine.SheetTypeEnum.WorkSheet and each.visible == calamine.SheetVisibleEnum.Visible:
            try:
                worksheet = workbook.get_sheet_by_name(each.name, load_merged_cells=True)
            except calamine.MergedCellsNotSupported:
                worksheet = workbook.get_sheet_by_name(each.name, load_merged_cells=False)
            worksheets[each.name] = rows = list(islice(_filled_rows(worksheet, most_columns), most_rows))
            most_rows -= len(rows)
            with suppress(BadZipFile, KeyError):  # Only XLSX has the parts that this reads.
                _restore_zeros(dict(rows), ZipFile(io.BytesIO(data)), each.name)
            with suppress(calamine.MergedCellsNotSupported):
                _fill_merged(dict(rows), worksheet)
    return worksheets


def _filled_rows(worksheet: calamine.CalamineSheet, most_columns: int) -> Iterator[tuple[int, list[str]]]:
    if worksheet.end is None:
        return
    for number, values in enumerate(worksheet.iter_rows(), 1):
        # calamine leaves out the empty columns on the left.
        margin = [""] * (worksheet.end[1] + 1 - len(values))
        cells = list(map(_text, (margin + values)[:most_columns])) if values.count("") < len(values) else []
        if "".join(cells).strip():
            yield number, cells


def _text(value: object) -> str:
    # Excel shows 15 digits, and calamine gives the code 1042 as 1042.0.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _fill_merged(rows: dict[int, list[str]], worksheet: calamine.CalamineSheet) -> None:
    """A cell that is merged down several rows belongs to each of them."""
    for (first, column), (last, _) in worksheet.merged_cell_ranges:
        if column < len(top := rows.get(first + 1, [])):
            for number in filter(rows.__contains__, range(first + 2, last + 2)):
                rows[number][column] = top[column]


def _restore_zeros(rows: dict[int, list[str]], archive: ZipFile, title: str) -> None:
    """Excel shows the number 7 as 007 under the format 000, and calamine does not read formats."""
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    codes = (formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    digits = {str(style): len(code) for style, code in enumerate(codes) if re.fullmatch("0{2,30}", code)}
    if not digits:
        return
    for _, element in ElementTree.iterparse(archive.open(_part(archive, title))):
        if element.tag.endswith("}c") and element.get("s") in digits and element.get("t", "n") == "n":
            letters = element.attrib["r"].rstrip("0123456789")
            cells, column = rows.get(int(element.attrib["r"][len(letters) :]), []), _column(letters)
            if column < len(cells) and cells[column].isdecimal():
                cells[column] = cells[column].zfill(digits[element.attrib["s"]])
        element.clear()


def _part(archive: ZipFile, title: str) -> str:
    """Where an XLSX file keeps the worksheet with this title."""
    worksheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    attributes = {each.get("name"): each.attrib for each in worksheets}[title]
    link = next(value for name, value in attributes.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    return posixpath.join("/xl", {each.get("Id"): each.attrib["Target"] for each in links}[link])[1:]


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1


if __name__ == "__main__":
    main()
