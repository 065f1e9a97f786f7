import csv
import io
import json
import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from bot.sheets.read.line_sheet import read_line_sheet
from bot.sheets.write.table import Table, entries_table, to_csv, to_json, to_xlsx
from bot.shoot.entries import Entry
from bot.shoot.text import fold, tidy
from bot.stats.belief import Belief
from tests.sheets.files import unzipped

HEADER = [
    *("number", "name", "code", "up", "down", "people", "alpha", "beta", "mode", "mean"),
    *("low", "high", "p_best", "p_top", "expected_loss", "colour", "category", "shortlist"),
    *("best_shots", "round_1_up"),
]
AWKWARD = [
    "Żakiet",
    "=SUM(A1)",
    "-",
    "+1 Tee",
    "'quoted",
    "007",
    "@here",
    "'=1",
    '="1"',
    "1e5",
    "TRUE",
    "Total",
    "name",
    "a;b;c",
    'Say "hi", twice',
    "<r>x</r>",
    "_x0041_",
    "{=A1}",
    "https://a.example",
]
ENTRIES = (*map(Entry, AWKWARD), *(Entry(text, text) for text in AWKWARD), Entry("name", "code"))
WRITERS = {
    "CSV": to_csv,
    "CSV for Excel": lambda table: to_csv(table, for_excel=True),
    "XLSX": lambda table: to_xlsx([table, Table("Rounds", ["round", "name"], [[1, "Fitting"]])]),
    "XLSX in memory": lambda table: to_xlsx([table], in_memory=True),
}


def export(entries, width=None):
    figures = (2, 1, 3, 3.0, 2.0, None, 0.6, 0.19, 0.93, 0.5, 1.0, 0.01)
    details = ("", "", "yes", "IMG_1.jpg", 2)
    rows = (
        (number, each.name, each.code, *figures, *details)[:width]
        for number, each in enumerate(entries, 1)
    )
    return Table("Items", HEADER[:width], rows)


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("width", [15, None])
@pytest.mark.parametrize("entries", [ENTRIES, ENTRIES[:3]], ids=["some codes", "no codes"])
def test_an_export_imports_again(write, width, entries):
    sheet = read_line_sheet(write(export(entries, width)))
    assert sheet.entries == entries
    assert not sheet.skipped


texts = st.text(st.sampled_from("'=+-@\",;| 0aŻ") | st.characters(), max_size=8).map(tidy)
shapes = st.integers(10**4, 10**12).map(lambda millionths: millionths / 10**6)
entries = st.builds(
    Entry, texts.filter(bool), texts, texts, texts, st.none() | st.builds(Belief, shapes, shapes)
)


def identity(entry):
    return fold(entry.code) or (fold(entry.name), fold(entry.colour))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(entries, min_size=1, max_size=4, unique_by=identity))
def test_any_entries_read_back_and_no_cell_is_a_formula(entries):
    data = to_csv(entries_table(entries))
    assert list(read_line_sheet(data).entries) == entries
    for row in csv.reader(io.StringIO(data.decode(), newline="")):
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row)


def test_csv_cells():
    table = Table("", ["a", "b", "c", "d", "e"], [["\t=1", -3, 1e-7, None, -1e-12]])
    assert to_csv(table) == b"a,b,c,d,e\r\n'\t=1,-3,0.000000100,,0.000000000\r\n"
    assert to_csv(table, for_excel=True) == b"\xef\xbb\xbf" + to_csv(table)


def test_json_keeps_types_and_text():
    data = to_json(Table("", ["name", "up", "mean", "mode"], iter([["=Żakiet", 2, 0.5, None]])))
    assert json.loads(data) == [{"name": "=Żakiet", "up": 2, "mean": 0.5, "mode": None}]
    assert json.loads(to_json(Table("", ["name"], []))) == []


def test_xlsx_has_no_formulas_and_a_frozen_header():
    data = to_xlsx([export(ENTRIES)])
    xml = unzipped(data)["xl/worksheets/sheet1.xml"]
    assert not re.search(b"<f[ >]", xml)
    assert b'state="frozen"' in xml
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    rows = workbook.get_sheet_by_index(0, load_merged_cells=False)
    assert [25, "007", "007", 2, 1, 3, 3, 2, "", 0.6] in [row[:10] for row in rows.to_python()]


def test_any_title_becomes_one_that_excel_allows():
    data = to_xlsx([Table(title, ["a"], []) for title in ("SS27: a/b", "", "x" * 40, "X" * 40)])
    titles = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names
    assert titles == ["SS27  a b", "Sheet", "x" * 31, "X" * 27 + " 2"]


def test_xlsx_rows_are_not_held_in_memory():
    tracemalloc.start()
    to_xlsx([Table("Votes", ["name"], ([f"{number:01000}"] for number in range(4_000)))])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_500_000
