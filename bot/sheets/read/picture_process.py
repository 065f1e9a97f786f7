"""A program that finds the pictures in the XLSX file on standard input, or takes some out.

    picture_process.py MEMORY PICTURES PIXELS SIDE [CELLS]

It prints a line of JSON for each picture: [title, row number, column, is usable]. Where it can't
tell where one is, the title is empty. Given CELLS, a JSON list of [title, row number, column], it
prints [title, row number, column, extension, base64] for each of those that it can decode. Like
workbook_process.py, it imports nothing of the bot's.
"""

import base64
import io
import json
import posixpath
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat
from zipfile import ZipFile

from PIL import Image

# Pillow knows many more, and runs other programs to read some of them.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")
_WORKBOOK = "xl/workbook.xml"
_IN_CELL_LINKS = "xl/richdata/richvaluerel.xml"
# The units of a drawing.
_A_POINT = 12_700
_A_DEGREE = 60_000
_WHOLE_SIDE = 100_000


class _Picture(NamedTuple):
    """A picture, and how the worksheet shows it."""

    row: int
    column: int
    part: str  # Empty if the file only links to it.
    crop: tuple[float, ...] = (0, 0, 0, 0)  # The shares cut off its left, top, right and bottom.
    clockwise: float = 0


class _Package:
    """The parts of an XLSX file. Their names are in lower case, as links may differ in case."""

    def __init__(self, data: bytes) -> None:
        self.archive = ZipFile(io.BytesIO(data))
        self.members = {name.lower().lstrip("/"): name for name in self.archive.namelist()}

    def read(self, part: str) -> bytes:
        return self.archive.read(self.members[part])

    def xml(self, part: str) -> Element:
        return fromstring(self.read(part)) if part in self.members else Element("missing")

    def links(self, part: str) -> dict[str, str]:
        """The parts that a part refers to, by the ids that it uses."""
        folder, name = posixpath.split(part)
        links = {}
        for link in self.xml(f"{folder}/_rels/{name}.rels"):
            target = posixpath.join("/", folder, link.attrib["Target"])
            links[link.attrib["Id"]] = posixpath.normpath(target).removeprefix("/").lower()
        return links


class _WorksheetScan:
    """Collects what places a worksheet's pictures, and keeps none of its cells."""

    def __init__(self, package: _Package, part: str) -> None:
        self.drawing = ""  # The id of its link.
        self.rich_cells: list[tuple[int, int, int]] = []  # Row, column and number of the value.
        self._heights: dict[int, float] = {}
        self._usual_height = 15.0
        self._row = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(package.archive.open(package.members[part]))

    def height(self, row: int) -> float:
        return self._heights.get(row, self._usual_height) * _A_POINT

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c" and "vm" in attributes:
            self.rich_cells.append((self._row, _column(attributes["r"]), int(attributes["vm"])))
        elif name == "row":
            self._row = int(attributes.get("r", self._row + 1))
            self._heights[self._row] = float(attributes.get("ht", self._usual_height))
        elif name == "sheetFormatPr":
            self._usual_height = float(attributes.get("defaultRowHeight", self._usual_height))
        elif name == "drawing":
            self.drawing = _link_id(attributes)


def main() -> None:
    memory, most, pixels, side = map(int, sys.argv[1:5])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower cap is in force already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    package = _Package(sys.stdin.buffer.read())
    if cells := sys.argv[5:]:
        lines = _taken_out(package, json.loads(cells[0]), pixels, side)
    else:
        lines = _listed(package, pixels)
    for line in islice(lines, most):
        print(json.dumps(line), flush=True)


def _listed(package: _Package, pixels: int) -> Iterator[tuple[object, ...]]:
    unplaced = {part for part in package.members if re.fullmatch("xl/media/.+", part)}
    for title, picture in _pictures(package):
        unplaced.discard(picture.part)
        yield title, picture.row, picture.column, _is_usable(package, picture.part, pixels)
    for _ in unplaced:
        yield "", 0, 0, False


def _taken_out(
    package: _Package, cells: list[list[object]], pixels: int, side: int
) -> Iterator[tuple[object, ...]]:
    for title, picture in _pictures(package):
        cell = [title, picture.row, picture.column]
        if cell in cells and _is_usable(package, picture.part, pixels):
            cells.remove(cell)
            with suppress(Exception):  # Pillow's decoders share no class of error.
                extension, data = _encoded(_as_shown(package, picture, side))
                yield *cell, extension, base64.b64encode(data).decode()


def _pictures(package: _Package) -> Iterator[tuple[str, _Picture]]:
    """Each with its worksheet's title."""
    worksheets = package.links(_WORKBOOK)
    in_cell_parts = _in_cell_parts(package)
    for sheet in package.xml(_WORKBOOK).iterfind("{*}sheets/*"):
        title = sheet.attrib["name"]
        part = worksheets.get(_link_id(sheet.attrib), "")
        if part not in package.members:
            continue
        scan = _WorksheetScan(package, part)
        for row, column, value in scan.rich_cells:
            if value in in_cell_parts:
                yield title, _Picture(row, column, in_cell_parts[value])
        drawing = package.links(part).get(scan.drawing, "")
        for picture in _floating(package, drawing, scan):
            yield title, picture


def _in_cell_parts(package: _Package) -> dict[int, str]:
    """For each value that is a picture placed in a cell, its part. Four tables lead there."""
    links = package.links(_IN_CELL_LINKS)
    parts = [links.get(_link_id(link.attrib), "") for link in package.xml(_IN_CELL_LINKS)]
    structures = package.xml("xl/richdata/rdrichvaluestructure.xml")
    values = package.xml("xl/richdata/rdrichvalue.xml")
    metadata = package.xml("xl/metadata.xml")
    blocks = metadata.findall("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
    found = {}
    for number, record in enumerate(metadata.iterfind("{*}valueMetadata/*/{*}rc"), 1):
        value = values[int(blocks[int(record.attrib["v"])].attrib["i"])]
        keys = [key.get("n") for key in structures[int(value.attrib["s"])]]
        fields = dict(zip(keys, value.iterfind("{*}v"), strict=False))
        if "_rvRel:LocalImageIdentifier" in fields:
            found[number] = parts[int(fields["_rvRel:LocalImageIdentifier"].text or 0)]
        elif "WebImageIdentifier" in fields:
            found[number] = ""
    return found


def _floating(package: _Package, drawing: str, scan: _WorksheetScan) -> Iterator[_Picture]:
    """The pictures that lie over cells. Of a group, the first."""
    parts = package.links(drawing)
    for anchor in package.xml(drawing).iterfind(".//*[{*}from]"):
        image = anchor.find(".//{*}blip")
        row = _row_under(anchor, scan)
        if image is None or row is None:
            continue
        cuts = _attributes(anchor, ".//{*}srcRect")
        crop = tuple(max(0, int(cuts.get(edge, 0))) / _WHOLE_SIDE for edge in "ltrb")
        clockwise = int(_attributes(anchor, ".//{*}xfrm").get("rot", 0)) / _A_DEGREE
        part = parts.get(_link_id(image.attrib, "embed"), "")
        yield _Picture(row, _number(anchor, "from", "col"), part, crop, clockwise)


def _row_under(anchor: Element, scan: _WorksheetScan) -> int | None:
    """The row of its top edge, unless it only pokes into that one. None if it has no height."""
    row = _number(anchor, "from", "row") + 1
    gap = _number(anchor, "from", "rowOff")
    if anchor.find("{*}to") is None:
        height = float(_attributes(anchor, "{*}ext").get("cy", 0))
    else:
        last = min(_number(anchor, "to", "row") + 1, row + 2)  # Further rows change nothing.
        height = sum(map(scan.height, range(row, last))) + _number(anchor, "to", "rowOff") - gap
    if height <= 0:
        return None
    within = scan.height(row) - gap
    only_pokes = within < min(scan.height(row), height) / 2
    return row + 1 if only_pokes else row


@cache
def _is_usable(package: _Package, part: str, pixels: int) -> bool:
    """By its header alone, which is quick."""
    try:
        image = _opened(package, part)
    except Exception:
        return False
    return image.width * image.height <= pixels


def _opened(package: _Package, part: str) -> Image.Image:
    return Image.open(io.BytesIO(package.read(part)), formats=_FORMATS)


def _as_shown(package: _Package, picture: _Picture, side: int) -> Image.Image:
    """What was cropped off stays out of Slack."""
    image = _opened(package, picture.part)
    if any(picture.crop):
        left, top, right, bottom = picture.crop
        width, height = image.size
        image = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
    image.thumbnail((side, side))
    return image.rotate(-picture.clockwise, expand=True)


def _encoded(image: Image.Image) -> tuple[str, bytes]:
    """Slack shows only a few formats in a message."""
    file = io.BytesIO()
    if image.mode in ("RGB", "CMYK") and not image.has_transparency_data:
        profile = image.info.get("icc_profile") if image.mode == "RGB" else None
        image.convert("RGB").save(file, "JPEG", quality=88, icc_profile=profile)
        return "jpg", file.getvalue()
    image.save(file, "PNG")
    return "png", file.getvalue()


def _attributes(element: Element, path: str) -> dict[str, str]:
    found = element.find(path)
    return {} if found is None else found.attrib


def _number(anchor: Element, corner: str, name: str) -> int:
    return int(anchor.findtext(f"{{*}}{corner}/{{*}}{name}") or 0)


def _link_id(attributes: dict[str, str], name: str = "id") -> str:
    """Whatever namespace the attribute is in."""
    ids = (value for key, value in attributes.items() if key.endswith((f":{name}", f"}}{name}")))
    return next(ids, "")


def _column(reference: str) -> int:
    """The column index of a cell: 1 for B7."""
    letters = reversed(reference.rstrip("0123456789"))
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters)) - 1


if __name__ == "__main__":
    main()
