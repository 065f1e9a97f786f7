"""The ranking, the picks, and the reports that come with a chart."""

import asyncio
from dataclasses import replace

from bot.listeners.turn import Turn
from bot.shoot import commands as c
from bot.shoot.codec import pack
from bot.shoot.errors import UserError
from bot.shoot.lookup import nothing_here
from bot.shoot.standings import Picks
from bot.store import work
from bot.views import item, ranking, summary
from bot.views.blocks import View, button, buttons, note, payload, text


async def top(turn: Turn, command: c.Top) -> View:
    standings = await turn.results.standings(turn.shoot)
    ranked = await asyncio.to_thread(standings.rank, command.k or turn.shoot.target or 1)
    view = ranking.top(turn.site, turn.shoot, ranked)
    return _report(turn, replace(command, k=ranked.k), view, chart_for_me=False) if ranked.rated else view


async def compare(turn: Turn, command: c.Compare) -> View:
    numbers = [turn.item(number).number for number in command.items]
    standings = (await turn.results.standings(turn.shoot)).only(numbers)
    return _report(turn, command, ranking.compare(turn.site, turn.shoot, standings.rank(1)))


async def history(turn: Turn, command: c.History) -> View:
    result = await turn.results.of(turn.shoot, turn.item(command.item, dropped_too=True))
    view = item.history(turn.site, result)
    return _report(turn, command, view) if result.is_rated else view


async def whatif(turn: Turn, command: c.WhatIf) -> View:
    result = await turn.results.of(turn.shoot, turn.item(command.item, dropped_too=True))
    return _report(turn, command, item.whatif(turn.site, result, result.rival_priors))


async def summarise(turn: Turn, command: c.Summary) -> View:
    digest = await turn.results.digest(turn.shoot)
    view = summary.summary(turn.site, digest)
    if digest.picks.ranking.rated:
        view = _report(turn, command, view)
    schedule = turn.channel.schedule
    return view + text(summary.scheduled(turn.site, schedule) if schedule else None)


async def board(turn: Turn, command: c.Board) -> View:
    await turn.require_bot()
    asked = abs(turn.shoot.board) + 1
    turn.record("change to the board", c.Board(turn.shoot.board > 0))
    turn.amend(board=asked if command.on else -asked)
    return text("Pinning a leaderboard that keeps itself current." if command.on else "The board is taken down.")


async def pick(turn: Turn, command: c.Pick) -> View:
    owner = await turn.is_owner()
    if not turn.shoot.live:
        raise nothing_here()
    if command.k and command.k > len(turn.shoot.live):
        raise UserError(f"There are only {len(turn.shoot.live):,} items to pick from.", "pick 1")
    if owner and command.k not in (None, turn.shoot.target):
        turn.record("change of the target", c.Pick(turn.shoot.target))
        turn.amend(target=command.k)
    if command.k == 0:
        return []
    picks = await _picks(turn, command.k)
    unchanged = not owner and picks.ranking.k != turn.shoot.target
    return (
        ranking.picks(turn.site, turn.shoot, picks)
        + note("Only an owner's pick sets the shoot's target." if unchanged else None)
        + ranking.pick_buttons(turn.shoot, picks, owner=owner)
    )


async def set_swaps(turn: Turn, command: c.SetSwaps) -> View:
    if not turn.shoot.target:
        raise UserError("First say how many to pick.", "pick 8")
    if sum(swap.into for swap in command.swaps) > turn.shoot.target:
        raise UserError(f"That would swap in more than the {turn.shoot.target} to pick.", "swap reset")
    for swap in set(command.swaps) - set(turn.shoot.swaps):
        turn.item(swap.item)
    turn.record("swap", c.SetSwaps(turn.shoot.swaps))
    turn.amend(swaps=command.swaps)
    return await pick(turn, c.Pick())


async def confirm(turn: Turn, command: c.Confirm) -> View:
    numbers = command.items
    if numbers is None:
        if not turn.shoot.target:
            raise UserError("First say how many to pick.", "pick 8")
        numbers = tuple(standing.item.number for standing in (await _picks(turn)).chosen)
    turn.record("confirming the shortlist", c.Confirm(turn.shoot.shortlist))
    turn.amend(shortlist=numbers)
    if not numbers:
        turn.announce(text("The shortlist is withdrawn."))
        return []
    turn.announce(ranking.shortlist(turn.site, turn.shoot, numbers))
    return text("The shortlist is kept, and posted in the channel.") + buttons(button("Export", c.Export(), turn.shoot))


async def _picks(turn: Turn, k: int | None = None) -> Picks:
    standings = await turn.results.standings(turn.shoot)
    return await asyncio.to_thread(standings.pick, k or standings.target)


def _report(turn: Turn, report: c.Report, view: View, *, chart_for_me: bool = True) -> View:
    """Slack can't put a file in a private answer, so a chart goes in a direct message or, shared, in the channel."""
    if report.share or chart_for_me:
        job = work.Illustrate(
            turn.channel.id, turn.request.id, turn.shoot.number, turn.person, pack(report), payload(view)
        )
        turn.change.mark(job)
    if report.share:
        return text("Shared with the channel.")
    where = note("The chart is in your direct messages from me." if chart_for_me else None)
    return view + where + buttons(button("Share", replace(report, share=True), turn.shoot, replace=True))
