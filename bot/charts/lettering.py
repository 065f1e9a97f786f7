"""Text in matplotlib's bundled font, set by Pillow: over ten times quicker, and it knows no markup."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from bot.shoot.text import shorten, tidy

_RIGHT_TO_LEFT = ("R", "AL")


def font_file(bold: bool) -> Path:
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' if bold else ''}.ttf")


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    # The basic engine needs no system library, so every machine sets the same pixels.
    return ImageFont.truetype(font_file(bold), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _characters() -> frozenset[int]:
    regular, bold = (FT2Font(str(font_file(bold))).get_charmap() for bold in (False, True))
    return frozenset(regular.keys() & bold.keys())


def width(text: str, size: int, bold: bool = False) -> float:
    return _font(size, bold).getlength(text)


@lru_cache(maxsize=128)
def stencil(text: str, size: int, bold: bool) -> tuple[Image.Image, int, int]:
    """The text's ink, and the offset of its corner from the left end of the text's middle line."""
    font = _font(size, bold)
    left, top, right, bottom = map(int, font.getbbox(text, anchor="lm"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, fill=255, font=font, anchor="lm")
    return mask, left, top


def drawable(name: str) -> str:
    """The name, or nothing if it would come out as boxes or backwards."""
    name = tidy(name)
    known = _characters()
    readable = all(ord(c) in known and unicodedata.bidirectional(c) not in _RIGHT_TO_LEFT for c in name)
    return name if readable else ""


def fit(text: str, room: float, size: int, bold: bool = False) -> str:
    """As much of the text as fits in `room` pixels."""
    length = len(text)
    while length > 1 and (needed := width(shorten(text, length), size, bold)) > room:
        length = min(length - 1, int(length * room / needed) + 2)
    return shorten(text, max(length, 1))
