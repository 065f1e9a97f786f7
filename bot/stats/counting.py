"""How many items are above a point, when each is so with a chance of its own: the Poisson binomial."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# A chance below exp(-SURE), about 1e-8, is taken as none.
SURE = 18.0


def span(above: Array, copies: Array) -> tuple[float, float]:
    """The fewest and the most items that can be above a point."""
    mean = float(copies @ above)
    reach = _reach(float(copies @ (above * (1 - above))))
    return mean - reach, mean + reach


def _reach(variance: float) -> float:
    """How far the count can be from its mean, by Bennett's inequality."""
    variance = max(variance, 1e-300)
    return variance * math.expm1(1 + _lambert((SURE / variance - 1) / math.e))


def _lambert(x: float) -> float:
    from scipy import special
    return float(special.lambertw(x).real)


def fewer_than(k: int, above: Array, copies: Array) -> Array:
    """For each item (a row) and point (a column), the chance that fewer than k of the others are above."""
    items = np.repeat(np.arange(len(copies)), copies.astype(int))
    if k == 1:
        below = np.maximum(1 - above, 1e-300)
        return below[items].prod(axis=0) / below
    variance = copies @ (above * (1 - above))
    distance = np.abs(copies @ above - k).max() + _reach(variance.max()) + 1
    period = 2 * math.ceil(distance / 2)
    angles = np.arange(1, period, 2) * np.pi / period
    chance = np.full_like(above, 0.5)
    for angle in angles[(variance.min() - 0.25) * (1 - np.cos(angles)) < SURE]:
        factors = 1 + above * (np.exp(1j * angle) - 1)
        weight = np.exp(-1j * angle * (k - 0.5)) / (period * np.sin(angle / 2))
        chance -= (weight * factors[items].prod(axis=0) / factors).imag
    return chance
