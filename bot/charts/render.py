"""Marks to PNG bytes, straight on matplotlib's Agg: a Figure's artists cost far more than the drawing."""

import io
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image, ImageColor

from bot.charts import lettering
from bot.charts.marks import Area, Label, Line, Picture
from bot.charts.style import PAPER, WASH, WIDTH

# Shades between a colour and what it lies on: enough for smooth edges, few enough for a small file.
_SHADES = 5
# A tall chart is drawn a band at a time, so memory stays at what the live chart needs.
_BAND = 504


def render(picture: Picture) -> bytes:
    palette = _palette(frozenset(mark.colour for mark in picture.marks))
    image = palette.crop((0, 0, WIDTH, picture.height))  # A blank image with that palette.
    for top in range(0, picture.height, _BAND):
        band = _shapes(picture, top)
        _write(picture, top, band)
        image.paste(band.quantize(palette=palette, dither=Image.Dither.NONE), (0, top))
    png = io.BytesIO()
    image.save(png, "png", compress_level=2)
    return png.getvalue()


@cache
def _buffers() -> tuple[Any, Image.Image]:
    """Kept for the next band, which overwrites every pixel: fresh memory would cost a third of the time."""
    agg = RendererAgg(WIDTH, _BAND, dpi=72)  # type: ignore[no-untyped-call]
    return agg, Image.new("RGB", (WIDTH, _BAND))


def _shapes(picture: Picture, top: int) -> Image.Image:
    agg, band = _buffers()
    pixels = agg.buffer_rgba()
    np.asarray(pixels).fill(255)
    downwards = Affine2D().scale(1, -1).translate(0, top + _BAND)
    pen = agg.new_gc()
    pen.set_capstyle("round")
    pen.set_snap(False)
    for mark in picture.marks:
        if isinstance(mark, Line):
            pen.set_foreground(mark.colour)
            pen.set_linewidth(mark.width)
            pen.set_dashes(0, mark.dashes or None)
            agg.draw_path(pen, _path(mark), downwards)
        elif isinstance(mark, Area):
            pen.set_linewidth(0)
            agg.draw_path(pen, _path(mark), downwards, to_rgb(mark.colour))
    band.frombytes(pixels, "raw", "RGBX")
    return band


def _write(picture: Picture, top: int, band: Image.Image) -> None:
    for label in picture.marks:
        if isinstance(label, Label) and -label.size < label.y - top < _BAND + label.size:
            mask, x, y = lettering.stencil(label.text, label.size, label.bold)
            band.paste(label.colour, (round(label.extent[0]) + x, round(label.y) + y - top), mask)


def _path(mark: Line | Area) -> Path:
    return Path(np.array((mark.x, mark.y), dtype=float).T)


@lru_cache(maxsize=32)
def _palette(colours: frozenset[str]) -> Image.Image:
    """Each colour fading into the paper and into the wash. Knowing it beforehand saves a search."""
    ramps = [np.linspace(to_rgb(ground), to_rgb(colour), _SHADES + 1) for ground in (PAPER, WASH) for colour in colours]
    shades = np.unique(np.round(np.concatenate(ramps) * 255).astype(np.uint8), axis=0)
    # Pillow matches colours only to within 4, and would tint the paper with a shade that close to it.
    shades = shades[shades.min(axis=1) < 244]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes(ImageColor.getrgb(PAPER)) + shades.tobytes())
    return palette
