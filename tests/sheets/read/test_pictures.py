"""The pictures on a workbook's rows."""

import io
import re

import pytest
from PIL import Image

from bot.sheets.read.line_sheet import read_line_sheet
from bot.sheets.read.pictures import read_pictures
from tests.sheets.files import (
    as_ods,
    as_xls,
    as_xlsx,
    as_zip,
    picture,
    unzipped,
    with_part,
    with_pictures,
)

ROWS = [["Image", "Code", "Name", "Back"], ["", "A1", "Tee"], ["", "A2", "Cap"], ["", "A3", "Bag"]]
RED, BLUE = (255, 0, 0), (0, 0, 255)
TWO = {"A2": picture(RED), "A4": picture(BLUE)}
DRAWING = "xl/drawings/drawing1.xml"


def images(data, **columns):
    """By the item's name."""
    sheet = read_line_sheet(data, columns)
    read = read_pictures(data, sheet.pictures.values())
    return {
        sheet.entries[index].name: Image.open(io.BytesIO(read[cell].data))
        for index, cell in sheet.pictures.items()
    }


def colours(data, **columns):
    def pure(image):
        return tuple(255 * (level > 127) for level in image.convert("RGB").getpixel((0, 0)))

    return {name: pure(image) for name, image in images(data, **columns).items()}


@pytest.mark.parametrize("in_cell", [False, True])
def test_a_picture_goes_to_the_item_on_its_row(in_cell):
    data = with_pictures(ROWS, TWO, in_cell=in_cell)
    assert colours(data) == {"Tee": RED, "Bag": BLUE}
    sheet = read_line_sheet(data)
    assert [entry.code for entry in sheet.entries] == ["A1", "A2", "A3"]
    assert not sheet.pictures_left_out


def test_an_anchor_with_a_size_and_no_second_cell_is_read():
    def as_google_writes(xml):
        xml = re.sub(rb"<xdr:to>.*?</xdr:to>", b'<xdr:ext cx="150000" cy="150000"/>', xml)
        return xml.replace(b"twoCellAnchor", b"oneCellAnchor")

    data = with_part(with_pictures(ROWS, TWO), DRAWING, as_google_writes)
    assert colours(data) == {"Tee": RED, "Bag": BLUE}


@pytest.mark.parametrize(
    ("height", "offset", "name"), [(16, 17, "Cap"), (16, 7, "Tee"), (4, 14, "Tee"), (300, 0, "Tee")]
)
def test_a_picture_that_only_pokes_into_a_row_belongs_to_the_next(height, offset, name):
    data = with_pictures(ROWS, {"A2": picture(size=(16, height))}, y_offset=offset)
    assert list(images(data)) == [name]


def test_a_product_takes_the_picture_of_any_of_its_sizes():
    rows = [["Code", "Name", "Size"], ["A1", "Tee", "S"], ["A1", "Tee", "M"], ["A2", "Cap", "S"]]
    data = with_pictures(rows, {"D3": picture(RED), "D4": picture(BLUE)})
    assert colours(data) == {"Tee": RED, "Cap": BLUE}


def test_the_leftmost_is_taken_unless_a_column_is_chosen():
    data = with_pictures(ROWS, {"D2": picture(BLUE), "A2": picture(RED), "A1": picture()})
    assert colours(data) == {"Tee": RED}
    assert "Left out: 2 pictures" in read_line_sheet(data).pictures_left_out[0]
    assert colours(data, image="Back") == {"Tee": BLUE}
    assert colours(data, image="") == {}


def test_each_worksheet_has_its_own_pictures():
    def place(workbook, _):
        for worksheet, colour in zip(workbook.worksheets(), (RED, BLUE), strict=True):
            worksheet.insert_image("A2", "picture", {"image_data": io.BytesIO(picture(colour))})

    data = as_xlsx(ROWS, place, Second=[ROWS[0], ["", "B1", "Coat"]])
    assert colours(data) == {"Tee": RED, "Coat": BLUE}


def test_a_picture_is_cropped_and_turned_as_the_sheet_shows_it():
    def edited(xml):
        xml = xml.replace(b"<a:stretch>", b'<a:srcRect l="50000"/><a:stretch>')
        return xml.replace(b"<a:xfrm>", b'<a:xfrm rot="5400000">')

    data = with_part(with_pictures(ROWS, {"A2": picture(size=(60, 10))}), DRAWING, edited)
    assert images(data)["Tee"].size == (10, 30)


def test_what_slack_gets_is_of_a_size_and_format_that_it_shows():
    logo = io.BytesIO()
    Image.new("RGBA", (16, 16)).save(logo, "PNG")
    pictures = {"A2": picture(format="BMP", size=(3200, 16)), "A3": logo.getvalue()}
    found = images(with_pictures(ROWS, pictures))
    assert (found["Tee"].format, found["Tee"].size) == ("JPEG", (1600, 8))
    assert found["Cap"].has_transparency_data


def huge():
    file = io.BytesIO()
    Image.new("1", (6000, 6000)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("content", [lambda: b"\x01\0\0\0 EMF", huge], ids=["format", "size"])
def test_a_picture_that_cannot_be_used_is_named_by_its_row(content):
    data = with_part(with_pictures(ROWS, TWO), "xl/media/image1.png", lambda _: content())
    assert colours(data) == {"Bag": BLUE}
    (reason,) = read_line_sheet(data).pictures_left_out
    assert "I can't use 1 picture (row 2)" in reason


@pytest.mark.parametrize(
    "data",
    [
        as_zip(unzipped(as_ods(ROWS)) | {"Pictures/1.png": picture()}),
        as_xls(ROWS) + picture().ljust(512, b"\0"),
        as_zip(unzipped(as_xlsx(ROWS)) | {"xl/media/image1.png": picture()}),
        with_part(with_pictures(ROWS, TWO), DRAWING, lambda xml: xml[:200]),
    ],
    ids=["ODS", "XLS", "on no row", "damaged drawing"],
)
def test_pictures_that_cannot_be_placed_are_mentioned_and_cost_no_items(data):
    sheet = read_line_sheet(data)
    assert len(sheet.entries) == 3 and not sheet.pictures
    assert "pictures that I can't read" in sheet.pictures_left_out[0]
