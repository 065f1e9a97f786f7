import io
import random

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageColor, ImageFile

from bot.charts.contact_sheet import MOST_TILES, Tile, draw_contact_sheet
from bot.charts.photos import read_photo

ROOM = (200, 200)


def encoded(image, kind="JPEG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def red(size=(300, 200)):
    return Image.new("RGB", size, "red")


def tile(thumbnail=None, name="Robe", picked=False):
    return Tile("#12", name, "3 of 4", picked, thumbnail)


def pixels(*tiles):
    sheet = Image.open(io.BytesIO(draw_contact_sheet(tiles)), formats=["JPEG"])
    return np.asarray(sheet).astype(int)


def is_near(pixel, colour):
    return np.abs(np.subtract(pixel, colour)).max(axis=-1) < 20


@pytest.mark.parametrize("size", [(300, 200), (200, 300), (720, 90)])
@pytest.mark.parametrize("count", [1, 2, 3, 5, 12, 24])
def test_a_photo_keeps_its_shape(size, count):
    sheet = pixels(*[tile()] * (count - 1), tile(encoded(red(size))))
    rows, columns = np.nonzero(sheet[..., 0] - sheet[..., 1] > 128)
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(size[0] / size[1], rel=0.06)
    assert sheet.shape[0] <= 2 * sheet.shape[1]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photo_taken_sideways_is_turned_upright(kind):
    image = red((400, 200))
    image.paste("blue", (0, 0, 200, 200))
    exif = Image.Exif()
    exif[274] = 6
    photo = read_photo(encoded(image, kind, exif=exif), ROOM).image
    assert photo.size == (100, 200)
    assert is_near(photo.getpixel((50, 20)), (0, 0, 255))


def logo(*inks, size=(400, 400)):
    """A bar of each ink, in the middle of an empty canvas."""
    canvas = Image.new("RGBA", size)
    for index, ink in enumerate(inks):
        canvas.paste(ink, (50, 180 + index * 50, 350, 220 + index * 50))
    return canvas


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("inks", ["white", "black", "#8c8c8c", "yellow", "white black"])
def test_a_transparent_logo_stands_out_from_a_neutral_backing(mode, inks):
    picture = read_photo(encoded(logo(*inks.split()).convert(mode), "PNG"), ROOM)
    (grey,) = set(picture.backing)
    assert picture.image.getpixel((0, 0)) == picture.backing
    for ink in inks.split():
        assert abs(ImageColor.getcolor(ink, "L") - grey) > 100


def test_only_a_logos_outline_decides_its_backing():
    badge = logo("black")
    badge.paste("white", (56, 186, 344, 214))
    assert read_photo(encoded(badge, "PNG"), ROOM).backing == (255, 255, 255)


def test_a_logos_backing_fills_its_tile():
    sheet = pixels(tile(encoded(logo("white"), "PNG")), *[tile(encoded(red((200, 300))))] * 8)
    assert is_near(sheet[20:140, 20:300], (32, 32, 32)).all()


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_a_few_wide_logos_are_large_and_have_low_tiles(count):
    wordmarks = [tile(encoded(logo(ink), "PNG")) for ink in ["red"] + ["black"] * (count - 1)]
    sheet = pixels(*wordmarks)
    _, columns = np.nonzero(sheet[..., 0] - sheet[..., 1] > 128)
    assert np.ptp(columns) > 0.4 * sheet.shape[1]
    assert sheet.shape[0] < sheet.shape[1]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_a_few_long_names_are_told_apart_by_their_ends(count):
    def named(end):
        return draw_contact_sheet([tile(encoded(red()), f"Northwind wordmark {end}")] * count)

    assert named("black") != named("white")


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (1, 3000)])
@pytest.mark.parametrize("alpha", [0, 200])
def test_a_transparent_file_of_any_shape_fits_its_room(size, alpha):
    picture = read_photo(encoded(Image.new("RGBA", size, (0, 0, 0, alpha)), "PNG"), ROOM)
    assert max(picture.image.size) == 200


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
BLUE_FRAME = Image.new("RGB", (300, 200), "blue")
UNUSUAL = {
    "CMYK": (encoded(red().convert("CMYK")), (255, 0, 0)),
    "16-bit": (encoded(Image.new("I;16", ROOM, 0x4000), "PNG"), (64, 64, 64)),
    "16-bit TIFF": (encoded(Image.new("I;16B", ROOM, 0x4040), "TIFF"), (64, 64, 64)),
    "1-bit": (encoded(Image.new("1", ROOM), "PNG"), (0, 0, 0)),
    "palette": (encoded(red().quantize(), "PNG"), (255, 0, 0)),
    "animated": (encoded(red(), "GIF", save_all=True, append_images=[BLUE_FRAME]), (255, 0, 0)),
    "profile": (encoded(red(), icc_profile=SRGB), (255, 0, 0)),
    "broken profile": (encoded(red(), icc_profile=b"junk"), (255, 0, 0)),
    "wrong profile": (encoded(red().convert("CMYK"), icc_profile=SRGB), (255, 0, 0)),
    "one pixel": (encoded(Image.new("RGBA", (1, 1), (0, 0, 0, 254)), "PNG"), (0, 0, 0)),
}


@pytest.mark.parametrize("kind", UNUSUAL)
def test_an_unusual_file_keeps_its_colour(kind):
    data, colour = UNUSUAL[kind]
    photo = read_photo(data, ROOM).image
    assert is_near(photo.getpixel((photo.width // 2, photo.height // 2)), colour)


def test_a_broken_thumbnail_becomes_a_named_tile():
    named = draw_contact_sheet([tile()])
    for data in (b"", b"<html>", encoded(red())[:-400], encoded(red(), "PNG")[:100]):
        assert draw_contact_sheet([tile(data)]) == named
    assert draw_contact_sheet([tile(name="Slip")]) != named


def test_a_thumbnail_past_the_limits_is_never_decoded(monkeypatch):
    too_many_pixels = encoded(Image.new("1", (5001, 5000)), "PNG")
    too_many_bytes = encoded(red()).ljust(5 * 2**20 + 1, b"\0")
    decoded = []
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: decoded.append(image))
    assert read_photo(too_many_pixels, ROOM) is None
    assert read_photo(too_many_bytes, ROOM) is None
    assert decoded == []


def test_a_pick_has_a_tick_that_shows_without_colour():
    photo = encoded(Image.new("RGB", (720, 480), "#808080"))
    plain = pixels(tile(photo)).mean(axis=2)[20:70, -70:-20]
    picked = pixels(tile(photo, picked=True)).mean(axis=2)[20:70, -70:-20]
    assert np.ptp(plain) < 20
    assert np.ptp(picked) > 120


@pytest.mark.parametrize("name", ["絹のドレス", "שמלה", "  "])
def test_a_name_that_the_font_cannot_set_is_left_out(name):
    assert draw_contact_sheet([tile(name=name)]) == draw_contact_sheet([tile(name="")])


def test_a_full_sheet_of_grain_stays_under_500_kb():
    grain = Image.frombytes("RGB", (218, 218), random.Random(0).randbytes(218 * 218 * 3))
    tiles = [tile(encoded(grain, "PNG"), name="W" * 200)] * MOST_TILES
    assert len(draw_contact_sheet(tiles)) < 500_000


@pytest.mark.parametrize("count", [0, MOST_TILES + 1])
def test_no_tiles_or_too_many_are_refused(count):
    with pytest.raises(ValueError, match="1 to 24 tiles"):
        draw_contact_sheet([tile()] * count)
