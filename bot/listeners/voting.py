"""Typed and pressed votes, tallies, and the deck."""

import asyncio
from dataclasses import replace
from functools import partial

from bot.listeners.turn import Answer, Turn
from bot.shoot import catalogue
from bot.shoot import commands as c
from bot.shoot.errors import UserError
from bot.shoot.model import Place
from bot.shoot.standings import Standings, todo, unjudged
from bot.shoot.thumbs import Tally
from bot.stats.decision import Verdict
from bot.views import deck, item, lists
from bot.views.blocks import View, text

_ENOUGH_SHOTS = 3


async def vote(turn: Turn, command: c.Vote) -> Answer:
    place = _on_card(turn, command.item)
    _cast(turn, place, command.up)
    return partial(_figures, turn, place, f"Counted your {_thumb(command.up)} on ")


async def record_tally(turn: Turn, command: c.RecordTally) -> Answer:
    place, trials = _on_card(turn, command.item), command.trials
    tally = Tally(turn.request.id, turn.person, place.ballot.round, trials.up, trials.down, turn.request.at)
    turn.change.tally(place, tally)
    words = f"{trials.up:,} up, {trials.down:,} down"
    turn.record(f"tally of {words} on {place.item.label}", c.RetractTally(command.item, tally))
    return partial(_figures, turn, place, f"Added {words} to ")


async def press(turn: Turn, command: c.Press) -> Answer:
    turn.require_open()
    place = _place(turn, command.ballot)
    if command.up is None or (command.deck and (place.ballot.void or place.item.dropped)):
        turn.change.skip(place, turn.person)
    elif place.ballot.void:
        raise UserError("That shot is void, so it takes no votes.")
    else:
        _cast(turn, place, command.up)
    if command.deck:
        return partial(_deal, turn, first=False)
    return text(
        [
            f"Counted your {_thumb(bool(command.up))} on ",
            turn.site.link(turn.shoot, place.ballot, place.item.label),
        ]
    )


async def retract_vote(turn: Turn, command: c.RetractVote) -> Answer:
    turn.require_open()
    place = _place(turn, command.ballot)
    turn.change.vote(place, turn.person, up=command.up, at=command.at, on=False)
    return partial(_figures, turn, place)


async def retract_tally(turn: Turn, command: c.RetractTally) -> Answer:
    turn.require_open()
    place = _place(turn, f"{command.tally.round}.c{command.item}")
    turn.change.tally(place, replace(command.tally, undone=True))
    return partial(_figures, turn, place)


async def next_ballot(turn: Turn, _: c.Next) -> View:
    turn.require_open()
    return await _deal(turn, first=True)


async def _deal(turn: Turn, *, first: bool) -> View:
    shoot, results = turn.shoot, turn.results
    standings, judged = await results.standings(shoot), await results.judged(shoot, turn.person)
    people = await results.people(shoot, [shoot.round])
    worth = await asyncio.to_thread(standings.worth_a_vote, len(people))
    passed = judged | await results.skipped(shoot, turn.person)
    offers = [Place(shoot, it, ballot) for it in worth if (ballot := next(unjudged(shoot, it, passed), None))]
    if offers:
        view = deck.offer(turn.site, offers[0], len(offers))
    else:
        view = deck.done(shoot, standings.target, len(todo(shoot, judged)))
    return view + await _need_shots(turn, standings) if first or not offers else view


async def list_todo(turn: Turn, command: c.Todo) -> View:
    left = todo(turn.shoot, await turn.results.judged(turn.shoot, turn.person))
    return lists.todo(turn.site, turn.shoot, left, command.page)


async def _need_shots(turn: Turn, standings: Standings) -> View:
    """For owners, in a shoot that has photos: the open calls with the fewest shots."""
    shoot = turn.shoot
    if not shoot.shots_made or not await turn.is_owner():
        return []
    ranking = await asyncio.to_thread(standings.rank, standings.target)
    close = sorted((s for s in ranking.everything if s.verdict is Verdict.CLOSE), key=lambda s: abs(s.p_top - 0.5))
    short = [standing.item for standing in close if len(standing.item.shots) < _ENOUGH_SHOTS]
    return deck.need_shots(turn.site, shoot, sorted(short, key=lambda it: len(it.shots)))


def _on_card(turn: Turn, number: int) -> Place:
    """The item's card in the current round, which a typed vote opens."""
    turn.require_open()
    if (shoot := catalogue.opened(turn.shoot, [turn.item(number)])) is not turn.shoot:
        turn.save(shoot)
    return _place(turn, shoot.items[number].card(shoot.round).key)


def _place(turn: Turn, key: str) -> Place:
    shoot = turn.shoot
    round, is_card, number = key.partition(".c")
    if is_card and int(round) <= shoot.round:
        it = turn.item(int(number), dropped_too=True)
        return Place(shoot, it, it.card(int(round)))
    if key not in shoot.ballots:
        raise UserError("That is not being voted on any more.", "next", runnable=True)
    return Place(shoot, *shoot.ballots[key])


def _cast(turn: Turn, place: Place, up: bool) -> None:
    at = f"{turn.request.at:.6f}"
    turn.change.vote(place, turn.person, up=up, at=at)
    turn.record(f"{_thumb(up)} on {place.item.label}", c.RetractVote(place.ballot.key, up, at))


async def _figures(turn: Turn, place: Place, lead: str = "") -> View:
    return item.answer(turn.site, await turn.results.of(turn.shoot, place.item), lead)


def _thumb(up: bool) -> str:
    return "👍" if up else "👎"
