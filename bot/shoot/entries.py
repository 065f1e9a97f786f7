"""An item as someone typed or imported it, before it has a number."""

from dataclasses import dataclass

from bot.stats.belief import Belief


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    code: str = ""
    colour: str = ""
    category: str = ""
    prior: Belief | None = None
