"""One image of numbered photos, with their counts and the picks marked."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from bot.charts import fonts
from bot.charts.photos import MAT, Picture, read_photo
from bot.charts.style import BACKGROUND, BLUE, FOREGROUND, MUTED, SMALL, WIDTH

MOST_TILES = 24
_MOST_BYTES = 500_000
_QUALITIES = (85, 70, 50, 30)
_GAP = 8
_BORDER = 6
_PADDING = 4
_TALLEST_PHOTO = 720
_FEW = 6  # tiles, which have room for wide pictures and long names
_TICK = "✔"
_NO_PHOTO = "No preview"


@dataclass(frozen=True, slots=True)
class Tile:
    """An item or a shot on a contact sheet, such as `#12`, `Robe`, `3 of 4`."""

    number: str
    name: str
    caption: str
    picked: bool
    thumbnail: bytes | None


@dataclass(frozen=True, slots=True)
class _Grid:
    """The measures that all the tiles of a sheet share."""

    columns: int
    text_size: int
    photo_ratio: float
    """The most that a photo's height can be, over the tile's width."""
    name_lines: int = 1

    @property
    def tile_width(self) -> int:
        return (WIDTH - _GAP) // self.columns - _GAP

    @property
    def photo_room(self) -> tuple[int, int]:
        width = self.tile_width - 2 * _BORDER
        return width, min(round(width * self.photo_ratio), _TALLEST_PHOTO)

    @property
    def text_room(self) -> int:
        return self.tile_width - 2 * (_BORDER + _PADDING)

    @property
    def line_height(self) -> int:
        return round(self.text_size * 1.25)


@dataclass(frozen=True, slots=True)
class _Line:
    """A line under a photo: words at its left, and perhaps at its right."""

    left: str
    right: str = ""
    bold: bool = False


def draw_contact_sheet(tiles: Sequence[Tile]) -> bytes:
    """A JPEG of 1 to MOST_TILES tiles, in reading order."""
    if not 1 <= len(tiles) <= MOST_TILES:
        raise ValueError(f"A contact sheet has 1 to {MOST_TILES} tiles, not {len(tiles)}")
    grid, pictures = _lay_out(tiles)
    rows = []
    for start in range(0, len(tiles), grid.columns):
        end = start + grid.columns
        rows.append(_draw_row(tiles[start:end], pictures[start:end], grid))
    height = _GAP + sum(row[0].height + _GAP for row in rows)
    sheet = Image.new("RGB", (WIDTH, height), BACKGROUND)
    top = _GAP
    for row in rows:
        for column, image in enumerate(row):
            sheet.paste(image, (_GAP + column * (grid.tile_width + _GAP), top))
        top += row[0].height + _GAP
    return _encode(sheet)


def _lay_out(tiles: Sequence[Tile]) -> tuple[_Grid, list[Picture | None]]:
    """A picture's shape is known only once it is read, so a few wide ones are read twice."""
    grid = _grid_for(len(tiles))
    pictures = [read_photo(tile.thumbnail, grid.photo_room) for tile in tiles]
    if len(tiles) <= _FEW and any(picture.is_wide for picture in pictures if picture):
        grid = _wide_grid_for(len(tiles))
        pictures = [read_photo(tile.thumbnail, grid.photo_room) for tile in tiles]
    return grid, pictures


def _wide_grid_for(count: int) -> _Grid:
    if count <= 3:
        return _Grid(columns=1, text_size=40, photo_ratio=0.4, name_lines=2)
    return _Grid(columns=2, text_size=36, photo_ratio=0.75, name_lines=2)


def _grid_for(count: int) -> _Grid:
    if count == 1:
        return _Grid(columns=1, text_size=44, photo_ratio=1, name_lines=2)
    if count in (2, 4):
        return _Grid(columns=2, text_size=38, photo_ratio=1.34, name_lines=2)
    if count <= _FEW:
        return _Grid(columns=3, text_size=32, photo_ratio=1.34, name_lines=2)
    if count <= 9:
        return _Grid(columns=3, text_size=32, photo_ratio=1.34)
    if count <= 12:
        return _Grid(columns=3, text_size=32, photo_ratio=1)
    return _Grid(columns=4, text_size=SMALL, photo_ratio=1)


def _draw_row(
    tiles: Sequence[Tile], pictures: Sequence[Picture | None], grid: _Grid
) -> list[Image.Image]:
    """Tiles of one height, which is no more than the tallest photo and the longest label need."""
    labels = [_label(tile, grid) for tile in tiles]
    heights = [picture.image.height for picture in pictures if picture]
    photo_height = max([4 * grid.line_height, *heights])
    label_height = max(map(len, labels)) * grid.line_height + _PADDING
    size = (grid.tile_width, photo_height + label_height + 2 * _BORDER)
    images = []
    for tile, picture, label in zip(tiles, pictures, labels, strict=True):
        image = Image.new("RGB", size, BLUE if tile.picked else MAT)
        image.paste(_draw_window(tile, picture, photo_height, grid), (_BORDER, _BORDER))
        colour = BACKGROUND if tile.picked else FOREGROUND
        _write_label(image, label, _BORDER + photo_height + _PADDING, colour, grid)
        if tile.picked:
            _draw_tick(image, grid)
        images.append(image)
    return images


def _label(tile: Tile, grid: _Grid) -> list[_Line]:
    """The count stands beside the number where both fit. In one column, so does the name."""
    number = fonts.drawable(tile.number)
    name = fonts.drawable(tile.name)
    caption = fonts.drawable(tile.caption)
    whole = _Line(f"{number}  {name}", caption, bold=True)
    if grid.columns == 1 and _fits(whole, grid):
        return [whole]
    lines = [_Line(number, caption, bold=True)]
    if not _fits(lines[0], grid):
        lines = [_Line(number, bold=True), _Line(caption)]
    name_lines = fonts.wrap(name, grid.text_room, grid.text_size, grid.name_lines)
    return lines + [_Line(words) for words in name_lines]


def _fits(line: _Line, grid: _Grid) -> bool:
    left = fonts.width(f"{line.left} ", grid.text_size, line.bold)
    return left + fonts.width(line.right, grid.text_size) <= grid.text_room


def _write_label(
    image: Image.Image, label: list[_Line], top: int, colour: str, grid: _Grid
) -> None:
    size = grid.text_size
    left = _BORDER + _PADDING
    for index, line in enumerate(label):
        middle = top + (index + 0.5) * grid.line_height
        words = fonts.fit(line.left, grid.text_room, size, line.bold)
        _write(image, words, (left, middle), size, colour, line.bold)
        start = left + grid.text_room - fonts.width(line.right, size)
        _write(image, line.right, (start, middle), size, colour)


def _draw_window(tile: Tile, picture: Picture | None, height: int, grid: _Grid) -> Image.Image:
    """The picture in the middle of its backing or, without one, the name."""
    width, _ = grid.photo_room
    window = Image.new("RGB", (width, height), picture.backing if picture else BACKGROUND)
    if picture:
        image = picture.image
        window.paste(image, ((width - image.width) // 2, (height - image.height) // 2))
        return window
    name = fonts.drawable(tile.name) or _NO_PHOTO
    lines = fonts.wrap(name, grid.text_room, grid.text_size, most_lines=3)
    for index, line in enumerate(lines):
        left = (width - fonts.width(line, grid.text_size)) / 2
        middle = height / 2 + (index - (len(lines) - 1) / 2) * grid.line_height
        _write(window, line, (left, middle), grid.text_size, MUTED)
    return window


def _draw_tick(image: Image.Image, grid: _Grid) -> None:
    """In the top right corner, so that a pick does not depend on colour alone."""
    side = round(grid.text_size * 1.5)
    left = image.width - side
    ImageDraw.Draw(image).rectangle((left, 0, image.width, side), BLUE)
    size = round(grid.text_size * 1.3)
    start = left + (side - fonts.width(_TICK, size, bold=True)) / 2
    _write(image, _TICK, (start, side / 2), size, BACKGROUND, bold=True)


def _write(
    image: Image.Image,
    text: str,
    start: tuple[float, float],
    size: int,
    colour: str,
    bold: bool = False,
) -> None:
    """`start` is the left end of the text's middle line."""
    if not text:
        return
    mask, left, top = fonts.text_mask(text, size, bold)
    image.paste(colour, (round(start[0]) + left, round(start[1]) + top), mask)


def _encode(sheet: Image.Image) -> bytes:
    """Only a sheet full of grain or fine weave needs more than the first quality."""
    for quality in _QUALITIES:
        output = io.BytesIO()
        sheet.save(output, "JPEG", quality=quality)
        if output.tell() < _MOST_BYTES:
            break
    return output.getvalue()
