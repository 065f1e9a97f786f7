"""Keeps text from running as a formula when a spreadsheet opens a CSV file, in a way that can be undone."""

import re

# Text that already has apostrophes before the sign gets one more, so that removing one is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_KEPT_ZEROS = re.compile(r'="(\w*)"')


def escape(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescape(cell: str) -> str:
    """Undoes `escape`, and the ="007" with which other programs keep leading zeros."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return match[1] if (match := _KEPT_ZEROS.fullmatch(cell)) else cell
