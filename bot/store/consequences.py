"""What must follow from a change to a channel. Commands change values, and this alone turns that into work."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.shoot.model import Ballot, Channel, Item, Place, Shoot
from bot.store import work
from bot.store.docs import changed_items, changed_shoots
from bot.store.keys import VOID


class Transfer(NamedTuple):
    """A shot's votes go from one item to another."""

    shoot: int
    ballot: str
    origin: int
    goal: int


def consequences(before: Channel, after: Channel) -> list[work.Job | Transfer]:
    found: list[work.Job | Transfer] = []
    if after.schedule != before.schedule:
        found.append(work.PostSummary(after.id))
    for old, shoot in changed_shoots(before, after):
        found += _of_shoot(old, shoot)
    return list(dict.fromkeys(found))


def face(place: Place) -> tuple[object, ...]:
    """All that a ballot's message shows. When it changes, the message is edited."""
    shoot, item, ballot = place.shoot, place.item, place.ballot
    question = shoot.question if not ballot.photo and ballot.round == shoot.round else ""
    return item.title, item.code, item.category, item.dropped, ballot.void, question


def _of_shoot(old: Shoot | None, shoot: Shoot) -> Iterator[work.Job | Transfer]:
    address = shoot.channel, shoot.number
    if shoot.board:
        yield work.RefreshBoard(*address)
    if old and (old.prior, old.sealed) != (shoot.prior, shoot.sealed):
        yield from (work.RefreshChart(*address, item.number) for item in shoot.live if item.newest_card)
    if old and old.question != shoot.question:
        cards = (item.card(shoot.round) for item in shoot.live)
        yield from (work.EditBallot(*address, card.key) for card in cards if card.ts and card.ours)

    changed = list(changed_items(old, shoot))
    was = {ballot.key: Place(old, item, ballot) for item, _ in changed if old and item for ballot in item.ballots}
    for before, item in changed:
        if before and before.newest_card and _charted(before) != _charted(item):
            yield work.RefreshChart(*address, item.number)
        for ballot in item.ballots:
            yield from _of_ballot(was.get(ballot.key), Place(shoot, item, ballot))


def _charted(item: Item) -> tuple[object, ...]:
    return item.title, item.prior, item.newest_card


def _of_ballot(was: Place | None, place: Place) -> Iterator[work.Job | Transfer]:
    shoot, ballot = place.shoot, place.ballot
    channel, old_ts = shoot.channel, was.ballot.ts if was else ""
    if ballot.state == "wanted":
        yield work.PostBallots(channel)
    if was and (origin := _holder(was.item, was.ballot)) != (goal := _holder(place.item, ballot)):
        yield Transfer(shoot.number, ballot.key, origin, goal)
        yield from (work.RefreshChart(channel, shoot.number, item) for item in (origin, goal) if item != VOID)
    if was and old_ts and old_ts != ballot.ts and was.ballot.ours:
        yield work.DeleteMessage(channel, old_ts)
    if ballot.photo and not was:
        yield work.CountEarlyThumbs(channel, ballot.photo.source)
    if ballot.ts and ballot.ts != old_ts:
        yield from _of_new_message(place)
    elif was and ballot.ts and ballot.ours and face(was) != face(place):
        yield work.EditBallot(channel, shoot.number, ballot.key)


def _of_new_message(place: Place) -> Iterator[work.Job]:
    channel, ballot = place.shoot.channel, place.ballot
    yield work.CountEarlyThumbs(channel, ballot.ts)
    if not place.shoot.is_blind(ballot.round):
        yield work.AddThumbs(channel, ballot.ts)
    if not ballot.ours:
        yield work.Reconcile(channel, ballot.ts)
        yield work.RefreshChart(channel, place.shoot.number, place.item.number)


def _holder(item: Item, ballot: Ballot) -> int:
    return VOID if ballot.void else item.number
