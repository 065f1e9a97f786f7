"""Decides which column of a worksheet plays which role."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from bot.sheets.grid import Row, Worksheet
from bot.sheets.headers import NAME_OR_CODE, ROLES, TOP_ROWS, find_header, key, keys, ranks
from bot.shoot.errors import UserError
from bot.shoot.text import fold, shorten

_LABEL_CHARACTERS = 60
_MOST_CANDIDATES = 25
# ST-1042, 007 and AB 12, but not Look 12 or Dress.
_CODE = re.compile(r"\S*[\d_]\S*|[^a-z]*\d[^a-z]*|[A-Z./-]+")


class AmbiguousColumns(UserError):
    """Read the sheet again with one of `candidates` as the answer for `role`."""

    def __init__(self, role: str, candidates: tuple[str, ...]) -> None:
        super().__init__(f"Which column holds the {role}: {_quoted(candidates)}?")
        self.role = role
        self.candidates = candidates


@dataclass(frozen=True, slots=True)
class Layout:
    """A worksheet, split at its header."""

    title: str
    header: Row | None
    labels: dict[int, str]  # What to call each column. No two are alike.
    rows: list[Row]

    def find(self, *headers: str) -> int | None:
        """The column under the first of these headers that the worksheet has."""
        columns = {key(label): column for column, label in self.labels.items()}
        return next((columns[each] for each in map(key, headers) if each in columns), None)

    def sample(self, column: int | None) -> list[str]:
        return [text for row in self.rows[:TOP_ROWS] if (text := row.text(column))]


def lay_out(worksheet: Worksheet) -> Layout:
    rows = worksheet.rows
    header = find_header(rows) or _unknown_header(rows[:TOP_ROWS])
    if header is None:
        examples = {column: row.text(column) for row in reversed(rows[:TOP_ROWS]) for column in row.filled}
        labels = {column: _lettered(column, examples[column]) for column in sorted(examples)}
        return Layout(worksheet.title, None, labels, rows)
    labels = {column: shorten(header.text(column), _LABEL_CHARACTERS) for column in header.filled}
    uses = Counter(map(fold, labels.values()))
    labels |= {column: _lettered(column, label) for column, label in labels.items() if uses[fold(label)] > 1}
    return Layout(worksheet.title, header, labels, [row for row in rows if row.number > header.number])


def choose_columns(layout: Layout, answers: Mapping[str, str], known: Mapping[str, int | None]) -> dict[str, int]:
    """The user's answers come first, then what is `known` of a shop's export, then the headers."""
    chosen = {**known, **{role: _answered(layout, role, label) for role, label in answers.items()}}
    offers = {column: _offers(layout, column) for column in layout.labels}
    for role in (*ROLES, "size"):
        if role not in chosen:
            free = {
                column: roles[role]
                for column, roles in offers.items()
                if role in roles and column not in chosen.values()
            }
            chosen[role] = _best(layout, role, free)
    if chosen["name"] is None:
        chosen["name"] = _last_resort(layout, chosen)
    return {role: column for role, column in chosen.items() if column is not None}


def _unknown_header(top: list[Row]) -> Row | None:
    """A table's first full row, unless a digit gives it away as an item."""
    width = max(len(row.filled) for row in top)
    first = next(row for row in top if len(row.filled) >= min(width, 2))
    return first if width > 1 and not re.search(r"\d", "".join(first.cells)) else None


def _lettered(column: int, text: str) -> str:
    return f"{shorten(text, _LABEL_CHARACTERS)} (column {xl_col_to_name(column)})"


def _answered(layout: Layout, role: str, answer: str) -> int | None:
    """An empty answer means that no column has this role."""
    if role not in ROLES:
        raise UserError(f"“{shorten(role, _LABEL_CHARACTERS)}” is not one of {', '.join(ROLES)}.")
    column = next((column for column, label in layout.labels.items() if fold(label) == fold(answer)), None)
    if answer and column is None:
        raise UserError(
            f"The sheet has no column “{shorten(answer, _LABEL_CHARACTERS)}” for the {role}. "
            f"Choose {_quoted(tuple(layout.labels.values())[:_MOST_CANDIDATES])}."
        )
    return column


def _offers(layout: Layout, column: int) -> dict[str, int]:
    header = layout.header.text(column) if layout.header else ""
    roles = ranks(header)
    if {"name", "code"} <= roles.keys():
        sample = layout.sample(column)
        holds_codes = sum(bool(_CODE.fullmatch(text)) for text in sample) > len(sample) / 2
        del roles["name" if holds_codes else "code"]
    return roles


def _best(layout: Layout, role: str, offered: dict[int, int]) -> int | None:
    filled = [column for column in offered if any(row.text(column) for row in layout.rows)]
    if not filled:
        return min(offered, key=offered.__getitem__, default=None)
    rank = min(offered[column] for column in filled)
    best = [column for column in filled if offered[column] == rank]
    if len(best) > 1 and role in ROLES:
        raise _question(layout, role, best)
    return best[0]


def _last_resort(layout: Layout, chosen: Mapping[str, int | None]) -> int:
    """The column of names, where no header says so."""
    either = [column for column, label in layout.labels.items() if key(label) in keys(NAME_OR_CODE)]
    if len(either) == 1:
        return either[0]
    others = {column for role, column in chosen.items() if role != "code"}
    candidates = [column for column in layout.labels if column not in others and layout.sample(column)]
    worded = [column for column in candidates if any(map(str.isalpha, "".join(layout.sample(column))))]
    candidates = worded or candidates
    if not candidates:
        raise UserError("The sheet has no column of names. Put “name” above the column that holds them.")
    if len(candidates) > 1:
        raise _question(layout, "name", candidates)
    return candidates[0]


def _question(layout: Layout, role: str, columns: list[int]) -> AmbiguousColumns:
    return AmbiguousColumns(role, tuple(layout.labels[column] for column in columns[:_MOST_CANDIDATES]))


def _quoted(labels: tuple[str, ...]) -> str:
    return " or ".join(f"“{label}”" for label in labels)
