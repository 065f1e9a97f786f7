"""The integral behind every ranking figure.

An item is in the top k when fewer than k of the others are above it, so its chance is the integral of its
density times the chance of that. The axis is t = asinh(logit θ): the logit removes a density's poles, and
asinh draws in the long tails of a very weak prior. A panel of the axis is halved until a polynomial fits on
it. Only the few panels in which the k-th place can fall need that work.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial import chebyshev
from scipy import special

from bot.stats.counting import Array, fewer_than, span

NODES = 33
# For the last coefficients of a panel's polynomial. The error of its integral is far smaller.
TOLERANCE = 1e-7
NEGLIGIBLE = 1e-11
# Beta(0.01, 0.01), the widest belief allowed, has under 1e-12 of its mass beyond this.
AXIS_END = 8.6
# exp(-FAR) is close to the smallest float.
FAR = 600.0


@dataclass(frozen=True, slots=True)
class Top:
    """Each belief's chance of being in the true top k, and the expected sum of the qualities in it."""

    chances: tuple[float, ...]
    quality: float


# One answer needs the same integral for its chances and for its stopping cost.
@lru_cache(maxsize=8)
def integrate_top(groups: tuple[tuple[float, float, int], ...], k: int) -> Top:
    """Each group is (α, β, how many items hold that belief), and 0 < k < the number of items."""
    alpha, beta, copies = np.array(groups, dtype=float).T
    chances, quality = np.zeros(len(groups)), 0.0
    left = _edge(alpha, beta, copies, -AXIS_END)
    ahead = [_edge(alpha, beta, copies, AXIS_END)]
    while ahead and left.most >= k:
        right = ahead[-1]
        if right.fewest > k:  # Nothing this low is in the top k.
            left = ahead.pop()
        elif part := _panel(alpha, beta, copies, k, left, right):
            chances += part[0]
            quality += part[1]
            left = ahead.pop()
        else:
            ahead.append(_edge(alpha, beta, copies, (left.t + right.t) / 2))
    # Anything higher still is surely in the top k.
    chances += left.above
    quality += copies @ (alpha / (alpha + beta) * _above(alpha + 1, beta, left.t))
    return Top(tuple(chances.clip(0, 1).tolist()), float(quality))


@dataclass(frozen=True, slots=True)
class _Edge:
    """A point of the axis, each belief's chance of being above it, and how many items can be."""

    t: float
    above: Array
    fewest: float
    most: float


def _edge(alpha: Array, beta: Array, copies: Array, t: float) -> _Edge:
    above = _above(alpha, beta, t)
    return _Edge(t, above, *span(above, copies))


def _above(alpha: Array, beta: Array, t: float) -> Array:
    # Measured from the nearer end, where floats are dense. Past FAR the tail is exactly exponential.
    near, other = (beta, alpha) if t > 0 else (alpha, beta)
    z = abs(np.sinh(t))
    tail: Array = special.betainc(near, other, special.expit(-min(z, FAR))) * np.exp(-near * max(z - FAR, 0))
    return tail if t > 0 else 1 - tail


def _panel(alpha: Array, beta: Array, copies: Array, k: int, left: _Edge, right: _Edge) -> tuple[Array, float] | None:
    """This panel's part of the chances and of the quality; None if it is too wide to tell."""
    # Where the count falls by much more than its own spread, no polynomial will fit.
    if left.fewest - right.most > left.most - left.fewest:
        return None
    nodes, running, roughness = _rule()
    weights = running[:, -1]
    t = left.t + (right.t - left.t) * nodes
    z = np.sinh(t)

    mass = left.above - right.above
    # A belief with no mass here is wholly below the panel, or wholly above it and takes one of the places.
    here = mass > NEGLIGIBLE
    places = k - round(float(copies[~here] @ right.above[~here]))
    log_density = np.outer(alpha[here], special.log_expit(z)) + np.outer(beta[here], special.log_expit(-z))
    density = np.exp(log_density - log_density.max(axis=1, keepdims=True)) * np.cosh(t)
    # Scaled to its known mass, a peak that falls between two nodes shows as a spike instead of vanishing.
    density *= (mass[here] / (density @ weights))[:, None]
    if np.abs(density @ roughness).max(initial=0) > TOLERANCE:
        return None

    above = (left.above[here, None] - density @ running).clip(0, 1)
    in_top = density * fewer_than(places, above, copies[here])
    if np.abs(in_top @ roughness).max(initial=0) > TOLERANCE:
        return None
    chances = np.zeros_like(mass)
    chances[here] = in_top @ weights
    return chances, float(copies[here] @ in_top @ (weights * special.expit(z)))


@cache
def _rule() -> tuple[Array, Array, Array]:
    """Chebyshev nodes on [0, 1], and two matrices that act on the values there.

    The first gives the integral up to each node, the second the last coefficients of the fitted polynomial.
    """
    x = chebyshev.chebpts2(NODES)
    coefficients = np.linalg.inv(chebyshev.chebvander(x, NODES - 1))
    running = chebyshev.chebval(x, chebyshev.chebint(coefficients, lbnd=-1)) / 2
    return (x + 1) / 2, running, coefficients[-3:].T.astype(float)
