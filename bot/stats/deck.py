"""What to vote on next, and when to stop."""

from collections.abc import Sequence

from bot.stats.belief import Belief
from bot.stats.ranking import top


def worth_a_vote(beliefs: Sequence[Belief], k: int, voters: Sequence[int], people: int) -> list[int]:
    """The indices worth one more vote, most first.

    `voters` is how many people have judged each item, and `people` how many have voted in the shoot.
    """
    doubt = [p * (1 - p) for p in top(beliefs, k).chances]
    worth = [i for i, d in enumerate(doubt) if d > 0.08 or not voters[i] or k >= len(beliefs)]
    return sorted(worth, key=lambda i: -doubt[i])
