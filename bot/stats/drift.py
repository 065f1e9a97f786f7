"""Whether an item's rounds disagree beyond chance."""

import math
from collections.abc import Sequence

from scipy import special

# However small the shoot, a flag needs odds of this many to one.
LEAST_ODDS = 20


def changed_round(rounds: Sequence[tuple[float, float]], items: int) -> int | None:
    """The index of the round whose (ups, downs) most clearly disagree with all those before it, if any do.

    More items and more rounds give chance more tries. So the votes must be likelier with a change than
    without by a factor of `items` times the number of earlier rounds that had votes.
    """
    voted = [(index, up, down) for index, (up, down) in enumerate(rounds) if up or down]
    changed, clearest = None, 0.0
    ups = downs = 0.0
    for earlier, (index, up, down) in enumerate(voted):
        log_odds = _log_evidence(ups, downs) + _log_evidence(up, down) - _log_evidence(ups + up, downs + down)
        if earlier and log_odds > max(math.log(max(items, LEAST_ODDS) * earlier), clearest):
            changed, clearest = index, log_odds
        ups, downs = ups + up, downs + down
    return changed


def _log_evidence(ups: float, downs: float) -> float:
    """How likely these votes are if they all come from one quality, of which nothing is known."""
    return float(special.betaln(1 + ups, 1 + downs))
