"""Marks to PNG bytes, straight on matplotlib's Agg: a Figure's artists cost far more than the drawing."""

import io
from functools import lru_cache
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


def render(picture: Picture) -> bytes:
    image = _shapes(picture)
    for label in picture.marks:
        if isinstance(label, Label):
            mask, left, top = lettering.stencil(label.text, label.size, label.bold)
            image.paste(label.colour, (round(label.extent[0]) + left, round(label.y) + top), mask)
    palette = _palette(frozenset(mark.colour for mark in picture.marks))
    png = io.BytesIO()
    image.quantize(palette=palette, dither=Image.Dither.NONE).save(png, "png", compress_level=3)
    return png.getvalue()


def _shapes(picture: Picture) -> Image.Image:
    agg: Any = RendererAgg(WIDTH, picture.height, dpi=72)  # type: ignore[no-untyped-call]
    pixels = agg.buffer_rgba()
    np.asarray(pixels).fill(255)
    downwards = Affine2D().scale(1, -1).translate(0, picture.height)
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
    return Image.frombytes("RGB", (WIDTH, picture.height), pixels, "raw", "RGBX")


def _path(mark: Line | Area) -> Path:
    return Path(np.array((mark.x, mark.y), dtype=float).T)


@lru_cache(maxsize=32)
def _palette(colours: frozenset[str]) -> Image.Image:
    """Each colour fading into the paper and into the wash. Knowing it beforehand saves a search."""
    ramps = [
        np.linspace(to_rgb(ground), to_rgb(colour), _SHADES + 1)
        for ground in (PAPER, WASH)
        for colour in colours
    ]
    shades = np.unique(np.round(np.concatenate(ramps) * 255).astype(np.uint8), axis=0)
    # Pillow matches colours only to within 4, and would tint the paper with a shade that close to it.
    shades = shades[shades.min(axis=1) < 244]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes(ImageColor.getrgb(PAPER)) + shades.tobytes())
    return palette
