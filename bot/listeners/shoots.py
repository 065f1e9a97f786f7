"""Running a shoot: starting, rounds, closing, owners and the summary's schedule."""

from dataclasses import replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

from bot.listeners.turn import Turn
from bot.shoot import commands as c
from bot.shoot.errors import UserError
from bot.shoot.figures import count
from bot.shoot.model import Round
from bot.shoot.schedule import Schedule, daily, describe
from bot.store import work
from bot.views import lists, summary
from bot.views.blocks import Line, View, bold, button, buttons, person, text

_BUSY_SECONDS = 24 * 3600
_LAST_LOOK_SECONDS = 120


async def start(turn: Turn, command: c.Start) -> View:
    await _require_turn_to_switch(turn)
    last = turn.channel.current
    await turn.begin_shoot(command.name)
    title = turn.shoot.title or "a shoot"
    turn.record(f"starting {title}", *([c.Resume(last)] if last else []))
    kept: Line = ["The last one is kept: see ", turn.site.command("shoots")] if last else ""
    return text([bold(f"Started {title}."), " Now add items with ", turn.site.command("add Logo A; Logo B")], kept)


async def resume(turn: Turn, command: c.Resume) -> View:
    if not command.shoot:
        return lists.shoots(turn.site, turn.channel)
    if command.shoot not in turn.channel.shoots:
        raise UserError(f"This channel has no shoot {command.shoot}.", "shoots", runnable=True)
    await _require_turn_to_switch(turn)
    turn.record(f"resuming shoot {command.shoot}", c.Resume(turn.channel.current))
    turn.change.save(replace(turn.channel, current=command.shoot))
    return text(f"{turn.channel.shoots[command.shoot].title or 'Shoot 1'} is the current shoot again.")


async def start_round(turn: Turn, command: c.StartRound) -> View:
    turn.require_open()
    shoot, through = turn.shoot, None
    if shoot.rounds[-1].items is not None and not command.everything:  # what was cut stays cut
        through = tuple(item.number for item in shoot.in_round)
    if command.top:
        if shoot.sealed:
            raise UserError("The top is not known until the blind votes are revealed.", "reveal")
        through = (await turn.results.standings(shoot)).through(command.top)
    new = Round(command.name, command.blind, items=through)
    # With nothing posted and nothing voted on, round 1 has not begun, so this is it.
    unused = shoot.round == 1 and not shoot.ballots and not await turn.results.people(shoot, [1])
    turn.amend(rounds=(new,) if unused and shoot.rounds == (Round(),) else (*shoot.rounds, new))
    shoot = turn.shoot
    turn.record(f"starting round {shoot.round}", c.CancelRound(shoot.round))
    title = f"Round {shoot.round}" + (f": {command.name}" if command.name else "")
    tied = (
        f" ({len(through) - command.top} more tied for the last place)"
        if through and 0 < command.top < len(through)
        else ""
    )
    lines: list[Line] = [
        [bold(title), f" · {count(len(shoot.in_round), 'item')}{tied}"],
        "What we believe so far carries forward, and everyone may vote again." if shoot.round > 1 else "",
        "It is blind: vote with the buttons. Results stay hidden until the reveal." if command.blind else "",
    ]
    turn.announce(text(*lines))
    hint: Line = ["Post an item's card when it goes on set, with ", turn.site.command("open 1")]
    return text(lines[0], hint) + buttons(button("Open all", c.Open(), shoot))


async def cancel_round(turn: Turn, command: c.CancelRound) -> View:
    shoot = turn.shoot
    begun = any(ballot.round >= command.round for _, ballot in shoot.ballots.values())
    if shoot.round != command.round or begun or await turn.results.people(shoot, [command.round]):
        raise UserError(f"Round {command.round} already has cards or votes, so it stays.")
    turn.amend(rounds=shoot.rounds[:-1] or (Round(),))
    turn.announce(text(f"Round {command.round} is cancelled."))
    return []


async def reveal(turn: Turn, _: c.Reveal) -> View:
    if not (sealed := turn.shoot.sealed):
        raise UserError("No blind round is waiting to be revealed.", "round blind")
    voters = len(await turn.results.people(turn.shoot, list(sealed)))
    turn.amend(rounds=tuple(replace(round, revealed=round.blind) for round in turn.shoot.rounds))
    turn.record("reveal")
    words = text([bold("The blind votes are revealed."), f" {count(voters, 'person', 'people')} voted."])
    turn.announce(words + buttons(button("See the ranking", c.Top(), turn.shoot)))
    return text("Revealed. The charts will follow.")


async def close(turn: Turn, command: c.Close) -> View:
    now = turn.request.at
    if turn.shoot.is_closed(now):
        raise UserError("Voting is already closed.", "reopen")
    when, words = max(now + command.minutes * 60, command.moment), "Voting is closed."
    if command.at is not None or when > now:
        zone = command.zone or await turn.zone()
        if command.at is not None:
            after = next(daily(time(23, 59, 59), zone, now)).timestamp() if command.tomorrow else now
            when = next(daily(command.at, zone, after)).timestamp()
        words = f"Voting closes on {describe(datetime.fromtimestamp(when, ZoneInfo(zone)))}."
        # Thumbs whose events were lost can be dated only while voting is open.
        turn.change.mark(work.CatchUp(turn.channel.id, urgent=True), max(when - now - _LAST_LOOK_SECONDS, 0))
    turn.record("close", _back_to_now(turn))
    turn.amend(closings=(*_past_closings(turn), (when, None)))
    turn.announce(text([bold(words)]) + buttons(button("See the ranking", c.Top(), turn.shoot)))
    return text(words)


async def reopen(turn: Turn, _: c.Reopen) -> View:
    if all(end for _, end in turn.shoot.closings):
        raise UserError("Voting is open already.")
    was_closed = turn.shoot.is_closed(turn.request.at)
    turn.record("reopen", _back_to_now(turn))
    turn.amend(closings=tuple(_past_closings(turn)))
    turn.change.mark(work.CatchUp(turn.channel.id, urgent=True))
    detail = "A thumb given while it was closed must be given again." if was_closed else "It has no time to close."
    words = text([bold("Voting is open."), f" {detail}"])
    turn.announce(words)
    return words


async def set_question(turn: Turn, command: c.SetQuestion) -> View:
    turn.record("change of the question", c.SetQuestion(turn.shoot.question))
    turn.amend(question=command.text)
    return text(f"The cards now ask: {command.text}" if command.text else "The cards ask no question now.")


async def set_owners(turn: Turn, command: c.SetOwners) -> View:
    if command.people:
        await turn.require_owner("change its owners")
        before = turn.shoot.owners
        changed = tuple(dict.fromkeys(id for id in command.people if (id in before) != command.add))
        owners = before + changed if command.add else tuple(id for id in before if id not in changed)
        if not owners:
            raise UserError("A shoot keeps at least one owner. Add another first.")
        turn.amend(owners=owners)
        turn.record("change of owners", c.SetOwners(changed, not command.add))
    named = [span for id in turn.shoot.owners[:50] for span in (person(id), ", ")]
    return text(["This shoot's owners: ", *named, "and workspace admins." if named else "workspace admins."])


async def set_schedule(turn: Turn, command: c.SetSchedule) -> View:
    await turn.require_bot()
    old = turn.channel.schedule
    zone = command.zone or await turn.zone()
    new = Schedule(command.at, zone, turn.request.at, command.weekdays, old.last if old else None)
    turn.change.save(replace(turn.channel, schedule=new))
    turn.record(
        "change of the summary's schedule",
        c.SetSchedule(old.at, old.weekdays, old.zone) if old else c.SetSchedule(None),
    )
    return text(summary.scheduled(turn.site, new))


async def sync(turn: Turn, _: c.Sync) -> View:
    await turn.services.outbox.repair(turn.channel.id)
    return text("Checking every open card and shot against Slack, the most recently active first.")


def _back_to_now(turn: Turn) -> c.Command:
    """The command that would bring back whether and when voting closes."""
    return next((c.Close(moment=start) for start, end in turn.shoot.closings if end is None), c.Reopen())


def _past_closings(turn: Turn) -> list[tuple[float, float | None]]:
    """With one that is under way ended now, and one that is still to come left out."""
    now = turn.request.at
    return [(start, end or now) for start, end in turn.shoot.closings if start <= now]


async def _require_turn_to_switch(turn: Turn) -> None:
    """Anyone may move on from a shoot that is closed or has gone quiet."""
    shoot, now = turn.channel.shoot, turn.request.at
    turn.shoot_number = turn.channel.current
    if shoot and shoot.live and not shoot.is_closed(now):
        last = max([shoot.started, *(await turn.results.last_votes(shoot)).values()])
        if now - last < _BUSY_SECONDS:
            await turn.require_owner("leave a shoot that is under way")
