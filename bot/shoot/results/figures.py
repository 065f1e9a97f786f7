"""How a belief's figures are written, the same in messages and on charts."""

import math
from collections.abc import Sequence

from bot.stats.belief import Belief


def number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def notation(belief: Belief) -> str:
    return f"Beta({number(belief.alpha)}, {number(belief.beta)})"


def decimals(belief: Belief) -> int:
    """Decimals of a percentage: one, or more where the 95% range is too narrow to show in one."""
    low, high = belief.interval
    width = max(high - low, 1e-12)
    needed = math.ceil(-math.log10(width) - 1)
    return min(6, max(1, needed))


def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"


def span(belief: Belief) -> str:
    """The 95% range, such as 48–89%."""
    low, high = belief.interval
    digits = 0 if high - low > 0.1 else decimals(belief)
    return f"{low * 100:.{digits}f}–{percent(high, digits)}"


def chance(probability: float) -> str:
    """A whole percentage that never rounds to 0% or 100%."""
    if probability >= 0.995:
        return "over 99%"
    return "under 1%" if probability < 0.005 else percent(probability, 0)


def count(amount: int, noun: str, plural: str = "") -> str:
    if amount != 1:
        noun = plural or f"{noun}s"
    return f"{amount:,} {noun}"


def first_few(names: Sequence[str], most: int) -> str:
    """Such as `#1, #2 and 3 more`."""
    named = ", ".join(names[:most])
    rest = len(names) - most
    return f"{named} and {rest:,} more" if rest > 0 else named


def in_a_hundred(share: float) -> str:
    return f"{share * 100:.1f}" if share >= 0.0005 else "under 0.1"
