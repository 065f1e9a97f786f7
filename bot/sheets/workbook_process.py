"""A program that turns the workbook on standard input into JSON: `workbook_process.py MEMORY ROWS`.

It prints {title: [[row number, cells], ...]}, or one word for a failure. It imports nothing of the bot's,
so that it starts in a few milliseconds.
"""

import io
import json
import resource
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import python_calamine as calamine

Rows = list[tuple[int, list[str]]]


def main() -> None:
    memory, most_rows = map(int, sys.argv[1:])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower cap is in force already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    answer: dict[str, Rows] | str
    try:
        answer = _read(sys.stdin.buffer.read(), most_rows)
    except calamine.PasswordError:
        answer = "locked"
    except (calamine.CalamineError, OSError):
        answer = "damaged"
    sys.stdout.write(json.dumps(answer))


def _read(data: bytes, most_rows: int) -> dict[str, Rows]:
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = {}
    for each in workbook.sheets_metadata:
        if each.typ == calamine.SheetTypeEnum.WorkSheet and each.visible == calamine.SheetVisibleEnum.Visible:
            worksheet = workbook.get_sheet_by_name(each.name, load_merged_cells=True)
            worksheets[each.name] = list(islice(_filled_rows(worksheet), most_rows))
            most_rows -= len(worksheets[each.name])
    return worksheets


def _filled_rows(worksheet: calamine.CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if worksheet.start is None:
        return
    merged = _merged_down(worksheet)
    carried: dict[int, tuple[int, str]] = {}
    for index, values in enumerate(worksheet.iter_rows()):
        cells = [""] * (worksheet.start[1] + worksheet.width - len(values)) + list(map(_text, values))
        if not "".join(cells).strip():
            continue
        # A cell that is merged down several rows belongs to each of them.
        for column, (last, text) in carried.items():
            if index <= last:
                cells[column] = text
        carried |= {column: (last, cells[column]) for column, last in merged[index] if column < len(cells)}
        while cells and not cells[-1]:
            cells.pop()
        yield index + 1, cells


def _merged_down(worksheet: calamine.CalamineSheet) -> dict[int, list[tuple[int, int]]]:
    """For each row, the column and last row of the merged cells that start in it."""
    starts = defaultdict(list)
    with suppress(calamine.MergedCellsNotSupported):
        for (first, column), (last, _) in worksheet.merged_cell_ranges:
            starts[first].append((column, last))
    return starts


def _text(value: object) -> str:
    # Excel shows 15 digits, and calamine gives the code 1042 as 1042.0.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


if __name__ == "__main__":
    main()
