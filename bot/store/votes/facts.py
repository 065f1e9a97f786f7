"""One person's record of an item, which counting.lua describes and writes."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from pydantic_core import from_json

from bot.shoot.thumbs import direction

_COUNTS_KEPT = 50_000  # two for each ballot


def side(up: bool) -> str:
    return "+" if up else "-"


def thumb_name(emoji: str, message: int) -> str:
    """`message` keeps apart the thumbs on a deleted message and on the one that replaced it."""
    name = side(bool(direction(emoji))) + emoji
    return f"{name}#{message}" if message else name


def typed_thumb_name(up: bool, at: str) -> str:
    return f"{side(up)}@{at}"


def count_votes(records: Iterable[str]) -> Mapping[tuple[str, bool], int]:
    """By ballot and whether up, with 0 for any other. An item's records are parsed in one go."""
    return _count_votes(f"[{','.join(records)}]")


# Choosing a cover counts an item's votes whenever they move, so an export finds most counted.
@cached(LRUCache(_COUNTS_KEPT, lambda counts: len(counts) + 1), key=hash, lock=Lock())
def _count_votes(records: str) -> Counter[tuple[str, bool]]:
    parsed: list[dict[str, dict[str, Any]]] = from_json(records, cache_strings="keys")
    on_ballots = chain.from_iterable(record.items() for record in parsed)
    return Counter([(ballot, facts["="] > 0) for ballot, facts in on_ballots if "=" in facts])


class Record:
    """A person's facts on each of an item's ballots."""

    def __init__(self, raw: str | None) -> None:
        self._ballots: dict[str, dict[str, Any]] = json.loads(raw or "{}")

    def votes(self) -> dict[str, float]:
        """By ballot, when the vote was given: negative for a down."""
        return {ballot: facts["="] for ballot, facts in self._ballots.items() if "=" in facts}

    def tallied_trials(self) -> int:
        return sum(sum(facts.get("tally", ())) for facts in self._ballots.values())

    def typed_thumbs(self, ballot: str) -> list[tuple[bool, str]]:
        """The typed or pressed thumbs that are still held, oldest first: whether up, and when."""
        facts = self._ballots.get(ballot, {})
        held = [name for name in facts if name[1:2] == "@" and self.holds(ballot, name)]
        held.sort(key=lambda name: float(name[2:]))
        return [(name[0] == side(True), name[2:]) for name in held]

    def has_reaction(self, ballot: str) -> bool:
        names = (name.lstrip("~?") for name in self._ballots.get(ballot, {}))
        reactions = [name for name in names if name[0] in "+-" and name[1] != "@"]
        return any(self.holds(ballot, name) for name in reactions)

    def has_stood(self, ballot: str, *, up: bool, since: float) -> bool:
        """Whether the vote is this one, and the other thumb has not been given since."""
        vote = self.votes().get(ballot)
        if not vote or (vote > 0) != up:
            return False
        for name, stamp in self._ballots[ballot].items():
            if name.lstrip("?").startswith(side(not up)):
                was_undone = "@" in name and float(stamp) < 0
                if abs(float(stamp)) > since and not was_undone:
                    return False
        return True

    def holds(self, ballot: str, thumb: str) -> bool:
        """Whether the thumb is on the message as far as we know, counted or not."""
        facts = self._ballots.get(ballot, {})
        stamps = (float(facts.get(prefix + thumb, 0)) for prefix in ("~", "", "?"))
        return max(stamps, key=abs) > 0
