"""Splits each item's counts by group, as far as that gives no blind voter away."""

import asyncio
import json
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.shoot.model import CREW, Group, Item, Shoot
from bot.shoot.results.counts import Counts
from bot.shoot.results.splits import Split
from bot.store.keys import Key
from bot.store.redis.connection import Script
from bot.store.store import Store
from bot.store.votes import patterns

FEWEST_BLIND_VOTERS = 5
_RECORDS_A_CALL = 1_000  # so that votes don't wait behind the script


async def splits(store: Store, shoot: Shoot, items: Sequence[Item]) -> list[Split]:
    """The crew's counts are what the groups leave."""
    totals = await store.redis.hgetall(store.keys.counts(*shoot.address))
    keys = [store.keys.votes(*shoot.address, item.number) for item in items]
    by_group = {group.name: await _patterns_of(store, keys, group) for group in shoot.groups}

    def split(index: int) -> Split:
        item = items[index]
        parts = {name: Counter(json.loads(found[index])) for name, found in by_group.items()}
        everyone = Counter(json.loads(totals.get(str(item.number), "{}")))
        parts[CREW] = everyone - sum(parts.values(), Counter())
        return Split(item, _counts(shoot, parts))

    return await asyncio.to_thread(lambda: [split(index) for index in range(len(items))])


async def _patterns_of(store: Store, keys: list[Key], group: Group) -> list[str]:
    script = Script(store.redis, "counting", "members")
    items_a_call = _RECORDS_A_CALL // len(group.members)
    found: list[str] = []
    for start in range(0, len(keys), items_a_call):
        found += await script(keys[start : start + items_a_call], *group.members)
    return found


def _counts(shoot: Shoot, parts: Mapping[str, Counter[str]]) -> dict[str, Counts]:
    visibilities = list(patterns.visibilities(shoot))
    for index, round in enumerate(shoot.rounds):
        if visibilities[index] is patterns.Visibility.BLIND:
            sizes = [patterns.card_voters(part, index + 1) for part in parts.values()]
            # Two splits of one round would differ by the votes of whoever changed group.
            is_safe = round.groups == shoot.groups and all(map(_hides_its_members, sizes))
            shown = patterns.Visibility.BLIND_CARDS if is_safe else patterns.Visibility.HIDDEN
            visibilities[index] = shown
    return {
        name: patterns.counts(json.dumps(part), tuple(visibilities)) for name, part in parts.items()
    }


def _hides_its_members(voters: int) -> bool:
    return not voters or voters >= FEWEST_BLIND_VOTERS
