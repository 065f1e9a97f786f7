"""Ways for a test to look at a chart."""

import io
from itertools import combinations

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

from bot.charts import lettering
from bot.charts.marks import Label
from bot.charts.style import LEFT, RIGHT, WIDTH
from bot.stats.belief import Belief

seeded = settings(derandomize=True, deadline=None, max_examples=50, database=None)

_parameters = st.sampled_from([0.01, 0.5, 1, 2, 1e6]) | st.floats(-2, 6).map(lambda power: round(10**power, 6))
priors = st.builds(Belief, _parameters, _parameters)
counts = st.integers(0, 3) | st.floats(0, 7.5).map(lambda power: int(10**power))
beliefs = st.builds(Belief.after, priors, counts, counts)
names = st.text(max_size=12) | st.sampled_from(["W" * 200, "Lace Balconette", "i" * 200, "レースブラ"])


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def painted(png, colour):
    """Whether each pixel has this colour."""
    return np.abs(pixels(png) - ImageColor.getrgb(colour)).max(axis=2) < 6


def shares(columns, low=0, high=1):
    """The share under each column that holds something, on a full-width axis from `low` to `high`."""
    return low + (high - low) * (np.flatnonzero(columns) + 0.5 - LEFT) / (RIGHT - LEFT)


def summit(mask, low=0, high=1):
    """The share under the highest pixels."""
    return shares(mask[mask.any(axis=1).argmax()], low, high).mean()


def labels(picture):
    return [mark for mark in picture.marks if isinstance(mark, Label)]


def texts(picture):
    return [label.text for label in labels(picture)]


def assert_legible(picture):
    """Nothing is cut off, and no label touches another."""
    inks = []
    for label in labels(picture):
        mask, left, top = lettering.stencil(label.text, label.size, label.bold)
        x, y = label.extent[0] + left, label.y + top
        assert 0 <= x <= WIDTH - mask.width and 0 <= y <= picture.height - mask.height, label
        assert label.size >= 24, label
        inks.append((label.text, x, x + mask.width, y, y + mask.height))
    for (a, left, right, top, bottom), (b, *other) in combinations(inks, 2):
        assert right <= other[0] or other[1] <= left or bottom <= other[2] or other[3] <= top, (a, b)
    for mark in picture.marks:
        if not isinstance(mark, Label):
            x, y = np.asarray(mark.x), np.asarray(mark.y)
            assert ((x >= 0) & (x <= WIDTH)).all() and not ((y < 0) | (y > picture.height)).any(), mark
